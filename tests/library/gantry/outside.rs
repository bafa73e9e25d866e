//! An outside engine as the human. The engines here are shell scripts.

#![cfg(unix)]

use std::{fs, path::Path};

use boardbench_core::{Recorder, Recording, Simulation};
use boardbench_harness::{Outcome, Scenario};

use super::{failures, run, violations};

/// Runs `$MOVE` when it is asked for a move, with `n` counting from 0.
const ENGINE: &str = r#"n=0; touch "$0.started"
while read -r word rest; do
    case $word in
        START) echo OK ;;
        BEGIN | TURN | DONE) eval "$1"; n=$((n + 1)) ;;
        END) exit ;;
    esac
done"#;

/// `sh` is a bare name, and is found on the PATH.
fn scenario(folder: &Path, on_move: &str) -> Scenario {
    let script = folder.join("engine.sh");
    fs::write(&script, ENGINE).unwrap();
    super::scenario(&format!(
        "[human]\nengine = 'sh'\nengine_args = [{script:?}, '{on_move}']\nengine_time = '10 ms'"
    ))
}

#[test]
fn it_plays_as_a_list_of_its_moves_would_however_long_it_thinks() {
    let folder = tempfile::tempdir().unwrap();
    let outside = scenario(folder.path(), "sleep 0.05; echo $((2 * n)),9").run(1);
    let listed = run("human.moves = ['a10', 'c10', 'e10', 'g10']");
    assert_eq!((outside.outcome, outside.digest), (Outcome::RobotWin, listed.digest));
}

// They used to start from the working folder.
#[test]
fn paths_among_its_arguments_start_from_the_scenario() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("engine.sh"), ENGINE).unwrap();
    let text = "rig = 'gantry'\nhardware.preset = 'ideal'
        human = { engine = 'sh', engine_args = ['engine.sh', 'echo $((2 * n)),9'] }";
    fs::write(folder.path().join("a.toml"), text).unwrap();
    let run = Scenario::load(folder.path().join("a.toml")).unwrap().run(1);
    assert_eq!((run.passed, run.outcome), (true, Outcome::RobotWin));
}

#[test]
fn its_misconduct_fails_the_run_and_is_not_the_firmwares() {
    for (on_move, wanted) in [
        ("sleep 60", "hung"),
        ("exit 3", "crashed"),
        ("echo 4,4", "cheated: e5 is occupied"),
        ("echo 10,0", "cheated: 10,0 is off the board"),
    ] {
        let run = scenario(tempfile::tempdir().unwrap().path(), on_move).run(1);
        assert_eq!((violations(&run), run.outcome), (vec![], Outcome::Unfinished));
        let failures = failures(&run);
        let blame = format!("human.engine: none: the outside engine sh {wanted}");
        assert!(failures.len() == 1 && failures[0].starts_with(&blame), "{failures:?}");
    }
}

#[test]
fn neither_reading_a_scenario_nor_opening_its_recording_starts_it() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, mark) =
        (scenario(folder.path(), "exit"), folder.path().join("engine.sh.started"));
    scenario.as_ref().by_hand().unwrap().run(1);
    assert!(!mark.exists());
    let bytes = Recorder::new(Simulation::new(scenario.as_ref(), 1)).finish().1.to_bytes();
    fs::remove_file(&mark).unwrap();
    assert_eq!(
        Recording::from_bytes(&bytes, boardbench_harness::Loader::new().as_ref().rigs())
            .unwrap()
            .settings()["human"]["engine"],
        "sh"
    );
    assert!(!mark.exists());
}

#[test]
fn a_path_starts_from_the_file_that_wrote_it() {
    let folder = tempfile::tempdir().unwrap();
    let (file, program) = (folder.path().join("a.toml"), folder.path().join("pbrain-cat"));
    fs::write(&file, "rig = 'gantry'\nhuman.engine = './pbrain-cat'").unwrap();
    assert!(Scenario::load(&file).unwrap_err().to_string().contains("there is no program"));
    fs::write(&program, "not a program").unwrap();
    let scenario = Scenario::load(&file).unwrap();
    assert!(scenario.as_ref().files().contains(&program));
    assert!(failures(&scenario.run(1))[0].contains("./pbrain-cat could not be started"));
}

#[test]
fn a_mistyped_name_is_not_taken_for_a_program() {
    let error =
        |human: &str| Scenario::parse(&format!("rig = 'gantry'\n[human]\n{human}")).unwrap_err();
    assert!(error("engine = 'clasic'").to_string().ends_with("did you mean `classic`?"));
    assert!(error("engine = '?'").choices().contains(&"casual".to_owned()));
    assert!(error("engine = 'pbrain-none'").to_string().ends_with("`pbrain-none` on the PATH"));
    let unused = run("human = { moves = [], engine_time = '1 s' }").warnings;
    assert_eq!(unused, ["human.engine_time has no effect without an outside engine"]);
    assert!(error("engine_tme = '1 s'").to_string().ends_with("did you mean `engine_time`?"));
}
