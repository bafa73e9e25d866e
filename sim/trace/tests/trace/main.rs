//! Reading and writing VCD files.

mod bad_files;
mod common;
mod dialects;
mod limits;
mod names;
mod values;
mod viewers;
mod writing;
