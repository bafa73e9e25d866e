//! The web pages, as text and in a browser.

mod browser;
mod layout;
mod runs;
mod size;

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::common::boardbench;

const MARKUP: &str = "</script><img src=x onerror=document.title='run'>{{ 1 + 1 }}&amp;";
const DESKTOP: [u32; 2] = [1280, 720];

/// Runs scenarios into `page.html`, and gives the page and the JSON results.
fn run(folder: &Path, args: &[&str]) -> (String, Value) {
    let output =
        boardbench(folder, &[&["run"], args, &["--html", "page.html", "--json", "-"]].concat());
    let results = output.json();
    assert_eq!(results["errors"], json!([]));
    (fs::read_to_string(folder.join("page.html")).unwrap(), results)
}

fn write(folder: &Path, name: &str, text: &str) {
    fs::write(folder.join(name), text).unwrap();
}

/// A passing scenario, and then two failing ones with markup in their every text.
fn marked_up(folder: &Path) -> (String, Value) {
    let markup = json!(MARKUP);
    let gantry = format!(
        "rig = 'gantry'\nabout = {markup}\nhardware.preset = 'ideal'\nhuman.moves = ['e6', 'f7']\nexpect.lcd.0 = {markup}"
    );
    write(folder, "z&lt; #1.toml", &gantry);
    let program = format!(
        "int count;\nvoid share(int among) {{\n  count = 6 / among; // {MARKUP}\n}}\ntask main() {{\n  \
         writeDebugStreamLine({markup});\n  motor[motorA] = 50;\n  wait1Msec(500);\n  share(2);\n  \
         wait1Msec(500);\n  share(0);\n}}\n"
    );
    write(folder, "b.c", &program);
    write(folder, "b.toml", "rig = 'brick'\nfirmware.program = 'b.c'");
    run(folder, &["built-in/console/pass.toml", "z&lt; #1.toml", "b.toml"])
}

/// Twenty games, of which some fail by a jam and some by a knock.
fn unlucky(folder: &Path) -> (String, Value) {
    let text = "rig = 'gantry'\nseeds = 20\nhardware.preset = 'ideal'\nfault = [\n\
        { kind = 'hopper-jam', chance = '3 %' },\n\
        { kind = 'carriage-knocked', chance = '3 %', by = '16 mm' },\n]";
    write(folder, "unlucky.toml", text);
    run(folder, &["unlucky.toml"])
}

#[test]
fn failures_come_first_markup_stays_text_and_nothing_is_fetched() {
    let folder = tempfile::tempdir().unwrap();
    let (page, _) = marked_up(folder.path());
    assert!(page.find("z&amp;lt; #1.toml").unwrap() < page.find("pass.toml").unwrap());
    assert!(
        !page.contains("<img") && page.contains("{{ 1 + 1 }}") && !page.contains("<script src")
    );
    let mut addresses = page.split("href=\"").skip(1);
    assert!(addresses.all(|rest| rest.starts_with('#') || rest.starts_with("data:,")));
}

#[test]
fn the_overview_groups_the_failed_seeds_by_kind_and_each_kind_has_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let (page, results) = unlucky(folder.path());
    let mut kinds = std::collections::BTreeMap::<_, Vec<_>>::new();
    for run in results["runs"].as_array().unwrap().iter().filter(|run| run["passed"] == false) {
        let last = run["violations"].as_array().unwrap().last().unwrap();
        kinds.entry(last["kind"].as_str().unwrap()).or_default().push(&run["seed"]);
    }
    assert!(kinds.len() > 1, "{kinds:?}");
    assert_eq!(page.matches("id=\"replay-").count(), kinds.len());
    for (kind, seeds) in kinds {
        let row = page
            .split("class=\"kind\"")
            .skip(1)
            .find(|row| row.split("</b>").next().unwrap().contains(kind))
            .unwrap();
        assert!(row.contains(&format!(">{} seed", seeds.len())), "{kind}");
        assert!(row.contains(&format!("&amp;seed={0}\">▶ Watch seed {0}<", seeds[0])), "{kind}");
    }
}

#[test]
fn the_page_is_the_same_whether_a_failure_is_recorded_at_once_or_run_again() {
    let folder = tempfile::tempdir().unwrap();
    let (again, _) = unlucky(folder.path());
    let (at_once, _) = run(folder.path(), &["unlucky.toml", "--record", "runs", "-j", "3"]);
    assert!(again == at_once);
}

#[test]
#[cfg(unix)]
fn an_outside_program_is_not_started_again_for_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let script = "echo >> starts; exec \"$0\" engine";
    let args = json!(["-c", script, crate::common::BINARY]);
    let text = format!(
        "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.engine = '/bin/sh'\nhuman.engine_args = {args}\nexpect.turns = 0"
    );
    write(folder.path(), "outside.toml", &text);
    let (page, _) = run(folder.path(), &["outside.toml"]);
    assert!(page.contains("▶ Watch seed 1"));
    assert_eq!(fs::read_to_string(folder.path().join("starts")).unwrap(), "\n");
}
