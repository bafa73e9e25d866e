//! The keys as JSON Schema.
//!
//! A partial file does not say which rig it is for, and editors do not complete keys that are under
//! a condition. So all rigs and programs share one tree.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use super::{Form, Section, section::Setting};

pub(super) fn schema(sections: &[Section]) -> Value {
    let mut root = Branch::default();
    for setting in sections.iter().flat_map(|section| &section.settings) {
        let parts = setting.field.name.split('.');
        let branch = parts.fold(&mut root, |branch, part| branch.children.entry(part).or_default());
        branch.settings.push(setting);
    }
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A boardbench scenario, or a file that one extends",
        "type": "object",
    });
    extend(&mut schema, root.table());
    extend(&mut schema, built_in_settings_only());
    schema
}

/// Restricts `firmware.set` to the built-in settings if the file clearly runs no ROBOTC program.
/// Otherwise any key there could name one of the program's globals.
fn built_in_settings_only() -> Value {
    let has = |key: &str, value: Value| json!({ "required": [key], "properties": { key: value } });
    let program = |name: Value| has("firmware", has("program", name));
    let strict = json!({ "$ref": "#/properties/firmware/properties/set/anyOf/0" });
    json!({
        "if": { "anyOf": [
            program(json!({ "pattern": r"^[^./\\]*$" })),
            {
                "required": ["rig"],
                "not": { "anyOf": [{ "required": ["extends"] }, program(json!({}))] },
            },
        ] },
        "then": { "properties": { "firmware": { "properties": { "set": strict } } } },
    })
}

/// One key, with its meaning on each rig and the keys below it.
#[derive(Default)]
struct Branch<'a> {
    settings: Vec<&'a Setting>,
    children: IndexMap<&'a str, Branch<'a>>,
}

impl Branch<'_> {
    fn forms(&self) -> impl Iterator<Item = Form> {
        self.settings.iter().map(|setting| match setting.field.form.clone() {
            form if setting.takes_list => form.list(),
            form => form,
        })
    }

    fn is_open(&self) -> bool {
        self.forms().any(|form| form == Form::Open)
    }

    fn is_list(&self) -> bool {
        let is_list = |form: &Form| matches!(form, Form::List(_));
        self.forms().any(|form| match form {
            Form::Either(forms) => forms.iter().any(is_list),
            form => is_list(&form),
        })
    }

    fn schema(&self) -> Value {
        let mut schema = json!({ "description": self.description() });
        let defaults: Vec<_> = self.settings.iter().map(|setting| &setting.field.default).collect();
        if let [Some(default), others @ ..] = &defaults[..]
            && others.iter().all(|other| other.as_ref() == Some(default))
        {
            schema["default"] = default.clone();
        }
        let mut choices: Vec<_> = self.forms().flat_map(|form| choices(&form)).collect();
        match self.children.is_empty() {
            true => {}
            false if self.is_open() => choices.insert(0, self.table()),
            // A table that stands for a list, or for some of its items, is not validated.
            false if self.is_list() => {
                choices = vec![json!({ "type": ["array", "object"], "items": self.table() })];
            }
            false => {
                extend(&mut schema, self.table());
                choices.push(json!({ "type": "object" }));
            }
        }
        extend(&mut schema, any_of(choices));
        schema
    }

    fn table(&self) -> Value {
        let (mut properties, mut patterns) = (Map::new(), Map::new());
        for (&name, child) in &self.children {
            match name {
                "N" | "NAME" => patterns.insert(format!("^{}$", part(name)), child.schema()),
                _ => properties.insert(name.to_owned(), child.schema()),
            };
        }
        // A dotted key means the same in quotes.
        let dotted = |(name, child): (&&str, &Self)| Some(part(name) + &child.keys_below()?);
        let quoted: Vec<_> = self.children.iter().filter_map(dotted).collect();
        if !quoted.is_empty() {
            patterns.insert(format!("^(?:{})$", quoted.join("|")), json!({}));
        }
        let mut table = json!({ "properties": properties, "additionalProperties": false });
        if !patterns.is_empty() {
            table["patternProperties"] = patterns.into();
        }
        table
    }

    /// A pattern for the text that may follow this key's name in a dotted key.
    fn keys_below(&self) -> Option<String> {
        if self.is_open() || self.is_list() {
            return Some(r"\..+".to_owned());
        }
        let pattern = |(name, child): (&&str, &Self)| match child.keys_below() {
            Some(below) => format!("{}(?:{below})?", part(name)),
            None => part(name),
        };
        let children: Vec<_> = self.children.iter().map(pattern).collect();
        (!children.is_empty()).then(|| format!(r"\.(?:{})", children.join("|")))
    }

    /// Each meaning of the key, labelled with the rigs or faults that it applies to.
    fn description(&self) -> String {
        let mut meanings = IndexMap::<String, IndexSet<&str>>::new();
        for setting in &self.settings {
            let (mut text, default) = (setting.field.about.clone(), setting.default_text());
            if self.children.is_empty() {
                text += &format!(" Takes {}.", setting.takes());
            }
            text.extend(default.map(|default| format!(" Default: {default}.")));
            meanings.entry(text).or_default().insert(&setting.scope);
        }
        if meanings.is_empty() {
            let names: Vec<_> = self.children.keys().map(|name| format!("`{name}`")).collect();
            return format!("Holds {}.", names.join(", "));
        }
        let scoped = meanings.into_iter().map(|(text, scopes)| match scopes.contains("") {
            true => text,
            false => format!("**{}**: {text}", scopes.into_iter().collect::<Vec<_>>().join(", ")),
        });
        scoped.collect::<Vec<_>>().join("\n\n")
    }
}

/// A schema for each way to write a value, as lenient as the loader is.
fn choices(form: &Form) -> Vec<Value> {
    let table = json!({ "type": "object" });
    match form {
        Form::Plain(_, schema) => vec![schema.clone()],
        Form::Names(names) => {
            let offered = names.iter().map(|(name, about)| match about.as_str() {
                "" => json!({ "const": name }),
                _ => json!({ "const": name, "description": about }),
            });
            let spelt =
                names.iter().map(|(name, _)| in_any_case(name)).collect::<Vec<_>>().join("|");
            let others = json!({ "type": "string", "pattern": format!(r"^\s*(?:{spelt})\s*$") });
            offered.chain([others]).collect()
        }
        // One value is a list of one, and a table of numbered keys changes those items.
        Form::List(item) => {
            let list = json!({ "type": "array", "items": any_of(choices(item)) });
            choices(item).into_iter().chain([list, table]).collect()
        }
        Form::Either(forms) => forms.iter().flat_map(choices).collect(),
        Form::Table(_) | Form::Open => vec![table],
    }
}

fn any_of(choices: Vec<Value>) -> Value {
    let distinct: IndexSet<Value> = choices.into_iter().collect();
    let mut choices = distinct.into_iter().collect::<Vec<_>>();
    if choices.len() == 1 { choices.remove(0) } else { json!({ "anyOf": choices }) }
}

/// A pattern that matches `name` in any case. JSON Schema's patterns have no flag for that.
fn in_any_case(name: &str) -> String {
    let class = |letter: char| match letter {
        '-' | '_' => "[-_ ]".to_owned(),
        '0'..='9' => letter.to_string(),
        _ => format!("[{}{}]", letter.to_lowercase(), letter.to_uppercase()),
    };
    name.chars().map(class).collect()
}

/// The pattern for one part of a key.
fn part(name: &str) -> String {
    match name {
        "N" => "[0-9]+",
        "NAME" => "[^.]+",
        name => name,
    }
    .to_owned()
}

fn extend(schema: &mut Value, keywords: Value) {
    if let (Value::Object(schema), Value::Object(keywords)) = (schema, keywords) {
        schema.extend(keywords);
    }
}
