//! Opening files and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) type Stream = Box<dyn Read + Send>;

/// Opens a text file, or standard input for `-`, as UTF-8 without a byte-order mark.
///
/// UTF-16 with a byte-order mark is decoded. Any other bytes pass through as they are.
pub fn open_text(path: impl AsRef<Path>) -> io::Result<impl BufRead + Send + 'static> {
    Ok(BufReader::new(decoded(open(path.as_ref())?)))
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn open(path: &Path) -> io::Result<Stream> {
    Ok(if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The size of a regular file. Pipes have none.
pub(crate) fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|metadata| metadata.is_file() && !is_standard_input(path)).map(|file| file.len())
}

pub(crate) fn decoded(bytes: Stream) -> Stream {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}
