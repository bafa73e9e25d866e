//! Brings an image to the state from which every run starts. No world takes part.

use boardbench_arm7::Halt;
use boardbench_nxt_protocol::{
    NAME_BYTES, framed, kind, opcode,
    status::{NO_LINEAR_SPACE, NO_SPACE},
};

use crate::{
    Image,
    font::Font,
    lego::{IoMaps, ProgramStatus},
    machine::Machine,
};

const MENU_MS_MAX: u32 = 20_000;
const REPLY_MS_MAX: u32 = 5000;
/// The menu needs this long to be drawn and sent to the screen.
const DRAWING_MS: u32 = 100;

/// A program with this mark is ARM code, such as nxtOSEK's, which takes the whole chip over.
const NATIVE_MARK: &[u8] = b"NXTBINARY";
/// A telegram has at most 64 bytes.
const WRITE_BYTES_MAX: usize = 61;

const START_PROGRAM: [u8; 2] = [kind::DIRECT | kind::NO_REPLY, opcode::START_PROGRAM];
const OPEN_LINEAR: [u8; 2] = [kind::SYSTEM, opcode::OPEN_WRITE_LINEAR];
const WRITE: [u8; 2] = [kind::SYSTEM, opcode::WRITE];
const CLOSE: [u8; 2] = [kind::SYSTEM, opcode::CLOSE];
const DELETE: [u8; 2] = [kind::SYSTEM, opcode::DELETE];

/// Why an image did not get as far as its program.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BootError {
    /// A program was given, and the image has nothing to run it.
    #[error(
        "the image is not LEGO's firmware or one of its descendants, so it cannot run a program"
    )]
    NotLego,
    /// A file's name is not one for the brick.
    #[error(
        "the brick cannot hold a file named {name:?}: it needs 1 to 15 ASCII characters other than \
         `.` and `*`, and then an ending of three letters"
    )]
    BadName {
        /// That name.
        name: String,
    },
    /// A file has no bytes.
    #[error("{name} is empty")]
    Empty {
        /// Its name.
        name: String,
    },
    /// A file does not fit.
    #[error("the brick's flash has no room for {name}, of {bytes} bytes")]
    NoRoom {
        /// The file's name.
        name: String,
        /// Its size.
        bytes: usize,
    },
    /// One file would replace another.
    #[error("the brick would get two files named {name}")]
    SameName {
        /// That name.
        name: String,
    },
    /// The firmware refused the upload for some other reason.
    #[error("the firmware refused an upload with the status {status:#04X}")]
    Refused {
        /// The status in its reply.
        status: u8,
    },
    /// The firmware crashed.
    #[error("the firmware crashed while it booted: {0}")]
    Crashed(Halt),
    /// The firmware hung.
    #[error("the firmware did not {action} within {seconds} s; the image may be damaged")]
    TimedOut {
        /// What it should have done.
        action: &'static str,
        /// The simulated time that it had.
        seconds: u32,
    },
}

impl BootError {
    /// The name of the file that is at fault, if one is.
    pub(crate) fn file(&self) -> Option<&str> {
        match self {
            Self::BadName { name }
            | Self::Empty { name }
            | Self::NoRoom { name, .. }
            | Self::SameName { name } => Some(name),
            _ => None,
        }
    }
}

/// A brick that is ready to run.
#[derive(Clone)]
pub struct Booted {
    pub(crate) machine: Machine,
    pub(crate) maps: Option<IoMaps>,
    pub(crate) font: Font,
    pub(crate) has_program: bool,
}

impl std::fmt::Debug for Booted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Booted").field("has_program", &self.has_program).finish_non_exhaustive()
    }
}

impl Booted {
    /// Boots LEGO's firmware to its menu, and connects by Bluetooth. It uploads any program under
    /// the given file name, and stops in the millisecond before that starts. Any other image is
    /// left at reset.
    pub fn new(image: &Image, program: Option<(&str, &[u8])>) -> Result<Self, BootError> {
        Self::with_files(image, program, &[])
    }

    /// Like [`new`](Self::new), but the program finds these files on the brick.
    pub(crate) fn with_files(
        image: &Image,
        program: Option<(&str, &[u8])>,
        files: &[(&str, &[u8])],
    ) -> Result<Self, BootError> {
        let mut machine = Machine::new(&image.bytes);
        let mut font = Font::default();
        match (image.maps, program) {
            (None, None) => {}
            (None, Some(_)) => return Err(BootError::NotLego),
            (Some(maps), _) => {
                let upload = program.map(Upload::new).transpose()?;
                reach_menu(&mut machine, maps)?;
                font = Font::new(&maps.glyphs(&machine.chip).unwrap_or_default());
                for (index, &file @ (name, _)) in files.iter().enumerate() {
                    let mut others = files[..index].iter().chain(&program);
                    if others.any(|(other, _)| other.eq_ignore_ascii_case(name)) {
                        return Err(BootError::SameName { name: name.into() });
                    }
                    Upload::new(file)?.send(&mut machine)?;
                }
                if let Some(upload) = upload {
                    upload.send(&mut machine)?;
                    send(&mut machine, &[&START_PROGRAM, &upload.name]);
                    if upload.bytes.starts_with(NATIVE_MARK) {
                        let font = Font::default();
                        return Ok(Self { machine, maps: None, font, has_program: true });
                    }
                    reach_start(&mut machine, maps)?;
                }
            }
        }
        Ok(Self { machine, maps: image.maps, font, has_program: program.is_some() })
    }
}

/// Runs until `is_done` says so.
fn wait(
    machine: &mut Machine,
    action: &'static str,
    ms_max: u32,
    mut is_done: impl FnMut(&mut Machine) -> bool,
) -> Result<(), BootError> {
    for _ in 0..ms_max {
        machine.tick().map_err(BootError::Crashed)?;
        if is_done(machine) {
            return Ok(());
        }
    }
    Err(BootError::TimedOut { action, seconds: ms_max / 1000 })
}

/// A program that is started during the opening animation runs, but what it draws never shows.
fn reach_menu(machine: &mut Machine, maps: IoMaps) -> Result<(), BootError> {
    let mut shown_ms = 0;
    wait(machine, "reach its menu", MENU_MS_MAX, |machine| {
        shown_ms += u32::from(maps.shows_menu(&machine.chip));
        shown_ms > DRAWING_MS
    })?;
    wait(machine, "accept a Bluetooth connection", REPLY_MS_MAX, |machine| {
        machine.board.bluetooth.is_streaming()
    })
}

/// The menu takes a while to hand a program over, which is not to count as the program's time.
fn reach_start(machine: &mut Machine, maps: IoMaps) -> Result<(), BootError> {
    let mut ahead = machine.clone();
    for _ in 0..REPLY_MS_MAX {
        // A crash from here on may be the program's, and so belongs to the run.
        if ahead.tick().is_err() || maps.program_status(&ahead.chip) != ProgramStatus::Idle {
            return Ok(());
        }
        machine.tick().map_err(BootError::Crashed)?;
    }
    Err(BootError::TimedOut { action: "start the program", seconds: REPLY_MS_MAX / 1000 })
}

fn send(machine: &mut Machine, parts: &[&[u8]]) {
    machine.board.bluetooth.talk(&framed(&parts.concat()).collect::<Vec<_>>());
}

/// Sends a system command, and gives the handle that its reply starts with.
fn ask(machine: &mut Machine, parts: &[&[u8]]) -> Result<u8, BootError> {
    send(machine, parts);
    let mut reply = Vec::new();
    wait(machine, "answer a telegram", REPLY_MS_MAX, |machine| {
        reply.extend(machine.board.bluetooth.talk(&[]));
        reply.len() >= 5 && reply.len() >= 2 + usize::from(reply[0])
    })?;
    match reply[4] {
        0 => Ok(reply.get(5).copied().unwrap_or(0)),
        status => Err(BootError::Refused { status }),
    }
}

struct Upload<'a> {
    written_name: &'a str,
    name: [u8; NAME_BYTES],
    bytes: &'a [u8],
}

impl<'a> Upload<'a> {
    fn new((name, bytes): (&'a str, &'a [u8])) -> Result<Self, BootError> {
        let is_allowed = |byte: u8| (b' '..=b'~').contains(&byte) && !b".*".contains(&byte);
        let is_valid = name.rsplit_once('.').is_some_and(|(stem, extension)| {
            (1..=15).contains(&stem.len())
                && stem.bytes().all(is_allowed)
                && extension.len() == 3
                && extension.bytes().all(is_allowed)
        });
        if !is_valid {
            return Err(BootError::BadName { name: name.into() });
        }
        if bytes.is_empty() {
            return Err(BootError::Empty { name: name.into() });
        }
        // The menu knows a program only by an extension in lower case.
        let mut padded = [0; NAME_BYTES];
        padded[..name.len()].copy_from_slice(name.as_bytes());
        padded[name.len() - 3..].make_ascii_lowercase();
        Ok(Self { written_name: name, name: padded, bytes })
    }

    fn send(&self, machine: &mut Machine) -> Result<(), BootError> {
        let no_room = BootError::NoRoom { name: self.written_name.into(), bytes: self.bytes.len() };
        if self.bytes.len() > boardbench_arm7::FLASH_BYTES {
            return Err(no_room);
        }
        // An image that was saved from a brick may have a file of this name.
        match ask(machine, &[&DELETE, &self.name]) {
            Ok(_) | Err(BootError::Refused { .. }) => {}
            Err(error) => return Err(error),
        }
        let size = (self.bytes.len() as u32).to_le_bytes();
        let handle =
            ask(machine, &[&OPEN_LINEAR, &self.name, &size]).map_err(|error| match error {
                BootError::Refused { status: NO_SPACE | NO_LINEAR_SPACE } => no_room,
                error => error,
            })?;
        for chunk in self.bytes.chunks(WRITE_BYTES_MAX) {
            ask(machine, &[&WRITE, &[handle], chunk])?;
        }
        ask(machine, &[&CLOSE, &[handle]]).map(drop)
    }
}
