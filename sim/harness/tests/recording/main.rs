//! The files of recordings.

mod files;
