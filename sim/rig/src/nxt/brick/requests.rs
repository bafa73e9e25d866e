//! The brick's answers to the HAL.

use boardbench_hal::{
    Instant,
    nxt::{ColourReading, Error, MotorState, Regulation, Reply, Request, SensorPort},
};

use super::{Brick, BrickEvent};

/// One step of the battery's 10-bit reading.
const MILLIVOLTS_PER_COUNT: f64 = 13.848;

impl Brick {
    /// Answers every request but those about time and notes, which are the caller's.
    #[inline]
    pub(crate) fn serve(
        &mut self,
        now: Instant,
        request: &Request<'_>,
        light: impl FnOnce(SensorPort) -> Option<ColourReading>,
    ) -> Result<Reply, Error> {
        Ok(match *request {
            Request::ReadSensor(port) => {
                Reply::Sensor(self.inputs[port as usize].read(now, || light(port)))
            }
            Request::ReadColour(port) => Reply::Colour(
                self.inputs[port as usize].reads_colour(now).then(|| light(port)).flatten(),
            ),
            Request::ReadMotor(port) => {
                let output = &self.outputs[port as usize];
                Reply::Motor(MotorState {
                    count: self.motors[port as usize].count().wrapping_sub(output.zero),
                    state: output.regulator.state(),
                    duty: output.duty as i8,
                })
            }
            Request::ReadButton => Reply::Button(self.button),
            Request::ReadBattery => {
                let counts = (self.supply * 1000.0 / MILLIVOLTS_PER_COUNT).floor();
                Reply::Millivolts((counts * MILLIVOLTS_PER_COUNT) as u16)
            }
            Request::ReadSoundQueue => Reply::SoundQueue(self.speaker.queue(now)),
            Request::ReadMailbox(mailbox) => Reply::Message(self.mailboxes.read(mailbox)?),
            _ => self.obey(now, request).map(|()| Reply::Done)?,
        })
    }

    fn obey(&mut self, now: Instant, request: &Request<'_>) -> Result<(), Error> {
        match *request {
            Request::Drive(port, drive) if drive.regulation == Regulation::Follow(port) => {
                return Err(Error::FollowsItself(port));
            }
            Request::Drive(port, drive) => self.drive(port, drive),
            Request::ResetCount(port) => {
                self.outputs[port as usize].zero = self.motors[port as usize].count()
            }
            Request::SetRegulator { period, top_speed } => {
                self.outputs
                    .iter_mut()
                    .for_each(|output| output.regulator.configure(period, top_speed));
            }
            Request::SetRamp(port, ramp) => self.outputs[port as usize].regulator.set_ramp(ramp),
            Request::SetSensor(port, kind, mode) => {
                self.inputs[port as usize].configure(now, kind, mode)
            }
            Request::ResetSensor(port) => self.inputs[port as usize].reset(),
            Request::Draw(draw) => {
                self.events.extend(
                    self.screen.draw(draw).map(|(line, text)| BrickEvent::Text { line, text }),
                );
            }
            Request::Play(sound) => {
                if self.speaker.play(now, sound) {
                    self.events.push(BrickEvent::Sound(sound.to_string()));
                }
            }
            Request::Silence => self.speaker.silence(),
            Request::WriteMailbox(mailbox, message) => self.mailboxes.write(mailbox, message)?,
            Request::Print(text) => self.events.push(BrickEvent::Print(text.to_owned())),
            _ => return Err(Error::Unsupported),
        }
        Ok(())
    }
}
