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
}
