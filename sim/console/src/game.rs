//! A scenario's `[game]`, and the cells of its board.

use boardbench_config::{Node, ScenarioError};
use boardbench_firmware::console::Mode;
use boardbench_hal::Cell;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GameSettings {
    /// Who plays red, and who green.
    pub mode: Mode,
    /// The computer's level: 1 plays as `random`, 2 as `edges` and 3 as `weights`.
    pub level: u8,
}

/// Reads a cell, and checks that it is on the matrix.
pub(crate) fn read_cell(node: &Node) -> Result<Cell, ScenarioError> {
    let cell: Cell = node.read()?;
    if cell.fits(8) {
        Ok(cell)
    } else {
        Err(node.error(format!("{cell} is off the matrix, a1 to h8")))
    }
}
