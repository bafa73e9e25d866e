//! A stock brick at the end of a serial line, as a controller.

use std::cell::{Ref, RefCell, RefMut};

use boardbench_hal::Instant;

use super::radio::{LinkSettings, Radio};
use crate::{Brick, Controller, END_SILENCE, TICK, World};

/// A brick with LEGO's firmware, which does what the telegrams on its serial line say.
pub struct LinkedBrick<W> {
    pub(crate) radio: Radio,
    pub(crate) brick: Brick<W>,
}

impl<W: World + 'static> LinkedBrick<W> {
    /// Creates a brick in `world`. The seed decides how the line's delay varies.
    pub fn new(world: W, link: LinkSettings, seed: u64) -> Self {
        Self { radio: Radio::new(link, seed), brick: Brick::stock(world) }
    }
}

/// A linked brick with no program on this side: whoever is at the other end of the line drives it.
pub struct ClientController<W> {
    linked: RefCell<LinkedBrick<W>>,
    now: Instant,
    next_tick: Instant,
    has_ended: bool,
}

impl<W> ClientController<W> {
    /// Creates the controller, with its clock at power-up.
    pub fn new(linked: LinkedBrick<W>) -> Self {
        Self {
            linked: linked.into(),
            now: Instant::START,
            next_tick: Instant::START + TICK,
            has_ended: false,
        }
    }
}

impl<W: World + 'static> Controller<W> for ClientController<W> {
    fn now(&self) -> Instant {
        self.now
    }

    fn advance(&mut self, until: Instant) {
        let LinkedBrick { radio, brick } = self.linked.get_mut();
        while !brick.world.has_events() {
            self.now = self.next_tick.min(until);
            if self.now < self.next_tick {
                return;
            }
            self.next_tick = self.next_tick + TICK;
            radio.tick(self.now, brick);
            if !self.has_ended
                && brick.world.awaits_the_end()
                && self.now - radio.last_heard > END_SILENCE
            {
                self.has_ended = true;
                brick.end_program(self.now, Ok(()));
            }
            brick.tick(self.now);
        }
    }

    fn world(&self) -> Ref<'_, W> {
        Ref::map(self.linked.borrow(), |linked| &linked.brick.world)
    }

    fn world_mut(&mut self) -> RefMut<'_, W> {
        RefMut::map(self.linked.borrow_mut(), |linked| &mut linked.brick.world)
    }

    fn talk(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.linked.get_mut().radio.talk(self.now, bytes)
    }
}
