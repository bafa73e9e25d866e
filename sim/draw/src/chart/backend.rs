//! A `plotters` backend that adds shapes to a [`Drawing`].

use std::{cell::RefCell, convert::Infallible, rc::Rc};

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    text_anchor::{HPos, VPos},
};

use crate::{Anchor, Drawing, Point, Rgba};

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// The drawing is shared because `plotters` never gives its backend back.
pub(super) struct Backend(pub Rc<RefCell<Drawing>>);

impl DrawingBackend for Backend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.0.borrow().size.map(|side| side as u32).into()
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_circle(at, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let (width, colour) = (style.stroke_width() as f32, rgba(style.color()));
        self.0.borrow_mut().line(path.into_iter().map(centre), width, colour);
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        at: BackendCoord,
        radius: u32,
        style: &S,
        is_filled: bool,
    ) -> Drawn {
        let (mut drawing, colour) = (self.0.borrow_mut(), rgba(style.color()));
        if is_filled {
            drawing.disc(centre(at), radius as f32, colour);
        } else {
            drawing.ring(centre(at), radius as f32, style.stroke_width() as f32, colour);
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let ([x, y], size) = (centre(at), style.size() as f32);
        let anchor = match style.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let middle = match style.anchor().v_pos {
            VPos::Top => y + size / 2.0,
            VPos::Center => y,
            VPos::Bottom => y - size / 2.0,
        };
        self.0.borrow_mut().text([x, middle], size, anchor, rgba(style.color()), text);
        Ok(())
    }
}

/// The centre of a pixel, where a thin line is sharp.
fn centre((x, y): BackendCoord) -> Point {
    [x as f32 + 0.5, y as f32 + 0.5]
}

fn rgba(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Rgba {
    [red, green, blue, (alpha * 255.0).round() as u8]
}
