//! The locals and the globals. What has changed since the last stop comes first.

use std::collections::BTreeSet;

use bevy_egui::egui::{
    self, Align2, CollapsingHeader, FontId, Rect, Response, RichText, ScrollArea, Sense, TextEdit,
    Ui, vec2,
};

use crate::viewer::{
    debugger::{Debugger, PartView, Request, Variable},
    scene::Action,
    theme,
};

const ROW: f32 = 14.0;
/// The width of a digit in the grid's font.
const DIGIT: f32 = 6.7;

#[derive(Default)]
pub(super) struct Variables {
    search: String,
    /// The grids whose first index runs down, as in a printed table, and not across, as on the board.
    as_tables: BTreeSet<String>,
}

impl Variables {
    pub(super) fn show(&mut self, ui: &mut Ui, debugger: &Debugger, actions: &mut Vec<Action>) {
        let Some(view) = &debugger.view else { return };
        let hint = if view.is_exact {
            "Find a variable. Click a value for its last write"
        } else {
            "Find a global"
        };
        ui.add(TextEdit::singleline(&mut self.search).hint_text(hint).desired_width(f32::INFINITY));
        let wanted = self.search.trim().to_lowercase();
        let locals = debugger
            .chosen_call()
            .map(|call| (format!("Locals of {}", call.function), &call.locals, false));
        ScrollArea::both().id_salt("variables").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = ROW;
            for (title, variables, is_global) in
                locals.into_iter().chain([("Globals".to_owned(), &view.globals, true)])
            {
                let mut listed: Vec<_> = variables
                    .iter()
                    .filter(|variable| variable.name.to_lowercase().contains(&wanted))
                    .collect();
                // A board is what a game's program is about, so grids come early. Constants come last.
                listed.sort_by_key(|variable| {
                    (
                        !variable.has_changed(),
                        variable.is_constant(),
                        is_global && variable.grid().is_none(),
                    )
                });
                if listed.is_empty() && is_global && !wanted.is_empty() {
                    ui.label(theme::faint("No global has that name.").small());
                } else if !listed.is_empty() {
                    ui.label(theme::faint(title).small());
                }
                for (index, variable) in listed.iter().enumerate() {
                    let mut respond =
                        |response, part: &PartView| respond(response, part, is_global, actions);
                    ui.push_id((is_global, &variable.name), |ui| {
                        self.variable(ui, variable, index == 0, &mut respond)
                    });
                }
                ui.add_space(4.0);
            }
        });
    }

    fn variable(
        &mut self,
        ui: &mut Ui,
        variable: &Variable,
        is_first: bool,
        respond: &mut impl FnMut(Response, &PartView),
    ) {
        if let Some(part) = variable.scalar() {
            return respond(row(ui, part), part);
        }
        let size = match variable.grid() {
            Some([first, second]) => format!("[{first}][{second}]"),
            None => format!(": {} values", variable.parts.len()),
        };
        let colour = if variable.has_changed() { theme::WARNING } else { theme::TEXT };
        let title = RichText::new(format!("{}{size}", variable.name)).monospace().color(colour);
        let header =
            CollapsingHeader::new(title).id_salt("parts").default_open(variable.parts.len() <= 4);
        let header = header.open((is_first && !self.search.is_empty()).then_some(true));
        header.show_unindented(ui, |ui| match variable.grid() {
            Some(lengths) => self.grid(ui, variable, lengths, respond),
            None => variable.parts.iter().for_each(|part| respond(row(ui, part), part)),
        });
    }

    fn grid(
        &mut self,
        ui: &mut Ui,
        variable: &Variable,
        [first, second]: [usize; 2],
        respond: &mut impl FnMut(Response, &PartView),
    ) {
        let (name, is_table) = (&variable.name, self.as_tables.contains(&variable.name));
        let order =
            if is_table { "[row][column], row 0 at the top" } else { "[x][y], as on the board" };
        let switch = ui.add(egui::Button::new(RichText::new(order).small()).small());
        if switch.on_hover_text("Swap the two indices").clicked() && !self.as_tables.remove(name) {
            self.as_tables.insert(name.clone());
        }
        let [columns, rows] = if is_table { [second, first] } else { [first, second] };
        let digits =
            variable.parts.iter().map(|part| part.value.chars().count()).fold(2, usize::max);
        let cell = vec2(DIGIT * digits as f32 + 5.0, ROW);
        let size = vec2(22.0 + cell.x * columns as f32, cell.y * (rows + 1) as f32);
        let corner = ui.allocate_exact_size(size, Sense::hover()).0.min + vec2(22.0, ROW);
        let place =
            |column: f32, row: f32| Rect::from_min_size(corner + cell * vec2(column, row), cell);
        let write = |ui: &Ui, area: Rect, text: &str, colour| {
            ui.painter().text(
                area.right_center() - vec2(2.0, 0.0),
                Align2::RIGHT_CENTER,
                text,
                FontId::monospace(11.0),
                colour,
            );
        };
        let row_of = |index: usize| if is_table { index } else { rows - 1 - index } as f32;
        for column in 0..columns {
            write(ui, place(column as f32, -1.0), &column.to_string(), theme::LINK);
        }
        for row in 0..rows {
            write(ui, place(-1.0, row_of(row)), &row.to_string(), theme::LINK);
        }
        for (index, part) in variable.parts.iter().enumerate() {
            let [column, row] = if is_table {
                [index % second, index / second]
            } else {
                [index / second, index % second]
            };
            let area = place(column as f32, row_of(row));
            if !ui.is_rect_visible(area) {
                continue;
            }
            let response = ui.interact(area, ui.id().with(index), Sense::CLICK);
            let fill = if response.hovered() { theme::RULE } else { ui.visuals().panel_fill };
            let edge = if part.was.is_some() { theme::WARNING } else { fill };
            ui.painter().rect(area.shrink(0.5), 0, fill, (1.0, edge), egui::StrokeKind::Inside);
            write(
                ui,
                area,
                &part.value,
                if part.value == "0" { theme::FAINT.gamma_multiply(0.6) } else { theme::TEXT },
            );
            respond(response, part);
        }
    }
}

fn row(ui: &mut Ui, part: &PartView) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    if ui.is_rect_visible(area) {
        if response.hovered() {
            ui.painter().rect_filled(area, 2, theme::RULE);
        }
        let (text, colour) = match &part.was {
            Some(was) => {
                (format!("{} = {}  (last stop: {was})", part.name, part.value), theme::WARNING)
            }
            None => (format!("{} = {}", part.name, part.value), theme::TEXT),
        };
        ui.painter().text(
            area.left_center() + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            FontId::monospace(11.5),
            colour,
        );
    }
    response
}

fn respond(response: Response, part: &PartView, is_global: bool, actions: &mut Vec<Action>) {
    let can_plot = is_global && !part.value.starts_with('"');
    let response = response.on_hover_ui(|ui| {
        ui.monospace(format!("{} = {}", part.name, part.value));
        let hints = [
            (part.variable.is_some(), "Click to go to its last write."),
            (can_plot, "Right click to plot it."),
        ];
        for (_, hint) in hints.into_iter().filter(|(applies, _)| *applies) {
            ui.label(theme::faint(hint));
        }
    });
    if let Some(variable) = part.variable.clone().filter(|_| response.clicked()) {
        actions.push(Action::Debug(Request::LastWrite(part.name.clone(), variable)));
    } else if can_plot && response.secondary_clicked() {
        actions.push(Action::Plot(part.name.clone()));
    }
}
