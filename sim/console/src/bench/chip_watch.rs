//! What an AVR reports besides its pins: its UART's text, its floating inputs and its resets.

use std::time::Duration;

use boardbench_core::{EventKind, EventLog, Printed};
use boardbench_hal::Instant;

use crate::pins::{self, Pins};

/// Text with no line break becomes an event once the UART has been quiet for this long, or there is
/// this much of it.
const QUIET: Duration = Duration::from_millis(10);
const LINE_BYTES_MAX: usize = 1024;
/// The most lines in a result.
const LINES_MAX: usize = 2000;
/// An input may float for this long while the program starts.
const START_UP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct ChipWatch {
    line: Vec<u8>,
    printed_at: Instant,
    /// The lines for the result, and the number that it has no room for.
    pub printed: Vec<Printed>,
    dropped: u64,
    /// The buttons that floated when the program last read them, and since when.
    floating: u8,
    floating_since: Instant,
    /// The first reset by the watchdog, and their number.
    watchdog: Option<(Instant, u32)>,
}

impl ChipWatch {
    pub(crate) fn on_byte(&mut self, now: Instant, byte: u8, log: &mut EventLog) {
        self.line.push(byte);
        self.printed_at = now;
        if byte == b'\n' {
            self.flush(now, log);
        }
    }

    pub(crate) fn on_look(&mut self, now: Instant, log: &mut EventLog) {
        if now >= self.printed_at + QUIET || self.line.len() >= LINE_BYTES_MAX {
            self.flush(now, log);
        }
    }

    pub(crate) fn flush(&mut self, now: Instant, log: &mut EventLog) {
        if !self.line.is_empty() {
            let text = String::from_utf8_lossy(&self.line).into_owned();
            if self.printed.len() < LINES_MAX {
                self.printed.push(Printed { time: self.printed_at.seconds(), text: text.clone() });
            } else {
                self.dropped += 1;
            }
            log.add(now, EventKind::Print { text });
            self.line.clear();
        }
    }

    pub(crate) fn on_floating(&mut self, now: Instant, buttons: u8) {
        (self.floating, self.floating_since) = (buttons, now);
    }

    pub(crate) fn on_watchdog(&mut self, now: Instant) {
        self.watchdog.get_or_insert((now, 0)).1 += 1;
    }

    /// The problem, if any of the buttons in `used` floats. A program reads a whole port at once, so
    /// a pin that floats does no harm unless its button is used.
    pub(crate) fn floating(&self, used: u8) -> Option<String> {
        (self.floating & used != 0).then(|| {
            format!(
                "the inputs for {} float, since they have no pull-up; set their PORT bits (INPUT_PULLUP on an \
                 Arduino), or hardware.pull_resistors = true if the board has resistors",
                pins::names(Pins::default().with_contacts(self.floating).0),
            )
        })
    }

    pub(crate) fn has_started(&self, now: Instant) -> bool {
        now >= self.floating_since + START_UP
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let watchdog = self.watchdog.map(|(time, count)| match count {
            1 => format!("the watchdog reset the chip at {time}"),
            _ => format!("the watchdog reset the chip {count} times, from {time}"),
        });
        let dropped = (self.dropped > 0).then(|| {
            format!(
                "the result has the UART's first {LINES_MAX} lines, and lacks {} more",
                self.dropped
            )
        });
        watchdog.into_iter().chain(dropped)
    }
}
