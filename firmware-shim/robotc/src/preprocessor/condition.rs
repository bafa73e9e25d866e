//! The value of an `#if` line.

use super::macros::Macros;
use crate::{
    ast::{Expression, Form, Prefix},
    error::{Checked, Diagnostic, refuse},
    lexer::{Kind, Token},
    limits,
    names::suggestion,
    parser,
    source::Position,
};

/// A name that is no macro counts as 0, as in C. It gets a warning, because it may be a misspelling,
/// a constant, or a macro that only the real compiler defines. `line` is not empty.
pub(super) fn holds(
    line: &[Token],
    macros: &mut Macros,
    warnings: &mut Vec<Diagnostic>,
) -> Checked<bool> {
    let mut tokens = Vec::new();
    let mut rest = line;
    while let Some((first, after)) = rest.split_first() {
        let (name, after) = match after {
            [open, name, close, after @ ..] if open.is("(") && close.is(")") => (Some(name), after),
            [name, after @ ..] => (Some(name), after),
            [] => (None, after),
        };
        if let Some(name) = name.filter(|_| first.is("defined")) {
            let value = macros.test(&name.text).into();
            tokens.push(Token::new(Kind::Integer(value), "defined", first.at));
            rest = after;
        } else {
            tokens.push(first.clone());
            rest = &rest[1..];
        }
    }
    let condition = parser::parse_value(&macros.expand(tokens)?, line[0].at)?;
    let mut unknown = Vec::new();
    let value = evaluate(&condition, &mut unknown)?;
    for (name, at) in unknown.into_iter().take(limits::WARNINGS.saturating_sub(warnings.len())) {
        let hint = suggestion(name, macros.names());
        let message = format!("`{name}` is not a macro, so it counts as 0 here{hint}");
        warnings.push(Diagnostic { at, message });
    }
    Ok(value != 0)
}

/// Names that have no value are added to `unknown`, unless `&&`, `||` or `?:` skips them.
fn evaluate<'a>(
    expression: &'a Expression,
    unknown: &mut Vec<(&'a str, Position)>,
) -> Checked<i32> {
    let mut evaluate = |operand| evaluate(operand, unknown);
    Ok(match &expression.form {
        Form::Integer(value) | Form::Long(value) => *value as i32,
        Form::Name(name) if matches!(&**name, "true" | "false") => (**name == *"true").into(),
        Form::Name(name) => {
            unknown.push((name, expression.at));
            0
        }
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
            let chosen = if evaluate(&parts[0])? != 0 { 1 } else { 2 };
            evaluate(&parts[chosen])?
        }
        _ => return refuse(expression.at, "`#if` takes only whole numbers and macros"),
    })
}
