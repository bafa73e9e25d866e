//! The hopper seen from the side, as plain data: millimetres from the vane's axle, with y up.
//!
//! ```text
//!  \ o o o o |
//!   \ o o o o|   One wall leans and one is upright, so that arches find little footing.
//!    \_ o o o|   throat
//! ramp `-.o /'   lip
//!         +      outlet
//!        / `-.
//! ```
//!
//! The vane rests with one arm sunk just below the ramp, so that a ball rolls into the pocket
//! above that arm. Turning clockwise, it carries the ball under the lip. Turning back, its arms
//! pass through a slot in the ramp, which lifts a ball out into the pile. That stirs the pile, and
//! leaves no closed pocket in which the last ball could stay behind.

use std::f64::consts::FRAC_PI_2;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::HopperSettings;

pub(crate) type Point = [f64; 2];
/// The corners of a convex solid, in order.
pub(crate) type Outline = [Point; 4];

const ARM_THICKNESS: f64 = 1.6;
const WALL_THICKNESS: f64 = 8.0;
/// The ramp's angle from the horizontal. The resting vane is tilted to match, so a shallower ramp
/// would release later in the stroke.
const RAMP_SLOPE: f64 = 35_f64.to_radians();
/// The distance from the axle to the ramp's face, which is slightly above the resting arm.
const RAMP_OFFSET: f64 = ARM_THICKNESS / 2.0 + 0.2;
/// The lip's bearing from the axle, from the horizontal. It is just past the resting pocket.
const LIP_BEARING: f64 = 50_f64.to_radians();
/// The distance between poured balls, in diameters.
const POUR_PITCH: f64 = 1.04;
const JAM_BAR_THICKNESS: f64 = 3.2;

#[derive(Debug, Clone)]
pub(crate) struct Geometry {
    pub(crate) ball_radius: f64,
    /// The ramp, the leaning wall, the upright wall, and a lid for when a fast vane throws balls.
    /// They stop balls, and let the vane through.
    pub(crate) walls: [Outline; 4],
    /// The vane's two crossed bars, at rest.
    pub(crate) vane: [Outline; 2],
    /// The bar of an injected jam, where it lies across the throat, just out of the vane's reach.
    pub(crate) jam_bar: Outline,
    lip: Point,
    funnel: Funnel,
    rim_y: f64,
    vane_radius: f64,
}

/// The space above the vane.
#[derive(Debug, Clone, Copy)]
struct Funnel {
    /// Where the leaning wall meets the ramp.
    foot: Point,
    /// How far that wall leans out for each millimetre of height.
    lean: f64,
    upright_x: f64,
    /// The height of the lowest poured balls.
    pour_y: f64,
}

impl Geometry {
    pub(crate) fn new(settings: &HopperSettings) -> Self {
        let ball_radius = settings.ball_diameter.0 / 2.0;
        let vane_radius = settings.vane_radius.0;

        let lip = polar(vane_radius + settings.lip_gap.0, LIP_BEARING);
        let toe = polar(RAMP_OFFSET, FRAC_PI_2 - RAMP_SLOPE);
        // A throat too narrow to reach from the lip to the axle leaves only a stub of ramp.
        let foot_x = (lip[0] - settings.throat.0).min(-1.0);
        let foot = [foot_x, toe[1] + (toe[0] - foot_x) * libm::tan(RAMP_SLOPE)];
        let funnel = Funnel {
            foot,
            lean: 1.0 / libm::tan(settings.funnel_slope.0.to_radians()),
            upright_x: lip[0],
            pour_y: vane_radius.max(foot[1]).max(lip[1]) + ball_radius * POUR_PITCH,
        };
        let rim_y = funnel.top_y(settings.capacity, ball_radius) + 6.0 * ball_radius;

        let rim = [[funnel.leaning_x(rim_y), rim_y], [lip[0], rim_y]];
        let walls = [slab(toe, foot), slab(foot, rim[0]), slab(rim[1], lip), slab(rim[0], rim[1])];
        let vane = [bar(vane_radius, -RAMP_SLOPE), bar(vane_radius, FRAC_PI_2 - RAMP_SLOPE)];

        let top = (vane_radius + JAM_BAR_THICKNESS).max(lip[1]);
        let on_ramp = toe[0] - (top - toe[1]) / libm::tan(RAMP_SLOPE);
        let left = if top < foot[1] { on_ramp } else { funnel.leaning_x(top) };
        let bottom = top - JAM_BAR_THICKNESS;
        let jam_bar = [[left, top], [lip[0], top], [lip[0], bottom], [left, bottom]];
        Self { ball_radius, walls, vane, jam_bar, lip, funnel, rim_y, vane_radius }
    }

    /// The height of the jam bar's upper face, which is also how far the bar rises.
    pub(crate) fn jam_height(&self) -> f64 {
        self.jam_bar[0][1]
    }

    /// Moves the place of a new ball up, so that even the lowest such ball is clear of the jam bar.
    pub(crate) fn above_jam_bar(&self, [x, y]: Point) -> Point {
        let lowest = self.jam_height() + self.ball_radius * POUR_PITCH;
        [x, y + (lowest - self.funnel.pour_y).max(0.0)]
    }

    /// A height that a settled pile of `count` balls stays under, even on the jam bar.
    pub(crate) fn pile_height(&self, count: u8) -> f64 {
        let diameter = 2.0 * self.ball_radius;
        // A loose pile takes about a square for each ball, and its top is uneven.
        let (mut area, mut y) = (f64::from(count) * diameter * diameter, self.jam_height());
        while area > 0.0 {
            area -= (self.funnel.upright_x - self.funnel.leaning_x(y)).min(self.ramp_width(y));
            y += 1.0;
        }
        y + diameter
    }

    fn ramp_width(&self, y: f64) -> f64 {
        self.lip[0] + y / libm::tan(RAMP_SLOPE)
    }

    /// Whether a ball with this centre is on its way out, with the lip above it.
    pub(crate) fn is_under_lip(&self, [x, y]: Point) -> bool {
        x + self.ball_radius > self.lip[0] && y < self.lip[1]
    }

    /// Chooses places for `count` balls above the vane, touching nothing, in loose and uneven rows.
    pub(crate) fn pour(&self, count: u8, random: &mut ChaCha8Rng) -> Vec<Point> {
        let pitch = 2.0 * self.ball_radius * POUR_PITCH;
        let mut centres = Vec::new();
        for row in self.funnel.rows(self.ball_radius) {
            let left_to_place = usize::from(count) - centres.len();
            if left_to_place == 0 {
                break;
            }
            let balls = random.random_range(row.fewest()..=row.most).min(left_to_place);
            let slack = row.width - balls as f64 * pitch;
            let mut shifts: Vec<f64> = (0..balls).map(|_| slack * random.random::<f64>()).collect();
            shifts.sort_by(f64::total_cmp);
            for (column, shift) in shifts.into_iter().enumerate() {
                centres.push([row.left + shift + (column as f64 + 0.5) * pitch, row.y]);
            }
        }
        centres
    }

    /// Chooses a place for one more ball, just above these. Returns `None` if it would hit the lid.
    pub(crate) fn above(
        &self,
        balls: impl Iterator<Item = Point>,
        random: &mut ChaCha8Rng,
    ) -> Option<Point> {
        let pitch = 2.0 * self.ball_radius * POUR_PITCH;
        let row = self.funnel.rows(self.ball_radius).find(|row| row.most > 0)?;
        let x = row.left + pitch / 2.0 + (row.width - pitch) * random.random::<f64>();
        let below = balls.filter(|ball| (ball[0] - x).abs() < pitch);
        let y = below.map(|ball| ball[1] + pitch).fold(row.y, f64::max);
        (y + pitch / 2.0 < self.rim_y).then_some([x, y])
    }

    /// Whether a ball with this centre is below the axle and out of the vane's pocket.
    pub(crate) fn has_left(&self, [x, y]: Point) -> bool {
        y < 0.0 && x * x + y * y > self.vane_radius * self.vane_radius
    }
}

/// The room for poured balls at one height.
struct Row {
    y: f64,
    left: f64,
    width: f64,
    most: usize,
}

impl Row {
    /// The fewest balls to pour into this row. Rows that were always full would settle into the
    /// same pile for every seed.
    fn fewest(&self) -> usize {
        if self.most > 1 { self.most - 1 } else { self.most }
    }
}

impl Funnel {
    fn leaning_x(self, y: f64) -> f64 {
        self.foot[0] - (y - self.foot[1]) * self.lean
    }

    /// Returns an endless series of rows, from the bottom up.
    fn rows(self, ball_radius: f64) -> impl Iterator<Item = Row> {
        let pitch = 2.0 * ball_radius * POUR_PITCH;
        let wall_gap = ball_radius * ((1.0 + self.lean * self.lean).sqrt() - 1.0);
        (0..).map(move |row: u32| {
            let y = self.pour_y + f64::from(row) * pitch;
            let left = self.leaning_x(y) + wall_gap;
            let width = self.upright_x - left;
            Row { y, left, width, most: (width / pitch) as usize }
        })
    }

    /// The height of the top row in the loosest pour of `count` balls.
    fn top_y(self, count: u8, ball_radius: f64) -> f64 {
        let mut placed = 0;
        let top = self.rows(ball_radius).find(|row| {
            placed += row.fewest();
            placed >= count.into()
        });
        top.expect("the rows are endless, and widen").y
    }
}

/// A wall whose face runs from `from` to `to`, with its thickness on the left hand.
fn slab(from: Point, to: Point) -> Outline {
    let along = [to[0] - from[0], to[1] - from[1]];
    let scale = WALL_THICKNESS / libm::hypot(along[0], along[1]);
    let behind = |[x, y]: Point| [x - along[1] * scale, y + along[0] * scale];
    [from, to, behind(to), behind(from)]
}

/// The outline of two opposite arms of the vane.
fn bar(radius: f64, bearing: f64) -> Outline {
    let [along, across] = [polar(radius, bearing), polar(ARM_THICKNESS / 2.0, bearing + FRAC_PI_2)];
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
        .map(|[end, side]| [0, 1].map(|axis| end * along[axis] + side * across[axis]))
}

fn polar(radius: f64, bearing: f64) -> Point {
    [radius * libm::cos(bearing), radius * libm::sin(bearing)]
}
