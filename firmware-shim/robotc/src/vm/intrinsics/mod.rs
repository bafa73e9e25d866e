//! ROBOTC's built-in functions and variables. Each device has a file with a
//! table of its names and the state that goes with them.

mod bluetooth;
mod buses;
mod call;
mod display;
mod files;
mod format;
mod maths;
mod messages;
mod motors;
mod power_down;
mod scan;
mod sensors;
mod sound;
mod system;
mod text;
mod unmodelled;

use std::{sync::LazyLock, time::Duration};

use boardbench_hal::Instant;
use boardbench_robotc_syntax::{
    config::{Config, MOTOR_PORTS, SENSOR_PORTS},
    headers,
    names::Names,
    types::Scalar,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use self::power_down::PowerDown;
pub(crate) use self::{call::Call, format::conversions, motors::Motors, sensors::default_mode};
use crate::{
    bytecode::{Action, Code, Site},
    refused::refusal,
    vm::machine::Pause,
};

/// The implementation of an intrinsic, which returns its result as a slot holds it. It is run again
/// after a [`Pause`], so it must ask for all its readings before it changes anything.
pub(crate) type Native = fn(&mut Call<'_>) -> Outcome;
type Outcome = Result<i32, Pause>;

#[derive(Clone, Copy)]
pub(crate) enum Intrinsic {
    Integer(i32),
    Motor(i32),
    Sensor(i32),
    Bool(bool),
    Float(f32),
    Function(&'static Function),
    Property(&'static Property),
    /// `abs`, whose type is its argument's.
    Absolute,
}

pub(crate) struct Function {
    /// The function's spellings, separated by spaces.
    names: &'static str,
    /// A letter for each parameter: `i` integer, `f` float, `s` text, `t` task, `m` variable that
    /// is read, `w` variable that is written, `p` start of a packet that is read, `o` start of one
    /// that is written, `b` buffer or number, `a` anything, `*` any number of anything, `+` any
    /// number of variables that are written. Those after `?` are optional.
    pub(crate) parameters: &'static str,
    pub(crate) result: Option<Scalar>,
    native: Native,
}

/// An intrinsic variable. Its natives get the index if it has one, and then the value written.
pub(crate) struct Property {
    names: &'static str,
    pub(crate) ty: Scalar,
    pub(crate) is_indexed: bool,
    /// Whether it is a reading that ROBOTC lets a program write to, with no known effect.
    pub(crate) ignores_writes: bool,
    read: Native,
    write: Option<Native>,
    pub(crate) read_code: Code,
    pub(crate) write_code: Code,
}

const fn procedure(names: &'static str, parameters: &'static str, native: Native) -> Function {
    Function { names, parameters, result: None, native }
}

const fn function(
    names: &'static str,
    parameters: &'static str,
    result: Scalar,
    native: Native,
) -> Function {
    Function { names, parameters, result: Some(result), native }
}

const fn variable(names: &'static str, ty: Scalar, read: Native) -> Property {
    let (read_code, write_code) = (Code::Intrinsic, Code::Intrinsic);
    Property {
        names,
        ty,
        is_indexed: false,
        ignores_writes: false,
        read,
        write: None,
        read_code,
        write_code,
    }
}

const fn array(names: &'static str, ty: Scalar, read: Native) -> Property {
    Property { is_indexed: true, ..variable(names, ty, read) }
}

impl Function {
    /// Its first spelling.
    pub(crate) fn name(&self) -> &'static str {
        first_spelling(self.names)
    }

    /// The index of the format among its parameters, if it takes one.
    pub(crate) fn format_index(&self) -> Option<usize> {
        let before_values = self.parameters.strip_suffix('*')?;
        Some(before_values.bytes().filter(|&kind| kind != b'?').count() - 1)
    }
}

fn first_spelling(names: &str) -> &str {
    names.split_once(' ').map_or(names, |(first, _)| first)
}

impl Property {
    /// Its first spelling.
    pub(crate) fn name(&self) -> &'static str {
        first_spelling(self.names)
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.write.is_some()
    }

    const fn ignoring_writes(self) -> Self {
        Self { ignores_writes: true, ..self.with_setter(|_| Ok(0)) }
    }

    const fn with_setter(self, write: Native) -> Self {
        Self { write: Some(write), ..self }
    }
}

/// Assigns a value, for a native that does nothing else.
fn set<T>(place: &mut T, value: T) -> Outcome {
    *place = value;
    Ok(0)
}

fn exception<T>(message: String) -> Result<T, Pause> {
    Err(Pause::Exception(message))
}

static INTRINSICS: LazyLock<Names<Intrinsic>> = LazyLock::new(|| {
    let mut all = Names::default();
    let mut add = |names: &str, intrinsic| {
        for name in names.split_whitespace() {
            all.insert(name, intrinsic);
        }
    };
    for (functions, properties) in [
        (bluetooth::FUNCTIONS, bluetooth::PROPERTIES),
        (buses::FUNCTIONS, buses::PROPERTIES),
        (display::FUNCTIONS, &[][..]),
        (files::FUNCTIONS, files::PROPERTIES),
        (maths::FUNCTIONS, maths::PROPERTIES),
        (messages::FUNCTIONS, messages::PROPERTIES),
        (motors::FUNCTIONS, motors::PROPERTIES),
        (power_down::FUNCTIONS, power_down::PROPERTIES),
        (scan::FUNCTIONS, &[]),
        (sensors::FUNCTIONS, sensors::PROPERTIES),
        (sound::FUNCTIONS, sound::PROPERTIES),
        (system::FUNCTIONS, system::PROPERTIES),
        (text::FUNCTIONS, &[]),
        (unmodelled::FUNCTIONS, unmodelled::PROPERTIES),
    ] {
        for function in functions {
            add(function.names, Intrinsic::Function(function));
        }
        for property in properties {
            add(property.names, Intrinsic::Property(property));
        }
    }
    for (name, value) in headers::constants() {
        add(name, Intrinsic::Integer(value));
    }
    for (name, port) in MOTOR_PORTS.into_iter().zip(0..) {
        add(name, Intrinsic::Motor(port));
    }
    for (name, port) in SENSOR_PORTS.into_iter().zip(0..) {
        add(name, Intrinsic::Sensor(port));
    }
    add("true", Intrinsic::Bool(true));
    add("false", Intrinsic::Bool(false));
    add("PI", Intrinsic::Float(std::f32::consts::PI));
    add("abs", Intrinsic::Absolute);
    all
});

pub(crate) fn find(name: &str) -> Option<Intrinsic> {
    INTRINSICS.find(name).copied()
}

/// Looks up the implementation of a site that the compiler emitted.
pub(super) fn link(site: &Site) -> Native {
    match (site.action, find(site.name)) {
        (Action::Call, Some(Intrinsic::Function(function))) => function.native,
        (Action::Read, Some(Intrinsic::Property(property))) => property.read,
        (Action::Write, Some(Intrinsic::Property(&Property { write: Some(write), .. }))) => write,
        // The compiler refuses a program that gets here, unless the path is too deep to follow.
        (Action::Refuse, _) => |call| exception(refusal(call.name())),
        (Action::JoinText, _) => text::JOIN_TEXT,
        (Action::CompareText, _) => text::COMPARE_TEXT,
        _ => unreachable!("the compiler found `{}` in the same table", site.name),
    }
}

/// Whether `name` is an intrinsic as ROBOTC 3.x spells it, or with the lower-case first letter of
/// 4.x.
pub(crate) fn matches_exactly(name: &str) -> bool {
    let starts_lowercase = name.starts_with(|first: char| first.is_ascii_lowercase());
    let same = |known: &str| {
        known == name || (starts_lowercase && known[1..] == name[1..] && known.len() > 2)
    };
    INTRINSICS.spelling(name).is_some_and(same)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    INTRINSICS.names()
}

/// What the firmware remembers between calls.
#[derive(Clone)]
pub(crate) struct Devices {
    pub(crate) motors: Motors,
    pub(crate) messages: messages::Messages,
    pub(crate) power_down: PowerDown,
    pub(crate) sensors: sensors::Sensors,
    pub(crate) replies: buses::Replies,
    link: bluetooth::Link,
    settings: unmodelled::Settings,
    screen: display::Screen,
    speaker: sound::Speaker,
    system: system::System,
    files: files::Files,
    rng: ChaCha8Rng,
}

impl Devices {
    pub(crate) fn new(config: &Config, power_down_delay: Option<Duration>, seed: u64) -> Self {
        Self {
            motors: Motors::new(config),
            messages: messages::Messages::default(),
            power_down: PowerDown { delay: power_down_delay, last_alive: Instant::START },
            sensors: sensors::Sensors::new(config),
            replies: buses::Replies::default(),
            link: bluetooth::Link::default(),
            settings: unmodelled::Settings::default(),
            screen: display::Screen::default(),
            speaker: sound::Speaker::default(),
            system: system::System::default(),
            files: files::Files::default(),
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }
}
