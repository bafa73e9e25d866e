//! The `analyze` command.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::common::{ROOT, boardbench, command, folder_with};

/// Black has a double three on h8, and White two fours to play, of which the second wins.
const STUDY: &str = "--rule renju --black f8,g8,h6,h7,a2,e7 --white b2,c2,d2,e3,e4,g5,k1";

fn analyze_in(folder: impl AsRef<Path>, args: &[&str]) -> Value {
    let output = boardbench(folder, &[&["analyze", "--json", "-"], args].concat());
    assert_eq!(output.status, 0, "{}", output.err);
    output.json()
}

fn analyze(args: &str) -> Value {
    analyze_in(ROOT, &args.split(' ').collect::<Vec<_>>())
}

fn pick<const N: usize>(result: &Value, keys: [&str; N]) -> Value {
    keys.into_iter().map(|key| result[key].clone()).collect()
}

#[test]
fn the_report_shows_the_forbidden_points_and_the_numbered_line() {
    let args = format!("analyze --size 11 {STUDY} --to-move white");
    insta::assert_snapshot!(command(ROOT, &args).out);
}

#[test]
fn the_json_layout() {
    let result = analyze(&format!("{STUDY} --to-move WHITE"));
    insta::assert_snapshot!(serde_json::to_string_pretty(&result).unwrap());
}

#[test]
fn the_side_to_move_follows_from_the_stones_unless_it_is_given() {
    let vcf =
        |args: &str| pick(&analyze(&format!("--black a1,b1,c1,d1 {args}")), ["to_move", "vcf"]);
    assert_eq!(vcf("--white a9,c9,e9,g9"), json!(["black", ["e1"]]));
    assert_eq!(vcf("--white a9,c9 --white e9"), json!(["white", null]));
    assert_eq!(vcf("--white= --to-move black"), json!(["black", ["e1"]]));
}

#[test]
fn a_search_that_ran_out_is_not_reported_as_no_vcf() {
    let args = format!("{STUDY} --to-move white --nodes 1");
    assert_eq!(pick(&analyze(&args), ["vcf", "vcf_search"]), json!([null, "unknown"]));
    assert!(command(ROOT, &format!("analyze {args}")).out.contains("not known for White"));
    assert_eq!(analyze("--moves h8")["vcf_search"], "none");
}

#[test]
fn a_foul_loses_and_was_a_forbidden_point_one_move_before() {
    let game = "--rule renju --moves F8a1g8c1h6e1h7g1h8";
    let keys = ["winner", "ending", "foul", "forbidden"];
    assert_eq!(pick(&analyze(game), keys), json!(["white", "foul", "double-three", []]));
    assert_eq!(pick(&analyze(&format!("{game} --at 8")), keys), json!([null, null, null, ["h8"]]));
}

#[test]
fn the_flags_rule_wins_over_the_files_and_bad_input_is_status_2() {
    let file = "(;SZ[9]RU[1])(;SZ[9]RU[4]AB[aa:fa])";
    let folder = folder_with(&[("a.sgf", file)]);
    let judged =
        |args: &[&str]| pick(&analyze_in(&folder, args), ["rule", "rule_source", "winner"]);
    assert_eq!(judged(&["a.sgf"]), json!(["standard", "file", null]));
    assert_eq!(judged(&["a.sgf", "--game=2"]), json!(["renju", "file", "white"]));
    assert_eq!(
        judged(&["a.sgf", "--game=2", "--rule=freestyle"]),
        json!(["freestyle", "flag", "black"])
    );
    for (args, wanted) in [
        ("a.sgf --size 15", "a.sgf: line 1: its board is 9x9, but size 15"),
        ("a.sgf --game 3", "there is no game 3"),
        ("a.sgf --at 1", "there is no move 1"),
        ("a.sgf --black h8", "cannot be used with"),
        ("a.sgf --json a.sgf", "it is an input"),
        ("--json a.sgf", "the name of an input"),
        ("b.psq", "cannot read b.psq"),
        ("--black h8,i", "`i` is no cell"),
        ("--black p8", "p8 is off the 15x15 board"),
        ("--size 4", "5..=20"),
    ] {
        command(&folder, &format!("analyze {args}")).assert_refused(wanted);
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.sgf")).unwrap(), file);
}

#[test]
#[ignore = "needs the tournament games in the folder that BOARDBENCH_SHARED names"]
fn shared_data_every_tournament_game_gets_its_winner_with_its_rule_and_without() {
    let folder =
        Path::new(&std::env::var("BOARDBENCH_SHARED").expect("BOARDBENCH_SHARED names the folder"))
            .join("data/psq");
    let table = fs::read_to_string(folder.join("README.md")).unwrap();
    let rows: Vec<_> = table.lines().filter(|line| line.starts_with("| `")).collect();
    assert_eq!(rows.len(), 14);
    for row in rows {
        let row: Vec<_> = row.split('|').map(|field| field.trim_matches([' ', '`'])).collect();
        let (rule, size) = row[2].split_once(", ").unwrap();
        let winner =
            ["black", "white"].into_iter().find(|side| row[4].to_lowercase().starts_with(side));
        for args in [&[row[1], "--rule", rule][..], &[row[1]]] {
            let result = analyze_in(&folder, args);
            let moves = result["moves"].as_array().unwrap().len();
            assert_eq!(result["winner"], json!(winner), "{args:?}");
            assert_eq!([result["size"].to_string(), moves.to_string()], [size, row[3]], "{args:?}");
        }
    }
}
