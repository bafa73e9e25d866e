//! The game as the matrix has shown it.

use boardbench_core::{EventKind, EventLog, Measures, Outcome, Placement, Turn};
use boardbench_firmware::console::Mode;
use boardbench_games::othello::{Game, Side};
use boardbench_hal::{Cell, Instant};

use super::reading::disc;
use crate::metrics;

pub(super) struct GameRecord {
    pub game: Game,
    /// The mode, if the human is known to have chosen it.
    pub mode: Option<Mode>,
    pub moves: Vec<Placement>,
    /// The turns, starting with an empty turn 0.
    pub turns: Vec<Turn>,
    pub cursor_was_seen: bool,
    turn_began: Instant,
    passes: u32,
}

impl GameRecord {
    pub(super) fn begin(now: Instant, mode: Option<Mode>, log: &mut EventLog) -> Self {
        log.add(now, EventKind::GameBegan);
        log.add(now, EventKind::TurnBegan { turn: 1 });
        Self {
            game: Game::START,
            mode,
            moves: Vec::new(),
            turns: vec![Turn::default()],
            cursor_was_seen: false,
            turn_began: now,
            passes: 0,
        }
    }

    pub(super) fn turn(&self) -> u32 {
        self.turns.len() as u32
    }

    pub(super) fn is_humans_turn(&self) -> bool {
        let by_mode = self.mode.zip(self.game.to_move()).map(|(mode, side)| mode.is_human(side));
        self.cursor_was_seen || by_mode == Some(true)
    }

    pub(super) fn play(&mut self, now: Instant, cell: Cell, log: &mut EventLog) {
        let (Some(side), Some(next)) = (self.game.to_move(), self.game.play(cell)) else { return };
        let by_human = self.is_humans_turn();
        self.moves.push(Placement { cell, by_human, turn: self.turn(), time: now.seconds() });
        self.turns.push(Turn {
            turn: self.turn(),
            human: by_human.then_some(cell),
            robot: (!by_human).then_some(cell),
            disc: Some(disc(side)),
            turn_time: Some((now - self.turn_began).as_secs_f64()),
            ..Turn::default()
        });
        let flips = self.game.board().flips(side, cell).count_ones();
        log.add(now, EventKind::MovePlayed { disc: disc(side), cell, flips });

        (self.game, self.turn_began, self.cursor_was_seen) = (next, now, false);
        if next.to_move() == Some(side) {
            self.passes += 1;
            log.add(now, EventKind::Passed { disc: disc(side.other()) });
        }
        let turn = EventKind::TurnBegan { turn: self.turn() };
        log.add(now, if next.to_move().is_some() { turn } else { EventKind::GameOver });
    }

    pub(super) fn outcome(&self) -> Outcome {
        match (self.game.to_move(), self.game.board().leader()) {
            (Some(_), _) => Outcome::Unfinished,
            (None, Some(Side::Black)) => Outcome::RedWin,
            (None, Some(Side::White)) => Outcome::GreenWin,
            (None, None) => Outcome::Draw,
        }
    }

    pub(super) fn measure(&self, measures: &mut Measures) {
        measures.add(metrics::RED_DISCS, self.game.board().count(Side::Black).into());
        measures.add(metrics::GREEN_DISCS, self.game.board().count(Side::White).into());
        measures.add(metrics::TURNS, self.moves.len() as f64);
        measures.add(metrics::PASSES, self.passes.into());
        for time in self.turns.iter().filter_map(|turn| turn.robot.and(turn.turn_time)) {
            measures.add(metrics::TURN_TIME, time);
        }
    }
}
