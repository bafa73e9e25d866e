//! The error for invalid input, which points at the text that caused it.

use std::{fmt, ops::Range, sync::Arc};

use boardbench_units::OutOfRange;
use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};
use serde::de;

use super::origin::{Origin, Source};

/// Lines longer than this are not quoted, since they would fill the terminal.
const QUOTED_LINE_MAX: usize = 400;

/// A scenario, or a file that it names, is invalid or cannot be read.
///
/// It displays as one line that starts with the file name and line number. It is also a
/// [`miette::Diagnostic`], which can quote the offending text.
#[derive(Clone)]
pub struct ScenarioError(Box<Details>);

#[derive(Clone, Default)]
struct Details {
    message: String,
    key: String,
    place: Option<(Arc<Source>, Range<usize>)>,
    unknown: Option<Unknown>,
    range: Option<OutOfRange>,
    /// The column, given only for a program's source, where one line may hold several statements.
    column: Option<u32>,
}

#[derive(Debug, Clone)]
struct Unknown {
    word: String,
    known: Vec<String>,
    is_key: bool,
}

impl ScenarioError {
    /// Creates an error that has a message but no location yet.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Details { message: message.to_string(), ..Details::default() }))
    }

    /// Creates the error for a `word` that is not among the `known` names. `what` is the kind of
    /// name, such as "key" or "event". The message suggests the closest match.
    pub fn unknown(what: &str, word: &str, known: impl IntoIterator<Item = impl ToString>) -> Self {
        let word: String = word.chars().take(80).collect();
        let mut error = Self::new(format!("unknown {what} `{word}`"));
        let known = known.into_iter().map(|name| name.to_string()).collect();
        error.0.unknown = Some(Unknown { word, known, is_key: what == "key" });
        error
    }

    /// Sets the location to a place in a program's source. `lines` are the line before, the line
    /// itself and the line after.
    pub fn in_source(mut self, file: &str, line: u32, column: u32, lines: [&str; 3]) -> Self {
        let [before, text, after] = lines;
        // Blank lines stand in for the start of the file, so that the line numbers are right.
        let above = match line {
            0 | 1 => String::new(),
            _ => "\n".repeat(line as usize - 2) + shortened(before) + "\n",
        };
        let below = match after {
            "" => String::new(),
            _ => format!("\n{}", shortened(after)),
        };
        let rest = text
            .char_indices()
            .nth((column as usize).saturating_sub(1))
            .map_or("", |(at, _)| &text[at..]);
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let start = above.len() + text.len() - rest.len();
        let span = start..start + word.max(rest.chars().next().map_or(0, char::len_utf8));
        let source = Source {
            text: NamedSource::new(file, above + text + &below),
            folder: Default::default(),
            is_flag: false,
        };
        (self.0.place, self.0.column) = (Some((Arc::new(source), span)), Some(column));
        self
    }

    /// The name of the file or flag that contains the error, if it is known.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|(source, _)| source.text.name())
    }

    /// The number of the line that contains the error, counted from 1. None for a flag.
    pub fn line(&self) -> Option<usize> {
        let (source, span) = self.0.place.as_ref().filter(|(source, _)| !source.is_flag)?;
        Some(source.text.inner().bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1)
    }

    /// The valid names, if the error is an unknown name. Otherwise it is empty.
    pub fn choices(&self) -> &[String] {
        self.0.unknown.as_ref().map_or(&[], |unknown| &unknown.known)
    }

    pub(super) fn with_range(mut self, range: Option<OutOfRange>) -> Self {
        self.0.range = range;
        self
    }

    /// The allowed range, if the error is a number out of range.
    pub(crate) fn range(&self) -> Option<&OutOfRange> {
        self.0.range.as_ref()
    }

    fn quotable(&self) -> Option<&(Arc<Source>, Range<usize>)> {
        let is_short =
            |source: &Source| source.text.inner().lines().all(|line| line.len() <= QUOTED_LINE_MAX);
        self.0.place.as_ref().filter(|(source, span)| {
            !span.is_empty() && span.len() <= QUOTED_LINE_MAX && is_short(source)
        })
    }
}

/// Cuts a line to a length that can be quoted, so that it does not stop its neighbour being shown.
fn shortened(line: &str) -> &str {
    (0..=line.len().min(QUOTED_LINE_MAX)).rev().find_map(|end| line.get(..end)).unwrap_or_default()
}

// These are not methods of the error, because that is public and an origin is not.
impl Origin {
    /// Places an error here, unless it already has a more precise location.
    pub fn locate(&self, mut error: ScenarioError) -> ScenarioError {
        let details = &mut *error.0;
        if details.key.is_empty() && details.place.is_none() {
            details.key.clone_from(&self.key);
        }
        let is_key = details.unknown.as_ref().is_some_and(|unknown| unknown.is_key);
        let span = if is_key { &self.key_span } else { &self.value_span };
        details.place = details.place.take().or_else(|| Some((self.source.clone()?, span.clone())));
        error
    }

    /// Adds to an error's suggestions the `keys` that were removed from this table before the rest
    /// of it was read.
    pub fn also_known(&self, mut error: ScenarioError, keys: &[&str]) -> ScenarioError {
        if let Some(unknown) = &mut error.0.unknown
            && unknown.is_key
            && error.0.key == self.child_key(&unknown.word)
        {
            unknown.known.extend(keys.iter().map(|&key| key.to_owned()));
        }
        error
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = self.word.to_lowercase();
        let similarity = |name: &&String| {
            let name = name.to_lowercase();
            strsim::normalized_damerau_levenshtein(&word, &name)
                + strsim::jaro_winkler(&word, &name)
        };
        let nearest =
            self.known.iter().rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
        match nearest {
            None => f.write_str("none is known here"),
            Some(name) if similarity(&name) >= 1.2 => write!(f, "did you mean `{name}`?"),
            Some(name) if self.known.len() > 20 => write!(f, "the nearest known is `{name}`"),
            Some(_) => write!(f, "expected one of {}", self.known.join(", ")),
        }
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line(), self.0.column) {
            (Some(file), Some(line), Some(column)) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), Some(line), None) => write!(f, "{file}:{line}: ")?,
            (Some(flag), None, _) => write!(f, "{flag} ")?,
            _ => {}
        }
        if !self.0.key.is_empty() {
            write!(f, "{}: ", self.0.key)?;
        }
        f.write_str(&self.0.message)?;
        if let Some(unknown) = &self.0.unknown {
            write!(f, "; {unknown}")?;
        }
        Ok(())
    }
}

/// This is what a test shows for an error that it unwraps or returns.
impl fmt::Debug for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ScenarioError {}

impl Diagnostic for ScenarioError {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.quotable().map(|(source, _)| &source.text as &dyn SourceCode)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (_, span) = self.quotable()?;
        Some(Box::new(std::iter::once(LabeledSpan::underline(span.clone()))))
    }
}

impl de::Error for ScenarioError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let expected = expected.to_string();
        let expected = in_plain_words(&expected);
        // Serde would quote the integer type's range, which misleads: the setting's is narrower.
        let found = match found {
            de::Unexpected::Signed(number @ ..0) if expected == WHOLE => {
                return Self::new(format!("{number} is too small"));
            }
            de::Unexpected::Signed(number) if expected == WHOLE => {
                return Self::new(format!("{number} is too large"));
            }
            de::Unexpected::Map => "a table".to_owned(),
            de::Unexpected::Seq => "a list".to_owned(),
            other => other.to_string(),
        };
        Self::new(format!("expected {expected}, found {found}"))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("value", word, known)
    }

    fn unknown_field(word: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("key", word, known)
    }
}

const WHOLE: &str = "a whole number";

/// Translates the Rust types in serde's messages into the terms of a scenario file.
fn in_plain_words(expected: &str) -> &str {
    match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" => WHOLE,
        "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        "a map" => "a table",
        _ if expected.starts_with("struct ") => "a table",
        _ => expected,
    }
}
