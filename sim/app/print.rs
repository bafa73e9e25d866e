//! The one way to print. Colour follows the terminal and `NO_COLOR`, and a reader that has gone,
//! as `head` does, stops no command.

use std::io::{self, BufWriter, Write};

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
