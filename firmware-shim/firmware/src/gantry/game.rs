//! The turns of a game.

use core::fmt;

use boardbench_games::{
    Cell,
    gomoku::{Board, Engine, Stone, Verdict},
};
use boardbench_hal::{
    Instant, Note,
    nxt::{
        Backend, Condition, Error, Lamp, Nxt, SCREEN_COLUMNS, SensorKind, SensorMode, Sound,
        SystemSound,
    },
};

use super::{
    Marks, ScanOrder, ScanPlan, ScanView, Settings, carriage::Carriage, dropper, parking,
    stock::Stock,
};

const STATUS_LINE: u8 = 0;
const ROBOT_LINE: u8 = 2;
const HUMAN_LINE: u8 = 3;

/// Plays one game of gomoku.
///
/// `scan` and `engine` stand in for the settings of those names, so that either can be your own.
pub async fn play(
    nxt: Nxt<impl Backend>,
    settings: &Settings,
    mut scan: impl ScanOrder,
    mut engine: impl Engine,
) -> Result<(), Error> {
    let build = &settings.build;
    let Some(board) = Board::new(build.size).map(|board| board.with_rule(build.rule)) else {
        return give_up(&nxt, "Bad board size").await;
    };
    start_sensors(&nxt, settings).await?;
    let carriage = Carriage::start(&nxt, settings).await?;
    dropper::prepare(&nxt, settings).await?;

    let robot = if build.robot_starts { Stone::Black } else { Stone::White };
    let mut game = Game {
        nxt: &nxt,
        settings,
        carriage,
        stock: Stock::new(build),
        board,
        robot,
        last_move: None,
    };
    game.reload().await?;
    let mut mover = Stone::Black;
    loop {
        let played = if mover == robot {
            game.move_robot(&mut engine).await?
        } else {
            game.await_human().await?;
            game.find_stone(&mut scan).await?
        };
        let Some(cell) = played else {
            return give_up(&nxt, if mover == robot { "No move found" } else { "No new stone" })
                .await;
        };
        if let Some(verdict) = game.board.play(cell, mover) {
            return game.finish(verdict).await;
        }
        mover = mover.other();
    }
}

async fn start_sensors(nxt: &Nxt<impl Backend>, settings: &Settings) -> Result<(), Error> {
    let build = &settings.build;
    nxt.set_sensor(build.button, SensorKind::Touch, SensorMode::Boolean).await?;
    for axis in [&build.x, &build.y] {
        let (kind, mode) = match axis.marks {
            Marks::Pins => (SensorKind::Touch, SensorMode::Boolean),
            Marks::Lines => (SensorKind::Colour(Lamp::Red), SensorMode::Percent),
        };
        nxt.set_sensor(axis.pin, kind, mode).await?;
    }
    nxt.set_sensor(build.colour, SensorKind::Colour(Lamp::Full), SensorMode::Raw).await?;
    // A colour sensor is the slowest to start, and this one was started last.
    nxt.wait_until(Condition::valid(build.colour), Instant::NEVER).await.map(drop)
}

async fn give_up(nxt: &Nxt<impl Backend>, why: &str) -> Result<(), Error> {
    nxt.show(STATUS_LINE, why).await?;
    nxt.play(Sound::System(SystemSound::Exception)).await?;
    nxt.note(Note::GaveUp(why)).await
}

struct Game<'a, B> {
    nxt: &'a Nxt<B>,
    settings: &'a Settings,
    carriage: Carriage<'a, B>,
    stock: Stock<'a>,
    board: Board,
    robot: Stone,
    last_move: Option<Cell>,
}

impl<B: Backend> Game<'_, B> {
    async fn move_robot(&mut self, engine: &mut impl Engine) -> Result<Option<Cell>, Error> {
        self.nxt.show(STATUS_LINE, "My move").await?;
        let opening = self.settings.opening.filter(|_| self.board.stones().next().is_none());
        let cell = match opening {
            Some(cell) => cell,
            None => {
                let choice = match self.settings.budget() {
                    Some(budget) => engine.choose_within(&self.board, self.robot, budget),
                    None => engine.choose(&self.board, self.robot),
                };
                let Some(choice) = choice else { return Ok(None) };
                self.nxt.spend(self.settings.work_time.duration() * choice.work).await?;
                choice.cell
            }
        };
        self.nxt.note(Note::Aim(cell)).await?;
        self.show(ROBOT_LINE, format_args!("Me:  {cell}")).await?;
        self.carriage.move_to((cell.x(), cell.y())).await?;
        dropper::release(self.nxt, self.settings).await?;
        self.stock.use_ball();
        self.last_move = Some(cell);
        Ok(Some(cell))
    }

    async fn reload(&mut self) -> Result<(), Error> {
        let Some((place, time)) = self.stock.reload(self.settings.reload_below) else {
            return Ok(());
        };
        self.nxt.show(STATUS_LINE, "Reloading").await?;
        self.carriage.move_to(place).await?;
        self.nxt.sleep(time + self.settings.dropper_pause.duration()).await
    }

    async fn await_human(&mut self) -> Result<(), Error> {
        self.reload().await?;
        if let Some(place) = parking::place(self.settings, &self.board) {
            self.carriage.move_to(place).await?;
        }
        self.nxt.sleep(self.settings.parking_pause.duration()).await?;
        self.nxt.show(STATUS_LINE, "Your move").await?;
        self.beep(SystemSound::ShortBlip).await?;
        let pressed = Condition::pressed(self.settings.build.button);
        self.nxt.poll_until(pressed, self.settings.button_poll.duration(), Instant::NEVER).await?;
        self.beep(SystemSound::BeepBeep).await
    }

    async fn find_stone(&self, order: &mut impl ScanOrder) -> Result<Option<Cell>, Error> {
        self.nxt.show(STATUS_LINE, "Looking").await?;
        let view = ScanView {
            board: &self.board,
            last_move: self.last_move,
            sensor: self.carriage.sensor_at(),
            reach: self.settings.scan_reach,
        };
        let build = &self.settings.build;
        for &cell in ScanPlan::complete(order, &view).cells() {
            self.carriage.move_sensor_to(cell).await?;
            let colour = self.nxt.read_sensor(build.colour).await?.colour();
            if colour == Some(build.human_colour) && self.board.is_free(cell) {
                self.beep(SystemSound::BeepBeep).await?;
                self.show(HUMAN_LINE, format_args!("You: {cell}")).await?;
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    async fn finish(&self, verdict: Verdict) -> Result<(), Error> {
        let status = match verdict.winner() {
            Some(winner) if winner == self.robot => "I win",
            Some(_) => "You win",
            None => "A draw",
        };
        self.nxt.show(STATUS_LINE, status).await?;
        self.beep(SystemSound::DownwardTones).await?;
        self.carriage.move_to(parking::home(self.settings)).await?;
        self.nxt.note(Note::GameOver).await
    }

    async fn beep(&self, sound: SystemSound) -> Result<(), Error> {
        self.nxt.play(Sound::System(sound)).await
    }

    async fn show(&self, line: u8, text: fmt::Arguments<'_>) -> Result<(), Error> {
        let text = heapless::format!(SCREEN_COLUMNS; "{text}").expect("a cell's name fits a line");
        self.nxt.show(line, &text).await
    }
}
