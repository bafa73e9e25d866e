//! The description of a console. The defaults are the board as its builder left it.

use boardbench_config::SettingError;
use boardbench_parts::Preset;
use boardbench_units::{Current, Intensity, OutOfRange, Resistance, Share, Time, Voltage, within};
use serde::{Deserialize, Serialize};

/// A whole console.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConsoleSettings {
    /// In series with each of the 16 column pins. The builder removed his, and gave no value.
    pub column_resistor: Resistance,
    /// The chip that picks a row.
    pub decoder: Decoder,
    /// What lies between the decoder and the rows.
    pub row_driver: RowDriver,
    /// How long firmware takes to read or write one pin (assumed).
    pub pin_time: Time,
    /// The power supply.
    pub supply: SupplySettings,
    /// A column pin of the processor.
    pub pin: OutputSettings,
    /// An output of the decoder.
    pub decoder_output: OutputSettings,
    /// One channel of the ULN2803, where that is the `row_driver`.
    pub uln2803: UlnSettings,
    /// The red LEDs.
    pub red: LedSettings,
    /// The green LEDs.
    pub green: LedSettings,
    /// The buttons' contacts.
    pub bounce: BounceSettings,
    /// The eye that looks at the matrix.
    pub eye: EyeSettings,
}

/// A 3-to-8 decoder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) enum Decoder {
    /// The selected output is low.
    #[serde(rename = "74hc138")]
    Hc138,
    /// The selected output is high.
    #[serde(rename = "74hc238")]
    Hc238,
}

/// What sinks a row's current.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RowDriver {
    /// The decoder itself, where its output is low.
    Wires,
    /// A Darlington array, where the decoder's output is high. Behind a 74HC138 it sinks the seven
    /// other rows.
    Uln2803,
}

/// The supply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SupplySettings {
    /// The supply's voltage.
    pub voltage: Voltage,
    /// The most that the processor's supply pin may carry (sourced).
    pub limit: Current,
}

/// A logic output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OutputSettings {
    /// Its own resistance (assumed).
    pub resistance: Resistance,
    /// Its absolute maximum rating (sourced).
    pub limit: Current,
}

/// One channel of a ULN2803.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UlnSettings {
    /// Its drop at no current (fitted to the datasheet).
    pub voltage: Voltage,
    /// How the drop grows (fitted to the datasheet).
    pub resistance: Resistance,
    /// How long it goes on sinking after its input falls (assumed).
    pub release: Time,
    /// The most that it may sink (sourced).
    pub limit: Current,
}

/// An LED as a fixed drop and a resistance, whose light is proportional to its current.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LedSettings {
    /// Where it begins to conduct (assumed).
    pub voltage: Voltage,
    /// How its drop grows with the current (assumed).
    pub resistance: Resistance,
    /// Its light at a steady 20 mA (from the datasheet of a similar part).
    pub intensity: Intensity,
    /// The most current for longer than 0.1 ms (assumed).
    pub limit: Current,
    /// The most current for 0.1 ms or less (assumed).
    pub pulse_limit: Current,
}

/// How long a contact bounces, on closing and on opening.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BounceSettings {
    /// How long a contact bounces: the mean of an exponential spread (sourced).
    pub mean: Time,
    /// The longest that a contact bounces (sourced).
    pub max: Time,
}

/// The eye.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EyeSettings {
    /// The time constant of each of the eye's nine stages (sourced).
    pub time_constant: Time,
    /// The flicker that can be seen (assumed).
    pub flicker_threshold: Share,
    /// The ghosting that can be seen (assumed).
    pub ghost_threshold: Share,
}

impl ConsoleSettings {
    /// The settings of a preset. The presets differ only in the buttons.
    pub(crate) fn of(preset: Preset) -> ConsoleSettings {
        let led = |voltage, intensity, limit, pulse_limit| LedSettings {
            voltage: Voltage(voltage),
            resistance: Resistance(12.0),
            intensity: Intensity(intensity),
            limit: Current(limit),
            pulse_limit: Current(pulse_limit),
        };
        let (mean, max) = match preset {
            Preset::Ideal => (0.0, 0.0),
            Preset::Nominal => (0.00156, 0.0062),
            Preset::Worn => (0.0062, 0.0113),
        };
        ConsoleSettings {
            column_resistor: Resistance(0.0),
            decoder: Decoder::Hc138,
            row_driver: RowDriver::Wires,
            pin_time: Time(1e-6),
            supply: SupplySettings { voltage: Voltage(5.0), limit: Current(200.0) },
            pin: OutputSettings { resistance: Resistance(25.0), limit: Current(40.0) },
            decoder_output: OutputSettings { resistance: Resistance(40.0), limit: Current(25.0) },
            uln2803: UlnSettings {
                voltage: Voltage(0.7),
                resistance: Resistance(2.0),
                release: Time(2e-6),
                limit: Current(500.0),
            },
            red: led(1.8, 2.2, 30.0, 160.0),
            green: led(1.95, 1.6, 25.0, 140.0),
            bounce: BounceSettings { mean: Time(mean), max: Time(max) },
            eye: EyeSettings {
                time_constant: Time(0.00494),
                flicker_threshold: Share(0.005),
                ghost_threshold: Share(0.001),
            },
        }
    }

    /// Whether the seven rows that are not selected conduct, and the selected one does not.
    pub(super) fn rows_are_inverted(&self) -> bool {
        (self.decoder == Decoder::Hc138) == (self.row_driver == RowDriver::Uln2803)
    }

    /// Checks that every setting is in a range that can be simulated.
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        within("column_resistor", self.column_resistor, 0.0..=1e5)?;
        within("pin_time", self.pin_time, 1e-8..=1e-4)?;
        within("supply.voltage", self.supply.voltage, 0.0..=12.0)?;
        limit("supply.limit", self.supply.limit)?;
        for (name, output) in [("pin", &self.pin), ("decoder_output", &self.decoder_output)] {
            within("resistance", output.resistance, 0.0..=1e4)
                .and(limit("limit", output.limit))
                .map_err(SettingError::under(name))?;
        }
        within("uln2803.voltage", self.uln2803.voltage, 0.0..=5.0)?;
        within("uln2803.resistance", self.uln2803.resistance, 0.0..=1e4)?;
        within("uln2803.release", self.uln2803.release, 0.0..=1e-3)?;
        limit("uln2803.limit", self.uln2803.limit)?;
        for (name, led) in [("red", &self.red), ("green", &self.green)] {
            within("voltage", led.voltage, 0.0..=5.0)
                .and(within("resistance", led.resistance, 0.1..=1e4))
                .and(within("intensity", led.intensity, 0.01..=1e5))
                .and(limit("limit", led.limit))
                .and(limit("pulse_limit", led.pulse_limit))
                .map_err(SettingError::under(name))?;
        }
        within("bounce.mean", self.bounce.mean, 0.0..=1.0)?;
        within("bounce.max", self.bounce.max, 0.0..=1.0)?;
        within("eye.time_constant", self.eye.time_constant, 0.002..=0.007)?;
        within("eye.flicker_threshold", self.eye.flicker_threshold, 0.001..=1.0)?;
        Ok(within("eye.ghost_threshold", self.eye.ghost_threshold, 0.0..=1.0)?)
    }
}

fn limit(key: &'static str, current: Current) -> Result<(), OutOfRange> {
    within(key, current, 0.1..=1e5)
}
