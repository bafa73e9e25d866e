//! Why a picture cannot be made.

use boardbench_hal::Instant;

pub(crate) type Result<T> = std::result::Result<T, DrawError>;

/// Why a picture cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    #[error("there is nothing to animate from {start} to {end}")]
    EmptyAnimation { start: Instant, end: Instant },
    #[error(
        "that is {frames} frames, and the limit is {limit}; raise the speed or shorten the span"
    )]
    TooManyFrames { frames: f64, limit: f64 },
    #[error("the picture has no size")]
    EmptyPicture,
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Svg(#[from] resvg::usvg::Error),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
}
