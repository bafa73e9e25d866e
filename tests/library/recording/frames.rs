//! What a recording shows, against what the referee saw.

use std::{collections::BTreeSet, time::Duration};

use boardbench_console::ConsoleReplay;
use boardbench_core::EventKind;
use boardbench_gantry::{Channel, GantryReplay};
use boardbench_hal::Instant;

use super::{at, record, scenario, when};

#[test]
fn a_whole_game_is_unchanged_by_recording_and_takes_under_a_megabyte() {
    for text in [
        "rig = 'gantry'",
        "rig = 'gantry'\nhardware.preset = 'worn'\nfirmware.program = 'ROBOTC'",
        "rig = 'console'",
        "rig = 'console'\nfirmware.set = { refresh = 'main-loop', scan = 'dot' }",
        "rig = 'gantry'\nstep = [{ wait_for = 'human-turn' }, { place = 'e6' }, { press = 'button' }, { wait_for = 'ball-landed' }]",
    ] {
        let (plain, (recorded, recording)) = (scenario(text).run(1), record(text));
        assert_eq!(
            (&plain.digest, &plain.metrics),
            (&recorded.digest, &recorded.metrics),
            "{text}"
        );

        assert_eq!(
            (&recording.summary().digest, recording.events()),
            (&plain.digest, &recorded.events[..])
        );
        assert_eq!(recording.violations(), plain.violations);
        assert_eq!(
            recording.expectations(Instant::NEVER),
            plain.expectations.iter().collect::<Vec<_>>()
        );
        assert!(recording.to_bytes().len() < 500_000, "{text}: {}", recording.to_bytes().len());
    }
}

#[test]
fn the_carriage_is_where_the_referee_saw_it_read_and_drop() {
    let (_, recording) = record("rig = 'gantry'\nhuman.moves = ['e6', 'f6']");
    let (gantry, mut checked) = (GantryReplay::of(&recording).unwrap(), 0);
    for event in recording.events() {
        let (cell, error, offset) = match event.kind {
            EventKind::ColourRead { cell, off_centre, .. } => {
                (cell, off_centre, gantry.layout.sensor)
            }
            EventKind::BallLanded { cell: Some(cell), error } => (cell, error, [0.0; 2]),
            _ => continue,
        };
        let position = gantry.frame(event.time).position;
        let [x, y] = [(0, cell.x()), (1, cell.y())]
            .map(|(axis, n)| position[axis] + offset[axis] - 16.0 * f64::from(n));
        assert!(((x * x + y * y).sqrt() - error).abs() < 0.25, "{event}");
        checked += 1;
    }
    assert!(checked > 20);
    let powers = gantry.curve(Channel::Power(0), Instant::START..recording.summary().end);
    assert!(
        (90.0..=100.0).contains(&powers.iter().map(|[_, power]| power.abs()).fold(0.0, f64::max))
    );
    let pressed = when(&recording, "pressed")[0];
    assert_eq!(
        [-0.1, 0.1].map(|shift| gantry.frame(at(pressed.seconds() + shift)).touch[2]),
        [false, true]
    );
}

#[test]
fn the_hoppers_balls_lie_apart_and_one_leaves_with_each_stroke() {
    let (_, recording) = record("rig = 'gantry'\nhuman.moves = []");
    let (gantry, released) =
        (GantryReplay::of(&recording).unwrap(), when(&recording, "ball-released")[0]);
    let [before, after] =
        [Instant::START, released + Duration::from_millis(30)].map(|time| gantry.frame(time));
    assert_eq!([before.balls.len(), after.balls.len(), after.balls_left], [15, 14, 14]);
    let turned = after.vane - gantry.frame(when(&recording, "stroke-began")[0]).vane;
    assert!((55.0..95.0).contains(&turned), "{turned}");
    for (n, [x, y]) in before.balls.iter().enumerate() {
        assert!(
            before.balls[..n].iter().all(|[u, v]| (x - u).powi(2) + (y - v).powi(2) > 13.5 * 13.5)
        );
    }
    assert!(gantry.frame(recording.summary().end).screen.iter().any(|&row| row != 0));
}

#[test]
fn a_jams_bar_and_a_refill_are_recorded() {
    let (_, recording) = record(
        "rig = 'gantry'\nhuman.moves = []\nfault = [
            { kind = 'hopper-jam', at = '1.5 s', lasts = '1 s' },
            { kind = 'hopper-jam', stall = true, at = '3 s', lasts = '0.1 s' },
            { kind = 'empty-hopper', at = '6 s', lasts = '0.1 s' },
        ]",
    );
    let frame = |seconds| GantryReplay::of(&recording).unwrap().frame(at(seconds));
    assert_eq!([1.4, 2.4, 3.0].map(|time| frame(time).jam_bar), [0.0, 1.0, 0.0]);
    assert!((0.3..0.7).contains(&frame(1.55).jam_bar));
    assert!((10.0..20.0).contains(&frame(2.6).jam_bar_pulled));
    let top = GantryReplay::of(&recording).unwrap().layout.hopper.jam_bar[0][1];
    let lowest = frame(2.4).balls.iter().map(|[_, y]| *y).fold(f64::MAX, f64::min);
    assert!((lowest - 7.0 - top).abs() < 0.3, "{lowest}");
    assert_eq!([2.9, 3.05].map(|time| frame(time).is_vane_pinned), [false, true]);
    assert_eq!((frame(6.2).balls_left, frame(6.2).balls.len()), (15, 1));
}

#[test]
fn a_robotc_programs_lines_and_globals_need_no_source() {
    let (_, recording) = record(
        "rig = 'gantry'\nhardware.preset = 'ideal'\nfirmware.program = 'ROBOTC'\nhuman.moves = ['f7']",
    );
    let program = |time| GantryReplay::of(&recording).unwrap().program().unwrap().frame(time);
    let human_y =
        |time| program(time).globals.into_iter().find(|(name, _)| name == "humanY").unwrap().1;
    assert_eq!([at(1.0), recording.summary().end].map(human_y), ["0", "7"]);
    let mut files = BTreeSet::new();
    for seconds in 1..10 {
        let tasks = program(at(seconds.into())).tasks;
        assert_eq!(tasks[0].task, "main");
        for task in tasks {
            let source = std::fs::read_to_string(&task.file).unwrap();
            assert_eq!(source.lines().nth(task.line as usize - 1).unwrap().trim(), task.code);
            files.insert(task.file);
        }
    }
    assert!(files.len() > 1, "lines of included files are shown too: {files:?}");
}

#[test]
fn the_consoles_light_is_worked_out_again_as_it_was_seen_with_its_faults() {
    let (run, recording) = record(
        "rig = 'console'\nstep = [{ wait = '9 s' }]\nfault = [{ kind = 'dead-led', cell = 'a2', at = '7.9 s' }]",
    );
    let (console, picture) = (ConsoleReplay::of(&recording).unwrap(), run.picture.unwrap());
    let last = console.frame(recording.summary().end);
    for (dot, colour) in (0..64).flat_map(|dot| [(dot, 0), (dot, 1)]) {
        assert!((last.seen[dot][colour] - picture.light(dot)[colour]).abs() < 1e-3, "{dot}");
    }
    assert_eq!(
        [7.8, 8.1].map(|seconds| console.frame(at(seconds)).seen[8][0] > 0.05),
        [true, false]
    );
    // The timer first fires after 1 ms, so this is the middle of the fourth row.
    let instant = console.frame(at(4.0045));
    let shining: Vec<_> = (0..64).filter(|&dot| instant.shining[dot] != [0.0; 2]).collect();
    assert_eq!((shining, instant.active >> 16 & 7), (vec![24, 25, 26, 28], 3));
}

#[test]
fn an_expectation_turns_at_the_moment_that_decides_it() {
    let (_, recording) = record(
        "rig = 'gantry'\nhardware.preset = 'ideal'\nfault = [{ kind = 'hopper-jam', turn = 2 }]",
    );
    let violation = when(&recording, "violation")[0];
    let passes = |time| recording.expectations(time)[0].passed;
    assert_eq!([at(violation.seconds() - 0.01), violation].map(passes), [true, false]);
}

/// Each step once stored all those before it, so the file grew with the square of the script's length.
#[test]
fn a_steps_verdict_shows_from_its_moment_on_and_is_stored_once() {
    let script = |count| {
        let steps = "{ wait = '1 ms' }, { expect.drops = 0 },".repeat(count);
        record(&format!("rig = 'gantry'\nhardware.preset = 'ideal'\nstep = [{steps}]")).1
    };
    let (short, long) = (script(30), script(300));
    let steps = |time| {
        long.expectations(at(time)).iter().filter(|check| check.key.starts_with("step.")).count()
    };
    assert_eq!([0.0005, 0.0105, 9.0].map(steps), [0, 10, 300]);
    assert!(long.to_bytes().len() < 10 * short.to_bytes().len());
}
