//! An AVR program as its author knows it: its files, its UART, its crashes and its debugger.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Duration,
};

use boardbench_core::Simulation;
use boardbench_harness::Scenario;
use serde_json::json;

use super::{compile, listed, refusal, run, write_scenario};
use crate::{
    common::{BINARY, ROOT, boardbench},
    shell,
};

const FIRMWARE: &str = "firmware = { program = 'p.elf', clock = '1 MHz' }";
const ECHO: &str = "step = [{ wait = '20 ms' }, { type = \"hello\\n\" }, { wait_for = 'print' }, { type = 'on' }, { wait = '100 ms' }]";

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_crash_names_its_function_and_line_from_stabs_and_from_dwarf() {
    let (folder, source) = (tempfile::tempdir().unwrap(), include_str!("../../avr/mistakes.c"));
    for (mistake, what, function) in [
        ("RECURSION", "the stack overflows into the variables", "recurse"),
        ("BIG_FRAME", "the stack overflows into the variables", "use_big_frame"),
        ("HUGE_FRAME", "the stack overflows into the variables", "use_huge_frame"),
        ("WILD_WRITE", "which is outside the RAM", "store"),
        ("NULL_CALL", "restarts by a jump to address 0", "main"),
        ("WILD_CALL", "jumps beyond the end of its code", "main"),
    ] {
        let line = 1 + source
            .lines()
            .position(|line| line.ends_with(&format!("/* {mistake} */")))
            .unwrap();
        for format in ["-gstabs", "-gdwarf-2"] {
            compile(folder.path(), "avr/mistakes.c", &format!("-D{mistake} {format}"), "p.elf");
            let violations = listed(
                &run(folder.path(), &format!("{FIRMWARE}\nstep = [{{ wait = '1 s' }}]")),
                "violations",
            );
            // A push may belong to the prologue, which is up to a line earlier.
            let has_place = [line, line - usize::from(mistake == "RECURSION")].iter().any(|line| {
                violations[0].ends_with(&format!("in {function} at mistakes.c:{line})"))
            });
            assert!(violations[0].contains(what) && has_place, "{format}: {violations:?}");
        }
    }
    assert_eq!(
        boardbench(&folder, &["run", "s.toml"]).err.lines().count(),
        1,
        "only the note on simavr"
    );
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_script_types_to_the_uart_and_sees_its_answer_however_the_run_is_stepped() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/mistakes.c", "", "p.elf");
    let run = run(folder.path(), &format!("{FIRMWARE}\n{ECHO}\nexpect.printed = \"HELLO\\nON\""));
    assert_eq!((&run["passed"], &run["printed"][0]["text"]), (&json!(true), &json!("HELLO\n")));
    // Six characters of ten bits, at 1 MHz / 16 / 13.
    assert!((run["printed"][0]["time"].as_f64().unwrap() - 0.02 - 6.0 * 2.08e-3).abs() < 2e-4);
    assert!(boardbench(&folder, &["run", "s.toml"]).out.contains("UART at 0.033 s: HELLO"));

    let scenario = Scenario::load(folder.path().join("s.toml")).unwrap();
    let mut stepped = Simulation::new(scenario.as_ref(), 1);
    while !stepped.is_over() {
        stepped.advance_to(stepped.now() + Duration::from_micros(337), |_| {});
    }
    assert_eq!(stepped.finish().digest, run["digest"]);
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_restart_that_reset_asks_for_is_no_crash() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/mistakes.c", "", "p.elf");
    let steps = "step = [{ wait = '20 ms' }, { press = 'reset' }, { wait = '1 s' }]";
    assert_eq!(run(folder.path(), &format!("{FIRMWARE}\n{steps}"))["passed"], true);
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_hex_file_runs_as_its_elf_does_however_it_is_saved_and_a_damaged_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/mistakes.c", "", "p.elf");
    let hex = shell(folder.path(), "avr-objcopy -O ihex p.elf p.hex; cat p.hex");
    let with = |file: &str, bytes: &[u8]| {
        fs::write(folder.path().join(file), bytes).unwrap();
        format!("{}\n{ECHO}", FIRMWARE.replace("p.elf", file))
    };
    let digest = run(folder.path(), &format!("{FIRMWARE}\n{ECHO}"))["digest"].take();
    for text in [hex.clone(), hex.replace('\r', "").to_lowercase(), format!("\u{feff}{hex}\n\n")] {
        assert_eq!(run(folder.path(), &with("a.HEX", text.as_bytes()))["digest"], digest);
    }
    let elf = fs::read(folder.path().join("p.elf")).unwrap();
    for (file, bytes, wanted) in [
        ("a.hex", &hex.as_bytes()[..90], "is cut off"),
        ("a.hex", hex.replacen("0C94", "0C95", 1).as_bytes(), "in line 1"),
        ("a.hex", b":00000001FF", "has no program"),
        ("a.bin", b"\x0c\x94\x2a\x00", "give the program's ELF or Intel HEX file"),
        ("a.elf", &elf[..200], "damaged or cut off"),
        ("a.elf", b"int main(void);", "no ELF file for an AVR"),
    ] {
        let error = refusal(folder.path(), &with(file, bytes));
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
#[ignore = "needs avr-gcc, simavr and Arduino's AVR core"]
fn an_arduino_sketch_runs_on_the_uno_and_the_mega() {
    let folder = tempfile::tempdir().unwrap();
    for (mcu, variant) in [("atmega328p", "standard"), ("atmega2560", "mega")] {
        shell(folder.path(), &format!(
            "avr=/usr/share/arduino/hardware/arduino/avr; core=$avr/cores/arduino; wire=$avr/libraries/Wire/src
            avr-gcc -mmcu={mcu} -Os -w -std=gnu++11 -DF_CPU=16000000L -DARDUINO=10807 -fno-exceptions -ffunction-sections \
            -fdata-sections -Wl,--gc-sections -I$core -I$avr/variants/{variant} -I$wire -o p.elf '{ROOT}/tests/avr/sketch.cpp' \
            $core/main.cpp $core/wiring.c $core/wiring_digital.c $core/hooks.c $core/HardwareSerial.cpp $core/HardwareSerial0.cpp \
            $core/Print.cpp $core/abi.cpp $wire/Wire.cpp $wire/utility/twi.c"
        ));
        let sketch = |address| {
            run(
                folder.path(),
                &format!(
                    "firmware = {{ program = 'p.elf', clock = '16 MHz', pins.set = '!D7' }}
                hardware = {{ driver = 'ht16k33', ht16k33.address = {address} }}
                step = [{{ wait = '350 ms' }}, {{ press = 'set' }}, {{ wait = '200 ms' }}]"
                ),
            )
        };
        let run = sketch("0x70");
        assert_eq!(
            [&run["printed"][0]["text"], &run["printed"][1]["text"]],
            ["found\r\n", "pressed at 3\r\n"]
        );
        assert_eq!([&run["picture"][0], &run["picture"][7]], ["R.......", ".......R"]);
        assert_eq!(sketch("0x71")["printed"][0]["text"], "absent\r\n");
    }
}

#[test]
#[ignore = "needs avr-gcc, simavr and avr-gdb"]
fn gdb_stops_the_program_while_the_script_goes_on_and_listens_on_loopback_only() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/mistakes.c", "-gdwarf-2", "p.elf");
    write_scenario(folder.path(), &format!("{FIRMWARE}\n{ECHO}\nexpect.printed = 'HELLO'"));
    let mut command = Command::new(BINARY);
    command.args(["run", "s.toml", "--gdb", "0"]).current_dir(&folder);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    let note = notes.next().unwrap().unwrap();
    let (_, port) = note.split_once("target remote 127.0.0.1:").unwrap();

    let session = shell(
        folder.path(),
        &format!(
            "avr-gdb -batch p.elf -ex 'target remote 127.0.0.1:{port}' -ex 'break echo' -ex continue -ex continue -ex 'print/c byte' \
        -ex 'shell cp /proc/net/tcp sockets' -ex delete -ex disconnect"
        ),
    );
    assert!(session.contains("101 'e'"), "{session}");
    assert!(child.wait().unwrap().success());
    let sockets = fs::read_to_string(folder.path().join("sockets")).unwrap();
    let listens_on = |address| {
        sockets
            .contains(&format!("{address}:{:04X} 00000000:0000 0A", port.parse::<u16>().unwrap()))
    };
    assert!(listens_on("0100007F") && !listens_on("00000000"));
}
