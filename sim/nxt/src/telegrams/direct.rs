//! The direct commands, except those for motors and sensors.

use std::time::Duration;

use boardbench_hal::nxt::{Reply, Request, Sound};
use boardbench_nxt_protocol::{opcode::*, reply_bytes, status};

use super::{Call, CommandResult, NAME_BYTES, StockFirmware};

const MESSAGE_BYTES: usize = 59;
const CONTACTS: u8 = 30;
const CONNECTIONS: u8 = 4;

/// The minimum length of a reply. These replies keep their full length after an error.
pub(super) fn reply_length(opcode: u8) -> usize {
    match opcode {
        GET_OUTPUT_STATE => reply_bytes::OUTPUT_STATE,
        GET_INPUT_VALUES => reply_bytes::INPUT_VALUES,
        GET_PROGRAM_NAME => 3 + NAME_BYTES,
        CONTACT_NAME | CONNECTION_NAME => 21,
        MESSAGE_READ | DATALOG_READ => reply_bytes::MESSAGE,
        _ => 0,
    }
}

impl StockFirmware {
    pub(super) fn direct(&mut self, opcode: u8, call: &mut Call<'_>) -> CommandResult {
        match opcode {
            START_PROGRAM => {
                let name = call.name()?;
                self.flash.has(name).then_some(()).ok_or(status::OUT_OF_RANGE)?;
                self.change_program(call, Some(name.into()));
            }
            STOP_PROGRAM if self.program.is_none() => return Err(status::NO_PROGRAM),
            STOP_PROGRAM => self.change_program(call, None),
            GET_PROGRAM_NAME => {
                call.append_padded(self.program.as_ref().ok_or(status::NO_PROGRAM)?, NAME_BYTES);
            }
            PLAY_SOUND_FILE => {
                let (_repeats, name) = (call.take::<u8>()?, call.name()?);
                self.flash.has(name).then_some(()).ok_or(status::OUT_OF_RANGE)?;
                play(call, Sound::File(&String::from_utf8_lossy(name)));
            }
            PLAY_TONE => {
                let [hertz, millis] = [call.array()?, call.array()?].map(u16::from_le_bytes);
                let lasts = Duration::from_millis(millis.max(10).into());
                play(call, Sound::Tone { hertz: hertz.clamp(220, 14_080), lasts });
            }
            STOP_SOUND => _ = call.serve(Request::Silence),
            GET_BATTERY_LEVEL => match call.serve(Request::ReadBattery) {
                Some(Reply::Millivolts(level)) => call.append(&level.to_le_bytes()),
                _ => call.append(&[0_u8; 2]),
            },
            KEEP_ALIVE => call.reply.extend(&self.properties[2]),
            MESSAGE_WRITE => self.write_message(call)?,
            MESSAGE_READ => self.read_message(call)?,
            DATALOG_READ => return Err(status::MAILBOX_EMPTY),
            DATALOG_SET_TIMES => _ = call.bytes(4)?,
            CONTACT_COUNT => call.append(&CONTACTS),
            CONNECTION_COUNT => call.append(&CONNECTIONS),
            CONTACT_NAME | CONNECTION_NAME => _ = call.take::<u8>()?,
            SET_PROPERTY | GET_PROPERTY => {
                let property = self.properties.get_mut(usize::from(call.take::<u8>()?));
                let property = property.ok_or(status::OUT_OF_RANGE)?;
                match opcode {
                    SET_PROPERTY => *property = call.bytes(property.len())?.into(),
                    _ => call.reply.extend(&*property),
                }
            }
            _ => self.port_command(opcode, call)?,
        }
        Ok(())
    }

    fn change_program(&mut self, call: &mut Call<'_>, program: Option<Vec<u8>>) {
        self.reset_ports(call);
        for mailbox in 0..self.peeked.len() as u8 {
            while self.next_message(call, mailbox).is_some() {}
        }
        self.program = program;
    }

    fn check_mailbox(&self, mailbox: u8) -> CommandResult {
        self.program.as_ref().ok_or(status::NO_PROGRAM)?;
        self.peeked.get(usize::from(mailbox)).map(drop).ok_or(status::BAD_MAILBOX)
    }

    fn write_message(&mut self, call: &mut Call<'_>) -> CommandResult {
        let [mailbox, size] = call.array()?;
        let message = match call.bytes(size.into()) {
            Ok([message @ .., 0]) if message.len() < MESSAGE_BYTES => message,
            _ => return Err(status::OUT_OF_RANGE),
        };
        self.check_mailbox(mailbox)?;
        call.serve(Request::WriteMailbox(mailbox, message));
        Ok(())
    }

    fn read_message(&mut self, call: &mut Call<'_>) -> CommandResult {
        let [mailbox, callers_mailbox, removes] = call.array()?;
        call.append(&callers_mailbox);
        self.check_mailbox(mailbox)?;
        let message = self.next_message(call, mailbox).ok_or(status::MAILBOX_EMPTY)?;
        call.append(&(message.len() as u8 + 1));
        call.append_padded(&message, MESSAGE_BYTES);
        self.peeked[usize::from(mailbox)] = Some(message).filter(|_| removes == 0);
        Ok(())
    }

    fn next_message(&mut self, call: &mut Call<'_>, mailbox: u8) -> Option<Vec<u8>> {
        self.peeked[usize::from(mailbox)].take().or_else(|| {
            let Reply::Message(message) = call.serve(Request::ReadMailbox(mailbox))? else {
                return None;
            };
            Some(message?.to_vec())
        })
    }
}

/// This firmware has no queue: a new sound ends the last.
fn play(call: &mut Call<'_>, sound: Sound<'_>) {
    call.serve(Request::Silence);
    call.serve(Request::Play(sound));
}
