//! What is measured on the console.

use boardbench_rig::console::Readings;

use crate::metrics::Measures;

crate::metrics::metrics! {
    REFRESH_RATE = "display.refresh_rate", FREQUENCY, Level;
    DARK_GAP = "display.dark_gap.max", TIME, Peak;
    BLINKS = "display.blinks", NUMBER, Total;
    FLICKER = "display.flicker", SHARE, Peak;
    GHOSTING = "display.ghosting", SHARE, Peak;
    BRIGHTNESS = "display.brightness", INTENSITY, Level;
    EVENNESS = "display.evenness", SHARE, Trough;
    DUTY = "display.duty", SHARE, Level;
    LATENCY = "display.latency", TIME, Samples;
    LED_CURRENT = "current.led.peak", CURRENT, Peak;
    PIN_CURRENT = "current.pin.peak", CURRENT, Peak;
    ROW_CURRENT = "current.row.peak", CURRENT, Peak;
    TOTAL_CURRENT = "current.total.peak", CURRENT, Peak;
    OVERLOAD = "current.overload", NUMBER, Peak;
    RED_DISCS = "discs.red", NUMBER, Level;
    GREEN_DISCS = "discs.green", NUMBER, Level;
    TURNS = "turns", NUMBER, Total;
    PASSES = "passes", NUMBER, Total;
    TURN_TIME = "turn.time", TIME, Samples;
    GAME_TIME = "game.time", TIME, Total;
    FAULTS = "faults", NUMBER, Total;
    DEAD_LED_FAULTS = "faults.dead-led", NUMBER, Rare;
    STUCK_ADDRESS_FAULTS = "faults.stuck-address", NUMBER, Rare;
    STUCK_BUTTON_FAULTS = "faults.stuck-button", NUMBER, Rare;
    CHATTERING_BUTTON_FAULTS = "faults.chattering-button", NUMBER, Rare;
}

pub(super) fn add_readings(measures: &mut Measures, readings: &Readings) {
    let (light, currents) = (readings.light, readings.currents.as_ref());
    let figures = [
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
    for (metric, figure) in figures {
        figure.into_iter().for_each(|figure| measures.add(metric, figure));
    }
}
