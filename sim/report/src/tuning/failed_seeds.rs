//! Reports the games that failed or were cut short.

use boardbench_study::Measurement;

use super::{
    document::{Block, Document, Tone},
    format::CUT_SHORT,
};
use crate::{RepeatCommand, counted};

pub(super) fn cut_short_note<'a>(
    document: &mut Document,
    measured: impl Iterator<Item = &'a Measurement>,
) {
    let measured: Vec<_> = measured.collect();
    let gave_up = measured.iter().map(|point| point.gave_up).sum();
    if gave_up > 0 {
        let games = counted(gave_up, "game");
        document.paragraph(
            Tone::Remark,
            format!("In {games} the firmware gave up, as the scenario allows."),
        );
    }
    if measured.iter().any(|point| !point.cut_short.is_empty()) {
        document.paragraph(
            Tone::Remark,
            format!(
                "{CUT_SHORT} Some games got less far than the original's, which flatters a figure. \
             Differences leave those seeds out."
            ),
        );
    }
}

/// Describes the first `limit` measurements that had such games, each with a command that repeats
/// one.
pub(super) fn add_details<'a>(
    document: &mut Document,
    (scenario, changes): (&str, &[String]),
    all: impl Iterator<Item = (String, &'a Measurement)>,
    limit: usize,
) {
    let descriptions = all.filter_map(|(name, measured)| {
        let (seeds, verb) = match measured.failures.as_slice() {
            [] => (measured.cut_short.as_slice(), "cut short"),
            failures => (failures, "failed"),
        };
        let (first, count) = (seeds.first()?, counted(seeds.len(), "seed"));
        let changes = [changes, &measured.changes].concat();
        Some((
            format!("{name}: {count} {verb}; on seed {}, {}", first.seed, first.cause),
            RepeatCommand { changes, ..RepeatCommand::default() }.seed(scenario, first.seed),
        ))
    });
    let descriptions: Vec<_> = descriptions.collect();
    if !descriptions.is_empty() {
        document.add(Block::Heading("Seeds that went wrong".to_owned()));
    }
    for (description, command) in descriptions.iter().take(limit) {
        document.paragraph(Tone::Plain, description);
        document.add(Block::Code(vec![command.clone()]));
    }
    if descriptions.len() > limit {
        let more = descriptions.len() - limit;
        document.paragraph(Tone::About, format!("And {more} more; --json lists every seed."));
    }
}
