//! Hardware models of boardbench's machines.
