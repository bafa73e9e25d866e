//! The simulated gantry in real time, as a brick with LEGO's firmware.

use std::{io, ops::ControlFlow, time::Duration};

use boardbench_hal::Instant;
use boardbench_rig::nxt::PASS;

use super::Port;
use crate::{
    Event, Input, Report, Scenario, ScenarioError, Seeds, Simulation,
    recording::{Recorder, Recording},
    suite::summarise,
    wall_clock,
};

/// How long a wait for the first client may keep the caller from stopping.
const PATIENCE: Duration = Duration::from_millis(50);

/// A gantry whose program is whoever connects. Its clock starts with the first byte.
#[derive(Clone)]
pub struct VirtualBrick {
    scenario: Scenario,
    seed: u64,
}

/// What reached a virtual brick in one pass. From all of them, a [`Follower`] repeats its run.
#[derive(Debug, Clone)]
pub struct Happening {
    time: Instant,
    bytes: Vec<u8>,
    input: Option<Input>,
}

impl Happening {
    /// Whether only time passed. A follower needs just the last such one.
    pub fn is_quiet(&self) -> bool {
        self.bytes.is_empty() && self.input.is_none()
    }
}

impl VirtualBrick {
    /// With the scenario's human, faults and referee, on its first seed.
    pub fn judged(scenario: &Scenario) -> Result<Self, ScenarioError> {
        Self::new(scenario, true)
    }

    /// With its machine and faults alone. Nothing ends the run.
    pub fn unjudged(scenario: &Scenario) -> Result<Self, ScenarioError> {
        Self::new(&scenario.by_hand().unwrap_or(scenario.clone()), false)
    }

    fn new(scenario: &Scenario, is_judged: bool) -> Result<Self, ScenarioError> {
        let scenario = scenario.with_gantry(|rig| rig.for_a_client(is_judged))?;
        let seed = *scenario.seeds().range().start();
        Ok(Self { scenario: scenario.with_seeds(Seeds::one(seed)), seed })
    }

    /// Another machine like it, at power-up.
    pub fn follower(&self) -> Follower {
        Follower(Recorder::new(Simulation::new(&self.scenario, self.seed)))
    }

    /// Serves until the run ends, the line is lost, or `attend` breaks. That is called after each
    /// pass with its events, and may give an input for the next.
    pub fn serve(
        &self,
        port: &mut Port,
        mut attend: impl FnMut(Option<Happening>, &[Event]) -> ControlFlow<(), Option<Input>>,
    ) -> (Report, io::Result<()>) {
        let mut simulation = Simulation::new(&self.scenario, self.seed);
        let ending = Self::exchange(&mut simulation, port, &mut attend);
        simulation.bench().stop();
        let runs = vec![simulation.finish()];
        (Report::new(Vec::new(), vec![summarise(&self.scenario, &runs)], runs), ending)
    }

    fn exchange(
        simulation: &mut Simulation,
        port: &mut Port,
        attend: &mut impl FnMut(Option<Happening>, &[Event]) -> ControlFlow<(), Option<Input>>,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        while bytes.is_empty() {
            if attend(None, &[]).is_break() {
                return Ok(());
            }
            bytes = port.receive(PATIENCE)?;
        }
        let (began, mut input) = (wall_clock::now(), None);
        while !simulation.is_over() {
            let input_now = input.take().filter(|input| simulation.apply(input).is_ok());
            let happening = Happening { time: simulation.now(), bytes, input: input_now };
            let (mut replies, mut events) = (simulation.bench().talk(&happening.bytes), Vec::new());
            simulation.advance_to(happening.time + PASS, |event| events.push(event.clone()));
            replies.extend(simulation.bench().talk(&[]));
            port.send(&replies)?;
            let ControlFlow::Continue(next) = attend(Some(happening), &events) else { break };
            // A request is taken in the pass in which it came, so one that is behind reads nothing.
            let wall = Instant::START + began.elapsed();
            std::thread::sleep(simulation.now() - wall);
            let is_behind = wall > simulation.now() + PASS;
            (input, bytes) =
                (next, if is_behind { Vec::new() } else { port.receive(Duration::ZERO)? });
        }
        Ok(())
    }
}

/// A second simulation, which records. That can then be watched, and hold nothing up.
pub struct Follower(Recorder);

impl Follower {
    /// Takes the brick's passes, in their order.
    pub fn follow(&mut self, happenings: impl IntoIterator<Item = Happening>) {
        let mut end = self.0.simulation().now();
        for Happening { time, bytes, input } in happenings {
            if input.is_some() || !bytes.is_empty() {
                self.0.advance_to(time);
                input.inspect(|input| _ = self.0.simulation().apply(input));
                self.0.simulation().bench().talk(&bytes);
            }
            end = time + PASS;
        }
        self.0.advance_to(end);
    }

    /// The run so far.
    pub fn recording(&self) -> &Recording {
        self.0.recording()
    }

    /// Ends the run as it stands.
    pub fn finish(mut self) -> Recording {
        self.0.stop();
        self.0.into_recording()
    }
}
