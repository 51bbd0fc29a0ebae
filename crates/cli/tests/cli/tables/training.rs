use super::{edited, table, tables, test_rates};
use crate::Folder;

#[test]
fn lambda_holds_on_new_data_as_training_reports() {
    let folder = tables();
    let mut last = (1.0, 0.0);
    for lambda in [0.1, 1.0, 10.0] {
        let held_out = &folder.json(&format!("train train.csv --depth 1 --lambda {lambda} -o m"))["held_out"];
        let (frr, far) = test_rates(&folder, "m");
        assert!(frr < last.0 && far > last.1);
        assert!((held_out["frr"].as_f64().unwrap() - frr).abs() < 0.08, "{held_out} against {frr}");
        last = (frr, far);
    }
}

#[test]
fn every_learner_and_method_trains() {
    let folder = tables();
    for options in [
        "--learner stump --balancing none",
        "--learner gaussian",
        "--learner linear",
        "--method least-squares --depth 2",
        "--method discrete --folds 0 --depth 1 --balancing viola-jones",
    ] {
        folder.stdout(&format!("train train.csv --rounds 30 {options} -o m"));
        let (frr, far) = test_rates(&folder, "m");
        assert!(frr + far < 0.48, "{options}: {frr} and {far}");
    }
    assert!(folder.error("train train.csv --learner linear --method gentle -o m").contains("stumps or trees"));
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = tables();
    let bytes = |options: &str| {
        folder.stdout(&format!("train train.csv --rounds 20 {options} -o m"));
        folder.bytes("m")
    };
    assert_eq!(bytes("--threads 1"), bytes("--threads 3"));
    assert_ne!(bytes("--seed 0"), bytes("--seed 1"));
}

#[test]
fn a_target_rate_stands_in_for_lambda() {
    let folder = Folder::with(&[("train.csv", &table(10_000, 1)), ("test.csv", &table(20_000, 2))]);
    folder.stdout("train train.csv --depth 1 --far 2% -o m");
    assert!((0.012..0.028).contains(&test_rates(&folder, "m").1));
    folder.stdout("train train.csv --depth 1 --frr 0.05 -o m");
    assert!((0.03..0.07).contains(&test_rates(&folder, "m").0));
    assert!(folder.error("train train.csv --far 0.01 --folds 0 -o m").contains("held-out"));
}

#[test]
fn sweep_reports_what_train_does_and_retune_moves_a_model() {
    let folder = tables();
    let sweep = folder.json("sweep train.csv --rounds 40 --lambda 1,10 --plot sweep.svg");
    let trained = folder.json("train train.csv --rounds 40 --lambda 10 -o m");
    assert_eq!((&sweep[1]["frr"], &sweep[1]["far"]), (&trained["held_out"]["frr"], &trained["held_out"]["far"]));
    assert!(folder.read("sweep.svg").contains("<svg"));

    folder.stdout("retune m --lambda 0.1 -o strict");
    assert!(test_rates(&folder, "strict").1 < test_rates(&folder, "m").1 / 5.0);
    folder.stdout("train train.csv --folds 0 -o raw");
    assert!(folder.error("retune raw --lambda 2 -o m").contains("not calibrated"));
}

#[test]
fn continuing_a_model_equals_not_stopping() {
    let folder = tables();
    let exact = "train train.csv --method discrete --folds 0 --balancing none --depth 1 --lambda 3";
    folder.stdout(&format!("{exact} --rounds 10 -o first"));
    assert_eq!(folder.json(&format!("{exact} --rounds 10 --previous first -o both"))["weak_classifiers"], 20);
    folder.stdout(&format!("{exact} --rounds 20 -o whole"));
    assert_eq!(test_rates(&folder, "both"), test_rates(&folder, "whole"));
}

#[test]
fn training_stops_on_a_validation_set_or_at_a_goal() {
    let folder = tables();
    let validated = folder.json("train train.csv --rounds 2000 --validation test.csv --patience 20 -o m");
    assert_eq!(validated["stop"], "no-improvement");
    assert_eq!(folder.json("train train.csv --goal-frr 20% --goal-far 20% -o m")["stop"], "goal-met");
}

#[test]
fn a_confidence_column_gives_an_adaptive_threshold() {
    // All features drift with the confidence, which misleads a constant threshold.
    let drifting = |rows, seed| {
        edited(&table(rows, seed), |line, cells| match cells[0].parse::<f32>() {
            Ok(a) => format!("{},{},{}", a + (line % 7) as f32, line % 7, cells[3]),
            Err(_) => "a,quality,label".into(),
        })
    };
    let folder = Folder::with(&[("train.csv", &drifting(4000, 1)), ("test.csv", &drifting(4000, 2))]);
    folder.stdout("train train.csv --depth 1 --ignore quality -o constant");
    assert_eq!(folder.json("train train.csv --depth 1 --confidence quality -o adaptive")["adaptive"], true);
    let (adaptive, constant) = (test_rates(&folder, "adaptive"), test_rates(&folder, "constant"));
    assert!(adaptive.0 + adaptive.1 < 0.8 * (constant.0 + constant.1), "{adaptive:?} against {constant:?}");

    assert_eq!(folder.json("inspect adaptive --data test.csv")["stages"][199]["far"], adaptive.1);

    let scores = folder.stdout("predict constant test.csv --keep quality");
    folder.pipe(&scores, "threshold fit - --confidence quality -o rule");
}

#[test]
fn added_rounds_keep_the_previous_models_aim_unless_another_is_given() {
    let folder = tables();
    for aim in ["--lambda 10 --criterion risk", "--far 2%"] {
        let first = folder.json(&format!("train train.csv --rounds 5 {aim} -o first"));
        assert_eq!(folder.json("train test.csv --rounds 5 --previous first -o both")["target"], first["target"]);
    }
    let plain = folder.json("train test.csv --rounds 5 --lambda 2 -o plain");
    assert_eq!(folder.json("train test.csv --rounds 5 --lambda 2 --previous first -o both")["target"], plain["target"]);
}

#[test]
fn input_that_would_be_lost_is_named() {
    let stamps: String = (0..40).map(|row| format!("{},{}\n", 1_700_000_000 + row, 1 + row / 20)).collect();
    let folder = Folder::with(&[("t.csv", &format!("time,label\n{stamps}")), ("other.csv", "time,label\n1,0\n")]);
    assert!(folder.expect(0, "train t.csv --positive 2 -o m").1.contains("\"time\" are nearly alike"));
    assert!(folder.expect(0, "predict m other.csv").1.contains("line 2 has the label \"0\""));
    assert!(folder.error("predict m t.csv --label kind").contains("no column \"kind\""));
    assert!(folder.error("train t.csv --method least-squares --balancing pham-cham -o m").contains("--balancing"));
}
