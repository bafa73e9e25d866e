//! The source, with each task's line and the breakpoints.

use bevy_egui::egui::{
    self, Align2, Color32, ComboBox, FontId, Key, Rect, ScrollArea, Sense, Shape, Stroke, TextEdit,
    TextFormat, Ui, pos2, text::LayoutJob, vec2,
};
use boardbench_config::{Piece, c_pieces};
use boardbench_robotc::debug::{Listing, Place, SourceFile};

use crate::viewer::{debugger::Debugger, scene::Scene, theme};

const ROW: f32 = 15.0;
const GUTTER: f32 = 60.0;
const COMMENT: Color32 = Color32::from_rgb(0x80, 0x8a, 0x99);
const QUOTED: Color32 = Color32::from_rgb(0x9c, 0xcc, 0xff);

#[derive(Default)]
pub(super) struct Source {
    file: usize,
    /// The coloured lines of that file, and the run and the file that they were made for.
    lines: Vec<LayoutJob>,
    coloured: Option<(u64, usize)>,
    /// The line that was last followed. The view moves only when that changes, so that the user can
    /// browse in between.
    followed: Option<Place>,
    search: String,
    found: Option<Place>,
    /// The rows that were in view in the last frame.
    in_view: std::ops::Range<usize>,
}

impl Source {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        listing: &Listing,
        debugger: &mut Debugger,
    ) {
        let current = debugger.chosen_call().and_then(|call| call.place);
        let mut target = current.filter(|_| self.followed != current);
        self.followed = current;
        if let Some(place) = current.filter(|_| scene.consume_key(ui, Key::B)) {
            debugger.toggle_breakpoint(listing, place);
        }
        let last_file = self.file;
        target = ui.horizontal(|ui| self.header(ui, scene, listing, debugger)).inner.or(target);
        self.file = target.map_or(self.file, |place| place.file).min(listing.files.len() - 1);
        let (file, wanted) = (&listing.files[self.file], (scene.session.generation, self.file));
        if self.coloured.replace(wanted) != Some(wanted) {
            self.lines = colour(file);
        }

        let mut area = ScrollArea::both().id_salt(("source", self.file)).auto_shrink(false);
        let is_well_in_view = |row: usize| {
            self.file == last_file && row >= self.in_view.start + 2 && row + 4 < self.in_view.end
        };
        if let Some(place) = target.filter(|place| !is_well_in_view(place.row)) {
            area = area.vertical_scroll_offset(
                (place.row as f32 * ROW - ui.available_height() / 2.0).max(0.0),
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 2, ui.visuals().extreme_bg_color);
        area.show_rows(ui, ROW, self.lines.len(), |ui, rows| {
            self.in_view = rows.clone();
            for row in rows {
                self.row(ui, listing, Place { file: self.file, row }, debugger);
            }
        });
    }

    /// Shows the choice of file, the search and the breakpoints, and returns a line to scroll to.
    fn header(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        listing: &Listing,
        debugger: &mut Debugger,
    ) -> Option<Place> {
        let name = |file: usize| {
            listing
                .files
                .get(file)
                .and_then(|source| source.path.file_name())
                .unwrap_or_default()
                .to_string_lossy()
        };
        let files = ComboBox::from_id_salt("file").width(150.0).truncate();
        files.show_index(ui, &mut self.file, listing.files.len(), name);
        let field =
            TextEdit::singleline(&mut self.search).hint_text("Find text, or a line number (F)");
        let field = ui.add(field.desired_width((ui.available_width() - 130.0).clamp(60.0, 220.0)));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered || scene.consume_key(ui, Key::F) {
            field.request_focus();
        }
        let mut target = None;
        if is_entered || field.changed() {
            self.found = self.find(listing, self.found.filter(|_| is_entered));
            target = self.found;
        }

        if !debugger.breakpoints.is_empty() {
            ui.menu_button(format!("Breakpoints: {}", debugger.breakpoints.len()), |ui| {
                for &place in &debugger.breakpoints {
                    if ui
                        .button(format!("{}:{}", name(place.file), listing.line(place).number))
                        .clicked()
                    {
                        target = Some(place);
                    }
                }
                if ui.button("Remove them all").clicked() {
                    debugger.breakpoints.clear();
                }
            });
        }
        target
    }

    /// Finds the line with the number that was typed, or the next line with the text, in any file.
    fn find(&self, listing: &Listing, after: Option<Place>) -> Option<Place> {
        let wanted = Some(self.search.trim().to_lowercase()).filter(|text| !text.is_empty())?;
        let files = listing.files.iter().enumerate();
        let places = files
            .flat_map(|(file, source)| (0..source.lines.len()).map(move |row| Place { file, row }));
        let mut matches = places.filter(|&place| match wanted.parse::<u32>() {
            Ok(number) => place.file == self.file && listing.line(place).number == number,
            Err(_) => listing.line(place).text.to_lowercase().contains(&wanted),
        });
        matches.clone().find(|&place| Some(place) > after).or(matches.next())
    }

    fn row(&self, ui: &mut Ui, listing: &Listing, place: Place, debugger: &mut Debugger) {
        let (line, text) =
            (listing.line(place), ui.painter().layout_job(self.lines[place.row].clone()));
        let size = vec2(ui.available_width().max(GUTTER + text.size().x + 12.0), ROW);
        let (area, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let (painter, middle) = (ui.painter(), |x: f32| pos2(area.left() + x, area.center().y));
        let is_chosen = debugger.chosen_call().is_some_and(|call| call.place == Some(place));
        let mut tasks = debugger.view.iter().flat_map(|view| &view.tasks);
        let task = tasks.find(|task| task.calls.iter().any(|call| call.place == Some(place)));
        if is_chosen || task.is_some() {
            painter.rect_filled(
                area,
                0,
                if is_chosen { theme::ACCENT.gamma_multiply(0.45) } else { theme::RULE },
            );
            let arrow = [vec2(0.0, -4.0), vec2(7.0, 0.0), vec2(0.0, 4.0)]
                .map(|corner| middle(49.0) + corner);
            let fill = if is_chosen { Color32::WHITE } else { Color32::TRANSPARENT };
            painter.add(Shape::convex_polygon(
                arrow.into(),
                fill,
                Stroke::new(1.0, Color32::WHITE),
            ));
        }
        if self.found == Some(place) {
            painter.rect_stroke(area, 0, (1.0, theme::WARNING), egui::StrokeKind::Inside);
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let is_in_gutter = pointer.is_some_and(|pointer| {
            Rect::from_min_size(area.min, vec2(GUTTER, ROW)).contains(pointer)
        });
        if debugger.breakpoints.contains(&place) {
            painter.circle(middle(8.0), 4.5, theme::FAILED, (1.0, Color32::WHITE));
        } else if is_in_gutter {
            painter.circle_stroke(middle(8.0), 4.0, (1.0, theme::FAILED));
        }
        let number = if line.has_code { theme::FAINT } else { theme::FAINT.gamma_multiply(0.5) };
        painter.text(
            middle(45.0),
            Align2::RIGHT_CENTER,
            line.number,
            FontId::monospace(11.0),
            number,
        );
        let corner = middle(GUTTER) - vec2(0.0, text.size().y / 2.0);
        painter.galley(corner, text.clone(), theme::TEXT);

        if is_in_gutter && response.clicked() {
            debugger.toggle_breakpoint(listing, place);
        } else if let Some(pointer) =
            pointer.filter(|pointer| !is_in_gutter && pointer.x < corner.x + text.size().x)
        {
            let characters = text.text().chars().count() as f32;
            let column = ((pointer.x - corner.x) / text.size().x * characters) as usize;
            if let Some(value) = value_of(word_at(text.text(), column), debugger) {
                response.on_hover_text_at_pointer(egui::RichText::new(value).monospace());
            }
        }
    }
}

fn word_at(text: &str, column: usize) -> &str {
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let at = text.char_indices().nth(column).map_or(text.len(), |(index, _)| index);
    let before = text[..at].rsplit(is_gap).next().unwrap_or_default();
    &text[at - before.len()..text[at..].find(is_gap).map_or(text.len(), |length| at + length)]
}

/// Describes the chosen call's local of this name, or else the global.
fn value_of(name: &str, debugger: &Debugger) -> Option<String> {
    const PARTS_MAX: usize = 24;
    let locals = debugger.chosen_call().into_iter().flat_map(|call| &call.locals);
    let mut variables = locals.chain(&debugger.view.as_ref()?.globals);
    let variable = variables.find(|variable| variable.name.trim_start_matches('*') == name)?;
    Some(match variable.parts.len() {
        ..=PARTS_MAX => variable.to_string(),
        count => format!("{name} has {count} values; see the list below"),
    })
}

/// Lays out each line, with its comments and its quoted texts in their own colours.
fn colour(file: &SourceFile) -> Vec<LayoutJob> {
    let text: Vec<_> = file.lines.iter().map(|line| line.text.replace('\t', "  ")).collect();
    let (text, mut lines) = (text.join("\n"), vec![LayoutJob::default()]);
    for (piece, text) in c_pieces(&text) {
        let colour = match piece {
            Piece::Code => theme::TEXT,
            Piece::LineComment | Piece::BlockComment => COMMENT,
            Piece::Quoted => QUOTED,
        };
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(LayoutJob::default());
            }
            let line = lines.last_mut().expect("there is always a line");
            line.append(part, 0.0, TextFormat::simple(FontId::monospace(11.5), colour));
        }
    }
    lines
}
