//! The main loop: the menus, a game and its result, repeated for ever.

use core::{
    cell::{self, RefCell},
    convert::Infallible,
    time::Duration,
};

use boardbench_games::{
    Cell,
    othello::{Engine, EngineKind, Game, Side},
};
use boardbench_hal::console::{Button, Console, Cpu, InputPin, OutputPin};
use embassy_futures::select::{Either, select};

use super::{
    Mode, Refresh, Settings, frame::Frame, human_turn::HumanTurn, joystick::Joystick, menu::Menu,
    refresh::Refresher, screens,
};

const FIRST_CURSOR: Cell = Cell::new(4, 4).unwrap();
/// How often the main program checks for presses while the timer refreshes the matrix.
const IDLE_STEP: Duration = Duration::from_millis(1);
/// The final board and the result alternate, each for this long.
const RESULT_TIME: Duration = Duration::from_millis(1500);
/// Each free cell is checked in eight directions for both sides, since either may have to pass.
const WORK_PER_FREE_CELL: u32 = 16;

/// Runs the console until a pin fails. `seed` is for the random level. The settings must have
/// passed [`Settings::check`].
///
/// ```
/// use boardbench_firmware::console::{Scan, Settings, play};
/// use boardbench_hal::console::{Console, Cpu, InputPin, OutputPin};
/// use boardbench_units::Time;
///
/// async fn dot_by_dot<O, I>(console: Console<O, I, impl Cpu>) -> O::Error
/// where
///     O: OutputPin,
///     I: InputPin<Error = O::Error>,
/// {
///     let mut settings = Settings::default();
///     (settings.scan, settings.step) = (Scan::Dot, Time(125e-6));
///     let Err(error) = play(console, &settings, 1).await;
///     error
/// }
/// ```
pub async fn play<O: OutputPin, I: InputPin<Error = O::Error>>(
    console: Console<O, I, impl Cpu>,
    settings: &Settings,
    seed: u64,
) -> Result<Infallible, O::Error> {
    let program = Program {
        refresher: RefCell::new(Refresher::new(console.matrix, settings)),
        joystick: RefCell::new(Joystick::new(console.buttons, settings.debounce.duration())),
        frame: cell::Cell::default(),
        cpu: console.cpu,
        settings,
    };
    if settings.refresh == Refresh::MainLoop {
        return program.main(seed).await;
    }
    let timer = program.cpu.every(settings.step.duration(), || program.tick());
    match select(timer, program.main(seed)).await {
        Either::First(error) => Err(error),
        Either::Second(result) => result,
    }
}

struct Program<'a, O, I, C> {
    refresher: RefCell<Refresher<O>>,
    joystick: RefCell<Joystick<I>>,
    frame: cell::Cell<Frame>,
    cpu: C,
    settings: &'a Settings,
}

impl<O: OutputPin, I: InputPin<Error = O::Error>, C: Cpu> Program<'_, O, I, C> {
    fn tick(&self) -> Result<(), O::Error> {
        self.refresher.borrow_mut().step(self.frame.get(), &self.cpu)?;
        self.joystick.borrow_mut().sample(self.cpu.now())
    }

    /// Shows `frame` for one pass of the main loop, and returns the next press, if any.
    async fn show(&self, frame: Frame) -> Result<Option<Button>, O::Error> {
        self.frame.set(frame);
        let wait = match self.settings.refresh {
            Refresh::Timer => IDLE_STEP,
            Refresh::MainLoop => self.tick().map(|()| self.settings.step.duration())?,
        };
        self.cpu.clone().delay_ns(wait.as_nanos() as u32).await;
        Ok(self.joystick.borrow_mut().take_press())
    }

    async fn main(&self, mut seed: u64) -> Result<Infallible, O::Error> {
        loop {
            let (mode, level) = self.menus().await?;
            if let Some(game) = self.game(mode, Engine::new(level, seed)).await? {
                self.result(game).await?;
            }
            seed = seed.wrapping_add(1);
        }
    }

    async fn menus(&self) -> Result<(Mode, EngineKind), O::Error> {
        let mut menu = Menu::default();
        loop {
            if let Some(choice) = self.show(menu.frame()).await?.and_then(|key| menu.press(key)) {
                return Ok(choice);
            }
        }
    }

    /// Plays a game and returns it finished, or `None` if RESET was pressed.
    async fn game(&self, mode: Mode, mut engine: Engine) -> Result<Option<Game>, O::Error> {
        let (mut game, mut cursor) = (Game::START, FIRST_CURSOR);
        while let Some(side) = game.to_move() {
            let next = if mode.is_human(side) {
                self.human_move(game, side, &mut cursor).await?
            } else {
                self.computer_move(game, &mut engine).await?
            };
            let Some(next) = next else { return Ok(None) };
            game = next;
        }
        Ok(Some(game))
    }

    async fn human_move(
        &self,
        game: Game,
        side: Side,
        cursor: &mut Cell,
    ) -> Result<Option<Game>, O::Error> {
        let mut turn = HumanTurn::new(game, side, *cursor, self.cpu.now(), self.settings);
        loop {
            match self.show(turn.frame(self.cpu.now())).await? {
                Some(Button::Reset) => return Ok(None),
                Some(Button::Set) if let Some(next) = game.play(turn.cursor) => {
                    *cursor = turn.cursor;
                    return Ok(Some(next));
                }
                Some(button) => turn.steer(button, self.cpu.now()),
                None => {}
            }
        }
    }

    /// Plays the computer's move. Any press meanwhile is dropped, not kept for later.
    async fn computer_move(
        &self,
        game: Game,
        engine: &mut Engine,
    ) -> Result<Option<Game>, O::Error> {
        let until = self.cpu.now() + self.settings.move_pause.duration();
        while self.cpu.now() < until {
            self.show(Frame::of(game.board())).await?;
        }
        let work = game.board().empty().count_ones() * WORK_PER_FREE_CELL;
        self.cpu.spend(self.settings.work_time.duration() * work).await;
        while self.joystick.borrow_mut().take_press().is_some() {}
        Ok(engine.choose(game).and_then(|cell| game.play(cell)))
    }

    async fn result(&self, game: Game) -> Result<(), O::Error> {
        let frames = [Frame::of(game.board()), screens::result(game.board().leader())];
        let start = self.cpu.now();
        loop {
            let turns = (self.cpu.now() - start).as_millis() / RESULT_TIME.as_millis();
            if self.show(frames[turns as usize % 2]).await? == Some(Button::Reset) {
                return Ok(());
            }
        }
    }
}
