use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::input::is_standard_input;
use crate::{MAX_COLUMNS, MAX_LINE_BYTES};

/// The result of reading.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a table or score list could not be read, and where.
#[derive(Debug)]
pub struct Error {
    /// The file; `-` is standard input.
    pub path: PathBuf,
    /// The line, or the row of an array, counted from 1. None if the problem is with the whole file.
    pub line: Option<u64>,
    /// What is wrong.
    pub problem: Problem,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = if is_standard_input(&self.path) { Path::new("standard input") } else { &self.path }.display();
        let (line, problem) = (self.line.map(|line| format!(", line {line}")), self.problem.to_string());
        write!(f, "{file}{}: {problem}", line.unwrap_or_default())?;
        if problem.contains(char::REPLACEMENT_CHARACTER) {
            f.write_str(". A � is text that was not saved as UTF-8; save it as CSV (UTF-8)")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.problem.source()
    }
}

/// What is wrong with a table or score list. Messages name the command-line option that helps, if one does.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents it and its fields")]
pub enum Problem {
    #[error("cannot read it")]
    Io(#[from] io::Error),
    #[error("it is empty")]
    Empty,
    #[error("it has no rows of data")]
    NoRows,
    #[error("it is neither text nor a .npy array; save or unpack it as CSV (UTF-8)")]
    NotText,
    #[error("it is not a .npy array that can be read: {0}")]
    BadArray(String),
    #[error("the row is longer than the limit of {} MiB, or has a quote that is never closed", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    #[error("it has more columns than the limit of {MAX_COLUMNS}")]
    TooManyColumns,
    #[error("a cell opens with a quote (\") but does not end with one")]
    BadQuote,
    #[error("expected {expected} cells, but found {found} in {}", quoted(.row))]
    Ragged { expected: usize, found: usize, row: String },

    #[error("it has no header; add a first row that names the columns, among them {}", quoted(.wanted))]
    NoHeader { wanted: String },
    #[error(
        "this line is unlike the scores below it; if it is a title, start it with #. \
         If it is a trial, write it as they are"
    )]
    UnmarkedTitle,
    #[error("the header stands here again, as if files had been joined; remove this line")]
    RepeatedHeader,
    #[error("it has no column {}; its columns are {}", quoted(.name), listed(.columns))]
    MissingColumn { name: String, columns: Vec<String> },
    #[error("it has no label column {}; name one with --label. Its columns are {}", quoted(.name), listed(.columns))]
    MissingLabelColumn { name: String, columns: Vec<String> },
    #[error("more than one column is named {}; rename them", quoted(.name))]
    DuplicateColumn { name: String },
    #[error(
        "column {position} holds {} but has no name in the header; give it one, and --ignore it if it is no feature",
        quoted(.value)
    )]
    UnnamedColumn { position: usize, value: String },
    #[error("no column is left to use as a feature")]
    NoFeatures,

    #[error("{} in column {} is not a number", quoted(.value), quoted(.column))]
    NotANumber { column: String, value: String },
    #[error(
        "{} in column {} is not a number; correct it, or leave the column out with --ignore {}",
        quoted(.value), quoted(.column), as_argument(.column)
    )]
    TextFeature { column: String, value: String },
    #[error(
        "{} in column {} has a thousands separator or an ambiguous decimal mark; \
         save the file with one kind of decimal mark and no thousands separators. \
         If it is a decimal, give the first such number a fourth decimal place",
        quoted(.value), quoted(.column)
    )]
    AmbiguousNumber { column: String, value: String },
    #[error("the weight {} in column {} is not a finite number of at least 0", quoted(.value), quoted(.column))]
    BadWeight { column: String, value: String },

    #[error("the label is missing")]
    MissingLabel,
    #[error("the label {} is a third value, after {}; there must be two classes", quoted(.value), listed(.classes))]
    ThirdLabel { value: String, classes: Vec<String> },
    #[error("every row has the label {}; both classes are needed", quoted(.value))]
    OneClass { value: String },
    #[error("the labels are {}; say which value is the positive class with --positive", listed(.values))]
    UnknownPositive { values: Vec<String> },
    #[error("no row has the positive label {}; the labels are {}", quoted(.positive), listed(.values))]
    AbsentPositive { positive: String, values: Vec<String> },
}

impl Problem {
    pub(crate) fn at(self, line: u64) -> Fault {
        Fault(Box::new((Some(line), self)))
    }
}

/// An [`Error`] that does not know its file yet. It is boxed to keep the results of the parser's loops small.
#[derive(Debug)]
pub(crate) struct Fault(Box<(Option<u64>, Problem)>);

impl Fault {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        let (line, problem) = *self.0;
        Error { path: path.into(), line, problem }
    }
}

impl<P: Into<Problem>> From<P> for Fault {
    fn from(problem: P) -> Self {
        Self(Box::new((None, problem.into())))
    }
}

/// A user's text for a message: shortened, with control characters made visible.
fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

fn listed(texts: &[String]) -> String {
    const SHOWN: usize = 12;
    let quoted_list = |texts: &[String]| texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", ");
    match texts {
        [] => "none".into(),
        [only] => quoted(only),
        [.., last] if texts.len() > SHOWN => format!("{}, … {}", quoted_list(&texts[..SHOWN - 1]), quoted(last)),
        [first @ .., last] => format!("{} and {}", quoted_list(first), quoted(last)),
    }
}

fn as_argument(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') { name.into() } else { quoted(name) }
}
