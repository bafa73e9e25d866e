//! The forms that times and changes take.

use boardbench_trace::{Reader, Sample};

use crate::common::{read, vcd};

const WIRE: &str = "$var wire 1 ! a $end";
const NIBBLE: &str = "$var wire 4 ! bus $end";

#[test]
fn an_id_may_look_like_a_time_a_keyword_or_a_value() {
    for id in ["#", "$", "\"", "#5", "$e", "0", "b", "b1", "r", "x", "!!!"] {
        let body = format!("#1\n1{id}\n#2\nb0 {id}\n#3\n1 {id}\n");
        let file = vcd(&format!("$var wire 1 {id} a $end"), &body);
        assert_eq!(read(file, &["a"]), [(1, 1, 1), (2, 0, 1), (3, 1, 1)], "{id}");
    }
}

#[test]
fn a_short_vector_is_filled_on_the_left() {
    let cases = [
        ("b1", 0b0001, 0b1111),
        ("B10", 0b0010, 0b1111),
        ("b01", 0b0001, 0b1111),
        ("bx1", 0b0001, 0b0001),
        ("bZ0", 0b0000, 0b0001),
        ("b0x", 0b0000, 0b1110),
        ("b1z0", 0b0100, 0b1101),
        ("bH", 0b0001, 0b1111),
    ];
    for (value, levels, known) in cases {
        let file = vcd(NIBBLE, &format!("#0 b1111 !\n#1 {value} !\n"));
        assert_eq!(read(file, &["bus"])[1], (1, levels, known), "{value}");
    }
}

#[test]
fn undriven_and_unknown_levels_are_unknown_and_low_even_if_inverted() {
    for digit in "xXzZuUwW-".chars() {
        let file = vcd(WIRE, &format!("#0 0!\n#1 {digit}!\n"));
        assert_eq!(read(file, &["a", "!a"]), [(0, 0b10, 0b11), (1, 0, 0)], "{digit}");
    }
}

#[test]
fn weak_levels_count() {
    let file = vcd(NIBBLE, "#0 bHLhl !\n");
    assert_eq!(read(file, &["bus"]), [(0, 0b1010, 0b1111)]);
}

#[test]
fn reals_texts_and_comments_are_skipped() {
    let file = vcd(
        "$var wire 1 ! a $end $var real 64 # volts $end $var string 0 $ state $end",
        "#1 r1.5 # 1! sidle $\n$comment #0 0! $end\n#2 R-2e-3 # rNaN #\n#3 0!\n",
    );
    assert_eq!(read(file, &["a"]), [(1, 1, 1), (3, 0, 1)]);
}

#[test]
fn only_the_last_value_at_a_time_counts() {
    let file = vcd(WIRE, "#1 0!\n#2 1! 0!\n#3 1!\n#3 0!\n#4 0! 1!\n");
    assert_eq!(read(file, &["a"]), [(1, 0, 1), (4, 1, 1)]);
}

#[test]
fn values_before_the_first_time_are_at_zero() {
    for body in ["$dumpvars 1! $end #5 0!\n", "$dumpvars 1! #5 0!\n", "1! #5 0!\n"] {
        assert_eq!(read(vcd(WIRE, body), &["a"]), [(0, 1, 1), (5, 0, 1)], "{body}");
    }
}

#[test]
fn nothing_is_known_while_dumping_is_off() {
    let file = vcd(WIRE, "#1 1!\n#2 $dumpoff $end\n#3 $dumpon 1! $end\n#4 $dumpall 1! $end\n");
    assert_eq!(read(file, &["a"]), [(1, 1, 1), (2, 0, 0), (3, 1, 1)]);
}

#[test]
fn every_unit_of_time_is_converted() {
    let cases = [
        ("1 s", 5_000_000_000_000_000),
        ("10ms", 50_000_000_000_000),
        ("\n\t1\n\tUS\n", 5_000_000_000),
        ("125 ns", 625_000_000),
        ("100ps", 500_000),
        ("1 fs", 5),
    ];
    for (scale, nanos) in cases {
        let file = format!("$timescale {scale} $end {WIRE} $enddefinitions $end #5000000 1!\n");
        assert_eq!(read(file, &["a"]), [(nanos, 1, 1)], "{scale}");
    }
}

#[test]
fn a_pulse_shorter_than_a_nanosecond_is_kept() {
    let file = format!("$timescale 1 ps $end {WIRE} $enddefinitions $end #1000 1! #1100 0!\n");
    assert_eq!(read(file, &["a"]), [(1, 1, 1), (1, 0, 1)]);
}

#[test]
fn one_bit_may_go_to_several_positions() {
    let file = vcd(WIRE, "#1 1!\n");
    let reader = Reader::new(file.as_bytes()).unwrap();
    let bit = reader.find("a").unwrap()[0];
    let samples: Vec<_> = reader.follow(&[(bit, 2), (bit, 31)]).map(Result::unwrap).collect();
    assert_eq!(samples, [Sample { nanos: 1, levels: 0x8000_0004, known: 0x8000_0004 }]);
}
