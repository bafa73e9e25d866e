//! Results and errors, for people and for CI.

mod analysis;
mod baseline;
mod capture;
mod error;
mod failure;
mod html;
mod junit;
mod matches;
mod profile;
mod repeat;
mod template;
mod terminal;
mod tracing;
pub mod tuning;

use std::io::{self, Write};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme};
use serde::Serialize;

pub use analysis::{Analysis, RuleSource, side_name};
pub use capture::capture;
pub use error::ReportError;
pub use html::{FirstFailures, html};
pub use junit::junit;
pub use matches::{match_summary, match_warnings};
pub use profile::profile;
pub use repeat::RepeatCommand;
pub use terminal::{Detail, terminal};

/// Renders an error with the text that it points at. `anstream` removes the colour where it is
/// unwanted.
pub fn error(error: &dyn Diagnostic) -> String {
    let mut theme = GraphicalTheme::unicode();
    theme.characters.error = "error:".to_owned();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut text = String::new();
    handler.render_report(&mut text, error).map_or_else(|_| error.to_string(), |()| text)
}

/// Writes results as one line of JSON.
pub fn json(out: &mut dyn Write, results: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, results)?;
    writeln!(out)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
