//! How much faster whole games run on two cores than on one: `cargo bench --bench speed`.

use boardbench_harness::{Scenario, ScenarioError, Suite};

fn main() -> Result<(), ScenarioError> {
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
