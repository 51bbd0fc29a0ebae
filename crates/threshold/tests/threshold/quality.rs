//! The default method against the best possible rule and against a constant threshold.

use rayon::prelude::*;
use skewboost_metrics::Roc;
use skewboost_threshold::Simulation::{self, *};
use skewboost_threshold::{AdaptiveThreshold, Criterion, Trials};

const SIMULATIONS: [Simulation; 7] = [Paper, HeavyTails, Bump, Useless, ClassDependent, Binary, Imbalanced];

/// EER, FRR at FAR 1% and 0.1%, and FAR at FRR 1%.
fn measures(roc: &Roc) -> [f64; 4] {
    let frr_at = |far| roc.at_far(far).unwrap().rates.frr;
    [roc.eer(), frr_at(0.01), frr_at(0.001), roc.at_frr(0.01).unwrap().rates.far]
}

fn mean_measures(simulation: Simulation, per_class: usize, seeds: u64, test: &Trials) -> [f64; 4] {
    let fit = |seed| {
        let trials = simulation.trials(per_class, seed).unwrap();
        measures(&AdaptiveThreshold::for_criterion(Criterion::default()).fit(&trials).unwrap().roc(test).unwrap())
    };
    let runs: Vec<_> = (0..seeds).into_par_iter().map(fit).collect();
    std::array::from_fn(|i| runs.iter().map(|run| run[i]).sum::<f64>() / seeds as f64)
}

/// The ROC of the best rule that has one threshold at each confidence.
fn oracle(simulation: Simulation, test: &Trials) -> Roc {
    let trials = test.scores().iter().zip(test.confidences());
    let llrs: Vec<f64> = if simulation == HeavyTails {
        let rows: Vec<_> = (0..200).map(|row| rising_ratio((f64::from(row) + 0.5) / 200.0)).collect();
        let ratio = |row: &[(f64, f64)], score| row[row.partition_point(|&(from, _)| from <= score).max(1) - 1].1;
        trials
            .map(|(&score, confidence)| ratio(&rows[(confidence * 200.0) as usize], score).ln() + 1e-9 * score)
            .collect()
    } else {
        trials.map(|(&score, &confidence)| simulation.llr(score, confidence)).collect()
    };
    Roc::new(&llrs, test.labels(), None).unwrap()
}

/// With heavy tails the true ratio falls again far out. Pooling where it falls gives steps: a first score and a ratio.
fn rising_ratio(confidence: f64) -> Vec<(f64, f64)> {
    let mut pools: Vec<(f64, [f64; 2])> = Vec::new();
    for step in -3000..3000 {
        let along = f64::from(step) / 600.0;
        let score = along.sinh() - 4.5;
        let mut pool =
            (score, [true, false].map(|class| HeavyTails.ln_density(class, score, confidence).exp() * along.cosh()));
        while let Some((from, [p, n])) = pools.pop_if(|(_, [p, n])| *p / *n >= pool.1[0] / pool.1[1]) {
            pool = (from, [p + pool.1[0], n + pool.1[1]]);
        }
        pools.push(pool);
    }
    pools.into_iter().map(|(from, [p, n])| (from, p / n)).collect()
}

#[test]
#[ignore = "slow"]
fn the_default_nears_the_oracle_and_never_loses_to_a_constant_threshold() {
    let ratios = |a: [f64; 4], b: [f64; 4]| -> [f64; 4] { std::array::from_fn(|i| a[i] / b[i]) };
    for simulation in SIMULATIONS {
        let test = if simulation == Imbalanced { Paper } else { simulation }.trials(100_000, u64::MAX).unwrap();
        let (large, small) =
            (mean_measures(simulation, 10_000, 10, &test), mean_measures(simulation, 1_000, 20, &test));
        let to_oracle = ratios(large, measures(&oracle(simulation, &test)));
        let to_constant = [large, small].map(|ours| ratios(ours, measures(test.roc()))).concat();
        let worst = to_constant.into_iter().fold(0.0, f64::max);
        println!(
            "{simulation:?}: {to_oracle:.3?} of the oracle's errors; at worst {worst:.3} of a constant threshold's"
        );

        let allowed = if simulation == HeavyTails { 1.12 } else { 1.05 };
        assert!(to_oracle[0] <= 1.02 && to_oracle.iter().all(|ratio| (0.95..=allowed).contains(ratio)));
        assert!(worst <= 1.03);
    }
}

#[test]
fn a_useless_confidence_is_ignored() {
    let trials = Useless.trials(5_000, 0).unwrap();
    let rule = AdaptiveThreshold::for_criterion(Criterion::default()).fit(&trials).unwrap();
    assert_eq!(rule.confidence_range(), None);
    assert_eq!(rule.roc(&trials).unwrap().auc(), trials.roc().auc());
}
