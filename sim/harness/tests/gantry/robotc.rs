//! ROBOTC files as a scenario's firmware.

use std::fs;

use boardbench_harness::{
    Loader, Outcome, Report, RunResult, Scenario, ScenarioError, ViolationKind,
};

use crate::{failures, report, violations};

pub(crate) const OURS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios/gantry/robotc/gomoku.c");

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
        Vec::from_iter(run.functions.iter().map(|function| function.name.as_str())),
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
    insta::assert_snapshot!(String::from_iter(lines));
}

#[test]
fn keys_for_robotc_are_refused_with_a_built_in_program() {
    for text in ["firmware.define.FAST = 1", "expect.globals.x = 1"] {
        let error = Scenario::parse(&format!("rig = 'gantry'\n{text}")).unwrap_err().to_string();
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
fn a_sensor_type_that_the_rig_lacks_reads_as_unplugged() {
    let source = "int sonar; int light; int done;
        task main() {
          SensorType[S3] = sensorSONAR; SensorType[S4] = sensorLightActive; wait1Msec(100);
          sonar = SensorValue[S3]; light = SensorRaw[S4]; done = 1;
        }";
    assert_eq!(
        failures(&run(
            source,
            "watch.gave_up = 'done'\n[expect]\nglobals = { sonar = 255, light = 1023 }"
        )),
        [""; 0]
    );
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
        crate::metric(
            &run(source, &format!("watch.gave_up = 'done'\nvm.slice = {slice}")),
            "pins.missed",
        )
    };
    assert!(missed(333) == 0.0 && missed(30_000) >= 2.0, "{} and {}", missed(333), missed(30_000));
}

#[test]
fn our_program_makes_classics_moves_and_finds_them_sooner() {
    let noisy = "seeds = 10\nhardware.preset = 'nominal'\nhardware.hopper.model = 'statistical'\n";
    let (ours, classic) = (report(&format!("{noisy}firmware.program = '{OURS}'")), report(noisy));
    for (ours, classic) in ours.runs.iter().zip(&classic.runs) {
        assert!(ours.passed && ours.outcome != Outcome::Unfinished, "{:?}", ours.violations);
        assert_eq!(ours.moves, classic.moves, "seed {}", ours.seed);
    }
    let ratio = mean_scan_time(&ours) / mean_scan_time(&classic);
    assert!(ratio <= 0.35, "{ratio}");
}

pub(crate) fn mean_scan_time(report: &Report) -> f64 {
    report.scenarios[0].metrics.get("scan.time.mean").unwrap()
}

#[test]
fn our_program_finds_a_stone_on_any_cell() {
    // With the human to open, each cell is free and has its own place in the scan.
    for cell in (b'a'..=b'j').flat_map(|x| (1..=10).map(move |y| format!("{}{y}", char::from(x)))) {
        let run = crate::run(&format!(
            "firmware = {{ program = '{OURS}', set.robotStarts = false }}
            game.first = 'human'
            human.moves = ['{cell}']
            expect.lcd.shown = 'You: {cell}'"
        ));
        assert!(run.passed && run.moves.len() == 2, "{cell}: {:?}", failures(&run));
    }
}
