//! Changing and watching a program without touching its file.

use boardbench_robotc::{
    CompileError, OptionIndex, Options, Program, Timing, Value, Watch, compile_source,
};

use crate::mock::{Brick, Run, compiled, run_on};

const SOURCE: &str = "#define SPEED 10\r\nconst int size = 2;\r\nbyte power = 1; float gain;\r\n\
    int row[size]; string name; bool flag; tMotor port; int twice = SPEED * 2; long far;\r\n\
    task main() {\r\n  power = power;\r\n  far = 1 / size;\r\n}";

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(first, second)| (first.into(), second.into())).collect()
}

fn with(change: impl FnOnce(&mut Options)) -> Result<Program, CompileError> {
    let mut options = Options::default();
    change(&mut options);
    compile_source("a.c", SOURCE.as_bytes(), &options)
}

#[test]
fn a_set_may_use_the_programs_macros() {
    let program = with(|options| options.sets = pairs(&[("speed", "21"), ("POWER", "SPEED + 1")]));
    assert_eq!(run_on(&program.unwrap(), Brick::default()).int("power"), 22);
}

#[test]
fn sets_replace_initial_values() {
    let sets = pairs(&[
        ("power", "-70"),
        ("GAIN", "0.1"),
        ("size", "3"),
        ("row", "{1, 2, 3}"),
        ("name", "\"text\""),
        ("flag", "true"),
        ("port", "motorB"),
        ("speed", "1 + 3"),
    ]);
    let run = run_on(&with(|options| options.sets = sets).unwrap(), Brick::default());
    let numbers = ["power", "size", "row[2]", "flag", "port", "twice"].map(|path| run.int(path));
    assert_eq!(numbers, [-70, 3, 3, 1, 1, 8]);
    assert_eq!(
        [run.value("gain"), run.value("name")],
        [Value::Float(0.1), Value::Text("text".into())]
    );
}

#[test]
fn a_set_that_does_not_fit_is_refused() {
    for (name, value, expected) in [
        ("power", "200", "200 does not fit `byte`, which holds whole numbers from -128 to 127"),
        ("power", "1.5", "1.5 does not fit `byte`"),
        ("flag", "2", "2 does not fit `bool`"),
        ("far", "3000000000", "does not fit `long`"),
        ("far", "100000 * 100000", "does not fit `long`"),
        ("gain", "1e50", "does not fit in a float"),
        ("power", "\"text\"", "expected `byte`"),
        ("name", "5", "expected `string`"),
        ("name", "\"01234567890123456789\"", "20 characters do not fit"),
        ("row", "{1, 2, 3}", "too many values"),
        ("row", "{1, 40000}", "40000 does not fit `int`"),
        ("power", "", "expected a value"),
        ("SPEED", "1;", "expected nothing more"),
        ("SPEED", "20000", "40000 does not fit `int`"),
        ("SPEED", "fast", "`fast` is not declared"),
        ("powr", "1", "no global or macro `powr`; did you mean `power`?"),
    ] {
        let error =
            with(|options| options.sets = pairs(&[("port", "0"), (name, value)])).unwrap_err();
        assert!(error.message.contains(expected), "{name} = {value}: {error}");
        assert_eq!(error.option, Some(OptionIndex::Set(1)), "{name} = {value}");
    }
}

#[test]
fn defines_come_before_the_first_line() {
    let program = with(|options| options.defines = pairs(&[("flag", "renamed = true")])).unwrap();
    assert_eq!(run_on(&program, Brick::default()).int("renamed"), 1);
    let error = with(|options| options.defines = pairs(&[("1x", "")])).unwrap_err();
    assert_eq!(error.option, Some(OptionIndex::Define(0)));
}

#[test]
fn patches_match_once_and_keep_line_numbers() {
    let patches = pairs(&[
        ("10\nconst int size = 2;", "10\n\n\n\nconst int size = 1;"),
        ("1 / size", "1 /\r\n(size - 1)"),
    ]);
    let end = run_on(&with(|options| options.patches = patches).unwrap(), Brick::default()).end;
    assert_eq!(end.unwrap().unwrap_err().to_string(), "a.c:7:11: division by zero, in main");
    for (find, expected) in [("power", "3 times"), ("absent", "not in the program"), ("", "not in")]
    {
        let error = with(|options| options.patches = pairs(&[(find, "x")])).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
        assert_eq!(error.option, Some(OptionIndex::Patch(0)));
    }
}

#[test]
fn paths_name_one_number_or_text() {
    let program = compiled(
        "typedef struct { byte X; string s; } P; P all[2][3]; task main() { all[1][2].X = 4; }",
    );
    assert_eq!(run_on(&program, Brick::default()).int("ALL[1][2].x"), 4);
    assert!(program.global("all[0][0].s").unwrap().is_text());
    for (path, expected) in [
        ("al", "did you mean `all`?"),
        ("all[2]", "not from 0 to 1"),
        ("all[1]", "is `P[3]`; name one"),
        ("all[0][0].Z", "has no field `Z`"),
        ("all[0", "expected `.field` or `[index]`"),
    ] {
        let message = program.global(path).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn watched_globals_become_notes() {
    let program = compiled(
        "int x, y, aimX, aimY; bool over; string why; task main() { x = 1; aimX = 3; wait1Msec(5); \
         aimY = 2; PlaySound(soundBlip); why = \"jam\"; over = true; }",
    );
    let (mut watch, global) = (Watch::default(), |name| program.global(name).unwrap());
    (watch.at, watch.aim) = (Some(["x", "y"].map(global)), Some(["aimX", "aimY"].map(global)));
    (watch.game_over, watch.gave_up) = (Some(global("over")), Some(global("why")));
    assert_eq!(
        Run::new(&program, Brick::default(), &Timing::default(), &watch).brick.others,
        [
            "Note(At { x: 1, y: 0 })",
            "Note(Aim(c2))",
            "Play(System(Blip))",
            "Note(GaveUp(\"jam\"))",
            "Note(GameOver)"
        ]
    );
}
