//! Cascades on points in a cube, where the positives fill a small ball.

use std::sync::Mutex;
use std::time::Duration;

use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use skewboost_boost::{self as boost, Balancing, Criterion, ErrorRates, Method, Model, Stump};
use skewboost_cascade::{Error, Mined, Negatives, Numbered, Request, Settings, State, StopReason, Training};
use skewboost_weak::{Tree, Weighted};

/// The ball holds 0.16% of the cube, so no cascade has a lower FAR without rejecting positives.
fn ball(count: usize) -> Array2<f32> {
    let inside = |point: &Vec<f32>| point.iter().map(|x| (x - 0.5).powi(2)).sum::<f32>() < 0.25;
    let points = (1 << 40..).map(cube).filter(inside).take(count).flatten().map(|x| 0.5 + 0.27 * (x - 0.5));
    Array2::from_shape_vec((count, 4), points.collect()).unwrap()
}

fn cube(number: u64) -> Vec<f32> {
    Xoshiro256PlusPlus::seed_from_u64(number).random::<[f32; 4]>().to_vec()
}

fn endless() -> Numbered<fn(u64) -> Vec<f32>> {
    Numbered::new(u64::MAX, cube)
}

fn small(rounds: usize) -> Settings {
    let boosting = boost::Settings { rounds, ..Default::default() };
    Settings { boosting, negatives: 1000, patience: 100_000, ..Settings::default() }
}

fn measure(model: &Model<Tree>, positives: &Array2<f32>) -> ErrorRates {
    let rejected = positives.rows().into_iter().filter(|row| model.score(row.as_slice().unwrap()) < 0.0).count();
    let accepted = (0..200_000).filter(|number| model.score(&cube((1 << 50) + number)[..]) >= 0.0).count();
    ErrorRates { frr: rejected as f64 / positives.nrows() as f64, far: accepted as f64 / 2e5 }
}

#[test]
fn an_overall_goal_holds_on_new_negatives() {
    let trained = Settings { frr: 0.03, far: Some(0.004), ..small(500) }.train(&Stump, ball(1000), &endless()).unwrap();
    let rates = measure(&trained.model, &ball(1000));
    assert_eq!(trained.stop, StopReason::GoalMet);
    assert!(rates.frr <= 0.03 && rates.far <= 0.004, "{rates:?}");
    assert!((rates.frr - trained.rates.frr).abs() < 1e-9 && (rates.frr - trained.frr_at(0.0)).abs() < 1e-9);
    assert!(trained.model.terms().len() < 100);
}

#[test]
fn the_frr_gives_way_to_a_far_that_is_out_of_reach() {
    let trained = Settings { frr: 0.01, far: Some(5e-4), ..small(40) }.train(&Stump, ball(1000), &endless()).unwrap();
    let rates = measure(&trained.model, &ball(1000));
    assert_eq!(trained.stop, StopReason::Completed);
    assert!(rates.far < 7e-4 && rates.frr > 0.5, "{rates:?}");
}

#[test]
fn every_balancing_and_vote_trains_the_planned_stages_within_the_frr() {
    for balancing in [Balancing::None, Balancing::ViolaJones, Balancing::PhamCham] {
        for method in [Method::Gentle, Method::Discrete, Method::LeastSquares] {
            let mut settings = small(60);
            settings.boosting = boost::Settings {
                balancing,
                method: Some(method),
                criterion: Criterion::rates(3.0),
                ..settings.boosting
            };
            let trained = settings.train(&Stump, ball(600), &endless()).unwrap();
            let sizes: Vec<usize> = trained.stages.iter().map(|stage| stage.rounds).collect();
            let rates = measure(&trained.model, &ball(600));
            assert_eq!(sizes, [3, 4, 5, 7, 9, 11, 14, 7], "{balancing:?} {method:?}");
            assert!(rates.frr <= 0.05 && rates.far < 0.03, "{balancing:?} {method:?} {rates:?}");
        }
    }
}

#[test]
fn a_stage_ends_on_its_goal() {
    let stage_goal = Some(ErrorRates { frr: 0.005, far: 0.3 });
    let trained = Settings { stage_goal, first_stage: 50, ..small(50) }.train(&Stump, ball(1000), &endless()).unwrap();
    let first = trained.stages[0];
    assert!(first.rounds < 10 && first.rates.frr <= 0.005 && first.rates.far <= 0.3, "{first:?}");
}

#[test]
fn a_spent_budget_still_gives_a_model() {
    let trained = Settings { time: Some(Duration::ZERO), ..small(500) }.train(&Stump, ball(300), &endless()).unwrap();
    assert_eq!((trained.stop, trained.model.terms().len()), (StopReason::OutOfTime, 1));
}

#[test]
fn a_supply_that_runs_out_ends_training_and_no_negative_comes_twice() {
    struct Recorded(Mutex<Vec<[u32; 4]>>);
    impl Negatives<Array2<f32>, Tree> for Recorded {
        fn mine(&self, model: &Model<Tree>, request: &Request) -> Result<Mined<Array2<f32>>, Error> {
            let mined: Mined<Array2<f32>> = Numbered::new(4000, cube).mine(model, request)?;
            self.0
                .lock()
                .unwrap()
                .extend(mined.samples.rows().into_iter().map(|row| [0, 1, 2, 3].map(|i| row[i].to_bits())));
            Ok(mined)
        }
    }
    let source = Recorded(Mutex::default());
    let trained = small(5000).train(&Stump, ball(300), &source).unwrap();
    assert_eq!(trained.stop, StopReason::OutOfNegatives);
    assert!(measure(&trained.model, &ball(300)).far < 0.01);
    let seen = source.0.into_inner().unwrap();
    assert_eq!(seen.iter().collect::<std::collections::HashSet<_>>().len(), seen.len());
}

#[test]
fn a_saved_state_resumes_to_the_same_model() {
    let settings = small(60);
    let mut first = Training::new(ball(300), &settings).unwrap();
    (0..3).for_each(|_| assert!(first.step(&Stump, &endless()).unwrap().is_some()));
    let saved = serde_json::to_string(first.state()).unwrap();
    let load = || serde_json::from_str::<State<Array2<f32>, Tree>>(&saved).unwrap();

    let mut second = Training::new(ball(300), &settings).unwrap();
    second.resume(load()).unwrap();
    assert_eq!(second.finish(&Stump, &endless()).unwrap().model, first.finish(&Stump, &endless()).unwrap().model);
    assert!(matches!(Training::new(ball(20), &settings).unwrap().resume(load()), Err(Error::State)));
}

#[test]
fn any_type_can_be_a_sample() {
    // Multiples of 30 among all numbers, from questions about one divisor each.
    let learner = |round: Weighted<[u64]>| {
        let samples = || round.samples.iter().zip(round.labels).zip(round.weights);
        let error =
            |d: u64| samples().filter(|((n, label), _)| n.is_multiple_of(d) != **label).map(|(_, w)| w).sum::<f64>();
        let divisor = (2..8).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap();
        move |number: &u64| number.is_multiple_of(divisor)
    };
    let others = Numbered::new(20_000, |n| n + n / 29 + 1);
    let trained = small(40).train(&learner, (1..50).map(|n| 30 * n).collect::<Vec<u64>>(), &others).unwrap();
    assert!((1..1000u64).all(|n| (trained.model.score(&n) >= 0.0) == n.is_multiple_of(30)));
}

#[test]
fn classes_that_cannot_be_told_apart_end_training() {
    let same = Numbered::new(u64::MAX, |_| vec![0.0; 4]);
    let trained = small(500).train(&Stump, Array2::zeros((50, 4)), &same).unwrap();
    assert_eq!((trained.stop, trained.rates), (StopReason::NoProgress, ErrorRates { frr: 0.0, far: 1.0 }));
}

#[test]
fn bad_settings_and_empty_classes_are_errors() {
    let train = |settings: Settings, count| settings.train(&Stump, ball(count), &endless()).unwrap_err().to_string();
    assert!(train(Settings { frr: 5.0, ..small(9) }, 9).contains("not 5"));
    assert!(train(Settings { far: Some(f64::NAN), ..small(9) }, 9).contains("not NaN"));
    assert!(train(Settings { negatives: 0, ..small(9) }, 9).contains("`negatives`"));
    assert!(train(small(9), 0).contains("no positives"));
    assert!(matches!(small(9).train(&Stump, ball(9), &Numbered::new(0, cube)), Err(Error::NoNegatives)));
    let narrow = Numbered::new(9, |_| vec![0.0]);
    assert!(matches!(small(9).train(&Stump, ball(9), &narrow), Err(Error::Width { found: 1, expected: 4 })));
}
