//! Tests of the language, which check what small programs print.

use crate::mock::{compiled, printed, run};

/// Rows of declarations, the body of `main`, and what it prints.
fn check(rows: &[(&str, &str, &str)]) {
    for (declarations, main, expected) in rows {
        assert_eq!(printed(declarations, main), *expected, "{declarations}\n{main}");
    }
}

#[test]
fn numbers_have_the_bricks_sizes() {
    check(&[
        ("", "byte b = 255; ubyte u = -1; char c = 128; P(b); P(u); P(c);", "-1 255 -128"),
        ("", "int i = 32767; i++; P(i); long l = 32767; l++; P(l);", "-32768 32768"),
        ("", "int i = 200; long l = i * i; P(l); l = (long)i * i; P(l);", "-25536 40000"),
        ("", "long l = 60 * 1000; P(l + 90000);", "150000"),
        ("", "byte d = -3; P(d / abs(d)); P(-7 / 2); P(d % 2);", "-1 -3 -1"),
        ("", "float f = 1e9; int i = f; P(i); f = -2.9; i = f; P(i);", "32767 -2"),
        ("", "int i = 7; float f = i / 2; P(f * 10); f = i / 2.0; P(f * 10);", "30 35"),
        ("", "int i = 256; bool b = i; P(b); P(!i); P(~i); P(0b101 + 0x10 + 010);", "1 0 -257 29"),
        (
            "",
            "unsigned char u = 200; u += 100; P(u); unsigned long int l = 70000; P(l);",
            "44 70000",
        ),
        ("", "float f = -1.5; P(abs(f) * 2); P(f < 0); if (f) P(1); P(-f > 1);", "3 1 1 1"),
        ("", "long a[3]; P(sizeof(int)); P(sizeof a); P(sizeof(string));", "2 12 20"),
    ]);
}

#[test]
fn control_flows_as_in_c() {
    check(&[
        (
            "",
            "for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i > 3) break; P(i); }",
            "0 2 3",
        ),
        ("", "int i = 5; do P(i); while (--i > 3); while (false) P(0);", "5 4"),
        ("", "int i, j; for (i = 0, j = 3; i < j; i++, j--) P(i * 10 + j);", "3 12"),
        (
            "",
            "for (int i = 0; i < 4; i++) switch (i) { case 0: P(0); default: P(9); break; \
             case 2: continue; case 1 + 2: { P(3); } }",
            "0 9 9 3",
        ),
        ("bool say(int n) { P(n); return n; }", "say(0) && say(1); say(2) || say(3);", "0 2"),
        ("", "int a = 1; P(a && true); P(a && false); P(false || a); P(!(a || 0));", "1 0 1 0"),
        ("", "int a = 2; P((a > 1 ? 1 : 0.5) * 4); P(a > 5 ? 1 : a < 0 ? 2 : 3);", "4 3"),
        ("", "int i = 0; again: P(i++); if (i < 2) goto again;", "0 1"),
        ("", "int i = 0; repeat (2) P(7); until (i == 3) i++; P(i);", "7 7 3"),
        ("", "int a, b; a = b = 4; a <<= 1; b |= 3; P(a); P(b--); P(b);", "8 7 6"),
        ("", "if (0) P(1); else if (0) P(2); else if (1) P(3); else P(4);", "3"),
    ]);
}

#[test]
fn functions_take_references_defaults_and_overloads() {
    check(&[
        (
            "void swap(int &a, int &b) { int t = a; a = b; b = t; }",
            "int v[2] = {1, 2}, i = 1; swap(v[0], v[i]); P(v[0]); P(v[1]);",
            "2 1",
        ),
        (
            "const int K = 5; int add(int a, int b = K); int add(int a, int b) { return a + b; }",
            "int K = 0; P(add(1)); P(add(add(1, 1), add(2)));",
            "6 9",
        ),
        (
            "int f(int x) { return 1; } int f(float x) { return 2; } int f(string x) { return 3; } int f() { return 4; }",
            "byte b; P(f(b)); P(f(1.5)); P(f(\"a\")); P(f());",
            "1 2 3 4",
        ),
        ("long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }", "P(fib(15));", "610"),
        ("int next() { static int n = 10; return n++; }", "next(); P(next());", "11"),
        ("int once(int x) { static int n = x; return n; }", "once(3); P(once(4));", "3"),
        ("void unused(); int a() { return b(); } int b() { return 8; }", "P(a());", "8"),
        ("int twice(int x) { return 2 * x; } int g = 4; int h = twice(g) + 1;", "P(h);", "9"),
        (
            "void f(const int &x) { P(x); } void dirty() { int a = 9; } void clean() { int a; P(a); }",
            "f(1 + 2); dirty(); clean();",
            "3 0",
        ),
        ("void playSound() { PlaySound(soundBlip); P(1); }", "playSound();", "1"),
    ]);
}

#[test]
fn overloads_tell_enumerations_apart() {
    let overloads = "typedef enum { Up } Way; int f(int x) { return 1; } int f(tMotor x) { return 2; } \
                     int f(tSensors x) { return 3; } int f(Way x) { return 4; } void bump(int &x) { x++; }";
    let main =
        "Way way; bump(way); byte b; P(f(b)); P(f(motorA)); P(f(S1)); P(f(Up)); P(f(way + 1));";
    assert_eq!(printed(overloads, main), "1 2 3 4 1");
}

#[test]
fn a_wrapper_that_differs_only_in_case_does_not_call_itself() {
    let wrapper = "int Delay = 2; void PlaySound(int n) { playSound(n); P(delay); } void repeat(int n) { P(n); }";
    assert_eq!(printed(wrapper, "PlaySound(1); repeat(3);"), "2 3");
}

#[test]
fn the_old_wizards_comments_configure_sensors() {
    let program = compiled(
        "//*!!Sensor, S2, eye, sensorSONAR, , !!*//\nconst tSensors eye = (tSensors) S2; task main() {}",
    );
    assert_eq!(program.sensors()[0].type_name, "sensorSONAR");
}

#[test]
fn arrays_structs_and_pointers_lie_where_they_should() {
    let point = "typedef struct { int x; byte y[2]; float z; } Point;";
    check(&[
        (
            "int m[2][3] = {{1, 2}, {4, 5, 6}}; int n[][2] = {1, 2, 3, 4};",
            "int i = 1; P(m[0][2]); P(m[i][i + 1]); P(n[i][0]);",
            "0 6 3",
        ),
        (
            point,
            "Point a = {1, {2, 3}, 4.5}, b; b = a; a.x = 0; P(b.x); P(b.y[1]); P(sizeof(Point));",
            "1 3 8",
        ),
        (
            &format!("{point} Point moved(Point p) {{ p.x++; return p; }}"),
            "Point a; P(moved(moved(a)).x); P(a.x);",
            "2 1",
        ),
        (
            &format!("{point} void set(Point *p) {{ p->y[1] = 6; (*p).x = 5; }}"),
            "Point a[3]; int i = 2; set(&a[i]); set(a[1]); P(a[2].y[1]); P(a[1].x);",
            "6 5",
        ),
        (
            "int sum(int *v, int n) { int s; while (n--) s += *v++; return s; }",
            "int a[] = {1, 2, 3}; P(sum(a, 3)); P(sum(a + 1, 2)); P(&a[2] - a);",
            "6 5 2",
        ),
        (
            "int last(int m[][2]) { return m[1][1]; }",
            "int m[2][2] = {1, 2, 3, 4}; P(last(m));",
            "4",
        ),
        ("typedef int Row[3]; void fill(Row &r) { r[2] = 7; }", "Row r; fill(r); P(r[2]);", "7"),
        (
            "struct Node { int v; struct Node *next; };",
            "Node a, b; a.next = &b; b.v = 4; P(a.next->v); P(b.next == NULL);",
            "4 1",
        ),
        (
            "typedef enum { A, B = 5, C, } Letter; enum Way { Up = -1 };",
            "Letter l = C; Way w = Up; P(l + w); P((Letter)2);",
            "5 2",
        ),
        ("typedef union { int a; int b[2]; } Both;", "Both u; u.a = 3; P(u.b[0]);", "3"),
        ("const int N = 2; tMotor ports[N > 1 ? N : 1] = {motorB, motorC};", "P(ports[1]);", "2"),
    ]);
}

#[test]
fn strings_assign_join_and_compare() {
    check(&[
        ("", r#"string s = "ab"; s += 'c'; s = s + 12 + "!"; writeDebugStream(s);"#, "abc12!"),
        ("", r#"string s = "a", t = s; P(s == t); P(s != "a"); P(s < "b"); P(s[0]);"#, "1 0 1 97"),
        ("", r#"string s; s = "0123456789" "0123456789"; P(strlen(s));"#, "19"),
        (
            r#"string names[] = {"one", "two"}; char hello[] = "hi\n";"#,
            "int i = 1; writeDebugStream(names[i]); P(sizeof(hello));",
            "two4",
        ),
        (
            "void say(char *text) { writeDebugStream(\"%s\", text); }",
            r#"string s = "x"; say(s); say(s == "x" ? "y" : "no");"#,
            "xy",
        ),
        (
            "string name() { return \"me\"; } void set(string &s) { s = name(); }",
            "string s; set(s); writeDebugStream(s);",
            "me",
        ),
    ]);
}

#[test]
fn names_match_exactly_and_then_in_any_case() {
    check(&[
        ("int speed = 1; int SPEED = 2; int Other = 3;", "P(speed); P(SPEED); P(other);", "1 2 3"),
        ("int Turn() { return 1; } int turn = 2;", "P(Turn()); P(turn); P(TRUE);", "1 2 1"),
        (
            "int f(int motor, int rand) { int delay = 1; return motor + rand + delay; }",
            "P(f(1, 2));",
            "4",
        ),
        ("typedef struct { int X; } Point; Point point;", "point.x = 2; P(point.X);", "2"),
        ("", "MOTOR(motora) = 5; P(motor[motorA]); P(sensorvalue(S1));", "5 0"),
    ]);
    let program = compiled("int Count; task main { count = 1; }");
    assert_eq!(program.warnings()[0].to_string(), "test.c:1:24: `count` is taken to mean `Count`");
}

#[test]
fn a_semicolon_missing_at_the_end_of_a_line_is_a_warning() {
    let source = "int a = 1\nint b = 2\ntask main() {\n  a = b\n  b++ }";
    assert_eq!(compiled(source).warnings().len(), 4);
    assert_eq!(["a", "b"].map(|name| run(source).int(name)), [2, 3]);
}

#[test]
fn macros_expand_as_in_c() {
    check(&[
        ("#define SQUARE(x) ((x) * \\\n (x))\n#define ALIAS SQUARE", "P(ALIAS(SQUARE(2)));", "16"),
        ("int x = 1;\n#define x (x + 1)", "P(x);", "2"),
        (
            "#define JOIN(a, b) a##b\n#define SAY(x) writeDebugStream(#x)",
            "int ab = 3; P(JOIN(a, b)); SAY(a + 1);",
            "3 a + 1",
        ),
        ("#define LOG(...) writeDebugStream(__VA_ARGS__)", "LOG(\"%d%d\", 1, 2);", "12"),
        (
            "#if defined(NXT) && !defined VEX && 2 > 1\n#define V 1\n#elif 1\n#define V 2\n#else\nit's junk\n#endif",
            "P(V);",
            "1",
        ),
        (
            "#define A\n#undef A\n#ifdef A\n#if 1/0\n#error no\n#endif\n#else\nint v = 4;\n#endif",
            "P(v);",
            "4",
        ),
    ]);
}
