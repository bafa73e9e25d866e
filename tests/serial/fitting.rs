//! `fit` on logs of a machine whose figures it is not told.

use std::fs;

use boardbench_core::Simulation;
use boardbench_gantry::fitting::{self, Fit};
use boardbench_harness::{EventKind, Scenario};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::{failure, scenario};

const HIDDEN: &str = "referee.timeout = '10 min'
    step = [{ place = 'c2' }, { wait = '10 min' }]
    [hardware]
    hopper.model = 'statistical'
    battery.voltage = '8.1 V'
    motor = { speed_constant = 0.55, inertia = '0.0019 kg m2' }
    x = { pinion_teeth = 12, friction = '2.5 N', pin_width = '5.2 mm' }
    y = { gear_ratio = 1.2, friction = '1.6 N', pin_width = '4.1 mm' }
    colour.levels = { white = [170, 160, 140, 100], green = [25, 75, 40, 26], red = [140, 20, 22, 50] }";

fn log_of(scenario: &Scenario, seed: u64) -> String {
    let run = Simulation::new(scenario.as_ref(), seed).keeping_events().finish();
    assert_eq!(run.violations, []);
    let printed = |kind| if let EventKind::Print { text } = kind { text } else { String::new() };
    run.events.into_iter().map(|event| printed(event.kind)).collect()
}

fn identify(more: &str, seed: u64) -> String {
    log_of(
        &fitting::routine(scenario(&format!("{more}\n{HIDDEN}")).as_ref(), None).unwrap().into(),
        seed,
    )
}

fn fit(log: impl AsRef<[u8]>) -> Result<Fit, String> {
    fit_on("", log)
}

fn fit_on(hardware: &str, log: impl AsRef<[u8]>) -> Result<Fit, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, log).unwrap();
    Fit::of(file.path(), scenario(hardware).as_ref()).map_err(|error| error.to_string())
}

/// The worst error, as a fraction, among the figures of the written file that match the hidden ones.
fn worst_error(fit: &Fit, skipped: &[&str]) -> (f64, String) {
    assert_eq!((&fit.undetermined, &fit.warnings), (&vec![], &vec![]));
    let [found, hidden] = [Scenario::parse(&fit.hardware_file()).unwrap(), scenario(HIDDEN)]
        .map(|scenario| scenario.settings()["hardware"].take());
    let number = |value: &Value| {
        value.as_f64().or_else(|| value.as_str()?.split(' ').next()?.parse().ok()).unwrap()
    };
    let figure = |hardware: &Value, key: &str| match key.strip_suffix("gear_ratio") {
        Some(axis) => {
            number(hardware.pointer(key).unwrap())
                / number(hardware.pointer(&format!("{axis}pinion_teeth")).unwrap())
        }
        None => number(hardware.pointer(key).unwrap()),
    };
    let axes = ["x", "y"].into_iter().flat_map(|axis| {
        ["gear_ratio", "friction", "pin_width"].map(|key| format!("/{axis}/{key}"))
    });
    let levels = ["white", "green", "red"]
        .into_iter()
        .flat_map(|name| (0..4).map(move |n| format!("/colour/levels/{name}/{n}")));
    let keys =
        axes.chain(levels).chain(["/motor/speed_constant", "/motor/inertia"].map(String::from));
    let errors = keys
        .filter(|key| !skipped.iter().any(|part| key.contains(part)))
        .map(|key| ((figure(&found, &key) / figure(&hidden, &key) - 1.0).abs(), key));
    errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn hidden_figures_come_back_from_a_noisy_log() {
    for seed in 1..=5 {
        // Besides the sensors' noise and the pins' scatter: a line with jitter, and counts that are
        // off.
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let log = identify("link = { round_trip = '4 ms', jitter = '3 ms' }", seed);
        let noisy = log.lines().map(|line| {
            let mut cells: Vec<_> = line.split(',').map(String::from).collect();
            if let Some(count) = cells.get(3).and_then(|count| count.parse::<i32>().ok()) {
                cells[3] = (count + random.random_range(-1..=1)).to_string();
            }
            cells.join(",") + "\n"
        });
        let fit = fit(noisy.collect::<String>()).unwrap();
        // The Y axis's friction is what is left over from the motor's own, which is larger.
        for (skipped, limit) in [(&["/y/friction"][..], 0.05), (&[], 0.1)] {
            let (error, key) = worst_error(&fit, skipped);
            println!("seed {seed}: {key} is {:.1} % out", 100.0 * error);
            assert!(error <= limit, "seed {seed}: {key} by {error}");
        }
    }
}

// A real brick's delays used to be taken for a slower motor with more friction.
#[test]
fn counts_that_come_late_change_only_the_dead_time() {
    let log = identify("", 1);
    let mut rows: Vec<(f64, String)> = Vec::new();
    let (mut lines, mut heading) = (log.lines(), String::new());
    for line in lines.by_ref().take(2) {
        heading += &format!("{line}\n");
    }
    for line in lines {
        let cells: Vec<_> = line.split(',').collect();
        let time: f64 = cells[0].parse().unwrap();
        if !cells[2].is_empty() {
            rows.push((time, format!("{},{}", cells[1], cells[2])));
        }
        rows.push((time + 0.003, format!("{},,{}", cells[1], cells[3..].join(","))));
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let late = rows.iter().fold(heading, |log, (time, row)| log + &format!("{time},{row}\n"));
    for (prompt, late) in fit(&log).unwrap().axes.iter().zip(fit(late).unwrap().axes) {
        let (prompt, late) = (prompt.motor.as_ref().unwrap(), late.motor.unwrap());
        let delay = late.dead_time.value - prompt.dead_time.value;
        assert!((delay - 0.003).abs() < 0.0003, "{delay}");
        for (late, prompt) in
            [(late.time_constant, prompt.time_constant), (late.friction, prompt.friction)]
        {
            assert!((late.value / prompt.value - 1.0).abs() < 0.01, "{late:?} {prompt:?}");
        }
    }
}

#[test]
fn over_bluetooth_the_margins_hold_the_truth() {
    let truth = fit(identify("", 1)).unwrap();
    let (mut held, mut worst) = (0, [0.0_f64; 3]);
    for seed in 1..=10 {
        let slow = fit(identify("link = {}", seed)).unwrap();
        assert_eq!(slow.undetermined, [""; 0]);
        for (found, exact) in slow.axes.iter().zip(&truth.axes) {
            // The written settings must suit each axis, though they have the mean of the gains.
            let motor = found.motor.as_ref().unwrap();
            assert!(motor.error < 2.0, "seed {seed}: {}", motor.error);
            let [found, exact] = [found, exact].map(|axis| {
                axis.motor
                    .as_ref()
                    .map(|motor| [motor.gain, motor.time_constant, motor.friction])
                    .unwrap()
            });
            for n in 0..3 {
                held += u32::from((found[n].value - exact[n].value).abs() <= found[n].margin);
                worst[n] = worst[n].max((found[n].value / exact[n].value - 1.0).abs());
            }
        }
        println!("{:?}", worst_error(&slow, &["friction", "inertia"]));
    }
    println!(
        "{held} of 60 within their margins; gain, time constant and friction at worst {worst:.3?}"
    );
    assert!(held >= 54, "{held}");
}

#[test]
fn the_robotc_programs_log_fits_as_well() {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/gantry/robotc/identify.c");
    let text =
        format!("firmware = {{ program = {program:?}, watch.gave_up = 'ending' }}\n{HIDDEN}");
    let (error, key) = worst_error(&fit(log_of(&scenario(&text), 1)).unwrap(), &[]);
    assert!(error <= 0.05, "{key} by {error}");
}

#[test]
fn a_log_as_a_spreadsheet_saves_it_gives_the_same() {
    let log = identify("link.round_trip = '20 ms'", 1);
    let (heading, rows) = log.split_once('\n').unwrap().1.split_once('\n').unwrap();
    let german = format!(
        "\u{feff}sep=;\r\n{}\r\n{};;;\r\n",
        heading.to_uppercase(),
        rows.replace('\n', "\r\n")
    );
    let german = german.replace(',', ";").replace('.', ",");
    let tabs: Vec<_> = format!("\u{feff}{}", log.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let quoted: String = log
        .lines()
        .map(|line| format!("\"{}\"\r", line.replace(',', "\",\"").replace('.', ",")))
        .collect();
    let names =
        "Time (s), Motor, Power %, Encoder, Touch, Voltage [V], Surface, Red, Green, Blue, Blank";
    let by_hand = format!("\n{names}\n{}", rows.replace(",x,", ", A ,").replace(",y,", ",b,"));
    let names = "Time Stamp,Motor,Motor Power (%),Motor Encoder,Pin,Battery Voltage,Surface,Red,Green,Blue,Blank";
    let wordy = format!("{names}\n{rows}");
    let decimals = log.replace(",1,", ",1.0,").replace(",0,", ",0.00,");
    let clean = fit(&log).unwrap().hardware;
    for saved in [german.into(), tabs, quoted.into(), by_hand.into(), wordy.into(), decimals.into()]
    {
        assert_eq!(fit(saved).unwrap().hardware, clean);
    }
    let warnings = fit(log.replacen("surface", "ball", 1)).unwrap().warnings;
    assert!(
        warnings.iter().any(|warning| warning.contains("no column is the `surface`")),
        "{warnings:?}"
    );
}

/// From the textbook's solution for a first-order motor, which is not our model's code.
fn textbook(powers: &[f64], step_ms: usize) -> String {
    let (gain, time_constant, volts, friction) = (100.0, 0.08, 8.0, 0.4);
    let (mut log, mut angle) = ("time_ms,power,count,battery (mV)\n".to_owned(), 0.0);
    for (n, power) in powers.iter().enumerate() {
        let speed = gain * (power / 100.0 * volts - friction);
        let run = |t: f64| speed * (t + time_constant * libm::expm1(-t / time_constant));
        let braking = time_constant * libm::log1p(speed / (gain * friction));
        let roll = |t: f64| {
            -(speed + gain * friction) * time_constant * libm::expm1(-t / time_constant)
                - gain * friction * t
        };
        for ms in (0..2000).step_by(step_ms) {
            let t = ms as f64 / 1e3;
            let (power, turned) = if ms < 1000 {
                (*power, run(t))
            } else {
                (0.0, run(1.0) + roll(braking.min(t - 1.0)))
            };
            log += &format!("{},{power},{:.0},8000\n", 2000 * n + ms, angle + turned);
        }
        angle += run(1.0) + roll(braking);
    }
    log
}

#[test]
fn a_textbook_motor_is_recognised() {
    let log = textbook(&[20.0, 50.0, 90.0], 20);
    let fit = fit_on("hardware.battery.resistance = '0 ohm'", log).unwrap();
    let motor = fit.axes[0].motor.as_ref().unwrap();
    for (found, truth) in [(motor.gain, 100.0), (motor.time_constant, 0.08), (motor.friction, 0.4)]
    {
        assert!((found.value / truth - 1.0).abs() < 0.01, "{found:?}");
    }
    assert!(motor.error < 0.4 && motor.error_before > 10.0 && fit.axes[0].pins.is_none());
}

#[test]
fn the_file_keeps_the_hardware_that_it_was_fitted_on() {
    let base =
        "[hardware]\nboard.pitch = '20 mm'\nbattery = { voltage = '7 V', resistance = '0 ohm' }";
    let written = fit_on(base, textbook(&[20.0, 50.0, 90.0], 20)).unwrap().hardware_file();
    let hardware = Scenario::parse(&written).unwrap().settings()["hardware"].take();
    let kept = ["/board/pitch", "/battery/resistance", "/battery/voltage"];
    assert_eq!(kept.map(|key| hardware.pointer(key).unwrap()), ["20 mm", "0 ohm", "8 V"]);
}

#[test]
fn a_log_that_cannot_determine_the_figures_says_why() {
    let good = textbook(&[20.0, 50.0, 90.0], 20);
    let still: String = (0..60).map(|n| format!("{n},{},0\n", n % 3 * 30)).collect();
    let steady: String = (0..60)
        .map(|n| format!("{n},{},{}\n", 30 + n / 30 * 30, 250 * n + 270 * (n - 30).max(0)))
        .collect();
    for (log, cause) in [
        (textbook(&[50.0, 50.0, 55.0], 20), "two powers that differ"),
        (textbook(&[20.0, 90.0], 500), "fewer than 12"),
        (textbook(&[20.0, 50.0, 90.0, 70.0], 500), "500 ms apart"),
        (format!("time,power,count\n{steady}"), "time constant"),
        (format!("time,power,count\n{still}"), "does not move"),
        (good.replace(",20,", ",-20,").replace(",50,", ",-50,"), "no motor moves like that"),
        (good.replace("battery (mV)", "pin").replace(",8000", ",0"), "three in a row"),
    ] {
        let undetermined =
            fit(log).map(|fit| fit.undetermined.concat()).unwrap_or_else(|error| error);
        assert!(undetermined.contains(cause), "{cause}: {undetermined}");
    }
}

#[test]
fn a_log_that_cannot_be_read_names_the_line_and_the_cause() {
    for (log, cause) in [
        ("", "it is empty"),
        ("PK\x03\x04", "save it as CSV"),
        ("# boardbench log 2\ntime", "format 2"),
        ("0,20,0\n1,20,5", "line 1: no column is the `time`"),
        ("time,count,encoder", "two columns"),
        ("time,count\n0,0\n1,x", "line 3: the `count` is `x`"),
        ("time,count\r\n0,0\r\n1,x", "line 3: the `count` is `x`"),
        ("time,position (mm)", "counts, not mm"),
        ("time,motor position (mm)", "counts, not mm"),
        ("Time (ticks),count", "line 1: `Time (ticks)` ends in no known unit"),
        ("time,count,Motor B Power\n0,0,50", "`Motor B Power` cannot be used"),
        (
            "Time,Battery,Motor Rev A,Motor Rev B\n0,8100,0,0",
            "line 1: `Motor Rev A`, `Motor Rev B` cannot be used: a log needs the columns `time`, \
             `power` and `count`",
        ),
        ("time,Power A,Power B", "`Power B` is the second: a log needs the columns"),
        ("time,Motor (A or B)\n0,50", "`50` under `Motor (A or B)`"),
        ("time,Motor port\n0,50", "`50` under `Motor port`"),
        ("time;count\n0;1.000", "ambiguous"),
        ("time,count\n2,0\n1,0", "line 3: the time goes backwards"),
        ("time,count\n0,0\n5000,0", "`time (ms)`"),
        ("time,battery\n0,8100", "`battery (mV)`"),
        ("time,power\n0,150", "not from -100 to 100"),
        ("time,axis\n0,z", "not x, y"),
        ("time,count\n0,NaN", "the `count` is NaN"),
        ("time,surface\n0,white", "needs its `red`"),
        ("time\n0", "neither counts nor colours"),
    ] {
        let error = fit(log).unwrap_err();
        assert!(error.contains(cause), "{log:?}: {error}");
    }
}

#[test]
fn the_routine_stays_within_its_cells_and_stops_at_what_is_wrong() {
    let run = |more: &str| {
        let text =
            format!("hardware.preset = 'ideal'\nreferee.timeout = '10 min'\nlink = {{}}\n{more}");
        Simulation::new(&fitting::routine(scenario(&text).as_ref(), Some(3)).unwrap(), 1)
            .keeping_events()
            .finish()
    };
    let coarse = run("hardware.x.pinion_teeth = 24\nfirmware.set.build.x.counts_per_cell = 225");
    let pins = coarse.events.iter().filter_map(|event| {
        if let EventKind::PinReached { pin, .. } = event.kind { Some(pin) } else { None }
    });
    assert_eq!((pins.max(), &coarse.violations), (Some(4), &vec![]));
    for (more, cause) in [
        ("hardware.x.start = 1.5", "not on a pin"),
        ("fault = [{ kind = 'blocked-axis', axis = 'y' }]", "the y axis is blocked"),
        ("fault = [{ kind = 'stuck-touch' }]", "the x axis meets no pin"),
    ] {
        assert!(failure(&run(more)).contains(cause), "{more}");
    }
}
