//! Every measure against its definition, on small samples full of ties.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skewboost_metrics::{Criterion, ErrorRates, Roc};

use crate::assert_near;

#[derive(Debug)]
struct Case {
    scores: Vec<f64>,
    labels: Vec<bool>,
    weights: Option<Vec<f64>>,
}

impl Case {
    fn roc(&self) -> Roc {
        Roc::new(&self.scores, &self.labels, self.weights.as_deref()).unwrap()
    }

    fn at(&self, threshold: f64) -> ErrorRates {
        ErrorRates::at(threshold, &self.scores, &self.labels, self.weights.as_deref()).unwrap()
    }

    fn all_rates(&self) -> impl Iterator<Item = ErrorRates> + Clone {
        self.scores.iter().chain(&[f64::INFINITY]).map(|&threshold| self.at(threshold))
    }

    /// The same case with each row repeated as often as its weight says.
    fn repeated(&self) -> Self {
        let copies = |row: usize| self.weights.as_ref().map_or(1, |weights| weights[row] as usize);
        let rows = (0..self.scores.len()).flat_map(|row| vec![(self.scores[row], self.labels[row]); copies(row)]);
        let (scores, labels) = rows.unzip();
        Self { scores, labels, weights: None }
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let score = prop_oneof![30 => (-6..6).prop_map(f64::from), 1 => Just(f64::INFINITY), 1 => Just(f64::NEG_INFINITY)];
    (prop::collection::vec((score, any::<bool>(), 0..4), 2..40), any::<bool>()).prop_map(|(mut rows, weighted)| {
        (rows[0].1, rows[0].2, rows[1].1, rows[1].2) = (true, 1, false, 1);
        Case {
            scores: rows.iter().map(|row| row.0).collect(),
            labels: rows.iter().map(|row| row.1).collect(),
            weights: weighted.then(|| rows.iter().map(|row| f64::from(row.2)).collect()),
        }
    })
}

fn lowest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn every_point_has_the_rates_that_its_threshold_gives(case in cases()) {
        let roc = case.roc();
        prop_assert_eq!(roc.outline(), roc.points().collect::<Vec<_>>());
        for point in roc.points().chain(roc.hull().iter().copied()).chain([roc.at_equal_error()]) {
            assert_near(point.rates.far, case.at(point.threshold).far, 1e-12);
            assert_near(point.rates.frr, case.at(point.threshold).frr, 1e-12);
        }
    }

    #[test]
    fn operating_points_are_the_best_of_all_thresholds(case in cases(), lambda in 0.1..10.0, tenths in 0..=10) {
        let (roc, all, target) = (case.roc(), case.all_rates(), f64::from(tenths) / 10.0);
        let cost = |rates| Criterion::risk(lambda).cost(rates, roc.positive_share());
        assert_near(cost(roc.at_min_cost(Criterion::risk(lambda))?.rates), lowest(all.clone().map(cost)), 1e-12);
        let gap = |rates: ErrorRates| (rates.far - rates.frr).abs();
        assert_near(gap(roc.at_equal_error().rates), lowest(all.clone().map(gap)), 1e-12);
        if let Ok(point) = roc.at_far(target) {
            let allowed = all.clone().filter(|rates| rates.far <= target + 1e-12);
            assert_near(point.rates.frr, lowest(allowed.map(|rates| rates.frr)), 1e-12);
        }
        if let Ok(point) = roc.at_frr(target) {
            let allowed = all.filter(|rates| rates.frr <= target + 1e-12);
            assert_near(point.rates.far, lowest(allowed.map(|rates| rates.far)), 1e-12);
        }
    }

    #[test]
    fn the_auc_is_the_share_of_pairs_in_order(case in cases()) {
        let roc = case.repeated().roc();
        let (positives, negatives) = (roc.positives().scores(), roc.negatives().scores());
        let wins = positives.iter().flat_map(|p| negatives.iter().map(move |n| f64::from(p > n) + f64::from(p >= n)));
        assert_near(case.roc().auc(), wins.sum::<f64>() / (2 * positives.len() * negatives.len()) as f64, 1e-12);
    }

    #[test]
    fn a_weight_is_a_number_of_copies(case in cases()) {
        let measures = |roc: Roc| [roc.eer(), roc.hull_eer(), roc.min_cllr(), roc.cllr().min(1e9), roc.positive_share()];
        for (weighted, repeated) in measures(case.roc()).into_iter().zip(measures(case.repeated().roc())) {
            assert_near(weighted, repeated, 1e-9);
        }
    }

    #[test]
    fn the_hull_bounds_the_curve_and_intervals_hold_their_values(case in cases()) {
        let roc = case.roc();
        prop_assert!(roc.hull_eer() <= roc.eer().min(0.5) + 1e-12);
        prop_assert!(roc.min_cllr() <= roc.cllr().min(1.0) + 1e-12);
        let at_targets = [roc.frr_at_far(0.25), roc.far_at_frr(0.25)].into_iter().flatten();
        for estimate in at_targets.chain([roc.auc_estimate(), roc.eer_estimate()]) {
            prop_assert!([0.0, estimate.low, estimate.value, estimate.high, 1.0].is_sorted(), "{estimate:?}");
        }
    }
}
