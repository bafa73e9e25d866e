//! Firmware on a host, with a stock brick at the other end of the line.

use std::{ops::ControlFlow, thread, time::Duration};

use boardbench_hal::{
    Instant, Note,
    nxt::{Condition, Drive, Error, MotorPort, RunState},
};
use boardbench_harness::{
    Event, EventKind, Outcome, RunResult, Scenario,
    recording::{Gauge, Recording},
    serial::RealBrick,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    Peer,
    cable::{self, Harm, harming},
    failure, scenario, virtual_brick,
};

const IDEAL: &str = "hardware.preset = 'ideal'";

/// Drives Y slowly outwards for so long, and reads the battery all the while.
fn crawling(seconds: u64) -> Scenario {
    scenario(IDEAL).with_gantry_firmware(move |nxt, _| async move {
        nxt.drive(MotorPort::B, Drive::power(20)).await?;
        while nxt.now().await? < Instant::START + Duration::from_secs(seconds) {
            assert!((8000..8600).contains(&nxt.read_battery().await?));
        }
        Ok::<_, Error>(())
    })
}

fn drive<T: Send + 'static>(line: &Peer<T>, scenario: &Scenario) -> (RunResult, Recording) {
    let driven =
        RealBrick::greet(line.open()).unwrap().drive(scenario, |_| ControlFlow::Continue(()));
    driven.map(|driven| (driven.run, driven.recording)).unwrap()
}

fn powers(events: &[Event]) -> Vec<i8> {
    let power = |event: &Event| match event.kind {
        EventKind::Motor { power, .. } => Some(power),
        _ => None,
    };
    events.iter().filter_map(power).collect()
}

#[test]
fn measured_moves_add_up_on_any_machine_and_line() {
    for (machine, round_trip) in [
        ("", "60 ms"),
        ("", "150 ms"),
        ("hardware.battery.voltage = '7 V'\nhardware.y.friction = '12 N'", "60 ms"),
        ("hardware.battery.voltage = '9.4 V'\nhardware.motor.inertia = '0.0022 kg m2'", "60 ms"),
        ("hardware.motor.inertia = '0.0008 kg m2'", "2 ms"),
    ] {
        let text = format!(
            "{IDEAL}\nreferee.timeout = '10 min'\nlink.round_trip = '{round_trip}'\n{machine}"
        );
        let wander = scenario(&text).with_gantry_firmware(async |nxt, _| {
            let (mut random, mut at) = (ChaCha8Rng::seed_from_u64(1), 0);
            for _ in 0..100 {
                let goal = random.random_range(200..1800);
                let way: i32 = goal - std::mem::replace(&mut at, goal);
                let power = random.random_range(30..=100) * way.signum() as i8;
                nxt.drive(MotorPort::B, Drive::power(power).regulated().counts(way.unsigned_abs()))
                    .await?;
                nxt.wait_until(Condition::Arrived(MotorPort::B), Instant::NEVER).await?;
            }
            nxt.sleep(Duration::from_secs(4)).await?;
            let motor = nxt.read_motor(MotorPort::B).await?;
            assert!(
                motor.count.abs_diff(at) <= 2 && motor.state == RunState::Idle,
                "{motor:?}, not {at}"
            );
            nxt.note(Note::GaveUp("the end")).await
        });
        assert_eq!(wander.run(1).violations, [], "{machine}, {round_trip}");
    }
}

#[test]
fn a_blocked_move_stays_running_and_goes_on_once_it_is_free() {
    let text = format!(
        "{IDEAL}\nlink = {{}}\nfault = [{{ kind = 'blocked-axis', axis = 'y', lasts = '5 s' }}]"
    );
    let blocked = scenario(&text).with_gantry_firmware(async |nxt, _| {
        nxt.drive(MotorPort::B, Drive::power(60).counts(450)).await?;
        nxt.wait_until(Condition::Arrived(MotorPort::B), Instant::NEVER).await?;
        assert!((5.0..7.0).contains(&nxt.now().await?.seconds()));
        nxt.sleep(Duration::from_secs(3)).await?;
        assert!(nxt.read_motor(MotorPort::B).await?.count.abs_diff(450) <= 2);
        nxt.note(Note::GaveUp("the end")).await
    });
    assert_eq!(blocked.run(1).violations, []);
}

#[test]
fn split_merged_corrupt_oversized_and_lost_telegrams_are_got_over() {
    let harms =
        [Harm::Split, Harm::Flipped(3), Harm::Flipped(0), Harm::Flooded, Harm::Lost, Harm::Doubled];
    let runs = [true, false].map(|is_outward| {
        thread::spawn(move || {
            let brick = virtual_brick(IDEAL);
            let line = cable::to(&brick, harming(is_outward, 60, 10, harms.into()));
            drive(&line, &crawling(6)).0
        })
    });
    runs.into_iter().for_each(|run| assert_eq!(run.join().unwrap().violations, []));
}

#[test]
fn a_lost_order_is_noticed_and_sent_again() {
    let (brick, mut has_lost) = (virtual_brick(IDEAL), false);
    let line = cable::to(&brick, move |bytes, is_outward| {
        let is_start = is_outward && bytes.windows(4).any(|part| part == [0x80, 0x04, 1, 60]);
        if is_start && !std::mem::replace(&mut has_lost, true) { Harm::Lost } else { Harm::None }
    });
    let moving = scenario(IDEAL).with_gantry_firmware(async |nxt, _| -> Result<(), Error> {
        nxt.drive(MotorPort::B, Drive::power(60).counts(450)).await?;
        let deadline = nxt.now().await? + Duration::from_secs(9);
        assert!(nxt.wait_until(Condition::Arrived(MotorPort::B), deadline).await?);
        Ok(())
    });
    assert_eq!(drive(&line, &moving).0.violations, []);
}

#[test]
fn a_line_that_fails_in_mid_move_gives_the_cause_and_the_recording_and_the_motor_stops() {
    let cases = [
        (false, Harm::Lost, "the brick has given no answer for 3 s"),
        (false, Harm::Flipped(2), "the brick has given a garbled answer for 3 s"),
        (true, Harm::Lost, "the brick has given no answer for 3 s"),
        (true, Harm::Cut, "the other end has hung up"),
    ];
    let check = |(is_outward, harm, cause): (bool, Harm, &str)| {
        let brick = virtual_brick(IDEAL);
        let line = cable::to(&brick, harming(is_outward, 150, 1, vec![harm; 999]));
        let (run, recording) = drive(&line, &crawling(60));
        assert!(failure(&run).contains(cause), "{}", failure(&run));
        let recording = Recording::from_bytes(&recording.to_bytes()).unwrap();
        assert!(
            recording.gantry().unwrap().read(Gauge::Position(1), recording.summary().end) > 0.01
        );
        // Where no order gets through, the brick's own limit ends the move.
        thread::sleep(Duration::from_secs(3));
        assert_eq!(powers(&brick.finish()), [20, 0], "{harm:?}");
    };
    thread::scope(|scope| cases.into_iter().for_each(|case| _ = scope.spawn(move || check(case))));
}

#[test]
fn a_panic_in_the_firmware_or_the_caller_stops_the_motors() {
    let brick = virtual_brick(IDEAL);
    let faulty = scenario(IDEAL).with_gantry_firmware(async |nxt, _| -> Result<(), Error> {
        nxt.drive(MotorPort::B, Drive::power(30)).await?;
        nxt.sleep(Duration::from_millis(50)).await?;
        panic!("a bug");
    });
    let (run, _) = drive(&brick, &faulty);
    assert!(run.outcome == Outcome::Aborted && failure(&run).contains("a bug"));

    let port = brick.open();
    let caller = thread::spawn(|| {
        let mut calls = 0;
        let watch = |_: &[Event]| {
            calls += 1;
            assert!(calls < 25, "a bug of the caller's");
            ControlFlow::Continue(())
        };
        RealBrick::greet(port).unwrap().drive(&crawling(60), watch).map(drop)
    });
    assert!(caller.join().is_err());
    assert_eq!(powers(&brick.finish()), [30, 0, 20, 0]);
}

#[test]
fn what_is_no_brick_is_refused() {
    let silent = Peer::start(|port, _| port);
    let error = RealBrick::greet(silent.open()).err().unwrap().to_string();
    assert!(error.contains("no NXT answers"), "{error}");
}
