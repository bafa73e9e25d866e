//! Charts in the reports' style. `plotters` draws the axes, the grid and the series.

mod backend;
mod scale;

use std::{cell::RefCell, rc::Rc};

use plotters::prelude::{
    Cartesian2d, ChartBuilder, ChartContext, Circle, Color, DashedLineSeries, IntoDrawingArea,
    IntoFont, LineSeries, RGBAColor, ShapeStyle,
};

use self::backend::Backend;
pub use self::scale::Scale;
use super::{
    Anchor, Drawing, Point, Rgba,
    palette::{self, FAINT, PANEL, RULE, TEXT},
};

pub const WIDTH: f32 = 600.0;
const HEIGHT: f32 = 350.0;
/// The room above and below the plot.
const TOP: f32 = 62.0;
const BOTTOM: f32 = 48.0;
const MARGIN: f32 = 16.0;
pub const FONT_SIZE: f32 = 12.0;
/// A generous estimate of a character's width.
pub const CHAR_WIDTH: f32 = 6.8;
const LABEL_CHARS_MAX: usize = 26;
const INFALLIBLE: &str = "the backend only collects shapes";

/// The text around a plot.
#[derive(Default)]
pub struct Captions<'a> {
    pub title: &'a str,
    pub note: &'a str,
    pub x: &'a str,
    pub legend: &'a [(String, Rgba)],
}

pub struct Chart {
    plot: ChartContext<'static, Backend, Cartesian2d<Scale, Scale>>,
    drawing: Rc<RefCell<Drawing>>,
    /// Shapes that are placed in pixels, and drawn over the plot.
    pub overlay: Drawing,
}

impl Chart {
    pub fn new(captions: &Captions<'_>, x: Scale, y: Scale) -> Self {
        let height = HEIGHT.max(TOP + BOTTOM + 17.0 * y.ticks.len().min(60) as f32);
        let (drawing, right) = frame(captions, height);
        let drawing = Rc::new(RefCell::new(drawing));
        let y_label_area = y.label_width() + 6.0;
        let x_labels = (right - MARGIN - y_label_area) / x.label_width().max(1.0);
        let y_labels = (height - TOP - BOTTOM) / 14.0;
        let mut plot = ChartBuilder::on(&Backend(drawing.clone()).into_drawing_area())
            .margin_top(TOP)
            .margin_left(MARGIN)
            .margin_right(WIDTH - right)
            .margin_bottom(9)
            .x_label_area_size(BOTTOM - 9.0)
            .y_label_area_size(y_label_area)
            .build_cartesian_2d(x, y)
            .expect(INFALLIBLE);
        let font = ("sans-serif", FONT_SIZE).into_font();
        plot.configure_mesh()
            .max_light_lines(0)
            .bold_line_style(paint(RULE))
            .axis_style(paint(RULE))
            .set_all_tick_mark_size(3)
            .x_labels((x_labels as usize).max(1))
            .y_labels(y_labels as usize)
            .label_style(font.color(&paint(FAINT)))
            .x_desc(captions.x)
            .axis_desc_style(font.color(&paint(TEXT)))
            .draw()
            .expect(INFALLIBLE);
        Self { plot, drawing, overlay: Drawing::new([WIDTH, height]) }
    }

    /// The position of a data point, in pixels.
    pub fn at(&self, point: [f64; 2]) -> Point {
        let (x, y) = self.plot.backend_coord(&point.into());
        [x as f32, y as f32]
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>, colour: Rgba) {
        let points = points.into_iter().map(|[x, y]| (x, y));
        let series = LineSeries::new(points, paint(colour).stroke_width(2));
        self.plot.draw_series(series).expect(INFALLIBLE);
    }

    /// Draws a dashed horizontal line across the plot.
    pub fn reference_line(&mut self, y: f64) {
        let across = self.plot.x_range();
        let ends = [(across.start, y), (across.end, y)];
        let series = DashedLineSeries::new(ends, 8, 8, paint(FAINT).into());
        self.plot.draw_series(series).expect(INFALLIBLE);
    }

    /// Draws a confidence interval between two points, if there is one.
    pub fn error_bar(&mut self, ends: Option<[[f64; 2]; 2]>, colour: Rgba) {
        self.line(ends.into_iter().flatten(), palette::faded(colour, 0.55));
    }

    pub fn dot(&mut self, point: [f64; 2], radius: u32, colour: Rgba) {
        self.circle(point, radius, paint(colour).filled());
    }

    /// Marks a point as failed, with a red ring.
    pub fn mark_failed(&mut self, point: [f64; 2]) {
        self.circle(point, 6, paint(palette::FAILED).stroke_width(2));
    }

    fn circle(&mut self, [x, y]: [f64; 2], radius: u32, style: ShapeStyle) {
        self.plot.draw_series([Circle::new((x, y), radius, style)]).expect(INFALLIBLE);
    }

    pub fn finish(self) -> Drawing {
        let mut drawing = self.drawing.take();
        drawing.shapes.extend(self.overlay.shapes);
        drawing
    }
}

/// Draws the background, the title and the legend, and also returns the plot's right edge. The
/// legend of `plotters` would cover a part of the data.
fn frame(captions: &Captions<'_>, height: f32) -> (Drawing, f32) {
    let names: Vec<_> = captions.legend.iter().map(|(name, _)| shortened(name)).collect();
    let legend_width = if names.is_empty() { 0.0 } else { text_width(&names) + 26.0 };
    let right = WIDTH - MARGIN - legend_width;
    let mut drawing = Drawing::new([WIDTH, height]);
    drawing.rectangle([0.0; 2], [WIDTH, height], 8.0, PANEL);
    drawing.text([MARGIN, 22.0], 16.0, Anchor::Start, TEXT, captions.title);
    drawing.text([MARGIN, 43.0], FONT_SIZE - 1.0, Anchor::Start, FAINT, captions.note);
    for (row, (name, &(_, colour))) in names.iter().zip(captions.legend).enumerate() {
        let y = TOP + 8.0 + 19.0 * row as f32;
        drawing.disc([right + 16.0, y], 4.5, colour);
        drawing.text([right + 26.0, y], FONT_SIZE, Anchor::Start, TEXT, name);
    }
    (drawing, right)
}

fn paint([red, green, blue, alpha]: Rgba) -> RGBAColor {
    RGBAColor(red, green, blue, f64::from(alpha) / 255.0)
}

/// Estimates the width of the longest text.
fn text_width<'a>(texts: impl IntoIterator<Item = &'a String>) -> f32 {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0) as f32 * CHAR_WIDTH
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LABEL_CHARS_MAX) {
        Some(_) => text.chars().take(LABEL_CHARS_MAX - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
