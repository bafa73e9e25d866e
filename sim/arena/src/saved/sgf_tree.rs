//! SGF's syntax: games, variations, nodes and properties.
//!
//! It builds no tree, so nesting costs no stack. The `sgf-parse` crate builds one, reads a damaged
//! move as a part of the next property's name, and gives no line for an error.

use super::{Cause, GameError, error::printable};

/// One value of a property. A property with several comes as several of these.
pub(super) struct Property<'a> {
    pub name: &'a str,
    /// The value, with its escapes still in it.
    pub value: &'a str,
    /// Whether it is the property's first value.
    pub is_first: bool,
    pub line: usize,
}

pub(super) fn starts_game(text: &str) -> bool {
    text.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

/// A name may start with digits, as a Renju server's `5A` does. Before `B` or `W` they would hide a
/// move.
fn starts_property(text: &str) -> bool {
    let name = &text[..text.bytes().take_while(u8::is_ascii_alphanumeric).count()];
    let letters = name.trim_start_matches(|c: char| c.is_ascii_digit());
    !letters.is_empty() && (letters == name || !["B", "W", "b", "w"].contains(&letters))
}

/// Calls `visit` for each property on the main line of game `wanted`, checks the syntax of the
/// rest, and returns the number of games.
pub(super) fn walk<'a>(
    text: &'a str,
    wanted: usize,
    mut visit: impl FnMut(Property<'a>) -> Result<(), GameError>,
) -> Result<usize, GameError> {
    let (mut cursor, mut games) = (Cursor { rest: text, line: 1 }, 0);
    while cursor.find_game()? {
        games += 1;
        cursor.game(|property| if games == wanted { visit(property) } else { Ok(()) })?;
    }
    Ok(games)
}

struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.take(self.rest.len() - self.rest.trim_start().len());
        self.rest.chars().next()
    }

    fn unexpected(&self, wanted: &str) -> GameError {
        let found = self.rest.lines().next().unwrap_or_default().chars().take(12);
        let found = printable(&found.collect::<String>());
        let cause = if found.is_empty() {
            Cause::CutOff
        } else {
            Cause::Unexpected { wanted: wanted.to_owned(), found }
        };
        GameError::from(cause).on_line(self.line)
    }

    /// Skips to the next game, past any text such as an email's. A move outside a game is an error.
    fn find_game(&mut self) -> Result<bool, GameError> {
        while let Some(at) = self.rest.find(['(', ';']) {
            self.take(at);
            if starts_game(self.rest) {
                return Ok(true);
            }
            let after = self.rest[1..].trim_start();
            if after.starts_with("B[") || after.starts_with("W[") {
                return Err(self.unexpected("`(;` to start a game"));
            }
            self.take(1);
        }
        Ok(false)
    }

    fn game(
        &mut self,
        mut visit: impl FnMut(Property<'a>) -> Result<(), GameError>,
    ) -> Result<(), GameError> {
        // The main line takes each first variation, so it is all that comes before the first `)`.
        let (mut depth, mut is_main_line, mut last) = (0_usize, true, ' ');
        loop {
            match (last, self.peek()) {
                (_, Some('(')) => depth += 1,
                (_, Some(')')) => (depth, is_main_line) = (depth - 1, false),
                (')', _) => return Err(self.unexpected("`(` or `)` after a variation")),
                (_, Some(';')) => {}
                (';', Some(_)) if starts_property(self.rest) => {
                    self.property(|property| if is_main_line { visit(property) } else { Ok(()) })?;
                    continue;
                }
                (';', _) => return Err(self.unexpected("a property such as B[hh]")),
                _ => return Err(self.unexpected("`;` to start a node")),
            }
            last = char::from(self.take(1).as_bytes()[0]);
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn property(
        &mut self,
        mut visit: impl FnMut(Property<'a>) -> Result<(), GameError>,
    ) -> Result<(), GameError> {
        let name = self.take(self.rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
        let mut is_first = true;
        while self.peek() == Some('[') {
            let (line, mut is_escaped) = (self.line, false);
            let end = self.rest.bytes().position(|byte| {
                let closes = byte == b']' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            });
            let unclosed = || GameError::from(Cause::UnclosedValue(printable(name)));
            let end = end.ok_or_else(|| unclosed().on_line(line))?;
            let value = &self.take(end + 1)[1..end];
            visit(Property { name, value, is_first, line })?;
            is_first = false;
        }
        if is_first {
            Err(self.unexpected(&format!("`[` after `{}`", printable(name))))
        } else {
            Ok(())
        }
    }
}
