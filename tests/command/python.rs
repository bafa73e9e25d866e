//! Python scripts as firmware. The package's own tests cover what a script can do.

use std::{fs, process::Command};

use boardbench_core::Simulation;
use boardbench_harness::{Loader, Scenario};
use serde_json::Value;

use crate::common::{BINARY, boardbench, command, folder_with};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/python");
/// Python may be slow to start on a busy computer.
const PATIENT: &str = "firmware.timeout=60s";

fn results(arguments: &str) -> Value {
    command(EXAMPLES, &format!("{arguments} --set {PATIENT} --json -")).json()
}

fn nxt_games() -> Scenario {
    Loader::new().set(PATIENT).unwrap().load(format!("{EXAMPLES}/nxt-games.toml")).unwrap()
}

#[test]
#[ignore = "needs Python with nxt-python 3.5.1"]
fn the_examples_pass() {
    let results = results("run .");
    assert_eq!(results["passed"], true, "{results}");
    assert_eq!(results["runs"].as_array().unwrap().len(), 9);
}

#[test]
#[ignore = "needs Python with nxt-python 3.5.1"]
fn the_same_seed_gives_the_same_digest_in_any_steps() {
    let scenario = nxt_games();
    let mut stepped = Simulation::new(scenario.as_ref(), 1);
    while !stepped.is_over() {
        stepped.advance_to(stepped.now() + std::time::Duration::from_micros(700), |_| {});
    }
    let first = scenario.run(1);
    assert!(first.passed && first.moves.len() >= 9);
    assert_eq!(first.digest, stepped.finish().digest);
    assert_ne!(first.digest, scenario.run(2).digest);
}

#[test]
#[ignore = "needs Python with nxt-python 3.5.1"]
fn defines_and_faults_reach_an_nxt_python_script() {
    let first_turn = "run nxt-games.toml --seed 1 --set human.moves=a1";
    let scan_time = |power| {
        let results = results(&format!("{first_turn} --set firmware.define.POWER={power}"));
        results["runs"][0]["metrics"]["scan.time.mean"].as_f64().unwrap()
    };
    assert!(scan_time(90) < scan_time(50));
    let blocked = results(&format!("{first_turn} --set fault=[{{kind='blocked-axis',axis='y'}}]"));
    let message = blocked["runs"][0]["violations"][0]["message"].as_str().unwrap();
    assert!(message.starts_with("BlockedException: Port.B is blocked (at nxt_robot"), "{message}");
}

#[test]
#[ignore = "needs Python with nxt-python 3.5.1"]
fn a_saved_failure_repeats_from_another_folder() {
    let (folder, scenario) = (tempfile::tempdir().unwrap(), format!("{EXAMPLES}/nxt-games.toml"));
    let changes = ["--set", PATIENT, "--set", "human.moves=a1", "--seed", "1"];
    let arguments = [&["run", &scenario, "--save-failures", "kept"], &changes[..]].concat();
    let saved = boardbench(&folder, &arguments);
    assert!(saved.err.contains("event for event"), "{}", saved.err);
}

// Its power used to read 0, so a test that the motor was off passed.
#[test]
#[ignore = "needs Python with nxt-python 3.5.1"]
fn a_motor_runs_on_after_an_nxt_python_script_has_ended() {
    let script = "import nxt.locator, nxt.motor\n\
        nxt.locator.find().get_motor(nxt.motor.Port.A).run(60)\n";
    let scenario = "rig = 'brick'\nfirmware.program = 'on.py'\nexpect.motor.A.power = 60";
    let folder = folder_with(&[("on.py", script), ("s.toml", scenario)]);
    let run = ["run", "s.toml", "--set", PATIENT];
    boardbench(&folder, &run).assert_printed(0, "PASS");
    let later = [
        "--set",
        "step=[{ wait = '3 s' }, { wait_for = 'program-ended' }]",
        "--set",
        "expect.motor.A.angle=> 1000",
    ];
    boardbench(&folder, &[run, later].concat()).assert_printed(0, "PASS");
}

#[test]
fn a_script_that_cannot_run_is_refused_with_the_cause() {
    let folder = folder_with(&[("robot.py", "import nxt.locator\nPOWER = 80\n")]);
    for (rig, keys, cause) in [
        ("gantry", "program = 'robot.py'", "no `python3` or `python` on the PATH"),
        ("gantry", "program = 'gone.py'", "cannot read"),
        ("brick", "program = 'robot.py', python = 'pyhton'", "no program `pyhton`"),
        ("gantry", "program = 'robot.py', define.POWR = 1", "`POWER`"),
        ("gantry", "program = 'robot.py', set.x_power = 1", "`define` can change"),
        ("gantry", "args = ['-v']", "this is for a Python script"),
        ("console", &format!("program = 'robot.py', python = {BINARY:?}"), "must import"),
    ] {
        fs::write(folder.path().join("s.toml"), format!("rig = '{rig}'\nfirmware = {{ {keys} }}"))
            .unwrap();
        let mut command = Command::new(BINARY);
        let output = command.args(["run", "s.toml"]).current_dir(&folder).env("PATH", "").output();
        let output = output.unwrap();
        let said = String::from_utf8_lossy(&output.stderr).replace('│', " ");
        let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(output.status.code() == Some(2) && said.contains(cause), "{keys}: {said}");
    }
}
