//! The `fit` command.

use std::{
    fs,
    path::{Path, PathBuf},
};

use boardbench_gantry::fitting::Fit;
use boardbench_report::tuning;

use super::{Status, report_flags::ReportFlags, serial};
use crate::{
    error::{Error, Result},
    output::{self, Existing, Kind, Measurements},
    print::note,
};

const EXAMPLES: &str = "\
Examples:
  boardbench fit identify.csv
  boardbench fit sheet.csv --base my.toml --out _my-gantry.toml --html fit.html

Exit status: 0 the file was written; 2 the log could not be read, or cannot determine the figures.";

/// The first line of each hardware file. Only a file that has it is ever changed.
const MARK: &str = "# Written by `boardbench fit`";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A CSV file from `identify`, from identify.c, or from a spreadsheet
    log: PathBuf,
    /// A scenario with what else is known of the machine [default: an earlier --out, or the default
    /// gantry]
    #[arg(long, value_name = "SCENARIO")]
    base: Option<PathBuf>,
    /// Set any dotted key of that scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Write the hardware file there; an earlier one keeps its other figures, and your changes
    #[arg(long, value_name = "FILE", default_value = "_fitted.toml")]
    out: PathBuf,
    /// Write what the log determines, even if that is not all that it has columns for
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    output::check_settings_file(&args.out, &[], MARK)?;
    let earlier = Some(args.out.as_path()).filter(|out| out.exists());
    let base = serial::load_gantry(args.base.as_deref().or(earlier), &args.set, None)?;
    let inputs = [base.files(), vec![args.log.clone()]].concat();
    let destinations = args.reports.open(Kind::FIT, &None, &inputs)?;
    let fit = Fit::of(&args.log, &base)?;
    let has_any = !fit.colours.is_empty()
        || fit.axes.iter().any(|axis| axis.motor.is_some() || axis.pins.is_some());
    if !(has_any && (args.partial || fit.undetermined.is_empty())) {
        return Err(Error::Undetermined {
            log: fit.log,
            causes: fit.undetermined,
            is_partial: has_any,
        });
    }
    let saved = save(&fit, &args.out);
    let file = saved.is_ok().then_some(args.out.as_path());
    output::all_written([Some(saved), Some(destinations.write(&fit, &tuning::fit(&fit, file)))])?;
    Ok(Status::Success)
}

fn save(fit: &Fit, out: &Path) -> Result<()> {
    let (heading, old) = if out.exists() {
        let bytes = fs::read(out).map_err(|error| Error::cannot_write(out, error))?;
        (String::new(), boardbench_config::decode(&bytes).into_owned())
    } else {
        let advice =
            "# A later fit brings these figures up to date, but keeps any that you have changed.";
        (output::heading(&[&format!("{MARK} from {}.", fit.log), advice]), String::new())
    };
    let Measurements { file, kept } = Measurements::merge(&old, &fit.hardware_file())?;
    output::write_atomic(out, format!("{heading}{file}").as_bytes(), Existing::BackUp)?;
    for line in kept {
        note!("warning: {line}");
    }
    Ok(())
}
