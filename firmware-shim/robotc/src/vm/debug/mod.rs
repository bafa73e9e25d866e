//! A debugger that runs backwards as well as forwards.
//!
//! The machine is deterministic, so a [`History`] needs only a copy of it every few seconds and the
//! brick's answers in between. Each opcode starts at a time of its own, so a time names a place in
//! the run exactly: the program is about to run the first opcode that starts then or later.

mod history;
mod listing;
mod replay;
mod search;
mod state;

pub(super) use self::history::Journal;
pub use self::{
    history::History,
    listing::{Line, Listing, Place, SourceFile},
    replay::Replay,
    search::{Direction, Goal, Progress, Search, Stop},
    state::{Call, Part, State, TaskState},
};
