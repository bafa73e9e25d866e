//! Questions to a brick while no program runs: whether it is there, and how quickly it answers.

use std::{io, time::Duration};

use boardbench_units::Time;

use super::{Port, port::OPEN_TIME};
use crate::{
    Scenario, ScenarioError,
    nxt::{
        LinkSettings,
        protocol::{Deframer, REPLY_TIME, framed, kind, opcode, status},
    },
    wall_clock,
};

const PINGS: usize = 20;
/// A radio stalls now and then, and so does a busy computer.
const PINGS_LOST_MAX: usize = 3;
const GREETINGS: usize = 4;
/// Older firmware has neither the colour sensor nor a way to reset a tacho limit.
const OLDEST: [u8; 2] = [1, 28];

/// How quickly a brick answers, and what it said.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Latency {
    /// The mean.
    pub round_trip: Time,
    /// How far from it a round trip may be, as `link.jitter` has it.
    pub jitter: Time,
    /// The battery's volts.
    pub battery: f64,
}

impl Latency {
    /// The scenario with its firmware on a host, over a line like this.
    pub fn simulated(self, scenario: &Scenario) -> Result<Scenario, ScenarioError> {
        let link = LinkSettings { round_trip: self.round_trip, jitter: self.jitter };
        scenario.with_gantry(|rig| rig.over_link(link))
    }

    pub(super) fn measure(port: &mut Port) -> io::Result<Self> {
        let (mut times, mut battery, mut lost) = (Vec::new(), 0.0, 0);
        while times.len() < PINGS {
            let sent = wall_clock::now();
            match ask(port, [kind::DIRECT, opcode::GET_BATTERY_LEVEL])?.as_deref() {
                Some(&[low, high]) => {
                    battery = f64::from(u16::from_le_bytes([low, high])) / 1000.0;
                    times.push(sent.elapsed().as_secs_f64());
                }
                // Another question first, so that a late reply cannot pass for a quick one.
                _ if lost < PINGS_LOST_MAX && versions(port, GREETINGS)?.is_some() => lost += 1,
                _ => {
                    return Err(io::Error::other(format!(
                        "the brick has stopped answering, or takes over {} s to",
                        REPLY_TIME.as_secs_f64()
                    )));
                }
            }
        }
        let mean = times.iter().sum::<f64>() / PINGS as f64;
        let variance =
            times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (PINGS - 1) as f64;
        // The simulated line adds two even spreads, whose deviation is their reach over root six.
        let [round_trip, jitter] =
            [mean, (6.0 * variance).sqrt().min(mean)].map(|time| Time((time * 1e3).round() / 1e3));
        Ok(Self { round_trip, jitter, battery })
    }
}

pub(super) fn check_firmware(port: &mut Port) -> io::Result<()> {
    let name = |[major, minor]: [u8; 2]| format!("{major}.{minor:02}");
    Err(io::Error::other(match first_answer(port)?.as_deref() {
        Some(&[_, _, minor, major]) if [major, minor] >= OLDEST => return Ok(()),
        Some(&[_, _, minor, major]) => {
            format!(
                "the brick has firmware {}, and needs {} or later",
                name([major, minor]),
                name(OLDEST)
            )
        }
        _ => format!(
            "no NXT answers there within {} s; is it switched on, and paired?",
            OPEN_TIME.as_secs()
        ),
    }))
}

/// Asks for the versions until the link's time to come up is over, and at least [`GREETINGS`] times.
fn first_answer(port: &mut Port) -> io::Result<Option<Vec<u8>>> {
    let mut tries = 0;
    while tries < GREETINGS || port.may_be_connecting() {
        match versions(port, 1) {
            Ok(None) => {}
            // A link that is not up yet may take no bytes.
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {}
            answer => return answer,
        }
        tries += 1;
    }
    Ok(None)
}

/// Restarts the timer by which the brick switches itself off. The reply comes after those to any
/// greetings that were held up, so waiting for it also keeps them out of the first ping's time.
pub(super) fn keep_alive(port: &mut Port) -> io::Result<()> {
    ask(port, [kind::DIRECT, opcode::KEEP_ALIVE]).map(drop)
}

/// Asks up to so many times. Any brick answers this, and it changes nothing.
pub(super) fn versions(port: &mut Port, tries: usize) -> io::Result<Option<Vec<u8>>> {
    let mut replies = (0..tries).map(|_| ask(port, [kind::SYSTEM, opcode::GET_VERSIONS]));
    replies.find_map(Result::transpose).transpose()
}

/// The reply after its status; none if there is no such reply in time.
fn ask(port: &mut Port, request: [u8; 2]) -> io::Result<Option<Vec<u8>>> {
    port.send(&framed(&request))?;
    let (sent, mut deframer, mut left) = (wall_clock::now(), Deframer::default(), REPLY_TIME);
    // The last look comes after the time is up, since it may be this thread that was held up.
    while left > Duration::ZERO {
        left = REPLY_TIME.saturating_sub(sent.elapsed());
        let heard = port.receive(left)?;
        for telegram in heard.into_iter().filter_map(|byte| deframer.push(byte)?.ok()) {
            if let Some(reply) = telegram.strip_prefix(&[kind::REPLY, request[1], status::OK]) {
                return Ok(Some(reply.into()));
            }
        }
    }
    Ok(None)
}
