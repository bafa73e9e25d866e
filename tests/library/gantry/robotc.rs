//! ROBOTC files as a scenario's firmware.

use std::fs;

use boardbench_harness::{Loader, Outcome, RunResult, Scenario, ScenarioError, ViolationKind};

use super::{GOMOKU_C, error, every_cell, failures, overall, report, violations};

/// A scenario whose `[firmware]` table goes on with `settings`, with its program beside it.
fn load(source: &str, settings: &str) -> Result<Scenario, ScenarioError> {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "rig = 'gantry'\nhardware.preset = 'ideal'\n[firmware]\nprogram = 'robot.c'\n{settings}"
    );
    fs::write(folder.path().join("robot.c"), source).unwrap();
    fs::write(folder.path().join("test.toml"), text).unwrap();
    Loader::new().load(folder.path().join("test.toml"))
}

fn run(source: &str, settings: &str) -> RunResult {
    load(source, settings).unwrap_or_else(|error| panic!("{error}")).run(1)
}

#[test]
fn an_axis_with_lines_has_a_colour_sensor_on_its_port() {
    let config = |kind| format!("#pragma config(Sensor, S3, x, {kind})\ntask main() {{}}");
    let lines = "[hardware.x]\nmarks = 'lines'";
    assert!(load(&config("sensorCOLORRED"), lines).is_ok());
    assert!(load(&config("sensorCOLORRED"), "").is_err());
    let error = load(&config("sensorTouch"), lines).unwrap_err().to_string();
    assert!(error.contains("the colour sensor for the X axis's lines"), "{error}");
}

const SHOWS_ITSELF: &str = r#"
#ifndef STEP
#define STEP 1
#endif
const byte power = 10;
int table[3] = {1, 2, 3};
float gain = 1.5;
bool flag = false;
string name = "robot";
tMotor drive = motorA;
int total = 0;
string reason = "";

void add(int amount) { total += amount * STEP; wait1Msec(100); }

task main() {
  for (int i = 0; i < 3; i++) add(table[i]);
  nxtDisplayTextLine(1, "first");
  nxtDisplayTextLine(1, "%s %d", name, power);
  writeDebugStreamLine("total %d", total);
  PlayTone(440, 10);
  PlaySound(soundBlip);
  PlaySound(soundBlip);
  reason = "done";
}
"#;

#[test]
fn a_scenario_changes_and_inspects_a_program_without_touching_it() {
    let settings = r#"
        watch.gave_up = "reason"
        define.STEP = 10
        set = { power = -70, table = [4, 5, 6], gain = 0.1, flag = true, name = 'a "b"', drive = "motorC" }
        patch = [{ find = "i < 3", replace = "i < 2" }]
        [expect]
        outcome = "gave-up"
        globals = { total = 90, gain = 0.1, flag = true, name = 'a "b"', drive = 2, "table[2]" = "> 5" }
        lcd = { 1 = 'a "b" -70', 2 = "", shown = "fir" }
        printed = ["total 90"]
        sounds = { blip = 2, tone = 1, exception = 0 }
        functions.add = { calls = 2, time = "199..201 ms", own_time = "< 1 ms" }
    "#;
    let run = run(SHOWS_ITSELF, settings);
    assert_eq!(failures(&run), [""; 0]);
    assert_eq!(
        run.functions.iter().map(|function| function.name.as_str()).collect::<Vec<_>>(),
        ["main", "add"]
    );
}

#[test]
fn each_of_those_expectations_can_fail() {
    let expect = "globals.total = 7\nglobals.name = 'x'\nlcd.1 = 'first'\nlcd.shown = ['first', 'last']\nprinted = 'sum'\nsounds.blip = 1\nfunctions.add.calls = 1";
    let run = run(SHOWS_ITSELF, &format!("watch.gave_up = 'reason'\n[expect]\n{expect}"));
    insta::assert_snapshot!(failures(&run).join("\n"));
}

#[test]
fn mistakes_point_into_the_scenario_or_the_program() {
    let in_scenario = [
        "set.power = 200",
        "set.powr = 20",
        "set.total = 'many'",
        "patch = [{ find = 'nowhere', replace = '' }]",
        "patch = [{ find = 'PlaySound', replace = '' }]",
        "patch = [{ find = 'i < 3' }]",
        "patch = [{ find = 'i < 3', replace = 'j < 3' }]",
        "watch.x = 'total'",
        "watch = { x = 'total', y = 'totl' }",
        "watch.game_over = 'flag'",
        "define.STPE = 2",
        "vm.opcode_time = '1 s'",
        "[expect]\nglobals.totl = 1",
        "[expect]\n'globals.table[3]' = 1",
        "[expect]\nfunctions.ad.time = '1 s'",
        "[expect]\nsounds.blop = 1",
        "[expect]\nlcd.8 = ''",
    ];
    let in_program = [
        "task main() {\n  motor[motorA] = speed;\n}",
        "#pragma config(Sensor, S2, bump, sensorTouch)\ntask main() {}",
        "\n#pragma config(Sensor, S4, , sensorSONAR)\ntask main() {}",
    ];
    let cases = in_scenario
        .map(|settings| (SHOWS_ITSELF, settings))
        .into_iter()
        .chain(in_program.map(|source| (source, "")));
    let lines = cases.map(|(source, settings)| {
        let error = load(source, settings).expect_err(settings);
        let folder = std::path::Path::new(error.file().unwrap()).parent().unwrap().join("");
        format!("{}\n", error.to_string().replace(folder.to_str().unwrap(), ""))
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn keys_for_robotc_are_refused_with_a_built_in_program() {
    for text in ["firmware.define.FAST = 1", "expect.globals.x = 1"] {
        let error = error(text);
        assert!(error.contains("ROBOTC"), "{error}");
    }
}

#[test]
fn an_exception_is_a_firmware_fault_with_its_call_stack() {
    let run = run(
        "int zero = 0;\nint half(int n) {\n  return n / zero;\n}\ntask main() {\n  half(4);\n}",
        "",
    );
    let message = &run.violations[0].message;
    assert_eq!(violations(&run), [ViolationKind::FirmwareFault]);
    assert!(
        ["robot.c:3:", "half", "robot.c:6:"].iter().all(|part| message.contains(part)),
        "{message}"
    );
}

#[test]
fn a_sensor_that_the_rig_lacks_is_refused_before_the_run_or_as_it_is_set() {
    const REFUSAL: &str = "the program puts a sensorSONAR on S4, but the rig has the Y axis's touch \
        sensor there (hardware.ports.y_pin); change the one that is wrong";

    for statement in ["SensorType[S4] = sensorSONAR;", "SetSensorType(S4, sensorSONAR);"] {
        let error = load(&format!("task main() {{\n{statement} }}"), "").unwrap_err();
        assert_eq!(error.line(), Some(2));
        assert!(error.to_string().ends_with(REFUSAL), "{error}");
    }
    let source = "void listen(tSensors port) {\nSensorType[port] = sensorSONAR; }
        task main() { listen(S4); }";
    let run = run(source, "");
    let message = &run.violations[0].message;
    assert_eq!(violations(&run), [ViolationKind::FirmwareFault]);
    assert!(message.contains(&format!("robot.c:2:1: {REFUSAL}, in listen")), "{message}");
}

#[test]
fn sensor_types_that_suit_the_rig_or_are_never_set_are_accepted() {
    let source = "int done;
        void forAnotherRobot() { SensorType[S2] = sensorLightActive; }
        task main() {
          SensorType[S1] = sensorTouch; SensorType[S1] = sensorNone;
          for (int lamp = sensorCOLORFULL; lamp <= sensorCOLORNONE; lamp++) SensorType[S2] = lamp;
          done = 1;
        }";
    let run = run(source, "watch.gave_up = 'done'");
    assert_eq!((run.outcome, run.violations), (Outcome::GaveUp, vec![]));
}

#[test]
fn without_the_check_a_sensor_that_the_rig_lacks_reads_as_unplugged() {
    let source = "int sonar; int light; int done;
        task main() {
          SensorType[S3] = sensorSONAR; SensorType[S4] = sensorLightActive; wait1Msec(100);
          sonar = SensorValue[S3]; light = SensorRaw[S4]; done = 1;
        }";
    let settings = "check_wiring = false\nwatch.gave_up = 'done'
        [expect]\noutcome = 'gave-up'\nglobals = { sonar = 255, light = 1023 }";
    assert_eq!(failures(&run(source, settings)), [""; 0]);
}

#[test]
fn the_colour_sensor_gives_each_kind_of_level_on_the_brick_and_over_a_line() {
    let source = "short converted[4], calibrated[4], percent[4];
        int raw, value, level, isDark, hasChannels, done;
        task main() {
          SensorType[S2] = sensorCOLORFULL; wait1Msec(400);
          getColorSensorData(S2, colorAtoD, converted);
          getColorSensorData(S2, colorRaw, calibrated);
          getColorSensorData(S2, colorValue, percent);
          SensorType[S2] = sensorCOLORRED; wait1Msec(400);
          raw = SensorRaw[S2]; value = SensorValue[S2]; isDark = SensorBoolean[S2];
          SensorMode[S2] = modeRaw; wait1Msec(100);
          level = SensorValue[S2];
          short unused[4];
          hasChannels = getColorSensorData(S2, colorRaw, unused);
          done = 1;
        }";
    // By hand: 211 is 20 % of 1023, and (476 - 71) / 0.93 is 435, which is 42 %.
    let expect = "watch.gave_up = 'done'\n[expect]\noutcome = 'gave-up'\n[expect.globals]
        'converted[0]' = 476\n'calibrated[0]' = 211\n'percent[0]' = 20
        raw = 476\nlevel = 435\nvalue = 42\nisDark = 1\nhasChannels = 0";
    for link in ["", "[link]"] {
        assert_eq!(failures(&run(source, &format!("{expect}\n{link}"))), [""; 0], "{link}");
    }
}

/// When the brick switches itself off under this `main`, in a run of 25 minutes.
fn switches_off_at(main: &str, settings: &str) -> Option<f64> {
    let source = format!("task main() {{ {main} wait1Msec(3600000); }}");
    let run =
        run(&source, &format!("{settings}\n[[step]]\nwait = '25 min'\n[referee]\ntimeout = '1 h'"));
    let violation = run.violations.first()?;
    assert_eq!(violation.kind, ViolationKind::FirmwareFault, "{violation:?}");
    for part in ["switched itself off", "call `alive()`", "firmware.vm.power_down_delay"] {
        assert!(violation.message.contains(part), "{violation:?}");
    }
    Some((violation.time * 1e3).round() / 1e3)
}

#[test]
fn an_idle_brick_switches_itself_off_once_more_than_its_delay_has_passed() {
    let press = |key| format!("[[step]]\nwait = '100 s'\n[[step]]\npress = '{key}'");
    for (main, settings, expected) in [
        ("", "", Some(600.001)),
        ("wait1Msec(30000); alive();", "", Some(630.001)),
        ("repeat (3) { wait1Msec(600000); alive(); }", "", None),
        ("", &press("left"), Some(700.002)),
        ("", &press("button"), Some(700.001)),
        ("", &format!("[human]\nwakes_brick = false\n{}", press("button")), Some(600.001)),
        ("nPowerDownDelayMinutes = 2;", "", Some(120.001)),
        ("nPowerDownDelayMinutes = 0;", "", None),
        ("", "vm.power_down_delay = '90 s'", Some(90.001)),
        ("", "vm.power_down_delay = 0", None),
        ("nPowerDownDelayMinutes = 1;", "vm.power_down_delay = 0", Some(60.001)),
        // The host keeps the brick awake.
        ("", "[link]", None),
    ] {
        assert_eq!(switches_off_at(main, settings), expected, "{main} {settings}");
    }
}

#[test]
fn our_program_keeps_the_brick_awake_while_the_human_thinks() {
    let text = format!(
        "firmware.program = '{GOMOKU_C}'
        step = [{{ wait_for = 'human-turn' }}, {{ wait = '11 min' }}, {{ place = 'e6' }},
                {{ press = 'button' }}, {{ wait_for = 'human-turn' }}]"
    );
    let run = super::run(&text);
    assert_eq!((violations(&run), run.moves.len()), (vec![], 3));
    let patch = "firmware.patch = [{ find = 'alive();', replace = '' }]";
    assert_eq!(
        violations(&super::run(&format!("{text}\n{patch}"))),
        [ViolationKind::FirmwareFault]
    );
}

#[test]
fn our_programs_keep_to_the_strings_that_robotc_3_takes() {
    for name in ["gomoku.c", "identify.c"] {
        let path = std::path::Path::new(GOMOKU_C).with_file_name(name);
        let program = boardbench_robotc::compile(&path, &Default::default()).unwrap();
        assert_eq!(program.warnings(), []);
        let texts: Vec<_> = program.files().filter_map(|file| program.source_text(file)).collect();
        for line in texts.iter().flat_map(|text| text.lines()) {
            let code = line.split("//").next().unwrap();
            assert!(code.split('"').skip(1).step_by(2).all(|text| text.len() <= 19), "{line}");
            assert!(!code.contains("(string ") && !code.contains(", string "), "{line}");
        }
    }
}

#[test]
fn a_long_slice_makes_a_busy_task_miss_pins() {
    let source = "#pragma config(Sensor, S4, pin, sensorTouch)
        int done;
        task busy() { while (true) {} }
        task main() {
          StartTask(busy); motor[motorB] = 90;
          while (nMotorEncoder[motorB] < 2000) { if (SensorValue[pin]) {} }
          done = 1;
        }";
    let missed = |slice| {
        super::metric(
            &run(source, &format!("watch.gave_up = 'done'\nvm.slice = {slice}")),
            "pins.missed",
        )
    };
    assert!(missed(333) == 0.0 && missed(30_000) >= 2.0, "{} and {}", missed(333), missed(30_000));
}

#[test]
fn our_program_makes_classics_moves_and_finds_them_sooner() {
    let noisy = "seeds = 10\nhardware.preset = 'nominal'\nhardware.hopper.model = 'statistical'\n";
    let (ours, classic) =
        (report(&format!("{noisy}firmware.program = '{GOMOKU_C}'")), report(noisy));
    for (ours, classic) in ours.runs.iter().zip(&classic.runs) {
        assert!(ours.passed && ours.outcome != Outcome::Unfinished, "{:?}", ours.violations);
        assert_eq!(ours.moves, classic.moves, "seed {}", ours.seed);
    }
    let ratio = overall(&ours, "scan.time.mean") / overall(&classic, "scan.time.mean");
    assert!(ratio <= 0.35, "{ratio}");
}

#[test]
fn our_program_finds_a_stone_on_any_cell() {
    // With the human to open, each cell is free and has its own place in the scan.
    for cell in every_cell() {
        let run = super::run(&format!(
            "firmware = {{ program = '{GOMOKU_C}', set.robotStarts = false }}
            game.first = 'human'
            human.moves = ['{cell}']
            expect.lcd.shown = 'You: {cell}'"
        ));
        assert!(run.passed && run.moves.len() == 2, "{cell}: {:?}", failures(&run));
    }
}
