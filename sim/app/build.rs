//! Rebuilds the binary when a file is added to a folder that it embeds, or changed there.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=assets/project");
}
