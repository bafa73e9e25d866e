//! The `brick` command.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use boardbench_core::{Event, EventKind, Input, ViolationKind};
use boardbench_harness::Report;
use boardbench_nxt::{TickInput, VirtualBrick};
use boardbench_report::{self as report, Detail};
use boardbench_serial::Port;

use super::PortFlags;
use crate::{
    commands::{Status, debugger, exit_code, interruption::Interruption, view},
    error::Result,
    output::{self, Destination, Kind},
    print::{self, note},
    viewing::BrickFeed,
};

const EXAMPLES: &str = "\
Examples:
  boardbench brick --pty /tmp/nxt
  boardbench brick --pty /tmp/nxt --set link.round_trip=60ms --view
  boardbench brick --pty /tmp/nxt --bare
  boardbench brick --pty /tmp/nxt --image /usr/share/nxt-firmware/nxt_firmware.bin
  boardbench brick my.toml --pty /tmp/nxt --json results.json

Exit status: 0 all passed, or it was stopped with no scenario; 1 an expectation failed, or the line
was lost; 2 some input could not be used.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("end").args(["pty", "port"]).required(true))]
pub(crate) struct Args {
    /// Its human and referee work as in any run [default: none, and it serves until it is stopped]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    line: PortFlags,
    /// Serve a bare brick, whose motors turn freely, in place of the gantry
    #[arg(long)]
    bare: bool,
    /// Emulate the chip and run this firmware image, in place of our model of LEGO's firmware
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Wait for GDB on this port of 127.0.0.1, to debug the image
    #[arg(long, value_name = "PORT", conflicts_with_all = ["view", "record"])]
    gdb: Option<u16>,
    /// Take only the scenario's machine and faults, and serve until stopped
    #[arg(long)]
    no_referee: bool,
    /// Set any dotted key of the scenario; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use this seed, not the scenario's first
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Open the window on it; with no referee, you can place stones and press the button
    #[arg(long)]
    view: bool,
    /// Print each event as it happens
    #[arg(long)]
    events: bool,
    /// Write the results as JSON; with -, alone on standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a recording there, for `view`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
}

struct Server<'a> {
    args: &'a Args,
    brick: VirtualBrick,
    is_judged: bool,
    json: Option<Destination>,
    /// The run ends when either of these flags is set.
    stops: [&'a AtomicBool; 2],
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let bare = ["rig=brick", "firmware.program=client"].map(String::from);
    let changes = bare.iter().filter(|_| args.bare).chain(&args.set);
    let scenario = super::load_gantry(args.scenario.as_deref(), changes, args.seed)?;
    let is_judged = args.scenario.is_some() && !args.no_referee;
    let mut brick = VirtualBrick::new(&scenario, is_judged, args.image.as_deref())?;
    let inputs = scenario.files().into_iter().chain(args.image.clone());
    let [json] = Destination::open_all([(Kind::RESULTS, &args.json)], inputs)?;
    if let Some(port) = args.gdb {
        brick = debugger::listen(port, |listener| brick.debugged(listener))?;
    }
    if let Some(folder) = &args.record {
        output::ensure_writable_folder(folder)?;
    }
    let (interruption, has_closed) = (Interruption::catch_with_hang_up()?, AtomicBool::new(false));
    let (port, name) = args.line.open()?;
    note!("an NXT is ready on {name}; Ctrl-C stops it");
    let server = Server { args, brick, is_judged, json, stops: [&interruption.0, &has_closed] };
    if !args.view {
        return server.serve(port, None);
    }
    let (tick_sender, ticks) = mpsc::channel();
    let (input_sender, inputs) = mpsc::channel();
    let feed = BrickFeed {
        follower: server.brick.follower(),
        ticks,
        inputs: (!is_judged).then_some(input_sender),
    };
    // Some systems give a window only to the main thread.
    thread::scope(|scope| {
        let serving = scope.spawn(|| {
            let status = server.serve(port, Some((tick_sender, inputs)));
            interruption.wait(|_| has_closed.load(Relaxed));
            if interruption.is_requested() {
                std::process::exit(exit_code(status).into());
            }
            status
        });
        let window = view::follow(scenario.name().into(), feed);
        has_closed.store(true, Relaxed);
        window.and(serving.join().expect("serving does not panic"))
    })
}

/// A client sees only that its motor has stalled, so it cannot give the cause itself.
fn warn_of_end_stops(events: &[Event]) {
    for event in events {
        if let EventKind::Violation { kind: ViolationKind::EndStop, message } = &event.kind {
            note!(
                "warning: at {} the client {message}. The motor is blocked there; for motors that \
                 turn freely, use --bare",
                event.time
            );
        }
    }
}

impl Server<'_> {
    fn serve(
        &self,
        mut port: Port,
        window: Option<(Sender<TickInput>, Receiver<Input>)>,
    ) -> Result<Status> {
        let mut kept = Vec::<TickInput>::new();
        let (run, ending) = self.brick.serve(&mut port, |tick, events| {
            super::print_events(events.iter().filter(|_| self.args.events));
            warn_of_end_stops(events);
            if let Some(tick) = tick {
                if let Some((tick_sender, _)) = &window {
                    tick_sender.send(tick.clone()).ok();
                }
                kept.pop_if(|last| last.is_quiet());
                kept.extend(self.args.record.as_ref().map(|_| tick));
            }
            match self.stops.iter().any(|stop| stop.load(Relaxed)) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(
                    window.as_ref().and_then(|(_, inputs)| inputs.try_recv().ok()),
                ),
            }
        });
        drop(port);
        let results = Report::of(&self.brick.scenario().clone().into(), vec![run]);
        if let Err(error) = &ending {
            note!("error: {error}");
        }
        let recorded = self.args.record.as_ref().map(|folder| {
            let mut follower = self.brick.follower();
            follower.follow(kept);
            super::save(folder, "brick", &follower.finish())
        });
        output::all_written([recorded, Some(self.report(&results))])?;
        Ok(if ending.is_ok() && (results.passed || !self.is_judged) {
            Status::Success
        } else {
            Status::Failed
        })
    }

    fn report(&self, results: &Report) -> Result<()> {
        // The file comes first, since the terminal may have hung up.
        let json = self
            .json
            .as_ref()
            .map(|destination| destination.write(|out| report::json(out, results)));
        let is_shown = self.is_judged && !self.json.as_ref().is_some_and(Destination::is_stdout);
        let detail = Detail { metrics: false, profile: false, events: false };
        let shown =
            is_shown.then(|| print::to_stdout(|out| report::terminal(out, results, None, detail)));
        output::all_written([json, shown])
    }
}
