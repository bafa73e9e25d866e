//! A moving drawing, stored as the changes from each frame to the next. `film.js` plays it.

use std::collections::BTreeMap;

use boardbench_draw::{Anchor, Drawing, Point, Rgba, Shape};
use serde::{Serialize, Serializer};
use similar::{Algorithm, DiffTag};

/// A film is this many units wide, and its numbers are whole.
const WIDTH: f32 = 2000.0;

/// A shape without its position: its kind, colour, measures and text.
type Form = (&'static str, Rgba, Vec<i32>, String);
/// The number of a form, and its place.
type Item = [i32; 3];

#[derive(Default, Serialize)]
pub(super) struct Film {
    title: &'static str,
    size: [i32; 2],
    #[serde(serialize_with = "by_number")]
    forms: BTreeMap<Form, i32>,
    /// Each frame is a list of edits to the items of the one before. An edit has how many items to
    /// keep, to remove and to insert, and then the inserted ones. Each of those is given as its
    /// difference from the item that it replaces, or else from the one before it, so that whatever
    /// moves as one piece repeats and compresses well.
    frames: Vec<Vec<i32>>,
    #[serde(skip)]
    scale: f32,
    #[serde(skip)]
    shapes: Vec<(Shape, Rgba)>,
    #[serde(skip)]
    items: Vec<Item>,
}

impl Film {
    pub(super) fn new(title: &'static str, size: Point) -> Self {
        Self { title, scale: WIDTH / size[0], ..Self::default() }
    }

    pub(super) fn add(&mut self, drawing: Drawing) {
        self.size = [0, 1].map(|n| self.size[n].max(self.whole(drawing.size[n])));
        let items =
            drawing.shapes.iter().enumerate().map(|(index, shape)| match self.shapes.get(index) {
                Some(old) if old == shape => self.items[index],
                _ => self.item(shape),
            });
        let items: Vec<_> = items.collect();
        self.frames.push(edits(&self.items, &items));
        (self.shapes, self.items) = (drawing.shapes, items);
    }

    fn whole(&self, length: f32) -> i32 {
        (length * self.scale).round() as i32
    }

    fn item(&mut self, (shape, colour): &(Shape, Rgba)) -> Item {
        let path = |points: &[Point]| -> (Point, Vec<f32>) {
            let first = points.first().copied().unwrap_or_default();
            (first, points.iter().flat_map(|[x, y]| [x - first[0], y - first[1]]).collect())
        };
        let (kind, (at, measures), text) = match shape {
            Shape::Rectangle { from, to, rounding } => {
                ("rectangle", (*from, vec![to[0] - from[0], to[1] - from[1], *rounding]), "")
            }
            Shape::Disc { centre, radius } => ("disc", (*centre, vec![*radius]), ""),
            Shape::Ring { centre, radius, width } => ("ring", (*centre, vec![*radius, *width]), ""),
            Shape::Polygon(corners) => ("polygon", path(corners), ""),
            Shape::Line { points, width } => {
                let (first, rest) = path(points);
                ("line", (first, [vec![*width], rest].concat()), "")
            }
            Shape::Text { at, size, anchor, text } => {
                let kind = match anchor {
                    Anchor::Start => "left",
                    Anchor::Middle => "center",
                    Anchor::End => "right",
                };
                (kind, (*at, vec![*size]), text.as_str())
            }
        };
        let measures = measures.into_iter().map(|length| self.whole(length)).collect();
        let next = self.forms.len() as i32;
        let form = *self.forms.entry((kind, *colour, measures, text.to_owned())).or_insert(next);
        [form, self.whole(at[0]), self.whole(at[1])]
    }
}

fn edits(old: &[Item], new: &[Item]) -> Vec<i32> {
    let (mut numbers, mut kept, mut rest) = (Vec::new(), 0, (old, new));
    for change in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let removed = rest.0.split_off(..change.old_range().len()).unwrap_or_default();
        let inserted = rest.1.split_off(..change.new_range().len()).unwrap_or_default();
        if change.tag() == DiffTag::Equal {
            kept += removed.len();
            continue;
        }
        numbers.extend(
            [std::mem::take(&mut kept), removed.len(), inserted.len()].map(|count| count as i32),
        );
        let mut previous = [0; 3];
        for (index, &item) in inserted.iter().enumerate() {
            let base = removed.get(index).unwrap_or(&previous);
            numbers.extend([0, 1, 2].map(|n| item[n] - base[n]));
            previous = item;
        }
    }
    numbers
}

fn by_number<S: Serializer>(forms: &BTreeMap<Form, i32>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut forms: Vec<_> = forms.iter().collect();
    forms.sort_by_key(|&(_, number)| number);
    serializer.collect_seq(forms.into_iter().map(|(form, _)| form))
}
