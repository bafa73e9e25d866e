//! Recovering from faults, until the time allowed for that runs out.

use core::cell::Cell as Flag;

use boardbench_games::Cell;
use boardbench_hal::nxt::{Backend, SystemSound};

use super::{
    axis::Axis,
    cell_reader::Observation,
    fault::Fault,
    grid::place_of,
    localiser::{Localiser, NO_SHIFT, shifted},
    robot::Robot,
    survey::Survey,
};
use crate::gantry::screen::{self, NOTICE_LINE};

impl<B: Backend> Robot<'_, B> {
    /// Runs `work` again after recovering from each fault, so `work` must keep track of its own
    /// progress.
    pub(super) async fn with_recovery<T>(
        &mut self,
        mut work: impl AsyncFnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        loop {
            match work(self).await {
                Ok(done) => return Ok(done),
                Err(fault) => self.recover(fault).await?,
            }
        }
    }

    async fn recover(&mut self, mut fault: Fault) -> Result<(), Fault> {
        let (mut is_lost, mut avoid) = (false, None);
        loop {
            self.await_retry(fault).await?;
            match self.try_to_recover(fault, &mut is_lost, &mut avoid).await {
                // The notice stays on the screen until a ball has dropped.
                Ok(()) if matches!(fault, Fault::NoBall) => return Ok(()),
                Ok(()) => return Ok(self.nxt.show(NOTICE_LINE, "").await?),
                Err(next) => fault = next,
            }
        }
    }

    /// Stops and tells the human. If the fault is a repeat, it also waits for it to clear. Returns
    /// the fault as an error if it is not worth another try.
    pub(super) async fn await_retry(&mut self, fault: Fault) -> Result<(), Fault> {
        self.carriage.halt().await?;
        let is_repeat = self.retries.record_fault(self.nxt.now().await?);
        if matches!(fault, Fault::Brick(_) | Fault::Fatal(_))
            || self.retries.used >= self.settings.patience.duration()
        {
            return Err(fault);
        }
        match fault {
            Fault::NoBall if is_repeat || self.balls.is_empty() => self.ask_for_balls().await?,
            _ => self.nxt.show(NOTICE_LINE, &screen::line(fault)).await?,
        }
        if is_repeat || matches!(fault, Fault::NoBall) {
            self.nxt.sleep(self.settings.retry_pause.duration()).await?;
        }
        Ok(())
    }

    pub(super) async fn ask_for_balls(&mut self) -> Result<(), Fault> {
        self.balls.mark_empty();
        self.nxt.show(NOTICE_LINE, "Refill, please").await?;
        Ok(screen::beep(self.nxt, SystemSound::LowBuzzShort).await?)
    }

    async fn try_to_recover(
        &mut self,
        fault: Fault,
        is_lost: &mut bool,
        avoid: &mut Option<Cell>,
    ) -> Result<(), Fault> {
        let was_lost = *is_lost;
        *is_lost |= !matches!(fault, Fault::Unconfirmed | Fault::VaneStuck | Fault::NoBall);
        self.vane.settle(&mut self.carriage).await?;
        match fault {
            // The switch alone proves nothing: a blocked axis may stand on a pin, and a stuck
            // switch is closed everywhere.
            Fault::Stalled(name) | Fault::NoPins(name) => {
                let is_at_an_end = Flag::new(false);
                let test = async |axis: &mut Axis<'_, B>| match axis.name == name {
                    true => match axis.search_for_pin().await {
                        Err(Fault::Stalled(_)) if axis.is_at_an_end_stop().await => {
                            is_at_an_end.set(true);
                            Ok(())
                        }
                        result => result,
                    },
                    false => axis.settle_on_pin().await,
                };
                self.carriage.on_both(test).await?;
                // A free axis that stalls again has met its end stop, so it is further off than the
                // stones can reveal.
                let is_again = matches!(fault, Fault::Stalled(_))
                    && self.retries.last_stalled_axis.replace(name) == Some(name);
                if is_at_an_end.get() || is_again && !self.retries.has_homed {
                    self.needs_rescan = true;
                    return self.home_again().await;
                }
            }
            Fault::Mismatch(cell) if !was_lost && self.was_only_blurred(cell).await? => {
                return Ok(());
            }
            _ if *is_lost => self.carriage.on_both(Axis::centre).await?,
            _ => return Ok(()),
        }
        self.relocate(avoid).await
    }

    /// Whether an unclear reading turns into a valid one once the carriage is at rest on its pins.
    async fn was_only_blurred(&mut self, cell: Cell) -> Result<bool, Fault> {
        if self.latest_observation != Observation::Unclear {
            return Ok(false);
        }
        let place = place_of(cell);
        self.explore(cell, None, &mut None).await?;
        self.carriage.on_both(Axis::centre).await?;
        self.mark_unconfirmed();
        let seen = self.explore(cell, None, &mut None).await?;
        Ok(seen != Observation::Unclear && self.model.allows(place, seen))
    }

    /// Finds the position again from the stones, or failing that from the end stops.
    async fn relocate(&mut self, avoid: &mut Option<Cell>) -> Result<(), Fault> {
        self.needs_rescan = true;
        let avoided = avoid.take();
        let survey = self.survey(avoided).await?;
        let is_late = self.retries.used > self.settings.patience.duration() / 2;
        let shift = match survey {
            Survey::Shifted(shift) => shift,
            Survey::Undecided if avoided.is_some() => return Err(Fault::Lost),
            Survey::Undecided => return self.home_again().await,
            Survey::Contradicted(_) if is_late && !self.retries.has_homed => {
                return self.home_again().await;
            }
            Survey::Contradicted(mismatch) => {
                *avoid = mismatch;
                return Err(mismatch.map_or(Fault::Lost, Fault::Mismatch));
            }
        };
        self.carriage.shift(shift);
        self.localiser = Localiser::certain(self.carriage.place());
        if shift != NO_SHIFT {
            let board = &self.model.board;
            let moved = self.candidates.iter().chain(&self.found).map(|&cell| shifted(cell, shift));
            let free = moved.filter_map(|[x, y]| board.cell(x, y)).filter(|&at| board.is_free(at));
            self.candidates = free.take(self.candidates.capacity()).collect();
            self.found.clear();
        } else if let Some(cell) = avoided {
            // The position is right and the sensor works, so the fault is this cell's own.
            let seen = self.explore(cell, avoided, &mut None).await?;
            self.model.unreliable[cell] = !self.model.allows(place_of(cell), seen);
        }
        Ok(())
    }

    async fn home_again(&mut self) -> Result<(), Fault> {
        self.retries.has_homed = true;
        self.home(false).await?;
        self.found.clear();
        Ok(())
    }

    pub(super) async fn home(&mut self, is_at_start: bool) -> Result<(), Fault> {
        self.nxt.show(NOTICE_LINE, "Homing").await?;
        self.carriage.on_both(async |axis| axis.home(is_at_start).await).await?;
        self.carriage.take_discrepancy();
        self.localiser = Localiser::certain(self.carriage.place());
        Ok(self.nxt.show(NOTICE_LINE, "").await?)
    }
}
