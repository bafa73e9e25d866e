//! The `robotc` commands.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use boardbench_brick::BrickBench;
use boardbench_config::ScenarioError;
use boardbench_core::{Bench, Event, EventKind};
use boardbench_hal::{Instant, nxt::Button};
use boardbench_nxt::RobotC;
use boardbench_report as report;
use boardbench_robotc::{CompileError, OptionIndex, Options, Program, Timing, compile};
use boardbench_units::{Time, within};

use super::{Status, flags::ValueError};
use crate::{
    built_in,
    error::{Error, Result},
    print::{self, note},
};

const EXAMPLES: &str = "\
Examples:
  boardbench robotc check robot.c
  boardbench robotc run hello.c";

const CHECK_EXAMPLES: &str = "\
Exit status: 0 every program compiles, perhaps with warnings; 2 one does not.

Examples:
  boardbench robotc check robot.c
  boardbench robotc check robot.c menu.c --define DEBUG
  boardbench robotc check robot.c -I drivers/include";

const RUN_EXAMPLES: &str = "\
Exit status: 0 it ended or reached the time limit; 1 it raised an exception, or the brick
switched itself off; 2 it does not compile.

Examples:
  boardbench robotc run hello.c
  boardbench robotc run menu.c --press enter@2s --time-limit 10s --events
  boardbench robotc run robot.c --set power=70 --profile";

#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub(crate) enum Command {
    /// Compile programs, and report their errors and warnings
    #[command(after_help = CHECK_EXAMPLES)]
    Check {
        /// The programs
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Run a program on a bare brick, which has three free motors; its debug stream goes to standard output
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunArgs),
}

#[derive(clap::Args)]
pub(crate) struct Overrides {
    /// Also look in this folder for the files of #include; may be repeated
    #[arg(long, short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro; may be repeated
    #[arg(long, short = 'D', value_name = "NAME[=TEXT]")]
    define: Vec<String>,
    /// Give a global or a constant another initial value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// The program
    file: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Stop after this much simulated time
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = simulated_time)]
    time_limit: Duration,
    /// The time that one opcode takes [default: 10us]
    #[arg(long, value_name = "TIME", value_parser = |text: &str| time(text, 1e-6..=1e-3))]
    opcode_time: Option<Duration>,
    /// How long the brick stays on with no alive() and no key press; 0 is for ever [default: 10min]
    #[arg(long, value_name = "TIME", value_parser = simulated_time)]
    power_down_delay: Option<Duration>,
    /// Press enter, left, right or exit for 200 ms at that time; may be repeated
    #[arg(long, value_name = "KEY@TIME", value_parser = press)]
    press: Vec<(Button, Instant)>,
    /// The seed of `random`
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print motor commands, screen changes and sounds on standard error
    #[arg(long)]
    events: bool,
    /// Print the time spent in each function on standard error
    #[arg(long)]
    profile: bool,
}

fn assignment(text: &str) -> Result<(String, String), ValueError> {
    let (name, value) = text.split_once('=').ok_or(ValueError::Expected("NAME=VALUE"))?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn time(text: &str, seconds: RangeInclusive<f64>) -> Result<Duration, ValueError> {
    let time = text.parse::<Time>().map_err(ValueError::Time)?;
    within("", time, seconds)?;
    Ok(time.duration())
}

fn simulated_time(text: &str) -> Result<Duration, ValueError> {
    time(text, 0.0..=24.0 * 3600.0)
}

fn press(text: &str) -> Result<(Button, Instant), ValueError> {
    let (name, at) =
        text.split_once('@').ok_or(ValueError::Expected("KEY@TIME, such as enter@2s"))?;
    let key =
        serde_json::from_value(name.to_lowercase().into()).map_err(|_| ValueError::UnknownKey)?;
    Ok((key, Instant::START + simulated_time(at)?))
}

pub(crate) fn run(command: &Command) -> Result<Status> {
    match command {
        Command::Check { files, overrides } => {
            let programs: Vec<_> = files.iter().map(|file| overrides.compile(file)).collect();
            let mut status = Status::Success;
            for (file, program) in files.iter().zip(&programs) {
                match program {
                    Some(program) if overrides.check_used(file, program, &programs) => {
                        print::to_stdout(|out| writeln!(out, "{}: compiles", file.display()))?
                    }
                    _ => status = Status::BadInput,
                }
            }
            Ok(status)
        }
        Command::Run(args) => match args.overrides.compile(&args.file) {
            Some(program) if args.overrides.check_used(&args.file, &program, &[]) => {
                args.run(&program)
            }
            _ => Ok(Status::BadInput),
        },
    }
}

impl Overrides {
    /// Compiles a program, and prints its error or its warnings.
    fn compile(&self, file: &Path) -> Option<Program> {
        if file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("nxc")) {
            note!(
                "error: {} is NXC, and not ROBOTC; to run it, name it as a scenario's `firmware.program`",
                file.display()
            );
            return None;
        }
        let mut options = Options::default();
        options.embedded = Some(built_in::read);
        options.lint = true;
        options.include.clone_from(&self.include);
        options.sets.clone_from(&self.set);
        options.defines.extend(
            self.define
                .iter()
                .map(|text| assignment(text).unwrap_or((text.clone(), "1".to_owned()))),
        );
        let program = compile(file, &options)
            .map_err(|error| note!("{}", report::error(&self.locate(file, error))))
            .ok()?;
        for warning in program.warnings() {
            note!("warning: {warning}");
        }
        Some(program)
    }

    /// Prints an error and returns false if some `--define` or `--set` is used neither by this
    /// program nor by any of `all`.
    fn check_used(&self, file: &Path, program: &Program, all: &[Option<Program>]) -> bool {
        let is_unused_by_all = |unused: &&CompileError| {
            let is_same = |other: &CompileError| other.option == unused.option;
            all.iter().flatten().all(|program| program.unused_options().iter().any(is_same))
        };
        let Some(unused) = program.unused_options().iter().find(is_unused_by_all) else {
            return true;
        };
        note!("{}", report::error(&self.locate(file, unused.clone())));
        false
    }

    /// Converts a compile error. One with no source line to quote names its flag, or else its file.
    fn locate(&self, file: &Path, mut error: CompileError) -> ScenarioError {
        let flag = match error.option {
            Some(OptionIndex::Define(index)) => format!(", --define {}", self.define[index]),
            Some(OptionIndex::Include(index)) => format!(", -I {}", self.include[index].display()),
            Some(OptionIndex::Set(index)) => format!(", --set {}", self.set[index].0),
            _ => String::new(),
        };
        let file = file.display();
        if error.location.is_none() && !error.is_unreadable {
            error.message = format!("{file}{flag}: {}", error.message);
        }
        boardbench_nxt::compile_error(&error)
    }
}

impl RunArgs {
    fn run(&self, program: &Program) -> Result<Status> {
        let mut timing = Timing::default();
        timing.opcode = self.opcode_time.unwrap_or(timing.opcode);
        if let Some(delay) = self.power_down_delay {
            timing.power_down_delay = (!delay.is_zero()).then_some(delay);
        }
        let firmware = RobotC::new(program.clone(), timing, "`--power-down-delay 0`");
        let mut brick = BrickBench::new(&firmware, self.seed);
        for &(key, time) in &self.press {
            brick.press_at(key, time, None);
        }

        let mut out = io::stdout().lock();
        let mut show = |event: Event| match &event.kind {
            EventKind::Print { text } => out.write_all(text.as_bytes()),
            EventKind::Motor { .. } | EventKind::Lcd { .. } | EventKind::Sound { .. }
                if self.events =>
            {
                note!("{event}");
                Ok(())
            }
            _ => Ok(()),
        };
        // Once nobody is reading, as after `head`, there is no reason to go on.
        let (limit, mut written, mut events) =
            (Instant::START + self.time_limit, Ok(()), Vec::new());
        while written.is_ok() && brick.now() < limit && !brick.is_over() {
            brick.advance(limit);
            brick.take_events(&mut events);
            written = events.drain(..).try_for_each(&mut show);
        }
        if let Err(error) = written.and_then(|()| out.flush())
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            return Err(Error::DebugStream(error));
        }
        print::to_stderr(|out| self.summarise(out, &brick));
        Ok(if brick.record().violations.is_empty() { Status::Success } else { Status::Failed })
    }

    fn summarise(&self, out: &mut dyn Write, brick: &BrickBench) -> io::Result<()> {
        let (time, record) = (brick.now(), brick.record());
        match record.violations.first() {
            Some(fault) => writeln!(out, "error: exception at {time}: {}", fault.message)?,
            None if brick.is_over() => writeln!(out, "the program ended at {time}")?,
            None if time - Instant::START < self.time_limit => return Ok(()),
            None => writeln!(
                out,
                "the program was still running at the time limit, {time}; --time-limit changes it"
            )?,
        }
        if brick.angles() != [0; 3] {
            let [a, b, c] = brick.angles();
            writeln!(out, "motors: A {a}, B {b}, C {c} degrees")?;
        }
        write!(out, "{}", brick.board_text())?;
        report::profile(out, record.functions.iter().filter(|_| self.profile))
    }
}
