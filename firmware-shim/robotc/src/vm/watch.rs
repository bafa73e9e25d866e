//! Tells the referee what a program believes, by watching its globals.

use boardbench_hal::{
    Cell, Note,
    nxt::{Backend, Error, Nxt},
};

use super::hot_loop::Memory;
use crate::{Global, Value};

/// Globals whose changes become [`Note`]s. They are sampled each millisecond, before each command
/// to the brick, and at the end. An initial value of zero does not count as a change.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct Watch {
    /// The column and row where the program believes its dropper is.
    pub at: Option<[Global; 2]>,
    /// The column and row of its next move. Values that are not a cell are ignored.
    pub aim: Option<[Global; 2]>,
    /// A global that becomes non-zero when the game is over.
    pub game_over: Option<Global>,
    /// A global that becomes a non-zero number, or a string with the reason, when the program gives
    /// up.
    pub gave_up: Option<Global>,
}

pub(super) struct Watcher {
    watch: Watch,
    /// The first slot of each global, and what it held at the last sample.
    slots: Vec<(usize, i32)>,
    seen: Seen,
    reported: Seen,
    reason: String,
}

#[derive(Default, Clone, Copy, PartialEq)]
struct Seen {
    at: [i32; 2],
    aim: [i32; 2],
    game_over: bool,
    gave_up: bool,
}

impl Watcher {
    pub(super) fn new(watch: &Watch) -> Self {
        let nothing = Seen::default();
        let pairs = watch.at.iter().chain(&watch.aim).flatten();
        let globals = pairs.chain(&watch.game_over).chain(&watch.gave_up);
        let slots = globals.map(|global| (global.address, 0)).collect();
        Self {
            watch: watch.clone(),
            slots,
            seen: nothing,
            reported: nothing,
            reason: String::new(),
        }
    }

    /// Samples the globals, and returns whether there is anything to report.
    #[inline]
    pub(super) fn sample(&mut self, memory: &Memory) -> bool {
        self.slots.iter().any(|&(address, held)| memory[address] != held) && self.read(memory)
    }

    fn read(&mut self, memory: &[i32]) -> bool {
        for (address, held) in &mut self.slots {
            *held = memory[*address];
        }
        let pair = |pair: &Option<[Global; 2]>| {
            pair.as_ref().map_or([0, 0], |[x, y]| [x.as_integer(memory), y.as_integer(memory)])
        };
        let flag =
            |flag: &Option<Global>| flag.as_ref().is_some_and(|flag| flag.as_integer(memory) != 0);
        let Watch { at, aim, game_over, gave_up } = &self.watch;
        self.seen = Seen {
            at: pair(at),
            aim: pair(aim),
            game_over: flag(game_over),
            gave_up: flag(gave_up),
        };
        if self.seen == self.reported {
            return false;
        }
        self.reason = match gave_up.as_ref().map(|global| global.read(memory)) {
            Some(Value::Text(reason)) => reason,
            Some(Value::Integer(code)) => format!("code {code}"),
            Some(Value::Float(code)) => format!("code {code}"),
            None => String::new(),
        };
        true
    }

    pub(super) async fn report(&mut self, nxt: &Nxt<impl Backend>) -> Result<(), Error> {
        let (new, old) = (self.seen, std::mem::replace(&mut self.reported, self.seen));
        let [x, y] = new.at.map(|cell| cell.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        let notes = [
            (new.at != old.at).then_some(Note::At { x, y }),
            Cell::new(new.aim[0], new.aim[1]).filter(|_| new.aim != old.aim).map(Note::Aim),
            (new.gave_up && !old.gave_up).then_some(Note::GaveUp(&self.reason)),
            (new.game_over && !old.game_over).then_some(Note::GameOver),
        ];
        for note in notes.into_iter().flatten() {
            nxt.note(note).await?;
        }
        Ok(())
    }
}
