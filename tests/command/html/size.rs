//! The page's limit of 5 MB for 1,000 seeds.

use serde_json::json;

use super::{DESKTOP, browser::Browser, run, write};

const LIMIT: usize = 5_000_000;

#[test]
fn a_thousand_failures_with_long_texts_that_do_not_compress_stay_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let program = "task main() { for (int line = 0; line < 12; line++) { \
        for (int n = 0; n < 300; n++) writeDebugStream(\"%d\", random(30000)); \
        writeDebugStreamLine(\"\"); } }";
    write(folder.path(), "noise.c", program);
    let about = "<long> ".repeat(1000);
    for number in 0..1000 {
        let text = format!(
            "rig = 'brick'\nabout = '{about}'\nseeds = '{number}..{number}'\n\
             firmware.program = 'noise.c'\nexpect.motor.A.angle = 1"
        );
        write(folder.path(), &format!("s{number}.toml"), &text);
    }
    let (page, _) = run(folder.path(), &["."]);
    assert!(page.len() < LIMIT, "{}", page.len());
    assert!(page.contains("To stay small, this page leaves out"));
    assert_eq!(page.matches("▶ Watch seed").count(), 60);
    assert_eq!(page.matches("Open seed").count(), 940);
}

#[test]
#[ignore = "needs Chromium"]
fn each_of_a_thousand_seeds_has_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let text = "rig = 'gantry'\nseeds = 1000\nhardware.preset = 'ideal'\nexpect.turns = '< 12'";
    write(folder.path(), "many.toml", text);
    let (page, results) = run(folder.path(), &["many.toml"]);
    assert!(page.len() < LIMIT && !page.contains("this page leaves out metrics"));
    let mut browser = Browser::start();
    browser.open(&folder.path().join("page.html"), "", DESKTOP);
    let seen = browser.run("
        await until(() => one('.seeds a'));
        const links = all('.seeds a');
        await follow(links.find((link) => link.textContent === '987'));
        const cells = all('.game .stone').map((stone) => stone.dataset.cell);
        return [new Set(links.map((link) => link.href)).size, links[0].className, text('.top .about'), cells];");
    assert_eq!(seen, json!([1000, "failed", "many.toml, seed 987", results["runs"][986]["moves"]]));
}
