//! Starting and ending a run's faults on time.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use boardbench_hal::Instant;
use boardbench_parts::Stream;

use crate::{
    Event, EventKind, Fault, FaultProgress, Input, Occurrence,
    fault::FaultHistory,
    scenario::{Plan, Trigger},
};

/// The faults of one run that have yet to start or end.
pub(crate) struct FaultClock {
    plan: Arc<Plan>,
    /// The random stream of each `[[fault]]` table. It is dropped once a one-time trigger has
    /// fired.
    rng: Vec<Option<Stream>>,
    /// The occurrences that have yet to start, each with index table's index. They are sorted by
    /// that index, so that simultaneous faults start in the order of the file.
    waiting: Vec<(usize, Occurrence)>,
    ending: Vec<(Instant, Fault)>,
    /// How many of each kind are active, whoever started them.
    active: BTreeMap<String, u32>,
    occurred: Vec<Occurrence>,
    /// For each table, whether it has occurred, and the earliest time at which it was due but index
    /// chance did not come up.
    tables: Vec<(bool, Instant)>,
    now: Instant,
    turns: Vec<(u32, Instant)>,
}

impl FaultClock {
    pub(crate) fn new(plan: Arc<Plan>, seed: u64) -> Self {
        let rng = plan.faults.iter().map(|planned| Some(Stream::new(seed, &planned.stream)));
        let mut clock = Self {
            rng: rng.collect(),
            plan: plan.clone(),
            waiting: Vec::new(),
            ending: Vec::new(),
            active: BTreeMap::new(),
            occurred: Vec::new(),
            tables: vec![(false, Instant::NEVER); plan.faults.len()],
            now: Instant::START,
            turns: Vec::new(),
        };
        for (table, planned) in plan.faults.iter().enumerate() {
            if let Trigger::At(time) = planned.trigger {
                clock.trigger(table, time);
            }
        }
        clock
    }

    pub(crate) fn on_event(&mut self, event: &Event) {
        self.now = event.time;
        match &event.kind {
            EventKind::TurnBegan { turn } => {
                if self.turns.last().is_none_or(|(last, _)| last < turn) {
                    self.turns.push((*turn, event.time));
                }
                for table in 0..self.rng.len() {
                    if [Trigger::Turn(*turn), Trigger::EachTurn]
                        .contains(&self.plan.faults[table].trigger)
                    {
                        self.trigger(table, event.time);
                    }
                }
            }
            EventKind::FaultInjected { kind } => *self.active.entry(kind.clone()).or_default() += 1,
            EventKind::FaultCleared { kind } => {
                let active = self.active.entry(kind.clone()).or_default();
                *active = active.saturating_sub(1);
                // A script may have cleared them early. Their scheduled ends must not cut a later
                // occurrence short.
                if *active == 0 {
                    self.ending.retain(|(_, fault)| fault.kind() != kind);
                }
            }
            _ => {}
        }
    }

    fn trigger(&mut self, table: usize, time: Instant) {
        let planned = &self.plan.faults[table];
        let Some(rng) = &mut self.rng[table] else { return };
        // All four numbers are always drawn, so that a higher chance only adds occurrences.
        let [roll, moment, choice, length] = [(); 4].map(|()| rng.fraction());
        self.rng[table].take_if(|_| planned.trigger != Trigger::EachTurn);
        let pick = |fraction: f64, count: usize| (fraction * count as f64) as usize;
        let delay = Duration::from_millis((moment * planned.within.as_millis() as f64) as u64);
        let at = time + planned.after + delay;
        if roll >= planned.chance {
            let (_, spared) = &mut self.tables[table];
            *spared = at.min(*spared);
            return;
        }
        let occurrence = Occurrence {
            fault: planned.choices[pick(choice, planned.choices.len())].clone(),
            at,
            lasts: planned.lasts.get(pick(length, planned.lasts.len())).copied(),
        };
        self.waiting.insert(
            self.waiting.partition_point(|&(other, _)| other <= table),
            (table, occurrence),
        );
    }

    pub(crate) fn next_due(&self) -> Instant {
        let starts = self.waiting.iter().map(|(_, occurrence)| occurrence.at);
        starts.chain(self.ending.iter().map(|(end, _)| *end)).min().unwrap_or(Instant::NEVER)
    }

    pub(crate) fn take_due(&mut self, now: Instant) -> Option<Input> {
        if let Some(index) = self.ending.iter().position(|(end, _)| *end <= now) {
            return Some(Input::Clear(self.ending.remove(index).1));
        }
        let (table, occurrence) = self
            .waiting
            .remove(self.waiting.iter().position(|(_, occurrence)| occurrence.at <= now)?);
        self.tables[table].0 = true;
        self.occurred.push(occurrence.clone());
        self.ending.extend(occurrence.lasts.map(|lasts| (now + lasts, occurrence.fault.clone())));
        Some(Input::Inject(occurrence.fault))
    }

    /// The faults injected so far, together with the `natural` ones that arose from the physics.
    pub(crate) fn fault_history(&self, natural: Vec<Occurrence>) -> FaultHistory {
        FaultHistory { injected: self.occurred.clone(), natural, turns: self.turns.clone() }
    }

    /// The progress of each table, as of the latest event.
    pub(crate) fn progress(&self) -> Vec<FaultProgress> {
        let progress = |&(has_occurred, spared): &(bool, Instant)| match has_occurred {
            true => FaultProgress::Occurred,
            false if spared <= self.now => FaultProgress::Spared,
            false => FaultProgress::NotDue,
        };
        self.tables.iter().map(progress).collect()
    }

    /// A warning for each certain fault that the run ended before, which would otherwise look as if
    /// the firmware had survived it. Faults with a `chance` need not occur.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let certain = self.plan.faults.iter().enumerate().filter(|(_, fault)| fault.chance >= 1.0);
        certain.filter_map(|(table, planned)| {
            let occurrence = self
                .waiting
                .iter()
                .find(|(index, _)| *index == table)
                .map(|(_, occurrence)| occurrence);
            let (fault, due) = match (planned.trigger, occurrence) {
                (Trigger::EachTurn, _) => return None,
                (Trigger::At(_), Some(occurrence)) => {
                    (&occurrence.fault, format!("at {}", occurrence.at))
                }
                (Trigger::Turn(turn), _) if occurrence.is_some() || self.rng[table].is_some() => {
                    (&planned.choices[0], format!("in turn {turn}"))
                }
                _ => return None,
            };
            Some(format!("the run ended before the fault {}, due {due}", fault.kind()))
        })
    }
}
