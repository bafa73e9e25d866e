//! A human's turn: the cursor, and the flashes of the legal moves.

use boardbench_games::{
    Cell,
    othello::{Game, Side, bit},
};
use boardbench_hal::{Instant, console::Button};
use boardbench_units::Time;

use super::{Settings, frame::Frame};

pub(super) struct HumanTurn {
    game: Game,
    side: Side,
    legal: u64,
    pub cursor: Cell,
    began: Instant,
    cursor_moved: Instant,
    blink_nanos: u64,
    hint_period_nanos: u64,
    hint_nanos: u64,
}

impl HumanTurn {
    pub(super) fn new(
        game: Game,
        side: Side,
        cursor: Cell,
        now: Instant,
        settings: &Settings,
    ) -> Self {
        let nanos = |time: Time| time.duration().as_nanos() as u64;
        Self {
            game,
            side,
            legal: game.moves(),
            cursor,
            began: now,
            cursor_moved: now,
            blink_nanos: nanos(settings.blink),
            hint_period_nanos: nanos(settings.hint_period),
            hint_nanos: nanos(settings.hint_time),
        }
    }

    /// Moves the cursor, which stops at the edges.
    pub(super) fn steer(&mut self, button: Button, now: Instant) {
        let (right, down) = match button {
            Button::Up => (0, -1),
            Button::Down => (0, 1),
            Button::Left => (-1, 0),
            Button::Right => (1, 0),
            Button::Set | Button::Reset => return,
        };
        if let Some(cell) = Cell::on_board(8, self.cursor.x() + right, self.cursor.y() + down) {
            (self.cursor, self.cursor_moved) = (cell, now);
        }
    }

    #[inline]
    pub(super) fn frame(&self, now: Instant) -> Frame {
        let since = |start: Instant| now.nanos() - start.nanos();
        let Self { blink_nanos: blink, hint_period_nanos: period, hint_nanos: flash, .. } = *self;
        let (cursor, board) = (bit(self.cursor), self.game.board());
        let hints = if since(self.began) % period >= period - flash { self.legal } else { 0 };
        // An opponent's disc adds its own colour to the player's, so there the cursor stays orange.
        let orange = if (since(self.cursor_moved) / blink).is_multiple_of(2) { cursor } else { 0 };
        Frame::of(board) | Frame::coloured(self.side, hints | cursor) | Frame::orange(orange)
    }
}
