//! How many digits a measured value is shown with.

use boardbench_units::Dimension;

/// No part of a machine is known better than this many significant digits say.
const DIGITS: i32 = 3;

/// Formats a value with its unit and three significant digits. A whole number keeps all its digits,
/// and only an exact 100 % is shown as that.
pub fn format_value(value: f64, dimension: Dimension) -> String {
    format_against(value, dimension, &[])
}

/// Like [`format_value`], with as many more digits as it takes to stay on the same side of each
/// bound.
pub(crate) fn format_against(value: f64, dimension: Dimension, bounds: &[f64]) -> String {
    let [shown] = fewest_digits([value], dimension, bounds);
    dimension.display(shown).to_string()
}

/// Like [`format_value`], with as many more digits as it takes for values that differ to look
/// different.
pub fn format_apart<const N: usize>(values: [f64; N], dimension: Dimension) -> [String; N] {
    fewest_digits(values, dimension, &[]).map(|shown| dimension.display(shown).to_string())
}

/// Rounds the values as far as keeps their order, among themselves and against the bounds.
fn fewest_digits<const N: usize>(
    values: [f64; N],
    dimension: Dimension,
    bounds: &[f64],
) -> [f64; N] {
    let whole = (dimension == Dimension::SHARE).then_some(1.0);
    let keeps_order = |shown: &[f64; N]| {
        let pairs = || values.into_iter().zip(*shown);
        let fixed = || bounds.iter().copied().chain(whole).map(|bound| (bound, bound));
        pairs().all(|(value, shown)| {
            pairs().chain(fixed()).all(|(other, other_shown)| {
                value.partial_cmp(&other) == shown.partial_cmp(&other_shown)
            })
        })
    };
    let round = |digits| values.map(|value| significant(value, digits));
    (DIGITS..=f64::DIGITS as i32).map(round).find(keeps_order).unwrap_or(values)
}

fn significant(value: f64, digits: i32) -> f64 {
    let first = libm::log10(value.abs()).floor().clamp(-30.0, 30.0) as i32;
    let decimals = (digits - 1 - first).max(0) as usize;
    // Adding zero turns -0 into 0.
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_three_digits() {
        for (value, dimension, text) in [
            (7.970377, Dimension::LENGTH, "7.97 mm"),
            (116.321, Dimension::TIME, "116 s"),
            (0.007012, Dimension::TIME, "0.00701 s"),
            (123456.0, Dimension::NUMBER, "123456"),
            (-0.11049, Dimension::NUMBER, "-0.11"),
            (0.0, Dimension::TIME, "0 s"),
            (0.052713, Dimension::SHARE, "5.27 %"),
            (0.99962, Dimension::SHARE, "99.96 %"),
        ] {
            assert_eq!(format_value(value, dimension), text);
        }
    }

    #[test]
    fn a_value_is_never_rounded_onto_a_bound_or_past_it() {
        for (value, bound, text) in [
            (20.0004, 20.0, "20.0004 s"),
            (19.996, 20.0, "19.996 s"),
            (12.346, 12.345, "12.35 s"),
            (12.345, 12.345, "12.345 s"),
            (25.678, 20.0, "25.7 s"),
        ] {
            assert_eq!(format_against(value, Dimension::TIME, &[bound]), text);
        }
        assert_eq!(format_apart([11.0, 11.014], Dimension::TIME), ["11 s", "11.01 s"]);
    }
}
