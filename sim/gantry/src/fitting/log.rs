//! Reading a log of measurements, from `identify` or from a spreadsheet.

use std::path::Path;

use boardbench_config::{Files, decode, stored};
use boardbench_core::Axis;

use super::{
    columns::{Header, Row},
    error::{LogError, RowError},
    median,
};
use crate::machine::GantrySettings;

/// The largest log, and the longest time that one may span.
const BYTES_MAX: u64 = 16 << 20;
const SECONDS_MAX: f64 = 1800.0;

/// The start of every log that we write. The format's number follows it.
pub(super) const SIGNATURE: &str = "# boardbench log";
pub(super) const FORMAT: u32 = 1;

pub(super) struct Log {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
}

impl Log {
    pub(super) fn read(path: &Path, hardware: &GantrySettings) -> Result<Self, LogError> {
        let bytes = Files::Disk.read(path, BYTES_MAX)?;
        if bytes.starts_with(b"PK") || bytes.starts_with(b"\xD0\xCF") {
            return Err(LogError::Workbook);
        }

        Self::parse(&decode(&bytes), hardware)
    }

    fn parse(text: &str, hardware: &GantrySettings) -> Result<Self, LogError> {
        let stated = text
            .split_once(SIGNATURE)
            .and_then(|(_, rest)| rest.trim_start().split(|c: char| !c.is_ascii_digit()).next());
        if let Some(format) = stated.and_then(|digits| digits.parse().ok()) {
            stored::check_format(format, FORMAT)?;
        }
        let is_comment = |line: &str| {
            let line = line.trim_start_matches([' ', '\t', '"', ',', ';']);
            line.is_empty() || line.starts_with('#') || line.starts_with("sep=")
        };
        let first = text.lines().find(|line| !is_comment(line)).ok_or(LogError::Empty)?;
        let delimiter =
            [b'\t', b';'].into_iter().find(|byte| first.as_bytes().contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let (mut log, mut header) = (Self { rows: Vec::new(), warnings: Vec::new() }, None);
        let mut latest = [f64::MIN; 2];
        for record in reader.from_reader(text.as_bytes()).records() {
            let record = record?;
            let at_line = |cause| LogError::Line {
                line: record.position().map_or(0, csv::Position::line),
                cause,
            };
            if is_comment(record.as_slice()) {
                continue;
            }
            let Some(header) = &header else {
                header = Some(Header::read(&record, &mut log.warnings).map_err(at_line)?);
                continue;
            };
            let row = header.row(&record, hardware).map_err(at_line)?;
            if row.time < std::mem::replace(&mut latest[row.axis as usize], row.time) {
                return Err(at_line(RowError::TimeGoesBackwards));
            } else if log
                .rows
                .first()
                .is_some_and(|first| (row.time - first.time).abs() > SECONDS_MAX)
            {
                return Err(at_line(RowError::TooLong { seconds_max: SECONDS_MAX }));
            }
            log.rows.push(row);
        }
        Ok(log)
    }

    pub(super) fn of(&self, axis: Axis) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.axis == axis)
    }

    /// The battery's voltage at rest: the median of the rows in which no motor has power. Without
    /// such rows it is the highest reading, since the voltage sags under load.
    pub(super) fn battery(&self) -> Option<f64> {
        let mut powers = [0.0; 2];
        let resting = self.rows.iter().filter_map(|row| {
            powers[row.axis as usize] = row.power.unwrap_or(powers[row.axis as usize]);
            row.battery.filter(|_| powers == [0.0; 2])
        });
        median(resting.collect()).or(self
            .rows
            .iter()
            .filter_map(|row| row.battery)
            .reduce(f64::max))
    }
}
