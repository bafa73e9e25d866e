//! Following links to runs, and watching them.

use serde_json::{Value, json};

use super::{DESKTOP, MARKUP, browser::Browser, marked_up, run, unlucky, write};

fn open(folder: &tempfile::TempDir, fragment: &str) -> Browser {
    let mut browser = Browser::start();
    browser.open(&folder.path().join("page.html"), fragment, DESKTOP);
    browser
}

fn clock(violation: &Value) -> String {
    let nanos = (violation["time"].as_f64().unwrap() * 1e9).round();
    format!("{:.3} s", (nanos / 1e6).ceil() / 1e3)
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_opens_a_failure_at_its_cause_and_it_plays_up_to_there() {
    let folder = tempfile::tempdir().unwrap();
    let (_, results) = unlucky(folder.path());
    let runs = results["runs"].as_array().unwrap();
    let jammed = runs.iter().find(|run| run["violations"][0]["kind"] == "no-ball").unwrap();
    let violation = &jammed["violations"][0];
    let mut browser = open(&folder, "");
    let seen = browser.run(
        "
        const row = all('.kind').find((row) => row.querySelector('b').textContent === 'no-ball');
        await follow(row.querySelector('.button'));
        const pictures = () => all('canvas').map((canvas) => canvas.toDataURL());
        const [opening, atFailure] = [text('.clock'), pictures()];
        const current = text('.events [aria-current] :last-child');

        slide(one('.timeline input'), 0);
        const atStart = pictures();
        one('.play').click();
        await until(() => pictures()[0] !== atStart[0]);
        const button = text('.play');
        one('select').value = '64';
        await until(() => text('.play') !== button);
        const stopped = [text('.clock'), String(pictures()) === String(atFailure)];

        const earlier = all('.cause p').find((line) => line.textContent.includes('hopper-jam'));
        earlier.querySelector('button').click();
        await until(() => location.hash.endsWith(`&t=${parseFloat(text('.clock'))}`));
        return {
            opening, current, button, stopped, seed: new URLSearchParams(location.hash).get('seed'),
            differ: atStart.map((picture, index) => picture !== atFailure[index]),
            fault: text('.events [aria-current] :last-child'),
        };",
    );
    let wanted = json!({
        "opening": clock(violation),
        "current": format!("✗ no-ball: {}", violation["message"].as_str().unwrap()),
        "button": "Pause",
        "stopped": [clock(violation), true],
        "seed": jammed["seed"].to_string(),
        "differ": [true, true, true],
        "fault": "▲ fault-injected: hopper-jam",
    });
    assert_eq!(seen, wanted);

    // The address now names that moment, and shows the same to whoever opens it.
    let state = "await until(() => one('canvas') && one('canvas').width !== 300);
        return [location.hash, text('.clock'), one('canvas').toDataURL()];";
    let shared = browser.run(state);
    browser.open(&folder.path().join("page.html"), shared[0].as_str().unwrap(), DESKTOP);
    assert!(browser.run(state) == shared);
}

#[test]
#[ignore = "needs Chromium"]
fn source_lines_events_and_names_stay_text_and_the_calls_lead_to_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    marked_up(folder.path());
    let seen = open(&folder, "").run("
        const overview = [text('.kind code'), text('.scenario > .about')];
        await follow(all('a.button')[0]);
        const gantry = [text('.top .about'), text('.cause b')];
        await follow(all('a.button')[1]);
        const calls = all('.calls button').map((call) => call.textContent.trim());
        const line = text('.source [aria-current]');
        all('.calls button')[1].click();
        const caller = text('.source [aria-current]');
        const printed = all('.events .row').find((row) => row.textContent.includes('print'));
        all('.events .row').find((row) => row.textContent.includes('motor A power 50')).click();
        return {
            overview, gantry, calls, line, caller, printed: printed.textContent,
            command: text('.source [aria-current]'), images: all('img').length, title: document.title,
        };");
    let code = format!("count = 6 / among; // {MARKUP}");
    assert_eq!(seen["overview"], json!([code, MARKUP]));
    assert_eq!(seen["gantry"][0], "z&lt; #1.toml, seed 1");
    assert!(
        [&seen["gantry"][1], &seen["printed"]]
            .iter()
            .all(|text| text.as_str().unwrap().contains(MARKUP))
    );
    assert_eq!(seen["calls"], json!(["noticed at b.c:3 in share", "called from b.c:11 in main"]));
    assert_eq!(seen["line"], format!("3  {code}"));
    assert_eq!([&seen["caller"], &seen["command"]], ["11  share(0);", "7  motor[motorA] = 50;"]);
    assert_eq!(seen["images"], 0);
    assert_eq!(seen["title"], "FAIL: aborted (firmware-fault): b.toml, seed 1");
}

#[test]
#[ignore = "needs Chromium"]
fn a_replay_opens_at_the_violation_that_is_not_allowed_or_where_an_expectation_was_settled() {
    let folder = tempfile::tempdir().unwrap();
    let base = "rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = ['e6', 'f7', 'a1']\n";
    let jam = "fault = [{ kind = 'hopper-jam', turn = 3 }]\n";
    write(
        folder.path(),
        "a.toml",
        &format!("{base}{jam}expect = {{ allow = ['no-ball'], turn.1.robot = 'j10' }}"),
    );
    let (_, results) = run(folder.path(), &["a.toml"]);
    let seen = open(&folder, "").run(
        "
        const kind = text('.kind b');
        await follow(one('a.button'));
        return [kind, text('.caption'), text('.cause b')];",
    );
    let played = results["runs"][0]["turns"][0]["robot"].as_str().unwrap();
    let cause = format!("turn.1.robot: expected j10, measured {played}");
    assert_eq!(seen, json!(["turn.1.robot", format!("Turn 1: the robot played {played}"), cause]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_slider_steps_through_a_game_on_any_board() {
    let folder = tempfile::tempdir().unwrap();
    let text = "rig = 'gantry'\nhardware = { preset = 'ideal', board.size = '9x6' }\n\
        firmware = { program = 'fast' }\nhuman.moves = ['i1', 'b6']";
    write(folder.path(), "oblong.toml", text);
    let (_, results) = run(folder.path(), &["oblong.toml", "built-in/console/pass.toml"]);
    let seen = open(&folder, "").run("
        const show = async (section) => {
            section.open = true;
            await follow(await until(() => section.querySelector('.seeds a')));
        };
        const cells = (stones) => stones.map((stone) => stone.dataset.cell);
        await show(all('.scenario')[0]);
        const [squares, whole] = [all('.game .cell').length, cells(all('.game .stone'))];
        slide(one('.game input'), 2);
        const gantry = [cells(all('.game .stone')), all('.game .ring').length, one('.path').points.length];
        await show(all('.scenario')[1]);
        const reds = all('.game .stone').filter((stone) => stone.getAttribute('fill') === '#dc2b26');
        return { squares, whole, gantry, reds: cells(reds).sort(), dots: all('.matrix .dot').length };");
    let game = &results["runs"][0];
    let wanted = json!({
        "squares": 54,
        "whole": game["moves"],
        "gantry": [[game["moves"][0], "i1"], 1, game["turns"][0]["scan"].as_array().unwrap().len()],
        "reds": ["a1", "d4", "d5", "e4", "e5", "f5"],
        "dots": 64,
    });
    assert_eq!(seen, wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_to_a_run_that_is_not_there_says_so() {
    let folder = tempfile::tempdir().unwrap();
    marked_up(folder.path());
    let mut browser = Browser::start();
    for link in ["#scenario=b.toml&seed=2", "#scenario=c.toml&seed=1", "#scenario=b.toml&seed=x"] {
        browser.open(&folder.path().join("page.html"), link, DESKTOP);
        let seen = browser.run("return (await until(() => one('#run p'))).textContent;");
        assert_eq!(seen, "The link names a run that is not on this page. Go to the overview.");
    }
}
