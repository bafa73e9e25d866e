//! Types, variables and functions.

use std::rc::Rc;

use super::{Parser, is_name};
use crate::{
    ast::{
        Base, BaseKind, Declaration, Declarator, ExprKind, Expression, Function, Item, Parameter,
    },
    error::{CompileResult, warn},
    headers,
    lexer::{Kind, Token},
    types::{Scalar, Type},
};

const QUALIFIERS: [&str; 6] = ["const", "static", "extern", "typedef", "volatile", "inline"];

fn built_in(token: &Token) -> Option<Type> {
    Some(Type::Scalar(match &*token.text {
        _ if token.kind != Kind::Name => return None,
        "void" => return Some(Type::Void),
        "string" => return Some(Type::String),
        "bool" => Scalar::Bool,
        "char" => Scalar::Char,
        "byte" | "sbyte" => Scalar::Byte,
        "ubyte" => Scalar::UnsignedByte,
        "int" | "short" | "word" | "uword" | "signed" | "unsigned" => Scalar::Int,
        "long" | "ulong" => Scalar::Long,
        "float" | "double" => Scalar::Float,
        _ => return None,
    }))
}

impl Parser<'_> {
    pub(super) fn is_type(&self, token: &Token) -> bool {
        token.kind == Kind::Name
            && (built_in(token).is_some()
                || QUALIFIERS.iter().chain(&["struct", "union", "enum"]).any(|word| token.is(word))
                || self.type_names.contains(&token.text)
                || headers::is_type_name(&token.text))
    }

    /// Two names in a row can only be a declaration, even if the type has the wrong case.
    pub(super) fn starts_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let declares =
            second.kind == Kind::Name || ["*", "&", "{"].iter().any(|symbol| second.is(symbol));
        (self.is_type(first) && declares)
            || (is_name(first) && is_name(second))
            || self.is_at_register_keyword()
    }

    /// In ROBOTC `register` is an ordinary name, so it is C's keyword only in front of a type.
    fn is_at_register_keyword(&self) -> bool {
        self.peek().is("register") && self.is_type(self.ahead(1))
    }

    /// Skips a declaration of one of ROBOTC's intrinsics, which libraries copy from its headers.
    /// They are built in here, so a use of any other is an error.
    pub(super) fn skip_intrinsic(&mut self) -> bool {
        let is_intrinsic = self.peek().is("intrinsic") && self.ahead(1).kind == Kind::Name;
        while is_intrinsic && !self.eat(";") && self.peek().kind != Kind::End {
            self.next += 1;
        }
        is_intrinsic
    }

    /// Skips a prototype in a block. Every function is known everywhere without one.
    pub(super) fn skip_prototype(&mut self) -> bool {
        let (start, warnings) = (self.next, self.warnings.len());
        let is_prototype = self.is_type(self.peek()) && self.is_at_function() && {
            self.next += 3;
            self.parameters().is_ok() && self.eat(";")
        };
        if !is_prototype {
            self.next = start;
            self.warnings.truncate(warnings);
        } else {
            let name = &self.tokens[start + 1];
            let message = format!("this declares `{}`, and does not call it", name.text);
            warn(&mut self.warnings, name.at, message);
        }
        is_prototype
    }

    /// Whether the next tokens are a word, a name and `(`, as a function's header starts.
    fn is_at_function(&self) -> bool {
        self.peek().kind == Kind::Name && is_name(self.ahead(1)) && self.ahead(2).is("(")
    }

    pub(super) fn item(&mut self) -> CompileResult<Item> {
        let is_task =
            self.peek().kind == Kind::Name && self.peek().text.eq_ignore_ascii_case("task");
        // `sub` comes from NQC, where it starts a function with no result.
        let is_sub = self.peek().is("sub") && !self.is_type(self.peek()) && self.is_at_function();
        self.next += usize::from(is_task || is_sub);
        let base = if is_task || is_sub {
            self.plain_base(BaseKind::BuiltIn(Type::Void))
        } else if is_name(self.peek()) && self.ahead(1).is("(") {
            self.plain_base(BaseKind::BuiltIn(Type::INT))
        } else {
            self.base()?
        };
        let start = self.next;
        let declarator = self.declarator()?;
        if !is_task && !self.peek().is("(") {
            self.next = start;
            return self.declarators(base).map(Item::Declaration);
        }
        if declarator.name.is_empty() {
            return self.expected("a name");
        }
        let parameters = if self.eat("(") { self.parameters()? } else { Vec::new() };
        let is_prototype = (self.peek().is(";") || self.is_at_function()) && self.eat_semicolon();
        let body = if is_prototype { None } else { Some(self.block()?) };
        let is_task = is_task || *declarator.name == *"main";
        Ok(Item::Function(Function { is_task, result: base, declarator, parameters, body }))
    }

    fn parameters(&mut self) -> CompileResult<Vec<Parameter>> {
        if self.peek().is("void") && self.ahead(1).is(")") {
            self.next += 1;
        }
        self.list(")", Self::parameter)
    }

    pub(super) fn parameter(&mut self) -> CompileResult<Parameter> {
        Ok(Parameter { base: self.base()?, declarator: self.declarator()? })
    }

    pub(super) fn declaration(&mut self) -> CompileResult<Declaration> {
        let base = self.base()?;
        self.declarators(base)
    }

    fn declarators(&mut self, base: Base) -> CompileResult<Declaration> {
        // In `int volatile;` the intended name was read as part of the type.
        if self.peek().is(";") && matches!(base.kind, BaseKind::BuiltIn(_)) && !base.is_typedef {
            return self.expected("a name to declare");
        }
        let mut declarators = Vec::new();
        while !self.eat(";") {
            let declarator = self.declarator()?;
            if declarator.name.is_empty() {
                return self.expected("a name to declare");
            }
            if base.is_typedef {
                self.type_names.insert(declarator.name.clone());
            }
            declarators.push(declarator);
            if self.eat_semicolon() {
                break;
            }
            if !self.eat(",") {
                return self.expected("`,` or `;`");
            }
        }
        Ok(Declaration { base, declarators })
    }

    fn plain_base(&self, kind: BaseKind) -> Base {
        let at = self.peek().at;
        Base { kind, is_const: false, is_static: false, is_extern: false, is_typedef: false, at }
    }

    fn base(&mut self) -> CompileResult<Base> {
        let mut base = self.plain_base(BaseKind::BuiltIn(Type::INT));
        let start = self.next;
        self.qualifiers(&mut base);
        if self.is_at_register_keyword() {
            self.next += 1;
            self.qualifiers(&mut base);
        }
        let is_union = self.peek().is("union");
        if self.eat("struct") || self.eat("union") {
            base.kind = self.nested(|parser| parser.record(is_union))?;
        } else if self.eat("enum") {
            base.kind = self.enumeration()?;
        } else if let Some(ty) = self.built_in_type() {
            base.kind = BaseKind::BuiltIn(ty);
        } else if self.next == start || !self.ahead(1).is("=") {
            // Otherwise it is `const size = 3`, where `int` is understood.
            let name = self.eat_name().map_or_else(|| self.expected("a declaration"), Ok)?;
            base.kind = BaseKind::Named(name);
        }
        self.qualifiers(&mut base);
        Ok(base)
    }

    fn qualifiers(&mut self, base: &mut Base) {
        while let Some(word) = QUALIFIERS.into_iter().find(|word| self.eat(word)) {
            base.is_const |= word == "const";
            base.is_static |= word == "static";
            base.is_extern |= word == "extern";
            base.is_typedef |= word == "typedef";
        }
    }

    fn built_in_type(&mut self) -> Option<Type> {
        let mut ty = built_in(self.peek())?;
        let is_unsigned = self.peek().is("unsigned");
        let has_sign = is_unsigned || self.peek().is("signed");
        self.next += 1;
        if has_sign && let Some(sized) = built_in(self.peek()) {
            ty = sized;
            self.next += 1;
        }
        while ["int", "long", "short", "double"].iter().any(|word| self.peek().is(word)) {
            ty = built_in(self.peek()).filter(|more| *more != Type::INT).unwrap_or(ty);
            self.next += 1;
        }
        let is_byte = ty.matches(&Type::CHAR);
        Some(if is_unsigned && is_byte { Type::Scalar(Scalar::UnsignedByte) } else { ty })
    }

    fn record(&mut self, is_union: bool) -> CompileResult<BaseKind> {
        let tag = self.eat_name();
        self.type_names.extend(tag.clone());
        if tag.is_some() && !self.peek().is("{") {
            return Ok(BaseKind::Record { tag, is_union, fields: None });
        }
        self.expect("{")?;
        let mut fields = Vec::new();
        while !self.eat("}") {
            if !self.eat(";") {
                fields.push(self.declaration()?);
            }
        }
        Ok(BaseKind::Record { tag, is_union, fields: Some(fields) })
    }

    fn enumeration(&mut self) -> CompileResult<BaseKind> {
        let base = self.built_in_type();
        let tag = self.eat_name();
        if let Some(tag) = &tag {
            self.type_names.insert(tag.clone());
            if !self.peek().is("{") {
                return Ok(BaseKind::Named(tag.clone()));
            }
        }
        self.expect("{")?;
        let members = self.list("}", |parser| {
            if is_name(parser.peek()) { parser.declarator() } else { parser.expected("a name") }
        })?;
        Ok(BaseKind::Enum { tag, base, members })
    }

    fn declarator(&mut self) -> CompileResult<Declarator> {
        let mut declarator = Declarator::default();
        while self.eat("*") {
            declarator.pointers += 1;
            self.eat("const");
        }
        declarator.is_reference = self.eat("&");
        declarator.at = self.peek().at;
        declarator.name = self.eat_name().unwrap_or_default();
        while self.eat("[") {
            let length = if self.peek().is("]") { None } else { Some(self.assignment()?) };
            declarator.dimensions.push(length);
            self.expect("]")?;
        }
        if self.eat("=") {
            declarator.initialiser = Some(Rc::new(self.initialiser()?));
        }
        Ok(declarator)
    }

    pub(super) fn initialiser(&mut self) -> CompileResult<Expression> {
        let at = self.peek().at;
        if !self.eat("{") {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.list("}", Self::initialiser))?;
        Ok(Expression { kind: ExprKind::List(items), at })
    }
}
