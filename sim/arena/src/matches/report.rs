//! The result of a match.

use std::collections::{BTreeMap, BTreeSet};

use boardbench_games::gomoku::Rule;
use serde::Serialize;

use super::{Ending, Game, Match, Player, Side, score};

/// The results of a match, from A's point of view. This serialises to the command's JSON.
#[derive(Debug, Clone, Serialize)]
pub struct MatchReport {
    format: u32,
    version: &'static str,
    /// The tally of all the games.
    #[serde(flatten)]
    pub tally: Tally,
    /// The tally of the games in which A had Black.
    pub as_black: Tally,
    /// The tally of the games in which A had White.
    pub as_white: Tally,
    /// A's mean points per game. A draw counts as half a point.
    pub score: f64,
    /// A 95 % confidence interval for the score.
    pub score_interval: [f64; 2],
    /// The score as a difference in Elo rating, or `None` if that is infinite.
    pub elo: Option<f64>,
    /// `score_interval` as differences in Elo rating.
    pub elo_interval: [Option<f64>; 2],
    /// The number of games that repeat an earlier one, move for move and with the same colours.
    pub repeated: usize,
    /// Whether the seed alone decides the games.
    pub repeatable: bool,
    /// Whether some of the games that were asked for are missing.
    pub interrupted: bool,
    /// The first player.
    pub a: PlayerReport,
    /// The second player.
    pub b: PlayerReport,
    /// The number of cells along each side of the board.
    pub size: u8,
    /// The rule under which the games were played.
    pub rule: Rule,
    /// The match's seed.
    pub seed: u64,
    /// The openings' name or file.
    pub opening: String,
    /// The number of games for each [`Ending::name`] that occurred.
    pub endings: BTreeMap<&'static str, u32>,
    /// Each time that an outside engine was stopped.
    pub misconduct: Vec<Incident>,
    /// The games, in order of their numbers.
    pub games: Vec<Game>,
}

/// Counts of games by their result for A.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// The games that A won.
    pub wins: u32,
    /// The games that A lost.
    pub losses: u32,
    /// The games that were drawn.
    pub draws: u32,
}

/// What a player's moves cost.
#[derive(Debug, Clone, Serialize)]
pub struct PlayerReport {
    /// The player's name, as it was written.
    pub name: String,
    /// The number of moves that it was asked for, including trial moves in two-offer openings.
    pub moves: u64,
    /// The number of moves on which an outside engine clearly overran its time, but stayed within
    /// the grace period.
    pub late_moves: u64,
    /// The mean units of work per move, or `None` for an outside engine.
    pub work: Option<f64>,
    /// The mean time per move, in seconds.
    pub wall_time: f64,
    /// The time of the slowest move, in seconds.
    pub wall_time_max: f64,
}

/// A game that was lost by misconduct.
#[derive(Debug, Clone, Serialize)]
pub struct Incident {
    /// The game's number.
    pub game: u32,
    /// The player who lost the game.
    pub player: Side,
    /// The engine's name, and what it did.
    pub message: String,
}

impl MatchReport {
    pub(super) fn new(settings: &Match, games: Vec<Game>) -> Self {
        let points = |game: &Game| match game.winner {
            Some(Side::A) => 1.0,
            Some(Side::B) => 0.0,
            None => 0.5,
        };
        let score = games.iter().map(points).sum::<f64>() / games.len() as f64;
        // An interrupted match may have gaps, so partners are known by their numbers.
        let pairs = games.chunk_by(|game, next| game.number.div_ceil(2) == next.number.div_ceil(2));
        let pairs: Vec<_> = pairs.map(|pair| pair.iter().map(points).collect::<Vec<_>>()).collect();
        let distinct =
            games.iter().map(|game| (game.black, &game.moves)).collect::<BTreeSet<_>>().len();
        let score_interval = score::interval(&pairs, distinct);
        let mut endings = BTreeMap::new();
        for game in &games {
            *endings.entry(game.ending.name()).or_default() += 1;
        }
        let incident = |game: &Game| {
            let Ending::Misconduct(misconduct) = &game.ending else { return None };
            let player = game.winner?.other();
            let message = format!("{} {misconduct}", settings.players[player as usize].name());
            Some(Incident { game: game.number, player, message })
        };
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION"),
            tally: Tally::of(games.iter()),
            as_black: Tally::of(games.iter().filter(|game| game.black == Side::A)),
            as_white: Tally::of(games.iter().filter(|game| game.black == Side::B)),
            score,
            score_interval,
            elo: score::elo(score),
            elo_interval: score_interval.map(score::elo),
            repeated: games.len() - distinct,
            repeatable: settings.players.iter().all(Player::is_repeatable),
            interrupted: games.len() < settings.games.get() as usize,
            a: PlayerReport::new(settings, Side::A, &games),
            b: PlayerReport::new(settings, Side::B, &games),
            size: settings.board.size(),
            rule: settings.board.rule(),
            seed: settings.seed,
            opening: settings.openings.to_string(),
            endings,
            misconduct: games.iter().filter_map(incident).collect(),
            games,
        }
    }

    pub(super) fn name(&self, side: Side) -> &str {
        if side == Side::A { &self.a.name } else { &self.b.name }
    }
}

impl Tally {
    fn of<'a>(games: impl Iterator<Item = &'a Game>) -> Self {
        let mut tally = Self::default();
        for game in games {
            match game.winner {
                Some(Side::A) => tally.wins += 1,
                Some(Side::B) => tally.losses += 1,
                None => tally.draws += 1,
            }
        }
        tally
    }
}

impl PlayerReport {
    fn new(settings: &Match, side: Side, games: &[Game]) -> Self {
        let player = &settings.players[side as usize];
        let efforts = || games.iter().map(|game| game.efforts[side as usize]);
        let moves: u64 = efforts().map(|effort| effort.moves).sum();
        let mean = |total: f64| total / moves.max(1) as f64;
        let work: u64 = efforts().map(|effort| effort.work).sum();
        let slowest = efforts().map(|effort| effort.time_max).max().unwrap_or_default();
        Self {
            name: player.name().to_owned(),
            moves,
            late_moves: efforts().map(|effort| effort.late_moves).sum(),
            work: (!player.is_outside()).then(|| mean(work as f64)),
            wall_time: mean(efforts().map(|effort| effort.time.as_secs_f64()).sum()),
            wall_time_max: slowest.as_secs_f64(),
        }
    }
}
