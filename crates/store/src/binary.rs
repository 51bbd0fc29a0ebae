//! The binary form, and the only module that knows of bincode.
//!
//! A file is the magic, the version (u32), the length of the body (u64), the body's CRC-32 (u32), and the body, which
//! is the kind followed by the value. Numbers are little-endian.

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Flaw, MAX_MODEL_BYTES, VERSION};

/// As in PNG, the high byte keeps tools from taking the file for text.
pub(crate) const MAGIC: &[u8] = b"\x89skewboost\n";

/// With integers of fixed width the limit counts the file's own bytes, so whatever was saved can be loaded.
fn config() -> impl Config {
    config::standard().with_fixed_int_encoding().with_limit::<MAX_MODEL_BYTES>()
}

pub(crate) fn encode<T: Serialize + ?Sized>(kind: &str, value: &T) -> Result<Vec<u8>, Error> {
    let body =
        bincode::serde::encode_to_vec((kind, value), config()).map_err(|error| Error::Serialise(error.to_string()))?;
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    Ok([MAGIC, &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &body].concat())
}

/// Checks a whole file, and returns its kind and the bytes of its value.
pub(crate) fn open(file: &[u8]) -> Result<(&str, &[u8]), Flaw> {
    let mut rest = file.strip_prefix(MAGIC).ok_or(Flaw::CutOff)?;
    let version = u32::from_le_bytes(take(&mut rest)?);
    if version > VERSION {
        return Err(Flaw::Newer(version));
    }
    let length = u64::from_le_bytes(take(&mut rest)?);
    let checksum = u32::from_le_bytes(take(&mut rest)?);
    if (rest.len() as u64) < length {
        return Err(Flaw::CutOff);
    }
    if version == 0 || rest.len() as u64 > length || crc32fast::hash(rest) != checksum {
        return Err(Flaw::Damaged);
    }
    let (kind, used) = bincode::serde::borrow_decode_from_slice(rest, config()).map_err(invalid)?;
    Ok((kind, &rest[used..]))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Flaw> {
    match bincode::serde::decode_from_slice(bytes, config()).map_err(invalid)? {
        (value, used) if used == bytes.len() => Ok(value),
        (_, used) => Err(Flaw::Invalid(format!("{} bytes are left over", bytes.len() - used))),
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Flaw> {
    let (first, rest) = bytes.split_first_chunk().ok_or(Flaw::CutOff)?;
    *bytes = rest;
    Ok(*first)
}

fn invalid(error: DecodeError) -> Flaw {
    Flaw::Invalid(match error {
        // A type's own validation speaks through this variant.
        DecodeError::OtherString(reason) => reason,
        DecodeError::LimitExceeded | DecodeError::UnexpectedEnd { .. } => "it claims more data than it has".into(),
        other => other.to_string(),
    })
}
