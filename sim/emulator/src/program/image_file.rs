//! Finding and reading a firmware image. LEGO's licence covers it, so boardbench has none.

use std::path::{Path, PathBuf};

use boardbench_config::{Files, ReadError};

use crate::{Image, ImageError};

/// Where the package `nxt-firmware` of Debian and Ubuntu puts its image.
pub const INSTALLED_IMAGE: &str = "/usr/share/nxt-firmware/nxt_firmware.bin";
/// This is well over the flash's size, so that [`Image`] can say what a wrong file is.
const FILE_BYTES_MAX: u64 = 16 << 20;

pub(super) struct ImageFile {
    pub path: PathBuf,
    pub image: Image,
    pub digest: blake3::Hash,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ImageFileError {
    #[error(
        "this program runs on LEGO's firmware, which boardbench may not include. Install it with \
         `sudo apt install nxt-firmware`, or give a .bin or .rfw file in `firmware.image`"
    )]
    NotInstalled,
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, ReadError),
    #[error("cannot use {0} as a firmware image: {1}")]
    NoImage(PathBuf, ImageError),
}

impl ImageFile {
    pub(super) fn installed() -> Result<Self, ImageFileError> {
        match Path::new(INSTALLED_IMAGE).exists() {
            true => Self::read(INSTALLED_IMAGE.into(), Files::Disk),
            false => Err(ImageFileError::NotInstalled),
        }
    }

    pub(super) fn read(path: PathBuf, files: Files) -> Result<Self, ImageFileError> {
        let bytes = files.read(&path, FILE_BYTES_MAX);
        let bytes = bytes.map_err(|error| ImageFileError::Unreadable(path.clone(), error))?;
        let digest = blake3::hash(&bytes);
        match Image::new(bytes) {
            Ok(image) => Ok(Self { path, image, digest }),
            Err(error) => Err(ImageFileError::NoImage(path, error)),
        }
    }

    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }
}
