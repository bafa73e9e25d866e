//! The hopper and the brick, with the buttons that a player has on them.

use bevy_egui::egui::{self, Rect, RichText, Ui, pos2, vec2};
use boardbench_brick::BrickReplay;
use boardbench_core::{Input, Key};
use boardbench_draw::{brick, hopper};
use boardbench_gantry::{GantryFrame, GantryReplay};

use super::widgets::{frame_with, within};
use crate::viewer::{
    canvas::Canvas,
    scene::{Action, Scene},
    theme,
};

/// How long a sound's name stays bright.
const SOUND_SECONDS: f64 = 2.0;

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene<'_>,
    gantry: GantryReplay<'_>,
    canvas: &mut Canvas,
    actions: &mut Vec<Action>,
) {
    ui.take_available_space();
    let (whole, frame) = (ui.max_rect().shrink2(vec2(0.0, 2.0)), gantry.frame(scene.time));
    let (left, right) =
        whole.split_left_right_at_x(whole.right() - (whole.width() * 0.57).min(340.0));
    hopper(ui, left, scene, (gantry, &frame), canvas, actions);
    let screen = brick(ui, right, "The brick's screen", scene, actions);
    canvas.fit_pixels(ui, brick::draw(&frame.screen), screen);
}

pub(super) fn bare_brick(
    ui: &mut Ui,
    scene: &Scene<'_>,
    replay: BrickReplay<'_>,
    canvas: &mut Canvas,
    actions: &mut Vec<Action>,
) {
    let area = brick(ui, ui.max_rect(), "A brick with three free motors", scene, actions);
    canvas.fit_pixels(ui, brick::draw_bare(replay, scene.time), area);
}

fn hopper(
    ui: &mut Ui,
    area: Rect,
    scene: &Scene<'_>,
    (gantry, frame): (GantryReplay<'_>, &GantryFrame),
    canvas: &mut Canvas,
    actions: &mut Vec<Action>,
) {
    let count = format!("{} left", frame.balls_left);
    let remark = scene
        .state
        .bad_stroke
        .map_or((count.clone(), theme::TEXT), |bad| (format!("{bad}; {count}"), theme::FAILED));
    let inside = frame_with(
        ui,
        area.with_max_y(area.bottom() - 6.0),
        "Hopper, from the side",
        (&remark.0, remark.1),
    );
    canvas.fit(ui, hopper::draw(gantry, frame), inside.shrink2(vec2(4.0, 0.0)));
    if scene.session.is_interactive
        && ui
            .put(
                Rect::from_min_size(inside.left_bottom() - vec2(0.0, 22.0), vec2(48.0, 20.0)),
                egui::Button::new("Refill").small(),
            )
            .clicked()
    {
        actions.push(Action::Input(boardbench_gantry::refill()));
    }
}

/// Adds the brick's sound and keys, and returns the area that is left for its picture.
fn brick(
    ui: &mut Ui,
    area: Rect,
    title: &str,
    scene: &Scene<'_>,
    actions: &mut Vec<Action>,
) -> Rect {
    let remark = match &scene.state.last_sound {
        Some((time, name)) if (scene.time - *time).as_secs_f64() < SOUND_SECONDS => {
            (format!("🔊 {name}"), theme::WARNING)
        }
        Some((time, name)) => (format!("🔊 {name} at {:.0} s", time.seconds()), theme::FAINT),
        None => ("no sound yet".to_owned(), theme::FAINT),
    };
    let area = area.with_max_y(area.bottom() - 6.0);
    let screen = frame_with(
        ui,
        area,
        title,
        (if scene.session.is_interactive { " " } else { &remark.0 }, remark.1),
    );
    if scene.session.is_interactive {
        let keys = [("⏴", Key::Left), ("■", Key::Enter), ("⏵", Key::Right), ("×", Key::Exit)];
        let foot = Rect::from_min_max(pos2(area.left() + 4.0, area.bottom() - 19.0), area.max);
        within(ui, foot).horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (label, key) in keys {
                if ui.small_button(label).on_hover_text(format!("The brick's {key} key")).clicked()
                {
                    actions.push(Action::Input(Input::Press(key, None)));
                }
            }
            ui.add(egui::Label::new(RichText::new(remark.0).small().color(remark.1)).truncate());
        });
    }
    screen
}
