//! Getting a recording of the first failure of each kind.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use boardbench_core::{Recording, RunResult, Scenario};
use rayon::prelude::*;

use super::{Section, pack::Pack, replay};
use crate::{error::Result, failure};

/// How many replays a page has at most, how many bytes they share, and how many one may take.
const REPLAYS_MAX: usize = 60;
const BYTES: usize = 2_400_000;
const BYTES_EACH_MAX: usize = 800_000;

/// Each scenario's first failure of each kind, as it was recorded while the suite ran.
#[derive(Default)]
pub struct FirstFailures(Mutex<BTreeMap<(String, String), Recording>>);

/// Why a failure cannot be watched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum NoReplay {
    #[error("a page has room for {REPLAYS_MAX} replays")]
    TooMany,
    #[error("its replay is too large for this page")]
    TooLarge,
    #[error("it went differently when it was run again to be recorded")]
    NotRepeated,
}

/// The packed replays, by the numbers of the section and of the kind.
pub(super) struct Replays(BTreeMap<(usize, usize), Result<String, NoReplay>>);

impl FirstFailures {
    /// Whether a scenario's runs have to be recorded as they happen. An outside program or a device
    /// may not do the same again, and nobody has asked for it to be started twice.
    pub fn must_record(scenario: &Scenario) -> bool {
        !scenario.outside_programs().is_empty()
    }

    /// Keeps a recording, if its run is the lowest seed so far to fail in that way.
    pub fn offer(&self, run: &RunResult, recording: Recording) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (run.scenario.clone(), failure::kind(run));
        if !run.passed && kept.get(&key).is_none_or(|known| run.seed < known.summary().seed) {
            kept.insert(key, recording);
        }
    }

    pub(super) fn into_replays(self, sections: &[Section<'_>]) -> Result<Replays> {
        // No kind gets a second replay, from another scenario, before each has had its first.
        let (mut wanted, mut counts) = (Vec::new(), BTreeMap::<_, usize>::new());
        for (index, section) in sections.iter().enumerate() {
            for (number, (kind, _)) in section.kinds.iter().enumerate() {
                let count = counts.entry(kind).or_default();
                wanted.push((section.result.passed, *count, (index, number)));
                *count += 1;
            }
        }
        wanted.sort_unstable();
        wanted.truncate(REPLAYS_MAX);
        let bytes = (BYTES / wanted.len().max(1)).min(BYTES_EACH_MAX);
        let replays = wanted.into_par_iter().with_max_len(1).map(|(.., (index, number))| {
            let Section { scenario, ref kinds, .. } = sections[index];
            let run = kinds[number].1[0];
            let replay = match self.recording(scenario, run) {
                Some(recording) => {
                    replay::pack(scenario, run, &recording, bytes)?.ok_or(NoReplay::TooLarge)
                }
                None => Err(NoReplay::NotRepeated),
            };
            Ok(((index, number), replay))
        });
        replays.collect::<Result<_>>().map(Replays)
    }

    /// A recording that has exactly the events of this run.
    fn recording(&self, scenario: &Scenario, run: &RunResult) -> Option<Recording> {
        let key = (run.scenario.clone(), failure::kind(run));
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&key);
        let again = || scenario.record(run.seed);
        let recording = kept.or_else(|| (!Self::must_record(scenario)).then(again))?;
        (recording.summary().digest == run.digest).then_some(recording)
    }
}

impl Replays {
    /// The id of a kind's replay.
    pub(super) fn of(&self, section: usize, kind: usize) -> Result<String, NoReplay> {
        match self.0.get(&(section, kind)).ok_or(NoReplay::TooMany)? {
            Ok(_) => Ok(format!("replay-{section}-{kind}")),
            Err(why) => Err(*why),
        }
    }

    pub(super) fn packs(&self) -> impl Iterator<Item = Pack> {
        self.0.iter().filter_map(|(&(section, kind), replay)| {
            Some((self.of(section, kind).ok()?, replay.clone().ok()?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_with_other_events_than_the_runs_is_not_used() {
        let text = "rig = 'gantry'\nhardware.preset = 'ideal'\nexpect.turns = 0";
        let loaded = boardbench_harness::Scenario::parse(text).unwrap();
        let scenario: &Scenario = loaded.as_ref();
        let (run, kept) = (scenario.run(1), FirstFailures::default());
        assert_eq!(kept.recording(scenario, &run).unwrap().summary().digest, run.digest);

        kept.offer(&run, scenario.record(2));
        assert!(kept.recording(scenario, &run).is_none());
    }
}
