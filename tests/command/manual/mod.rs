//! The manual against the product. Its commands are a Unix shell's.
#![cfg(unix)]

mod fixtures;
mod page;
mod reader;

use std::fs;

use boardbench_harness::Scenario;
use rayon::prelude::*;

use page::{Page, Step};
use reader::{Need, Reader};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each page has a reader of its own, who takes its steps in order. `BOARDBENCH_PAGE` limits that to
/// the pages with this text in their paths.
fn follow_steps_that_need(need: Need) {
    let (only, mut pages) = (std::env::var("BOARDBENCH_PAGE").unwrap_or_default(), Page::all());
    pages.retain(|page| page.path.to_string_lossy().contains(&only));
    let counts = pages.into_par_iter().with_max_len(1).map(|page| {
        let is_own = |step: &Step| Need::on(&page, step) == need;
        // A window may be opened on a project that the page has started.
        let is_setup = |step: &Step| {
            let starts_project =
                ["boardbench init ", "cd "].iter().any(|start| step.text().starts_with(start));
            need == Need::Display && starts_project && page.steps.iter().any(is_own)
        };
        let steps: Vec<_> =
            page.steps.iter().filter(|step| is_own(step) || is_setup(step)).collect();
        let mut reader = None;
        for step in &steps {
            reader.get_or_insert_with(|| Reader::new(need)).follow(step);
        }
        steps.len()
    });
    assert!(counts.sum::<usize>() > 0 || !only.is_empty());
}

#[test]
fn commands_and_scenarios_work() {
    follow_steps_that_need(Need::Nothing);
}

#[test]
#[cfg(all(feature = "viewer", target_os = "linux"))]
#[ignore = "needs Xvfb, a Vulkan driver and nxt-python"]
fn commands_that_open_the_window_work() {
    follow_steps_that_need(Need::Display);
}

#[test]
#[cfg(all(feature = "viewer", target_os = "linux"))]
#[ignore = "needs Xvfb, a Vulkan driver, avr-gcc and simavr's library"]
fn tutorials_work_from_start_to_end() {
    follow_steps_that_need(Need::Tutorial);
}

#[test]
#[ignore = "takes a minute of real time"]
fn commands_for_a_real_brick_work_on_a_virtual_one() {
    follow_steps_that_need(Need::RealTime);
}

#[test]
#[ignore = "needs Python, avr-gcc, simavr's library and pbrain-figrid"]
fn commands_and_scenarios_with_other_programs_work() {
    follow_steps_that_need(Need::Outside);
}

/// A test cannot wait for these, so it asks that a script has the same command and flags.
#[test]
fn a_script_runs_each_command_of_cargos() {
    let scripts = [".ci/run", "scripts/check-install"]
        .map(|name| fs::read_to_string(format!("{ROOT}/{name}")).unwrap().replace("\\\n", " "));
    for step in Page::all().iter().flat_map(|page| &page.steps) {
        if let Step::Command { line, is_for_figures: false } = step
            && Need::of(step) == Need::Cargo
        {
            let words: Vec<_> = line.split(" # ").next().unwrap().split_whitespace().collect();
            let (command, flags) =
                (words[..2].join(" "), words.iter().filter(|word| word.starts_with('-')));
            let has_it = |known: &str| {
                known.contains(&command) && flags.clone().all(|flag| known.contains(flag))
            };
            assert!(scripts.iter().flat_map(|script| script.lines()).any(has_it), "{line}");
        }
    }
}

#[test]
fn links_lead_somewhere() {
    let mut broken = Vec::new();
    let changelog = Page::read(format!("{ROOT}/CHANGELOG.md").into());
    for page in Page::all().into_iter().chain([changelog]) {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !path.exists()
                || !anchor.is_empty() && !Page::read(path).anchors.contains(&anchor.into())
            {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_metric_is_explained() {
    let manual: String = Page::all().into_iter().map(|page| page.text).collect();
    for rig in ["gantry", "console"] {
        let run =
            Scenario::parse(&format!("rig = '{rig}'\nhardware.preset = 'ideal'")).unwrap().run(1);
        let is_statistic = |name: &str| {
            [".mean", ".p95", ".min", ".max"].iter().any(|suffix| name.ends_with(suffix))
        };
        for (name, _) in run.metrics.iter().filter(|(name, _)| !is_statistic(name)) {
            let name = name.trim_end_matches(".count");
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
