//! A scan order for the built-in firmware.

use boardbench_firmware::gantry::{ScanOrder, ScanPlan, ScanView};

/// Free cells in rings round the robot's last stone. The program goes on to the rest by itself.
pub struct Outwards;

impl ScanOrder for Outwards {
    fn plan(&mut self, view: &ScanView<'_>, plan: &mut ScanPlan) {
        let Some(last) = view.last_move else { return };
        for ring in 1..=3 {
            plan.extend(view.board.free_cells().filter(|cell| {
                cell.x().abs_diff(last.x()).max(cell.y().abs_diff(last.y())) == ring
            }));
        }
    }
}
