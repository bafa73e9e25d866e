//! The robot's turn: finding the human's stone, and answering it.

use boardbench_games::{
    Cell,
    gomoku::{Board, Engine, Verdict},
};
use boardbench_hal::{
    Note,
    nxt::{Backend, SystemSound},
};

use super::{eye::Sight, grid::place_of, robot::Robot, route::Route, trouble::Trouble};
use crate::gantry::screen::{self, NOTICE_LINE, STATUS_LINE};

/// How far a turn has got, so that it can go on after trouble.
#[derive(Debug, Default)]
pub(super) struct Turn {
    /// Empty once there is nothing to look for.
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

    /// Whether it began with a stone that was seen by chance, and no search.
    pub(super) fn was_unasked(&self) -> bool {
        self.route.is_empty()
    }
}

impl<B: Backend> Robot<'_, B> {
    pub(super) async fn take_turn(
        &mut self,
        turn: &mut Turn,
        engine: &mut impl Engine,
    ) -> Result<Outcome, Trouble> {
        if let Some(cell) = self.known.falling
            && self.has_landed_after_all(cell).await?
        {
            return Ok(Outcome::Played(cell));
        }
        loop {
            self.examine_suspects().await?;
            if self.search(turn).await? {
                continue;
            } else if self.found.is_empty() && !turn.owes_move {
                return Ok(Outcome::NothingNew);
            }
            let plan = self.decide(turn, engine).await?;
            // Last of all, so that a knock at any time before shows.
            self.forget_bearings();
            match plan {
                Plan::End(_) => self.confirm(self.carriage.place()).await?,
                Plan::Play(cell) => self.approach(cell).await?,
            }
            if self.suspects.is_empty() {
                self.accept_found(turn).await?;
                return match plan {
                    Plan::End(verdict) => Ok(Outcome::Ended(verdict)),
                    Plan::Play(cell) => self.drop_ball(cell, turn).await,
                };
            }
        }
    }

    async fn examine_suspects(&mut self) -> Result<(), Trouble> {
        while let Some(&cell) = self.suspects.first() {
            if !self.shows_again(cell, Sight::Human).await? {
                self.misled = true;
            } else if self.found.push(cell).is_err() {
                return Err(Trouble::Hopeless("Too many stones"));
            }
            self.suspects.remove(0);
        }
        Ok(())
    }

    /// Follows the route to the next suspect. False if there is no more to search.
    async fn search(&mut self, turn: &mut Turn) -> Result<bool, Trouble> {
        // Someone who has put down two stones may have put down three.
        let is_thorough = self.settings.scan_all || self.found.len() > 1;
        if !self.found.is_empty() && !is_thorough {
            return Ok(false);
        }
        // One wrong reading can hide the stone, and shows in no other way.
        let is_fruitless = turn.next == turn.route.len() && self.found.is_empty();
        let looks_again = is_fruitless && !core::mem::replace(&mut turn.has_found_nothing, true);
        if core::mem::take(&mut self.misled) || looks_again {
            turn.next = 0;
        }
        if turn.next == turn.route.len() {
            return Ok(false);
        }
        while let Some(&cell) = turn.route.get(turn.next) {
            let (to, then) = (place_of(cell), turn.route.get(turn.next + 1).copied().map(place_of));
            let has_ended =
                |robot: &Self| !robot.suspects.is_empty() || robot.carriage.is_passing(to);
            self.drive(to, then, has_ended).await?;
            if !self.suspects.is_empty() {
                return Ok(true);
            } else if then.is_none() {
                self.venture(cell).await?;
                // An empty board is also what a carriage sees that has slipped off the stone's row.
                self.forget_bearings();
                self.confirm(to).await?;
            }
            turn.next += 1;
        }
        Ok(true)
    }

    /// The board with the stones that were found, and how they end the game if they do.
    fn board_with_found(&self) -> (Board, Option<Verdict>) {
        let mut board = self.known.board.clone();
        let human = self.known.robot.other();
        let verdict =
            self.found.iter().fold(None, |first, &cell| first.or(board.play(cell, human)));
        (board, verdict)
    }

    async fn decide(&mut self, turn: &mut Turn, engine: &mut impl Engine) -> Result<Plan, Trouble> {
        let (board, verdict) = self.board_with_found();
        if let Some((plan, _)) = turn.plan.as_ref().filter(|(_, planned)| *planned == board) {
            return Ok(*plan);
        }
        let plan = match verdict {
            Some(verdict) => Plan::End(verdict),
            None => {
                self.nxt.show(STATUS_LINE, "My move").await?;
                let thinking = self.settings.thinking();
                let choice = thinking.choose(self.nxt, engine, &board, self.known.robot).await?;
                Plan::Play(choice.ok_or(Trouble::Hopeless("No move found"))?)
            }
        };
        turn.plan = Some((plan, board));
        Ok(plan)
    }

    /// Confirms the position, sees that the cell is empty, and brings the dropper over it.
    async fn approach(&mut self, cell: Cell) -> Result<(), Trouble> {
        let over = self.carriage.for_dropper(place_of(cell));
        let rails = self.carriage.rails();
        if !rails.holds(over) || !rails.holds(place_of(cell)) {
            return Err(Trouble::Hopeless("Out of my reach"));
        }
        self.nxt.note(Note::Aim(cell)).await?;
        self.confirm(place_of(cell)).await?;
        match self.read(cell).await? {
            Sight::Empty => self.stop_at(over).await?,
            Sight::Human => return Ok(()),
            _ => return Err(Trouble::Misfit(cell)),
        }
        if self.bearings.is_settled() { Ok(()) } else { Err(Trouble::Unconfirmed) }
    }

    async fn accept_found(&mut self, turn: &mut Turn) -> Result<(), Trouble> {
        self.known.board = self.board_with_found().0;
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

    async fn drop_ball(&mut self, cell: Cell, turn: &mut Turn) -> Result<Outcome, Trouble> {
        screen::show_robots_move(self.nxt, cell).await?;
        if turn.strokes > 0 {
            self.vane.stir();
        }
        turn.strokes = turn.strokes.saturating_add(1);
        self.known.falling = Some(cell);
        self.vane.release(&mut self.carriage).await?;
        self.forget_bearings();
        match self.read(cell).await? {
            Sight::Robot if self.shows_again(cell, Sight::Robot).await? => {
                Ok(Outcome::Played(cell))
            }
            Sight::Empty => Err(Trouble::NoBall),
            _ => Err(Trouble::Misfit(cell)),
        }
    }

    /// A second ball on the first would spoil the game, so this takes nothing on trust.
    async fn has_landed_after_all(&mut self, cell: Cell) -> Result<bool, Trouble> {
        self.forget_bearings();
        self.confirm(place_of(cell)).await?;
        match self.read(cell).await? {
            Sight::Robot if self.shows_again(cell, Sight::Robot).await? => return Ok(true),
            Sight::Empty | Sight::Human => self.known.falling = None,
            _ => return Err(Trouble::Misfit(cell)),
        }
        self.reload().await.map(|()| false)
    }
}
