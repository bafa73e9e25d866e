//! Matches, both ends of the Gomocup protocol, and game files.

mod matches;
#[cfg(unix)]
mod outside;
mod saved;
mod serve;
