//! Annotation files, lists and folders as people save them.

use std::fs;

use tempfile::TempDir;

use super::message;
use crate::{Annotation, Rect, list_images, read_annotations};

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my cars")).unwrap();
    for name in ["my cars/take 2 #1 é.JPG", "my cars/._hidden.jpg", "a.png", "notes.doc"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    folder
}

pub(super) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_spelling_of_an_annotation_file_reads_the_same() {
    let clean = "my cars/take 2 #1 é.JPG 2 -1 2 30 40 5 6 7 8\na.png 0\n";
    let spellings = [
        clean.into(),
        format!("\u{feff}# cars\n\n{clean}  \n").into(),
        utf16(&clean.replace('\n', "\r\n").replace('/', "\\")),
        clean.replace('\n', "\r").into(),
        clean.replace("my", "\"my").replace("JPG ", "JPG\"\t").into(),
        clean.replace(" 5 6", "\n  5.0\t6.2").replace("png 0", "png 0 # none of 3").into(),
        clean.replace("2 -1 2 30 40 5 6 7 8", "1 -1 2 30 40\nmy cars/take 2 #1 é.JPG 1 5 6 7 8").into(),
    ];
    let folder = folder();
    let boxes = vec![Rect::new(-1, 2, 30, 40), Rect::new(5, 6, 7, 8)];
    let expected = [("my cars/take 2 #1 é.JPG", boxes), ("a.png", Vec::new())]
        .map(|(name, boxes)| Annotation { image: folder.path().join(name), boxes });
    for (index, bytes) in spellings.iter().enumerate() {
        fs::write(folder.path().join("cars.info"), bytes).unwrap();
        assert_eq!(read_annotations(folder.path().join("cars.info")).unwrap(), expected, "spelling {index}");
    }
}

#[test]
fn a_bad_annotation_names_its_line_and_cause() {
    let folder = folder();
    for (line, cause) in [
        ("a.png 2 1 2 3 4", "box count 2, then 4 numbers"),
        ("a.png 10 20 30 40", "box count 10, then 3 numbers"),
        ("a.png,1,1,2,3,4", "with spaces between"),
        ("a.png 1 0.1 0.2 0.3 0.4", "in pixels"),
        ("a.png 1 NaN 2 3 4", "in pixels"),
        ("b.png 0", "there is no image \"b.png\""),
    ] {
        fs::write(folder.path().join("cars.info"), format!("a.png 0\n\n{line}\n")).unwrap();
        let message = message(&read_annotations(folder.path().join("cars.info")).unwrap_err());
        assert!(message.contains("cars.info: line 3: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_folder_and_a_list_give_their_images() {
    let folder = folder();
    let images = ["a.png", "my cars/take 2 #1 é.JPG"].map(|name| folder.path().join(name));
    assert_eq!(list_images(folder.path()).unwrap(), images);

    // The last path is relative to the working directory, which is the crate's.
    let list = folder.path().join("list.txt");
    fs::write(&list, "# all\r\na.png\r\n\r\nmy cars\\take 2 #1 é.JPG \r\nCargo.toml").unwrap();
    assert_eq!(list_images(&list).unwrap(), [&images[..], &["Cargo.toml".into()]].concat());
}
