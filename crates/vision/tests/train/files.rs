use std::fs;
use std::path::Path;

use skewboost_vision::train::{Sources, Training, TrainingSet, synthetic};
use skewboost_vision::{GreyImage, Size};
use tempfile::TempDir;

use crate::quick;

fn save(path: &Path, image: &GreyImage) {
    let Size { width, height } = image.size();
    fs::write(path, [format!("P5 {width} {height} 255\n").as_bytes(), image.pixels()].concat()).unwrap();
}

/// Holds `crops/` with three pictures of 30 by 20, and `my scenes/` with two of 90 by 70.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, count, size) in [("crops", 3, Size::new(30, 20)), ("my scenes", 2, Size::new(90, 70))] {
        fs::create_dir(folder.path().join(name)).unwrap();
        (0..count).for_each(|n| save(&folder.path().join(format!("{name}/{n}.pgm")), &picture(size, n)));
    }
    folder
}

/// Smooth, as photographs are.
fn picture(size: Size, seed: u64) -> GreyImage {
    let scene = synthetic::scene(Size::new(200, 200), 0, seed).unwrap().0;
    let rows = scene.pixels().chunks(200).skip(60).take(size.height);
    GreyImage::new(rows.flat_map(|row| row[60..][..size.width].to_vec()).collect(), size).unwrap()
}

fn read(folder: &TempDir, positives: &str, backgrounds: &str, window: Option<Size>) -> Result<TrainingSet, String> {
    let sources = Sources { window, ..Sources::new(folder.path().join(positives), folder.path().join(backgrounds)) };
    TrainingSet::read(&sources).map_err(|error| {
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
        causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
    })
}

fn assert_same_pictures(expected: &TrainingSet, found: &TrainingSet) {
    let checkpoint = Training::new(expected, &quick()).unwrap().checkpoint();
    Training::new(found, &quick()).unwrap().resume(checkpoint).unwrap();
}

fn vec_file(size: Size, count: u64) -> Vec<u8> {
    let mut bytes = [1000, size.area() as u32, 0].map(u32::to_le_bytes).concat();
    for seed in 0..count {
        bytes.push(0);
        bytes.extend(picture(size, seed).pixels().iter().flat_map(|&level| [level, 0]));
    }
    bytes
}

#[test]
fn every_form_of_input_gives_the_same_set() {
    let folder = folder();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let expected = read(&folder, "crops", "my scenes", None).unwrap();
    assert_eq!((expected.objects(), expected.backgrounds(), expected.window()), (3, 2, Size::new(30, 20)));

    let list = "# scenery\r\n\r\nmy scenes\\0.pgm\r\n  \"my scenes/1.pgm\"  \r\n";
    write("plain.txt", list.as_bytes());
    write("marked.txt", format!("\u{feff}{list}").as_bytes());
    write("wide.txt", &format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    write(
        "boxes.info",
        b"crops\\0.pgm 1 0 0 30 20\r\n\r\ncrops/1.pgm\t1\t0 0 30 20\r\n# no more\r\ncrops/2.pgm 1 0 0 30 20",
    );
    write("crops.txt", b"# take 2\ncrops/0.pgm\ncrops/1.pgm\ncrops/2.pgm\n");
    write("crops.VEC", &vec_file(Size::new(30, 20), 3));
    for (positives, backgrounds) in
        [("boxes.info", "plain.txt"), ("crops.txt", "marked.txt"), ("crops.VEC", "wide.txt")]
    {
        assert_same_pictures(&expected, &read(&folder, positives, backgrounds, None).unwrap());
    }
}

#[test]
fn annotated_scenes_give_negatives_unless_they_are_partly_annotated() {
    let folder = folder();
    let positives = folder.path().join("scenes.info");
    fs::write(&positives, "my scenes/0.pgm 2 5 5 20 20 40 30 25 25\nmy scenes/1.pgm 0\n").unwrap();
    let counts = |partly_annotated| {
        let set = TrainingSet::read(&Sources { positives: positives.clone(), partly_annotated, ..Sources::default() });
        set.map(|set| (set.objects(), set.backgrounds())).unwrap()
    };
    assert_eq!((counts(false), counts(true)), ((2, 2), (2, 0)));
}

#[test]
fn a_missing_or_unreadable_picture_is_named_on_reading() {
    let folder = folder();
    fs::write(folder.path().join("bg.txt"), "my scenes/0.pgm\ngone.png\n").unwrap();
    let missing = read(&folder, "crops", "bg.txt", None).unwrap_err();
    assert!(missing.contains("line 2") && missing.contains("gone.png"), "{missing}");
    fs::write(folder.path().join("bad.info"), "crops/0.pgm 2 0 0 30 20\n").unwrap();
    assert!(read(&folder, "bad.info", "my scenes", None).unwrap_err().contains("box count 2"));
    fs::write(folder.path().join("my scenes/broken.jpg"), "no picture").unwrap();
    assert!(read(&folder, "crops", "my scenes", None).unwrap_err().contains("broken.jpg"));
}

#[test]
fn a_vec_file_with_the_wrong_window_or_damage_is_refused() {
    let folder = folder();
    let problem = |bytes: &[u8], width, height| {
        fs::write(folder.path().join("a.vec"), bytes).unwrap();
        read(&folder, "a.vec", "my scenes", Some(Size::new(width, height))).map(|set| set.objects())
    };
    let good = vec_file(Size::new(30, 20), 3);
    assert_eq!(problem(&good, 30, 20), Ok(3));
    assert!(problem(&good, 24, 24).unwrap_err().contains("area of 600 pixels and look like 30x20"));
    assert!(problem(&good, 20, 30).unwrap_err().contains("look like 30x20"));
    assert!(problem(&good[..good.len() - 1], 30, 20).unwrap_err().contains("middle of sample 3"));
    assert!(problem(&good[..12], 30, 20).is_err());
    assert!(problem(b"crops/0.pgm 1 0 0 30 20\n", 30, 20).unwrap_err().contains("not a .vec file"));
    assert!(problem(&[1, u32::MAX, 0].map(u32::to_le_bytes).concat(), 30, 20).unwrap_err().contains("out of range"));
}
