//! The variables of a study, and the changes to the scenario that select one combination of values.

use boardbench_config::ScenarioError;
use boardbench_core::Scenario;
use indexmap::IndexMap;
use serde_json::Value;

use crate::{limits, program_text::ProgramText, variable::Variable};

/// The index of each variable's value. `None` leaves that variable unchanged.
pub(super) type Point = Vec<Option<usize>>;

pub(super) struct Space {
    pub variables: Vec<Variable>,
    /// The number of patches that the scenario already has. Ours are numbered after them.
    patches: usize,
}

impl Space {
    /// Reads each `KEY=VALUES`. A range with no step is given at most `steps`.
    pub(super) fn read(
        scenario: &Scenario,
        texts: &[String],
        steps: u32,
    ) -> Result<Self, ScenarioError> {
        if texts.len() > limits::VARIABLES {
            let most = limits::VARIABLES;
            return Err(ScenarioError::new(format!("at most {most} keys can be varied together")));
        }
        let (settings, program) = (scenario.settings(), ProgramText::read(scenario));
        let mut variables = Vec::<Variable>::new();
        for text in texts {
            let mut variable = Variable::parse(text, steps)?;
            let key = &variable.key;
            if variables.iter().any(|known| known.key == *key) {
                return Err(ScenarioError::new(format!("--vary {key}: this key is given twice")));
            }
            let original = (variable.slot().map(|slot| slot.number.to_owned()))
                .or_else(|| look_up(&settings, key).map(plain_text))
                .or_else(|| program.initial_value(key));
            variable.set_original(original);
            variables.push(variable);
        }
        let patches = match &settings["firmware"]["patch"] {
            Value::Array(patches) => patches.len(),
            Value::Object(numbered) => numbered.len(),
            _ => 0,
        };
        Ok(Self { variables, patches })
    }

    /// The number of points, as a float because it can overflow an integer.
    pub(super) fn size(&self) -> f64 {
        self.variables.iter().map(|variable| variable.values.len() as f64).product()
    }

    /// Every point, with the last variable changing fastest.
    pub(super) fn grid(&self) -> Vec<Point> {
        self.variables.iter().fold(vec![Vec::new()], |points, variable| {
            let extend = |point: Point| {
                (0..variable.values.len()).map(move |n| [point.as_slice(), &[Some(n)]].concat())
            };
            points.into_iter().flat_map(extend).collect()
        })
    }

    /// Each variable that the point sets, with its value.
    pub(super) fn chosen<'a>(
        &'a self,
        point: &'a Point,
    ) -> impl Iterator<Item = (&'a Variable, &'a str)> {
        let pairs = self.variables.iter().zip(point);
        pairs.filter_map(|(variable, &index)| Some((variable, variable.values[index?].as_str())))
    }

    pub(super) fn values(&self, point: &Point) -> IndexMap<String, String> {
        self.chosen(point).map(|(variable, value)| (variable.key.clone(), value.into())).collect()
    }

    /// Returns the point's changes, in the form that `--set` takes.
    pub(super) fn changes(&self, point: &Point) -> Vec<String> {
        let mut patches = self.patches;
        let change = |(variable, value): (&Variable, &str)| match variable.slot() {
            None => format!("{}={value}", variable.key),
            Some(slot) => {
                patches += 1;
                // A later patch must not find its text in what this one wrote.
                let others = self.variables.iter().filter(|other| other.key != variable.key);
                let clashes = (others.filter_map(Variable::slot))
                    .any(|other| slot.filled(value).contains(&other.filled(other.number)));
                let value = format!("{}{value}", if clashes { " " } else { "" });
                let [find, replace] =
                    [slot.number, &value].map(|number| toml::Value::from(slot.filled(number)));
                format!("firmware.patch.{patches}={{find={find},replace={replace}}}")
            }
        };
        self.chosen(point).map(change).collect()
    }
}

/// Looks up a dotted key. The items of a list are numbered from 1.
pub(super) fn look_up<'a>(settings: &'a Value, key: &str) -> Option<&'a Value> {
    key.split('.').try_fold(settings, |value, part| match value {
        Value::Array(items) => items.get(part.parse::<usize>().ok()?.checked_sub(1)?),
        _ => value.get(part),
    })
}

/// A value as text, with no quotes around a string.
pub(super) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
