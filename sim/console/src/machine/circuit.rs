//! Ohm's law for the matrix. Lit columns share each row's driver, and conducting rows share each
//! column's pin, so only how many there are of each matters.

use boardbench_units::Current;

use super::{ConsoleSettings, RowDriver};

/// The longest pulse to which an LED's `pulse_limit` applies.
const PULSE_NANOS: u64 = 100_000;
/// The current at which an LED's `intensity` is stated, in mA.
const RATED_CURRENT: f64 = 20.0;

/// How many rows conduct, and how many red and green columns are high. These are the three digits
/// of a number in base 9, so that a load is its own index in a table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Load(usize);

impl Load {
    const COUNT: usize = 9 * 9 * 9;

    /// Counts the bits of a set of rows, and of a set of columns for each colour.
    #[inline]
    pub(super) fn new(rows: u8, [red, green]: [u8; 2]) -> Self {
        // Without a special instruction, a table is several times faster than `count_ones`.
        const ONES: [u8; 256] = {
            let (mut ones, mut bits) = ([0; 256], 0);
            while bits < 256 {
                ones[bits] = bits.count_ones() as u8;
                bits += 1;
            }
            ones
        };
        let count = |bits: u8| usize::from(ONES[usize::from(bits)]);
        Self(count(rows) * 81 + count(red) * 9 + count(green))
    }

    fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    fn rows(self) -> u8 {
        (self.0 / 81) as u8
    }

    fn columns(self) -> [u8; 2] {
        [(self.0 / 9 % 9) as u8, (self.0 % 9) as u8]
    }

    /// The current in each red and each green LED, in mA.
    fn solve(self, settings: &ConsoleSettings) -> [f64; 2] {
        let (row_drop, row_resistance) = match settings.row_driver {
            RowDriver::Wires => (0.0, settings.decoder_output.resistance.0),
            RowDriver::Uln2803 => (settings.uln2803.voltage.0, settings.uln2803.resistance.0),
        };
        let column =
            f64::from(self.rows()) * (settings.pin.resistance.0 + settings.column_resistor.0);
        let leds = [&settings.red, &settings.green];
        let headroom = leds.map(|led| settings.supply.voltage.0 - row_drop - led.voltage.0);
        let conductance = leds.map(|led| 1.0 / (column + led.resistance.0));
        // The row's voltage may rise until one colour stops conducting. Counting a colour that has
        // stopped could only lower the result, so the highest of the three cases is the true one.
        let rise_with = |colours: &[usize]| {
            let sum = |term: &dyn Fn(usize) -> f64| -> f64 {
                colours
                    .iter()
                    .map(|&c| f64::from(self.columns()[c]) * conductance[c] * term(c))
                    .sum()
            };
            row_resistance * sum(&|c| headroom[c]) / (1.0 + row_resistance * sum(&|_| 1.0))
        };
        let rise = rise_with(&[0, 1]).max(rise_with(&[0])).max(rise_with(&[1])).max(0.0);
        [0, 1].map(|c| match self.rows().min(self.columns()[c]) {
            0 => 0.0,
            _ => 1e3 * (headroom[c] - rise).max(0.0) * conductance[c],
        })
    }
}

/// The highest currents so far, in mA.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Currents {
    /// The current in one LED.
    pub led: f64,
    /// The current out of one column pin.
    pub pin: f64,
    /// The current into one row's driver.
    pub row: f64,
    /// The current through the whole matrix.
    pub total: f64,
    /// The highest of any current as a multiple of its part's limit.
    pub overload: f64,
    /// The parts that were over their limits, and those limits.
    pub overloaded: Vec<(&'static str, Current)>,
}

#[derive(Clone)]
pub(super) struct Circuit {
    settings: ConsoleSettings,
    /// For each load, the light of a red and of a green LED, in mcd.
    light: Vec<[f32; 2]>,
    /// For each load, the longest that it has lasted, in nanoseconds.
    longest: Vec<u64>,
}

impl Circuit {
    pub(super) fn new(settings: &ConsoleSettings) -> Self {
        let rated = [settings.red.intensity.0, settings.green.intensity.0];
        let light = Load::all().map(|load| {
            let current = load.solve(settings);
            [0, 1].map(|colour| (rated[colour] * current[colour] / RATED_CURRENT) as f32)
        });
        Self { settings: settings.clone(), light: light.collect(), longest: vec![0; Load::COUNT] }
    }

    /// The light of a red and of a green LED under a load, in mcd.
    #[inline]
    pub(super) fn light(&self, load: Load) -> [f32; 2] {
        self.light[load.0]
    }

    /// Notes that a load lasted this long.
    #[inline]
    pub(super) fn note_load(&mut self, load: Load, nanos: u64) {
        let longest = &mut self.longest[load.0];
        *longest = nanos.max(*longest);
    }

    /// The highest currents under any load that has been noted.
    pub(super) fn currents(&self) -> Currents {
        let settings = &self.settings;
        let (driver, driver_limit) = match settings.row_driver {
            RowDriver::Wires => ("a decoder output", settings.decoder_output.limit),
            RowDriver::Uln2803 => ("a ULN2803 channel", settings.uln2803.limit),
        };
        let mut peaks = Currents::default();
        let mut over = [None; 5];
        for (load, &nanos) in Load::all().zip(&self.longest).filter(|&(_, &nanos)| nanos > 0) {
            let [red, green] = load.solve(settings);
            let (led, rows) = (red.max(green), f64::from(load.rows()));
            let row = f64::from(load.columns()[0]) * red + f64::from(load.columns()[1]) * green;
            (peaks.led, peaks.pin) = (peaks.led.max(led), peaks.pin.max(rows * led));
            (peaks.row, peaks.total) = (peaks.row.max(row), peaks.total.max(rows * row));
            let [red_limit, green_limit] = [&settings.red, &settings.green]
                .map(|led| if nanos > PULSE_NANOS { led.limit } else { led.pulse_limit });
            let parts = [
                ("a red LED", red, red_limit),
                ("a green LED", green, green_limit),
                ("a column pin", rows * led, settings.pin.limit),
                (driver, row, driver_limit),
                ("the processor's supply", rows * row, settings.supply.limit),
            ];
            for (over, (part, current, limit)) in over.iter_mut().zip(parts) {
                peaks.overload = peaks.overload.max(current / limit.0);
                *over = over.or((current > limit.0).then_some((part, limit)));
            }
        }
        Currents { overloaded: over.into_iter().flatten().collect(), ..peaks }
    }
}

#[cfg(test)]
mod tests {
    use boardbench_units::Voltage;

    use super::*;
    use boardbench_parts::Preset;

    fn nominal() -> ConsoleSettings {
        ConsoleSettings::of(Preset::Nominal)
    }

    #[test]
    fn a_row_dims_as_more_of_it_is_lit() {
        let red = |columns| Load::new(1, [columns, 0]).solve(&nominal())[0];
        assert!((red(1) - 3200.0 / (25.0 + 12.0 + 40.0)).abs() < 1e-9);
        assert!((red(0xFF) - 3200.0 / (25.0 + 12.0 + 8.0 * 40.0)).abs() < 1e-9);
    }

    #[test]
    fn every_load_obeys_kirchhoff_even_where_red_starves_green() {
        let mut starved = 0;
        for green_voltage in [1.95, 2.6] {
            let mut settings = nominal();
            settings.green.voltage = Voltage(green_voltage);
            for load in Load::all().filter(|load| load.rows() > 0) {
                let current = load.solve(&settings).map(|milliamps| milliamps / 1e3);
                let row: f64 = (0..2).map(|c| f64::from(load.columns()[c]) * current[c]).sum();
                for c in (0..2).filter(|&c| load.columns()[c] > 0) {
                    let across = 5.0 - 25.0 * f64::from(load.rows()) * current[c] - 40.0 * row;
                    let expected = (across - [1.8, green_voltage][c]).max(0.0) / 12.0;
                    assert!((current[c] - expected).abs() < 1e-9, "{load:?}");
                    starved += usize::from(current[c] == 0.0);
                }
            }
        }
        assert!(starved > 0);
    }

    #[test]
    fn a_short_pulse_has_the_higher_limit() {
        let parts = |nanos| {
            let mut circuit = Circuit::new(&nominal());
            circuit.note_load(Load::new(1, [1, 0]), nanos);
            circuit.currents().overloaded.into_iter().map(|(part, _)| part).collect::<Vec<_>>()
        };
        assert_eq!(parts(50_000), ["a column pin", "a decoder output"]);
        assert_eq!(parts(1_000_000), ["a red LED", "a column pin", "a decoder output"]);
    }
}
