//! The list of keys and of what the mouse does.

use bevy_egui::egui::{Context, Grid, Modal, RichText, Ui};

use crate::viewer::theme;

type Section = (&'static str, &'static [(&'static str, &'static str)]);

const LEFT: [Section; 2] = [
    (
        "Time",
        &[
            ("Space", "play or pause"),
            (", and .", "a small step back, and on"),
            ("[ and ]", "slower, and faster"),
            ("Home, End", "the start, the end"),
            ("Page Up, Down", "the last turn, the next"),
            ("E, W", "the next error, the next warning"),
            ("T", "type a time"),
            ("L", "loop this turn, or stop looping"),
            ("Shift and drag", "loop a part of the timeline"),
            ("/", "search the events"),
        ],
    ),
    (
        "Playing",
        &[
            ("Enter", "the gantry's button, the console's SET"),
            ("arrows, Backspace", "the joystick, RESET"),
            ("click, right click", "put a stone on a cell, take it away"),
        ],
    ),
];

const RIGHT: [Section; 2] = [
    (
        "ROBOTC",
        &[
            ("D", "show the code, or the plots"),
            ("N", "the next line, stepping over calls"),
            ("S", "step into a call"),
            ("O", "step out to the caller"),
            ("C", "continue to a breakpoint"),
            ("B, or click a number", "set a breakpoint, or remove it"),
            ("F", "find text in the source"),
            ("click a value", "go to its last write"),
            ("right click a global", "plot it"),
            ("Shift with N S O C E W", "the same, backwards"),
        ],
    ),
    (
        "The machine and the plots",
        &[("wheel", "zoom"), ("drag", "pan"), ("0", "show the whole machine")],
    ),
];

/// Returns whether the list stays open.
pub(super) fn show(context: &Context) -> bool {
    let modal = Modal::new("help".into()).show(context, |ui| {
        ui.horizontal_top(|ui| {
            column(ui, &LEFT);
            ui.add_space(24.0);
            column(ui, &RIGHT);
        });
        ui.add_space(6.0);
        ui.label(theme::faint("Escape closes this list."));
    });
    !modal.should_close()
}

fn column(ui: &mut Ui, sections: &[Section]) {
    Grid::new(sections[0].0).spacing([16.0, 4.0]).show(ui, |ui| {
        for (title, rows) in sections {
            ui.label(RichText::new(*title).size(16.0));
            ui.end_row();
            for (keys, effect) in *rows {
                ui.label(RichText::new(*keys).color(theme::WARNING));
                ui.label(*effect);
                ui.end_row();
            }
        }
    });
}
