//! A suite split over shards, against the same suite whole.

use boardbench_harness::{Loader, Report, Suite};

fn run(shard: Option<String>) -> Report {
    let mut suite = Suite::new();
    for (name, text) in [
        ("one", "seed = 9"),
        ("many", "seeds = '11..17'"),
        // Any two of the four seeds would pass.
        ("overall", "seeds = 4\nexpect.overall.drops = '<= 2'"),
        ("another", "seed = 9"),
    ] {
        let text = format!("rig = 'gantry'\nhardware.preset = 'ideal'\nhuman.moves = []\n{text}");
        suite.add(Loader::new().parse(name, &text).unwrap());
    }
    if let Some(shard) = shard {
        suite.use_shard(shard.parse().unwrap());
    }
    suite.run(|_| {})
}

fn runs<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Vec<(&'a str, u64, &'a str)> {
    let runs = reports.into_iter().flat_map(|report| &report.runs);
    let mut runs: Vec<_> = runs.map(|run| (&*run.scenario, run.seed, &*run.digest)).collect();
    runs.sort();
    runs
}

#[test]
fn the_shards_make_each_run_once_and_fail_what_the_whole_fails() {
    let whole = run(None);
    assert!(!whole.passed && whole.runs.len() == 13);
    for count in [1, 2, 3, 20] {
        let shards: Vec<_> = (1..=count).map(|k| run(Some(format!("{k}/{count}")))).collect();
        assert_eq!(runs(&shards), runs([&whole]));
        assert_eq!(shards.iter().filter(|shard| !shard.passed).count(), 1);
    }
}

#[test]
fn they_get_about_as_many_runs_each() {
    assert_eq!(["1/3", "2/3", "3/3"].map(|shard| run(Some(shard.into())).runs.len()), [5, 4, 4]);
}
