//! The I2C buses of a brick at the other end of the line, and the ultrasonic sensor on one.

use boardbench_hal::nxt::{Error, I2C_BYTES_MAX, I2cBytes, I2cState, Reading, SensorPort};
use boardbench_nxt_protocol::{COMMAND, kind, opcode, reply_bytes, status};

use super::Remote;
use crate::levels::OPEN;

/// The ultrasonic sensor's address, and the register of its first echo.
const READ_DISTANCE: [u8; 2] = [0x02, 0x42];

impl Remote {
    pub(super) async fn write_i2c(
        &self,
        port: SensorPort,
        bytes: &[u8],
        reply_length: u8,
    ) -> Result<(), Error> {
        if bytes.len().max(reply_length.into()) > I2C_BYTES_MAX {
            return Err(Error::TransferTooLong);
        }
        let head = [COMMAND, opcode::LS_WRITE, port as u8, bytes.len() as u8, reply_length];
        self.send_command(&[&head, bytes].concat()).await;
        Ok(())
    }

    pub(super) async fn read_i2c(&self, port: SensorPort) -> Result<I2cState, Error> {
        let telegram = [kind::DIRECT, opcode::LS_READ, port as u8];
        match *self.query(&telegram, reply_bytes::LS_READ).await {
            [status::OK, count, ref bytes @ ..] => {
                let bytes = bytes.get(..count.into()).ok_or(Error::WrongReply)?;
                I2cBytes::from_slice(bytes).map(I2cState::Done).map_err(|_| Error::WrongReply)
            }
            [status::PENDING, ..] => Ok(I2cState::Pending),
            [status::BUS_ERROR, ..] => Ok(I2cState::NoAnswer),
            [status::CHANNEL_NOT_READY, ..] => Ok(I2cState::NotSetUp),
            _ => Err(Error::WrongReply),
        }
    }

    /// LEGO's firmware leaves it to the host to ask the sensor. The reading is invalid if it does
    /// not answer.
    pub(super) async fn read_distance(&self, port: SensorPort) -> Result<Reading, Error> {
        self.write_i2c(port, &READ_DISTANCE, 1).await?;
        let distance = loop {
            match self.read_i2c(port).await? {
                I2cState::Pending => {}
                I2cState::Done(bytes) => break bytes.first().copied(),
                I2cState::NotSetUp | I2cState::NoAnswer => break None,
            }
        };
        Ok(Reading { valid: distance.is_some(), raw: OPEN, value: distance.unwrap_or(0).into() })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use boardbench_core::firmware::boxed;
    use boardbench_hal::{
        Instant,
        nxt::{Nxt, SensorKind, SensorMode, SensorPort::*},
    };

    use super::*;
    use crate::{
        BareWorld, Controller, LinkSettings, LinkedBrick, Runner, SimulatedBrick, on_host,
    };

    async fn use_the_buses(nxt: Nxt<SimulatedBrick>) -> Result<(), Error> {
        assert_eq!(nxt.read_i2c(S4).await?, I2cState::NotSetUp);
        for port in [S3, S4] {
            nxt.set_sensor(port, SensorKind::Sonar, SensorMode::Raw).await?;
        }
        nxt.sleep(Duration::from_millis(20)).await?;
        let (missing, present) = (nxt.read_sensor(S3).await?, nxt.read_sensor(S4).await?);
        assert_eq!((missing.valid, present.valid, present.value), (false, true, 37));
        nxt.write_i2c(S4, &[2, 0x08], 4).await?;
        assert_eq!(nxt.read_i2c(S4).await?, I2cState::Pending);
        nxt.sleep(Duration::from_millis(10)).await?;
        assert_eq!(nxt.read_i2c(S4).await?, I2cState::Done((*b"LEGO").into()));
        assert_eq!(nxt.read_i2c(S4).await?, I2cState::Done(I2cBytes::new()));
        assert_eq!(nxt.write_i2c(S4, &[2; 17], 0).await, Err(Error::TransferTooLong));
        Ok(())
    }

    #[test]
    fn transfers_and_the_ultrasonic_sensor_work_through_telegrams() {
        let world = BareWorld { sensors: [None, None, None, Some(37)], ..BareWorld::default() };
        let start = |brick| (boxed(use_the_buses(Nxt::new(brick))), ());
        let linked = LinkedBrick::new(world, LinkSettings::USB, 1);
        let (mut runner, ()) =
            Runner::new(linked, Duration::from_micros(10), |brick| on_host(brick, false, start));
        runner.advance(Instant::START + Duration::from_secs(1));
        runner.world_mut().ending.take().expect("it has ended").unwrap();
    }
}
