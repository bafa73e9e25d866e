//! The plots. They share one span of time, which follows the timeline's cursor.

mod charts;
mod curves;
mod plot;
mod table;

use std::{collections::BTreeMap, ops::Range};

use bevy_egui::egui::{
    self, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui,
    containers::menu::{MenuButton, MenuConfig},
};
use boardbench_draw::replay_state::{instant_at, sampled_program};
use boardbench_hal::Instant;

use self::{
    charts::{Chart, charts},
    curves::Curves,
};
use super::widgets::{PAST, span_chooser, wheel_zoom};
use crate::viewer::{
    saving::SaveKind,
    scene::{Action, Scene},
};

const SPANS: [f64; 4] = [1.0, 5.0, 20.0, 60.0];
const SPAN_LIMITS: [f64; 2] = [0.02, 1800.0];
const TITLE_HEIGHT: f32 = 15.0;
const AXIS_HEIGHT: f32 = 16.0;

pub(super) struct Plots {
    /// The seconds that are in view.
    start: f64,
    span: f64,
    /// The cursor that the view last followed.
    followed: Option<Instant>,
    /// The seconds under the pointer.
    hovered: Option<f64>,
    /// Whether each chart that the user has chosen or hidden is shown, by its title.
    choices: BTreeMap<String, bool>,
    globals: Vec<String>,
    search: String,
    curves: Curves,
    ghost_curves: Curves,
}

impl Default for Plots {
    fn default() -> Self {
        Self {
            start: 0.0,
            span: 20.0,
            followed: None,
            hovered: None,
            choices: BTreeMap::new(),
            globals: Vec::new(),
            search: String::new(),
            curves: Curves::default(),
            ghost_curves: Curves::default(),
        }
    }
}

impl Plots {
    pub(super) fn add_global(&mut self, name: String) {
        self.globals.retain(|other| *other != name);
        self.globals.push(name);
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        is_playing: bool,
        actions: &mut Vec<Action>,
    ) {
        let now = scene.time.seconds();
        let latest = self.start + self.span * if is_playing { PAST } else { 1.0 };
        let last = self.followed.replace(scene.time);
        if last.is_none() || last != Some(scene.time) && !(self.start..=latest).contains(&now) {
            self.start = (now - self.span * PAST).max(0.0);
        }
        let mut charts = charts(scene.recording);
        ui.add_space(4.0);
        let wants_table = ui.horizontal(|ui| self.toolbar(ui, scene, &charts)).inner;
        charts.retain(|chart| *self.choices.get(&chart.title).unwrap_or(&chart.is_shown_at_first));
        charts.extend(self.globals.iter().map(|name| Chart::of_global(name)));
        if wants_table {
            let table = table::csv(scene.recording, &charts, self.in_view(0.0));
            actions.push(table.map_or_else(
                |error| Action::Notify(error.to_string()),
                |bytes| Action::Save(SaveKind::Table(bytes)),
            ));
        }

        let signals: Vec<_> =
            charts.iter().flat_map(|chart| &chart.curves).map(|(_, signal)| signal).collect();
        let generation = scene.session.generation;
        self.curves.load(scene.recording, generation, &signals, self.in_view(0.0));
        if let Some((ghost, time)) = scene.ghost {
            self.ghost_curves.load(ghost, generation, &signals, self.in_view(time.seconds() - now));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = TITLE_HEIGHT;
        let height = (ui.available_height() - AXIS_HEIGHT) / charts.len() as f32 - TITLE_HEIGHT;
        let (hovered, view) = (self.hovered.take(), self.start..self.start + self.span);
        for (index, chart) in charts.iter().enumerate() {
            let has_axis = index + 1 == charts.len();
            let height = height.max(12.0);
            let (response, pointer) =
                self.plot(ui, scene, chart, (view.clone(), hovered), height, has_axis);
            if let Some(pointer) = pointer.filter(|_| response.hovered() || response.dragged()) {
                self.follow_pointer(ui, &response, pointer);
                if response.clicked() {
                    actions.push(Action::Seek(instant_at(pointer)));
                }
            }
        }
    }

    /// The span that is in view, moved by `shift` seconds.
    fn in_view(&self, shift: f64) -> Range<Instant> {
        instant_at(self.start + shift)..instant_at(self.start + self.span + shift)
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &egui::Response, pointer: f64) {
        let span = (self.span / f64::from(wheel_zoom(ui))).clamp(SPAN_LIMITS[0], SPAN_LIMITS[1]);
        let dragged = f64::from(response.drag_delta().x / response.rect.width()) * self.span;
        self.start = (pointer - (pointer - self.start) * span / self.span - dragged).max(0.0);
        (self.span, self.hovered) = (span, Some(pointer));
    }

    /// Returns whether the user has asked for the values as a table.
    fn toolbar(&mut self, ui: &mut Ui, scene: &Scene<'_>, charts: &[Chart]) -> bool {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let small = |text| egui::Button::new(RichText::new(text).small());
        MenuButton::from_button(small("Curves…"))
            .config(config)
            .ui(ui, |ui| self.menu(ui, scene, charts));
        let wants_table =
            ui.add(small("CSV")).on_hover_text("Save the values that are in view").clicked();
        let span = self.span;
        span_chooser(ui, "Show", &mut self.span, &SPANS);
        if self.span != span {
            self.followed = None;
        }
        if let Some(seconds) = self.hovered {
            ui.label(RichText::new(format!("at {seconds:.2} s")).small());
        }
        wants_table
    }

    fn menu(&mut self, ui: &mut Ui, scene: &Scene<'_>, charts: &[Chart]) {
        for chart in charts {
            ui.checkbox(
                self.choices.entry(chart.title.clone()).or_insert(chart.is_shown_at_first),
                &chart.title,
            );
        }
        let Some(program) = sampled_program(scene.recording) else { return };
        ui.separator();
        ui.add(
            TextEdit::singleline(&mut self.search).hint_text("Find a global").desired_width(200.0),
        );
        let (wanted, chosen) = (self.search.trim().to_lowercase(), self.globals.clone());
        let others = program.numbers().filter(|name| {
            name.to_lowercase().contains(&wanted) && !chosen.iter().any(|other| other == name)
        });
        let names: Vec<_> = chosen.iter().map(String::as_str).chain(others).collect();
        ScrollArea::vertical().max_height(180.0).show_rows(ui, 18.0, names.len(), |ui, rows| {
            for index in rows {
                let mut is_chosen = index < chosen.len();
                if ui.checkbox(&mut is_chosen, names[index]).changed() {
                    self.globals.retain(|name| name != names[index]);
                    if is_chosen {
                        self.globals.push(names[index].to_owned());
                    }
                }
            }
        });
    }
}
