//! Finds the globals that nothing in a program can change.

use crate::bytecode::{Bytecode, MEMORY_SLOTS, Slot};

/// The places in the memory image that keep their initial values through any run.
pub(crate) struct Constants {
    can_change: Vec<bool>,
}

impl Constants {
    pub(crate) fn of(code: &Bytecode) -> Self {
        let mut can_change = vec![false; MEMORY_SLOTS];
        for op in code.ops.iter().filter(|op| !op.to.is_local()) {
            can_change[usize::from(op.to.offset)] = true;
        }
        // A pointer to any part of a variable can reach the rest of it.
        for variable in &code.variables {
            if code.addressed.range(variable.clone()).next().is_some() {
                can_change[variable.clone()].fill(true);
            }
        }
        Self { can_change }
    }

    pub(crate) fn can_change(&self, address: usize) -> bool {
        self.can_change[address]
    }

    pub(super) fn value(&self, code: &Bytecode, slot: Slot) -> Option<i32> {
        let address = usize::from(slot.offset);
        code.image.get(address).copied().filter(|_| !slot.is_local() && !self.can_change(address))
    }
}
