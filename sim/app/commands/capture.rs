//! The `capture` command.

use std::path::PathBuf;

use boardbench_draw::{matrix, raster::Image};
use boardbench_harness::Suite;
use boardbench_report as report;
use boardbench_units::Time;

use super::{Status, flags::ValueError};
use crate::{
    built_in,
    error::Result,
    output::{self, Destination, Kind},
    print,
};

const EXAMPLES: &str = "\
Pins: address (a0 to a2) or rows (row0 to row7); red and green (red0 and so on); buttons (up,
down, left, right, set, reset); and data, clock, latch, oe, sda and scl for a driver chip. With no
map, signals must have those names.

Exit status: 0 the trace was read, whatever it shows; 2 it could not be.

Examples:
  boardbench capture avr.vcd --pin red=PORTA --pin green=PORTB --pin 'address=PORTC[2:0]'
  boardbench capture probe.vcd --pin address=D0,D1,D2 --pin red=D3,D4,D5,D6,D7 --png seen.png
  boardbench capture spi.vcd --set hardware.driver=max7219 --pin data=D0 --pin clock=D1 --pin latch=D2
  boardbench capture probe.vcd --pins pins.toml --set 'hardware.column_resistor=330 ohm'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A Value Change Dump, from a logic analyser, simavr or `run --vcd`
    #[arg(value_name = "FILE.vcd")]
    trace: PathBuf,
    /// A TOML file that says which signal is which pin
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
    /// One line of that map; !SIGNAL is inverted. May be repeated
    #[arg(long, value_name = "PIN=SIGNAL", value_parser = pin_and_signal)]
    pin: Vec<(String, String)>,
    /// Stop at this time, such as 1.5s, and show the picture there [default: the trace's end]
    #[arg(long, visible_alias = "at", value_name = "TIME")]
    until: Option<Time>,
    /// Describe the circuit, with a scenario's hardware keys; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Draw the picture as a PNG
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Write the results as `run` does; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn pin_and_signal(text: &str) -> Result<(String, String), ValueError> {
    let (pin, signal) =
        text.split_once('=').ok_or(ValueError::Expected("PIN=SIGNAL, such as a0=D3"))?;
    Ok((pin.trim().to_lowercase(), signal.trim().to_owned()))
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let until = args.until.map(|time| format!("firmware.until={time}"));
    let loader = built_in::loader(args.set.iter().chain(&until))?;
    let scenario =
        boardbench_console::load_trace(&loader, &args.trace, args.pins.as_deref(), &args.pin)?;
    let [png, json] = Destination::open_all(
        [(Kind::PNG, &args.png), (Kind::RESULTS, &args.json)],
        [&args.trace].into_iter().chain(&args.pins),
    )?;
    let results = Suite::new().add(scenario.into()).run(|_| {});
    let Some(run) = results.runs.first() else {
        return Err(results.errors[0].error.clone().into());
    };
    let is_shown = !png.iter().chain(&json).any(Destination::is_stdout);
    output::all_written([
        is_shown.then(|| print::to_stdout(|out| report::capture(out, run))),
        png.zip(run.picture.as_ref()).map(|(destination, picture)| {
            let dots = std::array::from_fn(|dot| picture.srgb(dot));
            let drawing = matrix::draw(&dots, picture.dots().unknown as u8);
            destination.write(|out| Image::of(&drawing, 6.0)?.write_png(out))
        }),
        json.map(|destination| destination.write(|out| report::json(out, &results))),
    ])?;
    Ok(Status::Success)
}
