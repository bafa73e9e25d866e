//! Driving over the board, and holding each reading against what is known.

use boardbench_games::Cell;
use boardbench_hal::{
    Instant,
    nxt::{Backend, Error, Nxt},
};

use super::{
    Settings,
    axis::Axis,
    bearings::Bearings,
    carriage::Carriage,
    eye::Sight,
    grid::{Place, place_of, steps},
    known::Known,
    patience::Patience,
    track::Doubt,
    trouble::Trouble,
    vane::Vane,
};
use crate::gantry::stock::Stock;

/// How often one journey to an edge is broken off to confirm the position.
const CONFIRMATIONS_MAX: u8 = 2;

pub(super) type Cells = heapless::Vec<Cell, 8>;

pub(super) struct Robot<'a, B> {
    pub nxt: &'a Nxt<B>,
    pub settings: &'a Settings,
    pub carriage: Carriage<'a, B>,
    pub vane: Vane<'a, B>,
    pub stock: Stock<'a>,
    pub known: Known,
    pub bearings: Bearings,
    /// Until then a hand may be on the machine, so a reading confirms nothing.
    pub hands_off: Instant,
    /// Free cells that have shown the human's colour, and have yet to be read again.
    pub suspects: Cells,
    /// Those that showed it again. They go on the board once the position is confirmed.
    pub found: Cells,
    pub latest_sight: Sight,
    /// Whether there is reason to distrust the readings of the search so far.
    pub misled: bool,
    pub patience: Patience,
}

impl<'a, B: Backend> Robot<'a, B> {
    pub(super) async fn new(
        nxt: &'a Nxt<B>,
        settings: &'a Settings,
        known: Known,
    ) -> Result<Self, Error> {
        let carriage = Carriage::new(nxt, settings).await?;
        Ok(Self {
            nxt,
            settings,
            bearings: Bearings::certain(carriage.place()),
            carriage,
            vane: Vane::new(nxt, settings).await?,
            stock: Stock::new(&settings.build),
            known,
            hands_off: Instant::START,
            suspects: Cells::new(),
            found: Cells::new(),
            latest_sight: Sight::Empty,
            misled: false,
            patience: Patience::default(),
        })
    }

    /// From now on, only fresh readings vouch for the position.
    pub(super) fn forget_bearings(&mut self) {
        let reach = self.settings.knock_reach.into();
        self.bearings = Bearings::unconfirmed(self.carriage.place(), reach);
    }

    fn heed_pins(&mut self) -> Result<(), Trouble> {
        match self.carriage.take_doubt() {
            Doubt::None => {}
            Doubt::Slight => self.forget_bearings(),
            Doubt::Grave => return Err(Trouble::Slipped),
        }
        Ok(())
    }

    /// One poll on the way to a place. It gives what was read, whether that fits or not.
    pub(super) async fn poll(
        &mut self,
        to: Place,
        then: Option<Place>,
    ) -> Result<Option<(Cell, Sight)>, Trouble> {
        self.carriage.steer(to, then).await?;
        self.carriage.feel().await?;
        let reading = self.carriage.look().await?;
        if self.carriage.is_passing(self.carriage.place()) {
            self.bearings.visit(self.carriage.place());
        }
        if let Some((cell, sight)) = reading {
            self.latest_sight = sight;
            if self.carriage.now >= self.hands_off {
                self.bearings.see(&self.known, cell, sight);
            }
            let is_new = !self.suspects.contains(&cell) && !self.found.contains(&cell);
            if sight == Sight::Human && self.known.board.is_free(cell) && is_new {
                // With no room, the cell is read again later.
                self.misled |= self.suspects.push(cell).is_err();
            }
        }
        Ok(reading)
    }

    /// The same, where anything unexpected is trouble.
    pub(super) async fn poll_strictly(
        &mut self,
        to: Place,
        then: Option<Place>,
    ) -> Result<Option<(Cell, Sight)>, Trouble> {
        let reading = self.poll(to, then).await?;
        self.heed_pins()?;
        if let Some((cell, sight)) = reading {
            self.known.odd[cell] &= sight != self.known.content(cell);
            if !self.known.allows(place_of(cell), sight) {
                return Err(Trouble::Misfit(cell));
            }
        }
        Ok(reading)
    }

    /// Goes to a cell whatever the danger, and reads it.
    pub(super) async fn venture(&mut self, cell: Cell) -> Result<Sight, Trouble> {
        self.carriage.eye.blink();
        loop {
            let reading = self.poll_strictly(place_of(cell), None).await?;
            if let Some((_, sight)) = reading.filter(|&(read, _)| read == cell) {
                return Ok(sight);
            }
        }
    }

    /// Drives on until `has_ended`. It goes near an end stop only from a confirmed position.
    pub(super) async fn drive(
        &mut self,
        to: Place,
        then: Option<Place>,
        has_ended: impl Fn(&Self) -> bool,
    ) -> Result<(), Trouble> {
        let (rails, mut confirmations) = (self.carriage.rails(), 0);
        while !has_ended(self) {
            if self.bearings.dangers(rails, to) > 0 && confirmations < CONFIRMATIONS_MAX {
                confirmations += 1;
                self.confirm(to).await?;
            } else {
                let then = then.filter(|&then| self.bearings.dangers(rails, then) == 0);
                self.poll_strictly(to, then).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn read(&mut self, cell: Cell) -> Result<Sight, Trouble> {
        let to = place_of(cell);
        self.drive(to, None, |robot| robot.carriage.is_passing(to)).await?;
        self.venture(cell).await
    }

    /// Comes to rest at a place, on the pins of both axes.
    pub(super) async fn stop_at(&mut self, to: Place) -> Result<(), Trouble> {
        self.drive(to, None, |robot| robot.carriage.is_at(to)).await?;
        self.carriage.on_both(Axis::seat).await?;
        self.heed_pins()
    }

    /// Whether a cell that has shown `sight` shows it again after another cell has not. A sensor
    /// that is misled for a while shows the same everywhere.
    pub(super) async fn shows_again(&mut self, cell: Cell, sight: Sight) -> Result<bool, Trouble> {
        let (here, rails) = (self.carriage.place(), self.carriage.rails());
        let differs = |other: &Cell| {
            let is_new = self.suspects.contains(other) || self.found.contains(other);
            let expected = self.known.expected(place_of(*other)).filter(|_| !is_new);
            *other != cell
                && rails.holds(place_of(*other))
                && expected.is_some_and(|it| it != sight)
        };
        let cost = |other: &Cell| {
            let place = place_of(*other);
            let way = steps(here, place) + steps(place, place_of(cell));
            (
                self.bearings.dangers(rails, place) > 0,
                way,
                self.known.content(*other) != Sight::Robot,
            )
        };
        if let Some(other) = self.known.board.cells().filter(differs).min_by_key(cost)
            && self.read(other).await? == sight
        {
            return Err(Trouble::Misfit(other));
        }
        Ok(self.read(cell).await? == sight)
    }
}
