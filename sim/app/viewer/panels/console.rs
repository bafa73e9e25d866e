//! The console's panels: the matrix twice, the joystick and the pins.

use bevy_egui::egui::{self, Button, CentralPanel, Key, Panel, Rect, RichText, Ui, vec2};
use boardbench_console::ConsoleReplay;
use boardbench_core::{Input, Key as MachineKey};
use boardbench_draw::matrix::{self, ROW_DUTY, draw_light};

use super::{
    causes, strip,
    widgets::{caption, frame_with, panel_id, span_chooser, wheel_zoom, within},
};
use crate::viewer::{
    canvas::Canvas,
    scene::{Action, Scene},
    theme,
};

const SPANS: [f64; 5] = [0.0002, 0.002, 0.02, 0.2, 1.0];
const SPAN_MIN: f64 = 0.000_01;
const JOYSTICK_WIDTH: f32 = 190.0;

/// Each button's label, its key on the keyboard, and its column and row in the panel.
const BUTTONS: [(MachineKey, &str, Key, [f32; 2]); 6] = [
    (MachineKey::Up, "UP", Key::ArrowUp, [0.0, -1.0]),
    (MachineKey::Down, "DOWN", Key::ArrowDown, [0.0, 1.0]),
    (MachineKey::Left, "LEFT", Key::ArrowLeft, [-1.0, 0.0]),
    (MachineKey::Right, "RIGHT", Key::ArrowRight, [1.0, 0.0]),
    (MachineKey::Set, "SET", Key::Enter, [0.0, 0.0]),
    (MachineKey::Reset, "RESET", Key::Backspace, [1.0, 1.5]),
];

pub(super) struct ConsolePanels {
    span: f64,
}

impl Default for ConsolePanels {
    fn default() -> Self {
        Self { span: 0.02 }
    }
}

impl ConsolePanels {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        console: ConsoleReplay<'_>,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let (clear, height) = (theme::clear_panel(), ui.available_height());
        let pins = Panel::bottom(panel_id(ui, "pins")).frame(clear).resizable(true);
        pins.default_size((height * 0.4).max(274.0))
            .size_range(120.0..=(height - 250.0).max(120.0))
            .show(ui, |ui| self.pins(ui, scene, console, canvas, actions));
        CentralPanel::default()
            .frame(clear)
            .show(ui, |ui| Self::matrices(ui, scene, console, canvas, actions));
    }

    fn matrices(
        ui: &mut Ui,
        scene: &Scene<'_>,
        console: ConsoleReplay<'_>,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let whole = ui.max_rect();
        let (heading, top) = whole.split_top_bottom_at_y(whole.top() + 28.0);
        let (matrices, beside) = top.split_left_right_at_x(top.right() - JOYSTICK_WIDTH);
        within(ui, heading).horizontal(|ui| {
            ui.add(caption(prompt(scene)));
            causes::key(ui, scene);
        });

        let frame = console.frame(scene.time);
        let mut pictures = vec![
            ("As the eye sees it. Green has a ring", draw_light(console, &frame.seen, ROW_DUTY)),
            (
                "The LEDs at this instant: slow down or step to see the scan",
                draw_light(console, &frame.shining, 1.0),
            ),
        ];
        matrix::mark(&mut pictures[0].1, &scene.marked_causes());
        let ghost = scene.ghost.and_then(|(ghost, time)| {
            ConsoleReplay::of(ghost).map(|console| (console, console.frame(time)))
        });
        if let Some((console, frame)) = &ghost {
            pictures[1].0 = "The LEDs at this instant";
            pictures.push((
                "The ghost, as the eye sees it",
                draw_light(*console, &frame.seen, ROW_DUTY),
            ));
        }
        let size = vec2(matrices.width() / pictures.len() as f32, matrices.height() - 4.0);
        for (place, (title, drawing)) in (0u8..).zip(pictures) {
            let area =
                Rect::from_min_size(matrices.min + vec2(size.x * f32::from(place), 0.0), size);
            canvas.fit(ui, drawing, frame_with(ui, area, title, ("", theme::FAINT)));
        }
        let is_down = |label: &str| {
            console
                .signals()
                .any(|(bit, name)| name.eq_ignore_ascii_case(label) && frame.active >> bit & 1 == 1)
        };
        joystick(ui, beside, scene, is_down, actions);
    }

    fn pins(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        console: ConsoleReplay<'_>,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        ui.take_available_space();
        let pins = ui.max_rect();
        let (chooser, lanes) = pins.split_top_bottom_at_y(pins.top() + 22.0);
        span_chooser(
            &mut within(ui, chooser),
            "The signals, filled while active, over",
            &mut self.span,
            &SPANS,
        );
        let window = strip::Window::around(scene.time, self.span, lanes.size().into());
        canvas.fit(ui, strip::draw(console, &window, scene.recording.summary().end), lanes);
        let response = ui.interact(lanes, "lanes".into(), egui::Sense::CLICK | egui::Sense::DRAG);
        if response.hovered() {
            self.span = (self.span / f64::from(wheel_zoom(ui))).clamp(SPAN_MIN, SPANS[4]);
        }
        if response.dragged() {
            actions.push(Action::Seek(window.dragged(response.drag_delta().x)));
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            actions.push(Action::Seek(window.time_at(pointer.x - lanes.left())));
        }
    }
}

/// Returns an instruction for the player, or else a description of what is going on.
fn prompt(scene: &Scene<'_>) -> String {
    const MOVE: &str = "Your move: steer the cursor, and press SET";
    const MENUS: &str =
        "Choose the players with UP and DOWN, the level with LEFT and RIGHT, and each with SET";
    match scene.session.is_interactive && !scene.has_ended() {
        true if scene.state.is_humans_turn => MOVE.to_owned(),
        true if scene.state.turn == 0 => MENUS.to_owned(),
        _ => scene.state.caption(),
    }
}

fn joystick(
    ui: &mut Ui,
    area: Rect,
    scene: &Scene<'_>,
    is_down: impl Fn(&str) -> bool,
    actions: &mut Vec<Action>,
) {
    let keys = if scene.session.is_interactive { "arrows, Enter, Backspace" } else { "" };
    let centre =
        frame_with(ui, area.with_max_y(area.bottom() - 8.0), "Joystick", (keys, theme::FAINT))
            .center()
            - vec2(0.0, 12.0);
    for (key, label, shortcut, [column, row]) in BUTTONS {
        let place =
            Rect::from_center_size(centre + vec2(60.0 * column, 46.0 * row), vec2(56.0, 40.0));
        let is_typed = scene.consume_key(ui, shortcut);
        let button = Button::new(RichText::new(label).small())
            .selected(is_down(label))
            .corner_radius(8)
            .sense(egui::Sense::CLICK);
        if ui.put(place, button).clicked() || is_typed {
            actions.push(Action::Input(Input::Press(key, None)));
        }
    }
}
