//! Requests to a brick while no program runs: whether it is there, and how quickly it answers.

use std::{io, time::Duration};

use boardbench_nxt_protocol::{Deframer, REPLY_TIME, STOP_ALL, framed, kind, opcode, status};
use boardbench_units::Time;

use crate::{Port, PortError, port::OPEN_TIME, wall_clock};

const PINGS: usize = 20;
/// How many pings may be lost, since a radio or a busy computer stalls now and then.
const PINGS_LOST_MAX: usize = 3;
const VERSION_TRIES: usize = 4;
const STOP_TRIES: usize = 2;
/// The oldest usable firmware. Earlier ones lack the colour sensor and cannot reset a tacho limit.
const VERSION_MIN: [u8; 2] = [1, 28];

/// Why a real brick cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BrickError {
    /// The serial port failed.
    #[error(transparent)]
    Port(#[from] PortError),
    /// No brick answered the first request.
    #[error("no NXT answers there within {} s; is it switched on, and paired?", OPEN_TIME.as_secs())]
    NotFound,
    /// The brick's firmware, given as its major and minor version, is too old.
    #[error("the brick has firmware {}, and needs {} or later", version(*.0), version(VERSION_MIN))]
    TooOld([u8; 2]),
    /// The brick missed too many pings.
    #[error("the brick has stopped answering, or takes over {} s to", REPLY_TIME.as_secs_f64())]
    TooSlow,
    /// The brick did not answer after the command to stop its motors.
    #[error("the brick does not answer")]
    Silent,
}

fn version([major, minor]: [u8; 2]) -> String {
    format!("{major}.{minor:02}")
}

/// Makes sure that a brick is there, stops its motors, keeps it awake, and times the line.
pub fn greet(port: &mut Port) -> Result<Latency, BrickError> {
    check_firmware(port)?;
    send(port, &STOP_ALL)?;
    keep_alive(port)?;
    Latency::measure(port)
}

/// Brakes every motor, and waits for a reply to a further request. That shows that the command was
/// sent, which closing the port would not guarantee.
pub fn stop_motors(port: &mut Port) -> Result<(), BrickError> {
    for _ in 0..STOP_TRIES {
        send(port, &STOP_ALL)?;
        if versions(port, 1)?.is_some() {
            return Ok(());
        }
    }
    Err(BrickError::Silent)
}

/// A brick's measured response time, and the battery level that it reported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Latency {
    /// The mean time of a round trip.
    pub round_trip: Time,
    /// How far a round trip may be from the mean, in the sense of `link.jitter`.
    pub jitter: Time,
    /// The battery's voltage, in volts.
    pub battery: f64,
}

impl Latency {
    fn measure(port: &mut Port) -> Result<Self, BrickError> {
        let (mut times, mut battery, mut lost) = (Vec::new(), 0.0, 0);
        while times.len() < PINGS {
            let sent = wall_clock::now();
            match ask(port, [kind::DIRECT, opcode::GET_BATTERY_LEVEL])?.as_deref() {
                Some(&[low, high]) => {
                    battery = f64::from(u16::from_le_bytes([low, high])) / 1000.0;
                    times.push(sent.elapsed().as_secs_f64());
                }
                // Send a different request first, so that a late reply is not taken for a quick
                // one.
                _ if lost < PINGS_LOST_MAX && versions(port, VERSION_TRIES)?.is_some() => lost += 1,
                _ => return Err(BrickError::TooSlow),
            }
        }
        let mean = times.iter().sum::<f64>() / PINGS as f64;
        let variance =
            times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (PINGS - 1) as f64;
        // The simulated line adds two uniform delays, whose sum has a standard deviation of the
        // jitter divided by the square root of six.
        let [round_trip, jitter] =
            [mean, (6.0 * variance).sqrt().min(mean)].map(|time| Time((time * 1e3).round() / 1e3));
        Ok(Self { round_trip, jitter, battery })
    }
}

fn check_firmware(port: &mut Port) -> Result<(), BrickError> {
    match first_answer(port)?.as_deref() {
        Some(&[_, _, minor, major]) if [major, minor] >= VERSION_MIN => Ok(()),
        Some(&[_, _, minor, major]) => Err(BrickError::TooOld([major, minor])),
        _ => Err(BrickError::NotFound),
    }
}

/// Asks for the versions until the link has had its time to connect, and at least [`VERSION_TRIES`]
/// times.
fn first_answer(port: &mut Port) -> Result<Option<Vec<u8>>, PortError> {
    let mut tries = 0;
    while tries < VERSION_TRIES || port.may_be_connecting() {
        match versions(port, 1) {
            Ok(None) => {}
            // A link that is not up yet may take no bytes.
            Err(PortError::Lost { cause, .. }) if cause.kind() == io::ErrorKind::TimedOut => {}
            answer => return answer,
        }
        tries += 1;
    }
    Ok(None)
}

/// Restarts the timer by which the brick switches itself off. The reply comes after those to any
/// delayed version requests, so waiting for it also keeps them out of the first ping's time.
fn keep_alive(port: &mut Port) -> Result<(), PortError> {
    ask(port, [kind::DIRECT, opcode::KEEP_ALIVE]).map(drop)
}

/// Asks for the versions up to `tries` times. Any brick answers this, and it changes nothing.
fn versions(port: &mut Port, tries: usize) -> Result<Option<Vec<u8>>, PortError> {
    let mut replies = (0..tries).map(|_| ask(port, [kind::SYSTEM, opcode::GET_VERSIONS]));
    replies.find_map(Result::transpose).transpose()
}

/// Sends a request, and returns the bytes after the reply's status. Returns `None` if no successful
/// reply comes in time.
fn ask(port: &mut Port, request: [u8; 2]) -> Result<Option<Vec<u8>>, PortError> {
    send(port, &request)?;
    let (sent, mut deframer, mut left) = (wall_clock::now(), Deframer::default(), REPLY_TIME);
    // Read once more after the time is up, since this thread may be the one that was delayed.
    while left > Duration::ZERO {
        left = REPLY_TIME.saturating_sub(sent.elapsed());
        let received = port.receive(left)?;
        for telegram in received.into_iter().filter_map(|byte| deframer.push(byte)?.ok()) {
            if let Some(reply) = telegram.strip_prefix(&[kind::REPLY, request[1], status::OK]) {
                return Ok(Some(reply.into()));
            }
        }
    }
    Ok(None)
}

fn send(port: &mut Port, telegram: &[u8]) -> Result<(), PortError> {
    port.send(&framed(telegram).collect::<Vec<_>>())
}
