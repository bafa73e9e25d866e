//! Turning a panic in firmware into a message, without its noise on standard error.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: Cell<Option<String>> = const { Cell::new(None) };
}

#[inline]
pub(super) fn catch<T>(firmware: impl FnOnce() -> T) -> Result<T, String> {
    // Only the hook is told the source line. Other panics go on to the hook that was there.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CATCHING.get() {
                return outer(info);
            }
            let place = info.location().map(|at| format!(" at {at}")).unwrap_or_default();
            MESSAGE.set(Some(format!(
                "panicked{place}: {}",
                info.payload_as_str().unwrap_or("no message")
            )));
        }));
    });
    CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(firmware));
    CATCHING.set(false);
    result.map_err(|_| MESSAGE.take().unwrap_or_else(|| "panicked".to_owned()))
}
