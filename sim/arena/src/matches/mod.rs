//! Matches between two engines.

mod game;
mod opening_file;
pub(crate) mod openings;
mod player;
mod report;
mod score;
mod sgf;
mod two_offers;

use std::{
    num::NonZeroU32,
    path::PathBuf,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use boardbench_games::{
    Cell,
    gomoku::{Board, Rule, Stone},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::{ThreadPool, prelude::*};

pub use game::{Ending, Game, Side};
pub use openings::Openings;
pub use player::Player;
pub use report::{Incident, MatchReport, PlayerReport, Tally};
pub use two_offers::Offers;

use crate::{Misconduct, built_in};

/// Pairs of games, each pair from one opening with the colours swapped.
///
/// ```
/// use boardbench_arena::Match;
/// use boardbench_games::gomoku::Rule;
///
/// let mut contest = Match::new(["classic".parse()?, "random".parse()?], 15, Rule::Renju)?;
/// contest.games = 4.try_into()?;
/// let games = contest.start(&rayon::ThreadPoolBuilder::new().build()?)?;
/// assert_eq!(contest.report(games).unwrap().tally.wins, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Match {
    players: [Player; 2],
    board: Board,
    /// How many (default 100). The last of an odd number has no partner.
    pub games: NonZeroU32,
    /// Decides the openings, and the moves of engines that use chance (default 1).
    pub seed: u64,
    /// What the pairs start from.
    pub openings: Openings,
    /// An outside engine's time for each move (default 1 s).
    pub move_time: Duration,
}

/// Why a match could not be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// There is no board of this size.
    #[error("a board has a size from {} to {}, not {size}", Board::MIN_SIZE, Board::MAX_SIZE)]
    Size {
        /// Cells along each side.
        size: u8,
    },
    /// The file of openings cannot be used.
    #[error("{}{}: {problem}", path.display(), line.map(|n| format!(":{n}")).unwrap_or_default())]
    Openings {
        /// The file.
        path: PathBuf,
        /// From 1, if one line is at fault.
        line: Option<usize>,
        /// What is wrong.
        problem: String,
    },
    /// A player is neither built in nor a program that runs.
    #[error("{name} could not be started: {cause}; the built-in engines are {}", built_in::names())]
    CannotStart {
        /// The player.
        name: String,
        /// The reason.
        cause: String,
    },
    /// An outside engine will not play this game.
    #[error("{name} refused {rule} on {size}x{size}: {answer:?}")]
    Refused {
        /// The player.
        name: String,
        /// The board's size.
        size: u8,
        /// The rule.
        rule: Rule,
        /// The text of its `ERROR`.
        answer: String,
    },
}

impl Match {
    /// A match of the first player, A, against the second, B.
    pub fn new(players: [Player; 2], size: u8, rule: Rule) -> Result<Self, MatchError> {
        Ok(Self {
            players,
            board: Board::new(size).ok_or(MatchError::Size { size })?.with_rule(rule),
            games: const { NonZeroU32::new(100).unwrap() },
            seed: 1,
            openings: Openings::default(),
            move_time: Duration::from_secs(1),
        })
    }

    /// Checks the openings and the players, and starts the games in order on `pool`.
    ///
    /// Each is sent as it ends. Once the receiver is dropped, none is waited for.
    pub fn start(&self, pool: &ThreadPool) -> Result<Receiver<Game>, MatchError> {
        let pairs = self.games.get().div_ceil(2) as usize;
        let openings = self.openings.list(&self.board, self.seed, pairs)?;
        self.players.iter().filter(|one| one.is_outside()).try_for_each(|one| self.try_out(one))?;
        let (contest, (sender, finished)) = (self.clone(), mpsc::channel());
        pool.spawn(move || {
            (0..contest.games.get()).par_bridge().try_for_each(|index| {
                let opening = &openings[index as usize / 2 % openings.len()];
                sender.send(contest.play(index, opening)).ok()
            });
        });
        Ok(finished)
    }

    /// What these games of the match show, in whatever order they came. None if there are none.
    pub fn report(&self, games: impl IntoIterator<Item = Game>) -> Option<MatchReport> {
        let mut games = Vec::from_iter(games);
        games.sort_unstable_by_key(|game| game.number);
        (!games.is_empty()).then(|| MatchReport::new(self, games))
    }

    /// Asks for one move, since an engine may keep its refusal of a rule until then.
    fn try_out(&self, player: &Player) -> Result<(), MatchError> {
        let (name, size, rule) = (player.name().to_owned(), self.board.size(), self.board.rule());
        let move_time = self.move_time.min(Duration::from_secs(1));
        match player.sit(self.seed, move_time).choose(&self.board, Stone::Black) {
            Err(Misconduct::CannotStart(cause)) => Err(MatchError::CannotStart { name, cause }),
            Err(Misconduct::Refused(answer)) => {
                Err(MatchError::Refused { name, size, rule, answer })
            }
            _ => Ok(()),
        }
    }

    fn play(&self, index: u32, opening: &[Cell]) -> Game {
        let mut seeds = ChaCha8Rng::seed_from_u64(self.seed);
        // Stream 0 shuffles the openings.
        seeds.set_stream(u64::from(index) + 1);
        let seats = self.players.each_ref().map(|one| one.sit(seeds.random(), self.move_time));
        let black = if index.is_multiple_of(2) { Side::A } else { Side::B };
        let mut table = game::Table::new(self.board.clone(), seats, black, opening);
        table.offers = (self.openings == Openings::TwoOffers).then(Offers::default);
        table.finish(index + 1)
    }
}
