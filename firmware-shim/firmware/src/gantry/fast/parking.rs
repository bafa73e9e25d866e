//! Where the carriage goes between turns.

use boardbench_hal::nxt::Backend;

use super::{
    grid::{Grid, Place, place_of, steps},
    robot::Robot,
    trouble::Trouble,
};
use crate::gantry::screen::STATUS_LINE;

impl<B: Backend> Robot<'_, B> {
    /// As near the likely replies as it can wait without being in the human's way.
    pub(super) fn parking_place(&self, odds: &Grid<f32>) -> Place {
        let (board, rails) = (&self.known.board, self.carriage.rails());
        let front = i32::from(self.settings.build.y.first_pin).max(0);
        let nearest_row = board.stones().map(|(cell, _)| cell.y()).min().unwrap_or(front);
        let dropper_row = (nearest_row - i32::from(self.settings.parking_rows)).max(front);
        let row = self.carriage.for_dropper([0, dropper_row])[1];
        let expected_way = |&column: &i32| {
            // Of two columns that are as near, the straighter way leaves more room for detours.
            let way =
                |to: Place| steps([column, row], to) as f32 + 0.2 * (to[0] - column).abs() as f32;
            board.free_cells().map(|cell| odds[cell] * way(place_of(cell))).sum::<f32>()
        };
        // From an end pin, a knock could leave no safe way to go.
        let margin = i32::from(self.settings.knock_reach).min((rails.high[0] - rails.low[0]) / 2);
        let columns = rails.low[0] + margin..=rails.high[0] - margin;
        let column = columns.min_by(|a, b| expected_way(a).total_cmp(&expected_way(b)));
        [column.unwrap_or(rails.low[0]), row]
    }

    /// Comes to rest at a place, by a position that has not been in doubt since it was confirmed.
    pub(super) async fn park(&mut self, place: Place) -> Result<(), Trouble> {
        self.confirm(place).await?;
        self.stop_at(place).await?;
        if self.bearings.is_settled() { Ok(()) } else { Err(Trouble::Unconfirmed) }
    }

    /// Visits the reloader, if there is one and the balls are running low.
    pub(super) async fn reload(&mut self) -> Result<(), Trouble> {
        let mut stock = self.stock.clone();
        let Some(((x, y), time)) = stock.reload(self.settings.reload_below) else { return Ok(()) };
        self.nxt.show(STATUS_LINE, "Reloading").await?;
        self.park(self.carriage.for_dropper([x, y])).await?;
        self.nxt.sleep(time).await?;
        self.stock = stock;
        Ok(())
    }
}
