//! The panel at the side, and its tabs.

use bevy_egui::egui::{ScrollArea, Ui};
use boardbench_gantry::GantryReplay;

use super::{expectations, log::EventLog, metrics, program, settings::Editor};
use crate::viewer::scene::{Action, Scene};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Run,
    Metrics,
    Settings,
    Program,
}

#[derive(Default)]
pub(super) struct Side {
    tab: Tab,
    log: EventLog,
    editor: Editor,
    globals_filter: String,
}

impl Side {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &Scene<'_>, actions: &mut Vec<Action>) {
        let has_program =
            GantryReplay::of(scene.recording).is_some_and(|gantry| gantry.has_program());
        if self.tab == Tab::Program && !has_program {
            self.tab = Tab::Run;
        }
        ui.horizontal(|ui| {
            let tabs = [
                (Tab::Run, "Run"),
                (Tab::Metrics, "Metrics"),
                (Tab::Settings, "Settings"),
                (Tab::Program, "ROBOTC"),
            ];
            for (tab, name) in
                tabs.into_iter().filter(|&(tab, _)| tab != Tab::Program || has_program)
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        match self.tab {
            Tab::Run => {
                let area = ui.available_height() * 0.55;
                ScrollArea::vertical()
                    .id_salt("checks")
                    .max_height(area)
                    .auto_shrink([false, true])
                    .show(ui, |ui| expectations::show(ui, scene));
                ui.separator();
                self.log.show(ui, scene, actions);
            }
            Tab::Metrics => metrics::show(ui, scene),
            Tab::Settings => self.editor.show(ui, scene, actions),
            Tab::Program => program::show(ui, scene, &mut self.globals_filter),
        }
    }
}
