//! Where the vane's pockets are. Each is loaded at rest, and empties late in a forward stroke.

/// How far through a forward stroke a ball leaves, as in the physical model.
const RELEASE_POINT: f64 = 0.83;
/// How near to its rest position an emptied pocket must come back to take another ball.
const LOADING_POINT: f64 = 0.3;

pub(crate) struct Pockets {
    stroke: f64,
    /// The motor angle at which the next loaded pocket empties.
    release_at: f64,
}

impl Pockets {
    pub(crate) fn new(counts_per_stroke: u16) -> Self {
        let stroke = f64::from(counts_per_stroke);
        Self { stroke, release_at: RELEASE_POINT * stroke }
    }

    /// Turns the vane to a motor angle, and returns whether a loaded pocket has come to the outlet.
    #[inline]
    pub(crate) fn turn_to(&mut self, angle: f64) -> bool {
        if angle >= self.release_at {
            self.release_at += self.stroke;
            return true;
        }
        if angle < self.release_at - self.stroke * (1.0 + RELEASE_POINT - LOADING_POINT) {
            self.release_at -= self.stroke;
        }
        false
    }
}
