//! The reader's memory use. This test is its own program, because peak memory is per process.

#![cfg(target_os = "linux")]

#[path = "trace/common.rs"]
#[expect(dead_code, reason = "the other test program uses more of it")]
mod common;

use std::{
    fs,
    io::{self, BufReader, BufWriter, Write},
    thread,
};

fn peak_kibibytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse().unwrap()
}

/// Streams 25 bytes for each change, all on one line, and counts the samples.
fn stream(changes: usize) -> usize {
    let (input, output) = io::pipe().unwrap();
    let writer = thread::spawn(move || {
        let mut output = BufWriter::new(output);
        output.write_all(common::vcd("$var wire 8 ! P $end", "").as_bytes())?;
        (0..changes).try_for_each(|n| write!(output, "#{n:011} b{:08b} ! ", n % 256))?;
        output.flush()
    });
    let samples = common::follow(BufReader::new(input), &["P"]).unwrap();
    let count = samples.map(Result::unwrap).count();
    writer.join().unwrap().unwrap();
    count
}

#[test]
#[ignore = "slow: reads 100 MB"]
fn memory_does_not_grow_with_the_body() {
    assert_eq!(stream(4_000), 4_000);
    let before = peak_kibibytes();
    assert_eq!(stream(4_000_000), 4_000_000);
    let growth = peak_kibibytes().saturating_sub(before);
    assert!(growth < 1024, "the peak grew by {growth} KiB");
}
