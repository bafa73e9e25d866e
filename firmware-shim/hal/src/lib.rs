//! The interface between firmware and boardbench's machines.
