use serde_json::{Value, json};

use crate::Folder;

const SCORES: &str = "label,score\n0,-3\n0,-2\n0,-1\n0,1\n1,0\n1,2\n1,3\n1,4\n";
const DISTANCES: &str = "label,score\n0,3\n0,2\n0,1\n0,-1\n1,0\n1,-2\n1,-3\n1,-4\n";

fn pick(report: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| report[key].clone()).collect()
}

#[test]
fn the_threshold_itself_is_accepted_and_is_zero_by_default() {
    let folder = Folder::with(&[("s.csv", SCORES)]);
    assert_eq!(pick(&folder.json("eval s.csv"), "auc eer far frr cost"), json!([0.9375, 0.25, 0.25, 0.0, 0.125]));
    assert_eq!(pick(&folder.json("eval s.csv --threshold -1 --lambda 3"), "far frr cost"), json!([0.5, 0.0, 0.125]));
    assert!(folder.stdout("eval s.csv").lines().any(|line| line.starts_with("EER ") && line.contains("25.00%")));
}

#[test]
fn every_layout_gives_the_same_figures() {
    let folder = Folder::with(&[
        ("s.csv", SCORES),
        ("two.txt", "-1 -3\n-1 -2\n-1 -1\n-1 1\n1 0\n1 2\n1 3\n1 4\n"),
        ("four.txt", "a b p -3\na b p -2\nb a p -1\nb a p 1\na a p 0\na a p 2\nb b p 3\nb b p 4\n"),
        ("genuine.txt", "0\n2\n3\n4\n"),
        ("impostor.txt", "-3\n-2\n-1\n1\n"),
    ]);
    let systems = folder.json("eval s.csv two.txt four.txt --genuine genuine.txt --impostor impostor.txt");
    let figures: Vec<_> = systems.as_array().unwrap().iter().map(|system| pick(system, "auc far frr cllr")).collect();
    assert_eq!(figures, vec![figures[0].clone(); 4]);
}

#[test]
fn a_threshold_is_chosen_on_one_file_and_applied_to_another() {
    let folder = Folder::with(&[("s.csv", SCORES), ("dev.csv", "label,score\n0,1\n0,2\n1,3\n1,4\n")]);
    assert_eq!(pick(&folder.json("eval s.csv --dev dev.csv"), "threshold far frr"), json!([2.5, 0.0, 0.5]));
    assert_eq!(pick(&folder.json("eval s.csv --dev dev.csv --far 50%"), "threshold far frr"), json!([1.5, 0.0, 0.25]));
    assert_eq!(pick(&folder.json("eval s.csv --equal-error"), "threshold far frr"), json!([0.5, 0.25, 0.25]));
    assert!(folder.message(0, "eval dev.csv").contains("--threshold"));
}

#[test]
fn ties_are_never_split() {
    let folder = Folder::with(&[("s.csv", "label,score\n0,7\n1,7\n0,7\n1,7\n")]);
    assert_eq!(pick(&folder.json("eval s.csv --far 0.5"), "auc eer far frr"), json!([0.5, 0.5, 0.0, 1.0]));
    assert_eq!(pick(&folder.json("eval s.csv --frr 0.5"), "threshold far frr"), json!([7.0, 1.0, 0.0]));
}

#[test]
fn missing_scores_are_counted_as_failures_to_acquire() {
    let folder = Folder::with(&[("s.csv", &SCORES.replace("1,2\n", "1,nan\n1,2\n0,\n"))]);
    assert_eq!(pick(&folder.json("eval s.csv"), "failures_to_acquire positives auc"), json!([2, 4, 0.9375]));
    assert!(folder.stdout("eval s.csv").contains("failures to acquire"));
}

#[test]
fn distances_are_recognised_and_turned() {
    let folder = Folder::with(&[("d.csv", DISTANCES)]);
    assert!(folder.message(0, "eval d.csv").contains("add --distance"));
    let report = folder.json("eval d.csv --distance --threshold 1");
    assert_eq!(pick(&report, "auc threshold far frr"), json!([0.9375, 1.0, 0.5, 0.0]));
}

#[test]
fn a_far_below_one_negative_says_how_many_it_takes() {
    let folder = Folder::with(&[("s.csv", SCORES)]);
    assert!(folder.message(1, "eval s.csv --far 0.01").contains("at least 100 negatives, but there are 4"));
    assert!(folder.message(2, "eval s.csv --far 5").contains("such as 1%"));
    assert_eq!(folder.json("eval s.csv")["frr_at_far_0.01"], Value::Null);
}

#[test]
fn file_names_stay_text_in_figures_and_points() {
    let folder = Folder::with(&[("=a&b,c.csv", SCORES)]);
    folder.stdout("eval =a&b,c.csv --plot plot.svg --points points.csv");
    assert!(folder.read("plot.svg").contains(">=a&amp;b,c.csv<"));
    let points = folder.read("points.csv");
    assert_eq!(points.lines().nth(4), Some("\"'=a&b,c.csv\",-0.5,0.25,0.0,1"));
    assert_eq!((points.lines().count(), points.matches(",1\n").count()), (10, 4));
}
