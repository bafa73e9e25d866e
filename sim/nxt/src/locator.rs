//! From an event or a violation to the line of the firmware that caused it.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use boardbench_core::{EventKind, SourceFinder, TaskStack, Violation};
use boardbench_hal::nxt::SensorPort;
use boardbench_robotc::{CallKind, Probe, Program};

use crate::{SimulatedBrick, VmInspector, hal::Callers, robotc::quote};

/// Knows where a program made its latest calls. The default knows nothing.
#[derive(Default)]
pub struct Locator(Option<Language>);

enum Language {
    RobotC { program: Program, probe: Probe },
    Rust(Rc<Callers>),
}

impl Locator {
    /// Follows the ROBOTC program of `inspector`, or else the Rust firmware that runs on `brick`.
    pub fn new(brick: &SimulatedBrick, inspector: &VmInspector) -> Self {
        Self(Some(match inspector.running() {
            Some((program, probe)) => {
                Language::RobotC { program: program.clone(), probe: probe.clone() }
            }
            None => Language::Rust(brick.callers.clone()),
        }))
    }

    /// Finds the lines of a ROBOTC program's commands, and of its readings of the `colour` sensor.
    pub fn source_finder(&self, colour: Option<SensorPort>) -> Option<SourceFinder> {
        let Some(Language::RobotC { program, probe }) = &self.0 else { return None };
        let (program, probe, mut lines) = (program.clone(), probe.clone(), BTreeMap::new());
        Some(Box::new(move |event| {
            let site = probe.call_site(match *event {
                EventKind::Motor { port, .. } => CallKind::Motor(port),
                EventKind::ColourRead { .. } | EventKind::Misread { .. } => {
                    CallKind::Sensor(colour?)
                }
                EventKind::Lcd { .. } => CallKind::Screen,
                EventKind::Sound { .. } | EventKind::Print { .. } => CallKind::Other,
                _ => return None,
            })?;
            let quoted = || quote(&program, probe.describe(site)).pop().map(Arc::new);
            lines.entry(site).or_insert_with(quoted).clone()
        }))
    }

    /// Blames a violation on the latest call of this kind or, if there was none, on where the
    /// program is. Use it as soon as the controller has stopped, before the program goes on.
    pub fn blame(&self, violation: &mut Violation, kind: CallKind) {
        match &self.0 {
            None => {}
            Some(Language::Rust(callers)) => {
                violation.source = callers.latest(kind).or_else(|| callers.latest(CallKind::Wait));
            }
            Some(Language::RobotC { program, probe }) => {
                let stack = Some(probe.call_stack(kind)).filter(|stack| !stack.is_empty());
                let stack = stack.unwrap_or_else(|| probe.call_stack(CallKind::Wait));
                let mut calls = quote(program, stack).into_iter();
                (violation.source, violation.callers) = (calls.next(), calls.collect());
                let stacks = probe.stacks().into_iter();
                violation.stacks = stacks
                    .map(|(task, stack)| TaskStack { task, calls: quote(program, stack) })
                    .collect();
            }
        }
    }
}
