//! The NXT light sensor: a red lamp and a phototransistor. The lamp runs on the brick's regulated
//! supply, so it does not dim with the battery.

use boardbench_hal::nxt::{Colour, SensorKind};
use boardbench_nxt::levels::{normalised, percent};
use boardbench_parts::{Stream, round};

use super::{LightSettings, spot::Spot, table::Table};

/// The raw value in total darkness.
const DARK: f64 = 1023.0;

/// What a program reads in per cent mode for this raw value.
pub(crate) fn light_percent(raw: u16) -> u8 {
    percent(normalised(SensorKind::ReflectedLight, raw)) as u8
}

#[derive(Debug)]
pub(super) struct LightSensor {
    settings: LightSettings,
    /// The room light, as a multiple of its normal level.
    pub(super) ambient: f64,
    /// The latest sample's raw value and whether the lamp was on. It is computed on demand.
    pub(super) sample: Option<(u16, bool)>,
    random: Stream,
}

impl LightSensor {
    pub(super) fn new(settings: &LightSettings, random: Stream) -> Self {
        Self { settings: settings.clone(), ambient: 1.0, sample: None, random }
    }

    pub(super) fn read(&mut self, spot: &Spot, table: &Table, is_lamp_on: bool) -> u16 {
        if let Some((raw, _)) = self.sample.filter(|&(_, was_on)| was_on == is_lamp_on) {
            return raw;
        }
        let levels_of = |colour: Colour| self.settings.levels.of(colour).map(f64::from);
        let [lit, unlit] =
            spot.misread(table).map_or_else(|| spot.mixture(table, levels_of), levels_of);
        let light = (DARK - unlit) * self.ambient + if is_lamp_on { unlit - lit } else { 0.0 };
        let raw = DARK - light + self.random.normal(self.settings.noise);
        self.sample.insert((round(raw.clamp(0.0, DARK)) as u16, is_lamp_on)).0
    }
}
