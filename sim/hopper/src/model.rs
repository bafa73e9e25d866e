//! The choice between the two models of the balls.

use rand_chacha::ChaCha8Rng;

#[cfg(feature = "physics")]
use crate::physical::Physical;
use crate::{HopperModel, HopperSettings, released::Released, statistical::Statistical};

/// One of the two models. It is an enum rather than a trait object, so that an idle step inlines
/// into the caller's loop.
pub(crate) enum Model {
    #[cfg(feature = "physics")]
    Physical(Box<Physical>),
    Statistical(Box<Statistical>),
}

impl Model {
    pub(crate) fn new(settings: &HopperSettings, random: ChaCha8Rng) -> Self {
        match settings.model {
            #[cfg(feature = "physics")]
            HopperModel::Physics => Self::Physical(Physical::new(settings, random).into()),
            #[cfg(not(feature = "physics"))]
            HopperModel::Physics => unreachable!("the model is not available"),
            HopperModel::Statistical => {
                Self::Statistical(Statistical::new(settings, random).into())
            }
        }
    }

    /// Drives the vane towards a motor angle for `dt` seconds, and counts the balls that leave.
    #[inline]
    #[cfg_attr(not(feature = "physics"), expect(unused_variables))]
    pub(crate) fn turn_to(&mut self, angle: f64, dt: f64, is_at_outlet: bool) -> Released {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.turn_to(angle, dt),
            Self::Statistical(model) if is_at_outlet => {
                Released { carried: model.draw(), slipped: 0 }
            }
            Self::Statistical(_) => Released::default(),
        }
    }

    /// Whether a step with the vane where it is would change nothing.
    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.is_settled(),
            Self::Statistical(_) => true,
        }
    }

    /// The vane's position in motor degrees, while balls hold it back.
    #[inline]
    pub(crate) fn wedged_at(&self) -> Option<f64> {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.wedged_at(),
            Self::Statistical(_) => None,
        }
    }

    /// The torque in N m that moving the balls takes from the motor.
    #[inline]
    pub(crate) fn drag(&self) -> f64 {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.drag(),
            Self::Statistical(_) => 0.0,
        }
    }

    pub(crate) fn balls(&self) -> u8 {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.balls(),
            Self::Statistical(model) => model.balls(),
        }
    }

    pub(crate) fn set_balls(&mut self, count: u8) {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.set_balls(count),
            Self::Statistical(model) => model.set_balls(count),
        }
    }

    pub(crate) fn add_ball(&mut self) {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.add_ball(),
            Self::Statistical(model) => model.set_balls(model.balls() + 1),
        }
    }

    /// Lets one ball past the vane, if there is one, and returns the number that have left at once.
    /// A physical ball has to fall first, and is counted in a later step.
    pub(crate) fn slip_ball(&mut self) -> u8 {
        let before = self.balls();
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.slip_ball(),
            Self::Statistical(model) => model.set_balls(before.saturating_sub(1)),
        }
        before - self.balls()
    }

    pub(crate) fn set_arched(&mut self, arched: bool) {
        match self {
            #[cfg(feature = "physics")]
            Self::Physical(model) => model.set_arched(arched),
            Self::Statistical(model) => model.set_arched(arched),
        }
    }
}
