//! Tables of millions of rows, on which the votes come from a draw.

use ndarray::Array2;
use skewboost_boost::{Balancing, Booster, Criterion, Settings, StopReason, Trainer, Trees};
use skewboost_data::{Dataset, Samples, synthetic};

use crate::assert_close;

const ROWS: usize = 2_200_000;

#[test]
fn a_draw_of_the_rows_trains_as_well_as_all_of_them_on_any_number_of_threads() {
    let data = synthetic(ROWS, 3, 0).unwrap();
    let features = data.features().mapv(|value| if value.to_bits() % 8 == 0 { f32::NAN } else { value });
    let weights: Vec<f64> = (0..ROWS).map(|row| (row % 3) as f64).collect();
    let data = Dataset::new(features, data.labels()).unwrap().with_weights(weights).unwrap();
    let (trees, criterion) = (Trees::depth(2), Criterion::rates(5.0));
    let settings = Settings { rounds: 45, criterion, balancing: Balancing::ViolaJones, ..Settings::default() };
    let train = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Booster::new(trees).settings(settings).folds(0).train(&data).unwrap())
    };
    let thinned = train(2);
    assert_eq!(thinned.classifier, train(3).classifier);

    // A trainer of one's own weighs every row.
    let mut trainer = Trainer::new(&trees, data.features(), data.targets(), &settings).unwrap();
    while trainer.step().unwrap().is_some() {}
    let whole = trainer.finish().unwrap();
    assert_ne!(&whole, thinned.classifier.model());
    let loss = |scores: &[f64]| {
        let rows = scores.iter().zip(data.labels()).zip(data.targets().weights().unwrap());
        rows.map(|((score, &label), weight)| weight * if label { 20.0 * (-score).exp() } else { score.exp() })
            .sum::<f64>()
    };
    assert_close(&[loss(&thinned.scores) / loss(&data.features().measure(|_, row| whole.score(row)))], &[1.0], 0.002);
}

#[test]
fn a_few_rows_that_the_draw_misses_are_still_learned() {
    // The first column parts the classes, but for five negatives that only the second gives away.
    let is_odd = |row: usize| row % (ROWS / 5) == 1;
    let labels: Vec<bool> = (0..ROWS).map(|row| row % 10 == 0).collect();
    let cell = |(row, column): (usize, usize)| f32::from(labels[row] || (is_odd(row) && column == 0));
    let noisy = |(row, column)| if column == 1 && row % 10 == 5 { 1.0 } else { cell((row, column)) };
    let data = Dataset::new(Array2::from_shape_fn((ROWS, 2), noisy), labels.clone()).unwrap();
    let trained = Booster::new(Trees::depth(2)).rounds(40).folds(0).train(&data).unwrap();
    assert!((f64::MIN_POSITIVE..1e-9).contains(&trained.log[0].error), "the first draw is meant to miss them");
    assert_eq!((trained.rates.frr, trained.rates.far, trained.stop), (0.0, 0.0, StopReason::Perfect));
}
