//! One input socket: what the brick makes of the level on it.

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{ColourReading, Lamp, NO_ECHO, Reading, SensorKind, SensorMode, SensorPort},
};

use crate::{
    World,
    levels::{CLOSED, DARK_MAX, OPEN, percent},
};

pub(crate) const COUNT_DEBOUNCE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone)]
pub(super) struct Input {
    kind: SensorKind,
    mode: SensorMode,
    valid_from: Instant,
    closed: bool,
    /// Whether the last light level that was read was dark.
    dark: bool,
    counted: i16,
    counts_from: Instant,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            kind: SensorKind::None,
            mode: SensorMode::Raw,
            valid_from: Instant::START,
            closed: false,
            dark: false,
            counted: 0,
            counts_from: Instant::START,
        }
    }
}

impl Input {
    pub(super) fn configure(&mut self, now: Instant, kind: SensorKind, mode: SensorMode) {
        let start_up_ms = match (self.kind, kind) {
            (SensorKind::Colour(_), SensorKind::Colour(_)) if self.kind != kind => 20,
            (old, new) if old == new => 0,
            (_, SensorKind::Colour(_)) => 170,
            _ => 20,
        };
        self.valid_from = self.valid_from.max(now + Duration::from_millis(start_up_ms));
        if (kind, mode) != (self.kind, self.mode) {
            self.reset();
        }
        (self.kind, self.mode) = (kind, mode);
    }

    pub(super) fn reset(&mut self) {
        self.counted = 0;
    }

    pub(super) fn set_closed(&mut self, now: Instant, closed: bool) {
        if std::mem::replace(&mut self.closed, closed) != closed {
            self.count_change(now, closed);
        }
    }

    fn count_change(&mut self, now: Instant, is_true: bool) {
        if now >= self.counts_from.max(self.valid_from) {
            self.counts_from = now + COUNT_DEBOUNCE;
            let counts = self.mode == SensorMode::Edges || !is_true;
            self.counted = self.counted.wrapping_add(counts.into());
        }
    }

    #[inline(always)]
    pub(super) fn read(
        &mut self,
        now: Instant,
        world: &mut (impl World + ?Sized),
        port: SensorPort,
    ) -> Reading {
        // A sensor that is asked for and is not there reads as unplugged.
        let closed = self.closed && matches!(self.kind, SensorKind::Touch | SensorKind::None);
        let raw = if closed { CLOSED } else { OPEN };
        let value = match self.kind {
            _ if now < self.valid_from => None,
            SensorKind::Colour(lamp) => match world.light(port) {
                Some(sample) => return self.read_colour_sensor(now, lamp, sample),
                None => None,
            },
            SensorKind::ReflectedLight | SensorKind::AmbientLight => {
                let raw = world.light_sensor(port, self.kind == SensorKind::ReflectedLight);
                let unscaled = Reading { valid: true, raw: raw.unwrap_or(OPEN), value: 0 };
                return self.scale_light(now, unscaled, unscaled.light_sensor_level());
            }
            SensorKind::Sonar => Some(world.distance(port).unwrap_or(NO_ECHO).into()),
            SensorKind::Digital => None,
            _ => Some(match self.mode {
                SensorMode::Boolean => closed.into(),
                SensorMode::Edges | SensorMode::Pulses => self.counted,
                SensorMode::Percent => percent(OPEN - raw),
                _ => raw as i16,
            }),
        };
        Reading { valid: value.is_some(), raw, value: value.unwrap_or(0) }
    }

    /// The reading that gives this value. A touch sensor has none, since it follows its switch.
    pub(super) fn read_as(&self, now: Instant, value: i16) -> Option<Reading> {
        let (open, is_percent) = (i32::from(OPEN), self.mode == SensorMode::Percent);
        let level = if is_percent { (i32::from(value) * open + 99) / 100 } else { value.into() };
        let raw = match self.kind {
            // This undoes `Reading::light_sensor_level`.
            SensorKind::ReflectedLight | SensorKind::AmbientLight => {
                200 + (open - level) * 68 / 100
            }
            _ if is_percent => open - level,
            _ => level,
        };
        let raw = raw.clamp(0, OPEN.into()) as u16;
        (self.kind != SensorKind::Touch && now >= self.valid_from).then_some(Reading {
            valid: true,
            raw,
            value,
        })
    }

    #[inline(never)]
    fn read_colour_sensor(&mut self, now: Instant, lamp: Lamp, sample: ColourReading) -> Reading {
        let raw = match lamp {
            Lamp::Full => return Reading { valid: true, raw: OPEN, value: sample.colour as i16 },
            Lamp::Red => sample.raw.red,
            Lamp::Green => sample.raw.green,
            Lamp::Blue => sample.raw.blue,
            Lamp::Off => sample.raw.blank,
        };
        let unscaled = Reading { valid: true, raw, value: 0 };
        self.scale_light(now, unscaled, unscaled.light_level())
    }

    #[inline(never)]
    fn scale_light(&mut self, now: Instant, unscaled: Reading, level: u16) -> Reading {
        if self.dark != (level <= DARK_MAX) {
            self.dark = !self.dark;
            self.count_change(now, self.dark);
        }
        let value = match self.mode {
            SensorMode::Boolean => self.dark.into(),
            SensorMode::Edges | SensorMode::Pulses => self.counted,
            SensorMode::Percent => percent(level),
            _ => level as i16,
        };
        Reading { value, ..unscaled }
    }

    /// The brick measures all four channels only while the lamp flashes.
    pub(super) fn reads_colour(&self, now: Instant) -> bool {
        self.names_colours() && now >= self.valid_from
    }

    pub(super) fn names_colours(&self) -> bool {
        self.kind == SensorKind::Colour(Lamp::Full)
    }

    #[inline]
    pub(super) fn measures_light(&self) -> bool {
        match self.kind {
            SensorKind::Colour(lamp) => lamp != Lamp::Full,
            kind => matches!(kind, SensorKind::ReflectedLight | SensorKind::AmbientLight),
        }
    }

    #[inline]
    pub(super) fn counts_light_changes(&self) -> bool {
        self.measures_light() && matches!(self.mode, SensorMode::Edges | SensorMode::Pulses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(ms: u64) -> Instant {
        Instant::START + Duration::from_millis(ms)
    }

    fn read(input: &mut Input, at: u64) -> Reading {
        input.read(ms(at), &mut crate::BareWorld::default(), SensorPort::S1)
    }

    #[test]
    fn a_scripted_light_level_has_the_raw_level_that_gives_it() {
        let mut input = Input::default();
        input.configure(ms(0), SensorKind::ReflectedLight, SensorMode::Percent);
        for value in 0..=100 {
            let reading = input.read_as(ms(50), value).unwrap();
            assert_eq!(percent(reading.light_sensor_level()), value);
        }
    }

    fn touch(mode: SensorMode) -> Input {
        let mut input = Input::default();
        input.configure(ms(0), SensorKind::Touch, mode);
        input
    }

    #[test]
    fn a_new_kind_is_invalid_for_a_while_and_the_same_kind_is_not() {
        let mut input = touch(SensorMode::Boolean);
        assert_eq!([19, 20].map(|at| read(&mut input, at).valid), [false, true]);
        input.configure(ms(50), SensorKind::Touch, SensorMode::Raw);
        assert_eq!(read(&mut input, 50), Reading { valid: true, raw: 1023, value: 1023 });
    }

    #[test]
    fn counting_modes_ignore_bounce() {
        for (mode, count) in [(SensorMode::Edges, 2), (SensorMode::Pulses, 1)] {
            let mut input = touch(mode);
            for (at, closed) in [(100, true), (103, false), (106, true), (400, false)] {
                input.set_closed(ms(at), closed);
            }
            assert_eq!(read(&mut input, 500).value, count, "{mode:?}");
        }
    }

    #[test]
    fn a_colour_sensor_that_is_not_there_never_becomes_valid() {
        let mut input = Input::default();
        input.configure(ms(0), SensorKind::Colour(Lamp::Full), SensorMode::Raw);
        assert!(!read(&mut input, 1000).valid);
    }
}
