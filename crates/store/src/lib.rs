//! Model files: any serde value, versioned, checksummed and written atomically.
//!
//! [`save`] writes a value under a *kind*, a word such as `"classifier"` that says what the file holds, and [`load`]
//! refuses a file of another kind. A name that ends in `.json` gets a form that people and other programs can read. A
//! [`ModelFile`] tells its kind first, and [`Output`] is any file that must appear whole or not at all.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("votes.model");
//! skewboost_store::save(&path, "votes", &vec![0.5, -1.25])?;
//!
//! assert_eq!(skewboost_store::ModelFile::read(&path)?.kind(), "votes");
//! let votes: Vec<f64> = skewboost_store::load(&path, "votes")?;
//! assert_eq!(votes, [0.5, -1.25]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod error;
mod json;
mod model_file;
mod output;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use error::{Error, Flaw, Result};
pub use model_file::ModelFile;
pub use output::Output;

/// The version of the file format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// The size of the largest model file that is written or read: 1 GiB.
pub const MAX_MODEL_BYTES: usize = 1 << 30;

/// Writes `value` in the binary form, unless the name ends in `.json`. A file there is replaced whole or left as it was.
///
/// JSON has no infinities and no NaN, so a type that can hold them must serialise them as something else.
pub fn save<T: Serialize + ?Sized>(path: impl AsRef<Path>, kind: &str, value: &T) -> Result<()> {
    Output::create(path)?.save(kind, value)
}

/// Reads a value of the given kind from a file in either form.
pub fn load<T: DeserializeOwned>(path: impl AsRef<Path>, kind: &str) -> Result<T> {
    ModelFile::read(path)?.value(kind)
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
