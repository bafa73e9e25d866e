//! Scenario files as people write them, well and badly.

use std::{fs, path::Path};

use boardbench_harness::{Loader, Scenario, ScenarioError};
use serde_json::json;

use super::error;

/// Loads the first of these files.
fn load(loader: &Loader, files: &[(&str, &[u8])]) -> Result<Scenario, ScenarioError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new("."))).unwrap();
        fs::write(path, bytes).unwrap();
    }
    loader.load(folder.path().join(files[0].0))
}

#[test]
fn a_windows_path_and_curly_quotes_are_named_as_such() {
    for (text, cause) in [
        (r#"firmware.program = "robot\gomoku.c""#, "a backslash"),
        (r#"firmware.program = "C:\Users\me\gomoku.c""#, "a backslash"),
        (r#"firmware.program = "..\robot\new.c""#, "a backslash"),
        ("human.moves = [“e6”]", "curly"),
        ("hardware.battery.voltage = “8 V”", "curly"),
        ("about = ‘mine’", "curly"),
    ] {
        assert!(error(text).contains(cause), "{text}: {}", error(text));
    }
}

#[test]
fn each_mistake_names_its_line_and_its_cause() {
    let mistakes = [
        "hardwear.preset = 'worn'",
        "hardware.prest = 'worn'",
        "hardware.preset = 'nomnal'",
        "hardware.battery.voltag = '8 V'",
        "hardware.battery.voltage = '8 s'",
        "hardware.battery.voltage = 8",
        "hardware.battery.voltage = '8,5 V'",
        "hardware.battery.voltage = '230 V'",
        "hardware.battery = 8",
        "hardware.board.size = 21",
        "hardware.board.size = 1000000000",
        "hardware.board.size = 99999999999999999999",
        "hardware.board.size = 'ten'",
        "hardware.ports.button = 'S5'",
        "hardware.ports.button = 'S3'",
        "hardware.brick.step = '0.3 ms'",
        "hardware.x.pins = 0",
        "hardware.x.pins = [1, 3, 2]",
        "hardware.x.pins = [1, '2 V']",
        "hardware.x.pin_width = '2 cm'",
        "hardware.x.start = 14",
        "hardware.x.gear_ratio = nan",
        "hardware.colour.levels.green = [1, 2, 3]",
        "hardware.colour.levels.green = [1, 2, 3, 4, 5]",
        "hardware.hopper.capacity = 0",
        "firmware.program = 'clasic'",
        "firmware.set.x_powr = 70",
        "firmware.set.x_power = -70",
        "firmware.set.x_power = 101",
        "firmware.set.scan = 'line'",
        "firmware.set.scan = ['a1', 'k1']",
        "human.moves = ['e6', 'k11']",
        "human.moves = ['66']",
        "human.engine = 'wizard'",
        "human.notice = '60 s'",
        "seeds = 0",
        "seeds = '9..3'",
        "seeds = 10000000000",
        "seed = -1",
        "seed = 1\nseeds = 2",
        "format = 2",
        "fault = [{ kind = 'hoper-jam' }]",
        "fault = [{ turn = 1 }]",
        "fault = [{ kind = 'hopper-jam', trun = 1 }]",
        "fault = [{ kind = 'hopper-jam', turn = 1, at = '1 s' }]",
        "fault = [{ kind = 'hopper-jam', lasts = '-1 s' }]",
        "fault = [{ kind = 'missing-pin', pin = 12 }]",
        "step = [{ wait_for = 'ball-landd' }]",
        "step = [{ place = 'e6', press = 'button' }]",
        "step = [{ wait = '1 s', within = '2 s' }]",
        "step = [{}]",
        "step = [{ wait = '20 h' }, { wait = '20 h' }]",
        "step = [{ place = 'e6' }]\nhuman.moves = ['e6']",
        "expect.scan.time.meen = '< 20 s'",
        "expect.scan.time.mean = '< 20'",
        "expect.calibrations = 'few'",
        "expect.outcome = 'win'",
        "expect.violations = ['noball']",
        "expect.turn.1.robt = 'd4'",
        "expect.overall.rate.abort = '> 1 %'",
        "expect.overall.rate.aborted = '> 90'",
        "expect.jams = 0\n'expect.jams' = 1",
        "about = 'unclosed",
    ];
    insta::assert_snapshot!(mistakes.map(|text| format!("{text}\n    {}\n", error(text))).concat());
}

#[test]
fn the_rig_is_required() {
    let message = Scenario::parse("about = 'x'").unwrap_err().to_string();
    assert_eq!(
        message,
        "scenario:1: the key `rig` is missing; start the file with rig = \"gantry\" or \"console\" or \"brick\""
    );
}

#[test]
fn later_layers_win_tables_merge_and_lists_replace() {
    let files: [(&str, &[u8]); 3] = [
        ("top.toml", b"extends = ['bases/one.toml', 'bases\\two.toml']\nseed = 9\nhuman.moves = ['c3']"),
        ("bases/one.toml", b"rig = 'gantry'\nseeds = 5\nhardware.preset = 'worn'\nhardware.x.pinion_teeth = 12\nhuman.moves = ['a1', 'b2']"),
        ("bases/two.toml", b"extends = 'one.toml'\nhardware.x.pinion_teeth = 16\nhardware.y.pinion_teeth = 16"),
    ];
    let settings =
        load(&Loader::new().set("hardware.y.pinion_teeth=24").unwrap(), &files).unwrap().settings();
    let found = [
        "/seeds",
        "/human/moves",
        "/hardware/x/pinion_teeth",
        "/hardware/y/pinion_teeth",
        "/hardware/x/backlash",
    ];
    assert_eq!(
        json!(found.map(|key| settings.pointer(key))),
        json!(["9..9", ["c3"], 16, 24, "1 mm"])
    );
}

#[test]
fn a_circle_of_extends_is_named() {
    let files: [(&str, &[u8]); 2] =
        [("a.toml", b"extends = 'b.toml'"), ("b.toml", b"\nextends = './a.toml'")];
    let error = load(&Loader::new(), &files).unwrap_err();
    assert!(error.to_string().contains("circular `extends`") && error.line() == Some(2), "{error}");
}

#[test]
fn an_error_in_a_base_points_into_the_base() {
    let files: [(&str, &[u8]); 2] =
        [("a.toml", b"extends = 'b.toml'"), ("b.toml", b"rig = 'gantry'\n\nhuman.hold = 4")];
    let error = load(&Loader::new(), &files).unwrap_err();
    assert!(
        error.file().is_some_and(|file| file.ends_with("b.toml")) && error.line() == Some(3),
        "{error}"
    );
}

#[test]
fn a_flags_text_takes_the_type_of_its_setting() {
    let set = |change: &str, key: &str| {
        let scenario = Loader::new()
            .set(change)
            .unwrap()
            .parse("test", "rig = 'gantry'\nfault = [{ kind = 'gear-skip' }]");
        scenario.unwrap().settings().pointer(key).unwrap().clone()
    };
    assert_eq!(set("about=1e5", "/about"), "1e5");
    assert_eq!(set("about=10:30", "/about"), "10:30");
    assert_eq!(set("hardware.x.reversed = false", "/hardware/x/reversed"), false);
    assert_eq!(set("hardware.battery.voltage=7800mV", "/hardware/battery/voltage"), "7.8 V");
    assert_eq!(set("fault.1.teeth=2", "/fault/0/teeth"), 2);
    assert_eq!(set("fault.2.kind=hopper-jam", "/fault/1/kind"), "hopper-jam");
    assert_eq!(set("hardware.x.pins=1,2,3", "/hardware/x/pins"), json!([1.0, 2.0, 3.0]));
    assert_eq!(set("seeds=3..4", "/seeds"), "3..4");
    for list in ["e6,F6", "[e6, f6]", "['e6', \"f6\"]"] {
        assert_eq!(
            set(&format!("human.moves={list}"), "/human/moves"),
            json!(["e6", "f6"]),
            "{list}"
        );
        assert_eq!(
            set(&format!("firmware.set.scan={list}"), "/firmware/set/scan"),
            json!(["e6", "f6"]),
            "{list}"
        );
    }
}

#[test]
fn files_as_windows_saves_them_read_the_same() {
    let clean = "rig = \"gantry\"\nhuman.moves = [\"e6\"]\nhardware.preset = \"worn\"\n";
    let windows = clean.replace('\n', "\r\n");
    let saved: [Vec<u8>; 4] = [
        format!("\u{feff}{windows}").into(),
        format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
        clean.replace("e6", "E6").replace("worn", "Worn").into(),
    ];
    let settings = |bytes: &[u8]| load(&Loader::new(), &[("é s.toml", bytes)]).unwrap().settings();
    for bytes in &saved {
        assert_eq!(settings(bytes), settings(clean.as_bytes()));
    }

    let garbled =
        load(&Loader::new(), &[("a.toml", b"rig = 'gantry'\nabout = 'caf\xe9'")]).unwrap_err();
    assert!(garbled.to_string().contains("not UTF-8"), "{garbled}");
}

#[test]
fn absurd_files_are_refused() {
    let huge = vec![b'#'; (1 << 20) + 1];
    assert!(
        load(&Loader::new(), &[("a.toml", &huge)])
            .unwrap_err()
            .to_string()
            .contains("limit of 1 MiB")
    );
    assert!(
        error(&format!("'{}z' = 1", "a.".repeat(100_000))).contains("nested more than 16 deep")
    );
    assert!(error(&format!("a = {}", "[".repeat(100_000))).starts_with("scenario:2: "));
}

#[test]
fn resolved_settings_are_a_scenario_that_runs_the_same() {
    let scenario = super::scenario(
        "hardware.preset = 'worn'\nhardware.hopper.model = 'statistical'\nhuman.moves = ['e6']",
    );
    let again = Scenario::parse(&toml::to_string(&scenario.settings()).unwrap()).unwrap();
    assert_eq!(again.run(4).digest, scenario.run(4).digest);
}

#[test]
fn a_setting_that_the_chosen_model_ignores_is_a_warning() {
    let warnings = super::run("human.moves = []\nhardware.hopper.friction = 2").warnings;
    assert_eq!(
        warnings,
        ["hardware.hopper.friction has no effect with the hopper model \"statistical\""]
    );
}
