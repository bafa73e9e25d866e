//! What is being watched: a scenario with its changes, its run, and the run before.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use boardbench_hal::Instant;
use boardbench_harness::{
    Input, Scenario,
    recording::{Recorder, Recording},
};

use super::theme;
use crate::{
    built_in,
    view::{self, Opened},
};

/// Simulated between two looks at the wall clock.
const SLICE: Duration = Duration::from_millis(500);

enum Take {
    Live(Box<Recorder>),
    Recorded(Box<Recording>),
}

pub(super) struct Session {
    pub path: PathBuf,
    /// As for `--set`.
    pub changes: Vec<String>,
    pub seed: u64,
    pub is_by_hand: bool,
    /// As it was last read; none for a recording.
    pub scenario: Option<Scenario>,
    take: Take,
    pub ghost: Option<Recording>,
    /// Why the files and the changes cannot be used as they are now.
    pub error: Option<String>,
    /// What the player did or is about to, and how many of those the run has had.
    inputs: Vec<(Instant, Input)>,
    applied: usize,
    watched: Vec<(PathBuf, Option<SystemTime>)>,
    /// Counts the runs, for panels that keep something about one.
    pub generation: u64,
}

impl Session {
    pub(super) fn new(
        path: &Path,
        changes: &[String],
        opened: Opened,
        is_by_hand: bool,
    ) -> Result<Self, String> {
        let (scenario, take) = match opened {
            Opened::Recording(_) if is_by_hand => {
                return Err("a recording cannot be played; open its scenario".to_owned());
            }
            Opened::Recording(recording) => (None, Take::Recorded(recording)),
            Opened::Scenario(scenario) => (Some(scenario.clone()), start(&scenario, is_by_hand)?),
        };
        Ok(Self {
            path: path.to_owned(),
            changes: changes.to_vec(),
            seed: take.recording().summary().seed,
            is_by_hand,
            watched: stamps(scenario.iter().flat_map(Scenario::files)),
            scenario,
            take,
            ghost: None,
            error: None,
            inputs: Vec::new(),
            applied: 0,
            generation: 0,
        })
    }

    pub(super) fn recording(&self) -> &Recording {
        self.take.recording()
    }

    pub(super) fn recorder(&self) -> Option<&Recorder> {
        match &self.take {
            Take::Live(recorder) => Some(recorder),
            Take::Recorded(_) => None,
        }
    }

    /// Whether the run has got as far as it should: to its end, or by hand to the cursor.
    pub(super) fn has_caught_up(&self, cursor: Instant) -> bool {
        let summary = self.recording().summary();
        self.recorder().is_none() || summary.is_over || self.is_by_hand && summary.end >= cursor
    }

    /// Simulates a slice more. An error is an input that the machine refused.
    pub(super) fn simulate(&mut self, cursor: Instant) -> Result<(), String> {
        let Take::Live(recorder) = &mut self.take else { return Ok(()) };
        let mut until = recorder.recording().summary().end + SLICE;
        if self.is_by_hand {
            until = until.min(cursor);
        }
        while let Some((time, input)) = self.inputs.get_mut(self.applied) {
            *time = recorder.recording().summary().end.max(*time);
            if matches!(input, Input::Press(..)) {
                *time = recorder.hands_free().max(*time);
            }
            if *time > until.max(recorder.recording().summary().end) {
                break;
            }
            recorder.advance_to(*time);
            if let Err(why) = recorder.apply(input) {
                self.inputs.remove(self.applied);
                return Err(why);
            }
            self.applied += 1;
        }
        recorder.advance_to(until);
        Ok(())
    }

    /// The player does something. In the past, that takes back whatever they did later.
    pub(super) fn act(&mut self, cursor: Instant, input: Input) {
        let time = Instant::from_nanos(cursor.nanos().next_multiple_of(1_000_000));
        if time < self.recording().summary().end
            && let Some(Ok(take)) = self.scenario.as_ref().map(|scenario| start(scenario, true))
        {
            self.inputs.retain(|&(other, _)| other <= time);
            (self.take, self.applied) = (take, 0);
            self.generation += 1;
        }
        self.inputs.push((time, input));
    }

    /// Reads the files again and starts anew. If they cannot be used, the old run stays.
    pub(super) fn rerun(&mut self, keeps_inputs: bool) -> bool {
        let read = Opened::read(&self.path, &self.changes, Some(self.seed));
        let started = read.and_then(|opened| match opened {
            Opened::Scenario(scenario) => Ok((start(&scenario, self.is_by_hand)?, scenario)),
            Opened::Recording(_) => Err("a recording cannot be run again".to_owned()),
        });
        let (take, scenario) = match started {
            Ok(started) => started,
            Err(error) => {
                self.error = Some(theme::plain(&error));
                // The mistake may be in a file that the last good run did not have.
                let blamed = built_in::loader(&self.changes)
                    .and_then(|loader| loader.load(&self.path))
                    .err();
                let known = std::mem::take(&mut self.watched).into_iter().map(|(path, _)| path);
                self.watched =
                    stamps(known.chain(blamed.and_then(|error| error.file().map(PathBuf::from))));
                return false;
            }
        };
        let last = match std::mem::replace(&mut self.take, take) {
            Take::Live(recorder) => recorder.into_recording(),
            Take::Recorded(recording) => *recording,
        };
        let is_same_rig = last.gantry().is_some() == self.recording().gantry().is_some();
        self.ghost = is_same_rig.then_some(last);
        self.inputs.retain(|_| keeps_inputs);
        (self.error, self.applied, self.watched) = (None, 0, stamps(scenario.files()));
        self.scenario = Some(scenario);
        self.generation += 1;
        true
    }

    pub(super) fn files_have_changed(&self) -> bool {
        self.watched.iter().any(|(path, stamp)| modified(path) != *stamp)
    }

    /// Replaces an earlier change of the same key.
    pub(super) fn change(&mut self, change: String) {
        let key = |change: &str| change.split('=').next().map(|key| key.trim().to_owned());
        self.changes.retain(|other| key(other) != key(&change));
        self.changes.push(change);
    }
}

impl Take {
    fn recording(&self) -> &Recording {
        match self {
            Self::Live(recorder) => recorder.recording(),
            Self::Recorded(recording) => recording,
        }
    }
}

fn start(scenario: &Scenario, is_by_hand: bool) -> Result<Take, String> {
    let scenario = if is_by_hand { scenario.by_hand() } else { Some(scenario.clone()) };
    Ok(Take::Live(
        view::record(&scenario.ok_or("the program is a trace, which nobody can play")?).into(),
    ))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn stamps(paths: impl IntoIterator<Item = PathBuf>) -> Vec<(PathBuf, Option<SystemTime>)> {
    let paths = std::collections::BTreeSet::from_iter(paths);
    paths.into_iter().map(|path| (path.clone(), modified(&path))).collect()
}

#[cfg(test)]
mod tests {
    use boardbench_harness::Key;

    use super::{super::playback::at, *};

    fn open(path: &Path, is_by_hand: bool) -> Session {
        Session::new(path, &[], Opened::read(path, &[], None).unwrap(), is_by_hand).unwrap()
    }

    fn catch_up(session: &mut Session, seconds: f64) {
        session.simulate(at(seconds)).unwrap();
        while !session.has_caught_up(at(seconds)) {
            session.simulate(at(seconds)).unwrap();
        }
    }

    fn events(session: &Session, name: &str) -> Vec<String> {
        let events = session.recording().events().iter().filter(|event| event.kind.name() == name);
        events.map(|event| event.to_string().trim().to_owned()).collect()
    }

    #[test]
    fn quick_presses_queue_up_and_a_press_in_the_past_takes_back_the_later_ones() {
        let mut session = open(Path::new("built-in/console/whole-game.toml"), true);
        catch_up(&mut session, 1.0);
        [Key::Down, Key::Set]
            .into_iter()
            .for_each(|key| session.act(at(1.0), Input::Press(key, None)));
        catch_up(&mut session, 2.0);
        assert_eq!(events(&session, "pressed"), ["1.000 s  pressed down", "1.200 s  pressed set"]);
        session.act(at(1.1), Input::Press(Key::Up, None));
        catch_up(&mut session, 2.0);
        assert_eq!(events(&session, "pressed"), ["1.000 s  pressed down", "1.200 s  pressed up"]);
    }

    #[test]
    fn a_saved_mistake_keeps_the_run_and_its_repair_makes_that_run_the_ghost() {
        let folder = tempfile::tempdir().unwrap();
        let (path, base) = (folder.path().join("a.toml"), folder.path().join("_base.toml"));
        let save = |text: &str, age| {
            fs::write(&base, format!("rig = 'gantry'\nhardware.preset = 'ideal'\n{text}")).unwrap();
            let stamp = SystemTime::UNIX_EPOCH + Duration::from_secs(age);
            fs::File::options().write(true).open(&base).unwrap().set_modified(stamp).unwrap();
        };
        fs::write(&path, "extends = '_base.toml'\nhuman.moves = []").unwrap();
        save("", 1);
        let mut session = open(&path, false);
        catch_up(&mut session, 0.0);
        let first = session.recording().summary().digest.clone();
        assert!(!session.files_have_changed());

        save("firmware.set.x_power = 700", 2);
        assert!(
            session.files_have_changed() && !session.rerun(false) && !session.files_have_changed()
        );
        assert!(session.error.as_ref().unwrap().contains("x_power"));
        save("firmware.set.x_power = 70", 3);
        assert!(session.files_have_changed() && session.rerun(false));
        catch_up(&mut session, 0.0);
        assert_eq!(
            (&session.error, &session.ghost.as_ref().unwrap().summary().digest),
            (&None, &first)
        );
        assert_ne!(session.recording().summary().digest, first);
    }
}
