//! Ordered steps in the human's place.

use boardbench_harness::{Outcome, RunResult};

use super::{failures, metric, run};

const MOVE: &str = "{ wait_for = 'human-turn' }, { place = 'e6' }, { press = 'button' }";

fn script(steps: &str) -> RunResult {
    run(&format!("step = [{steps}]"))
}

#[test]
fn a_script_that_runs_out_leaves_the_game_unfinished() {
    let run = script(&format!(
        "{MOVE}, {{ wait_for = 'ball-landed' }}, {{ expect.scan.cells.max = 12 }}"
    ));
    assert_eq!((failures(&run), run.outcome, run.moves.len()), (vec![], Outcome::Unfinished, 3));
    assert_eq!(run.expectations[0].key, "step.5.scan.cells.max");
}

#[test]
fn events_of_one_moment_can_each_be_waited_for() {
    let waits = "{ wait_for = 'turn-began', within = 0 }, { wait_for = 'stone-seen' }, { wait_for = 'aimed' }";
    assert_eq!(failures(&script(&format!("{MOVE}, {waits}"))), [""; 0]);
}

#[test]
fn the_humans_turn_may_have_come_during_a_wait() {
    assert!(script("{ wait = '5 min' }, { wait_for = 'human-turn', within = '1 s' }").passed);
}

#[test]
fn a_wait_that_runs_out_fails_and_ends_the_run() {
    let run = script("{ wait_for = 'human-turn', within = '2 s' }, { place = 'e6' }");
    assert_eq!(failures(&run), ["step.1: none from 0.000 s to 2.000 s"]);
    assert_eq!(run.sim_time, 2.0);
}

#[test]
fn a_taken_cell_says_by_whom_and_when() {
    let [scripted, listed] = [
        script("{ wait_for = 'human-turn' }, { place = 'E5' }"),
        run("human.moves = ['e6', 'd4']"),
    ];
    assert!(
        failures(&scripted)[0].starts_with("step.2: e5 was taken by the robot in turn 0, at 4.")
    );
    assert!(
        failures(&listed)[0]
            .starts_with("human.moves: d4 was taken by the robot in turn 1, at 17.")
    );
}

#[test]
fn steps_that_the_run_did_not_reach_fail() {
    let run = script(&format!("{{ inject = 'hopper-jam' }}, {MOVE}"));
    assert!(failures(&run)[0].starts_with("step.2: the run had ended at"), "{:?}", failures(&run));
}

#[test]
fn a_script_can_wait_for_the_violation_that_ends_it() {
    let steps = "{ inject = 'hopper-jam' }, { wait_for = 'violation' }, { expect = { jams = 1, outcome = 'aborted' } }";
    assert_eq!(failures(&run(&format!("expect.allow = ['no-ball']\nstep = [{steps}]"))), [""; 0]);
}

#[test]
fn a_stone_that_is_taken_back_is_not_found() {
    let run = script(&format!("{MOVE}, {{ remove = 'e6' }}, {{ wait_for = 'gave-up' }}"));
    assert_eq!((failures(&run), run.outcome), (vec![], Outcome::GaveUp));
}

#[test]
fn a_press_without_a_move_is_a_turn_with_nothing_to_find() {
    let run =
        script("{ wait_for = 'human-turn' }, { press = 'button' }, { wait_for = 'program-ended' }");
    assert_eq!((run.turns[0].human, run.metrics.get("scan.found")), (None, None));
    assert_eq!(run.turns[0].scan.len(), 99);
}

#[test]
fn an_empty_hopper_can_be_refilled_by_a_step() {
    let run = script(&format!(
        "{MOVE}, {{ inject = 'empty-hopper' }}, {{ refill = true }}, {{ wait_for = 'ball-landed' }}"
    ));
    assert_eq!((failures(&run), metric(&run, "drops")), (vec![], 2.0));
}

#[test]
fn clearing_a_fault_that_is_not_there_fails() {
    assert_eq!(failures(&script("{ clear = 'hopper-jam' }")), ["step.1: no hopper-jam is active"]);
}

#[test]
fn a_stroke_is_a_drop_once_its_ball_is_out_and_no_jam_before() {
    assert_eq!(metric(&script(&format!("{MOVE}, {{ wait_for = 'stroke-began' }}")), "jams"), 0.0);
    assert!(
        script(&format!("{MOVE}, {{ wait_for = 'ball-landed' }}, {{ expect.drops = 2 }}")).passed
    );
}

#[test]
fn a_stone_that_is_found_without_a_press_may_be_answered() {
    let stuck = "{ inject = { kind = 'stuck-touch', sensor = 'button' } }";
    let run = script(&format!(
        "{{ wait_for = 'human-turn' }}, {{ place = 'f6' }}, {stuck}, {{ wait_for = 'ball-landed' }}"
    ));
    assert_eq!(
        (run.violations, run.turns[0].robot.is_some(), run.turns[0].scan_time),
        (vec![], true, None)
    );
}

#[test]
fn a_press_that_comes_during_the_opening_is_played_out_too() {
    let run = script("{ place = 'e6' }, { press = 'button' }");
    assert_eq!((failures(&run), run.moves.len()), (vec![], 3));
}

#[test]
fn a_fault_that_is_injected_as_the_run_ends_fails() {
    let run = script("{ wait_for = 'human-turn' }, { inject = 'hopper-jam' }");
    assert!(failures(&run)[0].starts_with("step.2: the run ended at that moment"));
}
