//! A score's confidence interval and Elo rating.

/// The normal quantile for 95 %, on two sides.
const Z: f64 = 1.959_963_984_540_054;

/// A 95 % interval for the mean of the games' points, which are from 0 to 1.
///
/// A pair is one sample, since its games share an opening, and only `distinct` games are evidence.
/// As in Agresti and Coull's interval, about two won and two lost pairs are added, so that a sample
/// with no spread is not mistaken for a certainty.
pub(super) fn interval(pairs: &[Vec<f64>], distinct: usize) -> [f64; 2] {
    let game_weight = distinct as f64 / pairs.iter().map(Vec::len).sum::<usize>() as f64 / 2.0;
    let pairs = pairs.iter().map(|pair| {
        let games = pair.len() as f64;
        (pair.iter().sum::<f64>() / games, games * game_weight)
    });
    let samples = pairs.chain([(0.0, Z * Z / 2.0), (1.0, Z * Z / 2.0)]);
    let total: f64 = samples.clone().map(|(_, weight)| weight).sum();
    let mean = samples.clone().map(|(score, weight)| score * weight).sum::<f64>() / total;
    let squares: f64 =
        samples.map(|(score, weight)| (score - mean) * (score - mean) * weight).sum();
    let margin = Z * squares.sqrt() / total;
    [(mean - margin).max(0.0), (mean + margin).min(1.0)]
}

/// The difference in rating at which `score` is expected, or `None` for a score of 0 or 1.
pub(super) fn elo(score: f64) -> Option<f64> {
    Some(400.0 * libm::log10(score / (1.0 - score))).filter(|elo| elo.is_finite())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn in_pairs(points: &[f64]) -> Vec<Vec<f64>> {
        points.chunks(2).map(Vec::from).collect()
    }

    fn percent(points: &[f64], distinct: usize) -> [f64; 2] {
        interval(&in_pairs(points), distinct).map(|end| (end * 1000.0).round() / 10.0)
    }

    #[test]
    fn winning_every_game_still_leaves_an_interval() {
        // The exact binomial bound for 100 of 100 is 96.4 %.
        assert_eq!(percent(&[1.0; 200], 200), [95.6, 100.0]);
        assert_eq!(percent(&[0.0; 200], 200), [0.0, 4.4]);
    }

    #[test]
    fn repeated_games_add_no_evidence() {
        assert_eq!(percent(&[1.0; 200], 2), percent(&[1.0; 2], 2));
    }

    #[test]
    fn openings_that_decide_both_games_add_no_spread() {
        assert_eq!(percent(&[1.0, 0.0].repeat(100), 200), [48.2, 51.8]);
        assert_eq!(percent(&[1.0, 1.0, 0.0, 0.0].repeat(50), 200), [40.4, 59.6]);
    }

    #[test]
    fn the_interval_covers_the_true_score_about_19_times_in_20() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for games in [1, 7, 20, 200] {
            for (score, bias) in [(0.5, 0.0), (0.5, 0.45), (0.7, 0.25), (0.9, 0.1), (0.99, 0.0)] {
                let mut covers = || {
                    let chances = [score + bias, score - bias].into_iter().cycle().take(games);
                    let points: Vec<_> =
                        chances.map(|p| f64::from(random.random_bool(p))).collect();
                    let [low, high] = interval(&in_pairs(&points), games);
                    (low..=high).contains(&score)
                };
                let covered = (0..2000).filter(|_| covers()).count();
                assert!(covered >= 1870, "{covered} of 2000 at {score} over {games} games");
            }
        }
    }

    #[test]
    fn elo_follows_the_logistic_curve() {
        let rounded = [0.0, 0.5, 0.75, 10.0 / 11.0, 1.0].map(|score| elo(score).map(f64::round));
        assert_eq!(rounded, [None, Some(0.0), Some(191.0), Some(400.0), None]);
    }
}
