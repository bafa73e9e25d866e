//! A picture as a list of plain shapes.

use crate::palette;

/// A position or a size.
pub type Point = [f32; 2];
/// An sRGB colour and its opacity.
pub type Rgba = [u8; 4];

/// Which part of a text lies at its position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Rectangle {
        from: Point,
        to: Point,
        rounding: f32,
    },
    Disc {
        centre: Point,
        radius: f32,
    },
    Ring {
        centre: Point,
        radius: f32,
        width: f32,
    },
    /// A convex polygon.
    Polygon(Vec<Point>),
    Line {
        points: Vec<Point>,
        width: f32,
    },
    /// Text that is centred vertically on its position.
    Text {
        at: Point,
        size: f32,
        anchor: Anchor,
        text: String,
    },
}

/// Shapes from back to front, in any unit, with the y axis pointing down.
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    pub size: Point,
    pub shapes: Vec<(Shape, Rgba)>,
}

/// The position and scale of a drawing inside a larger one.
#[derive(Debug, Clone, Copy)]
pub struct Placement {
    pub corner: Point,
    pub scale: f32,
}

impl Placement {
    /// Scales a drawing to fit a box, and centres it there.
    pub fn fit(size: Point, corner: Point, area: Point) -> Self {
        let scale = (area[0] / size[0]).min(area[1] / size[1]).max(1e-3);
        Self::centred(size, corner, area, scale)
    }

    pub fn centred(size: Point, corner: Point, area: Point, scale: f32) -> Self {
        Self {
            corner: [0, 1].map(|n| (corner[n] + (area[n] - size[n] * scale) / 2.0).round()),
            scale,
        }
    }

    fn point(self, point: Point) -> Point {
        [0, 1].map(|n| self.corner[n] + point[n] * self.scale)
    }
}

impl Drawing {
    pub fn new(size: Point) -> Self {
        Self { size, shapes: Vec::new() }
    }

    /// Adds a rectangle between any two opposite corners.
    pub fn rectangle(&mut self, a: Point, b: Point, rounding: f32, colour: Rgba) {
        let [from, to] = [f32::min, f32::max].map(|pick| [pick(a[0], b[0]), pick(a[1], b[1])]);
        self.shapes.push((Shape::Rectangle { from, to, rounding }, colour));
    }

    pub fn disc(&mut self, centre: Point, radius: f32, colour: Rgba) {
        self.shapes.push((Shape::Disc { centre, radius }, colour));
    }

    pub fn ring(&mut self, centre: Point, radius: f32, width: f32, colour: Rgba) {
        self.shapes.push((Shape::Ring { centre, radius, width }, colour));
    }

    /// Adds the parts of a ring between these pairs of angles, in turns from the right.
    pub fn arcs(
        &mut self,
        [x, y]: Point,
        radius: f32,
        width: f32,
        colour: Rgba,
        arcs: impl IntoIterator<Item = [f32; 2]>,
    ) {
        for [from, to] in arcs {
            let points = (0..=12u8).map(|step| {
                let turns = from + (to - from) * f32::from(step) / 12.0;
                let (sine, cosine) = (turns * std::f32::consts::TAU).sin_cos();
                [x + radius * cosine, y + radius * sine]
            });
            self.line(points, width, colour);
        }
    }

    /// Adds a dashed ring. The dashes set a ghost apart without relying on colour.
    pub fn dashed_ring(&mut self, centre: Point, radius: f32, width: f32, colour: Rgba) {
        let dashes = (0..8u8).map(|dash| [0.0, 0.6].map(|part| (f32::from(dash) + part) / 8.0));
        self.arcs(centre, radius, width, colour, dashes);
    }

    /// Adds a diagonal cross.
    pub fn cross(&mut self, [x, y]: Point, arm: f32, width: f32, colour: Rgba) {
        for slope in [-arm, arm] {
            self.line([[x - arm, y - slope], [x + arm, y + slope]], width, colour);
        }
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, colour: Rgba) {
        self.shapes.push((Shape::Polygon(corners.into_iter().collect()), colour));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f32, colour: Rgba) {
        self.shapes.push((Shape::Line { points: points.into_iter().collect(), width }, colour));
    }

    pub fn text(
        &mut self,
        at: Point,
        size: f32,
        anchor: Anchor,
        colour: Rgba,
        text: impl ToString,
    ) {
        self.shapes.push((Shape::Text { at, size, anchor, text: text.to_string() }, colour));
    }

    /// Adds a shaded ball, lit from the top left.
    pub fn ball(&mut self, [x, y]: Point, radius: f32, colour: Rgba) {
        let lit = |fraction: f32| [x - radius * fraction, y - radius * fraction];
        self.disc([x, y], radius, palette::mix(colour, palette::BLACK, 0.35));
        self.disc(lit(0.06), radius * 0.88, colour);
        self.disc(lit(0.42), radius * 0.17, palette::mix(colour, palette::WHITE, 0.55));
    }

    /// Adds a ball. The human's has a ring, for people who cannot tell red from green.
    pub fn stone(&mut self, centre: Point, radius: f32, colour: Rgba, is_humans: bool) {
        self.ball(centre, radius, colour);
        if is_humans {
            self.ring(centre, radius * 0.78, radius * 0.13, palette::against(colour));
        }
    }

    pub fn add(&mut self, other: Self, placement: Placement) {
        let (at, scale) = (|point| placement.point(point), placement.scale);
        let all = |points: Vec<Point>| points.into_iter().map(at).collect();
        self.shapes.extend(other.shapes.into_iter().map(|(shape, colour)| {
            let shape = match shape {
                Shape::Rectangle { from, to, rounding } => {
                    Shape::Rectangle { from: at(from), to: at(to), rounding: rounding * scale }
                }
                Shape::Disc { centre, radius } => {
                    Shape::Disc { centre: at(centre), radius: radius * scale }
                }
                Shape::Ring { centre, radius, width } => {
                    Shape::Ring { centre: at(centre), radius: radius * scale, width: width * scale }
                }
                Shape::Polygon(corners) => Shape::Polygon(all(corners)),
                Shape::Line { points, width } => {
                    Shape::Line { points: all(points), width: width * scale }
                }
                Shape::Text { at: place, size, anchor, text } => {
                    Shape::Text { at: at(place), size: size * scale, anchor, text }
                }
            };
            (shape, colour)
        }));
    }

    pub fn add_fitted(&mut self, other: Self, corner: Point, area: Point) {
        let placement = Placement::fit(other.size, corner, area);
        self.add(other, placement);
    }
}
