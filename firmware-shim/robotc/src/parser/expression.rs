//! Expressions.

use super::Parser;
use crate::{
    ast::{Expression, Form, Link, Prefix},
    error::{Checked, refuse},
    lexer::{Kind, Token},
    operator::Operator,
};

/// An operator and how tightly it binds.
fn binary(symbol: &str) -> Option<(Operator, u8)> {
    Some(match symbol {
        "|" => (Operator::Or, 1),
        "^" => (Operator::Xor, 2),
        "&" => (Operator::And, 3),
        "==" => (Operator::Equal, 4),
        "!=" => (Operator::NotEqual, 4),
        "<" => (Operator::Less, 5),
        "<=" => (Operator::LessOrEqual, 5),
        ">" => (Operator::Greater, 5),
        ">=" => (Operator::GreaterOrEqual, 5),
        "<<" => (Operator::ShiftLeft, 6),
        ">>" => (Operator::ShiftRight, 6),
        "+" => (Operator::Add, 7),
        "-" => (Operator::Subtract, 7),
        "*" => (Operator::Multiply, 8),
        "/" => (Operator::Divide, 8),
        "%" => (Operator::Remainder, 8),
        _ => return None,
    })
}

fn symbol(token: &Token) -> &str {
    if token.kind == Kind::Symbol { &token.text } else { "" }
}

fn step(token: &Token) -> Option<Operator> {
    match symbol(token) {
        "++" => Some(Operator::Add),
        "--" => Some(Operator::Subtract),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Checked<Expression> {
        let first = self.assignment()?;
        if !self.peek().is(",") {
            return Ok(first);
        }
        let (at, mut parts) = (first.at, vec![first]);
        while self.eat(",") {
            parts.push(self.assignment()?);
        }
        Ok(Expression { form: Form::Sequence(parts), at })
    }

    pub(super) fn assignment(&mut self) -> Checked<Expression> {
        let target = self.nested(Self::conditional)?;
        let operator = match symbol(self.peek()).strip_suffix('=') {
            Some("") => None,
            Some(operator) => binary(operator).map(|(operator, _)| operator),
            None => return Ok(target),
        };
        self.next += 1;
        let (at, value) = (target.at, self.nested(Self::assignment)?);
        Ok(Expression { form: Form::Assign(operator, Box::new([target, value])), at })
    }

    pub(super) fn conditional(&mut self) -> Checked<Expression> {
        let condition = self.logical(true)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let (at, yes) = (condition.at, self.expression()?);
        self.expect(":")?;
        let no = self.assignment()?;
        Ok(Expression { form: Form::Conditional(Box::new([condition, yes, no])), at })
    }

    fn logical(&mut self, decisive: bool) -> Checked<Expression> {
        let mut operands = Vec::new();
        loop {
            let operand = if decisive { self.logical(false) } else { self.chain(0) }?;
            let more = self.eat(if decisive { "||" } else { "&&" });
            if !more && operands.is_empty() {
                return Ok(operand);
            }
            operands.push(operand);
            if !more {
                let at = operands[0].at;
                return Ok(Expression { form: Form::Logical { decisive, operands }, at });
            }
        }
    }

    /// All the operators that bind more tightly than `floor`.
    fn chain(&mut self, floor: u8) -> Checked<Expression> {
        let first = self.unary()?;
        let mut links = Vec::new();
        while let Some((operator, binding)) = binary(symbol(self.peek())).filter(|op| op.1 > floor)
        {
            let at = self.peek().at;
            self.next += 1;
            links.push(Link {
                operator,
                operand: self.nested(|parser| parser.chain(binding))?,
                at,
            });
        }
        if links.is_empty() {
            return Ok(first);
        }
        Ok(Expression { at: first.at, form: Form::Chain(Box::new(first), links) })
    }

    fn unary(&mut self) -> Checked<Expression> {
        let token = self.peek();
        let is_prefix = matches!(symbol(token), "-" | "+" | "!" | "~" | "*" | "&" | "++" | "--");
        if is_prefix || token.is("sizeof") || self.starts_cast() {
            return self.nested(Self::prefixed);
        }
        let (operand, depth) = (self.primary()?, self.depth);
        let expression = self.suffixed(operand);
        self.depth = depth;
        expression
    }

    fn starts_cast(&self) -> bool {
        let after = self.ahead(2);
        let is_whole = after.kind == Kind::Name || after.is(")") || after.is("*");
        self.peek().is("(") && is_whole && self.is_type(self.ahead(1))
    }

    fn prefixed(&mut self) -> Checked<Expression> {
        let token = self.peek().clone();
        self.next += 1;
        let prefix = match &*token.text {
            "+" => return self.unary(),
            "-" => Some(Prefix::Negate),
            "!" => Some(Prefix::Not),
            "~" => Some(Prefix::Complement),
            "*" => Some(Prefix::Dereference),
            "&" => Some(Prefix::AddressOf),
            "sizeof" if !self.starts_cast() => Some(Prefix::SizeOf),
            _ => None,
        };
        let form = if let Some(prefix) = prefix {
            Form::Prefix(prefix, Box::new(self.unary()?))
        } else if let Some(operator) = step(&token) {
            Form::Step { operator, gives_old: false, target: Box::new(self.unary()?) }
        } else {
            self.next += usize::from(token.is("sizeof"));
            let ty = Box::new(self.parameter()?);
            self.expect(")")?;
            if token.is("(") {
                Form::Cast(ty, Box::new(self.unary()?))
            } else {
                Form::SizeOfType(ty)
            }
        };
        Ok(Expression { form, at: token.at })
    }

    fn suffixed(&mut self, mut operand: Expression) -> Checked<Expression> {
        loop {
            let at = operand.at;
            let form = if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Form::Index(Box::new([operand, index]))
            } else if self.eat("(") {
                let Form::Name(name) = operand.form else {
                    return refuse(at, "only a function can be called; is an operator missing?");
                };
                Form::Call(name, self.list(")", Self::assignment)?)
            } else if self.eat(".") || self.eat("->") {
                Form::Field(Box::new(operand), self.name()?)
            } else if let Some(operator) = step(self.peek()) {
                self.next += 1;
                Form::Step { operator, gives_old: true, target: Box::new(operand) }
            } else {
                return Ok(operand);
            };
            self.descend()?;
            operand = Expression { form, at };
        }
    }

    fn primary(&mut self) -> Checked<Expression> {
        let at = self.peek().at;
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        }
        let form = match self.peek().kind {
            Kind::Integer(value) if self.peek().text.contains('l') => Form::Long(value),
            Kind::Integer(value) => Form::Integer(value),
            Kind::Float(value) => Form::Float(value),
            Kind::Character(value) => Form::Character(value),
            Kind::Text => {
                let mut bytes = Vec::new();
                while self.peek().kind == Kind::Text {
                    bytes.extend(self.peek().text.chars().map(|byte| byte as u8));
                    self.next += 1;
                }
                return Ok(Expression { form: Form::Text(bytes), at });
            }
            _ if super::is_name(self.peek()) => Form::Name(self.peek().text.clone()),
            _ => return self.expected("a value"),
        };
        self.next += 1;
        Ok(Expression { form, at })
    }
}
