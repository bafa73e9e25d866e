//! A run as an animated GIF.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, Write},
    ops::Range,
    time::Duration,
};

use boardbench_core::Recording;
use boardbench_hal::Instant;
use rayon::prelude::*;

use crate::{
    draw::{raster::Image, still, story::Story},
    print,
};

/// In hundredths of a second: a frame, and the last one.
const FRAME: u16 = 8;
const LAST_FRAME: u16 = 250;
/// The frames of an animation whose speed is left open: 24 s of them.
const USUAL_FRAMES: f64 = 300.0;
const FRAMES_MAX: f64 = 5000.0;
/// Frames that are drawn at a time, on all cores.
const BATCH: usize = 16;

/// With frames further apart than this, the lit row would seem to jump about or stand still.
const SLOW_MOTION: Duration = Duration::from_millis(2);

/// The moments to show.
pub(crate) struct Animation(Vec<Instant>);

impl Animation {
    /// With no `speed`, it is real time or as much faster as makes it short.
    pub(crate) fn new(
        recording: &Recording,
        span: Range<Instant>,
        speed: Option<f64>,
    ) -> io::Result<Self> {
        let end = span.end.min(recording.summary().end);
        if span.start > end {
            return Err(io::Error::other(format!(
                "there is nothing to animate from {} to {end}",
                span.start
            )));
        }
        let real_frames = (end - span.start).as_secs_f64() * 100.0 / f64::from(FRAME);
        let speed = speed.unwrap_or((real_frames / USUAL_FRAMES).max(1.0));
        let frames = (real_frames / speed).ceil();
        if frames > FRAMES_MAX {
            return Err(io::Error::other(format!(
                "that is {frames} frames, and the limit is {FRAMES_MAX}; raise the speed or shorten the span"
            )));
        }
        let step = Duration::from_secs_f64(speed * f64::from(FRAME) / 100.0);
        Ok(Self((0..=frames as u32).map(|frame| (span.start + step * frame).min(end)).collect()))
    }

    pub(crate) fn write(&self, out: &mut dyn Write, recording: &Recording) -> io::Result<()> {
        let [width, height] = still::SIZE;
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let is_slow = matches!(self.0[..], [first, second, ..] if second - first <= SLOW_MOTION);
        let mut story = Story::at(recording, Instant::START);
        // Each batch starts with the last image of the one before.
        let (mut images, mut left) = (vec![Vec::new()], self.0.len());
        let bar = print::progress_bar(left as u64, "frames");
        for times in self.0.chunks(BATCH) {
            let drawings = Vec::from_iter(times.iter().map(|&time| {
                story.read_on(recording, time);
                still::draw(recording, time, &story, is_slow)
            }));
            let drawn = drawings.par_iter().map(|drawing| Ok(Image::of(drawing, 1.0)?.pixels));
            images.extend(drawn.collect::<io::Result<Vec<_>>>()?);
            let frames: Vec<_> =
                images.par_windows(2).map(|pair| difference(&pair[0], &pair[1])).collect();
            for frame in frames {
                left -= 1;
                bar.inc(1);
                let delay = if left == 0 { LAST_FRAME } else { FRAME };
                encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(io::Error::other)?;
            }
            images.drain(..times.len());
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// Pixels that stay are left transparent, which costs almost nothing to store. The others get the
/// commonest colours, so that flat areas are exact and only their soft edges are rounded.
fn difference(before: &[u8], after: &[u8]) -> gif::Frame<'static> {
    const TRANSPARENT: u8 = u8::MAX;
    let changes = || {
        let pixels = after.as_chunks::<4>().0.iter().enumerate();
        pixels.map(|(index, pixel)| {
            (before.as_chunks().0.get(index) != Some(pixel)).then_some(*pixel)
        })
    };
    let mut counts = BTreeMap::<_, u32>::new();
    changes().flatten().for_each(|colour| *counts.entry(colour).or_default() += 1);
    let mut palette = Vec::from_iter(counts.keys().copied());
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
    let indices = BTreeMap::from_iter(counts.keys().map(|&colour| (colour, nearest(colour))));
    let pixels = Vec::from_iter(
        changes().map(|colour| colour.map_or(TRANSPARENT, |colour| indices[&colour])),
    );
    let palette =
        Vec::from_iter(palette.iter().chain([&[0; 4]]).flat_map(|colour| &colour[..3]).copied());
    let [width, height] = still::SIZE;
    gif::Frame::from_palette_pixels(width, height, pixels, palette, Some(TRANSPARENT))
}
