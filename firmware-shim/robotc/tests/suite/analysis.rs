//! What is known of a program before it runs.

use crate::mock::compiled;

#[test]
fn sensor_types_are_listed_where_they_are_constants_in_reachable_code() {
    let declarations = "const bool never = false; bool off = false; tSensors eye = S2; int port;
        void light() { SensorType[eye] = sensorLightActive; }
        task listen() { SetSensorType(S4, sensorSoundDB); }
        void again(int n) { if (n) again(n - 1); }";
    for (main, expected) in [
        ("again(2); light();", "S2 sensorLightActive"),
        ("if (SensorValue[S1]) StartTask(listen);", "S4 sensorSoundDB"),
        ("off = true; if (off) light();", "S2 sensorLightActive"),
        ("", ""),
        ("if (never) light(); if (off) light();", ""),
        ("while (true) {} light();", ""),
        ("StopAllTasks(); light();", ""),
        ("writeDebugStreamLine(); light();", ""),
        ("port = random(3); SensorType[port] = sensorSONAR; port = SensorType[S1];", ""),
        ("eye = S3; light();", ""),
    ] {
        let program = compiled(&format!("{declarations} task main() {{ {main} }}"));
        let listed: Vec<_> = (program.sensors_set_in_code().iter())
            .map(|sensor| format!("{} {}", sensor.port, sensor.type_name))
            .collect();
        assert_eq!(listed.join(", "), expected, "{main}");
    }
}

#[test]
fn a_global_can_change_only_if_something_could_write_to_it() {
    let program = compiled(
        "typedef struct { int x; int y; } Point;
        const int fixed = 1; int read = 2, stepped, passed, debugged; Point part, whole; string text;
        short levels[4];
        void change(int &n, Point p) { n = p.y = 1; }
        task main() {
          stepped += read + fixed; part.x = 1; text = \"a\"; change(passed, whole);
          getColorSensorData(S1, colorRaw, levels[0]);
        #ifdef DEBUG
          debugged = 1;
        #endif
        }",
    );
    let can_change = |path| program.global(path).unwrap().can_change();
    for path in ["stepped", "passed", "debugged", "part.x", "whole.y", "text", "levels[3]"] {
        assert!(can_change(path), "{path}");
    }
    for path in ["fixed", "read", "part.y"] {
        assert!(!can_change(path), "{path}");
    }
}
