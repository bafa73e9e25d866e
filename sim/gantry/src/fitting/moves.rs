//! Compares an axis's logged moves with those of a simulated motor that is given the same powers.

use boardbench_core::Axis;
use boardbench_parts::{BatterySettings, LoneMotor, MotorSettings};

use super::log::Log;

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

    /// Returns the measured minus the simulated count of each sample. Each move's mean error is
    /// subtracted, since its starting position is not known exactly.
    pub(super) fn errors(&self, motor: &MotorSettings, battery: &BatterySettings) -> Vec<f64> {
        let (mut motor, mut changes) =
            (LoneMotor::new(motor, battery), self.powers.iter().peekable());
        let start = self.powers.first().map_or(0.0, |first| first[0]);
        let (mut ticks, mut power, mut angles, mut errors) = (0.0, 0.0, [0.0; 2], Vec::new());
        for samples in &self.samples {
            let first = errors.len();
            for &[time, count] in samples {
                let millis = (time - start) * 1e3;
                while ticks < millis {
                    while let Some(change) =
                        changes.next_if(|change| (change[0] - start) * 1e3 < ticks + 0.5)
                    {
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
    ) -> (f64, Vec<[f64; 3]>) {
        let errors = self.errors(motor, battery);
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
