//! The engine's end: one of ours, answering a manager.

use std::{
    io::{self, Read, Write},
    time::Duration,
};

use boardbench_games::gomoku::{Board, Stone};

use super::{
    error::CommandError,
    inbox::Inbox,
    limited_engine::LimitedEngine,
    position::{Owner, Position},
    wire,
};
use crate::{BuiltIn, shapes, turns};

/// Plays as `engine` until `END` or the end of the input. `clock` returns the time since some fixed
/// instant.
///
/// A thread is left waiting on `input`, if that stays open.
pub fn serve(
    engine: BuiltIn,
    seed: u64,
    input: impl Read + Send + 'static,
    mut output: impl Write,
    clock: &dyn Fn() -> Duration,
) -> io::Result<()> {
    let inbox = &Inbox::new(input)?;
    let engine = LimitedEngine::new(engine, seed, clock, inbox);
    let mut server = Server { inbox, engine, position: None };
    while let Some(line) = inbox.next()? {
        let (command, argument) = wire::keyword(&line);
        let block = match &*command {
            "END" => break,
            "BOARD" | "YXBOARD" | "SWAP2BOARD" => match server.read_block()? {
                Some(block) => block,
                None => break,
            },
            _ => Vec::new(),
        };
        let answer = server.answer(&command, argument, &block);
        if let Some(answer) = answer.unwrap_or_else(|problem| Some(format!("ERROR {problem}"))) {
            writeln!(output, "{answer}")?;
            output.flush()?;
        }
    }
    Ok(())
}

struct Server<'a> {
    inbox: &'a Inbox,
    engine: LimitedEngine<'a>,
    position: Option<Position>,
}

impl Server<'_> {
    /// Reads the lines up to `DONE`. Returns `None` if `END` or the end of the input comes first.
    fn read_block(&mut self) -> io::Result<Option<Vec<String>>> {
        let mut block = Vec::new();
        while let Some(line) = self.inbox.next()? {
            match wire::keyword(&line) {
                (word, _) if word == "DONE" => return Ok(Some(block)),
                (word, _) if word == "END" => break,
                (word, setting) if word == "INFO" => self.set_info(setting),
                // One more than a board holds is enough to be refused.
                _ if block.len() <= Board::MAX_CELLS => block.push(line),
                _ => {}
            }
        }
        Ok(None)
    }

    fn set_info(&mut self, setting: &str) {
        let (key, value) = wire::keyword(setting);
        self.engine.limits.set(&key, value);
    }

    /// Carries out a command and returns its answer, if any. A command that fails changes nothing.
    fn answer(
        &mut self,
        command: &str,
        argument: &str,
        block: &[String],
    ) -> Result<Option<String>, CommandError> {
        let current = self.position.clone().ok_or(CommandError::NoBoard);
        let (position, answer) = match command {
            "INFO" => {
                self.set_info(argument);
                return Ok(None);
            }
            "YXSTOP" | "STOP" => return Ok(None),
            "ABOUT" => return Ok(Some(self.about())),
            "START" => self.start(Position::new(argument)?),
            "RECTSTART" => match wire::numbers(argument) {
                Some([width, height]) if width == height => {
                    self.start(Position::new(&width.to_string())?)
                }
                _ => return Err(CommandError::NotSquare(argument.to_owned())),
            },
            "RESTART" => self.start(current?.cleared()),
            "BEGIN" => self.reply(current?)?,
            "TURN" => {
                let mut position = current?;
                position.put(position.cell(argument)?, Owner::Opponent)?;
                self.reply(position)?
            }
            "BOARD" | "YXBOARD" => {
                let mut position = current?.cleared();
                for line in block {
                    position.put_line(line)?;
                }
                if command == "BOARD" { self.reply(position)? } else { (position, None) }
            }
            "SWAP2BOARD" => self.swap2(current?.cleared(), block)?,
            "PLAY" => {
                let mut position = current?;
                let cell = position.cell(argument)?;
                position.put(cell, Owner::Engine)?;
                (position, Some(wire::point(cell)))
            }
            "TAKEBACK" => {
                let mut position = current?;
                position.take_back(argument)?;
                (position, Some("OK".to_owned()))
            }
            "YXSHOWFORBID" => {
                let fouls = current?.fouls(self.engine.limits.rule).into_iter();
                let points = fouls.map(|cell| format!("{:02}{:02}", cell.x() - 1, cell.y() - 1));
                return Ok(Some(format!("FORBID {}.", points.collect::<String>())));
            }
            _ => return Ok(Some(format!("UNKNOWN command {command:?}"))),
        };
        self.position = Some(position);
        Ok(answer)
    }

    fn about(&self) -> String {
        let (name, version) = (self.engine.settings.kind.name(), env!("CARGO_PKG_VERSION"));
        format!(r#"name="boardbench-{name}", version="{version}", author="boardbench""#)
    }

    fn start(&mut self, position: Position) -> (Position, Option<String>) {
        self.engine.new_game();
        (position, Some("OK".to_owned()))
    }

    fn reply(
        &mut self,
        mut position: Position,
    ) -> Result<(Position, Option<String>), CommandError> {
        self.engine.limits.check()?;
        let (board, side) = position.to_move(self.engine.limits.rule);
        let cell = self.engine.choose(&board, side).ok_or(CommandError::FullBoard)?;
        position.put(cell, Owner::Engine)?;
        Ok((position, Some(wire::point(cell))))
    }

    /// Opens with three stones; after three or five, takes Black if Black wins a quick trial game.
    fn swap2(
        &mut self,
        mut position: Position,
        block: &[String],
    ) -> Result<(Position, Option<String>), CommandError> {
        self.engine.limits.check()?;
        let (mut board, _) = position.to_move(self.engine.limits.rule);
        let stones = match block.len() {
            0 => shapes::random(&board, 3, self.engine.seed).swap_remove(0),
            3 | 5 => block.iter().map(|point| position.cell(point)).collect::<Result<_, _>>()?,
            count => return Err(CommandError::BadSwapStones(count)),
        };
        let sides = stones.iter().copied().zip(turns::sides());
        for (cell, side) in sides.clone() {
            board.set(cell, Some(side));
        }
        let reply = if block.is_empty() { None } else { self.engine.choose_unless_lost(&board) };
        let own = if reply.is_some() { Stone::White } else { Stone::Black };
        for (cell, side) in sides.chain(reply.zip(Some(own))) {
            position.put(cell, if side == own { Owner::Engine } else { Owner::Opponent })?;
        }
        let answer = match reply {
            Some(cell) => wire::point(cell),
            None if block.is_empty() => {
                stones.into_iter().map(wire::point).collect::<Vec<_>>().join(" ")
            }
            None => "SWAP".to_owned(),
        };
        Ok((position, Some(answer)))
    }
}
