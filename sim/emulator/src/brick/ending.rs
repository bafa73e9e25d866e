//! Watches for the end of the program, and for the sleep timer.

use std::time::Duration;

use boardbench_arm7::{Chip, Halt};
use boardbench_hal::Instant;
use boardbench_nxt::{END_SILENCE, World};

use crate::{
    board::PowerCut,
    lego::{IoMaps, ProgramStatus},
};

/// The co-processor, too, gives up on the firmware after this long.
const HANG: Duration = Duration::from_secs(2);
/// The world is asked this far into the sleep timer's last minute.
const LAST_CALL: Duration = Duration::from_millis(59_900);

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Crashed(Halt),
    #[error(transparent)]
    PowerCut(PowerCut),
    #[error(
        "the brick's sleep timer switched it off after {minutes} min, which it does even while a \
         program runs; call `ResetSleepTimer()` regularly, or send it keep-alive telegrams"
    )]
    Slept { minutes: u8 },
    #[error(
        "the firmware has hung at {pc:#010x}; a program can cause that by overwriting the \
         firmware's memory, as an array of more than 64 KiB does"
    )]
    Hung { pc: u32 },
    #[error("the brick shows \"File error!\" {}", explain(*code, *has_run))]
    FileError { code: Option<i8>, has_run: bool },
}

fn explain(code: Option<i8>, has_run: bool) -> String {
    let Some(code) = code else {
        return match has_run {
            true => {
                "while the program runs. This firmware gives no code. The usual causes are an \
                 index outside an array, too little memory, and a function that only the enhanced \
                 firmware has"
            }
            false => {
                "and does not start the program. This firmware gives no code. The file is \
                 damaged, is for another version of the firmware, or needs more than its 32 KiB \
                 of memory"
            }
        }
        .into();
    };
    let meaning = match code {
        -1 => ": a bad argument, such as an index outside an array",
        -2 => ": an instruction that this firmware does not have",
        -3 => ": the file is damaged",
        -4 => ": the file is not a program for this version of the firmware",
        -5 => ": the program needs more than its 32 KiB of memory",
        -6 => ": a bad pointer",
        -16 => ": there is no such port",
        -17 => ": a port has no such field",
        -18 => ": there is no such mailbox",
        -19 => ": a size is not valid",
        _ => "",
    };
    format!("with the code {code}{meaning}")
}

pub(super) struct Supervisor {
    has_program: bool,
    has_run: bool,
    quiet_since: Instant,
    /// The firmware's clock, and when it last moved.
    last_pass: (u32, Instant),
    /// The sleep timer's count, and when that minute began, unless the world has let it run out.
    minute: u8,
    minute_start: Option<Instant>,
    is_keeping_alive: bool,
}

impl Supervisor {
    pub(super) fn new(has_program: bool) -> Self {
        Self {
            has_program,
            has_run: false,
            quiet_since: Instant::START,
            last_pass: (0, Instant::START),
            minute: 0,
            minute_start: Some(Instant::START),
            is_keeping_alive: false,
        }
    }

    pub(super) fn hear_client(&mut self, now: Instant) {
        self.quiet_since = now;
    }

    /// Returns how the run ends, if it does so now.
    pub(super) fn tick(
        &mut self,
        now: Instant,
        world: &mut impl World,
        chip: &mut Chip,
        maps: Option<&IoMaps>,
    ) -> Option<Result<(), Failure>> {
        if let Some(maps) = maps {
            if let Some(minutes) = self.watch_sleep_timer(now, world, chip, maps) {
                return Some(Err(Failure::Slept { minutes }));
            }
            if self.has_program {
                if maps.tick(chip) != self.last_pass.0 {
                    self.last_pass = (maps.tick(chip), now);
                } else if now - self.last_pass.1 > HANG {
                    return Some(Err(Failure::Hung { pc: chip.cpu.pc() }));
                }
                return self.watch_program(chip, maps);
            }
        }
        if !world.awaits_the_end() {
            self.quiet_since = now;
        }
        (now - self.quiet_since > END_SILENCE).then_some(Ok(()))
    }

    fn watch_program(&mut self, chip: &Chip, maps: &IoMaps) -> Option<Result<(), Failure>> {
        let status = maps.program_status(chip);
        self.has_run |= status == ProgramStatus::Running;
        match status {
            ProgramStatus::Idle | ProgramStatus::Running => None,
            // It is switching off, which the co-processor will tell.
            ProgramStatus::Aborted if maps.runs_menu_function(chip) => None,
            ProgramStatus::Finished | ProgramStatus::Aborted => Some(Ok(())),
            ProgramStatus::Failed(code) => {
                Some(Err(Failure::FileError { code, has_run: self.has_run }))
            }
        }
    }

    /// Returns the timer's minutes if it has run out.
    fn watch_sleep_timer(
        &mut self,
        now: Instant,
        world: &mut impl World,
        chip: &mut Chip,
        maps: &IoMaps,
    ) -> Option<u8> {
        let timer = maps.sleep_timer(chip);
        let last_minute = timer.limit.checked_sub(1)?;
        // The firmware may have been writing to its flags just then, so it is told twice.
        if std::mem::take(&mut self.is_keeping_alive) {
            maps.keep_alive(chip);
        }
        if std::mem::replace(&mut self.minute, timer.count) != timer.count || timer.is_being_reset {
            self.minute_start = Some(now);
        }
        if timer.count >= last_minute
            && self.minute_start.take_if(|start| now - *start >= LAST_CALL).is_some()
            && world.keeps_awake(now, Duration::from_mins(timer.limit.into()))
        {
            maps.keep_alive(chip);
            (self.is_keeping_alive, self.minute_start) = (true, Some(now));
        }
        // A program that lowers the limit below the count still has the rest of its minute.
        (timer.count >= timer.limit && maps.runs_menu_function(chip)).then_some(timer.limit)
    }
}
