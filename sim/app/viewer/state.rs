//! The viewer's state. Each frame shows the panels, and then carries out the actions that they
//! request.

use std::{path::Path, time::Duration};

use bevy_egui::egui::{Context, LayerId, Ui, UiBuilder};
use boardbench_draw::replay_state::ReplayState;
use boardbench_gantry::GantryReplay;
use boardbench_hal::Instant;

use super::{
    canvas::Canvas,
    echo::Echo,
    launcher::Launcher,
    notice::Notice,
    panels::Panels,
    playback::Playback,
    saving::Saver,
    scene::{Action, Scene},
    session::Session,
};
use crate::{
    error::{Result, ViewerError},
    viewing::{Options, ViewSource},
};

/// The wall time that a frame may spend on simulating.
const BUDGET: Duration = Duration::from_millis(25);
/// A robot takes its time, and is more fun to watch a little faster.
const GANTRY_SPEED: f64 = 4.0;

pub(super) struct Viewer {
    session: Option<Session>,
    /// The start screen, while it is shown.
    launcher: Option<Launcher>,
    playback: Playback,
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
        let mut session = options
            .path
            .as_ref()
            .zip(first)
            .map(|(path, first)| {
                Session::new(path, &options.changes, first, options.is_interactive)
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
            while is_still && !session.has_caught_up(time) {
                session.simulate(time)?;
            }
            if is_still && options.start.is_none() {
                time = session.recording().summary().end;
            }
        }
        let speed = options.speed.or(session.as_ref().map(default_speed)).unwrap_or(1.0);
        Ok(Self {
            launcher: session.is_none().then(Launcher::new),
            session,
            playback: Playback { time, speed, is_playing: !is_still },
            has_acted: false,
            panels: Panels::default(),
            saver: Saver::default(),
            notice: Notice::default(),
            echo: options.prints_events.then(Echo::default),
        })
    }

    pub(super) fn is_at_rest(&self) -> bool {
        let is_running = |session: &Session| {
            self.playback.is_playing || !session.has_caught_up(self.playback.time)
        };
        !self.has_acted
            && (self.launcher.is_some() || !self.session.as_ref().is_some_and(is_running))
    }

    pub(super) fn frame(&mut self, context: &Context, wall_time: Duration) -> Canvas {
        let whole =
            UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
        let (mut ui, mut canvas, mut actions) =
            (Ui::new(context.clone(), "window".into(), whole), Canvas::default(), Vec::new());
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
        if session.files_have_changed() && session.rerun() {
            self.notice.post("A file was saved, so it has been run again.");
        }
        // A cursor that is ahead of a run which is catching up waits for it.
        if self.playback.time <= session.recording().summary().end {
            self.playback.advance(wall_time);
        }
        #[expect(clippy::disallowed_methods, reason = "it paces the window, and feeds no result")]
        let started = std::time::Instant::now();
        loop {
            if let Err(why) = session.simulate(self.playback.time) {
                self.notice.refuse(&why);
            }
            if session.has_caught_up(self.playback.time) || started.elapsed() > BUDGET {
                break;
            }
        }
        let summary = session.recording().summary();
        if session.is_following() && self.playback.is_playing && !session.is_complete() {
            self.playback.time = summary.end;
        } else if self.playback.time >= summary.end && session.is_complete() {
            (self.playback.time, self.playback.is_playing) = (summary.end, false);
        }
        self.echo.take_if(|echo| echo.print(session).is_err());
    }

    fn show_run(&mut self, ui: &mut Ui, canvas: &mut Canvas, actions: &mut Vec<Action>) {
        let Some(session) = &self.session else { return };
        let recording = session.recording();
        let time = self.playback.time.min(recording.summary().end);
        let state = ReplayState::at(recording, time);
        let ghost = session.ghost_at(time, self.panels.aligns_turns.then_some(state.turn));
        let (is_simulating, is_typing) =
            (!session.has_caught_up(self.playback.time), ui.ctx().text_edit_focused());
        let scene =
            Scene { is_simulating, is_typing, session, recording, time, state: &state, ghost };
        self.panels.show(ui, &scene, &mut self.playback, canvas, actions);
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
                let end = session.recording().summary().end;
                playback.time = if session.is_interactive { time.min(end) } else { time }
            }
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
            (Action::Save(kind), Some(session)) => notice.post(self.saver.save(kind, session)),
        }
    }

    fn open(&mut self, path: &Path, is_interactive: bool) -> Result<()> {
        let opened = ViewSource::read(path, &[], None)?;
        let mut session = Session::new(path, &[], opened, is_interactive)?;
        session.generation = self.session.as_ref().map_or(0, |last| last.generation + 1);
        self.playback.speed = default_speed(&session);
        self.playback.restart();
        (self.session, self.launcher) = (Some(session), None);
        Ok(())
    }
}

fn who_else_plays(session: &Session) -> &'static str {
    if session.scenario.is_some() {
        "A simulated human is playing. Choose \"Play it yourself\" to take their place."
    } else if session.is_following() {
        "The scenario's human is playing. With --no-referee, you would be."
    } else {
        "This is a recording. Open its scenario to play."
    }
}

fn default_speed(session: &Session) -> f64 {
    if GantryReplay::of(session.recording()).is_some() { GANTRY_SPEED } else { 1.0 }
}
