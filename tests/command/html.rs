//! `run --html`, as text and in a browser.

use std::{fs, path::Path, process::Command};

use crate::common::boardbench;
use serde_json::{Value, json};

const MARKUP: &str = "</script><img src=x onerror=document.title='run'>{{ 1 + 1 }}&amp;";

/// A passing scenario, and then a failing one with markup in its every text.
fn report(folder: &Path) -> (String, Value) {
    let failing = format!(
        "rig = 'gantry'\nabout = {0}\nhardware.preset = 'ideal'\nhuman.moves = ['e6', 'f7']\nexpect.lcd.0 = {0}",
        json!(MARKUP)
    );
    fs::write(folder.join("z&lt;.toml"), failing).unwrap();
    let args =
        ["run", "built-in/console/pass.toml", "z&lt;.toml", "--html", "page.html", "--json", "-"];
    let results = serde_json::from_str(&boardbench(folder, &args).out).unwrap();
    (fs::read_to_string(folder.join("page.html")).unwrap(), results)
}

/// Adds a script to the page, and gives what that returns.
fn in_chromium(folder: &Path, script: &str) -> Value {
    let page = fs::read_to_string(folder.join("page.html")).unwrap();
    let probe = format!(
        "<script type=module>const all = (query) => [...document.querySelectorAll(query)];\
         document.body.textContent = `[[${{encodeURIComponent(JSON.stringify((() => {{ {script} }})()))}}]]`</script>"
    );
    fs::write(folder.join("probed.html"), page.replace("</body>", &probe)).unwrap();
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let output = Command::new("chromium")
        .current_dir(folder)
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args(["--no-first-run", "--user-data-dir=profile", "--dump-dom", "probed.html"])
        .args(is_root.then_some("--no-sandbox"))
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let encoded = dom
        .split_once("<body>[[")
        .and_then(|(_, rest)| rest.split_once("]]"))
        .expect("the script ran")
        .0;
    let mut parts = encoded.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.extend(
            [u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()),
        )
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
fn failures_come_first_markup_stays_text_and_nothing_is_fetched() {
    let folder = tempfile::tempdir().unwrap();
    let (page, _) = report(folder.path());
    assert!(page.find("z&amp;lt;.toml").unwrap() < page.find("pass.toml").unwrap());
    assert!(!page.contains("<img") && page.contains("{{ 1 + 1 }}"));
    assert!(
        !page.contains("<script src")
            && page.matches("href=").eq(["href="])
            && page.contains("href=\"data:,\"")
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_slider_steps_through_the_moves_and_each_turns_scan() {
    let folder = tempfile::tempdir().unwrap();
    let (_, results) = report(folder.path());
    let seen = in_chromium(
        folder.path(),
        "
        const [gantry, matrix] = all('.scenario');
        const after = (section, moves) => {
            const slider = section.querySelector('input');
            slider.value = moves;
            slider.dispatchEvent(new Event('input'));
            return [...section.querySelectorAll('.stone')];
        };
        const cells = (moves) => after(gantry, moves).map((stone) => stone.dataset.cell);
        const [whole, two] = [cells(99), cells(2)];
        const path = gantry.querySelector('.path').points.length;
        matrix.open = true;
        matrix.dispatchEvent(new Event('toggle'));
        const red = (stone) => stone.getAttribute('fill') === '#dc2b26';
        return {
            whole, two, path, bars: gantry.querySelectorAll('.bar').length,
            about: gantry.querySelector('.about').textContent, images: all('img').length,
            reds: after(matrix, 99).filter(red).map((stone) => stone.dataset.cell).sort(),
            dots: matrix.querySelectorAll('.matrix circle').length,
        };
    ",
    );
    let run = &results["runs"][1];
    let wanted = json!({
        "whole": run["moves"], "two": ["e5", "e6"], "path": run["turns"][0]["scan"].as_array().unwrap().len(), "bars": 2,
        "about": MARKUP, "images": 0, "reds": ["a1", "d4", "d5", "e4", "e5", "f5"], "dots": 64,
    });
    assert_eq!(seen, wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn a_thousand_seeds_draw_one_board_and_any_of_them_is_a_click_away() {
    let folder = tempfile::tempdir().unwrap();
    let text = "rig = 'gantry'\nseeds = 1000\nhardware.preset = 'ideal'\nexpect.turns = '< 12'";
    fs::write(folder.path().join("many.toml"), text).unwrap();
    assert_eq!(boardbench(&folder, &["run", "many.toml", "--html", "page.html"]).status, 1);
    assert!(fs::metadata(folder.path().join("page.html")).unwrap().len() < 5_000_000);
    let seen = in_chromium(folder.path(), "
        const buttons = all('.seeds button');
        const last = buttons.at(-1);
        last.click();
        return [buttons.length, buttons[0].className, last.className, all('svg.board').length,
            all('.runs h3')[0].textContent.startsWith(`Seed ${last.textContent}:`), all('*').length < 3000];
    ");
    assert_eq!(seen, json!([1000, "failed", "passed", 1, true, true]));
}
