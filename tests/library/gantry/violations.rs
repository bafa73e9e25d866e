//! Each violation, committed by firmware that was written to commit it.

use std::time::Duration;

use boardbench_hal::{
    Cell, Instant, Note,
    nxt::{Condition, Drive, Error, Lamp, MotorPort, Nxt, SensorKind, SensorMode, SensorPort},
};
use boardbench_harness::{Outcome, RunResult, SimulatedBrick, ViolationKind::*};

use super::{metric, scenario, violations};

/// A robot that does exactly as a list of words says, by encoder.
struct Puppet {
    nxt: Nxt<SimulatedBrick>,
    at: [i32; 2],
}

impl Puppet {
    async fn turn(&self, port: MotorPort, counts: i32) -> Result<(), Error> {
        let drive =
            Drive::power(70 * counts.signum() as i8).regulated().counts(counts.unsigned_abs());
        self.nxt.drive(port, drive).await?;
        let deadline = self.nxt.now().await? + Duration::from_secs(8);
        self.nxt.wait_until(Condition::Arrived(port), deadline).await.map(drop)
    }

    async fn go(&mut self, x: i32, y: i32) -> Result<(), Error> {
        self.turn(MotorPort::A, (self.at[0] - x) * 225).await?;
        self.turn(MotorPort::B, (y - self.at[1]) * 225).await?;
        self.at = [x, y];
        Ok(())
    }

    async fn execute(&mut self, command: &str) -> Result<(), Error> {
        let (verb, object) = command.split_once(':').unwrap_or((command, "a1"));
        let cell: Cell = object.parse().unwrap();
        let nxt = self.nxt.clone();
        match verb {
            "go" => self.go(cell.x(), cell.y()).await,
            "park" => self.go(1, 0).await,
            "crash" => self.turn(MotorPort::B, -500).await,
            "aim" => nxt.note(Note::Aim(cell)).await,
            "nudge" => self.turn(MotorPort::B, 112).await,
            "drop" => self.turn(MotorPort::C, 350).await.and(self.turn(MotorPort::C, -350).await),
            "half-drop" => self.turn(MotorPort::C, 175).await,
            "look" => self
                .go(cell.x() + 1, cell.y())
                .await
                .and(nxt.read_sensor(SensorPort::S2).await.map(drop)),
            "levels" => self
                .go(cell.x() + 1, cell.y())
                .await
                .and(nxt.read_colour(SensorPort::S2).await.map(drop)),
            "wait" => {
                nxt.wait_until(Condition::pressed(SensorPort::S1), Instant::NEVER).await.map(drop)
            }
            "release" => {
                nxt.wait_until(Condition::released(SensorPort::S1), Instant::NEVER).await.map(drop)
            }
            "pause" => nxt.sleep(Duration::from_secs(2)).await,
            "hang" => std::future::pending().await,
            "over" => nxt.note(Note::GameOver).await,
            "panic" => panic!("out of cheese"),
            "mailbox" => nxt.read_mailbox(99).await.map(drop),
            "chatter" => loop {
                nxt.note(Note::Aim(cell)).await?;
            },
            _ => unreachable!("{command}"),
        }
    }
}

fn play_with(settings: &str, human: &str, commands: &str) -> RunResult {
    let commands = commands.to_owned();
    let moves: Vec<_> = human.split_whitespace().collect();
    let scenario = scenario(&format!("human.moves = {moves:?}\n{settings}")).with_gantry_firmware(
        move |nxt, _| {
            let commands = commands.clone();
            async move {
                nxt.set_sensor(SensorPort::S1, SensorKind::Touch, SensorMode::Boolean).await?;
                nxt.set_sensor(SensorPort::S2, SensorKind::Colour(Lamp::Full), SensorMode::Raw)
                    .await?;
                let mut puppet = Puppet { nxt, at: [1, 0] };
                for command in commands.split_whitespace() {
                    puppet.execute(command).await?;
                }
                Ok::<(), Error>(())
            }
        },
    );
    scenario.run(1)
}

fn play(human: &str, commands: &str) -> RunResult {
    play_with("", human, commands)
}

const OPENING: &str = "go:e5 drop park wait";

/// Commands for turns in which it finds the first cell and plays on the second.
fn turns(pairs: &[(&str, &str)]) -> String {
    pairs.iter().map(|(human, robot)| format!(" look:{human} go:{robot} drop park wait")).collect()
}

#[test]
fn a_puppet_that_behaves_commits_nothing() {
    let run = play("e6", &format!("{OPENING} release pause{}", turns(&[("e6", "d4")])));
    assert_eq!((run.outcome, violations(&run)), (Outcome::Unfinished, vec![]));
    assert_eq!(metric(&run, "scan.cells.max"), 1.0);
}

#[test]
fn each_mistake_is_named_and_aborts_the_run() {
    for (commands, kind) in [
        ("panic", FirmwareFault),
        ("mailbox", FirmwareFault),
        ("chatter", FirmwareFault),
        ("look:d6 go:d4 drop", MissedStone),
        ("look:e6 over hang", FalseFive),
        ("look:e6", EarlyEnd),
        ("look:d6", MissedStone),
        ("look:e6 go:e5 drop", OccupiedCell),
        ("look:e6 go:e6 drop", OccupiedCell),
        ("look:e6 aim:d3 go:d4 drop", Misdrop),
        ("look:e6 go:d4 nudge drop", Misdrop),
        ("look:e6 park drop", Misdrop),
        ("look:e6 park wait", NoBall),
        ("look:e6 go:d4 drop go:c4 drop", ExtraBall),
        ("look:e6 go:d4 drop drop", ExtraBall),
        ("look:e6 go:d4 half-drop park wait", VanePosition),
        ("look:e6 hang", Timeout),
    ] {
        let run = play("e6", &format!("{OPENING} {commands}"));
        assert_eq!((violations(&run), run.outcome), (vec![kind], Outcome::Aborted), "{commands}");
        assert_eq!(run.violations[0].turn, 1, "{commands}");
    }
}

#[test]
fn a_panic_is_reported_with_its_source_line() {
    let message = &play("", "panic").violations[0].message;
    assert!(message.contains("violations.rs:") && message.ends_with("out of cheese"), "{message}");
}

#[test]
fn the_opening_is_owed_unless_the_human_starts() {
    assert_eq!(violations(&play("e6", "wait release wait release wait")), [NoBall]);
    assert_eq!(
        violations(&play("", &format!("wait {OPENING}"))),
        [],
        "it may want a press to begin"
    );
    assert_eq!(violations(&play_with("game.first = 'human'", "e6", OPENING)), [ExtraBall]);
}

#[test]
fn playing_on_after_either_sides_five_is_a_missed_five() {
    let four = turns(&[("a9", "f5"), ("b9", "g5"), ("c9", "h5")]);
    let after = |human: &str, commands: &str| {
        play(&format!("a9 b9 c9 d9 {human}"), &format!("{OPENING}{four} look:d9 {commands}"))
    };
    // The human finds out by playing on, beside the last stone.
    assert_eq!(violations(&after("", "go:i5 drop park wait look:i4 hang")), [MissedFive]);
    for ending in ["hang", "wait", "wait go:a1 drop"] {
        let run = after("", &format!("go:i5 drop park {ending}"));
        assert_eq!((run.outcome, run.moves.len(), run.turns.len()), (Outcome::RobotWin, 9, 4));
    }
    assert_eq!(violations(&after("e9", "go:a4 drop park wait look:e9 go:b4 drop")), [MissedFive]);
    assert_eq!(after("", "go:i5 drop over wait").outcome, Outcome::RobotWin);
    assert_eq!(after("e9", "go:a4 drop park wait look:e9").outcome, Outcome::HumanWin);
}

#[test]
fn of_two_at_once_the_higher_counts() {
    assert_eq!(violations(&play("e6", &format!("{OPENING} aim:a1 go:e5 drop"))), [MissedStone]);
}

#[test]
fn an_end_stop_and_bad_parking_let_the_game_go_on() {
    let crashed = play("", "go:e5 drop park crash hang");
    assert_eq!(violations(&crashed), [EndStop, Timeout]);

    let parked = |cell: &str| play("", &format!("go:e5 drop go:{cell} wait"));
    assert_eq!(
        (violations(&parked("a3")), parked("a3").outcome),
        (vec![InTheWay], Outcome::Unfinished)
    );
    assert_eq!(violations(&parked("a2")), []);
    assert_eq!(violations(&play("", "go:e1 drop park wait")), [], "row 0 is always clear");
}

#[test]
fn firmware_that_reads_the_levels_can_see_a_ball_that_the_brick_calls_black() {
    let dim = |verb| {
        play_with(
            "hardware.battery.voltage = '7.4 V'",
            "e6",
            &format!("{OPENING} {verb}:e6 {verb}:d6 go:d4 drop park wait"),
        )
    };
    assert_eq!((violations(&dim("levels")), violations(&dim("look"))), (vec![], vec![MissedStone]));
}

#[test]
fn a_scan_that_stops_at_a_ball_has_found_it_whatever_the_brick_calls_its_colour() {
    let commands = format!("{OPENING}{}", turns(&[("e6", "d4")]));
    let run = play_with("hardware.battery.voltage = '7.4 V'", "e6", &commands);
    assert_eq!((violations(&run), metric(&run, "scan.found")), (vec![], 1.0));
}

#[test]
fn the_human_presses_again_for_a_robot_that_came_back_without_the_stone() {
    let run = play("e6", &format!("{OPENING} look:a1 park wait{}", turns(&[("e6", "d4")])));
    assert_eq!((violations(&run), run.turns.len()), (vec![], 1));
}
