//! The `analyze` command.

use std::{fs::File, path::PathBuf};

use boardbench_arena::{BOARD_SIZES, GameError, Position, SavedGame, parse_cells};
use boardbench_games::{
    Cell,
    gomoku::{Budget, Rule, Slot, Stone, Vcf, shortest_vcf},
};
use boardbench_report::{self as report, Analysis, RuleSource};

use super::{Status, flags::named};
use crate::{
    error::{Error, Result},
    output::{Destination, Kind},
    print,
};

/// The size of the search's transposition table, which takes 16 MB.
const SLOTS: usize = 1 << 21;

const EXAMPLES: &str = "\
Exit status: 0 the position was judged, whatever it shows; 2 it could not be.

Examples:
  boardbench analyze final.psq
  boardbench analyze games.sgf --game 12 --at 30 --json -
  boardbench analyze --rule renju --black f8,g8,h6,h7 --white a1 --to-move black
  boardbench analyze --moves h8h9i8i9j8a1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub(crate) struct Args {
    /// A .psq, .rec or SGF file
    #[arg(conflicts_with_all = ["black", "white", "moves"])]
    file: Option<PathBuf>,
    /// What wins, and what Black may not play [default: the file's, or freestyle]
    #[arg(long, ignore_case = true, value_parser = named(Rule::ALL, Rule::name))]
    rule: Option<Rule>,
    /// Cells along each side [default: the file's, or 15]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(i64::from(*BOARD_SIZES.start())..=i64::from(*BOARD_SIZES.end())))]
    size: Option<u8>,
    /// Black's stones, such as f8,g8
    #[arg(long, value_name = "CELLS", value_parser = parse_cells)]
    black: Vec<Cells>,
    /// White's stones
    #[arg(long, value_name = "CELLS", value_parser = parse_cells)]
    white: Vec<Cells>,
    /// A game from Black's first move, such as h8i9g7
    #[arg(long, value_name = "CELLS", value_parser = parse_cells, conflicts_with_all = ["black", "white"])]
    moves: Option<Cells>,
    /// Whose VCF to look for [default: the side whose turn it is]
    #[arg(long, value_name = "SIDE", ignore_case = true, value_parser = named(&[Stone::Black, Stone::White], report::side_name))]
    to_move: Option<Stone>,
    /// Judge the position after this move [default: the last]
    #[arg(long, value_name = "N", conflicts_with_all = ["black", "white"])]
    at: Option<usize>,
    /// Which game of a file that has several, from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "file")]
    game: usize,
    /// The most moves that the VCF search may try
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..=200_000_000))]
    nodes: u32,
    /// Write the result as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// The value of one flag. Without this alias, clap would read `Vec<Cell>` as a repeated flag.
type Cells = Vec<Cell>;

pub(crate) fn run(args: &Args) -> Result<Status> {
    let game = read(args)?;
    let (rule, rule_source) = match (args.rule, game.rule) {
        (Some(rule), _) => (rule, RuleSource::Flag),
        (None, Some(rule)) => (rule, RuleSource::File),
        (None, None) => (Rule::default(), RuleSource::Default),
    };
    let mut position =
        Position::of(&game, rule, args.at).map_err(|error| with_file_name(args, error))?;
    let [json] = Destination::open_all([(Kind::ANALYSIS, &args.json)], &args.file)?;
    if let Some(side) = args.to_move.filter(|&side| side != position.to_move) {
        if !position.moves.is_empty() && position.verdict.is_none() {
            let warning =
                format!("it is {}'s turn, but --to-move gives {side} the move", side.other());
            position.warnings.push(warning);
        }
        position.to_move = side;
    }
    let vcf = position.verdict.is_none().then(|| search(&position, args.nodes));
    let analysis = Analysis {
        file: args.file.as_deref(),
        number: args.game,
        game,
        rule_source,
        position,
        vcf,
        nodes: args.nodes,
    };
    if !json.iter().any(Destination::is_stdout) {
        print::to_stdout(|out| analysis.write_text(out))?;
    }
    if let Some(destination) = json {
        destination.write(|out| writeln!(out, "{}", analysis.json()))?;
    }
    Ok(Status::Success)
}

fn read(args: &Args) -> Result<SavedGame> {
    let game = match (&args.file, &args.moves) {
        (Some(path), _) => {
            let unreadable = |source| Error::Read { path: path.clone(), source };
            SavedGame::read(File::open(path).map_err(unreadable)?, path, args.game, args.size)
        }
        (None, Some(moves)) => SavedGame::from_moves(args.size, moves),
        (None, None) => {
            SavedGame::from_stones(args.size, &args.black.concat(), &args.white.concat())
        }
    };
    game.map_err(|error| with_file_name(args, error))
}

/// Adds the file's name to an error, if the game came from a file.
fn with_file_name(args: &Args, source: GameError) -> Error {
    match &args.file {
        Some(path) => Error::GameFile { path: path.clone(), source },
        None => Error::Game(source),
    }
}

fn search(position: &Position, nodes: u32) -> Vcf {
    let mut memory = vec![Slot::default(); SLOTS];
    shortest_vcf(&position.board, position.to_move, &mut memory, Budget::nodes(nodes))
}
