//! The commands and readings that pass between the virtual machine and the brick.

use std::{cell::RefCell, time::Duration};

use boardbench_hal::nxt::{
    Backend, Button, ColourReading, Draw, Drive, Error, I2cState, Message, MotorPort, MotorState,
    Nxt, Point, Ramp, Reading, SensorKind, SensorMode, SensorPort, Sound, SoundQueue,
};

use super::machine::Machine;

/// Something for the brick to do, which is sent before the next opcode.
#[derive(Clone)]
pub(crate) enum Command {
    Drive(MotorPort, Drive),
    ResetCount(MotorPort),
    SetRegulator(Duration, u16),
    SetRamp(MotorPort, Ramp),
    SetSensor(SensorPort, SensorKind, SensorMode),
    ResetSensor(SensorPort),
    Draw(Draw<'static>),
    Line(u8, String),
    Text { at: Point, text: String, big: bool },
    Play(Sound<'static>),
    PlayAtOnce(Sound<'static>),
    PlayFile(String),
    Silence,
    WriteI2c { port: SensorPort, bytes: Vec<u8>, reply_length: u8 },
    WriteMailbox(u8, Vec<u8>),
    Print(String),
}

/// A reading that an intrinsic needs. The intrinsic is run again once the reading has arrived.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Query {
    Sensor(SensorPort),
    Colour(SensorPort),
    Bus(SensorPort),
    Motor(MotorPort),
    Button,
    Battery,
    SoundQueue,
    Mailbox(u8),
}

/// The brick's answer to a [`Query`].
#[derive(Clone, PartialEq)]
pub(super) enum Answer {
    Sensor(SensorPort, Reading),
    Colour(SensorPort, Option<ColourReading>),
    Bus(SensorPort, Box<I2cState>),
    Motor(MotorPort, MotorState),
    Button(Option<Button>),
    Battery(u16),
    SoundQueue(SoundQueue),
    Mailbox(u8, Option<Box<Message>>),
}

/// What has been read in this millisecond. The brick changes only between milliseconds.
#[derive(Default, Clone)]
pub(crate) struct Readings {
    pub(crate) sensors: [Option<Reading>; 4],
    pub(crate) colours: [Option<Option<ColourReading>>; 4],
    /// The `nI2CStatus` of each input.
    pub(crate) buses: [Option<i32>; 4],
    pub(crate) motors: [Option<MotorState>; 3],
    pub(crate) button: Option<Option<Button>>,
    pub(crate) battery: Option<u16>,
    pub(crate) sound_queue: Option<SoundQueue>,
    /// A bit for each mailbox that was found empty.
    pub(crate) empty_mailboxes: u32,
}

impl Command {
    pub(super) async fn send(&self, nxt: &Nxt<impl Backend>) -> Result<(), Error> {
        match *self {
            Self::Drive(port, drive) => nxt.drive(port, drive).await,
            Self::ResetCount(port) => nxt.reset_count(port).await,
            Self::SetRegulator(period, top_speed) => nxt.set_regulator(period, top_speed).await,
            Self::SetRamp(port, ramp) => nxt.set_ramp(port, ramp).await,
            Self::SetSensor(port, kind, mode) => nxt.set_sensor(port, kind, mode).await,
            Self::ResetSensor(port) => nxt.reset_sensor(port).await,
            Self::Draw(draw) => nxt.draw(draw).await,
            Self::Line(line, ref text) => nxt.show(line, text).await,
            Self::Text { at, ref text, big } => nxt.draw(Draw::Text { at, text, big }).await,
            Self::Play(sound) => nxt.play(sound).await,
            Self::PlayAtOnce(sound) => nxt.play_at_once(sound).await,
            Self::WriteI2c { port, ref bytes, reply_length } => {
                nxt.write_i2c(port, bytes, reply_length).await
            }
            Self::PlayFile(ref name) => nxt.play(Sound::File(name)).await,
            Self::Silence => nxt.silence().await,
            Self::WriteMailbox(mailbox, ref bytes) => nxt.write_mailbox(mailbox, bytes).await,
            Self::Print(ref text) => nxt.print(text).await,
        }
    }
}

impl Query {
    /// Takes the reading. The machine is borrowed only once it has arrived, so a probe can be used
    /// meanwhile.
    #[inline]
    pub(super) async fn read(
        self,
        nxt: &Nxt<impl Backend>,
        machine: &RefCell<Machine>,
    ) -> Result<(), Error> {
        // Each arm has its own call, so that the compiler can fold the match in it.
        macro_rules! accept {
            ($answer:expr) => {{
                let answer = $answer;
                machine.borrow_mut().accept(self, answer)
            }};
        }
        match self {
            Self::Sensor(port) => accept!(Answer::Sensor(port, nxt.read_sensor(port).await?)),
            Self::Colour(port) => accept!(Answer::Colour(port, nxt.read_colour(port).await?)),
            Self::Bus(port) => accept!(Answer::Bus(port, nxt.read_i2c(port).await?.into())),
            Self::Motor(port) => accept!(Answer::Motor(port, nxt.read_motor(port).await?)),
            Self::Button => accept!(Answer::Button(nxt.read_button().await?)),
            Self::Battery => accept!(Answer::Battery(nxt.read_battery().await?)),
            Self::SoundQueue => accept!(Answer::SoundQueue(nxt.read_sound_queue().await?)),
            Self::Mailbox(mailbox) => {
                accept!(Answer::Mailbox(mailbox, nxt.read_mailbox(mailbox).await?.map(Box::new)))
            }
        }
        Ok(())
    }
}

impl Machine {
    /// Takes the brick's answer to a query.
    #[inline(always)]
    pub(super) fn accept(&mut self, query: Query, answer: Answer) {
        if let Some(journal) = &mut self.journal {
            journal.add_answer(query, answer.clone());
        }
        let readings = &mut self.readings;
        match answer {
            Answer::Sensor(port, reading) => readings.sensors[port as usize] = Some(reading),
            Answer::Colour(port, reading) => readings.colours[port as usize] = Some(reading),
            Answer::Bus(port, state) => {
                readings.buses[port as usize] = Some(self.devices.replies.receive(port, &state));
            }
            Answer::Motor(port, state) => readings.motors[port as usize] = Some(state),
            Answer::Button(button) => readings.button = Some(button),
            Answer::Battery(millivolts) => readings.battery = Some(millivolts),
            Answer::SoundQueue(queue) => readings.sound_queue = Some(queue),
            Answer::Mailbox(mailbox, Some(bytes)) => self.devices.messages.receive(mailbox, &bytes),
            Answer::Mailbox(mailbox, None) => readings.empty_mailboxes |= 1 << mailbox,
        }
    }
}
