//! The measurements of a display, and the defects that they show.

use boardbench_core::{Finding, FindingKind};

use super::{FUSED_NANOS, Matrix};
use crate::machine::{
    RowDriver,
    circuit::Currents,
    finding::{finding, moment},
    frames::Light,
    leds,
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
    /// The peak currents, unless no column is known.
    pub currents: Option<Currents>,
    /// The defects, in order of time.
    pub findings: Vec<Finding>,
}

impl Matrix {
    /// The measurements up to the last change of the pins or the last look.
    pub(crate) fn readings(&self) -> Readings {
        let (mut gaps, mut findings) = (self.gaps.clone(), self.findings.clone());
        gaps.close(self.now, self.lit, &self.frames.timing, &mut findings);
        let stall = self.scan.stall(self.now, self.lit != 0).filter(|_| self.may_have_shone());
        let mut circuit = self.circuit.clone();
        circuit.note_load(self.load, self.now - self.load_since);
        let currents = circuit.currents();
        let found = stall.into_iter().chain(self.judge_light()).chain(self.judge_rows(&currents));
        for finding in found {
            findings.add(finding);
        }
        findings.listed.sort_by(|a, b| a.time.total_cmp(&b.time));
        Readings {
            refresh_rate: self.frames.rate(),
            dark_gap: gaps.longest.map(|nanos| nanos as f64 / 1e9),
            flicker: self.frames.flicker.map(|(worst, _)| worst.into()),
            blinks: findings.blinks,
            light: self.frames.light(),
            currents: (self.unknown != u64::MAX).then_some(currents),
            findings: findings.listed,
        }
    }

    fn judge_light(&self) -> impl Iterator<Item = Finding> {
        let eye = &self.settings.eye;
        let seen = |&(flicker, _): &(f32, u64)| f64::from(flicker) > eye.flicker_threshold.0;
        let flicker = self.frames.flicker.filter(seen).map(|(flicker, time)| {
            let cause = match self.frames.cycle_nanos() {
                nanos if nanos > FUSED_NANOS => {
                    format!(": {:.1} pictures a second are too few to fuse", 1e9 / nanos as f64)
                }
                _ => format!(" at {}: the refresh is uneven", moment(time)),
            };
            let message = format!("flickers by {:.1} %{cause}", flicker * 1e2);
            finding(FindingKind::Flicker, time, message)
        });
        let light = self.frames.light().filter(|light| light.ghosting > eye.ghost_threshold.0);
        let ghost = light.zip(self.frames.ghost).map(|(light, (led, time))| {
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
        let hertz = 1e9 / self.frames.cycle_nanos().max(1) as f64;
        let is_slow = self.frames.flicker.is_none()
            && self.may_have_shone()
            && 2.0 * self.eye.gain(hertz) > eye.flicker_threshold.0;
        let message = format!("flickers: {hertz:.1} pictures a second are too few to fuse");
        flicker
            .or(is_slow.then(|| finding(FindingKind::Flicker, 0, message)))
            .into_iter()
            .chain(ghost)
    }

    fn judge_rows(&self, currents: &Currents) -> Option<Finding> {
        let (kind, message) = if !self.scan.has_moved() {
            (FindingKind::NoPicture, "the address lines never run, so no picture is drawn")
        } else if currents.total == 0.0 && self.unknown == 0 {
            (FindingKind::NoPicture, "no LED ever lights, though the address lines run")
        } else if !self.settings.rows_are_inverted() {
            return None;
        } else if self.settings.row_driver == RowDriver::Uln2803 {
            let message = "the ULN2803 inverts the 74HC138's outputs, so every row but the selected \
                           one lights; it needs a 74HC238";
            (FindingKind::InvertedRows, message)
        } else {
            let message = "the 74HC238's selected output is high, so every row but that one lights; \
                           it needs a ULN2803";
            (FindingKind::InvertedRows, message)
        };
        Some(finding(kind, 0, message.to_owned()))
    }
}
