//! Does what a page says, in a folder of its own.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use super::{
    ROOT, fixtures,
    page::{Page, Step},
};

const REAL_BRICK: &str = "/dev/rfcomm0";

/// What a step needs besides Rust.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Nothing,
    /// It is a command of cargo's, so a script runs it.
    Cargo,
    Display,
    RealTime,
    Outside,
    /// It is in a tutorial, so it needs all the steps before it, and whatever those need.
    Tutorial,
}

impl Need {
    pub(crate) fn on(page: &Page, step: &Step) -> Self {
        let need = Self::of(step);
        if page.is_tutorial() && need != Self::Cargo { Self::Tutorial } else { need }
    }

    pub(crate) fn of(step: &Step) -> Self {
        let text = as_installed(step.text());
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if let Step::Output { .. } = step {
            Self::Nothing
        } else if text.starts_with("cargo ") {
            Self::Cargo
        } else if let Step::Program { name: Some(name), .. } = step {
            if name.ends_with(".c") { Self::Nothing } else { Self::Outside }
        } else if has(&[" view", "--view", "import nxt"]) && !has(&["--gif", "--help"]) {
            Self::Display
        } else if has(&[
            "nxc",
            "python3",
            " turn.toml",
            " console.toml",
            ".py\"",
            "examples/python",
            ".elf",
            "pbrain-figrid",
            "env time",
        ]) {
            Self::Outside
        } else if has(&[" identify.csv", &format!("--port {REAL_BRICK}")]) {
            Self::RealTime
        } else {
            Self::Nothing
        }
    }
}

/// A program that ends with the test.
struct Background(Child);

impl Background {
    /// Also returns the first line that it prints.
    fn start(mut command: Command) -> (Self, String) {
        let mut child = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let line = next_line(child.0.stdout.as_mut().unwrap());
        (child, line)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn next_line(from: impl Read) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, from).read_line(&mut line).unwrap();
    line.trim().to_owned()
}

pub(crate) struct Reader {
    // In the order in which they must end.
    brick: Option<Background>,
    screen: Option<(Background, String)>,
    home: TempDir,
    folder: PathBuf,
    /// A tutorial starts in an empty folder, and its commands run at their full size.
    is_tutorial: bool,
    /// What the commands have printed since the page last quoted them.
    printed: String,
}

impl Reader {
    pub(crate) fn new(need: Need) -> Self {
        let home = tempfile::tempdir().unwrap();
        let is_tutorial = need == Need::Tutorial;
        if !is_tutorial {
            let readme = Page::read(Path::new(ROOT).join("README.md"));
            let scenario = readme.steps.iter().find(|step| matches!(step, Step::Scenario { .. }));
            fixtures::lay_out(home.path(), scenario.unwrap().text());
        }
        let (folder, printed) = (home.path().into(), String::new());
        let mut reader = Self { brick: None, screen: None, folder, home, is_tutorial, printed };
        if need == Need::Display || is_tutorial {
            let server = "exec Xvfb -displayfd 1 -noreset -screen 0 1280x720x24";
            reader.screen = Some(Background::start(reader.shell(server)));
        }
        reader
    }

    pub(crate) fn follow(&mut self, step: &Step) {
        if !self.is_tutorial {
            for recipe in fixtures::recipes(step.text(), &self.folder).collect::<Vec<_>>() {
                self.run(recipe, &[0]);
            }
        }
        match step {
            Step::Scenario { name, text } => {
                let name = name.as_deref().unwrap_or("example.toml");
                let is_whole = text.starts_with("rig") || text.starts_with("extends");
                let rig = if is_whole { "" } else { "rig = 'gantry'\n" };
                fs::write(self.folder.join(name), format!("{rig}{text}")).unwrap();
                self.run(&format!("boardbench run {name}"), &[0]);
            }
            Step::Program { name: Some(name), text } => {
                fs::write(self.folder.join(name), text).unwrap();
            }
            Step::Program { name: None, text } => {
                fs::write(self.folder.join("example.py"), text.replace("/tmp/nxt", "./nxt"))
                    .unwrap();
                self.run("python3 example.py", &[0]);
            }
            Step::Output { text } => {
                let printed = std::mem::take(&mut self.printed);
                for line in text.lines().map(str::trim).filter(|line| *line != "...") {
                    assert!(printed.contains(line), "no {line:?} in:\n{printed}");
                }
            }
            Step::Command { line, is_for_figures } => {
                self.type_in(&as_installed(line), *is_for_figures)
            }
        }
    }

    fn type_in(&mut self, line: &str, is_for_figures: bool) {
        let (line, remark) = line.split_once(" # ").unwrap_or((line, ""));
        let line = line.trim().replace(REAL_BRICK, "nxt").replace("/tmp/nxt", "nxt");
        if line.contains("--port nxt") {
            self.serve("boardbench brick --pty nxt --set link.round_trip=4ms");
        }
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["cd", folder] => self.folder.push(folder),
            [_, "brick", _, _, ..] => self.serve(&line),
            [_, "drive", _, _, ..] => {
                // A game takes minutes, so it is left once the first ball is down.
                let (mut drive, mut event) = Background::start(
                    self.shell(&format!("exec timeout 60 {line} --events --no-trial")),
                );
                while !event.contains("ball-landed") {
                    event = next_line(drive.0.stdout.as_mut().unwrap());
                    assert_ne!(event, "", "{line}");
                }
            }
            [_, "view", ..] if self.screen.is_some() => {
                self.run(&format!("{line} --screenshot shot.png && rm shot.png"), &[0]);
            }
            _ if remark == "fails" => self.run(&line, &[1]),
            _ if self.is_tutorial => self.run(&line, &[0]),
            // Some figures count failures, and few seeds may miss what many would meet.
            _ if is_for_figures => self.run(&cut_down(&line), &[0, 1]),
            _ => self.run(&cut_down(&line), &[0]),
        }
    }

    /// In place of any brick so far, whose carriage may be anywhere.
    fn serve(&mut self, line: &str) {
        self.brick = None;
        let (brick, said) = Background::start(self.shell(&format!("rm -f nxt; exec {line} 2>&1")));
        assert!(self.folder.join("nxt").exists(), "{line}: {said}");
        self.brick = Some(brick);
    }

    fn run(&mut self, line: &str, statuses: &[i32]) {
        let output = self.shell(line).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let is_expected = output.status.code().is_some_and(|code| statuses.contains(&code));
        assert!(is_expected, "{line}: {}\n{said}", output.status);
        self.printed += &said;
    }

    fn shell(&self, line: &str) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_boardbench")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-e", "-c", line]).current_dir(&self.folder).stdin(Stdio::null());
        shell.env("PATH", format!("{}:{}", built.display(), env::var("PATH").unwrap()));
        shell.env("XDG_RUNTIME_DIR", self.home.path());
        if line.contains('~') {
            shell.env("HOME", self.home.path());
        }
        shell.envs(self.screen.iter().map(|(_, number)| ("DISPLAY", format!(":{number}"))));
        shell
    }
}

fn as_installed(line: &str) -> String {
    line.replace("cargo run --release -- ", "boardbench ")
}

/// With fewer seeds, games and runs. `scripts/figures` runs them all.
fn cut_down(line: &str) -> String {
    let mut words: Vec<_> = line.split(' ').map(str::to_owned).collect();
    let sizes = [("sweep", "--seeds", 2), ("match", "--games", 2), ("tune", "--runs", 200)];
    for (command, flag, _) in sizes {
        if words.get(1).is_some_and(|word| word == command) && !line.contains(flag) {
            words.extend([flag.to_owned(), "0".to_owned()]);
        }
    }
    for place in 1..words.len() {
        if let Some((_, _, size)) = sizes.iter().find(|(_, flag, _)| *flag == words[place - 1]) {
            let rest = words[place].trim_start_matches(|c: char| c.is_ascii_digit());
            words[place] = format!("{size}{rest}");
        }
    }
    words.join(" ")
}
