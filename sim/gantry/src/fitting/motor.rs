//! Finds the gain, time constant and friction with which the simulated motor best matches the log.

use boardbench_parts::MotorSettings;
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DVector, Dyn, Matrix3, MatrixXx3, Owned, U3, Vector3};

use super::{
    Estimate, MotorFit,
    error::Undetermined,
    median,
    moves::{Moves, root_mean_square},
    t_value,
};
use crate::machine::GantrySettings;

/// The minimum difference between the weakest power and the strongest.
const POWER_SPREAD_MIN: f64 = 15.0;
const SAMPLES_MIN: usize = 12;
/// The largest acceptable margin of each parameter, as a fraction of its value.
const MARGINS_MAX: [(&str, f64); 3] = [("gain", 0.05), ("time constant", 0.25), ("friction", 0.5)];
/// The longest interval between samples, in time constants. Samples that are further apart miss how
/// the speed changes.
const STEP_MAX: f64 = 4.0;
/// The largest acceptable error, as a fraction of the spread of the counts within a move.
const MISFIT_MAX: f64 = 0.15;
/// The standard deviation that comes of rounding an angle to a whole count.
const COUNT_NOISE: f64 = 0.29;
/// The step in a parameter's logarithm that is used for numerical derivatives.
const DERIVATIVE_STEP: f64 = 1e-3;

/// Returns the settings of a motor that has the winding of `base`, and this gain, time constant and
/// friction.
pub(super) fn settings(
    base: &MotorSettings,
    [gain, time_constant, friction]: [f64; 3],
) -> MotorSettings {
    let torque_per_volt = base.torque_constant / base.resistance.0;
    let damping = torque_per_volt / gain.to_radians();
    let mut motor = base.clone();
    motor.speed_constant = (damping - base.drag) / torque_per_volt;
    (motor.inertia.0, motor.friction.0) = (time_constant * damping, friction * torque_per_volt);
    motor
}

pub(super) fn fit(moves: &Moves, base: &GantrySettings) -> Result<MotorFit, Undetermined> {
    let spread = spread(moves)?;
    let start = Vector3::new(110.0, 0.05, 0.25).map(libm::log);
    let (problem, _) = LevenbergMarquardt::new().with_patience(30).minimize(Problem {
        moves,
        base,
        logarithms: start,
    });
    let errors = problem.errors(problem.logarithms);
    let error = root_mean_square(errors.as_slice());
    if error.is_nan() || error > MISFIT_MAX * spread {
        return Err(Undetermined::PoorFit { error });
    }
    let steps = moves.samples.iter().flat_map(|samples| samples.windows(2));
    let step = median(steps.map(|pair| pair[1][0] - pair[0][0]).collect()).unwrap_or_default();
    if step > STEP_MAX * libm::exp(problem.logarithms[1]) {
        return Err(Undetermined::SamplesTooSparse { interval_ms: 1e3 * step });
    }
    let margins = margins(moves, &problem.derivatives(), &errors);
    if let Some((&(parameter, margin_max), margin)) =
        MARGINS_MAX.iter().zip(margins).find(|((_, max), margin)| margin.is_nan() || margin > max)
    {
        return Err(Undetermined::Imprecise { parameter, margin, margin_max });
    }
    let [gain, time_constant, friction] = [0, 1, 2].map(|parameter| {
        Estimate { value: 1.0, margin: margins[parameter] }
            .scaled(libm::exp(problem.logarithms[parameter]))
    });
    Ok(MotorFit { gain, time_constant, friction, error, error_before: error, samples: Vec::new() })
}

/// Returns the spread of the counts within a move, or why the moves cannot be fitted.
fn spread(moves: &Moves) -> Result<f64, Undetermined> {
    let powers = || moves.powers.iter().map(|change| change[1].abs()).filter(|&power| power > 0.0);
    let Some((weakest, strongest)) = powers().reduce(f64::min).zip(powers().reduce(f64::max))
    else {
        return Err(Undetermined::NoPower);
    };
    let deviations: Vec<_> = moves
        .samples
        .iter()
        .flat_map(|samples| {
            let mean = samples.iter().map(|sample| sample[1]).sum::<f64>() / samples.len() as f64;
            samples.iter().map(move |sample| sample[1] - mean)
        })
        .collect();
    match root_mean_square(&deviations) {
        _ if deviations.len() < SAMPLES_MIN => {
            Err(Undetermined::TooFewSamples { needed: SAMPLES_MIN })
        }
        ..2.0 => Err(Undetermined::NoMotion),
        _ if strongest - weakest < POWER_SPREAD_MIN => {
            Err(Undetermined::PowersTooClose { needed: POWER_SPREAD_MIN })
        }
        spread => Ok(spread),
    }
}

/// Returns each parameter's margin, as a fraction of its value. A late command shifts a whole move,
/// so the errors are also clustered by move, and the larger of the clustered and the ordinary
/// margin is taken.
fn margins(moves: &Moves, derivatives: &MatrixXx3<f64>, errors: &DVector<f64>) -> [f64; 3] {
    let Some(inverse) = (derivatives.transpose() * derivatives).try_inverse() else {
        return [f64::INFINITY; 3];
    };
    let starts = moves.samples.len() as f64;
    let freedom = (errors.len() as f64 - starts - 3.0).max(1.0);
    let ordinary = inverse * (errors.norm_squared() / freedom).max(COUNT_NOISE * COUNT_NOISE);
    let (mut scatter, mut first) = (Matrix3::zeros(), 0);
    for count in moves.samples.iter().map(Vec::len) {
        let score = derivatives.rows(first, count).transpose() * errors.rows(first, count);
        (scatter, first) = (scatter + score * score.transpose(), first + count);
    }
    let clustered =
        inverse * scatter * inverse * if starts > 3.0 { starts / (starts - 3.0) } else { 0.0 };
    [0, 1, 2].map(|n| {
        (t_value(freedom) * ordinary[(n, n)].sqrt())
            .max(t_value(starts - 3.0) * clustered[(n, n)].sqrt())
    })
}

struct Problem<'a> {
    moves: &'a Moves,
    base: &'a GantrySettings,
    /// The logarithms of gain, time constant and friction. Fitting these keeps the parameters
    /// positive.
    logarithms: Vector3<f64>,
}

impl Problem<'_> {
    fn errors(&self, logarithms: Vector3<f64>) -> DVector<f64> {
        let motor = settings(&self.base.motor, logarithms.map(libm::exp).into());
        self.moves.errors(&motor, &self.base.battery).into()
    }

    fn derivatives(&self) -> MatrixXx3<f64> {
        MatrixXx3::from_columns(&[0, 1, 2].map(|parameter| {
            let delta = Vector3::ith(parameter, DERIVATIVE_STEP);
            (self.errors(self.logarithms + delta) - self.errors(self.logarithms - delta))
                / (2.0 * DERIVATIVE_STEP)
        }))
    }
}

impl LeastSquaresProblem<f64, Dyn, U3> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, U3>;
    type ParameterStorage = Owned<f64, U3>;

    fn set_params(&mut self, logarithms: &Vector3<f64>) {
        self.logarithms = *logarithms;
    }

    fn params(&self) -> Vector3<f64> {
        self.logarithms
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(self.errors(self.logarithms))
    }

    fn jacobian(&self) -> Option<MatrixXx3<f64>> {
        Some(self.derivatives())
    }
}
