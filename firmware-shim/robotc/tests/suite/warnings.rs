//! Warnings about what a real brick may do differently.

use crate::mock::compiled;

fn warnings(source: &str) -> Vec<String> {
    compiled(source).warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn a_number_of_the_wrong_kind_for_its_format_is_named() {
    for (call, expected) in [
        (r#"writeDebugStreamLine("%d", gain)"#, &["2:28: `%d` is given a float"][..]),
        (r#"nxtDisplayTextLine(1, "%%d %*d %5.1f", 3, 4, 5)"#, &["2:46: `%f` is given a whole"]),
        (r#"StringFormat(s, "%x %s %i", gain, s, gain)"#, &["`%x` is given", "`%i` is given"]),
        (r#"writeDebugStream("%d %f %d", (int) gain, gain)"#, &[]),
        ("writeDebugStreamLine()", &[]),
    ] {
        let found = warnings(&format!("float gain; string s; task main() {{\n{call}; }}"));
        assert_eq!(found.len(), expected.len(), "{call}: {found:?}");
        for (found, expected) in found.iter().zip(expected) {
            assert!(found.contains(expected), "{found}");
        }
    }
}

#[test]
fn power_for_a_synchronised_slave_is_named_across_calls() {
    let helpers = "void pair() { nSyncedMotors = synchBC; } void turn() { motor[motorC] = 9; }";
    for (main, count) in [
        ("nSyncedMotors = synchBC; motor[motorC] = 40;", 1),
        ("pair(); turn(); turn();", 1),
        ("while (true) { setMotorSpeed(motorC, 5); pair(); }", 1),
        ("pair(); motor[motorB] = 40; motor[motorA] = motor[motorC];", 0),
        ("turn(); pair(); nSyncedMotors = synchNone; turn();", 0),
        ("pair(); nSyncedMotors = synchCB; turn();", 0),
    ] {
        let found = warnings(&format!("{helpers} task main() {{ {main} }}"));
        assert_eq!(found.len(), count, "{main}: {found:?}");
        assert!(found.iter().all(|text| text.contains("motorC may be synchronised to motorB")));
    }
}

#[test]
fn a_condition_on_a_name_that_is_no_macro_is_named() {
    let condition = |text| warnings(&format!("#if {text}\n#endif\ntask main() {{}}"));
    assert_eq!(
        condition("kFirmwareVersoin > 800"),
        [
            "test.c:1:5: `kFirmwareVersoin` is not a macro, so it counts as 0 here; did you mean `kFirmwareVersion`?"
        ]
    );
    assert_eq!(condition("defined(LEVEL) && LEVEL > 1 || false"), [""; 0]);
}

#[test]
fn an_unknown_kind_of_config_is_named() {
    assert_eq!(
        warnings("#pragma config(Sensr, S1, a, sensorTouch)\ntask main() {}"),
        ["test.c:1:9: `#pragma config(Sensr, ...)` is unknown, and ignored"]
    );
}
