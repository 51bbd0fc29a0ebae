//! Trains a detector from pictures of an object and pictures without it.
//!
//! Gather both in a [`TrainingSet`], and call [`Settings::train`]. A [`Training`] does the same a stage at a time, with
//! a [`Checkpoint`] after each.
//!
//! ```
//! use skewboost_vision::train::{Settings, TrainingSet, synthetic};
//! use skewboost_vision::{Detector, Size};
//!
//! // With your own pictures: TrainingSet::read(&Sources::new("objects.info", "backgrounds"))?
//! let mut set = TrainingSet::new(Size::new(20, 20))?;
//! for seed in 0..30 {
//!     let (image, boxes) = synthetic::scene(Size::new(240, 180), 3, seed)?;
//!     set.add_scene(image, &boxes)?;
//! }
//! let trained = Settings { effort: Some(0.02), ..Settings::default() }.train(&set)?;
//!
//! let (image, boxes) = synthetic::scene(Size::new(240, 180), 1, 100)?;
//! let found = Detector::new(&trained.cascade, Default::default())?.detect(image.view());
//! assert!(found[0].rect.overlap(boxes[0]) > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod augment;
mod backgrounds;
mod calibrate;
mod error;
#[cfg(feature = "decode")]
mod files;
mod learner;
mod mine;
mod object;
pub(crate) mod patches;
mod set;
mod settings;
pub mod synthetic;
mod training;
#[cfg(feature = "decode")]
mod vec_file;

pub use error::Error;
#[cfg(feature = "decode")]
pub use files::Sources;
pub use set::{TrainingSet, infer_window};
pub use settings::{Features, Settings};
pub use skewboost_boost::{Balancing, Method};
pub use skewboost_cascade::{StageReport, StopReason};
pub use training::{Checkpoint, Trained, Training};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// What random numbers are drawn for.
#[derive(Clone, Copy)]
enum Purpose {
    Copy,
    Pass,
    Tile,
    HoldOut,
}

/// A generator of its own for each task, so that results do not depend on which thread runs it.
fn generator(seed: u64, purpose: Purpose, task: u64) -> Xoshiro256PlusPlus {
    const ODD: u64 = 0xd134_2543_de82_ef95;
    Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_mul(ODD) ^ (task << 2 | purpose as u64))
}
