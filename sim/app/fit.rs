//! The `fit` command.

use std::{io, path::PathBuf};

use boardbench_harness::fitting::Fit;

use crate::{
    Status, output,
    report::tuning::{self, Reports},
    serial,
};

const EXAMPLES: &str = "\
Examples:
  boardbench fit identify.csv
  boardbench fit sheet.csv --base my.toml --out _my-gantry.toml --html fit.html

Exit status: 0 the file was written; 2 the log could not be read, or cannot determine the figures.";

/// Starts each hardware file. Only a file that starts so is ever replaced.
const MARK: &str = "# Written by `boardbench fit`";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A CSV file from `identify`, from identify.c, or from a spreadsheet
    log: PathBuf,
    /// A scenario with what else is known of the machine [default: the usual gantry]
    #[arg(long, value_name = "SCENARIO")]
    base: Option<PathBuf>,
    /// Set any dotted key of that scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Write the hardware file there
    #[arg(long, value_name = "FILE", default_value = "_fitted.toml")]
    out: PathBuf,
    /// Write what the log determines, even if that is not all that it has columns for
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    reports: Reports,
}

pub(crate) fn run(args: &Args) -> io::Result<Status> {
    let base = serial::gantry(args.base.as_deref(), &args.set, None)?;
    let inputs = [base.files(), vec![args.log.clone()]].concat();
    output::check_settings_file(&args.out, &inputs, MARK)?;
    let places = args.reports.open(&None, &inputs)?;
    let fit = Fit::of(&args.log, &base).map_err(io::Error::other)?;
    let has_any = !fit.colours.is_empty()
        || fit.axes.iter().any(|axis| axis.motor.is_some() || axis.pins.is_some());
    if !(has_any && (args.partial || fit.undetermined.is_empty())) {
        let causes = String::from_iter(fit.undetermined.iter().map(|why| format!("\n  {why}")));
        let rest = if has_any { "\n--partial writes the rest" } else { "" };
        return Err(io::Error::other(format!(
            "{} cannot determine the figures{causes}{rest}",
            fit.log
        )));
    }
    let title = format!("{MARK} from {}.", fit.log);
    output::write_settings_file(&args.out, &title, &[], &fit.hardware_file())?;
    places.write(&fit, &tuning::fit(&fit, &args.out))?;
    Ok(Status::AllHeld)
}
