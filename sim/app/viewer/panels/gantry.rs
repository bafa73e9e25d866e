//! The gantry's panels: the board, the hopper, the brick and the plots.

use bevy_egui::egui::{self, Align2, FontId, Key, Rect, RichText, Sense, Ui, pos2, vec2};
use boardbench_core::{Input, Key as MachineKey};
use boardbench_draw::{
    Drawing,
    gantry::{Overlays, Snapshot, TopView},
    palette,
    replay_state::ReplayState,
};
use boardbench_gantry::GantryReplay;

use super::{
    devices,
    plots::Plots,
    widgets::{caption, within},
};
use crate::viewer::{
    canvas::Canvas,
    scene::{Action, Scene},
    theme,
};

const INSTRUMENTS_WIDTH: f32 = 420.0;

pub(super) struct GantryPanels {
    overlays: Overlays,
    plots: Plots,
}

impl Default for GantryPanels {
    fn default() -> Self {
        Self { overlays: Overlays::ALL, plots: Plots::default() }
    }
}

impl GantryPanels {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        canvas: &mut Canvas,
        actions: &mut Vec<Action>,
    ) {
        let Some(gantry) = GantryReplay::of(scene.recording) else { return };
        let whole = ui.max_rect().shrink2(vec2(10.0, 6.0));
        let split = (whole.right() - INSTRUMENTS_WIDTH)
            .min(whole.left() + whole.height().max(520.0) + 20.0);
        let (left, right) = whole.split_left_right_at_x(split);
        let (heading, rest) = left.split_top_bottom_at_y(left.top() + 28.0);
        let (board, legend) =
            rest.with_min_y(rest.top() + 16.0).split_top_bottom_at_y(rest.bottom() - 38.0);
        let (devices, plots) = right
            .with_min_x(split + 8.0)
            .split_top_bottom_at_y(right.top() + (right.height() * 0.36).max(214.0));

        let now = Snapshot::of(gantry, scene.time, scene.state);
        self::heading(&mut within(ui, heading), scene, actions);
        self.board(ui, board, scene, (gantry, &now), canvas, actions);
        self.legend(&mut within(ui, legend));
        let (hopper_area, brick_area) =
            devices.split_left_right_at_x(devices.right() - (devices.width() * 0.45).max(228.0));
        devices::hopper(ui, hopper_area, scene, (gantry, &now.frame), canvas, actions);
        devices::brick(ui, brick_area, scene, &now.frame, canvas, actions);
        self.plots.show(&mut within(ui, plots), scene, gantry, actions);
    }

    fn board(
        &self,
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
        let placement = canvas.fit(ui, view.draw(now, ghost.as_ref(), self.overlays), area);

        let (reading, corner) = (view.reading(now), pos2(area.right() - 24.0, area.top() - 8.0));
        if let Some(colour) = reading {
            ui.painter().circle(
                corner,
                6.0,
                theme::colour(palette::lego(colour)),
                (1.0, theme::FAINT),
            );
            let text = format!("The sensor reads {colour}");
            ui.painter().text(
                corner - vec2(12.0, 0.0),
                Align2::RIGHT_CENTER,
                text,
                FontId::proportional(13.5),
                theme::TEXT,
            );
        }
        let response = ui.interact(area, "board".into(), Sense::CLICK);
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
            canvas.fit(ui, preview, area);
        }
    }

    /// Shows the overlays' checkboxes. Each has its overlay's colour, so they also serve as the
    /// legend.
    fn legend(&mut self, ui: &mut Ui) {
        let Overlays { path, cells_read, calibrations, reported, numbers } = &mut self.overlays;
        let dropper =
            "Large ring: the dropper. Small ring: the sensor. A pin lights while it is felt.";
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(egui::Label::new(theme::faint(dropper).small()).truncate());
        let lighter = |colour| palette::mix(colour, palette::WHITE, 0.35);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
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
            let label = "Press the button (Enter)";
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
