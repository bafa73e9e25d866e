//! One frame of an animation.

use boardbench_brick::BrickReplay;
use boardbench_console::ConsoleReplay;
use boardbench_core::Recording;
use boardbench_gantry::GantryReplay;
use boardbench_hal::Instant;

use super::{
    Anchor, Drawing, Point, brick,
    cause::{self, Cause},
    gantry::{Overlays, Snapshot, TopView},
    hopper, matrix,
    palette::{BEAM, FAINT, TEXT},
    replay_state::ReplayState,
};

pub(crate) const SIZE: [u16; 2] = [720, 540];

/// Draws the run at `time`. In slow motion, the clock has more digits and a console's scan is
/// shown.
pub(crate) fn draw(
    recording: &Recording,
    time: Instant,
    state: &ReplayState,
    causes: &[Cause],
    is_slow: bool,
) -> Drawing {
    let size @ [width, height] = SIZE.map(f32::from);
    let mut page = Drawing::new(size);
    page.text([16.0, 22.0], 18.0, Anchor::Start, TEXT, state.caption());
    let clock = format!("{:.*} s", if is_slow { 4 } else { 1 }, time.seconds());
    page.text([width - 16.0, 22.0], 18.0, Anchor::End, FAINT, clock);
    let done = time.seconds() / recording.summary().end.seconds().max(1e-9);
    page.rectangle([0.0, height - 4.0], [(width * done as f32).round(), height], 0.0, BEAM);
    let causes = cause::marked(causes, state.turn_began, time);
    if let Some(gantry) = GantryReplay::of(recording) {
        add_gantry(&mut page, gantry, &Snapshot::of(gantry, time, state), &causes);
    } else if let Some(console) = ConsoleReplay::of(recording) {
        add_console(&mut page, console, time, is_slow, &causes);
    } else if let Some(bare) = BrickReplay::of(recording) {
        page.add_fitted(brick::draw_bare(bare, time), [0.0, 44.0], [width, height - 56.0]);
    }
    page
}

fn add_gantry(page: &mut Drawing, gantry: GantryReplay<'_>, now: &Snapshot<'_>, causes: &[&Cause]) {
    let from_above = TopView::new(gantry.layout).draw(now, None, causes, Overlays::ALL);
    page.add_fitted(from_above, [4.0, 42.0], [476.0, 488.0]);
    page.add_fitted(hopper::draw(gantry, &now.frame), [486.0, 56.0], [224.0, 240.0]);
    label(page, [598.0, 310.0], &format!("hopper: {} left", now.frame.balls_left));
    page.add_fitted(brick::draw(&now.frame.screen), [486.0, 350.0], [224.0, 152.0]);
}

fn add_console(
    page: &mut Drawing,
    console: ConsoleReplay<'_>,
    time: Instant,
    is_slow: bool,
    causes: &[&Cause],
) {
    let (frame, left) = (console.frame(time), if is_slow { 8.0 } else { 120.0 });
    let mut seen = matrix::draw_light(console, &frame.seen, matrix::ROW_DUTY);
    matrix::mark(&mut seen, causes);
    page.add_fitted(seen, [left, 44.0], [456.0, 456.0]);
    label(page, [left + 238.0, 514.0], "as the eye sees it; green has a ring");
    if is_slow {
        let shining = matrix::draw_light(console, &frame.shining, 1.0);
        page.add_fitted(shining, [476.0, 150.0], [232.0, 232.0]);
        label(page, [598.0, 396.0], "the LEDs at this instant");
    }
}

fn label(page: &mut Drawing, at: Point, text: &str) {
    page.text(at, 14.0, Anchor::Middle, FAINT, text);
}
