//! The chip's timers, sleep modes, watchdog and receiver, against figures from the data sheets.

use serde_json::Value;

use super::{compile, listed, metric, run};
use crate::common::boardbench;

const WAIT: &str = "step = [{ wait = '2 s' }]";

fn run_with(flags: &str, scenario: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/peripherals.c", flags, "p.elf");
    run(folder.path(), &format!("firmware.program = 'p.elf'\nfirmware.clock = '1 MHz'\n{scenario}"))
}

fn lines(run: &Value) -> Vec<&str> {
    let printed = run["printed"].as_array().into_iter().flatten();
    printed.map(|line| line["text"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_timer_has_the_period_of_its_waveform_mode() {
    for (vector, setup, cycles) in [
        // A phase-correct period is twice the top.
        ("TIMER0_OVF", "TCCR0=0x41,TIMSK=1", 510.0),
        ("TIMER2_OVF", "TCCR2=0x41,TIMSK=0x40", 510.0),
        ("TIMER1_OVF", "TCCR1A=1,TCCR1B=1,TIMSK=4", 510.0),
        ("TIMER1_OVF", "TCCR1A=2,TCCR1B=1,TIMSK=4", 1022.0),
        ("TIMER1_OVF", "TCCR1B=0x10,ICR1=400,TCCR1B=0x11,TIMSK=4", 800.0),
        ("TIMER1_OVF", "OCR1A=300,TCCR1A=3,TCCR1B=0x11,TIMSK=4", 600.0),
        // It matches once on each slope.
        ("TIMER1_COMPB", "OCR1B=500,TCCR1B=0x10,ICR1=1000,TCCR1B=0x11,TIMSK=8", 1000.0),
        // Any other period is one more than the top.
        ("TIMER1_OVF", "OCR1A=699,TCCR1A=3,TCCR1B=0x19,TIMSK=4", 700.0),
        ("TIMER0_COMP", "OCR0=99,TCCR0=0x0A,TIMSK=2", 8.0 * 100.0),
        ("TIMER2_COMP", "OCR2=24,TCCR2=0x0B,TIMSK=0x80", 32.0 * 25.0),
        ("TIMER2_COMP", "ASSR=8,OCR2=31,TCCR2=9,TIMSK=0x80", 32.0 * 1e6 / 32768.0),
    ] {
        let run = run_with(&format!("-DROW_VECTOR={vector}_vect -DSETUP={setup}"), WAIT);
        let rate = metric(&run, "display.refresh_rate");
        assert!((rate * 8.0 * cycles / 1e6 - 1.0).abs() < 1e-4, "{setup}: {rate}");
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_timer_dims_a_shift_register_through_its_output_enable() {
    // `oe` is active low, so each fraction is the time for which the pin is low.
    for (pin, setup, fraction) in [
        ("PB3", "OCR0=128,TCCR0=0x69", 127.0 / 256.0),
        ("PB3", "OCR0=192,TCCR0=0x69", 63.0 / 256.0),
        ("PB3", "OCR0=192,TCCR0=0x79", 193.0 / 256.0),
        ("PB3", "OCR0=49,TCCR0=0x19", 0.5),
        ("PD7", "DDRD=0x80,OCR2=64,TCCR2=0x61", 191.0 / 255.0),
        ("PD7", "DDRD=0x80,OCR2=0,TCCR2=0x61", 1.0),
        ("PD5", "DDRD=0x20,OCR1A=128,TCCR1A=0x81,TCCR1B=1", 127.0 / 255.0),
    ] {
        let scenario = format!(
            "hardware.driver = '74hc595'\n{WAIT}\nfirmware.pins = {{ data = 'PB5', clock = 'PB7', \
             latch = 'PB4', oe = '{pin}', red = 'Q0..Q7', rows = 'Q8..Q15' }}"
        );
        let duty =
            metric(&run_with(&format!("-DSHIFT -DSETUP={setup}"), &scenario), "display.duty");
        assert!((duty * 8.0 / fraction - 1.0).abs() < 0.01, "{setup}: {duty}");
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_sleep_mode_stops_the_timers_whose_clock_it_stops() {
    let (system, crystal) = ("OCR2=124,TCCR2=0x0A", "ASSR=8,OCR2=31,TCCR2=9");
    for (mode, setup, stalls) in [
        ("IDLE", system, false),
        ("PWR_DOWN", system, true),
        ("PWR_SAVE", system, true),
        ("PWR_SAVE", crystal, false),
        ("PWR_DOWN", crystal, true),
    ] {
        let flags = format!(
            "-DROW_VECTOR=TIMER2_COMP_vect -DSLEEP=SLEEP_MODE_{mode} -DSETUP={setup},TIMSK=0x80"
        );
        let findings = listed(&run_with(&flags, WAIT), "findings");
        let has_stall = findings.iter().any(|finding| finding.starts_with("stall"));
        assert_eq!(has_stall, stalls, "{mode}, {setup}: {findings:?}");
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn the_watchdog_interrupts_again_and_again_unless_it_is_set_to_reset() {
    let flags = "-mmcu=atmega644 -DLINE_VECTOR=WDT_vect -DSETUP=WDTCSR=0x18,WDTCSR=";
    // Its period is 32,768 cycles at 128 kHz, which is 256 ms.
    assert_eq!(lines(&run_with(&format!("{flags}0x44"), WAIT)).len(), 7);
    // Here every second timeout is a reset.
    assert_eq!(lines(&run_with(&format!("{flags}0x4C"), WAIT)).len(), 4);
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_receiver_that_is_not_read_keeps_two_bytes_and_the_last() {
    for (text, wanted) in [("abc", "-abc\n"), ("abcdefghijklmnop", "!abp\n")] {
        let steps =
            format!("step = [{{ wait = '20 ms' }}, {{ type = '{text}' }}, {{ wait = '1 s' }}]");
        assert_eq!(lines(&run_with("-DREAD_LATE", &steps)), [wanted]);
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn bit_angle_dimming_refreshes_no_faster_than_its_passes() {
    for micros in [64_u32, 256, 1024] {
        // Four passes of eight rows take 15 units a row, and the loops add a little.
        let pictures = 1e6 / f64::from(8 * 15 * micros);
        let run = run_with(&format!("-DBIT_ANGLE={micros}"), WAIT);
        let rate = metric(&run, "display.refresh_rate");
        assert!((0.9 * pictures..4.0 * pictures).contains(&rate), "{micros}: {rate}");
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_decoders_inputs_that_are_given_as_rows_get_a_warning() {
    let flags = "-DROW_VECTOR=TIMER0_OVF_vect -DSETUP=TCCR0=0x41,TIMSK=1";
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/peripherals.c", flags, "p.elf");
    let firmware = "firmware = { program = 'p.elf', clock = '1 MHz', pins.rows = 'PORTC' }";
    super::write_scenario(folder.path(), &format!("{firmware}\n{WAIT}"));
    let output = boardbench(&folder, &["run", "s.toml"]);
    assert!((output.out + &output.err).contains("give those three as `address`"));
}
