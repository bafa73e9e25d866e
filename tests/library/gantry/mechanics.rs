//! Failures that have to come out of the models, with no fault injected.

use boardbench_harness::{Metrics, Outcome};

use super::{NO_JAMS, metric, report, run};

fn overall(preset: &str, settings: &str) -> Metrics {
    let text = format!("seeds = 20\nhardware.preset = '{preset}'\n{NO_JAMS}\n{settings}");
    report(&text).scenarios.remove(0).metrics
}

#[test]
fn classic_calibrates_on_nominal_no_more_than_the_2012_program() {
    assert_eq!(overall("nominal", "").get("calibrations"), Some(0.0));
}

#[test]
fn with_a_slower_poll_there_are_more_calibrations_at_power_90_than_at_60() {
    let [fast, slow] = [90, 60].map(|power| {
        let settings =
            format!("firmware.set = {{ x_power = {power}, y_power = {power}, pin_poll = '7 ms' }}");
        overall("nominal", &settings).get("calibrations").unwrap()
    });
    assert!(fast >= 10.0 && slow < fast / 4.0, "{fast} against {slow}");
}

#[test]
fn on_worn_gears_the_encoder_drifts_over_a_game_and_pins_do_not() {
    let error = |positioning: &str, turns: &str| {
        let settings = format!("firmware.set.positioning = '{positioning}'\n{turns}");
        overall("worn", &settings).get("position.error.mean").unwrap()
    };
    let growth = |positioning| error(positioning, "") / error(positioning, "human.moves = ['e6']");
    assert!(growth("encoder") > 2.0, "{}", growth("encoder"));
    assert!(growth("pins") < 1.15, "{}", growth("pins"));
}

#[test]
fn rounding_each_encoder_move_adds_up_even_on_perfect_gears() {
    let drift = |teeth| {
        let settings =
            format!("firmware.set.positioning = 'encoder'\nhardware.x.pinion_teeth = {teeth}");
        metric(&run(&format!("human.moves = ['f7']\n{settings}")), "position.error.max")
    };
    // A cell is 225 counts with 8 teeth, and 112.5 with 16.
    assert!(drift(16) > drift(8), "{} against {}", drift(16), drift(8));
}

#[test]
fn a_sensor_half_a_cell_out_misreads() {
    assert_eq!(overall("nominal", "").get("misreads"), Some(0.0));
    let offset = overall("nominal", "hardware.colour.error_x = '8 mm'");
    assert!(offset.get("misreads.mean") >= Some(1.0) && offset.get("scan.found") < Some(0.9));
}

#[test]
fn a_narrow_pin_can_pass_between_two_reads() {
    let narrow = run("human.moves = []\nhardware.x.pin_width = '0.2 mm'");
    assert!(metric(&narrow, "pins.missed") >= 1.0);
    assert_eq!(narrow.outcome, Outcome::Aborted);
}

#[test]
fn firmware_that_reads_no_pins_misses_none() {
    let run = run("firmware.set.positioning = 'encoder'\nhuman.moves = ['f6', 'c4']");
    assert_eq!((metric(&run, "pins.missed"), metric(&run, "calibrations")), (0.0, 0.0));
    assert!(run.passed && metric(&run, "drops") == 3.0);
}

#[test]
fn long_bounce_makes_the_count_of_pins_run_ahead() {
    let aborted = overall("nominal", "hardware.touch.bounce = '20 ms'").get("rate.aborted");
    assert!(aborted > Some(0.9), "{aborted:?}");
}

#[test]
fn halving_the_step_changes_no_game() {
    let [whole, half] = ["1 ms", "0.5 ms"]
        .map(|step| report(&format!("seeds = 30\nhardware.brick.step = '{step}'")).runs);
    for (whole, half) in whole.iter().zip(&half) {
        assert_eq!(
            (whole.outcome, &whole.moves),
            (half.outcome, &half.moves),
            "seed {}",
            whole.seed
        );
        assert!(whole.passed && half.passed, "seed {}", whole.seed);
        assert!((whole.sim_time / half.sim_time - 1.0).abs() < 0.01, "seed {}", whole.seed);
    }
}

#[test]
fn the_smallest_and_largest_boards_are_played_to_the_end() {
    for size in [5, 20] {
        let run = run(&format!("hardware.board.size = {size}\nhuman.engine = 'random'"));
        assert!(run.passed && run.outcome != Outcome::Unfinished, "{size}: {:?}", run.violations);
    }
}

#[test]
fn pins_can_be_listed_one_by_one() {
    let pins = "[1, 2, 3, 4, '84 mm', 6, 7, 8, 9, 10, 11]";
    let [even, shifted] =
        ["11", pins].map(|pins| run(&format!("human.moves = []\nhardware.x.pins = {pins}")));
    assert!(metric(&shifted, "drop.error.max") > metric(&even, "drop.error.max") + 3.0);
}

#[test]
fn the_other_droppers_and_parkings_play_too() {
    let turn_time = |settings: &str| {
        let run = run(&format!("human.moves = ['e6', 'f6']\nfirmware.set = {{ {settings} }}"));
        assert!(run.passed, "{settings}: {:?}", run.violations);
        (run.turns[1].parked.unwrap(), run.sim_time)
    };
    assert!(turn_time("dropper = 'forward'").1 < turn_time("").1 - 2.0);
    assert_eq!(turn_time("parking = 'home'").0, [1, 0]);
}

// A fixed think time of 500 ms missed this poll at every press.
#[test]
fn presses_do_not_keep_step_with_the_firmwares_polling() {
    assert!(run("firmware.set.button_poll = '500 ms'").passed);
}

#[test]
fn a_build_with_no_row_0_parks_on_its_first_pin() {
    assert!(run("human.moves = ['e3']\nhardware.y = { first_pin = 1, start = 1 }").passed);
}

#[test]
fn reversing_while_still_rolling_off_a_narrow_pin_loses_count() {
    let aborted = |pause| {
        let settings =
            format!("hardware.x.pin_width = '3 mm'\nfirmware.set.reverse_pause = '{pause}'");
        overall("ideal", &settings).get("rate.aborted").unwrap()
    };
    assert!(
        aborted("0 s") > 0.0 && aborted("200 ms") == 0.0,
        "{} and {}",
        aborted("0 s"),
        aborted("200 ms")
    );
}
