//! Stepping through a run's history, both ways.

use boardbench_hal::Instant;
use boardbench_robotc::{
    Value,
    debug::{
        Direction::{self, Back, Forward},
        Goal, History, Part, Place, Replay, Search, State,
    },
};

use crate::mock::{Brick, Run, compiled, run_on};

const PROGRAM: &str = "int total, ticks, row[3];
task ticker() { while (true) {
    ticks++;
    wait1Msec(3); } }
int twice(int n, int &calls) {
    calls++;
    return n * 2;
}
task main() {
    int calls = 0;
    StartTask(ticker);
    for (int i = 0; i < 2; i++) {
        int doubled = twice(i + 1, calls);
        wait1Msec(25000);
        total += doubled;
    }
    memset(row, 1, sizeof(row));
}";

fn run() -> Run {
    let mut brick = Brick::default();
    brick.limit_ms = 60_000;
    run_on(&compiled(PROGRAM), brick)
}

struct Debugger {
    history: History,
    time: Instant,
}

impl Debugger {
    /// Runs the program, and stops at the first visit to a line.
    fn at(line: usize) -> Self {
        let history = run().probe.history().unwrap();
        let mut debugger = Self { history, time: Instant::START };
        debugger.go(Goal::Breakpoints([Place { file: 0, row: line - 1 }].into()), Forward);
        debugger
    }

    /// Returns the line that it stops at.
    fn go(&mut self, goal: Goal, direction: Direction) -> Option<usize> {
        let stop = Search::new(goal, direction, self.time).finish(&self.history)?;
        self.time = stop.time;
        let task = self.state().tasks.into_iter().find(|task| task.is_running).unwrap();
        assert_eq!(task.index, stop.task);
        Some(task.calls[0].place.row + 1)
    }

    fn walk(&mut self, depth: usize, direction: Direction) -> Vec<usize> {
        std::iter::from_fn(|| self.go(Goal::Line { task: 0, depth }, direction)).collect()
    }

    fn state(&self) -> State {
        Replay::default().state_at(&self.history, self.time).unwrap()
    }

    fn global(&self, name: &str) -> Part {
        self.state().globals.into_iter().find(|part| part.name == name).unwrap()
    }
}

fn text(parts: &[Part]) -> Vec<String> {
    parts.iter().map(|part| format!("{} = {}", part.name, part.value)).collect()
}

#[test]
fn steps_visit_the_lines_that_ran_and_the_same_ones_backwards() {
    let mut debugger = Debugger::at(11);
    let lines = debugger.walk(usize::MAX, Forward);
    assert_eq!(lines, [12, 13, 6, 7, 14, 15, 12, 13, 6, 7, 14, 15, 12, 17, 18]);
    assert_eq!(debugger.walk(1, Back), [17, 12, 15, 14, 13, 12, 15, 14, 13, 12, 11, 10]);
}

#[test]
fn a_call_has_its_own_locals_and_stepping_out_reaches_its_caller_both_ways() {
    for direction in [Forward, Back] {
        let mut debugger = Debugger::at(7);
        let calls = debugger.state().tasks.remove(0).calls;
        assert_eq!((&*calls[0].function, calls[0].depth, calls[1].place.row), ("twice", 2, 12));
        assert_eq!(text(&calls[0].locals), ["n = 1", "calls = 1"]);
        assert_eq!(text(&calls[1].locals), ["calls = 1", "i = 0"]);
        assert_eq!(debugger.go(Goal::Caller { task: 0, depth: 2 }, direction), Some(13));
    }
}

#[test]
fn a_variable_leads_to_each_write_in_turn_even_an_intrinsics() {
    let mut debugger = Debugger::at(18);
    let [total, element] = ["total", "row[2]"].map(|name| debugger.global(name).variable);
    assert_eq!(debugger.go(Goal::Write(element), Back), Some(17));
    for (before, after) in [(2, 6), (0, 2)] {
        let search = Search::new(Goal::Write(total.clone()), Back, debugger.time);
        assert_eq!(search.finish(&debugger.history).unwrap().written, Some(Value::Integer(after)));
        assert_eq!(debugger.go(Goal::Write(total.clone()), Back), Some(15));
        assert_eq!(debugger.global("total").value, Value::Integer(before));
    }
    assert_eq!(debugger.go(Goal::Write(total), Back), None);
}

#[test]
fn a_replay_gives_the_same_state_whatever_it_showed_before_and_ends_as_the_run_did() {
    let run = run();
    let (history, mut replay) = (run.probe.history().unwrap(), Replay::default());
    for step in (0..200).chain((0..200).map(|n| n * 37 % 200)) {
        let time = Instant::from_nanos(step * 251_000_001);
        assert_eq!(replay.state_at(&history, time), Replay::default().state_at(&history, time));
    }
    let last = replay.state_at(&history, Instant::NEVER).unwrap();
    assert!(last.globals.iter().all(|part| part.value == run.value(&part.name)));
    assert!(run.int("ticks") > 16_000);
}

#[test]
fn a_loop_on_one_line_is_one_step_over_and_a_step_into_for_each_round() {
    let program = compiled("int n;\ntask main() {\n  while (n < 5) n++;\n  n = 9;\n}");
    let history = run_on(&program, Brick::default()).probe.history().unwrap();
    let mut debugger = Debugger { history, time: Instant::START };
    let line = Goal::Breakpoints([Place { file: 0, row: 2 }].into());
    for goal in [line.clone(), Goal::AnyLine(0), line, Goal::AnyLine(0)] {
        assert_eq!(debugger.go(goal, Forward), Some(3));
    }
    assert_eq!(debugger.global("n").value, Value::Integer(2));
    assert_eq!(debugger.go(Goal::Line { task: 0, depth: 1 }, Forward), Some(4));
}
