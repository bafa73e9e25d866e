//! A row of locating pins, and where the switch is among them. Grid lines are treated alike.

use boardbench_core::Axis;
use boardbench_parts::Stream;

use super::{GantryEvent, GantrySettings, Marks, line_shape::LineShape};

#[derive(Debug)]
pub(super) struct PinRow {
    axis: Axis,
    first_pin: i32,
    /// Each pin's lower and upper edge, in rising order, between two infinite ones.
    edges: Vec<f64>,
    centres: Vec<f64>,
    /// The switch is between `edges[zone]` and the next: on a pin if this is odd.
    zone: usize,
    came_upwards: Option<bool>,
    missing: Vec<i32>,
    presses_switch: bool,
}

impl PinRow {
    pub(super) fn new(
        settings: &GantrySettings,
        axis: Axis,
        start: f64,
        mut random: Stream,
    ) -> Self {
        let row = settings.axis(axis);
        let (mut edges, mut centres) = (vec![f64::NEG_INFINITY], Vec::new());
        let line_reach = (row.marks == Marks::Lines).then(|| LineShape::of(settings).reach());
        for place in settings.pin_places(axis).into_iter().filter(|_| row.marks != Marks::None) {
            let centre = place + random.normal(row.pin_error.0);
            let half = (row.pin_width.0 - random.fraction() * row.pin_narrowing.0).max(0.0) / 2.0;
            let half = line_reach.unwrap_or(half);
            centres.push(centre);
            for edge in [centre - half, centre + half] {
                edges.push(edge.max(edges[edges.len() - 1]));
            }
        }
        edges.push(f64::INFINITY);
        let zone = edges.partition_point(|&edge| edge <= start) - 1;
        let first_pin = *settings.pin_numbers(axis).start();
        let (missing, presses_switch) = (Vec::new(), zone % 2 == 1);
        Self { axis, first_pin, edges, centres, zone, came_upwards: None, missing, presses_switch }
    }

    pub(super) fn remove(&mut self, pin: i32) {
        self.missing.push(pin);
        self.update_switch();
    }

    pub(super) fn restore_all(&mut self) {
        self.missing.clear();
        self.update_switch();
    }

    /// Each pin's number and edges.
    pub(super) fn places(&self) -> Vec<(i32, f64, f64)> {
        let pins = (self.first_pin..).zip(self.edges[1..].chunks_exact(2));
        pins.map(|(pin, edges)| (pin, edges[0], edges[1])).collect()
    }

    /// The centre of each pin that is not missing.
    pub(super) fn centres(&self) -> impl Iterator<Item = f64> {
        let numbered = (self.first_pin..).zip(&self.centres);
        numbered.filter(|(pin, _)| !self.missing.contains(pin)).map(|(_, &centre)| centre)
    }

    /// The pin whose place the switch is at.
    #[inline]
    fn pin(&self) -> Option<i32> {
        (self.zone % 2 == 1).then_some(self.first_pin + self.zone as i32 / 2)
    }

    #[inline]
    pub(super) fn presses_switch(&self) -> bool {
        self.presses_switch
    }

    fn update_switch(&mut self) {
        self.presses_switch = self.pin().is_some_and(|pin| !self.missing.contains(&pin));
    }

    #[inline]
    pub(super) fn follow(&mut self, position: f64, events: &mut Vec<GantryEvent>) {
        while position >= self.edges[self.zone + 1] {
            self.cross(true, events);
        }
        while position < self.edges[self.zone] {
            self.cross(false, events);
        }
    }

    #[cold]
    fn cross(&mut self, upwards: bool, events: &mut Vec<GantryEvent>) {
        let axis = self.axis;
        if let Some(pin) = self.pin() {
            events.push(GantryEvent::PinLeft {
                axis,
                pin,
                passed: self.came_upwards == Some(upwards),
            });
        }
        self.zone = if upwards { self.zone + 1 } else { self.zone - 1 };
        self.came_upwards = Some(upwards);
        self.update_switch();
        if let Some(pin) = self.pin() {
            events.push(GantryEvent::PinReached { axis, pin, present: self.presses_switch() });
        }
    }
}
