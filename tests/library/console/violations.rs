//! Firmware with bugs in it, judged from the matrix alone.

use std::{convert::Infallible, time::Duration};

use boardbench_hal::console::{Cpu, DelayNs};
use boardbench_harness::{Dots, Outcome, RunResult};

use super::{moves, run, scenario, show};

const START: &str = "......../...GR.../...RG.../........";

/// Shows each of these rows 3 to 6 for 700 ms, and then keeps the last.
fn slides(slides: &'static [&'static str]) -> RunResult {
    scenario("referee.timeout = '8 s'\nhuman.menu = []\ngame.mode = 'computer-computer'")
        .with_console_firmware(async |mut console, _| -> Result<(), Infallible> {
            let dots = |slide: &str| -> Dots {
                format!("......../......../{slide}/......../........")
                    .replace('/', "\n")
                    .parse()
                    .unwrap()
            };
            for row in (0..8).cycle() {
                let slide = (console.cpu.now().seconds() / 0.7) as usize;
                let dots = dots(slides[slide.min(slides.len() - 1)]);
                show(
                    &mut console.matrix,
                    true,
                    row,
                    (dots.red >> (8 * row)) as u8,
                    (dots.green >> (8 * row)) as u8,
                );
                console.cpu.delay_ms(1).await;
            }
            Ok(())
        })
        .run(1)
}

#[track_caller]
fn violation(run: &RunResult) -> String {
    assert_eq!((run.outcome, run.violations.len(), run.passed), (Outcome::Aborted, 1, false));
    let violation = &run.violations[0];
    format!("{} in turn {}: {}", violation.kind, violation.turn, violation.message)
}

#[test]
fn a_move_that_turns_too_much_over_is_a_wrong_flip() {
    let run = slides(&[START, "...R..../...RR.../...RR.../........"]);
    assert_eq!(
        violation(&run),
        "wrong-flip in turn 1: red on d3 flips d4; the matrix flipped d4 e5"
    );
}

#[test]
fn a_move_that_turns_nothing_over_is_caught_at_the_next() {
    let run = slides(&[
        START,
        "...R..../...GR.../...RG.../........",
        "...RG.../...GG.../...RG.../........",
    ]);
    assert!(violation(&run).starts_with("wrong-flip in turn 1: red on d3 flips d4"));
}

#[test]
fn a_disc_where_no_move_is_or_out_of_turn_is_an_illegal_move() {
    let astray = slides(&[START, "..R...../...RR.../...RG.../........"]);
    assert_eq!(violation(&astray), "illegal-move in turn 1: red on c3 turns nothing over");
    let twice = slides(&[
        START,
        "...R..../...RR.../...RG.../........",
        "...R..../...RR.../...RRR../........",
    ]);
    assert_eq!(violation(&twice), "illegal-move in turn 2: red on f5, when it was green's move");
    assert_eq!(moves(&twice), "d3");
}

#[test]
fn a_glitch_shorter_than_the_grace_is_forgiven_and_a_frozen_game_times_out() {
    let run = slides(&[START, "......../......../...RG.../........", START]);
    assert_eq!(violation(&run), "timeout in turn 1: for 8 s, neither a move nor a cursor showed");
}

#[test]
fn a_game_that_never_shows_is_a_wrong_picture() {
    assert!(violation(&run("human.menu = ['down']")).starts_with("wrong-picture in turn 0"));
}

#[test]
fn a_stuck_set_or_reset_stops_the_game_and_says_how() {
    let stuck = |button| {
        violation(&run(&format!(
            "referee.timeout = '5 s'\ngame.level = 3\nhuman.moves = ['f5', 'e6']\nfault = [{{ kind = 'stuck-button', button = '{button}', turn = 1 }}]"
        )))
    };
    assert_eq!(stuck("set"), "timeout in turn 1: for 5 s, the joystick would not play f5");
    assert_eq!(stuck("reset"), "timeout in turn 1: for 5 s, no game was on");
}

#[test]
fn a_cursor_that_is_lost_on_a_dead_led_is_not_blamed_on_the_joystick() {
    let run = run("human.moves = ['f5']\nfault = [{ kind = 'dead-led', cell = 'f5' }]");
    assert!(violation(&run).ends_with("could not play f5: the cursor vanished after f4"));
}

#[test]
fn a_fault_that_is_cleared_in_time_leaves_only_its_finding() {
    let run = run(
        "game.level = 3\nhuman.moves = ['f5']\nfault = [{ kind = 'stuck-address', line = 'a2', level = 'high', turn = 1, lasts = '400 ms' }]",
    );
    assert!(run.passed);
    assert_eq!(
        run.findings[0].message,
        "address line a2 stays high, so rows 1, 2, 3, 4 are never selected"
    );
}

#[test]
fn a_panic_an_error_and_an_endless_loop_are_firmware_faults() {
    let fault = |kind: u8| {
        let run = scenario("")
            .with_console_firmware(move |console, _| async move {
                console.cpu.spend(Duration::from_millis(5)).await;
                match kind {
                    0 => panic!("oh"),
                    1 => Err("no pins"),
                    _ => loop {
                        console.cpu.busy_wait(Duration::from_micros(1));
                    },
                }
            })
            .run(1);
        violation(&run)
    };
    assert!(fault(0).contains("violations.rs") && fault(0).ends_with(": oh"));
    assert_eq!(fault(1), "firmware-fault in turn 0: no pins");
    assert_eq!(
        fault(2),
        "firmware-fault in turn 0: it loops on pins or the clock, and never awaits"
    );
}
