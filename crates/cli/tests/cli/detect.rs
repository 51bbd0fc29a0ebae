//! `detect` and `cascade eval`, on scenes of bright spots.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use skewboost::vision::{GreyImage, Rect};

use crate::Folder;

/// One stump that looks for a bright middle.
const CASCADE: &str = "<opencv_storage><spot><stageType>BOOST</stageType><featureType>HAAR</featureType>
<width>12</width><height>12</height><stages><_><stageThreshold>0</stageThreshold><weakClassifiers>
<_><internalNodes>0 -1 0 2.0</internalNodes><leafValues>-1 1</leafValues></_></weakClassifiers></_></stages>
<features><_><rects><_>0 0 12 12 -1</_><_>4 4 4 4 9</_></rects></_></features></spot></opencv_storage>";

const HEADER: &str = "image,x,y,width,height,score,neighbors,size,contrast";

/// A PGM file with a square spot at each `(x, y, side)`.
fn scene(spots: &[(usize, usize, usize)]) -> Vec<u8> {
    let mut pixels = vec![20; 160 * 100];
    for &(x, y, side) in spots {
        pixels.chunks_mut(160).skip(y).take(side).for_each(|row| row[x..x + side].fill(240));
    }
    [b"P5 160 100 255\n", &pixels[..]].concat()
}

fn photos() -> Folder {
    let folder = Folder::with(&[("spot.xml", CASCADE)]);
    folder.write("photos/a.pgm", scene(&[(30, 40, 12)]));
    folder.write("photos/more/a.pgm", scene(&[(30, 40, 12), (110, 50, 8)]));
    folder.write("photos/empty.pgm", scene(&[]));
    folder
}

#[test]
fn a_folder_gives_the_same_boxes_as_csv_and_json_at_any_thread_count() {
    let folder = photos();
    let (csv, json) = (folder.stdout("detect spot.xml photos --threads 1"), folder.json("detect spot.xml photos"));
    assert_eq!(csv, folder.stdout("detect spot.xml photos --threads 3"));
    assert_eq!((csv.lines().next(), csv.lines().count()), (Some(HEADER), 4));
    let truth = [Rect::new(18, 28, 36, 36), Rect::new(18, 28, 36, 36), Rect::new(98, 38, 32, 32)];
    for ((line, found), truth) in csv.lines().skip(1).zip(json.as_array().unwrap()).zip(truth) {
        let rect: Rect = serde_json::from_value(found.clone()).unwrap();
        assert!(rect.overlap(truth) > 0.5, "{rect:?}");
        assert!(line.starts_with(&format!("{},{},{},", found["image"].as_str().unwrap(), rect.x, rect.y)));
    }
    assert!(folder.stdout("detect spot.xml photos --min-neighbors 0").lines().count() > 40);
    assert_eq!(folder.stdout("detect spot.xml photos/empty.pgm"), format!("{HEADER}\n"));
}

#[test]
fn an_unreadable_image_is_named_and_the_rest_go_on() {
    let folder = photos();
    let clean = folder.stdout("detect spot.xml photos");
    folder.write("photos/broken.png", "not a picture");
    let (out, messages) = folder.expect(1, "detect spot.xml photos missing.jpg");
    assert_eq!(out, clean);
    assert!(["broken.png", "missing.jpg", "2 of 5 images"].iter().all(|part| messages.contains(part)), "{messages}");
}

#[test]
fn file_names_stay_text() {
    let folder = photos();
    folder.write("=1,2.pgm", scene(&[(30, 40, 12)]));
    assert!(folder.stdout("detect spot.xml =1,2.pgm").contains("\n\"'=1,2.pgm\","));
}

#[test]
fn drawings_replace_neither_each_other_nor_the_images() {
    let folder = photos();
    folder.write("photos/a.png", scene(&[]));
    folder.stdout("detect spot.xml photos --draw photos");
    assert_eq!(fs::read(folder.path("photos/a.png")).unwrap(), scene(&[]));
    let shades = |name| {
        let drawing = GreyImage::open(folder.path(&format!("photos/{name}.boxes.png"))).unwrap();
        drawing.pixels().iter().collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!(["a", "a-2", "empty", "a-4"].map(shades), [3, 1, 1, 3]);
}

#[test]
fn bad_options_models_and_outputs_are_refused_before_any_result() {
    let folder = photos();
    folder.write("cut.xml", &CASCADE[..200]);
    folder.write("spots.info", "photos/a.pgm 1 18 28 36 36");
    for (status, line, cause) in [
        (1, "detect spot.xml photos --scale-factor 1.0001", "at least 1.001"),
        (1, "detect spot.xml photos --min-size 50 --max-size 40x40", "50x50 is above"),
        (2, "detect spot.xml photos --min-size big", "such as 24x24"),
        (1, "detect cut.xml photos", "cut.xml: line 3"),
        (1, "detect photos/a.pgm spot.xml", "neither a skewboost model"),
        (1, "detect spot.xml photos --draw spot.xml", "cannot make the folder"),
        (1, "cascade eval spot.xml spots.info --plot nowhere/recall.svg", "cannot write"),
    ] {
        let (out, messages) = folder.expect(status, line);
        assert!(out.is_empty() && messages.contains(cause), "{line}: {messages}");
    }
}

#[test]
fn eval_counts_hits_misses_and_false_positives() {
    let folder = photos();
    folder.write(
        "spots.info",
        "photos/a.pgm 1 18 28 36 36\nphotos/more/a.pgm 1 18 28 36 36\nphotos/empty.pgm 2 1 1 9 9 50 1 9 9",
    );
    let report = folder.json("cascade eval spot.xml spots.info --plot recall.svg");
    assert_eq!(["images", "objects", "hits", "false_positives"].map(|key| report[key].as_u64().unwrap()), [3, 4, 2, 1]);
    assert_eq!(report["average_precision"], 0.5);
    assert!(fs::read_to_string(folder.path("recall.svg")).unwrap().starts_with("<svg"));
}

#[test]
fn a_threshold_fitted_to_evals_scores_drops_the_false_positives() {
    let folder = photos();
    let annotate = |index: usize| {
        folder.write(&format!("set/{index}.pgm"), scene(&[(30 + index, 40, 12 + index % 3), (120, 30 + index, 6)]));
        format!("set/{index}.pgm 1 {} 28 38 38\n", 18 + index)
    };
    folder.write("set.info", (0..20).map(annotate).collect::<String>());
    folder.stdout("cascade eval spot.xml set.info --scores scores.csv");
    for confidence in ["", " --confidence contrast"] {
        folder.stdout(&format!("threshold fit scores.csv -o rule.model{confidence}"));
        let kept = folder.json("detect spot.xml set --threshold rule.model");
        assert!(kept.as_array().unwrap().iter().all(|found| found["x"].as_i64() < Some(60)));
        assert_eq!(kept.as_array().unwrap().len(), 20);
    }
    let all = folder.stdout("detect spot.xml set --threshold rule.model --all");
    let undecided = folder.stdout("detect spot.xml set").lines().count();
    assert!(undecided > 40 && all.lines().count() == undecided && all.starts_with(&format!("{HEADER},adjusted\n")));
    folder.stdout("threshold fit scores.csv -o rule.model --confidence y");
    assert!(folder.expect(1, "detect spot.xml set --threshold rule.model").1.contains("not size, contrast"));
    let row = |row: usize| format!("{},{},0.{}\n", row % 2, 3 * (row % 2) + row % 7 * 5, row % 7);
    folder.write("other.csv", format!("label,score,confidence\n{}", (0..400).map(row).collect::<String>()));
    folder.stdout("threshold fit other.csv --method aatc -o rule.model");
    assert!(folder.expect(1, "detect spot.xml set --threshold rule.model").1.contains("no sizes"));
}

#[test]
#[ignore = "needs SKEWBOOST_IMAGES and SKEWBOOST_CV2_PYTHON"]
fn eval_agrees_with_the_independent_scorer() {
    let [images, python] = ["SKEWBOOST_IMAGES", "SKEWBOOST_CV2_PYTHON"].map(|name| std::env::var(name).expect(name));
    let (folder, info) = (photos(), format!("{images}/faces/test.info"));
    let search = |command: &str, input: &str| {
        let cascade = format!("{images}/stock-cascades/lbpcascade_frontalface.xml");
        let arguments = command.split(' ').chain([&cascade, input, "--min-neighbors", "1"]);
        Command::new(env!("CARGO_BIN_EXE_skewboost")).args(arguments).assert().success().get_output().stdout.clone()
    };
    folder.write("found.csv", search("detect", &format!("{images}/faces/test")));
    let ours: Value = serde_json::from_slice(&search("cascade eval --json", &info)).unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benches/peers/score_detections.py");
    let theirs = Command::new(python).arg(script).arg(folder.path("found.csv")).arg(info).assert().success();
    let theirs: serde_json::Map<String, Value> = serde_json::from_slice(&theirs.get_output().stdout).unwrap();
    assert_eq!(theirs.len(), 10);
    for (name, value) in theirs {
        assert!(
            (ours[&name].as_f64().unwrap() - value.as_f64().unwrap()).abs() < 6e-5,
            "{name}: {ours} against {value}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_folder_search_follows_links_and_leaves_out_drawings() {
    let folder = photos();
    let rows = folder.stdout("detect spot.xml photos --draw photos/boxes").lines().count();
    folder.write("elsewhere/b.pgm", scene(&[(30, 40, 12)]));
    std::os::unix::fs::symlink("../elsewhere", folder.path("photos/linked")).unwrap();
    std::os::unix::fs::symlink("..", folder.path("photos/more/loop")).unwrap();
    assert_eq!(folder.stdout("detect spot.xml photos").lines().count(), rows + 1);
}

#[test]
fn eval_counts_a_repeated_box_once_and_refuses_one_outside_its_image() {
    let folder = photos();
    folder.write("twice.info", "photos/a.pgm 1 18 28 36 36\n".repeat(2));
    assert_eq!(folder.json("cascade eval spot.xml twice.info")["objects"], 1);
    folder.write("outside.info", "photos/a.pgm 1 400 28 36 36");
    assert!(folder.error("cascade eval spot.xml outside.info").contains("outside"));
}
