//! Small ROBOTC programs, compiled and run on a mock brick.

mod listing;
mod mock;
