//! Running a stretch of a history again.

use std::sync::Arc;

use boardbench_hal::Instant;

use super::{
    History, State,
    history::{LatestAnswers, Segment},
};
use crate::vm::machine::{Machine, Pause};

/// Finds the program's state at any time. It is quickest if each time is a little after the last.
#[derive(Default)]
pub struct Replay(Option<(u64, Player)>);

impl Replay {
    /// The program as it is about to run the first opcode from `time` on. There is none before the
    /// program has started, or after the history's limit.
    pub fn state_at(&mut self, history: &History, time: Instant) -> Option<State> {
        if history.is_cut() && time > history.end() {
            return None;
        }
        let time = time.min(history.end()).nanos();
        let segment = history.segments.get(history.segment_at(time))?;
        let kept = self
            .0
            .take()
            .filter(|(last, player)| *last <= time && Arc::ptr_eq(&player.segment, segment));
        let mut player = kept.map_or_else(|| Player::new(segment), |(_, player)| player);
        player.run_to(time);
        let state = State::new(&player.machine, &history.listing, time);
        self.0 = Some((time, player));
        Some(state)
    }
}

/// A machine that gets the brick's answers from a segment.
pub(super) struct Player {
    pub machine: Machine,
    segment: Arc<Segment>,
    latest: LatestAnswers,
    /// How many of the segment's replies, answers and delays have been used.
    replies: u32,
    answers: usize,
    delays: usize,
    has_ended: bool,
}

impl Player {
    pub(super) fn new(segment: &Arc<Segment>) -> Self {
        Self {
            machine: Machine::clone(&segment.start),
            segment: segment.clone(),
            latest: LatestAnswers::default(),
            replies: 0,
            answers: 0,
            delays: 0,
            has_ended: false,
        }
    }

    /// Runs each opcode that starts before `time`.
    pub(super) fn run_to(&mut self, time: u64) {
        let program = self.machine.program.clone();
        while let Some(opcodes) = self.next_opcodes(time) {
            let in_time = (time - self.machine.now).div_ceil(self.machine.opcode_cost);
            if let Err(pause) = self.machine.execute(&program.0.code, opcodes.min(in_time as i64)) {
                self.resume(pause);
            }
        }
    }

    /// Goes on to the next opcode. If that starts before `time`, it returns how many may run.
    #[inline(always)]
    pub(super) fn next_opcodes(&mut self, time: u64) -> Option<i64> {
        while !self.has_ended {
            match self.machine.schedule() {
                Ok(opcodes) => return (self.machine.now < time).then_some(opcodes),
                Err(pause) => self.resume(pause),
            }
        }
        None
    }

    /// Does what the brick did at this pause.
    pub(super) fn resume(&mut self, pause: Pause) {
        self.machine.commands.clear();
        let (segment, reply) = (&self.segment, self.replies);
        match pause {
            Pause::Commands => return,
            Pause::Until(wake) if reply < segment.replies => {
                let delay = segment.delays.get(self.delays).filter(|(number, _)| *number == reply);
                self.delays += usize::from(delay.is_some());
                self.machine.tick(wake + delay.map_or(0, |(_, delay)| *delay));
            }
            Pause::Read(query) if reply < segment.replies => {
                let new = segment.answers.get(self.answers).filter(|(number, _)| *number == reply);
                if let Some((_, answer)) = new {
                    self.latest.set(query, answer.clone());
                    self.answers += 1;
                }
                let answer = self.latest.get(query).expect("the first answer is always kept");
                self.machine.accept(query, answer.clone());
            }
            _ => self.has_ended = true,
        }
        self.replies += 1;
    }
}
