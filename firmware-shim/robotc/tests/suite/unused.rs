//! Options that name something which the program never uses.

use boardbench_robotc::{CompileError, OptionIndex, Options, Program, compile_source};

use crate::mock::{Brick, run_on};

fn with_define(source: &str, name: &str, text: &str) -> Result<Program, CompileError> {
    let mut options = Options::default();
    options.defines.push((name.into(), text.into()));
    compile_source("a.c", format!("{source}\ntask main() {{}}").as_bytes(), &options)
}

fn with_set(source: &str, name: &str) -> Program {
    let mut options = Options::default();
    options.sets.push((name.into(), "0".into()));
    compile_source("a.c", format!("{source}\ntask main() {{}}").as_bytes(), &options).unwrap()
}

#[test]
fn a_define_is_used_if_it_is_expanded_or_tested_or_could_be() {
    for source in [
        "int a = N;",
        "#define N 1\nint a = N;",
        "#if N > 1\n#endif",
        "#ifdef N\n#endif",
        "#ifndef N\n#endif",
        "#ifndef N\n#define N\nint a;\n#endif",
        "#if defined(N)\n#endif",
        "#ifdef OTHER\nint a = N;\n#endif",
        "#ifdef OTHER\n#if N\n#endif\n#endif",
        "#ifndef OTHER\n#elif N\n#endif",
        "#if 0\n#elif defined OTHER\nint a = N;\n#endif",
        "#define TWICE (2 * N)\n#ifdef OTHER\nint a = TWICE;\n#endif",
        "#ifdef OTHER\n#define SIZE N\n#else\n#define SIZE 1\n#endif\nint a = SIZE;",
    ] {
        assert_eq!(with_define(source, "N", "2").unwrap().unused_options(), [], "{source}");
    }
}

#[test]
fn any_other_define_is_reported() {
    for source in [
        "// N\nstring s = \"N\";",
        "#define N 1",
        "#ifndef N\n#define N 1\n#endif",
        "#define TWICE (2 * N)",
        "#ifdef OTHER\n#define N 1\n#endif",
        "#undef N\n#ifdef N\n#endif",
        "#if 0\nint a = N;\n#endif",
    ] {
        let program = with_define(source, "N", "2").unwrap();
        let options: Vec<_> = program.unused_options().iter().map(|error| error.option).collect();
        assert_eq!(options, [Some(OptionIndex::Define(0))], "{source}");
    }
}

#[test]
fn the_report_offers_the_nearest_name() {
    let source = "#ifndef ORDER\n#define ORDER 0\n#endif\n#ifdef DEBUG\n#endif\nint power = ORDER;";
    for (name, nearest) in
        [("ODER", "ORDER"), ("order", "ORDER"), ("DEBGU", "DEBUG"), ("POWER", "power")]
    {
        assert_eq!(
            with_define(source, name, "1").unwrap().unused_options()[0].message,
            format!("the program never uses the macro `{name}`; did you mean `{nearest}`?")
        );
    }
}

#[test]
fn a_define_wins_over_a_macro_with_parameters_or_is_refused() {
    let source = "#define SCALE(x) (2 * x)\nint a = SCALE(5);";
    let program = with_define(source, "SCALE(n)", "(3 * n)").unwrap();
    assert_eq!(run_on(&program, Brick::default()).int("a"), 15);
    let error = with_define(source, "SCALE", "3").unwrap_err();
    assert!(error.message.contains("has parameters"), "{error}");
    assert_eq!(error.option, Some(OptionIndex::Define(0)));
}

#[test]
fn a_set_of_a_macro_needs_its_value_to_be_used() {
    let only_tested = with_set("#define DEBUG 1\n#ifdef DEBUG\n#endif", "debug");
    assert_eq!(
        only_tested.unused_options()[0].message,
        "the program never uses the value of the macro `DEBUG`"
    );
    assert_eq!(with_set("#define DEBUG 1\n#if DEBUG\n#endif", "DEBUG").unused_options(), []);
}

#[test]
fn a_set_of_a_global_that_is_only_declared_gets_a_warning() {
    let source = "int spare = 1, size = 2; int twice = 2 * size;";
    assert_eq!(
        with_set(source, "spare").warnings()[0].to_string(),
        "a.c:1:5: the program never uses `spare`, so setting it changes nothing"
    );
    assert_eq!(with_set(source, "size").warnings(), []);
}
