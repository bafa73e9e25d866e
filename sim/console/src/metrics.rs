//! What is measured on the console.

use boardbench_core::Measures;

use crate::machine::Readings;

boardbench_core::metrics! {
    /// Whole pictures a second, stalls included.
    REFRESH_RATE = "display.refresh_rate", FREQUENCY, Level, Higher, watched;
    /// The longest that a lit LED, or the whole matrix, stayed dark.
    DARK_GAP = "display.dark_gap.max", TIME, Peak, Lower, watched;
    /// The number of stalls and blackouts.
    BLINKS = "display.blinks", NUMBER, Total, Lower;
    /// The worst (max - min) / (max + min) of a lit LED, as the eye sees it.
    FLICKER = "display.flicker", SHARE, Peak, Lower, watched;
    /// The worst ratio of the brightest LED that should be dark to the mean of the lit ones.
    GHOSTING = "display.ghosting", SHARE, Peak, Lower, watched;
    /// The mean brightness of the lit LEDs over time.
    BRIGHTNESS = "display.brightness", INTENSITY, Level, Higher, watched;
    /// The worst ratio of the dimmest lit LED to the brightest of its colour.
    EVENNESS = "display.evenness", SHARE, Trough, Higher;
    /// The fraction of the time for which a lit LED conducts.
    DUTY = "display.duty", SHARE, Level, Higher;
    /// The time from a contact closing until an LED that responds looks half as bright as it will.
    LATENCY = "display.latency", TIME, Samples, Lower, watched;
    /// The highest current in one LED.
    LED_CURRENT = "current.led.peak", CURRENT, Peak, Lower;
    /// The highest current in one column pin.
    PIN_CURRENT = "current.pin.peak", CURRENT, Peak, Lower;
    /// The highest current in one row's driver.
    ROW_CURRENT = "current.row.peak", CURRENT, Peak, Lower;
    /// The highest current in the whole matrix.
    TOTAL_CURRENT = "current.total.peak", CURRENT, Peak, Lower;
    /// The highest of any current as a multiple of its part's limit.
    OVERLOAD = "current.overload", NUMBER, Peak, Lower;
    /// Red discs in the last position that the matrix showed.
    RED_DISCS = "discs.red", NUMBER, Level, Neither;
    /// Green discs in the last position that the matrix showed.
    GREEN_DISCS = "discs.green", NUMBER, Level, Neither;
    /// Moves played.
    TURNS = "turns", NUMBER, Total, Neither;
    /// The number of times that a side had no move.
    PASSES = "passes", NUMBER, Total, Neither;
    /// The time that each of the computer's moves takes, from one picture to the next.
    TURN_TIME = "turn.time", TIME, Samples, Lower, watched;
    /// The length of the run.
    GAME_TIME = "game.time", TIME, Total, Lower;
}

pub(crate) fn add_readings(measures: &mut Measures, readings: &Readings) {
    let (light, currents) = (readings.light, readings.currents.as_ref());
    let values = [
        (REFRESH_RATE, readings.refresh_rate),
        (DARK_GAP, readings.dark_gap),
        (BLINKS, Some(readings.blinks as f64)),
        (FLICKER, readings.flicker),
        (GHOSTING, light.map(|light| light.ghosting)),
        (BRIGHTNESS, light.map(|light| light.brightness)),
        (EVENNESS, light.map(|light| light.evenness)),
        (DUTY, light.map(|light| light.duty)),
        (LED_CURRENT, currents.map(|currents| currents.led)),
        (PIN_CURRENT, currents.map(|currents| currents.pin)),
        (ROW_CURRENT, currents.map(|currents| currents.row)),
        (TOTAL_CURRENT, currents.map(|currents| currents.total)),
        (OVERLOAD, currents.map(|currents| currents.overload)),
    ];
    for (metric, value) in values {
        if let Some(value) = value {
            measures.add(metric, value);
        }
    }
}
