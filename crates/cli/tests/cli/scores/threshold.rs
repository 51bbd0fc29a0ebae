use super::{number, simulated};
use crate::Folder;

const HEADER: &str = "label,score,confidence";

#[test]
fn applying_gives_the_rates_that_fitting_reported() {
    let folder = Folder::with(&[("dev.csv", &simulated(HEADER, 1000, 0, 1.0))]);
    for method in ["auto", "aatc", "z-norm", "constant"] {
        let report = folder.json(&format!("threshold fit dev.csv --method {method} --lambda 3 --plot p.svg -o m"));
        let evaluation = folder.evaluate("m", "dev.csv");
        assert_eq!(["far", "frr", "eer"].map(|key| &report[key]), ["far", "frr", "eer"].map(|key| &evaluation[key]));
        assert_eq!(number(&report["eer"]) < 0.7 * number(&report["constant"]["eer"]), method != "constant");
        assert_eq!(report["bands"].as_array().unwrap().len(), 5);
    }
    assert!(folder.read("p.svg").contains("Threshold by confidence"));
}

#[test]
fn a_target_far_is_guaranteed_by_default() {
    let folder =
        Folder::with(&[("dev.csv", &simulated(HEADER, 2000, 0, 1.0)), ("new.csv", &simulated(HEADER, 50_000, 1, 1.0))]);
    assert_eq!(folder.json("threshold fit dev.csv --far 0.01 -o m")["risk"], 0.05);
    assert!((0.001..=0.01).contains(&number(&folder.evaluate("m", "new.csv")["far"])));
    assert_eq!(folder.json("threshold fit dev.csv --far 1% --no-guarantee -o m")["far"], 0.01);
    assert!(folder.message(1, "threshold fit dev.csv --far 0.001 -o m").contains("at least 2995 negatives"));
    assert!(folder.message(2, "threshold fit dev.csv --far 0.01 --lambda 2 -o m").contains("cannot be used with"));
}

#[test]
fn a_model_remembers_its_columns_and_that_it_takes_distances() {
    let new = "id,Sharpness,score,gap\n=a,0.9,0,3\nb,0.9,0,4.6\nc,0.1,0,4.6\nd,-7,0,4.6\ne,,0,1\n";
    let folder = Folder::with(&[("dev.csv", &simulated("same,gap,sharpness", 1000, 0, -1.0)), ("new.csv", new)]);
    let fit = "threshold fit dev.csv --label same --score gap --confidence sharpness -o m";
    assert!(folder.message(1, fit).contains("add --distance"));
    folder.stdout(&format!("{fit} --distance"));

    let decisions = folder.stdout("threshold apply m new.csv --keep id");
    let after_the_score: Vec<_> = decisions.lines().map(|line| line.split_once(',').unwrap().1).collect();
    assert_eq!(after_the_score, ["accepted,id", "1,'=a", "0,b", "1,c", "1,d", "0,e"]);
    assert!(folder.message(0, "threshold apply m new.csv").contains("failures to acquire: 1"));
}

#[test]
fn incomplete_rows_are_counted_and_infinite_values_are_placed() {
    let rows = format!("{HEADER}\n0,nan,1\n0,1,\n0,1,1\n1,2,1\n");
    let folder = Folder::with(&[("a.csv", &rows), ("b.csv", &format!("{rows}1,inf,1\n"))]);
    assert_eq!(folder.json("threshold fit a.csv -o m")["failures_to_acquire"], 2);
    assert!(folder.message(1, "threshold fit b.csv -o m").contains("the score of trial 5 is inf"));
}

#[test]
fn only_a_constant_threshold_does_without_a_confidence() {
    let folder = Folder::with(&[("genuine.txt", "3\n4\n"), ("impostor.txt", "1\n2\n")]);
    let fit = "threshold fit --genuine genuine.txt --impostor impostor.txt -o m";
    assert!(folder.message(1, fit).contains("--confidence"));
    assert_eq!(folder.json(&format!("{fit} --method constant"))["threshold"], 2.5);
    assert_eq!(folder.stdout("threshold apply m genuine.txt"), "score,accepted\n0.5,1\n1.5,1\n");
}

#[test]
fn a_failed_run_changes_nothing() {
    let folder = Folder::with(&[("bad.csv", "label,score,confidence\n1,1,1\n"), ("m", "old")]);
    assert!(folder.message(1, "threshold fit bad.csv -o m").contains("both classes"));
    assert!(folder.message(1, "threshold fit bad.csv --plot nowhere/p.svg -o m").contains("nowhere"));
    assert!(folder.message(2, "eval --plot m bad.csv").contains(".svg"));
    assert_eq!(folder.read("m"), "old");
}

#[test]
fn labelled_whole_scores_are_not_taken_for_decimals() {
    let folder = Folder::with(&[("list.txt", "1,87\n1,92\n0,12\n0,30\n")]);
    folder.stdout("threshold fit list.txt --method constant -o rule");
    assert!(folder.error("threshold apply rule list.txt").contains("header"));
}

#[test]
fn retuning_a_threshold_equals_fitting_at_that_lambda() {
    let folder = Folder::with(&[("dev.csv", &simulated(HEADER, 1000, 0, 1.0))]);
    folder.stdout("threshold fit dev.csv -o even");
    folder.stdout("threshold fit dev.csv --lambda 10 -o fitted");
    folder.stdout("retune even --lambda 10 -o moved");
    assert_eq!(folder.stdout("threshold apply moved dev.csv"), folder.stdout("threshold apply fitted dev.csv"));
    assert_ne!(folder.bytes("moved"), folder.bytes("even"));
}
