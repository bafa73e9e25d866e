//! The `engine` command, over real pipes.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
};

use crate::common::{BINARY, boardbench};

fn start(program: impl AsRef<Path>, args: &[&str]) -> Child {
    let mut command = Command::new(program.as_ref());
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Waits for the answer with the input still open, as a manager does.
fn ask(engine: &mut Child, line: &[u8]) -> String {
    engine.stdin.as_mut().unwrap().write_all(&[line, b"\r\n"].concat()).unwrap();
    let mut answer = String::new();
    BufReader::new(engine.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    answer.trim_end().to_owned()
}

#[test]
fn each_answer_comes_at_once_and_end_ends_it() {
    let mut engine = start(BINARY, &["engine", "search"]);
    assert!(ask(&mut engine, b"ABOUT").starts_with("name=\"boardbench-search\""));
    assert_eq!(ask(&mut engine, b"INFO folder C:\\\xe8\r\nSTART 15"), "OK");
    assert_eq!(ask(&mut engine, b"INFO timeout_turn 50\r\nBEGIN"), "7,7");
    assert_eq!(ask(&mut engine, b"END"), "");
    assert!(engine.wait().unwrap().success());
}

#[test]
fn a_manager_that_has_gone_ends_it_quietly() {
    let mut engine = start(BINARY, &["engine", "classic"]);
    drop(engine.stdout.take());
    engine.stdin.as_mut().unwrap().write_all(b"START 15\n").unwrap();
    let output = engine.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_link_named_for_piskvork_needs_no_arguments() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for (file, name) in [("pbrain-Greedy.exe", "greedy"), ("pbrain-boardbench", "search")] {
        fs::hard_link(BINARY, folder.path().join(file)).unwrap();
        let mut engine = start(folder.path().join(file), &[]);
        assert!(ask(&mut engine, b"ABOUT").contains(&format!("boardbench-{name}")));
        assert!(engine.wait().unwrap().success());
    }
}

#[test]
fn an_unknown_name_gets_the_list_and_so_does_the_help() {
    let output = boardbench(".", &["engine", "serch"]);
    assert_eq!((output.status, &*output.out), (2, ""));
    let help = boardbench(".", &["engine", "--help"]).out;
    for kind in boardbench_games::gomoku::EngineKind::ALL {
        assert!(output.err.contains(kind.name()) && help.contains(kind.name()), "{kind:?}");
    }
}
