//! Repeats the simulation of Makihara, Hossain and Yagi (2010), and draws its figures.
//!
//! `cargo run --release --example paper_simulation [FIGURE.svg]`

use anyhow::Result;
use skewboost::metrics::Roc;
use skewboost::plot;
use skewboost::threshold::{Aatc, AdaptiveThreshold, Criterion, Method, Simulation, Trials};

/// The threshold at each confidence.
type Curve = Box<dyn Fn(f64) -> f64>;

const SIMULATION: Simulation = Simulation::Paper;

/// The paper's grid and kernel: distances from 0 to 10 in steps of 0.01, confidences in steps of 0.1, and σ = 0.3.
const PAPER: Aatc = Aatc {
    score_range: Some((0.0, 10.0)),
    score_points: 1001,
    confidence_range: Some((0.0, 1.0)),
    confidence_points: 11,
    bandwidth: 0.03,
    smoothness: 1.0,
};

/// The paper speaks of distances, which are the simulation's scores negated.
fn distances(per_class: usize, seed: u64) -> Result<Trials> {
    let trials = SIMULATION.trials(per_class, seed)?;
    let distances: Vec<f64> = trials.scores().iter().map(|score| -score).collect();
    Ok(Trials::of_distances(&distances, trials.confidences(), trials.labels(), None)?)
}

/// The distance at which the true likelihood ratio falls to 1.
fn true_threshold(confidence: f64) -> f64 {
    let grid = (0..1000).map(|step| f64::from(step) / 100.0);
    grid.take_while(|distance| SIMULATION.llr(-distance, confidence) >= 0.0).last().unwrap_or(0.0)
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "paper_simulation.svg".into());
    let (train, test) = (distances(10_000, 0)?, distances(100_000, 1)?);

    let true_llr = |(distance, &confidence): (&f64, _)| SIMULATION.llr(-distance, confidence);
    let true_llrs: Vec<f64> = test.scores().iter().zip(test.confidences()).map(true_llr).collect();
    let mut rocs = vec![("true ratio", Roc::new(&true_llrs, test.labels(), None)?)];
    let mut curves: Vec<(_, Curve)> = vec![("true ratio", Box::new(true_threshold))];
    for (name, method) in [
        ("constant", Method::Constant),
        ("z-norm", Method::ZNorm),
        ("paper", Method::Aatc(PAPER)),
        ("auto", Method::Auto),
    ] {
        let rule = AdaptiveThreshold::for_criterion(Criterion::rates(1.0)).method(method).fit(&train)?;
        rocs.push((name, rule.roc(&test)?));
        curves.push((name, Box::new(move |confidence| rule.threshold_at(confidence))));
    }

    println!("in percent     EER  FRR at FAR 1%  FRR at FAR 0.1%  FAR at FRR 1%");
    for (name, roc) in &rocs {
        let rates = [roc.eer(), roc.at_far(0.01)?.rates.frr, roc.at_far(0.001)?.rates.frr, roc.at_frr(0.01)?.rates.far];
        let [eer, frr, strict_frr, far] = rates.map(|rate| 100.0 * rate);
        println!("{name:10} {eer:7.2} {frr:14.1} {strict_frr:16.1} {far:14.1}");
    }

    let systems: Vec<_> = rocs.iter().map(|(name, roc)| (*name, roc)).collect();
    let distributions = plot::distributions(train.roc(), None, true);
    let figures = [distributions, plot::thresholds(&train, &curves), plot::roc(&systems), plot::det(&systems)];
    std::fs::write(&path, plot::grid(&figures))?;
    println!("Figure: {path}");
    Ok(())
}
