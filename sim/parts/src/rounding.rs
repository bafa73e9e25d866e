//! Rounding to whole numbers. On a plain x86-64, `f64::round` and `f64::floor` are slow calls.

/// The nearest whole number. A half rounds away from zero.
#[inline]
pub fn round(number: f64) -> i32 {
    (number + 0.5_f64.next_down().copysign(number)) as i32
}

/// The largest whole number that is no greater.
#[inline]
pub fn floor(number: f64) -> i32 {
    let truncated = number as i32;
    truncated - i32::from(f64::from(truncated) > number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_standard_library_beside_each_half() {
        for half in (-9..=9).map(|halves| f64::from(halves) / 2.0) {
            for number in [half.next_down(), half, half.next_up()] {
                assert_eq!(round(number), number.round() as i32, "{number}");
                assert_eq!(floor(number), number.floor() as i32, "{number}");
            }
        }
    }
}
