//! The timeline: its buttons, its keys, and the track that is scrubbed.

mod landmarks;
mod track;

use std::time::Duration;

use bevy_egui::egui::{Align, Button, Key, Layout, RichText, Slider, TextEdit, Ui, vec2};
use boardbench_console::ConsoleReplay;
use boardbench_draw::replay_state::instant_at;
use boardbench_hal::Instant;
use boardbench_robotc::debug::Direction::{Back, Forward};
use boardbench_units::Time;

use self::landmarks::{Landmark, landmarks};
use crate::{
    viewer::{
        playback::Playback,
        scene::{Action, Scene},
        theme,
    },
    viewing::SPEEDS,
};

const GANTRY_STEP: Duration = Duration::from_millis(20);
/// On the console, pin levels that last less than this are a transition between two rows.
const ROW_TIME_MIN: Duration = Duration::from_micros(12);
/// How far a step looks for the next row, in each direction.
const SEARCH_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(super) struct Timeline {
    /// The time that the user is typing.
    typed: Option<String>,
}

impl Timeline {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        playback: &mut Playback,
        actions: &mut Vec<Action>,
    ) {
        let landmarks = landmarks(scene);
        ui.spacing_mut().interact_size.y = 22.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut target = transport(ui, scene, playback, actions);
            looping(ui, scene, &landmarks[0], playback);
            speed(ui, scene, playback);
            for (key, direction) in [(Key::PageUp, Back), (Key::PageDown, Forward)] {
                target = target.or(landmarks[0]
                    .next(scene.time, direction)
                    .filter(|_| scene.consume_key(ui, key)));
            }
            for landmark in landmarks.iter().filter(|landmark| !landmark.times.is_empty()) {
                target = jumps(ui, scene, landmark).or(target);
            }
            let clock = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.clock(ui, scene, actions)
            });
            if let Some(time) = target.or(clock.inner) {
                playback.is_playing = false;
                actions.push(Action::Seek(time));
            }
        });
        track::show(ui, scene, &landmarks, playback, actions);
    }

    /// Shows the time, and returns one that was typed in its place.
    fn clock(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        actions: &mut Vec<Action>,
    ) -> Option<Instant> {
        if scene.is_simulating {
            ui.label(RichText::new("simulating…").color(theme::WARNING));
        } else {
            ui.label(theme::faint(format!("of {:.1} s", scene.recording.summary().end.seconds())));
        }
        let id = "typed time".into();
        let Some(typed) = &mut self.typed else {
            // A console's row and an opcode both take well under a millisecond.
            let is_fine = ConsoleReplay::of(scene.recording).is_some() || scene.is_debugging;
            let text = format!("{:.*} s", if is_fine { 5 } else { 3 }, scene.time.seconds());
            let button = ui.button(RichText::new(text).monospace().size(13.0));
            if button.on_hover_text("Type a time (T)").clicked() || scene.consume_key(ui, Key::T) {
                self.typed = Some(String::new());
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            return None;
        };
        let field = ui.add(
            TextEdit::singleline(typed).id(id).hint_text("12.5, or 2 min").desired_width(90.0),
        );
        let typed = self.typed.take_if(|_| !field.has_focus())?;
        if typed.trim().is_empty() || !ui.input(|input| input.key_pressed(Key::Enter)) {
            return None;
        }
        let time = typed_time(&typed);
        if time.is_none() {
            let message = format!("{typed:?} is not a time such as 12.5, 1:30 or 2 min.");
            actions.push(Action::Notify(message));
        }
        time
    }
}

/// Reads seconds, minutes and seconds with a colon, or a time with its unit.
fn typed_time(text: &str) -> Option<Instant> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let seconds = match text.split_once(':') {
        Some((minutes, seconds)) => 60.0 * number(minutes)? + number(seconds)?,
        None => number(text).or(text.trim().parse::<Time>().ok().map(|time| time.0))?,
    };
    (seconds >= 0.0).then(|| instant_at(seconds))
}

/// Shows the buttons that play and step, and returns where one has asked to go.
fn transport(
    ui: &mut Ui,
    scene: &Scene<'_>,
    playback: &mut Playback,
    actions: &mut Vec<Action>,
) -> Option<Instant> {
    let mut button = |label: &str, tip: &str, key| {
        scene.consume_key(ui, key)
            | ui.add(Button::new(label).min_size(vec2(28.0, 0.0))).on_hover_text(tip).clicked()
    };
    let start = button("⏮", "To the start (Home)", Key::Home).then_some(Instant::START);
    let back = button("- step", "A small step back (,)", Key::Comma).then(|| step(scene, false));
    if button(if playback.is_playing { "⏸" } else { "▶" }, "Play or pause (Space)", Key::Space)
    {
        if scene.time >= scene.recording.summary().end && scene.session.is_complete() {
            actions.push(Action::Seek(Instant::START));
        }
        playback.is_playing ^= true;
    }
    let on = button("+ step", "A small step on (.)", Key::Period).then(|| step(scene, true));
    let end = button("⏭", "To the end (End)", Key::End).then_some(Instant::NEVER);
    start.or(back).or(on).or(end)
}

fn looping(ui: &mut Ui, scene: &Scene<'_>, turns: &Landmark, playback: &mut Playback) {
    let button = ui.add(Button::new("Loop").selected(playback.looped.is_some()));
    let button =
        button.on_hover_text("Repeat this turn (L). To repeat any part, drag over it with Shift");
    if (button.clicked() || scene.consume_key(ui, Key::L)) && playback.looped.take().is_none() {
        let end = turns.next(scene.time, Forward).unwrap_or(scene.recording.summary().end);
        playback.looped = Some(scene.state.turn_began..end).filter(|span| !span.is_empty());
        playback.is_playing = true;
    }
}

fn speed(ui: &mut Ui, scene: &Scene<'_>, playback: &mut Playback) {
    ui.separator();
    ui.spacing_mut().slider_width = 80.0;
    let speed = Slider::new(&mut playback.speed, SPEEDS).logarithmic(true).suffix("×");
    ui.add(speed.custom_formatter(|speed, _| format!("{}", (speed * 1e3).round() / 1e3)))
        .on_hover_text("The speed: slower and faster are [ and ]");
    for (key, is_faster) in [(Key::OpenBracket, false), (Key::CloseBracket, true)] {
        if scene.consume_key(ui, key) {
            playback.shift_speed(is_faster);
        }
    }
}

/// Shows a landmark's name between its two buttons, and returns where one has asked to go.
fn jumps(ui: &mut Ui, scene: &Scene<'_>, landmark: &Landmark) -> Option<Instant> {
    let pressed = landmark.key.and_then(|key| scene.consume_directed(ui, key));
    let jump = |ui: &mut Ui, label, word, direction| {
        let next = landmark.next(scene.time, direction);
        let button = Button::new(label).small().min_size(vec2(16.0, 0.0));
        let button = ui
            .add_enabled(next.is_some(), button)
            .on_hover_text(format!("To the {word} {}", landmark.name));
        next.filter(|_| button.clicked() || pressed == Some(direction))
    };
    ui.separator();
    ui.spacing_mut().button_padding.x = 2.0;
    let back = jump(ui, "⏴", "last", Back);
    ui.label(RichText::new(landmark.name).color(landmark.colour));
    jump(ui, "⏵", "next", Forward).or(back)
}

/// Returns the time one step away. On the console, that is the middle of the next row or dot.
fn step(scene: &Scene<'_>, is_forward: bool) -> Instant {
    let plain = if is_forward {
        scene.time + GANTRY_STEP
    } else {
        Instant::START + (scene.time - (Instant::START + GANTRY_STEP))
    };
    let Some(console) = ConsoleReplay::of(scene.recording) else { return plain };
    let levels = console.changes(
        instant_at(scene.time.seconds() - SEARCH_SECONDS)
            ..instant_at(scene.time.seconds() + SEARCH_SECONDS),
    );
    let mut spans = levels
        .windows(2)
        .map(|pair| (pair[0].0, pair[1].0))
        .filter(|&(start, end)| end - start > ROW_TIME_MIN);
    let found = if is_forward {
        spans.find(|&(start, _)| start > scene.time)
    } else {
        spans.rfind(|&(_, end)| end <= scene.time)
    };
    found.map_or(plain, |(start, end)| start + (end - start) / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_typed_in_any_usual_way() {
        for text in ["90", " 90.0 ", "1:30", "90s", "1.5 min", "90000 ms"] {
            assert_eq!(typed_time(text), Some(instant_at(90.0)), "{text}");
        }
        for text in ["soon", "-1", "1:", "NaN", "3 V"] {
            assert_eq!(typed_time(text), None, "{text}");
        }
    }
}
