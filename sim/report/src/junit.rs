//! JUnit XML: a suite for each scenario, and a case for each seed.

use std::{
    io::Write,
    path::{Component, Path},
    time::Duration,
};

use boardbench_core::RunResult;
use boardbench_harness::{Report, ScenarioResult};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{RepeatCommand, baseline, failure};
use crate::error::Result;

/// Writes the results as JUnit XML.
pub fn junit(out: &mut dyn Write, results: &Report, repeat: &RepeatCommand) -> Result<()> {
    let mut report = quick_junit::Report::new("boardbench");
    for error in &results.errors {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(&error.message);
        report.add_test_suite(suite(&error.scenario, [TestCase::new("load", status)]));
    }
    for name in &results.missing {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(baseline::MISSING);
        report.add_test_suite(suite(name, [TestCase::new("baseline", status)]));
    }
    for (scenario, runs) in results.by_scenario() {
        let seeds = runs.iter().map(|run| seed_case(scenario, run, repeat));
        report
            .add_test_suite(suite(&scenario.scenario, seeds.chain(overall_case(scenario, repeat))));
    }
    Ok(report.serialize(out)?)
}

fn suite(scenario: &str, cases: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(scenario);
    for mut case in cases {
        case.set_classname(class_name(scenario));
        suite.add_test_case(case);
    }
    suite
}

/// Jenkins splits a class name at its last dot, into a package and a class. So dots go between the
/// folders and the file, and nowhere else.
fn class_name(scenario: &str) -> String {
    let parts = Path::new(scenario.strip_suffix(".toml").unwrap_or(scenario)).components();
    let names = parts.filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    let names = names.map(|name| name.as_os_str().to_string_lossy().replace('.', "_"));
    names.collect::<Vec<_>>().join(".")
}

fn seed_case(scenario: &ScenarioResult, run: &RunResult, repeat: &RepeatCommand) -> TestCase {
    let mut status = match (run.passed, scenario.tolerates_failures) {
        (true, _) => TestCaseStatus::success(),
        // The overall case judges the pass rate, so this seed must not fail CI by itself.
        (false, true) => TestCaseStatus::skipped(),
        (false, false) => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if !run.passed {
        status.set_message(boardbench_core::unmet(&run.expectations).join("; "));
        status.set_description(failure::details(run, Some(repeat)).join("\n"));
    }
    let mut case = TestCase::new(format!("seed {}", run.seed), status);
    case.set_time(Duration::from_secs_f64(run.wall_time));
    let findings =
        run.findings.iter().map(|finding| format!("{}: {}", finding.kind, finding.message));
    with_output(case, warnings(&run.warnings).chain(findings).collect())
}

fn warnings(texts: &[String]) -> impl Iterator<Item = String> {
    texts.iter().map(|text| format!("warning: {text}"))
}

/// Adds lines to a case's output. Warnings go there, because JUnit has no element for them.
fn with_output(mut case: TestCase, lines: Vec<String>) -> TestCase {
    if !lines.is_empty() {
        case.set_system_out(lines.join("\n"));
    }
    case
}

fn overall_case(scenario: &ScenarioResult, repeat: &RepeatCommand) -> Option<TestCase> {
    let unmet = boardbench_core::unmet(&scenario.expectations);
    let mut status = TestCaseStatus::success();
    if !unmet.is_empty() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(unmet.join("; "));
        status.set_description(repeat.seeds(&scenario.scenario, scenario.seeds));
    }
    let mut lines: Vec<_> = warnings(&scenario.warnings).chain(baseline::lines(scenario)).collect();
    if !scenario.unjudged.is_empty() {
        status = TestCaseStatus::skipped();
        status.set_message("not judged on one seed");
        lines.extend(scenario.unjudged.iter().map(ToString::to_string));
    }
    (!scenario.expectations.is_empty() || !lines.is_empty())
        .then(|| with_output(TestCase::new("overall", status), lines))
}
