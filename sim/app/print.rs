//! All printing goes through this module. Colour follows the terminal and `NO_COLOR`, and a closed
//! pipe, as after `head`, does not stop a command.

use std::io::{self, BufWriter, Write};

use boardbench_core::Scenario;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::Result;

/// Prints a line on standard error. Use it in place of `eprintln!`.
macro_rules! note {
    ($($format:tt)*) => {
        $crate::print::to_stderr(|out| writeln!(out, $($format)*))
    };
}
pub(crate) use note;

/// Prints text for people to read, which may contain ANSI styles.
pub(crate) fn to_stdout(text: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Ok(fill(anstream::stdout().lock(), text)?)
}

/// Prints on standard error, and ignores failures. There is nowhere to report one, and after a
/// terminal has hung up there are still motors to stop and a recording to save.
pub(crate) fn to_stderr(text: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    fill(anstream::stderr().lock(), text).ok();
}

/// Prints the outside programs that a scenario starts. Call it before the runs, since a scenario
/// from a stranger can name any program.
pub(crate) fn name_outside_programs(scenario: &Scenario) {
    for program in scenario.outside_programs() {
        note!("{} runs {program}", scenario.name());
    }
}

/// Makes a progress bar that counts `things` on standard error, if that is a terminal. It has no
/// colour, and is erased when it finishes.
pub(crate) fn progress_bar(total: u64, things: &str) -> ProgressBar {
    let template = ["{bar:30} {pos}/{len} ", things, ", {eta} left  {wide_msg}"].concat();
    let style = ProgressStyle::with_template(&template).expect("a plain word keeps it valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Writes the content unchanged, through a buffer, and ignores a broken pipe.
pub(crate) fn fill<E: From<io::Error>>(
    out: impl Write,
    content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut out = BufWriter::new(WhileRead(out));
    content(&mut out)?;
    Ok(out.flush()?)
}

/// A writer that discards its output once the pipe is closed. It sits below the encoders, because
/// they hide an error's kind or panic.
struct WhileRead<W>(W);

impl<W: Write> Write for WhileRead<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}
