//! A fixed magazine, whose gate the carriage holds open. It never jams, spills or overfills.

use boardbench_hopper::Hopper;

use super::{GantryEvent, GantrySettings, ReloaderLayout};

#[derive(Debug)]
pub(super) struct Reloader {
    pub(super) layout: ReloaderLayout,
    left: u16,
    ticks_per_ball: u32,
    /// How long the gate has been open to a hopper with room.
    ticks: u32,
}

impl Reloader {
    /// Returns `None` if the machine has no reloader.
    pub(super) fn new(gantry: &GantrySettings) -> Option<Self> {
        let settings = &gantry.reloader;
        let place = gantry.reloader_pins()?.map(|pin| f64::from(pin) * gantry.board.pitch.0);
        Some(Self {
            layout: ReloaderLayout { place, reach: settings.reach.0, balls: settings.balls },
            left: settings.balls,
            ticks_per_ball: (settings.interval.0 * 1000.0).round() as u32,
            ticks: 0,
        })
    }

    /// Whether a carriage at this position holds the gate open.
    pub(super) fn is_open(&self, at: [f64; 2]) -> bool {
        let ReloaderLayout { place, reach, .. } = self.layout;
        (0..2).all(|axis| (at[axis] - place[axis]).abs() <= reach)
    }

    pub(super) fn tick(
        &mut self,
        at: [f64; 2],
        hopper: &mut Hopper,
        events: &mut Vec<GantryEvent>,
    ) {
        self.ticks =
            if self.is_open(at) && self.left > 0 && hopper.has_room() { self.ticks + 1 } else { 0 };
        if self.ticks >= self.ticks_per_ball {
            (self.ticks, self.left) = (0, self.left - 1);
            hopper.add_ball();
            events.push(GantryEvent::BallReloaded { left: self.left });
        }
    }
}
