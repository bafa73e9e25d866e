//! Splits a file into words, in bounded memory.
//!
//! `vcd::Parser` cannot do this job. It keeps comments, names and vectors of any length, refuses
//! Latin-1, names with spaces (PulseView's) and keywords it does not know, and takes a last word
//! without a line break for an error.

use std::io::{BufRead, ErrorKind};

use crate::{
    error::Cause,
    limits::{FOREIGN_LINE_BYTES_MAX, SECTION_BYTES_MAX, TOKEN_BYTES_MAX},
};

#[derive(Debug)]
pub(crate) struct Tokens<R> {
    input: R,
    /// The current word.
    pub(crate) word: Vec<u8>,
    /// The current word's line, from 1.
    pub(crate) line: u64,
    /// Whether the current word is the first on its line.
    pub(crate) starts_line: bool,
    /// Whether a word has come since the last line break.
    pub(crate) line_is_open: bool,
    /// Whether the input has run out.
    pub(crate) exhausted: bool,
    pub(crate) bytes_read: u64,
    line_breaks: u64,
    /// Whether the last byte was a CR. CR LF is one line break, and so is either byte alone.
    after_return: bool,
}

impl<R: BufRead> Tokens<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input,
            word: Vec::new(),
            line: 1,
            starts_line: true,
            line_is_open: false,
            exhausted: false,
            bytes_read: 0,
            line_breaks: 0,
            after_return: false,
        }
    }

    /// Moves to the next word. Returns false if there is none.
    pub(crate) fn advance(&mut self) -> Result<bool, Cause> {
        self.word.clear();
        while !self.exhausted {
            let buffer = match self.input.fill_buf() {
                Ok(buffer) => buffer,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Cause::Io(error)),
            };
            self.exhausted = buffer.is_empty();
            let mut start = 0;
            if self.word.is_empty() {
                while let Some(&byte) = buffer.get(start).filter(|b| b.is_ascii_whitespace()) {
                    let continues_break = self.after_return && byte == b'\n';
                    self.line_breaks += u64::from(is_line_break(byte) && !continues_break);
                    self.after_return = byte == b'\r';
                    self.line_is_open &= !is_line_break(byte);
                    start += 1;
                }
                if start < buffer.len() {
                    self.line = self.line_breaks + 1;
                    self.starts_line = !self.line_is_open;
                    self.line_is_open = true;
                    self.after_return = false;
                }
            }
            let room = TOKEN_BYTES_MAX + 1 - self.word.len();
            let rest = &buffer[start..buffer.len().min(start + room)];
            let end = rest.iter().position(u8::is_ascii_whitespace);
            let length = end.unwrap_or(rest.len());
            self.word.extend_from_slice(&rest[..length]);
            self.consume(start + length);
            if self.word.len() > TOKEN_BYTES_MAX {
                return Err(Cause::TokenTooLong);
            }
            if end.is_some() {
                break;
            }
        }
        Ok(!self.word.is_empty())
    }

    /// Reads up to `$end`, handing over each word before it.
    pub(crate) fn section(&mut self, mut each: impl FnMut(&[u8])) -> Result<(), Cause> {
        let (line, start) = (self.line, self.bytes_read);
        while self.advance()? {
            if self.bytes_read - start > SECTION_BYTES_MAX {
                return Err(Cause::Unclosed(line));
            }
            let last = self.word.strip_suffix(b"$end");
            let word = last.unwrap_or(&self.word);
            if !word.is_empty() {
                each(word);
            }
            if last.is_some() {
                return Ok(());
            }
        }
        Err(Cause::CutOff)
    }

    /// Appends the rest of the line to `text`. Returns false if the line is too long.
    pub(crate) fn finish_line(&mut self, text: &mut Vec<u8>) -> Result<bool, Cause> {
        while text.len() < FOREIGN_LINE_BYTES_MAX {
            let buffer = match self.input.fill_buf() {
                Ok(buffer) => buffer,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Cause::Io(error)),
            };
            self.exhausted = buffer.is_empty();
            let rest = &buffer[..buffer.len().min(FOREIGN_LINE_BYTES_MAX - text.len())];
            let end = rest.iter().copied().position(is_line_break);
            let length = end.unwrap_or(rest.len());
            text.extend_from_slice(&rest[..length]);
            self.consume(length);
            if end.is_some() || self.exhausted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn consume(&mut self, bytes: usize) {
        self.input.consume(bytes);
        self.bytes_read += bytes as u64;
    }
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether this is one of the lines that sigrok-cli mixes into its VCD: `META samplerate: 1000`,
/// `FRAME-BEGIN`, or an analog reading such as `A0: -10.0000 V DC`.
pub(crate) fn is_sigrok_note(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let reading = line.split_once(": ").and_then(|(_, rest)| rest.split_whitespace().next());
    line.starts_with("META ")
        || matches!(line.trim_end(), "FRAME-BEGIN" | "FRAME-END")
        || !line.starts_with(['#', ';']) && reading.is_some_and(|word| word.parse::<f64>().is_ok())
}
