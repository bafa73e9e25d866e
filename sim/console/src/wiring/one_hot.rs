//! Recognising a pin map that mistakes rows for a decoder's address, or the reverse, or inverts them.

use std::{ops::Range, time::Duration};

use boardbench_config::{Node, ScenarioError};
use boardbench_hal::Instant;

use crate::pins::{self, Driver, Step};

/// How long the program may take to start its scan.
const PATIENCE: Duration = Duration::from_secs(3);
const SLICE: Duration = Duration::from_millis(20);
/// Enough changes of the address for several frames.
const CHANGES: usize = 48;

/// Runs the start of a program, and returns the first changes of a group of lines.
fn first_changes(mut program: Box<dyn Driver>, lines: Range<u8>) -> Vec<(Instant, u8)> {
    let (mut changes, mut writes) = (Vec::<(Instant, u8)>::new(), Vec::new());
    while changes.len() < CHANGES && program.next_due() < Instant::START + PATIENCE {
        writes.clear();
        if let Step::ProgramEnded(_) | Step::TraceEnded =
            program.step(0, program.next_due() + SLICE, &mut writes)
        {
            break;
        }
        changes.extend(writes.iter().map(|&(time, pins)| (time, pins.group(lines.clone()))));
        changes.dedup_by_key(|&mut (_, levels)| levels);
    }
    changes
}

/// Runs the start of a program, and returns a warning if its rows look inverted or count in binary.
/// Neither is an error, because a scan by columns could be drawing just that pattern.
pub(crate) fn check_rows(program: Box<dyn Driver>) -> Option<String> {
    let changes = first_changes(program, pins::ROWS);
    let visits =
        || changes.windows(2).skip(CHANGES / 4).map(|pair| (pair[1].0 - pair[0].0, pair[0].1));
    // Lines that change one at a time pass briefly through other values.
    let brief = visits().map(|(length, _)| length).max()? / 8;
    let rows: Vec<u8> =
        visits().filter(|&(length, _)| length > brief).map(|(_, rows)| rows).collect();
    let moving = rows.windows(2).fold(0, |moving, pair| moving | (pair[0] ^ pair[1]));
    if moving == u8::MAX && rows.iter().all(|rows| rows.count_ones() >= 7) {
        let warning = "seven of the eight `rows` are active at a time; if the program means to \
                       light only the other one, add or remove the `!` before them";
        return Some(warning.to_owned());
    }
    let number = |rows: u8| {
        let lines = (0..8).rev().filter(|line| moving >> line & 1 == 1);
        lines.fold(0, |number, line| number << 1 | rows >> line & 1)
    };
    let counts_by =
        |step| rows.windows(2).all(|pair| (number(pair[0]) + step) % 8 == number(pair[1]));
    (rows.len() > 8 && moving.count_ones() == 3 && (counts_by(1) || counts_by(7))).then(|| {
        "three of the `rows` count in binary and the others never change, so they look like a \
         decoder's inputs; if they are, give those three as `address`"
            .to_owned()
    })
}

/// Runs the start of a program, and refuses `table` if the address lines are one-hot.
pub(crate) fn check_address(program: Box<dyn Driver>, table: &Node) -> Result<(), ScenarioError> {
    let changes = first_changes(program, pins::ADDRESS);
    // The first changes may be the program setting its ports up.
    let mut spent = [Duration::ZERO; 8];
    for pair in changes.windows(2).skip(CHANGES / 4) {
        spent[usize::from(pair[0].1)] += pair[1].0 - pair[0].0;
    }
    // Each of the three rows has its turn, and then the other five leave all three lines idle.
    let is_one_hot = |idle: usize| {
        let [lone, several] = [&[1, 2, 4][..], &[3, 5, 6, 7]]
            .map(|lines| lines.iter().map(move |lines| spent[lines ^ idle]));
        let turn = lone.min().unwrap_or_default();
        several.sum::<Duration>() * 8 < turn && spent[idle] > 3 * turn
    };
    if is_one_hot(0) || is_one_hot(7) {
        let polarity = if is_one_hot(0) { "" } else { ", each with `!` since they are active low" };
        return Err(table.error(format!(
            "the `address` lines are active one at a time, so they are rows and not a decoder's inputs; \
             give all eight as `rows`{polarity}"
        )));
    }
    Ok(())
}
