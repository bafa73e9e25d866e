//! The hopper's fixed shapes, for drawing it.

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
}

impl SideView {
    /// `settings` must have passed [`HopperSettings::check`].
    pub fn of(settings: &HopperSettings) -> Self {
        let Geometry { walls, vane, .. } = Geometry::new(settings);
        let has_bodies = settings.model == HopperModel::Physics;
        Self { walls: walls.into(), vane: vane.into(), has_bodies }
    }
}
