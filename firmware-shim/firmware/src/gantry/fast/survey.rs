//! Working out the position from the stones on the board.

use boardbench_games::Cell;
use boardbench_hal::nxt::Backend;

use super::{
    cell_reader::Observation,
    fault::Fault,
    grid::{Place, place_of, steps},
    localiser::{Localiser, NO_SHIFT, shifted},
    robot::Robot,
    tracker::Discrepancy,
};

/// Far more readings than any position needs.
const LANDMARKS_MAX: usize = 40;
/// This many board lookups cost one unit of an engine's work.
const LOOKUPS_PER_WORK_UNIT: u32 = 36;

/// The result of a survey.
pub(super) enum Survey {
    /// The carriage is this many cells further on than was believed.
    Shifted(Place),
    /// No position fits the readings. This cell was the first to look wrong.
    Contradicted(Option<Cell>),
    /// There are too few stones to decide.
    Undecided,
}

impl<B: Backend> Robot<'_, B> {
    /// Reads stones on the way to `destination` until they rule out any knock, or no stone gives
    /// more information.
    pub(super) async fn confirm(&mut self, destination: Place) -> Result<(), Fault> {
        for _ in 0..LANDMARKS_MAX {
            let Some(cell) = self.next_landmark(destination, None).await? else {
                self.localiser = Localiser::certain(self.carriage.place());
                return Ok(());
            };
            self.read_unguarded(cell).await?;
            // Readings confirm nothing before then, so the same cell would be chosen again.
            self.nxt.sleep_until(self.hands_off).await?;
        }
        Err(Fault::Lost)
    }

    async fn next_landmark(
        &mut self,
        destination: Place,
        avoid: Option<Cell>,
    ) -> Result<Option<Cell>, Fault> {
        if self.localiser.is_settled() {
            return Ok(None);
        }
        // Pins are not read while the program computes, so the carriage must not be passing one.
        let here = self.carriage.place();
        while !self.carriage.is_centred(here) {
            self.poll_strictly(here, None).await?;
        }
        let (cell, lookups) = self.localiser.next_landmark(
            &self.model,
            self.carriage.rails(),
            [here, destination],
            avoid,
        );
        self.settings.thinking().charge(self.nxt, lookups / LOOKUPS_PER_WORK_UNIT).await?;
        Ok(cell)
    }

    /// Works out the position from scratch, ignoring the cell `avoid`.
    pub(super) async fn survey(&mut self, avoid: Option<Cell>) -> Result<Survey, Fault> {
        self.nxt.sleep_until(self.hands_off).await?;
        self.carriage.take_discrepancy();
        self.localiser = Localiser::lost(self.carriage.place());
        let mut first_mismatch = None;
        for _ in 0..LANDMARKS_MAX {
            let Some(shift) = self.localiser.likeliest() else { break };
            let Some(cell) = self.next_landmark(self.carriage.place(), avoid).await? else {
                return Ok(match self.localiser.is_settled() {
                    false => Survey::Undecided,
                    true if shift == NO_SHIFT || self.verify_shift(shift).await? => {
                        Survey::Shifted(shift)
                    }
                    true => break,
                });
            };
            if self.explore(cell, avoid, &mut first_mismatch).await? == Observation::Unclear {
                break;
            }
        }
        Ok(Survey::Contradicted(first_mismatch))
    }

    /// Reads a cell, and records the first cell on the way that contradicts the believed position.
    pub(super) async fn explore(
        &mut self,
        cell: Cell,
        avoid: Option<Cell>,
        first_mismatch: &mut Option<Cell>,
    ) -> Result<Observation, Fault> {
        self.carriage.reader.reset();
        loop {
            let before = self.localiser.clone();
            let reading = self.poll(self.carriage.targets(place_of(cell), None)).await?;
            if self.carriage.take_discrepancy() == Discrepancy::Major {
                return Err(Fault::Slipped);
            }
            let Some((read, seen)) = reading else { continue };
            if avoid == Some(read) {
                self.localiser = before;
            } else if !self.model.allows(place_of(read), seen) {
                first_mismatch.get_or_insert(read);
            }
            if read == cell {
                return Ok(seen);
            }
        }
    }

    /// A few wrong readings can fit some shift by chance. So this checks that the shift predicts
    /// further readings, which the believed position rules out.
    async fn verify_shift(&mut self, shift: Place) -> Result<bool, Fault> {
        let mut previous = None;
        for wanted in [Observation::Robot, Observation::Empty, Observation::Robot] {
            let (here, rails) = (self.carriage.place(), self.carriage.rails());
            let is_informative = |&cell: &Cell| {
                rails.contains(place_of(cell))
                    && rails.contains(shifted(cell, shift))
                    && self.model.expected(shifted(cell, shift)) == Some(wanted)
                    && !self.model.allows(place_of(cell), wanted)
            };
            let cost = |&cell: &Cell| (previous == Some(cell), steps(here, place_of(cell)));
            let Some(cell) = self.model.board.cells().filter(is_informative).min_by_key(cost)
            else {
                continue;
            };
            // The human's new stone may be on the cell that should be empty.
            let seen = self.explore(cell, None, &mut None).await?;
            if !self.model.allows(shifted(cell, shift), seen) {
                return Ok(false);
            }
            previous = previous.or(Some(cell));
        }
        Ok(self.localiser.likeliest() == Some(shift))
    }
}
