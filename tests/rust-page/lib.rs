//! The Rust in the manual, as doc tests. They run in this folder, so it links to the example's scenarios.

#[cfg(doctest)]
#[doc = include_str!("../../docs/how-to/rust.md")]
struct Page;
