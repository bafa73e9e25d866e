//! Expectations on the firmware itself: its screen, sounds and debug stream, and for ROBOTC its
//! globals and functions.

use boardbench_hal::nxt::{SCREEN_LINES, SystemSound};
use boardbench_robotc::{self as robotc, Global, Probe, Program};
use boardbench_units::Dimension;

use super::{
    comparison::Comparison,
    verdict::{list, verdict},
};
use crate::{
    Expectation, FunctionProfile, ScenarioError,
    document::{Node, Value},
    robotc::profile,
    schema::{Field, Form, of},
    transcript::Transcript,
};

/// An example of each kind of key, to suggest.
pub(super) const KEYS: [&str; 6] =
    ["lcd.0", "lcd.shown", "sounds.blip", "printed", "globals.NAME", "functions.NAME.time"];

/// How much of a long transcript a failure quotes.
const QUOTED_LINES: usize = 12;

type FunctionFigure = fn(&FunctionProfile) -> f64;

const FUNCTION_FIGURES: [(&str, &str, Dimension, FunctionFigure); 3] = [
    (
        "time",
        "The total time from call to return, with waits, callees and other tasks' turns.",
        Dimension::TIME,
        |function| function.time,
    ),
    ("own_time", "The total time of its own opcodes.", Dimension::TIME, |function| {
        function.own_time
    }),
    ("calls", "How often it was called or started.", Dimension::NUMBER, |function| {
        function.calls as f64
    }),
];

pub(super) fn fields() -> Vec<Field> {
    let texts = || Form::Either(vec![of::<String>(), of::<Vec<String>>()]);
    let line = "The text now on that line of the screen, 0 to 7 from the top, apart from blanks at its ends.";
    let globals = "A ROBOTC program's globals by name: a comparison, or for a `string` its text. \
        Quote a key with an index: `\"globals.board[5][5]\"`.";
    let mut fields = vec![
        Field::new("lcd.N", line, of::<String>()),
        Field::new("lcd.shown", "Each of these has been part of a line of the screen.", texts()),
        Field::new("printed", "Each of these has been part of the debug stream.", texts()),
        Field::new("globals", globals, Form::Open),
    ];
    fields.extend(sound_names().map(|name| {
        let about = "How often it was played; `tone` and `file` count any of their kind.";
        Field::new(format!("sounds.{name}"), about, Comparison::form(Dimension::NUMBER))
    }));
    fields.extend(FUNCTION_FIGURES.map(|(name, about, dimension, _)| {
        let about = format!("Of a ROBOTC function or task. {about}");
        Field::new(format!("functions.NAME.{name}"), &about, Comparison::form(dimension))
    }));
    fields
}

pub(super) enum FirmwareCheck {
    Line(usize, String),
    Shown(Vec<String>),
    Printed(Vec<String>),
    Sounds(String, Comparison),
    Number(Global, Comparison),
    Text(Global, String),
    Function(String, FunctionFigure, Comparison),
}

impl FirmwareCheck {
    /// None if the key is not of this kind.
    pub(super) fn read(
        key: &str,
        node: &Node,
        program: Option<&Program>,
    ) -> Result<Option<Self>, ScenarioError> {
        let (group, name) = key.split_once('.').unwrap_or((key, ""));
        let unknown = |word: &str, known: &mut dyn Iterator<Item = String>| {
            ScenarioError::unknown("key", word, known).at(&node.origin)
        };
        let program = || {
            program
                .ok_or_else(|| node.error(format!("only a ROBOTC program has {group} to look at")))
        };
        Ok(Some(match (group, name) {
            ("printed", "") => Self::Printed(texts(node)?),
            ("lcd", "shown") => Self::Shown(texts(node)?),
            ("lcd", _) => {
                let line = name.parse().ok().filter(|&line| line < SCREEN_LINES);
                let mut known =
                    (0..SCREEN_LINES).map(|line| line.to_string()).chain(["shown".to_owned()]);
                Self::Line(line.ok_or_else(|| unknown(name, &mut known))?, node.read()?)
            }
            ("sounds", _) if sound_names().any(|known| known == name) => {
                Self::Sounds(name.to_owned(), Comparison::read(node, Dimension::NUMBER)?)
            }
            ("sounds", _) => return Err(unknown(name, &mut sound_names())),
            ("globals", _) => match program()?.global(name).map_err(|why| node.error(why))? {
                global if global.is_text() => Self::Text(global, node.read()?),
                global => {
                    let any = f64::NEG_INFINITY..=f64::INFINITY;
                    Self::Number(global, Comparison::read_within(node, Dimension::NUMBER, any)?)
                }
            },
            ("functions", _) => {
                let (function, figure) = name.split_once('.').unwrap_or((name, ""));
                let names = program()?.function_names();
                let known = names.iter().find(|known| **known == function);
                let known = known
                    .or_else(|| names.iter().find(|known| known.eq_ignore_ascii_case(function)));
                let function = known.ok_or_else(|| {
                    ScenarioError::unknown("function", function, &names).at(&node.origin)
                })?;
                let found = FUNCTION_FIGURES.into_iter().find(|(known, ..)| *known == figure);
                let mut figures = FUNCTION_FIGURES.into_iter().map(|(known, ..)| known.to_owned());
                let (.., dimension, figure) = found.ok_or_else(|| unknown(figure, &mut figures))?;
                Self::Function((*function).to_owned(), figure, Comparison::read(node, dimension)?)
            }
            _ => return Ok(None),
        }))
    }

    /// The texts that it looks for, on the screen or in the debug stream.
    pub(super) fn texts(&self) -> &[String] {
        match self {
            Self::Shown(texts) | Self::Printed(texts) => texts,
            _ => &[],
        }
    }

    pub(super) fn judge(
        &self,
        key: &str,
        transcript: &Transcript,
        probe: Option<&Probe>,
    ) -> Expectation {
        let text = |wanted: &str, found: &str| {
            verdict(
                key,
                format!("{wanted:?}"),
                found,
                format!("{found:?}"),
                wanted.trim() == found.trim(),
            )
        };
        let read = |global| probe.map(|probe| probe.read(global));
        match self {
            Self::Line(line, wanted) => text(wanted, &transcript.lines[*line]),
            Self::Shown(wanted) => {
                let shown = Vec::from_iter(
                    transcript.shown.iter().map(String::as_str).filter(|line| !line.is_empty()),
                );
                contains(key, wanted, |text| shown.iter().any(|line| line.contains(text)), &shown)
            }
            Self::Printed(wanted) => contains(
                key,
                wanted,
                |text| transcript.has_printed(text),
                &Vec::from_iter(transcript.printed.lines()),
            ),
            Self::Sounds(name, wanted) => {
                wanted.judge(key, Some(transcript.sounds.get(name).copied().unwrap_or(0).into()))
            }
            Self::Number(global, wanted) => wanted.judge(key, read(global).and_then(number)),
            Self::Text(global, wanted) => match read(global) {
                Some(robotc::Value::Text(found)) => text(wanted, &found),
                _ => verdict(key, format!("{wanted:?}"), (), "no such global", false),
            },
            Self::Function(name, figure, wanted) => {
                let total = |probe| {
                    profile(probe)
                        .iter()
                        .filter(|function| function.name == *name)
                        .fold(0.0, |sum, function| sum + figure(function))
                };
                wanted.judge(key, probe.map(total))
            }
        }
    }
}

fn sound_names() -> impl Iterator<Item = String> {
    SystemSound::ALL
        .into_iter()
        .map(|sound| sound.to_string())
        .chain(["tone", "file"].map(str::to_owned))
}

/// One text or a list of them; a comma in a flag's text does not split it.
fn texts(node: &Node) -> Result<Vec<String>, ScenarioError> {
    let texts: Vec<String> =
        if matches!(node.value, Value::List(_)) { node.read()? } else { vec![node.read()?] };
    if texts.is_empty() || texts.contains(&String::new()) {
        Err(node.error("this expects nothing"))
    } else {
        Ok(texts)
    }
}

fn number(value: robotc::Value) -> Option<f64> {
    match value {
        robotc::Value::Integer(number) => Some(number as f64),
        // By way of its shortest text, so that the float nearest to 0.1 equals 0.1.
        robotc::Value::Float(number) => (number as f32).to_string().parse().ok(),
        _ => None,
    }
}

fn contains(
    key: &str,
    wanted: &[String],
    has: impl Fn(&str) -> bool,
    lines: &[&str],
) -> Expectation {
    let quoted =
        |texts: &mut dyn Iterator<Item = &str>| list(texts.map(|text| format!("{text:?}")), ", ");
    let (found, missing): (Vec<&str>, Vec<&str>) =
        wanted.iter().map(String::as_str).partition(|text| has(text));
    let message = if missing.is_empty() {
        quoted(&mut found.iter().copied())
    } else {
        let more = if lines.len() > QUOTED_LINES { "among others " } else { "" };
        let sample = quoted(&mut lines.iter().rev().take(QUOTED_LINES).rev().copied());
        format!("no {}, but {more}{sample}", quoted(&mut missing.iter().copied()))
    };
    verdict(
        key,
        quoted(&mut wanted.iter().map(String::as_str)),
        &found,
        message,
        missing.is_empty(),
    )
}
