//! What a file says of its board and its rule.

use boardbench_games::gomoku::Rule;

use super::{Cause, GameError, error::printable};
use crate::protocol;

/// Parses a size: either `15`, or an equal width and height such as `15x15`.
pub(super) fn read_size(text: &str, separator: char) -> Result<u8, GameError> {
    let (width, height) = text.split_once(separator).unwrap_or((text, text));
    let size = width.trim().parse().ok().filter(|_| width.trim() == height.trim());
    size.ok_or_else(|| Cause::BadSize(printable(text)).into())
}

/// The rule that a league's name or an SGF `RU` stands for. Numbers are the Gomocup protocol's.
pub(super) fn rule_named(name: &str) -> Option<Rule> {
    const RENJU: [&str; 7] =
        ["renju", "rif", "yamaguchi", "soosyrv", "soosorv", "taraguchi", "tarannikov"];
    let name = name.trim().to_lowercase();
    let has =
        |words: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    match name.parse() {
        Ok(number) => protocol::numbered_rule(number).ok(),
        _ if has(&["caro"]) => None,
        _ if has(&RENJU) => Some(Rule::Renju),
        _ if has(&["standard"]) => Some(Rule::Standard),
        _ if has(&["freestyle", "free", "fastgame"]) => Some(Rule::Freestyle),
        _ => None,
    }
}
