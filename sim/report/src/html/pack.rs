//! Data for the page's script: JSON, compressed, as base64. No user's text can break out of that.

use std::io::{self, BufWriter};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use serde::Serialize;

use crate::error::Result;

/// An element's id, and its packed data.
pub(super) type Pack = (String, String);

pub(super) fn pack(data: &impl Serialize) -> Result<String> {
    let mut out = BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut out, data).map_err(io::Error::from)?;
    let bytes = out.into_inner().map_err(io::Error::from)?.finish()?;
    Ok(STANDARD.encode(bytes))
}
