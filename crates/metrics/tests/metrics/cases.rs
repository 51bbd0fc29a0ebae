use skewboost_metrics::{Criterion, Error, ErrorRates, Roc};

use crate::{assert_near, normal_scores};

#[test]
fn criteria_weigh_rates_or_counts() {
    let rates = ErrorRates { frr: 0.1, far: 0.3 };
    assert_near(Criterion::rates(3.0).cost(rates, 0.2), 0.15, 1e-15);
    assert_near(Criterion::risk(4.0).cost(rates, 0.2), 0.2, 1e-15);
    assert_near(Criterion::rates(3.0).level(0.2), -3f64.ln(), 1e-15);
    assert_near(Criterion::risk(4.0).level(0.2), 0.0, 1e-15);
    for lambda in [0.0, -1.0, f64::INFINITY, f64::NAN] {
        assert!(matches!(Criterion::rates(lambda).check(), Err(Error::Lambda(_))));
    }
}

#[test]
fn equal_scores_are_accepted_or_rejected_together() {
    let roc = Roc::new(&[0.0, -0.0, 0.0, -0.0], &[true, true, false, false], None).unwrap();
    let rates: Vec<_> = roc.points().map(|point| (point.rates.frr, point.rates.far)).collect();
    assert_eq!(rates, [(0.0, 1.0), (1.0, 0.0)]);
    assert_eq!([roc.auc(), roc.eer(), roc.hull_eer(), roc.cllr(), roc.min_cllr()], [0.5, 0.5, 0.5, 1.0, 1.0]);
    assert_eq!(roc.at_far(0.5).unwrap().rates, ErrorRates { frr: 1.0, far: 0.0 });
}

#[test]
fn neighbouring_floats_are_told_apart() {
    let point = Roc::new(&[1.0, 1f64.next_up()], &[false, true], None).unwrap().at_equal_error();
    assert_eq!((point.threshold, point.rates), (1f64.next_up(), ErrorRates { frr: 0.0, far: 0.0 }));
}

#[test]
fn bad_input_is_named() {
    let error = |scores: &[f64], labels: &[bool], weights| Roc::new(scores, labels, weights).unwrap_err().to_string();
    assert_eq!(error(&[0.0, f64::NAN], &[true, false], None), "the score at index 1 is NaN");
    assert_eq!(error(&[0.0, 1.0], &[true], None), "there are 2 scores but 1 labels");
    assert!(error(&[], &[], None).contains("0 positives and 0 negatives"));
    assert!(error(&[0.0, 1.0], &[true, false], Some(&[1.0, 0.0])).contains("1 positives and 0 negatives"));
    assert!(error(&[0.0, 1.0], &[true, false], Some(&[1.0, -2.0])).contains("index 1 is -2"));
}

#[test]
fn a_target_below_one_sample_says_how_many_it_takes() {
    let (scores, labels) = normal_scores(99, 1000, 0);
    let roc = Roc::new(&scores, &labels, None).unwrap();
    assert_eq!(roc.at_far(0.001).unwrap().rates.far, 0.001);
    assert_eq!(roc.at_far(1e-4), Err(Error::TooFew { rate: 1e-4, class: "negatives", needed: 10_000, found: 1000 }));
    assert_eq!(roc.at_frr(0.01), Err(Error::TooFew { rate: 0.01, class: "positives", needed: 100, found: 99 }));
    assert_eq!(roc.at_far(5.0), Err(Error::Rate(5.0)));
}

#[test]
fn a_far_that_no_threshold_gives_is_refused() {
    let roc = Roc::new(&[f64::INFINITY, 0.0, 1.0], &[false, false, true], None).unwrap();
    assert_eq!(roc.at_far(0.0), Err(Error::Unreachable(0.0)));
}

#[test]
fn distances_look_reversed_but_chance_does_not() {
    let (scores, labels) = normal_scores(20, 20, 0);
    let reversed = |labels: &[bool]| Roc::new(&scores, labels, None).unwrap().looks_reversed();
    assert!(reversed(&labels.iter().map(|label| !label).collect::<Vec<_>>()));
    assert!(!reversed(&labels) && !reversed(&[true, false].repeat(20)));
}

#[test]
fn large_inputs_give_the_theoretical_values_on_any_number_of_threads() {
    let (scores, labels) = normal_scores(200_000, 300_000, 0);
    let measure = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let roc = Roc::new(&scores, &labels, None).unwrap();
            let best = roc.points().map(|point| point.rates.far + point.rates.frr).fold(2.0, f64::min);
            let rates = roc.at_min_cost(Criterion::default()).unwrap().rates;
            assert!(roc.negatives().scores().is_sorted() && rates.far + rates.frr == best);
            assert!(roc.outline().len() < 10_000);
            [roc.auc(), roc.eer(), roc.hull_eer(), roc.min_cllr(), roc.cllr()]
        })
    };
    let measures = measure(1);
    assert_eq!(measures, measure(3));
    for (found, expected) in measures.into_iter().zip([0.92135, 0.15866, 0.15866, 0.51406]) {
        assert_near(found, expected, 0.003);
    }
}
