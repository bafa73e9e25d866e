//! The status codes, which are given by a reply's third byte.

/// The command succeeded.
pub const OK: u8 = 0x00;
/// An I2C transfer is under way.
pub const PENDING: u8 = 0x20;
/// The mailbox has no message.
pub const MAILBOX_EMPTY: u8 = 0x40;
/// Every handle is in use.
pub const NO_MORE_HANDLES: u8 = 0x81;
/// The flash has no room for the file.
pub const NO_SPACE: u8 = 0x82;
/// The table of files is full.
pub const NO_MORE_FILES: u8 = 0x83;
/// A write went past the file's declared size.
pub const END_EXPECTED: u8 = 0x84;
/// A read reached the end of the file.
pub const END_OF_FILE: u8 = 0x85;
/// No file matches the name.
pub const FILE_NOT_FOUND: u8 = 0x87;
/// The handle is already closed.
pub const HANDLE_CLOSED: u8 = 0x88;
/// The flash has no room for the file in one piece.
pub const NO_LINEAR_SPACE: u8 = 0x89;
/// An error with no code of its own.
pub const UNDEFINED: u8 = 0x8A;
/// The file is open.
pub const FILE_BUSY: u8 = 0x8B;
/// Too many files are being written.
pub const NO_WRITE_BUFFERS: u8 = 0x8C;
/// Only a data file can be appended to.
pub const CANNOT_APPEND: u8 = 0x8D;
/// The data file has no room for more.
pub const FILE_FULL: u8 = 0x8E;
/// A file already has the name.
pub const FILE_EXISTS: u8 = 0x8F;
/// No module matches the name or id.
pub const MODULE_NOT_FOUND: u8 = 0x90;
/// The range is outside the module's memory.
pub const OUT_OF_BOUNDS: u8 = 0x91;
/// The file name is invalid.
pub const BAD_FILE_NAME: u8 = 0x92;
/// The handle is invalid.
pub const BAD_HANDLE: u8 = 0x93;
/// The firmware has no such command.
pub const UNKNOWN_OPCODE: u8 = 0xBE;
/// A value in the command is out of range.
pub const OUT_OF_RANGE: u8 = 0xC0;
/// The I2C bus failed.
pub const BUS_ERROR: u8 = 0xDD;
/// The channel is not configured, or is busy.
pub const CHANNEL_NOT_READY: u8 = 0xE0;
/// No program is running.
pub const NO_PROGRAM: u8 = 0xEC;
/// A size in the command is invalid.
pub const BAD_SIZE: u8 = 0xED;
/// There is no such mailbox.
pub const BAD_MAILBOX: u8 = 0xEE;
