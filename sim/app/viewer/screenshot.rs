//! `view --screenshot`: one frame as a PNG, and then the window closes.

use std::sync::mpsc::Sender;

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use boardbench_draw::raster;

use crate::{
    error::{Result, ViewerError},
    output::Destination,
};

/// These frames let the panels find their sizes, and the shaders compile.
const FRAMES_TO_WAIT: u32 = 8;

/// Makes the app save one frame, send the result, and exit.
pub(super) fn take(app: &mut App, destination: Destination, result: Sender<Result<()>>) {
    app.add_observer(move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        let save = || {
            let image = captured
                .image
                .clone()
                .try_into_dynamic()
                .map_err(ViewerError::Screenshot)?
                .into_rgba8();
            let image = raster::Image { size: image.dimensions().into(), pixels: image.into_raw() };
            destination.write(|out| image.write_png(out))
        };
        result.send(save()).ok();
        exit.write(AppExit::Success);
    });
    app.add_systems(Update, |mut commands: Commands, mut frames: Local<u32>| {
        commands.write_message(bevy::window::RequestRedraw);
        *frames += 1;
        if *frames == FRAMES_TO_WAIT {
            commands.spawn(Screenshot::primary_window());
        }
    });
}
