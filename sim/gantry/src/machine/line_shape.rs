//! How much of a sensor's round spot a grid line covers.

use std::f64::consts::PI;

use super::GantrySettings;

/// A round spot and a straight line.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineShape {
    radius: f64,
    half_width: f64,
}

impl LineShape {
    pub(super) fn of(gantry: &GantrySettings) -> Self {
        Self { radius: gantry.colour.spot.0 / 2.0, half_width: gantry.lines.width.0 / 2.0 }
    }

    /// The fraction of the spot that a line at this distance fills.
    pub(super) fn covered(self, distance: f64) -> f64 {
        if distance.abs() >= self.radius + self.half_width {
            return 0.0;
        }
        let from_middle = |edge: f64| {
            let sine = (edge / self.radius).clamp(-1.0, 1.0);
            (libm::asin(sine) + sine * (1.0 - sine * sine).sqrt()) / PI
        };
        from_middle(distance + self.half_width) - from_middle(distance - self.half_width)
    }

    /// The distance from a line's middle at which it fills half as much of the spot as when
    /// centred. Within this distance the sensor counts as on the line, as a switch is on a pin.
    pub(super) fn reach(self) -> f64 {
        let (mut near, mut far) = (0.0, self.radius + self.half_width);
        for _ in 0..30 {
            let middle = (near + far) / 2.0;
            if self.covered(middle) > self.covered(0.0) / 2.0 {
                near = middle;
            } else {
                far = middle;
            }
        }
        near
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coverage_matches_a_count_of_points_in_the_spot() {
        let shape = LineShape { radius: 4.5, half_width: 2.0 };
        let grid = || (-300..300).map(|step| (f64::from(step) + 0.5) * 0.015);
        let points = grid().flat_map(|x| grid().map(move |y| (x, y)));
        let spot: Vec<_> = points.filter(|(x, y)| x * x + y * y < 4.5 * 4.5).collect();
        for distance in [0.0, -1.0, 3.0, 5.5, 7.0] {
            let on_line = spot.iter().filter(|(x, _)| (x - distance).abs() < 2.0).count();
            let counted = on_line as f64 / spot.len() as f64;
            assert!((shape.covered(distance) - counted).abs() < 0.003, "{distance}: {counted}");
        }
    }

    #[test]
    fn a_small_spot_is_on_a_wide_line_up_to_its_edge() {
        assert!((LineShape { radius: 0.5, half_width: 3.0 }.reach() - 3.0).abs() < 1e-6);
    }
}
