//! Mending what has gone wrong, for as long as that seems worth it.

use core::cell::Cell as Flag;

use boardbench_games::Cell;
use boardbench_hal::nxt::{Backend, SystemSound};

use super::{
    axis::Axis,
    bearings::{Bearings, NO_SHIFT, shifted},
    eye::Sight,
    grid::place_of,
    robot::Robot,
    survey::Survey,
    trouble::Trouble,
};
use crate::gantry::screen::{self, NOTICE_LINE};

impl<B: Backend> Robot<'_, B> {
    /// Does `work` again after each trouble that can be mended, so it must keep its own progress.
    pub(super) async fn persist<T>(
        &mut self,
        mut work: impl AsyncFnMut(&mut Self) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        loop {
            match work(self).await {
                Ok(done) => return Ok(done),
                Err(trouble) => self.mend(trouble).await?,
            }
        }
    }

    async fn mend(&mut self, mut trouble: Trouble) -> Result<(), Trouble> {
        let (mut is_lost, mut avoid) = (false, None);
        loop {
            self.await_retry(trouble).await?;
            match self.try_to_mend(trouble, &mut is_lost, &mut avoid).await {
                // That stays on the screen until a ball has come.
                Ok(()) if matches!(trouble, Trouble::NoBall) => return Ok(()),
                Ok(()) => return Ok(self.nxt.show(NOTICE_LINE, "").await?),
                Err(next) => trouble = next,
            }
        }
    }

    /// Stops, tells the human, and gives a fault that has just come back some time to pass. The
    /// trouble is handed back if it is not worth another try.
    pub(super) async fn await_retry(&mut self, trouble: Trouble) -> Result<(), Trouble> {
        self.carriage.halt().await?;
        let is_repeat = self.patience.meet_trouble(self.nxt.now().await?);
        if matches!(trouble, Trouble::Brick(_) | Trouble::Hopeless(_))
            || self.patience.used >= self.settings.patience.duration()
        {
            return Err(trouble);
        }
        match trouble {
            Trouble::NoBall if is_repeat || self.stock.is_empty() => self.ask_for_balls().await?,
            _ => self.nxt.show(NOTICE_LINE, &screen::line(trouble)).await?,
        }
        if is_repeat || matches!(trouble, Trouble::NoBall) {
            self.nxt.sleep(self.settings.retry_pause.duration()).await?;
        }
        Ok(())
    }

    pub(super) async fn ask_for_balls(&mut self) -> Result<(), Trouble> {
        self.stock.ran_out();
        self.nxt.show(NOTICE_LINE, "Refill, please").await?;
        Ok(screen::beep(self.nxt, SystemSound::LowBuzzShort).await?)
    }

    async fn try_to_mend(
        &mut self,
        trouble: Trouble,
        is_lost: &mut bool,
        avoid: &mut Option<Cell>,
    ) -> Result<(), Trouble> {
        let was_lost = *is_lost;
        *is_lost |= !matches!(trouble, Trouble::Unconfirmed | Trouble::VaneStuck | Trouble::NoBall);
        self.vane.settle(&mut self.carriage).await?;
        match trouble {
            // The switch alone proves nothing: a blocked axis may stand on a pin, a stuck one anywhere.
            Trouble::Stalled(name) | Trouble::NoPins(name) => {
                let is_at_an_end = Flag::new(false);
                let test = async |axis: &mut Axis<'_, B>| match axis.name == name {
                    true => match axis.feel_for_pins().await {
                        Err(Trouble::Stalled(_)) if axis.is_at_an_end_stop().await => {
                            is_at_an_end.set(true);
                            Ok(())
                        }
                        result => result,
                    },
                    false => axis.seat().await,
                };
                self.carriage.on_both(test).await?;
                // A free axis that stalls again has met its end stop, further off than stones can show.
                let is_again = matches!(trouble, Trouble::Stalled(_))
                    && self.patience.bumped.replace(name) == Some(name);
                if is_at_an_end.get() || is_again && !self.patience.has_homed {
                    self.misled = true;
                    return self.home_again().await;
                }
            }
            Trouble::Misfit(cell) if !was_lost && self.was_only_blurred(cell).await? => {
                return Ok(());
            }
            _ if *is_lost => self.carriage.on_both(Axis::centre).await?,
            _ => return Ok(()),
        }
        self.relocate(avoid).await
    }

    /// Whether a doubtful reading becomes a fitting one with the carriage at rest on its pins.
    async fn was_only_blurred(&mut self, cell: Cell) -> Result<bool, Trouble> {
        if self.latest_sight != Sight::Unclear {
            return Ok(false);
        }
        let place = place_of(cell);
        self.explore(cell, None, &mut None).await?;
        self.carriage.on_both(Axis::centre).await?;
        self.forget_bearings();
        let sight = self.explore(cell, None, &mut None).await?;
        Ok(sight != Sight::Unclear && self.known.allows(place, sight))
    }

    /// Finds the position again from the stones, or failing that from the end stops.
    async fn relocate(&mut self, avoid: &mut Option<Cell>) -> Result<(), Trouble> {
        self.misled = true;
        let avoided = avoid.take();
        let survey = self.survey(avoided).await?;
        let is_late = self.patience.used > self.settings.patience.duration() / 2;
        let shift = match survey {
            Survey::Shifted(shift) => shift,
            Survey::Undecided if avoided.is_some() => return Err(Trouble::Lost),
            Survey::Undecided => return self.home_again().await,
            Survey::Contradicted(_) if is_late && !self.patience.has_homed => {
                return self.home_again().await;
            }
            Survey::Contradicted(misfit) => {
                *avoid = misfit;
                return Err(misfit.map_or(Trouble::Lost, Trouble::Misfit));
            }
        };
        self.carriage.shift(shift);
        self.bearings = Bearings::certain(self.carriage.place());
        if shift != NO_SHIFT {
            let board = &self.known.board;
            let moved = self.suspects.iter().chain(&self.found).map(|&cell| shifted(cell, shift));
            let free = moved.filter_map(|[x, y]| board.cell(x, y)).filter(|&at| board.is_free(at));
            self.suspects = free.take(self.suspects.capacity()).collect();
            self.found.clear();
        } else if let Some(cell) = avoided {
            // The position is right and the sensor works, so the fault is this cell's own.
            let sight = self.explore(cell, avoided, &mut None).await?;
            self.known.odd[cell] = !self.known.allows(place_of(cell), sight);
        }
        Ok(())
    }

    async fn home_again(&mut self) -> Result<(), Trouble> {
        self.patience.has_homed = true;
        self.home(false).await?;
        self.found.clear();
        Ok(())
    }

    pub(super) async fn home(&mut self, is_at_start: bool) -> Result<(), Trouble> {
        self.nxt.show(NOTICE_LINE, "Homing").await?;
        self.carriage.on_both(async |axis| axis.home(is_at_start).await).await?;
        self.carriage.take_doubt();
        self.bearings = Bearings::certain(self.carriage.place());
        Ok(self.nxt.show(NOTICE_LINE, "").await?)
    }
}
