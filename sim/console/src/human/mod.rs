//! The simulated player, who goes through the menus from memory, and then steers to each move by
//! watching the cursor.

mod menus;
mod settings;
mod steering;
mod strategy;

use std::time::Duration;

use boardbench_core::{Expectation, PRESS_GAP, Pace, Placement, list};
use boardbench_games::othello::{bit, cells};
use boardbench_hal::{Cell, Instant, console::Button};
use boardbench_units::Time;

pub(crate) use self::settings::HumanSettings;
use self::{
    menus::{Menus, Next},
    steering::Steering,
    strategy::Strategy,
};
use crate::{game::GameSettings, referee::Referee};

/// The mean time from seeing the cursor to pressing a button.
const REACTION: Time = Time(0.02);
/// How long a move waits for a game that the last press may have started.
const GAME_WAIT: Duration = Duration::from_secs(2);

enum Task {
    None,
    Menus(Menus),
    AwaitGame,
    /// Play this move on the next turn that shows a cursor. A game must be on by this time.
    AwaitTurn(Cell, Instant),
    Steer(Steering),
}

/// Why a move could not be played.
#[derive(Debug, thiserror::Error)]
enum MoveError {
    #[error("{cell} is not legal; the moves are {}", list(cells(*legal), " "))]
    Illegal { cell: Cell, legal: u64 },
    #[error("the console played {0} for it")]
    OtherMove(Cell),
    #[error("no game is on the matrix; state a [game], or press through the menus")]
    NoGame,
    #[error("the console was reset first")]
    Reset,
}

/// Why the human stops.
pub(crate) enum Stop {
    OutOfMoves,
    Unplayable(Box<Expectation>),
}

pub(crate) struct Human {
    task: Task,
    /// This is `None` if a script or a person chooses the moves.
    strategy: Option<Strategy>,
    /// The number of moves so far, if the human tests as well as plays.
    tested: Option<u32>,
    think_time: Time,
    hold: Duration,
    pace: Pace,
    /// The earliest time for the next press to be decided, and for the next of this move.
    ready: Instant,
    patience: Instant,
    pub next_press: Option<(Instant, Button)>,
}

impl Human {
    pub(crate) fn new(
        settings: &HumanSettings,
        game: Option<GameSettings>,
        seed: Option<u64>,
    ) -> Self {
        Self {
            task: game.map_or(Task::None, |game| Task::Menus(Menus::new(settings, game))),
            strategy: seed.map(|seed| Strategy::new(settings, seed)),
            tested: (seed.is_some() && settings.tests).then_some(0),
            think_time: settings.think_time,
            hold: settings.hold.duration(),
            pace: Pace::new(),
            ready: Instant::START + settings.start.unwrap_or(settings.think_time).duration(),
            patience: Instant::START,
            next_press: None,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !matches!(self.task, Task::None)
    }

    /// Whether the human chooses the moves, rather than a script or a person.
    pub(crate) fn chooses_moves(&self) -> bool {
        self.strategy.is_some()
    }

    /// The move that the human is trying to play.
    pub(crate) fn target(&self) -> Option<Cell> {
        match self.task {
            Task::Steer(Steering { target, .. }) | Task::AwaitTurn(target, _) => Some(target),
            _ => None,
        }
    }

    pub(crate) fn play(&mut self, now: Instant, cell: Cell) {
        self.task = Task::AwaitTurn(cell, now + GAME_WAIT);
    }

    /// Reacts to the latest look at the matrix.
    pub(crate) fn react(&mut self, now: Instant, referee: &mut Referee) -> Result<(), Stop> {
        let (is_ready, has_move) =
            (now >= self.ready, self.chooses_moves() || self.target().is_some());
        let turn = referee.humans_turn();
        match (&mut self.task, turn) {
            (Task::Menus(_) | Task::AwaitTurn(..), _) if !referee.sees_whole_matrix() => {
                let why = "none, since a game needs all the rows and the columns of both colours; give the scenario steps";
                return Err(Stop::Unplayable(
                    Expectation::unmet("human".to_owned(), "a game".to_owned(), why.to_owned())
                        .into(),
                ));
            }
            (Task::Menus(menus), _) if is_ready => match menus.next(now, referee) {
                Next::Wait => {}
                Next::Press(button) => self.press(now, button),
                Next::Last(button) => {
                    if let Some(button) = button {
                        self.press(now, button);
                    }
                    self.task = Task::AwaitGame;
                    referee.expect_game(self.ready.max(now));
                }
            },
            (Task::AwaitGame, _) if referee.is_playing() => self.task = Task::None,
            (Task::None, Some(turn)) if let Some(strategy) = &mut self.strategy => {
                let cell = strategy.choose(turn.game, turn.have_passed());
                self.task = Task::AwaitTurn(cell.ok_or(Stop::OutOfMoves)?, now);
            }
            (&mut Task::AwaitTurn(target, _), Some(turn)) => {
                let legal = turn.game.moves();
                if legal & bit(target) == 0 {
                    return Err(self.unplayable(target, MoveError::Illegal { cell: target, legal }));
                }
                let steering =
                    Steering::new(now, target, referee.moves().len(), &turn, self.tested);
                self.tested = self.tested.map(|moves| moves + 1);
                self.patience = now + self.pace.pause(self.think_time);
                referee.allow_until(self.patience.max(steering.hint_deadline));
                self.task = Task::Steer(steering);
            }
            (&mut Task::Steer(Steering { target, played, .. }), _)
                if let Some(&Placement { cell, .. }) = referee.moves().get(played) =>
            {
                self.task = Task::None;
                if cell != target {
                    return Err(self.unplayable(target, MoveError::OtherMove(cell)));
                }
            }
            (&mut Task::AwaitTurn(target, due), _) if !referee.is_playing() && now >= due => {
                return Err(self.unplayable(target, MoveError::NoGame));
            }
            (&mut Task::Steer(Steering { target, .. }), _) if !referee.is_playing() => {
                return Err(self.unplayable(target, MoveError::Reset));
            }
            (Task::Steer(steering), Some(turn)) if is_ready && now >= self.patience => {
                if let Some((button, wait)) = steering.next(now, &turn) {
                    self.press(now, button);
                    self.patience = now + wait;
                }
            }
            (Task::None | Task::AwaitTurn(..), _)
                if is_ready && has_move && referee.awaits_key(now) =>
            {
                self.press(now, Button::Set);
            }
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, now: Instant, button: Button) {
        let time = now + self.pace.pause(REACTION);
        (self.next_press, self.ready) = (Some((time, button)), time + self.hold + PRESS_GAP);
    }

    fn unplayable(&self, cell: Cell, error: MoveError) -> Stop {
        let key = if self.chooses_moves() { "human" } else { "step.place" };
        Stop::Unplayable(
            Expectation::unmet(key.to_owned(), format!("place {cell}"), error.to_string()).into(),
        )
    }
}
