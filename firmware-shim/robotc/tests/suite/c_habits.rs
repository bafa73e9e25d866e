//! Habits that people bring from C, where a near miss would be a silent wrong result.

use crate::mock::printed;

#[test]
fn the_suffix_l_makes_arithmetic_32_bits_wide() {
    let main = "int s = 60; P(s * 1000L); P(s * (2 * 1000l)); P(1L << s / 3); P(sizeof(1L)); P(s * -1000L);";
    assert_eq!(printed("", main), "60000 120000 1048576 4 -60000");
}

#[test]
fn strncpy_ends_the_text_only_if_there_is_room_in_its_count() {
    let main = r#"char c[10] = "abcdef"; strncpy(c, "XY", 2); P(strlen(c)); strncpy(c, "XY", 3); P(strlen(c));"#;
    assert_eq!(printed("", main), "6 2");
}

#[test]
fn formats_take_a_long_and_a_width_from_the_arguments() {
    let main = r#"long l = -1; writeDebugStream("%lx|%lu|%*d|%.*f", l, l, 3, 4, 1, 2.5);"#;
    assert_eq!(printed("", main), "ffffffff|4294967295|  4|2.5");
}
