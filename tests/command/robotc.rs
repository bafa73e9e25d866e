//! The `robotc` commands.

use std::fs;

use crate::common::{Output, ROOT, boardbench, command, folder_with};

/// Runs a command on a file `robot.c` with this source.
fn robotc(command: &str, source: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let folder = folder_with(&[("robot.c", source)]);
    boardbench(&folder, &[&["robotc", command, "robot.c"], flags].concat())
}

#[test]
fn the_shipped_program_compiles_without_a_warning() {
    let output = boardbench(ROOT, &["robotc", "check", "scenarios/gantry/robotc/gomoku.c"]);
    assert_eq!((output.status, output.err.as_str()), (0, ""));
}

#[test]
fn a_compile_error_is_quoted_with_status_2() {
    for command in ["check", "run"] {
        let output = robotc(command, "task main()\n{\n  wait1Msec(pause);\n}\n", &[]);
        assert_eq!((output.status, output.out.as_str()), (2, ""));
        assert!(
            output.err.contains("robot.c:3:13") && output.err.contains("wait1Msec(pause);"),
            "{}",
            output.err
        );
    }
    assert_eq!(boardbench(".", &["robotc", "check", "no-such-file.c"]).status, 2);
}

#[test]
fn the_debug_stream_is_alone_on_standard_output() {
    let source = r#"int counts = 90;
        task main() {
          nMotorEncoderTarget[motorB] = counts;
          motor[motorB] = POWER;
          while (nMotorRunState[motorB] != runStateIdle) {}
          nxtDisplayTextLine(2, "there");
          writeDebugStreamLine("at %d", nMotorEncoder[motorB]);
        }"#;
    let output = robotc("run", source, &["-D", "POWER=50", "--set", "counts=360"]);
    assert_eq!((output.status, output.out.as_str()), (0, "at 360\n"));
    assert!(
        ["ended", "B 360", "screen 2: there"].iter().all(|part| output.err.contains(part)),
        "{}",
        output.err
    );
}

#[test]
fn the_time_limit_is_said_and_is_no_failure() {
    let output = robotc("run", "task main() { while (true) {} }", &["--time-limit", "2 s"]);
    assert!(output.status == 0 && output.err.contains("time limit, 2.000 s"), "{}", output.err);
}

#[test]
fn an_exception_is_status_1_after_what_was_printed() {
    let output = robotc(
        "run",
        "int a[2];\ntask main() {\n  int i = 2;\n  writeDebugStream(\"before\");\n  a[i] = 1;\n}",
        &[],
    );
    assert_eq!((output.status, output.out.as_str()), (1, "before"));
    assert!(output.err.contains("robot.c:5:"), "{}", output.err);
}

#[test]
fn keys_can_be_pressed_on_time() {
    let source = "task main() { while (nNxtButtonPressed != kEnterButton) {} writeDebugStream(\"%d\", nPgmTime / 100); }";
    assert_eq!(robotc("run", source, &["--press", "left@1s", "--press", "Enter@2.5s"]).out, "25");
}

#[test]
fn files_as_windows_saves_them_run_the_same() {
    let program = b"task main()\r\n{\r\n  writeDebugStream(\"ok\");\r\n}\r\n";
    // The last of these GBK characters ends in the byte of a backslash.
    for start in
        [&b"\xef\xbb\xbf"[..], b"// caf\xe9\r\n", b"// \xce\xe5\xd7\xd3\xc6\xe5\x95\x5c\r\n"]
    {
        assert_eq!(robotc("run", [start, program].concat(), &[]).out, "ok", "{start:?}");
    }
}

#[test]
fn a_define_wins_over_the_programs_own() {
    let source = "#define DEBUG 0\ntask main() { writeDebugStream(\"%d\", DEBUG); }";
    assert_eq!(robotc("run", source, &["-D", "DEBUG=1"]).out, "1");
}

#[test]
fn an_error_with_no_line_names_its_file_and_flag() {
    for (source, flags, wanted) in [
        ("int a;", &[][..], "robot.c: the program has no `task main()`"),
        ("int a; task main() {}", &["--set", "a=1e9"], "robot.c, --set a: 1000000000 does not fit"),
        (
            "#ifdef ORDER\n#endif\ntask main() {}",
            &["-D", "ODER=1"],
            "robot.c, --define ODER=1: the program never uses the macro `ODER`; did you mean `ORDER`?",
        ),
        (
            "task main() {}",
            &["-D", "A", "-D", "1=2"],
            "robot.c, --define 1=2: `#define` needs a name",
        ),
    ] {
        robotc("check", source, flags).assert_refused(wanted);
    }
}

#[test]
fn both_commands_give_the_warnings_of_the_compiler_and_of_the_lints() {
    for (source, warning) in [
        ("byte power = 200; task main() {}", "warning: robot.c:1:14: 200 does not"),
        ("int a;\ntask main() { a == 1; }", "warning: robot.c:2:15: this statement"),
    ] {
        for command in ["check", "run"] {
            let output = robotc(command, source, &[]);
            assert!(output.status == 0 && output.err.starts_with(warning), "{}", output.err);
        }
    }
}

#[test]
fn a_compile_error_is_quoted_with_the_lines_around_it() {
    let output = robotc("check", "int first;\nint before;\nint $;\nint after;\n", &[]);
    for line in ["2 │ int before;", "3 │ int $;", "4 │ int after;"] {
        assert!(output.err.contains(line), "{}", output.err);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_debug_stream_that_cannot_be_saved_is_an_error() {
    let folder = folder_with(&[("a.c", "task main() { writeDebugStream(\"a\"); }")]);
    let mut command = std::process::Command::new(crate::common::BINARY);
    command.current_dir(&folder).args(["robotc", "run", "a.c"]);
    let output = command.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"error: cannot write the debug stream"));
}

#[test]
fn a_define_must_be_used_by_one_of_the_programs() {
    let folder =
        folder_with(&[("a.c", "task main() {}"), ("b.c", "task main() { wait1Msec(PAUSE); }")]);
    for (args, status) in [("check a.c b.c", 0), ("check a.c", 2), ("run a.c", 2), ("run b.c", 0)] {
        assert_eq!(command(&folder, &format!("robotc {args} -D PAUSE=5")).status, status, "{args}");
    }
}

#[test]
fn a_bare_brick_takes_any_sensor_and_switches_itself_off() {
    let source = "task main() { SensorType[S2] = sensorSONAR; wait1Msec(700000); }";
    let run = |flags: &[&str]| robotc("run", source, &[&["--time-limit", "1 h"], flags].concat());
    let output = run(&[]);
    assert_eq!(output.status, 1);
    assert!(output.err.contains("600.001 s: the brick switched itself off"), "{}", output.err);
    assert_eq!(run(&["--power-down-delay", "0"]).status, 0);
    assert_eq!(run(&["--press", "enter@5min"]).status, 0);
}

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/firmware-shim/robotc/tests/cases");

#[test]
fn includes_are_found_in_the_folders_of_the_flag() {
    let run = |flags: &[&str]| {
        boardbench(CASES, &[&["robotc", "run", "include-folder.c"], flags].concat())
    };
    assert_eq!(run(&["-I", ".", "-I", "include-folder"]).out, "42\n");
    for (flags, message) in [(&[][..], "`-I`"), (&["-I", "nowhere"], "there is no folder nowhere")]
    {
        run(flags).assert_refused(message);
    }
}

#[test]
fn a_scenario_s_include_folders_survive_being_saved_elsewhere() {
    for rig in ["brick", "gantry"] {
        let folder = tempfile::tempdir().unwrap();
        let (here, there) = (folder.path().join("here"), folder.path().join("there"));
        for name in ["tests", "drivers", "small"] {
            fs::create_dir_all(here.join(name)).unwrap();
        }
        fs::write(here.join("drivers/fail.h"), "void fail() { ASSERT(false); }").unwrap();
        fs::write(here.join("tests/a.c"), "#include \"fail.h\"\ntask main() { fail(); }").unwrap();
        let scenario =
            format!("rig = '{rig}'\nfirmware = {{ program = 'a.c', include = ['../drivers'] }}");
        fs::write(here.join("tests/a.toml"), scenario).unwrap();
        boardbench(&here, &["run", "tests/a.toml", "--save-failures", "out/bad"]);
        boardbench(&here, &["shrink", "tests/a.toml", "--seed", "1", "--out", "small/a.toml"]);
        fs::rename(&here, &there).unwrap();
        for saved in ["there/out/bad", "there/small/a.toml"] {
            let again = boardbench(&folder, &["run", saved]);
            assert!(again.out.contains("an assertion failed"), "{rig}, {saved}: {}", again.err);
        }
    }
}

#[test]
fn i2c_reaches_the_ultrasonic_sensor_and_fails_on_an_empty_bus() {
    let source = "int ask(tSensors port) {
          ubyte request[] = {2, 0x02, 0x42}, reply[1];
          SensorType[port] = sensorI2CCustom9V;
          sendI2CMsg(port, request, 1);
          while (nI2CStatus[port] == STAT_COMM_PENDING) {}
          if (nI2CStatus[port] != NO_ERR) return nI2CStatus[port];
          readI2CReply(port, reply, 1);
          return reply[0];
        }
        task main() {}";
    let scenario = "rig = 'brick'\nfirmware.program = 'robot.c'\nstep = [{ sensors = { S4 = 37 } },
        { call = 'ask(S4)' }, { expect = { returned = 37 } },
        { call = 'ask(S1)' }, { expect = { returned = -35 } }]";
    let folder = folder_with(&[("robot.c", source), ("a.toml", scenario)]);
    let output = boardbench(&folder, &["run", "a.toml"]);
    assert_eq!(output.status, 0, "{}{}", output.out, output.err);
}
