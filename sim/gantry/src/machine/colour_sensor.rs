//! The colour sensor: a round spot on flat discs. Shading, gloss and height are left out.

use std::f64::consts::PI;

use boardbench_core::Axis;
use boardbench_hal::{
    Cell,
    nxt::{Colour, ColourReading},
};
use boardbench_parts::{Detector, MOMENTS, Pose, Stream};

use super::{
    ColourSettings, GantrySettings, SensorView,
    table::{Table, length},
};

/// A misreading is as bright as on a fresh battery, so that it is named as asked.
const MISREAD_BRIGHTNESS: f64 = 1.5;

#[derive(Debug)]
pub(super) struct ColourSensor {
    settings: ColourSettings,
    pub(super) period_ms: u32,
    pub(super) mounting: [f64; 2],
    ball_radius: f64,
    /// Colours reported in place of the truth: on one cell, or on all.
    pub(super) misreads: Vec<(Option<Cell>, Colour)>,
    pub(super) detector: Detector,
}

impl ColourSensor {
    pub(super) fn new(gantry: &GantrySettings, pose: Pose, random: Stream) -> Self {
        let settings = gantry.colour.clone();
        let designed =
            Axis::BOTH.map(|axis| f64::from(gantry.sensor_offset(axis)) * gantry.board.pitch.0);
        Self {
            period_ms: (settings.period.0 * 1000.0).round() as u32,
            mounting: [designed[0] + settings.error_x.0, designed[1] + settings.error_y.0],
            ball_radius: gantry.hopper.ball_diameter.0 / 2.0,
            detector: gantry.detector(pose, random),
            settings,
            misreads: Vec::new(),
        }
    }

    pub(super) fn read(&mut self, table: &Table) -> ColourReading {
        self.detector.burst().unwrap_or_else(|| self.measure(table))
    }

    pub(super) fn sensor_view(&self, table: &Table) -> SensorView {
        let [x, y] = self.spot(0.0);
        let (cell, offset) = table.locate([x, y]);
        let (meant, _) = table.locate([x - self.settings.error_x.0, y - self.settings.error_y.0]);
        let (ball, off_centre) = (cell.and_then(|cell| table.ball(cell)), length(offset));
        SensorView {
            cell,
            colour: meant.and_then(|cell| table.ball(cell)).unwrap_or(table.board.colour),
            off_centre,
            shows_ball: ball.is_some()
                && self.misread(cell).is_none()
                && self.covered(off_centre) > 0.5,
        }
    }

    fn misread(&self, cell: Option<Cell>) -> Option<Colour> {
        self.misreads.iter().find(|(on, _)| on.is_none() || *on == cell).map(|&(_, colour)| colour)
    }

    /// The middle of the spot, this long before the sample.
    fn spot(&self, seconds_ago: f64) -> [f64; 2] {
        let Pose { position, speed } = self.detector.pose;
        [0, 1].map(|axis| position[axis] + self.mounting[axis] - speed[axis] * seconds_ago)
    }

    fn measure(&mut self, table: &Table) -> ColourReading {
        let (levels, brightness) = match self.misread(table.locate(self.spot(0.0)).0) {
            Some(colour) => (self.settings.levels.of(colour), MISREAD_BRIGHTNESS),
            None => (self.mixture(table), self.detector.brightness()),
        };
        self.detector.measure(levels, brightness)
    }

    /// Mixes the board and the balls, each by the fraction of the spot that it fills during the
    /// exposure.
    fn mixture(&self, table: &Table) -> [f64; 4] {
        let board = self.settings.levels.of(table.board.colour);
        let (exposure, reach) =
            (self.settings.exposure.0, self.ball_radius + self.settings.spot.0 / 2.0);
        let smear = length(self.detector.pose.speed) * exposure;
        let balls = table.balls_near(self.spot(exposure / 2.0), reach + smear);
        let mut mixture = board;
        for moment in MOMENTS {
            let [x, y] = self.spot(moment * exposure);
            for &(ball, [ball_x, ball_y]) in &balls {
                let fraction =
                    self.covered(length([x - ball_x, y - ball_y])) / MOMENTS.len() as f64;
                for (channel, level) in self.settings.levels.of(ball).into_iter().enumerate() {
                    mixture[channel] += fraction * (level - board[channel]);
                }
            }
        }
        mixture
    }

    /// The fraction of the spot that a ball at this distance fills.
    fn covered(&self, distance: f64) -> f64 {
        let (spot, ball) = (self.settings.spot.0 / 2.0, self.ball_radius);
        let segment = |own: f64, other: f64| {
            let cosine = (distance * distance + own * own - other * other) / (2.0 * distance * own);
            let angle = 2.0 * libm::acos(cosine.clamp(-1.0, 1.0));
            own * own * (angle - libm::sin(angle)) / 2.0
        };
        let area = if distance >= spot + ball {
            0.0
        } else if distance <= (spot - ball).abs() {
            PI * spot.min(ball) * spot.min(ball)
        } else {
            segment(spot, ball) + segment(ball, spot)
        };
        area / (PI * spot * spot)
    }
}

#[cfg(test)]
mod tests {
    use boardbench_hal::nxt::Channels;
    use boardbench_parts::Preset;
    use boardbench_units::Time;

    use super::*;

    /// Reads a ball on e5 with the sensor `off` millimetres to its right.
    fn read(
        gantry: &GantrySettings,
        ball: Colour,
        volts: f64,
        off: f64,
        speed: f64,
    ) -> ColourReading {
        let mut table = Table::new(&gantry.board);
        table.set("e5".parse().unwrap(), Some(ball));
        let pose = Pose { position: [96.0 + off, 80.0], speed: [speed, 0.0] };
        let mut sensor = ColourSensor::new(gantry, pose, Stream::new(1, "test"));
        sensor.detector.sample(pose, volts);
        sensor.read(&table)
    }

    #[test]
    fn a_centred_ball_gives_the_levels_measured_on_a_real_one() {
        let blue = read(&GantrySettings::of(Preset::Ideal), Colour::Blue, 7.4, 0.0, 0.0);
        assert_eq!(blue.calibrated, Channels { red: 23, green: 44, blue: 127, blank: 32 });
        let Channels { red, green, blue, blank } = blue.raw;
        for (model, real) in [red, green, blue, blank].into_iter().zip([133, 150, 273, 97]) {
            assert!(model.abs_diff(real) <= 3, "{model} against {real}");
        }
    }

    #[test]
    fn green_reads_black_on_a_tired_battery_and_red_stays_red() {
        let name =
            |ball, volts| read(&GantrySettings::of(Preset::Ideal), ball, volts, 0.0, 0.0).colour;
        assert_eq!(
            [8.5, 7.4].map(|volts| name(Colour::Green, volts)),
            [Colour::Green, Colour::Black]
        );
        assert_eq!([8.5, 7.4].map(|volts| name(Colour::Red, volts)), [Colour::Red; 2]);
    }

    #[test]
    fn off_centre_the_ball_fades_into_the_board() {
        let red_level = |off| {
            read(&GantrySettings::of(Preset::Ideal), Colour::Green, 7.4, off, 0.0).calibrated.red
        };
        let levels = [0.0, 2.5, 5.0, 7.0, 9.0, 11.5].map(red_level);
        assert_eq!((levels[0], levels[1], levels[5]), (19, 19, 150));
        assert!(levels[1..].is_sorted_by(|near, far| near < far), "{levels:?}");
    }

    #[test]
    fn moving_smears_in_the_board_behind() {
        let mut gantry = GantrySettings::of(Preset::Ideal);
        gantry.colour.exposure = Time(0.03);
        let red_level = |speed| read(&gantry, Colour::Green, 7.4, -2.0, speed).calibrated.red;
        assert!(red_level(200.0) > red_level(0.0) + 20);
    }
}
