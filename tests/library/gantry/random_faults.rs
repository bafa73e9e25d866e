//! Faults that are left to chance.

use std::collections::BTreeSet;

use boardbench_harness::{EventKind, RunResult};

use super::{error, metric, report, run_keeping_events, scenario};

/// A whole game with faults, most of which do the robot no harm.
fn game(faults: &str, seed: u64) -> RunResult {
    run_keeping_events(&scenario(&format!("fault = [{faults}]")), seed)
}

/// The turn of each occurrence of one kind, and the milliseconds since that turn began.
fn occurrences(run: &RunResult, wanted: &str) -> Vec<(u32, u128)> {
    let (mut latest, mut found) = (None, Vec::new());
    for event in &run.events {
        match &event.kind {
            EventKind::TurnBegan { turn } => latest = Some((*turn, event.time)),
            EventKind::FaultInjected { kind } if kind == wanted => {
                found.extend(latest.map(|(turn, began)| (turn, (event.time - began).as_millis())));
            }
            _ => {}
        }
    }
    found
}

fn times(run: &RunResult, name: &str) -> Vec<f64> {
    let named = run.events.iter().filter(|event| event.kind.name() == name);
    named.map(|event| event.time.seconds()).collect()
}

const LIGHT: &str = "kind = 'ambient-light', level = 2, lasts = '1 ms'";

#[test]
fn it_occurs_in_its_fraction_of_the_turns_and_all_over_its_window() {
    let fault = format!("{{ {LIGHT}, chance = '30 %', after = '1 s', within = '400 ms' }}");
    let runs: Vec<_> = (1..=30).map(|seed| game(&fault, seed)).collect();
    let turns = runs.iter().map(|run| metric(run, "turns")).sum::<f64>();
    let delays: Vec<_> = runs.iter().flat_map(|run| occurrences(run, "ambient-light")).collect();
    let deviation = (turns * 0.3 * 0.7).sqrt();
    assert!((delays.len() as f64 - turns * 0.3).abs() < 3.0 * deviation, "{delays:?} in {turns}");
    let tenths: BTreeSet<_> = delays.iter().map(|(_, delay)| delay / 100).collect();
    assert_eq!(tenths, BTreeSet::from([10, 11, 12, 13]));
    assert_eq!(runs.iter().map(|run| metric(run, "faults")).sum::<f64>(), delays.len() as f64);
    assert!(runs.iter().all(|run| run.warnings.is_empty()));
}

#[test]
fn other_tables_leave_its_draws_alone_and_more_chance_only_adds_occurrences() {
    let light = |faults: String| occurrences(&game(&faults, 2), "ambient-light");
    let alone = light(format!("{{ {LIGHT}, chance = '40 %' }}"));
    let other = "{ kind = 'flat-battery', voltage = '8.5 V', chance = '40 %' }";
    assert_eq!(alone, light(format!("{other}, {{ {LIGHT}, chance = '40 %' }}")));
    let more = light(format!("{{ {LIGHT}, chance = '90 %' }}"));
    assert!(!alone.is_empty() && more.len() > alone.len());
    assert!(alone.iter().all(|occurrence| more.contains(occurrence)));
    let twins = light(format!("{{ {LIGHT}, chance = '100 %' }}, {{ {LIGHT}, chance = '100 %' }}"));
    assert_ne!(twins[0], twins[1]);
}

#[test]
fn each_occurrence_draws_from_each_list() {
    let lists = "kind = ['gear-skip', 'blocked-axis'], axis = ['x', 'y'], lasts = ['1 ms', '3 ms']";
    let runs = (1..=6).map(|seed| game(&format!("{{ {lists}, chance = '100 %' }}"), seed));
    let (mut axes, mut lengths, mut blocks) = (BTreeSet::new(), BTreeSet::new(), 0.0);
    for run in runs {
        let ends = times(&run, "fault-injected").into_iter().zip(times(&run, "fault-cleared"));
        lengths.extend(ends.map(|(start, end)| ((end - start) * 1e3).round() as u8));
        axes.extend(run.events.iter().filter_map(|event| match event.kind {
            EventKind::GearSkipped { axis } => Some(axis.to_string()),
            _ => None,
        }));
        assert_eq!(metric(&run, "faults.gear-skip"), metric(&run, "gear_skips"));
        blocks += metric(&run, "faults.blocked-axis");
    }
    assert_eq!((axes.len(), lengths, blocks > 0.0), (2, BTreeSet::from([1, 3]), true));
}

#[test]
fn with_a_trigger_it_has_one_chance() {
    let fault = format!("{{ {LIGHT}, turn = 2, chance = '50 %' }}");
    let found = (1..=8).map(|seed| occurrences(&game(&fault, seed), "ambient-light"));
    assert_eq!(found.collect::<BTreeSet<_>>(), BTreeSet::from([vec![], vec![(2, 0)]]));
}

#[test]
fn an_empty_hopper_is_filled_when_the_last_of_two_occurrences_ends() {
    let empty = |lasts| format!("{{ kind = 'empty-hopper', turn = 1, lasts = '{lasts}' }}");
    let run = game(&format!("{}, {}", empty("1 s"), empty("60 s")), 1);
    assert_eq!((run.violations[0].kind.to_string(), run.violations[0].turn), ("no-ball".into(), 1));
}

#[test]
fn the_end_of_an_occurrence_that_a_script_cleared_leaves_the_next_alone() {
    let text =
        "fault = [{ kind = 'hopper-jam', lasts = '2 s' }, { kind = 'hopper-jam', at = '1 s' }]
        step = [{ clear = 'hopper-jam' }, { wait = '2.5 s' }]";
    let run = run_keeping_events(&scenario(text), 1);
    assert_eq!(times(&run, "fault-cleared"), [0.0]);
}

#[test]
fn a_scenario_can_prove_that_its_faults_happened() {
    let with = |chance| {
        let fault = format!("fault = [{{ {LIGHT}, chance = '{chance} %' }}]\nseeds = 2");
        report(&format!("{fault}\nexpect.overall.faults.ambient-light = '> 0'"))
    };
    let never = with(0);
    assert!(with(100).passed && !never.passed);
    assert_eq!(never.scenarios[0].expectations[0].measured, 0);
    assert!(!never.runs[0].metrics.iter().any(|(name, _)| name.starts_with("faults.")));
}

#[test]
fn mistakes_are_named() {
    let long = |count| format!("{:?}", vec![1; count]);
    for (fault, cause) in [
        ("kind = 'gear-skip', chance = 5", "fault.1.chance: a percentage with no % is ambiguous"),
        ("kind = 'gear-skip', chance = '101 %'", "from 0 % to 100 %"),
        ("kind = 'gear-skip', axis = []", "fault.1.axis: there is nothing here to draw from"),
        ("kind = 'gear-skip', axis = ['x', 'z']", "fault.1.axis.2"),
        ("kind = 'gear-skip', lasts = ['1 s', '-1 s']", "-1 s is out of range"),
        ("kind = 'gear-skip', chanse = 0.1", "chance"),
        ("kind = 'missing-pin', axis = ['x', 'y'], pin = [0, 5]", "it must be from 1 to 11"),
        (&format!("kind = 'gear-skip', teeth = {}", long(401)), "at most 400 alternatives"),
        (&format!("kind = 'gear-skip', teeth = {0}, axis = {0}", long(101)), "10000 combinations"),
    ] {
        let error = error(&format!("fault = [{{ {fault} }}]"));
        assert!(error.contains(cause), "{error}");
    }
}
