//! Files, which live in memory and start empty in each run.

use std::collections::BTreeMap;

use boardbench_robotc_syntax::{
    limits,
    types::Scalar::{Bool, Int},
};

use super::{Call, Function, Outcome, Property, function, procedure, variable};
use crate::vm::machine::Pause;

const NO_MORE_HANDLES: i32 = 0x81;
const NO_SPACE: i32 = 0x82;
const NO_MORE_FILES: i32 = 0x83;
const END_OF_FILE: i32 = 0x85;
const NOT_FOUND: i32 = 0x87;
const FULL: i32 = 0x8E;
const EXISTS: i32 = 0x8F;
const ILLEGAL_HANDLE: i32 = 0x93;
/// The smallest amount of flash that a file takes.
const PAGE_BYTES: usize = 256;

/// The error is one of ROBOTC's `ioRslt` codes.
type Status<T> = Result<T, i32>;

#[derive(Default, Clone)]
pub(super) struct Files {
    by_name: BTreeMap<String, File>,
    handles: [Option<Handle>; limits::OPEN_FILES],
}

#[derive(Clone)]
struct File {
    bytes: Vec<u8>,
    /// The capacity, which is fixed when the file is created.
    size: usize,
}

#[derive(Clone)]
enum Handle {
    /// A file's name and its read position, which is `None` if it is open for writing.
    File(String, Option<usize>),
    /// The names that a search has yet to give.
    Search(std::vec::IntoIter<String>),
}

pub(super) const PROPERTIES: &[Property] =
    &[variable("nAvailFlash", Int, |call| Ok((call.devices().files.free() / 100) as i32))];

pub(super) const FUNCTIONS: &[Function] = &[
    function("OpenWrite", "wwsi", Bool, |call| {
        let (name, size) = (name(call, 2)?, call.int(3).max(0) as usize);
        let handle = call.devices().files.create(name, size);
        opened(call, handle)
    }),
    function("OpenRead", "wwsw", Bool, |call| {
        let name = name(call, 2)?;
        let files = &mut call.devices().files;
        let size = files.by_name.get(&name).map(|file| file.bytes.len() as i32);
        let handle = size.ok_or(NOT_FOUND).and_then(|_| files.open(Handle::File(name, Some(0))));
        call.write_numbers(3, &[size.unwrap_or(0)])?;
        opened(call, handle)
    }),
    procedure("FindFirstFile", "wwsww", |call| {
        let pattern = name(call, 2)?;
        let handle = call.devices().files.search(&pattern);
        opened(call, handle)?;
        handle.map_or(Ok(0), |handle| find_next(call, handle, 3))
    }),
    procedure("FindNextFile", "iwww", |call| find_next(call, call.int(0) as usize, 2)),
    procedure("Close", "iw", |call| {
        let handle = call.int(0) as usize;
        let closed = call.devices().files.handles.get_mut(handle).and_then(Option::take);
        report(call, 1, closed.ok_or(ILLEGAL_HANDLE))
    }),
    procedure("CloseAllHandles", "w", |call| {
        call.devices().files.handles = Default::default();
        report(call, 0, Ok(()))
    }),
    procedure("Delete", "sw", |call| {
        let name = name(call, 0)?;
        let deleted = call.devices().files.by_name.remove(&name);
        report(call, 1, deleted.ok_or(NOT_FOUND))
    }),
    procedure("Rename", "sws", |call| {
        let (new, old) = (name(call, 0)?, name(call, 2)?);
        let files = &mut call.devices().files.by_name;
        let file = if files.contains_key(&new) {
            Err(EXISTS)
        } else {
            files.remove(&old).ok_or(NOT_FOUND)
        };
        let renamed = file.map(|file| files.insert(new, file));
        report(call, 1, renamed)
    }),
    procedure("WriteByte", "iwi", |call| write(call, &call.int(2).to_le_bytes()[..1])),
    procedure("WriteShort", "iwi", |call| write(call, &call.int(2).to_le_bytes()[..2])),
    procedure("WriteLong", "iwi", |call| write(call, &call.int(2).to_le_bytes())),
    procedure("WriteFloat", "iwf", |call| write(call, &call.int(2).to_le_bytes())),
    procedure("WriteText", "iws", |call| write(call, &call.bytes_of_text(2)?)),
    procedure("WriteString", "iws", |call| {
        write(call, &[call.bytes_of_text(2)?, vec![0]].concat())
    }),
    procedure("ReadByte", "iww", |call| {
        read(call, |call, bytes| call.write_numbers(2, &[i8::from_le_bytes(bytes).into()]))
    }),
    procedure("ReadShort", "iww", |call| {
        read(call, |call, bytes| call.write_numbers(2, &[i16::from_le_bytes(bytes).into()]))
    }),
    procedure("ReadLong", "iww", |call| {
        read(call, |call, bytes| call.write_numbers(2, &[i32::from_le_bytes(bytes)]))
    }),
    procedure("ReadFloat", "iww", |call| {
        read(call, |call, bytes| call.write_float(2, f32::from_le_bytes(bytes)))
    }),
];

impl Files {
    fn free(&self) -> usize {
        limits::FILE_BYTES
            - self.by_name.values().map(|file| file.size.max(PAGE_BYTES)).sum::<usize>()
    }

    fn create(&mut self, name: String, size: usize) -> Status<usize> {
        if self.by_name.contains_key(&name) {
            return Err(EXISTS);
        }
        if size.max(PAGE_BYTES) > self.free() {
            return Err(NO_SPACE);
        }
        let handle = self.open(Handle::File(name.clone(), None))?;
        self.by_name.insert(name, File { bytes: Vec::new(), size });
        Ok(handle)
    }

    fn open(&mut self, handle: Handle) -> Status<usize> {
        let free = self.handles.iter().position(Option::is_none).ok_or(NO_MORE_HANDLES)?;
        self.handles[free] = Some(handle);
        Ok(free)
    }

    /// As on a brick, `*` stands for a whole name or a whole extension.
    fn search(&mut self, pattern: &str) -> Status<usize> {
        let parts = |name| str::rsplit_once(name, '.').unwrap_or((name, ""));
        let wanted = if pattern == "*" { ("*", "*") } else { parts(pattern) };
        let fits = |part, wanted| wanted == "*" || part == wanted;
        let names = self.by_name.keys();
        let names =
            names.filter(|name| fits(parts(name).0, wanted.0) && fits(parts(name).1, wanted.1));
        let names: Vec<_> = names.cloned().collect();
        if names.is_empty() { Err(NOT_FOUND) } else { self.open(Handle::Search(names.into_iter())) }
    }

    /// The name and the size of a search's next file.
    fn next_found(&mut self, handle: usize) -> Status<(String, usize)> {
        let Some(Some(Handle::Search(names))) = self.handles.get_mut(handle) else {
            return Err(ILLEGAL_HANDLE);
        };
        let found =
            names.find_map(|name| self.by_name.get(&name).map(|file| (name, file.bytes.len())));
        found.ok_or(NO_MORE_FILES)
    }

    fn opened(&mut self, handle: i32) -> Status<(&mut File, &mut Option<usize>)> {
        let handle = self.handles.get_mut(handle as usize).and_then(Option::as_mut);
        let Some(Handle::File(name, read_at)) = handle else { return Err(ILLEGAL_HANDLE) };
        Ok((self.by_name.get_mut(name).ok_or(NOT_FOUND)?, read_at))
    }

    fn write(&mut self, handle: i32, bytes: &[u8]) -> Status<()> {
        let (file, None) = self.opened(handle)? else { return Err(ILLEGAL_HANDLE) };
        if file.bytes.len() + bytes.len() > file.size {
            return Err(FULL);
        }
        file.bytes.extend(bytes);
        Ok(())
    }

    fn read<const COUNT: usize>(&mut self, handle: i32) -> Status<[u8; COUNT]> {
        let (file, Some(at)) = self.opened(handle)? else { return Err(ILLEGAL_HANDLE) };
        let bytes = file.bytes.get(*at..).and_then(<[u8]>::first_chunk).ok_or(END_OF_FILE)?;
        *at += COUNT;
        Ok(*bytes)
    }
}

fn name(call: &Call<'_>, argument: usize) -> Result<String, Pause> {
    Ok(call.text(argument)?.to_ascii_lowercase())
}

fn report<T>(call: &mut Call<'_>, argument: usize, status: Status<T>) -> Outcome {
    call.write_numbers(argument, &[status.err().unwrap_or(0)])
}

fn opened(call: &mut Call<'_>, handle: Status<usize>) -> Outcome {
    call.write_numbers(0, &[handle.map_or(-1, |handle| handle as i32)])?;
    report(call, 1, handle).map(|_| handle.is_ok().into())
}

/// Writes the next file's name to the argument `first`, and its size to the one after.
fn find_next(call: &mut Call<'_>, handle: usize, first: usize) -> Outcome {
    let found = call.devices().files.next_found(handle);
    if let Ok((name, size)) = &found {
        call.write_text(first, name.as_bytes())?;
        call.write_numbers(first + 1, &[*size as i32])?;
    }
    report(call, 1, found)
}

fn write(call: &mut Call<'_>, bytes: &[u8]) -> Outcome {
    let handle = call.int(0);
    let status = call.devices().files.write(handle, bytes);
    report(call, 1, status)
}

fn read<const COUNT: usize>(
    call: &mut Call<'_>,
    store: fn(&mut Call<'_>, [u8; COUNT]) -> Outcome,
) -> Outcome {
    let handle = call.int(0);
    let status = call.devices().files.read(handle);
    if let Ok(bytes) = status {
        store(call, bytes)?;
    }
    report(call, 1, status)
}
