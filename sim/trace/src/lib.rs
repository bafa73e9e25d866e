//! Logic traces in the VCD format.
