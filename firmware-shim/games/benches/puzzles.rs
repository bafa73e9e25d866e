//! Times the search for the shortest VCF of each third-party puzzle: `cargo bench --bench puzzles`.

#[path = "../tests/gomoku/puzzles.rs"]
mod puzzles;

use boardbench_games::gomoku::{Budget, Slot, Vcf, shortest_vcf};

#[expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]
fn main() {
    let mut times = Vec::new();
    for puzzle in puzzles::listed_in("derived-vcf.tsv") {
        let (start, mut memory) = (std::time::Instant::now(), vec![Slot::default(); 1 << 16]);
        let vcf =
            shortest_vcf(&puzzle.board, puzzles::attacker(&puzzle), &mut memory, Budget::UNLIMITED);
        assert!(matches!(vcf, Vcf::Shortest(_)), "{}", puzzle.name);
        times.push(start.elapsed());
    }
    times.sort();
    let (count, median, longest) = (times.len(), times[times.len() / 2], times[times.len() - 1]);
    println!("{count} puzzles: median {median:.1?}, longest {longest:.1?}");
}
