//! Nothing overlaps, overflows or breaks within a word, at any size of screen.

use serde_json::json;

use super::{browser::Browser, run, write};
use crate::common::command;

const SIZES: [[u32; 2]; 4] = [[390, 844], [1000, 600], [1280, 720], [1920, 1080]];

/// Defines `flaws`, which lists what is wrong with the page as it is shown.
const FLAWS: &str = r"
    const flaws = () => {
        const found = document.documentElement.scrollWidth > innerWidth ? ['the page is too wide'] : [];
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
            for (const word of walker.currentNode.data.matchAll(/[\w.-]{2,}/g)) {
                const range = new Range();
                range.setStart(walker.currentNode, word.index);
                range.setEnd(walker.currentNode, word.index + word[0].length);
                const tops = [...range.getClientRects()].filter((box) => box.width > 0).map((box) => box.top);
                if (Math.max(...tops) - Math.min(...tops) > 4) found.push(`${word[0]} is broken`);
            }
        }
        for (const parent of all('svg, .marks, .turns, .controls')) {
            const frame = parent.getBoundingClientRect();
            const labels = [...(parent.matches('svg') ? parent.querySelectorAll('text') : parent.children)]
                .map((label) => [label.textContent, label.getBoundingClientRect()])
                .filter(([, box]) => box.width > 0);
            for (const [index, [name, a]] of labels.entries()) {
                const isOutside = a.left < frame.left - 1 || a.right > frame.right + 1;
                if (parent.matches('svg') && isOutside) found.push(`${name} is cut off`);
                for (const [other, b] of labels.slice(0, index)) {
                    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
                    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
                    if (across > 1 && down > a.height / 4) found.push(`${name} collides with ${other}`);
                }
            }
        }
        return found;
    };";

#[test]
#[ignore = "needs Chromium"]
fn the_overview_and_each_rigs_replay_fit() {
    let folder = tempfile::tempdir().unwrap();
    let failing = [
        "built-in/gantry/robotc/random-faults.toml",
        "built-in/gantry/builds/tic-tac-toe.toml",
        "built-in/gantry/large-board.toml",
        "built-in/console/whole-game.toml",
    ];
    run(folder.path(), &[&failing[..], &["--seeds", "2", "--set", "expect.turns=0"]].concat());
    let mut browser = Browser::start();
    for size in SIZES {
        browser.open(&folder.path().join("page.html"), "", size);
        let seen = browser.run(&format!(
            "{FLAWS}
            for (const section of all('.scenario')) section.open = true;
            await until(() => all('.runs').every((box) => box.hasChildNodes()));
            const found = flaws();
            for (const link of all('a.button')) {{
                await follow(link);
                found.push(...flaws());
            }}
            return [all('a.button').length, found];"
        ));
        assert_eq!(seen, json!([failing.len(), []]), "{size:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_of_sweep_and_tune_fit_and_open_with_their_result() {
    let folder = tempfile::tempdir().unwrap();
    let text = "extends = 'built-in/gantry/_base.toml'\nhuman.moves = ['e6', 'f7']\nexpect.scan.time.mean = '< 12 s'";
    write(folder.path(), "s.toml", text);
    let sweep = "sweep s.toml --seeds 3 --vary firmware.set.move_poll=50ms..600ms:50ms \
        --vary firmware.set.x_power=60..100:20 --vary firmware.set.scan=lines,box";
    let mut browser = Browser::start();
    for (line, opening) in
        [(sweep, "The best point that passes is "), ("tune s.toml --runs 300", "On ")]
    {
        let output = command(&folder, &format!("{line} --html page.html"));
        assert!(output.status < 2, "{}", output.err);
        for size in SIZES {
            browser.open(&folder.path().join("page.html"), "", size);
            let seen = browser.run(&format!("{FLAWS} return [text('main p'), flaws()];"));
            assert!(seen[0].as_str().unwrap().starts_with(opening), "{seen}");
            assert_eq!(seen[1], json!([]), "{line} at {size:?}");
        }
    }
}
