//! The robot's own program of 2012.

use std::path::Path;

use boardbench_hal::nxt::SensorPort;
use boardbench_robotc::{Options, compile};

use crate::mock::{Brick, run_on};

#[test]
#[ignore = "needs the 2012 listing in the folder that BOARDBENCH_SHARED names"]
fn shared_data_the_listing_plays_until_it_has_five_in_a_row_or_meets_its_own_defect() {
    let shared = std::env::var("BOARDBENCH_SHARED").expect("BOARDBENCH_SHARED names the folder");
    let program =
        compile(&Path::new(&shared).join("articles/gomoku-2012.c"), &Options::default()).unwrap();
    assert_eq!(program.sensors().len(), 4);
    // The human is always ready, a pin passes each 200 ms, and every cell looks green.
    let sensor = |port, now_ms| match port {
        SensorPort::S1 => 1,
        SensorPort::S2 => 3,
        _ => i16::from(now_ms % 200 < 100),
    };
    let mut brick = Brick::default();
    (brick.sensor, brick.limit_ms) = (sensor, 3_600_000);
    let run = run_on(&program, brick);
    assert_eq!(run.int("chessBoard[5][5]"), 5);
    match run.end.clone().expect("the game ends") {
        Ok(()) => assert_eq!((run.int("currentX"), run.int("currentY")), (1, 0)),
        Err(error) => assert!(error.message.ends_with("is outside markTransform[5]"), "{error}"),
    }
    let times = run.probe.function_times();
    assert!(times.iter().any(|time| time.name == "GetBestDropPoint" && time.calls >= 4));
}
