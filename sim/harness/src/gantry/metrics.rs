//! What the gantry's referee measures.

crate::metrics::metrics! {
    /// From the button press to the reading that shows the new stone.
    SCAN_TIME = "scan.time", TIME, Samples;
    /// Cells visited until the new stone is seen.
    SCAN_CELLS = "scan.cells", NUMBER, Samples;
    /// The share of turns in which the stone was seen.
    SCAN_FOUND = "scan.found", SHARE, Mean;
    /// From the middle of the sensor's spot to the cell's centre, at each visit.
    SCAN_OFF_CENTRE = "scan.off_centre", LENGTH, Samples;
    /// Visits that gave another colour than the cell's.
    MISREADS = "misreads", NUMBER, Total;
    /// Time charged with `spend`, from seeing the stone until the ball lands.
    THINK_TIME = "think.time", TIME, Samples;
    /// From the button press until the robot's ball has landed.
    TURN_TIME = "turn.time", TIME, Samples;
    /// From the button press until the robot has parked and the human can move again.
    CYCLE_TIME = "cycle.time", TIME, Samples;
    /// Turns begun.
    TURNS = "turns", NUMBER, Total;
    /// The length of the game, or of the run if it has no result.
    GAME_TIME = "game.time", TIME, Total;
    /// Times that an axis ran off a pin, reversed and met it again.
    CALIBRATIONS = "calibrations", NUMBER, Total;
    /// Calibrations in a turn.
    CALIBRATIONS_PER_TURN = "calibrations.per_turn", NUMBER, Mean;
    /// Pins passed without the firmware reading a contact.
    PINS_MISSED = "pins.missed", NUMBER, Total;
    /// Times that a pinion skipped.
    GEAR_SKIPS = "gear_skips", NUMBER, Total;
    /// From where the firmware noted it is to where it is, at each visit and drop.
    POSITION_ERROR = "position.error", LENGTH, Samples;
    /// From the point of release to the centre of the nearest cell.
    DROP_ERROR = "drop.error", LENGTH, Samples;
    /// Strokes that gave one ball.
    DROPS = "drops", NUMBER, Total;
    /// Strokes for which the hopper gave no ball.
    JAMS = "jams", NUMBER, Total;
    /// Strokes that gave more than one ball.
    DOUBLE_DROPS = "double_drops", NUMBER, Total;
    /// Times that the hopper was filled by hand.
    REFILLS = "refills", NUMBER, Total;
    /// Balls that the reloader gave the hopper.
    BALLS_RELOADED = "balls_reloaded", NUMBER, Total;
    /// Faults injected.
    FAULTS = "faults", NUMBER, Total;
    /// Faults of this kind.
    HOPPER_JAM_FAULTS = "faults.hopper-jam", NUMBER, Rare;
    /// Faults of this kind.
    EMPTY_HOPPER_FAULTS = "faults.empty-hopper", NUMBER, Rare;
    /// Faults of this kind.
    DOUBLE_DROP_FAULTS = "faults.double-drop", NUMBER, Rare;
    /// Faults of this kind.
    LOOSE_BALL_FAULTS = "faults.loose-ball", NUMBER, Rare;
    /// Faults of this kind.
    MISSING_PIN_FAULTS = "faults.missing-pin", NUMBER, Rare;
    /// Faults of this kind.
    STUCK_TOUCH_FAULTS = "faults.stuck-touch", NUMBER, Rare;
    /// Faults of this kind.
    DEAD_TOUCH_FAULTS = "faults.dead-touch", NUMBER, Rare;
    /// Faults of this kind.
    COLOUR_MISREAD_FAULTS = "faults.colour-misread", NUMBER, Rare;
    /// Faults of this kind.
    AMBIENT_LIGHT_FAULTS = "faults.ambient-light", NUMBER, Rare;
    /// Faults of this kind.
    GEAR_SKIP_FAULTS = "faults.gear-skip", NUMBER, Rare;
    /// Faults of this kind.
    BLOCKED_AXIS_FAULTS = "faults.blocked-axis", NUMBER, Rare;
    /// Faults of this kind.
    CARRIAGE_KNOCKED_FAULTS = "faults.carriage-knocked", NUMBER, Rare;
    /// Faults of this kind.
    FLAT_BATTERY_FAULTS = "faults.flat-battery", NUMBER, Rare;
}
