//! Where a gantry's parts are, for drawing it.

use boardbench_hal::nxt::Colour;
use boardbench_hopper::SideView;
use serde::{Deserialize, Serialize};

/// Lengths are millimetres, and the middle of `a1` is one pitch along each axis. Arrays are of X
/// and Y.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layout {
    /// Cells along each side.
    pub size: u8,
    /// From cell to cell.
    pub pitch: f64,
    /// The plates' colour.
    pub board: Colour,
    /// The robot's balls.
    pub robot: Colour,
    /// The human's.
    pub human: Colour,
    /// Of a ball.
    pub ball_diameter: f64,
    /// Each pin's number and its two edges, as this seed made them.
    pub pins: [Vec<(i32, f64, f64)>; 2],
    /// From end stop to end stop.
    pub travel: [[f64; 2]; 2],
    /// From the dropper to the middle of the colour sensor's spot, as it is really mounted.
    pub sensor: [f64; 2],
    /// Of that spot.
    pub spot_diameter: f64,
    /// The hopper from the side.
    pub hopper: SideView,
    /// For an axis that has grid lines in place of pins, their width and colour.
    #[serde(default)]
    pub lines: [Option<(f64, Colour)>; 2],
    /// If there is one.
    #[serde(default)]
    pub reloader: Option<ReloaderLayout>,
}

/// The magazine that tops up the hopper.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReloaderLayout {
    /// Where the dropper must stand.
    pub place: [f64; 2],
    /// How far from there it may be, along each axis.
    pub reach: f64,
    /// What it holds at power-up.
    pub balls: u16,
}
