//! Measures the physical hopper, and prints the table in `docs/reference/gantry-hardware.md`.
//!
//! `cargo run --release -p boardbench-hopper --example rates [STROKES [NAME]]`

#[path = "../tests/hopper/dropper.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod dropper;
#[path = "../tests/hopper/tally.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod tally;

use std::{env, process::ExitCode};

use boardbench_hopper::HopperSettings;
use boardbench_units::Length;
use tally::Tally;

/// Far from the tests' seeds, so that they check these rates on other pours.
const FIRST_SEED: u64 = 1_000_000;

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let Ok(strokes) = arguments.next().map_or(Ok(1000), |text| text.parse()) else {
        eprintln!("usage: rates [STROKES [NAME]], where STROKES is a whole number");
        return ExitCode::FAILURE;
    };
    let filter = arguments.next().unwrap_or_default();

    println!("| hopper | strokes | no ball | of those, lasting | one | more | stalls |");
    println!("|---|---|---|---|---|---|---|");
    for (name, settings) in hoppers().iter().filter(|(name, _)| name.contains(&filter)) {
        let Tally { none, one, more, stalls, lasting } =
            Tally::measure(settings, strokes, FIRST_SEED);
        println!("| {name} | {strokes} | {none} | {lasting} | {one} | {more} | {stalls} |");
    }
    ExitCode::SUCCESS
}

fn hoppers() -> Vec<(String, HopperSettings)> {
    let mut hoppers = vec![
        ("nominal".to_owned(), HopperSettings::nominal()),
        ("worn".to_owned(), HopperSettings::worn()),
    ];
    let mut vary = |name: String, change: &dyn Fn(&mut HopperSettings)| {
        let mut settings = HopperSettings::nominal();
        change(&mut settings);
        hoppers.push((name, settings));
    };
    for friction in [0.5, 0.7, 0.8] {
        vary(format!("friction {friction}"), &|s| s.friction = friction);
    }
    for throat in [56.0, 49.0, 42.0, 35.0, 28.0].map(Length) {
        vary(format!("throat {throat}"), &|s| s.throat = throat);
    }
    vary("lip gap 8 mm".to_owned(), &|s| s.lip_gap = Length(8.0));
    hoppers
}
