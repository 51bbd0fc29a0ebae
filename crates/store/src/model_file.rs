//! Reading a model file in either form.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::{Error, Flaw, MAX_MODEL_BYTES, Result, binary, json};

/// Enough of a file to tell its form, so that a large foreign file is refused unread.
const HEAD_BYTES: u64 = 256;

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

pub(crate) struct ModelFile<'a> {
    path: &'a Path,
    form: Form,
    bytes: Vec<u8>,
}

impl<'a> ModelFile<'a> {
    pub(crate) fn read(path: &'a Path) -> Result<Self> {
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
        Ok(Self { path, form, bytes })
    }

    pub(crate) fn kind(&self) -> Result<String> {
        match self.form {
            Form::Binary => binary::open(&self.bytes).map(|(kind, _)| kind.to_owned()),
            Form::Json => json::open(&self.bytes),
        }
        .map_err(refusal(self.path))
    }

    pub(crate) fn value<T: DeserializeOwned>(&self, expected: &str) -> Result<T> {
        let found = self.kind()?;
        match self.form {
            _ if found != expected => Err(Flaw::WrongKind { found, expected: expected.into() }),
            Form::Binary => binary::open(&self.bytes).and_then(|(_, value)| binary::decode(value)),
            Form::Json => json::decode(&self.bytes),
        }
        .map_err(refusal(self.path))
    }
}

fn refusal(path: &Path) -> impl Fn(Flaw) -> Error {
    move |flaw| Error::Refused { path: path.into(), flaw }
}
