//! What a model reports of a step.

/// The balls that have left in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Released {
    /// Those that the vane brought out.
    pub(crate) carried: u8,
    /// Those that an injected fault let past the vane.
    pub(crate) slipped: u8,
}
