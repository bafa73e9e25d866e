//! A report that can be rendered as text, as a web page, or as a picture of its charts.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use anstyle::Style;
use minijinja::{context, value::Serde};
use serde::Serialize;
use serde_json::json;

use boardbench_draw::{
    Drawing, Placement, chart,
    raster::{self, Image},
};

use crate::{
    error::Result,
    template,
    terminal::{DIM, FAIL, PASS, WARN},
};

const PAGE: &str = include_str!("../../assets/tuning.html");
/// The gap between the charts of a picture.
const GAP: f32 = 8.0;

/// The style of a piece of text. Each variant is named after its class in the style sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Tone {
    Plain,
    About,
    Passed,
    Remark,
    Failed,
}

pub(super) type Cell = (Tone, String);

/// Some charts, laid out for a wide screen and for a phone.
pub(super) struct Charts {
    wide: Vec<Drawing>,
    narrow: Vec<Drawing>,
}

impl Charts {
    pub(super) fn new(draw: impl Fn(f32) -> Vec<Drawing>) -> Self {
        Self { wide: draw(chart::WIDTH), narrow: draw(chart::NARROW_WIDTH) }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case", tag = "kind", content = "of")]
pub(super) enum Block {
    Heading(String),
    Text(Cell),
    /// The number of text columns, which come before the numeric ones, and the rows. The first row
    /// has the headings.
    Table(usize, Vec<Vec<Cell>>),
    Code(Vec<String>),
    #[serde(skip)]
    Charts(Charts),
}

/// A report of headings, paragraphs, tables and charts.
pub struct Document {
    title: String,
    blocks: Vec<Block>,
    /// Where the result begins among the blocks. It runs to their end.
    result: Option<usize>,
}

impl Document {
    pub(super) fn new(title: String) -> Self {
        Self { title, blocks: Vec::new(), result: None }
    }

    /// Begins the result. It stays last in a terminal, where the end is in sight, and comes first
    /// on a web page.
    pub(super) fn begin_result(&mut self) {
        self.result = Some(self.blocks.len());
        self.add(Block::Heading("Result".to_owned()));
    }

    pub(super) fn add(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub(super) fn paragraph(&mut self, tone: Tone, text: impl ToString) {
        self.add(Block::Text((tone, text.to_string())));
    }

    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        for text in warnings {
            self.paragraph(Tone::Remark, format!("warning: {text}"));
        }
    }

    /// Reports that a settings file was written, and shows the `extends` line that uses it.
    pub(super) fn wrote(&mut self, file: &Path, extends: impl Display) {
        let file = file.display();
        self.paragraph(
            Tone::Plain,
            format!("Wrote {file}. A scenario in this folder takes it with"),
        );
        self.add(Block::Code(vec![format!("extends = {extends}")]));
    }

    /// Writes everything but the charts as text.
    pub fn terminal(&self, out: &mut dyn Write) -> io::Result<()> {
        let bold = Style::new().bold();
        writeln!(out, "{bold}{}{bold:#}", self.title)?;
        self.blocks.iter().try_for_each(|block| match block {
            Block::Heading(text) => writeln!(out, "\n{bold}{text}{bold:#}"),
            Block::Text((tone, text)) => writeln!(out, "{}", tone.paint(text)),
            Block::Table(text_columns, rows) => table(out, *text_columns, rows),
            Block::Code(lines) => lines.iter().try_for_each(|line| writeln!(out, "  {line}")),
            Block::Charts(_) => Ok(()),
        })
    }

    /// Writes one web page.
    pub fn html(&self, out: &mut dyn Write) -> Result<()> {
        let encode = |block: &Block| match block {
            Block::Charts(Charts { wide, narrow }) => {
                let svgs = |charts: &[Drawing]| charts.iter().map(raster::svg).collect::<Vec<_>>();
                json!({ "kind": "charts", "wide": svgs(wide), "narrow": svgs(narrow) })
            }
            _ => json!(block),
        };
        let (details, result) = self.blocks.split_at(self.result.unwrap_or(self.blocks.len()));
        let parts = [result, details].map(|blocks| blocks.iter().map(encode).collect::<Vec<_>>());
        let text = template::render(&self.title, PAGE, context! { parts => Serde(parts) })?;
        Ok(out.write_all(text.as_bytes())?)
    }

    /// Writes the charts as one picture, two to a row.
    pub fn png(&self, out: &mut dyn Write) -> Result<()> {
        let charts: Vec<_> = self
            .blocks
            .iter()
            .flat_map(|block| match block {
                Block::Charts(charts) => charts.wide.as_slice(),
                _ => &[],
            })
            .collect();
        let left = |column: usize| GAP + column as f32 * (chart::WIDTH + GAP);
        let mut sheet = Drawing::new([left(charts.len().min(2)), GAP]);
        for row in charts.chunks(2) {
            for (column, &chart) in row.iter().enumerate() {
                sheet.add(
                    chart.clone(),
                    Placement { corner: [left(column), sheet.size[1]], scale: 1.0 },
                );
            }
            sheet.size[1] += row.iter().map(|chart| chart.size[1]).fold(0.0, f32::max) + GAP;
        }
        Ok(Image::of(&sheet, 1.0)?.write_png(out)?)
    }
}

impl Tone {
    fn paint(self, text: &str) -> String {
        let style = match self {
            Self::Plain => Style::new(),
            Self::About => DIM,
            Self::Passed => PASS,
            Self::Remark => WARN,
            Self::Failed => FAIL,
        };
        format!("{style}{text}{style:#}")
    }
}

fn table(out: &mut dyn Write, text_columns: usize, rows: &[Vec<Cell>]) -> io::Result<()> {
    let length = |row: &Vec<Cell>, column: usize| row[column].1.chars().count();
    let width = |column| rows.iter().map(|row| length(row, column)).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    rows.iter().try_for_each(|row| {
        let cells = row.iter().enumerate().map(|(column, (tone, text))| {
            let padding = " ".repeat(widths[column] - length(row, column));
            let text = if text.is_empty() { String::new() } else { tone.paint(text) };
            if column < text_columns {
                format!("  {text}{padding}")
            } else {
                format!("  {padding}{text}")
            }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())
    })
}
