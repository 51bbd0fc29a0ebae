//! Text files, however they were saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, limits};

/// Reads a file as UTF-8, or as its byte-order mark says.
pub(crate) fn read(path: &Path) -> Result<String, Error> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > limits::TEXT_BYTES {
        return Err(Error::TextTooLong);
    }
    let mut bytes = Vec::with_capacity(length as usize);
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    // A pipe has no length to check beforehand.
    if decoded.take(limits::TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::TEXT_BYTES {
        return Err(Error::TextTooLong);
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The start of some text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
