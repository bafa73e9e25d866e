//! Text and graphics on the screen.
//!
//! Programs redraw the same line in busy loops, so each line remembers the call that last wrote
//! it, and a call that would change nothing is neither formatted nor sent.

use boardbench_hal::nxt::{
    Draw, Ink, Point, SCREEN_COLUMNS, SCREEN_HEIGHT, SCREEN_LINES, SCREEN_WIDTH,
};
use boardbench_robotc_syntax::source::decode;

use super::{Call, Function, Outcome, format::format, procedure};
use crate::{
    bytecode::Passed,
    vm::{brick::Command, machine::Pause},
};

const LINE_HEIGHT: i16 = 8;
const CHARACTER_WIDTH: i16 = 6;

#[derive(Default, Clone)]
pub(super) struct Screen([Option<Shown>; SCREEN_LINES]);

#[derive(Clone)]
struct Shown {
    /// The call's site and arguments, if they alone decide the text.
    call: Option<(u32, Vec<i32>)>,
    style: Style,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
struct Style {
    /// Whether the rest of the line is blanked.
    pads: bool,
    centred: bool,
    big: bool,
}

const PLAIN: Style = Style { pads: false, centred: false, big: false };
const LINE: Style = Style { pads: true, ..PLAIN };
const CENTRED: Style = Style { centred: true, ..LINE };

pub(super) const FUNCTIONS: &[Function] = &[
    procedure("nxtDisplayTextLine displayTextLine", "is?*", |call| show(call, LINE)),
    procedure("nxtDisplayString displayString", "is?*", |call| show(call, PLAIN)),
    procedure("nxtDisplayCenteredTextLine displayCenteredTextLine", "is?*", |call| {
        show(call, CENTRED)
    }),
    procedure("nxtDisplayBigTextLine displayBigTextLine", "is?*", |call| {
        show(call, Style { big: true, ..LINE })
    }),
    procedure("nxtDisplayCenteredBigTextLine displayCenteredBigTextLine", "is?*", |call| {
        show(call, Style { big: true, ..CENTRED })
    }),
    procedure("nxtDisplayClearTextLine displayClearTextLine", "i", |call| show(call, LINE)),
    procedure("nxtDisplayStringAt displayStringAt drawTextAt", "iis?*", |call| {
        text_at(call, false)
    }),
    procedure("nxtDisplayBigStringAt displayBigStringAt", "iis?*", |call| text_at(call, true)),
    procedure("nxtScrollText scrollText", "s?*", |call| {
        let text = formatted(call, 0)?;
        draw(call, Command::Draw(Draw::Scroll))?;
        call.send(Command::Line(SCREEN_LINES as u8 - 1, text))
    }),
    procedure("getLcdScreenSize", "ww", |call| {
        call.write_numbers(0, &[SCREEN_WIDTH as i32])?;
        call.write_numbers(1, &[SCREEN_HEIGHT as i32])
    }),
    procedure("eraseDisplay", "", |call| draw(call, Command::Draw(Draw::Clear))),
    procedure("nxtSetPixel setPixel", "ii", |call| line(call, 0, Ink::Set)),
    procedure("nxtClearPixel clearPixel", "ii", |call| line(call, 0, Ink::Clear)),
    procedure("nxtInvertPixel invertPixel", "ii", |call| line(call, 0, Ink::Invert)),
    procedure("nxtDrawLine drawLine", "iiii", |call| line(call, 2, Ink::Set)),
    procedure("nxtEraseLine eraseLine", "iiii", |call| line(call, 2, Ink::Clear)),
    procedure("nxtInvertLine invertLine", "iiii", |call| line(call, 2, Ink::Invert)),
    procedure("nxtDrawRect drawRect", "iiii", |call| rectangle(call, Ink::Set, false)),
    procedure("nxtFillRect fillRect", "iiii", |call| rectangle(call, Ink::Set, true)),
    procedure("nxtEraseRect eraseRect", "iiii", |call| rectangle(call, Ink::Clear, true)),
    procedure("drawInvertRect nxtDrawInvertRect", "iiii", |call| {
        rectangle(call, Ink::Invert, true)
    }),
    procedure("drawInvertEllipse nxtDrawInvertEllipse", "iiii", |call| {
        ellipse(call, Ink::Invert, true)
    }),
    procedure("nxtDrawEllipse drawEllipse", "iiii", |call| ellipse(call, Ink::Set, false)),
    procedure("nxtFillEllipse fillEllipse", "iiii", |call| ellipse(call, Ink::Set, true)),
    procedure("nxtEraseEllipse eraseEllipse", "iiii", |call| ellipse(call, Ink::Clear, true)),
    procedure("nxtDrawCircle drawCircle", "iii", |call| {
        let (from, size) = (point(call, 0), (call.int(2) as i16).saturating_sub(1));
        let to = Point { x: from.x.saturating_add(size), y: from.y.saturating_sub(size) };
        draw(call, Command::Draw(Draw::Ellipse { from, to, ink: Ink::Set, filled: false }))
    }),
];

/// Charges the extra cost of a display call, beyond the one opcode that every call is charged.
fn charge(call: &mut Call<'_>) {
    call.machine.charge((call.machine.display_opcodes - 1).max(0));
}

fn formatted(call: &Call<'_>, index: usize) -> Result<String, Pause> {
    if index < call.arguments.len() { Ok(decode(&format(call, index)?)) } else { Ok(String::new()) }
}

fn show(call: &mut Call<'_>, style: Style) -> Outcome {
    charge(call);
    let line = call.int(0) as usize;
    let Some(shown) = call.machine.devices.screen.0.get(line) else { return Ok(0) };
    if let Some(Shown { call: Some((site, values)), .. }) = shown
        && *site == call.site
        && values.iter().enumerate().all(|(index, value)| *value == call.int(index))
    {
        return Ok(0);
    }
    let text = formatted(call, 1)?;
    let is_same = shown.as_ref().is_some_and(|shown| shown.style == style && shown.text == text);
    let reads_memory =
        call.arguments.iter().any(|argument| matches!(argument.passed, Passed::Memory { .. }));
    let values = (0..call.arguments.len()).map(|index| call.int(index)).collect();
    let key = (!reads_memory).then_some((call.site, values));
    if !is_same {
        write_line(call, line, style, &text);
    }
    call.devices().screen.0[line] = Some(Shown { call: key, style, text });
    Ok(0)
}

fn write_line(call: &mut Call<'_>, line: usize, style: Style, text: &str) {
    let lines = &mut call.devices().screen.0;
    if let Some(above) = line.checked_sub(1) {
        lines[above].take_if(|shown| shown.style.big);
    }
    let has_second_line = style.big && line + 1 < SCREEN_LINES;
    if has_second_line {
        lines[line + 1] = None;
    }
    let commands = &mut call.machine.commands;
    if style.pads && !style.big {
        let indent =
            if style.centred { SCREEN_COLUMNS.saturating_sub(text.chars().count()) / 2 } else { 0 };
        return commands.push(Command::Line(line as u8, " ".repeat(indent) + text));
    }
    if style.pads {
        let covered = line..=line + usize::from(has_second_line);
        commands.extend(covered.map(|line| Command::Line(line as u8, String::new())));
    }
    let width = text.chars().take(SCREEN_COLUMNS).count() as i16 * CHARACTER_WIDTH * 2;
    let x = if style.centred { (SCREEN_WIDTH as i16 - width).max(0) / 2 } else { 0 };
    let at = Point { x, y: SCREEN_HEIGHT as i16 - 1 - LINE_HEIGHT * line as i16 };
    commands.push(Command::Text { at, text: text.into(), big: style.big });
}

/// Sends a command that may change any line, and so forgets what the lines show.
fn draw(call: &mut Call<'_>, command: Command) -> Outcome {
    charge(call);
    call.devices().screen = Screen::default();
    call.send(command)
}

fn point(call: &Call<'_>, first: usize) -> Point {
    Point { x: call.int(first) as i16, y: call.int(first + 1) as i16 }
}

fn text_at(call: &mut Call<'_>, big: bool) -> Outcome {
    draw(call, Command::Text { at: point(call, 0), text: formatted(call, 2)?, big })
}

fn line(call: &mut Call<'_>, end: usize, ink: Ink) -> Outcome {
    draw(call, Command::Draw(Draw::Line { from: point(call, 0), to: point(call, end), ink }))
}

fn rectangle(call: &mut Call<'_>, ink: Ink, filled: bool) -> Outcome {
    draw(
        call,
        Command::Draw(Draw::Rectangle { from: point(call, 0), to: point(call, 2), ink, filled }),
    )
}

fn ellipse(call: &mut Call<'_>, ink: Ink, filled: bool) -> Outcome {
    draw(
        call,
        Command::Draw(Draw::Ellipse { from: point(call, 0), to: point(call, 2), ink, filled }),
    )
}
