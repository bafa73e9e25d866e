//! A recursive-descent parser from tokens to a syntax tree.

mod declaration;
mod expression;
mod statement;

use std::collections::BTreeSet;

use crate::{
    ast::{Expression, Item, Name},
    error::{CompileResult, Diagnostic, fail, too_deep, warn},
    lexer::{Kind, Token},
    limits,
    position::Position,
};

pub fn parse_program(tokens: &[Token], warnings: &mut Vec<Diagnostic>) -> CompileResult<Vec<Item>> {
    let mut parser = Parser::new(tokens, Position::NOWHERE);
    let mut items = Vec::new();
    let (mut seen, mut repeated_files) = (BTreeSet::new(), BTreeSet::new());
    while parser.peek().kind != Kind::End {
        if parser.eat(";") || parser.skip_intrinsic() {
            continue;
        }
        let (start, at) = (parser.next, parser.peek().at);
        let item = parser.item()?;
        // Programs by several authors include a file twice with no guard.
        let text: Vec<_> = tokens[start..parser.next].iter().map(|token| &token.text).collect();
        let is_prototype = matches!(&item, Item::Function(function) if function.body.is_none());
        if seen.insert((at, text)) || is_prototype {
            items.push(item);
        } else if repeated_files.insert(at.file) {
            warn(warnings, at, "this file is included twice, and only the first time counts");
        }
    }
    warnings.append(&mut parser.warnings);
    Ok(items)
}

/// Parses one expression or brace initialiser, with nothing after it.
pub fn parse_value(tokens: &[Token], at: Position) -> CompileResult<Expression> {
    let mut parser = Parser::new(tokens, at);
    let value = parser.initialiser()?;
    if parser.peek().kind == Kind::End { Ok(value) } else { parser.expected("nothing more") }
}

struct Parser<'a> {
    tokens: &'a [Token],
    next: usize,
    end: Token,
    depth: usize,
    /// C cannot be parsed without knowing which names are types.
    type_names: BTreeSet<Name>,
    /// ROBOTC's own keywords, except any that the program declares as names.
    extensions: Vec<&'static str>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a [Token], start: Position) -> Self {
        let end = Token::new(Kind::End, "", tokens.last().map_or(start, |last| last.at));
        let declares =
            |before: &Token| before.kind == Kind::Name && !before.is("else") && !before.is("do");
        let mut extensions = vec!["repeat", "repeatUntil", "until"];
        extensions
            .retain(|word| !tokens.windows(2).any(|pair| pair[1].is(word) && declares(&pair[0])));
        Self {
            tokens,
            next: 0,
            end,
            extensions,
            depth: 0,
            type_names: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    fn ahead(&self, count: usize) -> &Token {
        self.tokens.get(self.next + count).unwrap_or(&self.end)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> CompileResult<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// ROBOTC supplies a semicolon that is missing at the end of a line or a block, and warns.
    fn eat_semicolon(&mut self) -> bool {
        if self.eat(";") {
            return true;
        }
        let (last, next) = (&self.tokens[self.next.saturating_sub(1)..], self.peek());
        let Some(at) = last.first().map(|last| last.at) else { return false };
        let starts_new_line =
            next.kind == Kind::Name && (next.at.file, next.at.line) != (at.file, at.line);
        let is_missing = starts_new_line || next.is("}");
        if is_missing {
            warn(&mut self.warnings, at, "a `;` is missing after this");
        }
        is_missing
    }

    /// ROBOTC also supplies a `)` that is missing before a semicolon, and warns.
    fn eat_closing_parenthesis(&mut self) -> bool {
        let is_missing = self.peek().is(";");
        if is_missing {
            let at = self.peek().at;
            warn(&mut self.warnings, at, "a `)` is missing before this `;`");
        }
        is_missing || self.eat(")")
    }

    fn expected<T>(&self, wanted: &str) -> CompileResult<T> {
        let token = self.peek();
        let found = match token.kind {
            Kind::Invalid => return fail(token.at, &*token.text),
            Kind::End => "the end".into(),
            Kind::Text => "a string".into(),
            _ => format!("`{}`", token.text),
        };
        fail(token.at, format!("expected {wanted}, found {found}"))
    }

    fn eat_name(&mut self) -> Option<Name> {
        let name = is_name(self.peek()).then(|| self.peek().text.clone());
        self.next += usize::from(name.is_some());
        name
    }

    fn name(&mut self) -> CompileResult<Name> {
        self.eat_name().map_or_else(|| self.expected("a name"), Ok)
    }

    fn descend(&mut self) -> CompileResult<()> {
        self.depth += 1;
        if self.depth > limits::NESTING { too_deep(self.peek().at) } else { Ok(()) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> CompileResult<T>) -> CompileResult<T> {
        let depth = self.depth;
        self.descend()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    /// Parses a comma-separated list up to `close`. A trailing comma is allowed.
    fn list<T>(
        &mut self,
        close: &str,
        mut parse: impl FnMut(&mut Self) -> CompileResult<T>,
    ) -> CompileResult<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(parse(self)?);
            if !self.eat(",") && !self.peek().is(close) {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok(items)
    }
}

fn is_name(token: &Token) -> bool {
    const KEYWORDS: [&str; 27] = [
        "if", "else", "while", "do", "for", "switch", "case", "default", "break", "continue",
        "return", "goto", "sizeof", "typedef", "struct", "union", "enum", "const", "static",
        "void", "int", "long", "short", "float", "char", "bool", "unsigned",
    ];
    token.kind == Kind::Name && !KEYWORDS.contains(&&*token.text)
}
