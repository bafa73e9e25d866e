//! The limit on the events that a run keeps, so that chatty firmware cannot fill the memory or make
//! a recording too large to open. The referee and the expectations still see every event.

use boardbench_hal::Instant;

use crate::{Event, EventKind, limits};

#[derive(Debug, Default)]
pub(crate) struct EventLimit {
    prints: Count,
    printed_bytes: usize,
    others: Count,
}

#[derive(Debug, Default)]
struct Count {
    seen: usize,
    /// The time of the first dropped event, and the number dropped.
    dropped: Option<(Instant, usize)>,
}

impl EventLimit {
    pub(crate) fn admits(&mut self, event: &Event) -> bool {
        use EventKind::*;
        let (count, most) = match &event.kind {
            Print { text } => {
                self.printed_bytes += text.len();
                let has_room = self.printed_bytes <= limits::PRINTED_BYTES;
                (&mut self.prints, if has_room { limits::PRINTS } else { 0 })
            }
            // These describe the game itself, and a game has a bounded number of them.
            StonePlaced { .. }
            | StoneRemoved { .. }
            | BallLanded { .. }
            | MovePlayed { .. }
            | TurnBegan { .. }
            | Violation { .. }
            | GaveUp { .. }
            | RunEnded { .. } => return true,
            _ => (&mut self.others, limits::EVENTS),
        };
        count.seen += 1;
        if count.seen > most {
            count.dropped.get_or_insert((event.time, 0)).1 += 1;
        }
        count.seen <= most
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let prints = self.prints.dropped.map(|(since, count)| {
            format!(
                "the debug stream reached its limit of {} writes or {} MiB at {since}; {count} later writes were dropped",
                limits::PRINTS,
                limits::PRINTED_BYTES >> 20
            )
        });
        let others = self.others.dropped.map(|(since, count)| {
            format!(
                "the run reached its limit of {} events at {since}; {count} later ones were dropped",
                limits::EVENTS
            )
        });
        prints.into_iter().chain(others)
    }
}
