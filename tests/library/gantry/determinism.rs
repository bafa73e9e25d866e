//! One seed, one run.

use std::time::Duration;

use super::{run, run_in_steps, run_keeping_events, scenario};

const NOISY: &str = "hardware.preset = 'worn'\nhardware.hopper.model = 'statistical'";

#[test]
fn how_a_run_is_stepped_changes_nothing() {
    let scenario = scenario(&format!(
        "{NOISY}\nfault = [{{ kind = 'ambient-light', at = '20 s', lasts = '1 s' }}]"
    ));
    let stepped = run_in_steps(&scenario, 3, Duration::from_micros(16_667));
    assert_eq!(stepped.digest, scenario.run(3).digest);
}

#[test]
fn another_seed_is_another_run() {
    let scenario = scenario(&format!("{NOISY}\nhuman.moves = ['e6']"));
    assert_ne!(scenario.run(1).digest, scenario.run(2).digest);
}

#[test]
fn noise_in_one_device_leaves_the_others_draws_alone() {
    let [quiet, noisy] =
        [1, 2].map(|noise| run(&format!("{NOISY}\nhardware.colour.noise = {noise}")));
    assert_eq!(quiet.moves, noisy.moves);
    assert_eq!(quiet.metrics.get("drop.error.mean"), noisy.metrics.get("drop.error.mean"));
}

// With the statistical hopper the digest is the same on every platform.
#[test]
fn a_known_game_has_its_digest() {
    insta::assert_snapshot!(run(NOISY).digest);
}

#[test]
fn the_events_of_a_first_turn() {
    let run = run_keeping_events(&scenario("human.moves = ['e3']"), 1);
    insta::assert_snapshot!(
        run.events.iter().map(|event| format!("{event}\n")).collect::<String>()
    );
}
