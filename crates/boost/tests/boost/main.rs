//! The trainers, as their users see them.

mod golden;
mod hard_inputs;
mod properties;
mod results;
mod thinned;

use skewboost_boost::{Balancing, Booster, Method, Trees};

const BALANCINGS: [Balancing; 3] = [Balancing::None, Balancing::ViolaJones, Balancing::PhamCham];

fn exact<'a>(depth: usize) -> Booster<'a, Trees> {
    Booster::new(Trees::depth(depth)).method(Method::Discrete).folds(0)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "item {index}: {found} is not {expected}");
    }
}
