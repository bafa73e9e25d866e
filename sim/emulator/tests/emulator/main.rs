//! The emulated brick, on Debian's image and on images of our own.

mod bare_metal;
mod boot;
mod debugger;
mod endings;
mod kit;
mod programs;
mod reference;
mod sensors;
mod support;
