//! Reading a model file in either form.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::{Error, Flaw, MAX_MODEL_BYTES, Result, binary, json};

/// Enough of a file to tell its form, so that a large foreign file is refused unread.
const HEAD_BYTES: u64 = 256;

#[derive(Debug)]
enum Form {
    Binary,
    Json,
}

impl Form {
    fn of(head: &[u8]) -> std::result::Result<Self, Flaw> {
        if head.is_empty() {
            Err(Flaw::Empty)
        } else if head.starts_with(binary::MAGIC) || binary::MAGIC.starts_with(head) {
            Ok(Self::Binary)
        } else if head.trim_ascii_start().starts_with(b"{") {
            Ok(Self::Json)
        } else {
            Err(Flaw::Foreign)
        }
    }
}

/// A model file in either form, read whole, of which only the kind has been decoded.
#[derive(Debug)]
pub struct ModelFile {
    path: PathBuf,
    form: Form,
    kind: String,
    bytes: Vec<u8>,
}

impl ModelFile {
    /// Reads the file, and checks that it is a whole model file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unreadable = |source| Error::Read { path: path.into(), source };
        let file = File::open(path).map_err(unreadable)?;
        // An editor may have given JSON a byte-order mark. Without one, bytes pass through as they are.
        let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&file);

        let mut bytes = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        let form = Form::of(&bytes).map_err(refusal(path))?;
        if file.metadata().map_err(unreadable)?.len() > MAX_MODEL_BYTES as u64 {
            return Err(refusal(path)(Flaw::TooLarge));
        }
        // A pipe has no length to check.
        reader.take(MAX_MODEL_BYTES as u64 - HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        let kind = match form {
            Form::Binary => binary::open(&bytes).map(|(kind, _)| kind.to_owned()),
            Form::Json => json::open(&bytes),
        };
        Ok(Self { path: path.into(), form, kind: kind.map_err(refusal(path))?, bytes })
    }

    /// The kind of value that it holds.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Its value, which must be of this kind.
    pub fn value<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        match self.form {
            _ if self.kind != kind => Err(Flaw::WrongKind { found: self.kind.clone(), expected: kind.into() }),
            Form::Binary => binary::open(&self.bytes).and_then(|(_, value)| binary::decode(value)),
            Form::Json => json::decode(&self.bytes),
        }
        .map_err(refusal(&self.path))
    }
}

fn refusal(path: &Path) -> impl Fn(Flaw) -> Error {
    move |flaw| Error::Refused { path: path.into(), flaw }
}
