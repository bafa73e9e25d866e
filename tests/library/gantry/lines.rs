//! Positioning by grid lines.

use boardbench_hal::{
    Note,
    nxt::{Error, Lamp, SensorKind, SensorMode, SensorPort},
};
use boardbench_harness::{Outcome, RunResult, ViolationKind};

use super::{error, metric, run, run_keeping_events, scenario, violations};

const LINES: &str = "hardware.x.marks = 'lines'\nhardware.y.marks = 'lines'";
const MOVES: &str = "human.moves = ['e6', 'f6']";

fn with_lines(more: &str) -> RunResult {
    run(&format!("{LINES}\n{MOVES}\n{more}"))
}

/// What the X sensor reads at power-up, set to this kind.
fn first_reading(hardware: &str, kind: SensorKind) -> i16 {
    let probe =
        scenario(&format!("{LINES}\n{hardware}")).with_gantry_firmware(move |nxt, _| async move {
            nxt.set_sensor(SensorPort::S3, kind, SensorMode::Percent).await?;
            nxt.sleep(std::time::Duration::from_millis(200)).await?;
            let value = nxt.read_sensor(SensorPort::S3).await?.value;
            nxt.note(Note::GaveUp(&value.to_string())).await?;
            Ok::<_, Error>(())
        });
    let run = run_keeping_events(&probe, 1);
    let noted = run.events.into_iter().find_map(|event| match event.kind {
        boardbench_harness::EventKind::GaveUp { reason } => reason.parse().ok(),
        _ => None,
    });
    noted.unwrap()
}

#[test]
fn a_line_dims_the_spot_by_the_fraction_that_it_fills() {
    let red = |hardware| first_reading(hardware, SensorKind::Colour(Lamp::Red));
    // By hand, at 8.5 V: white is 71 + 110 / 1.26 + 150 * 1.407 / 0.665 = 476 of 1023, black is
    // 104, and a line of 4 mm fills 54.7 % of a spot of 9 mm. The brick takes off 71, and divides
    // by 0.93.
    assert_eq!(red("hardware.x.start = 1.45"), 42);
    assert_eq!(red("hardware.lines.width = '10 mm'"), 3);
    assert_eq!(red(""), 21);
    assert!(red("hardware.battery.voltage = '7.2 V'") < 18);
    assert_eq!(red("fault = [{ kind = 'ambient-light' }]"), 100);
    let unchecked = "firmware.check_wiring = false";
    assert_eq!(first_reading(unchecked, SensorKind::Touch), 0, "the switch is not there");
}

#[test]
fn classic_plays_the_same_game_by_lines_as_by_pins() {
    let (lines, pins) = (with_lines(""), run(MOVES));
    assert_eq!((lines.passed, &lines.moves), (true, &pins.moves));
    assert_eq!((metric(&lines, "pins.missed"), metric(&lines, "misreads")), (0.0, 0.0));
    assert_eq!(metric(&lines, "scan.cells.max"), metric(&pins, "scan.cells.max"));
    let mixed = run(&format!("hardware.y.marks = 'lines'\n{MOVES}"));
    assert_eq!((mixed.passed, mixed.moves), (true, pins.moves));
}

#[test]
fn what_spoils_the_contrast_loses_the_lines() {
    for spoilt in [
        "hardware.lines.width = '1 mm'",
        "hardware.lines.colour = 'yellow'",
        "hardware.colour.spot = '15 mm'",
        "hardware.colour.noise = 30",
        "hardware.colour.period = '100 ms'",
        "hardware.battery.voltage = '6.5 V'",
        "fault = [{ kind = 'ambient-light', level = 3, turn = 1 }]",
        "fault = [{ kind = 'missing-pin', pin = 3 }]",
    ] {
        let run = with_lines(spoilt);
        assert!(!run.passed || run.outcome == Outcome::GaveUp, "{spoilt}");
    }
    let covered = with_lines("fault = [{ kind = 'missing-pin', pin = 3 }]");
    assert_eq!(
        (violations(&covered), metric(&covered, "pins.missed")),
        (vec![ViolationKind::Misdrop], 1.0)
    );
}

#[test]
fn a_misread_is_of_the_stones_only() {
    let run = with_lines("fault = [{ kind = 'colour-misread', lasts = '4 s' }]");
    assert!(run.passed, "{:?}", run.violations);
}

#[test]
fn what_does_not_fit_the_marks_is_refused_or_warned_of() {
    for (text, cause) in [
        ("firmware.set.positioning = 'lines'".to_owned(), "no axis has grid lines"),
        (format!("{LINES}\nfirmware.set.positioning = 'pins'"), "in place of pins"),
        (format!("{LINES}\nfault = [{{ kind = 'dead-touch' }}]"), "has no touch sensor"),
        (format!("{LINES}\nhardware.lines.width = '16 mm'"), "would touch"),
    ] {
        let error = error(&text);
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        run("human.moves = []\nhardware.lines.width = '2 mm'").warnings[0].contains("no effect")
    );
    assert!(with_lines("hardware.x.pin_width = '2 mm'").warnings[0].contains("no effect"));
}
