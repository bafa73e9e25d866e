//! Bluetooth messages. As on a brick that answers a master, those that come in are in mailboxes
//! 0 to 9, and those that go out are left in 10 to 19.

use super::{Call, Function, Outcome, Property, array, function, procedure, set, variable};
use crate::{
    bytecode::Passed,
    types::Scalar::{Bool, Int},
    vm::{
        brick::{Command, Query},
        machine::Pause,
    },
};

const INBOXES: usize = 10;
const EMPTY_MAILBOX: i32 = 0x40;

#[derive(Default)]
pub(crate) struct Messages {
    /// The brick cannot peek at a message without removing it, so the oldest of each inbox is kept
    /// here.
    oldest: [Option<Vec<u8>>; INBOXES],
    /// What `messageParm` shows, until `ClearMessage`.
    current: Option<[i16; 3]>,
}

impl Messages {
    pub(crate) fn receive(&mut self, mailbox: u8, bytes: &[u8]) {
        self.oldest[usize::from(mailbox)] = Some(bytes.to_vec());
    }
}

pub(super) const PROPERTIES: &[Property] = &[
    variable("message", Int, |call| parameter(call, 0)).with_setter(|call| {
        let words = call.flag(0).then_some([call.int(0) as i16, 0, 0]);
        set(&mut call.devices().messages.current, words)
    }),
    array("messageParm", Int, |call| parameter(call, call.index(3, "message")?)),
    variable("bQueuedMsgAvailable", Bool, |call| Ok(peek(call, 0)?.is_some().into())),
    // The link is always up and never busy.
    variable("nBTCurrentStreamIndex", Int, |_| Ok(0)),
    variable("bBTBusy", Bool, |_| Ok(0)),
    variable("nBluetoothCmdStatus", Int, |_| Ok(0)),
];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("setBluetoothOn", "", |_| Ok(0)),
    procedure("ClearMessage", "", |call| set(&mut call.devices().messages.current, None)),
    procedure("sendMessage sendMessageWithParm", "i?ii", |call| {
        let words = [0, 1, 2].map(|index| (call.int(index) as i16).to_le_bytes());
        call.send(Command::WriteMailbox(INBOXES as u8, words.concat()))
    }),
    function("cCmdMessageGetSize", "?i", Int, |call| {
        Ok(peek(call, inbox(call, 0)?)?.map_or(0, |message| message.len() as i32))
    }),
    function("cCmdMessageRead", "wi?i", Int, |call| {
        let (inbox, room) = (inbox(call, 2)?, call.int(1).max(0) as usize);
        let Some(message) = take(call, inbox)? else { return Ok(EMPTY_MAILBOX) };
        call.write_bytes(0, &message[..room.min(message.len())])
    }),
    function("cCmdMessageWriteToBluetooth", "ba?ai", Int, write),
    function("cCmdBTCheckStatus", "i", Int, |_| Ok(0)),
];

/// The arguments are an optional link number, then the buffer, its length and the mailbox.
fn write(call: &mut Call<'_>) -> Outcome {
    let is_number = |index: usize| call.arguments[index].passed == Passed::Integer;
    let buffer = usize::from(call.arguments.len() == 4 || !is_number(1));
    let (length, mailbox) = (call.int(buffer + 1), INBOXES + inbox(call, buffer + 2)?);
    let bytes = if is_number(buffer) {
        call.int(buffer).to_le_bytes()[..length.clamp(0, 4) as usize].to_vec()
    } else {
        call.read_bytes(buffer, length)?
    };
    call.send(Command::WriteMailbox(mailbox as u8, bytes))
}

fn inbox(call: &Call<'_>, argument: usize) -> Result<usize, Pause> {
    match call.int(argument) {
        mailbox @ 0..10 => Ok(mailbox as usize),
        mailbox => super::exception(format!("mailbox index {mailbox} is outside 0 to 9")),
    }
}

fn peek<'a>(call: &'a Call<'_>, inbox: usize) -> Result<Option<&'a Vec<u8>>, Pause> {
    let oldest = call.machine.devices.messages.oldest[inbox].as_ref();
    if oldest.is_none() && call.machine.readings.empty_mailboxes & (1 << inbox) == 0 {
        return Err(Pause::Read(Query::Mailbox(inbox as u8)));
    }
    Ok(oldest)
}

fn take(call: &mut Call<'_>, inbox: usize) -> Result<Option<Vec<u8>>, Pause> {
    peek(call, inbox)?;
    Ok(call.devices().messages.oldest[inbox].take())
}

fn parameter(call: &mut Call<'_>, index: usize) -> Outcome {
    if call.devices().messages.current.is_none()
        && let Some(mut bytes) = take(call, 0)?
    {
        bytes.resize(6, 0);
        let words = [0, 2, 4].map(|at| i16::from_le_bytes([bytes[at], bytes[at + 1]]));
        call.devices().messages.current = Some(words);
    }
    Ok(call.devices().messages.current.map_or(0, |words| words[index].into()))
}
