//! Ctrl-C, for commands that have something to save or to stop.

use std::{
    io,
    sync::{Arc, atomic::AtomicBool},
};

use signal_hook::{consts::TERM_SIGNALS, flag};

use crate::Status;

/// Set by Ctrl-C or a request to terminate. A second one ends the command at once.
///
/// A hang-up is left alone, since a handler for it would undo `nohup`.
pub(crate) fn watch() -> io::Result<Arc<AtomicBool>> {
    let is_set = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        flag::register_conditional_shutdown(signal, Status::Interrupted as i32, is_set.clone())?;
        flag::register(signal, is_set.clone())?;
    }
    Ok(is_set)
}
