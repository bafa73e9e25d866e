//! Why a report cannot be written.

pub(crate) type Result<T, E = ReportError> = std::result::Result<T, E>;

/// Why a report cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// Its destination took no more.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A chart could not be drawn.
    #[error(transparent)]
    Draw(#[from] boardbench_draw::DrawError),
    /// A web page could not be filled in.
    #[error(transparent)]
    Template(#[from] minijinja::Error),
    /// The JUnit XML could not be encoded.
    #[error(transparent)]
    Junit(#[from] quick_junit::SerializeError),
}
