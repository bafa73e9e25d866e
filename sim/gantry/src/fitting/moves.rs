//! Compares an axis's logged moves with those of a simulated motor that is given the same powers.

use boardbench_core::Axis;
use boardbench_parts::{BatterySettings, LoneMotor, MotorSettings};
use nalgebra::{DVector, Matrix2, MatrixXx2};

use super::{log::Log, median};

/// The standard deviation, in milliseconds, that is assumed for the moment of a command.
const JITTER: f64 = 1.0;
/// The number of shifts that follow each move's errors in [`Moves::errors_with_jitter`].
pub(super) const SHIFTS: usize = 2;

/// An axis's samples. A move lasts from one start to the next, and errors do not carry over.
pub(super) struct Moves {
    /// The time and the new power of each change of power.
    pub powers: Vec<[f64; 2]>,
    /// The time and the count of each sample, grouped by move.
    pub samples: Vec<Vec<[f64; 2]>>,
}

impl Moves {
    pub(super) fn of(log: &Log, axis: Axis) -> Self {
        let mut moves = Self { powers: Vec::new(), samples: vec![Vec::new()] };
        let mut power = 0.0;
        for row in log.of(axis) {
            let next = row.power.unwrap_or(power);
            if power == 0.0 && next != 0.0 {
                // The count at rest shows where the move began.
                let rest = moves
                    .samples
                    .last()
                    .and_then(|last| last.last())
                    .filter(|_| row.count.is_none());
                moves.samples.push(rest.copied().into_iter().collect());
            }
            if next != power {
                moves.powers.push([row.time, next]);
                power = next;
            }
            if let (Some(samples), Some(count)) = (moves.samples.last_mut(), row.count) {
                samples.push([row.time, count]);
            }
        }
        moves.samples.remove(0);
        moves.samples.retain(|samples| samples.len() > 1);
        moves
    }

    /// The usual time in seconds from one sample to the next.
    pub(super) fn sample_interval(&self) -> f64 {
        let steps = self.samples.iter().flat_map(|samples| samples.windows(2));
        median(steps.map(|pair| pair[1][0] - pair[0][0]).collect()).unwrap_or_default()
    }

    /// Like [`Self::errors`], but each move's start and its later commands may have reached the
    /// motor a little early or late. Those two shifts follow the move's errors, scaled so that a
    /// usual one costs as much as a count that is `noise` out.
    pub(super) fn errors_with_jitter(
        &self,
        motor: &MotorSettings,
        battery: &BatterySettings,
        dead_time: f64,
        noise: f64,
    ) -> Vec<f64> {
        let [prompt, late_start, late_rest] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
            .map(|lateness| DVector::from(self.errors(motor, battery, dead_time, lateness)));
        let effects = MatrixXx2::from_columns(&[&prompt - late_start, &prompt - late_rest]);
        let weight = noise / JITTER;
        let (mut errors, mut first) = (Vec::new(), 0);
        for count in self.samples.iter().map(Vec::len) {
            let (prompt, effects) = (prompt.rows(first, count), effects.rows(first, count));
            let normal = effects.transpose() * effects + Matrix2::identity() * weight * weight;
            let shifts = normal.try_inverse().unwrap_or_default() * effects.transpose() * prompt;
            errors.extend((prompt - effects * shifts).iter().chain((weight * shifts).iter()));
            first += count;
        }
        errors
    }

    /// Returns the measured minus the simulated count of each sample. Each move's mean error is
    /// subtracted, since its starting position is not known exactly.
    ///
    /// The counts lag the powers by `dead_time` seconds. `lateness` delays every start, and every
    /// other command, by some more milliseconds.
    fn errors(
        &self,
        motor: &MotorSettings,
        battery: &BatterySettings,
        dead_time: f64,
        lateness: [f64; 2],
    ) -> Vec<f64> {
        let (mut motor, mut changes) =
            (LoneMotor::new(motor, battery), self.powers.iter().peekable());
        let start = self.powers.first().map_or(0.0, |first| first[0]);
        let (mut ticks, mut power, mut angles, mut errors) = (0.0, 0.0, [0.0; 2], Vec::new());
        for samples in &self.samples {
            let first = errors.len();
            for &[time, count] in samples {
                let millis = (time - dead_time - start) * 1e3;
                while ticks < millis {
                    while let Some(change) = changes.next_if(|change| {
                        (change[0] - start) * 1e3 + lateness[usize::from(power != 0.0)]
                            < ticks + 0.5
                    }) {
                        power = change[1];
                    }
                    (ticks, angles) = (ticks + 1.0, [angles[1], motor.tick(power)]);
                }
                errors
                    .push(count - angles[1] + (angles[1] - angles[0]) * (ticks - millis).min(1.0));
            }
            let offset = errors[first..].iter().sum::<f64>() / samples.len() as f64;
            for error in &mut errors[first..] {
                *error -= offset;
            }
        }
        errors
    }

    /// Returns the root mean square error, and each sample's time, measured count and simulated
    /// count.
    pub(super) fn compare(
        &self,
        motor: &MotorSettings,
        battery: &BatterySettings,
        dead_time: f64,
    ) -> (f64, Vec<[f64; 3]>) {
        let errors = self.errors(motor, battery, dead_time, [0.0; 2]);
        let samples = self.samples.iter().flatten().zip(&errors);
        (
            root_mean_square(&errors),
            samples.map(|(&[time, count], error)| [time, count, count - error]).collect(),
        )
    }
}

pub(super) fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
}
