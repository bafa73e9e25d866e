//! How a violation came about: the cells concerned, the referee's evidence, and the call at fault.

use boardbench_core::{Axis, EventKind, Violation, ViolationKind};
use boardbench_hal::{
    Cell, Instant,
    nxt::{Colour, SensorPort},
};
use boardbench_robotc::CallKind;

use super::{Referee, turn::EmptyStroke};
use crate::machine::{Gantry, Part};

/// What the referee remembers in case it has a violation to explain.
#[derive(Default)]
pub(super) struct Clues {
    /// The latest reading of a stone that the robot has yet to see.
    stone_reading: Option<Reading>,
    /// The latest reading that was wrong.
    misreading: Option<Reading>,
    /// For each axis, when and how its count of pins went wrong, unless it has come right since.
    miscounts: [Option<(Instant, Miscount)>; 2],
    /// Whether the firmware has ever read a contact. If not, it does not count pins.
    pub counts_pins: bool,
    /// The cell of the ball that is being judged, if one is.
    pub landing: Option<Option<Cell>>,
    /// Where the dropper was when it last released a ball.
    pub release: [f64; 2],
    /// The axis that last met its end stop.
    pub stopped_axis: Option<Axis>,
    /// Whether a ball has come to rest outside any cell, or on a stone.
    pub has_strayed: bool,
    /// The violations that have yet to be given a source line, by index.
    unlocated: Vec<(usize, CallKind)>,
}

#[derive(Clone, Copy)]
struct Reading {
    time: Instant,
    turn: u32,
    cell: Cell,
    colour: Colour,
    truth: Colour,
    off_centre: f64,
    volts: f64,
    /// A light sensor's reading in per cent, and whether its lamp was on.
    light: Option<(u8, bool)>,
}

#[derive(Clone, Copy)]
enum Miscount {
    Missed(i32),
    Believed { believed: f64, truth: f64 },
}

impl Reading {
    fn describe(&self) -> String {
        let Self { time, cell, colour, truth, off_centre, volts, light, .. } = *self;
        let truth = if colour == truth { "rightly".to_owned() } else { format!("it is {truth}") };
        let lighting = match light {
            Some((percent, true)) => format!("the light was at {percent} %"),
            Some((percent, false)) => format!("the light was at {percent} % with the lamp off"),
            None => format!("the battery was at {volts:.1} V"),
        };
        format!(
            "read {cell} as {colour} at {:.1} s; {truth} ({lighting}, and the sensor {off_centre:.1} mm off centre)",
            time.seconds(),
        )
    }
}

impl Referee {
    /// Takes note of a new reading. Firmware that is given `levels` makes up its own mind, and a
    /// sensor that is passing between two cells belongs to neither.
    pub(super) fn check_reading(
        &mut self,
        now: Instant,
        cell: Cell,
        colour: Colour,
        levels: bool,
        gantry: &Gantry,
    ) {
        let (view, volts, turn) =
            (gantry.sensor_view(), gantry.ports.supply(), self.current.turn.turn);
        let (truth, off_centre, light) = (view.colour, view.off_centre, gantry.light_just_read());
        let reading = Reading { time: now, turn, cell, colour, truth, off_centre, volts, light };
        if self.unseen.contains(&cell) && self.is_told_of_reads {
            self.clues.stone_reading = Some(Reading { truth: self.human_colour, ..reading });
        }
        let is_on_the_cell = view.off_centre < self.pitch / 8.0 || gantry.ports.is_unpowered();
        if colour != view.colour && !levels && is_on_the_cell {
            self.clues.misreading = Some(reading);
            self.log.add(now, EventKind::Misread { cell, colour, truth: view.colour });
        }
    }

    pub(super) fn pin_missed(&mut self, now: Instant, axis: Axis, pin: i32) {
        if self.clues.counts_pins {
            self.clues.miscounts[axis as usize].get_or_insert((now, Miscount::Missed(pin)));
        }
    }

    /// Compares where the firmware says that it is with where it is.
    pub(super) fn check_count(&mut self, now: Instant, believed: [f64; 2], truth: [f64; 2]) {
        for (miscount, (believed, truth)) in
            self.clues.miscounts.iter_mut().zip(believed.into_iter().zip(truth))
        {
            if (believed - truth).abs() < 0.5 {
                *miscount = None;
            } else {
                miscount.get_or_insert((now, Miscount::Believed { believed, truth }));
            }
        }
    }

    /// Fills in a violation that is about to be listed. `is_claim` says that it is for what the
    /// screen showed.
    pub(super) fn explain(&mut self, violation: &mut Violation, is_claim: bool) {
        use ViolationKind::*;
        let (kind, turn, lines) = (violation.kind, &self.current.turn, &mut violation.explanation);
        let landed = self.clues.landing.flatten();
        let stone_reading = self
            .clues
            .stone_reading
            .filter(|reading| Some(reading.cell) == turn.human && reading.turn == turn.turn);
        violation.cells = match kind {
            MissedFive | FalseFive | EarlyEnd => {
                let row = self.stones.longest_row(kind == MissedFive);
                lines.extend(row.as_ref().map(ToString::to_string));
                row.map(|row| row.cells).unwrap_or_default()
            }
            MissedStone => {
                let never = |stone| match self.current.cells_visited() {
                    0 => format!("never looked at {stone}, or at any cell after the press"),
                    1 => format!("never looked at {stone}; it looked at 1 other cell"),
                    cells => format!("never looked at {stone}; it looked at {cells} other cells"),
                };
                let unvisited = turn.human.filter(|&stone| !self.current.has_visited(stone));
                lines.extend(
                    stone_reading.map(|reading| reading.describe()).or(unvisited.map(never)),
                );
                turn.human.into_iter().collect()
            }
            // A first run often fails because the machine is described the wrong way round.
            EndStop if turn.turn == 0 => {
                lines.extend(self.clues.stopped_axis.map(|axis| {
                    format!("if the axis runs the other way on your gantry, change `hardware.{axis}.reversed`")
                }));
                Vec::new()
            }
            OccupiedCell | Foul | ExtraBall => landed.into_iter().collect(),
            Misdrop => {
                let [x, y] = self.clues.release;
                lines.extend(
                    landed.is_none().then(|| format!("it was released at x = {x:.1}, y = {y:.1}")),
                );
                self.aim.filter(|&aim| Some(aim) != landed).into_iter().chain(landed).collect()
            }
            FirmwareFault | Timeout | NoBall | VanePosition if !self.current.ball_played => {
                lines.extend(turn.human.map(|stone| format!("the human had just played {stone}")));
                lines.extend(
                    self.stones
                        .longest_row(false)
                        .filter(|row| row.cells.len() >= 3)
                        .map(|row| row.to_string()),
                );
                turn.human.into_iter().collect()
            }
            _ => Vec::new(),
        };
        let is_told = |reading: &Reading| kind == MissedStone && Some(reading.cell) == turn.human;
        let matters = |reading: &Reading| {
            reading.turn == turn.turn || violation.cells.contains(&reading.cell)
        };
        lines.extend(
            self.clues
                .misreading
                .filter(|reading| matters(reading) && !is_told(reading))
                .map(|reading| reading.describe()),
        );
        for (axis, miscount) in Axis::BOTH.into_iter().zip(self.clues.miscounts) {
            let Some((time, miscount)) = miscount else { continue };
            let counted = if self.ports.has(Part::Marks(axis)) { "pins" } else { "cells" };
            let how = match miscount {
                Miscount::Missed(pin) => format!("it had passed pin {pin} without reading it"),
                Miscount::Believed { believed, truth } => {
                    format!("it counted {believed}, and was at {truth:.1}")
                }
            };
            lines.push(format!(
                "the count of {axis} {counted} first went wrong at {:.1} s: {how}",
                time.seconds()
            ));
        }
        let culprit = match (kind, self.clues.stopped_axis) {
            _ if is_claim => CallKind::Screen,
            (EndStop, Some(Axis::X)) => CallKind::Move(self.ports.x_motor),
            (EndStop, _) => CallKind::Move(self.ports.y_motor),
            // The last reading shows which search gave up.
            (MissedStone, _) if self.current.cells_visited() > 0 => {
                self.board_sensor().map_or(CallKind::Wait, CallKind::Sensor)
            }
            _ if self.clues.landing.is_some() || kind == VanePosition => {
                CallKind::Move(self.ports.dropper)
            }
            _ => CallKind::Wait,
        };
        self.clues.unlocated.push((self.violations.len(), culprit));
    }

    /// Describes drops that went wrong. With no game they are no violations, and easy to overlook.
    pub(super) fn unjudged_drops(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.has_game {
            return warnings;
        }
        if self.clues.has_strayed {
            warnings.push("a ball came to rest outside any cell, or on a stone".to_owned());
        }
        if let Some(EmptyStroke::OutOfPosition { from, to }) = self.current.empty_stroke {
            warnings.push(format!(
                "the dropper's vane turned from {from:.0} to {to:.0} degrees, which released no ball; \
                 if yours needs less of a turn, lower `hardware.hopper.counts_per_stroke`"
            ));
        }
        warnings
    }

    /// Lets `blame` give each new violation its source, from the kind of call that is at fault.
    #[inline]
    pub(crate) fn locate_violations(&mut self, mut blame: impl FnMut(&mut Violation, CallKind)) {
        for (index, culprit) in self.clues.unlocated.drain(..) {
            blame(&mut self.violations[index], culprit);
        }
    }

    pub(crate) fn board_sensor(&self) -> Option<SensorPort> {
        self.ports.board_sensor()
    }

    /// The board, with the cells of the latest violation in brackets, or else the latest stone.
    pub(crate) fn board_text(&self) -> String {
        self.stones.draw(self.violations.last().map_or(&[], |violation| &violation.cells))
    }
}
