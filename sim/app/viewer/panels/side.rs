//! The panel at the side, and its tabs.

use bevy_egui::egui::{Frame, Key, Margin, Panel, RichText, ScrollArea, Ui};

use super::{
    causes, expectations, ghost, log::EventLog, metrics, settings::Editor, widgets::panel_id,
};
use crate::viewer::{
    scene::{Action, Scene},
    theme,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Run,
    Metrics,
    Settings,
    Ghost,
}

#[derive(Default)]
pub(super) struct Side {
    tab: Tab,
    log: EventLog,
    editor: Editor,
}

impl Side {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        aligns_turns: &mut bool,
        actions: &mut Vec<Action>,
    ) {
        ui.take_available_space();
        let starts_search = scene.consume_key(ui, Key::Slash);
        if starts_search || self.tab == Tab::Ghost && scene.ghost.is_none() {
            self.tab = Tab::Run;
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (tab, name) in
                [(Tab::Run, "Run"), (Tab::Metrics, "Metrics"), (Tab::Settings, "Settings")]
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
            if scene.ghost.is_some() {
                let colour = if self.tab == Tab::Ghost { theme::TEXT } else { theme::GHOST };
                ui.selectable_value(
                    &mut self.tab,
                    Tab::Ghost,
                    RichText::new("Ghost").color(colour),
                );
            }
        });
        ui.separator();
        match self.tab {
            Tab::Run => {
                let (height, margin) = (ui.available_height(), Margin { top: 6, ..Margin::ZERO });
                let events = Panel::bottom(panel_id(ui, "events"))
                    .frame(Frame::new().inner_margin(margin))
                    .resizable(true);
                events
                    .default_size(height * 0.47)
                    .size_range(80.0..=(height - 60.0).max(80.0))
                    .show(ui, |ui| self.log.show(ui, scene, starts_search, actions));
                ScrollArea::vertical().id_salt("checks").auto_shrink(false).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    expectations::verdict(ui, scene);
                    causes::show(ui, scene, actions);
                    expectations::show(ui, scene);
                });
            }
            Tab::Metrics => metrics::show(ui, scene),
            Tab::Settings => self.editor.show(ui, scene, actions),
            Tab::Ghost => ghost::show(ui, scene, aligns_turns, actions),
        }
    }
}
