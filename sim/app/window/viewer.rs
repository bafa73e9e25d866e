//! One frame of the window: the panels, and then what they asked for.

use std::{path::Path, time::Duration};

use bevy_egui::egui::{Context, LayerId, Ui, UiBuilder};
use boardbench_hal::Instant;

use super::{
    echo::Echo,
    launcher::Launcher,
    notice::Notice,
    panels::Panels,
    playback::Playback,
    saving::Saver,
    scene::{Action, Scene},
    session::Session,
    stage::Stage,
};
use crate::{
    draw::story::Story,
    view::{self, Args, Opened},
};

/// The wall time that a frame may spend on simulating.
const BUDGET: Duration = Duration::from_millis(25);
/// A robot takes its time, and is more fun to watch a little faster.
const GANTRY_SPEED: f64 = 4.0;

pub(super) struct Viewer {
    session: Option<Session>,
    /// While the built-in scenarios are on offer.
    launcher: Option<Launcher>,
    playback: Playback,
    /// Whether the last frame changed something that the next must show.
    has_acted: bool,
    panels: Panels,
    saver: Saver,
    notice: Notice,
    /// With `--events`.
    echo: Option<Echo>,
}

impl Viewer {
    pub(super) fn new(
        args: &Args,
        first: Option<Opened>,
        ghost: Option<Opened>,
    ) -> Result<Self, String> {
        let mut session = args
            .path
            .as_ref()
            .zip(first)
            .map(|(path, first)| Session::new(path, &args.set, first, args.play))
            .transpose()?;
        let is_still = args.at.is_some() || args.screenshot.is_some();
        let mut time = args.at.map_or(Instant::START, view::instant);
        if let Some(session) = &mut session {
            session.ghost = ghost.map(Opened::into_recording);
            if session.ghost.as_ref().is_some_and(|ghost| ghost.rig() != session.recording().rig())
            {
                return Err("a gantry and a console cannot be compared".to_owned());
            }
            while is_still && !session.has_caught_up(time) {
                session.simulate(time)?;
            }
            if is_still && args.at.is_none() {
                time = session.recording().summary().end;
            }
        }
        let speed = args.speed.or(session.as_ref().map(usual_speed)).unwrap_or(1.0);
        Ok(Self {
            launcher: session.is_none().then(Launcher::new),
            session,
            playback: Playback { time, speed, is_playing: !is_still },
            has_acted: false,
            panels: Panels::default(),
            saver: Saver::default(),
            notice: Notice::default(),
            echo: args.events.then(Echo::default),
        })
    }

    pub(super) fn is_at_rest(&self) -> bool {
        let is_running = |session: &Session| {
            self.playback.is_playing || !session.has_caught_up(self.playback.time)
        };
        !self.has_acted
            && (self.launcher.is_some() || !self.session.as_ref().is_some_and(is_running))
    }

    pub(super) fn frame(&mut self, context: &Context, wall_time: Duration) -> Stage {
        let whole =
            UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
        let (mut ui, mut stage, mut actions) =
            (Ui::new(context.clone(), "window".into(), whole), Stage::default(), Vec::new());
        if let Some(launcher) = &mut self.launcher {
            launcher.show(&mut ui, self.session.is_some(), &mut actions);
        } else {
            self.advance(wall_time);
            self.show_run(&mut ui, &mut stage, &mut actions);
        }
        actions.extend(self.saver.news().map(Action::Tell));
        self.has_acted = !actions.is_empty();
        actions.into_iter().for_each(|action| self.carry_out(action));
        self.notice.show(context, wall_time);
        stage
    }

    fn advance(&mut self, wall_time: Duration) {
        let Some(session) = &mut self.session else { return };
        if session.files_have_changed() && session.rerun() {
            self.notice.tell("A file was saved, so it has been run again.");
        }
        // A cursor that is ahead of a run which is catching up waits for it.
        if self.playback.time <= session.recording().summary().end {
            self.playback.pass(wall_time);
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
        if session.is_following() && self.playback.is_playing && !session.is_whole() {
            self.playback.time = summary.end;
        } else if self.playback.time >= summary.end && session.is_whole() {
            (self.playback.time, self.playback.is_playing) = (summary.end, false);
        }
        self.echo.take_if(|echo| echo.print(session).is_err());
    }

    fn show_run(&mut self, ui: &mut Ui, stage: &mut Stage, actions: &mut Vec<Action>) {
        let Some(session) = &self.session else { return };
        let recording = session.recording();
        let time = self.playback.time.min(recording.summary().end);
        let story = Story::at(recording, time);
        let ghost = session.ghost_at(time, self.panels.aligns_turns.then_some(story.turn));
        let (is_simulating, is_typing) =
            (!session.has_caught_up(self.playback.time), ui.ctx().text_edit_focused());
        let scene =
            Scene { is_simulating, is_typing, session, recording, time, story: &story, ghost };
        self.panels.show(ui, &scene, &mut self.playback, stage, actions);
    }

    fn carry_out(&mut self, action: Action) {
        let (playback, notice) = (&mut self.playback, &mut self.notice);
        match (action, &mut self.session) {
            (Action::Tell(text), _) => notice.tell(text),
            (Action::Browse(is_shown), _) => self.launcher = is_shown.then(Launcher::new),
            (Action::Open { path, by_hand }, _) => {
                if let Err(why) = self.open(&path, by_hand) {
                    self.notice.tell(why);
                }
            }
            (_, None) => {}
            (Action::Seek(time), Some(session)) => {
                // A run that is still being simulated will get there.
                let end = session.recording().summary().end;
                playback.time = if session.is_by_hand { time.min(end) } else { time }
            }
            (Action::Act(input), Some(session)) if session.is_by_hand => {
                match session.act(playback.time, input) {
                    Ok(()) => playback.is_playing = true,
                    Err(why) => notice.refuse(&why),
                }
            }
            (Action::Act(_), Some(session)) => notice.tell(who_else_plays(session)),
            (Action::PlayByHand(is_by_hand), Some(session)) => {
                if session.restart(is_by_hand) {
                    playback.restart();
                }
            }
            (Action::Rerun { changes, seed }, Some(session)) => {
                (session.changes, session.seed) = (Vec::new(), seed);
                changes.into_iter().for_each(|change| session.change(change));
                if session.rerun() {
                    playback.restart();
                }
            }
            (Action::Inject(change), Some(session)) => match session.inject(change) {
                Ok(()) => playback.is_playing = true,
                Err(why) => notice.tell(why),
            },
            (Action::DropGhost, Some(session)) => session.ghost = None,
            (Action::Save(what), Some(session)) => notice.tell(self.saver.save(what, session)),
        }
    }

    fn open(&mut self, path: &Path, by_hand: bool) -> Result<(), String> {
        let opened = Opened::read(path, &[], None).map_err(|error| error.to_string())?;
        let mut session = Session::new(path, &[], opened, by_hand)?;
        session.generation = self.session.as_ref().map_or(0, |last| last.generation + 1);
        self.playback.speed = usual_speed(&session);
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

fn usual_speed(session: &Session) -> f64 {
    if GantryReplay::of(session.recording()).is_some() { GANTRY_SPEED } else { 1.0 }
}
