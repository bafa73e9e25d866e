//! Renders a drawing as SVG, and from that as pixels.

use std::{io::Write, sync::LazyLock};

use minijinja::HtmlEscape;
use resvg::{tiny_skia, usvg};

use super::{
    Anchor, Drawing, Point, Rgba, Shape,
    palette::{BACKGROUND, hex},
};
use crate::error::{DrawError, Result};

static OPTIONS: LazyLock<usvg::Options> = LazyLock::new(|| {
    let mut options = usvg::Options { font_family: "Ubuntu".to_owned(), ..Default::default() };
    options.fontdb_mut().load_font_data(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
    options
});

/// An opaque image with four bytes a pixel, in rows from the top.
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

impl Image {
    /// Renders a drawing with `scale` pixels to each of its units.
    pub fn of(drawing: &Drawing, scale: f32) -> Result<Self> {
        let size = drawing.size.map(|side| (side * scale).round() as u32);
        let tree = usvg::Tree::from_str(&svg(drawing), &OPTIONS)?;
        let mut pixmap = tiny_skia::Pixmap::new(size[0], size[1]).ok_or(DrawError::EmptyPicture)?;
        let [red, green, blue, opaque] = BACKGROUND;
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, opaque));
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        Ok(Self { size, pixels: pixmap.take() })
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(
            &self.pixels.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect::<Vec<_>>(),
        )?;
        Ok(writer.finish()?)
    }
}

pub fn svg(drawing: &Drawing) -> String {
    let [width, height] = drawing.size;
    let shapes: String =
        drawing.shapes.iter().map(|(shape, colour)| element(shape, *colour)).collect();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='Ubuntu, sans-serif'>{shapes}</svg>"
    )
}

fn element(shape: &Shape, colour: Rgba) -> String {
    let (colour, opacity) = (hex(colour), f32::from(colour[3]) / 255.0);
    let fill = format!("fill='{colour}' fill-opacity='{opacity}'");
    let stroke = |width| {
        format!("fill='none' stroke='{colour}' stroke-opacity='{opacity}' stroke-width='{width}'")
    };
    let list =
        |points: &[Point]| points.iter().map(|[x, y]| format!("{x},{y} ")).collect::<String>();
    match shape {
        Shape::Rectangle { from: [x, y], to, rounding } => {
            let (width, height) = (to[0] - x, to[1] - y);
            format!(
                "<rect x='{x}' y='{y}' width='{width}' height='{height}' rx='{rounding}' {fill}/>"
            )
        }
        Shape::Disc { centre: [x, y], radius } => {
            format!("<circle cx='{x}' cy='{y}' r='{radius}' {fill}/>")
        }
        Shape::Ring { centre: [x, y], radius, width } => {
            format!("<circle cx='{x}' cy='{y}' r='{radius}' {}/>", stroke(width))
        }
        Shape::Polygon(corners) => format!("<polygon points='{}' {fill}/>", list(corners)),
        Shape::Line { points, width } => {
            format!("<polyline points='{}' {}/>", list(points), stroke(width))
        }
        Shape::Text { at: [x, y], size, anchor, text } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let (baseline, text) =
                (y + size * 0.35, text.replace(|c: char| c.is_control() || c >= '\u{fffe}', " "));
            // The font is a light one, and too thin at these sizes without an outline.
            let weight = format!("stroke='{colour}' stroke-width='{}'", size / 40.0);
            format!(
                "<text x='{x}' y='{baseline}' font-size='{size}' text-anchor='{anchor}' {fill} {weight}>{}</text>",
                HtmlEscape(&text)
            )
        }
    }
}
