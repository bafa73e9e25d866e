//! What the compiler hands to the virtual machine.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use boardbench_robotc_syntax::{
    operator::Operator,
    position::Position,
    types::{Scalar, Type},
};

/// The size of memory. Every 16-bit address is inside it, so operands need no bounds check.
pub(crate) const MEMORY_SLOTS: usize = 1 << 16;
/// Addresses below this are never used, so that a null pointer is caught.
pub(crate) const FIRST_ADDRESS: usize = 1;

/// An operand: a global, a pooled constant or a slot of the running function's frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) offset: u16,
    /// All ones for a local, which spares the interpreter a branch.
    frame_mask: u16,
}

impl Slot {
    /// This stands for an operand that the op does not have.
    pub(crate) const NONE: Self = Self { offset: 0, frame_mask: 0 };

    pub(crate) fn global(address: usize) -> Self {
        Self { offset: address as u16, frame_mask: 0 }
    }

    pub(crate) fn local(offset: usize) -> Self {
        Self { offset: offset as u16, frame_mask: u16::MAX }
    }

    pub(crate) fn is_local(self) -> bool {
        self.frame_mask != 0
    }

    pub(crate) fn plus(self, slots: usize) -> Self {
        Self { offset: self.offset.wrapping_add(slots as u16), ..self }
    }

    #[inline(always)]
    pub(crate) fn address(self, frame: u16) -> usize {
        self.offset.wrapping_add(frame & self.frame_mask).into()
    }
}

/// One instruction. Most compute a result from `a` and `b`, and store it in `to`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Op {
    pub(crate) code: Code,
    /// An integer result loses this many top bits, which narrows it to its type.
    pub(crate) spare_bits: u8,
    pub(crate) to: Slot,
    pub(crate) a: Slot,
    pub(crate) b: Slot,
    /// A jump's target, an offset, a count or a table index.
    pub(crate) extra: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    Move,
    Integer(Operator),
    Float(Operator),
    /// This and the next two are the commonest `Integer` ops. The compiler does not emit them; the
    /// virtual machine puts them in, to save a second dispatch.
    Add,
    Subtract,
    Multiply,
    Absolute,
    ToFloat,
    /// Converts a float, saturating at `b` below and at `extra` above.
    ToInteger,
    Jump,
    JumpIfEqual,
    JumpIfNotEqual,
    JumpIfLess,
    JumpIfLessOrEqual,
    AddressOf,
    /// Element `b` of the array at address `a`. `extra` is the length (0 if unknown) in its high
    /// half and the element's size in its low half.
    Index,
    /// Loads from address `a` plus `extra`.
    Load,
    /// Stores `b` at address `a` plus `extra`.
    Store,
    /// Copies `extra` slots from address `b` to address `a`.
    Copy,
    /// Zeroes `extra` slots from `to` on.
    Clear,
    /// Calls function `extra`, whose frame starts at `to` with its result and then its parameters.
    Call,
    Return,
    /// Puts `a` at the start of the frame, and returns.
    ReturnValue,
    /// Calls the intrinsic of site `extra`.
    Intrinsic,
    /// This and the next two are `Intrinsic` with a fast path for busy loops; `a` is the port.
    SensorValue,
    RunState,
    SetPower,
}

impl Code {
    pub(crate) fn is_branch(self) -> bool {
        matches!(
            self,
            Self::JumpIfEqual | Self::JumpIfNotEqual | Self::JumpIfLess | Self::JumpIfLessOrEqual
        )
    }

    /// Whether raising [`Op::spare_bits`] is enough to narrow this op's result to a smaller type.
    pub(crate) fn narrows(self) -> bool {
        match self {
            Self::Integer(operator) => !operator.is_comparison(),
            _ => matches!(self, Self::Move | Self::Absolute),
        }
    }
}

/// One use of an intrinsic.
#[derive(Debug)]
pub(crate) struct Site {
    /// The intrinsic's first spelling. It is empty for an operator on strings.
    pub(crate) name: &'static str,
    pub(crate) action: Action,
    pub(crate) arguments: Vec<Argument>,
}

/// What a site does with its intrinsic.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Action {
    Call,
    Read,
    Write,
    JoinText,
    CompareText,
    /// The intrinsic is not implemented, so the program must not be able to get here.
    Refuse,
}

#[derive(Debug, Clone)]
pub(crate) struct Argument {
    pub(crate) slot: Slot,
    pub(crate) passed: Passed,
}

/// What an argument's slot holds.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Passed {
    Integer,
    Float,
    /// The address of a string literal.
    Literal,
    /// The address of a variable: its size if that is known, and the scalars that repeat in it.
    Memory {
        slots: Option<usize>,
        pattern: Vec<Scalar>,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Routine {
    pub(crate) name: String,
    /// `None` for a prototype that is never defined.
    pub(crate) entry: Option<u32>,
    pub(crate) frame_slots: usize,
}

/// A parameter or a local variable, for the debugger.
#[derive(Debug)]
pub(crate) struct Local {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) slot: Slot,
    /// Whether the slot holds the variable's address.
    pub(crate) is_reference: bool,
    /// The ops at which it is in scope.
    pub(crate) ops: Range<usize>,
}

/// The routine that computes the initial values of globals that are not constants.
pub(crate) const START_UP: usize = 0;

#[derive(Debug, Default)]
pub(crate) struct Bytecode {
    /// The address and type of the value that a step's routine leaves, if it leaves one.
    pub(crate) step_results: BTreeMap<usize, (usize, Type)>,
    pub(crate) ops: Vec<Op>,
    /// Where each op came from.
    pub(crate) positions: Vec<Position>,
    /// The name of the array, for each `Index` op.
    pub(crate) array_names: BTreeMap<usize, String>,
    pub(crate) locals: Vec<Local>,
    pub(crate) sites: Vec<Site>,
    pub(crate) routines: Vec<Routine>,
    /// The routine of each task; `main` is the first.
    pub(crate) tasks: Vec<usize>,
    /// Globals and constants as they are at the start.
    pub(crate) image: Vec<i32>,
    /// The part of the image that each variable takes.
    pub(crate) variables: Vec<Range<usize>>,
    /// The addresses in the image that the program takes pointers to.
    pub(crate) addressed: BTreeSet<usize>,
}

#[inline(always)]
pub(crate) fn to_float(slot: i32) -> f32 {
    f32::from_bits(slot as u32)
}

#[inline(always)]
pub(crate) fn from_float(value: f32) -> i32 {
    value.to_bits() as i32
}
