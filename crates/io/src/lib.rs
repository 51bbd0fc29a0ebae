//! Reading tables and score lists, as CSV in the ways that people save it or as `.npy`, and writing results as CSV.
//!
//! [`read_table`] reads a whole table for training, and [`TableReader`] streams one in batches. [`TableOptions`] tells
//! both which columns to take. [`read_scores`] reads a score list. All of them share one parallel reader, which finds
//! the format, separator, decimal mark and header by itself, and takes the path `-` for standard input.
//! [`DecisionWriter`] and [`CsvWriter`] write CSV that is safe to open in a spreadsheet.
//!
//! ```
//! use skewboost_io::{TableOptions, read_table};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("parts.csv");
//!
//! std::fs::write(&path, "width;height;Label\n1,5;20;yes\n2,25;NA;no\n")?;
//! let table = read_table(&path, &TableOptions::default())?;
//!
//! assert_eq!(table.feature_names, ["width", "height"]);
//! assert_eq!(table.features[[1, 0]], 2.25);
//! assert!(table.features[[1, 1]].is_nan());
//! assert_eq!(table.labels, [true, false]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod csv;
mod error;
mod input;
mod labels;
mod npy;
mod number;
mod plan;
mod reader;
mod rows;
mod scores;
mod stream;
mod table;
mod text;
mod write;

pub use error::{Error, Problem, Result};
pub use labels::{LabelSpelling, Positive};
pub use ndarray;
pub use scores::{Confidence, ScoreList, ScoreOptions, read_genuine_and_impostor, read_scores};
pub use stream::{Batch, TableReader};
pub use table::{Features, Table, TableOptions, read_table};
pub use text::TextColumn;
pub use write::{CsvWriter, DecisionWriter};

/// A column of 1 and 0 beside labels that have another name or spelling. A score list takes its classes from it, unless
/// the options name a label column or a positive value.
pub const IS_POSITIVE: &str = "is_positive";

/// The longest row of a text table: 64 MiB.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// The most columns that a table may have.
pub const MAX_COLUMNS: usize = 1_000_000;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
