//! Keys that apply together, with the defaults and ranges that the loader gives them.

use serde_json::Value;

use super::{Field, Form, Load};

pub struct Section {
    pub(super) title: &'static str,
    /// Markdown, for the manual.
    pub(super) introduction: &'static str,
    pub(super) settings: Vec<Setting>,
    /// What the keys that are added from now on are for, such as a rig or a kind of fault.
    scope: String,
    /// The least scenario in which they apply.
    example: String,
}

pub(super) struct Setting {
    /// Its name is the whole dotted key.
    pub field: Field,
    pub scope: String,
    example: String,
    pub range: Option<String>,
    /// Whether the manual has a row for it.
    pub is_listed: bool,
    /// Whether a list of alternatives may stand in the value's place.
    pub takes_list: bool,
}

impl Section {
    pub fn new(title: &'static str, introduction: &'static str) -> Self {
        let (settings, scope, example) = Default::default();
        Self { title, introduction, settings, scope, example }
    }

    /// `example` may name the ROBOTC program `robot.c`.
    pub fn within(self, scope: &str, example: &str) -> Self {
        Self { scope: scope.to_owned(), example: example.to_owned(), ..self }
    }

    /// Adds the keys of `table`, and all that are below them.
    pub fn with(mut self, table: &str, fields: Vec<Field>) -> Self {
        self.add(table, fields);
        self
    }

    /// Leaves the keys so far that start like this to editors.
    pub fn unlisted(mut self, start: &str) -> Self {
        let matching = self.settings.iter_mut().filter(|one| one.field.name.starts_with(start));
        matching.for_each(|setting| setting.is_listed = false);
        self
    }

    /// Lets the keys so far that start like this have a list of alternatives.
    pub fn taking_lists(mut self, start: &str) -> Self {
        let matching = self.settings.iter_mut().filter(|one| one.field.name.starts_with(start));
        matching.for_each(|setting| setting.takes_list = true);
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
                let default =
                    field.default.take().or_else(|| example.as_ref()?.default(&field.name));
                field.default = default.filter(|value| !value.is_object());
                setting.range = setting.find_range(&setting.field.form, load);
            }
        }
    }
}

impl Setting {
    /// Ranges are checked in code, and some follow other settings. So the loader is given too
    /// much, and its refusal says what would do.
    fn find_range(&self, form: &Form, load: Load<'_>) -> Option<String> {
        let schema = match form {
            Form::Plain(_, schema) => schema,
            Form::Either(forms) => return self.find_range(forms.first()?, load),
            _ => return None,
        };
        let is_whole = schema["type"][0] == "integer";
        let too_much = match schema["examples"][0].as_str() {
            Some(quantity) => format!("1e30 {}", quantity.split_once(' ')?.1),
            None if is_whole => schema["maximum"].as_i64().unwrap_or(i32::MAX.into()).to_string(),
            None if schema["type"][0] == "number" => "1e30".to_owned(),
            None => return None,
        };
        let change = format!("{}={too_much}", self.field.name);
        let refusal = load(&self.example, Some(&change)).err();
        let of_type = || Some(format!("{} to {}", schema.get("minimum")?, schema.get("maximum")?));
        let limits = refusal.as_ref().and_then(|error| Some(error.range()?.limits()));
        limits.map(|[low, high]| format!("{low} to {high}")).or_else(of_type)
    }

    /// Its form and range, in words.
    pub(super) fn takes(&self) -> String {
        let Self { field, range, .. } = self;
        range.as_ref().map_or(field.form.to_string(), |range| format!("{}: {range}", field.form))
    }

    /// Its comment without the part `(default ...)`, and that part or else the loader's default.
    pub(super) fn meaning_and_default(&self) -> (String, Option<String>) {
        let about = &self.field.about;
        let stated = about.split_once(" (default").and_then(|(before, rest)| {
            let (default, after) = rest.split_once(')')?;
            Some((format!("{before}{after}"), Some(default.trim_start_matches([':', ' ']).into())))
        });
        let loaded = || self.field.default.as_ref().map(|value| format!("`{value}`"));
        stated.unwrap_or_else(|| (about.clone(), loaded()))
    }
}

/// The settings of a section's example scenario.
pub struct Example {
    /// Every setting, with the defaults filled in.
    pub all: Value,
    /// Those that the example writes itself, and that are therefore no defaults.
    pub written: Value,
}

impl Example {
    fn default(&self, key: &str) -> Option<Value> {
        let pointer = format!("/{}", key.replace('.', "/"));
        self.all.pointer(&pointer).filter(|_| self.written.pointer(&pointer).is_none()).cloned()
    }
}
