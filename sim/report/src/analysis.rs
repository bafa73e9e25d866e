//! What `analyze` found, as text and as JSON.

use std::{
    io::{self, Write},
    path::Path,
};

use anstyle::{AnsiColor, Style};
use boardbench_arena::{Position, SavedGame};
use boardbench_core::list;
use boardbench_games::{
    Cell,
    gomoku::{Foul, Rule, Stone, Vcf, Verdict},
};
use serde_json::{Value, json};

use super::terminal::WARN;

const FORBIDDEN: Style = AnsiColor::Red.on_default().bold();
const ATTACK: Style = AnsiColor::Green.on_default().bold();

/// A position, and what was found in it.
pub struct Analysis<'a> {
    /// The file that the game is from, if any.
    pub file: Option<&'a Path>,
    /// The number of the game in its file, from 1.
    pub number: usize,
    /// The game as it was read.
    pub game: SavedGame,
    /// What chose the rule.
    pub rule_source: RuleSource,
    /// The position that was analysed.
    pub position: Position,
    /// The result of the VCF search, which is not run once the game is over.
    pub vcf: Option<Vcf>,
    /// The limit of that search.
    pub nodes: u32,
}

/// What chose the rule of an analysis.
#[derive(Clone, Copy)]
pub enum RuleSource {
    /// `--rule`.
    Flag,
    /// The game's file.
    File,
    /// Neither.
    Default,
}

/// A side's name on the command line.
pub fn side_name(side: Stone) -> &'static str {
    if side == Stone::Black { "black" } else { "white" }
}

impl Analysis<'_> {
    /// Returns the analysis as JSON.
    pub fn json(&self) -> Value {
        let Self { game, position, .. } = self;
        let (ending, foul) = match position.verdict {
            Some(Verdict::Five(_)) => (Some("five"), None),
            Some(Verdict::Foul(foul)) => (Some("foul"), Some(foul)),
            Some(Verdict::Draw) => (Some("draw"), None),
            None => (None, None),
        };
        let forbidden = position.forbidden();
        let kinds = forbidden.iter().map(|(cell, foul)| (cell.to_string(), json!(foul)));
        json!({
            "format": 1,
            "version": env!("CARGO_PKG_VERSION"),
            "winner": position.verdict.and_then(Verdict::winner),
            "forbidden": forbidden.iter().map(|(cell, _)| cell).collect::<Vec<_>>(),
            "vcf": self.line(),
            "vcf_search": self.vcf.as_ref().map(|vcf| match vcf {
                Vcf::Shortest(_) => "shortest",
                Vcf::Found(_) => "found",
                Vcf::None => "none",
                Vcf::Unknown => "unknown",
            }),
            "forbidden_kinds": kinds.collect::<Value>(),
            "ending": ending,
            "foul": foul,
            "winning_row": position.winning_row(),
            "to_move": position.verdict.is_none().then_some(position.to_move),
            "rule": position.board.rule(),
            "rule_source": match self.rule_source {
                RuleSource::Flag => "flag",
                RuleSource::File => "file",
                RuleSource::Default => "default",
            },
            "size": game.size,
            "moves": position.moves,
            "game": self.number,
            "games": game.games_in_file,
            "players": { "black": game.players[0], "white": game.players[1] },
            "stated_result": game.result,
            "warnings": position.warnings,
        })
    }

    /// Writes the board, and what was found.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let forbidden = self.position.forbidden();
        self.write_board(out, &forbidden)?;
        let is_renju = self.position.board.rule() == Rule::Renju;
        let fouls = list(forbidden.iter().map(|(cell, foul)| format!("{cell} ({foul})")), ", ");
        let rows = [
            ("game", self.file.map(|path| self.heading(path))),
            ("rule", Some(self.rule())),
            ("result", Some(self.result())),
            ("forbidden", is_renju.then_some(fouls)),
            ("VCF", self.vcf.as_ref().map(|vcf| self.vcf(vcf))),
        ];
        for (label, text) in rows {
            if let Some(text) = text {
                writeln!(out, "{label:11}{text}")?;
            }
        }
        let mut warnings = self.position.warnings.iter();
        warnings.try_for_each(|warning| writeln!(out, "{WARN}warning:{WARN:#} {warning}"))
    }

    fn line(&self) -> Option<&[Cell]> {
        match self.vcf.as_ref()? {
            Vcf::Shortest(line) | Vcf::Found(line) => Some(line),
            Vcf::None | Vcf::Unknown => None,
        }
    }

    /// Writes the board with row 1 at the bottom, and the last move in brackets.
    fn write_board(&self, out: &mut dyn Write, forbidden: &[(Cell, Foul)]) -> io::Result<()> {
        let (board, line) = (&self.position.board, self.line().unwrap_or_default());
        let (size, last) = (i32::from(board.size()), self.position.moves.last().copied().flatten());
        for y in (1..=size).rev() {
            let mut row = format!("{y:2} ");
            for cell in (1..=size).filter_map(|x| board.cell(x, y)) {
                let mark =
                    board.get(cell).map(|stone| if stone == Stone::Black { 'X' } else { 'O' });
                row += &match (mark, line.iter().position(|&other| other == cell)) {
                    (Some(mark), _) if last == Some(cell) => format!("[{mark}]"),
                    (Some(mark), _) => format!(" {mark} "),
                    (None, Some(index)) => {
                        let style = if index % 2 == 0 { ATTACK } else { Style::new() };
                        format!("{style}{:>2}{style:#} ", index + 1)
                    }
                    _ if forbidden.iter().any(|&(other, _)| other == cell) => {
                        format!(" {FORBIDDEN}*{FORBIDDEN:#} ")
                    }
                    _ => " . ".to_owned(),
                };
            }
            writeln!(out, "{}", row.trim_end())?;
        }
        writeln!(out, "    {}\n", list(('a'..).take(size as usize), "  "))?;
        let keys = [
            Some("X Black, O White"),
            (!forbidden.is_empty()).then_some("* forbidden to Black"),
            (!line.is_empty()).then_some("numbers the VCF"),
        ];
        writeln!(out, "{}\n", list(keys.into_iter().flatten(), ", "))
    }

    fn heading(&self, path: &Path) -> String {
        let mut text = path.display().to_string();
        if self.game.games_in_file > 1 {
            text += &format!(", game {} of {}", self.number, self.game.games_in_file);
        }
        for (side, name) in [Stone::Black, Stone::White].iter().zip(&self.game.players) {
            text.extend(name.iter().map(|name| format!("; {side}: {name}")));
        }
        text.extend(self.game.result.iter().map(|result| format!("; its stated result: {result}")));
        text
    }

    fn rule(&self) -> String {
        let (board, stated) = (&self.position.board, self.game.rule_text.as_ref());
        let why = match (self.rule_source, stated) {
            (RuleSource::Flag, Some(text)) if self.game.rule != Some(board.rule()) => {
                format!("from --rule, in place of the file's {text}")
            }
            (RuleSource::Flag, _) => "from --rule".to_owned(),
            (RuleSource::File, Some(text)) => format!("from the file's {text}"),
            (_, Some(text)) => format!("by default: the file's {text} is no rule that is known"),
            (_, None) if self.file.is_some() => "by default: the file states none".to_owned(),
            (_, None) => "by default".to_owned(),
        };
        format!("{} on {size}x{size}, {why}", board.rule(), size = board.size())
    }

    fn result(&self) -> String {
        let position = &self.position;
        let last = position.moves.last().copied().flatten();
        let text = match position.verdict {
            None => format!("no winner, and {} is to move", position.to_move),
            Some(Verdict::Draw) if position.board.is_full() => {
                "a draw: the board is full".to_owned()
            }
            Some(Verdict::Draw) => "a draw: Black has only forbidden points left".to_owned(),
            Some(Verdict::Five(side)) => {
                format!(
                    "{side} wins with {}",
                    list(position.winning_row().unwrap_or_default(), " ")
                )
            }
            Some(Verdict::Foul(foul)) => match last.map(|cell| (cell, position.board.get(cell))) {
                Some((cell, Some(Stone::Black))) => {
                    format!("White wins by Black's foul, the {foul} on {cell}")
                }
                _ if position.board.legal_cells(Stone::Black).next().is_none() => {
                    format!("White wins: Black has only a forbidden {foul} left to block a four")
                }
                _ => format!("White wins by Black's {foul}"),
            },
        };
        match position.moves.len() {
            0 => text,
            moves => format!("after move {moves}, {text}"),
        }
    }

    fn vcf(&self, vcf: &Vcf) -> String {
        let side = self.position.to_move;
        let spent = format!("the search stopped at --nodes {}", self.nodes);
        let win = |line: &[Cell]| {
            let means = match line.len().div_ceil(2) {
                1 if self.position.board.makes_five(line[0], side) => "a five".to_owned(),
                1 => "1 four".to_owned(),
                fours => format!("{fours} fours"),
            };
            format!("{side} wins with {means}: {}", list(line, " "))
        };
        match vcf {
            Vcf::Shortest(line) => win(line),
            Vcf::Found(line) => format!("{}; there may be a shorter one, as {spent}", win(line)),
            Vcf::None => format!("{side} has none"),
            Vcf::Unknown => format!("not known for {side}, as {spent}"),
        }
    }
}
