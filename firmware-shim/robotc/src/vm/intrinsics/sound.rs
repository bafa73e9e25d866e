//! The sound queue.

use std::time::Duration;

use boardbench_hal::nxt::{Sound, SoundQueue, SystemSound};
use boardbench_robotc_syntax::types::Scalar::{Bool, Int};

use super::{Call, Function, Outcome, Property, procedure, variable};
use crate::vm::{
    brick::{Command, Query},
    machine::Pause,
};

#[derive(Clone)]
pub(super) struct Speaker {
    is_on: bool,
    volume: i32,
}

impl Default for Speaker {
    fn default() -> Self {
        Self { is_on: true, volume: 3 }
    }
}

pub(super) const PROPERTIES: &[Property] = &[
    variable("bSoundActive", Bool, |call| Ok(queue(call)?.playing.into())),
    variable("bSoundQueueAvailable", Bool, |call| Ok(queue(call)?.has_room.into())),
    variable("bPlaySounds", Bool, |call| Ok(call.devices().speaker.is_on.into()))
        .with_setter(|call| switch(call, call.flag(0))),
    variable("nVolume", Int, |call| Ok(call.devices().speaker.volume)).with_setter(|call| {
        call.devices().speaker.volume = call.int(0).clamp(0, 4);
        Ok(0)
    }),
];

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("PlaySound", "i", |call| {
        let sound = SystemSound::ALL[call.index(SystemSound::ALL.len(), "sound")?];
        play(call, Command::Play(Sound::System(sound)))
    }),
    procedure("PlayTone", "i?i", |call| play(call, Command::Play(tone(call)))),
    procedure("PlayImmediateTone", "i?i", |call| play(call, Command::PlayAtOnce(tone(call)))),
    procedure("PlaySoundFile", "s", |call| play(call, Command::PlayFile(call.text(0)?))),
    procedure("ClearSounds", "", silence),
    procedure("MuteSound", "", |call| silence(call).and_then(|_| switch(call, false))),
    procedure("setPlaySounds", "i", |call| switch(call, call.flag(0))),
    procedure("UnmuteSound", "", |call| switch(call, true)),
];

fn queue(call: &Call<'_>) -> Result<SoundQueue, Pause> {
    call.machine.readings.sound_queue.ok_or(Pause::Read(Query::SoundQueue))
}

fn switch(call: &mut Call<'_>, is_on: bool) -> Outcome {
    super::set(&mut call.devices().speaker.is_on, is_on)
}

fn play(call: &mut Call<'_>, command: Command) -> Outcome {
    call.machine.readings.sound_queue = None;
    if call.devices().speaker.is_on { call.send(command) } else { Ok(0) }
}

fn silence(call: &mut Call<'_>) -> Outcome {
    call.machine.readings.sound_queue = None;
    call.send(Command::Silence)
}

fn tone(call: &Call<'_>) -> Sound<'static> {
    let hertz = call.int(0).clamp(0, u16::MAX.into()) as u16;
    let lasts = Duration::from_millis(10 * call.int_or(1, 50).max(0) as u64);
    Sound::Tone { hertz, lasts }
}
