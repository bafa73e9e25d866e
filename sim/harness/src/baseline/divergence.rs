//! Finding where two runs of one seed diverge.

use std::fmt::Display;

use super::stored::{StoredRun, StoredTurn};
use crate::Divergence;

type Difference = (u32, String);

impl Divergence {
    pub(super) fn between(old: &StoredRun, new: &StoredRun) -> Option<Self> {
        // A later release may have more metrics.
        let has_same_metrics =
            old.metrics.iter().all(|(name, value)| new.metrics.get(name) == Some(value));
        let unexplained = if old.digest != new.digest {
            "its turns are the same, but other events are not"
        } else if !has_same_metrics {
            "its events are the same, but its metrics are not"
        } else if old.passed != new.passed {
            "it is the same, but is judged otherwise"
        } else {
            return None;
        };
        let moves = opening(old, new).or_else(|| first_in_turns(old, new, move_difference));
        let differences =
            [opening(old, new), first_in_turns(old, new, any_difference), violation(old, new)];
        let (turn, message) =
            differences.into_iter().flatten().min_by_key(|&(turn, _)| turn).unzip();
        let message = message
            .or_else(|| describe_change("the outcome", Some(&old.outcome), Some(&new.outcome)));
        let (moves_turn, moves_message) = moves.unzip();
        Some(Self {
            seed: new.seed,
            turn,
            message: message.unwrap_or(unexplained.to_owned()),
            moves_turn,
            moves_message,
        })
    }
}

fn describe_change<T: PartialEq + Display>(
    what: &str,
    old: Option<T>,
    new: Option<T>,
) -> Option<String> {
    let text = |value: &Option<T>| value.as_ref().map_or("none".to_owned(), T::to_string);
    (old != new).then(|| format!("{what} is {}, and was {}", text(&new), text(&old)))
}

/// Compares the robot's opening moves. Stored turns start after the opening, so an opening is a
/// first move that does not belong to turn 1.
fn opening(old: &StoredRun, new: &StoredRun) -> Option<Difference> {
    let stone = |run: &StoredRun| {
        let in_turn_1 = run.turns.first().and_then(|turn| turn.human.or(turn.robot));
        run.moves.first().copied().filter(|&cell| Some(cell) != in_turn_1)
    };
    Some((0, describe_change("the opening", stone(old), stone(new))?))
}

fn first_in_turns(
    old: &StoredRun,
    new: &StoredRun,
    difference: fn(&StoredTurn, &StoredTurn) -> Option<String>,
) -> Option<Difference> {
    let mut pairs = old.turns.iter().zip(&new.turns);
    pairs.find_map(|(old, new)| Some((new.turn, difference(old, new)?))).or_else(|| {
        let (before, now) = (old.turns.len(), new.turns.len());
        let unmatched = old.turns.get(now).or(new.turns.get(before))?;
        Some((unmatched.turn, describe_change("the number of turns", Some(before), Some(now))?))
    })
}

fn move_difference(old: &StoredTurn, new: &StoredTurn) -> Option<String> {
    describe_change("the human's move", old.human, new.human)
        .or_else(|| describe_change("the reply", old.robot, new.robot))
}

/// Describes the first difference of any kind. Actions are compared before timings, since a
/// different action causes a different time.
fn any_difference(old: &StoredTurn, new: &StoredTurn) -> Option<String> {
    let seconds = |time: Option<f64>| time.map(|time| format!("{time:.3} s"));
    let place = |turn: &StoredTurn| turn.parked.map(|[x, y]| format!("column {x}, row {y}"));
    let reading = |turn: &StoredTurn, number: usize| {
        turn.scan.get(number).map(|reading| format!("{} on {}", reading.colour, reading.cell))
    };
    let began = |turn: &StoredTurn| seconds(turn.scan.first().map(|reading| reading.time));
    describe_change("the human's move", old.human, new.human)
        .or_else(|| describe_change("the parking place", place(old), place(new)))
        .or_else(|| {
            (0..old.scan.len().max(new.scan.len())).find_map(|number| {
                describe_change(
                    &format!("reading {}", number + 1),
                    reading(old, number),
                    reading(new, number),
                )
            })
        })
        .or_else(|| move_difference(old, new))
        .or_else(|| {
            describe_change("the scan time", seconds(old.scan_time), seconds(new.scan_time))
        })
        .or_else(|| {
            describe_change("the turn time", seconds(old.turn_time), seconds(new.turn_time))
        })
        .or_else(|| describe_change("the time of the first reading", began(old), began(new)))
}

fn violation(old: &StoredRun, new: &StoredRun) -> Option<Difference> {
    (0..old.violations.len().max(new.violations.len())).find_map(|number| {
        let both = [old, new].map(|run| run.violations.get(number));
        let [before, now] = both.map(|found| {
            found.map(|violation| format!("{} in turn {}", violation.kind, violation.turn))
        });
        let turn = both.into_iter().flatten().map(|violation| violation.turn).min()?;
        Some((turn, describe_change("the violation", before, now)?))
    })
}
