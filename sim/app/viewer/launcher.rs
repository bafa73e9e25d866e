//! The start screen, which lists the built-in scenarios.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Label, RichText, ScrollArea, Ui};

use super::{scene::Action, theme};
use crate::built_in;

const WELCOME: &str = "Choose a scenario to watch, or play a machine yourself. \
    Your own opens with: boardbench view FILE";

/// Each rig's folder, title, description, and invitation to play.
const RIGS: [[&str; 4]; 2] = [
    [
        "gantry",
        "The gomoku gantry",
        "A LEGO NXT robot that scans the board for your stone, and drops its own.",
        "Play the robot",
    ],
    [
        "console",
        "The Othello console",
        "A red and green LED matrix and a joystick, modelled at the pins.",
        "Play Othello",
    ],
];

pub(super) struct Launcher {
    /// Each scenario's path and description.
    scenarios: Vec<(PathBuf, String)>,
}

impl Launcher {
    pub(super) fn new() -> Self {
        let describe = |path: PathBuf| {
            let about = built_in::load(&path, []).ok()?.about().to_owned();
            Some((path, about))
        };
        Self { scenarios: built_in::paths().into_iter().filter_map(describe).collect() }
    }

    pub(super) fn show(&self, ui: &mut Ui, can_go_back: bool, actions: &mut Vec<Action>) {
        egui::CentralPanel::default().frame(theme::panel().inner_margin(20)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("boardbench").size(26.0));
                ui.label(theme::faint(WELCOME));
                if can_go_back && ui.button("Back to the run").clicked() {
                    actions.push(Action::Browse(false));
                }
            });
            ui.add_space(12.0);
            let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 28.0);
            ui.columns(RIGS.len(), |columns| {
                for ui in columns.iter_mut() {
                    ui.spacing_mut().item_spacing.x = spacing;
                }
                for (ui, rig) in columns.iter_mut().zip(RIGS) {
                    self.column(ui, rig, actions);
                }
            });
        });
    }

    fn column(
        &self,
        ui: &mut Ui,
        [rig, title, about, invitation]: [&str; 4],
        actions: &mut Vec<Action>,
    ) {
        let folder = Path::new(built_in::ROOT).join(rig);
        ui.horizontal(|ui| {
            ui.heading(title);
            if ui.add(theme::primary(invitation)).clicked() {
                actions.push(Action::Open {
                    path: folder.join("whole-game.toml"),
                    is_interactive: true,
                });
            }
        });
        ui.label(theme::faint(about));
        ui.separator();
        ScrollArea::vertical().id_salt(rig).auto_shrink(false).show(ui, |ui| {
            for (path, about) in self.scenarios.iter().filter(|(path, _)| path.starts_with(&folder))
            {
                ui.horizontal(|ui| {
                    let name = path.strip_prefix(&folder).unwrap_or(path).with_extension("");
                    let name =
                        egui::Button::new((name.to_string_lossy().as_ref(), egui::Atom::grow()));
                    if ui.add_sized([190.0, 22.0], name.truncate()).clicked() {
                        actions.push(Action::Open { path: path.clone(), is_interactive: false });
                    }
                    ui.add(Label::new(theme::faint(about)).wrap());
                });
            }
        });
    }
}
