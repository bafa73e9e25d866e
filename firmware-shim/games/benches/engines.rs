//! Checks that a unit of work takes a similar time in every engine: `cargo bench --bench engines`.

#[path = "../tests/gomoku/games.rs"]
mod games;

use std::time::{Duration, Instant};

use boardbench_games::gomoku::{AnyEngine, Engine, EngineKind, Rule};

#[expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]
fn main() {
    for &kind in EngineKind::ALL {
        let (mut time, mut work, mut moves) = (Duration::ZERO, 0, 0);
        for seed in 0..40 {
            let (board, side) =
                games::middle_game(10, Rule::Freestyle, 4, seed).expect("too short to end");
            let mut engine = AnyEngine::new(kind, seed);
            games::play_out(board, side, |board, side| {
                let start = Instant::now();
                let choice = engine.choose(board, side).expect("the game is not over");
                (time, work, moves) =
                    (time + start.elapsed(), work + u64::from(choice.work), moves + 1);
                choice.cell
            });
        }
        let each = time.as_nanos() / u128::from(work);
        println!("{:10} {:7} units a move, {each:4} ns a unit", kind.name(), work / moves);
    }
    println!("the largest engine has {} bytes of state", size_of::<AnyEngine>());
}
