//! Expectations on what the console's matrix shows.

use std::collections::BTreeSet;

use boardbench_config::{Form, Keys, Node, ScenarioError, Value, keys, of};
use boardbench_core::{Dots, Evidence, Expectation, FindingKind, RigCheck, list, verdict};
use boardbench_games::othello::{bit, cells};

use crate::referee::Referee;

pub(crate) const KEYS: Keys = keys! {
    /// The matrix now, as eight lines of `.`, `R`, `G`, `O` (orange) and `?` (any). Spaces are
    /// skipped.
    picture = Form::Either(vec![of::<String>(), of::<Vec<String>>()]),
    /// As `picture`, for the last position that the matrix showed, with no cursor or hints.
    board = Form::Either(vec![of::<String>(), of::<Vec<String>>()]),
    /// Exactly these kinds of finding.
    findings = of::<Vec<FindingKind>>(),
};

/// How many wrong dots a failure names.
const NAMED_DOTS: usize = 6;

pub(crate) enum MatrixCheck {
    Picture(Dots),
    Board(Dots),
    Findings(BTreeSet<FindingKind>),
}

impl MatrixCheck {
    /// Reads an expectation, or returns `None` if the key is not about the matrix.
    pub(crate) fn read(key: &str, node: &Node) -> Result<Option<Self>, ScenarioError> {
        Ok(match key {
            "picture" => Some(Self::Picture(read_dots(node)?)),
            "board" => Some(Self::Board(read_dots(node)?)),
            "findings" => Some(Self::Findings(node.read()?)),
            _ => None,
        })
    }
}

impl RigCheck for MatrixCheck {
    fn judge(&self, key: &str, evidence: &Evidence<'_>) -> Expectation {
        let record = &evidence.record;
        match self {
            Self::Picture(wanted) => {
                compare(key, *wanted, record.picture.as_ref().map(|picture| picture.dots()))
            }
            Self::Board(wanted) => {
                compare(key, *wanted, evidence.inspected.downcast_ref().and_then(Referee::discs))
            }
            Self::Findings(wanted) => {
                let found: BTreeSet<_> =
                    record.findings.iter().map(|finding| finding.kind).collect();
                verdict(key, list(wanted, ", "), &found, list(&found, ", "), *wanted == found)
            }
        }
    }
}

/// Reads a picture from one string of eight lines, or from a list of lines.
fn read_dots(node: &Node) -> Result<Dots, ScenarioError> {
    let lines: Vec<String> =
        if matches!(node.value, Value::Text(_)) { vec![node.read()?] } else { node.read()? };
    let dots: Dots = lines.join("\n").parse().map_err(|error| node.error(error))?;
    if dots.unknown == u64::MAX { Err(node.error("this expects nothing")) } else { Ok(dots) }
}

fn compare(key: &str, wanted: Dots, found: Option<Dots>) -> Expectation {
    let text = |dots: Dots| dots.lines().join("/");
    let Some(found) = found else {
        return verdict(key, text(wanted), (), "no game on the matrix", false);
    };
    let wrong =
        (wanted.red ^ found.red | wanted.green ^ found.green | found.unknown) & !wanted.unknown;
    let named = cells(wrong)
        .take(NAMED_DOTS)
        .map(|cell| format!("{cell} is {}, not {}", found.mark(bit(cell)), wanted.mark(bit(cell))));
    let message = match wrong.count_ones() as usize {
        0 => text(found),
        1..=NAMED_DOTS => format!("{} ({})", text(found), list(named, "; ")),
        count => format!("{} ({count} dots differ)", text(found)),
    };
    verdict(key, text(wanted), found.lines(), message, wrong == 0)
}
