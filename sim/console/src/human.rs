//! The simulated player, who goes through the menus from memory, and then steers to each move by
//! watching the cursor.

use std::{collections::VecDeque, time::Duration};

use boardbench_config::{Node, ScenarioError, SettingError};
use boardbench_core::{Expectation, PRESS_GAP, Pace, Placement, list};
use boardbench_firmware::console::Mode;
use boardbench_games::othello::{Engine, EngineKind, bit, cells};
use boardbench_hal::{Cell, Instant, console::Button};
use boardbench_parts::Stream;
use boardbench_units::{Time, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    game::{GameSettings, read_cell},
    referee::Referee,
};

/// The mean time from seeing the cursor to pressing a button.
const REACTION: Time = Time(0.02);
/// How long a move waits for a game that the last press may have started.
const GAME_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HumanSettings {
    /// Moves to play first, in order; with two humans, the moves of both. Passes are not written.
    /// With no `engine`, the run ends after the reply to the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Cell>>,
    /// The engine that plays after `moves`. If there are `moves`, there is none by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<EngineKind>,
    /// The presses that start the game, for firmware with other menus. By default they are those
    /// that the built-in menus need.
    #[serde(skip_serializing_if = "Option::is_none")]
    menu: Option<Vec<Button>>,
    /// The pause before each move and before the menus, on average.
    think_time: Time,
    /// How long a button is held.
    pub hold: Time,
}

impl HumanSettings {
    pub(crate) fn read(table: &Node, mode: Mode) -> Result<Self, ScenarioError> {
        let (think_time, hold) = (Time(0.5), Time(0.1));
        let mut settings =
            table.read_over(&Self { moves: None, engine: None, menu: None, think_time, hold })?;
        settings.check().map_err(|error| table.blame(error))?;
        for cell in table.get("moves").map(Node::items).unwrap_or_default() {
            read_cell(&cell)?;
        }
        if let Some(unused) = table.get("moves").filter(|_| mode == Mode::ComputerComputer) {
            return Err(unused.error("no human moves in the mode computer-computer"));
        }
        if settings.moves.is_none() {
            settings.engine.get_or_insert(EngineKind::Casual);
        }
        Ok(settings)
    }

    fn check(&self) -> Result<(), SettingError> {
        within("think_time", self.think_time, 0.0..=600.0)?;
        within("menu", self.menu.as_ref().map_or(0, Vec::len) as f64, 0.0..=100.0)?;
        Ok(within("hold", self.hold, 0.001..=60.0)?)
    }

    fn menu(&self, game: GameSettings) -> VecDeque<Button> {
        let choose = |step, count| vec![step; count].into_iter().chain([Button::Set]);
        let level = choose(Button::Right, usize::from(game.level) - 1);
        let default = choose(Button::Down, game.mode as usize)
            .chain(level.filter(|_| game.mode != Mode::HumanHuman));
        self.menu.clone().map_or_else(|| default.collect(), Into::into)
    }
}

enum Task {
    None,
    /// Go through the menus, with these presses left.
    Menus(VecDeque<Button>),
    AwaitGame,
    /// Play this move on the next turn that shows a cursor. A game must be on by this time.
    AwaitTurn(Cell, Instant),
    /// Steer the cursor to `target` and press SET. `played` is the number of moves before this one.
    Steer {
        target: Cell,
        played: usize,
    },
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
    /// The listed moves and the engine, or `None` if a script or a person chooses the moves.
    strategy: Option<(std::vec::IntoIter<Cell>, Option<Engine>)>,
    think_time: Time,
    hold: Duration,
    pace: Pace,
    /// The earliest time for the next press to be decided.
    ready: Instant,
    pub next_press: Option<(Instant, Button)>,
}

impl Human {
    pub(crate) fn new(
        settings: &HumanSettings,
        game: Option<GameSettings>,
        seed: Option<u64>,
    ) -> Self {
        let strategy = seed.map(|seed| {
            let engine = |kind| Engine::new(kind, Stream::new(seed, "human").seed());
            (settings.moves.clone().unwrap_or_default().into_iter(), settings.engine.map(engine))
        });
        Self {
            task: game.map_or(Task::None, |game| Task::Menus(settings.menu(game))),
            strategy,
            think_time: settings.think_time,
            hold: settings.hold.duration(),
            pace: Pace::new(),
            ready: Instant::START + settings.think_time.duration(),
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
            Task::Steer { target, .. } => Some(target),
            _ => None,
        }
    }

    pub(crate) fn play(&mut self, now: Instant, cell: Cell) {
        self.task = Task::AwaitTurn(cell, now + GAME_WAIT);
    }

    /// Reacts to the latest look at the matrix.
    pub(crate) fn react(&mut self, now: Instant, referee: &mut Referee) -> Result<(), Stop> {
        let turn = referee.humans_turn();
        match (&mut self.task, turn) {
            (Task::Menus(presses), _) if now >= self.ready => match presses.pop_front() {
                Some(button) => {
                    if presses.is_empty() {
                        self.await_game(now, referee);
                    }
                    self.press(now, button);
                }
                None => self.await_game(now, referee),
            },
            (Task::AwaitGame, _) if referee.is_playing() => self.task = Task::None,
            (Task::None, Some((game, _))) if let Some((moves, engine)) = &mut self.strategy => {
                let cell = moves.next().or_else(|| engine.as_mut()?.choose(game));
                self.task = Task::AwaitTurn(cell.ok_or(Stop::OutOfMoves)?, now);
            }
            (&mut Task::AwaitTurn(target, _), Some((game, _))) => {
                let legal = game.moves();
                if legal & bit(target) == 0 {
                    return Err(self.unplayable(target, MoveError::Illegal { cell: target, legal }));
                }
                self.task = Task::Steer { target, played: referee.moves().len() };
                self.ready = self.ready.max(now + self.pace.pause(self.think_time));
                referee.allow_until(self.ready);
            }
            (&mut Task::Steer { target, played }, _)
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
            (&mut Task::Steer { target, .. }, _) if !referee.is_playing() => {
                return Err(self.unplayable(target, MoveError::Reset));
            }
            (&mut Task::Steer { target, .. }, Some((_, cursor))) if now >= self.ready => {
                self.press(now, toward(target, cursor));
            }
            _ => {}
        }
        Ok(())
    }

    fn await_game(&mut self, now: Instant, referee: &mut Referee) {
        self.task = Task::AwaitGame;
        referee.expect_game(now + self.hold + PRESS_GAP);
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

fn toward(target: Cell, cursor: Cell) -> Button {
    match (target.x() - cursor.x(), target.y() - cursor.y()) {
        (1.., _) => Button::Right,
        (..=-1, _) => Button::Left,
        (_, 1..) => Button::Down,
        (_, ..=-1) => Button::Up,
        _ => Button::Set,
    }
}
