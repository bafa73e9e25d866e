//! AVR binaries on the console. Every test here needs avr-gcc, a C compiler and simavr's library.

mod cases;
mod consoles;
mod peripherals;
mod programs;
mod wirings;

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::common::{ROOT, boardbench};

/// Builds a C file under `tests` for the ATmega16, unless the flags name another chip.
fn compile(folder: &Path, source: &str, flags: &str, output: &str) {
    let mut compiler = Command::new("avr-gcc");
    compiler
        .args((!flags.contains("-mmcu")).then_some("-mmcu=atmega16"))
        .args(["-std=gnu99", "-Os", "-g", "-o", output])
        .args(flags.split_whitespace());
    let built =
        compiler.arg(format!("{ROOT}/tests/{source}")).current_dir(folder).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}

fn write_scenario(folder: &Path, text: &str) {
    fs::write(folder.join("s.toml"), format!("rig = 'console'\n{text}")).unwrap();
}

/// The runs of a command that writes results.
fn runs(folder: &Path, args: &[&str]) -> Vec<Value> {
    let output = boardbench(folder, &[args, &["--json", "-"]].concat());
    assert!(output.status < 2, "{}", output.err);
    serde_json::from_value(output.json()["runs"].take()).unwrap()
}

fn run(folder: &Path, text: &str) -> Value {
    write_scenario(folder, text);
    runs(folder, &["run", "s.toml"]).remove(0)
}

/// The error for a scenario that cannot be used.
fn refusal(folder: &Path, text: &str) -> String {
    write_scenario(folder, text);
    let output = boardbench(folder, &["run", "s.toml", "--json", "-"]);
    assert_eq!(output.status, 2, "{text}");
    output.json()["errors"][0].to_string()
}

/// The entries of a list such as `violations`, as `kind: message`.
fn listed(run: &Value, key: &str) -> Vec<String> {
    let entries = run[key].as_array().into_iter().flatten();
    entries
        .map(|entry| {
            format!("{}: {}", entry["kind"].as_str().unwrap(), entry["message"].as_str().unwrap())
        })
        .collect()
}

#[track_caller]
fn metric(run: &Value, name: &str) -> f64 {
    run["metrics"][name].as_f64().unwrap_or_else(|| panic!("no {name}"))
}
