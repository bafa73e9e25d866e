//! Small inputs that each stand for a kind of wrong verdict.

use boardbench_core::Recording;

use super::{Cases, TURN};

#[test]
fn each_case_gets_its_right_result() {
    let cases = Cases::new();
    for (name, status, text) in [
        ("gives-up", 1, "expected any but gave-up"),
        ("gave-up-no-warning", 1, "expected any but gave-up"),
        ("never-fires", 1, "its moment came on none of the seeds"),
        ("turn-never", 1, "its moment came on none of the seeds"),
        ("script-ends-on-press", 1, "no-ball in turn 1"),
        ("bare-share", 2, "a percentage with no % is ambiguous"),
        ("rate-example", 2, "it can never fail"),
        ("typo", 2, "`ORDER`"),
        ("light", 2, "but the rig has the colour sensor there"),
        ("button-task", 0, "1 draw, 3 human-win, 1 robot-win"),
        ("stays-on", 0, "1 draw, 3 human-win, 1 robot-win"),
        (
            "first",
            1,
            "ended before the game did; for a program that plays no game, set `game.rule = \"none\"`",
        ),
        ("vane", 1, "the vane is out of position"),
        ("unknown-key", 2, "unknown key `verify`"),
        ("enter", 1, "to use the Enter key, set `hardware.ports.button = \"enter\"`"),
    ] {
        cases.expect(&format!("run {name}.toml"), status, &[text]);
    }
    cases.expect("run first.toml --set game.rule=none", 0, &["1 ran to the end of the scenario"]);
    let told = "run enter.toml --set hardware.ports.button=enter --set hardware.preset=ideal";
    cases.expect(told, 0, &["1 scenario passed"]);
    let homing = "run home.toml --set game.rule=none";
    cases.expect(&format!("{homing} --set expect.carriage.x=0.8..1.2"), 1, &["measured 7"]);
    cases.expect("run colour.toml --events", 1, &["Raw 212  Value(per cent) 20"]);
    cases.expect("sweep spiral.toml --vary firmware.define.ODER=1,2", 2, &["`ORDER`"]);
    assert_eq!(cases.json("run vane.toml")["runs"][0]["metrics"]["jams"], 0);
}

#[test]
fn giving_up_fails_in_every_command_unless_it_is_expected() {
    let cases = Cases::new();
    cases.expect("run gives-up.toml --set expect.outcome=gave-up", 0, &[]);
    cases.expect(
        "run gives-up.toml --seeds 1 --junit j.xml --save-failures saved",
        1,
        &["fails in the same way"],
    );
    assert!(cases.read("j.xml").contains("failures=\"1\""));
    cases.expect("run saved", 1, &["gave-up"]);
    cases.expect("sweep gives-up.toml --vary firmware.set.x_power=50", 1, &["as written, FAIL"]);
    cases.expect(
        "tune gives-up.toml --vary firmware.set.x_power=50,60 --runs 200",
        1,
        &["nor does the original"],
    );
}

#[test]
fn a_fault_fails_if_its_moment_never_comes_and_warns_if_it_only_loses_its_draws() {
    let cases = Cases::new();
    cases.expect("run never-fires.toml --set fault.1.chance=1%", 1, &["none of the seeds"]);
    let unlucky =
        "run never-fires.toml --set fault.1.chance=0.001% --set fault.1.after=0 --junit j.xml";
    cases.expect(unlucky, 0, &["it lost every draw"]);
    assert!(cases.read("j.xml").contains("warning: fault 1, hopper-jam, never occurred"));
    cases.expect("sweep turn-never.toml --vary firmware.set.x_power=50", 1, &["fault.1 failed"]);
    cases.expect(
        "tune turn-never.toml --vary firmware.set.x_power=50,60 --runs 200",
        2,
        &["none of the seeds"],
    );
}

#[test]
fn shards_pass_exactly_when_the_whole_does_and_one_seed_judges_only_its_run() {
    let cases = Cases::new();
    let text = "rig = 'gantry'\nhardware.preset = 'ideal'\nseeds = 4\nfault = [{ kind = 'gear-skip', turn = 1 }]";
    cases.write("late.toml", text);
    let report = cases.json("run late.toml");
    let turns =
        report["runs"].as_array().unwrap().iter().map(|run| run["turns"].as_array().unwrap().len());
    let (fewest, most) = (turns.clone().min().unwrap(), turns.max().unwrap());
    assert!(fewest < most);
    for (turn, status) in [(most, 0), (most + 1, 1)] {
        for part in ["", " --shard 1/4", " --shard 2/4", " --shard 3/4", " --shard 4/4"] {
            cases.expect(&format!("run late.toml --set fault.1.turn={turn}{part}"), status, &[]);
        }
    }
    let late =
        "run late.toml --set fault.1.turn=99 --set expect.overall.turns=0 --seed 2 --junit j.xml";
    cases.expect(
        late,
        0,
        &["not judged on one seed: overall.turns", "not judged on one seed: fault.1"],
    );
    assert!(cases.read("j.xml").contains("warning: the run ended before the fault"));

    let tolerant = "run gives-up.toml --set expect.overall.rate.passed=0";
    cases.expect(tolerant, 0, &[]);
    cases.expect(&format!("{tolerant} --seed 1"), 1, &[]);
}

#[test]
fn only_a_comparison_that_can_fail_is_taken() {
    let cases = Cases::new();
    cases.write("turn.toml", TURN);
    for (change, status) in [
        ("jams=>=0", 2),
        ("jams=!=-1", 2),
        ("scan.found=0..100%", 2),
        ("scan.time.max=>-1s", 2),
        ("sounds.blip=>=0", 2),
        ("scan.found=>0", 0),
        ("jams=!=1", 0),
        ("scan.found=1..100%", 0),
    ] {
        cases.expect(&format!("run turn.toml --set expect.{change}"), status, &[]);
    }
}

#[test]
fn a_saved_failure_reaches_its_position_or_says_that_it_does_not() {
    let cases = Cases::new();
    let blind = "extends = 'spiral.toml'\nseeds = 1\nhuman.moves = ['a1', 'a2', 'a3', 'c1']\nhuman.engine = 'casual'\n\
        firmware.patch = [{ find = 'if (five(myX, myY, ME)) break;', replace = '' }]";
    cases.write("blind.toml", blind);
    cases.expect(
        "run blind.toml --seeds 8 --save-failures saved",
        1,
        &["missed-five", "event for event"],
    );
    let name = (1..=8)
        .map(|seed| format!("saved/blind-seed{seed}.toml"))
        .find(|name| cases.has(name))
        .unwrap();

    let program = cases.read("spiral.c");
    cases.write("spiral.c", &program.replace("drop(5, 5);", "drop(6, 6);"));
    cases.expect(
        &format!("run {name}"),
        1,
        &["no longer reaches this position: move 1 is f6, and not e5"],
    );
    cases.write(
        "spiral.c",
        &program.replace("drop(aimX, aimY);", "drop(aimX, aimY); if (five(myX,myY,ME)) break;"),
    );
    cases.expect(&format!("run {name}"), 0, &["robot-win"]);
}

#[test]
fn chatty_firmware_is_cut_off_with_a_note_and_its_recording_opens() {
    let cases = Cases::new();
    // This text comes past the limit, and long before the end. It is still found.
    let line = "run chatty.toml --set step.1.wait=20s --set expect.printed=15000 --record .";
    cases.expect(line, 0, &["later writes were dropped"]);
    let recording = Recording::open(
        cases.0.path().join("chatty-seed1.bbrec"),
        boardbench_harness::Loader::new().as_ref().rigs(),
    )
    .unwrap();
    assert!((100_000..100_010).contains(&recording.events().len()));
}

#[test]
fn a_long_game_needs_alive_unless_the_human_keeps_the_brick_awake() {
    let cases = Cases::new();
    cases.expect("run spiral.toml --seed 4", 0, &["would have switched itself off"]);
    let alone = "run spiral.toml --seed 4 --set human.wakes_brick=false";
    cases.expect(alone, 1, &["at 600.001 s: the brick switched itself off"]);
    // Falling asleep over the result is no fault.
    let seconds = cases.json("run spiral.toml --seed 1")["runs"][0]["sim_time"].as_f64().unwrap();
    let delay = format!("--set firmware.vm.power_down_delay={}s", seconds + 10.0);
    cases.expect(
        &format!("run stays-on.toml --seed 1 --set human.wakes_brick=false {delay}"),
        0,
        &[],
    );
}

#[test]
fn a_sweep_cannot_vary_the_size_by_both_its_names() {
    let cases = Cases::new();
    cases.write("game.toml", "rig = 'gantry'");
    let both = "sweep game.toml --vary hardware.board.size=7,8 --vary game.size=9,10";
    cases.expect(both, 2, &["are one setting"]);
}
