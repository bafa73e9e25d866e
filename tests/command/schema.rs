//! `boardbench schema` against the loader, and against a validator that is not ours.

use std::{
    ffi::OsStr,
    fs,
    path::Path,
    process::{Command, Stdio},
};

use boardbench_harness::Loader;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::common::{ROOT, boardbench};

/// Between them, every table applies.
const EXAMPLES: [&str; 4] = [
    "rig = 'gantry'\nlink = {}",
    "rig = 'gantry'\nfirmware.program = 'fast'\nhardware.reloader.balls = 9",
    "rig = 'gantry'\nfirmware.program = 'robot.c'",
    "rig = 'console'",
];

fn loader() -> Loader {
    Loader::new().with_embedded(|path| {
        path.ends_with("robot.c").then_some(b"#ifdef DEBUG\n#endif\ntask main() {}")
    })
}

fn printed() -> Value {
    boardbench(ROOT, &["schema"]).json()
}

/// Each dotted key, with its schema.
fn keys(schema: &Value) -> Vec<(String, &Value)> {
    let tables = [schema, &schema["items"], &schema["anyOf"][0]];
    let named = tables.iter().filter_map(|table| table["properties"].as_object()).flatten();
    let patterns = schema["patternProperties"].as_object().into_iter().flatten();
    let mut found = Vec::new();
    for (name, child) in named.chain(patterns.filter(|(_, child)| **child != json!({}))) {
        found.push((name.clone(), child));
        found.extend(keys(child).into_iter().map(|(key, inner)| (format!("{name}.{key}"), inner)));
    }
    found
}

#[test]
fn every_key_has_a_description() {
    let schema = printed();
    let keys = keys(&schema);
    assert!(keys.len() > 500, "{}", keys.len());
    for (key, schema) in keys {
        for meaning in schema["description"].as_str().unwrap_or_default().split("\n\n") {
            let text = meaning.split_once("**: ").map_or(meaning, |(_, text)| text);
            assert!(text.len() > 10 && !text.starts_with(' '), "{key}: {meaning:?}");
        }
    }
}

#[test]
fn a_number_has_its_unit_default_and_range() {
    let schema = printed();
    let keys = keys(&schema);
    for (key, wanted) in [
        ("hardware.board.pitch", "in mm, cm, m or studs: 8 mm to 100 mm. Default: `\"16 mm\"`"),
        ("hardware.eye.flicker_threshold", "0.1 % to 100 %. Default: `\"0.5 %\"`"),
        ("firmware.set.x_power", "a whole number: 1 to 100. Default: `90`"),
        ("firmware.set.x_power", "a whole number: 1 to 100. Default: `100`"),
        ("firmware.vm.slice", "1 to 1000000. Default: `333`"),
        ("firmware.clock", "100000 Hz to 32000000 Hz. Default: `\"16000000 Hz\"`"),
        ("human.engine_time", "0.001 s to 600 s. Default: `\"1 s\"`"),
        ("fault.teeth", "1 to 100. Default: `1`"),
    ] {
        let (_, schema) = keys.iter().find(|(known, _)| known == key).unwrap();
        let description = schema["description"].as_str().unwrap();
        assert!(description.contains(wanted), "{key}: {description}");
    }
}

/// The loader says which keys it would take in place of a wrong one.
#[test]
fn it_has_every_key_that_the_loader_takes() {
    let schema = printed();
    let known: Vec<_> = keys(&schema).into_iter().map(|(key, _)| key).collect();
    let is_table = |key: &&String| known.iter().any(|other| other.starts_with(&format!("{key}.")));
    let tables = known.iter().filter(is_table).filter(|key| !key.contains("expect."));
    let tables: Vec<_> = tables.map(|key| format!("{key}.")).chain([String::new()]).collect();
    let mut asked = 0;
    for example in EXAMPLES {
        for table in tables.iter().map(String::as_str).chain(["expect.overall."]) {
            let loaded = loader().set(&format!("{table}wrong=1")).unwrap().parse("", example);
            let error = loaded.err().filter(|error| error.to_string().contains("`wrong`"));
            for choice in error.iter().flat_map(|error| error.choices()) {
                let key = format!("{table}{choice}");
                let is_a_pattern = key.contains("NAME") || key.contains(".0") || key.contains(".1");
                let is_refused = key == "step.expect.overall.rate.passed";
                assert!(known.contains(&key) || is_a_pattern || is_refused, "{key}");
                asked += 1;
            }
        }
    }
    assert!(asked > 1000, "{asked}");
}

#[test]
fn writing_a_default_as_the_manual_gives_it_changes_nothing() {
    let (page, mut checked) = (Loader::new().as_ref().reference().markdown(), 0);
    for section in page.split("\n## ") {
        let example = match section.lines().next().unwrap() {
            "Gantry: `fast`" => EXAMPLES[1],
            "Gantry: ROBOTC" => EXAMPLES[2],
            title if title.starts_with("Console") => EXAMPLES[3],
            _ => EXAMPLES[0],
        };
        let defaults = loader().parse("", example).unwrap().settings();
        for row in section.lines().filter_map(|line| line.strip_prefix("| `")) {
            let cells: Vec<_> = row.split(" | ").collect();
            for key in cells[0].split("<br>").map(|key| key.trim_matches('`')) {
                let pointer = format!("/{}", key.replace('.', "/"));
                let Some(real) = defaults.pointer(&pointer).filter(|real| !real.is_object()) else {
                    continue;
                };
                let stated = cells[1].trim_matches('`');
                if stated.is_empty() {
                    continue;
                }
                let changed = loader().set(&format!("{key}={stated}")).unwrap().parse("", example);
                let changed = changed.unwrap_or_else(|error| panic!("{error}")).settings();
                let changed = changed.pointer(&pointer).unwrap();
                assert_eq!(to_12_digits(changed), to_12_digits(real), "{key} is not {stated}");
                checked += 1;
            }
        }
    }
    assert!(checked > 200, "{checked}");
}

/// A change of unit may cost a quantity its last bit.
fn to_12_digits(value: &Value) -> String {
    let number = value.as_str().and_then(|text| text.split(' ').next()?.parse::<f64>().ok());
    number.map_or(value.to_string(), |number| format!("{number:.11e}"))
}

#[test]
fn the_settings_page_is_up_to_date() {
    let saved = fs::read_to_string(format!("{ROOT}/docs/reference/settings.md")).unwrap();
    assert!(
        saved == boardbench(ROOT, &["schema", "--markdown"]).out,
        "it is stale: cargo run --release -- schema --markdown > docs/reference/settings.md"
    );
}

/// What `jsonschema` finds wrong with each text.
fn validate(texts: &[impl AsRef<str>]) -> Vec<Vec<String>> {
    let mut python = Command::new("python3")
        .arg(format!("{ROOT}/tests/schema/validate.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
    let job = json!({ "schema": printed(), "texts": texts });
    serde_json::to_writer(python.stdin.take().unwrap(), &job).unwrap();
    serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap()
}

fn toml_files(folder: &Path) -> Vec<String> {
    let is_wanted =
        |name: &OsStr| !["target", "Cargo.toml", "_pins.toml"].iter().any(|other| name == *other);
    let entries =
        WalkDir::new(folder).into_iter().filter_entry(|entry| is_wanted(entry.file_name()));
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension() == Some("toml".as_ref()))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
#[ignore = "needs Python 3.11 with jsonschema"]
fn no_shipped_file_is_flagged() {
    let texts = ["scenarios", "examples"].map(|name| toml_files(&Path::new(ROOT).join(name)));
    let texts = texts.concat();
    assert!(texts.len() > 100);
    for (text, found) in texts.iter().zip(validate(&texts)) {
        assert!(found.is_empty(), "{found:?}\n{text}");
    }
}

#[test]
#[ignore = "needs Python 3.11 with jsonschema"]
fn nothing_that_loads_is_flagged() {
    let texts = [
        "hardware.preset = ' WORN '\nhuman.think_time = '8s'\nhuman.hold = '8 S'",
        "hardware.ports = { x_motor = 'b', y_motor = 'a' }\nhardware.x.pin_error = 0",
        "hardware.x = { start = '24 mm', pins = [1, 2, '48 mm'], skip_chance = '50 %' }",
        "'hardware.battery.voltage' = '8 V'\n[firmware]\n'set.build.x' = { start = 1 }",
        "hardware.colour.levels.red.2 = 20\nhuman.moves = 'E6'\nseeds = '3..5'",
        "firmware.set = { scan = ['e5'], dropper = 'Out And_Back' }",
        "firmware.program = 'FAST'\nfirmware.set.scan = 'nearest'",
        "firmware.program = 'robot.c'\nfirmware.define.DEBUG = 1",
        "firmware = { port = 'COM1', options = { any.thing = [1] } }",
        "fault = { kind = 'Hopper Jam', stall = true }",
        "fault.1 = { kind = 'hopper-jam' }",
        "[[fault]]\nkind = ['stuck-touch', 'dead_touch']\nsensor = ['x-pin']\nlasts = ['1s', '2 s']",
        "step = [{ inject = 'loose-ball' }, { 'inject.kind' = 'gear-skip', 'inject.axis' = 'Y' }]",
        "step = [{ wait_for = 'Human Turn' }, { expect.turn.0.robot = 'e5', 'expect.turns' = 0 }]",
        "[expect]\ncalibrations = 0\n'calibrations.per_turn' = 0\nscan.'time.max' = ['> 1s', '< 9s']",
        "[expect]\noutcome = 'Draw'\nlcd.0 = ''\n'turn.1.scan' = 'e5'\noverall.'rate.passed' = '50 %'",
    ];
    let texts = texts.map(|text| format!("rig = 'Gantry'\n{text}"));
    for (text, found) in texts.iter().zip(validate(&texts)) {
        loader().parse("", text).unwrap_or_else(|error| panic!("{error}"));
        assert!(found.is_empty(), "{found:?}\n{text}");
    }
    // A ROBOTC global may have any name, even that of a built-in setting.
    let partial =
        ["", "firmware.set.scan = 3", "rig = 'gantry'\nextends = 'a'\nfirmware.set.n = 1"];
    assert_eq!(validate(&partial), [[""; 0]; 3]);
}

#[test]
#[ignore = "needs Python 3.11 with jsonschema"]
fn a_misspelling_is_flagged_by_name() {
    let cases = [
        ("sedes = 3", "sedes"),
        ("hardware.battery.volts = '8 V'", "volts"),
        ("'hardware.battery.volts' = '8 V'", "volts"),
        ("hardware.preset = 'wron'", "wron"),
        ("firmware.program = 'clasic'", "clasic"),
        ("rig = 'gantry'\nfirmware.set.x_powr = 70", "x_powr"),
        ("firmware.program = 'fast'\nfirmware.set.build.x.moter = 'A'", "moter"),
        ("[[firmware.patch]]\nfnid = 'a'", "fnid"),
        ("[[fault]]\nkind = 'gear-skip'\nteth = 2", "teth"),
        ("[[step]]\nexpect.scan.tmie.max = 1", "tmie"),
        ("[[step]]\nwait = 5", "wait"),
        ("[expect.overall]\nrate.pased = 1", "pased"),
        ("expect.turn.1.robto = 'e5'", "robto"),
    ];
    for ((text, word), found) in cases.iter().zip(validate(&cases.map(|(text, _)| text))) {
        assert!(found.iter().any(|error| error.contains(word)), "{found:?}\n{text}");
    }
}
