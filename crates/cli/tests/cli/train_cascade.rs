//! `cascade train`, on scenes that the tests draw, and the demo.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;
use skewboost::vision::Size;
use skewboost::vision::train::synthetic;

use crate::Folder;

/// Holds `train.info` and `test.info` with their scenes, and `lists/bg.txt`, whose paths start from the folder itself.
fn scenes() -> Folder {
    let folder = Folder::with(&[("lists/bg.txt", "30.pgm\n")]);
    let line = |seed: u64, faces| {
        let (image, boxes) = synthetic::scene(Size::new(240, 180), faces, seed).unwrap();
        folder.write(&format!("{seed}.pgm"), [b"P5 240 180 255\n", image.pixels()].concat());
        let numbers: String = boxes.iter().map(|it| format!(" {} {} {} {}", it.x, it.y, it.width, it.height)).collect();
        format!("{seed}.pgm {}{numbers}\n", boxes.len())
    };
    folder.write("train.info", (0..20).map(|seed| line(seed, 3)).collect::<String>());
    folder.write("test.info", (20..30).map(|seed| line(seed, 3)).collect::<String>());
    line(30, 0);
    folder
}

fn train(more: &str) -> String {
    format!("cascade train --positives train.info --backgrounds lists/bg.txt --effort 0.005 {more}")
}

#[track_caller]
fn json_of(command: &mut Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_killed_training_resumes_to_the_same_working_model() {
    let folder = scenes();
    let report = folder.json(&train("-o whole.model"));
    assert_eq!((&report["window"]["width"], &report["stop"]), (&24.into(), &"completed".into()));
    let scores = folder.json("cascade eval whole.model test.info");
    assert!(scores["average_precision"].as_f64().unwrap() > 0.95, "{scores}");

    let mut child = folder.command(&train("--threads 1 -o killed.model")).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap()).lines().find(|line| line.as_ref().unwrap().starts_with("    1 "));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!folder.path("killed.model").exists());
    assert!(folder.error(&train("--no-mirror -o killed.model")).contains("other settings"));
    assert!(folder.error(&train("--partly-annotated -o killed.model")).contains("other pictures"));
    assert!(folder.message(0, &train("-o killed.model")).contains("resuming after stage"));
    assert_eq!(folder.bytes("killed.model"), folder.bytes("whole.model"));
    assert!(!folder.path("killed.model.checkpoint").exists());
}

#[test]
fn a_damaged_checkpoint_is_kept_until_a_restart() {
    let folder = scenes();
    folder.write("a.xml.checkpoint", "notes");
    assert!(folder.error(&train("--far 0.1 -o a.xml")).contains("--restart"));
    assert_eq!(folder.json(&train("--far 0.1 -o a.xml --restart"))["stop"], "goal-met");
    assert!(folder.read("a.xml").contains("<featureType>LBP"));
}

#[test]
fn pictures_with_objects_are_no_backgrounds_even_if_they_lie_among_them() {
    let folder = scenes();
    let messages = folder.message(
        0,
        "cascade train --positives train.info --partly-annotated --backgrounds . --far 0.3 --effort 0.005 -o m",
    );
    assert!(messages.contains("60 objects, 11 backgrounds"), "{messages}");
}

#[test]
fn mistakes_are_reported_before_any_picture_is_read() {
    let folder = Folder::with(&[]);
    for (status, more, cause) in [
        (1, "-o nowhere/a.model", "nowhere"),
        (1, "--far 5 -o a.model", "not 5"),
        (1, "--lambda 0 -o a.model", "lambda"),
        (1, "--window 2000x2000 -o a.model", "2000x2000"),
        (2, "--time 0 -o a.model", "seconds"),
        (2, "--features hog -o a.model", "haar"),
    ] {
        assert!(folder.message(status, &train(more)).contains(cause), "{more}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_with_millions_of_features_trains_under_a_cap_on_memory() {
    let (folder, mut command) = (scenes(), Command::new("sh"));
    command.current_dir(&folder.0).args([
        "-c",
        "ulimit -v 1300000 && exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_skewboost"),
    ]);
    command.args(train("--window 200x100 --features haar --far 0.3 --threads 2 -o a.model").split(' '));
    assert_eq!(json_of(&mut command)["window"]["width"], 200);
}

#[test]
fn the_demo_trades_errors_and_finds_its_faces() {
    let folder = Folder::with(&[]);
    let output = folder.stdout("demo out --json");
    let parts: Vec<Value> = serde_json::Deserializer::from_str(&output).into_iter().map(Result::unwrap).collect();
    let number = |part: usize, path: &str| parts[part].pointer(path).unwrap().as_f64().unwrap();
    assert!(number(0, "/sweep/5/frr") < number(0, "/sweep/0/frr"));
    assert!(number(1, "/adaptive/far") < number(1, "/constant/far"));
    assert!(number(2, "/adaptive/hits") > 0.9 * number(2, "/objects"));
    assert!(folder.bytes("out/detections.png").starts_with(b"\x89PNG"));
}

#[test]
#[ignore = "needs SKEWBOOST_IMAGES"]
fn a_short_training_on_photographs_passes_opencvs_trainer() {
    let (images, folder) = (std::env::var_os("SKEWBOOST_IMAGES").unwrap(), Folder::with(&[]));
    let model = folder.path("faces.model");
    let train = "cascade train --positives faces/train.info --backgrounds backgrounds/bg.txt --effort 0.1 -o";
    json_of(folder.command(train).current_dir(&images).arg(&model));
    let scores = json_of(folder.command("cascade eval").current_dir(&images).arg(&model).arg("faces/test.info"));
    assert!(scores["average_precision"].as_f64().unwrap() > 0.85, "{scores}");
}
