//! Asking an engine for a move, and paying for it in brick time.

use boardbench_games::{
    Cell,
    gomoku::{Board, Budget, Engine, Stone},
};
use boardbench_hal::nxt::{Backend, Error, Nxt};
use boardbench_units::{OutOfRange, Time, within};

/// The most work for one move, so that a very short `work_time` cannot make a run take hours.
const WORK_MAX: u32 = 5_000_000;

/// The settings of these names, which both programs have.
pub(super) struct Thinking {
    pub opening: Option<Cell>,
    pub work_time: Time,
    pub think_time: Time,
}

impl Thinking {
    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        within("work_time", self.work_time, 0.0..=1.0)?;
        within("think_time", self.think_time, 0.0..=600.0)
    }

    pub(super) async fn choose(
        &self,
        nxt: &Nxt<impl Backend>,
        engine: &mut impl Engine,
        board: &Board,
        side: Stone,
    ) -> Result<Option<Cell>, Error> {
        if self.opening.is_some() && board.stones().next().is_none() {
            return Ok(self.opening);
        }
        let choice = match self.budget() {
            Some(budget) => engine.choose_within(board, side, budget),
            None => engine.choose(board, side),
        };
        let Some(choice) = choice else { return Ok(None) };
        self.charge(nxt, choice.work).await?;
        Ok(Some(choice.cell))
    }

    pub(super) async fn charge(&self, nxt: &Nxt<impl Backend>, work: u32) -> Result<(), Error> {
        nxt.spend(self.work_time.duration() * work).await.map(drop)
    }

    /// The work that fits in `think_time`, or `None` if work takes no time.
    fn budget(&self) -> Option<Budget<'static>> {
        let [think, work] =
            [self.think_time, self.work_time].map(|time| time.duration().as_nanos());
        Some(Budget::work(think.checked_div(work)?.min(WORK_MAX.into()) as u32))
    }
}
