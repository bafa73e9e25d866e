//! A game from power-up to its end.

use boardbench_games::gomoku::{Engine, Stone, Verdict};
use boardbench_hal::{
    Instant, Note,
    nxt::{Backend, Condition, Error, Nxt},
};

use super::{
    Scan, Settings,
    grid::{Grid, place_of},
    guess::Guesser,
    known::Known,
    patience::Patience,
    robot::Robot,
    route,
    trouble::Trouble,
    turn::{Outcome, Turn},
};
use crate::gantry::{
    power_up::power_up,
    screen::{self, NOTICE_LINE, STATUS_LINE},
};

/// Searches in a row that may find nothing: the human pressed too soon, or a reading was wrong.
const FRUITLESS_MAX: u8 = 2;

/// Plays one game of gomoku as the `fast` program.
///
/// `engine` stands in for the setting of that name, so that it can be your own. The settings must
/// have passed [`Settings::check`]. It ends as [`classic`](crate::gantry::play) does.
///
/// ```
/// use boardbench_firmware::gantry::{Build, fast};
/// use boardbench_games::gomoku::Search;
/// use boardbench_hal::nxt::{Backend, Error, Nxt};
///
/// async fn strongest(nxt: Nxt<impl Backend>, build: Build) -> Result<(), Error> {
///     let mut settings = fast::Settings::default();
///     settings.build = build;
///     fast::play(nxt, &settings, Search::brick()).await
/// }
/// ```
pub async fn play(
    nxt: Nxt<impl Backend>,
    settings: &Settings,
    mut engine: impl Engine,
) -> Result<(), Error> {
    let Some((board, side)) = power_up(&nxt, &settings.build).await? else { return Ok(()) };
    let mut robot = Robot::new(&nxt, settings, Known::new(board, side)).await?;
    match robot.play(&mut engine).await {
        Ok(verdict) => robot.finish(verdict).await,
        Err(Trouble::Brick(error)) => Err(error),
        Err(trouble) => screen::give_up(&nxt, &screen::line(trouble)).await,
    }
}

impl<B: Backend> Robot<'_, B> {
    async fn play(&mut self, engine: &mut impl Engine) -> Result<Verdict, Trouble> {
        self.start().await?;
        let mut guesser = Guesser::new(self.known.robot.other());
        let mut turn = match self.known.robot {
            Stone::Black => Turn::opening(),
            Stone::White => self.await_human(&mut guesser).await?,
        };
        let mut fruitless = 0;
        loop {
            let before = self.known.board.clone();
            match self.persist(async |robot| robot.take_turn(&mut turn, engine).await).await? {
                Outcome::Ended(verdict) => return Ok(verdict),
                Outcome::NothingNew if turn.was_unasked() => {}
                Outcome::NothingNew if fruitless == FRUITLESS_MAX => {
                    return Err(Trouble::Hopeless("No new stone"));
                }
                Outcome::NothingNew => {
                    fruitless += 1;
                    self.nxt.show(NOTICE_LINE, "No new stone").await?;
                }
                Outcome::Played(cell) => {
                    (self.known.falling, fruitless) = (None, 0);
                    if turn.lacked_a_ball() {
                        self.nxt.show(NOTICE_LINE, "").await?;
                    }
                    // A ball from a hopper that was thought empty shows that it has been filled.
                    self.stock.count_on_refill();
                    self.stock.use_ball();
                    if let Some(verdict) = self.known.board.play(cell, self.known.robot) {
                        return Ok(verdict);
                    }
                    turn.answered.into_iter().for_each(|stone| guesser.learn(&before, stone));
                    guesser.robot_played(cell);
                }
            }
            self.patience = Patience::default();
            turn = self.await_human(&mut guesser).await?;
        }
    }

    async fn start(&mut self) -> Result<(), Trouble> {
        self.nxt.show(STATUS_LINE, "Starting").await?;
        // The usual mending needs a position to start from, so this only waits and tries again.
        while self.settings.homing
            && let Err(trouble) = self.home(true).await
        {
            self.await_retry(trouble).await?;
        }
        // The pocket may be empty, and a backward stroke lets a ball into the next.
        self.vane.stir();
        self.persist(async |robot| robot.vane.settle(&mut robot.carriage).await).await?;
        self.persist(Self::reload).await
    }

    /// Gets out of the way, plans the search, and waits for the press. A stone that it comes across
    /// before then is the human's next move, and is answered with no wait.
    async fn await_human(&mut self, guesser: &mut Guesser) -> Result<Turn, Trouble> {
        self.persist(Self::reload).await?;
        let (odds, guessing) = self.odds(guesser);
        let place = self.parking_place(&odds);
        self.persist(async |robot| robot.park(place).await).await?;
        if !self.suspects.is_empty() {
            return Ok(Turn::default());
        }
        let (route, planning) = route::plan(&self.known.board, odds, place);
        self.settings.thinking().charge(self.nxt, guessing + planning).await?;

        let button = self.settings.build.button;
        let deadline = self.nxt.now().await? + self.settings.patience.duration();
        if !self.nxt.wait_until(Condition::released(button), deadline).await? {
            return Err(Trouble::Hopeless("Button stuck"));
        }
        if self.stock.is_empty() {
            self.ask_for_balls().await?;
        }
        screen::ask_for_a_move(self.nxt).await?;
        self.nxt.wait_until(Condition::pressed(button), Instant::NEVER).await?;

        self.stock.count_on_refill();
        self.nxt.show(STATUS_LINE, "Looking").await?;
        self.nxt.show(NOTICE_LINE, "").await?;
        self.hands_off = self.nxt.now().await? + self.settings.hands_off.duration();
        (self.patience, self.misled) = (Patience::default(), false);
        self.forget_bearings();
        self.carriage.eye.blink();
        Ok(Turn::along(route))
    }

    /// The odds of each free cell that the sensor can reach, and the work that they took.
    fn odds(&self, guesser: &mut Guesser) -> (Grid<f32>, u32) {
        let (board, rails) = (&self.known.board, self.carriage.rails());
        let (mut odds, work) = match self.settings.scan {
            Scan::Likely => guesser.guess(board),
            Scan::Nearest => (Grid::filled(1.0), 0),
        };
        for cell in board.cells().filter(|&at| !board.is_free(at) || !rails.holds(place_of(at))) {
            odds[cell] = 0.0;
        }
        (odds, work)
    }

    /// Goes back to the start, for the next game. The result stands even if that fails.
    async fn finish(&mut self, verdict: Verdict) -> Result<(), Error> {
        screen::announce(self.nxt, verdict, self.known.robot).await?;
        let build = &self.settings.build;
        let start = self.carriage.for_dropper([build.x.start.into(), build.y.start.into()]);
        self.patience = Patience::default();
        match self.persist(async |robot| robot.park(start).await).await {
            Err(Trouble::Brick(error)) => Err(error),
            _ => self.nxt.note(Note::GameOver).await,
        }
    }
}
