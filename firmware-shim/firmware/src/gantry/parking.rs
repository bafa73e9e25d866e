//! Getting out of the human's way.

use boardbench_games::gomoku::Board;
use serde::{Deserialize, Serialize};

use super::{Settings, scan::Bounds};

/// Where the carriage waits while the human moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Parking {
    /// `parking_rows` in front of the stones, on the side where the next scan begins.
    Front,
    /// Where it stood at power-up.
    Home,
    /// Where it is.
    Stay,
}

pub(super) fn home(settings: &Settings) -> (i32, i32) {
    (settings.build.x.start.into(), settings.build.y.start.into())
}

/// Where the dropper should wait, if it should move at all.
pub(super) fn place(settings: &Settings, board: &Board) -> Option<(i32, i32)> {
    match settings.parking {
        Parking::Front => {
            let build = &settings.build;
            let scanned = Bounds::around_stones(board, settings.scan_reach.into())?;
            let nearest_row = Bounds::around_stones(board, 0)?.bottom;
            let column = if scanned.bottom % 2 == 1 { scanned.left } else { scanned.right };
            let row = nearest_row - i32::from(settings.parking_rows);
            let front = i32::from(build.y.first_pin).max(0);
            Some((column - i32::from(build.x.sensor_offset), row.max(front)))
        }
        Parking::Home => Some(home(settings)),
        Parking::Stay => None,
    }
}
