//! `run --record`, and GIFs.

use std::fs::{self, File};

use crate::common::boardbench;

#[test]
fn each_run_gets_a_recording_of_its_own_and_nothing_else_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let scenarios = ["gantry/first-turn", "gantry/robotc/first-turn", "console/menus"]
        .map(|name| format!("built-in/{name}.toml"));
    let [first, second, third] = scenarios.each_ref().map(String::as_str);
    assert_ne!(
        boardbench(
            &folder,
            &["run", first, second, third, third, "--seeds", "2..3", "--record", "out/runs"]
        )
        .status,
        2
    );
    let entries = fs::read_dir(folder.path().join("out/runs")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    let stems = ["console-menus-2", "console-menus", "gantry-first-turn", "robotc-first-turn"];
    assert_eq!(
        names,
        stems.map(|stem| [2, 3].map(|seed| format!("{stem}-seed{seed}.bbrec"))).concat()
    );
}

#[test]
fn a_cut_off_or_foreign_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    boardbench(&folder, &["run", "built-in/console/menus.toml", "--record", "."]);
    let whole = fs::read(folder.path().join("menus-seed1.bbrec")).unwrap();
    fs::write(folder.path().join("cut.bbrec"), &whole[..1000]).unwrap();
    fs::write(folder.path().join("notes.txt"), "hello").unwrap();
    for (args, message) in [
        (&["cut.bbrec"][..], "cut.bbrec: this recording is cut off after 1000 bytes"),
        (&["menus-seed1.bbrec", "notes.txt"], "notes.txt: this is not a boardbench recording"),
        (&["menus-seed1.bbrec", "--seed", "2"], "is a recording"),
        (&["menus-seed1.bbrec", "--gif", "a.gif", "--speed", "0.001"], "the limit is 5000"),
        (&["menus-seed1.bbrec", "--gif", "menus-seed1.bbrec"], "it is an input"),
    ] {
        boardbench(&folder, &[&["view"], args].concat()).assert_refused(message);
    }
    assert!(!folder.path().join("a.gif").exists());
}

#[test]
fn a_gif_shows_the_picture_change_at_its_own_pace() {
    let folder = tempfile::tempdir().unwrap();
    let args = ["view", "built-in/console/menus.toml", "--until", "640ms", "--gif", "a.gif"];
    assert_eq!(boardbench(&folder, &args).status, 0);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    // The mode screen's marker is in the last column, and starts at its top.
    let (mut pixel, mut is_orange) = ([0; 4], Vec::new());
    for frame in frames.into_iter().map(Result::unwrap) {
        let now = frame.buffer.as_chunks::<4>().0[105 * usize::from(frame.width) + 535];
        pixel = if now[3] == 0 { pixel } else { now };
        is_orange.push(pixel[0] > 200 && (100..200).contains(&pixel[1]));
    }
    assert_eq!(is_orange, [false, true, true, true, false, false, false, false, false]);
}
