//! Charts in the reports' style. `plotters` draws the axes, the grid and the series.

mod backend;
mod captions;
mod marker;
mod scale;

use std::{cell::RefCell, rc::Rc};

use plotters::prelude::{
    Cartesian2d, ChartBuilder, ChartContext, Color, DashedLineSeries, IntoDrawingArea, IntoFont,
    LineSeries, RGBAColor,
};

use self::backend::Backend;
pub use self::{
    captions::Captions,
    marker::{Marker, Symbol},
    scale::Scale,
};
use super::{
    Drawing, Point, Rgba,
    palette::{self, FAINT, PANEL, RULE, TEXT},
};

/// The width of a chart, and that of one for a phone.
pub const WIDTH: f32 = 600.0;
pub const NARROW_WIDTH: f32 = 360.0;
/// Charts that stand side by side have this height, unless a plot would get too low.
const HEIGHT: f32 = 370.0;
const PLOT_HEIGHT_MIN: f32 = 200.0;
/// The room below the plot.
const BOTTOM: f32 = 48.0;
const MARGIN: f32 = 16.0;
pub const FONT_SIZE: f32 = 12.0;
/// A generous estimate of a character's width.
pub const CHAR_WIDTH: f32 = 6.8;
const LABEL_CHARS_MAX: usize = 26;
const INFALLIBLE: &str = "the backend only collects shapes";

pub struct Chart {
    plot: ChartContext<'static, Backend, Cartesian2d<Scale, Scale>>,
    drawing: Rc<RefCell<Drawing>>,
    /// Shapes that are placed in pixels, and drawn over the plot.
    pub overlay: Drawing,
}

impl Chart {
    pub fn new(captions: &Captions<'_>, x: Scale, y: Scale, width: f32) -> Self {
        let heading = captions.draw(width);
        let top = heading.size[1];
        let needed = PLOT_HEIGHT_MIN.max(20.0 * y.ticks.len().min(60) as f32);
        let plot_height = needed.max(HEIGHT - top - BOTTOM);
        let size = [width, top + plot_height + BOTTOM];
        let mut drawing = Drawing::new(size);
        drawing.rectangle([0.0; 2], size, 8.0, PANEL);
        drawing.shapes.extend(heading.shapes);
        let drawing = Rc::new(RefCell::new(drawing));
        let y_label_area = (y.label_width() + 6.0).max(x.overhang());
        let right = MARGIN.max(x.overhang());
        let x_labels = x.labels_within(width - MARGIN - y_label_area - right);
        let y_labels = plot_height / 14.0;
        let mut plot = ChartBuilder::on(&Backend(drawing.clone()).into_drawing_area())
            .margin_top(top)
            .margin_left(MARGIN)
            .margin_right(right)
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
            .x_labels(x_labels)
            .y_labels(y_labels as usize)
            .label_style(font.color(&paint(FAINT)))
            .x_desc(shortened(captions.x))
            .axis_desc_style(font.color(&paint(TEXT)))
            .draw()
            .expect(INFALLIBLE);
        Self { plot, drawing, overlay: Drawing::new(size) }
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

    pub fn mark(&mut self, point: [f64; 2], radius: f32, marker: Marker) {
        let centre = self.at(point).map(|pixel| pixel + 0.5);
        marker.draw(&mut self.overlay, centre, radius);
    }

    /// Crosses out a point that has failed.
    pub fn mark_failed(&mut self, point: [f64; 2]) {
        self.mark(point, 6.0, Marker::FAILED);
    }

    pub fn finish(self) -> Drawing {
        let mut drawing = self.drawing.take();
        drawing.shapes.extend(self.overlay.shapes);
        drawing
    }
}

fn paint([red, green, blue, alpha]: Rgba) -> RGBAColor {
    RGBAColor(red, green, blue, f64::from(alpha) / 255.0)
}

/// Estimates the width of the longest text.
fn text_width<'a>(texts: impl IntoIterator<Item = &'a String>) -> f32 {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0) as f32 * CHAR_WIDTH
}

fn shortened(text: &str) -> String {
    cut(text, LABEL_CHARS_MAX)
}

fn cut(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some(_) => text.chars().take(length - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
