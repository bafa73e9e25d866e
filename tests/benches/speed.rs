//! How much faster than real time whole games run, on one core and on two:
//! `cargo bench --bench speed`. Paths after `--` are further ROBOTC programs to time.

use boardbench_harness::{Loader, Scenario, ScenarioError, Suite};

const GAMES: u64 = 20;
const OUR_ROBOTC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/gantry/robotc/gomoku.c");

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
    for (name, text) in [
        (
            "statistical hopper",
            "rig = 'gantry'\nseeds = 200\nhardware.hopper.model = 'statistical'",
        ),
        ("physical hopper", "rig = 'gantry'\nseeds = 40"),
        ("console", "rig = 'console'\nseeds = 20"),
    ] {
        let [one, two] = time_jobs(Suite::new().add(Scenario::parse(text)?));
        println!("{name}: {one:.2} s with one job, {two:.2} s with two, {:.2} times", one / two);
    }
    Ok(())
}

/// The best of three, taken in turns so that a busy moment does not fall on one side only.
#[expect(clippy::disallowed_methods, reason = "it measures the wall clock")]
fn time_jobs(suite: &Suite) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    for jobs in [1, 2].repeat(3) {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(jobs).build().expect("threads start");
        let started = std::time::Instant::now();
        pool.install(|| suite.run(|_| {}));
        best[jobs - 1] = best[jobs - 1].min(started.elapsed().as_secs_f64());
    }
    best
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
    let runs: Vec<_> = (1..=GAMES).map(|seed| scenario.run(seed)).collect();
    let simulated: f64 = runs.iter().map(|run| run.sim_time).sum();
    let wall: f64 = runs.iter().map(|run| run.wall_time).sum();
    let speed = simulated / wall;
    println!("{name}: {GAMES} games, {simulated:.0} s in {wall:.2} s, {speed:.0} times real time");
}
