//! The manual against the product.

use std::fs;

use boardbench_harness::{Scenario, Suite};
use serde_json::Value;

fn pages() -> String {
    let root = env!("CARGO_MANIFEST_DIR");
    let docs = fs::read_dir(format!("{root}/docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([format!("{root}/README.md").into()])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn every_whole_scenario_in_it_passes() {
    let (pages, mut suite) = (pages(), Suite::new());
    let blocks = pages.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    for block in blocks.filter(|block| {
        block.starts_with("rig") && !block.contains("robot.c") && !block.contains(".vcd")
    }) {
        suite.add(Scenario::parse(block).unwrap_or_else(|error| panic!("{error}\n{block}")));
    }
    let report = suite.run(|_| {});
    assert!(report.scenarios.len() >= 3);
    let failed = Vec::from_iter(
        report.runs.iter().flat_map(|run| &run.expectations).filter(|one| !one.passed),
    );
    assert!(report.passed, "{failed:?}");
}

fn keys(settings: &Value, found: &mut Vec<String>) {
    for (key, value) in settings.as_object().into_iter().flatten() {
        if value.is_object() { keys(value, found) } else { found.push(key.clone()) }
    }
}

#[test]
fn every_setting_and_metric_is_in_it() {
    for (rig, program) in [("gantry", "classic"), ("gantry", "fast"), ("console", "classic")] {
        let scenario = Scenario::parse(&format!(
            "rig = '{rig}'\nhardware.preset = 'ideal'\nfirmware.program = '{program}'"
        ));
        assert_eq!(missing(&scenario.unwrap()), [""; 0]);
    }
}

fn missing(scenario: &Scenario) -> Vec<String> {
    let mut names = Vec::new();
    keys(&scenario.settings(), &mut names);
    let run = scenario.run(1);
    let is_statistic =
        |name: &str| [".mean", ".p95", ".min", ".max"].iter().any(|suffix| name.ends_with(suffix));
    let metrics = run.metrics.iter().map(|(name, _)| name).filter(|name| !is_statistic(name));
    names.extend(metrics.map(|name| name.trim_end_matches(".count").to_owned()));

    let pages = pages();
    names.retain(|name| {
        !pages.contains(&format!("`{name}`")) && !pages.contains(&format!(".{name}`"))
    });
    names
}
