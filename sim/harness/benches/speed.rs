//! How much faster than real time whole games run, on one core: `cargo bench --bench speed`.
//! Paths after `--` are further ROBOTC programs to time.

use boardbench_harness::{Loader, Scenario, ScenarioError};

const GAMES: u64 = 20;
const OUR_ROBOTC: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios/gantry/robotc/gomoku.c");

fn main() -> Result<(), ScenarioError> {
    time("classic", "statistical")?;
    time("classic", "physics")?;
    time("fast", "statistical")?;
    time(OUR_ROBOTC, "statistical")?;
    for program in std::env::args().skip(1).filter(|word| !word.starts_with("--")) {
        time(&program, "statistical")?;
    }
    for scan in ["row", "dot"] {
        let loader = Loader::new().set(&format!("firmware.set.scan={scan}"))?;
        time_games(
            &format!("console, a {scan} at a time"),
            &loader.parse("benchmark", "rig = 'console'")?,
        );
    }
    // Only Linux has this file.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
    Ok(())
}

fn time(program: &str, hopper: &str) -> Result<(), ScenarioError> {
    let loader = Loader::new()
        .set(&format!("firmware.program={program}"))?
        .set(&format!("hardware.hopper.model={hopper}"))?;
    let name = program.rsplit('/').next().unwrap_or(program);
    time_games(&format!("{name}, {hopper} hopper"), &loader.parse("benchmark", "rig = 'gantry'")?);
    Ok(())
}

fn time_games(name: &str, scenario: &Scenario) {
    let runs = Vec::from_iter((1..=GAMES).map(|seed| scenario.run(seed)));
    let simulated: f64 = runs.iter().map(|run| run.sim_time).sum();
    let wall: f64 = runs.iter().map(|run| run.wall_time).sum();
    let speed = simulated / wall;
    println!("{name}: {GAMES} games, {simulated:.0} s in {wall:.2} s, {speed:.0} times real time");
}
