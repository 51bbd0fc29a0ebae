//! Tests of the public interface.

mod guarantee;
mod quality;
mod rules;

use skewboost_threshold::{Aatc, Method};

fn methods() -> [Method; 4] {
    [Method::Auto, Method::Aatc(Aatc::default()), Method::ZNorm, Method::Constant]
}
