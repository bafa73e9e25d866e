//! The ROBOTC debugger. It has no position of its own: it shows the program at the timeline's
//! cursor, and a step moves that cursor.

#[cfg(test)]
mod tests;
mod view;

use std::{collections::BTreeSet, ops::Range, path::Path, time::Duration};

use boardbench_core::SourceLine;
use boardbench_draw::replay_state::sampled_program;
use boardbench_hal::Instant;
use boardbench_nxt::TICK;
use boardbench_robotc::{
    Global,
    debug::{Direction, Goal, History, Listing, Place, Progress, Replay, Search},
};
use boardbench_serial::wall_clock;

pub(super) use self::view::{CallView, PartView, ProgramView, TaskView, Variable};
use super::session::Session;

/// The wall time that a frame may spend on a search.
const BUDGET: Duration = Duration::from_millis(60);

/// Somewhere for the debugger to go.
pub(super) enum Request {
    Into(Direction),
    Over(Direction),
    Out(Direction),
    Breakpoint(Direction),
    /// The last write to the variable of this name.
    LastWrite(String, Global),
    /// The line, and then its callers, that caused what happened at this time.
    Line(Instant, Vec<SourceLine>),
}

/// How a request has ended.
pub(super) struct Arrival {
    /// Where the cursor goes, if a place was found.
    pub time: Option<Instant>,
    pub message: Option<String>,
}

#[derive(Default)]
pub(super) struct Debugger {
    pub breakpoints: BTreeSet<Place>,
    /// The number of the task that steps follow.
    pub task: usize,
    /// The chosen call of that task, where 0 is the innermost.
    pub call: usize,
    pub view: Option<ProgramView>,
    /// The run and the time that the view is of, and whether it is from the history.
    viewed: Option<(u64, Instant, bool)>,
    /// The run that the breakpoints were last placed in, and the text of their lines then.
    placed: (u64, Vec<(Place, String)>),
    replay: Replay,
    search: Option<(Search, Request)>,
}

impl Debugger {
    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub(super) fn cancel(&mut self) {
        self.search = None;
    }

    pub(super) fn chosen_task(&self) -> Option<&TaskView> {
        let tasks = &self.view.as_ref()?.tasks;
        tasks.iter().find(|task| task.index == self.task).or(tasks.first())
    }

    pub(super) fn chosen_call(&self) -> Option<&CallView> {
        let calls = &self.chosen_task()?.calls;
        calls.get(self.call).or(calls.last())
    }

    /// Sets a breakpoint on the first line of code from this one on, or removes it.
    pub(super) fn toggle_breakpoint(&mut self, listing: &Listing, place: Place) {
        if !self.breakpoints.remove(&place)
            && let Some(place) = listing.next_code(place)
            && !self.breakpoints.remove(&place)
        {
            self.breakpoints.insert(place);
        }
    }

    /// Moves each breakpoint to the nearest line with the same text, once an edit has been run.
    pub(super) fn follow_edits(&mut self, session: &Session) {
        let Some(listing) = session.history.as_ref().map(History::listing) else { return };
        if self.placed.0 != session.generation {
            let moved = self.placed.1.iter().filter_map(|(old, text)| {
                let lines = listing.files.get(old.file)?.lines.iter().enumerate();
                let same = lines.filter(|(_, line)| line.text == *text).map(|(row, _)| row);
                let row = same.min_by_key(|row| row.abs_diff(old.row)).unwrap_or(old.row);
                listing.next_code(Place { row, ..*old })
            });
            self.breakpoints = moved.collect();
        }
        let texts = self.breakpoints.iter().map(|&place| (place, listing.line(place).text.clone()));
        self.placed = (session.generation, texts.collect());
    }

    /// Brings the view to the cursor.
    pub(super) fn update_view(&mut self, session: &Session, time: Instant, is_playing: bool) {
        let wanted = (session.generation, time, session.history.is_some());
        if self.viewed.replace(wanted) == Some(wanted) {
            return;
        }
        let exact = session.history.as_ref().and_then(|history| {
            Some(ProgramView::exact(self.replay.state_at(history, time)?, history.listing()))
        });
        let sampled =
            || Some(ProgramView::sampled(sampled_program(session.recording())?.frame(time)));
        let (before, mut view) = (self.view.take(), exact.or_else(sampled));
        // In motion, the list of changes would only flicker.
        if let (Some(view), Some(before), false) = (&mut view, &before, is_playing) {
            view.mark_changes(before);
        }
        (self.view, self.call) = (view, 0);
    }

    pub(super) fn request(&mut self, request: Request, history: &History, cursor: Instant) {
        let task = self.chosen_task().map_or(self.task, |task| task.index);
        let depth = self.chosen_call().map_or(usize::MAX, |call| call.depth);
        let (goal, direction, from) = match &request {
            Request::Into(way) => (Goal::AnyLine(task), *way, cursor),
            Request::Over(way) => (Goal::Line { task, depth }, *way, cursor),
            Request::Out(way) => (Goal::Caller { task, depth }, *way, cursor),
            Request::Breakpoint(way) => (Goal::Breakpoints(self.breakpoints.clone()), *way, cursor),
            Request::LastWrite(_, variable) => {
                (Goal::Write(variable.clone()), Direction::Back, cursor)
            }
            Request::Line(time, calls) => {
                let file = |line: &SourceLine| {
                    let mut files = history.listing().files.iter();
                    files.position(|file| path_clean::clean(&file.path) == Path::new(&line.file))
                };
                let calls = calls.iter().filter_map(|line| Some((file(line)?, line.line)));
                // An event has the time of its tick, and its opcode is anywhere in that.
                (Goal::Calls(calls.collect()), Direction::Back, *time + TICK)
            }
        };
        self.search = Some((Search::new(goal, direction, from), request));
    }

    /// Searches for a while, and returns the result once there is one.
    pub(super) fn search(&mut self, session: &Session) -> Option<Arrival> {
        let started = wall_clock::now();
        let ((mut search, request), history) = (self.search.take()?, session.history.as_ref()?);
        let mut progress = Progress::Searching;
        while progress == Progress::Searching && started.elapsed() < BUDGET {
            progress = search.advance(history);
        }
        let may_yet_come = !session.has_caught_up(Instant::START) && request.is_forward();
        match progress {
            Progress::Found(stop) => {
                self.task = stop.task;
                let message = match (request, stop.written) {
                    (Request::LastWrite(name, _), Some(value)) => {
                        Some(format!("This line is about to set {name} to {value}."))
                    }
                    _ => None,
                };
                Some(Arrival { time: Some(stop.time), message })
            }
            Progress::NotFound if !may_yet_come => {
                Some(Arrival { time: None, message: Some(request.why_not_found()) })
            }
            _ => {
                self.search = Some((search, request));
                None
            }
        }
    }

    /// Returns the first breakpoint that playback has passed in this span.
    pub(super) fn breakpoint_in(
        &mut self,
        history: &History,
        span: Range<Instant>,
    ) -> Option<Instant> {
        if self.breakpoints.is_empty() {
            return None;
        }
        let goal = Goal::Breakpoints(self.breakpoints.clone());
        let stop =
            Search::new(goal, Direction::Forward, span.start).until(span.end).finish(history)?;
        self.task = stop.task;
        Some(stop.time)
    }
}

impl Request {
    fn is_forward(&self) -> bool {
        use Direction::Forward;
        matches!(
            self,
            Self::Into(Forward)
                | Self::Over(Forward)
                | Self::Out(Forward)
                | Self::Breakpoint(Forward)
        )
    }

    fn why_not_found(&self) -> String {
        let when = if self.is_forward() { "after" } else { "before" };
        match self {
            Self::Into(_) | Self::Over(_) => format!("This task has no such line {when} this one."),
            Self::Out(_) => format!("The task is in no caller {when} this moment."),
            Self::Breakpoint(_) => format!("No breakpoint is reached {when} this moment."),
            Self::LastWrite(name, _) => {
                format!("Nothing wrote to {name} before this moment, so it has its initial value.")
            }
            Self::Line(..) => "That line is not in the program's history.".to_owned(),
        }
    }
}
