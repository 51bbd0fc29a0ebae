use skewboost_metrics::{Estimate, Roc};

use crate::{assert_near, normal_scores};

#[test]
fn wilsons_interval_has_its_known_ends() {
    let Estimate { low, high, .. } = Estimate::of_rate(0.1, 100.0);
    assert_near(low, 0.05523, 1e-5);
    assert_near(high, 0.17437, 1e-5);
    assert_eq!(Estimate::of_rate(0.0, 10.0).low, 0.0);
}

#[test]
fn intervals_cover_the_truth_about_as_often_as_they_say() {
    const RUNS: u64 = 1000;
    let truths = [0.92135, 0.15866, 0.62792, 0.62792];
    for (positives, negatives) in [(500, 500), (100, 5000)] {
        let mut covered = [0; 4];
        for seed in 0..RUNS {
            let (scores, labels) = normal_scores(positives, negatives, seed);
            let roc = Roc::new(&scores, &labels, None).unwrap();
            let estimates =
                [roc.auc_estimate(), roc.eer_estimate(), roc.frr_at_far(0.01).unwrap(), roc.far_at_frr(0.01).unwrap()];
            for ((count, truth), estimate) in covered.iter_mut().zip(truths).zip(estimates) {
                *count += u64::from((estimate.low..=estimate.high).contains(&truth));
            }
        }
        assert!(covered.iter().all(|count| *count >= 920), "{covered:?} of {RUNS}");
        assert!(covered[..3].iter().all(|count| *count <= 985), "{covered:?} of {RUNS}");
        println!("{positives} positives and {negatives} negatives: {covered:?} of {RUNS}");
    }
}
