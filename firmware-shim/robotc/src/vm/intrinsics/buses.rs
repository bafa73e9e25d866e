//! The I2C bus of each input, and the RS-485 line of the fourth, which has nothing on it.

use boardbench_hal::nxt::{I2cState, SensorPort};
use boardbench_robotc_syntax::types::Scalar::Int;

use super::{Call, Function, Outcome, Property, array, function, procedure, sensors, variable};
use crate::vm::{
    brick::{Command, Query},
    machine::Pause,
};

// The values of `nI2CStatus`.
const NO_ERROR: i32 = 0;
const PENDING: i32 = 32;
const NOT_READY: i32 = -32;
const BUS_ERROR: i32 = -35;

const SENSOR_HIGH_SPEED: i32 = 12;
// The values of `nxtHS_Status`.
const LINE_DISABLED: i32 = 4;
const LINE_RECEIVING: i32 = 6;

/// The bytes that each bus has received and the program has not read. The brick hands a reply over
/// only once, and a program may read it in parts.
#[derive(Default, Clone)]
pub(crate) struct Replies([Vec<u8>; 4]);

impl Replies {
    /// Keeps the reply if there is one, and returns the bus's status as ROBOTC numbers it.
    pub(crate) fn receive(&mut self, port: SensorPort, state: &I2cState) -> i32 {
        match state {
            I2cState::NotSetUp => NOT_READY,
            I2cState::Pending => PENDING,
            I2cState::NoAnswer => BUS_ERROR,
            I2cState::Done(bytes) => {
                self.0[port as usize].extend_from_slice(bytes);
                NO_ERROR
            }
        }
    }
}

pub(super) const PROPERTIES: &[Property] = &[
    array("nI2CStatus", Int, |call| status(call)).ignoring_writes(),
    // Programs write 0 to this to discard a reply.
    array("nI2CBytesReady", Int, |call| Ok(reply(call)?.len() as i32)).with_setter(|call| {
        reply(call)?.clear();
        Ok(0)
    }),
    variable("nxtHS_Status", Int, |call| {
        let is_enabled = call.devices().sensors.type_code(SensorPort::S4) == SENSOR_HIGH_SPEED;
        Ok(if is_enabled { LINE_RECEIVING } else { LINE_DISABLED })
    }),
];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("sendI2CMsg", "ipi", send),
    procedure("readI2CReply", "ioi", |call| {
        let count = call.int(2).clamp(0, u8::MAX.into()) as usize;
        let reply = reply(call)?;
        let mut bytes: Vec<u8> = reply.drain(..count.min(reply.len())).collect();
        bytes.resize(count, 0);
        call.write_bytes(1, &bytes)
    }),
    procedure("nxtEnableHSPort", "", |call| {
        sensors::set_type_of(call, SensorPort::S4, SENSOR_HIGH_SPEED)
    }),
    procedure("nxtDisableHSPort", "", |call| sensors::set_type_of(call, SensorPort::S4, 0)),
    function("nxtSetHSBaudRate", "?i", Int, |_| Ok(0)),
    function("nxtWriteRawHS", "pi?i", Int, |call| call.read_bytes(0, call.int(1)).map(|_| 0)),
    function("nxtWriteCharRawHS", "i?i", Int, |_| Ok(0)),
    function("nxtGetAvailHSBytes", "", Int, |_| Ok(0)),
    function("nxtReadRawHS", "oi", Int, |_| Ok(0)),
];

fn status(call: &Call<'_>) -> Outcome {
    let port = sensors::port(call)?;
    call.machine.readings.buses[port as usize].ok_or(Pause::Read(Query::Bus(port)))
}

fn reply<'a>(call: &'a mut Call<'_>) -> Result<&'a mut Vec<u8>, Pause> {
    status(call)?;
    let port = sensors::port(call)?;
    Ok(&mut call.devices().replies.0[port as usize])
}

/// A message starts with the number of bytes that follow, of which the first is the address.
fn send(call: &mut Call<'_>) -> Outcome {
    let port = sensors::port(call)?;
    reply(call)?.clear();
    let length = call.read_bytes(1, 1)?[0];
    let bytes = call.read_bytes(1, 1 + i32::from(length))?.split_off(1);
    let reply_length = call.int(2).clamp(0, u8::MAX.into()) as u8;
    call.machine.readings.buses[port as usize] = None;
    call.send(Command::WriteI2c { port, bytes, reply_length })
}
