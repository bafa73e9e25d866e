//! The `boardbench` command, run as its users run it.

mod analyze;
mod avr;
mod baseline;
mod brick;
mod capture;
mod cli;
mod common;
mod debugging;
mod emulated;
mod engine;
mod failures;
mod html;
mod init;
mod manual;
mod matches;
mod python;
mod recordings;
mod robotc;
mod schema;
mod shrink;
mod sweep;
mod terminal;
mod tune;
mod verdicts;
mod window;

use std::{path::Path, process::Command};

/// Runs a shell command that must succeed, and returns its standard output.
fn shell(folder: &Path, command: &str) -> String {
    let output = Command::new("sh").current_dir(folder).args(["-ec", command]).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Encodes a text as Notepad and PowerShell may save it: in UTF-16, after a byte order mark.
fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
