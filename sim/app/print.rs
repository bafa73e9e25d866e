//! The one way to print. Colour follows the terminal and `NO_COLOR`, and a reader that has gone,
//! as `head` does, stops no command.

use std::io::{self, BufWriter, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A line on standard error, in place of `eprintln!`.
macro_rules! note {
    ($($format:tt)*) => {
        $crate::print::to_stderr(|out| writeln!(out, $($format)*))
    };
}
pub(crate) use note;

/// Text for people, with any styles.
pub(crate) fn to_stdout(text: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    fill(anstream::stdout().lock(), text)
}

/// A failure here has nowhere to be told. Nor may it end the command: after a terminal has hung
/// up, there are still motors to stop and a recording to save.
pub(crate) fn to_stderr(text: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    fill(anstream::stderr().lock(), text).ok();
}

/// Counts `things` on standard error, if that is a terminal. It has no colour, and leaves no trace.
pub(crate) fn progress_bar(total: u64, things: &str) -> ProgressBar {
    let template = ["{bar:30} {pos}/{len} ", things, ", {eta} left  {wide_msg}"].concat();
    let style = ProgressStyle::with_template(&template).expect("a plain word keeps it valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Writes the bytes as they are, through a buffer.
pub(crate) fn fill(
    out: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(WhileRead(out));
    content(&mut out).and_then(|()| out.flush())
}

/// Drops what nobody reads. It sits below the encoders, since they hide an error's kind or panic.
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
