//! The brick's files. They are kept in memory, and none is ever run or played.

use std::collections::BTreeMap;

use boardbench_nxt_protocol::{opcode::*, status};

use super::{Call, CommandResult, NAME_BYTES};

/// Roughly the free bytes on a brick with LEGO's firmware.
const CAPACITY: usize = 120_000;
const FILES_MAX: usize = 64;
/// The most bytes that fit in one reply.
const READ_MAX: usize = 122;

pub(super) struct Flash {
    files: BTreeMap<Vec<u8>, Vec<u8>>,
    handles: [Option<Handle>; 16],
}

enum Handle {
    Reading {
        name: Vec<u8>,
        at: usize,
    },
    Writing {
        name: Vec<u8>,
        at: usize,
    },
    /// The names that are left to list, in reverse order.
    Listing(Vec<Vec<u8>>),
}

impl Flash {
    pub(super) fn with_empty_file(name: &[u8]) -> Self {
        Self { files: [(name.into(), Vec::new())].into(), handles: Default::default() }
    }

    pub(super) fn has(&self, name: &[u8]) -> bool {
        self.files.contains_key(name)
    }

    pub(super) fn free(&self) -> usize {
        CAPACITY - self.files.values().map(Vec::len).sum::<usize>()
    }

    pub(super) fn command(&mut self, opcode: u8, call: &mut Call<'_>) -> CommandResult {
        match opcode {
            OPEN_READ => {
                let name = call.name()?;
                let size = self.files.get(name).ok_or(status::FILE_NOT_FOUND)?.len() as u32;
                call.append(&(
                    self.open(Handle::Reading { name: name.into(), at: 0 })?,
                    size.to_le_bytes(),
                ));
            }
            OPEN_WRITE | OPEN_WRITE_LINEAR | OPEN_WRITE_DATA => self.create(call)?,
            READ | WRITE => self.transfer(opcode, call)?,
            CLOSE => {
                let number = call.take::<u8>()?;
                call.append(&number);
                let handle = self.handles.get_mut(usize::from(number)).ok_or(status::BAD_HANDLE)?;
                handle.take().ok_or(status::HANDLE_CLOSED)?;
            }
            DELETE => {
                let name = call.name()?;
                call.append_padded(name, NAME_BYTES);
                self.files.remove(name).ok_or(status::FILE_NOT_FOUND)?;
            }
            FIND_FIRST => {
                let pattern = call.name()?;
                let names = self.files.keys().rev().filter(|name| matches(pattern, name));
                let number = self.open(Handle::Listing(names.cloned().collect()))?;
                self.list(call, number)?;
            }
            FIND_NEXT => {
                let number = call.take()?;
                self.list(call, number)?;
            }
            DELETE_USER_FLASH => self.files.clear(),
            _ => return Err(status::UNDEFINED),
        }
        Ok(())
    }

    fn open(&mut self, handle: Handle) -> CommandResult<u8> {
        // Some clients close a listing that has run out, and some do not.
        let is_exhausted =
            |slot: &Option<_>| matches!(slot, Some(Handle::Listing(names)) if names.is_empty());
        let free = self
            .handles
            .iter()
            .position(Option::is_none)
            .or(self.handles.iter().position(is_exhausted));
        let free = free.ok_or(status::NO_MORE_HANDLES)?;
        self.handles[free] = Some(handle);
        Ok(free as u8)
    }

    fn create(&mut self, call: &mut Call<'_>) -> CommandResult {
        let (name, size) = (call.name()?, u32::from_le_bytes(call.array()?) as usize);
        if name.is_empty() || name.len() == NAME_BYTES {
            return Err(status::BAD_FILE_NAME);
        } else if self.has(name) {
            return Err(status::FILE_EXISTS);
        } else if size > self.free() || self.files.len() == FILES_MAX {
            return Err(status::NO_SPACE);
        }
        call.append(&self.open(Handle::Writing { name: name.into(), at: 0 })?);
        self.files.insert(name.into(), vec![0; size]);
        Ok(())
    }

    fn transfer(&mut self, opcode: u8, call: &mut Call<'_>) -> CommandResult {
        let number = call.take::<u8>()?;
        call.append(&number);
        let (name, at) = match (opcode, self.handles.get_mut(usize::from(number))) {
            (READ, Some(Some(Handle::Reading { name, at })))
            | (WRITE, Some(Some(Handle::Writing { name, at }))) => (name, at),
            _ => return Err(status::BAD_HANDLE),
        };
        let rest = self.files.get_mut(name).and_then(|file| file.get_mut(*at..));
        let rest = rest.ok_or(status::FILE_NOT_FOUND)?;
        let wanted = match opcode {
            READ => usize::from(u16::from_le_bytes(call.array()?)).min(READ_MAX),
            _ => call.arguments.len(),
        };
        let count = wanted.min(rest.len());
        *at += count;
        call.append(&(count as u16).to_le_bytes());
        match opcode {
            READ => call.reply.extend(&rest[..count]),
            _ => rest[..count].copy_from_slice(&call.arguments[..count]),
        }
        let shortfall = if opcode == READ { status::END_OF_FILE } else { status::FILE_FULL };
        (count == wanted).then_some(()).ok_or(shortfall)
    }

    fn list(&mut self, call: &mut Call<'_>, number: u8) -> CommandResult {
        let handle = self.handles.get_mut(usize::from(number)).ok_or(status::BAD_HANDLE)?;
        let Some(Handle::Listing(names)) = handle else { return Err(status::BAD_HANDLE) };
        let name = names.pop().ok_or(status::FILE_NOT_FOUND)?;
        call.append(&number);
        call.append_padded(&name, NAME_BYTES);
        call.append(&(self.files.get(&name).map_or(0, Vec::len) as u32).to_le_bytes());
        Ok(())
    }
}

/// Whether a file's name matches a pattern. A star stands for a whole stem or a whole extension.
fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let [pattern, name] = [pattern, name].map(|text| text.rsplitn(2, |&byte| byte == b'.'));
    pattern.zip(name).all(|(wanted, part)| wanted == b"*" || wanted == part)
}
