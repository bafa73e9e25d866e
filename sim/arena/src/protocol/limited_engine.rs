//! A built-in engine that keeps to a manager's limits.

use std::time::Duration;

use boardbench_games::{
    Cell,
    gomoku::{Board, Stone},
};

use super::{
    inbox::{Inbox, Interruption},
    info::Limits,
};
use crate::{BuiltIn, brain::Brain, built_in::Limit};

/// How long a search may have run once `END` is waiting. A manager kills after about a second,
/// and a script that was piped in whole still gets a considered move.
const LAST_MOVE_TIME: Duration = Duration::from_millis(500);
/// The limit on each move of the trial game that decides a swap.
const TRIAL_LIMIT: Limit = Limit::Nodes(2000);

pub(super) struct LimitedEngine<'a> {
    pub settings: BuiltIn,
    pub seed: u64,
    pub limits: Limits,
    clock: &'a dyn Fn() -> Duration,
    inbox: &'a Inbox,
    /// The engine and its memory size. It is created at the first move, when the limits are known.
    brain: Option<(Brain, Option<usize>)>,
}

impl<'a> LimitedEngine<'a> {
    pub(super) fn new(
        settings: BuiltIn,
        seed: u64,
        clock: &'a dyn Fn() -> Duration,
        inbox: &'a Inbox,
    ) -> Self {
        Self { settings, seed, limits: Limits::default(), clock, inbox, brain: None }
    }

    pub(super) fn new_game(&mut self) {
        self.brain = None;
        self.limits.restart_clock();
    }

    /// Chooses a move. Returns `None` if the board is full.
    pub(super) fn choose(&mut self, board: &Board, side: Stone) -> Option<Cell> {
        let start = (self.clock)();
        let cell = self.search(board, side, self.limit(), start, self.time());
        self.limits.spend((self.clock)() - start);
        cell
    }

    /// White's move, unless Black wins a trial game that ends within half of the time.
    pub(super) fn choose_unless_lost(&mut self, board: &Board) -> Option<Cell> {
        let (start, half) = ((self.clock)(), self.time().map(|time| time / 2));
        let (mut trial, mut side, mut verdict) = (board.clone(), Stone::White, None);
        while verdict.is_none()
            && half.is_none_or(|half| (self.clock)() - start < half)
            && let Some(cell) = self.search(&trial, side, Some(TRIAL_LIMIT), start, half)
        {
            verdict = trial.play(cell, side);
            side = side.other();
        }
        let cell = match verdict.and_then(|verdict| verdict.winner()) {
            Some(Stone::Black) => None,
            _ => self.search(board, Stone::White, self.limit(), start, self.time()),
        };
        self.limits.spend((self.clock)() - start);
        cell
    }

    fn time(&self) -> Option<Duration> {
        self.limits.thinking_time().into_iter().chain(self.settings.time).min()
    }

    fn limit(&self) -> Option<Limit> {
        self.limits.nodes.map(Limit::Nodes).or(self.settings.limit)
    }

    fn search(
        &mut self,
        board: &Board,
        side: Stone,
        limit: Option<Limit>,
        start: Duration,
        time: Option<Duration>,
    ) -> Option<Cell> {
        let memory_bytes = self.limits.search_bytes(self.settings.memory_bytes);
        self.brain.take_if(|(_, given)| *given != memory_bytes);
        let engine = BuiltIn { memory_bytes, ..self.settings };
        let (brain, _) =
            self.brain.get_or_insert_with(|| (Brain::new(&engine, self.seed), memory_bytes));

        let must_stop = || {
            let spent = (self.clock)() - start;
            time.is_some_and(|time| spent >= time)
                || match self.inbox.interruption() {
                    Some(Interruption::Stop) => true,
                    Some(Interruption::End) => spent >= LAST_MOVE_TIME,
                    None => false,
                }
        };
        let is_limited = time.is_some() || limit.is_some();
        let must_stop = is_limited.then_some(&must_stop as &dyn Fn() -> bool);
        brain.choose(board, side, limit, must_stop).map(|choice| choice.cell)
    }
}
