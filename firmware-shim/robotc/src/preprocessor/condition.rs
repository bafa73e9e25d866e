//! The value of an `#if` line.

use super::macros::Macros;
use crate::{
    ast::{Expression, Form, Prefix},
    error::{Checked, refuse},
    lexer::{Kind, Token},
    parser,
};

/// `line` is not empty.
pub(super) fn holds(line: &[Token], macros: &mut Macros) -> Checked<bool> {
    let mut tokens = Vec::new();
    let mut rest = line;
    while let Some((first, after)) = rest.split_first() {
        let (name, after) = match after {
            [open, name, close, after @ ..] if open.is("(") && close.is(")") => (Some(name), after),
            [name, after @ ..] => (Some(name), after),
            [] => (None, after),
        };
        if let Some(name) = name.filter(|_| first.is("defined")) {
            let value = macros.is_defined(&name.text).into();
            tokens.push(Token::new(Kind::Integer(value), "defined", first.at));
            rest = after;
        } else {
            tokens.push(first.clone());
            rest = &rest[1..];
        }
    }
    Ok(evaluate(&parser::parse_value(&macros.expand(tokens)?, line[0].at)?)? != 0)
}

fn evaluate(expression: &Expression) -> Checked<i32> {
    Ok(match &expression.form {
        Form::Integer(value) | Form::Long(value) => *value as i32,
        Form::Name(name) => (**name == *"true").into(),
        Form::Prefix(Prefix::Not, operand) => (evaluate(operand)? == 0).into(),
        Form::Prefix(Prefix::Negate, operand) => evaluate(operand)?.wrapping_neg(),
        Form::Prefix(Prefix::Complement, operand) => !evaluate(operand)?,
        Form::Chain(first, links) => links.iter().try_fold(evaluate(first)?, |left, link| {
            let value = link.operator.of_integers(left, evaluate(&link.operand)?);
            value.map_or_else(|| refuse(link.at, "this has no value"), |value| Ok(value as i32))
        })?,
        Form::Logical { decisive, operands } => {
            for operand in operands {
                if (evaluate(operand)? != 0) == *decisive {
                    return Ok((*decisive).into());
                }
            }
            (!decisive).into()
        }
        Form::Conditional(parts) => {
            evaluate(&parts[if evaluate(&parts[0])? != 0 { 1 } else { 2 }])?
        }
        _ => return refuse(expression.at, "`#if` takes only whole numbers and macros"),
    })
}
