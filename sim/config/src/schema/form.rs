//! The values that a key accepts, read from the JSON Schema that its type derives.

use std::fmt::{self, Display};

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::{Value, json};

/// The type of value that a key accepts.
#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    /// A number, a boolean or a string, described both in words and as JSON Schema.
    Plain(String, Value),
    /// One of these names. Each comes with its description, which may be empty.
    Names(Vec<(String, String)>),
    /// A list whose items have this form.
    List(Box<Form>),
    /// Any one of these forms.
    Either(Vec<Form>),
    /// A table with these keys.
    Table(Vec<Field>),
    /// A table whose keys the user chooses.
    Open,
}

/// The description of one key.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// The key, which may be dotted. A part `N` stands for any number, and `NAME` for any name.
    pub name: String,
    /// What the key means, as one line of Markdown.
    pub about: String,
    /// The type of value that it accepts.
    pub form: Form,
    /// Its default value, if that is known.
    pub default: Option<Value>,
}

/// The form of the values that `T` is deserialized from.
pub fn of<T: JsonSchema>() -> Form {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    Form::read(settings.into_generator().subschema_for::<T>().as_value())
}

impl Field {
    /// Describes a key that has no known default. `comment` may span several lines.
    pub fn new(name: impl Display, comment: &str, form: Form) -> Self {
        Self { name: name.to_string(), about: unwrapped(comment), form, default: None }
    }

    /// Gives it this default.
    pub fn with_default(self, default: impl Serialize) -> Self {
        Self { default: Some(json!(default)), ..self }
    }

    fn read(name: &str, schema: &Value) -> Self {
        let field = Self::new(name, text(&schema["description"]), Form::read(schema));
        Self { default: schema.get("default").cloned(), ..field }
    }
}

impl Form {
    /// One of these names, which need no description.
    pub fn names(names: impl IntoIterator<Item = impl Display>) -> Self {
        Self::Names(names.into_iter().map(|name| (name.to_string(), String::new())).collect())
    }

    /// One of these built-in names, or a path. A dot or a slash marks a value as a path.
    pub fn name_or_path(names: &[&str]) -> Self {
        let path = json!({ "type": "string", "pattern": r"[./\\]" });
        Self::Either(vec![Self::names(names), Self::Plain("a path".into(), path)])
    }

    /// The path of a file.
    pub fn path() -> Self {
        Self::Plain("a path".into(), json!({ "type": "string" }))
    }

    /// A list of values of this form.
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// Keeps only the names that are in `known`, such as those that one rig supports.
    pub fn among(mut self, known: &[impl Display]) -> Self {
        if let Self::Names(names) = &mut self {
            names.retain(|(name, _)| known.iter().any(|known| known.to_string() == *name));
        }
        self
    }

    /// The keys of this table. For a list or a choice, they are the keys of the tables in it.
    pub fn fields(&self) -> Vec<Field> {
        match self {
            Self::Table(fields) => fields.clone(),
            Self::List(item) => item.fields(),
            Self::Either(forms) => forms.iter().flat_map(Self::fields).collect(),
            _ => Vec::new(),
        }
    }

    fn read(schema: &Value) -> Self {
        if let Some(choices) = schema.get("anyOf").or(schema.get("oneOf")) {
            return Self::read_choices(items(choices));
        }
        if let Some(name) = schema["const"].as_str() {
            return Self::Names(vec![(name.into(), unwrapped(text(&schema["description"])))]);
        }
        if let Some(names) = schema.get("enum") {
            return Self::names(items(names).iter().filter_map(Value::as_str));
        }
        // TOML has no null; an optional key is left out.
        let types: Vec<_> =
            items(&schema["type"]).iter().map(text).filter(|&name| name != "null").collect();
        let words = match types[..] {
            ["array"] => return Self::read(&schema["items"]).list(),
            ["object"] => {
                let fields = schema["properties"].as_object().into_iter().flatten();
                return Self::Table(
                    fields.map(|(name, schema)| Field::read(name, schema)).collect(),
                );
            }
            _ if schema["title"].is_string() => text(&schema["title"]),
            ["integer"] => "a whole number",
            ["number"] => "a number",
            ["boolean"] => "true or false",
            _ => "text",
        };
        let mut plain = json!({ "type": types });
        for keyword in ["minimum", "maximum", "pattern", "examples"] {
            if let Some(value) = schema.get(keyword) {
                plain[keyword] = value.clone();
            }
        }
        Self::Plain(words.into(), plain)
    }

    fn read_choices(choices: &[Value]) -> Self {
        let mut forms = Vec::new();
        for choice in choices.iter().filter(|choice| choice["type"] != "null") {
            match (Self::read(choice), forms.last_mut()) {
                (Self::Names(more), Some(Self::Names(names))) => names.extend(more),
                // A variant with fields is a table of one key, and the comment is the variant's.
                (Self::Table(mut variant), _) if variant.len() == 1 => {
                    variant[0].about = unwrapped(text(&choice["description"]));
                    forms.push(Self::Table(variant));
                }
                (form, _) => forms.push(form),
            }
        }
        if forms.len() == 1 { forms.remove(0) } else { Self::Either(forms) }
    }
}

impl Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Plain(words, _) => words.clone(),
            Self::Names(names) => {
                names.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(", ")
            }
            Self::List(item) if matches!(**item, Self::Table(_)) => "a list of tables".into(),
            Self::List(item) => format!("a list, each {item}"),
            Self::Either(forms) => {
                forms.iter().map(Self::to_string).collect::<Vec<_>>().join("; or ")
            }
            Self::Table(_) | Self::Open => "a table".into(),
        })
    }
}

fn items(one_or_more: &Value) -> &[Value] {
    one_or_more.as_array().map_or(std::slice::from_ref(one_or_more), Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Joins the lines of a doc comment into one.
fn unwrapped(comment: &str) -> String {
    comment.split_whitespace().collect::<Vec<_>>().join(" ")
}
