//! Debounces the buttons' contacts into presses.

use core::time::Duration;

use boardbench_hal::{
    Instant,
    console::{Button, InputPin},
};
use heapless::Deque;

pub(super) struct Joystick<I> {
    contacts: [Contact<I>; 6],
    debounce: Duration,
    presses: Deque<Button, 8>,
}

struct Contact<I> {
    pin: I,
    is_down: bool,
    /// When the pin began to disagree with `is_down`.
    changing_since: Option<Instant>,
}

impl<I: InputPin> Joystick<I> {
    pub(super) fn new(pins: [I; 6], debounce: Duration) -> Self {
        let contacts = pins.map(|pin| Contact { pin, is_down: false, changing_since: None });
        Self { contacts, debounce, presses: Deque::new() }
    }

    pub(super) fn sample(&mut self, now: Instant) -> Result<(), I::Error> {
        for (contact, &button) in self.contacts.iter_mut().zip(&Button::ALL) {
            if contact.pin.is_low()? == contact.is_down {
                contact.changing_since = None;
            } else if now >= *contact.changing_since.get_or_insert(now) + self.debounce {
                (contact.is_down, contact.changing_since) = (!contact.is_down, None);
                if contact.is_down {
                    // A full queue drops the press, as a keyboard's does.
                    self.presses.push_back(button).ok();
                }
            }
        }
        Ok(())
    }

    pub(super) fn take_press(&mut self) -> Option<Button> {
        self.presses.pop_front()
    }
}
