//! The start screen: some places to start, the user's own files, and the built-in scenarios.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy_egui::egui::{self, Key, Label, RichText, ScrollArea, TextEdit, Ui};
use boardbench_core::Recording;
use walkdir::WalkDir;

use super::{scene::Action, theme};
use crate::built_in;

/// Each start's label, its built-in scenario, and whether the user plays.
const STARTS: [(&str, &str, bool); 4] = [
    ("Watch the robot play a game", "gantry/whole-game.toml", false),
    ("Play the robot", "gantry/whole-game.toml", true),
    ("Find a bug in a ROBOTC program", "gantry/robotc/off-by-one.toml", false),
    ("Play Othello", "console/whole-game.toml", true),
];
/// The working folder may be a home folder, so the search of it is bounded.
const DEPTH_MAX: usize = 4;
const ENTRIES_MAX: usize = 20_000;
const SCENARIO_BYTES_MAX: u64 = 1 << 20;

struct Entry {
    path: PathBuf,
    name: String,
    about: String,
}

pub(super) struct Launcher {
    /// Each list's title, and its files.
    lists: [(&'static str, Vec<Entry>); 3],
    search: String,
}

impl Launcher {
    pub(super) fn new() -> Self {
        let of_rig = |rig| {
            let folder = Path::new(built_in::ROOT).join(rig);
            let entries = built_in::paths().into_iter().filter_map(|path| {
                let name =
                    path.strip_prefix(&folder).ok()?.with_extension("").display().to_string();
                Some(Entry { name, about: about(built_in::read(&path)?)?, path })
            });
            entries.collect()
        };
        let lists = [
            ("Your files, in this folder", own_files(Path::new("."))),
            ("Built in: the gomoku gantry, a LEGO NXT robot", of_rig("gantry")),
            ("Built in: the Othello console, an LED matrix and a joystick", of_rig("console")),
        ];
        Self { lists, search: String::new() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, can_go_back: bool, actions: &mut Vec<Action>) {
        egui::CentralPanel::default().frame(theme::panel().inner_margin(20)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("boardbench").size(26.0));
                if can_go_back
                    && (ui.button("Back to the run").clicked()
                        || ui.input(|input| input.key_pressed(Key::Escape)))
                {
                    actions.push(Action::Browse(false));
                }
            });
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                ui.label("Start here:");
                for (label, path, is_interactive) in STARTS {
                    if ui.add(theme::primary(label)).clicked() {
                        actions.push(Action::Open {
                            path: Path::new(built_in::ROOT).join(path),
                            is_interactive,
                        });
                    }
                }
            });
            ui.add_space(8.0);
            let hint = "Search, or type a file's path. Enter opens the first";
            let field =
                ui.add(TextEdit::singleline(&mut self.search).hint_text(hint).desired_width(520.0));
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            field.request_focus();
            ui.separator();
            let typed =
                Some(PathBuf::from(self.search.trim())).filter(|path| is_entered && path.is_file());
            let path = ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.lists(ui, is_entered))
                .inner;
            if let Some(path) = typed.or(path) {
                actions.push(Action::Open { path, is_interactive: false });
            }
        });
    }

    /// Returns the file that was clicked or, after Enter, the first that is listed.
    fn lists(&self, ui: &mut Ui, is_entered: bool) -> Option<PathBuf> {
        let (search, mut chosen) = (self.search.to_lowercase(), None);
        for (title, entries) in &self.lists {
            ui.add_space(6.0);
            ui.heading(*title);
            let mut matching = entries
                .iter()
                .filter(|entry| {
                    let text = format!("{} {}", entry.path.display(), entry.about).to_lowercase();
                    search.split_whitespace().all(|word| text.contains(word))
                })
                .peekable();
            if matching.peek().is_none() {
                ui.label(theme::faint(match entries.is_empty() {
                    true => "There is no scenario or recording here. The command boardbench init starts a project.",
                    false => "Nothing matches.",
                }));
            }
            for entry in matching {
                ui.horizontal(|ui| {
                    let name = egui::Button::new((entry.name.as_str(), egui::Atom::grow()));
                    if ui.add_sized([280.0, 22.0], name.truncate()).clicked() || is_entered {
                        chosen.get_or_insert_with(|| entry.path.clone());
                    }
                    ui.add(Label::new(theme::faint(&entry.about)).wrap());
                });
            }
        }
        chosen
    }
}

/// Lists the scenarios and recordings in a folder. Nothing is compiled or run to tell them.
fn own_files(folder: &Path) -> Vec<Entry> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0
            && (name.starts_with(['.', '_']) || name == "target" || name == "node_modules")
    };
    let walk = WalkDir::new(folder).max_depth(DEPTH_MAX).sort_by_file_name().into_iter();
    let files = walk.filter_entry(|entry| !is_skipped(entry)).take(ENTRIES_MAX).flatten();
    let entries = files.filter(|entry| entry.path().is_file()).filter_map(|entry| {
        let about = match entry.path().extension()?.to_ascii_lowercase().to_str()? {
            Recording::EXTENSION => "A recording".to_owned(),
            "toml" if entry.metadata().ok()?.len() <= SCENARIO_BYTES_MAX => {
                about(&fs::read(entry.path()).ok()?)?
            }
            _ => return None,
        };
        let path = entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned();
        Some(Entry { name: path.display().to_string(), path, about })
    });
    entries.collect()
}

/// Returns a scenario's description, or `None` for another kind of TOML file.
fn about(bytes: &[u8]) -> Option<String> {
    let Ok(table) = boardbench_config::decode(bytes).parse::<toml_edit::DocumentMut>() else {
        return Some("This file has a mistake. Open it to see where".to_owned());
    };
    let about = table.get("about").and_then(|about| about.as_str()).unwrap_or_default();
    (table.contains_key("rig") || table.contains_key("extends")).then(|| about.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_lists_scenarios_and_recordings_and_no_other_files() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("a.toml", "\u{feff}rig = 'gantry'\r\nabout = 'Mine'"),
            ("b.bbrec", ""),
            ("_base.toml", "rig = 'gantry'"),
            ("Cargo.toml", "[package]"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let listed: Vec<_> =
            own_files(folder.path()).into_iter().map(|entry| entry.about).collect();
        assert_eq!(listed, ["Mine", "A recording"]);
    }

    #[test]
    fn every_start_and_every_built_in_scenario_is_there() {
        let paths: Vec<_> = Launcher::new()
            .lists
            .into_iter()
            .skip(1)
            .flat_map(|(_, entries)| entries)
            .map(|entry| entry.path)
            .collect();
        assert_eq!(paths.len(), built_in::paths().len());
        assert!(
            STARTS.iter().all(|(_, path, _)| paths.contains(&Path::new(built_in::ROOT).join(path)))
        );
    }
}
