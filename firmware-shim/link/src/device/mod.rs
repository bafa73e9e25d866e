//! A controller's end of the lockstep link.

mod console;
mod gantry;
mod line;

use core::{
    cell::RefCell,
    fmt::{Display, Write as _},
};

use embedded_io::{Read, Write};

use self::line::Line;
pub use self::{console::LinkedConsole, gantry::LinkedBrick, line::LineError};
use crate::{
    Start,
    message::{ToDevice, ToHost},
};

/// Firmware's way to a simulator. It blocks on `serial`, and needs no timer: the simulator repeats
/// whatever is lost.
///
/// Answer each run that [`accept`](Self::accept) gives with [`run_gantry`](Self::run_gantry),
/// [`run_console`](Self::run_console) or [`fail`](Self::fail). These poll the firmware themselves,
/// so no executor is needed. If the simulator ends a run first, the firmware is dropped where it waits.
pub struct Device<S: Read + Write> {
    line: RefCell<Line<S>>,
    start: Option<Start>,
}

impl<S: Read + Write> Device<S> {
    /// On a UART, or on a process's standard input and output.
    pub fn new(serial: S) -> Self {
        Self { line: RefCell::new(Line::new(serial)), start: None }
    }

    /// Waits for the next run. Trouble with the line ends a run quietly, and is reported here.
    pub fn accept(&mut self) -> Result<Start, LineError<S::Error>> {
        Ok(*self.start.insert(self.line.get_mut().await_start()?))
    }

    /// The scenario's `[firmware]` table as JSON. None if it does not fit, or the run has ended.
    /// Ask for it before the firmware runs.
    ///
    /// ```
    /// # use embedded_io::{Read, Write};
    /// # fn play(device: &mut boardbench_link::Device<impl Read + Write>) {
    /// let mut buffer = [0; 4096];
    /// match device.settings(&mut buffer) {
    ///     Some(json) => {
    ///         let greeting = if json.contains(r#""polite":true"#) { "Good day" } else { "Hi" };
    ///         device.run_gantry(async |nxt| nxt.show(0, greeting).await);
    ///     }
    ///     None => device.fail("the settings do not fit"),
    /// }
    /// # }
    /// ```
    pub fn settings<'b>(&mut self, buffer: &'b mut [u8]) -> Option<&'b str> {
        let (line, mut length) = (self.line.get_mut(), 0);
        loop {
            let frame = line.ask(&ToHost::ReadSettings(length as u32))?;
            let ToDevice::Settings(piece) = frame.messages().next()?.ok()? else { return None };
            if piece.is_empty() {
                return str::from_utf8(&buffer[..length]).ok();
            }
            buffer.get_mut(length..length + piece.len())?.copy_from_slice(piece);
            length += piece.len();
        }
    }

    /// Ends the run with the violation `firmware-fault`. A long reason is cut.
    pub fn fail(&mut self, why: impl Display) {
        self.exit(Err(why));
    }

    fn exit(&self, result: Result<(), impl Display>) {
        let mut text = Cut::default();
        let why = result.err().map(|why| write!(text, "{why}"));
        self.line.borrow_mut().ask(&ToHost::Exit(why.map(|_| text.0.as_str())));
    }
}

#[derive(Default)]
struct Cut(heapless::String<400>);

impl core::fmt::Write for Cut {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.chars().try_for_each(|letter| self.0.push(letter)).map_err(|_| core::fmt::Error)
    }
}
