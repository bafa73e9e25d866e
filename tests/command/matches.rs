//! The `match` command.

use std::fs;

use serde_json::{Value, json};

use crate::common::{BINARY, boardbench, command, folder_with};

fn results(args: &[&str]) -> Value {
    let output = boardbench(".", &[&["match", "--json", "-"], args].concat());
    assert_eq!(output.status, 0, "{}", output.err);
    output.json()
}

#[test]
fn the_report_has_the_tally_and_the_interval_and_the_files_agree() {
    let folder = tempfile::tempdir().unwrap();
    let args = "match classic random --games 7 --rule RENJU --sgf out/g.sgf --json out/r.json";
    let output = command(&folder, args);
    assert_eq!((output.status, &*output.err), (0, ""));
    let (steady, _times) = output.out.split_once("a move").unwrap();
    insta::assert_snapshot!(steady);

    let read = |name| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    let json: Value = serde_json::from_str(&read("r.json")).unwrap();
    assert_eq!(["format", "wins", "losses", "draws"].map(|key| &json[key]), [1, 7, 0, 0]);
    assert_eq!(json["elo"], Value::Null);
    let sgf = read("g.sgf");
    assert_eq!([sgf.matches("RE[B+]").count(), sgf.matches("RE[W+]").count()], [4, 3]);
}

#[test]
fn our_engines_play_the_same_games_over_the_protocol() {
    for (engine, rule, opening) in [
        ("search:nodes=500,memory=1MB", "renju", "random"),
        ("classic", "standard", "two-offers"),
        ("greedy", "freestyle", "none"),
    ] {
        let outside = shlex::try_join([BINARY, "engine", engine]).unwrap();
        let [inside, outside] = [engine, &outside].map(|a| {
            let flags =
                ["--games", "4", "--move-time", "60s", "--rule", rule, "--opening", opening];
            results(&[&[a, "lookahead"][..], &flags].concat())
        });
        assert_eq!(inside["games"], outside["games"], "{engine}");
        assert_eq!([&inside["repeatable"], &outside["repeatable"]], [true, false]);
    }
}

#[test]
fn repeated_games_get_a_warning() {
    let output = boardbench(".", &["match", "classic", "greedy", "--opening", "none", "--games=6"]);
    assert_eq!(output.status, 0);
    assert!(output.err.starts_with("warning: 4 of 6 games repeated"), "{}", output.err);
}

#[test]
fn bad_input_is_refused_before_any_game_and_costs_no_file() {
    let folder = folder_with(&[("old", "h8")]);
    for (args, wanted) in [
        ("serch classic --sgf new", "the built-in engines are classic"),
        ("search:depth=3 classic", "the settings of search are"),
        ("classic classic --size 21", "from 5 to 20, not 21"),
        ("classic classic --games 0", "--games"),
        ("classic classic --rule caro", "freestyle, standard, renju"),
        ("classic classic --move-time 100", "--move-time"),
        ("classic classic --opening two-offer", "random, none, two-offers"),
        ("classic classic --size 5 --opening old", "old:1: move 1 is off the 5x5 board"),
        ("classic classic --opening old --sgf old", "it is an input"),
        ("classic classic --sgf - --json -", "cannot go to the same place"),
        ("search search --games 100000 --json old/r.json", "cannot write old/r.json"),
    ] {
        let output = command(&folder, &format!("match {args}"));
        assert_eq!((output.status, &*output.out), (2, ""), "{args}");
        assert!(output.err.contains(wanted), "{args}: {}", output.err);
    }
    assert_eq!(fs::read_to_string(folder.path().join("old")).unwrap(), "h8");
}

#[test]
#[ignore = "plays 800 games, which takes a minute"]
fn search_beats_every_other_engine_over_200_games() {
    let tally = |opponent| {
        let results = results(&["search", opponent, "--games", "200"]);
        ["wins", "losses", "draws"].map(|key| results[key].as_u64().unwrap())
    };
    for opponent in ["classic", "greedy", "lookahead"] {
        let [wins, losses, _] = tally(opponent);
        assert!(wins >= 180 && losses <= 4, "{opponent}: {wins} to {losses}");
    }
    let [wins, _, draws] = tally("renju");
    assert!(2 * wins + draws >= 280, "renju: {wins} wins and {draws} draws");
}

#[test]
#[ignore = "needs pbrain-figrid on the PATH"]
fn games_against_figrid_end_properly_under_each_rule() {
    for rule in ["freestyle", "standard", "renju"] {
        let flags = ["--games", "2", "--move-time", "300ms", "--jobs", "1", "--rule", rule];
        let results = results(&[&["search", "pbrain-figrid"][..], &flags].concat());
        assert_eq!(results["misconduct"], json!([]));
        assert!(results["b"]["moves"].as_u64().unwrap() >= 6, "{results}");
    }
    command(".", "match search pbrain-figrid --size 10")
        .assert_refused("refused freestyle on 10x10");
}

#[cfg(unix)]
mod scripts {
    use std::{io::Read, process::Command};

    use super::*;
    use crate::common::Output;

    /// A folder with `mock.sh`, which does `action` when it is asked for a move.
    fn mock(action: &str) -> tempfile::TempDir {
        let script = format!(
            "while read -r word rest; do case $word in
                START) echo OK;; END) exit;; BEGIN|TURN|DONE) {action};;
            esac; done"
        );
        folder_with(&[("mock.sh", script)])
    }

    #[test]
    fn misconduct_loses_the_game_and_is_told_by_name_and_number() {
        for (action, wanted) in [
            ("echo 0,0", "cheated: a1 is occupied"),
            ("echo out of luck >&2; exit 7", "crashed (exit status: 7), saying \"out of luck\""),
            ("sleep 600", "hung: no answer to BOARD within 10ms and a grace of 2s"),
        ] {
            let flags = ["--games", "2", "--jobs", "2", "--move-time", "10ms", "--json", "-"];
            let args = [&["match", "classic", "/bin/sh mock.sh"][..], &flags].concat();
            let output = boardbench(mock(action), &args);
            let message = format!("/bin/sh mock.sh {wanted}");
            assert_eq!(output.err, format!("game 1: {message}\ngame 2: {message}\n"));
            let results = output.json();
            assert_eq!((output.status, &results["wins"]), (1, &json!(2)));
            assert_eq!(
                results["misconduct"][1],
                json!({"game": 2, "player": "b", "message": message})
            );
        }
    }

    #[test]
    fn a_refusal_of_the_rule_is_bad_input() {
        let args = ["match", "/bin/sh mock.sh", "classic", "--rule", "renju"];
        let output = boardbench(mock("echo ERROR freestyle only"), &args);
        let wanted = "error: /bin/sh mock.sh refused renju on 15x15: \"freestyle only\"\n";
        assert_eq!((output.status, &*output.err), (2, wanted));
    }

    #[test]
    fn an_engine_that_dies_before_its_first_answer_is_bad_input_and_no_win() {
        let output = boardbench(".", &["match", "greedy", "/bin/sh no-such-script"]);
        assert_eq!((output.status, &*output.out), (2, ""));
        assert!(output.err.contains("could not be started: it crashed"), "{}", output.err);
    }

    #[test]
    fn late_moves_within_the_grace_get_a_warning() {
        let args = "--games 1 --move-time 1ms --opening none".split(' ');
        let args: Vec<_> =
            ["match", "classic", "/bin/sh mock.sh"].into_iter().chain(args).collect();
        let output = boardbench(mock("sleep 0.1; n=$((n + 2)); echo $n,0"), &args);
        assert_eq!(output.status, 0);
        assert!(output.err.contains("mock.sh overran its time on 3 of 4 moves"), "{}", output.err);
    }

    const EARLIER: &str = r#"{"format":1,"as_black":{}}"#;

    /// A match in which the mock plays `wanted` games, after its trial, and then sends Ctrl-C.
    fn interrupted_after(wanted: usize) -> (Output, tempfile::TempDir) {
        let folder = mock(&format!(
            "[ -z $n ] && echo >>starts; n=$((n + 2))
            [ $(wc -l <starts) -gt {} ] && kill -INT $PPID && sleep 600; echo $n,0",
            wanted + 1
        ));
        fs::write(folder.path().join("r.json"), EARLIER).unwrap();
        let flags = "--jobs 1 --move-time 600s --opening none --sgf g.sgf --json r.json".split(' ');
        let args: Vec<_> =
            ["match", "classic", "/bin/sh mock.sh"].into_iter().chain(flags).collect();
        (boardbench(&folder, &args), folder)
    }

    #[test]
    fn ctrl_c_keeps_the_finished_games_and_waits_for_no_other() {
        let (output, folder) = interrupted_after(3);
        assert_eq!(output.status, 130);
        assert!(output.out.contains("3 games of freestyle"), "{}", output.out);
        assert!(output.err.ends_with("interrupted after 3 of 100 games\n"), "{}", output.err);
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        let results: Value = serde_json::from_str(&read("r.json")).unwrap();
        assert_eq!((&results["interrupted"], &results["wins"]), (&json!(true), &json!(3)));
        assert_eq!(read("g.sgf").matches("GM[4]").count(), 3);
    }

    #[test]
    fn ctrl_c_before_any_game_has_finished_leaves_earlier_results_alone() {
        let (output, folder) = interrupted_after(0);
        assert_eq!((output.status, &*output.out), (130, ""));
        assert_eq!(fs::read_to_string(folder.path().join("r.json")).unwrap(), EARLIER);
    }

    /// Unlike Ctrl-C, a kill gives boardbench no chance to end its engines itself.
    #[test]
    fn no_engine_outlives_a_match_that_is_killed() {
        let folder = mock("exec 3>pipe; (echo up >&3; sleep 60; echo survived >&3) & wait");
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let args = ["match", "/bin/sh mock.sh", "classic", "--games", "1"];
        let mut child = Command::new(BINARY).args(args).current_dir(&folder).spawn().unwrap();

        let (mut pipe, mut rest) = (fs::File::open(pipe).unwrap(), String::new());
        pipe.read_exact(&mut [0; 3]).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        pipe.read_to_string(&mut rest).unwrap();
        assert_eq!(rest, "");
    }
}
