//! The .psq files of Piskvork and Gomocup, and the older .rec files: a move on each line.

use boardbench_games::Cell;

use super::{
    Cause, GameError, SavedGame,
    error::printable,
    header::{read_size, rule_named},
};

const HEADER: &str = "piskvorky";
const REC_SIZE: u8 = 20;

/// A line's number, and its text.
type Line<'a> = (usize, &'a str);

pub(super) fn has_header(text: &str) -> bool {
    text.trim_start().get(..HEADER.len()).is_some_and(|word| word.eq_ignore_ascii_case(HEADER))
}

pub(super) fn read_psq(text: &str, size: Option<u8>) -> Result<SavedGame, GameError> {
    let mut lines = lines(text);
    let (number, header) = lines.next().unwrap_or_default();
    let stated = header[HEADER.len()..].split(',').next().unwrap_or_default().to_lowercase();
    let mut game = read_size(&stated, 'x')
        .and_then(|stated| SavedGame::empty(Some(stated), size))
        .map_err(|error| error.on_line(number))?;
    let trailer = read_moves(&mut game, lines, 1)?;
    if let Some(name) = trailer.iter().find_map(|line| league(line)) {
        game.rule = rule_named(name);
        game.rule_text = Some(format!("league {}", printable(name)));
        // Only Gomocup's judge, which names the league, is known to put Black first.
        if let [black, white, "-1", ..] = trailer[..] {
            game.players = [black, white].map(|name| Some(printable(name)));
        }
    }
    Ok(game)
}

pub(super) fn read_rec(text: &str, size: Option<u8>) -> Result<SavedGame, GameError> {
    let mut game = SavedGame::empty(None, size.or(Some(REC_SIZE)))?;
    let mut lines = lines(text).peekable();
    // A name may be blank, so a move is never taken for one.
    for _ in 0..2 {
        lines.next_if(|(_, line)| !resembles_move(line));
    }
    read_moves(&mut game, lines, 0)?;
    if game.steps.is_empty() {
        return Err(Cause::NoMoves.into());
    }
    Ok(game)
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Reads the moves, and returns the first lines of the trailer that follows them. `origin` is the
/// number of the first column and row.
fn read_moves<'a>(
    game: &mut SavedGame,
    lines: impl Iterator<Item = Line<'a>> + Clone,
    origin: i32,
) -> Result<Vec<&'a str>, GameError> {
    const TRAILER_LINES: usize = 4;
    let mut lines = lines.peekable();
    while let Some(&(number, line)) = lines.peek()
        && let Some(point) = point(line)
    {
        let [x, y] = point.map(|n| n.saturating_add(1 - origin));
        Cell::on_board(game.size, x, y)
            .ok_or_else(|| {
                let point = format!("{},{}", point[0], point[1]);
                GameError::from(Cause::OffBoard { point, size: game.size })
            })
            .and_then(|cell| game.play_next(cell))
            .map_err(|error| error.on_line(number))?;
        lines.next();
    }
    let trailer: Vec<_> = lines.clone().take(TRAILER_LINES).map(|(_, line)| line).collect();
    let Some((number, first)) = lines.next() else { return Ok(trailer) };
    let is_cut_off = trailer.len() == 1 && first.parse::<u8>().is_ok_and(|column| column > 0);
    let cause = match lines.find(|(_, line)| point(line).is_some()) {
        Some((later, _)) => Cause::GapInMoves { text: printable(first), later },
        None if is_cut_off || resembles_move(first) => Cause::DamagedMove(printable(first)),
        None => return Ok(trailer),
    };
    Err(GameError::from(cause).on_line(number))
}

/// Parses `x,y`, with or without a time.
fn point(line: &str) -> Option<[i32; 2]> {
    let mut fields = line.splitn(3, ',').map(str::trim);
    let point = [fields.next()?.parse().ok()?, fields.next()?.parse().ok()?];
    fields.all(|time| time.is_empty() || time.parse::<i64>().is_ok()).then_some(point)
}

/// Whether a line is a move, or more like a damaged one than like a name.
fn resembles_move(line: &str) -> bool {
    let is_number = |field: &&str| field.trim().parse::<i64>().is_ok();
    let starts_as_one = line.split_once(',').is_some_and(|(first, _)| is_number(&first));
    let separators: &[char] =
        if line.contains(char::is_alphabetic) { &[','] } else { &[',', ';', '.', ' ', '\t'] };
    league(line).is_none()
        && (starts_as_one || line.split(separators).filter(is_number).count() >= 2)
}

/// The name in a line such as `2,Freestyle1`, whose number is a result.
fn league(line: &str) -> Option<&str> {
    let (result, name) = line.split_once(',').map(|(result, name)| (result.trim(), name.trim()))?;
    let is_name = name.starts_with(char::is_alphabetic) && !name.contains(',');
    (["0", "1", "2"].contains(&result) && is_name).then_some(name)
}
