//! Worked cases from an independent implementation.

use ndarray::Array2;
use serde_json::{Value, from_value};
use skewboost_boost::{Criterion, Method};
use skewboost_data::Dataset;

use crate::{assert_close, exact};

fn numbers(list: &Value) -> Vec<f64> {
    from_value(list.clone()).unwrap()
}

#[test]
fn all_fourteen_cases_match() {
    let golden: Value = serde_json::from_str(include_str!("boosting.json")).unwrap();
    let rows: Vec<[f32; 5]> = from_value(golden["data"]["features"].clone()).unwrap();
    let labels: Vec<bool> = numbers(&golden["data"]["labels"]).iter().map(|&label| label > 0.0).collect();
    let weights = numbers(&golden["data"]["weights"]);
    let weighted = Dataset::new(Array2::from(rows), labels).unwrap().with_weights(weights.clone()).unwrap();
    let scoring = weighted.view().with_scores(numbers(&golden["data"]["preceding_scores"])).unwrap();

    let cases = golden["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 14);
    for case in cases {
        let rounds = case["rounds"].as_array().unwrap();
        let expected = |name: &str| rounds.iter().map(|round| round[name].as_f64().unwrap()).collect::<Vec<_>>();
        let k = case.get("k").unwrap_or(&case["lambda"]).as_f64().unwrap();
        let booster =
            exact(1).rounds(rounds.len()).balancing(from_value(case["balancing"].clone()).unwrap_or_default());
        let trained = match (case["trainer"].as_str().unwrap(), case["criterion"].as_str()) {
            ("weighted", _) => booster.criterion(Criterion::risk(k)).train(&weighted),
            ("scoring", Some("risk")) => booster.criterion(Criterion::risk(k)).train(&scoring),
            ("scoring", _) => booster.criterion(Criterion::rates(k)).train(&scoring),
            _ => booster.method(Method::LeastSquares).criterion(Criterion::rates(k)).train(&weighted),
        }
        .unwrap();

        let logged = |field: fn(&_) -> f64| trained.log.iter().map(field).collect::<Vec<_>>();
        assert_close(&trained.scores, &numbers(&case["scores"]), 1e-5);
        assert_close(&logged(|round| round.coefficient), &expected("coefficient"), 1e-5);
        if case["trainer"] == "least-squares" {
            let stages = trained.classifier.staged_scores(weighted.features()).unwrap();
            let objectives: Vec<f64> =
                stages.map(|scores| crate::properties::objective(&weighted, &scores, k)).collect();
            assert_close(&objectives, &expected("objective"), 1e-5);
        } else {
            assert_close(&logged(|round| round.log_k), &expected("log_k"), 1e-5);
            assert_close(&logged(|round| round.error), &expected("error"), 1e-5);
        }
        if case["trainer"] == "scoring" {
            let expected = ["frr", "far", "criterion_value"].map(|name| case[name].as_f64().unwrap());
            assert_close(&[trained.rates.frr, trained.rates.far, trained.cost], &expected, 1e-5);
        }
    }
}
