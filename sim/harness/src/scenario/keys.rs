//! The keys that every rig has, and how each rig's faults and steps are described.

use super::{faults, steps};
use crate::{
    expect,
    rig::Vocabulary,
    schema::{Field, Form, Keys, Section, keys, of},
};

pub(super) const RIGS: [&str; 2] = ["gantry", "console"];

pub(super) const KEYS: Keys = keys! {
    /// The machine. This is the only key that a scenario must have.
    rig = Form::names(RIGS),
    /// A line for reports.
    about = of::<String>(),
    /// Files to start from, in order; one needs no list. Tables merge, and lists replace.
    extends = Form::path().list(),
    /// The one seed to run (default 1).
    seed = of::<u64>(),
    /// In place of `seed`: so many seeds from 1, or a range such as `"100..200"`.
    seeds = Form::Either(vec![of::<u64>(), of::<String>()]),
    /// The version of this file's format (default 1).
    format = of::<u32>(),
    /// What runs the machine.
    firmware = TABLE,
    /// The machine's build: a `preset`, and changes to it.
    hardware = TABLE,
    /// What is played.
    game = TABLE,
    /// The simulated opponent.
    human = TABLE,
    /// What the referee puts up with.
    referee = TABLE,
    /// Puts a gantry's firmware on a host, a serial line away from a brick with LEGO's firmware.
    link = TABLE,
    /// Trouble on cue, or at random.
    fault = TABLE.list(),
    /// A script, in the human's place. Each step has one action.
    step = TABLE.list(),
    /// What must hold for each seed.
    expect = TABLE,
};

/// Its keys are those of a rig.
const TABLE: Form = Form::Table(Vec::new());

pub(crate) fn sections() -> Vec<Section> {
    vec![
        Section::new("The top level", "See [values and layers](scenarios.md#values-and-layers).")
            .with("", KEYS.fields()),
        Section::new("Any fault", "When a [fault](scenarios.md#faults) strikes, on either rig.")
            .within("", "rig = 'gantry'\nfault.kind = 'hopper-jam'")
            .with("fault", faults::TIMING.fields()),
    ]
}

/// `faults` is the form of the rig's enum of them.
pub(crate) fn fault_section(title: &'static str, rig: &str, faults: &Form) -> Section {
    let about = "A list in place of `kind` or of one of its settings gives \
        [alternatives](scenarios.md#random-faults).";
    let kinds = faults.fields();
    let names = kinds.iter().map(|kind| (kind.name.clone(), kind.about.clone()));
    let kind = vec![Field::new("kind", "What goes wrong.", Form::Names(names.collect()))];
    let own = kinds.into_iter().map(|kind| {
        let example = format!("rig = '{rig}'\nfault.kind = '{}'", kind.name);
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

pub(crate) fn script_section(title: &'static str, rig: &str, known: &Vocabulary) -> Section {
    Section::new(title, "See [scripts](scenarios.md#scripts).")
        .within(rig, "")
        .with("step", steps::fields(known))
        .with("step.expect", expect::of_a_run(known))
        .unlisted("step.expect.")
}
