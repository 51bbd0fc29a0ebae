use rayon::prelude::*;
use skewboost_threshold::{AdaptiveThreshold, Error, Method, Simulation, Target, Trials};

/// A class's share of wrong decisions in the paper's simulation, by integrating its density.
fn true_error_rate(rule: &AdaptiveThreshold, positive: bool) -> f64 {
    const STEPS: u32 = 200;
    let middles = || (0..STEPS).map(|step| (f64::from(step) + 0.5) / f64::from(STEPS));
    let reach = if positive { -4.0 } else { 4.0 };
    let densities = middles().flat_map(|confidence| {
        let threshold = rule.threshold_at(confidence);
        middles().map(move |share| Simulation::Paper.ln_density(positive, threshold + reach * share, confidence).exp())
    });
    densities.sum::<f64>() * reach.abs() / f64::from(STEPS * STEPS)
}

#[test]
#[ignore = "slow"]
fn a_target_is_missed_about_as_rarely_as_the_risk_says() {
    const RUNS: u64 = 400;
    let missed = |settings: skewboost_threshold::Settings, positive, runs| {
        let misses = (0..runs).into_par_iter().filter(|&seed| {
            let rule = settings.fit(&Simulation::Paper.trials(2000, seed).unwrap()).unwrap();
            true_error_rate(&rule, positive) > 0.01
        });
        misses.count() as f64 / runs as f64
    };
    let (far, frr) =
        (AdaptiveThreshold::for_target(Target::Far(0.01)), AdaptiveThreshold::for_target(Target::Frr(0.01)));
    let shares = [missed(far, false, RUNS), missed(frr, true, RUNS), missed(far.without_guarantee(), false, 100)];
    println!("missed: FAR {}, FRR {}, FAR without the guarantee {}", shares[0], shares[1], shares[2]);
    assert!(shares[..2].iter().all(|share| (0.005..=0.05).contains(share)) && shares[2] > 0.4, "{shares:?}");
}

#[test]
fn too_few_trials_are_told_how_many_it_takes() {
    let settings = AdaptiveThreshold::for_target(Target::Far(0.001));
    let fit = |count| settings.fit(&Simulation::Paper.trials(count, 0).unwrap());
    assert_eq!(
        fit(2994),
        Err(Error::TooFew { rate: 0.001, risk: 0.05, class: "negatives", needed: 2995, found: 2994 })
    );
    // With nothing left over to fit a curve to, all the negatives go to a constant threshold.
    assert_eq!(fit(2995).unwrap().confidence_range(), None);
    assert!(fit(4000).unwrap().confidence_range().is_some());
}

#[test]
fn tied_scores_stay_on_the_safe_side() {
    let scores = [vec![1.0; 300], vec![2.0; 300]].concat();
    let trials = Trials::new(&scores, &[0.0; 600], &[[false; 300], [true; 300]].concat(), None).unwrap();
    let threshold =
        |target| AdaptiveThreshold::for_target(target).method(Method::Constant).fit(&trials).unwrap().threshold_at(0.0);
    assert_eq!([threshold(Target::Far(0.01)), threshold(Target::Frr(0.01))], [1f64.next_up(), 2.0]);
}

#[test]
fn weighted_trials_get_no_guarantee() {
    let trials = Trials::new(&[0.0, 1.0], &[0.0; 2], &[false, true], Some(&[1.0, 2.0])).unwrap();
    assert_eq!(AdaptiveThreshold::for_target(Target::Frr(0.5)).fit(&trials), Err(Error::WeightedGuarantee));
}
