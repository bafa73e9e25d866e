//! The motor, the battery and the regulator together, against published measurements.

use boardbench_hal::nxt::{
    Drive, MotorState, Ramp, Regulation, Reply, Request, RunState, Stop, Travel,
};

use super::*;
use crate::BareWorld;

/// A brick with a weight on motor A.
struct Bench {
    brick: Brick<BareWorld>,
}

impl Bench {
    fn new(volts: f64, load: f64) -> Self {
        let mut world = BareWorld { loads: [load, 0.0, 0.0], ..BareWorld::default() };
        world.ports.battery_voltage = volts;
        Self { brick: Brick::new(world) }
    }

    fn request(&mut self, request: Request<'_>) -> Reply {
        self.brick.serve(Instant::START, &request).unwrap()
    }

    fn drive(&mut self, drive: Drive, ms: u32) -> &mut Self {
        self.request(Request::Drive(MotorPort::A, drive));
        self.run(ms)
    }

    fn run(&mut self, ms: u32) -> &mut Self {
        for _ in 0..ms {
            self.brick.tick(Instant::START);
        }
        self
    }

    fn read(&mut self, port: MotorPort) -> MotorState {
        let Reply::Motor(state) = self.request(Request::ReadMotor(port)) else {
            panic!("not a motor")
        };
        state
    }

    fn counts_in(&mut self, ms: u32) -> f64 {
        let before = self.read(MotorPort::A).count;
        (self.run(ms).read(MotorPort::A).count - before).into()
    }
}

#[track_caller]
fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!(
        (value / wanted - 1.0).abs() <= tolerance,
        "{value} is not within {tolerance} of {wanted}"
    );
}

// Philippe Hurbain's measurements of a motor on a brick, free and lifting 11.5 Ncm.
#[test]
fn top_speeds_are_within_five_per_cent_of_a_real_motors() {
    for (volts, load, rpm) in
        [(9.0, 0.0, 165.0), (7.2, 0.0, 130.0), (9.0, 0.115, 115.0), (7.2, 0.115, 83.0)]
    {
        let model = Bench::new(volts, load).drive(Drive::power(100), 1000).counts_in(6000) / 36.0;
        println!("{volts} V, {load} Nm: {model:.1} rpm against {rpm}");
        assert_near(model, rpm, 0.05);
    }
}

#[test]
fn regulation_keeps_the_speed_under_load_and_plain_power_does_not() {
    let speed = |drive| Bench::new(8.5, 0.05).drive(drive, 1500).counts_in(1000);
    assert_near(speed(Drive::power(50).regulated()), 500.0, 0.01);
    assert!(speed(Drive::power(50)) < 350.0);
}

#[test]
fn regulation_cannot_reach_a_speed_that_the_battery_cannot() {
    let mut bench = Bench::new(7.2, 0.0);
    assert_near(bench.drive(Drive::power(90).regulated(), 1000).counts_in(1000), 790.0, 0.02);
    assert_eq!(bench.read(MotorPort::A).duty, 100);
}

#[test]
fn braking_stops_within_a_tenth_of_floating() {
    let roll = |stop| {
        let mut bench = Bench::new(8.0, 0.0);
        bench.drive(Drive::power(90), 1000).drive(Drive::power(0).then(stop), 0).counts_in(3000)
    };
    assert!((33.0..=45.0).contains(&roll(Stop::Brake)), "{}", roll(Stop::Brake));
    assert_near(roll(Stop::Float), 578.0, 0.05);
}

#[test]
fn a_measured_move_runs_to_its_target_and_ends_on_it() {
    for drive in [Drive::power(40).regulated(), Drive::power(-90).regulated(), Drive::power(75)] {
        let (mut bench, target) = (Bench::new(8.5, 0.0), 350 * i32::from(drive.power.signum()));
        bench.drive(drive.counts(350), 0);
        let ticks =
            (0..2000).take_while(|_| bench.run(1).read(MotorPort::A).state == RunState::Running);
        assert!(ticks.count() < 1500, "{drive:?}");
        assert_eq!(bench.read(MotorPort::A).count, target, "{drive:?}");
        let settled = bench.run(1000).read(MotorPort::A);
        assert_eq!((settled.count, settled.state), (target, RunState::Idle), "{drive:?}");
    }
}

#[test]
fn resetting_the_count_or_changing_the_power_leaves_the_target() {
    let mut bench = Bench::new(8.5, 0.0);
    let midway = bench.drive(Drive::power(40).counts(350), 300).read(MotorPort::A).count;
    bench.request(Request::ResetCount(MotorPort::A));
    let mut faster = Drive::power(60);
    faster.travel = Travel::Unchanged;
    assert_eq!(bench.drive(faster, 2000).read(MotorPort::A).count, 350 - midway);
}

#[test]
fn a_stalled_motor_stays_running_and_drags_the_battery_down() {
    let mut bench = Bench::new(9.0, 0.0);
    bench.drive(Drive::power(100).counts(360), 0);
    for _ in 0..500 {
        let angle = bench.run(1).brick.world.ports.motors[0].angle();
        bench.brick.world.ports.motors[0].block(angle);
    }
    assert_eq!(
        bench.read(MotorPort::A),
        MotorState { count: 0, state: RunState::Running, duty: 100 }
    );
    let Reply::Millivolts(millivolts) = bench.request(Request::ReadBattery) else {
        panic!("no voltage")
    };
    assert_near(millivolts.into(), 9000.0 * 6.26 / 7.46, 0.005);
}

#[test]
fn a_follower_keeps_its_ratio_to_a_loaded_master() {
    let mut bench = Bench::new(8.5, 0.05);
    let mut follow = Drive::power(-50);
    follow.regulation = Regulation::Follow(MotorPort::A);
    bench.request(Request::Drive(MotorPort::B, follow));
    let master = bench.drive(Drive::power(70), 2000).read(MotorPort::A).count;
    assert!((bench.read(MotorPort::B).count + master / 2).abs() <= 3);
}

#[test]
fn a_ramp_steps_the_power_up_and_down() {
    let mut bench = Bench::new(8.5, 0.0);
    bench.request(Request::SetRamp(MotorPort::A, Ramp { start: 10, up: 5, end: 20, down: 10 }));
    bench.drive(Drive::power(-50), 0);
    assert_eq!([1, 100, 500].map(|ms| bench.run(ms).read(MotorPort::A).duty), [-10, -30, -50]);
    bench.drive(Drive::BRAKE, 0);
    assert_eq!([1, 50, 30].map(|ms| bench.run(ms).read(MotorPort::A).duty), [-50, -30, 0]);
    assert_eq!(bench.read(MotorPort::A).state, RunState::Idle);
}
