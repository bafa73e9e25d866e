//! `capture` and `run --vcd`, and the traces that other programs write and read.

use std::{
    fs::{self, File},
    io::{BufReader, BufWriter, Write},
    path::Path,
};

use serde_json::{Value, json};

use crate::{
    common::{BINARY, ROOT, boardbench},
    shell,
};

const PORTS: [&str; 3] = ["--pin=red=PORTA", "--pin=green=PORTB", "--pin=address=PORTC[2:0]"];
/// What `tests/avr/matrix.c` draws.
const PICTURE: [&str; 8] = [
    "R.......", ".G....R.", "..O.....", "...GR...", "...RG...", "RRRRRRRR", "......G.", "G......O",
];

fn wires() -> String {
    format!("--pins={ROOT}/scenarios/console/traces/_pins.toml")
}

fn stall() -> String {
    format!("{ROOT}/scenarios/console/traces/stall.vcd")
}

fn capture(folder: &Path, args: &[&str]) -> Value {
    let output = boardbench(folder, &[&["capture", "--json", "-"], args].concat());
    assert_eq!(output.status, 0, "{}", output.err);
    output.first_run()
}

#[test]
fn inverted_rows_get_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let mut trace = "$timescale 1 ms $end\n$var wire 8 r ROWS $end\n$var wire 8 c RED $end\n\
        $enddefinitions $end\n#0\nb1 c\n"
        .to_owned();
    trace.extend((0..200).map(|time| format!("#{time}\nb{:b} r\n", 1 << (time % 8))));
    fs::write(folder.path().join("rows.vcd"), trace).unwrap();
    for (rows, has_warning) in [("--pin=rows=ROWS", false), ("--pin=rows=!ROWS", true)] {
        let output = boardbench(&folder, &["capture", "rows.vcd", "--pin=red=RED", rows]);
        assert_eq!(output.status, 0, "{}", output.err);
        assert_eq!((output.out + &output.err).contains("seven of the eight"), has_warning);
    }
}

fn simavr(folder: &Path, defines: &str) {
    fs::copy(format!("{ROOT}/tests/avr/matrix.c"), folder.join("matrix.c")).unwrap();
    let flags = "-mmcu=atmega16 -std=gnu11 -Os -Wall -Wextra -Werror $(pkg-config --cflags --libs simavr-avr)";
    shell(folder, &format!("avr-gcc {flags} {defines} -o matrix.elf matrix.c; simavr matrix.elf"));
}

#[track_caller]
fn assert_picture_and_rate(run: &Value) {
    assert_eq!((&run["picture"], &run["findings"]), (&json!(PICTURE), &Value::Null));
    let rate = run["metrics"]["display.refresh_rate"].as_f64().unwrap();
    assert!((rate - 125.0).abs() < 0.01, "{rate}");
}

#[test]
fn the_report_has_the_picture_the_figures_and_the_cause() {
    let output = boardbench(ROOT, &["capture", "scenarios/console/traces/stall.vcd", &wires()]);
    assert_eq!(output.status, 0);
    insta::assert_snapshot!(output.out);
}

#[test]
fn the_png_has_each_dot_in_its_colour_and_goes_dark_in_the_stall() {
    let folder = tempfile::tempdir().unwrap();
    let marks = |at: &str| {
        capture(folder.path(), &[&stall(), &wires(), "--at", at, "--png", "seen.png"]);
        let file = BufReader::new(File::open(folder.path().join("seen.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let side = reader.next_frame(&mut pixels).unwrap().width as usize;
        let mark = |x: usize, y: usize| {
            let [x, y] = [x, y].map(|place| side * (12 + 10 * place) / 90);
            match pixels[3 * (y * side + x)..] {
                [0..60, 0..60, ..] => '.',
                [red, green, ..] if green < red / 2 => 'R',
                [red, green, ..] if green > red => 'G',
                _ => 'O',
            }
        };
        std::array::from_fn::<String, 8, _>(|y| (0..8).map(|x| mark(x, y)).collect())
    };
    assert_eq!(marks("300 ms"), PICTURE);
    assert_eq!(marks("570 ms"), ["........"; 8]);
}

#[test]
fn an_input_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(stall(), folder.path().join("t.vcd")).unwrap();
    fs::copy(stall(), folder.path().join("t.dump")).unwrap();
    let scenario =
        "rig = 'console'\nfirmware.program = 't.vcd'\nfirmware.pins.address = ['A0', 'A1', 'A2']";
    fs::write(folder.path().join("t.toml"), scenario).unwrap();
    for args in [
        &["capture", "t.dump", &wires(), "--png", "./t.dump"][..],
        &["capture", "t.dump", &wires(), "--json", "t.vcd"],
        &["run", "t.toml", "--vcd", "t.vcd"],
    ] {
        boardbench(&folder, args).assert_refused("input");
    }
    for name in ["t.vcd", "t.dump"] {
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), fs::read(stall()).unwrap());
    }
}

#[test]
fn a_dump_holds_one_run_and_capture_reads_it_with_no_map() {
    let folder = tempfile::tempdir().unwrap();
    let args = ["run", "built-in/console/wipe-out.toml", "--vcd", "game.vcd"];
    boardbench(&folder, &[&args[..], &["--seeds", "2"]].concat()).assert_refused("one run, not 2");
    assert_eq!(boardbench(&folder, &args).status, 0);
    assert_eq!(capture(folder.path(), &["game.vcd"])["outcome"], "red-win");
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn an_avr_program_in_simavr_gives_its_picture_its_rate_and_its_faults() {
    let folder = tempfile::tempdir().unwrap();
    let traced = |defines| {
        simavr(folder.path(), defines);
        capture(folder.path(), &[&["matrix.vcd"], &PORTS[..]].concat())
    };
    assert_picture_and_rate(&traced(""));
    let stalled = traced("-DSTALL_MS=180");
    assert_eq!(stalled["findings"][1]["message"], "dark for 180 ms at 0.401 s, address lines idle");
    assert_eq!(traced("-DNO_BLANKING")["findings"][0]["kind"], "ghosting");
}

#[test]
#[ignore = "needs avr-gcc, simavr and sigrok-cli"]
fn sigroks_form_of_that_trace_gives_the_same() {
    let folder = tempfile::tempdir().unwrap();
    simavr(folder.path(), "-DSINGLE_WIRES");
    shell(folder.path(), "sigrok-cli -I vcd:downsample=10 -i matrix.vcd -O vcd > sigrok.vcd");
    assert_picture_and_rate(&capture(folder.path(), &["sigrok.vcd", &wires()]));
}

#[test]
#[ignore = "needs sigrok-cli and GTKWave's vcd2fst"]
fn pulseviews_library_and_gtkwave_open_each_rigs_dump() {
    let folder = tempfile::tempdir().unwrap();
    for (scenario, wire) in [("gantry/first-turn", "x_pin"), ("console/menus", "a0")] {
        let path = format!("built-in/{scenario}.toml");
        assert_eq!(boardbench(&folder, &["run", &path, "--vcd", "ours.vcd"]).status, 0);
        let rises = |command: &str| {
            let text = shell(folder.path(), command);
            let words: Vec<_> = text.split_whitespace().collect();
            let id = words.windows(2).find(|pair| pair[1] == wire).unwrap()[0];
            words.iter().filter(|word| word.strip_prefix('1') == Some(id)).count()
        };
        let ours = rises("cat ours.vcd");
        assert!(ours > 5);
        assert_eq!(rises("vcd2fst ours.vcd ours.fst >&2; fst2vcd ours.fst"), ours);
        assert!(rises("sigrok-cli -I vcd -i ours.vcd -O vcd").abs_diff(ours) <= 1);
    }
}

#[test]
#[ignore = "needs GNU time, and writes 100 MB"]
fn a_trace_of_100_mb_takes_no_more_memory_than_a_short_one() {
    let folder = tempfile::tempdir().unwrap();
    let peak_kilobytes = |steps: u64| {
        let mut out = BufWriter::new(File::create(folder.path().join("t.vcd")).unwrap());
        writeln!(out, "$timescale 1us $end $var wire 3 ! address $end $var wire 8 r red $end $enddefinitions $end").unwrap();
        for n in 0..steps {
            writeln!(out, "#{} b{:b} ! b{:b} r", n * 100, n % 8, 1 << (n % 8)).unwrap()
        }
        out.flush().unwrap();
        let binary = shlex::try_quote(BINARY).unwrap();
        let report =
            shell(folder.path(), &format!("env time -f %M -o peak {binary} capture t.vcd"));
        assert!(report.contains("1250 Hz"), "{report}");
        fs::read_to_string(folder.path().join("peak")).unwrap().trim().parse::<u64>().unwrap()
    };
    let (short, long) = (peak_kilobytes(10_000), peak_kilobytes(4_300_000));
    assert!(fs::metadata(folder.path().join("t.vcd")).unwrap().len() > 100_000_000);
    assert!(long < short + 2048, "{short} kB, then {long} kB");
}
