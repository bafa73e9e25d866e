//! Directives: includes, conditions, macro definitions and pragmas.

mod condition;
mod include;
mod macros;
mod usage;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use self::macros::Macros;
pub use self::usage::Usage;
use crate::{
    OptionIndex, Options,
    ast::Name,
    config::Config,
    error::{CompileResult, Diagnostic, fail, warn},
    lexer::{Kind, Token, tokenize},
    limits,
    position::Position,
    source::{self, Sources},
};

const PREDEFINED: &str = include_str!("predefined.h");

/// A program after preprocessing.
#[derive(Default)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    pub config: Config,
    pub warnings: Vec<Diagnostic>,
    /// The object-like macros that the program or an option defines.
    pub macro_names: BTreeSet<String>,
    /// Each use of a macro whose body is overridden, and where that body is.
    pub overridden_uses: Vec<(Position, Position)>,
    /// The overrides that do not name a macro, with the program's macros expanded in them.
    pub values: BTreeMap<String, Vec<Token>>,
    pub usage: Usage,
}

/// `overrides` are the bodies that macros get in place of their own.
pub fn preprocess(
    sources: &mut Sources,
    main: u32,
    options: &Options,
    overrides: &BTreeMap<String, Vec<Token>>,
) -> CompileResult<Preprocessed> {
    let mut preprocessor = Preprocessor {
        sources,
        main,
        options,
        overrides,
        macros: Macros::default(),
        output: Preprocessed::default(),
        given_with_parameters: BTreeMap::new(),
        included_once: BTreeSet::new(),
        skipped_includes: Vec::new(),
        has_joystick: false,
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
            return fail(at, format!("`{name}` cannot be the name of a macro"));
        }
        if let Some(invalid) = tokens.iter().find(|token| token.kind == Kind::Invalid) {
            return fail(at, &*invalid.text);
        }
        preprocessor.define(&tokens, at)?;
        if has_parameters(&tokens[1..]) {
            preprocessor.given_with_parameters.insert(tokens[0].text.clone(), tokens[2..].to_vec());
        }
    }
    preprocessor.bytes = 0;
    preprocessor.output.config.wizard_comments(main, preprocessor.sources)?;
    preprocessor.file(main, 0)?;
    preprocessor.read_skipped_includes();
    let Preprocessor { mut macros, mut output, .. } = preprocessor;
    for (name, value) in overrides.iter().filter(|(name, _)| !output.macro_names.contains(*name)) {
        output.values.insert(name.clone(), macros.expand(value.clone())?);
    }
    macros.usage.finish();
    Ok(Preprocessed { overridden_uses: macros.overridden_uses, usage: macros.usage, ..output })
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    main: u32,
    options: &'a Options,
    overrides: &'a BTreeMap<String, Vec<Token>>,
    macros: Macros,
    output: Preprocessed,
    /// The options that define a macro with parameters, each from after its opening bracket.
    given_with_parameters: BTreeMap<Name, Vec<Token>>,
    included_once: BTreeSet<u32>,
    /// Each skipped `#include`: the file that contains it, and the rest of its line.
    skipped_includes: Vec<(PathBuf, String)>,
    /// Whether the stand-in for `JoystickDriver.c` has been included.
    has_joystick: bool,
    includes: usize,
    bytes: usize,
}

/// An `#if` that has not met its `#endif`.
struct OpenIf {
    at: Position,
    active: bool,
    /// Whether no later branch may be taken.
    decided: bool,
    /// Whether this branch is under `#if 0`, so that no macro could switch it on.
    is_commented_out: bool,
}

impl Preprocessor<'_> {
    fn tokenize(&mut self, file: u32) -> CompileResult<Vec<Token>> {
        self.bytes += self.sources.text(file).len();
        if self.bytes > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            let message =
                format!("the source, with its includes, is over the limit of {limit} MiB");
            return fail(Position::NOWHERE, message);
        }
        let mut tokens = tokenize(self.sources.text(file), file);
        // Only the name, so that a program compiles the same wherever its folder is.
        let name = self.sources.path(file).file_name().unwrap_or_default().to_string_lossy();
        for token in tokens.iter_mut().filter(|token| token.is("__FILE__")) {
            token.kind = Kind::Text;
            token.text = name.bytes().map(char::from).collect::<String>().into();
        }
        Ok(tokens)
    }

    fn file(&mut self, file: u32, depth: usize) -> CompileResult<()> {
        let tokens = self.tokenize(file)?;
        let mut open: Vec<OpenIf> = Vec::new();
        let mut text = Vec::new();
        let lines: Vec<_> = lines(&tokens).collect();
        for (index, &line) in lines.iter().enumerate() {
            let default = guarded_default(&lines[index..]);
            let untested = default.filter(|name| !self.macros.usage.is_tested(name));
            let active = open.last().is_none_or(|last| last.active);
            if !active && !open.last().is_some_and(|last| last.is_commented_out) {
                self.skip(line);
            }
            match line {
                [hash] if hash.is("#") => {}
                [hash, word, rest @ ..] if hash.is("#") => {
                    self.output.tokens.extend(self.macros.expand(std::mem::take(&mut text))?);
                    if !self.conditional(word, rest, &mut open)? && active {
                        self.directive(word, rest, depth)?;
                    }
                    if let Some(name) = untested {
                        self.macros.usage.forget_test(name);
                    }
                }
                _ if active => text.extend_from_slice(line),
                _ => {}
            }
        }
        self.output.tokens.extend(self.macros.expand(text)?);
        open.last().map_or(Ok(()), |last| fail(last.at, "this `#if` has no `#endif`"))
    }

    fn skip(&mut self, line: &[Token]) {
        self.macros.usage.record_skipped(line);
        if let [hash, word, ..] = line
            && hash.is("#")
            && word.is("include")
            && self.skipped_includes.len() < limits::INCLUDES
        {
            let including = self.sources.path(word.at.file).to_owned();
            self.skipped_includes.push((including, self.rest_of_line(word)));
        }
    }

    /// Handles a directive of the `#if` family. Returns false if `word` is not one.
    fn conditional(
        &mut self,
        word: &Token,
        rest: &[Token],
        open: &mut Vec<OpenIf>,
    ) -> CompileResult<bool> {
        let is_commented_out = |outer: Option<&OpenIf>| {
            outer.is_some_and(|outer| outer.is_commented_out)
                || matches!(rest, [only] if only.kind == Kind::Integer(0))
        };
        match &*word.text {
            "if" | "ifdef" | "ifndef" => {
                let skipped = open.last().is_some_and(|outer| !outer.active);
                let active = !skipped && self.is_true(word, rest)?;
                let is_commented_out = is_commented_out(open.last());
                open.push(OpenIf {
                    at: word.at,
                    active,
                    decided: skipped || active,
                    is_commented_out,
                });
            }
            "elif" | "else" | "endif" => {
                let Some(OpenIf { at, decided, .. }) = open.pop() else {
                    return fail(word.at, format!("this `#{}` has no `#if`", word.text));
                };
                if !word.is("endif") {
                    let active = !decided && (word.is("else") || self.is_true(word, rest)?);
                    let is_commented_out = is_commented_out(open.last());
                    if decided && !is_commented_out {
                        // Other macros could make this condition the one that decides.
                        self.macros.usage.record_skipped(rest);
                    }
                    open.push(OpenIf { at, active, decided: decided || active, is_commented_out });
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_true(&mut self, word: &Token, rest: &[Token]) -> CompileResult<bool> {
        self.macros.usage.record_condition(rest);
        match (&*word.text, rest.first()) {
            (_, None) => fail(word.at, format!("`#{}` needs a condition", word.text)),
            ("ifdef", Some(name)) => Ok(self.macros.test(&name.text)),
            ("ifndef", Some(name)) => Ok(!self.macros.test(&name.text)),
            _ => condition::is_true(rest, &mut self.macros, &mut self.output.warnings),
        }
    }

    fn directive(&mut self, word: &Token, rest: &[Token], depth: usize) -> CompileResult<()> {
        match &*word.text {
            "define" => {
                self.macros.usage.record_definition(rest);
                self.define(rest, word.at)?;
            }
            "undef" => {
                for name in rest {
                    self.macros.undefine(&name.text);
                }
            }
            "include" => self.include(word, depth)?,
            "error" => return fail(word.at, format!("#error {}", self.rest_of_line(word))),
            "warn" | "warning" | "info" if self.output.warnings.len() < limits::WARNINGS => {
                let message = self.rest_of_line(word);
                self.output.warnings.push(Diagnostic { at: word.at, message });
            }
            "warn" | "warning" | "info" | "line" => {}
            "pragma" if rest.first().is_some_and(|first| first.is("once")) => {
                self.included_once.insert(word.at.file);
            }
            "pragma" if is_user_model(rest) => self.user_model(word, depth)?,
            "pragma" => {
                if let Some(warning) = self.output.config.pragma(rest, self.sources)? {
                    warn(&mut self.output.warnings, warning.at, warning.message);
                }
            }
            other => return fail(word.at, format!("there is no directive `#{other}`")),
        }
        Ok(())
    }

    fn define(&mut self, tokens: &[Token], at: Position) -> CompileResult<()> {
        let Some((name, rest)) = tokens.split_first().filter(|(name, _)| name.kind == Kind::Name)
        else {
            return fail(at, "`#define` needs a name");
        };
        if let Some(given) = self.given_with_parameters.get(&name.text) {
            return self.macros.define_function(name, given);
        }
        if has_parameters(rest) {
            let given = self.options.defines.iter().position(|(given, _)| *given == *name.text);
            if let Some(index) = given {
                let file = self.sources.add_text("", Some(OptionIndex::Define(index)));
                let message = format!(
                    "the program's macro `{0}` has parameters; name them too, as in `{0}(x)`",
                    name.text
                );
                return fail(Position { file, line: 1, column: 1 }, message);
            }
            return self.macros.define_function(name, &rest[1..]);
        }
        self.output.macro_names.insert(name.text.to_string());
        let other = self.overrides.get(&*name.text);
        self.macros.define_object(name, other.map_or(rest, Vec::as_slice), other.is_some());
        Ok(())
    }

    /// The rest of a directive's line. It is read from the source text, because a backslash in a
    /// file name is not an escape.
    fn rest_of_line(&self, word: &Token) -> String {
        let start = word.at.column as usize - 1 + word.text.len();
        source::decode(self.sources.line(word.at).get(start..).unwrap_or_default()).trim().into()
    }
}

fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

/// `rest` is what follows a macro's name in its definition.
fn has_parameters(rest: &[Token]) -> bool {
    rest.first().is_some_and(|next| next.is("(") && !next.follows_space)
}

/// `pragma` is what follows `#pragma`.
fn is_user_model(pragma: &[Token]) -> bool {
    let is = |token: &Token, word| token.text.eq_ignore_ascii_case(word);
    matches!(pragma, [config, _, kind, ..] if is(config, "config") && is(kind, "UserModel"))
}

/// If these lines only give a macro a default, with `#ifndef`, `#define` and `#endif`, returns its
/// name. Such a test does not count as a use of the macro.
fn guarded_default<'a>(lines: &[&'a [Token]]) -> Option<&'a str> {
    let [[hash, test, name], [_, define, same, ..], [_, end], ..] = lines else { return None };
    let is_guard = hash.is("#") && test.is("ifndef") && define.is("define") && end.is("endif");
    (is_guard && name.text == same.text).then_some(&name.text)
}
