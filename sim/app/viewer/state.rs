//! The viewer's state. Each frame shows the panels, and then carries out the actions that they
//! request.

use std::{path::Path, time::Duration};

use bevy_egui::egui::{Context, LayerId, Ui, UiBuilder};
use boardbench_draw::{cause::Cause, replay_state::ReplayState};
use boardbench_gantry::GantryReplay;
use boardbench_hal::Instant;

use super::{
    canvas::Canvas,
    debugger::Debugger,
    echo::{self, Echo},
    launcher::Launcher,
    notice::Notice,
    panels::Panels,
    playback::Playback,
    saving::{SaveKind, Saver},
    scene::{Action, Scene},
    session::{Session, Watched},
};
use crate::{
    error::{Result, ViewerError},
    viewing::{Options, ViewSource},
};

/// How long a frame waits for the simulation, so that a player sees each input at once.
const SIMULATION_TIMEOUT: Duration = Duration::from_millis(15);
/// A robot takes its time, and is more fun to watch a little faster.
const GANTRY_SPEED: f64 = 4.0;
const NOW_THE_GHOST: &str =
    "The recording is now the ghost. Its tab says whether the two runs are the same.";

pub(super) struct Viewer {
    session: Option<Session>,
    /// The start screen, while it is shown.
    launcher: Option<Launcher>,
    playback: Playback,
    pub watched: Watched,
    debugger: Debugger,
    /// The cause that the user is tracing, and the run that it is of.
    investigated: Option<(u64, Cause)>,
    /// The cursor's time before playback last advanced. Breakpoints are looked for from there on.
    played_from: Instant,
    /// Whether the last frame changed something that the next must show.
    has_acted: bool,
    panels: Panels,
    saver: Saver,
    notice: Notice,
    /// Prints the events, if `--events` was given.
    echo: Option<Echo>,
}

impl Viewer {
    pub(super) fn new(
        options: &Options,
        first: Option<ViewSource>,
        ghost: Option<ViewSource>,
    ) -> Result<Self, ViewerError> {
        let watched = Watched::default();
        let mut session = options
            .path
            .as_ref()
            .zip(first)
            .map(|(path, first)| {
                Session::new(path, &options.changes, first, options.is_interactive, watched.clone())
            })
            .transpose()?;
        let is_still = options.start.is_some() || options.screenshot.is_some();
        let mut time = options.start.unwrap_or(Instant::START);
        if let Some(session) = &mut session {
            session.ghost = ghost.map(ViewSource::into_recording);
            if session.ghost.as_ref().is_some_and(|ghost| ghost.rig() != session.recording().rig())
            {
                return Err(ViewerError::DifferentRigs);
            }
            if is_still {
                session.catch_up(time)?;
                time = options.start.unwrap_or(session.end());
            }
        }
        let speed = options.speed.or(session.as_ref().map(default_speed)).unwrap_or(1.0);
        Ok(Self {
            launcher: session.is_none().then(Launcher::new),
            session,
            playback: Playback { time, speed, is_playing: !is_still, looped: None },
            watched,
            debugger: Debugger::default(),
            investigated: None,
            played_from: time,
            has_acted: false,
            panels: Panels::default(),
            saver: Saver::default(),
            notice: Notice::default(),
            echo: options.prints_events.then(Echo::default),
        })
    }

    /// Whether the picture changes without the user doing anything.
    pub(super) fn is_moving(&self) -> bool {
        let is_running = |session: &Session| self.playback.is_playing && !self.is_waiting(session);
        let is_shown = self.launcher.is_none();
        self.has_acted
            || self.debugger.is_searching()
            || is_shown && self.session.as_ref().is_some_and(is_running)
    }

    /// Whether there is work in the background, or a notice, that needs a frame now and then.
    pub(super) fn is_busy(&self) -> bool {
        let is_simulating = |session: &Session| {
            session.is_following() || !session.has_caught_up(self.playback.time)
        };
        self.saver.is_busy()
            || self.notice.is_shown()
            || self.launcher.is_none() && self.session.as_ref().is_some_and(is_simulating)
    }

    /// Whether the cursor is ahead of a run that is catching up.
    fn is_waiting(&self, session: &Session) -> bool {
        self.playback.time > session.end() && !session.has_caught_up(self.playback.time)
    }

    pub(super) fn frame(&mut self, context: &Context, wall_time: Duration) -> Canvas {
        let whole =
            UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
        let mut ui = Ui::new(context.clone(), "window".into(), whole);
        let (mut canvas, mut actions) = (Canvas::new(context.viewport_rect()), Vec::new());
        if let Some(launcher) = &mut self.launcher {
            launcher.show(&mut ui, self.session.is_some(), &mut actions);
        } else {
            self.advance(wall_time);
            self.show_run(&mut ui, &mut canvas, &mut actions);
        }
        actions.extend(self.saver.poll().map(Action::Notify));
        self.has_acted = !actions.is_empty();
        for action in actions {
            self.perform(action);
        }
        self.notice.show(context, wall_time);
        canvas
    }

    fn advance(&mut self, wall_time: Duration) {
        let Some(session) = &mut self.session else { return };
        let playback = &mut self.playback;
        if session.files_have_changed() && session.rerun() {
            self.notice.post("A file was saved, so it has been run again.");
        }
        // A cursor that is ahead of a run which is catching up waits for it.
        if playback.time <= session.end() {
            self.played_from = playback.time;
            playback.advance(wall_time);
        }
        if let Err(why) = session.simulate(playback.time, SIMULATION_TIMEOUT) {
            self.notice.refuse(&why);
        }
        self.debugger.follow_edits(session);
        self.investigated.take_if(|(run, _)| *run != session.generation);
        let history = session.history.as_ref().filter(|_| playback.is_playing);
        let mut stop = history.and_then(|history| {
            self.debugger.breakpoint_in(history, self.played_from..playback.time)
        });
        if let Some(arrival) = self.debugger.search(session) {
            stop = arrival.time;
            self.notice.replace(arrival.message);
        }
        if let Some(time) = stop {
            (playback.time, playback.is_playing, self.panels.shows_code) = (time, false, true);
        } else if session.is_following() && playback.is_playing && !session.is_complete() {
            playback.time = session.end();
        } else if playback.time >= session.end()
            && session.is_complete()
            && session.has_caught_up(playback.time)
        {
            playback.time = session.end();
            playback.is_playing &= playback.looped.is_some();
        }
        if self.panels.shows_code {
            self.debugger.update_view(
                session,
                playback.time.min(session.end()),
                playback.is_playing,
            );
        }
        self.echo.take_if(|echo| {
            let print_stop = |time| echo::print_stop(&self.debugger, time);
            echo.print(session).and(stop.map_or(Ok(()), print_stop)).is_err()
        });
    }

    fn show_run(&mut self, ui: &mut Ui, canvas: &mut Canvas, actions: &mut Vec<Action>) {
        let Some(session) = &self.session else { return };
        let (recording, time) = (session.recording(), self.playback.time.min(session.end()));
        let state = ReplayState::at(recording, time);
        let scene = Scene {
            session,
            recording,
            time,
            is_simulating: !session.has_caught_up(self.playback.time),
            is_typing: ui.ctx().text_edit_focused(),
            is_debugging: self.panels.shows_code,
            state: &state,
            ghost: session.ghost_at(time, self.panels.aligns_turns.then_some(state.turn)),
            investigated: self
                .investigated
                .as_ref()
                .filter(|_| self.panels.shows_code)
                .map(|(_, cause)| cause),
        };
        self.panels.show(ui, &scene, &mut self.playback, &mut self.debugger, canvas, actions);
    }

    fn perform(&mut self, action: Action) {
        let (playback, notice) = (&mut self.playback, &mut self.notice);
        match (action, &mut self.session) {
            (Action::Notify(text), _) => notice.post(text),
            (Action::Browse(is_shown), _) => self.launcher = is_shown.then(Launcher::new),
            (Action::Open { path, is_interactive }, _) => {
                if let Err(why) = self.open(&path, is_interactive) {
                    self.notice.post(why.to_string());
                }
            }
            (_, None) => {}
            (Action::Seek(time), Some(session)) => {
                // A run that is still being simulated will get there.
                playback.time = if session.is_interactive { time.min(session.end()) } else { time };
                self.played_from = playback.time;
                self.debugger.cancel();
            }
            (Action::Investigate(cause), Some(session)) => {
                (playback.time, playback.is_playing) = (cause.time, false);
                self.investigated = Some((session.generation, *cause));
            }
            (Action::Debug(request), Some(session)) => {
                (playback.is_playing, playback.looped, self.panels.shows_code) =
                    (false, None, true);
                if let Some(history) = &session.history {
                    self.debugger.request(request, history, playback.time.min(session.end()));
                }
            }
            (Action::Plot(global), Some(_)) => self.panels.plot(global),
            (Action::TakeOver, Some(session)) => {
                playback.is_playing |= session.take_over(playback.time)
            }
            (Action::RunRecordedScenario, Some(session)) => match session.run_recorded_scenario() {
                Ok(()) => notice.post(NOW_THE_GHOST),
                Err(why) => notice.refuse(&why),
            },
            (Action::Input(input), Some(session)) if session.is_interactive => {
                match session.add_input(playback.time, input) {
                    Ok(()) => playback.is_playing = true,
                    Err(why) => notice.refuse(&why),
                }
            }
            (Action::Input(_), Some(session)) => notice.post(who_else_plays(session)),
            (Action::SetInteractive(is_interactive), Some(session)) => {
                if session.restart(is_interactive) {
                    playback.restart();
                }
            }
            (Action::Rerun { changes, seed }, Some(session)) => {
                (session.changes, session.seed) = (Vec::new(), seed);
                for change in changes {
                    session.change(change);
                }
                if session.rerun() {
                    playback.restart();
                }
            }
            (Action::Inject(change), Some(session)) => match session.inject(change) {
                Ok(()) => playback.is_playing = true,
                Err(why) => notice.post(why.to_string()),
            },
            (Action::DropGhost, Some(session)) => session.ghost = None,
            (Action::Save(kind), Some(session)) => {
                if matches!(kind, SaveKind::Animation) {
                    notice.post("Making the GIF…");
                }
                self.saver.save(kind, session);
            }
        }
    }

    fn open(&mut self, path: &Path, is_interactive: bool) -> Result<()> {
        let opened = ViewSource::read(path, &[], None)?;
        let mut session = Session::new(path, &[], opened, is_interactive, self.watched.clone())?;
        session.generation = self.session.as_ref().map_or(0, |last| last.generation + 1);
        self.playback.speed = default_speed(&session);
        self.playback.restart();
        (self.session, self.launcher) = (Some(session), None);
        (self.debugger, self.investigated, self.panels) = Default::default();
        Ok(())
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        if let Some(session) = self.session.take() {
            session.close();
        }
    }
}

fn who_else_plays(session: &Session) -> &'static str {
    if session.scenario.is_some() {
        "A simulated human is playing. Choose \"Take over\" or \"Play it yourself\" to take their place."
    } else if session.is_following() {
        "The scenario's human is playing. With --no-referee, you would be."
    } else {
        "This is a recording. Open its scenario to play."
    }
}

fn default_speed(session: &Session) -> f64 {
    if GantryReplay::of(session.recording()).is_some() { GANTRY_SPEED } else { 1.0 }
}
