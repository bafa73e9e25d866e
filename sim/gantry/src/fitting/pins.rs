//! Estimates the counts per cell and the pins' widths from where the switch closed and opened.

use std::collections::BTreeMap;

use boardbench_core::Axis;

use super::{Estimate, PinFit, error::Undetermined, log::Log, median, t_value};
use crate::machine::GantrySettings;

/// A contact or a gap that is shorter than this many counts is switch bounce.
const BOUNCE: f64 = 4.0;
/// The largest acceptable uncertainty of an edge, as a fraction of the pin's width.
const UNCERTAINTY_MAX: f64 = 0.5;

/// A change of the switch, somewhere between two samples.
#[derive(Clone, Copy)]
struct Edge {
    at: f64,
    uncertainty: f64,
    /// The direction of travel: 1 or -1.
    direction: f64,
    closes: bool,
}

#[derive(Clone, Copy)]
struct Contact {
    middle: f64,
    width: f64,
    /// The variance of the width that comes of sampling.
    noise: f64,
    direction: f64,
}

pub(super) fn fit(log: &Log, axis: Axis, base: &GantrySettings) -> Result<PinFit, Undetermined> {
    let contacts = contacts(&edges(log, axis));
    let pairs = contacts.windows(2).filter(|pair| pair[0].direction == pair[1].direction);
    let mut gaps: Vec<_> =
        pairs.map(|pair| (pair[1].middle - pair[0].middle) * pair[0].direction).collect();
    gaps.retain(|&gap| gap > BOUNCE);
    let typical = median(gaps.clone()).filter(|_| gaps.len() > 1);
    let typical = typical.ok_or(Undetermined::TooFewPins)?;
    // A missing pin makes a gap of two cells.
    let counts_per_cell = Estimate::of_mean(
        &gaps.iter().map(|gap| gap / (gap / typical).round().max(1.0)).collect::<Vec<_>>(),
    );
    let millimetres = base.board.pitch.0 / counts_per_cell.value;

    let mut pins = BTreeMap::<i64, Vec<Contact>>::new();
    for contact in &contacts {
        pins.entry(((contact.middle - contacts[0].middle) / counts_per_cell.value).round() as i64)
            .or_default()
            .push(*contact);
    }
    let mean = |pin: &[Contact], of: fn(&Contact) -> f64| {
        pin.iter().map(of).sum::<f64>() / pin.len() as f64
    };
    let widths: Vec<_> = pins.values().map(|pin| mean(pin, |contact| contact.width)).collect();
    let count = widths.len() as f64;
    let noise =
        pins.values().map(|pin| mean(pin, |contact| contact.noise) / pin.len() as f64).sum::<f64>()
            / count;
    let width = widths.iter().sum::<f64>() / count;
    let variance =
        widths.iter().map(|measured| (measured - width).powi(2)).sum::<f64>() / (count - 1.0);
    let shrinkage = if variance > noise { (1.0 - noise / variance).sqrt() } else { 0.0 };
    Ok(PinFit {
        counts_per_cell,
        width: Estimate {
            value: width,
            margin: t_value(contacts.len() as f64) * (noise / count).sqrt(),
        }
        .scaled(millimetres),
        widths: widths
            .iter()
            .map(|measured| (width + (measured - width) * shrinkage) * millimetres)
            .collect(),
    })
}

fn edges(log: &Log, axis: Axis) -> Vec<Edge> {
    let counts: Vec<_> = log.of(axis).filter_map(|row| Some([row.time, row.count?])).collect();
    let count_at = |time: f64| {
        let after = counts.partition_point(|sample| sample[0] < time);
        let ([from, low], [to, high]) = (counts.get(after.saturating_sub(1))?, counts.get(after)?);
        Some(if to > from { low + (high - low) * (time - from) / (to - from) } else { *high })
    };
    let samples =
        log.of(axis).filter_map(|row| Some((row.count.or_else(|| count_at(row.time))?, row.pin?)));
    let samples: Vec<_> = samples.collect();
    let mut edges = Vec::<Edge>::new();
    for (index, pair) in samples.windows(2).enumerate().filter(|(_, pair)| pair[0].1 != pair[1].1) {
        // Neighbouring samples may have the same count.
        let [before, after] =
            [index.saturating_sub(2), (index + 3).min(samples.len() - 1)].map(|at| samples[at].0);
        let (at, uncertainty) = ((pair[0].0 + pair[1].0) / 2.0, (pair[1].0 - pair[0].0).abs());
        if edges.pop_if(|last| (last.at - at).abs() < BOUNCE).is_none() {
            edges.push(Edge {
                at,
                uncertainty,
                direction: (after - before).signum(),
                closes: pair[1].1,
            });
        }
    }
    edges
}

/// Returns the contacts in which a pin was crossed from one side to the other.
fn contacts(edges: &[Edge]) -> Vec<Contact> {
    let crossings = edges.windows(2).filter_map(|pair| {
        let (on, off) = (pair[0], pair[1]);
        let width = (off.at - on.at) * on.direction;
        let is_clean = on.closes
            && on.direction == off.direction
            && on.uncertainty.max(off.uncertainty) <= UNCERTAINTY_MAX * width;
        let noise =
            (on.uncertainty * on.uncertainty + off.uncertainty * off.uncertainty + 2.0) / 12.0;
        is_clean.then_some(Contact {
            middle: (on.at + off.at) / 2.0,
            width,
            noise,
            direction: on.direction,
        })
    });
    crossings.collect()
}
