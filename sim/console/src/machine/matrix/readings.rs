//! The measurements of a display, and the defects that they show.

use boardbench_core::{Finding, FindingKind, list};
use boardbench_units::Current;

use super::{FUSED_NANOS, Matrix};
use crate::machine::{
    Currents, DriverChip, RowDriver,
    finding::{finding, moment},
    frames::Light,
    leds,
    pulses::Timing,
    settings::Common,
};

/// Everything that has been measured of a display. A value with no samples is `None`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Readings {
    /// Whole pictures a second.
    pub refresh_rate: Option<f64>,
    /// The longest that a lit LED stayed dark, in seconds.
    pub dark_gap: Option<f64>,
    /// The worst (max - min) / (max + min) of a lit LED, as the eye sees it.
    pub flicker: Option<f64>,
    /// The number of stalls and blackouts.
    pub blinks: u64,
    /// The measurements of still pictures.
    pub light: Option<Light>,
    /// The peak currents and those of the worst picture, unless no column is known.
    pub currents: Option<[Currents; 2]>,
    /// The defects, in order of time.
    pub findings: Vec<Finding>,
}

impl Readings {
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some([peak, worst]) = &self.currents {
            let describe = |parts: Vec<&(String, Current)>| {
                (!parts.is_empty()).then(|| {
                    list(parts.iter().map(|(part, limit)| format!("{part} ({limit})")), ", ")
                })
            };
            let over = describe(peak.overloaded.iter().collect());
            let others =
                describe(worst.overloaded.iter().filter(|(part, _)| !peak.is_over(part)).collect());
            warnings.extend(match (over, others) {
                (Some(over), Some(others)) => Some(format!(
                    "the current is over the limit of {over}; a fuller picture would also overload {others}"
                )),
                (Some(over), None) => Some(format!("the current is over the limit of {over}")),
                (None, others) => others.map(|others| {
                    format!("a fuller picture would overload {others}")
                }),
            });
        }
        if self.flicker.is_none() && self.refresh_rate.is_some() {
            warnings.push(
                "flicker is not measured: no lit picture stood still for long enough".to_owned(),
            );
        }
        warnings
    }
}

impl Matrix {
    /// The measurements up to the last change of the pins or the last look.
    pub(crate) fn readings(&self) -> Readings {
        let (now, period, scan) = (self.now, self.frames.period, &self.scan);
        let (mut gaps, rested) = (self.gaps.clone(), scan.rested + scan.rest(now, period));
        // Count the gaps that are still open, as if they ended now.
        for led in leds::each(self.frames.lit & !self.lit).filter(|_| period > 0) {
            if let (end, Timing::Regular) = self.pulses.absence(led, now, rested, period)
                && scan.is_stalled(now, period)
            {
                gaps.note(now - end);
            }
        }
        let blackout = (self.lit == 0).then(|| gaps.add_light(now..now, rested, period)).flatten();
        let mut loads = self.loads.clone();
        loads.note(self.load, leds::columns(self.lit), now - self.load_since);
        let peak = loads.peak(&self.circuit);

        let mut findings = self.findings.clone();
        let open = blackout.into_iter().chain(scan.open_stall(now, period, self.lit != 0));
        let rows = self.judge_rows(&peak).or(scan.skipped_rows(self.frames.count));
        for finding in open.chain(self.judge_light()).chain(rows) {
            findings.add(finding);
        }
        findings.listed.sort_by(|a, b| a.time.total_cmp(&b.time));
        let has_light = self.unknown != u64::MAX;
        Readings {
            refresh_rate: self.frames.rate(),
            dark_gap: gaps.longest.filter(|_| has_light).map(|nanos| nanos as f64 / 1e9),
            flicker: self.frames.flicker.worst.filter(|_| has_light).map(|(worst, _)| worst.into()),
            blinks: findings.blinks,
            light: self.frames.sampler.light().filter(|_| has_light),
            currents: has_light.then(|| [peak, loads.worst_case(&self.circuit, scan.is_by_rows())]),
            findings: findings.listed,
        }
    }

    fn judge_light(&self) -> impl Iterator<Item = Finding> {
        let (eye, period) = (&self.circuit.settings.eye, self.frames.period);
        let seen = |&(flicker, _): &(f32, u64)| f64::from(flicker) > eye.flicker_threshold.0;
        let flicker = self.frames.flicker.worst.filter(seen).map(|(flicker, time)| {
            let cause = match period {
                // The rate alone gives about twice the gain.
                nanos
                    if nanos > FUSED_NANOS
                        && 8.0 * self.eye.gain(1e9 / nanos as f64) > flicker.into() =>
                {
                    format!(": {:.1} pictures a second are too few to fuse", 1e9 / nanos as f64)
                }
                _ if self.gaps.longest_dropout > 0 => format!(
                    " at {}: lit dots go dark for up to {:.0} ms while the scan runs on",
                    moment(time),
                    self.gaps.longest_dropout as f64 / 1e6,
                ),
                _ => format!(" at {}: the refresh is uneven", moment(time)),
            };
            let message = format!("flickers by {:.1} %{cause}", flicker * 1e2);
            finding(FindingKind::Flicker, time, message)
        });
        let light = self
            .frames
            .sampler
            .light()
            .filter(|light| light.ghosting > eye.ghost_threshold.0 && self.unknown != u64::MAX);
        let ghost = light.zip(self.frames.sampler.ghost).map(|(light, (led, time))| {
            let message = format!(
                "{}{} glows {} at {:.2} % of a lit dot at {}: {}",
                char::from(b'a' + led as u8 % 8),
                led / 16 + 1,
                ["red", "green"][leds::colour(led)],
                light.ghosting * 1e2,
                moment(time),
                ["its column has glitches", "its column is driven while rows change"]
                    [(self.row_ghosts >> led & 1) as usize],
            );
            finding(FindingKind::Ghosting, time, message)
        });
        // A picture that never stands still is not measured, but its rate alone may be too low.
        let hertz = 1e9 / period.max(1) as f64;
        let is_slow = self.frames.flicker.worst.is_none()
            && 2.0 * self.eye.gain(hertz) > eye.flicker_threshold.0;
        let message = format!("flickers: {hertz:.1} pictures a second are too few to fuse");
        flicker
            .or(is_slow.then(|| finding(FindingKind::Flicker, 0, message)))
            .into_iter()
            .chain(ghost)
    }

    fn judge_rows(&self, currents: &Currents) -> Option<Finding> {
        let settings = &self.circuit.settings;
        let (kind, message) = if !self.scan.has_moved() && self.frames.count == 0 {
            match self.has_decoder {
                true => {
                    (FindingKind::NoPicture, "the address lines never run, so no picture is drawn")
                }
                false => {
                    (FindingKind::NoPicture, "the rows are never scanned, so no picture is drawn")
                }
            }
        } else if currents.total == 0.0 && self.unknown == 0 {
            match settings.driver {
                DriverChip::Max7219 | DriverChip::Ht16k33 => (
                    FindingKind::NoPicture,
                    "no LED ever lights: the driver chip is never switched on, or gets no picture",
                ),
                _ => (FindingKind::NoPicture, "no LED ever lights, though the scan runs"),
            }
        } else if self.is_inverted {
            let message = match (settings.row_driver, settings.common) {
                (RowDriver::Uln2803, _) => {
                    "the ULN2803 inverts the 74HC138's outputs, so every row but the selected \
                           one lights; it needs a 74HC238"
                }
                (RowDriver::Wires, Common::Cathode) => {
                    "the 74HC238's selected output is high, so every row but that one lights; \
                           it needs a ULN2803"
                }
                _ => {
                    "every row but the selected one lights; these rows need the other kind of decoder"
                }
            };
            (FindingKind::InvertedRows, message)
        } else {
            return None;
        };
        Some(finding(kind, 0, message.to_owned()))
    }
}
