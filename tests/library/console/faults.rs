//! Faults that are left to chance.

use super::{metric, run};

#[test]
fn a_random_fault_can_occur_in_every_turn() {
    let run = run("human.moves = ['d3', 'c5']\ngame.mode = 'human-human'
        [[fault]]
        kind = 'dead-led'\ncell = ['a1', 'h8']\nchance = '100 %'\nwithin = '10 ms'\nlasts = '50 ms'");
    assert!(run.passed, "{:?}", run.expectations);
    assert!((2.0..=3.0).contains(&metric(&run, "faults.dead-led")), "{:?}", run.metrics);
}
