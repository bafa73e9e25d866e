//! An outside program is named, and does not outlive its run.

use std::{
    io::{BufRead, BufReader, Read},
    process::{Command, Stdio},
};

use super::Cases;
use crate::common::BINARY;

const WRAPPED: &str = "rig = 'gantry'\nfirmware.command = ['sh', 'run.sh']\n";

/// Its child says so on standard error if it lives to the end of its sleep.
fn stuck_behind_a_wrapper() -> Cases {
    let cases = Cases::new();
    cases.write("wrapper.toml", WRAPPED);
    cases.write("run.sh", "sh -c 'echo started >&2; sleep 30; echo outlived >&2'; true");
    cases
}

#[test]
fn a_stuck_controller_ends_with_all_that_it_started() {
    let output = stuck_behind_a_wrapper().command("run wrapper.toml --set firmware.timeout=0.5s");
    assert!(output.status == 1 && output.err.contains("sh run.sh"), "{}", output.err);
    assert!(!output.err.contains("outlived"));
}

#[test]
fn a_stuck_controller_also_ends_when_boardbench_is_killed() {
    let cases = stuck_behind_a_wrapper();
    let mut command = Command::new(BINARY);
    command.args(["run", "wrapper.toml", "--set", "firmware.timeout=60s"]).current_dir(&cases.0);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap());
    assert!(said.by_ref().lines().any(|line| line.unwrap() == "started"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(std::io::read_to_string(said).unwrap(), "");
}

#[test]
fn a_run_with_an_outside_program_never_comes_from_the_journal() {
    let cases = Cases::new();
    cases.write(
        "wrapper.toml",
        &format!("{WRAPPED}human.moves = []\nhardware.preset = 'ideal'\nfirmware.timeout = '60 s'"),
    );
    cases.write("run.sh", ". ./imported.sh");
    cases.write("imported.sh", &format!("exec '{}' controller", BINARY));
    let sweep = "sweep wrapper.toml --seeds 2 --vary firmware.set.x_power=50";
    cases.expect(sweep, 0, &["sh run.sh"]);
    cases.write("imported.sh", "exit 1");
    cases.expect(sweep, 1, &["firmware-fault"]);
}
