//! Whole games against the consoles in `tests/verdicts/console`, with only `human.menu` given.
//! `reversi.c` and `coursework.c` were written without sight of the referee.

use rayon::prelude::*;
use serde_json::Value;

use super::{compile, listed, run};

const OTHELLO: (&str, &str) = ("othello", "['set', 'right', 'right', 'set']");
const REVERSI: (&str, &str) = ("reversi", "[]");
const COURSEWORK: (&str, &str) = ("coursework", "['set']");

fn play((source, menu): (&str, &str), switches: &str, rest: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let flags: String = switches.split_whitespace().map(|switch| format!(" -D{switch}")).collect();
    compile(
        folder.path(),
        &format!("verdicts/console/{source}.c"),
        &format!("-DF_CPU=2000000UL{flags}"),
        "p.elf",
    );
    let firmware = "firmware = { program = 'p.elf', clock = '2 MHz', pins.buttons = 'PD2..PD7' }";
    run(folder.path(), &format!("{firmware}\nhuman.menu = {menu}\n{rest}"))
}

fn assert_styles_pass(console: (&str, &str), styles: &[&str]) {
    styles.par_iter().for_each(|style| {
        let run = play(console, style, "");
        assert!(
            run["passed"] == true && run["outcome"] != "unfinished",
            "{style}: {:#}{:#}",
            run["violations"],
            run["expectations"]
        );
    });
}

fn assert_bugs_fail(console: (&str, &str), bugs: &[(&str, &str)]) {
    bugs.par_iter().for_each(|(bug, kind)| {
        let violations = listed(&play(console, bug, ""), "violations");
        assert!(
            violations.first().is_some_and(|first| first.starts_with(kind)),
            "{bug}: {violations:?}"
        );
    });
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn every_style_passes() {
    #[rustfmt::skip]
    assert_styles_pass(OTHELLO, &[
        "BLINK=50", "BLINK=2000", "CURSOR=1", "CURSOR=2", "CURSOR=3", "HINTS=0", "HINTS=2",
        "HINTS=3", "WRAP=1", "JUMP=1", "PAUSE=0", "ANIM=300", "SPLASH=6000", "MIRROR=1",
        "ROW_US=4000", "UART=1", "CURSOR=2 HINTS=3", "CURSOR=2 HINTS=3 JUMP=1 PAUSE=0",
    ]);
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn every_bug_that_shows_fails_under_an_apt_name() {
    assert_bugs_fail(
        OTHELLO,
        &[
            ("BUG_DIR=1", "wrong-flip"),
            ("BUG_DIR=2", "refused-move"),
            ("BUG_TORN=2", "blackout"),
            ("BUG_TORN=3", "wrong-picture: while the computer thinks"),
            ("BUG_BOUNCE=1", "doubled-press"),
            ("BUG_HINTS=1", "wrong-hints"),
            ("BUG_HINTS=2", "wrong-hints"),
            ("BUG_WINNER=1", "wrong-result"),
            ("BUG_PASS=1", "early-end"),
            ("BUG_ACCEPT=1", "illegal-move"),
            ("BUG_PULLUP=1", "floating-input"),
        ],
    );
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_setting_describes_what_cannot_be_inferred() {
    for (switch, setting, passes) in [
        ("", "expect.engine = 'weights'", true),
        ("BUG_AI=1", "expect.engine = 'weights'", false),
        ("BUG_WINNER=1", "referee.result = 'other'", true),
        ("BUG_HINTS=1", "referee.hints = 'other'\nhuman.moves = ['f5', 'e6']", true),
        ("BUG_PULLUP=1", "hardware.pull_resistors = true\nhuman.moves = ['f5']", true),
    ] {
        assert_eq!(play(OTHELLO, switch, setting)["passed"], passes, "{switch}");
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn the_styles_of_two_other_consoles_pass_and_their_bugs_fail() {
    #[rustfmt::skip]
    assert_styles_pass(REVERSI, &[
        "CURSOR_STEP=1", "HINTS=2", "HINTS=3 ACT_ON_RELEASE=1 PASS_SIGN=1 ERROR_FLASH=1 RESULT=3",
        "HINTS=2 CURSOR_STEP=2 CURSOR_COLOUR=RED LAST_BLINKS=3 RESULT=2",
        "THINK_MS=0 CURSOR_ON_MS=80 CURSOR_OFF_MS=80 CURSOR_HOME=2 RESULT=1",
    ]);
    assert_styles_pass(
        COURSEWORK,
        &["CURSOR=3 STEER=2 TITLE=2 FLIP=1", "HINTS=2 MESSAGES=1 PACE=2 SCAN=2 DOZE=1"],
    );
    assert_bugs_fail(
        REVERSI,
        &[
            ("BUG_TAKEN_CELL=1", "illegal-move"),
            ("BUG_LOST_PRESSES=1", "lost-press"),
            ("BUG_SWAPPED_KEYS=1", "wrong-cursor"),
            ("BUG_DARK_THINKING=1", "blackout"),
            ("BUG_PLAYS_FOR_HUMAN=1", "played-for-human"),
        ],
    );
    assert_bugs_fail(
        COURSEWORK,
        &[("BUG_HINT_SIDE=1 HINTS=1", "wrong-hints"), ("BUG_LOST_TURN=1", "illegal-move")],
    );
}
