//! The plots. They share one span of time, which follows the timeline's cursor.

mod charts;
mod curves;
mod table;

use std::{collections::BTreeMap, ops::Range};

use bevy_egui::egui::{
    self, Align, Color32, Layout, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui,
    containers::menu::{MenuButton, MenuConfig},
};
use boardbench_draw::replay_state::sampled_program;
use boardbench_hal::Instant;
use egui_plot::{GridMark, Line, LineStyle, Plot, PlotBounds, VLine};

use self::{
    charts::{Chart, charts},
    curves::Curves,
};
use super::widgets::{PAST, span_chooser, wheel_zoom};
use crate::viewer::{
    playback::at,
    saving::SaveKind,
    scene::{Action, Scene},
    theme,
};

const SPANS: [f64; 4] = [1.0, 5.0, 20.0, 60.0];
const SPAN_LIMITS: [f64; 2] = [0.02, 1800.0];
/// These differ in lightness or in blue, so they stay apart for an eye that lacks red or green.
const COLOURS: [Color32; 4] = [
    Color32::from_rgb(0x56, 0xa8, 0xff),
    Color32::from_rgb(0xf4, 0xf4, 0xf4),
    Color32::from_rgb(0xf0, 0x90, 0x20),
    Color32::from_rgb(0x88, 0x90, 0x98),
];
/// The distance from one switch's curve to the next.
const LANE: f64 = 1.5;
const TITLE_HEIGHT: f32 = 15.0;
const AXIS_HEIGHT: f32 = 16.0;
/// A lower plot has no room for labels on its axis, so its title gives its range.
const LABELLED_HEIGHT: f32 = 42.0;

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
        let (start, followed, hovered, choices, globals, search, curves, ghost_curves) =
            Default::default();
        Self {
            start,
            span: 20.0,
            followed,
            hovered,
            choices,
            globals,
            search,
            curves,
            ghost_curves,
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
                actions.extend(response.clicked().then(|| Action::Seek(at(pointer))));
            }
        }
    }

    /// The span that is in view, moved by `shift` seconds.
    fn in_view(&self, shift: f64) -> Range<Instant> {
        at(self.start + shift)..at(self.start + self.span + shift)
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
            name.to_lowercase().contains(&wanted) && !chosen.iter().any(|it| it == name)
        });
        let names: Vec<_> = chosen.iter().map(String::as_str).chain(others).collect();
        ScrollArea::vertical().max_height(180.0).show_rows(ui, 18.0, names.len(), |ui, rows| {
            for index in rows {
                let mut is_chosen = index < chosen.len();
                if ui.checkbox(&mut is_chosen, names[index]).changed() {
                    self.globals.retain(|name| name != names[index]);
                    self.globals.extend(is_chosen.then(|| names[index].to_owned()));
                }
            }
        });
    }

    /// Shows one plot, and also returns the seconds under the pointer.
    fn plot(
        &self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        chart: &Chart,
        (view, hovered): (Range<f64>, Option<f64>),
        height: f32,
        has_axis: bool,
    ) -> (egui::Response, Option<f64>) {
        let (now, columns) = (scene.time.seconds(), f64::from(ui.available_width()));
        let ghost = scene.ghost.map(|(_, time)| (&self.ghost_curves, time.seconds() - now, true));
        let mut lines = Vec::new();
        for (curves, shift, is_ghost) in ghost.into_iter().chain([(&self.curves, 0.0, false)]) {
            for (index, (_, signal)) in chart.curves.iter().enumerate() {
                let lane = if chart.has_lanes { chart.curves.len() - 1 - index } else { 0 };
                let points = curves.thinned(signal, view.start + shift..view.end + shift, columns);
                let points = points
                    .into_iter()
                    .map(|[time, value]| [time - shift, value + LANE * lane as f64]);
                lines.push((points.collect::<Vec<_>>(), colour(chart, index), is_ghost));
            }
        }
        let values = lines.iter().flat_map(|(points, ..)| points).map(|[_, value]| [*value; 2]);
        let [low, high] =
            match (chart.scale, values.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])) {
                _ if chart.has_lanes => [0.0, 1.0 + LANE * (chart.curves.len() - 1) as f64],
                (Some(scale), _) => scale,
                (None, Some([low, high])) if high > low => [low, high],
                (None, flat) => {
                    flat.map_or([0.0, 1.0], |[value, _]| [value, value + value.abs().max(1.0)])
                }
            };
        let marks = move |_| {
            [low, high].map(|value| GridMark { value, step_size: (high - low) * 100.0 }).to_vec()
        };
        let label = |value: f64| ((value * 100.0).round() / 100.0).to_string();
        let is_labelled = !chart.has_lanes && height >= LABELLED_HEIGHT;
        let range = (!chart.has_lanes && !is_labelled)
            .then(|| format!(": {} to {}", label(low), label(high)));
        legend(ui, scene, chart, &range.unwrap_or_default(), hovered);
        let height = height + if has_axis { AXIS_HEIGHT } else { 0.0 };
        let plot = Plot::new(&chart.title)
            .height(height)
            .min_size(egui::Vec2::splat(1.0))
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .allow_double_click_reset(false)
            .show_x(false)
            .show_y(false)
            .show_axes([has_axis, true])
            .grid_color(theme::RULE)
            .y_axis_min_width(38.0)
            .y_grid_spacer(marks)
            .x_grid_spacer(|_| time_marks(&view))
            .y_axis_formatter(|mark, _| if is_labelled { label(mark.value) } else { String::new() })
            .x_axis_formatter(|mark, _| match mark.value > view.end - self.span * 0.05 {
                true => String::new(),
                false => format!("{} s", (mark.value * 1e3).round() / 1e3),
            });
        let shown = plot.show(ui, |plot| {
            let margin = (high - low) * 0.25;
            plot.set_plot_bounds(PlotBounds::from_min_max(
                [view.start, low - margin],
                [view.end, high + margin],
            ));
            for (points, colour, is_ghost) in lines {
                let line = Line::new("", points).allow_hover(false);
                plot.line(match is_ghost {
                    true => line
                        .stroke((1.0, colour.gamma_multiply(0.7)))
                        .style(LineStyle::Dashed { length: 3.0 }),
                    false => line.stroke((1.3, colour)),
                });
            }
            plot.vline(VLine::new("", now).stroke((1.0, Color32::WHITE)));
            if let Some(seconds) = hovered {
                plot.vline(VLine::new("", seconds).stroke((1.0, theme::FAINT)));
            }
            plot.pointer_coordinate()
        });
        (shown.response, shown.inner.map(|point| point.x))
    }
}

/// Returns two to five marks, at round times.
fn time_marks(view: &Range<f64>) -> Vec<GridMark> {
    let span = view.end - view.start;
    let mut steps =
        (-3..4).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step = steps.find(|step| span / step <= 5.0).unwrap_or(span);
    let numbers = (view.start / step).ceil() as i64..=(view.end / step) as i64;
    numbers.map(|number| GridMark { value: number as f64 * step, step_size: span }).collect()
}

/// The colour sensor's levels are shown in colours like their own.
fn colour(chart: &Chart, index: usize) -> Color32 {
    let is_levels = chart.curves[0].0 == "red";
    match index {
        1 if is_levels => Color32::from_rgb(0xc8, 0xff, 0xc8),
        0 | 2 if is_levels => COLOURS[2 - index],
        _ => COLOURS[index % COLOURS.len()],
    }
}

/// Shows a chart's title, and its values under the pointer or else at the cursor. A ghost's values
/// follow in brackets.
fn legend(ui: &mut Ui, scene: &Scene<'_>, chart: &Chart, range: &str, hovered: Option<f64>) {
    let seconds = hovered.unwrap_or(scene.time.seconds());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (index, (name, signal)) in chart.curves.iter().enumerate().rev() {
                let text =
                    |recording, seconds| Some(chart.text(signal.value(recording, at(seconds))?));
                let ghost = scene.ghost.and_then(|(ghost, time)| {
                    text(ghost, seconds + time.seconds() - scene.time.seconds())
                });
                let ghost = ghost.map(|value| format!(" ({value})")).unwrap_or_default();
                let own = text(scene.recording, seconds).unwrap_or_default();
                ui.label(
                    RichText::new(format!("{name} {own}{ghost}"))
                        .small()
                        .color(colour(chart, index)),
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    egui::Label::new(theme::faint(format!("{}{range}", chart.title)).small())
                        .truncate(),
                );
            });
        });
    });
}
