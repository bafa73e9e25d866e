//! The run beside its ghost, turn by turn.

use bevy_egui::egui::{Grid, Label, RichText, ScrollArea, Ui};
use boardbench_core::{Event, EventKind};
use boardbench_hal::Instant;

use crate::viewer::{
    scene::{Action, Scene},
    theme,
};

#[derive(Debug, Default, PartialEq)]
struct Turn {
    number: u32,
    began: Instant,
    moves: Vec<String>,
    /// The seconds from its beginning until the new stone was seen, and until the move was made.
    scan: Option<f64>,
    total: Option<f64>,
}

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene<'_>,
    aligns_turns: &mut bool,
    actions: &mut Vec<Action>,
) {
    let Some((ghost, _)) = scene.ghost else { return };
    let (summary, own) = (ghost.summary(), scene.recording.summary());
    let which = if scene.session.ghost_is_last_run { "the last run" } else { &summary.scenario };
    let title = format!("The ghost is {which}, seed {}. It is drawn dashed.", summary.seed);
    ui.add(Label::new(RichText::new(title).color(theme::GHOST)).wrap());
    ui.horizontal(|ui| {
        ui.checkbox(aligns_turns, "Start each turn together");
        if ui.button("Drop it").clicked() {
            actions.push(Action::DropGhost);
        }
    });
    let [ours, theirs] = [scene.recording, ghost].map(|recording| turns(recording.events()));
    let divergence = ours.iter().zip(&theirs).find(|(a, b)| a.moves != b.moves);
    ui.label(match divergence {
        _ if own.digest == summary.digest => "The two runs are the same.".to_owned(),
        Some((turn, _)) => format!("The moves first differ in turn {}.", turn.number),
        None => "The moves are the same, as far as both go.".to_owned(),
    });
    ui.label(
        theme::faint(
            "In brackets: the ghost's moves if they differ, and how much longer this run took.",
        )
        .small(),
    );
    let has_scans = ours.iter().any(|turn| turn.scan.is_some());
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let grid = Grid::new("turns").striped(true).min_col_width(10.0).min_row_height(15.0);
        grid.spacing([7.0, 2.0]).show(ui, |ui| {
            let titles = ["turn", "moves", "scan, s", "turn, s"].into_iter();
            for title in titles.filter(|title| has_scans || *title != "scan, s") {
                ui.label(theme::faint(title).small());
            }
            ui.end_row();
            for (index, turn) in ours.iter().enumerate() {
                let (number, other) =
                    (RichText::new(turn.number.to_string()).small(), theirs.get(index));
                if ui.selectable_label(turn.number == scene.state.turn, number).clicked() {
                    actions.push(Action::Seek(turn.began));
                }
                let differing = other.filter(|other| other.moves != turn.moves);
                let colour = if differing.is_some() { theme::GHOST } else { theme::TEXT };
                let others = differing.map(|other| format!(" ({})", other.moves.join(" ")));
                let moves = turn.moves.join(" ") + &others.unwrap_or_default();
                ui.label(RichText::new(moves).small().color(colour));
                if has_scans {
                    ui.small(compared(turn.scan, other.and_then(|other| other.scan)));
                }
                ui.small(compared(turn.total, other.and_then(|other| other.total)));
                ui.end_row();
            }
        });
    });
}

fn compared(own: Option<f64>, ghost: Option<f64>) -> String {
    match (own, ghost) {
        (Some(own), Some(ghost)) => {
            format!("{own:.1} ({:+.1})", ((own - ghost) * 10.0).round() / 10.0 + 0.0)
        }
        (Some(own), None) => format!("{own:.1}"),
        (None, _) => "none".to_owned(),
    }
}

fn turns(events: &[Event]) -> Vec<Turn> {
    let (mut turns, mut turn, mut stones) = (Vec::new(), Turn::default(), Vec::new());
    for event in events {
        let elapsed = Some((event.time - turn.began).as_secs_f64());
        match event.kind {
            // The human's stone comes before the press that begins its turn.
            EventKind::StonePlaced { cell } => stones.push(cell.to_string()),
            EventKind::TurnBegan { turn: number } => {
                let next = Turn {
                    number,
                    began: event.time,
                    moves: std::mem::take(&mut stones),
                    ..Turn::default()
                };
                turns.push(std::mem::replace(&mut turn, next));
            }
            EventKind::StoneSeen { .. } => turn.scan = turn.scan.or(elapsed),
            EventKind::BallLanded { cell: Some(cell), .. } | EventKind::MovePlayed { cell, .. } => {
                turn.moves.push(cell.to_string());
                turn.total = turn.total.or(elapsed);
            }
            _ => {}
        }
    }
    turns.push(turn);
    turns.retain(|turn| turn.number > 0 || !turn.moves.is_empty());
    turns
}

#[cfg(test)]
mod tests {
    use boardbench_core::Simulation;

    use super::*;

    #[test]
    fn the_turns_have_the_referees_moves_and_times() {
        let scenario =
            crate::built_in::load("built-in/gantry/whole-game.toml".as_ref(), []).unwrap();
        let run = Simulation::new(&scenario, 1).keeping_events().finish();
        let listed = turns(&run.events);
        assert_eq!(listed.len(), run.turns.len() + 1);
        for (listed, turn) in listed[1..].iter().zip(&run.turns) {
            let moves: Vec<_> =
                turn.human.iter().chain(&turn.robot).map(ToString::to_string).collect();
            assert_eq!((listed.number, &listed.moves), (turn.turn, &moves));
            assert_eq!(
                compared(listed.scan, turn.scan_time),
                compared(turn.scan_time, turn.scan_time)
            );
        }
    }
}
