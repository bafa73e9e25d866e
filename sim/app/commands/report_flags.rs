//! The output flags that `sweep`, `tune` and `fit` share.

use std::path::PathBuf;

use serde::Serialize;

use boardbench_report::{self as report, tuning::Document};

use crate::{
    error::Result,
    output::{self, Destination, Kind},
    print,
};

#[derive(clap::Args)]
pub(crate) struct ReportFlags {
    /// Write the results as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as one web page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write that page's charts as one PNG picture
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

pub(crate) struct Destinations {
    json: Option<Destination>,
    html: Option<Destination>,
    png: Option<Destination>,
    /// Only `sweep` has a CSV output, and it writes that itself.
    pub csv: Option<Destination>,
}

impl ReportFlags {
    pub(crate) fn open(
        &self,
        json: Kind,
        csv: &Option<PathBuf>,
        inputs: &[PathBuf],
    ) -> Result<Destinations> {
        let flags = [
            (json, &self.json),
            (Kind::HTML, &self.html),
            (Kind::PNG, &self.png),
            (Kind::CSV, csv),
        ];
        let [json, html, png, csv] = Destination::open_all(flags, inputs)?;
        Ok(Destinations { json, html, png, csv })
    }
}

impl Destinations {
    pub(crate) fn write(&self, results: &impl Serialize, document: &Document) -> Result<()> {
        let Self { json, html, png, csv } = self;
        let is_shown = ![json, html, png, csv].into_iter().flatten().any(Destination::is_stdout);
        output::all_written([
            is_shown.then(|| print::to_stdout(|out| document.terminal(out))),
            json.as_ref().map(|destination| destination.write(|out| report::json(out, results))),
            html.as_ref().map(|destination| destination.write(|out| document.html(out))),
            png.as_ref().map(|destination| destination.write(|out| document.png(out))),
        ])
    }
}
