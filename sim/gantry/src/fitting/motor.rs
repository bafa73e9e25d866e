//! Finds the gain, time constant, friction and dead time with which the simulated motor best
//! matches the log.

use boardbench_parts::{BatterySettings, MotorSettings};
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DVector, Dyn, Matrix4, MatrixXx4, Owned, U4, Vector4};

use super::{
    Estimate, MotorFit,
    error::Undetermined,
    moves::{Moves, SHIFTS, root_mean_square},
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
/// The step in a parameter that is used for numerical derivatives.
const DERIVATIVE_STEP: f64 = 1e-3;
/// The standard deviation in seconds that is assumed for the dead time, about zero. Sparse samples
/// cannot tell a dead time from a longer time constant, and then this keeps it plausible.
const DEAD_TIME_SPREAD: f64 = 0.003;
/// The steps of Gauss and Newton's method that refit the friction. The counts are nearly linear in it.
const FRICTION_STEPS: usize = 3;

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
    let parameters = Vector4::new(libm::log(110.0), libm::log(0.05), libm::log(0.25), 0.0);
    let (mut problem, mut error) = (Problem { moves, base, parameters, noise: 1.0 }, 0.0);
    // The first round finds how noisy the log is, which decides the weight of the assumption.
    for _ in 0..2 {
        problem = LevenbergMarquardt::new().with_patience(30).minimize(problem).0;
        error = root_mean_square(&problem.count_errors(problem.parameters));
        problem.noise = error.max(COUNT_NOISE);
    }
    if error.is_nan() || error > MISFIT_MAX * spread {
        return Err(Undetermined::PoorFit { error });
    }
    let step = moves.sample_interval();
    if step > STEP_MAX * libm::exp(problem.parameters[1]) {
        return Err(Undetermined::SamplesTooSparse { interval_ms: 1e3 * step });
    }
    let margins = margins(&problem);
    if let Some((&(parameter, margin_max), margin)) =
        MARGINS_MAX.iter().zip(margins).find(|((_, max), margin)| margin.is_nan() || margin > max)
    {
        return Err(Undetermined::Imprecise { parameter, margin, margin_max });
    }
    let [gain, time_constant, friction] = [0, 1, 2].map(|parameter| {
        Estimate { value: 1.0, margin: margins[parameter] }
            .scaled(libm::exp(problem.parameters[parameter]))
    });
    let dead_time =
        Estimate { value: problem.parameters[3], margin: margins[3] }.scaled(DEAD_TIME_SPREAD);
    let samples = Vec::new();
    Ok(MotorFit { gain, time_constant, friction, dead_time, error, error_before: error, samples })
}

/// Returns the friction, in newton metres, with which a motor that is otherwise like this one best
/// matches the moves.
pub(super) fn best_friction(
    moves: &Moves,
    motor: &MotorSettings,
    battery: &BatterySettings,
    fit: &MotorFit,
) -> f64 {
    let (dead_time, noise) = (fit.dead_time.value, fit.error.max(COUNT_NOISE));
    let errors = |friction| {
        let mut motor = motor.clone();
        motor.friction.0 = friction;
        DVector::from(moves.errors_with_jitter(&motor, battery, dead_time, noise))
    };
    let step = DERIVATIVE_STEP * motor.friction.0;
    (0..FRICTION_STEPS).fold(motor.friction.0, |friction, _| {
        let here = errors(friction);
        let slope = (errors(friction + step) - &here) / step;
        (friction - slope.dot(&here) / slope.norm_squared()).max(0.0)
    })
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

/// Returns each parameter's margin. A late command shifts a whole move, so the errors are also
/// clustered by move, and the larger of the clustered and the ordinary margin is taken.
fn margins(problem: &Problem<'_>) -> [f64; 4] {
    let (derivatives, errors) = (problem.derivatives(), problem.errors(problem.parameters));
    let Some(inverse) = (derivatives.transpose() * &derivatives).try_inverse() else {
        return [f64::INFINITY; 4];
    };
    // The dead time and each shift add an error of their own, which pays for them.
    let starts = problem.moves.samples.len() as f64;
    let freedom = (errors.len() as f64 - (1 + SHIFTS) as f64 * starts - 4.0).max(1.0);
    let ordinary = inverse * (errors.norm_squared() / freedom).max(COUNT_NOISE * COUNT_NOISE);
    let (mut scatter, mut first) = (Matrix4::zeros(), 0);
    scatter[(3, 3)] = problem.noise.powi(4);
    for count in problem.moves.samples.iter().map(|samples| samples.len() + SHIFTS) {
        let score = derivatives.rows(first, count).transpose() * errors.rows(first, count);
        (scatter, first) = (scatter + score * score.transpose(), first + count);
    }
    let clustered =
        inverse * scatter * inverse * if starts > 3.0 { starts / (starts - 3.0) } else { 0.0 };
    [0, 1, 2, 3].map(|n| {
        (t_value(freedom) * ordinary[(n, n)].sqrt())
            .max(t_value(starts - 3.0) * clustered[(n, n)].sqrt())
    })
}

struct Problem<'a> {
    moves: &'a Moves,
    base: &'a GantrySettings,
    /// The logarithms of gain, time constant and friction, which keeps those positive; and the dead
    /// time, in units of [`DEAD_TIME_SPREAD`].
    parameters: Vector4<f64>,
    /// The standard deviation of a count.
    noise: f64,
}

impl Problem<'_> {
    fn count_errors(&self, parameters: Vector4<f64>) -> Vec<f64> {
        let motor = settings(&self.base.motor, parameters.xyz().map(libm::exp).into());
        let dead_time = parameters[3] * DEAD_TIME_SPREAD;
        self.moves.errors_with_jitter(&motor, &self.base.battery, dead_time, self.noise)
    }

    /// The errors of the moves, and then that of the assumption about the dead time.
    fn errors(&self, parameters: Vector4<f64>) -> DVector<f64> {
        DVector::from(self.count_errors(parameters)).push(self.noise * parameters[3])
    }

    fn derivatives(&self) -> MatrixXx4<f64> {
        MatrixXx4::from_columns(&[0, 1, 2, 3].map(|parameter| {
            let delta = Vector4::ith(parameter, DERIVATIVE_STEP);
            (self.errors(self.parameters + delta) - self.errors(self.parameters - delta))
                / (2.0 * DERIVATIVE_STEP)
        }))
    }
}

impl LeastSquaresProblem<f64, Dyn, U4> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, U4>;
    type ParameterStorage = Owned<f64, U4>;

    fn set_params(&mut self, parameters: &Vector4<f64>) {
        self.parameters = *parameters;
    }

    fn params(&self) -> Vector4<f64> {
        self.parameters
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(self.errors(self.parameters))
    }

    fn jacobian(&self) -> Option<MatrixXx4<f64>> {
        Some(self.derivatives())
    }
}
