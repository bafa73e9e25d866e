use std::{fs, path::PathBuf};

use boardbench_core::{EventKind, Simulation};
use boardbench_robotc::debug::Direction::{Back, Forward};

use super::*;
use crate::viewer::session::tests::open;

/// A run, and what a user does with its debugger.
struct Walk {
    session: Session,
    debugger: Debugger,
    time: Instant,
}

impl Walk {
    fn of(scenario: &str, program: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.toml"), scenario).unwrap();
        fs::write(folder.path().join("robot.c"), program).unwrap();
        Self::open(&folder.path().join("a.toml"))
    }

    fn open(path: &Path) -> Self {
        let mut session = open(path, false);
        session.catch_up(Instant::START).unwrap();
        Self { session, debugger: Debugger::default(), time: Instant::START }
    }

    /// Returns the text of the line that it arrives at.
    fn go(&mut self, request: Request) -> String {
        self.debugger.request(request, self.session.history.as_ref().unwrap(), self.time);
        let arrival =
            std::iter::repeat_with(|| self.debugger.search(&self.session)).flatten().next();
        self.look(arrival.unwrap().time.unwrap())
    }

    fn look(&mut self, time: Instant) -> String {
        self.time = time;
        self.debugger.update_view(&self.session, time, false);
        self.debugger.chosen_call().map(|call| call.text.clone()).unwrap_or_default()
    }

    fn show_cause(&mut self) -> String {
        let cause = self.session.causes.last().unwrap();
        self.go(Request::Line(cause.time, cause.calls.clone()))
    }

    fn part(&self, name: &str) -> &PartView {
        let (call, view) = (self.debugger.chosen_call(), self.debugger.view.as_ref().unwrap());
        let variables = call.into_iter().flat_map(|call| &call.locals).chain(&view.globals);
        variables.flat_map(|variable| &variable.parts).find(|part| part.name == name).unwrap()
    }

    fn last_write(&mut self, name: &str) -> String {
        self.go(Request::LastWrite(name.to_owned(), self.part(name).variable.clone().unwrap()))
    }
}

#[test]
fn the_history_has_the_recordings_globals_and_the_run_is_unchanged() {
    let path = PathBuf::from("built-in/gantry/robotc/first-turn.toml");
    let mut walk = Walk::open(&path);
    let (scenario, end) = (walk.session.scenario.as_ref().unwrap(), walk.session.end());
    let digest = Simulation::new(scenario, walk.session.seed).finish().digest;
    assert_eq!(walk.session.recording().summary().digest, digest);
    walk.look(end);
    let sampled = sampled_program(walk.session.recording()).unwrap().frame(end).globals;
    assert!(sampled.len() > 100);
    for (name, value) in sampled {
        assert_eq!(walk.part(&name).value, value, "{name}");
    }
}

#[test]
fn each_motor_command_leads_to_its_line_within_its_millisecond() {
    let mut walk = Walk::open(Path::new("built-in/gantry/robotc/first-turn.toml"));
    let events = walk.session.recording().events().iter();
    let commands: Vec<_> =
        events.filter(|event| matches!(event.kind, EventKind::Motor { .. })).cloned().collect();
    assert!(commands.len() > 10);
    for command in commands.iter().step_by(commands.len() / 10) {
        let source = SourceLine::clone(command.source.as_ref().unwrap());
        assert_eq!(Some(walk.go(Request::Line(command.time, vec![source.clone()]))), source.text);
        assert!((command.time..command.time + TICK).contains(&walk.time));
    }
}

#[test]
fn an_exception_on_a_bare_brick_leads_back_through_a_tests_steps() {
    let program = "int slot, table[3];\nint get(int n) {\n  slot += n;\n  return table[slot];\n}\ntask main() {}";
    let scenario = "rig = 'brick'\nfirmware.program = 'robot.c'\n\
        step = [{ call = 'get(1)' }, { set = { slot = 2 } }, { call = 'get(5)' }]";
    let mut walk = Walk::of(scenario, program);
    assert_eq!(walk.look(walk.session.end()), "return table[slot];");
    assert_eq!(walk.show_cause(), "return table[slot];");
    assert_eq!(walk.last_write("slot"), "slot += n;");
    let slot = walk.part("slot");
    assert_eq!((&*slot.value, slot.was.as_deref(), &*walk.part("n").value), ("2", Some("7"), "5"));
    assert_eq!(walk.go(Request::Into(Back)), "return table[slot];");
    assert_eq!(walk.part("n").value, "1");
    assert_eq!(walk.go(Request::Into(Forward)), "slot += n;");
}

#[test]
fn a_breakpoint_stays_with_its_line_when_lines_are_added_above() {
    let program = "int n;\ntask main() {\n  n = 1;\n  n = 2;\n}";
    let scenario = "rig = 'brick'\nfirmware.program = 'robot.c'";
    let (mut before, mut after) =
        (Walk::of(scenario, program), Walk::of(scenario, &format!("\n\n{program}")));
    before.debugger.breakpoints.insert(Place { file: 0, row: 3 });
    before.debugger.follow_edits(&before.session);
    (after.debugger, after.session.generation) = (before.debugger, 1);
    after.debugger.follow_edits(&after.session);
    assert_eq!(after.go(Request::Breakpoint(Forward)), "n = 2;");
}

fn the_2012_program(seed: u64) -> Walk {
    let shared = PathBuf::from(std::env::var_os("BOARDBENCH_SHARED").expect("BOARDBENCH_SHARED"));
    let program = shared.join("articles/gomoku-2012.c").display().to_string();
    let settings = format!("hardware.preset = 'ideal'\nfirmware.program = '{program}'");
    Walk::of(&format!("rig = 'gantry'\nseed = {seed}\n{settings}"), "")
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_a_ball_on_a_stone_leads_to_the_choice_of_a_taken_cell() {
    let mut walk = the_2012_program(2);
    let cause = walk.session.causes.last().unwrap().clone();
    walk.show_cause();
    walk.last_write("robotBestDropPoint.X");
    assert_eq!(walk.debugger.chosen_call().unwrap().location, "gomoku-2012.c:1012");
    let [x, y] = ["m", "n"].map(|name| walk.part(name).value.parse::<i32>().unwrap());
    assert_eq!((&*cause.kind, x, y), ("occupied-cell", cause.cells[0].x(), cause.cells[0].y()));
    assert_eq!(walk.part(&format!("chessBoard[{x}][{y}]")).value, walk.part("PlayerRobot").value);
}

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_a_missed_five_leads_to_the_check_that_overlooks_it() {
    let mut walk = the_2012_program(23);
    assert_eq!(walk.session.causes.last().unwrap().kind, "missed-five");
    walk.show_cause();
    let mut run_to = |line: usize, direction| {
        walk.debugger.breakpoints = [Place { file: 0, row: line - 1 }].into();
        walk.go(Request::Breakpoint(direction));
    };
    // The robot's five is from a1 to e5. Its last check of its own stones gets as far as the fourth.
    run_to(260, Back);
    run_to(839, Forward);
    let values =
        ["x", "y", "chessBoard[4][4]", "chessBoard[4][5]"].map(|name| &*walk.part(name).value);
    assert_eq!(values[..3], ["1", "1", &walk.part("player").value]);
    assert_ne!(values[3], values[2]);
    walk.go(Request::Over(Forward));
    assert_eq!(walk.debugger.chosen_call().unwrap().location, "gomoku-2012.c:834");
}
