//! What the presses of a game should do, and what they did.

use std::time::Duration;

use boardbench_core::{EventKind, ViolationKind};
use boardbench_games::othello::bit;
use boardbench_hal::{Cell, Instant, console::Button};

use super::{Notes, Play};
use crate::referee::{
    cursor::Place,
    joystick::{Press, Slip},
    sight::Verdict,
};

/// A button that is down for longer may repeat on purpose.
const HOLD_MAX: Duration = Duration::from_millis(300);
/// A SET is taken as lost if it has had no answer for this long, and the next has one that quickly.
const SET_IGNORED: Duration = Duration::from_secs(4);
const SET_ANSWERED: Duration = Duration::from_millis(1500);

/// A press whose effect on the cursor has not been seen yet.
pub(super) struct Pending {
    time: Instant,
    button: Button,
    /// Where the cursor was, unless that is unknown or the press is not a single short one.
    from: Option<Place>,
}

#[derive(Clone, Copy)]
pub(super) struct Set {
    pub time: Instant,
    /// Where the cursor was seen, and whether that is a legal move.
    pub cell: Option<Cell>,
    pub is_legal: bool,
    was_listening: bool,
}

impl Play {
    pub(crate) fn on_press(&mut self, now: Instant, button: Button, notes: &mut Notes) {
        let position = self.record.position;
        let from =
            self.cursor.place.filter(|_| self.turn.pending.is_none() && !position.is_computers());
        let is_arrow = !matches!(button, Button::Set | Button::Reset);
        notes.latency.on_steer(now, self.cursor.showing().filter(|_| is_arrow && from.is_some()));
        let expected = self.cursor.expected;
        self.cursor.expect(if is_arrow {
            self.joystick.predict(position.game, expected, button)
        } else {
            expected
        });
        self.turn.pending = Some(Pending { time: now, button, from });
        if button != Button::Set {
            return;
        }

        let cell = from.filter(|place| place.is_seen).map(|place| place.cell);
        let is_legal = cell.is_some_and(|cell| position.game.moves() & bit(cell) != 0);
        let was_listening = self.turn.is_listening;
        self.turn.sets.push(Set { time: now, cell, is_legal, was_listening });
        self.open_sets += u32::from(is_legal || cell.is_none() || !was_listening);
        if !is_legal {
            (self.turn.is_listening, self.occasion) = (false, now);
        }
        if !self.is_stuck() {
            self.turn.mismatch.lasted = Duration::ZERO;
        }
    }

    /// Notes that a contact has changed. The picture has answered that by `answered`.
    pub(crate) fn on_edge(&mut self, now: Instant, answered: Instant) {
        if let Some(pending) =
            self.turn.pending.as_mut().filter(|pending| now > pending.time + HOLD_MAX)
        {
            pending.from = None;
        }
        self.cursor.lose(answered);
    }

    pub(super) fn on_cursor(&mut self, now: Instant, place: Place, notes: &mut Notes) {
        let (pending, position) = (self.turn.pending.take(), self.record.position);
        let Some(side) = position.game.to_move().filter(|_| !position.is_computers()) else {
            return;
        };
        if place.is_seen {
            notes.log.add(now, EventKind::CursorSeen { cell: place.cell });
        }
        if !std::mem::replace(&mut self.turn.is_announced, true) {
            notes.log.add(now, EventKind::HumanTurn);
        }
        if self.turn.visited & bit(place.cell) == 0 {
            (self.turn.visited, self.progress) = (self.turn.visited | bit(place.cell), now);
        }
        notes.latency.on_cursor(place.is_seen.then_some(place.cell));
        let Some(Pending { button, from: Some(from), .. }) = pending else {
            self.turn.is_listening &= pending.is_some();
            return;
        };
        if matches!(button, Button::Set | Button::Reset) || !place.is_seen {
            return;
        }

        let was_listening = self.turn.is_listening;
        if place.cell != from.cell && bit(place.cell) != position.last {
            self.turn.is_listening = true;
            self.record.position.steered[side as usize] |= self.sees_set;
        }
        // The mark on the last move may have been taken for the cursor.
        if from.is_seen && (was_listening || bit(from.cell) != position.last) {
            let press = Press { from: from.cell, button, to: place.cell, was_listening };
            let slip = self.joystick.learn(position.game, press);
            notes.verdicts.extend(slip.and_then(|slip| self.blame(slip, press)));
        }
    }

    fn blame(&mut self, slip: Slip, Press { from, button, to, .. }: Press) -> Option<Verdict> {
        let button = format!("{button:?}").to_uppercase();
        self.presses_astray += u32::from(slip == Slip::Astray);
        Some(match slip {
            Slip::Lost => (
                ViolationKind::LostPress,
                format!("{button} on {from} did nothing, and worked when it was pressed again"),
                bit(from),
            ),
            Slip::Doubled => (
                ViolationKind::DoubledPress,
                format!("one press of {button} moved the cursor from {from} to {to}"),
                bit(from) | bit(to),
            ),
            // One may be a misreading.
            Slip::Astray if self.presses_astray < 2 => return None,
            Slip::Astray => (
                ViolationKind::WrongCursor,
                format!(
                    "{button} moved the cursor from {from} to {to}; are the buttons as in firmware.pins?"
                ),
                bit(from) | bit(to),
            ),
        })
    }

    /// Whether a move that has just shown needed SET twice.
    pub(super) fn lost_set(&self, now: Instant, played: Cell) -> Option<Verdict> {
        let &[.., first, second] = self.turn.sets.as_slice() else { return None };
        let is_repeat = first.was_listening && [first.cell, second.cell] == [Some(played); 2];
        (is_repeat && second.time >= first.time + SET_IGNORED && now <= second.time + SET_ANSWERED)
            .then(|| {
                (
                    ViolationKind::LostPress,
                    format!("SET on {played} did nothing, and worked when it was pressed again"),
                    bit(played),
                )
            })
    }

    /// When SET was last pressed in this turn where it may not have been a move.
    pub(super) fn refused_at(&self) -> Option<Instant> {
        self.turn.sets.last().filter(|set| !set.is_legal).map(|set| set.time)
    }
}
