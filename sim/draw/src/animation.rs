//! A run as an animated GIF.

use std::{cmp::Reverse, collections::BTreeMap, io::Write, ops::Range, time::Duration};

use boardbench_core::Recording;
use boardbench_hal::Instant;
use rayon::prelude::*;

use super::{cause::causes, raster::Image, replay_state::ReplayState, still};
use crate::error::{DrawError, Result};

/// How long a frame and the last frame are shown, in hundredths of a second.
const FRAME: u16 = 8;
const LAST_FRAME: u16 = 250;
/// The most frames, 24 s of them, in an animation for which no speed is given.
const DEFAULT_FRAMES: f64 = 300.0;
const FRAMES_MAX: f64 = 5000.0;
/// How many frames are drawn in parallel.
const BATCH: usize = 16;

/// With frames further apart than this, the lit row would seem to jump about or stand still.
const SLOW_MOTION: Duration = Duration::from_millis(2);

/// The simulated time of each frame.
pub struct Animation(Vec<Instant>);

impl Animation {
    /// Chooses the frames. With no `speed`, it runs in real time, or faster if that would be too
    /// long.
    pub fn new(recording: &Recording, span: Range<Instant>, speed: Option<f64>) -> Result<Self> {
        let end = span.end.min(recording.summary().end);
        if span.start > end {
            return Err(DrawError::EmptyAnimation { start: span.start, end });
        }
        let real_frames = (end - span.start).as_secs_f64() * 100.0 / f64::from(FRAME);
        let speed = speed.unwrap_or((real_frames / DEFAULT_FRAMES).max(1.0));
        let frames = (real_frames / speed).ceil();
        if frames > FRAMES_MAX {
            return Err(DrawError::TooManyFrames { frames, limit: FRAMES_MAX });
        }
        let step = Duration::from_secs_f64(speed * f64::from(FRAME) / 100.0);
        Ok(Self((0..=frames as u32).map(|frame| (span.start + step * frame).min(end)).collect()))
    }

    /// Returns the number of frames.
    pub fn frames(&self) -> u64 {
        self.0.len() as u64
    }

    /// Encodes the GIF, and calls `on_frame` after each frame.
    pub fn write(
        &self,
        out: &mut dyn Write,
        recording: &Recording,
        on_frame: impl Fn(),
    ) -> Result<()> {
        let [width, height] = still::SIZE;
        let mut encoder = gif::Encoder::new(out, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let is_slow = matches!(self.0[..], [first, second, ..] if second - first <= SLOW_MOTION);
        let (mut state, causes) = (ReplayState::at(recording, Instant::START), causes(recording));
        // Each batch starts with the last image of the one before.
        let (mut images, mut left) = (vec![Vec::new()], self.0.len());
        for times in self.0.chunks(BATCH) {
            let drawings: Vec<_> = times
                .iter()
                .map(|&time| {
                    state.advance_to(recording, time);
                    still::draw(recording, time, &state, &causes, is_slow)
                })
                .collect();
            let drawn = drawings.par_iter().map(|drawing| Ok(Image::of(drawing, 1.0)?.pixels));
            images.extend(drawn.collect::<Result<Vec<_>>>()?);
            let frames: Vec<_> =
                images.par_windows(2).map(|pair| difference(&pair[0], &pair[1])).collect();
            for frame in frames {
                left -= 1;
                on_frame();
                let delay = if left == 0 { LAST_FRAME } else { FRAME };
                encoder.write_frame(&gif::Frame { delay, ..frame })?;
            }
            images.drain(..times.len());
        }
        encoder.into_inner()?;
        Ok(())
    }
}

/// Encodes the change between two images. Unchanged pixels are transparent, which costs almost
/// nothing to store. The others get the commonest colours, so that flat areas are exact and only
/// their soft edges are rounded.
fn difference(before: &[u8], after: &[u8]) -> gif::Frame<'static> {
    const TRANSPARENT: u8 = u8::MAX;
    let changes = || {
        let pixels = after.as_chunks::<4>().0.iter().enumerate();
        pixels.map(|(index, pixel)| {
            (before.as_chunks().0.get(index) != Some(pixel)).then_some(*pixel)
        })
    };
    let mut counts = BTreeMap::<_, u32>::new();
    for colour in changes().flatten() {
        *counts.entry(colour).or_default() += 1;
    }
    let mut palette: Vec<_> = counts.keys().copied().collect();
    palette.sort_by_key(|colour| Reverse(counts[colour]));
    palette.resize(TRANSPARENT.into(), [0; 4]);
    let nearest = |colour: [u8; 4]| {
        let distance = |other: &[u8; 4]| {
            (0..3).map(|c| u32::from(colour[c].abs_diff(other[c])).pow(2)).sum::<u32>()
        };
        (0..TRANSPARENT)
            .min_by_key(|&index| distance(&palette[usize::from(index)]))
            .unwrap_or_default()
    };
    let indices: BTreeMap<_, _> = counts.keys().map(|&colour| (colour, nearest(colour))).collect();
    let pixels: Vec<_> =
        changes().map(|colour| colour.map_or(TRANSPARENT, |colour| indices[&colour])).collect();
    let palette: Vec<_> =
        palette.iter().chain([&[0; 4]]).flat_map(|colour| &colour[..3]).copied().collect();
    let [width, height] = still::SIZE;
    gif::Frame::from_palette_pixels(width, height, pixels, palette, Some(TRANSPARENT))
}
