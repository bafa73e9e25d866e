//! What the properties of an SGF game mean for gomoku.

use boardbench_games::{Cell, gomoku::Stone};

use super::{
    Cause, GameError, SavedGame, Step,
    error::printable,
    header::{read_size, rule_named},
    sgf_tree::{self, Property},
};

pub(super) fn read(text: &str, number: usize, size: Option<u8>) -> Result<SavedGame, GameError> {
    // The size decides what a point means, and may be written after the first of them.
    let mut stated = None;
    let games = sgf_tree::walk(text, number, |property| {
        if name(&property) == "SZ" && stated.is_none() {
            let game =
                read_size(property.value, ':').and_then(|own| SavedGame::empty(Some(own), size));
            stated = Some(game.map_err(|error| error.on_line(property.line))?);
        }
        Ok(())
    })?;
    if games == 0 {
        return Err(Cause::NoGame.into());
    }
    let mut game = stated.map_or_else(|| SavedGame::empty(None, size), Ok)?;
    game.games_in_file = games;
    sgf_tree::walk(text, number, |property| {
        apply(&mut game, &property).map_err(|error| error.on_line(property.line))
    })?;
    Ok(game)
}

/// Returns a property's short name. Old files spell names out, as in `AddBlack`, and only the
/// capitals count.
fn name(property: &Property<'_>) -> String {
    match property.name.replace(|c: char| c.is_ascii_lowercase(), "") {
        capitals if capitals.is_empty() => property.name.to_ascii_uppercase(),
        capitals => capitals,
    }
}

fn apply(game: &mut SavedGame, property: &Property<'_>) -> Result<(), GameError> {
    let (name, value) = (name(property), property.value.trim());

    match name.as_str() {
        "B" | "W" if !property.is_first => {
            return Err(Cause::SecondPoint { name, value: printable(value) }.into());
        }
        "B" => play(game, Stone::Black, value)?,
        "W" => play(game, Stone::White, value)?,
        "AB" => set_up(game, Some(Stone::Black), value)?,
        "AW" => set_up(game, Some(Stone::White), value)?,
        "AE" => set_up(game, None, value)?,
        "PL" => match value {
            "B" | "b" | "1" => game.push(Step::ToMove(Stone::Black))?,
            "W" | "w" | "2" => game.push(Step::ToMove(Stone::White))?,
            _ => return Err(Cause::BadSide(printable(value)).into()),
        },
        // Go editors, which write 1, are widely used for Renju.
        "GM" if !["4", "1", ""].contains(&value) => {
            return Err(Cause::OtherGame(printable(value)).into());
        }
        "RU" => {
            game.rule = rule_named(value);
            game.rule_text = text(value).map(|text| format!("RU[{text}]"));
        }
        "PB" => game.players[0] = text(value),
        "PW" => game.players[1] = text(value),
        "RE" => game.result = text(value),
        _ => {}
    }
    Ok(())
}

fn play(game: &mut SavedGame, side: Stone, value: &str) -> Result<(), GameError> {
    let is_pass = value.is_empty() || (value.eq_ignore_ascii_case("tt") && game.size < 20);
    let cell = if is_pass { None } else { Some(point(value, game.size)?) };
    game.push(Step::Move(side, cell))
}

/// Sets up a point, or a rectangle such as `aa:cc`.
fn set_up(game: &mut SavedGame, stone: Option<Stone>, value: &str) -> Result<(), GameError> {
    if value.is_empty() {
        return Ok(());
    }
    let (from, to) = value.split_once(':').unwrap_or((value, value));
    let (from, to) = (point(from, game.size)?, point(to, game.size)?);
    let span = |a: i32, b: i32| a.min(b)..=a.max(b);
    span(from.x(), to.x())
        .flat_map(|x| span(from.y(), to.y()).filter_map(move |y| Cell::new(x, y)))
        .try_for_each(|cell| game.push(Step::Setup(cell, stone)))
}

fn point(value: &str, size: u8) -> Result<Cell, GameError> {
    let &[x @ b'a'..=b'z', y @ b'a'..=b'z'] = value.to_ascii_lowercase().as_bytes() else {
        return Err(Cause::BadPoint(printable(value)).into());
    };
    let [x, y] = [x, y].map(|letter| i32::from(letter - b'a') + 1);
    // SGF counts rows from the top, and cells are named from the bottom.
    Cell::on_board(size, x, i32::from(size) + 1 - y)
        .ok_or_else(|| Cause::OffBoard { point: format!("[{}]", printable(value)), size }.into())
}

fn text(value: &str) -> Option<String> {
    let mut is_escaped = false;
    let plain: String = value
        .chars()
        .filter(|&c| {
            is_escaped = c == '\\' && !is_escaped;
            !is_escaped
        })
        .collect();
    Some(printable(&plain)).filter(|text| !text.is_empty())
}
