//! Telling of the games that went wrong.

use boardbench_study::Measurement;

use super::{
    document::{Block, Document, Tone},
    figures::CUT_SHORT,
};
use crate::report::{Repeat, counted};

pub(super) fn cut_short_note<'a>(
    document: &mut Document,
    measured: impl Iterator<Item = &'a Measurement>,
) {
    let measured = Vec::from_iter(measured);
    let gave_up = measured.iter().map(|one| one.gave_up).sum();
    if gave_up > 0 {
        let games = counted(gave_up, "game");
        document
            .say(Tone::Remark, format!("In {games} the firmware gave up, as the scenario allows."));
    }
    if measured.iter().any(|one| !one.cut_short.is_empty()) {
        document.say(
            Tone::Remark,
            format!(
                "{CUT_SHORT} Some games got less far than the original's, which flatters a figure. \
             Differences leave those seeds out."
            ),
        );
    }
}

/// For each of the first so many that went wrong, what did, and the command that repeats it.
pub(super) fn accounts<'a>(
    document: &mut Document,
    (scenario, changes): (&str, &[String]),
    all: impl Iterator<Item = (String, &'a Measurement)>,
    most: usize,
) {
    let accounts = all.filter_map(|(name, measured)| {
        let (seeds, verb) = match measured.failures.as_slice() {
            [] => (measured.cut_short.as_slice(), "cut short"),
            failures => (failures, "failed"),
        };
        let (first, count) = (seeds.first()?, counted(seeds.len(), "seed"));
        let changes = [changes, &measured.changes].concat();
        Some((
            format!("{name}: {count} {verb}; on seed {}, {}", first.seed, first.cause),
            Repeat { changes, ..Repeat::default() }.seed(scenario, first.seed),
        ))
    });
    let accounts = Vec::from_iter(accounts);
    if !accounts.is_empty() {
        document.add(Block::Heading("Seeds that went wrong".to_owned()));
    }
    for (account, command) in accounts.iter().take(most) {
        document.say(Tone::Plain, account);
        document.add(Block::Code(vec![command.clone()]));
    }
    if accounts.len() > most {
        let more = accounts.len() - most;
        document.say(Tone::About, format!("And {more} more; --json lists every seed."));
    }
}
