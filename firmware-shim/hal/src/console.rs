//! The Othello console: `embedded-hal` pins, and a processor with one timer interrupt.
//!
//! ```
//! use boardbench_hal::console::{Cpu, Matrix, OutputPin};
//!
//! /// Shows a red diagonal, a row each millisecond.
//! async fn diagonal<O: OutputPin>(
//!     mut matrix: Matrix<O>,
//!     mut cpu: impl Cpu,
//! ) -> Result<(), O::Error> {
//!     loop {
//!         for row in 0..8 {
//!             for (bit, pin) in matrix.address.iter_mut().enumerate() {
//!                 pin.set_state((row >> bit & 1 == 1).into())?;
//!             }
//!             matrix.red[row].set_high()?;
//!             cpu.delay_ms(1).await;
//!             matrix.red[row].set_low()?;
//!         }
//!     }
//! }
//! ```

use core::{fmt, time::Duration};

pub use embedded_hal::digital::{InputPin, OutputPin};
pub use embedded_hal_async::delay::DelayNs;
use serde::{Deserialize, Serialize};

use crate::Instant;

/// Everything that firmware is given.
#[derive(Debug)]
pub struct Console<O, I, C> {
    /// The pins of the LEDs.
    pub matrix: Matrix<O>,
    /// The buttons' pins, in the order of [`Button::ALL`]. A pressed button reads low, and bounces.
    pub buttons: [I; 6],
    /// The clock, delays and the timer.
    pub cpu: C,
}

/// The 19 pins that drive the LEDs. All start low.
#[derive(Debug)]
pub struct Matrix<O> {
    /// The red columns, from the left. High lights that column's red LED in the selected row.
    pub red: [O; 8],
    /// The green columns, which work in the same way.
    pub green: [O; 8],
    /// The selected row's number, lowest bit first. Row 0 is at the top.
    pub address: [O; 3],
}

/// A button of the joystick. `button as usize` is its index in [`Console::buttons`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    Set,
    Reset,
}

impl Button {
    /// Every button.
    pub const ALL: [Self; 6] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::Set, Self::Reset];
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The processor. All clones are handles to the same processor.
#[allow(async_fn_in_trait, reason = "firmware has one thread")]
pub trait Cpu: DelayNs + Clone {
    /// The time since power-up.
    fn now(&self) -> Instant;

    /// Waits without letting anything else run, as an interrupt handler must.
    fn busy_wait(&self, time: Duration);

    /// Simulates a computation that takes this long. No delay ends meanwhile, but the timer still
    /// interrupts.
    async fn spend(&self, work: Duration);

    /// Calls `handler` from the timer's interrupt, every `period`, until it returns an error.
    /// Run it beside the main program, with `select` or `join`.
    async fn every<E>(&self, period: Duration, handler: impl FnMut() -> Result<(), E>) -> E;
}
