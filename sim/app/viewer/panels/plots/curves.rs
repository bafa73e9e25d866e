//! The curves that are in view. They are kept from frame to frame, since unpacking a long span of a
//! recording takes much longer than a frame.

use std::{collections::BTreeMap, ops::Range};

use boardbench_core::Recording;
use boardbench_hal::Instant;

use super::charts::Signal;

const PIECE_NANOS: u64 = 8_000_000_000;

#[derive(Default)]
pub(super) struct Curves {
    /// The run that they are of, and where it then ended.
    source: (u64, Instant),
    /// The vertices of each signal in each piece of time.
    pieces: BTreeMap<(u64, Signal), Vec<[f64; 2]>>,
}

impl Curves {
    /// Makes it hold these signals over this span.
    pub(super) fn load(
        &mut self,
        recording: &Recording,
        generation: u64,
        signals: &[&Signal],
        span: Range<Instant>,
    ) {
        let end = recording.summary().end;
        let (last_generation, last_end) = std::mem::replace(&mut self.source, (generation, end));
        let wanted = span.start.nanos() / PIECE_NANOS..=span.end.min(end).nanos() / PIECE_NANOS;
        self.pieces.retain(|(piece, signal), _| {
            let is_whole = end == last_end || (piece + 1) * PIECE_NANOS < last_end.nanos();
            generation == last_generation
                && is_whole
                && wanted.contains(piece)
                && signals.contains(&signal)
        });
        for piece in wanted {
            let [from, to] =
                [piece, piece + 1].map(|n| Instant::from_nanos(n * PIECE_NANOS).min(end));
            for &signal in signals {
                self.pieces
                    .entry((piece, signal.clone()))
                    .or_insert_with(|| signal.vertices(recording, from..to));
            }
        }
    }

    /// A signal's vertices in a span of seconds, thinned to the first, least, greatest and last in
    /// each of so many columns.
    pub(super) fn thinned(&self, signal: &Signal, span: Range<f64>, columns: f64) -> Vec<[f64; 2]> {
        let column =
            |[time, _]: &[f64; 2]| ((time - span.start) / (span.end - span.start) * columns) as i64;
        let mut points = Vec::new();
        for (_, piece) in self.pieces.iter().filter(|((_, other), _)| other == signal) {
            let first = piece.partition_point(|[time, _]| *time < span.start).saturating_sub(1);
            let last = piece.partition_point(|[time, _]| *time <= span.end);
            for group in
                piece[first..piece.len().min(last + 1)].chunk_by(|a, b| column(a) == column(b))
            {
                let by_value = |a: &usize, b: &usize| group[*a][1].total_cmp(&group[*b][1]);
                let extremes =
                    [(0..group.len()).min_by(by_value), (0..group.len()).max_by(by_value)];
                let mut kept: Vec<_> =
                    extremes.into_iter().flatten().chain([0, group.len() - 1]).collect();
                kept.sort_unstable();
                kept.dedup();
                points.extend(
                    kept.into_iter()
                        .map(|index| group[index])
                        .filter(|[_, value]| value.is_finite()),
                );
            }
        }
        points
    }
}
