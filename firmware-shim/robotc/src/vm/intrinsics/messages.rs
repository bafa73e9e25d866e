//! Bluetooth messages. As on a brick that answers a master, those that come in are in mailboxes
//! 0 to 9, and those that go out are left in 10 to 19. A program's `mailbox11` to `mailbox20`
//! share those of `mailbox1` to `mailbox10`, and raw data uses the first of each.

use boardbench_robotc_syntax::types::Scalar::{Bool, Int};

use super::{
    Call, Function, Outcome, Property, array, bluetooth::NOT_READY, function, procedure, set,
    variable,
};
use crate::{
    bytecode::Passed,
    vm::{
        brick::{Command, Query},
        machine::Pause,
    },
};

const INBOXES: usize = 10;
const MESSAGE_BYTES_MAX: usize = 58;
const EMPTY_MAILBOX: i32 = 0x40;

#[derive(Default, Clone)]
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
    array("messageParm", Int, |call| parameter(call, call.index(3, "message")?)).with_setter(
        |call| {
            let (index, value) = (call.index(3, "message")?, call.int(1) as i16);
            let current = &mut call.devices().messages.current;
            let mut words = current.unwrap_or_default();
            words[index] = value;
            set(current, Some(words).filter(|words| *words != [0; 3]))
        },
    ),
    variable("bQueuedMsgAvailable", Bool, |call| Ok(peek(call, 0)?.is_some().into())),
];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("ClearMessage", "", |call| set(&mut call.devices().messages.current, None)),
    procedure("sendMessage sendMessageWithParm", "i?ii", |call| {
        let words = [0, 1, 2].map(|index| (call.int(index) as i16).to_le_bytes());
        send(call, 0, words.concat())
    }),
    function("cCmdMessageGetSize", "?i", Int, |call| {
        Ok(peek(call, inbox(call, 0)?)?.map_or(0, |message| message.len() as i32))
    }),
    function("cCmdMessageRead", "oi?i", Int, |call| {
        let (inbox, room) = (inbox(call, 2)?, call.int(1).max(0) as usize);
        let Some(message) = take(call, inbox)? else { return Ok(EMPTY_MAILBOX) };
        call.write_bytes(0, &message[..room.min(message.len())])
    }),
    function("cCmdMessageWriteToBluetooth", "ba?ai", Int, |call| {
        let (bytes, next) = outgoing(call, 3)?;
        send(call, inbox(call, next)?, bytes)
    }),
    function("cCmdMessageAddToQueue", "ipi", Int, |call| {
        let (inbox, bytes) = (inbox(call, 0)?, call.read_bytes(1, call.int(2))?);
        call.machine.readings.empty_mailboxes &= !(1 << inbox);
        call.send(Command::WriteMailbox(inbox as u8, bytes))
    }),
    function("cCmdBTPurgeRcvBuffer", "", Int, |call| {
        while take(call, 0)?.is_some() {}
        Ok(0)
    }),
    function("nxtWriteRawBluetooth", "ba?i", Int, |call| {
        let (bytes, _) = outgoing(call, 2)?;
        bytes.chunks(MESSAGE_BYTES_MAX).try_fold(0, |_, part| send(call, 0, part.to_vec()))
    }),
    function("nxtReadRawBluetooth", "oi", Int, |call| {
        let Some(mut bytes) = take(call, 0)? else { return Ok(0) };
        let rest = bytes.split_off(bytes.len().min(call.int(1).max(0) as usize));
        call.devices().messages.oldest[0] = Some(rest).filter(|rest| !rest.is_empty());
        call.write_bytes(0, &bytes).map(|_| bytes.len() as i32)
    }),
];

/// Returns the bytes to send, and the index of the argument after their length. The number of a
/// link may come first; without it there are at most `count` arguments.
fn outgoing(call: &Call<'_>, count: usize) -> Result<(Vec<u8>, usize), Pause> {
    let is_number = |index: usize| call.arguments[index].passed == Passed::Integer;
    let buffer = usize::from(call.arguments.len() > count || (is_number(0) && !is_number(1)));
    let length = call.int(buffer + 1);
    let bytes = if is_number(buffer) {
        call.int(buffer).to_le_bytes()[..length.clamp(0, 4) as usize].to_vec()
    } else {
        call.read_bytes(buffer, length)?
    };
    Ok((bytes, buffer + 2))
}

fn send(call: &mut Call<'_>, mailbox: usize, bytes: Vec<u8>) -> Outcome {
    if !call.devices().link.is_connected {
        return Ok(NOT_READY);
    }
    call.send(Command::WriteMailbox((INBOXES + mailbox) as u8, bytes))
}

fn inbox(call: &Call<'_>, argument: usize) -> Result<usize, Pause> {
    match call.int(argument) {
        mailbox @ 0..20 => Ok(mailbox as usize % INBOXES),
        mailbox => super::exception(format!("mailbox index {mailbox} is outside 0 to 19")),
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
