//! The magazine that tops up the hopper.

use boardbench_harness::ViolationKind::NoBall;

use super::{error, metric, run, run_keeping_events, scenario, violations};

const GAME: &str = "human = { moves = ['f7', 'f6', 'f5', 'a1', 'f8', 'e4', 'g3'], refill = false }";

/// When each ball is given to a carriage that stands where it started for 3 s.
fn feeds(hardware: &str) -> Vec<f64> {
    let idle =
        scenario(&format!("step = [{{ wait = '3 s' }}]\n[hardware]\npreset = 'ideal'\n{hardware}"))
            .with_gantry_firmware(async |nxt, _| {
                nxt.sleep(std::time::Duration::MAX).await.map(drop)
            });
    let events = run_keeping_events(&idle, 1).events.into_iter();
    events
        .filter(|event| event.kind.name() == "ball-reloaded")
        .map(|event| event.time.seconds())
        .collect()
}

#[test]
fn it_feeds_at_its_rate_while_there_is_a_ball_and_room_and_the_carriage_is_there() {
    let low = "hopper.first_load = 12\nreloader.balls";
    assert_eq!(feeds(&format!("{low} = 9")), [0.4, 0.8, 1.2]);
    assert_eq!(feeds(&format!("{low} = 2\nreloader.interval = '1 s'")), [1.0, 2.0]);
    assert_eq!(feeds(&format!("{low} = 1\nx.start = '21 mm'")), [0.4]);
    assert_eq!(feeds(&format!("{low} = 1\nx.start = '23 mm'")), [0.0; 0]);
    assert_eq!(feeds(&format!("{low} = 1\nreloader.y = 3")), [0.0; 0]);
    assert_eq!(feeds("reloader.balls = 9"), [0.0; 0]);
}

#[test]
fn classic_goes_there_when_it_runs_low_with_either_hopper() {
    for model in ["statistical", "physics"] {
        let run = run(&format!(
            "{GAME}\n[hardware]\npreset = 'ideal'\nhopper = {{ model = '{model}', capacity = 5, first_load = 0 }}
            reloader = {{ balls = 40, x = 11, y = 2 }}"
        ));
        assert!(run.passed, "{model}: {:?}", run.violations);
        // Five at the start, and three after each third drop.
        assert_eq!((metric(&run, "drops"), metric(&run, "balls_reloaded")), (8.0, 11.0), "{model}");
    }
}

#[test]
fn it_runs_out_with_the_magazine_or_if_it_never_goes() {
    let small = format!("{GAME}\nhardware.hopper.capacity = 3");
    for (more, drops) in [
        ("hardware.reloader.balls = 2", 5.0),
        ("hardware.reloader.balls = 40\nfirmware.set.reload_below = 0", 3.0),
    ] {
        let run = run(&format!("{small}\n{more}"));
        assert_eq!((violations(&run), metric(&run, "drops")), (vec![NoBall], drops), "{more}");
    }
}

#[test]
fn one_that_cannot_work_is_refused_or_warned_of() {
    for (text, cause) in [
        ("reloader = { balls = 5, x = 12 }", "reloader.x: 12 is out of range"),
        ("hopper.first_load = 16", "first_load: 16 is out of range"),
    ] {
        let error = error(&format!("hardware.{text}"));
        assert!(error.contains(cause), "{error}");
    }
    let empty = run("human.moves = []\nhardware.reloader.x = 2");
    assert_eq!(empty.warnings, ["hardware.reloader has no effect without `balls`"]);
}
