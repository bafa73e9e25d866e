//! Pictures of the machines, as plain shapes that the window, a GIF and a PNG all show alike.

pub(crate) mod brick;
pub(crate) mod chart;
pub(crate) mod gantry;
pub(crate) mod hopper;
pub(crate) mod matrix;
pub(crate) mod palette;
pub(crate) mod raster;
pub(crate) mod still;
pub(crate) mod story;

pub(crate) type Point = [f32; 2];
/// sRGB, and an opacity.
pub(crate) type Ink = [u8; 4];

/// Where a text's place is along it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Shape {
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
    /// A convex one.
    Polygon(Vec<Point>),
    Line {
        points: Vec<Point>,
        width: f32,
    },
    /// Centred on its place from top to bottom.
    Text {
        at: Point,
        size: f32,
        anchor: Anchor,
        text: String,
    },
}

/// Shapes from back to front, in any unit, with y down.
#[derive(Debug, Clone, Default)]
pub(crate) struct Drawing {
    pub size: Point,
    pub shapes: Vec<(Shape, Ink)>,
}

/// How a drawing lies in a larger one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placing {
    pub corner: Point,
    pub scale: f32,
}

impl Placing {
    /// As large as fits, in the middle of a box.
    pub(crate) fn fit(size: Point, corner: Point, room: Point) -> Self {
        let scale = (room[0] / size[0]).min(room[1] / size[1]).max(1e-3);
        Self::centred(size, corner, room, scale)
    }

    pub(crate) fn centred(size: Point, corner: Point, room: Point, scale: f32) -> Self {
        Self {
            corner: [0, 1].map(|n| (corner[n] + (room[n] - size[n] * scale) / 2.0).round()),
            scale,
        }
    }

    fn point(self, point: Point) -> Point {
        [0, 1].map(|n| self.corner[n] + point[n] * self.scale)
    }
}

impl Drawing {
    pub(crate) fn new(size: Point) -> Self {
        Self { size, shapes: Vec::new() }
    }

    /// Between any two opposite corners.
    pub(crate) fn rectangle(&mut self, a: Point, b: Point, rounding: f32, ink: Ink) {
        let [from, to] = [f32::min, f32::max].map(|pick| [pick(a[0], b[0]), pick(a[1], b[1])]);
        self.shapes.push((Shape::Rectangle { from, to, rounding }, ink));
    }

    pub(crate) fn disc(&mut self, centre: Point, radius: f32, ink: Ink) {
        self.shapes.push((Shape::Disc { centre, radius }, ink));
    }

    pub(crate) fn ring(&mut self, centre: Point, radius: f32, width: f32, ink: Ink) {
        self.shapes.push((Shape::Ring { centre, radius, width }, ink));
    }

    pub(crate) fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, ink: Ink) {
        self.shapes.push((Shape::Polygon(corners.into_iter().collect()), ink));
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f32, ink: Ink) {
        self.shapes.push((Shape::Line { points: points.into_iter().collect(), width }, ink));
    }

    pub(crate) fn text(
        &mut self,
        at: Point,
        size: f32,
        anchor: Anchor,
        ink: Ink,
        text: impl ToString,
    ) {
        self.shapes.push((Shape::Text { at, size, anchor, text: text.to_string() }, ink));
    }

    /// A shaded ball, lit from the top left.
    pub(crate) fn ball(&mut self, [x, y]: Point, radius: f32, ink: Ink) {
        let lit = |share: f32| [x - radius * share, y - radius * share];
        self.disc([x, y], radius, palette::mix(ink, palette::BLACK, 0.35));
        self.disc(lit(0.06), radius * 0.88, ink);
        self.disc(lit(0.42), radius * 0.17, palette::mix(ink, palette::WHITE, 0.55));
    }

    pub(crate) fn add(&mut self, other: Self, placing: Placing) {
        let (at, scale) = (|point| placing.point(point), placing.scale);
        let all = |points: Vec<Point>| points.into_iter().map(at).collect();
        self.shapes.extend(other.shapes.into_iter().map(|(shape, ink)| {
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
            (shape, ink)
        }));
    }

    pub(crate) fn add_fitted(&mut self, other: Self, corner: Point, room: Point) {
        let placing = Placing::fit(other.size, corner, room);
        self.add(other, placing);
    }
}
