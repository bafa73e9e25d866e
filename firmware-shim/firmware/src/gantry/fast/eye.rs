//! Reading cells as the sensor passes over them.
//!
//! The brick's own name for a colour goes by brightness, and the lamp dims whenever the motors
//! pull. So this goes by hue, which stays.

use boardbench_games::Cell;
use boardbench_hal::nxt::{Backend, Colour, Error, Nxt};

use super::track::nearest;
use crate::gantry::Build;

/// Cells from a centre within which a ball fills most of the spot, and its neighbour none.
const WINDOW: f32 = 0.27;
/// A reading this near the centre will get no better.
const CENTRED: f32 = 0.08;
/// Samples that a reading needs, to average the noise away.
const SAMPLES_MIN: u8 = 4;

/// What is on a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    Empty,
    Robot,
    Human,
    /// A mixture, or a colour that nothing has.
    Unclear,
}

pub(super) struct Eye<'a> {
    build: &'a Build,
    glance: Option<Glance>,
}

/// One pass over a cell.
struct Glance {
    cell: Cell,
    /// Red, green and blue, with the later samples counting for more.
    levels: [f32; 3],
    samples: u8,
    /// The square of the nearest that it has been to the centre.
    nearest: f32,
    told: bool,
}

impl<'a> Eye<'a> {
    pub(super) fn new(build: &'a Build) -> Self {
        Self { build, glance: None }
    }

    /// Reads the cell that it is over afresh.
    pub(super) fn blink(&mut self) {
        self.glance = None;
    }

    /// Takes a sample with the sensor at this position. Each pass over a cell gives one answer.
    pub(super) async fn sample(
        &mut self,
        nxt: &Nxt<impl Backend>,
        position: [f32; 2],
    ) -> Result<Option<(Cell, Sight)>, Error> {
        let [x, y] = position.map(nearest);
        let [dx, dy] = [position[0] - x as f32, position[1] - y as f32];
        let off_centre = dx * dx + dy * dy;
        let over = Cell::on_board(self.build.size, x, y).filter(|_| off_centre <= WINDOW * WINDOW);
        if let Some(left) = self.glance.take_if(|glance| over != Some(glance.cell)) {
            // A cell that was only grazed tells nothing.
            let is_news = !left.told && left.samples >= SAMPLES_MIN;
            return Ok(is_news.then(|| (left.cell, sight(self.build, left.levels))));
        }
        let Some(cell) = over else { return Ok(None) };
        let fresh = Glance { cell, levels: [0.0; 3], samples: 0, nearest: off_centre, told: false };
        let glance = self.glance.get_or_insert(fresh);
        if glance.told {
            return Ok(None);
        }
        let levels = nxt.read_colour(self.build.colour).await?.map(|reading| reading.calibrated);
        let levels = levels.map_or([0; 3], |levels| [levels.red, levels.green, levels.blue]);
        glance.samples = glance.samples.saturating_add(1);
        for (mean, level) in glance.levels.iter_mut().zip(levels) {
            *mean += (f32::from(level) - *mean) / f32::from(glance.samples.min(SAMPLES_MIN));
        }
        let is_best = off_centre <= CENTRED * CENTRED || off_centre > glance.nearest + 0.005;
        glance.nearest = glance.nearest.min(off_centre);
        glance.told = is_best && glance.samples >= SAMPLES_MIN;
        Ok(glance.told.then(|| (cell, sight(self.build, glance.levels))))
    }
}

fn sight(build: &Build, levels: [f32; 3]) -> Sight {
    let colours = [build.board_colour, build.robot_colour, build.human_colour];
    match name(levels, colours.contains(&Colour::Black)) {
        Some(colour) if colour == build.human_colour => Sight::Human,
        Some(colour) if colour == build.robot_colour => Sight::Robot,
        Some(colour) if colour == build.board_colour => Sight::Empty,
        _ => Sight::Unclear,
    }
}

/// None for what lies between two colours. Grey is dimly lit white, unless it could be black.
fn name([red, green, blue]: [f32; 3], has_black: bool) -> Option<Colour> {
    let most = red.max(green).max(blue);
    let spread = most - red.min(green).min(blue);
    if spread < (0.12 * most).max(7.0) {
        match most {
            ..35.0 => Some(Colour::Black),
            ..100.0 if has_black => None,
            _ => Some(Colour::White),
        }
    } else if spread < (0.25 * most).max(12.0) {
        None
    } else if most == blue {
        Some(Colour::Blue)
    } else if most == green {
        Some(Colour::Green)
    } else if green - blue > 0.3 * spread {
        Some(Colour::Yellow)
    } else {
        Some(Colour::Red)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Measured on the balls of set 8547 at 7.4 V, where the brick itself calls the green one black.
    const BALLS: [(Colour, [f32; 3]); 4] = [
        (Colour::Red, [154.0, 14.0, 16.0]),
        (Colour::Green, [19.0, 61.0, 32.0]),
        (Colour::Blue, [23.0, 44.0, 127.0]),
        (Colour::Yellow, [175.0, 113.0, 43.0]),
    ];

    #[test]
    fn real_balls_keep_their_names_under_a_dim_lamp_and_off_centre() {
        for (colour, ball) in BALLS {
            for (lamp, share) in [(1.4, 1.0), (0.4, 1.0), (1.0, 0.7), (0.5, 0.8)] {
                let levels = ball.map(|level| lamp * (share * level + (1.0 - share) * 150.0));
                assert_eq!(name(levels, false), Some(colour), "lamp {lamp}, share {share}");
            }
        }
    }

    #[test]
    fn half_a_green_ball_is_neither_ball_nor_board() {
        assert_eq!(name(BALLS[1].1.map(|level| (level + 150.0) / 2.0), false), None);
    }

    #[test]
    fn grey_is_the_board_unless_something_is_black() {
        assert_eq!([false, true].map(|black| name([60.0; 3], black)), [Some(Colour::White), None]);
    }
}
