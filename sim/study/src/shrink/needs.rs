//! Saying what a failure turned out to need.

use serde_json::Value;

use super::{
    draft::find,
    search::{Length, Search},
    settings,
};
use crate::{numbers::Amount, space::plain_text};

/// How many of each thing the best scenario so far has.
pub(super) fn sizes(search: &Search<'_>) -> [(&'static str, usize); 4] {
    let draft = &search.best.draft;
    [
        ("moves", search.best.moves()),
        ("steps", draft.list("step").len()),
        ("faults", faults(search).len()),
        ("changed settings", settings::changed(search).len()),
    ]
}

/// A phrase for each fault and each setting that is left.
pub(super) fn describe(search: &mut Search<'_>) -> Vec<String> {
    search.stage = "thresholds";
    // After an unfinished search, what is left may simply not have been tried.
    let verb = if search.was_cut_short { "may need" } else { "needs" };
    let (faults, keys) = (faults(search), settings::changed(search));
    let mut needs: Vec<_> =
        keys.iter().map(|key| format!("{verb} {}", setting(search, key))).collect();
    if keys.is_empty() {
        needs.push("needs no changed setting".to_owned());
    }
    needs.extend(faults.iter().map(|table| format!("{verb} the fault {}", fault(table))));
    if faults.is_empty() {
        needs.push("needs no fault".to_owned());
    }
    needs
}

/// The `[[fault]]` tables, and the faults that the script injects.
fn faults(search: &Search<'_>) -> Vec<Value> {
    let draft = &search.best.draft;
    let injected = draft.list("step").into_iter().filter_map(|step| step.get("inject").cloned());
    draft.list("fault").into_iter().chain(injected).collect()
}

fn fault(table: &Value) -> String {
    let kind = plain_text(table.get("kind").unwrap_or(table));
    let settings = table.as_object().into_iter().flatten().filter(|(name, _)| *name != "kind");
    let settings: Vec<_> =
        settings.map(|(name, value)| format!("{name} {}", plain_text(value))).collect();
    if settings.is_empty() { kind } else { format!("{kind} ({})", settings.join(", ")) }
}

fn setting(search: &mut Search<'_>, key: &[String]) -> String {
    let (name, draft) = (key.join("."), search.best.draft.clone());
    let value = draft.get(key).cloned().unwrap_or_default();
    let defaults = search.read(&draft.without(key)).map(|scenario| scenario.rig().settings());
    let Some(default) = defaults.as_ref().and_then(|defaults| find(defaults, key)) else {
        return format!("{name} = {}", plain_text(&value));
    };
    let (own, default_text) = (plain_text(&value), plain_text(default));
    match threshold(search, key, &value, default) {
        Some(limit) => format!("{name} {limit} (it is {own}, and the default is {default_text})"),
        None => format!("{name} = {own} (the default is {default_text})"),
    }
}

/// Bisects the round numbers between a failing value and the default, for the first at which the
/// failure is gone. It assumes that there is one such boundary.
fn threshold(
    search: &mut Search<'_>,
    key: &[String],
    value: &Value,
    default: &Value,
) -> Option<String> {
    let own = plain_text(value);
    let own = Amount::parse(&own)?;
    let (from, to) = (own.number, Amount::parse(&plain_text(default))?.in_unit(own.unit)?);
    let span = Some((to - from).abs()).filter(|span| span.is_normal())?;
    let step = libm::pow(10.0, libm::floor(libm::log10(span / 5.0)));
    let is_whole = default.is_i64();
    let step = if is_whole { step.max(1.0) } else { step }.copysign(to - from);
    let amount = |index: i64| Amount { number: index as f64, unit: own.unit }.times(step);
    // The small margin keeps a value that is itself round from being counted one step off.
    let mut failing = (from / step + 1e-6).floor() as i64;
    let mut passing = (to / step - 1e-6).ceil() as i64;
    while passing.checked_sub(failing)? > 1 {
        let middle = failing + (passing - failing) / 2;
        let value = match own.unit {
            "" if is_whole => Value::from(amount(middle).number as i64),
            "" => Value::from(amount(middle).number),
            _ => Value::from(amount(middle).to_string()),
        };
        let draft = search.best.draft.clone().with(key, value);
        search.read(&draft)?;
        match search.first_failing(vec![draft], Length::Same) {
            Some(_) => failing = middle,
            None if search.was_cut_short => return None,
            None => passing = middle,
        }
    }
    let Amount { number, unit } = amount(passing);
    let (side, number) =
        if from < to { ("under", number.min(to)) } else { ("over", number.max(to)) };
    Some(format!("{side} {}", Amount { number, unit }))
}
