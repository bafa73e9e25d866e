//! The console end to end, through the harness's public interface.

mod cpu;
mod faults;
mod games;
mod light;
mod playing;
mod reading;
mod traces;
mod violations;
mod wiring;

use boardbench_hal::console::{Matrix, OutputPin};
use boardbench_harness::{RunResult, Scenario, SimulatedOutput};

use crate::{failures, metric, run_in_steps, run_keeping_events};

fn scenario(text: &str) -> Scenario {
    Scenario::parse(&format!("rig = 'console'\n{text}")).unwrap_or_else(|error| panic!("{error}"))
}

fn run(text: &str) -> RunResult {
    scenario(text).run(1)
}

fn findings(run: &RunResult) -> Vec<String> {
    run.findings.iter().map(|finding| finding.kind.to_string()).collect()
}

fn picture(run: &RunResult) -> String {
    run.picture.as_ref().unwrap().dots().lines().join("/")
}

fn moves(run: &RunResult) -> String {
    run.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// Selects a row and lights these columns.
fn show(matrix: &mut Matrix<SimulatedOutput>, blanks: bool, row: u8, red: u8, green: u8) {
    let write = |pins: &mut [SimulatedOutput], bits: u8| {
        for (n, pin) in pins.iter_mut().enumerate() {
            pin.set_state((bits >> n & 1 == 1).into()).unwrap();
        }
    };
    if blanks {
        write(&mut matrix.red, 0);
        write(&mut matrix.green, 0);
    }
    write(&mut matrix.address, row);
    write(&mut matrix.red, red);
    write(&mut matrix.green, green);
}
