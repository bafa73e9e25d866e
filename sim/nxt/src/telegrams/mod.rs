//! LEGO's firmware as a host sees it: what it does and answers for each telegram.

mod direct;
mod flash;
mod input;
mod linked;
mod low_speed;
mod modules;
mod names;
mod ports;
mod radio;
mod script;
mod system;

use boardbench_hal::{
    Instant,
    nxt::{Reply, Request, SensorPort},
};
use boardbench_nxt_protocol::{NAME_BYTES, OutputCommand, TELEGRAM_MAX, kind, status};
use serde::{Deserialize, Serialize};

use self::{direct::Program, flash::Flash, input::StockInput, modules::ModuleSearch};
pub use self::{
    linked::{ClientController, LinkedBrick},
    radio::LinkSettings,
    script::ScriptController,
};
use crate::{Brick, World};

/// A dummy program that runs from power-up, since the mailboxes work only while a program runs.
const PROGRAM: &str = "boardbench.rxe";

/// The arguments of a command may reach past the end of the longest telegram.
const BUFFER_BYTES: usize = 2 * TELEGRAM_MAX;

pub(super) struct StockFirmware {
    name: Vec<u8>,
    program: Option<Program>,
    flash: Flash,
    module_search: ModuleSearch,
    /// The last command to each output.
    commands: [OutputCommand; 3],
    inputs: [StockInput; 4],
    /// A message that was read and not removed is still its mailbox's first.
    peeked: [Option<Vec<u8>>; 20],
    has_bluetooth: bool,
    volume: u8,
    sleep_minutes: u8,
    /// Each telegram is written over the one before. The firmware never checks a length, so a short
    /// request takes the rest of its arguments from earlier ones.
    requests: [u8; BUFFER_BYTES],
    replies: [u8; BUFFER_BYTES],
}

impl Default for StockFirmware {
    fn default() -> Self {
        let mut flash = Flash::with_empty_file(PROGRAM.as_bytes());
        Self {
            name: b"NXT".into(),
            program: Some(Program::open(PROGRAM.as_bytes(), &mut flash)),
            flash,
            module_search: ModuleSearch::default(),
            commands: Default::default(),
            inputs: SensorPort::ALL.map(StockInput::new),
            peeked: Default::default(),
            has_bluetooth: true,
            volume: 4,
            sleep_minutes: 10,
            requests: [0; BUFFER_BYTES],
            replies: [0; BUFFER_BYTES],
        }
    }
}

impl StockFirmware {
    pub(super) fn tick(&mut self, now: Instant, brick: &mut Brick<dyn World>) {
        for input in &mut self.inputs {
            input.tick(now, brick);
        }
    }

    pub(super) fn answer(
        &mut self,
        now: Instant,
        brick: &mut Brick<dyn World>,
        telegram: &[u8],
    ) -> Option<Vec<u8>> {
        // Only the opcode is cleared between two requests.
        self.requests[1] = 0;
        overwrite(&mut self.requests, telegram);
        let ([first, opcode, ref arguments @ ..], stale) = (self.requests, self.replies);
        let (wants_reply, unread) = (first & kind::NO_REPLY == 0, telegram.len().saturating_sub(2));
        let reply = vec![kind::REPLY, opcode, status::OK];
        let mut call = Call { now, brick, arguments, unread, wants_reply, reply, stale: &stale };
        let (result, length_min) = match first & !kind::NO_REPLY {
            kind::DIRECT => (self.direct(opcode, &mut call), direct::reply_length(opcode)),
            kind::SYSTEM => (self.system(opcode, &mut call), system::reply_length(opcode)),
            _ => return None,
        };
        let mut reply = call.reply;
        reply[2] = result.err().unwrap_or(status::OK);
        reply.resize(reply.len().max(length_min), 0);
        if first != kind::DIRECT | kind::NO_REPLY && reply.len() <= TELEGRAM_MAX {
            overwrite(&mut self.replies, &reply);
        }
        wants_reply.then_some(reply)
    }
}

fn overwrite(buffer: &mut [u8], bytes: &[u8]) {
    buffer[..bytes.len()].copy_from_slice(bytes);
}

/// The result of a command. An error is the status byte of the reply.
type CommandResult<T = ()> = Result<T, u8>;

struct Call<'a> {
    now: Instant,
    brick: &'a mut Brick<dyn World>,
    arguments: &'a [u8],
    /// How many of the arguments' bytes came with this request.
    unread: usize,
    wants_reply: bool,
    reply: Vec<u8>,
    /// What the earlier replies have left behind.
    stale: &'a [u8],
}

impl<'a> Call<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        self.unread = self.unread.saturating_sub(count);
        self.arguments.split_off(..count).expect("the buffer is longer than any command")
    }

    /// The bytes of this request that have not been taken.
    fn rest(&self) -> &'a [u8] {
        &self.arguments[..self.unread]
    }

    fn take<T: Deserialize<'a>>(&mut self) -> T {
        let (value, rest) = postcard::take_from_bytes(self.arguments).expect("it is plain data");
        self.bytes(self.arguments.len() - rest.len());
        value
    }

    /// Reads a name. One that fills its field has no end, and is too long.
    fn name(&mut self) -> &'a [u8] {
        self.bytes(NAME_BYTES).split(|&byte| byte == 0).next().unwrap_or_default()
    }

    fn append_stale(&mut self, length: usize) {
        self.append_padded(&self.stale[self.reply.len()..], length);
    }

    fn append(&mut self, value: &impl Serialize) {
        self.reply.extend(postcard::to_allocvec(value).expect("it is plain data"));
    }

    fn append_padded(&mut self, bytes: &[u8], length: usize) {
        self.reply.extend(bytes.iter().copied().chain(std::iter::repeat(0)).take(length));
    }

    fn serve(&mut self, request: Request<'_>) -> Option<Reply> {
        self.brick.serve(self.now, &request).ok()
    }
}
