//! Checks on public score sets, which lie in `scores/` under the folder that SKEWBOOST_DATA names.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value};

use super::number;
use crate::Folder;

/// A folder with a copy of the files in one directory, and the reference figures among them.
fn copy_of(directory: &str, reference: &str) -> (Folder, Map<String, Value>) {
    let folder = Folder::with(&[]);
    let data = std::env::var_os("SKEWBOOST_DATA").expect("SKEWBOOST_DATA names the data folder");
    for entry in
        fs::read_dir(Path::new(&data).join(directory)).unwrap().flatten().filter(|entry| entry.path().is_file())
    {
        fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
    }
    let figures = serde_json::from_str(&folder.read(reference)).unwrap();
    (folder, figures)
}

#[test]
#[ignore = "needs SKEWBOOST_DATA"]
fn the_measures_agree_with_other_tools() {
    let (folder, expected) = copy_of("scores/plain", "expected.json");
    assert_eq!(expected.len(), 6);
    for (name, theirs) in &expected {
        let input = if name.starts_with("pyeer") {
            format!("--genuine {name}.genuine.txt --impostor {name}.impostor.txt")
        } else {
            format!("{name}.txt")
        };
        let agree = |options: &str, pairs: &[(&str, &str)]| {
            let ours = folder.json(&format!("eval {input} {options}"));
            for (key, place) in pairs {
                let (ours, theirs) = (number(&ours[key]), number(theirs.pointer(place).unwrap()));
                assert!((ours - theirs).abs() < 1e-9, "{name} {options}: {key} is {ours}, not {theirs}");
            }
        };
        let at_equal_error = [
            ("positives", "/positives"),
            ("negatives", "/negatives"),
            ("auc", "/scikit-learn/auc"),
            ("eer", "/polyline_eer"),
            ("hull_eer", "/llreval/eer_rocch"),
            ("cllr", "/llreval/cllr"),
            ("min_cllr", "/llreval/min_cllr"),
            ("threshold", "/bob.measure/eer_threshold"),
            ("far", "/bob.measure/far_frr_at_eer_threshold/0"),
            ("frr", "/bob.measure/far_frr_at_eer_threshold/1"),
        ];
        agree("--equal-error", &at_equal_error);
        agree("--far 0.01", &[("far", "/bob.measure/far_frr_at_that_threshold/0")]);
        if let Some(system) = name.strip_suffix(".eval") {
            let place = "/bob.measure/far_frr_at_dev_eer_threshold";
            let pairs = [("far", &*format!("{place}/0")), ("frr", &*format!("{place}/1"))];
            agree(&format!("--equal-error --dev {system}.dev.txt"), &pairs);
        }
    }
}

#[test]
#[ignore = "needs SKEWBOOST_DATA"]
fn the_default_threshold_keeps_up_with_every_rival() {
    let (folder, mut reference) = copy_of("scores", "reference.json");
    reference.remove("columns_percent");
    assert_eq!(reference.len(), 7);
    for (name, rivals) in &reference {
        let measures = |method: &str| {
            folder.stdout(&format!("threshold fit {name}.dev.csv --method {method} -o m"));
            let report = folder.evaluate("m", &format!("{name}.eval.csv"));
            ["eer", "frr_at_far_0.01", "frr_at_far_0.001", "far_at_frr_0.01"].map(|key| 100.0 * number(&report[key]))
        };
        let ours = measures("auto");
        for rival in ["constant", "z_norm", "logistic", "monotone_lightgbm"] {
            assert!(ours[0] <= number(&rivals[rival][0]) + 0.3, "{name}: {ours:?} against {rival}");
        }
        assert!((0..4).all(|i| ours[i] <= 1.02 * number(&rivals["constant"][i])), "{name}: {ours:?}");
        for (method, key, tolerance) in [("z-norm", "z_norm", 0.001), ("aatc", "paper", 0.05)] {
            let (eer, expected) = (measures(method)[0], number(&rivals[key][0]));
            assert!((eer - expected).abs() <= tolerance, "{name}: the EER of {method} is {eer}, not {expected}");
        }
    }
}
