//! The settings of a hopper.

use boardbench_units::{Angle, Length, Mass, OutOfRange, Share, within};
use serde::{Deserialize, Serialize};

/// How the balls are simulated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum HopperModel {
    /// Rigid bodies in two dimensions. A seed repeats on one computer.
    #[default]
    Physics,
    /// One random draw a stroke. A seed repeats on any machine.
    Statistical,
}

/// A hopper's dimensions and materials. The defaults are those of [`HopperSettings::nominal`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HopperSettings {
    /// How the balls are simulated.
    pub model: HopperModel,
    /// Balls in a full hopper (sourced from the robot's builder).
    pub capacity: u8,
    /// Balls in it at power-up, up to `capacity`. By default the hopper is full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_load: Option<u8>,
    /// Diameter of a ball (sourced: a LEGO football).
    pub ball_diameter: Length,
    /// Mass of a ball (sourced: a LEGO football). Physics only.
    pub ball_mass: Mass,
    /// Friction coefficient of ball on ball (assumed for ABS). More gives more jams. Physics only.
    pub friction: f64,
    /// Friction coefficient of the walls and the vane (assumed for smooth tiles). A ball meets them
    /// with the mean of this and `friction`; above 0.42 that wedges the vane. Physics only.
    pub wall_friction: f64,
    /// Fraction of its speed that a ball keeps in a bounce (assumed). Physics only.
    pub restitution: f64,
    /// Width of the funnel at the foot of its leaning wall (assumed: five balls). Less gives more
    /// jams, though not steadily. Physics only.
    pub throat: Length,
    /// Slope of the funnel's leaning wall, from level (assumed). Physics only.
    pub funnel_slope: Angle,
    /// Length of a vane arm from the axle (assumed). Physics only.
    pub vane_radius: Length,
    /// Gap between the vane's tips and the outlet's lip (assumed). Half a ball or more lets a
    /// second ball through. Physics only.
    pub lip_gap: Length,
    /// Motor counts that turn the vane by 90 degrees (sourced from the 2012 listing).
    pub counts_per_stroke: u16,
    /// How far the motor turns either way before it feels a blocked vane (sourced from a rough
    /// measurement of the NXT motor's backlash).
    pub gear_play: Angle,
    /// Chance that a stroke gives no ball (derived from 6,000 strokes of the physical model).
    /// Statistical only.
    pub jam_rate: Share,
    /// Chance that a stroke which gives a ball gives a second (derived from the physical model).
    /// Statistical only.
    pub double_rate: Share,
}

impl HopperModel {
    /// Whether this build has the model. The physical one needs the feature `physics`.
    pub fn is_available(self) -> bool {
        self == Self::Statistical || cfg!(feature = "physics")
    }

    /// The settings that only the other model reads.
    pub fn unused_settings(self) -> &'static [&'static str] {
        match self {
            Self::Physics => &["jam_rate", "double_rate"],
            Self::Statistical => &[
                "ball_mass",
                "friction",
                "wall_friction",
                "restitution",
                "throat",
                "funnel_slope",
                "vane_radius",
                "lip_gap",
            ],
        }
    }
}

impl HopperSettings {
    /// A well-built hopper with clean balls, as rigid bodies.
    pub fn nominal() -> Self {
        Self {
            model: HopperModel::Physics,
            capacity: 15,
            first_load: None,
            ball_diameter: Length(14.0),
            ball_mass: Mass(1.5),
            friction: 0.3,
            wall_friction: 0.1,
            restitution: 0.3,
            throat: Length(70.0),
            funnel_slope: Angle(55.0),
            vane_radius: Length(17.0),
            lip_gap: Length(2.0),
            counts_per_stroke: 350,
            gear_play: Angle(2.0),
            jam_rate: Share(0.0),
            double_rate: Share(0.0),
        }
    }

    /// A hopper that gives exactly one ball per stroke, using the statistical model.
    pub fn ideal() -> Self {
        Self {
            model: HopperModel::Statistical,
            jam_rate: Share(0.0),
            double_rate: Share(0.0),
            ..Self::nominal()
        }
    }

    /// The nominal hopper with scuffed balls, so that about 2 % of strokes jam. One jam in five
    /// is a stall. The rates are derived from 4,000 strokes of the physical model.
    pub fn worn() -> Self {
        Self { friction: 0.73, jam_rate: Share(0.017), double_rate: Share(0.0), ..Self::nominal() }
    }

    /// The number of balls in the hopper at power-up.
    pub fn balls_at_start(&self) -> u8 {
        self.first_load.unwrap_or(self.capacity)
    }

    /// Finds the first setting that the models cannot use. Passing does not promise that the
    /// hopper feeds: a vane too small for its balls is allowed, and gives nothing.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("capacity", self.capacity, 1.0..=100.0)?;
        within("first_load", self.balls_at_start(), 0.0..=self.capacity.into())?;
        within("ball_diameter", self.ball_diameter, 8.0..=25.0)?;
        within("ball_mass", self.ball_mass, 0.1..=70.0)?;
        within("friction", self.friction, 0.0..=2.0)?;
        within("wall_friction", self.wall_friction, 0.0..=2.0)?;
        within("restitution", self.restitution, 0.0..=0.9)?;
        within("throat", self.throat, 15.0..=120.0)?;
        within("funnel_slope", self.funnel_slope, 35.0..=85.0)?;
        within("vane_radius", self.vane_radius, 8.0..=35.0)?;
        within("lip_gap", self.lip_gap, 0.0..=15.0)?;
        within("counts_per_stroke", self.counts_per_stroke, 45.0..=3600.0)?;
        within("gear_play", self.gear_play, 0.0..=20.0)?;
        within("jam_rate", self.jam_rate, 0.0..=1.0)?;
        within("double_rate", self.double_rate, 0.0..=1.0)
    }
}
