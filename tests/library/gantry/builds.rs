//! Gantries that differ from the 2012 robot.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use boardbench_hal::{
    Note,
    nxt::{Drive, Error, MotorPort, SensorKind, SensorMode, SensorPort},
};
use boardbench_harness::{Outcome, RunResult, ViolationKind};

use super::{error, failures, metric, run, scenario, violations};

const NO_GAME: &str = "game.rule = 'none'";

/// What the sensor on S3 reads at power-up. The X axis has no pins, so that input is free.
fn reading(hardware: &str, kind: SensorKind, mode: SensorMode) -> i16 {
    let value = Arc::new(Mutex::new(None));
    let noted = value.clone();
    let text = format!("{NO_GAME}\nhardware.x.marks = 'none'\n{hardware}");
    let probe = scenario(&text).with_gantry_firmware(move |nxt, _| {
        let noted = noted.clone();
        async move {
            nxt.set_sensor(SensorPort::S3, kind, mode).await?;
            nxt.sleep(Duration::from_millis(200)).await?;
            let reading = nxt.read_sensor(SensorPort::S3).await?;
            *noted.lock().unwrap() = Some(reading.value);
            Ok::<_, Error>(())
        }
    });
    assert_eq!(violations(&probe.run(1)), []);
    value.lock().unwrap().unwrap()
}

/// Turns the Y motor by this many counts, or for 3 s at most. Returns the run and the count reached.
fn turn_y(hardware: &str, counts: i32) -> (RunResult, i32) {
    let count = Arc::new(Mutex::new(0));
    let noted = count.clone();
    let text = format!("{NO_GAME}\nhardware.y.backlash = '0 mm'\n{hardware}");
    let turner = scenario(&text).with_gantry_firmware(move |nxt, _| {
        let noted = noted.clone();
        async move {
            let drive = Drive::power(80 * counts.signum() as i8).regulated();
            nxt.drive(MotorPort::B, drive.counts(counts.unsigned_abs())).await?;
            nxt.sleep(Duration::from_secs(3)).await?;
            let motor = nxt.read_motor(MotorPort::B).await?;
            *noted.lock().unwrap() = motor.count;
            Ok::<_, Error>(())
        }
    });
    let run = turner.run(1);
    let count = *count.lock().unwrap();
    (run, count)
}

#[test]
fn the_light_sensor_reads_the_manuals_levels_whatever_the_battery() {
    let percent = |colour: &str, more: &str, kind| {
        let over_a_cell = "hardware.x.start = 3\nhardware.y.start = 3";
        let build = format!("hardware.ports.light = 'S3'\nhardware.board.colour = '{colour}'");
        reading(&format!("{build}\n{over_a_cell}\n{more}"), kind, SensorMode::Percent)
    };
    let colours = ["white", "yellow", "red", "blue", "green", "black"];
    let lit = colours.map(|colour| percent(colour, "", SensorKind::ReflectedLight));
    assert_eq!(lit, [66, 64, 62, 40, 33, 28]);
    let tired = "hardware.battery.voltage = '7 V'";
    assert_eq!(percent("white", tired, SensorKind::ReflectedLight), 66);
    // By hand: the raw value is 716, and 1023 - (716 - 200) / 0.68 is 25.8 % of 1023.
    assert_eq!(percent("white", "", SensorKind::AmbientLight), 25);
}

#[test]
fn a_limit_switch_is_closed_at_and_beyond_its_position() {
    let is_closed = |end: &str, start: f64| {
        let build = format!("hardware.ports.x_limit_{end} = 'S3'\nhardware.x.start = {start}");
        reading(&build, SensorKind::Touch, SensorMode::Boolean) == 1
    };
    assert_eq!([0.6, 1.0, 1.1].map(|start| is_closed("low", start)), [true, true, false]);
    assert_eq!([10.9, 11.0, 11.4].map(|start| is_closed("high", start)), [false, true, true]);
}

#[test]
fn the_ultrasonic_sensor_reads_whole_centimetres_to_its_target() {
    let distance = |more: &str| {
        let build = format!("hardware.ports.x_ultrasonic = 'S3'\nhardware.x.start = 6\n{more}");
        reading(&build, SensorKind::Sonar, SensorMode::Raw)
    };
    // The low end stop is at 8 mm, and the carriage at 96 mm.
    assert_eq!(distance(""), 19);
    assert_eq!(distance("hardware.x.ultrasonic_target = '400 mm'"), 30);
    assert_eq!(distance("hardware.x.ultrasonic_target = '2.7 m'"), 255);
}

#[test]
fn one_turn_moves_an_axis_as_far_as_its_drive_says() {
    for (drive, millimetres) in [
        ("", 25.6),
        ("hardware.y.drive = 'belt'\nhardware.y.pulley_diameter = '20 mm'", 62.83),
        ("hardware.y.drive = 'wheel'\nhardware.y.gear_ratio = 3", 45.24),
        ("hardware.y.drive = 'screw'\nhardware.y.screw_lead = '8 mm'", 8.0),
    ] {
        let travel = 16.0 * metric(&turn_y(drive, 360).0, "carriage.y");
        assert!((travel / millimetres - 1.0).abs() < 0.02, "{drive}: {travel}");
    }
}

#[test]
fn at_an_end_stop_a_wheel_spins_and_a_rack_stalls() {
    let (rack, count) = turn_y("", -720);
    assert!((-120..-100).contains(&count), "{count}");
    let (wheel, count) = turn_y("hardware.y.drive = 'wheel'", -720);
    assert!(count < -700, "{count}");
    for run in [rack, wheel] {
        assert_eq!(violations(&run), [ViolationKind::EndStop]);
        assert_eq!(metric(&run, "carriage.y"), -0.5);
    }
}

#[test]
fn the_time_of_a_motion_leaves_out_the_wait_after_it() {
    let (run, _) = turn_y("", 360);
    assert!((0.45..1.5).contains(&metric(&run, "motion.time")));
    assert!(metric(&run, "game.time") > 3.0);
}

#[test]
fn a_run_ends_although_a_motor_is_left_holding_its_position() {
    let holder = scenario(NO_GAME).with_gantry_firmware(async |nxt, _| {
        nxt.drive(MotorPort::B, Drive::power(1)).await?;
        nxt.note(Note::GameOver).await?;
        nxt.sleep(Duration::from_secs(100)).await.map(drop)
    });
    let run = holder.run(1);
    assert!(metric(&run, "motion.time") == 0.0 && metric(&run, "game.time") < 3.0);
}

#[test]
fn the_brick_switches_off_when_its_battery_has_run_out() {
    let run = run("hardware.battery.capacity = '1 mAh'");
    assert!(run.violations[0].message.contains("battery ran out"), "{:?}", run.violations);
    assert!((metric(&run, "battery.voltage") - 5.0).abs() < 0.01);
}

#[test]
fn a_battery_loses_the_charge_that_is_drawn() {
    // By hand: 100 mA for 36 s is 1 mAh, which is a tenth of the way from 8.5 V to 6 V.
    let text = format!("{NO_GAME}\nhardware.battery.capacity = '10 mAh'");
    let idle = scenario(&text)
        .with_gantry_firmware(async |nxt, _| nxt.sleep(Duration::from_secs(36)).await.map(drop));
    assert!((metric(&idle.run(1), "battery.voltage") - 8.25).abs() < 0.001);
    let left = |counts| {
        metric(&turn_y("hardware.battery.capacity = '10 mAh'", counts).0, "battery.voltage")
    };
    assert!(left(2000) < left(10) - 0.01);
    let failed = failures(&run("human.moves = ['e6']\nexpect.battery.voltage = '> 7 V'"));
    assert!(failed[0].contains("hardware.battery.capacity"), "{failed:?}");
}

#[test]
fn both_built_in_programs_play_whole_games_on_every_kind_of_build() {
    for build in [
        "game.size = '7x4'\ngame.row = 4",
        "game.size = '3x12'\ngame.row = 3\ngame.first = 'human'",
        "game.size = 4\ngame.row = 2",
        "game.size = 7\ngame.row = 6\ngame.rule = 'standard'",
        "hardware.ports = { button = 'enter', light = 'S1' }",
        "hardware.ports = { button = 'enter', y_limit_high = 'S1' }\nhardware.y.start = 5.5",
        "hardware.ports.x_ultrasonic = 'S3'\nhardware.x = { marks = 'none', start = 8.4 }",
        "hardware.x = { marks = 'none', travel = [0.3, 12] }\nhardware.y.marks = 'none'",
        // With so few counts to a cell, a motor's dead band is a visible part of one.
        "hardware.x = { drive = 'wheel', marks = 'none' }",
        "hardware.colour = { offset_x = 4, offset_y = -3 }",
    ] {
        for program in ["classic", "fast"] {
            let game = run(&format!("firmware.program = '{program}'\n{build}"));
            let is_decided =
                matches!(game.outcome, Outcome::RobotWin | Outcome::HumanWin | Outcome::Draw);
            assert!(is_decided && game.passed, "{program} on {build}: {:?}", game.violations);
        }
    }
}

#[test]
fn classic_brings_a_sensor_that_is_between_pins_over_its_cell() {
    let game =
        run("hardware.colour = { offset_x = '-24 mm', offset_y = 0.3 }\nhuman.moves = ['e6']");
    assert!(game.passed && metric(&game, "scan.found") == 1.0);
    assert!(metric(&game, "scan.off_centre.max") < 3.5);
}

#[test]
fn a_win_that_the_program_does_not_know_is_named_by_its_length() {
    let game = run("game = { size = 6, row = 3 }\nfirmware.set.build.winning_row = 5");
    assert_eq!(violations(&game), [ViolationKind::MissedFive]);
    assert!(game.violations[0].message.contains("had three in a row"), "{:?}", game.violations);
}

#[test]
fn a_build_that_cannot_work_is_refused_at_its_line() {
    for (rest, line, cause) in [
        ("", "hardware.ports.light = 'S1'", "port S1 is also used by `button`"),
        ("", "hardware.ports.x_limit_low = 'S3'", "port S3 is also used by `x_pin`"),
        ("", "hardware.ports.x_motor = 'B'", "port B is also used by `y_motor`"),
        ("hardware.y.pins = 11", "hardware.colour.offset_y = -12", "sensor reaches no cell"),
        (
            "hardware.x.marks = 'none'\nhardware.x.start = 13",
            "hardware.x.travel = [12, 15]",
            "the dropper reaches no cell",
        ),
        ("", "hardware.ports.button = 'none'", "the human needs a button"),
        ("", "hardware.ports.colour = 'none'", "needs a colour or a light sensor"),
        ("hardware.x.marks = 'pins'", "hardware.ports.x_pin = 'none'", "marks need a sensor"),
        (
            "hardware.ports.x_limit_low = 'S3'\nhardware.x.marks = 'none'",
            "hardware.x.limit_low = -4",
            "never changes",
        ),
        (
            "hardware.ports.x_ultrasonic = 'S3'\nhardware.x.marks = 'none'",
            "hardware.x.ultrasonic_target = '5 m'",
            "never see this",
        ),
        (
            "hardware.ports = { button = 'enter', x_limit_low = 'S1', x_limit_high = 'S3' }\nhardware.x.marks = 'none'\nhardware.x.limit_high = 2",
            "hardware.x.limit_low = 9",
            "above the high one",
        ),
        (
            "hardware.x.drive = 'screw'\nhardware.x.screw_lead = '0.5 mm'",
            "hardware.x.gear_ratio = 50",
            "encoder counts",
        ),
        (
            "hardware.battery.empty_voltage = '9 V'",
            "hardware.battery.capacity = '1 Ah'",
            "cannot run down",
        ),
        ("", "game.size = '7x21'", "from 3 to 20"),
        ("game.size = '7x6'", "game.row = 8", "do not fit on a 7x6 board"),
        ("game.size = 4", "game.rule = 'renju'", "needs five in a row"),
        ("game.row = 4", "human.engine = 'lookahead'", "plays only five in a row"),
        ("game.row = 4", "firmware.set.engine = 'renju'", "plays only five in a row"),
        ("game.row = 4", "game.replay = 'final.psq'", "five in a row on a square board"),
        ("hardware.colour.offset_x = 1.5", "firmware.program = 'fast'", "whole number of cells"),
    ] {
        let (error, key) = (error(&format!("{line}\n{rest}")), line.split(' ').next().unwrap());
        assert!(error.contains(&format!(":2: {key}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_setting_for_a_part_that_is_not_there_gets_a_warning() {
    for (setting, warning) in [
        ("x.pulley_diameter = '20 mm'", "no effect with `drive = \"rack\"`"),
        ("x.limit_low = 1", "no effect without `hardware.ports.x_limit_low`"),
        ("light.spot = '5 mm'", "no effect without `hardware.ports.light`"),
        ("battery.empty_voltage = '7 V'", "no effect without `capacity`"),
        ("x = { marks = 'none', start = 6 }", "no sensor to home on"),
        ("y.pins = 8", "reaches only rows 1 to 7 of 10"),
        ("ports.light = 'S2'\nhardware.balls.human = 'yellow'", "look alike to a light sensor"),
    ] {
        let warnings = run(&format!("human.moves = []\nhardware.{setting}")).warnings;
        assert!(warnings.iter().any(|text| text.contains(warning)), "{warnings:?}");
    }
}
