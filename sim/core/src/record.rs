//! The referee's account of a run so far.

use boardbench_hal::{Cell, Instant, nxt::Colour};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Finding, Picture, SourceLine, TaskStack, metrics::Measures};

/// The referee's account of a run so far.
#[derive(Debug, Clone)]
pub struct Record {
    /// How the run has ended, or would if it ended now.
    pub outcome: Outcome,
    /// The moves, in order.
    pub placements: Vec<Placement>,
    /// The turns from turn 0, which is the robot's opening.
    pub turns: Vec<Turn>,
    /// What the firmware did wrong.
    pub violations: Vec<Violation>,
    /// The samples of the rig's metrics.
    pub measures: Measures,
    /// Warnings about things that might otherwise go unnoticed.
    pub warnings: Vec<String>,
    /// What is wrong with the display, if the rig has one.
    pub findings: Vec<Finding>,
    /// What that display shows.
    pub picture: Option<Picture>,
    /// What a UART has sent.
    pub printed: Vec<Printed>,
    /// Where the program's time went, if that is known.
    pub functions: Vec<FunctionProfile>,
}

impl Record {
    /// Creates a record that has only an outcome and samples.
    pub fn new(outcome: Outcome, measures: Measures) -> Self {
        Self {
            outcome,
            measures,
            placements: Vec::new(),
            turns: Vec::new(),
            violations: Vec::new(),
            warnings: Vec::new(),
            findings: Vec::new(),
            picture: None,
            printed: Vec::new(),
            functions: Vec::new(),
        }
    }

    pub(crate) fn moves(&self) -> Vec<Cell> {
        self.placements.iter().map(|placement| placement.cell).collect()
    }
}

/// A stone or a disc that was played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// The cell that it was played on.
    pub cell: Cell,
    /// Whether a human played it.
    pub by_human: bool,
    /// The turn in which it happened.
    pub turn: u32,
    /// The time, in seconds from the start.
    pub time: f64,
}

/// The colour of a player's discs. Red moves first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Disc {
    /// The side that moves first.
    Red,
    /// The side that moves second.
    Green,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The robot has five in a row, or the human has lost by a foul.
    RobotWin,
    /// The human has won.
    HumanWin,
    /// Red has more discs at the end.
    RedWin,
    /// Green has more discs at the end.
    GreenWin,
    /// Nobody has won, and nobody can move.
    Draw,
    /// The script or the list of moves ran out first.
    Unfinished,
    /// The firmware announced that it cannot continue.
    GaveUp,
    /// A violation stopped the run.
    Aborted,
}

/// The kinds of mistake that the referee catches firmware making.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ViolationKind {
    /// It panicked, raised an exception or returned an error.
    FirmwareFault,
    /// It never found the human's stone, or replied without having seen it.
    MissedStone,
    /// It played on after a five or a foul.
    MissedFive,
    /// It asked for a move when none was left.
    MissedDraw,
    /// It claimed a result, with no five and room on the board.
    FalseFive,
    /// The program ended, or the matrix left the game, before the game was over.
    EarlyEnd,
    /// It dropped a ball on a stone.
    OccupiedCell,
    /// It dropped a ball on a point that the rule forbids. Only Renju has them.
    Foul,
    /// Its ball came to rest in no cell, or not in the cell that it announced.
    Misdrop,
    /// It was due to move, but handed the turn back without playing a ball.
    NoBall,
    /// It played no ball, because it had left the vane out of position.
    VanePosition,
    /// It played a second ball, or when it was not its move.
    ExtraBall,
    /// The matrix shows a disc where none may be played.
    IllegalMove,
    /// The matrix shows the wrong discs flipped for the move.
    WrongFlip,
    /// The matrix shows something other than the game.
    WrongPicture,
    /// The human's move was played, though nobody pressed SET.
    PlayedForHuman,
    /// SET on a legal move did nothing.
    RefusedMove,
    /// The hints are not the legal moves.
    WrongHints,
    /// The cursor moves in another direction than the one that was pressed.
    WrongCursor,
    /// The matrix announces the wrong winner. The game keeps its outcome.
    WrongResult,
    /// A press did nothing, and the same press worked when it was repeated. The run goes on.
    LostPress,
    /// One press moved the cursor twice or more. The run goes on.
    DoubledPress,
    /// The game went black while the scan ran on. The run goes on if the game comes back.
    Blackout,
    /// A button's pin has no pull-up, so it reads noise while the button is open.
    FloatingInput,
    /// It drove an axis into its end stop. The run goes on.
    EndStop,
    /// The carriage was too near the stones when the human came to move. The run goes on.
    InTheWay,
    /// It made no progress within the limit.
    Timeout,
}

impl ViolationKind {
    /// Whether it ends the run.
    pub fn aborts(self) -> bool {
        use ViolationKind::*;
        !matches!(self, EndStop | InTheWay | WrongResult | LostPress | DoubledPress | Blackout)
    }
}

/// Something that the firmware did wrong.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Violation {
    /// The kind of violation.
    pub kind: ViolationKind,
    /// The turn in which it happened.
    pub turn: u32,
    /// The time, in seconds from the start.
    pub time: f64,
    /// What happened, in words.
    pub message: String,
    /// The cells concerned, such as the taken one, the five, or the stone that was missed.
    pub cells: Vec<Cell>,
    /// What the referee knows of how it came about, a sentence at a time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<String>,
    /// The command or the wait at fault, if the firmware has source lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// The calls that led to that line, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<SourceLine>,
    /// Where each of the firmware's tasks was at that moment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stacks: Vec<TaskStack>,
}

impl Violation {
    /// Creates a violation of which nothing more is known.
    pub fn new(kind: ViolationKind, turn: u32, time: Instant, message: String) -> Self {
        let (cells, explanation, source, callers, stacks) = Default::default();
        Self {
            kind,
            turn,
            time: time.seconds(),
            message,
            cells,
            explanation,
            source,
            callers,
            stacks,
        }
    }
}

/// One turn of a game. In gomoku, a turn is the human's move and the robot's reply. In Othello it
/// is one move, and the computer counts as the `robot`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Turn {
    /// The turn's number. The human's first move is in turn 1.
    pub turn: u32,
    /// The human's stone; none if the button was pressed without one.
    pub human: Option<Cell>,
    /// The cell that the robot's ball fell on, even if it was occupied.
    pub robot: Option<Cell>,
    /// The column and row that the dropper was nearest to at the button press.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parked: Option<[i32; 2]>,
    /// In Othello, the side whose move it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disc: Option<Disc>,
    /// Seconds from the press until a reading showed the stone.
    pub scan_time: Option<f64>,
    /// Seconds from the press until the robot's ball landed. In Othello, the time of the move.
    pub turn_time: Option<f64>,
    /// The cells under the sensor at each reading, with immediate repeats merged.
    pub scan: Vec<ScanReading>,
}

/// One visit of the colour sensor to a cell.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScanReading {
    /// The cell that was really under the sensor.
    pub cell: Cell,
    /// The reading that showed the new stone, or else the one nearest to the cell's centre.
    pub colour: Colour,
    /// The first reading's time, in seconds from the start.
    pub time: f64,
}

/// A line that a UART has sent, or as much of one as came before a pause.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Printed {
    /// When it was complete, in seconds from the start.
    pub time: f64,
    /// The text, with any line break.
    pub text: String,
}

/// The time profile of one function or task of a program, over a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FunctionProfile {
    /// The name of the function or task.
    pub name: String,
    /// How often it was called or started.
    pub calls: u64,
    /// The total seconds from call to return, including waits, callees and other tasks' time
    /// slices.
    pub time: f64,
    /// Seconds spent on its own opcodes.
    pub own_time: f64,
}
