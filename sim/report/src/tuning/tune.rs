//! The report of `tune`.

use std::path::Path;

use boardbench_study::{
    Direction, Measurement, RateBasis, Robustness, Standing, TrialStatus, TuneReport, Verdict,
};

use super::{
    document::{Block, Cell, Charts, Document, Tone},
    failed_seeds,
    format::{
        self, SHARE, amount, difference, estimate, headings, metric_label, passes, short,
        with_interval,
    },
    tune_charts::{self, case_name, finalist_name},
};
use crate::counted;

/// How many failures, and how many reasons for rejecting settings, are listed.
const DETAILS_MAX: usize = 3;

/// Builds the report. `file` is where the winner's settings were written.
pub fn tune(report: &TuneReport, file: Option<&Path>) -> Document {
    let subject = format::subject(&report.scenario, &report.changes);
    let mut document = Document::new(format!("Tuning of {subject}"));
    document.paragraph(Tone::About, goal(report));
    document.paragraph(Tone::About, effort(report));
    document.warn(&report.warnings);
    document.add(Block::Charts(Charts::new(|width| tune_charts::charts(report, width))));
    trade_off(&mut document, report);
    confirmation(&mut document, report);
    if let Some(cases) = &report.robustness {
        robustness(&mut document, report, cases);
    }
    failures(&mut document, report);

    document.begin_result();
    let tone = match report.verdict {
        Verdict::Improved | Verdict::Fixed => Tone::Passed,
        _ if report.confirmation.original.passed => Tone::Remark,
        _ => Tone::Failed,
    };
    document.paragraph(tone, verdict(report));
    if let Some(winner) = report.winner() {
        changes(&mut document, report, winner, file);
    }
    document
}

fn goal(report: &TuneReport) -> String {
    let aim = if report.direction == Direction::Minimise { "least" } else { "most" };
    let basis = match report.pass_rate_basis {
        RateBasis::Scenario => " (the scenario's rate.passed)",
        RateBasis::Original => " (the original does not reach 95 %; --pass-rate sets another)",
        RateBasis::Given | RateBasis::Default => "",
    };
    let (metric, rate) = (&report.metrics[0].name, amount(report.pass_rate, SHARE));
    format!("The goal is the {aim} {metric}, while {rate} of seeds pass{basis}.")
}

fn effort(report: &TuneReport) -> String {
    let (search, all) = (&report.search, report.search.combinations);
    let tried = match search.trials.len() {
        _ if search.exhaustive => format!("all {all}"),
        count if all < 1e9 => format!("{count} of {all}"),
        count => format!("{count} of {all:.0e}"),
    };
    let keys =
        report.variables.iter().map(|variable| short(&variable.key)).collect::<Vec<_>>().join(", ");
    format!("Tried {tried} combinations of {keys}; {} runs in all.", report.runs)
}

/// States the result in a sentence or two.
pub fn verdict(report: &TuneReport) -> String {
    let (metric, fresh) = (&report.metrics[0], &report.confirmation);
    let seeds = counted(fresh.seeds.count() as usize, "fresh seed");
    let rate = amount(report.pass_rate, SHARE);
    let tried = if report.search.exhaustive { "combination" } else { "setting that was tried" };
    let Some(winner) = &fresh.winner else {
        return match report.verdict {
            Verdict::NothingHolds => format!(
                "No {tried} passes on {rate} of seeds, nor does the original. \
                 Allow its known faults under [expect], lower --pass-rate, or vary more."
            ),
            _ => {
                format!("No {tried} beats the original and passes. Keep the settings as they are.")
            }
        };
    };
    let [before, after] =
        [&fresh.original, winner].map(|measured| estimate(measured, metric).value);
    let percentage = before.zip(after).filter(|&(before, _)| before != 0.0);
    let percentage =
        percentage.map(|(before, after)| format!(" ({:+.1} %)", (after / before - 1.0) * 100.0));
    let [before, after] = [before, after]
        .map(|value| value.map_or("no samples".into(), |value| amount(value, &metric.unit)));
    let change = format!(
        "{} goes from {before} to {after}{}",
        metric_label(metric),
        percentage.unwrap_or_default()
    );
    match report.verdict {
        Verdict::Improved => format!("On {seeds}, {change}."),
        Verdict::Fixed => {
            format!("On {seeds}, the winner passes and the original does not; {change}.")
        }
        _ => {
            let cause = if winner.passed { "is not clearly better" } else { "does not pass" };
            format!(
                "Nothing is shown to beat the original: on {seeds}, the search's best {cause}. \
                 More --runs may settle it."
            )
        }
    }
}

fn trade_off(document: &mut Document, report: &TuneReport) {
    let (metric, table) = (&report.metrics[0], &report.trade_off);
    document
        .add(Block::Heading(format!("{} against failures, on seeds {}", metric.name, table.seeds)));
    let all = || [&table.original].into_iter().chain(&table.finalists);
    let row = |name: &str, cell: &dyn Fn(&Measurement) -> Cell| {
        [(Tone::About, name.to_owned())].into_iter().chain(all().map(cell)).collect::<Vec<_>>()
    };
    let names: Vec<_> = (0..table.finalists.len()).map(|n| finalist_name(report, n)).collect();
    let mut rows = vec![headings(["", "original"].into_iter().chain(names.iter().map(|n| &**n)))];
    for variable in &report.variables {
        rows.push(row(
            short(&variable.key),
            &|measured| match measured.values.get(&variable.key) {
                Some(value) => (Tone::Plain, value.clone()),
                None => (Tone::About, variable.original.clone().unwrap_or("as written".into())),
            },
        ));
    }
    rows.push(row(&metric_label(metric), &|measured| format::value(measured, metric)));
    rows.push(row("passed", &|measured| passes(measured, table.seeds.count())));
    rows.push(row("verdict", &pass_or_fail));
    document.add(Block::Table(1, rows));
    failed_seeds::cut_short_note(document, all());

    let refused = report.search.trials.iter().filter(|trial| trial.status != TrialStatus::Led);
    let mut objections: Vec<_> = refused.filter_map(|trial| trial.objection.as_deref()).collect();
    objections.sort_unstable();
    let mut reasons: Vec<_> = objections.chunk_by(|a, b| a == b).collect();
    reasons.sort_by_key(|same| std::cmp::Reverse(same.len()));
    for same in reasons.into_iter().take(DETAILS_MAX) {
        let count = counted(same.len(), "combination");
        document.paragraph(Tone::About, format!("The search turned down {count} for {}.", same[0]));
    }
}

fn pass_or_fail(measured: &Measurement) -> Cell {
    if measured.passed { (Tone::Passed, "pass".into()) } else { (Tone::Failed, "fail".into()) }
}

fn confirmation(document: &mut Document, report: &TuneReport) {
    let fresh = &report.confirmation;
    let (original, winner) = (&fresh.original, fresh.winner.as_ref());
    document.add(Block::Heading(format!("On fresh seeds {}, with 95 % intervals", fresh.seeds)));
    let name = if report.winner().is_some() { "winner" } else { "best" };
    let columns = if winner.is_some() { 4 } else { 2 };
    let mut rows = vec![headings(["", "original", name, "difference"].into_iter().take(columns))];
    let metrics = report.metrics.iter().map(|metric| {
        (
            metric_label(metric),
            &*metric.unit,
            estimate(original, metric),
            winner.map(|w| estimate(w, metric)),
        )
    });
    let rate = (
        "seeds passed".to_owned(),
        SHARE,
        original.pass_rate,
        winner.map(|winner| winner.pass_rate),
    );
    for (name, unit, before, after) in metrics.chain([rate]) {
        let mut row = vec![(Tone::About, name), (Tone::Plain, with_interval(before, unit))];
        let after =
            after.map(|after| [(Tone::Plain, with_interval(after, unit)), difference(after, unit)]);
        row.extend(after.into_iter().flatten());
        rows.push(row);
    }
    document.add(Block::Table(1, rows));
    for (name, measured) in [("original", original)].into_iter().chain(Some(name).zip(winner)) {
        for expectation in measured.expectations.iter().filter(|expectation| !expectation.passed) {
            let (key, wanted, found) =
                (&expectation.key, &expectation.wanted, &expectation.message);
            document.paragraph(
                Tone::Remark,
                format!("The {name} misses {key}: {found}, not {wanted}."),
            );
        }
    }
    let (all, compared) = (fresh.seeds.count() as usize, winner.map(|winner| winner.compared));
    if let Some(compared) = compared.filter(|&compared| compared < all) {
        let seeds = counted(all - compared, "seed");
        document.paragraph(
            Tone::About,
            format!("Differences leave out {seeds} that only one played out."),
        );
    }
    let least = report.winner().and_then(|winner| winner.pass_rate.interval).map(|[low, _]| low);
    if let Some(least) = least.filter(|&least| least < report.pass_rate) {
        let least = amount((least * 100.0).floor() / 100.0, SHARE);
        document.paragraph(Tone::About, format!(
            "There are too few seeds to tell whether the winner passes as often as asked. They show at least {least}; more --runs show more."
        ));
    }
}

fn robustness(document: &mut Document, report: &TuneReport, sensitivity: &Robustness) {
    let (metric, seeds) = (&report.metrics[0], sensitivity.seeds);
    document.add(Block::Heading(format!("If the assumed hardware is off, on seeds {seeds}")));
    let mut rows = vec![headings(["", "", "original", "passed", "winner", "passed"])];
    for case in &sensitivity.cases {
        let (tone, word) = match case.standing {
            Standing::Holds => (Tone::Passed, "passes"),
            Standing::TooFewSeeds => (Tone::Plain, "too few seeds to tell"),
            Standing::NoGain => (Tone::Remark, "no gain"),
            Standing::Fails => (Tone::Failed, "fails"),
            Standing::BothFail => (Tone::Remark, "both fail"),
            Standing::Doubtful => (Tone::Remark, "doubtful"),
        };
        let mut row = vec![(Tone::Plain, case_name(case)), (tone, word.to_owned())];
        for measured in [&case.original, &case.winner] {
            row.extend([format::value(measured, metric), passes(measured, seeds.count())]);
        }
        rows.push(row);
    }
    document.add(Block::Table(2, rows));
    failed_seeds::cut_short_note(document, sensitivity.cases.iter().map(|case| &case.winner));
}

/// Lists the failed seeds, starting with the winner's.
fn failures(document: &mut Document, report: &TuneReport) {
    let fresh = &report.confirmation;
    let cases = report.robustness.iter().flat_map(|sensitivity| &sensitivity.cases);
    let finalists = report.trade_off.finalists.iter().enumerate();
    let all = (fresh.winner.iter().map(|winner| ("The search's best".to_owned(), winner)))
        .chain(cases.map(|case| (format!("The winner, with {}", case_name(case)), &case.winner)))
        .chain([("The original".to_owned(), &fresh.original)])
        .chain(
            finalists
                .map(|(n, finalist)| (format!("Finalist {}", finalist_name(report, n)), finalist)),
        );
    failed_seeds::add_details(document, (&report.scenario, &report.changes), all, DETAILS_MAX);
}

fn changes(
    document: &mut Document,
    report: &TuneReport,
    winner: &Measurement,
    file: Option<&Path>,
) {
    let rows = report.variables.iter().filter_map(|variable| {
        let before = variable.original.clone().unwrap_or_default();
        let after = winner.values.get(&variable.key)?.clone();
        Some([variable.key.clone(), before, after].map(|text| (Tone::Plain, text)).to_vec())
    });
    document.add(Block::Table(1, [headings(["", "from", "to"])].into_iter().chain(rows).collect()));

    let cases = || report.robustness.iter().flat_map(|sensitivity| &sensitivity.cases);
    let mut weak = Vec::new();
    for (standing, words) in [
        (Standing::Fails, "It fails"),
        (Standing::BothFail, "It fails, like the original,"),
        (Standing::Doubtful, "It is doubtful, on too few seeds to tell,"),
        (Standing::NoGain, "It gains nothing"),
    ] {
        let names: Vec<_> =
            cases().filter(|case| case.standing == standing).map(case_name).collect();
        weak.extend((!names.is_empty()).then(|| format!("{words} with {}.", names.join("; "))));
    }
    for text in &weak {
        document.paragraph(Tone::Remark, text);
    }
    let unsure = cases().filter(|case| case.standing == Standing::TooFewSeeds).count();
    if let Some(checks) = report.robustness.as_ref().filter(|_| unsure > 0) {
        let (seeds, all) = (checks.seeds.count(), checks.cases.len());
        let remedy = match checks.seeds_needed.filter(|&needed| needed > seeds) {
            Some(needed) => {
                format!(" It takes at least {needed} each, or --runs {}.", checks.runs_for(needed))
            }
            None => " More --runs give more.".to_owned(),
        };
        document.paragraph(Tone::Remark, format!(
            "With {} each, there are too few seeds to tell whether it passes in {unsure} of the {all} hardware variations.{remedy}",
            counted(seeds as usize, "seed")
        ));
    } else if weak.is_empty() && cases().next().is_some() {
        document.paragraph(Tone::Plain, "It passes with each assumed hardware figure off.");
    }

    for change in &report.lines {
        document.paragraph(Tone::Plain, format!("Change {}:{}", change.file, change.line));
        let (before, after) = (change.before.trim(), change.after.trim());
        document.add(Block::Code(vec![format!("- {before}"), format!("+ {after}")]));
    }
    for key in &report.keys_without_line {
        document.paragraph(
            Tone::Plain,
            format!("{key} belongs to the scenario, not to a line of the program."),
        );
    }
    if let Some(file) = file {
        let files = [report.scenario.clone(), file.display().to_string()];
        let [scenario, own] = files.map(serde_json::Value::from);
        document.wrote(file, format!("[{scenario}, {own}]"));
    }
}
