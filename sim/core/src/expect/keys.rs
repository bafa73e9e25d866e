//! Descriptions of the keys of `[expect]`.

use boardbench_config::{Field, Form, Section, of};
use boardbench_hal::Cell;
use boardbench_units::Dimension;

use crate::{
    Comparison, Outcome, RATE_PASSED, ViolationKind,
    metrics::{Scope, Statistic},
    rig::Vocabulary,
};

/// Describes a rig's expectations.
pub fn expect_section(title: &'static str, known: &Vocabulary) -> Section {
    let about =
        "Any metric of the rig is a key too. See [expectations](scenarios.md#expectations).";
    let overall = "What is expected of all the seeds together: any metric, or a `rate`.";
    let fraction = || Comparison::form(Dimension::SHARE);
    let passed =
        "The fraction of seeds on which `[expect]` passed. Stating it lets the others fail.";
    let rate = |what: &str, name: String| {
        Field::new(
            format!("rate.{name}"),
            &format!("The fraction of seeds with this {what}."),
            fraction(),
        )
    };
    let outcomes = known.outcomes.iter().map(|outcome| rate("outcome", outcome.to_string()));
    let violations = known.violations.iter().map(|kind| rate("violation", kind.to_string()));
    Section::new(title, about)
        .within(known.name, "")
        .with("expect", metric_fields(known, Scope::Run))
        .with("expect.overall", metric_fields(known, Scope::Overall))
        .with("expect.overall", outcomes.chain(violations).collect())
        .unlisted("")
        .with("expect", game_fields(known))
        .with("expect", vec![Field::new("overall", overall, Form::Table(Vec::new()))])
        .with("expect.overall", vec![Field::new(RATE_PASSED, passed, fraction())])
}

/// The keys that apply to a single run, which a step's `expect` also accepts.
pub(crate) fn run_fields(known: &Vocabulary) -> Vec<Field> {
    [game_fields(known), metric_fields(known, Scope::Run)].concat()
}

fn game_fields(known: &Vocabulary) -> Vec<Field> {
    let outcomes = of::<Outcome>().among(known.outcomes).list();
    let violations = of::<ViolationKind>().among(known.violations).list();
    let mut fields = vec![
        Field::new(
            "outcome",
            "How the run must end: as any one of these. By default only giving up fails.",
            outcomes,
        ),
        Field::new(
            "violations",
            "Exactly these kinds must happen. By default none may.",
            violations.clone(),
        ),
        Field::new(
            "allow",
            "These kinds may happen or not. One that aborts the run still does.",
            violations,
        ),
        Field::new("moves", "Every move of the game, in order.", of::<Vec<Cell>>()),
        Field::new("reaches", "The moves with which the game must begin.", of::<Vec<Cell>>()),
    ];
    fields.extend(known.turn_fields.iter().map(|&name| {
        let (about, form) = match name {
            "robot" => (
                "The machine's move in that turn.  A robot that opens the game does so in turn 0.",
                of::<Cell>(),
            ),
            "human" => ("The human's move in that turn.", of::<Cell>()),
            _ => ("The cells of that turn's scan, in the order read.", of::<Vec<Cell>>()),
        };
        Field::new(format!("turn.N.{name}"), about, form)
    }));
    fields.extend((known.checks)());
    fields
}

fn metric_fields(known: &Vocabulary, scope: Scope) -> Vec<Field> {
    let mut fields = Vec::new();
    for metric in &known.metrics {
        for (name, dimension, statistic) in metric.statistics(scope) {
            let which = match statistic {
                _ if name == metric.name && scope == Scope::Run => "",
                Statistic::Sum => "This is the sum.",
                Statistic::Mean => "This is the mean.",
                Statistic::P95 => "This is the 95th percentile.",
                Statistic::Min => "This is the lowest.",
                Statistic::Max => "This is the highest.",
                Statistic::Count => "This is the number of samples.",
            };
            let about = format!("{} {which}", metric.about);
            fields.push(Field::new(name, &about, Comparison::form(dimension)));
        }
    }
    fields
}
