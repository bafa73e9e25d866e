//! The machine, the human and the referee together: everything around the firmware.

use std::time::Duration;

use boardbench_hal::{
    Cell, Instant,
    nxt::{Button, Colour, Error, Reply, Request},
};
use boardbench_rig::{gantry::Gantry, nxt::Brick};

use super::{
    GantryRig, VOCABULARY,
    human::{Human, HumanSettings},
    referee::{HumanAction, Referee},
    replay::{Replay, Stop},
};
use crate::{
    EventKind, Expectation, Fault, Input, Key,
    nxt::{Radio, World},
    pace::Pace,
    record::Record,
    rig::Control,
};

/// A client cannot note that the game is over, so once it is, this much silence stands for that.
const FAREWELL: Duration = Duration::from_secs(3);
/// The longest press, in multiples of `human.hold`.
const HOLDS_MAX: u32 = 10;

pub(super) struct Scene {
    pub gantry: Gantry,
    pub referee: Referee,
    /// None where a script or a person plays.
    human: Option<Human>,
    /// If so, nothing is done for the person who plays.
    is_by_hand: bool,
    pace: Pace,
    manner: HumanSettings,
    human_colour: Colour,
    /// When the human acts; with no cell, it is only to press the button again.
    next_move: Option<(Instant, Option<Cell>)>,
    /// Presses for the present move that the robot has not answered.
    repeats: u32,
    /// The keys that are down, and when each is let go.
    held: Vec<(Key, Instant)>,
    /// When the human last pressed the button, if they also keep the brick awake.
    last_tap: Option<Instant>,
    /// Whether the brick would have switched itself off without that.
    would_have_slept: bool,
    pub unplayable_move: Option<Expectation>,
    pub replay_stop: Stop,
    radio: Option<Box<Radio>>,
    awaits_farewell: bool,
    over: bool,
}

impl Scene {
    pub(super) fn new(rig: &GantryRig, seed: u64, control: Control) -> Self {
        let mut scene = Self {
            gantry: Gantry::new(&rig.hardware, seed),
            referee: Referee::new(rig, control),
            human: (control == Control::Human).then(|| Human::new(&rig.human, &rig.game, seed)),
            is_by_hand: control == Control::Hand,
            pace: Pace::new(),
            manner: rig.human.clone(),
            human_colour: rig.hardware.balls.human,
            next_move: None,
            repeats: 0,
            held: Vec::new(),
            last_tap: None,
            would_have_slept: false,
            unplayable_move: None,
            replay_stop: Stop::default(),
            radio: rig.link.map(|link| Radio::new(link, seed).into()),
            awaits_farewell: rig.program.is_a_clients() && rig.is_judged,
            over: false,
        };
        if rig.game.replay.is_some() && !rig.program.is_built_in() {
            let why = "your own firmware, which cannot be given moves";
            scene.cut_short(Instant::START, Some(Replay::failure("a built-in program", why)));
        }
        scene
    }

    pub(super) fn record(&self, now: Instant) -> Record {
        let mut record = self.referee.record(now);
        record.warnings.extend(self.would_have_slept.then(|| {
            "the brick would have switched itself off if the human had not kept it awake; call \
             `alive()` regularly, and check that with `human.wakes_brick = false`"
                .to_owned()
        }));
        record
    }

    pub(super) fn is_over(&self) -> bool {
        self.over
    }

    pub(super) fn stop(&mut self, now: Instant) {
        if !std::mem::replace(&mut self.over, true) {
            self.gantry.end_stroke();
            self.tell_referee(now);
            self.referee.close(now);
        }
    }

    /// The script has run out. A human with no moves sees the turn that it began to its end.
    pub(super) fn finish_turn(&mut self, now: Instant) {
        if self.referee.is_in_mid_turn() {
            self.human.get_or_insert_default();
        } else {
            self.stop(now);
        }
    }

    /// There is no next move, with the failure if that is one.
    fn cut_short(&mut self, now: Instant, failure: Option<Expectation>) {
        self.unplayable_move = failure;
        self.stop(now);
    }

    pub(super) fn apply(&mut self, now: Instant, input: &Input) -> Result<(), String> {
        match input {
            Input::Place(cell) => {
                self.referee.stone_placed(now, *cell)?;
                self.gantry.set_ball(*cell, Some(self.human_colour));
            }
            Input::Remove(cell) => {
                self.referee.stone_removed(now, *cell)?;
                self.gantry.set_ball(*cell, None);
            }
            Input::Press(key, _) if !VOCABULARY.keys.contains(key) => {
                return Err(format!("a gantry has no key {key}"));
            }
            Input::Press(key, hold) => {
                self.press(now, *key, now + hold.unwrap_or(self.manner.hold.duration()))
            }
            Input::Refill => self.refill(now),
            Input::Inject(Fault::Gantry(fault)) => {
                self.referee.log.add(now, EventKind::FaultInjected { kind: fault.kind().into() });
                self.gantry.inject(fault);
            }
            Input::Clear(Fault::Gantry(fault)) => {
                if !self.gantry.clear(fault) {
                    return Err(format!("no such {} is active", fault.kind()));
                }
                self.referee.log.add(now, EventKind::FaultCleared { kind: fault.kind().into() });
            }
            Input::ClearAll(kind) => {
                let active = self.gantry.faults().iter().cloned().map(Fault::Gantry);
                Input::clearing(kind, active)?.iter().try_for_each(|one| self.apply(now, one))?;
            }
            Input::Inject(fault) | Input::Clear(fault) => {
                return Err(format!("a gantry cannot have the fault {}", fault.kind()));
            }
        }
        self.settle(now);
        Ok(())
    }

    fn refill(&mut self, now: Instant) {
        self.gantry.refill();
        self.referee.refilled(now);
    }

    fn press(&mut self, now: Instant, key: Key, until: Instant) {
        self.held.retain(|&(held, _)| held != key);
        self.held.push((key, until));
        self.referee.log.add(now, EventKind::Pressed { key });
        self.update_keys();
        if key == Key::Button {
            self.referee.button_pressed(now, &self.gantry);
            self.last_tap = Some(now).filter(|_| self.manner.wakes_brick);
        }
    }

    fn update_keys(&mut self) {
        let button = self.held.iter().any(|&(key, _)| key == Key::Button);
        self.gantry.hold_button(button);
        self.referee.hold_button(button);
        self.gantry.brick_mut().hold(self.held.iter().rev().find_map(|(key, _)| match key {
            Key::Enter => Some(Button::Enter),
            Key::Left => Some(Button::Left),
            Key::Right => Some(Button::Right),
            Key::Exit => Some(Button::Exit),
            _ => None,
        }));
    }

    fn begin_humans_turn(&mut self, now: Instant, action: HumanAction) {
        if self.manner.refill && self.gantry.balls_left() == 0 {
            self.refill(now);
        }
        self.repeats = if action == HumanAction::PressAgain { self.repeats + 1 } else { 0 };
        let stones = self.referee.stones();
        let cell = match (action, &mut self.human) {
            (HumanAction::PlayOn(cell), _) if !self.is_by_hand => cell,
            (HumanAction::PressAgain, Some(_)) => None,
            (HumanAction::Move, Some(human)) => {
                match human.choose(stones.board(), stones.human_side()) {
                    Ok(Some(cell)) => Some(cell),
                    none => return self.cut_short(now, none.err().map(|failure| *failure)),
                }
            }
            _ => return,
        };
        self.next_move = Some((now + self.pace.pause(self.manner.think_time), cell));
    }

    fn move_hands(&mut self, now: Instant) {
        while let Some(index) = self.held.iter().position(|&(_, until)| until <= now) {
            self.referee.log.add(now, EventKind::Released { key: self.held.remove(index).0 });
            self.update_keys();
        }
        let Some((_, cell)) = self.next_move.take_if(|(due, _)| *due <= now) else { return };
        if let Some(cell) = cell
            && let Err(why) = self.apply(now, &Input::Place(cell))
        {
            let failure =
                Expectation::unmet("human.moves".to_owned(), format!("place {cell}"), why);
            return self.cut_short(now, Some(failure));
        }
        // A person whose presses keep getting lost holds the button for longer.
        self.press(
            now,
            Key::Button,
            now + self.manner.hold.duration() * self.repeats.clamp(1, HOLDS_MAX),
        );
    }

    fn serve_radio(&mut self, now: Instant) {
        let Some(mut radio) = self.radio.take() else { return };
        radio.pass(now, self);
        if self.awaits_farewell && self.referee.is_decided() && now - radio.last_heard > FAREWELL {
            self.awaits_farewell = false;
            self.program_ended(now, Ok(()));
        }
        self.radio = Some(radio);
    }

    #[inline]
    fn tell_referee(&mut self, now: Instant) {
        if let Some(events) = self.gantry.take_events() {
            self.referee.see_all(now, events, &self.gantry);
        }
    }

    #[inline]
    fn settle(&mut self, now: Instant) {
        self.tell_referee(now);
        if self.referee.has_verdict() {
            self.stop(now);
        } else if let Some(action) = self.referee.take_call() {
            self.begin_humans_turn(now, action);
        }
    }
}

impl World for Scene {
    #[inline]
    fn pass(&mut self, now: Instant) {
        if self.radio.is_some() {
            self.serve_radio(now);
        }
        self.gantry.pass(now);
        if self.next_move.is_some() || !self.held.is_empty() {
            self.move_hands(now);
        }
        self.tell_referee(now);
        self.referee.pass(now, &self.gantry);
        self.settle(now);
    }

    #[inline]
    fn serve(&mut self, now: Instant, request: &Request<'_>) -> Result<Reply, Error> {
        if let Some(failure) = self.replay_stop.get() {
            self.cut_short(now, failure.clone());
        }
        if self.over {
            return Err(Error::Unsupported);
        }
        if let Request::Note(note) = request {
            self.referee.noted(now, *note);
            return Ok(Reply::Done);
        }
        let reply = self.gantry.serve(now, request)?;
        self.referee.overhear(now, request, &reply, &self.gantry);
        self.settle(now);
        Ok(reply)
    }

    fn brick_mut(&mut self) -> &mut Brick {
        self.gantry.brick_mut()
    }

    fn talk(&mut self, now: Instant, bytes: &[u8]) -> Result<Vec<u8>, String> {
        Ok(self.radio.as_mut().map(|radio| radio.talk(now, bytes)).unwrap_or_default())
    }

    fn spent(&mut self, work: Duration) {
        self.referee.spent(work);
    }

    fn keeps_awake(&mut self, now: Instant, delay: Duration) -> bool {
        // A brick that falls asleep over the result has done nothing wrong.
        if self.referee.has_seen_the_end() {
            return true;
        }
        let was_tapped = self.last_tap.is_some_and(|tap| now - tap <= delay);
        self.would_have_slept |= was_tapped;
        was_tapped
    }

    fn program_ended(&mut self, now: Instant, result: Result<(), String>) {
        if !self.over {
            self.gantry.brick_mut().brake_all();
            self.tell_referee(now);
            self.referee.program_ended(now, result);
            self.settle(now);
        }
    }

    #[inline]
    fn has_news(&self) -> bool {
        self.over || !self.referee.log.0.is_empty()
    }
}
