//! One frame of the window: the panels, and then what they asked for.

use std::time::Duration;

use bevy_egui::egui::{self, Context, LayerId, Panel, RichText, Ui, UiBuilder};
use boardbench_hal::Instant;
use boardbench_harness::{EventKind, recording::Recording};

use super::{
    bar,
    console::ConsolePanels,
    faults::FaultMenu,
    gantry::GantryPanels,
    launcher::Launcher,
    playback::Playback,
    saving::Saver,
    scene::{Action, Scene},
    session::Session,
    side::Side,
    stage::Stage,
    theme, timeline,
};
use crate::{
    draw::story::Story,
    output::Destination,
    print,
    view::{self, Args, Opened},
};

/// The wall time that a frame may spend on simulating.
const BUDGET: Duration = Duration::from_millis(25);
const NOTICE_TIME: Duration = Duration::from_secs(7);
/// A robot takes its time, and is more fun to watch a little faster.
const GANTRY_SPEED: f64 = 4.0;

pub(super) struct Viewer {
    session: Option<Session>,
    /// While the built-in scenarios are on offer.
    launcher: Option<Launcher>,
    playback: Playback,
    aligns_turns: bool,
    /// Whether the last frame changed something that the next must show.
    has_acted: bool,
    faults: FaultMenu,
    side: Side,
    gantry: GantryPanels,
    console: ConsolePanels,
    saver: Saver,
    notice: Option<(String, Duration)>,
    /// With `--events`: the run, and how many of its events have been printed.
    printed: Option<(u64, usize)>,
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
            if session.ghost.as_ref().is_some_and(|ghost| {
                ghost.gantry().is_some() != session.recording().gantry().is_some()
            }) {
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
            aligns_turns: false,
            has_acted: false,
            faults: FaultMenu::default(),
            side: Side::default(),
            gantry: GantryPanels::default(),
            console: ConsolePanels::default(),
            saver: Saver::default(),
            notice: None,
            printed: args.events.then_some((0, 0)),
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
            self.panels(&mut ui, &mut stage, &mut actions);
        }
        actions.extend(self.saver.news().map(Action::Tell));
        self.has_acted = !actions.is_empty();
        actions.into_iter().for_each(|action| self.carry_out(action));
        self.show_notice(context, wall_time);
        stage
    }

    fn advance(&mut self, wall_time: Duration) {
        let Some(session) = &mut self.session else { return };
        if session.files_have_changed() && session.rerun() {
            self.notice =
                Some(("A file was saved, so it has been run again.".to_owned(), NOTICE_TIME));
        }
        // A cursor that is ahead of a run which is catching up waits for it.
        if self.playback.time <= session.recording().summary().end {
            self.playback.pass(wall_time);
        }
        #[expect(clippy::disallowed_methods, reason = "it paces the window, and feeds no result")]
        let started = std::time::Instant::now();
        loop {
            if let Err(why) = session.simulate(self.playback.time) {
                self.notice = Some((format!("That cannot be done: {why}."), NOTICE_TIME));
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
        self.print_events();
    }

    fn print_events(&mut self) {
        let Some((session, printed)) = self.session.as_ref().zip(self.printed.as_mut()) else {
            return;
        };
        let (events, summary) = (session.recording().events(), session.recording().summary());
        let first = if printed.0 == session.generation { printed.1.min(events.len()) } else { 0 };
        *printed = (session.generation, events.len());
        let print = |out: &mut dyn std::io::Write| {
            events[first..].iter().try_for_each(|event| writeln!(out, "{event}"))?;
            if summary.is_over && first < events.len() {
                writeln!(out, "digest {}", summary.digest)
            } else {
                Ok(())
            }
        };
        if print::to_stdout(print).is_err() {
            self.printed = None;
        }
    }

    fn panels(&mut self, ui: &mut Ui, stage: &mut Stage, actions: &mut Vec<Action>) {
        let Some(session) = &self.session else { return };
        let recording = session.recording();
        let time = self.playback.time.min(recording.summary().end);
        let story = Story::at(recording, time);
        let ghost = session.ghost.as_ref().map(|ghost| {
            let aligned = same_point_of_turn(recording, ghost, story.turn, time)
                .filter(|_| self.aligns_turns);
            (ghost, aligned.unwrap_or(time).min(ghost.summary().end))
        });
        let (is_simulating, is_typing) =
            (!session.has_caught_up(self.playback.time), ui.ctx().text_edit_focused());
        let scene =
            Scene { is_simulating, is_typing, session, recording, time, story: &story, ghost };

        Panel::top("bar").frame(theme::panel()).show(ui, |ui| {
            bar::show(ui, &scene, &mut self.faults, &mut self.aligns_turns, actions)
        });
        if let Some(error) = &session.error {
            Panel::top("error").frame(theme::panel().fill(egui::Color32::from_rgb(0x4a, 0x1c, 0x20))).show(ui, |ui| {
                ui.label("This cannot be run, so the last good run is still shown. Correct the file or the change:");
                ui.label(RichText::new(Vec::from_iter(error.lines().take(8)).join("\n")).monospace());
            });
        }
        Panel::bottom("timeline")
            .frame(theme::panel())
            .show(ui, |ui| timeline::show(ui, &scene, &mut self.playback, actions));
        Panel::right("side")
            .frame(theme::panel())
            .resizable(false)
            .exact_size(310.0)
            .show(ui, |ui| self.side.show(ui, &scene, actions));
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.gantry.show(ui, &scene, stage, actions);
            self.console.show(ui, &scene, stage, actions);
        });
    }

    fn carry_out(&mut self, action: Action) {
        let playback = &mut self.playback;
        let mut tell = |text: String| self.notice = Some((text, NOTICE_TIME));
        match (action, &mut self.session) {
            (Action::Tell(text), _) => tell(text),
            (Action::Browse(is_shown), _) => self.launcher = is_shown.then(Launcher::new),
            (Action::Open { path, by_hand }, _) => {
                match Opened::read(&path, &[], None)
                    .and_then(|opened| Session::new(&path, &[], opened, by_hand))
                {
                    Ok(mut session) => {
                        session.generation =
                            self.session.as_ref().map_or(0, |last| last.generation + 1);
                        *playback = Playback {
                            time: Instant::START,
                            speed: usual_speed(&session),
                            is_playing: true,
                        };
                        (self.session, self.launcher) = (Some(session), None);
                    }
                    Err(error) => tell(theme::plain(&error)),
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
                    Err(why) => tell(format!("That cannot be done: {why}.")),
                }
            }
            (Action::Act(_), Some(session)) if session.scenario.is_some() => {
                tell("A simulated human is playing. Choose \"Play it yourself\" to take their place.".to_owned());
            }
            (Action::Act(_), Some(session)) if session.is_following() => {
                tell(
                    "The scenario's human is playing. With --no-referee, you would be.".to_owned(),
                );
            }
            (Action::Act(_), _) => {
                tell("This is a recording. Open its scenario to play.".to_owned())
            }
            (Action::PlayByHand(is_by_hand), Some(session)) => {
                if session.restart(is_by_hand) {
                    (playback.time, playback.is_playing) = (Instant::START, true);
                }
            }
            (Action::Rerun { changes, seed }, Some(session)) => {
                (session.changes, session.seed) = (Vec::new(), seed);
                changes.into_iter().for_each(|change| session.change(change));
                if session.rerun() {
                    (playback.time, playback.is_playing) = (Instant::START, true);
                }
            }
            (Action::Inject(change), Some(session)) => match session.inject(change) {
                Ok(()) => playback.is_playing = true,
                Err(why) => tell(why),
            },
            (Action::DropGhost, Some(session)) => session.ghost = None,
            (Action::Save(what), Some(session)) => tell(self.saver.save(what, session)),
        }
    }

    fn show_notice(&mut self, context: &Context, wall_time: Duration) {
        self.notice.take_if(|(_, left)| left.is_zero());
        let Some((text, left)) = &mut self.notice else { return };
        *left = left.saturating_sub(wall_time.min(NOTICE_TIME / 10));
        let area = egui::Area::new("notice".into())
            .anchor(egui::Align2::CENTER_BOTTOM, [0.0, -96.0])
            .interactable(false);
        area.show(context, |ui| {
            let frame =
                egui::Frame::popup(ui.style()).stroke((1.0, theme::ACCENT)).inner_margin(10);
            frame.show(ui, |ui| {
                ui.set_max_width(700.0);
                ui.label(&*text)
            });
        });
    }
}

fn usual_speed(session: &Session) -> f64 {
    if session.recording().gantry().is_some() { GANTRY_SPEED } else { 1.0 }
}

/// As long after the ghost began this turn as `time` is after the run did.
fn same_point_of_turn(
    run: &Recording,
    ghost: &Recording,
    turn: u32,
    time: Instant,
) -> Option<Instant> {
    let began = |recording: &Recording| {
        recording
            .events()
            .iter()
            .find(|event| event.kind == EventKind::TurnBegan { turn })
            .map(|event| event.time)
    };
    Some(began(ghost)? + (time - began(run)?))
}
