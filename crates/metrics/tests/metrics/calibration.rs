use skewboost_metrics::{Calibration, Error};

use crate::{assert_near, normal_scores};

#[test]
fn recovers_the_true_ratio_whatever_the_class_sizes() {
    let (scores, labels) = normal_scores(10_000, 90_000, 0);
    let line = Calibration::fit(&scores, &labels, None).unwrap();
    assert_near(line.slope, 2.0, 0.05);
    assert_near(line.score_at(0.0), 1.0, 0.02);
}

#[test]
fn separable_scores_reach_the_smoothed_targets() {
    let line = Calibration::fit(&[1.0, 1.0, 1.0, 0.0], &[true, true, true, false], None).unwrap();
    assert_near(line.llr(1.0), 4f64.ln(), 1e-7);
    assert_near(line.llr(0.0), 0.5f64.ln(), 1e-7);
}

#[test]
fn units_of_scores_and_weights_do_not_matter() {
    let (scores, labels) = normal_scores(200, 300, 1);
    let plain = Calibration::fit(&scores, &labels, None).unwrap();
    for (scale, shift, weight) in [(1e-200, 0.0, 1e308), (1e300, 0.0, 1e-300), (-1.0, 1e6, 3.0)] {
        let moved: Vec<f64> = scores.iter().map(|score| score * scale + shift).chain([f64::NAN]).collect();
        let weights = [vec![weight; 500], vec![0.0]].concat();
        let line = Calibration::fit(&moved, &[&labels[..], &[true]].concat(), Some(&weights)).unwrap();
        assert_near(line.llr(moved[0]), plain.llr(scores[0]), 1e-6);
    }
}

#[test]
fn equal_scores_say_nothing_and_infinite_ones_are_refused() {
    assert_eq!(Calibration::fit(&[3.0; 2], &[true, false], None), Ok(Calibration { slope: 0.0, intercept: 0.0 }));
    let error = Calibration::fit(&[0.0, f64::INFINITY], &[false, true], None);
    assert_eq!(error, Err(Error::Score { index: 1, score: f64::INFINITY }));
}
