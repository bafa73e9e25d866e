//! Directives: includes, conditions, macro definitions and pragmas.

mod condition;
mod macros;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::ErrorKind::{NotADirectory, NotFound},
    path::Path,
};

use self::macros::Macros;
use crate::{
    OptionIndex, Options,
    config::Config,
    disk,
    error::{Checked, Diagnostic, refuse},
    lexer::{Kind, Token, tokenize},
    limits,
    source::{self, Position, Sources},
};

const PREDEFINED: &str = "\
#define NXT 1
#define ROBOTC 1
#define _DEBUG 1
#define waitUntil(condition) while (!(condition)) wait1Msec(5)
";

/// A program with its directives carried out.
#[derive(Default)]
pub(crate) struct Preprocessed {
    pub(crate) tokens: Vec<Token>,
    pub(crate) config: Config,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The object-like macros that the program or an option defines.
    pub(crate) macro_names: BTreeSet<String>,
    /// Each use of a macro whose body is overridden, and where that body is.
    pub(crate) overridden_uses: Vec<(Position, Position)>,
    /// The overrides that are no macro's, with the program's macros in them expanded.
    pub(crate) values: BTreeMap<String, Vec<Token>>,
}

/// `overrides` are the bodies that macros get in place of their own.
pub(crate) fn preprocess(
    sources: &mut Sources,
    main: u32,
    options: &Options,
    overrides: &BTreeMap<String, Vec<Token>>,
) -> Checked<Preprocessed> {
    let mut preprocessor = Preprocessor {
        sources,
        main,
        options,
        overrides,
        macros: Macros::default(),
        output: Preprocessed::default(),
        included_once: BTreeSet::new(),
        includes: 0,
        bytes: 0,
    };
    let predefined = preprocessor.sources.add_text(PREDEFINED, None);
    preprocessor.file(predefined, 0)?;
    preprocessor.output.macro_names.clear();
    for (index, (name, text)) in options.defines.iter().enumerate() {
        let option = Some(OptionIndex::Define(index));
        let file = preprocessor.sources.add_text(&format!("{name} {text}"), option);
        let tokens = tokenize(preprocessor.sources.text(file), file);
        let at = Position { file, line: 1, column: 1 };
        if tokens.first().is_none_or(|first| name.split('(').next() != Some(&first.text)) {
            return refuse(at, format!("`{name}` cannot be the name of a macro"));
        }
        if let Some(invalid) = tokens.iter().find(|token| token.kind == Kind::Invalid) {
            return refuse(at, &*invalid.text);
        }
        preprocessor.define(&tokens, at)?;
    }
    preprocessor.bytes = 0;
    preprocessor.output.config.wizard_comments(main, preprocessor.sources)?;
    preprocessor.file(main, 0)?;
    let Preprocessor { mut macros, mut output, .. } = preprocessor;
    for (name, value) in overrides.iter().filter(|(name, _)| !output.macro_names.contains(*name)) {
        output.values.insert(name.clone(), macros.expand(value.clone())?);
    }
    Ok(Preprocessed { overridden_uses: macros.overridden_uses, ..output })
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    main: u32,
    options: &'a Options,
    overrides: &'a BTreeMap<String, Vec<Token>>,
    macros: Macros,
    output: Preprocessed,
    included_once: BTreeSet<u32>,
    includes: usize,
    bytes: usize,
}

/// An `#if` that has not met its `#endif`.
struct OpenIf {
    at: Position,
    active: bool,
    /// Whether no later branch may be taken.
    decided: bool,
}

impl Preprocessor<'_> {
    fn file(&mut self, file: u32, depth: usize) -> Checked<()> {
        self.bytes += self.sources.text(file).len();
        if self.bytes > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            let message =
                format!("the source, with its includes, is over the limit of {limit} MiB");
            return refuse(Position::NOWHERE, message);
        }
        let tokens = tokenize(self.sources.text(file), file);
        let mut open: Vec<OpenIf> = Vec::new();
        let mut text = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let active = open.last().is_none_or(|last| last.active);
            match line {
                [hash] if hash.is("#") => {}
                [hash, word, rest @ ..] if hash.is("#") => {
                    self.output.tokens.extend(self.macros.expand(std::mem::take(&mut text))?);
                    if !self.conditional(word, rest, &mut open)? && active {
                        self.directive(word, rest, depth)?;
                    }
                }
                _ if active => text.extend_from_slice(line),
                _ => {}
            }
        }
        self.output.tokens.extend(self.macros.expand(text)?);
        open.last().map_or(Ok(()), |last| refuse(last.at, "this `#if` has no `#endif`"))
    }

    /// False if `word` is not one of the `#if` family.
    fn conditional(
        &mut self,
        word: &Token,
        rest: &[Token],
        open: &mut Vec<OpenIf>,
    ) -> Checked<bool> {
        match &*word.text {
            "if" | "ifdef" | "ifndef" => {
                let skipped = open.last().is_some_and(|outer| !outer.active);
                let active = !skipped && self.holds(word, rest)?;
                open.push(OpenIf { at: word.at, active, decided: skipped || active });
            }
            "elif" | "else" | "endif" => {
                let Some(OpenIf { at, decided, .. }) = open.pop() else {
                    return refuse(word.at, format!("this `#{}` has no `#if`", word.text));
                };
                if !word.is("endif") {
                    let active = !decided && (word.is("else") || self.holds(word, rest)?);
                    open.push(OpenIf { at, active, decided: decided || active });
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn holds(&mut self, word: &Token, rest: &[Token]) -> Checked<bool> {
        match (&*word.text, rest.first()) {
            (_, None) => refuse(word.at, format!("`#{}` needs a condition", word.text)),
            ("ifdef", Some(name)) => Ok(self.macros.is_defined(&name.text)),
            ("ifndef", Some(name)) => Ok(!self.macros.is_defined(&name.text)),
            _ => condition::holds(rest, &mut self.macros),
        }
    }

    fn directive(&mut self, word: &Token, rest: &[Token], depth: usize) -> Checked<()> {
        match &*word.text {
            "define" => self.define(rest, word.at)?,
            "undef" => rest.iter().for_each(|name| self.macros.undefine(&name.text)),
            "include" => self.include(word, depth)?,
            "error" => return refuse(word.at, format!("#error {}", self.rest_of_line(word))),
            "warn" | "warning" | "info" if self.output.warnings.len() < limits::WARNINGS => {
                let message = self.rest_of_line(word);
                self.output.warnings.push(Diagnostic { at: word.at, message });
            }
            "warn" | "warning" | "info" | "line" => {}
            "pragma" if rest.first().is_some_and(|first| first.is("once")) => {
                self.included_once.insert(word.at.file);
            }
            "pragma" => self.output.config.pragma(rest, self.sources)?,
            other => return refuse(word.at, format!("there is no directive `#{other}`")),
        }
        Ok(())
    }

    fn define(&mut self, tokens: &[Token], at: Position) -> Checked<()> {
        let Some((name, rest)) = tokens.split_first().filter(|(name, _)| name.kind == Kind::Name)
        else {
            return refuse(at, "`#define` needs a name");
        };
        if rest.first().is_some_and(|next| next.is("(") && !next.follows_space) {
            return self.macros.define_function(name, &rest[1..]);
        }
        self.output.macro_names.insert(name.text.to_string());
        let other = self.overrides.get(&*name.text);
        self.macros.define_object(name, other.map_or(rest, Vec::as_slice), other.is_some());
        Ok(())
    }

    /// Read from the text, since a backslash in a file's name is no escape.
    fn rest_of_line(&self, word: &Token) -> String {
        let start = word.at.column as usize - 1 + word.text.len();
        source::decode(self.sources.line(word.at).get(start..).unwrap_or_default()).trim().into()
    }

    fn include(&mut self, word: &Token, depth: usize) -> Checked<()> {
        let line = self.rest_of_line(word);
        let quoted = line.strip_prefix(['"', '<']).and_then(|rest| rest.split_once(['"', '>']));
        let Some((name, _)) = quoted else {
            return refuse(word.at, "`#include` needs a file's name in quotation marks");
        };
        self.includes += 1;
        if depth >= limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            return refuse(word.at, format!("includes are nested over the limit of {limit} deep"));
        }
        if self.includes > limits::INCLUDES {
            return refuse(word.at, format!("over the limit of {} includes", limits::INCLUDES));
        }
        for beside in [word.at.file, self.main] {
            let folder = self.sources.path(beside).parent().unwrap_or(Path::new(""));
            let path = disk::include_path(folder, name);
            let file = match disk::read(&path, self.options) {
                Ok(bytes) => self.sources.add_file(&path, &bytes, self.options),
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => continue,
                Err(error) => {
                    return refuse(word.at, format!("cannot read {}: {error}", path.display()));
                }
            };
            let is_done = self.included_once.contains(&file);
            return if is_done { Ok(()) } else { self.file(file, depth + 1) };
        }
        if is_system_header(name) {
            return Ok(());
        }
        refuse(word.at, format!("cannot find the include \"{name}\""))
    }
}

/// Headers that come with ROBOTC and declare only what is built in here.
fn is_system_header(name: &str) -> bool {
    ["RobotCIntrinsics.c", "FirmwareVersion.h", "math.h", "string.h", "stdlib.h", "stdio.h"]
        .iter()
        .any(|header| header.eq_ignore_ascii_case(name))
}
