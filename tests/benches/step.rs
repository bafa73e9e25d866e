//! How long the debugger takes to step back in a 20-minute game: `cargo bench --bench step`.
#![expect(clippy::disallowed_methods, reason = "it measures the wall clock")]

use boardbench_config::ScenarioError;
use boardbench_core::Simulation;
use boardbench_hal::Instant;
use boardbench_nxt::VmInspector;
use boardbench_robotc::debug::{Direction, Goal, Replay, Search};

const PLACES: u64 = 200;
const LENGTH_NANOS: u64 = 20 * 60 * 1_000_000_000;

/// The shipped program, with a task that never waits, so that every opcode has to be replayed.
const SCENARIO: &str = concat!(
    "rig = 'gantry'\nhuman.think_time = '150 s'\nreferee.timeout = '10 min'\nfirmware.program = '",
    env!("CARGO_MANIFEST_DIR"),
    r#"/scenarios/gantry/robotc/gomoku.c'
[[firmware.patch]]
find = "task main()\n{"
replace = "long spins;\ntask spin() { while (true) {\nspins++;\n} }\ntask main()\n{ StartTask(spin);""#
);

fn main() -> Result<(), ScenarioError> {
    let mut simulation =
        Simulation::new(boardbench_harness::Scenario::parse(SCENARIO)?.as_ref(), 1);
    let running = simulation.bench().inspect().downcast_ref().and_then(VmInspector::running);
    let probe = running.expect("it is ROBOTC").1.clone();
    probe.keep_history();
    simulation.advance_to(Instant::from_nanos(LENGTH_NANOS), |_| {});
    let history = probe.history().expect("it was kept");
    assert!(history.end().nanos() >= LENGTH_NANOS * 99 / 100, "it ended at {}", history.end());

    let goal = |name, task, depth| match name {
        "into" => Goal::AnyLine(task),
        "over" => Goal::Line { task, depth },
        _ => Goal::Caller { task, depth },
    };
    for name in ["into", "over", "out"] {
        let mut times = Vec::new();
        for place in 1..=PLACES {
            let time = Instant::from_nanos(history.end().nanos() / PLACES * place);
            let state = Replay::default().state_at(&history, time).expect("it has started");
            // A user may choose any task, and any of its calls.
            for task in &state.tasks {
                for call in &task.calls {
                    let started = std::time::Instant::now();
                    let search =
                        Search::new(goal(name, task.index, call.depth), Direction::Back, time);
                    let stop = search.finish(&history);
                    std::hint::black_box(
                        stop.map(|stop| Replay::default().state_at(&history, stop.time)),
                    );
                    times.push(started.elapsed());
                }
            }
        }
        times.sort();
        let (count, median, longest) =
            (times.len(), times[times.len() / 2], times[times.len() - 1]);
        println!("{count} steps back {name}: a median of {median:.1?}, and at most {longest:.1?}");
    }
    Ok(())
}
