//! What the HAL promises about time and sensors, as firmware finds it.

use std::{cell::Cell, time::Duration};

use boardbench_firmware::gantry::{ScanOrder, ScanPlan, ScanView, play};
use boardbench_games::gomoku::Classic;
use boardbench_hal::{
    Instant, Note,
    nxt::{
        Button, Condition, Drive, Error, Lamp, MotorPort, Nxt, SensorKind, SensorMode, SensorPort,
    },
};
use boardbench_harness::{Outcome, SimulatedBrick, ViolationKind};
use embassy_futures::{
    join::join,
    select::{Either, select},
    yield_now,
};

use super::scenario;

const MS: Duration = Duration::from_millis(1);

/// Runs assertions as firmware; one that fails is a firmware fault.
fn on_brick(
    steps: &str,
    test: impl AsyncFn(Nxt<SimulatedBrick>) -> Result<(), Error> + Copy + Send + Sync + 'static,
) {
    let firmware = move |nxt: Nxt<_>, _| async move {
        test(nxt.clone()).await?;
        nxt.note(Note::GaveUp("done")).await
    };
    let run = scenario(steps).with_gantry_firmware(firmware).run(1);
    assert_eq!((run.outcome, run.violations), (Outcome::GaveUp, vec![]));
}

#[test]
fn calls_cost_time_and_notes_do_not() {
    on_brick("", async |nxt| {
        let before = nxt.now().await?;
        nxt.read_battery().await?;
        nxt.note(Note::At { x: 1, y: 0 }).await?;
        assert_eq!(nxt.now().await? - before, Duration::from_micros(20));
        Ok(())
    });
}

#[test]
fn a_wait_ends_at_its_deadline() {
    on_brick("", async |nxt| {
        let deadline = Instant::START + 250 * MS;
        assert!(!nxt.poll_until(Condition::released(SensorPort::S3), 200 * MS, deadline).await?);
        assert_eq!((nxt.now().await? - deadline).as_millis(), 0);
        Ok(())
    });
}

#[test]
fn sleeping_lets_other_tasks_run_and_thinking_does_not() {
    on_brick("", async |nxt| {
        let wake = |ms| nxt.sleep_until(Instant::START + ms * MS);
        assert_eq!(join(wake(50), wake(5)).await.1?, Instant::START + 5 * MS);
        assert_eq!(join(wake(55), nxt.spend(50 * MS)).await.0?, Instant::START + 100 * MS);
        assert!(join(nxt.spend(50 * MS), nxt.now()).await.1? >= Instant::START + 150 * MS);
        Ok(())
    });
}

#[test]
fn a_wait_can_be_raced_and_dropped() {
    on_brick("step = [{ wait = '1 s' }, { press = 'left' }, { wait = '5 s' }]", async |nxt| {
        let key = |key| nxt.wait_until(Condition::Button(Some(key)), Instant::NEVER);
        assert!(matches!(
            select(key(Button::Enter), key(Button::Left)).await,
            Either::Second(Ok(true))
        ));
        nxt.wait_until(Condition::Button(None), Instant::NEVER).await?;
        assert_eq!((nxt.now().await? - Instant::START).as_millis(), 1400);
        Ok(())
    });
}

#[test]
fn a_task_that_only_yields_does_not_stop_the_clock() {
    on_brick("", async |nxt| {
        let done = Cell::new(false);
        let spin = async {
            while !done.get() {
                yield_now().await;
            }
        };
        join(spin, async { nxt.sleep(20 * MS).await.map(|()| done.set(true)) }).await.1
    });
}

#[test]
fn a_scan_order_of_ones_own_plugs_into_the_program() {
    struct Above;

    impl ScanOrder for Above {
        fn plan(&mut self, view: &ScanView<'_>, plan: &mut ScanPlan) {
            plan.extend(view.last_move.and_then(|last| view.board.cell(last.x(), last.y() + 1)));
        }
    }

    let scenario = scenario("human.moves = ['e6']\nexpect.turn.1.scan = ['e6']");
    let run = scenario
        .with_gantry_firmware(async |nxt, settings| play(nxt, &settings, Above, Classic).await)
        .run(1);
    assert!(run.passed, "{:?}", run.expectations);
}

#[test]
fn a_sensor_that_the_rig_lacks_is_a_fault_even_if_the_firmware_ignores_errors() {
    for link in ["", "link = {}"] {
        let careless = scenario(link).with_gantry_firmware(async |nxt, _| {
            nxt.set_sensor(SensorPort::S2, SensorKind::ReflectedLight, SensorMode::Percent)
                .await
                .ok();
            nxt.note(Note::GaveUp("done")).await
        });
        let run = careless.run(1);
        assert_eq!(super::violations(&run), [ViolationKind::FirmwareFault]);
        assert_eq!(
            run.violations[0].message,
            "the firmware puts a light sensor on S2, but the rig has the colour sensor there \
             (hardware.ports.colour); change the one that is wrong"
        );
    }
}

#[test]
fn a_light_sensor_counts_the_lines_that_pass_between_two_readings() {
    // On fresh cells the board is bright enough to lie above the brick's threshold.
    on_brick("hardware.y.marks = 'lines'\nhardware.battery.voltage = '9.6 V'", async |nxt| {
        nxt.set_sensor(SensorPort::S4, SensorKind::Colour(Lamp::Red), SensorMode::Pulses).await?;
        nxt.sleep(400 * MS).await?;
        nxt.drive(MotorPort::B, Drive::power(30).counts(3 * 225)).await?;
        nxt.wait_until(Condition::Arrived(MotorPort::B), Instant::NEVER).await?;
        assert_eq!(nxt.read_sensor(SensorPort::S4).await?.value, 3);
        Ok(())
    });
}
