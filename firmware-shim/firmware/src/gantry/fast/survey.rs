//! Telling the position from the stones on the board.

use boardbench_games::Cell;
use boardbench_hal::nxt::Backend;

use super::{
    bearings::{Bearings, NO_SHIFT, shifted},
    eye::Sight,
    grid::{Place, place_of, steps},
    robot::Robot,
    track::Doubt,
    trouble::Trouble,
};

/// Far more readings than any position needs.
const LANDMARKS_MAX: usize = 40;
/// Looks at the board that cost as much as a unit of an engine's work.
const LOOKS_IN_A_UNIT: u32 = 36;

/// What a survey came to.
pub(super) enum Survey {
    /// The carriage is so many cells further on than was believed.
    Shifted(Place),
    /// No position fits the readings. This cell was the first to look wrong.
    Contradicted(Option<Cell>),
    /// The stones are too few to tell.
    Undecided,
}

impl<B: Backend> Robot<'_, B> {
    /// Reads stones on the way to `bound` until no knock can explain them, or none can tell more.
    pub(super) async fn confirm(&mut self, bound: Place) -> Result<(), Trouble> {
        for _ in 0..LANDMARKS_MAX {
            let Some(cell) = self.next_landmark(bound, None).await? else {
                self.bearings = Bearings::certain(self.carriage.place());
                return Ok(());
            };
            self.venture(cell).await?;
            // Reading on would only repeat itself.
            self.nxt.sleep_until(self.hands_off).await?;
        }
        Err(Trouble::Lost)
    }

    async fn next_landmark(
        &mut self,
        bound: Place,
        avoid: Option<Cell>,
    ) -> Result<Option<Cell>, Trouble> {
        if self.bearings.is_settled() {
            return Ok(None);
        }
        // No pin may go by while it thinks.
        let here = self.carriage.place();
        while !self.carriage.is_centred(here) {
            self.poll_strictly(here, None).await?;
        }
        let (cell, looks) =
            self.bearings.next_landmark(&self.known, self.carriage.rails(), [here, bound], avoid);
        self.settings.thinking().charge(self.nxt, looks / LOOKS_IN_A_UNIT).await?;
        Ok(cell)
    }

    /// Works the position out afresh, with no trust in the cell `avoid`.
    pub(super) async fn survey(&mut self, avoid: Option<Cell>) -> Result<Survey, Trouble> {
        self.nxt.sleep_until(self.hands_off).await?;
        self.carriage.take_doubt();
        self.bearings = Bearings::lost(self.carriage.place());
        let mut first_misfit = None;
        for _ in 0..LANDMARKS_MAX {
            let Some(shift) = self.bearings.likeliest() else { break };
            let Some(cell) = self.next_landmark(self.carriage.place(), avoid).await? else {
                return Ok(match self.bearings.is_settled() {
                    false => Survey::Undecided,
                    true if shift == NO_SHIFT || self.prove(shift).await? => Survey::Shifted(shift),
                    true => break,
                });
            };
            if self.explore(cell, avoid, &mut first_misfit).await? == Sight::Unclear {
                break;
            }
        }
        Ok(Survey::Contradicted(first_misfit))
    }

    /// Reads a cell, and notes the first on the way that is not as the old belief has it.
    pub(super) async fn explore(
        &mut self,
        cell: Cell,
        avoid: Option<Cell>,
        first_misfit: &mut Option<Cell>,
    ) -> Result<Sight, Trouble> {
        self.carriage.eye.blink();
        loop {
            let before = self.bearings.clone();
            let reading = self.poll(place_of(cell), None).await?;
            if self.carriage.take_doubt() == Doubt::Grave {
                return Err(Trouble::Slipped);
            }
            let Some((read, sight)) = reading else { continue };
            if avoid == Some(read) {
                self.bearings = before;
            } else if !self.known.allows(place_of(read), sight) {
                first_misfit.get_or_insert(read);
            }
            if read == cell {
                return Ok(sight);
            }
        }
    }

    /// A few wrong readings can fit some shift by chance. So that has to foretell more, of the
    /// kind that the old belief rules out.
    async fn prove(&mut self, shift: Place) -> Result<bool, Trouble> {
        let mut previous = None;
        for wanted in [Sight::Robot, Sight::Empty, Sight::Robot] {
            let (here, rails) = (self.carriage.place(), self.carriage.rails());
            let tells = |&cell: &Cell| {
                rails.holds(place_of(cell))
                    && rails.holds(shifted(cell, shift))
                    && self.known.expected(shifted(cell, shift)) == Some(wanted)
                    && !self.known.allows(place_of(cell), wanted)
            };
            let cost = |&cell: &Cell| (previous == Some(cell), steps(here, place_of(cell)));
            let Some(cell) = self.known.board.cells().filter(tells).min_by_key(cost) else {
                continue;
            };
            // The human's new stone may be on the cell that should be empty.
            let sight = self.explore(cell, None, &mut None).await?;
            if !self.known.allows(shifted(cell, shift), sight) {
                return Ok(false);
            }
            previous = previous.or(Some(cell));
        }
        Ok(self.bearings.likeliest() == Some(shift))
    }
}
