//! Scenarios on a bare brick.

use crate::common::{Output, boardbench, folder_with};

const PROGRAM: &str = r#"#pragma config(Sensor, S1, bumper, sensorTouch)
#pragma config(Sensor, S3, eye, sensorCOLORFULL)
#pragma config(Sensor, S4, sonar, sensorSONAR)
#define TOP 80
typedef struct { int x; int y; } Point;
Point spot;
byte cells[3];
string name = "none";
int power = 30;
int doubled = power * 2;
long sum() { return cells[0] + cells[1] + cells[2] + spot.x * spot.y + 2000000000; }
float half(int n) { return n / 2.0; }
int cell(int n) { return cells[n]; }
int slow() { motor[motorB] = 50; wait1Msec(500); motor[motorB] = 0; return doubled; }
int look() { return SensorValue[eye]; }
void hang() { while (true) wait1Msec(10); }
task main()
{
  while (!SensorValue[bumper])
    motor[motorA] = SensorValue[sonar] < 20 ? 0 : power;
  nxtDisplayTextLine(1, "Hit %s", name);
  PlaySound(soundBlip);
  writeDebugStreamLine("done");
}
"#;

fn run_with(steps: &str, flags: &[&str]) -> Output {
    let scenario = format!("rig = 'brick'\nfirmware.program = 'robot.c'\nstep = [{steps}]");
    let folder = folder_with(&[("robot.c", PROGRAM), ("test.toml", &scenario)]);
    boardbench(&folder, &[&["run", "test.toml"], flags].concat())
}

#[track_caller]
fn expect(steps: &str, status: i32, words: &str) {
    run_with(steps, &[]).assert_printed(status, words);
}

const CALLS: &str = "{ set = { cells = [1, 2, 3], spot = { x = 4, y = 'TOP' }, name = 'Ada' } },
    { call = 'sum()' }, { expect = { returned = 2000000326, globals.name = 'Ada' } },
    { call = 'half(3)' }, { expect = { returned = '> 1.4' } },
    { call = 'slow()' }, { expect = { returned = 60, motor.B.angle = '> 90', motor.B.power = 0 } },
    { sensors = { eye = 'red' } }, { call = 'look()' },
    { expect = { returned = 5, functions.main.calls = 0 } }";

#[test]
fn steps_set_globals_and_call_functions_in_the_place_of_main() {
    expect(CALLS, 0, "1 scenario passed");
    expect("{ call = 'half(3)' }, { expect.returned = 1 }", 1, "measured 1.5");
    expect(
        "{ call = 'PlaySound(soundBlip)' }, { expect.returned = 0 }",
        1,
        "none from the latest call",
    );
}

#[test]
fn a_script_works_the_sensors_and_globals_of_a_running_program() {
    let steps = "{ wait_for = 'motor' }, { expect.motor.A.power = 30 },
        { set = { power = -45, name = 'wall' } }, { wait = '5 ms' }, { expect.motor.A.power = -45 },
        { sensors.S4 = 15 }, { wait = '5 ms' }, { expect.motor.A.power = 0 },
        { sensors.bumper = true }, { wait_for = 'program-ended', within = '10 ms' },
        { expect = { lcd.1 = 'Hit wall', sounds.blip = 1, printed = 'done' } }";
    expect(steps, 0, "1 scenario passed");
}

#[test]
fn a_call_that_crashes_or_hangs_fails_with_its_line() {
    expect("{ call = 'cell(3)' }, { expect.returned = 0 }", 1, "at robot.c:13 in cell");
    expect("{ call = 'hang()' }", 1, "hang() did not return within");
    expect("{ call = 'hang()' }", 1, "at robot.c:16 in hang");
    expect("{ call = 'StopAllTasks()' }", 1, "did not return, because its task was stopped");
    expect("{ call = 'StopTask(main)' }", 1, "did not return, because its task was stopped");
    expect("{ set.power = 'slow()' }", 1, "a value must not wait or use the brick");
}

#[test]
fn a_mistake_in_a_step_is_refused_where_it_is_written() {
    for (step, words) in [
        ("{ call = 'halve(3)' }", "halve"),
        ("{ call = 'sum' }", "with its brackets"),
        ("{ set.powr = 1 }", "no global `powr`"),
        ("{ set.cells = [1, 2, 3, 4] }", "index 3 of `cells`"),
        ("{ set = { 'cells[0]' = 300 } }", "300"),
        ("{ sensors.S5 = 1 }", "S5"),
        ("{ sensors.sonar = 'red' }", "no colour sensor"),
        ("{ set.name = 'twenty letters or so' }", "at most 19 bytes"),
    ] {
        expect(step, 2, words);
        expect(step, 2, "test.toml:3");
    }
}

#[test]
fn every_output_can_be_asked_for() {
    let flags = "--record . --html a.html --junit a.xml --json a.json --vcd a.vcd --gif a.gif";
    let output = run_with(CALLS, &flags.split(' ').collect::<Vec<_>>());
    assert_eq!(output.status, 0, "{}", output.err);
}

#[test]
fn a_first_step_wins_over_a_computed_initial_value() {
    expect(
        "{ set.doubled = 1 }, { wait_for = 'motor' }, { expect.globals.doubled = 1 }",
        0,
        "1 scenario passed",
    );
}
