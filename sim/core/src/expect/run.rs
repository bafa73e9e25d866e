//! Expectations on one run: at its end, or at a step of its script.

use std::collections::BTreeSet;

use boardbench_config::{Node, ScenarioError};
use boardbench_hal::Cell;

use super::OVERALL;
use crate::{
    Comparison, Evidence, Expectation, Outcome, RigCheck, Turn, ViolationKind, list,
    metrics::{Scope, statistic_names},
    rig::Rig,
    verdict,
};

pub(crate) struct Expectations(Vec<(String, Check)>);

enum Check {
    Metric(Comparison),
    /// The run must end with one of these outcomes.
    Outcome(Vec<Outcome>),
    Violations {
        wanted: BTreeSet<ViolationKind>,
        allowed: BTreeSet<ViolationKind>,
    },
    Moves(Vec<Cell>),
    /// The game must begin with these moves.
    Reaches(Vec<Cell>),
    Robot(usize, Cell),
    Human(usize, Cell),
    Scan(usize, Vec<Cell>),
    Rig(Box<dyn RigCheck>),
}

impl Expectations {
    /// Reads `[expect]`. If it does not mention violations, there must be none.
    pub(crate) fn read_final(expect: &Node, rig: &dyn Rig) -> Result<Self, ScenarioError> {
        let mut checks = vec![read_violations(expect, rig)?];
        for (key, node) in expect.entries()?.iter().filter(|(key, _)| !key.starts_with(OVERALL)) {
            checks.extend(read_check(key, node, rig)?);
        }
        Ok(Self(checks))
    }

    /// The expectation that every run has by default: no violations.
    pub(crate) fn no_violations() -> Self {
        let check = Check::Violations { wanted: BTreeSet::new(), allowed: BTreeSet::new() };
        Self(vec![("violations".to_owned(), check)])
    }

    pub(crate) fn read_step(expect: &Node, rig: &dyn Rig) -> Result<Self, ScenarioError> {
        if let Some((_, node)) = expect.entries()?.iter().find(|(key, _)| key.starts_with(OVERALL))
        {
            return Err(node.error("a step sees one seed only; move this to [expect.overall]"));
        }
        let Self(mut checks) = Self::read_final(expect, rig)?;
        if expect.get("violations").or(expect.get("allow")).is_none() {
            checks.remove(0);
        }
        if checks.is_empty() { Err(expect.error("this expects nothing")) } else { Ok(Self(checks)) }
    }

    /// Whether it says how the run must end.
    pub(crate) fn has_outcome(&self) -> bool {
        self.0.iter().any(|(_, check)| matches!(check, Check::Outcome(_)))
    }

    /// Whether it lists this outcome as acceptable.
    pub(crate) fn accepts(&self, outcome: Outcome) -> bool {
        self.0
            .iter()
            .any(|(_, check)| matches!(check, Check::Outcome(any) if any.contains(&outcome)))
    }

    /// The kinds of violation that it asks for or allows.
    pub(crate) fn accepted_violations(&self) -> BTreeSet<ViolationKind> {
        let accepted = self.0.iter().find_map(|(_, check)| match check {
            Check::Violations { wanted, allowed } => Some(wanted | allowed),
            _ => None,
        });
        accepted.unwrap_or_default()
    }

    /// The texts that it looks for, on the screen or in the debug stream.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|(_, check)| match check {
            Check::Rig(check) => check.texts(),
            _ => &[],
        })
    }

    pub(crate) fn judge(&self, evidence: &Evidence<'_>) -> Vec<Expectation> {
        self.0.iter().map(|(key, check)| check.judge(key, evidence)).collect()
    }
}

fn read_violations(expect: &Node, rig: &dyn Rig) -> Result<(String, Check), ScenarioError> {
    let kinds = |key| -> Result<_, _> {
        let items = expect.get(key).map(Node::items).unwrap_or_default();
        items.iter().map(|item| item.one_of("violation", rig.vocabulary().violations)).collect()
    };
    let (wanted, allowed) = (kinds("violations")?, kinds("allow")?);
    Ok(("violations".to_owned(), Check::Violations { wanted, allowed }))
}

fn read_check(
    key: &str,
    node: &Node,
    rig: &dyn Rig,
) -> Result<Option<(String, Check)>, ScenarioError> {
    let known = rig.vocabulary();
    if let Some(check) = rig.read_check(key, node)? {
        return Ok(Some((key.to_owned(), Check::Rig(check))));
    }
    let cells = || node.items().iter().map(|item| rig.read_cell(item)).collect::<Result<_, _>>();
    let metrics = statistic_names(&known.metrics, Scope::Run);
    let in_turn = key.strip_prefix("turn.").and_then(|rest| {
        let (number, field) = rest.split_once('.').unwrap_or((rest, ""));
        Some((number.parse::<usize>().ok()?, field))
    });
    let check = match (key, in_turn, metrics.get(key)) {
        ("violations" | "allow", ..) => return Ok(None),
        ("outcome", ..) => {
            let outcomes =
                node.items().into_iter().map(|item| item.one_of("outcome", known.outcomes));
            Check::Outcome(outcomes.collect::<Result<_, _>>()?)
        }
        ("moves", ..) => Check::Moves(cells()?),
        ("reaches", ..) if node.items().is_empty() => {
            return Err(node.error("this expects nothing"));
        }
        ("reaches", ..) => Check::Reaches(cells()?),
        (_, Some((_, field)), _) if !known.turn_fields.contains(&field) => {
            return Err(node.origin.locate(ScenarioError::unknown(
                "key",
                field,
                known.turn_fields,
            )));
        }
        (_, Some((turn, "robot")), _) => Check::Robot(turn, rig.read_cell(node)?),
        (_, Some((turn, "human")), _) => Check::Human(turn, rig.read_cell(node)?),
        (_, Some((turn, "scan")), _) => Check::Scan(turn, cells()?),

        (_, _, Some(&(dimension, shape))) => {
            Check::Metric(Comparison::read_within(node, dimension, shape.possible(dimension))?)
        }
        _ => {
            let others = [
                "outcome",
                "violations",
                "allow",
                "moves",
                "reaches",
                "turn.1.robot",
                "overall.rate.passed",
            ];
            let known = metrics
                .keys()
                .map(String::as_str)
                .chain(others)
                .chain(known.check_examples.iter().copied());
            return Err(node.origin.locate(ScenarioError::unknown("key", key, known)));
        }
    };
    Ok(Some((key.to_owned(), check)))
}

impl Check {
    fn judge(&self, key: &str, evidence: &Evidence<'_>) -> Expectation {
        let record = &evidence.record;
        let stone = |number: usize, wanted: Cell, side: fn(&Turn) -> Option<Cell>| match record
            .turns
            .get(number)
            .map(side)
        {
            Some(Some(cell)) => verdict(key, wanted, cell, cell, cell == wanted),
            Some(None) => verdict(key, wanted, (), "no stone", false),
            None => verdict(key, wanted, (), "the game had no such turn", false),
        };
        match self {
            Self::Metric(comparison) => comparison.judge_metric(key, &evidence.metrics, key),
            Self::Rig(check) => check.judge(key, evidence),
            Self::Outcome(wanted) => verdict(
                key,
                list(wanted, " or "),
                record.outcome,
                record.outcome,
                wanted.contains(&record.outcome),
            ),
            Self::Violations { wanted, allowed } => {
                let found: BTreeSet<_> =
                    record.violations.iter().map(|violation| violation.kind).collect();
                let passed = wanted.is_subset(&found)
                    && found.difference(wanted).all(|kind| allowed.contains(kind));
                let allowance = if allowed.is_empty() {
                    String::new()
                } else {
                    format!(" (allowed: {})", list(allowed, ", "))
                };
                verdict(key, list(wanted, ", ") + &allowance, &found, list(&found, ", "), passed)
            }
            Self::Moves(wanted) => cells(key, wanted, &record.moves()),
            Self::Reaches(wanted) => reaches(key, wanted, &record.moves()),
            Self::Robot(number, wanted) => stone(*number, *wanted, |turn| turn.robot),
            Self::Human(number, wanted) => stone(*number, *wanted, |turn| turn.human),
            Self::Scan(number, wanted) => match record.turns.get(*number) {
                Some(turn) => cells(
                    key,
                    wanted,
                    &turn.scan.iter().map(|reading| reading.cell).collect::<Vec<_>>(),
                ),
                None => verdict(key, list(wanted, " "), (), "the game had no such turn", false),
            },
        }
    }
}

fn cells(key: &str, wanted: &[Cell], found: &[Cell]) -> Expectation {
    verdict(key, list(wanted, " "), found, list(found, " "), wanted == found)
}

fn reaches(key: &str, wanted: &[Cell], found: &[Cell]) -> Expectation {
    let shared = wanted.iter().zip(found).take_while(|(wanted, found)| wanted == found).count();
    let message = match (wanted.get(shared), found.get(shared)) {
        (None, _) => "that position".to_owned(),
        (Some(was), Some(is)) => format!(
            "a game that no longer reaches this position: move {} is {is}, and not {was}",
            shared + 1
        ),
        (Some(was), None) => format!(
            "a game that no longer reaches this position: it ends before move {}, {was}",
            shared + 1
        ),
    };
    verdict(key, list(wanted, " "), found, message, shared == wanted.len())
}
