//! The `boardbench` command.

#![warn(
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "they panic at a closed pipe; use `print`"
)]

mod built_in;
mod commands;
mod error;
mod help;
mod output;
mod print;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
mod viewing;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{
    analyze, capture, completions, engine, exit_code, fit, init, matches, robotc, run, schema,
    serial, shrink, sweep, tune, view,
};

const EXAMPLES: &str = "\
Examples:
  boardbench run
  boardbench view built-in/gantry/whole-game.toml
  boardbench init my-robot
  boardbench run my-robot/scenarios --html results.html

Each command has examples under its own --help.";

/// Test firmware on a simulated LEGO NXT gomoku robot or LED Othello console.
#[derive(Parser)]
#[command(after_help = EXAMPLES, version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project, with a program, scenarios and a CI workflow
    Init(init::Args),
    /// Run scenarios, and check what they expect
    Run(run::Args),
    /// Watch a run in a window, debug it, or play it yourself
    View(view::Args),
    /// Find a small scenario that fails in the same way as a seed
    Shrink(shrink::Args),
    /// Try a grid of settings, and compare them on the same seeds
    Sweep(sweep::Args),
    /// Search for the best settings that still pass
    Tune(tune::Args),
    /// Print the schema with which an editor completes scenario files
    Schema(schema::Args),
    /// Serve a virtual brick: the simulated gantry on a serial port
    Brick(serial::brick::Args),
    /// Run firmware on a real NXT, over Bluetooth, and record it
    Drive(serial::drive::Args),
    /// List the serial ports
    #[command(after_help = serial::ports::EXAMPLES)]
    Ports,
    /// Run the built-in firmware in lockstep with another boardbench
    Controller(serial::controller::Args),
    /// Measure a real gantry's motors, pins and colours
    Identify(serial::identify::Args),
    /// Fit the model to those measurements, and write a hardware file
    Fit(fit::Args),
    /// Show what an eye would see of a logic trace of an LED matrix
    Capture(capture::Args),
    /// Compile a ROBOTC program, or run it on a bare brick
    #[command(subcommand)]
    Robotc(robotc::Command),
    /// Play as a gomoku engine, over the Gomocup protocol
    Engine(engine::Args),
    /// Play two gomoku engines against each other
    Match(matches::Args),
    /// Find the winner, the fouls and a forced win in a gomoku game
    Analyze(analyze::Args),
    /// Print the script with which a shell completes these commands
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches_from(engine::command_line());
    let result = match Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
    {
        Command::Init(args) => init::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Run(args) => run::run(&args),
        Command::View(args) => view::run(args),
        Command::Shrink(args) => shrink::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Brick(args) => serial::brick::run(&args),
        Command::Drive(args) => serial::drive::run(&args),
        Command::Ports => serial::ports::run(),
        Command::Controller(args) => serial::controller::run(&args),
        Command::Identify(args) => serial::identify::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Capture(args) => capture::run(&args),
        Command::Robotc(command) => robotc::run(&command),
        Command::Engine(args) => engine::run(&args),
        Command::Match(args) => matches::run(&args),
        Command::Analyze(args) => analyze::run(&args),
    };
    exit_code(result).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let help = help.replace("\\\n", "");
            let examples = help.lines().filter_map(|line| {
                line.find("boardbench ")
                    .filter(|_| line.starts_with("  "))
                    .map(|start| &line[start..])
            });
            let examples: Vec<_> = examples.collect();
            assert!(!examples.is_empty(), "{} has none", command.get_name());
            for example in examples {
                let words = shlex::split(example).unwrap().into_iter();
                let parsed =
                    Cli::try_parse_from(words.take_while(|word| word != ">" && word != "|"));
                assert_eq!(parsed.err().map(|error| error.to_string()), None, "{example}");
            }
        }
    }
}
