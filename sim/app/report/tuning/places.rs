//! The flags that say where such a report goes.

use std::{io, path::PathBuf};

use serde::Serialize;

use super::Document;
use crate::{
    output::{self, Destination, Kind},
    print, report,
};

#[derive(clap::Args)]
pub(crate) struct Reports {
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

pub(crate) struct Places {
    json: Option<Destination>,
    html: Option<Destination>,
    png: Option<Destination>,
    /// Only a sweep has one, and writes it itself.
    pub csv: Option<Destination>,
}

impl Reports {
    pub(crate) fn open(
        &self,
        json: Kind,
        csv: &Option<PathBuf>,
        inputs: &[PathBuf],
    ) -> io::Result<Places> {
        let flags = [
            (json, &self.json),
            (Kind::HTML, &self.html),
            (Kind::PNG, &self.png),
            (Kind::CSV, csv),
        ];
        let [json, html, png, csv] = Destination::open_all(flags, inputs)?;
        Ok(Places { json, html, png, csv })
    }
}

impl Places {
    pub(crate) fn write(&self, results: &impl Serialize, document: &Document) -> io::Result<()> {
        let Self { json, html, png, csv } = self;
        let is_shown = ![json, html, png, csv].into_iter().flatten().any(Destination::is_standard);
        output::all_written([
            is_shown.then(|| print::to_stdout(|out| document.terminal(out))),
            json.as_ref().map(|place| place.write(|out| report::json(out, results))),
            html.as_ref().map(|place| place.write(|out| document.html(out))),
            png.as_ref().map(|place| place.write(|out| document.png(out))),
        ])
    }
}
