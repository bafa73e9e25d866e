//! What can be wrong with a saved game.

use boardbench_config::ReadError;
use boardbench_games::{Cell, gomoku::Stone};

use crate::limits;

/// Why a game cannot be read or judged. It displays as one line, without the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct GameError {
    line: Option<usize>,
    cause: Cause,
}

impl GameError {
    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<Cause> for GameError {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

/// The kinds of [`GameError`]. Text from a file has been through [`printable`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Read(ReadError),
    #[error("it is empty")]
    Empty,
    #[error(
        "it is no game file: a .psq file starts with `Piskvorky 20x20`, SGF starts with `(;`, and \
         a .rec file is known by its name"
    )]
    UnknownFormat,
    #[error("there is no game {number}: they count from 1, and it has {games}")]
    NoSuchGame { number: usize, games: usize },
    #[error("there is no move {number}: it has {moves}")]
    NoSuchMove { number: usize, moves: usize },
    #[error("a game may have at most {} moves and setup stones", limits::GAME_STEPS)]
    TooLong,
    #[error(
        "the board must be square, of size {min} to {max}, and not `{0}`",
        min = limits::BOARD_SIZES.start(),
        max = limits::BOARD_SIZES.end()
    )]
    BadSize(String),
    #[error("its board is {stated}x{stated}, but size {asked} was asked for")]
    OtherSize { stated: u8, asked: u8 },
    #[error("{point} is off the {size}x{size} board")]
    OffBoard { point: String, size: u8 },
    #[error("`{0}` is no cell: expected a column letter and a row number, such as h8")]
    BadCell(String),

    #[error("{cell} is given twice for {stone}")]
    GivenTwice { cell: Cell, stone: Stone },
    #[error("{0} is given for both sides")]
    GivenForBoth(Cell),
    #[error("move {0} is a pass")]
    Pass(usize),
    #[error("move {number} is {side}'s, in {due}'s turn")]
    OutOfTurn { number: usize, side: Stone, due: Stone },
    #[error("{0} is set up, not played")]
    SetupStone(Cell),
    #[error("move {number} is on {cell}, which was taken by move {earlier}")]
    OnEarlierMove { number: usize, cell: Cell, earlier: usize },
    #[error("move {number} is on {cell}, which has a setup stone")]
    OnSetupStone { number: usize, cell: Cell },
    #[error(
        "Black has five in a row from {black} and White has five from {white}, so the winner \
         depends on which came first"
    )]
    TwoFives { black: Cell, white: Cell },
    #[error(
        "Black has five in a row from {five} and an overline from {overline}, so the winner \
         depends on which came first"
    )]
    FiveAndOverline { five: Cell, overline: Cell },

    #[error("it has no moves: a .rec file has two names, then lines of x,y,time")]
    NoMoves,
    #[error("`{text}` is not a move (x,y,time), but line {later} is one")]
    GapInMoves { text: String, later: usize },
    #[error("`{0}` is not a move (x,y,time), nor the start of a trailer")]
    DamagedMove(String),

    #[error("CA[{0}] names no known encoding; save the file as UTF-8, with CA[UTF-8]")]
    UnknownEncoding(String),
    #[error("its text is not in the encoding of its CA[{0}]; if it is UTF-8, write CA[UTF-8]")]
    WrongEncoding(String),
    #[error(
        "its text is not UTF-8, and a move could be lost without its encoding; state that in the game's first node, as in CA[Shift_JIS], CA[GBK] or CA[Big5]"
    )]
    NoEncoding,
    #[error("it has no game: SGF starts with `(;`")]
    NoGame,
    #[error("the file ends before the game's closing `)`")]
    CutOff,
    #[error("expected {wanted}, found `{found}`")]
    Unexpected { wanted: String, found: String },
    #[error("`{0}[` has no `]`")]
    UnclosedValue(String),
    #[error("[{0}] is no point: expected two letters")]
    BadPoint(String),
    #[error("{name}[{value}] is a second point for one move")]
    SecondPoint { name: String, value: String },
    #[error("PL[{0}] names no side")]
    BadSide(String),
    #[error("GM[{0}] is another game than gomoku")]
    OtherGame(String),
}

/// Quotes a file's own words, shortened and made safe for a terminal.
pub(super) fn printable(text: &str) -> String {
    text.trim().chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
