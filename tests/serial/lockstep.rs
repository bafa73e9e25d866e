//! Firmware on a controller, over good lines and bad.

use boardbench_core::{Recorder, Simulation};
use boardbench_firmware::{console, gantry};
use boardbench_games::gomoku::AnyEngine;
use boardbench_hal::{Note, nxt::Error};
use boardbench_harness::{RunResult, Scenario, Suite};
use boardbench_link::{Device, Rig, Start};
use boardbench_serial::Uart;

use crate::{
    PATIENT, Peer, TICK,
    cable::{self, Damage, damaging},
    controller, failure,
    real_time::in_real_time,
    scenario,
};

const GANTRY: &str = "rig = 'gantry'\nhardware.hopper.model = 'statistical'\nhuman.moves = ['e6']";
const CONSOLE: &str = "rig = 'console'\nstep = [{ press = 'set' }, { wait = '200 ms' }]";

fn classic(device: &mut Device<Uart>, Start { seed, rig, .. }: Start) {
    let mut buffer = [0; 4096];
    let Some(table) = device.settings(&mut buffer) else { return };
    let set = serde_json::from_str::<serde_json::Value>(table).unwrap()["set"].take();
    if rig == Rig::Gantry {
        let set: gantry::Settings = serde_json::from_value(set).unwrap();
        let engine = AnyEngine::new(set.engine, seed);
        device.run_gantry(async |nxt| gantry::play(nxt, &set, set.scan.clone(), engine).await);
    } else {
        let set: console::Settings = serde_json::from_value(set).unwrap();
        device.run_console(async |pins| console::play(pins, &set, seed).await.map(drop));
    }
}

fn on<T>(line: &Peer<T>, text: &str) -> Scenario {
    within(PATIENT, line, text)
}

fn within<T>(timeout: &str, line: &Peer<T>, text: &str) -> Scenario {
    let firmware = format!("firmware = {{ port = {:?}, timeout = '{timeout}' }}", line.path);
    Scenario::parse(&format!("{firmware}\n{text}")).unwrap()
}

fn in_process(text: &str) -> RunResult {
    Scenario::parse(text).unwrap().run(1)
}

#[test]
fn one_board_serves_many_seeds_and_jobs_in_turn() {
    let (board, text) = (controller(classic), format!("seeds = 4\n{GANTRY}"));
    let digests = |scenario| {
        Suite::new()
            .add(scenario)
            .run(|_| {})
            .runs
            .into_iter()
            .map(|run| run.digest)
            .collect::<Vec<_>>()
    };
    assert_eq!(digests(on(&board, &text)), digests(Scenario::parse(&text).unwrap()));
}

#[test]
fn split_merged_corrupt_oversized_and_lost_frames_change_nothing() {
    let damages = [
        Damage::Split,
        Damage::Doubled,
        Damage::Flipped(3),
        Damage::Flipped(1),
        Damage::Flooded,
        Damage::Lost,
    ];
    for (text, is_outward) in [(GANTRY, true), (GANTRY, false), (CONSOLE, true), (CONSOLE, false)] {
        let board = controller(classic);
        let line = cable::to(&board, damaging(is_outward, 1, 7, damages.into()));
        let (linked, direct) = (on(&line, text).run(1), in_process(text));
        assert_eq!(
            (linked.violations, linked.digest, linked.metrics),
            (vec![], direct.digest, direct.metrics)
        );
    }
}

#[test]
fn a_line_that_fails_in_mid_run_ends_it_with_the_cause_and_the_recording() {
    for (damage, timeout, cause) in [
        (Damage::Lost, "500 ms", "the controller has not answered for 0.5 s"),
        (Damage::Flipped(3), "500 ms", "it sent bytes that are no frame"),
        (Damage::Cut, PATIENT, "the other end has hung up"),
    ] {
        for text in [GANTRY, CONSOLE] {
            in_real_time(|| {
                let board = controller(classic);
                let line = cable::to(&board, damaging(false, 60, 1, vec![damage; 999]));
                let scenario = within(timeout, &line, text);
                let (run, recording) =
                    Recorder::new(Simulation::new(scenario.as_ref(), 1)).finish();
                assert!(failure(&run).contains(cause), "{}", failure(&run));
                assert!(run.sim_time > 0.01 && recording.summary().end.seconds() == run.sim_time);
            });
        }
    }
}

#[test]
fn another_version_is_named() {
    let board = Peer::start(|mut port, _| {
        while port.receive(100 * TICK).unwrap().is_empty() {}
        // Version 2, number 0, and their CRC-32.
        port.send(&[0x02, 0x02, 0x05, 0x7d, 0x70, 0xef, 0x73, 0x00]).unwrap();
        port
    });
    assert_eq!(
        failure(&on(&board, GANTRY).run(1)),
        "the controller speaks version 2 of the link, and this release 1"
    );
}

#[test]
fn a_controllers_own_faults_are_named() {
    type Firmware = fn(&mut Device<Uart>, Start);
    let cases: [(Firmware, _, _); 5] = [
        (|device, _| device.fail("é".repeat(999)), GANTRY, "ééé"),
        (
            |device, _| device.run_gantry(async |nxt| nxt.print(&"x".repeat(500)).await),
            GANTRY,
            "at most 500 bytes",
        ),
        (
            |device, _| device.run_gantry(async |nxt| nxt.now().await.map(drop)),
            CONSOLE,
            "this is a console",
        ),
        (
            |device, _| device.run_console(async |_| Ok::<_, Error>(())),
            GANTRY,
            "a console's firmware",
        ),
        (
            |device, _| {
                device.run_gantry(async |nxt| {
                    for _ in 0..200_000 {
                        nxt.note(Note::At { x: 1, y: 1 }).await?;
                    }
                    nxt.now().await.map(drop)
                })
            },
            GANTRY,
            "calls that take no time",
        ),
    ];
    for (firmware, text, cause) in cases {
        let run = on(&controller(firmware), text).run(1);
        assert!(failure(&run).contains(cause), "{cause}: {}", failure(&run));
    }
}

#[test]
fn a_process_that_is_no_controller_is_told_from_one() {
    for (command, timeout, cause) in [
        ("['sh', '-c', 'exit 3']", PATIENT, "has ended (exit status: 3)"),
        ("['sleep', '99']", "300 ms", "has not answered for 0.3 s"),
        // It must have started by then.
        ("['yes']", "3 s", "a frame of more than 500 bytes"),
    ] {
        let run = scenario(&format!("firmware = {{ command = {command}, timeout = '{timeout}' }}"))
            .run(1);
        assert!(failure(&run).contains(cause), "{}", failure(&run));
    }
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    for (keys, cause) in [
        ("firmware.command = 'python3 mine.py'", "give a list"),
        ("firmware.command = []", "at least a program"),
        ("firmware = { command = 'sh', port = 'COM1' }", "not both"),
        ("firmware.baud = 9600", "for a controller"),
        ("firmware = { port = 'COM1', program = 'a.c' }", "takes the program's place"),
        ("firmware = { port = 'COM1', timeout = '1 h' }", "timeout"),
        ("link = { round_trip = '10 ms', jitter = '20 ms' }", "jitter"),
        ("link.latency = '10 ms'", "unknown key"),
    ] {
        let error = Scenario::parse(&format!("rig = 'gantry'\n{keys}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{keys}: {error}");
    }
}
