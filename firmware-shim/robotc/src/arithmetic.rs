//! Operators on values that are known when compiling.

use crate::ast::Operator;

/// The exact result, or `None` for a division by zero or a shift count outside 0 to 31.
pub(crate) fn integer(operator: Operator, left: i32, right: i32) -> Option<i64> {
    let (a, b) = (i64::from(left), i64::from(right));
    let count = (0..32).contains(&b).then_some(b);
    Some(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a.checked_div(b)?,
        Operator::Remainder => a.checked_rem(b)?,
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        Operator::ShiftLeft => a << count?,
        Operator::ShiftRight => a >> count?,
        _ => compare(operator, a, b).into(),
    })
}

/// `None` for a division by zero, and for an operator that floats do not have.
pub(crate) fn float(operator: Operator, a: f32, b: f32) -> Option<f32> {
    match operator {
        Operator::Add => Some(a + b),
        Operator::Subtract => Some(a - b),
        Operator::Multiply => Some(a * b),
        Operator::Divide if b != 0.0 => Some(a / b),
        Operator::Remainder if b != 0.0 => Some(libm::fmodf(a, b)),
        _ => None,
    }
}

pub(crate) fn compare<T: PartialOrd>(operator: Operator, a: T, b: T) -> bool {
    match operator {
        Operator::Equal => a == b,
        Operator::Less => a < b,
        Operator::LessOrEqual => a <= b,
        Operator::Greater => a > b,
        Operator::GreaterOrEqual => a >= b,
        _ => a != b,
    }
}
