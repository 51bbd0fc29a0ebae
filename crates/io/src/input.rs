//! Opening files and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) type Stream = Box<dyn Read + Send>;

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

/// UTF-16 with a byte-order mark becomes UTF-8, and the mark goes. Any other bytes pass through as they are.
pub(crate) fn decoded(bytes: Stream) -> Stream {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}
