//! Fits the colour sensor's levels, scaled to the model's reference voltage.

use boardbench_hal::nxt::Colour;

use super::{ColourFit, Estimate, log::Log};
use crate::machine::GantrySettings;

/// A ball differs from the board by at least this fraction, in some channel.
const CONTRAST_MIN: f64 = 0.2;

pub(super) fn fit(log: &Log, base: &GantrySettings, warnings: &mut Vec<String>) -> Vec<ColourFit> {
    let of_colour = |colour: Colour| {
        let rows = log.rows.iter().filter_map(|row| {
            let (_, levels) = row.colour.filter(|(surface, _)| *surface == colour)?;
            let lamp = base.colour.brightness(row.battery.unwrap_or(base.battery.voltage.0));
            (lamp > 0.0).then(|| [levels[0] / lamp, levels[1] / lamp, levels[2] / lamp, levels[3]])
        });
        let rows: Vec<_> = rows.collect();
        let channel = |channel: usize| {
            Estimate::of_mean(&rows.iter().map(|row| row[channel]).collect::<Vec<_>>())
        };
        (!rows.is_empty()).then(|| ColourFit { colour, levels: [0, 1, 2, 3].map(channel) })
    };
    let mut fits: Vec<_> = Colour::ALL.into_iter().filter_map(of_colour).collect();
    if let Some(board) = fits.iter().find(|fit| fit.colour == base.board.colour).cloned() {
        let is_like_board = |fit: &mut ColourFit| {
            let mut pairs = fit.levels.iter().zip(board.levels).take(3);
            fit.colour != board.colour
                && pairs.all(|(level, board_level)| {
                    (level.value - board_level.value).abs() < CONTRAST_MIN * board_level.value
                })
        };
        let missing = fits.extract_if(.., is_like_board);
        warnings.extend(missing.map(|fit| {
            format!(
                "`{}` reads like the board, so no ball was there; its levels are left alone",
                fit.colour
            )
        }));
    }
    fits
}
