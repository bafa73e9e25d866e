//! The pictures of each rig's replay. The first is the main one.

use boardbench_brick::BrickReplay;
use boardbench_console::ConsoleReplay;
use boardbench_core::Recording;
use boardbench_draw::{
    Anchor, Drawing, brick,
    cause::Cause,
    gantry::{Overlays, Snapshot, TopView},
    hopper, matrix,
    palette::TEXT,
    replay_state::ReplayState,
};
use boardbench_gantry::GantryReplay;
use boardbench_hal::Instant;

const GANTRY: &str = "Large ring: the dropper. Small ring: the sensor. Cross: where the firmware believes that it is.";

/// Draws a recording at one time, with a caption for each picture.
pub(super) fn draw(
    recording: &Recording,
    time: Instant,
    state: &ReplayState,
    marked: &[&Cause],
) -> Vec<(&'static str, Drawing)> {
    if let Some(gantry) = GantryReplay::of(recording) {
        let now = Snapshot::of(gantry, time, state);
        let machine = TopView::new(gantry.layout).draw(&now, None, marked, Overlays::ALL);
        let mut hopper = hopper::draw(gantry, &now.frame);
        let ([width, height], font) = (hopper.size, hopper.size[1] / 9.0);
        let left = format!("{} left", now.frame.balls_left);
        hopper.text([width * 0.04, height - font], font, Anchor::Start, TEXT, left);
        vec![
            (GANTRY, machine),
            ("The screen", brick::draw(&now.frame.screen)),
            ("The hopper", hopper),
        ]
    } else if let Some(console) = ConsoleReplay::of(recording) {
        let mut seen = matrix::draw_light(console, &console.frame(time).seen, matrix::ROW_DUTY);
        matrix::mark(&mut seen, marked);
        vec![("The matrix, as the eye sees it. Green has a ring.", seen)]
    } else {
        let bare = BrickReplay::of(recording).map(|bare| brick::draw_bare(bare, time));
        bare.map(|drawing| ("The screen and the motors", drawing)).into_iter().collect()
    }
}
