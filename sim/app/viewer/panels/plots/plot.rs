//! One plot, with its legend above it.

use std::ops::Range;

use bevy_egui::egui::{self, Align, Color32, Layout, RichText, Ui};
use boardbench_draw::replay_state::instant_at;
use egui_plot::{GridMark, Line, LineStyle, Plot, PlotBounds, VLine};

use super::{AXIS_HEIGHT, Plots, charts::Chart};
use crate::viewer::{scene::Scene, theme};

/// These differ in lightness or in blue, so they stay apart for an eye that lacks red or green.
const COLOURS: [Color32; 4] = [
    Color32::from_rgb(0x56, 0xa8, 0xff),
    Color32::from_rgb(0xf4, 0xf4, 0xf4),
    Color32::from_rgb(0xf0, 0x90, 0x20),
    Color32::from_rgb(0x88, 0x90, 0x98),
];
/// The distance from one switch's curve to the next.
const LANE: f64 = 1.5;
/// A lower plot has no room for labels on its axis, so its title gives its range.
const LABELLED_HEIGHT: f32 = 42.0;

impl Plots {
    /// Shows one plot, and also returns the seconds under the pointer.
    pub(super) fn plot(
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
                let text = |recording, seconds| {
                    Some(chart.text(signal.value(recording, instant_at(seconds))?))
                };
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
