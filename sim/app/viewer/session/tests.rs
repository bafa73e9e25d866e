use std::{fs, time::SystemTime};

use boardbench_core::Key;
use boardbench_draw::replay_state::instant_at;

use super::*;

pub(in crate::viewer) fn open(path: &Path, is_interactive: bool) -> Session {
    let source = ViewSource::read(path, &[], None).unwrap();
    Session::new(path, &[], source, is_interactive, Watched::default()).unwrap()
}

fn catch_up(session: &mut Session, seconds: f64) {
    session.catch_up(instant_at(seconds)).unwrap();
}

#[test]
fn taking_over_keeps_the_game_so_far_and_then_waits_for_the_user() {
    for (rig, moves) in [("gantry", "ball-landed"), ("console", "move-played")] {
        let mut session = open(Path::new(&format!("built-in/{rig}/whole-game.toml")), false);
        catch_up(&mut session, 0.0);
        let turns =
            session.recording().events().iter().filter(|event| event.kind == EventKind::HumanTurn);
        let cursor = turns.map(|turn| turn.time).nth(4).unwrap();
        let names = |session: &Session, until| -> Vec<_> {
            let events = session.recording().events_until(until).iter();
            let moves = events.filter(|event| event.kind.name() == moves);
            moves
                .map(|event| event.kind.to_string().split(',').next().unwrap().to_owned())
                .collect()
        };
        let before = names(&session, cursor);
        assert!(session.take_over(cursor) && before.len() >= 5);
        catch_up(&mut session, cursor.seconds() + 20.0);
        assert_eq!(names(&session, Instant::NEVER), before, "{rig}");
        assert!(!session.recording().summary().is_over && session.ghost.is_some());

        let (folder, text) =
            (tempfile::tempdir().unwrap(), session.describe().unwrap().recv().unwrap());
        fs::write(folder.path().join("saved.toml"), text).unwrap();
        let saved =
            built_in::load(&folder.path().join("saved.toml"), []).unwrap().run(session.seed);
        assert!(saved.passed && saved.moves.len() >= before.len(), "{:?}", saved.expectations);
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
    for key in [Key::Down, Key::Set] {
        session.add_input(instant_at(1.0), Input::Press(key, None)).unwrap();
    }
    catch_up(&mut session, 2.0);
    assert_eq!(events(&session, "pressed"), ["1.000 s  pressed down", "1.200 s  pressed set"]);
    session.add_input(instant_at(2.0), Input::Press(Key::Left, None)).unwrap();
    catch_up(&mut session, 3.0);
    session.add_input(instant_at(1.5), Input::Press(Key::Up, None)).unwrap();
    catch_up(&mut session, 3.0);
    assert_eq!(events(&session, "pressed")[1..], ["1.200 s  pressed set", "1.500 s  pressed up"]);
}

#[test]
fn a_game_survives_a_refused_click_and_is_played_again_on_a_slower_robot() {
    let mut session = open(Path::new("built-in/gantry/first-turn.toml"), true);
    let place = |cell: &str| Input::Place(cell.parse().unwrap());
    for (seconds, cell) in [(8.0, "e6"), (30.0, "f6")] {
        catch_up(&mut session, seconds);
        session.add_input(instant_at(seconds), place(cell)).unwrap();
        session.add_input(instant_at(seconds), Input::Press(Key::Button, None)).unwrap();
    }
    catch_up(&mut session, 60.0);
    let played = session.recording().summary().digest.clone();
    session.add_input(instant_at(9.0), place("e5")).unwrap();
    assert!(session.catch_up(instant_at(9.0)).unwrap_err().to_string().contains("taken"));
    assert_eq!(session.recording().summary().digest, played);
    assert!(session.rerun());
    catch_up(&mut session, 60.0);
    assert_eq!(session.recording().summary().digest, played);

    session.change("firmware.set.move_poll=2 s".to_owned());
    assert!(session.rerun());
    catch_up(&mut session, 200.0);
    assert_eq!((events(&session, "stone-seen").len(), events(&session, "violation")), (2, vec![]));
}

#[test]
fn a_fault_joins_the_changes_unless_it_is_refused() {
    let mut session = open(Path::new("built-in/gantry/first-turn.toml"), false);
    let fault = |kind| format!("fault.1={{ kind = '{kind}', at = '1 s' }}");
    assert!(session.inject(fault("gremlin")).unwrap_err().to_string().contains("gremlin"));
    assert!(session.changes.is_empty() && session.error.is_none() && session.ghost.is_none());
    session.inject(fault("hopper-jam")).unwrap();
    catch_up(&mut session, 0.0);
    assert_eq!(events(&session, "fault-injected"), ["1.000 s  fault-injected hopper-jam"]);
    assert!(session.changes == [fault("hopper-jam")] && session.ghost.is_some());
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
    assert!(session.files_have_changed() && !session.rerun() && !session.files_have_changed());
    assert!(session.error.as_ref().unwrap().contains("x_power"));
    save("firmware.set.x_power = 70", 3);
    assert!(session.files_have_changed() && session.rerun());
    catch_up(&mut session, 0.0);
    assert_eq!(
        (&session.error, &session.ghost.as_ref().unwrap().summary().digest),
        (&None, &first)
    );
    assert_ne!(session.recording().summary().digest, first);
}

#[test]
#[cfg(unix)]
#[ignore = "needs sh"]
fn an_engine_that_is_thinking_does_not_hold_up_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let [path, script, thinking] =
        ["a.toml", "engine.sh", "thinking"].map(|name| folder.path().join(name));
    let think =
        format!("touch {0}; while [ -e {0} ]; do sleep 0.1; done; echo 0,0", thinking.display());
    let engine = format!(
        "while read -r line; do case $line in START*) echo OK;; DONE*|TURN*) {think};; END*) exit;; esac; done"
    );
    fs::write(&script, engine).unwrap();
    fs::write(
        &path,
        format!("rig = 'gantry'\n[human]\nengine = '/bin/sh'\nengine_args = [{script:?}]"),
    )
    .unwrap();
    let mut session = open(&path, false);
    while !thinking.exists() {
        assert!(!session.is_complete(), "{:?}", session.recording().expectations(Instant::NEVER));
        session.simulate(instant_at(0.0), Duration::from_millis(10)).unwrap();
    }
    assert!(!session.has_caught_up(instant_at(0.0)) && events(&session, "stone-placed").is_empty());
    fs::remove_file(script).and(fs::remove_file(thinking)).unwrap();
}
