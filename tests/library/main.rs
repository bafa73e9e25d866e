//! Whole runs of both rigs, through the library.

mod console;
mod gantry;
mod recording;

/// A path in the folder of outside data, which `.ci/run` names.
fn shared(path: &str) -> String {
    std::env::var("BOARDBENCH_SHARED").expect("BOARDBENCH_SHARED names the folder") + "/" + path
}
