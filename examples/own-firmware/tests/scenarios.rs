//! The firmware against the simulated machine: `cargo test --release`.

use boardbench_firmware::gantry;
use boardbench_games::gomoku::Classic;
use boardbench_harness::{Report, Scenario, Suite};
use own_firmware::Outwards;

fn scenario(name: &str) -> Scenario {
    Scenario::load(format!("scenarios/{name}.toml")).unwrap_or_else(|error| panic!("{error}"))
}

fn with_whole_program(scenario: Scenario) -> Scenario {
    scenario
        .with_gantry_firmware(async |nxt, settings| own_firmware::play(nxt, &settings.build).await)
}

/// Runs all its seeds, and fails the test unless what it expects holds.
#[track_caller]
fn passing(scenario: Scenario) -> Report {
    let report = Suite::new().add(scenario).run(|_| {});
    report.assert_passed();
    report
}

/// A line for each game, so that a change shows up in review.
fn games(report: &Report) -> String {
    report
        .runs
        .iter()
        .map(|run| {
            let scan = run.metrics.get("scan.time.mean").unwrap();
            format!(
                "seed {}: {} in {} moves, {scan:.1} s a scan\n",
                run.seed,
                run.outcome,
                run.moves.len()
            )
        })
        .collect::<String>()
}

#[test]
fn the_scan_order_changes_the_time_and_not_the_game() {
    let outwards = passing(scenario("games").with_gantry_firmware(async |nxt, settings| {
        gantry::play(nxt, &settings, Outwards, Classic).await
    }));
    let built_in = passing(scenario("games"));
    for (ours, theirs) in outwards.runs.iter().zip(&built_in.runs) {
        assert_eq!(ours.moves, theirs.moves);
    }
    insta::assert_snapshot!(format!("ours\n{}\nbuilt in\n{}", games(&outwards), games(&built_in)));
}

#[test]
fn the_whole_program_plays_games() {
    insta::assert_snapshot!(games(&passing(with_whole_program(scenario("games")))));
}

#[test]
fn the_whole_program_misses_a_jam() {
    let report = passing(with_whole_program(scenario("jam")));
    insta::assert_snapshot!(report.runs[0].board);
}
