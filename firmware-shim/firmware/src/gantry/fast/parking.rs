//! Where the carriage goes between turns.

use boardbench_hal::nxt::Backend;

use super::{
    fault::Fault,
    grid::{Grid, Place, place_of, steps},
    robot::Robot,
};
use crate::gantry::screen::STATUS_LINE;

impl<B: Backend> Robot<'_, B> {
    /// The place that is nearest to the likely replies without being in the human's way.
    pub(super) fn parking_place(&self, likelihoods: &Grid<f32>) -> Place {
        let (board, rails) = (&self.model.board, self.carriage.rails());
        let front = i32::from(self.settings.build.y.first_pin).max(0);
        let nearest_row = board.stones().map(|(cell, _)| cell.y()).min().unwrap_or(front);
        let dropper_row = (nearest_row - i32::from(self.settings.parking_rows)).max(front);
        let row = self.carriage.for_dropper([0, dropper_row])[1];
        let expected_distance = |&column: &i32| {
            // Of two equally near columns, the one with the straighter path leaves more room for
            // detours.
            let distance =
                |to: Place| steps([column, row], to) as f32 + 0.2 * (to[0] - column).abs() as f32;
            board.free_cells().map(|cell| likelihoods[cell] * distance(place_of(cell))).sum::<f32>()
        };
        // On an end pin, a knock could leave no safe direction to move in.
        let margin = i32::from(self.settings.knock_reach).min((rails.high[0] - rails.low[0]) / 2);
        let columns = rails.low[0] + margin..=rails.high[0] - margin;
        let column = columns.min_by(|a, b| expected_distance(a).total_cmp(&expected_distance(b)));
        [column.unwrap_or(rails.low[0]), row]
    }

    /// Confirms the position and stops at `place`. Fails if the position comes into doubt on the
    /// way.
    pub(super) async fn park(&mut self, place: Place) -> Result<(), Fault> {
        self.confirm(place).await?;
        self.stop_at(place).await?;
        if self.localiser.is_settled() { Ok(()) } else { Err(Fault::Unconfirmed) }
    }

    /// Visits the reloader, if there is one and the balls are running low.
    pub(super) async fn reload(&mut self) -> Result<(), Fault> {
        let mut balls = self.balls.clone();
        let Some(((x, y), time)) = balls.reload(self.settings.reload_below) else { return Ok(()) };
        self.nxt.show(STATUS_LINE, "Reloading").await?;
        self.park(self.carriage.for_dropper([x, y])).await?;
        self.nxt.sleep(time).await?;
        self.balls = balls;
        Ok(())
    }
}
