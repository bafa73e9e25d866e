//! What the programs tell the human.

use core::fmt;

use boardbench_games::{
    Cell,
    gomoku::{Stone, Verdict},
};
use boardbench_hal::{
    Note,
    nxt::{Backend, Error, Nxt, SCREEN_COLUMNS, Sound, SystemSound},
};

pub(super) const STATUS_LINE: u8 = 0;
const ROBOT_LINE: u8 = 2;
const HUMAN_LINE: u8 = 3;
/// The line for anything that needs the human's attention.
pub(super) const NOTICE_LINE: u8 = 5;

pub(super) fn line(text: impl fmt::Display) -> heapless::String<SCREEN_COLUMNS> {
    heapless::format!(SCREEN_COLUMNS; "{text}").expect("every message fits a line")
}

pub(super) async fn beep(nxt: &Nxt<impl Backend>, sound: SystemSound) -> Result<(), Error> {
    nxt.play(Sound::System(sound)).await
}

pub(super) async fn ask_for_a_move(nxt: &Nxt<impl Backend>) -> Result<(), Error> {
    nxt.show(STATUS_LINE, "Your move").await?;
    beep(nxt, SystemSound::ShortBlip).await
}

pub(super) async fn show_robots_move(nxt: &Nxt<impl Backend>, cell: Cell) -> Result<(), Error> {
    nxt.show(ROBOT_LINE, &line(format_args!("Me:  {cell}"))).await
}

pub(super) async fn show_humans_move(nxt: &Nxt<impl Backend>, cell: Cell) -> Result<(), Error> {
    nxt.show(HUMAN_LINE, &line(format_args!("You: {cell}"))).await
}

pub(super) async fn announce(
    nxt: &Nxt<impl Backend>,
    verdict: Verdict,
    robot: Stone,
) -> Result<(), Error> {
    let status = match verdict.winner() {
        Some(winner) if winner == robot => "I win",
        Some(_) => "You win",
        None => "A draw",
    };
    nxt.show(STATUS_LINE, status).await?;
    beep(nxt, SystemSound::DownwardTones).await
}

pub(super) async fn give_up(nxt: &Nxt<impl Backend>, reason: &str) -> Result<(), Error> {
    nxt.show(STATUS_LINE, reason).await?;
    beep(nxt, SystemSound::Exception).await?;
    nxt.note(Note::GaveUp(reason)).await
}
