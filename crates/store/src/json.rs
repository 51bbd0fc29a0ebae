//! The JSON form: `{"format": "skewboost", "version": 1, "kind": …, "model": …}`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Flaw, VERSION};

const FORMAT: &str = "skewboost";

pub(crate) fn encode<T: Serialize + ?Sized>(kind: &str, model: &T) -> Result<Vec<u8>, Error> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        format: &'a str,
        version: u32,
        kind: &'a str,
        model: T,
    }
    let mut bytes = serde_json::to_vec_pretty(&Document { format: FORMAT, version: VERSION, kind, model })
        .map_err(|error| Error::Serialise(error.to_string()))?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Checks a whole file, and returns its kind.
pub(crate) fn open(file: &[u8]) -> Result<String, Flaw> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u32,
        kind: String,
    }
    match serde_json::from_slice::<Header>(file) {
        Ok(header) if header.format != FORMAT => Err(Flaw::Foreign),
        Ok(header) if header.version > VERSION => Err(Flaw::Newer(header.version)),
        Ok(header) => Ok(header.kind),
        Err(error) if error.is_data() => Err(Flaw::Foreign),
        Err(error) if error.is_eof() || !file.trim_ascii_end().ends_with(b"}") => Err(Flaw::CutOff),
        Err(error) => Err(Flaw::Invalid(error.to_string())),
    }
}

pub(crate) fn decode<T: DeserializeOwned>(file: &[u8]) -> Result<T, Flaw> {
    #[derive(Deserialize)]
    struct Body<T> {
        model: T,
    }
    serde_json::from_slice(file).map(|Body { model }| model).map_err(|error| Flaw::Invalid(error.to_string()))
}
