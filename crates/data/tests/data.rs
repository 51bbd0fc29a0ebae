//! Datasets, splits and bins.

use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skewboost_data::{Binned, Dataset, Error, Targets, synthetic};

#[test]
fn bad_input_is_named() {
    let two = || Targets::new([false, true]).unwrap();
    assert_eq!(Targets::new([]), Err(Error::NoRows));
    assert_eq!(Targets::new([true; 3]), Err(Error::OneClass { positives: 3, negatives: 0 }));
    assert_eq!(two().with_weights([1.0, 0.0]), Err(Error::OneClass { positives: 0, negatives: 1 }));
    assert_eq!(two().with_weights([1.0, -2.0]), Err(Error::Weight { row: 1, weight: -2.0 }));
    assert!(matches!(two().with_weights([f64::NAN, 1.0]), Err(Error::Weight { row: 0, .. })));
    assert_eq!(two().with_weights([f64::MAX; 2]), Err(Error::WeightSum));
    assert!(matches!(two().with_scores([0.0, f64::INFINITY]), Err(Error::Score { row: 1, .. })));
    assert_eq!(two().select(&[2]), Err(Error::NoSuchRow { row: 2, rows: 2 }));
    assert!(matches!(Dataset::new(array![[1.0]], [false, true]), Err(Error::Length { found: 1, rows: 2, .. })));
    assert_eq!(Dataset::new(Array2::zeros((2, 0)), [false, true]).err(), Some(Error::NoFeatures));
}

#[test]
fn huge_scores_become_finite_weights() {
    let targets = Targets::new([true, false, false]).unwrap().with_weights([1.0, 3.0, 1.0]).unwrap();
    let data = Dataset::from_parts(Array2::zeros((3, 1)), targets.with_scores([-1000.0, 1000.0, -1000.0]).unwrap());
    let weighted = data.unwrap().into_weighted().unwrap().targets().clone();
    let weights = weighted.weights().unwrap();
    assert!((weights[0] - 0.25).abs() < 1e-12 && (weights[1] - 0.75).abs() < 1e-12 && weights[2] == 0.0);
    assert_eq!(weighted.scores(), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn folds_cover_the_rows_and_share_out_each_class(seed: u64, rows in 50..400usize, count in 2..8usize) {
        let data = synthetic(rows, 1, seed)?;
        let folds = data.targets().folds(count, seed)?;
        let mut all = folds.concat();
        all.sort_unstable();
        prop_assert_eq!(all, (0..rows).collect::<Vec<_>>());
        for fold in folds {
            let positives = fold.iter().filter(|&&row| data.labels()[row]).count();
            prop_assert!(positives.abs_diff(data.targets().class_sizes()[1] / count) <= 1);
        }
    }

    #[test]
    fn a_code_counts_the_edges_at_or_below_its_value(values in prop::collection::vec(prop::num::f32::ANY, 2..2000)) {
        let targets = Targets::new((0..values.len()).map(|row| row % 3 == 0).collect::<Vec<_>>())?;
        let binned = Binned::new(&Array2::from_shape_vec((values.len(), 1), values.clone())?, &targets)?;
        let edges = binned.edges(0);
        prop_assert!(edges.is_sorted_by(|a, b| a < b) && edges.iter().all(|edge| edge.is_finite()));
        for (&code, value) in binned.codes(0).iter().zip(values) {
            let expected = if value.is_nan() { 0 } else { 1 + edges.iter().filter(|&&edge| edge <= value).count() };
            prop_assert_eq!(usize::from(code), expected);
        }
    }
}
