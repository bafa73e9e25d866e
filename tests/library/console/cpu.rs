//! The simulated processor's timing. Each program ends by returning its answer as an error.

use std::{cell::Cell, time::Duration};

use boardbench_hal::console::{Button, Cpu, DelayNs, InputPin, OutputPin};
use boardbench_harness::SimulatedConsole;
use embassy_futures::{join::join, select::select, yield_now};

use super::scenario;

fn answer<F: Future<Output = String> + 'static>(
    program: impl Fn(SimulatedConsole) -> F + Copy + Send + Sync + 'static,
) -> String {
    let steps = "step = [{ wait = '5 ms' }, { press = 'set' }, { wait = '1 s' }]";
    let scenario = scenario(&format!("hardware.preset = 'ideal'\n{steps}"));
    let run = scenario
        .with_console_firmware(
            move |console, _| async move { Err::<(), _>(program(console).await) },
        )
        .run(1);
    run.violations[0].message.clone()
}

fn micros(cpu: &impl Cpu) -> u64 {
    cpu.now().nanos() / 1000
}

#[test]
fn pins_and_delays_take_their_time() {
    let time = answer(|mut console| async move {
        console.matrix.red[0].set_high().unwrap();
        console.buttons[0].is_low().unwrap();
        console.cpu.delay_us(100).await;
        micros(&console.cpu).to_string()
    });
    assert_eq!(time, "102");
}

#[test]
fn thinking_holds_up_a_delay_but_not_the_timer_which_lengthens_it() {
    let times = answer(|console| async move {
        let (cpu, ticks) = (console.cpu, Cell::new(0));
        let timer = cpu.every(Duration::from_millis(1), || -> Result<(), ()> {
            cpu.busy_wait(Duration::from_micros(100));
            ticks.set(ticks.get() + 1);
            Ok(())
        });
        let delayed = async {
            cpu.clone().delay_ms(1).await;
            micros(&cpu)
        };
        let both = select(timer, join(delayed, cpu.spend(Duration::from_micros(9500)))).await;
        format!("{both:?} after {}", ticks.get())
    });
    assert_eq!(times, "Second((10500, ())) after 10");
}

#[test]
fn a_loop_that_only_yields_sees_a_button() {
    let time = answer(|mut console| async move {
        while console.buttons[Button::Set as usize].is_high().unwrap() {
            yield_now().await;
        }
        micros(&console.cpu).to_string()
    });
    // Each round is a read and a yield, of a microsecond each.
    assert!((5001..=5003).contains(&time.parse::<u32>().unwrap()), "{time}");
}
