//! The brick switching itself off under a ROBOTC program that leaves it idle.

use std::time::Duration;

use boardbench_core::firmware::{Firmware, FirmwareError, boxed};
use boardbench_hal::{Instant, nxt::Nxt};
use boardbench_robotc::{Probe, Vm};
use embassy_futures::select::{Either, select};

use crate::{SimulatedBrick, TICK};

/// How soon a delay that the program has shortened takes effect.
const CHECK_PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
#[error(
    "the brick switched itself off, because more than {} passed with no call of `alive()` and no \
     press of its own keys; call `alive()` regularly, also while waiting, or use {setting} if your \
     brick is set never to sleep",
    describe(*delay)
)]
struct SwitchedOff {
    delay: Duration,
    setting: &'static str,
}

/// Runs the program until it ends or the brick switches off. `setting` is how the user turns that
/// off, for the message.
pub(super) fn run_until_off(vm: Vm, brick: SimulatedBrick, setting: &'static str) -> Firmware {
    let probe = vm.probe();
    let program = vm.run(Nxt::new(brick.clone()));
    // A host keeps its brick awake, whatever the program does.
    if brick.is_remote() {
        return boxed(program);
    }
    Box::pin(async move {
        match select(program, switch_off(brick, probe)).await {
            Either::First(end) => end.map_err(FirmwareError::stopped),
            Either::Second(delay) => Err(FirmwareError::stopped(SwitchedOff { delay, setting })),
        }
    })
}

/// Returns when the timer runs out, with the delay that it had.
async fn switch_off(brick: SimulatedBrick, probe: Probe) -> Duration {
    let (nxt, mut now) = (Nxt::new(brick.clone()), Instant::START);
    loop {
        let timer = probe.power_down();
        let mut wake = now + CHECK_PERIOD;
        if let Some(delay) = timer.delay {
            let deadline = timer.last_alive.max(brick.last_key_press()) + delay;
            if now <= deadline {
                wake = wake.min(deadline + TICK);
            } else if !brick.is_kept_awake(now, delay) {
                return delay;
            }
        }
        now = nxt.sleep_until(wake).await.unwrap_or(wake);
    }
}

fn describe(delay: Duration) -> String {
    let seconds = delay.as_secs_f64();
    if seconds % 60.0 == 0.0 { format!("{} min", seconds / 60.0) } else { format!("{seconds} s") }
}
