//! The system commands, except those for files.

use boardbench_hal::nxt::{Channels, Reply, Request, SensorPort};
use boardbench_nxt_protocol::{IoMapPart, io_map, opcode::*, reply_bytes, status};

use super::{Call, CommandResult, NAME_BYTES, StockFirmware};

/// Protocol 1.124 and firmware 1.29, each with its minor number first.
const VERSIONS: [u8; 4] = [124, 1, 29, 1];
/// LEGO's prefix, and a number of our own.
const ADDRESS: [u8; 7] = [0x00, 0x16, 0x53, 0x00, 0x00, 0x01, 0];
const BRICK_NAME_BYTES: usize = 15;
/// The most bytes that fit in one reply.
const IO_MAP_READ_MAX: usize = 119;

/// The minimum length of a reply. These replies keep their full length after an error.
pub(super) fn reply_length(opcode: u8) -> usize {
    match opcode {
        OPEN_WRITE | OPEN_WRITE_LINEAR | OPEN_WRITE_DATA | CLOSE | CLOSE_MODULE => 4,
        READ | WRITE => 6,
        OPEN_READ => 8,
        READ_IO_MAP => reply_bytes::IO_MAP,
        DELETE => 3 + NAME_BYTES,
        FIND_FIRST | FIND_NEXT => 8 + NAME_BYTES,
        FIND_FIRST_MODULE | FIND_NEXT_MODULE => 14 + NAME_BYTES,
        _ => 0,
    }
}

impl StockFirmware {
    pub(super) fn system(&mut self, opcode: u8, call: &mut Call<'_>) -> CommandResult {
        match opcode {
            GET_VERSIONS => call.append(&VERSIONS),
            GET_ADDRESS => call.append(&ADDRESS),
            GET_DEVICE_INFO => {
                call.append_padded(&self.name, BRICK_NAME_BYTES);
                call.append(&(ADDRESS, [0_u8; 4], (self.flash.free() as u32).to_le_bytes()));
            }
            SET_BRICK_NAME => {
                self.name = call.name()?.into();
                self.name.truncate(BRICK_NAME_BYTES);
            }
            READ_IO_MAP => read_io_map(call)?,
            FIND_FIRST_MODULE | FIND_NEXT_MODULE => return Err(status::MODULE_NOT_FOUND),
            CLOSE_MODULE => {}
            _ => self.flash.command(opcode, call)?,
        }
        Ok(())
    }
}

/// Only the colour levels and the keys are there; the rest of those two modules reads as zeros.
fn read_io_map(call: &mut Call<'_>) -> CommandResult {
    let part: IoMapPart = call.take()?;
    call.append(&part.module.to_le_bytes());
    let (from, count) = (usize::from(part.offset), usize::from(part.count).min(IO_MAP_READ_MAX));
    let memory = match part.module {
        io_map::INPUT => colour_levels(call, from..from + count),
        io_map::BUTTON => keys(call),
        _ => return Err(status::MODULE_NOT_FOUND),
    };
    let wanted = memory.get(from..from + count).ok_or(status::OUT_OF_BOUNDS)?;
    call.append(&(count as u16).to_le_bytes());
    call.reply.extend(wanted);
    Ok(())
}

/// A sensor is read only if its levels are `wanted`, since the referee takes note of each reading.
fn colour_levels(call: &mut Call<'_>, wanted: std::ops::Range<usize>) -> Vec<u8> {
    let mut memory = vec![0; 80 + 4 * usize::from(io_map::COLOUR_PORT_SIZE)];
    for port in SensorPort::ALL {
        let start = usize::from(io_map::COLOUR_LEVELS + port as u16 * io_map::COLOUR_PORT_SIZE);
        if wanted.start < start + 16
            && start < wanted.end
            && let Some(Reply::Colour(Some(reading))) = call.serve(Request::ReadColour(port))
        {
            let words =
                [reading.raw, reading.calibrated].map(|Channels { red, green, blue, blank }| {
                    [red, green, blue, blank].map(u16::to_le_bytes)
                });
            memory[start..start + 16].copy_from_slice(words.as_flattened().as_flattened());
        }
    }
    memory
}

fn keys(call: &mut Call<'_>) -> Vec<u8> {
    let start = usize::from(io_map::BUTTON_STATES);
    let mut memory = vec![0; start + 4];
    if let Some(Reply::Button(Some(key))) = call.serve(Request::ReadButton) {
        memory[start + key as usize] = io_map::BUTTON_DOWN;
    }
    memory
}
