//! What the gantry's referee measures.

crate::metrics::metrics! {
    SCAN_TIME = "scan.time", TIME, Samples;
    SCAN_CELLS = "scan.cells", NUMBER, Samples;
    SCAN_FOUND = "scan.found", SHARE, Mean;
    SCAN_OFF_CENTRE = "scan.off_centre", LENGTH, Samples;
    MISREADS = "misreads", NUMBER, Total;
    THINK_TIME = "think.time", TIME, Samples;
    TURN_TIME = "turn.time", TIME, Samples;
    TURNS = "turns", NUMBER, Total;
    GAME_TIME = "game.time", TIME, Total;
    CALIBRATIONS = "calibrations", NUMBER, Total;
    CALIBRATIONS_PER_TURN = "calibrations.per_turn", NUMBER, Mean;
    PINS_MISSED = "pins.missed", NUMBER, Total;
    GEAR_SKIPS = "gear_skips", NUMBER, Total;
    POSITION_ERROR = "position.error", LENGTH, Samples;
    DROP_ERROR = "drop.error", LENGTH, Samples;
    DROPS = "drops", NUMBER, Total;
    JAMS = "jams", NUMBER, Total;
    DOUBLE_DROPS = "double_drops", NUMBER, Total;
    REFILLS = "refills", NUMBER, Total;
    BALLS_RELOADED = "balls_reloaded", NUMBER, Total;
    FAULTS = "faults", NUMBER, Total;
    HOPPER_JAM_FAULTS = "faults.hopper-jam", NUMBER, Rare;
    EMPTY_HOPPER_FAULTS = "faults.empty-hopper", NUMBER, Rare;
    DOUBLE_DROP_FAULTS = "faults.double-drop", NUMBER, Rare;
    LOOSE_BALL_FAULTS = "faults.loose-ball", NUMBER, Rare;
    MISSING_PIN_FAULTS = "faults.missing-pin", NUMBER, Rare;
    STUCK_TOUCH_FAULTS = "faults.stuck-touch", NUMBER, Rare;
    DEAD_TOUCH_FAULTS = "faults.dead-touch", NUMBER, Rare;
    COLOUR_MISREAD_FAULTS = "faults.colour-misread", NUMBER, Rare;
    AMBIENT_LIGHT_FAULTS = "faults.ambient-light", NUMBER, Rare;
    GEAR_SKIP_FAULTS = "faults.gear-skip", NUMBER, Rare;
    BLOCKED_AXIS_FAULTS = "faults.blocked-axis", NUMBER, Rare;
    CARRIAGE_KNOCKED_FAULTS = "faults.carriage-knocked", NUMBER, Rare;
    FLAT_BATTERY_FAULTS = "faults.flat-battery", NUMBER, Rare;
}
