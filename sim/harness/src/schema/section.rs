//! Keys that apply together, with the defaults and ranges that the loader gives them.

use serde_json::Value;

use super::{Field, Form};
use crate::{Loader, Scenario};

pub(crate) struct Section {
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
    pub range: Option<String>,
    /// Whether the manual has a row for it.
    pub is_listed: bool,
    /// Whether a list of alternatives may stand in the value's place.
    pub takes_list: bool,
}

impl Section {
    pub(crate) fn new(title: &'static str, introduction: &'static str) -> Self {
        let (settings, scope, example) = Default::default();
        Self { title, introduction, settings, scope, example }
    }

    /// `example` may name the ROBOTC program `robot.c`.
    pub(crate) fn within(self, scope: &str, example: &str) -> Self {
        Self { scope: scope.to_owned(), example: example.to_owned(), ..self }
    }

    /// Adds the keys of `table`, and all that are below them.
    pub(crate) fn with(mut self, table: &str, fields: Vec<Field>) -> Self {
        let example = loader().parse("", &self.example).ok();
        self.add(table, fields, example.as_ref().map(Defaults::of).as_ref());
        self
    }

    /// Leaves the keys so far that start like this to editors.
    pub(crate) fn unlisted(mut self, start: &str) -> Self {
        let matching = self.settings.iter_mut().filter(|one| one.field.name.starts_with(start));
        matching.for_each(|setting| setting.is_listed = false);
        self
    }

    /// Lets the keys so far that start like this have a list of alternatives.
    pub(crate) fn taking_lists(mut self, start: &str) -> Self {
        let matching = self.settings.iter_mut().filter(|one| one.field.name.starts_with(start));
        matching.for_each(|setting| setting.takes_list = true);
        self
    }

    fn add(&mut self, table: &str, fields: Vec<Field>, defaults: Option<&Defaults>) {
        for Field { name, about, form, default } in fields {
            let key = if table.is_empty() { name } else { format!("{table}.{name}") };
            let children = form.fields();
            let default = default.or_else(|| defaults?.get(&key)).filter(|one| !one.is_object());
            self.settings.push(Setting {
                scope: self.scope.clone(),
                range: self.range(&key, &form),
                field: Field { name: key.clone(), about, form, default },
                is_listed: true,
                takes_list: false,
            });
            self.add(&key, children, defaults);
        }
    }

    /// Ranges are checked in code, and some follow other settings. So the loader is given too
    /// much, and its refusal says what would do.
    fn range(&self, key: &str, form: &Form) -> Option<String> {
        let schema = match form {
            Form::Plain(_, schema) => schema,
            Form::Either(forms) => return self.range(key, forms.first()?),
            _ => return None,
        };
        let is_whole = schema["type"][0] == "integer";
        let too_much = match schema["examples"][0].as_str() {
            Some(quantity) => format!("1e30 {}", quantity.split_once(' ')?.1),
            None if is_whole => schema["maximum"].as_i64().unwrap_or(i32::MAX.into()).to_string(),
            None if schema["type"][0] == "number" => "1e30".to_owned(),
            None => return None,
        };
        let changed = loader().set(&format!("{key}={too_much}")).ok()?;
        let refusal = changed.parse("", &self.example).err();
        let of_type = || Some(format!("{} to {}", schema.get("minimum")?, schema.get("maximum")?));
        refusal.and_then(|error| error.range().map(str::to_owned)).or_else(of_type)
    }
}

impl Setting {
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

fn loader() -> Loader {
    Loader::new().with_embedded(|path| path.ends_with("robot.c").then_some(b"task main() {}"))
}

/// The settings that an example does not write itself.
struct Defaults {
    all: Value,
    written: Value,
}

impl Defaults {
    fn of(example: &Scenario) -> Self {
        Self { all: example.settings(), written: example.plan.written.clone().into() }
    }

    fn get(&self, key: &str) -> Option<Value> {
        let pointer = format!("/{}", key.replace('.', "/"));
        self.all.pointer(&pointer).filter(|_| self.written.pointer(&pointer).is_none()).cloned()
    }
}
