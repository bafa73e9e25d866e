use boardbench_core::Key;

use super::{super::playback::at, *};

fn open(path: &Path, is_interactive: bool) -> Session {
    Session::new(path, &[], ViewSource::read(path, &[], None).unwrap(), is_interactive).unwrap()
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
    for key in [Key::Down, Key::Set] {
        session.add_input(at(1.0), Input::Press(key, None)).unwrap();
    }
    catch_up(&mut session, 2.0);
    assert_eq!(events(&session, "pressed"), ["1.000 s  pressed down", "1.200 s  pressed set"]);
    session.add_input(at(2.0), Input::Press(Key::Left, None)).unwrap();
    catch_up(&mut session, 3.0);
    session.add_input(at(1.5), Input::Press(Key::Up, None)).unwrap();
    catch_up(&mut session, 3.0);
    assert_eq!(events(&session, "pressed")[1..], ["1.200 s  pressed set", "1.500 s  pressed up"]);
}

#[test]
fn a_game_survives_a_refused_click_and_is_played_again_on_a_slower_robot() {
    let mut session = open(Path::new("built-in/gantry/first-turn.toml"), true);
    let place = |cell: &str| Input::Place(cell.parse().unwrap());
    for (seconds, cell) in [(8.0, "e6"), (30.0, "f6")] {
        catch_up(&mut session, seconds);
        session.add_input(at(seconds), place(cell)).unwrap();
        session.add_input(at(seconds), Input::Press(Key::Button, None)).unwrap();
    }
    catch_up(&mut session, 60.0);
    let played = session.recording().summary().digest.clone();
    assert!(session.add_input(at(9.0), place("e5")).unwrap_err().to_string().contains("taken"));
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
