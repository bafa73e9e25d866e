//! The programs that run boardbench's machines.
