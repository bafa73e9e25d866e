//! Expectations on the firmware itself: its screen, sounds and debug stream, and for ROBOTC its
//! globals and functions.

use boardbench_config::{Field, Form, Node, ScenarioError, of};
use boardbench_core::{
    Comparison, Evidence, Expectation, FunctionProfile, RigCheck, WantedTexts, verdict,
};
use boardbench_hal::nxt::{SCREEN_LINES, SystemSound};
use boardbench_robotc as robotc;
use boardbench_robotc::{Global, Program};
use boardbench_units::Dimension;

use crate::VmInspector;

type FunctionStatistic = fn(&FunctionProfile) -> f64;

const FUNCTION_STATISTICS: [(&str, &str, Dimension, FunctionStatistic); 3] = [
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

/// An expectation on what a brick's firmware does. Its bench must offer a [`VmInspector`].
pub struct FirmwareCheck(Kind);

enum Kind {
    Line(usize, String),
    Shown(WantedTexts),
    Printed(WantedTexts),
    Sounds(String, Comparison),
    Number(Global, Comparison),
    Text(Global, String),
    Function(String, FunctionStatistic, Comparison),
}

impl FirmwareCheck {
    /// An example of each kind of key, to suggest.
    pub const EXAMPLES: [&'static str; 6] =
        ["lcd.0", "lcd.shown", "sounds.blip", "printed", "globals.NAME", "functions.NAME.time"];

    /// Describes the keys.
    pub fn fields() -> Vec<Field> {
        let texts = WantedTexts::form;
        let line = "The text now on that line of the screen, 0 to 7 from the top, apart from blanks at its ends.";
        let globals = "A ROBOTC program's globals by name: a comparison, or for a `string` its text. \
        Quote a key with an index: `\"globals.board[5][5]\"`.";
        let mut fields = vec![
            Field::new("lcd.N", line, of::<String>()),
            Field::new(
                "lcd.shown",
                "Each of these has been part of a line of the screen.",
                texts(),
            ),
            Field::new("printed", "Each of these has been part of the debug stream.", texts()),
            Field::new("globals", globals, Form::Open),
        ];
        fields.extend(sound_names().map(|name| {
            let about = "How often it was played; `tone` and `file` count any of their kind.";
            Field::new(format!("sounds.{name}"), about, Comparison::form(Dimension::NUMBER))
        }));
        fields.extend(FUNCTION_STATISTICS.map(|(name, about, dimension, _)| {
            let about = format!("For a ROBOTC function or task. {about}");
            Field::new(format!("functions.NAME.{name}"), &about, Comparison::form(dimension))
        }));
        fields
    }

    /// Reads an expectation. Returns `None` if the key is not one of the firmware's.
    pub fn read(
        key: &str,
        node: &Node,
        program: Option<&Program>,
    ) -> Result<Option<Self>, ScenarioError> {
        let (group, name) = key.split_once('.').unwrap_or((key, ""));
        let unknown = |word: &str, known: &mut dyn Iterator<Item = String>| {
            node.origin.locate(ScenarioError::unknown("key", word, known))
        };
        let program = || {
            program
                .ok_or_else(|| node.error(format!("only a ROBOTC program has {group} to look at")))
        };
        Ok(Some(Self(match (group, name) {
            ("printed", "") => Kind::Printed(WantedTexts::read(node)?),
            ("lcd", "shown") => Kind::Shown(WantedTexts::read(node)?),
            ("lcd", "") => {
                let why =
                    "write `lcd.shown` for a text at any time, or `lcd.0` to `lcd.7` for a line";
                return Err(node.error(why));
            }
            ("lcd", _) => {
                let line = name.parse().ok().filter(|&line| line < SCREEN_LINES);
                let mut known =
                    (0..SCREEN_LINES).map(|line| line.to_string()).chain(["shown".to_owned()]);
                Kind::Line(line.ok_or_else(|| unknown(name, &mut known))?, node.read()?)
            }
            ("sounds", _) if sound_names().any(|known| known == name) => {
                Kind::Sounds(name.to_owned(), Comparison::read(node, Dimension::NUMBER)?)
            }
            ("sounds", _) => return Err(unknown(name, &mut sound_names())),
            ("globals", _) => match program()?.global(name).map_err(|why| node.error(why))? {
                global if global.is_text() => Kind::Text(global, node.read()?),
                global => {
                    let any = f64::NEG_INFINITY..=f64::INFINITY;
                    Kind::Number(global, Comparison::read_within(node, Dimension::NUMBER, any)?)
                }
            },
            ("functions", _) => {
                let (function, statistic) = name.split_once('.').unwrap_or((name, ""));
                let names = program()?.function_names();
                let known = names.iter().find(|known| **known == function);
                let known = known
                    .or_else(|| names.iter().find(|known| known.eq_ignore_ascii_case(function)));
                let function = known.ok_or_else(|| {
                    node.origin.locate(ScenarioError::unknown("function", function, &names))
                })?;
                let found = FUNCTION_STATISTICS.into_iter().find(|(known, ..)| *known == statistic);
                let mut statistics =
                    FUNCTION_STATISTICS.into_iter().map(|(known, ..)| known.to_owned());
                let (.., dimension, statistic) =
                    found.ok_or_else(|| unknown(statistic, &mut statistics))?;
                Kind::Function(
                    (*function).to_owned(),
                    statistic,
                    Comparison::read(node, dimension)?,
                )
            }
            _ => return Ok(None),
        })))
    }
}

impl RigCheck for FirmwareCheck {
    fn texts(&self) -> &[String] {
        match &self.0 {
            Kind::Shown(texts) | Kind::Printed(texts) => &texts.0,
            _ => &[],
        }
    }

    fn judge(&self, key: &str, evidence: &Evidence<'_>) -> Expectation {
        let transcript = evidence.transcript;
        let text = |wanted: &str, found: &str| {
            verdict(
                key,
                format!("{wanted:?}"),
                found,
                format!("{found:?}"),
                wanted.trim() == found.trim(),
            )
        };
        let read = |global| evidence.inspected.downcast_ref::<VmInspector>()?.read(global);
        match &self.0 {
            Kind::Line(line, wanted) => text(wanted, &transcript.lines[*line]),
            Kind::Shown(wanted) => {
                let shown: Vec<_> = transcript
                    .shown
                    .iter()
                    .map(String::as_str)
                    .filter(|line| !line.is_empty())
                    .collect();
                wanted.judge(key, |text| shown.iter().any(|line| line.contains(text)), &shown)
            }
            Kind::Printed(wanted) => wanted.judge_printed(key, transcript),
            Kind::Sounds(name, wanted) => {
                wanted.judge(key, Some(transcript.sounds.get(name).copied().unwrap_or(0).into()))
            }
            Kind::Number(global, wanted) => wanted.judge(key, read(global).and_then(number)),
            Kind::Text(global, wanted) => match read(global) {
                Some(robotc::Value::Text(found)) => text(wanted, &found),
                _ => verdict(key, format!("{wanted:?}"), (), "no such global", false),
            },
            Kind::Function(name, statistic, wanted) => {
                let named =
                    evidence.record.functions.iter().filter(|function| function.name == *name);
                wanted.judge(key, Some(named.fold(0.0, |sum, function| sum + statistic(function))))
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

fn number(value: robotc::Value) -> Option<f64> {
    match value {
        robotc::Value::Integer(number) => Some(number as f64),
        // Convert through the shortest text, so that the float nearest to 0.1 equals 0.1.
        robotc::Value::Float(number) => (number as f32).to_string().parse().ok(),
        _ => None,
    }
}
