//! The limits on a file: each limit itself is allowed, and anything more is refused.

use crate::common::{error, names, read, vcd};

fn wires(count: usize) -> String {
    (0..count).map(|n| format!("$var wire 1 {n} w{n} $end\n")).collect()
}

#[track_caller]
fn assert_refused(file: String, cause: &str) {
    let message = error(file, &[]);
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_bus_has_up_to_65536_bits() {
    let value = format!("b1{} !\n", "0".repeat(65_535));
    assert_eq!(read(vcd("$var wire 65536 ! P $end", &value), &["P[65535:65534]"]), [(0, 2, 3)]);
    assert_refused(vcd("$var wire 65537 ! P $end", ""), "the bus \"P\" is wider than 65536 bits");
}

#[test]
fn a_bus_in_parts_has_the_same_limit() {
    let file = vcd("$var wire 65536 a P [65535:0] $end $var wire 1 b P [65536] $end", "");
    assert_eq!(error(file, &["P"]), "the bus \"P\" is wider than 65536 bits");
}

#[test]
fn a_word_is_no_longer_than_the_widest_value() {
    let value = format!("b{} !\n", "0".repeat(65_537));
    assert_refused(vcd("$var wire 1 ! a $end", &value), "a word is longer than 65537 bytes");
}

#[test]
fn a_section_has_up_to_a_mebibyte() {
    let comment = |words| format!("$comment{} $end\n", " 1234567".repeat(words));
    assert_eq!(read(vcd("", &comment((1 << 17) - 1)), &[]), []);
    assert_refused(vcd("", &comment(1 << 17)), "opened on line 2 has no $end within 1 MiB");
}

#[test]
fn a_header_has_up_to_16_mebibytes() {
    let comment = format!("$comment {} $end\n", "c".repeat((1 << 16) - 15));
    assert_eq!(read(vcd(&comment.repeat(255), ""), &[]), []);
    assert_refused(vcd(&comment.repeat(256), ""), "the header is longer than 16 MiB");
}

#[test]
fn a_header_has_up_to_65536_signals() {
    assert_eq!(read(vcd(&wires(65_536), "165535\n"), &["w65535"]), [(0, 1, 1)]);
    assert_refused(vcd(&wires(65_537), ""), "more than 65536 signals");
}

#[test]
fn a_name_with_its_scopes_has_up_to_512_bytes() {
    let cause = "a name with its scopes is longer than 512 bytes";
    let wire = |bytes| format!("$scope module m $end $var wire 1 ! {} $end", "n".repeat(bytes));
    assert_eq!(names(vcd(&wire(510), "")), ["n".repeat(510)]);
    assert_refused(vcd(&wire(511), ""), cause);
    assert_refused(vcd(&"$scope $end ".repeat(513), ""), cause);
}

#[test]
fn a_line_that_is_not_vcd_is_skipped_only_if_short() {
    let note = |bytes| vcd("", &format!("A0: 1 {}\n", "V".repeat(bytes)));
    assert_eq!(read(note(1000), &[]), []);
    assert_refused(note(1024), "\"A0:\" is neither a time nor a change of value");
}

#[test]
fn a_message_lists_up_to_24_names() {
    assert!(error(vcd(&wires(24), ""), &["clock"]).ends_with("w22, w23"));
    assert!(error(vcd(&wires(30), ""), &["clock"]).ends_with("w22, w23 and 6 more"));
}
