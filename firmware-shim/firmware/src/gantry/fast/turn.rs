//! The robot's turn: finding the human's stone, and answering it.

use boardbench_games::{
    Cell,
    gomoku::{Board, Engine, Verdict},
};
use boardbench_hal::{
    Note,
    nxt::{Backend, SystemSound},
};

use super::{cell_reader::Observation, fault::Fault, grid::place_of, robot::Robot, route::Route};
use crate::gantry::screen::{self, NOTICE_LINE, STATUS_LINE};

/// The progress of a turn, kept so that it can resume after a fault.
#[derive(Debug, Default)]
pub(super) struct Turn {
    /// The search route. It is empty once there is nothing to look for.
    route: Route,
    next: usize,
    /// Whether the route has been followed to its end once, with nothing found.
    has_found_nothing: bool,
    /// Whether it is the robot's move, whatever else is found.
    owes_move: bool,
    /// The human's first stone of this turn, once it is on the board.
    pub answered: Option<Cell>,
    /// What to do, and the board that it was chosen for.
    plan: Option<(Plan, Board)>,
    strokes: u8,
}

#[derive(Debug, Clone, Copy)]
enum Plan {
    Play(Cell),
    End(Verdict),
}

pub(super) enum Outcome {
    /// The robot's ball is on this cell.
    Played(Cell),
    /// The human's stone ended the game.
    Ended(Verdict),
    NothingNew,
}

impl Turn {
    pub(super) fn opening() -> Self {
        Self { owes_move: true, ..Self::default() }
    }

    pub(super) fn along(route: Route) -> Self {
        Self { route, ..Self::default() }
    }

    pub(super) fn lacked_a_ball(&self) -> bool {
        self.strokes > 1
    }

    /// Whether the turn began with a stone that was seen by chance, and so had no search.
    pub(super) fn began_without_search(&self) -> bool {
        self.route.is_empty()
    }
}

impl<B: Backend> Robot<'_, B> {
    pub(super) async fn take_turn(
        &mut self,
        turn: &mut Turn,
        engine: &mut impl Engine,
    ) -> Result<Outcome, Fault> {
        if let Some(cell) = self.model.pending_drop
            && self.has_landed_after_all(cell).await?
        {
            return Ok(Outcome::Played(cell));
        }
        loop {
            self.examine_candidates().await?;
            if self.search(turn).await? {
                continue;
            } else if self.found.is_empty() && !turn.owes_move {
                return Ok(Outcome::NothingNew);
            }
            let plan = self.decide(turn, engine).await?;
            // The position is confirmed last, so that a knock at any earlier time is detected.
            self.mark_unconfirmed();
            match plan {
                Plan::End(_) => self.confirm(self.carriage.place()).await?,
                Plan::Play(cell) => self.approach(cell).await?,
            }
            if self.candidates.is_empty() {
                self.accept_found(turn).await?;
                return match plan {
                    Plan::End(verdict) => Ok(Outcome::Ended(verdict)),
                    Plan::Play(cell) => self.drop_ball(cell, turn).await,
                };
            }
        }
    }

    async fn examine_candidates(&mut self) -> Result<(), Fault> {
        while let Some(&cell) = self.candidates.first() {
            if !self.shows_again(cell, Observation::Human).await? {
                self.needs_rescan = true;
            } else if self.found.push(cell).is_err() {
                return Err(Fault::Fatal("Too many stones"));
            }
            self.candidates.remove(0);
        }
        Ok(())
    }

    /// Follows the route to the next candidate. Returns false if there is nothing left to search.
    async fn search(&mut self, turn: &mut Turn) -> Result<bool, Fault> {
        // Someone who has put down two stones may have put down three.
        let is_thorough = self.settings.scan_all || self.found.len() > 1;
        if !self.found.is_empty() && !is_thorough {
            return Ok(false);
        }
        // A single wrong reading can hide the stone without any other sign, so the route is
        // searched twice.
        let found_nothing = turn.next == turn.route.len() && self.found.is_empty();
        let looks_again = found_nothing && !core::mem::replace(&mut turn.has_found_nothing, true);
        if core::mem::take(&mut self.needs_rescan) || looks_again {
            turn.next = 0;
        }
        if turn.next == turn.route.len() {
            return Ok(false);
        }
        while let Some(&cell) = turn.route.get(turn.next) {
            let (to, then) = (place_of(cell), turn.route.get(turn.next + 1).copied().map(place_of));
            let has_ended =
                |robot: &Self| !robot.candidates.is_empty() || robot.carriage.is_passing(to);
            self.drive(to, then, has_ended).await?;
            if !self.candidates.is_empty() {
                return Ok(true);
            } else if then.is_none() {
                self.read_unguarded(cell).await?;
                // A carriage that has slipped off the stone's row would also see only empty cells.
                self.mark_unconfirmed();
                self.confirm(to).await?;
            }
            turn.next += 1;
        }
        Ok(true)
    }

    /// The board with the stones that were found, and how they end the game if they do.
    fn board_with_found(&self) -> (Board, Option<Verdict>) {
        let mut board = self.model.board.clone();
        let human = self.model.robot.other();
        let verdict =
            self.found.iter().fold(None, |first, &cell| first.or(board.play(cell, human)));
        (board, verdict)
    }

    async fn decide(&mut self, turn: &mut Turn, engine: &mut impl Engine) -> Result<Plan, Fault> {
        let (board, verdict) = self.board_with_found();
        if let Some((plan, _)) = turn.plan.as_ref().filter(|(_, planned)| *planned == board) {
            return Ok(*plan);
        }
        let plan = match verdict {
            Some(verdict) => Plan::End(verdict),
            None => {
                self.nxt.show(STATUS_LINE, "My move").await?;
                let thinking = self.settings.thinking();
                let choice = thinking.choose(self.nxt, engine, &board, self.model.robot).await?;
                Plan::Play(choice.ok_or(Fault::Fatal("No move found"))?)
            }
        };
        turn.plan = Some((plan, board));
        Ok(plan)
    }

    /// Confirms the position, checks that the cell is empty, and brings the dropper over it.
    async fn approach(&mut self, cell: Cell) -> Result<(), Fault> {
        let over = self.carriage.for_dropper(place_of(cell));
        let rails = self.carriage.rails();
        if !rails.contains(over) || !rails.contains(place_of(cell)) {
            return Err(Fault::Fatal("Out of my reach"));
        }
        self.nxt.note(Note::Aim(cell)).await?;
        self.confirm(place_of(cell)).await?;
        match self.read(cell).await? {
            Observation::Empty => self.stop_at(over).await?,
            Observation::Human => return Ok(()),
            _ => return Err(Fault::Mismatch(cell)),
        }
        if self.localiser.is_settled() { Ok(()) } else { Err(Fault::Unconfirmed) }
    }

    async fn accept_found(&mut self, turn: &mut Turn) -> Result<(), Fault> {
        self.model.board = self.board_with_found().0;
        if self.found.len() > usize::from(turn.answered.is_none()) {
            self.nxt.show(NOTICE_LINE, "An extra stone").await?;
        }
        for cell in core::mem::take(&mut self.found) {
            turn.answered.get_or_insert(cell);
            screen::show_humans_move(self.nxt, cell).await?;
            screen::beep(self.nxt, SystemSound::BeepBeep).await?;
        }
        (turn.route, turn.next, turn.owes_move) = (Route::new(), 0, true);
        Ok(())
    }

    async fn drop_ball(&mut self, cell: Cell, turn: &mut Turn) -> Result<Outcome, Fault> {
        screen::show_robots_move(self.nxt, cell).await?;
        if turn.strokes > 0 {
            self.vane.stir();
        }
        turn.strokes = turn.strokes.saturating_add(1);
        self.model.pending_drop = Some(cell);
        self.vane.release(&mut self.carriage).await?;
        self.mark_unconfirmed();
        match self.read(cell).await? {
            Observation::Robot if self.shows_again(cell, Observation::Robot).await? => {
                Ok(Outcome::Played(cell))
            }
            Observation::Empty => Err(Fault::NoBall),
            _ => Err(Fault::Mismatch(cell)),
        }
    }

    /// Checks whether a ball landed despite a fault. A second ball on top would spoil the game, so
    /// the position is confirmed first.
    async fn has_landed_after_all(&mut self, cell: Cell) -> Result<bool, Fault> {
        self.mark_unconfirmed();
        self.confirm(place_of(cell)).await?;
        match self.read(cell).await? {
            Observation::Robot if self.shows_again(cell, Observation::Robot).await? => {
                return Ok(true);
            }
            Observation::Empty | Observation::Human => self.model.pending_drop = None,
            _ => return Err(Fault::Mismatch(cell)),
        }
        self.reload().await.map(|()| false)
    }
}
