//! Exceeding a limit gives an error that names it, and anything within the limits fits a test
//! thread's 2 MB stack.

use crate::mock::{printed, try_compile};

fn assert_refused(source: &str, limit: &str) {
    let message = try_compile(source).unwrap_err().message;
    assert!(message.contains(&format!("over the limit of {limit}")), "{message}");
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn source_size_and_macro_growth_are_limited() {
    assert_refused(&" ".repeat(3 << 20), "2 MiB");
    let doubling = numbered(40, |n| format!("#define M{} M{n} M{n}\n", n + 1));
    assert_refused(&format!("{doubling}M40"), "500000 tokens");
    assert_refused(&format!("#define M0\n{doubling}M40"), "500000 tokens");
    assert_refused(
        &format!("#define M0 \"{}\"\n{doubling}M10", "a".repeat(100_000)),
        "500000 tokens",
    );
    let pasting =
        format!("#define J(x) x##x\n#define D(x) J(x)\n{}a{}", "D(".repeat(40), ")".repeat(40));
    assert_refused(&pasting, "1024 bytes");
    let taking =
        |count: usize| format!("#define F(a{}) a", numbered(count - 1, |n| format!(", p{n}")));
    assert!(try_compile(&format!("{}\ntask main() {{}}", taking(128))).is_ok());
    assert_refused(&taking(129), "128 parameters");
    assert_refused(&format!("#define F(x) x\n{}{}", "F(".repeat(200), ")".repeat(200)), "100 deep");
}

#[test]
fn nesting_is_limited_and_fits_the_stack_up_to_the_limit() {
    for (open, middle, close) in [
        ("(", "a", ")"),
        ("- ", "a", ""),
        ("!", "a", ""),
        ("(int)", "a", ""),
        ("a = ", "a", ""),
        ("a ? a : ", "a", ""),
        ("a || a && a | a ^ a & a == a < a << a + a * (", "a", ")"),
        ("a && (", "a", ")"),
        ("f(", "a", ")"),
        ("abs(", "a", ")"),
        ("motor[", "a", "]"),
        ("v[", "a", "]"),
        ("{", "a;", "}"),
        ("if (a) ", "a", ""),
        ("for (;;) ", "a", ""),
        ("switch (a) { case 1: ", "a;", "}"),
        ("struct { ", "int a;", "} a;"),
    ] {
        let source = |depth: usize| {
            let nest = [open.repeat(depth), middle.into(), close.repeat(depth)].concat();
            format!("int a, v[1]; int f(int x) {{ return x; }} task main() {{ {nest}; }}")
        };
        assert_refused(&source(1000), "100 deep");
        let deepest = (1..=100).rev().find(|&depth| try_compile(&source(depth)).is_ok());
        assert!(deepest >= Some(10), "{open}");
    }
    assert_refused(&format!("task main() {{ a{}; }}", "[0]".repeat(1000)), "100 deep");
    assert_refused("int f(int a = f()) { return a; } task main() { f(); }", "100 deep");
    assert_refused(&format!("int {}p;", "*".repeat(1000)), "16 dimensions");
}

#[test]
fn long_chains_are_not_nesting() {
    let sum = format!("int a = 1; long s = 0L{}; P(s);", " + a".repeat(20_000));
    assert_eq!(printed("", &sum), "20000");
    assert_eq!(printed("", &format!("int a = 1; P(a{});", " && a".repeat(20_000))), "1");
    let arms = numbered(5000, |n| format!("if (a == {n}) a = -{n}; else "));
    assert_eq!(printed("", &format!("int a = 4999; {arms}; P(a);")), "-4999");
}

#[test]
fn memory_tasks_and_functions_are_limited() {
    assert_refused("int a[2000000000][2000000000];", "32000 values");
    assert_refused("int a[20000], b[20000];", "32000 values");
    assert_refused("task main() { int a[20000], b[20000]; }", "32000 values");
    assert_refused(&numbered(20, |n| format!("task t{n}() {{}}")), "20 tasks");
    assert_refused(&numbered(2001, |n| format!("void f{n}();")), "2000 functions");
    let defaults = numbered(40, |n| format!("int f{}(int a = f{n}(), int b = f{n}()) {{}}", n + 1));
    assert_refused(&format!("int f0() {{}} {defaults} task main() {{ f40(); }}"), "32000 values");
    let (sum, calls) = (" + a".repeat(1000), "f();".repeat(501));
    assert_refused(
        &format!("int a; void f(int b = a{sum}) {{}} task main() {{ {calls} }}"),
        "500000 opcodes",
    );
}
