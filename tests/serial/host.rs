//! Firmware on a host, with a stock brick at the other end of the line.

use std::{ops::ControlFlow, sync::mpsc, thread, time::Duration};

use boardbench_core::Recording;
use boardbench_gantry::{Channel, GantryReplay, RealBrick};
use boardbench_hal::{
    Instant, Note,
    nxt::{Condition, Drive, Error, MotorPort, RunState, SensorKind, SensorMode, SensorPort},
};
use boardbench_harness::{Event, EventKind, Outcome, RunResult, Scenario};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    Peer,
    cable::{self, Damage, damaging},
    failure, lingering_brick,
    real_time::in_real_time,
    scenario, virtual_brick,
};

const IDEAL: &str = "hardware.preset = 'ideal'";

/// Drives Y slowly outwards while it reads the battery so often. The cable counts telegrams too,
/// so all of its damage occurs at any speed.
fn crawling(readings: u32) -> Scenario {
    scenario(IDEAL).with_gantry_firmware(move |nxt, _| async move {
        nxt.drive(MotorPort::B, Drive::power(20)).await?;
        for _ in 0..readings {
            assert!((8000..8600).contains(&nxt.read_battery().await?));
            nxt.print("read").await?;
        }
        Ok::<_, Error>(())
    })
}

fn drive<T: Send + 'static>(line: &Peer<T>, scenario: &Scenario) -> (RunResult, Recording) {
    let driven = RealBrick::greet(line.open())
        .unwrap()
        .drive(scenario.as_ref(), |_| ControlFlow::Continue(()));
    driven.map(|driven| (driven.run, driven.recording)).unwrap()
}

/// The cases mostly wait.
fn side_by_side<T: Copy + Send + Sync, const N: usize>(cases: [T; N], check: impl Fn(T) + Sync) {
    thread::scope(|scope| {
        for case in &cases {
            _ = scope.spawn(|| in_real_time(|| check(*case)));
        }
    });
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
fn split_merged_corrupt_oversized_and_lost_telegrams_are_recovered_from() {
    let damages = [
        Damage::Split,
        Damage::Flipped(3),
        Damage::Flipped(0),
        Damage::Flooded,
        Damage::Lost,
        Damage::Doubled,
    ];
    let check = |is_outward| {
        let brick = virtual_brick(IDEAL);
        let line = cable::to(&brick, damaging(is_outward, 60, 10, damages.into()));
        assert_eq!(drive(&line, &crawling(200)).0.violations, []);
    };
    side_by_side([true, false], check);
}

#[test]
fn a_lost_command_is_noticed_and_sent_again() {
    in_real_time(|| {
        let (brick, (starts, started)) = (virtual_brick(IDEAL), mpsc::channel());
        let mut has_lost = false;
        let line = cable::to(&brick, move |bytes, is_outward| {
            let is_start = is_outward && bytes.windows(4).any(|part| part == [0x80, 0x04, 1, 60]);
            starts.send(is_start).ok();
            if is_start && !std::mem::replace(&mut has_lost, true) {
                Damage::Lost
            } else {
                Damage::None
            }
        });
        let moving = scenario(IDEAL).with_gantry_firmware(async |nxt, _| -> Result<(), Error> {
            nxt.drive(MotorPort::B, Drive::power(60).counts(450)).await?;
            let deadline = nxt.now().await? + Duration::from_secs(9);
            assert!(nxt.wait_until(Condition::Arrived(MotorPort::B), deadline).await?);
            Ok(())
        });
        assert_eq!(drive(&line, &moving).0.violations, []);
        assert!(started.try_iter().any(|is_start| is_start), "the cable has lost nothing");
    });
}

#[test]
fn a_line_that_fails_in_mid_move_gives_the_cause_and_the_recording_and_the_motor_stops() {
    let cases = [
        (false, Damage::Lost, "the brick has given no answer for 3 s"),
        (false, Damage::Flipped(2), "the brick has given a garbled answer for 3 s"),
        (true, Damage::Lost, "the brick has given no answer for 3 s"),
        (true, Damage::Cut, "the other end has hung up"),
    ];
    let check = |(is_outward, damage, cause): (bool, Damage, &str)| {
        // Where no command gets through, the brick's own limit ends the move.
        let brick = lingering_brick(IDEAL, 3000);
        let line = cable::to(&brick, damaging(is_outward, 150, 1, vec![damage; 999]));
        let (run, recording) = drive(&line, &crawling(9999));
        assert!(failure(&run).contains(cause), "{}", failure(&run));
        let recording = Recording::from_bytes(
            &recording.to_bytes(),
            boardbench_harness::Loader::new().as_ref().rigs(),
        )
        .unwrap();
        assert!(
            GantryReplay::of(&recording)
                .unwrap()
                .read(Channel::Position(1), recording.summary().end)
                > 0.01
        );
        assert_eq!(powers(&brick.finish()), [20, 0], "{damage:?}");
    };
    side_by_side(cases, check);
}

#[test]
fn a_panic_in_the_firmware_or_the_caller_stops_the_motors() {
    in_real_time(|| {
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
            let watch = |events: &[Event]| {
                let is_moving =
                    events.iter().any(|event| matches!(event.kind, EventKind::Print { .. }));
                assert!(!is_moving, "a bug of the caller's");
                ControlFlow::Continue(())
            };
            RealBrick::greet(port).unwrap().drive(crawling(9999).as_ref(), watch).map(drop)
        });
        assert!(caller.join().is_err());
        assert_eq!(powers(&brick.finish()), [30, 0, 20, 0]);
    });
}

#[test]
fn what_is_no_brick_is_refused() {
    let silent = Peer::start(|port, _| port);
    let error = RealBrick::greet(silent.open()).err().unwrap().to_string();
    assert!(error.contains("no NXT answers there within 15 s"), "{error}");
}

#[test]
fn a_link_that_comes_up_long_after_its_port_has_opened_is_waited_for() {
    in_real_time(|| {
        let brick = virtual_brick(IDEAL);
        // Ten greetings take 7 s.
        let line = cable::to(&brick, damaging(true, 1, 1, vec![Damage::Lost; 10]));
        assert!((8.0..8.6).contains(&RealBrick::greet(line.open()).unwrap().latency().battery));
    });
}

/// How often each of these telegrams is sent while the scenario's firmware is driven.
fn times_sent<const N: usize>(scenario: &Scenario, telegrams: [&[u8]; N]) -> [usize; N] {
    let (brick, (sender, sent)) = (virtual_brick(IDEAL), mpsc::channel());
    let line = cable::to(&brick, move |bytes, is_outward| {
        if is_outward {
            sender.send(bytes.to_vec()).ok();
        }
        Damage::None
    });
    assert_eq!(drive(&line, scenario).0.violations, []);
    let bytes: Vec<u8> = sent.try_iter().flatten().collect();
    telegrams.map(|telegram| {
        let framed = [&[telegram.len() as u8, 0], telegram].concat();
        bytes.windows(framed.len()).filter(|window| *window == framed).count()
    })
}

#[test]
fn light_and_sound_sensors_are_set_by_the_nxts_own_codes() {
    use SensorKind::{AmbientLight, ReflectedLight, SoundDb, SoundDba};
    let setting = scenario("firmware.check_wiring = false").with_gantry_firmware(async |nxt, _| {
        for kind in [ReflectedLight, AmbientLight, SoundDb, SoundDba] {
            nxt.set_sensor(SensorPort::S1, kind, SensorMode::Percent).await?;
        }
        Ok::<_, Error>(())
    });
    let telegrams = [3, 5, 6, 7, 8].map(|code| [0x80, 0x05, 0, code, 0x80]);
    in_real_time(|| {
        let counts = times_sent(&setting, telegrams.each_ref().map(|telegram| &telegram[..]));
        assert_eq!(counts, [0, 1, 1, 1, 1]);
    });
}

#[test]
#[ignore = "waits for a minute of real time"]
fn the_brick_is_kept_awake_at_the_greeting_at_the_start_and_then_regularly() {
    let idle = scenario(IDEAL)
        .with_gantry_firmware(async |nxt, _| nxt.sleep(Duration::from_secs(61)).await);
    in_real_time(|| assert_eq!(times_sent(&idle, [&[0x00, 0x0D], &[0x80, 0x0D]]), [1, 2]));
}

#[test]
fn a_greeting_gets_over_a_ping_that_is_lost_and_leaves_it_out_of_the_mean() {
    in_real_time(|| {
        let brick =
            virtual_brick(&format!("{IDEAL}\nlink = {{ round_trip = '20 ms', jitter = '0 ms' }}"));
        let line = cable::to(&brick, damaging(false, 5, 5, vec![Damage::Lost; 3]));
        let round_trip = RealBrick::greet(line.open()).unwrap().latency().round_trip.0;
        // With the three waits in it, the mean would be over 0.1 s.
        assert!((0.019..0.1).contains(&round_trip), "{round_trip}");
    });
}
