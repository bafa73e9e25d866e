//! The window, on a display of its own.
#![cfg(all(feature = "viewer", target_os = "linux"))]

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{BINARY, command, folder_with};

/// This is no speed requirement. It only makes a broken window fail instead of hanging.
const PATIENCE: Duration = Duration::from_secs(180);
const GANTRY: &str = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['g7', 'c6']";

/// A program that ends with the test, and the lines that it prints.
struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (out, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn wait_for(&self, text: &str) -> String {
        let found = std::iter::from_fn(|| self.1.recv_timeout(PATIENCE).ok())
            .find(|line| line.contains(text));
        found.unwrap_or_else(|| panic!("no line with {text:?}"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

struct Desktop {
    folder: TempDir,
    display: String,
    _server: Running,
}

impl Desktop {
    fn with(scenario: &str) -> Self {
        let server = Running::start(Command::new("Xvfb").args([
            "-displayfd",
            "1",
            "-noreset",
            "-screen",
            "0",
            "1920x1080x24",
        ]));
        Self {
            folder: folder_with(&[("a.toml", scenario)]),
            display: format!(":{}", server.wait_for("")),
            _server: server,
        }
    }

    fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .args(args.split(' '));
        command
    }

    fn view(&self, args: &str) -> Running {
        Running::start(&mut self.command(BINARY, &format!("view --events {args}")))
    }

    fn xdotool(&self, args: &str) {
        assert!(self.command("xdotool", args).status().unwrap().success(), "{args}");
    }

    fn click(&self, [x, y]: [usize; 2]) {
        self.xdotool(&format!("mousemove {x} {y} sleep 1 click 1 sleep 1"));
    }

    fn focus(&self) {
        self.xdotool("search --sync --onlyvisible --name boardbench windowfocus --sync");
    }

    fn screenshot(&self, args: &str) -> Screenshot {
        assert!(self.view(&format!("{args} --screenshot shot.png")).0.wait().unwrap().success());
        Screenshot::read(&self.folder.path().join("shot.png"))
    }

    fn run(&self, args: &str) -> Value {
        command(&self.folder, &format!("run --json - {args}")).first_run()
    }
}

struct Screenshot {
    size: [usize; 2],
    pixels: Vec<u8>,
}

/// Left, top, right and bottom.
type Area = [usize; 4];

impl Screenshot {
    fn read(path: &Path) -> Self {
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        Self { size: [frame.width as usize, frame.height as usize], pixels }
    }

    fn at(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        self.pixels.as_chunks().0[y * self.size[0] + x]
    }

    /// The rows and columns, between these fractions of the width, that have much of a colour.
    fn find(&self, [left, right]: [f32; 2], least: usize, is_it: impl Fn([u8; 3]) -> bool) -> Area {
        let (columns, rows) = (
            (left * self.size[0] as f32) as usize..(right * self.size[0] as f32) as usize,
            0..self.size[1] * 4 / 5,
        );
        let xs: Vec<_> = columns
            .clone()
            .filter(|&x| rows.clone().filter(|&y| is_it(self.at([x, y]))).count() > least)
            .collect();
        let ys: Vec<_> = rows
            .filter(|&y| columns.clone().filter(|&x| is_it(self.at([x, y]))).count() > least)
            .collect();
        [xs[0], ys[0], xs[xs.len() - 1], ys[ys.len() - 1]]
    }

    fn board(&self) -> Area {
        self.find([0.0, 0.42], 150, |pixel| pixel.iter().all(|&channel| channel > 200))
    }

    /// The eight lines of the matrix that lies between these fractions of the width.
    fn matrix(&self, between: [f32; 2]) -> String {
        let face = self.find(between, 40, |pixel| pixel == [10, 10, 12]);
        let mark = |dot: usize| match self
            .at(within(face, [dot % 8, dot / 8].map(|n| (n as f32 + 0.7) / 8.4)))
        {
            [0..70, 0..70, _] => '.',
            [red, green, _] if green < red / 2 => 'R',
            [red, green, _] if green > red => 'G',
            _ => 'O',
        };
        (0..8)
            .map(|row| (8 * row..8 * row + 8).map(mark).collect::<String>())
            .collect::<Vec<_>>()
            .join("/")
    }
}

fn within([left, top, right, bottom]: Area, [x, y]: [f32; 2]) -> [usize; 2] {
    [left + ((right - left) as f32 * x) as usize, top + ((bottom - top) as f32 * y) as usize]
}

/// A little below and right of its middle, clear of a stone's number.
fn in_cell(board: Area, cell: &str) -> [usize; 2] {
    let (column, row) = (f32::from(cell.as_bytes()[0] - b'a'), cell[1..].parse::<f32>().unwrap());
    within(board, [(column + 0.7) / 10.0, (10.7 - row) / 10.0])
}

#[test]
fn with_no_display_it_points_to_the_html_report() {
    for display in ["", ":4711"] {
        let output = Command::new(BINARY).arg("view").env("DISPLAY", display).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2)
                && said.contains("run --html")
                && !said.contains("panic"),
            "{said}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_adapter_it_points_to_the_html_report() {
    let desktop = Desktop::with("");
    let mut command = desktop.command(BINARY, "view");
    let said =
        String::from_utf8(command.env("VK_ICD_FILENAMES", "none.json").output().unwrap().stderr)
            .unwrap();
    assert!(
        said.contains("no graphics adapter")
            && said.contains("run --html")
            && !said.contains("panic"),
        "{said}"
    );
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_screenshot_of_a_recording_has_each_stone_in_its_cell_at_either_size() {
    let desktop = Desktop::with(GANTRY);
    let run = desktop.run("a.toml --record .");
    fs::remove_file(desktop.folder.path().join("a.toml")).unwrap();
    let moves =
        run["moves"].as_array().unwrap().iter().map(|cell| cell.as_str().unwrap().to_owned());
    let wanted: BTreeMap<_, _> = moves.zip(["red", "green"].into_iter().cycle()).collect();
    for size in [[1280, 720], [1920, 1080]] {
        let shot = desktop.screenshot(&format!("a-seed1.bbrec --size {}x{}", size[0], size[1]));
        let (board, cells) = (
            shot.board(),
            ('a'..='j').flat_map(|column| (3..=10).map(move |row| format!("{column}{row}"))),
        );
        let stones = cells.filter_map(|cell| match shot.at(in_cell(board, &cell)) {
            [180..=255, 0..80, 0..80] => Some((cell, "red")),
            [0..80, 130..=255, 0..110] => Some((cell, "green")),
            _ => None,
        });
        assert_eq!(
            (shot.size, &stones.collect::<BTreeMap<_, _>>(), wanted.len()),
            (size, &wanted, 5)
        );
    }
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_screenshot_has_the_picture_beside_the_one_row_that_is_lit() {
    let desktop = Desktop::with("rig = 'console'\nstep = [{ wait = '1 s' }]");
    let picture = desktop.run("a.toml")["picture"].take();
    let lines: Vec<_> =
        picture.as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let shot = desktop.screenshot("a.toml --at 802.5ms");
    assert_eq!(shot.matrix([0.0, 0.3]), lines.join("/"));
    assert_eq!(shot.matrix([0.3, 0.6]), format!("......../{}{}", lines[1], "/........".repeat(6)));
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_viewed_run_has_the_headless_runs_digest_and_a_saved_file_runs_again() {
    let desktop = Desktop::with("rig = 'gantry'\nseed = 3");
    let digest = || format!("digest {}", desktop.run("a.toml")["digest"].as_str().unwrap());
    let window = desktop.view("a.toml");
    assert_eq!(window.wait_for("digest "), digest());
    fs::write(desktop.folder.path().join("a.toml"), "rig = 'console'\nseed = 3").unwrap();
    assert_eq!(window.wait_for("digest "), digest());
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn a_clicked_move_gets_the_robots_reply_and_is_saved_as_a_scenario() {
    let desktop = Desktop::with(GANTRY);
    let (board, reply) =
        (desktop.screenshot("a.toml --at 0s").board(), desktop.run("a.toml")["moves"][2].take());
    let window = desktop.view("a.toml --play --speed 10");
    window.wait_for("human-turn");
    desktop.focus();
    desktop.click(in_cell(board, "g7"));
    window.wait_for("stone-placed g7");
    desktop.xdotool("key Return");
    window.wait_for("stone-seen g7");
    window.wait_for(&format!("ball-landed {},", reply.as_str().unwrap()));

    // The Save menu is in the top right corner, and the scenario is its first entry.
    desktop.click([1248, 17]);
    desktop.click([1180, 45]);
    // Keys are handled in order, so once this one has been, the file is there.
    desktop.xdotool("key Return");
    window.wait_for("pressed button");
    let repeated = desktop.run("a-take1.toml");
    assert_eq!((&repeated["passed"], &repeated["moves"][2]), (&Value::Bool(true), &reply));
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn the_arrow_keys_and_enter_play_othello() {
    let desktop = Desktop::with("rig = 'console'");
    let window = desktop.view("a.toml --play");
    window.wait_for("picture-changed");
    desktop.focus();
    for (key, event) in [
        ("Return", "picture-changed"),
        ("Return", "human-turn"),
        ("Up", "cursor-seen d3"),
        ("Return", "move-played red d3"),
    ] {
        desktop.xdotool(&format!("key {key}"));
        window.wait_for(event);
    }
    assert!(window.wait_for("move-played").contains("green"));
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn the_window_on_a_virtual_brick_leaves_it_serving_and_its_clients_run_can_be_viewed() {
    let desktop = Desktop::with("");
    let program = "task main() { motor[motorB] = 40; wait1Msec(2000); }";
    fs::write(desktop.folder.path().join("robot.c"), program).unwrap();
    let brick = Running::start(&mut desktop.command(BINARY, "brick --pty nxt --view --events"));
    desktop.focus();
    let drive = desktop.command(BINARY, "drive robot.c --port nxt --no-trial").status();
    assert!(drive.unwrap().success());
    brick.wait_for("pin-reached");
    let [left, top, right, bottom] = desktop.screenshot("drive-1.bbrec").board();
    assert!(right - left > 200 && bottom - top > 200);
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn stepping_back_finds_the_variables_that_were_there_on_the_way() {
    const PROGRAM: &str = "int total;\n\
        int twice(int n) {\n  int result = n * 2;\n  return result;\n}\n\
        task main() {\n  for (int i = 1; i <= 3; i++) {\n    motor[motorB] = 20 * i;\n\
        wait1Msec(300);\n    total += twice(i) + nMotorEncoder[motorB];\n  }\n}";
    let desktop = Desktop::with("rig = 'gantry'\ngame.rule = 'none'\nfirmware.program = 'robot.c'");
    fs::write(desktop.folder.path().join("robot.c"), PROGRAM).unwrap();
    let window = desktop.view("a.toml --at 100ms");
    let digest = format!("digest {}", desktop.run("a.toml")["digest"].as_str().unwrap());
    assert_eq!(window.wait_for("digest "), digest);
    desktop.focus();
    let stop = |keys: &str| {
        desktop.xdotool(keys);
        window.wait_for("stopped at")
    };
    assert!(stop("key d sleep 2 key n").contains("robot.c:10 in main: i = 1; total = 0"));
    let mut stops = vec![stop("key b sleep 2 key c")];
    stops.extend((0..6).map(|_| stop("key s")));
    assert!(stops[0].contains("robot.c:10 in main: i = 2;"), "{stops:?}");
    assert!(stops[2].contains("robot.c:4 in twice: n = 2; result = 4;"), "{stops:?}");
    assert!(stops[6].contains("robot.c:10 in main: i = 3;"), "{stops:?}");

    desktop.xdotool("keydown shift sleep 1");
    for earlier in stops.iter().rev().skip(1) {
        assert_eq!(&stop("key s"), earlier);
    }
    assert!(stop("key c").contains("robot.c:10 in main: i = 1; total = 0"));
    // Playing stops at the breakpoint too.
    assert_eq!(stop("keyup shift sleep 1 key space"), stops[0]);
}
