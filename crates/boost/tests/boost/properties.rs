//! What must hold for any data.

use ndarray::{Array2, ShapeBuilder};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use skewboost_boost::{Balancing, Booster, Criterion, Method, Settings, Stump, Trainer, Trees};
use skewboost_data::{Dataset, Samples, synthetic};

use crate::{BALANCINGS, assert_close, exact};

/// Overlapping classes with a tenth of the values missing, and whole weights from 1 to 3.
fn messy(rows: usize, columns: usize, seed: u64) -> Dataset<'static> {
    let data = synthetic(rows, columns, seed).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let features = data.features().mapv(|value| if rng.random_bool(0.1) { f32::NAN } else { value });
    let weights: Vec<f64> = (0..rows).map(|_| rng.random_range(1..4).into()).collect();
    Dataset::new(features, data.labels()).unwrap().with_weights(weights).unwrap()
}

/// What least squares minimises.
pub(crate) fn objective(data: &Dataset, scores: &[f64], k: f64) -> f64 {
    let [negatives, positives] = data.targets().class_weights();
    let loss = |(row, score): (usize, &f64)| match data.targets().weights().unwrap()[row] {
        weight if data.labels()[row] => k * weight * (score - 1.0).powi(2) / positives,
        weight => weight * (score + 1.0).powi(2) / negatives,
    };
    scores.iter().enumerate().map(loss).sum()
}

fn criterion() -> impl Strategy<Value = Criterion> {
    prop_oneof![(0.1..20.0).prop_map(Criterion::rates), (0.1..20.0).prop_map(Criterion::risk)]
}

fn balancing() -> impl Strategy<Value = Balancing> {
    proptest::sample::select(&BALANCINGS[..])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_shares_add_up_to_ln_k(seed: u64, criterion in criterion(), balancing in balancing(), rounds in 1..30usize) {
        let trained = exact(1).rounds(rounds).criterion(criterion).balancing(balancing).train(&messy(200, 3, seed))?;
        let shared: f64 = trained.log.iter().map(|round| round.log_k).sum();
        assert_close(&[shared], &[criterion.lambda().ln()], 1e-9);
    }

    #[test]
    fn a_round_leaves_its_classifier_no_better_than_chance(seed: u64, k in 0.1..20.0, balancing in balancing(), depth in 1..4usize) {
        let data = messy(300, 4, seed);
        let trained = exact(depth).rounds(12).criterion(Criterion::risk(k)).balancing(balancing).train(&data)?;
        let mut weights = data.targets().weights().unwrap().to_vec();
        for (term, round) in trained.classifier.model().terms().iter().zip(&trained.log) {
            let mut wrong = 0.0;
            for ((weight, row), &label) in weights.iter_mut().zip(data.features().rows()).zip(data.labels()) {
                let margin = term.value(row.as_slice().unwrap()) * if label { 1.0 } else { -1.0 };
                *weight *= (if label { round.log_k } else { 0.0 } - margin).exp();
                wrong += if margin < 0.0 { *weight } else { 0.0 };
            }
            assert_close(&[wrong / weights.iter().sum::<f64>()], &[0.5], 1e-9);
        }
    }

    #[test]
    fn training_twice_equals_twice_the_rounds(seed: u64, criterion in criterion(), depth in 1..3usize) {
        let data = messy(3000, 3, seed);
        let booster = exact(depth).balancing(Balancing::None).criterion(criterion).rounds(15);
        let first = booster.train(&data)?;
        let rescored = first.rescored(&data)?;
        let whole = booster.clone().rounds(30).train(&data)?;
        assert_close(&booster.train(&rescored)?.scores, &whole.scores, 1e-5);
        for data in [&data, &rescored] {
            let continued = booster.train_after(first.classifier.clone(), data)?;
            assert_close(&continued.classifier.scores(data.features())?, &whole.scores, 1e-5);
        }
    }

    #[test]
    fn weights_count_like_repeats(seed: u64, criterion in criterion(), balancing in balancing(), rows in 100..1500usize) {
        let data = messy(rows, 3, seed);
        let counts: Vec<f64> = data.targets().weights().unwrap().iter().map(|weight| weight - 1.0).collect();
        let repeats: Vec<usize> = (0..rows).flat_map(|row| vec![row; counts[row] as usize]).collect();
        let repeated = data.select(&repeats)?.with_weights(vec![1.0; repeats.len()])?;
        let booster = exact(2).rounds(10).criterion(criterion).balancing(balancing);
        let by_weight = booster.train(&data.view().with_weights(counts)?)?;
        assert_close(&booster.train(&repeated)?.classifier.scores(data.features())?, &by_weight.scores, 1e-5);
    }

    #[test]
    fn least_squares_falls_by_the_square_of_each_step(seed: u64, k in 0.1..20.0) {
        let data = messy(200, 3, seed);
        let trained = exact(1).method(Method::LeastSquares).rounds(20).criterion(Criterion::rates(k)).train(&data)?;
        let mut before = k + 1.0;
        for (scores, round) in trained.classifier.staged_scores(data.features())?.zip(&trained.log) {
            let after = objective(&data, &scores, k);
            assert_close(&[before - after], &[(k + 1.0) * round.coefficient.powi(2)], 1e-5);
            before = after;
        }
    }

    #[test]
    fn batches_score_as_single_rows_do_in_any_memory_order(seed: u64, depth in 1..12usize, rows in 1..400usize) {
        let trained = Booster::new(Trees::depth(depth)).rounds(6).folds(0).train(&messy(2000, 5, seed))?;
        let test = messy(400, 5, !seed);
        let table = test.features().slice(ndarray::s![..rows, ..]);
        let singly: Vec<f64> = table.rows().into_iter().map(|row| trained.classifier.score(&row.to_vec()).unwrap()).collect();
        let by_column = Array2::from_shape_fn((rows, 5).f(), |at| table[at]);
        prop_assert_eq!(&trained.classifier.scores(&table)?, &singly);
        prop_assert_eq!(&trained.classifier.scores(&by_column)?, &singly);
    }
}

#[test]
fn a_larger_lambda_trades_false_rejections_for_false_acceptances() {
    let data = synthetic(3000, 4, 7).unwrap();
    for balancing in BALANCINGS {
        for booster in [exact(1), Booster::new(Trees::depth(1))] {
            let train = |lambda| booster.clone().rounds(40).balancing(balancing).criterion(Criterion::rates(lambda));
            let rates = [0.1, 1.0, 10.0, 100.0].map(|lambda| train(lambda).train(&data).unwrap().rates);
            assert!(rates.is_sorted_by(|a, b| a.frr >= b.frr && a.far <= b.far), "{balancing:?}: {rates:?}");
            assert!(rates[0].frr > 0.2 && rates[3].frr < 0.02);
        }
    }
}

#[test]
fn the_model_does_not_depend_on_the_number_of_threads() {
    let (small, large) = (messy(2000, 20, 1), messy(120_000, 9, 2));
    let models = |threads| {
        let boosters = [exact(1), exact(3), exact(2).method(Method::LeastSquares), Booster::new(Trees::depth(2))];
        let train = |booster: Booster<Trees>| {
            let booster = booster.rounds(25);
            [&small, &large].map(|data| serde_json::to_string(&booster.train(data).unwrap().classifier).unwrap())
        };
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| boosters.map(train))
    };
    assert_eq!(models(1), models(3));
}

#[test]
fn choosing_splits_on_a_draw_costs_no_accuracy() {
    let (large, test) = (synthetic(150_000, 6, 3).unwrap(), synthetic(100_000, 6, 4).unwrap());
    let cost = |booster: Booster<Stump>| {
        let rates = booster.rounds(60).train(&large).unwrap().classifier.error_rates(&test).unwrap();
        rates.frr + rates.far
    };
    assert!(cost(Booster::new(Stump)) <= 1.02 * cost(Booster::new(Stump).method(Method::Discrete)));
}

#[test]
fn the_trainer_knows_each_samples_vote_in_trees_grown_on_a_draw() {
    let data = messy(40_000, 4, 5);
    for depth in [2, 9] {
        let (trees, mut scores) = (Trees::depth(depth), vec![0.0; data.len()]);
        let mut trainer = Trainer::new(&trees, data.features(), data.targets(), &Settings::default()).unwrap();
        for _ in 0..3 {
            trainer.step().unwrap();
            trainer.add_last_votes(&mut scores);
        }
        let model = trainer.finish().unwrap();
        assert_eq!(scores, data.features().measure(|_, row| model.score(row)));
    }
}
