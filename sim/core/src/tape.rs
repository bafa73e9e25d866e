//! Numbered channels of integers over time. Only changes are kept, in chunks that are compressed
//! independently, so a display refresh that repeats takes little space.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{Read, Write},
    ops::Range,
};

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

const CHUNK_NANOS: u64 = 8_000_000_000;
const CHUNK_CHANGES: usize = 200_000;
/// The most unpacked changes that are cached for later reads.
const CACHED_CHANGES: usize = CHUNK_CHANGES;
const CHANNELS_MAX: usize = 1 << 14;
const UNPACKED_BYTES_MAX: u64 = 64 << 20;

/// A channel's changes, as times in nanoseconds and values. It is 0 before the first.
type Track = Vec<(u64, i64)>;
/// For each channel that is not all zeros: its number, and the deltas of its times and values.
type Columns = Vec<(u32, Vec<u64>, Vec<i64>)>;

#[derive(Clone, Serialize, Deserialize)]
struct Chunk {
    start: u64,
    packed: Vec<u8>,
}

/// The signals of a recording: numbered channels of integers or texts over time.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Tape {
    chunks: Vec<Chunk>,
    /// The texts of all text channels. A channel's value is an index here plus 1, or 0 for no text.
    texts: IndexSet<String>,
    /// The chunk that is being written, and when it began.
    #[serde(skip)]
    open: Option<(u64, Vec<Track>)>,
    #[serde(skip)]
    open_changes: usize,
    /// Roughly how many bytes its closed chunks and its texts take in a file.
    #[serde(skip)]
    pub(crate) bytes: usize,
    #[serde(skip)]
    cache: RefCell<VecDeque<(usize, Vec<Track>)>>,
}

impl Tape {
    /// Sets a channel's value from this time on. Times must not decrease on a channel, and must not
    /// be earlier than the last time at which the recorder sampled the machine.
    #[inline]
    pub fn set(&mut self, channel: usize, nanos: u64, value: i64) {
        let (_, tracks) = self.open.get_or_insert_default();
        if tracks.len() <= channel {
            tracks.resize(channel + 1, Track::new());
        }
        if tracks[channel].last().map_or(0, |&(_, last)| last) != value {
            tracks[channel].push((nanos, value));
            self.open_changes += 1;
        }
    }

    /// Sets a text channel's value from this time on.
    pub fn set_text(&mut self, channel: usize, nanos: u64, text: &str) {
        let known = self.texts.get_index_of(text);
        self.bytes += if known.is_none() && !text.is_empty() { text.len() + 1 } else { 0 };
        let value = match text {
            "" => 0,
            _ => 1 + known.unwrap_or_else(|| self.texts.insert_full(text.to_owned()).0),
        };
        self.set(channel, nanos, value as i64);
    }

    /// Declares that everything up to this time has been set, and closes the open chunk if it is
    /// full.
    #[inline]
    pub(crate) fn reach(&mut self, nanos: u64) {
        if let Some((start, tracks)) = &mut self.open
            && (nanos >= *start + CHUNK_NANOS || self.open_changes >= CHUNK_CHANGES)
        {
            let chunk = pack(*start, tracks);
            self.bytes += chunk.packed.len();
            self.chunks.push(chunk);
            for track in tracks {
                let last = track.last().map(|&(_, value)| value).filter(|&value| value != 0);
                *track = last.map(|value| (nanos, value)).into_iter().collect();
            }
            (*start, self.open_changes) = (nanos, 0);
        }
    }

    /// A copy with nothing left open, for writing.
    pub(crate) fn closed(&self) -> Self {
        let last = self.open.as_ref().map(|(start, tracks)| pack(*start, tracks));
        let chunks = self.chunks.iter().cloned().chain(last).collect();
        Self { chunks, texts: self.texts.clone(), ..Self::default() }
    }

    /// A channel's value at this time.
    pub fn value(&self, channel: usize, nanos: u64) -> i64 {
        self.read(self.chunk_at(nanos), channel, |track| value_at(track, nanos))
    }

    /// A text channel's value at this time.
    pub fn text(&self, channel: usize, nanos: u64) -> &str {
        let index = usize::try_from(self.value(channel, nanos)).ok().and_then(|n| n.checked_sub(1));
        index.and_then(|index| self.texts.get_index(index)).map_or("", String::as_str)
    }

    /// Interpolates linearly between the samples of a channel that was sampled at each multiple of
    /// `period`.
    pub fn smooth(&self, channel: usize, nanos: u64, period: u64) -> f64 {
        let before = nanos - nanos % period;
        let [from, to] =
            [before, before.saturating_add(period)].map(|time| self.value(channel, time) as f64);
        from + (to - from) * (nanos % period) as f64 / period as f64
    }

    /// The value at the start of a span, and each change within it.
    pub fn changes(&self, channel: usize, span: Range<u64>) -> Track {
        let mut changes = vec![(span.start, self.value(channel, span.start))];
        for chunk in self.chunk_at(span.start)..=self.chunk_at(span.end) {
            self.read(chunk, channel, |track| {
                let first = track.partition_point(|&(time, _)| time <= span.start);
                for &change in track[first..].iter().take_while(|&&(time, _)| time < span.end) {
                    // Each chunk opens with the value that the last one closed with.
                    if changes.last().is_some_and(|&(_, last)| last != change.1) {
                        changes.push(change);
                    }
                }
            });
        }
        changes
    }

    fn chunk_at(&self, nanos: u64) -> usize {
        match &self.open {
            Some((start, _)) if nanos >= *start => self.chunks.len(),
            _ => self.chunks.partition_point(|chunk| chunk.start <= nanos).saturating_sub(1),
        }
    }

    fn read<T>(&self, index: usize, channel: usize, read: impl FnOnce(&[(u64, i64)]) -> T) -> T {
        let read = |tracks: &[Track]| read(tracks.get(channel).map_or(&[], Vec::as_slice));
        let Some(chunk) = self.chunks.get(index) else {
            return read(self.open.as_ref().map_or(&[], |(_, tracks)| tracks));
        };
        let mut cache = self.cache.borrow_mut();
        if let Some((_, tracks)) = cache.iter().find(|(cached, _)| *cached == index) {
            return read(tracks);
        }
        let size = |tracks: &[Track]| tracks.iter().map(|track| track.len() + 4).sum::<usize>();
        while cache.len() > 1
            && cache.iter().map(|(_, tracks)| size(tracks)).sum::<usize>() > CACHED_CHANGES
        {
            cache.pop_back();
        }
        // The file's hash was checked, so the chunk should not be damaged.
        cache.push_front((index, unpack(chunk).unwrap_or_default()));
        read(&cache[0].1)
    }
}

fn value_at(track: &[(u64, i64)], nanos: u64) -> i64 {
    track[..track.partition_point(|&(time, _)| time <= nanos)].last().map_or(0, |&(_, value)| value)
}

fn pack(start: u64, tracks: &[Track]) -> Chunk {
    let column = |(channel, track): (u32, &Track)| {
        let befores = [(start, 0)].into_iter().chain(track.iter().copied());
        let steps = track
            .iter()
            .zip(befores)
            .map(|(now, before)| (now.0 - before.0, now.1.wrapping_sub(before.1)));
        let (times, values) = steps.unzip();
        (channel, times, values)
    };
    let columns: Columns =
        (0..).zip(tracks).filter(|(_, track)| !track.is_empty()).map(column).collect();
    Chunk { start, packed: compress(&postcard::to_allocvec(&columns).expect("it is plain data")) }
}

fn unpack(chunk: &Chunk) -> Option<Vec<Track>> {
    let columns: Columns =
        postcard::from_bytes(&expand(&chunk.packed, UNPACKED_BYTES_MAX)?).ok()?;
    let mut tracks = Vec::new();
    for (channel, times, values) in columns {
        let channel = Some(channel as usize).filter(|&channel| channel < CHANNELS_MAX)?;
        tracks.resize(tracks.len().max(channel + 1), Track::new());
        let changes =
            times.into_iter().zip(values).scan((chunk.start, 0i64), |now, (time, value)| {
                *now = (now.0.saturating_add(time), now.1.wrapping_add(value));
                Some(*now)
            });
        tracks[channel] = changes.collect();
    }
    Some(tracks)
}

pub(crate) fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let mut packed =
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write");
    packed.shrink_to_fit();
    packed
}

pub(crate) fn expand(packed: &[u8], most: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(packed).take(most).read_to_end(&mut bytes).ok().map(|_| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_moment_and_any_span_read_back_open_or_closed() {
        let truth = |channel: u64, second: u64| match (second / (channel + 1)) % 4 {
            0 => 0,
            1 => i64::MIN,
            step => step as i64 - 5 * channel as i64,
        };
        let (mut tape, nanos) = (Tape::default(), |second: u64| second * 1_000_000_000);
        for second in 0..100 {
            for channel in 0..12 {
                tape.set(channel as usize, nanos(second), truth(channel, second));
            }
            tape.reach(nanos(second));
        }
        assert_eq!(tape.chunks.len(), 12);
        for tape in [&tape.closed(), &tape] {
            for (channel, second) in
                (0..12).flat_map(|channel| (0..100).map(move |n| (channel, n * 37 % 100)))
            {
                assert_eq!(tape.value(channel as usize, nanos(second) + 1), truth(channel, second));
                let mut wanted: Vec<_> =
                    (second..100.min(second + 20)).map(|n| (nanos(n), truth(channel, n))).collect();
                wanted.dedup_by_key(|(_, value)| *value);
                assert_eq!(
                    tape.changes(channel as usize, nanos(second)..nanos(second + 20)),
                    wanted
                );
            }
        }
    }
}
