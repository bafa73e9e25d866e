//! The brick's screen, as pixels and as the text that was written on it.

use std::ops::Range;

use boardbench_core::Tape;
use boardbench_hal::{
    Instant,
    nxt::{Draw, Ink, Point, SCREEN_COLUMNS, SCREEN_HEIGHT, SCREEN_LINES, SCREEN_WIDTH},
};
use embedded_graphics::{
    geometry,
    image::GetPixel,
    mono_font::ascii::FONT_5X8,
    pixelcolor::BinaryColor,
    primitives::{Line, PointsIter},
};

const CHARACTER_WIDTH: i32 = 6;
const CHARACTER_HEIGHT: i32 = 8;
const WIDTH: i32 = SCREEN_WIDTH as i32;
const HEIGHT: i32 = SCREEN_HEIGHT as i32;

/// What the screen shows. The letters' shapes are not the brick's own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Screen {
    /// The rows from the bottom up, with a bit for each pixel.
    rows: [u128; SCREEN_HEIGHT],
    text: [[char; SCREEN_COLUMNS]; SCREEN_LINES],
}

impl Default for Screen {
    fn default() -> Self {
        Self { rows: [0; SCREEN_HEIGHT], text: [[' '; SCREEN_COLUMNS]; SCREEN_LINES] }
    }
}

impl Screen {
    /// The rows from the bottom up, with a bit set for each dark pixel. Bit 0 is the leftmost.
    pub fn rows(&self) -> &[u128; SCREEN_HEIGHT] {
        &self.rows
    }

    /// The text on each line from the top, without trailing blanks. Text that was written
    /// between two lines counts for the nearer one.
    pub fn lines(&self) -> [String; SCREEN_LINES] {
        std::array::from_fn(|line| self.line(line))
    }

    /// Replaces every pixel, and leaves the text as it is.
    pub fn set_rows(&mut self, rows: [u128; SCREEN_HEIGHT]) {
        self.rows = rows;
    }

    /// Says what text the pixels of a line show.
    pub fn set_text(&mut self, line: usize, text: [char; SCREEN_COLUMNS]) {
        self.text[line] = text;
    }

    /// The text on one line, without trailing blanks.
    pub fn line(&self, line: usize) -> String {
        self.text[line].iter().collect::<String>().trim_end().to_owned()
    }

    /// Draws, and returns the lines whose text changed.
    pub(super) fn draw(&mut self, draw: Draw<'_>) -> impl Iterator<Item = (u8, String)> {
        let before = self.text;
        match draw {
            Draw::Clear => *self = Self::default(),
            Draw::TextLine { line, text } => {
                let top = HEIGHT - 1 - CHARACTER_HEIGHT * i32::from(line);
                let padded = text.chars().chain(std::iter::repeat(' '));
                self.write(0, top, padded, 1);
            }
            Draw::Text { at, text, big } => {
                self.write(at.x.into(), at.y.into(), text.chars(), if big { 2 } else { 1 });
            }
            Draw::Scroll => {
                self.rows.rotate_right(CHARACTER_HEIGHT as usize);
                self.text.rotate_left(1);
                self.write(0, CHARACTER_HEIGHT - 1, std::iter::repeat(' '), 1);
            }
            Draw::Line { from, to, ink } => {
                let [from, to] =
                    [from, to].map(|end| geometry::Point::new(end.x.into(), end.y.into()));
                for point in Line::new(from, to).points() {
                    self.ink(point.x, point.y, ink);
                }
            }
            Draw::Rectangle { from, to, ink, filled } => {
                if filled && ink != Ink::Invert {
                    self.cover_text(from, to);
                }
                self.shape(from, to, ink, filled, |u, v| u.abs() <= 1.0 && v.abs() <= 1.0);
            }
            Draw::Ellipse { from, to, ink, filled } => {
                self.shape(from, to, ink, filled, |u, v| u * u + v * v <= 1.0);
            }
            _ => {}
        }
        let changed = |&line: &usize| before[line] != self.text[line];
        let changed: Vec<_> = (0..SCREEN_LINES).filter(changed).collect();
        changed.into_iter().map(|line| (line as u8, self.line(line)))
    }

    fn write(&mut self, left: i32, top: i32, text: impl Iterator<Item = char>, scale: i32) {
        let width = CHARACTER_WIDTH * scale;
        let line = (HEIGHT - 1 - top + CHARACTER_HEIGHT / 2).div_euclid(CHARACTER_HEIGHT);
        let first_column = (left + CHARACTER_WIDTH / 2).div_euclid(CHARACTER_WIDTH);
        for (index, character) in
            (0..).zip(text).take_while(|(index, _)| left + index * width < WIDTH)
        {
            let character = if character.is_control() { ' ' } else { character };
            let fits = left + (index + 1) * width <= WIDTH;
            self.glyph(left + index * width, top, if fits { character } else { ' ' }, scale);
            let row = usize::try_from(line).ok().and_then(|line| self.text.get_mut(line));
            let column = usize::try_from(first_column + index).ok();
            if let Some(place) = row.zip(column).and_then(|(row, column)| row.get_mut(column)) {
                *place = if fits { character } else { ' ' };
            }
        }
    }

    /// Forgets the characters whose middles a filled rectangle has covered.
    fn cover_text(&mut self, from: Point, to: Point) {
        let spans = |n: i32, a: i16, b: i16| (a.min(b).into()..=a.max(b).into()).contains(&n);
        for (line, row) in (0..).zip(&mut self.text) {
            let y = HEIGHT - 1 - line * CHARACTER_HEIGHT - CHARACTER_HEIGHT / 2;
            for (column, character) in (0..).zip(row) {
                let x = column * CHARACTER_WIDTH + CHARACTER_WIDTH / 2;
                if spans(x, from.x, to.x) && spans(y, from.y, to.y) {
                    *character = ' ';
                }
            }
        }
    }

    fn glyph(&mut self, left: i32, top: i32, character: char, scale: i32) {
        let font = &FONT_5X8;
        let size = font.character_size;
        let per_row = geometry::OriginDimensions::size(&font.image).width / size.width;
        let index = font.glyph_mapping.index(character) as u32;
        let corner =
            geometry::Point::zero() + size.component_mul((index % per_row, index / per_row).into());
        // Lines are padded with spaces, so those skip the font.
        let is_dark = |x, y| {
            character != ' '
                && x < size.width as i32
                && font.image.pixel(corner + geometry::Point::new(x, y)) == Some(BinaryColor::On)
        };
        let place = |bits: u128| {
            let shifted =
                if left < 0 { bits.unbounded_shr(left.unsigned_abs()) } else { bits << left };
            shifted & ((1 << WIDTH) - 1)
        };
        let cell = place((1 << (CHARACTER_WIDTH * scale)) - 1);
        for y in 0..CHARACTER_HEIGHT {
            let dark = (0..CHARACTER_WIDTH).filter(|&x| is_dark(x, y));
            let bits = dark.fold(0u32, |bits, x| bits | ((1 << scale) - 1) << (x * scale));
            for row in
                (0..scale).map(|dy| top - y * scale - dy).filter(|row| (0..HEIGHT).contains(row))
            {
                let row = &mut self.rows[row as usize];
                *row = *row & !cell | place(bits.into());
            }
        }
    }

    /// `inside` takes coordinates that run from -1 to 1 across the shape's rectangle.
    fn shape(
        &mut self,
        from: Point,
        to: Point,
        ink: Ink,
        filled: bool,
        inside: fn(f64, f64) -> bool,
    ) {
        let scaled = |n: i32, a: i16, b: i16| {
            (2.0 * f64::from(n) - f64::from(a) - f64::from(b)) / (f64::from(a.abs_diff(b)) + 1.0)
        };
        let contains = |x, y| inside(scaled(x, from.x, to.x), scaled(y, from.y, to.y));
        let span = |a: i16, b: i16, limit: i32| {
            i32::from(a.min(b)).max(0)..=i32::from(a.max(b)).min(limit - 1)
        };
        for y in span(from.y, to.y, HEIGHT) {
            for x in span(from.x, to.x, WIDTH) {
                let on_edge = || {
                    [(1, 0), (-1, 0), (0, 1), (0, -1)]
                        .iter()
                        .any(|(dx, dy)| !contains(x + dx, y + dy))
                };
                if contains(x, y) && (filled || on_edge()) {
                    self.ink(x, y, ink);
                }
            }
        }
    }

    fn ink(&mut self, x: i32, y: i32, ink: Ink) {
        if (0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y) {
            let (row, bit) = (&mut self.rows[y as usize], 1 << x);
            match ink {
                Ink::Set => *row |= bit,
                Ink::Clear => *row &= !bit,
                Ink::Invert => *row ^= bit,
            }
        }
    }
}

/// The screen in a recording.
impl Screen {
    /// Its channels. Each row of pixels takes two.
    pub const CHANNELS: Range<usize> = 16..16 + 2 * SCREEN_HEIGHT;
    const HALF: usize = SCREEN_WIDTH / 2;

    /// Writes its pixels to the tape.
    pub fn record(&self, tape: &mut Tape, now: Instant) {
        let halves = self.rows().iter().flat_map(|&row| [row, row >> Self::HALF]);
        for (channel, half) in Self::CHANNELS.zip(halves) {
            tape.set(channel, now.nanos(), (half & ((1 << Self::HALF) - 1)) as i64);
        }
    }

    /// Reads its [rows](Self::rows) back.
    pub fn recorded(tape: &Tape, time: Instant) -> [u128; SCREEN_HEIGHT] {
        let half = |index| tape.value(Self::CHANNELS.start + index, time.nanos()) as u128;
        std::array::from_fn(|row| half(2 * row) | half(2 * row + 1) << Self::HALF)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(screen: &mut Screen, draw: Draw<'_>) -> Vec<(u8, String)> {
        screen.draw(draw).collect()
    }

    fn corner(screen: &Screen, width: usize, top: usize, height: usize) -> Vec<String> {
        let pixel = |x, y: usize| if screen.rows()[y] >> x & 1u128 == 1 { '#' } else { '.' };
        let row = |y| (0..width).map(|x| pixel(x, y)).collect();
        (top + 1 - height..=top).rev().map(row).collect()
    }

    #[test]
    fn a_line_of_text_is_cut_at_sixteen_and_reported_only_when_it_changes() {
        let mut screen = Screen::default();
        let long = Draw::TextLine { line: 2, text: "0123456789abcdefgh" };
        assert_eq!(draw(&mut screen, long), [(2, "0123456789abcdef".into())]);
        assert_eq!(draw(&mut screen, long), []);
        assert_eq!(draw(&mut screen, Draw::TextLine { line: 2, text: "x" }), [(2, "x".into())]);
        assert_eq!(draw(&mut screen, Draw::Scroll), [(1, "x".into()), (2, String::new())]);
    }

    #[test]
    fn text_is_drawn_in_pixels_too() {
        let mut screen = Screen::default();
        draw(&mut screen, Draw::TextLine { line: 0, text: "L" });
        assert_eq!(
            corner(&screen, 5, 62, 6),
            ["#....", "#....", "#....", "#....", "#....", "####."]
        );
    }

    #[test]
    fn erasing_a_rectangle_takes_its_text_away() {
        let mut screen = Screen::default();
        draw(&mut screen, Draw::TextLine { line: 0, text: "hello" });
        let (from, to) = (Point { x: 12, y: 63 }, Point { x: 99, y: 50 });
        assert_eq!(
            draw(&mut screen, Draw::Rectangle { from, to, ink: Ink::Clear, filled: true }),
            [(0, "he".into())]
        );
    }

    #[test]
    fn shapes_have_outlines_and_are_clipped() {
        let mut screen = Screen::default();
        let (from, to) = (Point { x: 0, y: 0 }, Point { x: 4, y: 4 });
        draw(&mut screen, Draw::Ellipse { from, to, ink: Ink::Set, filled: false });
        assert_eq!(corner(&screen, 5, 4, 5), [".###.", "#...#", "#...#", "#...#", ".###."]);

        let (from, to) = (Point { x: i16::MIN, y: i16::MIN }, Point { x: i16::MAX, y: 1 });
        draw(&mut screen, Draw::Rectangle { from, to, ink: Ink::Invert, filled: true });
        assert_eq!(corner(&screen, 5, 2, 3), ["#...#", ".###.", "#...#"]);
    }
}
