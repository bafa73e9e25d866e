//! NXC programs and whole images as a scenario's firmware. The emulator's own tests cover the brick.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{
    common::{BINARY, Output, boardbench, folder_with},
    shell,
};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/nxc/scenarios");
const ROBOTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verdicts/nxc");
const BRICK: &str = "rig = 'brick'\nfirmware.program = 'my robot.nxc'";
/// ARM code that adds one to r0 for ever.
const COUNTER: &[u8] = b"\x01\x00\x80\xe2\xfd\xff\xff\xea";

fn run(folder: &TempDir, scenario: &str) -> Output {
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    boardbench(folder, &["run", "s.toml"])
}

fn results(arguments: &[&str]) -> Value {
    boardbench(EXAMPLES, &[arguments, &["--json", "-"]].concat()).json()
}

#[test]
fn an_image_runs_alone_on_either_rig_and_a_crash_is_a_violation() {
    let folder = folder_with(&[("counter.bin", COUNTER), ("crash.bin", b"\xf0\x00\xf0\xe7")]);
    for rig in ["rig = 'brick'", "rig = 'gantry'\ngame.rule = 'none'"] {
        let scenario =
            |image| format!("{rig}\nfirmware.image = '{image}'\nstep = [{{ wait = '20 ms' }}]");
        run(&folder, &scenario("counter.bin"))
            .assert_printed(0, "1 ran to the end of the scenario");
        run(&folder, &scenario("crash.bin"))
            .assert_printed(1, "undefined instruction at 0x00000000");
    }
}

#[test]
fn what_the_emulated_brick_cannot_use_is_refused() {
    let folder = folder_with(&[
        ("counter.bin", COUNTER),
        ("notes.txt", b"Flash this with the fantom driver.\n"),
    ]);
    for (keys, cause) in [
        ("image = 'notes.txt'", "cannot use notes.txt as a firmware image"),
        ("image = 'none.bin'", "cannot read none.bin"),
        ("image = 'counter.bin'\nprogram = 'a.rxe'", "not LEGO's firmware"),
        ("image = 'counter.bin'\nprogram = 'fast'", "an .nxc or .rxe file"),
        ("image = 'counter.bin'\ndefine.A = 1", "this is for source code"),
        ("program = 'a.rbt'", "name the .rxe file"),
        ("program = 'a.nxc'\nset.A = 1", "use `define`"),
        ("files = ['a.ric']", "for an .nxc or .rxe"),
        ("image = 'counter.bin'\n[link]", "no serial line"),
    ] {
        run(&folder, &format!("rig = 'gantry'\n[firmware]\n{keys}")).assert_printed(2, cause);
    }
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn the_example_passes_its_scenarios_and_so_does_a_project_from_init() {
    let all = results(&["run", "."]);
    assert_eq!((&all["passed"], all["runs"].as_array().unwrap().len()), (&true.into(), 7));

    let project = tempfile::tempdir().unwrap();
    boardbench(&project, &["init", "--language", "nxc"])
        .assert_printed(0, "wrote robot/gomoku.nxc");
    let first = boardbench(&project, &["run", "scenarios/first-turn.toml"]);
    assert!(first.status == 0 && !first.out.contains("warning"), "{}{}", first.out, first.err);
    let workflow = fs::read_to_string(project.path().join(".github/workflows/boardbench.yml"));
    assert!(workflow.unwrap().contains("apt-get install -y nbc nxt-firmware\n"));
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn a_program_finds_the_files_that_its_scenario_lists() {
    let program = r#"task main() {
        byte file; int size; string line;
        if (OpenFileRead("note.txt", size, file) == 0) ReadLnString(file, line);
        TextOut(0, LCD_LINE1, line);
        Wait(100);
    }"#;
    let folder =
        folder_with(&[("my robot.nxc", program), ("note.txt", "hello\r\n"), ("empty.rso", "")]);
    for (files, status, text) in [
        ("'note.txt'", 0, "PASS"),
        ("", 1, "expected \"hello\""),
        ("'none.ric'", 2, "cannot read none.ric"),
        ("'empty.rso'", 2, "firmware.files: empty.rso is empty"),
        ("'note.txt', './note.txt'", 2, "two files named note.txt"),
    ] {
        let scenario = format!("{BRICK}\nfirmware.files = [{files}]\nexpect.lcd.shown = 'hello'");
        run(&folder, &scenario).assert_printed(status, text);
    }
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn the_example_fails_with_a_planted_bug() {
    for (find, replace, kind) in [
        ("player) == 4)", "player) == 2)", "false-five"),
        ("board[cell] != EMPTY || ", "", "occupied-cell"),
        ("COUNTS_PER_CELL 225", "COUNTS_PER_CELL 247", "misdrop"),
        ("    loadVane();", "    return;", "no-ball"),
        ("int cells = WIDTH * WIDTH;", "int cells = SIZE * SIZE;", "firmware-fault"),
    ] {
        let patch = format!("firmware.patch=[{{ find = {find:?}, replace = {replace:?} }}]");
        let (jam, quick) = ("fault=[{ kind = 'hopper-jam', turn = 1 }]", "referee.timeout=10s");
        let mut arguments =
            vec!["run", "games.toml", "--seed", "1", "--set", &patch, "--set", quick];
        if kind == "no-ball" {
            arguments.extend(["--set", jam]);
        }
        let run = &results(&arguments)["runs"][0];
        assert_eq!(run["violations"][0]["kind"], kind, "{find}: {}", run["violations"]);
    }
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn robots_written_without_sight_of_the_referee_get_the_right_verdicts() {
    for (robot, find, replace, status, text) in [
        ("noughts", "n <= 9", "n <= 9", 0, "PASS"),
        ("tasks", "start clock;", "start clock;", 0, "PASS"),
        ("noughts", "n <= 9", "n <= 3", 1, "never looked at b2, or at any cell"),
        (
            "noughts",
            "Light(S2)",
            "Light(S2, false)",
            1,
            "its sensor came over it, and it searched on",
        ),
        ("tasks", "if (won(1))", "if (b[1] == 1)", 1, "false-five"),
        ("tasks", "ColorFull(S2)", "ColorFull(S3)", 1, "timeout in turn 0"),
    ] {
        let patch = format!("firmware.patch=[{{ find = {find:?}, replace = {replace:?} }}]");
        let scenario = format!("{robot}.toml");
        let mut arguments = vec!["run", &scenario, "--set", &patch, "--set", "referee.timeout=15s"];
        if status == 1 {
            arguments.extend(["--set", "human.moves=a2,b2"]);
        }
        boardbench(ROBOTS, &arguments).assert_printed(status, text);
    }
}

// A press makes no difference to such a robot, so it used to pass.
#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn a_prompt_on_a_full_board_is_a_missed_draw() {
    let prompts = r#"{ find = "until (ButtonPressed(BTNCENTER, false));", replace = """
        TextOut(0, LCD_LINE2, "Your move"); until (ButtonPressed(BTNCENTER, false)); ClearScreen();""" }"#;
    let plays_on = "{ find = 'n <= 9', replace = 'n <= 10' }";
    let says_nothing = "{ find = 'TextOut(0, LCD_LINE1, end);', replace = '' }";
    for (change, status, text) in [(plays_on, 1, "missed-draw"), (says_nothing, 0, "PASS")] {
        let patch = format!("firmware.patch=[{prompts}, {change}]");
        let settings = [&patch, "referee.timeout=15s", "human.moves=b1,b2,a3,c3"];
        let mut arguments = vec!["run", "noughts.toml"];
        arguments.extend(settings.into_iter().flat_map(|setting| ["--set", setting]));
        boardbench(ROBOTS, &arguments).assert_printed(status, text);
    }
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn a_seed_gives_one_digest_and_a_recording_that_opens() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().to_str().unwrap();
    let digest = |more: &[&str]| {
        results(&[&["run", "first-turn.toml"], more].concat())["runs"][0]["digest"].clone()
    };
    assert_eq!(digest(&[]), digest(&["--record", place]));
    assert_ne!(digest(&[]), digest(&["--set", "firmware.define.MOVE_POWER=70"]));
    boardbench(&folder, &["view", "first-turn-seed1.bbrec", "--gif", "a.gif"])
        .assert_printed(0, "");
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn defines_includes_and_patches_reach_a_program_however_it_was_saved() {
    let main = "\u{feff}#include \"show.h\"\r\n#define N \\\r\n  20\r\ntask main() { show(N); Wait(99); }\r\n";
    let header = b"#ifndef SHOW\n#define SHOW\n#include \"show.h\"\nvoid show(int n) { NumOut(0, LCD_LINE1, n); }\n#endif";
    let folder = folder_with(&[("my robot.nxc", main.as_bytes()), ("lib/show.h", header)]);
    for (change, shown) in [
        ("", 20),
        ("firmware.define.N = '(40 + 2)'", 42),
        ("firmware.patch = [{ find = ', n)', replace = ', n + 1)' }]", 21),
    ] {
        let scenario =
            format!("{BRICK}\nfirmware.include = ['lib']\nexpect.lcd.0 = '{shown}'\n{change}");
        run(&folder, &scenario).assert_printed(0, "PASS");
    }
    run(&folder, BRICK).assert_printed(2, "my robot.nxc:1:");
    let typo = format!("{BRICK}\nfirmware.include = ['lib']\nfirmware.define.M = 1");
    run(&folder, &typo).assert_printed(2, "unknown macro `M`");
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn a_string_keeps_its_bytes() {
    let program = b"task main() { NumOut(0, LCD_LINE1, StrLen(\"\xe4\xf6\")); Wait(99); }";
    let folder = folder_with(&[("my robot.nxc", program)]);
    run(&folder, &format!("{BRICK}\nexpect.lcd.0 = '2'")).assert_printed(0, "PASS");
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn an_error_is_shown_at_its_line_and_a_failure_says_what_the_brick_did() {
    let macros = "#define ADD(a, b) a + b\nint z = ADD(1,\n2);\n/* a\nb */\n";
    for (program, status, text) in [
        (
            "task main() {\n  Wiat(1);\n}".to_owned(),
            2,
            "my robot.nxc:2:3: Undefined Identifier Wiat",
        ),
        (format!("{macros}task main() {{\n  Wiat(1);\n}}"), 2, "my robot.nxc:7:3:"),
        ("task main() {\n  Wait(2);\n  PlayTone(880);\n}".to_owned(), 2, "my robot.nxc:3:3:"),
        ("task main() { KeepAliveType p; SysCall(90, p); }".to_owned(), 2, "needs the enhanced"),
        ("#include \"part.h\"\ntask main() {}".to_owned(), 2, "part.h:2:"),
        (
            "task main() { float x = sin(1.0); }".to_owned(),
            2,
            "needs the enhanced NBC/NXC firmware",
        ),
        ("task main() { int a[3]; int i = 5; Wait(a[i]); }".to_owned(), 1, "\"File error!\""),
        ("task main() { PowerDown(); Wait(9000); }".to_owned(), 1, "the brick was switched off"),
    ] {
        let part: &[u8] = b"int q;\nvoid f() { q = nothing; }\n";
        let folder = folder_with(&[("my robot.nxc", program.as_bytes()), ("part.h", part)]);
        run(&folder, BRICK).assert_printed(status, text);
    }
}

#[test]
#[ignore = "needs nbc and Debian's nxt-firmware"]
fn a_compiled_program_runs_unless_it_is_for_the_enhanced_firmware() {
    let folder = folder_with(&[("a.nxc", b"task main() { OnFwd(OUT_A, 50); Wait(300); }")]);
    let scenario = "rig = 'brick'\nfirmware.program = 'a.rxe'\nexpect.motor.A.angle = '> 50'";
    for (flag, status, text) in
        [("-v=105", 0, "PASS"), ("-v=128", 0, "PASS"), ("-EF", 2, "without -EF")]
    {
        shell(folder.path(), &format!("nbc {flag} -sm- -O=a.rxe a.nxc"));
        run(&folder, scenario).assert_printed(status, text);
    }
}

#[test]
#[ignore = "needs gdb-multiarch"]
fn gdb_steps_through_an_image_and_the_run_then_goes_on() {
    let scenario = b"rig = 'gantry'\ngame.rule = 'none'\nfirmware.image = 'a.bin'\nstep = [{ wait = '50 ms' }]";
    let folder = folder_with(&[("a.bin", COUNTER), ("s.toml", scenario)]);
    let mut command = Command::new(BINARY);
    command.args(["run", "s.toml", "--gdb", "0"]).current_dir(&folder);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let note = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let (_, connect) = note.split_once(": ").unwrap();
    assert!(connect.starts_with("target remote 127.0.0.1:"), "{note}");
    let commands = ["set architecture armv4t", connect, "stepi 5", "print $r0", "detach"];
    let mut gdb = Command::new("gdb-multiarch");
    let session = gdb.arg("-batch").args(commands.iter().flat_map(|line| ["-ex", line])).output();
    assert!(String::from_utf8_lossy(&session.unwrap().stdout).contains("$1 = 3\n"));
    assert!(child.wait().unwrap().success());
}
