//! What every command does with a pipe, a closed pipe and a terminal.

use std::{
    fs, io,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::common::{BINARY, ROOT, folder_with};

const ESCAPE: u8 = 0x1b;
const FILES: [(&str, &str); 6] = [
    ("good.toml", "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e3']\n"),
    ("bad.toml", "extends = 'good.toml'\nexpect.scan.time.mean = '< 1 s'\n"),
    ("typo.toml", "rig = 'gantry'\nhardware.battery.voltag = '8 V'\n"),
    ("hello.c", "task main() { writeDebugStreamLine(\"hello\"); motor[motorA] = 50; }\n"),
    ("typo.c", "task main() { helo(); }\n"),
    ("log.csv", "time,surface,red,green,blue,blank\n0,white,400,400,400,20\n"),
];
const CAPTURE: &str = "capture stall.vcd --pins _pins.toml --until 50ms";
const GIF: &str = "view good.toml --until 200ms --gif";

fn folder() -> TempDir {
    let folder = folder_with(&FILES);
    for name in ["stall.vcd", "_pins.toml"] {
        let shipped = format!("{ROOT}/scenarios/console/traces/{name}");
        fs::copy(shipped, folder.path().join(name)).unwrap();
    }
    folder
}

fn command(folder: &TempDir, args: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(args.split(' ')).stdin(Stdio::null()).env("TERM", "xterm");
    command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
    command
}

/// Each command line, its exit status, and the files that it writes.
fn cases() -> Vec<(String, i32, &'static [&'static str])> {
    let cases: &[(&str, i32, &[&str])] = &[
        ("--help", 0, &[]),
        ("run --nonsense", 2, &[]),
        ("run typo.toml", 2, &[]),
        (
            "run bad.toml --events --json a.json --junit a.xml --html a.html --save-failures f",
            1,
            &["a.json", "a.xml", "a.html", "f/bad-seed1.toml"],
        ),
        ("run good.toml --junit - --html a.html --record r", 0, &["a.html", "r/good-seed1.bbrec"]),
        ("run good.toml --vcd - --json a.json", 0, &["a.json"]),
        ("run good.toml --html -", 0, &[]),
        ("view typo.toml", 2, &[]),
        ("sweep good.toml --vary firmware.set.x_power=70 --seeds 2 --csv a.csv", 0, &["a.csv"]),
        ("sweep good.toml --vary firmware.set.x_power=70 --seeds 2 --csv -", 0, &[]),
        ("tune good.toml --vary firmware.set.x_power=60,70 --json a.json", 0, &["a.json"]),
        ("fit log.csv --partial --json a.json", 0, &["_fitted.toml", "a.json"]),
        (&format!("{CAPTURE} --png a.png --json a.json"), 0, &["a.png", "a.json"]),
        ("robotc check hello.c typo.c", 2, &[]),
        ("robotc run hello.c --events --profile", 0, &[]),
        ("match random greedy --games 2 --move-time 1s --sgf a.sgf", 0, &["a.sgf"]),
        ("analyze --moves h8h9 --json a.json", 0, &["a.json"]),
    ];
    cases.iter().map(|&(args, status, files)| (args.to_owned(), status, files)).collect()
}

fn closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn closed_pipes_change_no_status_and_lose_no_file() {
    let pictures = [format!("{GIF} -"), format!("{CAPTURE} --png -")];
    for (args, status, files) in cases().into_iter().chain(pictures.map(|args| (args, 0, &[][..])))
    {
        let folder = folder();
        let ended = command(&folder, &args).stdout(closed_pipe()).stderr(closed_pipe()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{args}");
        for name in files {
            let size = fs::metadata(folder.path().join(name)).map_or(0, |file| file.len());
            assert!(size > 0, "{args}: {name}");
        }
    }
}

#[test]
fn a_pipe_gets_no_escape_codes() {
    for (args, status, _) in cases() {
        let output = command(&folder(), &args).output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        let text = String::from_utf8_lossy(&printed);
        assert_eq!(output.status.code(), Some(status), "{args}: {text}");
        assert!(!printed.is_empty() && !printed.contains(&ESCAPE), "{args}: {text}");
    }
}

#[test]
fn a_picture_in_a_pipe_is_the_same_as_in_a_file() {
    for args in [GIF.to_owned(), format!("{CAPTURE} --png")] {
        let folder = folder();
        let [_, piped] = ["picture", "-"]
            .map(|place| command(&folder, &format!("{args} {place}")).output().unwrap().stdout);
        assert!(piped == fs::read(folder.path().join("picture")).unwrap(), "{args}");
    }
}

/// Unlike a closed pipe, and like a terminal that has hung up, this device gives an error.
#[test]
#[cfg(target_os = "linux")]
fn a_message_that_cannot_be_written_is_no_panic_but_a_lost_report_is_an_error() {
    let (folder, full) = (folder(), || fs::File::create("/dev/full").unwrap());
    let noted = command(&folder, "run bad.toml --save-failures f").stderr(full()).output();
    assert_eq!(noted.unwrap().status.code(), Some(1));
    let lost = command(&folder, "run good.toml --json -").stdout(full()).output();
    assert_eq!(lost.unwrap().status.code(), Some(2));
}

#[test]
#[cfg(unix)]
fn a_named_pipe_gets_the_report_the_first_time_that_it_is_opened() {
    let folder = folder();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut running = command(&folder, "run good.toml --junit pipe");
    let mut child = running.stdout(Stdio::null()).spawn().unwrap();
    let report = fs::read_to_string(pipe).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(report.contains("</testsuites>"), "{report}");
}

#[cfg(unix)]
mod on_a_terminal {
    use std::{io::Read, time::Duration};

    use serialport::{SerialPort, TTYPort};

    use super::*;

    /// All that the command shows, on either stream.
    fn screen(mut command: Command) -> String {
        let (mut near, far) = TTYPort::pair().unwrap();
        let open = || fs::File::options().write(true).open(far.name().unwrap()).unwrap();
        let mut child = command.stdout(open()).stderr(open()).spawn().unwrap();
        near.set_timeout(Duration::from_millis(50)).unwrap();
        // The far end stays open, since a hang-up would take what is unread with it.
        let (mut shown, mut has_ended) = (Vec::new(), false);
        while !has_ended {
            has_ended = child.try_wait().unwrap().is_some();
            near.read_to_end(&mut shown).expect_err("only a pause ends the reading");
        }
        child.wait().unwrap();
        String::from_utf8(shown).unwrap()
    }

    /// A progress bar moves the cursor with other codes, which `NO_COLOR` leaves alone.
    fn has_style(text: &str) -> bool {
        let mut codes = text.split("\x1b[").skip(1);
        codes.any(|code| {
            code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
        })
    }

    #[test]
    fn there_is_colour_unless_no_color_is_set() {
        let folder = folder();
        for (args, words) in [
            ("--help", "Usage:"),
            ("run --nonsense", "unexpected argument"),
            ("run bad.toml", "FAIL"),
            ("run typo.toml", "voltag"),
            ("view typo.toml", "voltag"),
            ("robotc check typo.c", "helo"),
            ("sweep good.toml --vary firmware.set.x_power=70 --seeds 2", "x_power"),
        ] {
            let coloured = screen(command(&folder, args));
            assert!(coloured.contains(words) && has_style(&coloured), "{args}: {coloured}");
            let mut plain = command(&folder, args);
            plain.env("NO_COLOR", "1");
            let plain = screen(plain);
            assert!(plain.contains(words) && !has_style(&plain), "{args}: {plain}");
        }
    }
}
