//! `brick`, `drive`, `controller`, `identify` and `fit`, on pseudo-terminals.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use boardbench_core::Recording;
use boardbench_gantry::GantryReplay;
use boardbench_harness::EventKind;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    IMAGE,
    common::{BINARY, ROOT, command, folder_with},
    real_time::in_real_time,
};

/// A process may be slow to start on a busy computer.
const PATIENT: &str = "--set firmware.timeout=60s";

/// A command that runs on beside the test.
struct Background(Child, BufReader<std::process::ChildStderr>);

impl Background {
    /// Returns once it has said its first line.
    fn start(folder: &TempDir, args: &str) -> Self {
        let mut command = Command::new(BINARY);
        command
            .current_dir(folder)
            .args(args.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap());
        said.read_line(&mut String::new()).unwrap();
        Self(child, said)
    }

    fn await_output(&mut self, text: &str) {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(text)), "{text}");
    }

    fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap();
    }

    /// Its status, and what else it said.
    fn finish(&mut self, signal: Option<&str>) -> (i32, String) {
        if let Some(signal) = signal {
            self.signal(signal);
        }
        let said = std::io::read_to_string(&mut self.1).unwrap();
        (self.0.wait().unwrap().code().unwrap_or(-1), said)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn folder(scenario: &str) -> TempDir {
    let text = format!("rig = 'gantry'\nhardware.hopper.model = 'statistical'\n{scenario}");
    folder_with(&[("s.toml", text)])
}

/// Runs one of the scripts for nxt-python against the brick at `nxt` in the folder.
fn nxt_python(folder: &TempDir, script: &str) -> std::process::Output {
    let mut python = Command::new("timeout");
    python.args(["120", "python3", &format!("{ROOT}/tests/nxt_python/{script}")]);
    python.arg(folder.path().join("nxt")).current_dir(folder).output().unwrap()
}

#[track_caller]
fn first_run(folder: impl AsRef<Path>, args: &str) -> Value {
    let output = command(folder, &format!("run {args} --json -"));
    assert_eq!(output.status, 0, "{}{}", output.out, output.err);
    output.first_run()
}

fn recording(folder: &TempDir, name: &str) -> Recording {
    Recording::open(folder.path().join(name), boardbench_harness::Loader::new().as_ref().rigs())
        .unwrap()
}

#[test]
fn drive_plays_a_games_first_turns_against_brick_at_the_pace_of_bluetooth() {
    play_first_turns("--set link.round_trip=60ms");
}

#[test]
#[ignore = "needs Debian's nxt-firmware"]
fn drive_plays_a_games_first_turns_against_the_real_firmware() {
    play_first_turns(&format!("--image {IMAGE}"));
}

fn play_first_turns(flags: &str) {
    in_real_time(|| {
        let folder = folder("human.moves = ['e3', 'c3']");
        let serve = format!("brick s.toml --pty nxt --json out.json --record . {flags}");
        let mut brick = Background::start(&folder, &serve);
        let driven = command(&folder, "drive --port nxt");
        // A brick waits for ever for a client that never came.
        assert!(
            driven.err.contains("4 games went well") && driven.err.contains("has hung up"),
            "{}",
            driven.err
        );
        assert_eq!(brick.finish(None).0, 0);
        let results: Value =
            serde_json::from_slice(&fs::read(folder.path().join("out.json")).unwrap()).unwrap();
        let run = &results["runs"][0];
        assert_eq!(
            (&run["violations"], &run["moves"]),
            (&json!([]), &first_run(&folder, "s.toml --set link.round_trip=0ms")["moves"])
        );
        assert!(driven.out.contains("You: c3") && !folder.path().join("nxt").is_symlink());

        assert_eq!(recording(&folder, "brick-1.bbrec").summary().digest, run["digest"]);
        let stones = recording(&folder, "drive-1.bbrec")
            .events()
            .iter()
            .filter_map(|event| match event.kind {
                EventKind::StonePlaced { cell }
                | EventKind::BallLanded { cell: Some(cell), .. } => Some(cell),
                _ => None,
            })
            .collect::<Vec<_>>();
        assert_eq!(json!(stones), run["moves"]);
    });
}

#[test]
fn drive_warns_of_a_program_that_the_line_is_too_slow_for() {
    in_real_time(|| {
        let folder = folder("");
        let _brick = Background::start(&folder, "brick --pty nxt --set link.round_trip=60ms");
        let mut drive = Background::start(&folder, "drive s.toml --port nxt");
        let mut warning = String::new();
        drive.1.read_line(&mut warning).unwrap();
        assert!(
            warning.starts_with("warning: simulated with that line and battery, 4 of 4"),
            "{warning}"
        );
    });
}

#[test]
fn ctrl_c_stops_a_robotc_programs_motors_and_keeps_the_recording() {
    in_real_time(|| {
        let folder = folder("");
        let program = "task main() { motor[motorB] = 10; wait1Msec(300); writeDebugStreamLine(\"going\"); while (true) {} }";
        fs::write(folder.path().join("robot.c"), program).unwrap();
        let mut brick = Background::start(&folder, "brick --pty nxt --record .");
        for (number, signal) in [(1, "INT"), (2, "TERM")] {
            let mut drive = Background::start(&folder, "drive robot.c --port nxt --no-trial");
            drive.await_output("going");
            let (status, said) = drive.finish(Some(signal));
            assert!(status == 1 && said.contains("stopped"), "{said}");
            assert!(
                GantryReplay::of(&recording(&folder, &format!("drive-{number}.bbrec")))
                    .unwrap()
                    .program()
                    .is_some()
            );
        }
        assert_eq!(brick.finish(Some("INT")).0, 0);
        let powers = recording(&folder, "brick-1.bbrec")
            .events()
            .iter()
            .filter_map(|event| match event.kind {
                EventKind::Motor { power, .. } => Some(power),
                _ => None,
            })
            .collect::<Vec<_>>();
        assert_eq!(powers, [10, 0, 10, 0]);
    });
}

#[test]
fn a_stop_that_the_brick_does_not_confirm_is_an_error_and_more_ctrl_c_loses_nothing() {
    let folder = folder("");
    let program =
        "task main() { motor[motorB] = 10; writeDebugStreamLine(\"going\"); while (true) {} }";
    fs::write(folder.path().join("robot.c"), program).unwrap();
    let brick = Background::start(&folder, "brick --pty nxt");
    let mut drive = Background::start(&folder, "drive robot.c --port nxt --no-trial");
    drive.await_output("going");
    brick.signal("STOP");
    // It now waits for the brick, and a second signal once ended it there.
    drive.signal("TERM");
    drive.signal("INT");
    let (status, said) = drive.finish(Some("INT"));
    assert!(status == 1 && said.contains("may still be running"), "{said}");
    assert!(!said.contains("braked") && folder.path().join("drive-1.bbrec").exists(), "{said}");
}

#[test]
fn an_identify_that_measures_nothing_leaves_no_log_in_the_way() {
    in_real_time(|| {
        let folder = folder("hardware.x.start = 1.5");
        let _brick = Background::start(&folder, "brick s.toml --no-referee --pty nxt");
        let output = command(&folder, "identify --port nxt");
        assert!(output.status == 1 && output.err.contains("not on a pin"), "{}", output.err);
        assert!(!folder.path().join("identify.csv").exists());
    });
}

#[test]
fn a_link_replaces_no_file_and_no_living_bricks_link() {
    let folder = folder("");
    let mut first = Background::start(&folder, "brick --pty nxt");
    for taken in ["nxt", "s.toml"] {
        command(&folder, &format!("brick --pty {taken}")).assert_refused("exists");
    }
    assert_eq!(first.finish(Some("TERM")).0, 0);
    std::os::unix::fs::symlink("/dev/pts/999999", folder.path().join("nxt")).unwrap();
    assert_eq!(Background::start(&folder, "brick --pty nxt").finish(Some("HUP")).0, 0);
    assert!(!folder.path().join("nxt").is_symlink());
}

#[test]
fn bad_input_is_refused_before_anything_moves() {
    let folder = folder("");
    fs::write(folder.path().join("a.csv"), "time,power,count\n0,50,0\n1,50,400\n").unwrap();
    fs::write(folder.path().join("a.elf"), "text").unwrap();
    let errors = [
        "brick built-in/console/menus.toml --pty nxt",
        "drive built-in/console/menus.toml --port nowhere",
        "drive --port nowhere",
        "drive robot.c --port nowhere",
        "drive --port s.toml",
        "identify --port nowhere --cells 9",
        "identify --port nowhere --out a.csv",
        "fit a.csv",
        "fit a.csv --out s.toml",
        "run built-in/console/menus.toml --set firmware.program=a.elf",
        "run built-in/console/menus.toml --set firmware.program=a.hex",
        "run built-in/console/menus.toml --set link.jitter=1ms",
    ]
    .map(|args| {
        let output = command(&folder, args);
        assert_eq!(output.status, 2, "{args}");
        format!(
            "{args}\n    {}\n",
            output
                .err
                .lines()
                .take_while(|line| !line.contains('╭'))
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(" ")
        )
    });
    insta::assert_snapshot!(errors.concat());
    assert_eq!(command(&folder, "ports").status, 0);
}

#[test]
fn a_controller_in_another_process_gives_the_same_moves_and_metrics() {
    let folder = folder("");
    let _board = Background::start(&folder, "controller --pty board");
    for scenario in ["s.toml", "built-in/gantry/fast/jam.toml", "built-in/console/menus.toml"] {
        let direct = first_run(&folder, scenario);
        for way in ["port=board".to_owned(), format!("command={BINARY},controller")] {
            let linked = first_run(&folder, &format!("{scenario} --set firmware.{way} {PATIENT}"));
            for field in ["moves", "metrics", "digest"] {
                assert_eq!(linked[field], direct[field], "{scenario}, {way}");
            }
        }
    }
}

#[test]
#[ignore = "takes a minute of real time"]
fn identify_and_fit_find_a_virtual_bricks_figures() {
    identify_and_fit("brick s.toml --no-referee --pty nxt");
}

#[test]
#[ignore = "needs Debian's nxt-firmware, and takes a minute of real time"]
fn identify_and_fit_find_the_same_figures_through_the_real_firmware() {
    identify_and_fit(&format!("brick s.toml --no-referee --pty nxt --image {IMAGE}"));
}

fn identify_and_fit(serve: &str) {
    in_real_time(|| {
        let hidden = "hardware.motor = { speed_constant = 0.45, inertia = '0.0018 kg m2' }\nhardware.y.gear_ratio = 0.8";
        let folder = folder(hidden);
        let _brick = Background::start(&folder, serve);
        let identified = command(&folder, "identify --port nxt");
        assert_eq!(identified.status, 0, "{}", identified.err);
        let fit =
            command(&folder, "fit identify.csv --json - --html fit.html --png fit.png").json();
        let inertia = fit["hardware"]["motor"]["inertia"]
            .as_str()
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .ok();
        let figures = [
            fit["hardware"]["motor"]["speed_constant"].as_f64(),
            inertia,
            fit["hardware"]["y"]["gear_ratio"].as_f64(),
        ];
        for (found, truth) in figures.into_iter().zip([0.45, 0.0018, 0.8]) {
            assert!((found.unwrap() / truth - 1.0).abs() < 0.05, "{found:?} for {truth}");
        }
        assert!(fit["warnings"][0].as_str().unwrap().starts_with("`green` reads like the board"));
        // Each chart is there for a wide screen and for a narrow one.
        let page = fs::read_to_string(folder.path().join("fit.html")).unwrap();
        assert_eq!(page.matches("<svg").count(), 2 * 4);
        first_run(&folder, "_fitted.toml --set human.moves=e6");
    });
}

#[test]
#[ignore = "needs Python with nxt-python 3.5.1 and pytest"]
fn nxt_python_drives_the_virtual_brick() {
    in_real_time(|| {
        let folder = folder("");
        let _brick = Background::start(&folder, "brick --pty nxt");
        let output = nxt_python(&folder, "session.py");
        assert_eq!(output.stdout, b"all held\n", "{}", String::from_utf8_lossy(&output.stderr));
    });
}

#[test]
#[ignore = "needs nbc, Debian's nxt-firmware, and Python with nxt-python 3.5.1 and Pillow"]
fn nxt_python_uploads_a_program_to_the_real_firmware_and_takes_a_screenshot() {
    let folder = folder("");
    let program = "task main() { ClearScreen(); RectOut(10, 4, 30, 20); Wait(60000); }";
    fs::write(folder.path().join("box.nxc"), program).unwrap();
    let mut nbc = Command::new("nbc");
    nbc.args(["-v=128", "-sm-", "-O=box.rxe", "box.nxc"]).current_dir(&folder);
    assert!(nbc.status().unwrap().success());
    let _brick = Background::start(&folder, &format!("brick --pty nxt --image {IMAGE}"));
    let output = nxt_python(&folder, "upload.py");
    // A picture's rows count from the top, and its box ends one past the last pixel.
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.ends_with("box.rxe\n(10, 39, 41, 60)\n"), "{output:?}");
}

#[test]
#[ignore = "needs Python with nxt-python 3.5.1"]
fn a_full_turn_meets_the_gantrys_end_stop_and_nothing_on_a_bare_brick() {
    for (flag, is_free) in [("", false), (" --bare", true)] {
        let folder = folder("");
        let mut brick = Background::start(&folder, &format!("brick --pty nxt{flag}"));
        let output = nxt_python(&folder, "there_and_back.py");
        assert_eq!(output.status.success(), is_free, "{output:?}");
        let (_, said) = brick.finish(Some("INT"));
        assert_eq!(said.contains("the client drove the x axis into its end stop"), !is_free);
    }
}

#[test]
#[ignore = "needs avr-gcc, a C compiler and simavr's library"]
fn an_avr_binary_moves_its_cursor_by_the_joystick() {
    let folder = folder("");
    fs::copy(format!("{ROOT}/examples/avr/cursor.toml"), folder.path().join("s.toml")).unwrap();
    let mut compiler = Command::new("avr-gcc");
    compiler
        .args(["-mmcu=atmega16", "-Os", "-Wall", "-Wextra", "-Werror", "-o", "cursor.elf"])
        .current_dir(&folder);
    assert!(compiler.arg(format!("{ROOT}/examples/avr/cursor.c")).status().unwrap().success());
    let run = first_run(&folder, "s.toml --record .");
    assert_eq!(run["picture"][1], "....G...");
    assert_eq!(recording(&folder, "s-seed1.bbrec").summary().digest, run["digest"]);
    for (change, status, cause) in [
        ("pins.up=PD7", 1, "picture"),
        ("clock=16MHz", 1, "250 Hz"),
        ("mcu=uno", 2, "built for the atmega16"),
        ("pins.set=PF0", 2, "no pin PF0"),
        ("pins.set=PA0", 2, "red0 and set are both on PA0"),
    ] {
        command(&folder, &format!("run s.toml --set firmware.{change}"))
            .assert_printed(status, cause);
    }
}
