//! The hopper's fixed shapes and its moving bodies, for drawing it.

use serde::{Deserialize, Serialize};

use crate::{HopperModel, HopperSettings, geometry::Geometry};

/// A hopper's fixed shapes, in millimetres from the vane's axle, with y up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SideView {
    /// The corners of each wall.
    pub walls: Vec<[[f64; 2]; 4]>,
    /// The corners of the vane's bars, at rest.
    pub vane: Vec<[[f64; 2]; 4]>,
    /// Whether the balls are bodies. The statistical model only counts them.
    pub has_bodies: bool,
    /// The corners of the bar that an injected jam lifts into the throat, once it is there.
    #[serde(default)]
    pub jam_bar: [[f64; 2]; 4],
    /// A height that a full load stays under.
    #[serde(default)]
    pub pile_height: f64,
}

/// What moves in a hopper, at one moment. Places are as in [`SideView`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bodies {
    /// The vane's clockwise turn, in degrees.
    pub vane: f64,
    /// The centre of each ball that is a body. Balls that have yet to be poured in are left out.
    pub balls: Vec<[f64; 2]>,
    /// How far the jam bar has risen from the axle, from 0 to 1. At 0 there is no bar.
    pub jam_bar: f64,
    /// How many millimetres of that bar have been pulled out to the left, since the jam ended.
    pub jam_bar_pulled: f64,
    /// Whether an injected stall pins the vane.
    pub is_vane_pinned: bool,
}

impl SideView {
    /// `settings` must have passed [`HopperSettings::check`].
    pub fn of(settings: &HopperSettings) -> Self {
        let geometry = Geometry::new(settings);
        Self {
            walls: geometry.walls.into(),
            vane: geometry.vane.into(),
            has_bodies: settings.model == HopperModel::Physics,
            jam_bar: geometry.jam_bar,
            pile_height: geometry.pile_height(settings.capacity),
        }
    }
}
