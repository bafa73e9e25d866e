//! Playing by hand, and the scenario that repeats it.

use std::{path::Path, time::Duration};

use boardbench_core::{Input, Key, Recorder, RunResult, Simulation};
use boardbench_harness::{Loader, Suite};

use super::{at, scenario};

/// What was played, and what its saved scenario does.
fn play(text: &str, inputs: &[(f64, Input)], end: f64) -> (RunResult, RunResult) {
    let mut recorder = Recorder::new(Simulation::new(&scenario(text).by_hand().unwrap(), 7));
    for (seconds, input) in inputs {
        recorder.advance_to(at(*seconds));
        recorder.apply(input).unwrap();
    }
    recorder.advance_to(at(end));
    let saved = super::scenario(&recorder.to_scenario(Path::new("")));
    (recorder.finish().0, saved.run(*saved.seeds().range().start()))
}

#[test]
fn a_gantry_game_by_hand_is_repeated_to_the_digest() {
    let text = "rig = 'gantry'\nfirmware.program = 'ROBOTC'\nhuman.moves = ['a1']\nexpect.turns = 99\n\
                fault = [{ kind = 'blocked-axis', at = '11 s', lasts = '500 ms' }]";
    let cell = |name: &str| name.parse().unwrap();
    let inputs = [
        (8.0, Input::Place(cell("b2"))),
        (8.0004, Input::Remove(cell("b2"))),
        (9.0, Input::Place(cell("e6"))),
        (9.0, Input::Press(Key::Button, None)),
        (30.0, boardbench_gantry::refill()),
    ];
    let (played, repeated) = play(text, &inputs, 31.0);
    assert_eq!((played.moves.len(), &played.digest), (4, &repeated.digest));
    assert!(repeated.passed);
}

#[test]
fn quick_presses_on_the_console_are_repeated_from_its_first_menu() {
    let keys = [Key::Down, Key::Down, Key::Set, Key::Up, Key::Set];
    let mut inputs = keys.map(|key| (0.5, Input::Press(key, None)));
    inputs[3].1 = Input::Press(Key::Up, Some(Duration::from_millis(250)));
    let (played, repeated) = play("rig = 'console'\ngame.level = 3", &inputs, 3.0);
    assert_eq!((played.moves[0].to_string().as_str(), &played.digest), ("d3", &repeated.digest));
    assert!(repeated.passed);
}

#[test]
fn a_watched_run_is_saved_whole_with_its_seed_and_without_its_bases() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios");
    for name in
        ["gantry/jam", "gantry/robotc/first-turn", "console/trace-with-a-stall", "console/menus"]
    {
        let scenario = boardbench_harness::Loader::new()
            .as_ref()
            .load(format!("{folder}/{name}.toml"))
            .unwrap();
        let text = Recorder::new(Simulation::new(&scenario, 2)).to_scenario(Path::new("elsewhere"));
        let saved = super::scenario(&text);
        assert_eq!(
            (saved.seeds().range(), saved.run(2).digest),
            (2..=2, scenario.run(2).digest),
            "{name}"
        );
    }
}

#[test]
fn a_game_by_hand_still_plays_when_the_firmware_is_slower() {
    let text =
        "rig = 'gantry'\nhardware.preset = 'ideal'\nfault = [{ kind = 'hopper-jam', turn = 9 }]";
    let mut recorder = Recorder::new(Simulation::new(&scenario(text).by_hand().unwrap(), 1));
    for (seconds, cell) in [(10.0, "e6"), (30.0, "f6")] {
        recorder.advance_to(at(seconds));
        recorder.apply(&Input::Place(cell.parse().unwrap())).unwrap();
        recorder.apply(&Input::Press(Key::Button, None)).unwrap();
    }
    recorder.advance_to(at(31.0));
    let slower = Loader::new().set("firmware.set.move_poll=3s").unwrap();
    let saved = slower.parse("saved", &recorder.to_scenario(Path::new(""))).unwrap();
    let report = Suite::new().add(saved).run(|_| {});
    report.assert_passed();
    assert_eq!(report.runs[0].moves.len(), 5);
}
