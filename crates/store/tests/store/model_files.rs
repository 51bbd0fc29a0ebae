use std::fs::{self, File};

use proptest::prelude::*;
use serde::de::DeserializeOwned;
use skewboost_store::{Error, Flaw, MAX_MODEL_BYTES, ModelFile, load, save};
use tempfile::{NamedTempFile, tempdir};

type Model = (String, Vec<f64>);

/// Where the version, and the body, start in the binary form.
const VERSION_AT: usize = 11;
const BODY_AT: usize = 27;

fn model() -> Model {
    ("v".into(), vec![0.5])
}

fn load_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Flaw> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    load(&file, "votes").map_err(|error| match error {
        Error::Refused { flaw, .. } => flaw,
        other => panic!("{other}"),
    })
}

/// A file with a right header around any body.
fn sealed(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [&b"\x89skewboost\n\x01\0\0\0"[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

fn saved(kind: &str, value: &impl serde::Serialize) -> Vec<u8> {
    let path = NamedTempFile::new().unwrap().into_temp_path();
    save(&path, kind, value).unwrap();
    std::fs::read(&path).unwrap()
}

#[test]
fn the_binary_form_is_as_documented() {
    let body = b"\x05\0\0\0\0\0\0\0votes\x01\0\0\0\0\0\0\0v\x01\0\0\0\0\0\0\0\0\0\0\0\0\0\xe0\x3f";
    assert_eq!(saved("votes", &model()), sealed(body));
}

#[test]
fn a_file_cut_anywhere_is_cut_off() {
    let json = br#"{"format": "skewboost", "version": 1, "kind": "votes", "model": ["v", [0.5]]}"#;
    for file in [&saved("votes", &model())[..], json] {
        assert_eq!(load_bytes(file), Ok(model()));
        for length in 1..file.len() {
            assert_eq!(load_bytes::<Model>(&file[..length]), Err(Flaw::CutOff), "{length}");
        }
    }
}

#[test]
fn any_changed_bit_is_noticed() {
    let file = saved("votes", &model());
    for bit in 0..8 * file.len() {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let flaw = load_bytes::<Model>(&damaged).unwrap_err();
        assert!(bit / 8 < BODY_AT || flaw == Flaw::Damaged, "{bit}: {flaw}");
    }
    assert_eq!(load_bytes::<Model>(&[&file[..], b"\n"].concat()), Err(Flaw::Damaged));
}

#[test]
fn other_files_are_named_as_such() {
    assert_eq!(load_bytes::<Model>(b""), Err(Flaw::Empty));
    for file in [&b"a,label\n1,0\n"[..], b"\x89PNG\r\n", b"<?xml?>", br#"{"learner": {}}"#] {
        assert_eq!(load_bytes::<Model>(file), Err(Flaw::Foreign));
    }
}

#[test]
fn a_newer_version_asks_for_an_upgrade() {
    let mut file = saved("votes", &model());
    file[VERSION_AT] = 2;
    assert_eq!(load_bytes::<Model>(&file), Err(Flaw::Newer(2)));
    assert_eq!(load_bytes::<Model>(br#"{"format": "skewboost", "version": 7, "kind": "x"}"#), Err(Flaw::Newer(7)));
}

#[test]
fn the_wrong_kind_names_both() {
    let flaw = load_bytes::<Model>(&saved("detector", &1)).unwrap_err();
    assert_eq!(flaw.to_string(), "holds a detector model, but a votes model is needed here");
}

#[test]
fn false_lengths_are_refused() {
    for length in [1 << 29, 1 << 40, u64::MAX] {
        let file = sealed(&[&b"\x05\0\0\0\0\0\0\0votes"[..], &length.to_le_bytes()].concat());
        assert!(matches!(load_bytes::<String>(&file), Err(Flaw::Invalid(_))));
        assert!(matches!(load_bytes::<Vec<f64>>(&file), Err(Flaw::Invalid(_))));
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let file = NamedTempFile::new().unwrap();
    save(&file, "votes", &model()).unwrap();
    File::options().write(true).open(&file).unwrap().set_len(MAX_MODEL_BYTES as u64 + 1).unwrap();
    assert!(matches!(ModelFile::read(&file), Err(Error::Refused { flaw: Flaw::TooLarge, .. })));
}

#[test]
fn json_survives_an_editor() {
    let text =
        "\u{feff}\r\n{\"model\": [\"v\", [0.5]], \"kind\": \"votes\", \"version\": 1, \"format\": \"skewboost\"}";
    assert_eq!(load_bytes(text.as_bytes()), Ok(model()));
    assert_eq!(load_bytes(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), Ok(model()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn both_forms_read_back_exactly(model: Model) {
        let folder = tempdir().unwrap();
        let (binary, json) = (folder.path().join("a.model"), folder.path().join("a.json"));
        save(&binary, "votes", &model).unwrap();
        save(&json, "votes", &model).unwrap();
        for path in [binary, json] {
            prop_assert_eq!(ModelFile::read(&path).unwrap().kind().to_owned(), "votes");
            prop_assert_eq!(&load::<Model>(&path, "votes").unwrap(), &model);
        }
    }
}
