//! `view --screenshot`: one frame as a PNG, and then the window closes.

use std::{
    io,
    sync::{Arc, OnceLock},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use crate::{draw::raster, output::Destination};

/// For the panels to find their sizes, and the shaders to compile.
const FRAMES_TO_WAIT: u32 = 8;

/// `saved` gets the error, if there is one.
pub(super) fn take(app: &mut App, place: Destination, saved: Arc<OnceLock<Option<String>>>) {
    app.add_observer(move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        let save = || {
            let image =
                captured.image.clone().try_into_dynamic().map_err(io::Error::other)?.into_rgba8();
            let image = raster::Image { size: image.dimensions().into(), pixels: image.into_raw() };
            place.write(|out| image.write_png(out))
        };
        saved.get_or_init(|| save().err().map(|error| error.to_string()));
        exit.write(AppExit::Success);
    });
    app.add_systems(Update, |mut commands: Commands, mut frames: Local<u32>| {
        *frames += 1;
        if *frames == FRAMES_TO_WAIT {
            commands.spawn(Screenshot::primary_window());
        }
    });
}
