//! Keys that apply together, with the defaults and ranges that the loader gives them.

use boardbench_units::Time;
use serde_json::Value;

use super::{Field, Form, Load};

/// A group of keys that has one heading in the manual.
pub struct Section {
    pub(super) title: &'static str,
    /// The Markdown that opens the section in the manual.
    pub(super) introduction: &'static str,
    pub(super) settings: Vec<Setting>,
    /// What the keys that are added next apply to, such as a rig or a kind of fault.
    scope: String,
    /// The smallest scenario in which those keys apply.
    example: String,
}

pub(super) struct Setting {
    /// The key's description, named by its full dotted key.
    pub field: Field,
    pub scope: String,
    example: String,
    pub range: Option<String>,
    /// Whether the manual has a row for it.
    pub is_listed: bool,
    /// Whether a list of alternatives may be given in place of one value.
    pub takes_list: bool,
}

impl Section {
    /// Creates a section that has no keys yet.
    pub fn new(title: &'static str, introduction: &'static str) -> Self {
        let (settings, scope, example) = Default::default();
        Self { title, introduction, settings, scope, example }
    }

    /// Sets what the keys that are added next apply to, and a minimal scenario in which they do.
    /// `example` may name the ROBOTC program `robot.c`.
    pub fn within(self, scope: &str, example: &str) -> Self {
        Self { scope: scope.to_owned(), example: example.to_owned(), ..self }
    }

    /// Adds the keys of `table`, and all the keys below them.
    pub fn with(mut self, table: &str, fields: Vec<Field>) -> Self {
        self.add(table, fields);
        self
    }

    /// Omits from the manual the keys added so far that have this prefix. Editors still see them.
    pub fn unlisted(mut self, prefix: &str) -> Self {
        for setting in &mut self.settings {
            if setting.field.name.starts_with(prefix) {
                setting.is_listed = false;
            }
        }
        self
    }

    /// Lets the keys added so far that have this prefix take a list of alternatives.
    pub fn taking_lists(mut self, prefix: &str) -> Self {
        for setting in &mut self.settings {
            if setting.field.name.starts_with(prefix) {
                setting.takes_list = true;
            }
        }
        self
    }

    fn add(&mut self, table: &str, fields: Vec<Field>) {
        for field in fields {
            let key = if table.is_empty() { field.name } else { format!("{table}.{}", field.name) };
            let children = field.form.fields();
            self.settings.push(Setting {
                field: Field { name: key.clone(), ..field },
                scope: self.scope.clone(),
                example: self.example.clone(),
                range: None,
                is_listed: true,
                takes_list: false,
            });
            self.add(&key, children);
        }
    }

    pub(super) fn complete(&mut self, load: Load<'_>) {
        for settings in self.settings.chunk_by_mut(|left, right| left.example == right.example) {
            let example = load(&settings[0].example, None).ok();
            for setting in settings {
                let field = &mut setting.field;
                let default = example
                    .as_ref()
                    .and_then(|example| example.default(&field.name))
                    .or(field.default.take());
                field.default = default.filter(|value| !value.is_object());
                setting.range = setting.find_range(&setting.field.form, load);
            }
        }
    }
}

impl Setting {
    /// Finds the key's range by loading a value that is far too large, and taking the limits from
    /// the error. Ranges are checked in code, because some depend on other settings.
    fn find_range(&self, form: &Form, load: Load<'_>) -> Option<String> {
        let schema = match form {
            Form::Plain(_, schema) => schema,
            Form::Either(forms) => return self.find_range(forms.first()?, load),
            _ => return None,
        };
        let is_whole = schema["type"][0] == "integer";
        let too_large = match schema["examples"][0].as_str() {
            Some(quantity) => format!("1e30 {}", quantity.split_once(' ')?.1),
            None if is_whole => schema["maximum"].as_i64().unwrap_or(i32::MAX.into()).to_string(),
            None if schema["type"][0] == "number" => "1e30".to_owned(),
            None => return None,
        };
        let change = format!("{}={too_large}", self.field.name);
        let error = load(&self.example, Some(&change)).err();
        let type_range =
            || Some(format!("{} to {}", schema.get("minimum")?, schema.get("maximum")?));
        let limits = error.as_ref().and_then(|error| Some(error.range()?.limits()));
        limits.map(|[low, high]| format!("{low} to {high}")).or_else(type_range)
    }

    /// Its form and range, in words.
    pub(super) fn takes(&self) -> String {
        let Self { field, range, .. } = self;
        range.as_ref().map_or(field.form.to_string(), |range| format!("{}: {range}", field.form))
    }

    /// Its default as it would be written in a scenario, in backquotes.
    pub(super) fn default_text(&self) -> Option<String> {
        let value = self.field.default.as_ref()?;
        // Times are stored in seconds, in which the short ones are hard to read.
        let seconds =
            value.as_str().and_then(|text| text.parse::<Time>().ok()).map_or(0.0, |time| time.0);
        Some(match seconds {
            1e-7..1e-3 => format!("`\"{} us\"`", (seconds * 1e6) as f32),
            1e-3..1.0 => format!("`\"{} ms\"`", (seconds * 1e3) as f32),
            _ => format!("`{value}`"),
        })
    }
}

/// The settings of a section's example scenario.
pub struct Example {
    /// Every setting, with the defaults filled in.
    pub all: Value,
    /// The settings that the example writes itself, which are therefore not defaults.
    pub written: Value,
}

impl Example {
    fn default(&self, key: &str) -> Option<Value> {
        let pointer = format!("/{}", key.replace('.', "/"));
        self.all.pointer(&pointer).filter(|_| self.written.pointer(&pointer).is_none()).cloned()
    }
}
