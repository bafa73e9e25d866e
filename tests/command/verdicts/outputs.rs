//! No command costs the user a file.

use std::fs;

use super::{Cases, TURN};
use crate::utf_16;

fn with_a_turn() -> Cases {
    let cases = Cases::new();
    cases.write("turn.toml", TURN);
    cases
}

#[test]
fn bad_input_leaves_no_stale_report_and_keeps_the_old_one() {
    for (line, has_report) in [
        ("typo.toml", true),
        ("turn.toml --baseline gone.json", false),
        ("turn.toml --html spiral.c", false),
    ] {
        let cases = with_a_turn();
        cases.expect("run turn.toml --json old.json", 0, &[]);
        let old = cases.read("old.json");
        for _ in 0..2 {
            cases.expect(&format!("run {line} --json old.json"), 2, &[]);
        }
        assert_eq!(cases.read("old.json.bak"), old);
        assert!(!cases.has("old.json.2.bak") && cases.has("old.json") == has_report);
        assert!(!has_report || cases.read("old.json").contains("\"passed\":false"));
    }
}

#[test]
fn a_report_replaces_only_its_own_kind() {
    let cases = with_a_turn();
    let sweep = "sweep turn.toml --seeds 2 --vary firmware.set.x_power=50";
    let outputs = [
        ("run turn.toml", "--json"),
        ("run turn.toml", "--junit"),
        ("run turn.toml", "--html"),
        ("run turn.toml", "--vcd"),
        ("run turn.toml --set human.moves=", "--gif"),
        (sweep, "--json"),
        (sweep, "--csv"),
        (sweep, "--png"),
        ("tune turn.toml --runs 200 --vary firmware.set.x_power=50,60", "--json"),
        ("match classic classic --games 1", "--json"),
        ("match classic classic --games 1", "--sgf"),
        ("analyze --moves h8", "--json"),
    ];
    cases.write("0", "time,axis,count\n");
    for (number, (command, flag)) in outputs.into_iter().enumerate() {
        let other = fs::read(cases.0.path().join(number.to_string())).unwrap();
        cases.expect(&format!("{command} {flag} {number}"), 2, &["it exists, and is not"]);
        assert_eq!(fs::read(cases.0.path().join(number.to_string())).unwrap(), other);
        for _ in 0..2 {
            cases.expect(&format!("{command} {flag} {}", number + 1), 0, &[]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_failed_report_does_not_stop_the_others() {
    let cases = with_a_turn();
    cases.expect(
        "run turn.toml --json /dev/full --junit j.xml --html page.html",
        2,
        &["cannot write /dev/full"],
    );
    assert!(cases.has("j.xml") && cases.has("page.html"));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_whole() {
    let cases = with_a_turn();
    cases.expect("run turn.toml --json old.json", 0, &[]);
    let old = cases.read("old.json");
    let limited = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run turn.toml --seeds 2 --json old.json";
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", limited, crate::common::BINARY]).current_dir(&cases.0).output().unwrap();
    assert_eq!((output.status.code(), cases.read("old.json")), (Some(2), old));
}

#[test]
fn a_second_fit_keeps_the_first_ones_figures_and_the_users_changes() {
    let cases = Cases::new();
    let log = |surface: &str, level: u16| {
        let rows = (0..10)
            .map(|row| format!("{row},8.0,{surface},{level},{},{level},30\n", level + row % 2));
        "time,battery,surface,red,green,blue,blank\n".to_owned() + &rows.collect::<String>()
    };
    let line = |key: &str| {
        let text = cases.read("_fitted.toml");
        text.lines().find(|line| line.starts_with(key)).map(str::to_owned).expect(&text)
    };
    cases.write("white.csv", &log("white", 200));
    cases.expect("fit white.csv", 0, &[]);
    let white = line("white");
    let edited = cases.read("_fitted.toml").replacen("voltage = \"8", "voltage = \"7", 1);
    cases.write("_fitted.toml", &(edited + "\n[hardware.x]\nbacklash = '1 mm' # by hand\n"));
    let voltage = line("voltage");

    cases.write("black.csv", &log("black", 40));
    cases.expect("fit black.csv", 0, &["hardware.battery.voltage stays"]);
    assert_eq!([line("white"), line("voltage")], [white.clone(), voltage]);
    assert_eq!(line("backlash"), "backlash = '1 mm' # by hand");
    let black = line("black");

    // Notepad may save the edited file as UTF-16.
    fs::write(cases.0.path().join("_fitted.toml"), utf_16(&cases.read("_fitted.toml"))).unwrap();
    cases.write("white.csv", &log("white", 180));
    cases.expect("fit white.csv", 0, &[]);
    assert!(line("white") != white && line("black") == black);
    cases.expect("fit --html black.csv white.csv", 2, &["is not a web page"]);
}
