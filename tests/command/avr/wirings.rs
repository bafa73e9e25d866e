//! One picture on each kind of wiring, against calculation by hand.

use serde_json::{Value, json};

use super::{compile, listed, metric, refusal, run, runs};

const PICTURE: [&str; 8] = [
    "R.......", ".G....R.", "..O.....", "...GR...", "...RG...", "RRRRRRRR", "......G.", "G......O",
];
const SERIAL: &str = "data = 'PB5', clock = 'PB7', latch = 'PB4'";
const OUTPUTS: &str = "red = 'Q0..Q7', green = 'Q8..Q15', rows = 'Q16..Q23'";

fn scenario(hardware: &str, pins: &str) -> String {
    format!(
        "step = [{{ wait = '1 s' }}]\nhardware = {{ {hardware} }}\nfirmware = {{ program = 'p.elf', clock = '8 MHz', pins = {{ {pins} }} }}"
    )
}

#[track_caller]
fn assert_near(run: &Value, name: &str, by_hand: f64) {
    assert!(
        (metric(run, name) / by_hand - 1.0).abs() < 0.01,
        "{name}: {}, not {by_hand}",
        metric(run, name)
    );
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn each_wiring_gives_the_picture_the_rate_and_the_duty_and_so_does_its_trace() {
    let folder = tempfile::tempdir().unwrap();
    let (shift, spi) = (format!("{SERIAL}, oe = 'PB3', {OUTPUTS}"), format!("{SERIAL}, {OUTPUTS}"));
    let max7219 = format!("{SERIAL}, red = 'SEG0..SEG7'");
    for (wiring, hardware, pins, hertz, duty) in [
        ("DECODER", "", "", 125.0, 1.0 / 8.0),
        (
            "ANODES",
            "common = 'anode', row_driver = 'transistors'",
            "red = '!PORTA', green = '!PORTB'",
            125.0,
            1.0 / 8.0,
        ),
        ("ROWS", "", "rows = '!PORTC'", 125.0, 1.0 / 8.0),
        ("COLUMNS", "", "rows = '!PORTC', green = []", 125.0, 1.0 / 8.0),
        ("SHIFT", "driver = '74hc595'", &shift, 125.0, 1.0 / 16.0),
        ("SPI", "driver = '74hc595'", &spi, 125.0, 1.0 / 8.0),
        ("MAX7219", "driver = 'max7219'", &max7219, 800.0, 15.0 / 32.0 / 8.0),
        ("HT16K33", "driver = 'ht16k33'", "", 1e6 / 9504.0, 512.0 / 9504.0),
    ] {
        compile(
            folder.path(),
            "avr/wirings.c",
            &format!("-Wall -Wextra -Werror -D{wiring}"),
            "p.elf",
        );
        super::write_scenario(folder.path(), &scenario(hardware, pins));
        let live = runs(folder.path(), &["run", "s.toml", "--vcd", "t.vcd"]).remove(0);
        // Only a driver chip's inputs are read back, so its model runs on the trace too.
        let serial = pins
            .replace("'PB5'", "'data'")
            .replace("'PB7'", "'clock'")
            .replace("'PB4'", "'latch'")
            .replace("'PB3'", "'oe'");
        let traced = scenario(hardware, if hardware.starts_with("driver") { &serial } else { "" });
        let traced = run(folder.path(), &traced.replace("'p.elf', clock = '8 MHz'", "'t.vcd'"));

        let is_red = matches!(wiring, "COLUMNS" | "MAX7219");
        let picture = PICTURE.map(|row| {
            if is_red { row.replace('G', ".").replace('O', "R") } else { row.to_owned() }
        });
        for run in [&live, &traced] {
            assert_eq!(
                (&run["picture"], listed(run, "findings")),
                (&json!(picture), vec![]),
                "{wiring}"
            );
            assert_near(run, "display.refresh_rate", hertz);
            assert_near(run, "display.duty", duty);
        }
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_ports_total_is_checked_for_this_picture_and_for_the_worst() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/wirings.c", "-DROWS", "p.elf");
    let run = run(
        folder.path(),
        &scenario("row_driver = 'transistors', column_resistor = '150 ohm'", "rows = '!PORTC'"),
    );
    // A full red row: the spare millivolts, divided by the ohms of the pin, the resistor, the LED and
    // the transistor. The transistor counts once for each LED that it carries.
    assert_near(&run, "current.port.peak", 8.0 * 3100.0 / (25.0 + 150.0 + 12.0 + 8.0));
    assert_near(
        &run,
        "current.total.worst",
        8.0 * (3100.0 + 2950.0) / (25.0 + 150.0 + 12.0 + 16.0),
    );
    assert_eq!(
        run["warnings"],
        json!([
            "the current is over the limit of port A (100 mA); a fuller picture would also overload port B (100 mA), \
             the processor's supply (200 mA)",
        ])
    );
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn a_wiring_that_cannot_be_right_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "avr/wirings.c", "-DROWS", "p.elf");
    for (hardware, pins, wanted) in [
        ("", "address = 'PORTC'", "give all eight as `rows`, each with `!`"),
        ("", "address = 'PC0..PC7'", "give them as `rows`"),
        ("", "address = 'PORTD', rows = 'PORTC'", "but not both"),
        ("", "rows = 'PC0..PC6'", "7 pins for 8"),
        ("", "rows = 'PORTC', red = [], green = []", "no column is connected"),
        ("", "rows = 'Q0..Q7'", "set hardware.driver"),
        ("", "rows = 'PORTC', data = 'PD0'", "nothing uses data"),
        ("", "rows = 'PORTF'", "has no pin PORTF"),
        ("driver = '74hc595'", OUTPUTS, "needs data, clock, latch"),
        ("driver = 'ht16k33'", "rows = '!COM0..COM7'", "leave out the `!`"),
        ("common = 'anode', row_driver = 'uln2803'", "", "can only sink"),
    ] {
        let error = refusal(folder.path(), &scenario(hardware, pins));
        assert!(error.contains(wanted), "{pins}: {error}");
    }
}
