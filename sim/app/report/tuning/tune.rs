//! A tuning in words.

use std::path::Path;

use boardbench_study::{
    Direction, Measurement, RateBasis, Robustness, Standing, TrialStatus, TuneReport, Verdict,
};

use super::{
    document::{Block, Cell, Document, Tone},
    figures::{self, SHARE, amount, difference, figure, headings, passes, short, with_interval},
    troubles,
    tune_charts::{self, doubt_name, finalist_name},
};
use crate::report::counted;

/// Failures that are told, and reasons for turning settings down.
const ACCOUNTS: usize = 3;

/// `file` is where the winner's settings were written.
pub(crate) fn tune(report: &TuneReport, file: Option<&Path>) -> Document {
    let subject = figures::subject(&report.scenario, &report.changes);
    let mut document = Document::new(format!("Tuning of {subject}"));
    document.say(Tone::About, goal(report));
    document.say(Tone::About, effort(report));
    document.warn(&report.warnings);
    document.add(Block::Charts(tune_charts::charts(report)));
    trade_off(&mut document, report);
    confirmation(&mut document, report);
    report.robustness.iter().for_each(|cases| robustness(&mut document, report, cases));
    failures(&mut document, report);

    // Last, where a terminal leaves it in sight.
    document.add(Block::Heading("Result".to_owned()));
    let tone = match report.verdict {
        Verdict::Improved | Verdict::Mended => Tone::Passed,
        _ if report.confirmation.original.passed => Tone::Remark,
        _ => Tone::Failed,
    };
    document.say(tone, verdict(report));
    report.winner().into_iter().for_each(|winner| changes(&mut document, report, winner, file));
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
    format!("The {aim} {metric}, while {rate} of seeds pass{basis}.")
}

fn effort(report: &TuneReport) -> String {
    let (search, all) = (&report.search, report.search.combinations);
    let tried = match search.trials.len() {
        _ if search.exhaustive => format!("all {all}"),
        count if all < 1e9 => format!("{count} of {all}"),
        count => format!("{count} of {all:.0e}"),
    };
    let keys = Vec::from_iter(report.variables.iter().map(|one| short(&one.key))).join(", ");
    format!("Tried {tried} combinations of {keys}; {} runs in all.", report.runs)
}

/// In a sentence or two.
pub(crate) fn verdict(report: &TuneReport) -> String {
    let (metric, fresh) = (&report.metrics[0], &report.confirmation);
    let seeds = counted(fresh.seeds.count() as usize, "fresh seed");
    let rate = amount(report.pass_rate, SHARE);
    let tried = if report.search.exhaustive { "combination" } else { "setting that was tried" };
    let Some(winner) = &fresh.winner else {
        return match report.verdict {
            Verdict::NothingHolds => format!(
                "No {tried} holds on {rate} of seeds, nor does the original. \
                 Allow its known faults under [expect], lower --pass-rate, or vary more."
            ),
            _ => format!("No {tried} beats the original and holds. Keep the settings as they are."),
        };
    };
    let [before, after] = [&fresh.original, winner].map(|one| figure(one, metric).value);
    let share = before.zip(after).filter(|&(before, _)| before != 0.0);
    let share = share.map(|(before, after)| format!(" ({:+.1} %)", (after / before - 1.0) * 100.0));
    let [before, after] =
        [before, after].map(|one| one.map_or("no samples".into(), |one| amount(one, &metric.unit)));
    let change =
        format!("{} goes from {before} to {after}{}", metric.name, share.unwrap_or_default());
    match report.verdict {
        Verdict::Improved => format!("On {seeds}, {change}."),
        Verdict::Mended => {
            format!("On {seeds}, the winner holds and the original does not; {change}.")
        }
        _ => {
            let cause = if winner.passed { "is not clearly better" } else { "does not hold" };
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
        Vec::from_iter([(Tone::About, name.to_owned())].into_iter().chain(all().map(cell)))
    };
    let names = Vec::from_iter((0..table.finalists.len()).map(|n| finalist_name(report, n)));
    let mut rows = vec![headings(["", "original"].into_iter().chain(names.iter().map(|n| &**n)))];
    for variable in &report.variables {
        rows.push(row(short(&variable.key), &|one| match one.values.get(&variable.key) {
            Some(value) => (Tone::Plain, value.clone()),
            None => (Tone::About, variable.original.clone().unwrap_or("as written".into())),
        }));
    }
    rows.push(row(&metric.name, &|one| figures::value(one, metric)));
    rows.push(row("passed", &|one| passes(one, table.seeds.count())));
    rows.push(row("holds", &holds));
    document.add(Block::Table(1, rows));
    troubles::cut_short_note(document, all());

    let refused = report.search.trials.iter().filter(|trial| trial.fate != TrialStatus::Led);
    let mut objections = Vec::from_iter(refused.filter_map(|trial| trial.objection.as_deref()));
    objections.sort_unstable();
    let mut reasons = Vec::from_iter(objections.chunk_by(|a, b| a == b));
    reasons.sort_by_key(|same| std::cmp::Reverse(same.len()));
    for same in reasons.into_iter().take(ACCOUNTS) {
        let count = counted(same.len(), "combination");
        document.say(Tone::About, format!("The search turned down {count} for {}.", same[0]));
    }
}

fn holds(measured: &Measurement) -> Cell {
    if measured.passed { (Tone::Passed, "yes".into()) } else { (Tone::Failed, "no".into()) }
}

fn confirmation(document: &mut Document, report: &TuneReport) {
    let fresh = &report.confirmation;
    let (original, winner) = (&fresh.original, fresh.winner.as_ref());
    document.add(Block::Heading(format!("On fresh seeds {}, with 95 % intervals", fresh.seeds)));
    let name = if report.winner().is_some() { "winner" } else { "best" };
    let columns = if winner.is_some() { 4 } else { 2 };
    let mut rows = vec![headings(["", "original", name, "difference"].into_iter().take(columns))];
    let metrics = report.metrics.iter().map(|metric| {
        (&*metric.name, &*metric.unit, figure(original, metric), winner.map(|w| figure(w, metric)))
    });
    let rate = ("seeds passed", SHARE, original.pass_rate, winner.map(|one| one.pass_rate));
    for (name, unit, before, after) in metrics.chain([rate]) {
        let mut row =
            vec![(Tone::About, name.to_owned()), (Tone::Plain, with_interval(before, unit))];
        let after =
            after.map(|one| [(Tone::Plain, with_interval(one, unit)), difference(one, unit)]);
        row.extend(after.into_iter().flatten());
        rows.push(row);
    }
    document.add(Block::Table(1, rows));
    for (name, measured) in [("original", original)].into_iter().chain(Some(name).zip(winner)) {
        for one in measured.expectations.iter().filter(|one| !one.passed) {
            let (key, wanted, found) = (&one.key, &one.wanted, &one.message);
            document.say(Tone::Remark, format!("The {name} misses {key}: {found}, not {wanted}."));
        }
    }
    let (all, compared) = (fresh.seeds.count() as usize, winner.map(|winner| winner.compared));
    if let Some(compared) = compared.filter(|&compared| compared < all) {
        let seeds = counted(all - compared, "seed");
        document
            .say(Tone::About, format!("Differences leave out {seeds} that only one played out."));
    }
    let least = report.winner().and_then(|winner| winner.pass_rate.interval).map(|[low, _]| low);
    if let Some(least) = least.filter(|&least| least < report.pass_rate) {
        let least = amount((least * 100.0).floor() / 100.0, SHARE);
        document.say(Tone::About, format!(
            "There are too few seeds to tell whether the winner passes as often as asked. They show at least {least}; more --runs show more."
        ));
    }
}

fn robustness(document: &mut Document, report: &TuneReport, doubts: &Robustness) {
    let (metric, seeds) = (&report.metrics[0], doubts.seeds);
    document.add(Block::Heading(format!("If the assumed hardware is off, on seeds {seeds}")));
    let mut rows = vec![headings(["", "", "original", "passed", "winner", "passed"])];
    for case in &doubts.cases {
        let (tone, word) = match case.standing {
            Standing::Holds => (Tone::Passed, "holds"),
            Standing::TooFewSeeds => (Tone::Plain, "too few seeds to tell"),
            Standing::NoGain => (Tone::Remark, "no gain"),
            Standing::Fails => (Tone::Failed, "fails"),
            Standing::BothFail => (Tone::Remark, "both fail"),
            Standing::Doubtful => (Tone::Remark, "doubtful"),
        };
        let mut row = vec![(Tone::Plain, doubt_name(case)), (tone, word.to_owned())];
        for one in [&case.original, &case.winner] {
            row.extend([figures::value(one, metric), passes(one, seeds.count())]);
        }
        rows.push(row);
    }
    document.add(Block::Table(2, rows));
    troubles::cut_short_note(document, doubts.cases.iter().map(|case| &case.winner));
}

/// The winner's come first.
fn failures(document: &mut Document, report: &TuneReport) {
    let fresh = &report.confirmation;
    let cases = report.robustness.iter().flat_map(|doubts| &doubts.cases);
    let finalists = report.trade_off.finalists.iter().enumerate();
    let all = (fresh.winner.iter().map(|winner| ("The search's best".to_owned(), winner)))
        .chain(cases.map(|case| (format!("The winner, with {}", doubt_name(case)), &case.winner)))
        .chain([("The original".to_owned(), &fresh.original)])
        .chain(finalists.map(|(n, one)| (format!("Finalist {}", finalist_name(report, n)), one)));
    troubles::accounts(document, (&report.scenario, &report.changes), all, ACCOUNTS);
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

    let cases = || report.robustness.iter().flat_map(|doubts| &doubts.cases);
    let mut weak = Vec::new();
    for (standing, words) in [
        (Standing::Fails, "It fails"),
        (Standing::BothFail, "It fails, like the original,"),
        (Standing::Doubtful, "It is doubtful, on too few seeds to tell,"),
        (Standing::NoGain, "It gains nothing"),
    ] {
        let names =
            Vec::from_iter(cases().filter(|case| case.standing == standing).map(doubt_name));
        weak.extend((!names.is_empty()).then(|| format!("{words} with {}.", names.join("; "))));
    }
    weak.iter().for_each(|text| document.say(Tone::Remark, text));
    let unsure = cases().filter(|case| case.standing == Standing::TooFewSeeds).count();
    if let Some(checks) = report.robustness.as_ref().filter(|_| unsure > 0) {
        let (seeds, all) = (checks.seeds.count(), checks.cases.len());
        let remedy = match checks.seeds_needed.filter(|&needed| needed > seeds) {
            Some(needed) => {
                format!(" It takes at least {needed} each, or --runs {}.", checks.runs_for(needed))
            }
            None => " More --runs give more.".to_owned(),
        };
        document.say(Tone::Remark, format!(
            "With {} each, there are too few seeds to tell whether it holds in {unsure} of the {all} hardware variations.{remedy}",
            counted(seeds as usize, "seed")
        ));
    } else if weak.is_empty() && cases().next().is_some() {
        document.say(Tone::Plain, "It holds with each assumed hardware figure off.");
    }

    for change in &report.lines {
        document.say(Tone::Plain, format!("Change {}:{}", change.file, change.line));
        let (before, after) = (change.before.trim(), change.after.trim());
        document.add(Block::Code(vec![format!("- {before}"), format!("+ {after}")]));
    }
    for key in &report.keys_without_line {
        document.say(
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
