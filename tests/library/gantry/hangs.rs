//! Rust firmware that loops without awaiting anything. It used to hang the simulator.

use std::{thread, time::Duration};

use boardbench_hal::{Note, console::DelayNs, nxt::Error};
use boardbench_harness::{Outcome, Scenario, Seeds, Suite, ViolationKind};

use super::{scenario, violations};

const TIMEOUT: Duration = Duration::from_millis(200);

/// Never returns, and unlike a busy loop takes no CPU time from the other tests.
fn hang() -> Result<(), Error> {
    loop {
        thread::park();
    }
}

#[test]
fn a_hang_is_a_firmware_fault_at_its_moment_and_later_seeds_fail_at_once() {
    let scenario =
        scenario("").with_firmware_timeout(TIMEOUT).with_gantry_firmware(async |nxt, _| {
            nxt.sleep(Duration::from_secs(3)).await?;
            hang()
        });
    let run = scenario.run(1);
    assert_eq!(violations(&run), [ViolationKind::FirmwareFault]);
    assert!(run.violations[0].message.contains("200ms of real time without awaiting"));
    assert!((run.sim_time - 3.0).abs() < 0.01, "{}", run.sim_time);

    let report = Suite::new().add(scenario.with_seeds(Seeds::one(2))).run_recorded(|_, _, _| {});
    assert!(!report.passed && report.runs[0].violations[0].message.contains("was not started"));
}

#[test]
fn a_hang_on_the_console_is_a_firmware_fault_too() {
    let scenario = Scenario::parse("rig = 'console'").unwrap();
    let scenario = scenario.with_console_firmware(async |mut console, _| {
        console.cpu.delay_ms(20).await;
        hang()
    });
    let report = Suite::new().add(scenario.with_firmware_timeout(TIMEOUT)).run(|_| {});
    assert_eq!(violations(&report.runs[0]), [ViolationKind::FirmwareFault]);
}

#[test]
fn the_timeout_starts_again_at_each_wait() {
    let firmware = async |nxt: boardbench_hal::nxt::Nxt<_>, _| {
        for _ in 0..60 {
            thread::sleep(Duration::from_millis(25));
            nxt.sleep(Duration::from_millis(1)).await?;
        }
        nxt.note(Note::GaveUp("done")).await
    };
    let scenario = scenario("").with_gantry_firmware(firmware);
    assert_eq!(scenario.with_firmware_timeout(5 * TIMEOUT).run(1).outcome, Outcome::GaveUp);
}
