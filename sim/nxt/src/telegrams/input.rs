//! An input as LEGO's firmware has it. It keeps its last values until it measures new ones.

use std::time::Duration;

use boardbench_hal::{
    Instant,
    nxt::{ColourReading, Lamp, Reading, Reply, Request, SensorKind, SensorMode, SensorPort},
};
use boardbench_nxt_protocol::{InputValues, SENSOR_MODES, sensor_kind};

use crate::{
    Brick, Observation, World,
    firmware::COUNT_DEBOUNCE,
    levels::{CLOSED, DARK_MAX, OPEN, normalised, percent},
};

const NO_TYPE: u8 = 0x00;
/// The last of the types that only measure a voltage.
const CUSTOM: u8 = 0x09;
/// The type that an input has while the firmware puts a colour sensor's lamp out.
const COLOUR_EXIT: u8 = 0x12;
const MODE_BITS: u8 = 0xE0;
const CELSIUS: u8 = 0xA0;
const FAHRENHEIT: u8 = 0xC0;
/// What a colour sensor shows on the analogue pin, by which the firmware knows that it is there.
const COLOUR_PRESENT: u16 = 0;
/// A colour sensor is reset and sends its calibration again at every change of lamp.
const COLOUR_START: Duration = Duration::from_millis(168);
const COLOUR_STOP: Duration = Duration::from_millis(158);
const SOUND_START: Duration = Duration::from_millis(300);
const START: Duration = Duration::from_millis(20);

pub(super) struct StockInput {
    port: SensorPort,
    values: InputValues,
    valid_from: Instant,
    /// Whether the last level was low, which is true in the Boolean mode.
    is_low: bool,
    /// The changes of `is_low` since the last whole pulse, and when the next one may count.
    edges: u8,
    counts_from: Instant,
}

impl StockInput {
    pub(super) fn new(port: SensorPort) -> Self {
        let values = InputValues { port: port as u8, ..InputValues::default() };
        let start = Instant::START;
        Self { port, values, valid_from: start, is_low: false, edges: 0, counts_from: start }
    }

    fn kind(&self) -> SensorKind {
        sensor_kind(self.values.kind)
    }

    fn mode(&self) -> Option<SensorMode> {
        let known = SENSOR_MODES.iter().find(|&&(_, code)| code == self.values.mode & MODE_BITS);
        known.map(|&(mode, _)| mode)
    }

    pub(super) fn is_ready(&self, now: Instant) -> bool {
        now >= self.valid_from
    }

    pub(super) fn configure(&mut self, now: Instant, brick: &mut Brick<dyn World>, codes: [u8; 2]) {
        self.measure(now, brick);
        let [kind, mode] = codes;
        if kind != self.values.kind {
            let is_lit = matches!(self.kind(), SensorKind::Colour(lamp) if lamp != Lamp::Off);
            let exits = kind == NO_TYPE && (is_lit || self.values.kind == COLOUR_EXIT);
            self.values.kind = if exits { COLOUR_EXIT } else { kind };
            let delay = match self.kind() {
                _ if exits => COLOUR_STOP,
                SensorKind::Colour(_) => COLOUR_START,
                SensorKind::SoundDb | SensorKind::SoundDba => SOUND_START,
                _ => START,
            };
            // The firmware tries for ever to put out the lamp of a sensor that is not there.
            let is_stuck =
                exits && brick.world.light(self.port).is_none() && !self.is_scripted(brick);
            self.valid_from = if is_stuck { Instant::NEVER } else { now + delay };
            (self.edges, self.counts_from) = (0, now);
        }
        self.values.mode = mode;
        // The brick needs the kind for the bus, and the mode too for a script.
        let mode = self.mode().filter(|&mode| mode == SensorMode::Percent);
        let request = Request::SetSensor(self.port, self.kind(), mode.unwrap_or(SensorMode::Raw));
        brick.serve(now, &request).ok();
    }

    pub(super) fn reset_value(&mut self, now: Instant, brick: &mut Brick<dyn World>) {
        self.measure(now, brick);
        self.values.scaled = 0;
    }

    /// Takes the type away, and forgets the values.
    pub(super) fn reset(&mut self, now: Instant, brick: &mut Brick<dyn World>) {
        self.configure(now, brick, [NO_TYPE, 0]);
        (self.values.raw, self.values.normalised, self.values.scaled) = (0, 0, 0);
    }

    /// Only a count depends on the levels between two reads.
    pub(super) fn tick(&mut self, now: Instant, brick: &mut Brick<dyn World>) {
        if matches!(self.mode(), Some(SensorMode::Edges | SensorMode::Pulses)) {
            self.measure(now, brick);
        }
    }

    /// Gives the values, and tells the world that they were read.
    pub(super) fn read(&mut self, now: Instant, brick: &mut Brick<dyn World>) -> InputValues {
        let is_fresh = self.measure(now, brick);
        let names_colours = self.kind() == SensorKind::Colour(Lamp::Full);
        if is_fresh && !self.is_scripted(brick) {
            let is_pressed = self.is_low && !names_colours && !brick.measures_light(self.port);
            let read =
                Observation::SensorRead { port: self.port, is_pressed, has_levels: !names_colours };
            brick.world.observe(now, read);
        }
        InputValues { normalised_again: self.values.normalised, ..self.values }
    }

    /// Gives a colour sensor's four levels, and tells the world that they were read.
    pub(super) fn read_levels(
        &self,
        now: Instant,
        brick: &mut Brick<dyn World>,
    ) -> Option<ColourReading> {
        let has_levels = self.kind() == SensorKind::Colour(Lamp::Full) && self.is_ready(now);
        let levels = has_levels.then(|| brick.world.light(self.port))??;
        let read = Observation::SensorRead { port: self.port, is_pressed: false, has_levels };
        brick.world.observe(now, read);
        Some(levels)
    }

    /// A script works a touch sensor through its switch.
    fn is_scripted(&self, brick: &Brick<dyn World>) -> bool {
        self.kind() != SensorKind::Touch && brick.world.scripted(self.port).is_some()
    }

    /// Brings the values up to date, and returns whether anything was measured.
    fn measure(&mut self, now: Instant, brick: &mut Brick<dyn World>) -> bool {
        self.values.valid = self.is_ready(now).into();
        if !self.is_ready(now) {
            return false;
        }
        if self.values.kind == COLOUR_EXIT {
            self.values.kind = NO_TYPE;
        }
        let kind = self.kind();
        if !matches!(kind, SensorKind::Colour(_)) && !(1..=CUSTOM).contains(&self.values.kind) {
            return false;
        }
        if self.is_scripted(brick) {
            return self.follow_script(now, brick);
        }
        let world = &mut brick.world;
        let raw = match (kind, world.light(self.port)) {
            (SensorKind::Colour(_), None) => {
                self.values.valid = 0;
                return false;
            }
            (SensorKind::Colour(lamp), Some(sample)) => match lamp {
                Lamp::Full => {
                    self.values.scaled = sample.colour as i16;
                    return true;
                }
                Lamp::Red => sample.raw.red,
                Lamp::Green => sample.raw.green,
                Lamp::Blue => sample.raw.blue,
                Lamp::Off => sample.raw.blank,
            },
            _ if world.ports().switches()[self.port as usize] => CLOSED,
            (_, Some(_)) => COLOUR_PRESENT,
            (_, None) => {
                let is_lamp_on = matches!(kind, SensorKind::ReflectedLight | SensorKind::SoundDb);
                world.light_sensor(self.port, is_lamp_on).unwrap_or(OPEN)
            }
        };
        (self.values.raw, self.values.normalised) = (raw, normalised(kind, raw));
        self.scale(now);
        true
    }

    fn follow_script(&mut self, now: Instant, brick: &mut Brick<dyn World>) -> bool {
        let Ok(Reply::Sensor(Reading { valid: true, raw, value })) =
            brick.serve(now, &Request::ReadSensor(self.port))
        else {
            self.values.valid = 0;
            return false;
        };
        if self.kind() != SensorKind::Colour(Lamp::Full) {
            (self.values.raw, self.values.normalised) = (raw, normalised(self.kind(), raw));
        }
        self.values.scaled = value;
        true
    }

    fn scale(&mut self, now: Instant) {
        let level = self.values.normalised;
        let was_low = std::mem::replace(&mut self.is_low, level <= DARK_MAX);
        let tenths_celsius = (i32::from(level) * 900 / i32::from(OPEN) - 200) as i16;
        self.values.scaled = match (self.mode(), self.values.mode & MODE_BITS) {
            (Some(SensorMode::Boolean), _) => self.is_low.into(),
            (Some(SensorMode::Percent), _) => percent(level),
            (Some(mode @ (SensorMode::Edges | SensorMode::Pulses)), _) => {
                let counts = was_low != self.is_low && self.count_edge(now, mode);
                self.values.scaled.wrapping_add(counts.into())
            }
            (_, CELSIUS) => tenths_celsius,
            // The firmware drops the sign, and so gives nonsense below freezing.
            (_, FAHRENHEIT) => ((tenths_celsius as u32).wrapping_mul(180) / 100 + 320) as i16,
            _ => level as i16,
        };
    }

    /// Whether an edge adds to the count. A pulse is a low level, and then a high one.
    fn count_edge(&mut self, now: Instant, mode: SensorMode) -> bool {
        if now < self.counts_from {
            return false;
        }
        self.counts_from = now + COUNT_DEBOUNCE;
        if mode == SensorMode::Edges {
            return true;
        }
        let ends_pulse = self.edges > 0 && !self.is_low;
        self.edges = (!ends_pulse).into();
        ends_pulse
    }
}
