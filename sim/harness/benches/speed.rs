//! How much faster than real time whole games run, on one core: `cargo bench --bench speed`.

use boardbench_harness::{Loader, ScenarioError};

const GAMES: u64 = 20;

fn main() -> Result<(), ScenarioError> {
    for model in ["statistical", "physics"] {
        let loader = Loader::new().set(&format!("hardware.hopper.model={model}"))?;
        let scenario = loader.parse("benchmark", "rig = 'gantry'")?;
        let runs = Vec::from_iter((1..=GAMES).map(|seed| scenario.run(seed)));
        let simulated: f64 = runs.iter().map(|run| run.sim_time).sum();
        let wall: f64 = runs.iter().map(|run| run.wall_time).sum();
        let speed = simulated / wall;
        println!(
            "classic, {model} hopper: {GAMES} games, {simulated:.0} s in {wall:.2} s, {speed:.0} times real time"
        );
    }
    // Only Linux has this file.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
    Ok(())
}
