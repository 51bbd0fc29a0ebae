//! Every step of the method against a worked case, which is in terms of distances.

use serde_json::Value;

use super::*;
use crate::rule::lowest_reaching;

const SETTINGS: Aatc = Aatc {
    score_range: Some((0.0, 10.0)),
    score_points: 41,
    confidence_range: Some((0.0, 1.0)),
    confidence_points: 5,
    bandwidth: 0.03,
    smoothness: 1.0,
};

fn case() -> (Value, Trials) {
    let case: Value = serde_json::from_str(include_str!("../../tests/golden/aatc_small.json")).unwrap();
    let column = |name| [numbers(&case["positives"][name]), numbers(&case["negatives"][name])].concat();
    let labels = [[true; 60], [false; 60]].concat();
    let trials = Trials::of_distances(&column("distance"), &column("confidence"), &labels, None).unwrap();
    (case, trials)
}

/// Flattens nested lists. Infinities are written as text.
fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::String(text) => vec![text.parse().unwrap()],
        number => vec![number.as_f64().unwrap()],
    }
}

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &Value) {
    let (found, expected): (Vec<f64>, _) = (found.into_iter().collect(), numbers(expected));
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.into_iter().zip(expected) {
        assert!(found == expected || (found - expected).abs() < 1e-9, "{found} is not {expected}");
    }
}

fn as_in_the_paper(gradient: &[f64]) -> Vec<f64> {
    gradient.iter().rev().map(|g| -g).collect()
}

#[test]
fn densities_and_gradients_match() {
    let (case, trials) = case();
    let densities: Vec<_> = SETTINGS.densities(&trials).2.into_iter().map(|both| both.map(Option::unwrap)).collect();
    for (class, name) in ["density_negative", "density_positive"].into_iter().enumerate() {
        assert_close(densities.iter().flat_map(|both| both[class].iter().rev().copied()), &case[name]);
    }
    let raw = densities.iter().flat_map(|[negative, positive]| as_in_the_paper(&raw_gradient(positive, negative)));
    assert_close(raw, &case["raw_gradient"]);
    let table = SETTINGS.gradient(&trials).unwrap();
    assert_close(table.heights.chunks(41).flat_map(as_in_the_paper), &case["fitted_gradient"]);
}

#[test]
fn thresholds_and_statistics_match() {
    let (case, trials) = case();
    let table = SETTINGS.gradient(&trials).unwrap();
    let thresholds = |confidences: &[f64]| {
        let at = |level: f64, confidence| -lowest_reaching(|score| table.at(score, confidence) >= -level);
        let rows = numbers(&case["levels"]).into_iter();
        rows.flat_map(|level| confidences.iter().map(move |&confidence| at(level, confidence))).collect::<Vec<_>>()
    };
    assert_close(thresholds(&table.confidences), &case["thresholds_at_control_points"]);
    assert_close(thresholds(&numbers(&case["query_confidences"])), &case["thresholds_at_query_confidences"]);

    let (surface, queries) = (SETTINGS.fit(&trials), numbers(&case["query_points"]));
    assert_close(queries.chunks(2).map(|at| -surface.at(-at[0], at[1])), &case["statistic_at_query_points"]);
}

#[test]
fn the_constrained_fit_matches() {
    let case = &case().0["smooth_monotone_case"];
    let fitted = monotone::smooth_rising_fit(&numbers(&case["input"]), case["alpha"].as_f64().unwrap());
    assert_close(fitted, &case["output"]);
}

#[test]
fn an_undefined_gradient_copies_its_nearest_neighbour() {
    let (positive, negative) = ([0.0, 0.0, 0.0, 0.0, 3.0, 0.0], [0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    assert_eq!(raw_gradient(&positive, &negative), [-1.0, -1.0, -1.0, 0.5, 0.5, 0.5]);
}
