//! The gantry from above, with its heading and its legend.

use bevy_egui::egui::{self, Key, Rect, RichText, Sense, Ui, vec2};
use boardbench_core::{Input, Key as MachineKey};
use boardbench_draw::{
    Drawing,
    gantry::{Overlays, Snapshot, TopView},
    palette,
    replay_state::ReplayState,
};
use boardbench_gantry::GantryReplay;

use super::{
    camera::Camera,
    causes,
    widgets::{caption, within},
};
use crate::viewer::{
    canvas::Canvas,
    scene::{Action, Scene},
    theme,
};

pub(super) struct GantryPanel {
    overlays: Overlays,
    camera: Camera,
}

impl Default for GantryPanel {
    fn default() -> Self {
        Self { overlays: Overlays::ALL, camera: Camera::default() }
    }
}

impl GantryPanel {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        gantry: GantryReplay<'_>,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let whole = ui.available_rect_before_wrap();
        let (top, rest) = whole.split_top_bottom_at_y(whole.top() + 28.0);
        let legend_height = if whole.width() < 470.0 { 58.0 } else { 38.0 };
        let (board, legend) =
            rest.with_min_y(rest.top() + 18.0).split_top_bottom_at_y(rest.bottom() - legend_height);
        let now = Snapshot::of(gantry, scene.time, scene.state);
        heading(&mut within(ui, top), scene, actions);
        self.board(ui, board, scene, (gantry, &now), canvas, actions);
        self.legend(&mut within(ui, legend));
    }

    fn board(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        scene: &Scene<'_>,
        (gantry, now): (GantryReplay<'_>, &Snapshot<'_>),
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let ghost_state = scene.ghost.map(|(ghost, time)| ReplayState::at(ghost, time));
        let ghost = scene.ghost.zip(ghost_state.as_ref()).and_then(|((ghost, time), state)| {
            Some(Snapshot::of(GantryReplay::of(ghost)?, time, state))
        });
        let view = TopView::new(gantry.layout);
        let response = ui.interact(area, "board".into(), Sense::CLICK | Sense::DRAG);
        let placement = self.camera.place(ui, scene, &response, view.size());
        let drawing = view.draw(now, ghost.as_ref(), &scene.marked_causes(), self.overlays);
        canvas.place_machine(ui, drawing, area, placement);

        let above = Rect::from_min_max(area.min - vec2(0.0, 18.0), area.right_top());
        within(ui, above).horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            causes::key(ui, scene);
            if let Some(colour) = view.reading(now) {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.add(
                        egui::Label::new(
                            RichText::new(format!("The sensor reads {colour}")).size(12.5),
                        )
                        .truncate(),
                    );
                });
            }
        });
        let half = gantry.layout.pitch as f32 / 2.0;
        let is_under = |cell, pointer: egui::Pos2| {
            (0..2).all(|n| {
                ((pointer[n] - placement.corner[n]) / placement.scale - view.centre(cell)[n]).abs()
                    <= half
            })
        };
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let Some(cell) =
            pointer.and_then(|pointer| view.cells().find(|&cell| is_under(cell, pointer)))
        else {
            return;
        };
        if response.clicked() {
            actions.push(Action::Input(Input::Place(cell)));
        } else if response.secondary_clicked() {
            actions.push(Action::Input(Input::Remove(cell)));
        }
        if scene.session.is_interactive && scene.state.stones.iter().all(|stone| stone.cell != cell)
        {
            let mut preview = Drawing::new(view.size());
            preview.ring(view.centre(cell), half * 0.8, 1.0, palette::lego(gantry.layout.human));
            canvas.place_machine(ui, preview, area, placement);
        }
    }

    /// Shows the overlays' checkboxes. Each has its overlay's colour, so they also serve as the
    /// legend.
    fn legend(&mut self, ui: &mut Ui) {
        let Overlays { path, cells_read, calibrations, reported, numbers } = &mut self.overlays;
        let dropper = "Large ring: the dropper. Small: the sensor. Ringed stones: the human's.";
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(egui::Label::new(theme::faint(dropper).small()).truncate());
        let lighter = |colour| palette::mix(colour, palette::WHITE, 0.35);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (is_on, name, colour) in [
                (path, "scan path", lighter(palette::SCAN)),
                (cells_read, "cells read", lighter(lighter(palette::SCAN))),
                (calibrations, "calibrations", palette::CALIBRATION),
                (reported, "+ where it believes it is", lighter(palette::REPORTED)),
                (numbers, "move numbers", palette::FAINT),
            ] {
                ui.checkbox(is_on, RichText::new(name).small().color(theme::colour(colour)));
            }
        });
    }
}

fn heading(ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
    let is_mine = scene.session.is_interactive && !scene.has_ended();
    let has_placed = scene.state.stones.last().is_some_and(|stone| stone.by_human);
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_entered = scene.consume_key(ui, Key::Enter);
            let label = if ui.available_width() < 470.0 {
                "Button (Enter)"
            } else {
                "Press the button (Enter)"
            };
            let button = if scene.state.is_humans_turn && has_placed {
                theme::primary(label)
            } else {
                egui::Button::new(label)
            };
            if is_mine && ui.add(button).clicked() || is_entered {
                actions.push(Action::Input(Input::Press(MachineKey::Button, None)));
            }
            let text = match is_mine && scene.state.is_humans_turn {
                true if has_placed => "Now tell the robot:".to_owned(),
                true => "Your move: click a cell".to_owned(),
                false => scene.state.caption(),
            };
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(caption(text))
            });
        });
    });
}
