//! `skewboost cascade train`, on scenes that the tests draw.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use serde_json::Value;
use skewboost::vision::Size;
use skewboost::vision::train::synthetic;
use tempfile::TempDir;

fn skewboost(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skewboost"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn json(mut command: Command) -> Value {
    let Output { status, stdout, stderr } = command.arg("--json").output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    serde_json::from_slice(&stdout).unwrap()
}

fn complaint(mut command: Command, code: i32) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(code));
    String::from_utf8(output.stderr).unwrap()
}

/// Holds `train.info` and `test.info` with their scenes, and `lists/bg.txt`, whose paths start from the folder itself.
fn scenes() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let line = |seed: u64, faces| {
        let (image, boxes) = synthetic::scene(Size::new(240, 180), faces, seed);
        write(&format!("{seed}.pgm"), &[b"P5 240 180 255\n", image.pixels()].concat());
        let numbers: String = boxes.iter().map(|it| format!(" {} {} {} {}", it.x, it.y, it.width, it.height)).collect();
        format!("{seed}.pgm {}{numbers}\n", boxes.len())
    };
    write("train.info", (0..20).map(|seed| line(seed, 3)).collect::<String>().as_bytes());
    write("test.info", (20..30).map(|seed| line(seed, 3)).collect::<String>().as_bytes());
    line(30, 0);
    fs::create_dir(folder.path().join("lists")).unwrap();
    write("lists/bg.txt", b"30.pgm\n");
    folder
}

const TRAIN: &str = "cascade train --positives train.info --backgrounds lists/bg.txt --effort 0.005";

#[test]
fn a_killed_training_resumes_to_the_same_working_model() {
    let folder = scenes();
    let train = |more: &str| skewboost(folder.path(), &format!("{TRAIN} {more}"));
    let report = json(train("-o whole.model"));
    assert_eq!((&report["window"]["width"], &report["stop"]), (&24.into(), &"completed".into()));
    let scores = json(skewboost(folder.path(), "cascade eval whole.model test.info"));
    assert!(scores["average_precision"].as_f64().unwrap() > 0.95, "{scores}");

    let mut child = train("--threads 1 -o killed.model").stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap()).lines().find(|line| line.as_ref().unwrap().starts_with("    1 "));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!folder.path().join("killed.model").exists());
    assert!(complaint(train("--no-mirror -o killed.model"), 1).contains("other settings"));
    assert!(complaint(train("--partly-annotated -o killed.model"), 1).contains("other pictures"));
    assert!(complaint(train("-o killed.model"), 0).contains("resuming after stage"));
    let bytes = |name| fs::read(folder.path().join(name)).ok();
    assert_eq!(bytes("killed.model"), bytes("whole.model"));
    assert_eq!(bytes("killed.model.checkpoint"), None);
}

#[test]
fn a_damaged_checkpoint_is_kept_until_a_restart() {
    let folder = scenes();
    let train = |more: &str| skewboost(folder.path(), &format!("{TRAIN} --far 0.1 -o a.xml{more}"));
    fs::write(folder.path().join("a.xml.checkpoint"), "notes").unwrap();
    assert!(complaint(train(""), 1).contains("--restart"));
    assert_eq!(json(train(" --restart"))["stop"], "goal-met");
    assert!(fs::read_to_string(folder.path().join("a.xml")).unwrap().contains("<featureType>LBP"));
}

#[test]
fn mistakes_are_reported_before_any_picture_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let train = |more: &str, code| complaint(skewboost(folder.path(), &format!("{TRAIN} {more}")), code);
    assert!(train("-o nowhere/a.model", 1).contains("nowhere"));
    assert!(train("--far 5 -o a.model", 1).contains("not 5"));
    assert!(train("--lambda 0 -o a.model", 1).contains("lambda"));
    assert!(train("--window 2000x2000 -o a.model", 1).contains("2000x2000"));
    assert!(train("--time 0 -o a.model", 2).contains("seconds"));
    assert!(train("--features hog -o a.model", 2).contains("haar"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_with_millions_of_features_trains_under_a_cap_on_memory() {
    let folder = scenes();
    let mut command = Command::new("sh");
    let train = format!("{TRAIN} --window 200x100 --features haar --far 0.3 --threads 2 -o a.model");
    command.current_dir(folder.path()).args(["-c", "ulimit -v 1300000 && exec \"$@\"", "sh"]);
    command.arg(env!("CARGO_BIN_EXE_skewboost")).args(train.split(' '));
    assert_eq!(json(command)["window"]["width"], 200);
}

#[test]
#[ignore = "needs SKEWBOOST_IMAGES"]
fn a_short_training_on_photographs_passes_opencvs_trainer() {
    let (images, folder) = (env::var_os("SKEWBOOST_IMAGES").unwrap(), tempfile::tempdir().unwrap());
    let (images, model) = (Path::new(&images), folder.path().join("faces.model"));
    let mut train = skewboost(images, "cascade train --positives faces/train.info --backgrounds backgrounds/bg.txt");
    train.args(["--effort", "0.1", "-o"]).arg(&model);
    json(train);
    let mut eval = skewboost(images, "cascade eval");
    eval.arg(&model).arg("faces/test.info");
    let scores = json(eval);
    assert!(scores["average_precision"].as_f64().unwrap() > 0.85, "{scores}");
}
