//! Turning a panic in firmware into an error, without printing it to standard error.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use super::FirmwareError;

const NO_MESSAGE: &str = "no message";

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: Cell<Option<FirmwareError>> = const { Cell::new(None) };
}

#[inline]
pub(super) fn catch<T>(firmware: impl FnOnce() -> T) -> Result<T, FirmwareError> {
    // Only a panic hook is given the source line. Other panics go to the previous hook.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CATCHING.get() {
                return outer(info);
            }
            let place = info.location().map(ToString::to_string);
            let message = info.payload_as_str().unwrap_or(NO_MESSAGE).to_owned();
            CAUGHT.set(Some(FirmwareError::Panicked { place, message }));
        }));
    });
    CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(firmware));
    CATCHING.set(false);
    result.map_err(|_| {
        CAUGHT
            .take()
            .unwrap_or(FirmwareError::Panicked { place: None, message: NO_MESSAGE.to_owned() })
    })
}
