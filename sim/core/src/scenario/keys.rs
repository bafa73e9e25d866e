//! The keys that every rig has, and how each rig's faults and steps are described.

use boardbench_config::{FORMAT, Field, Form, Keys, Node, ScenarioError, Section, keys, of};

use super::{faults, steps};
use crate::{RigKind, Seeds, expect, rig::Vocabulary};

pub(super) const KEYS: Keys = keys! {
/// A one-line description, for reports.
    about = of::<String>(),
    /// The files to start from, in order. A single file needs no list. Tables merge, and lists
    /// replace.
    extends = Form::path().list(),
    /// The one seed to run.
    seed = of::<u64>() => Seeds::DEFAULT_SEED,
    /// In place of `seed`: a number of seeds starting from 1, or a range such as `"100..200"`.
    seeds = Form::Either(vec![of::<u64>(), of::<String>()]),
    /// The version of this file's format.
    format = of::<u32>() => FORMAT,
    /// What runs the machine.
    firmware = TABLE,
    /// The machine's build: a `preset`, and changes to it.
    hardware = TABLE,
    /// What is played.
    game = TABLE,
    /// The simulated opponent.
    human = TABLE,
    /// The limits that the referee enforces.
    referee = TABLE,

    /// Faults to inject, at a given moment or at random.
    fault = TABLE.list(),
    /// A script, in the human's place. Each step has one action.
    step = TABLE.list(),
    /// What is expected of each seed.
    expect = TABLE,
};

/// A table whose keys each rig describes for itself.
const TABLE: Form = Form::Table(Vec::new());

/// Checks the top-level keys, and finds the rig that `rig` names.
pub(super) fn choose_rig<'a>(
    root: &Node,
    rigs: &'a [RigKind],
) -> Result<&'a RigKind, ScenarioError> {
    let own_tables = rigs.iter().flat_map(|rig| rig.tables.names());
    root.only(&["rig"].into_iter().chain(KEYS.names()).chain(own_tables).collect::<Vec<_>>())?;
    let names: Vec<_> = rigs.iter().map(RigKind::name).collect();
    let Some(node) = root.get("rig") else {
        let names = names.join("\" or \"");
        return Err(
            root.error(format!("the key `rig` is missing; start the file with rig = \"{names}\""))
        );
    };
    let name = node.one_of("rig", &names)?;
    let chosen = rigs.iter().find(|rig| rig.name() == name).expect("it is one of them");
    for other in rigs {
        let mut foreign = other.tables.names();
        foreign.retain(|table| !chosen.tables.names().contains(table));
        root.refuse(
            &foreign,
            &format!("this table is for a {}, and the rig is a {name}", other.name()),
        )?;
    }
    Ok(chosen)
}

/// Describes every key of every rig.
pub(super) fn sections(rigs: &[RigKind]) -> Vec<Section> {
    let about = "The machine. This is the only key that a scenario must have.";
    let mut top = vec![Field::new("rig", about, Form::names(rigs.iter().map(RigKind::name)))];
    top.extend(KEYS.fields());
    top.extend(rigs.iter().flat_map(|rig| rig.tables.fields()));
    let any_fault = rigs
        .iter()
        .map(|rig| (rig.vocabulary)())
        .find_map(|known| Some(fault_example(known.name, known.faults.first()?)));
    let common = [
        Section::new("The top level", "See [values and layers](scenarios.md#values-and-layers).")
            .with("", top),
        Section::new("Any fault", "When a [fault](scenarios.md#faults) occurs, on any rig.")
            .within("", &any_fault.unwrap_or_default())
            .with("fault", faults::TIMING.fields()),
    ];
    common.into_iter().chain(rigs.iter().flat_map(|rig| (rig.sections)())).collect()
}

fn fault_example(rig: &str, kind: &str) -> String {
    format!("rig = '{rig}'\nfault.kind = '{kind}'")
}

/// Describes a rig's faults. `faults` is the form of the rig's enum of them.
pub fn fault_section(title: &'static str, known: &Vocabulary, faults: &Form) -> Section {
    let rig = known.name;
    let about = "A list in place of `kind` or of one of its settings gives \
        [alternatives](scenarios.md#random-faults).";
    let kinds = faults.fields();
    let names = kinds.iter().map(|kind| (kind.name.clone(), kind.about.clone()));
    let kind = vec![Field::new("kind", "What goes wrong.", Form::Names(names.collect()))];
    let own = kinds.into_iter().map(|kind| {
        let example = fault_example(rig, &kind.name);
        (kind.name, example, kind.form.fields())
    });
    let mut section = Section::new(title, about);
    for (scope, example, fields) in [(rig.to_owned(), String::new(), kind)].into_iter().chain(own) {
        section = section
            .within(&scope, &example)
            .with("fault", fields.clone())
            .with("step.inject", fields);
    }
    section.unlisted("step.").taking_lists("fault.")
}

/// Describes the steps of a rig's scripts.
pub fn script_section(title: &'static str, known: &Vocabulary) -> Section {
    Section::new(title, "See [scripts](scenarios.md#scripts).")
        .within(known.name, "")
        .with("step", steps::fields(known))
        .with("step.expect", expect::run_fields(known))
        .unlisted("step.expect.")
}
