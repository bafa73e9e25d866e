//! Rebuilds the binary when an embedded folder changes, and records which repository it is from.

use std::{path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=assets/project");
    if let Some(origin) = origin() {
        println!("cargo::rustc-env=BOARDBENCH_ORIGIN={origin}");
    }
}

/// Returns `URL#COMMIT`: the checkout's remote, and the last commit that the two have in common.
fn origin() -> Option<String> {
    // Without this, git would answer for any repository that the sources were unpacked into.
    Path::new(".git").is_dir().then_some(())?;
    let url = git(&["remote", "get-url", "origin"])?;
    // The URL may contain a token, which must not end up in the binary.
    let place = url.strip_prefix("https://")?.rsplit('@').next()?;
    let commit = git(&["merge-base", "HEAD", "@{upstream}"])
        .or_else(|| git(&["merge-base", "HEAD", "origin/HEAD"]))?;
    println!("cargo::rerun-if-changed=.git/logs/HEAD");
    Some(format!("https://{place}#{commit}"))
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
