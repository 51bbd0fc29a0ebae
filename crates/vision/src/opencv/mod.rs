//! OpenCV's cascade files, and the oddities of the scan that runs them.

mod element;
mod features;
mod quirks;
mod read;
mod write;

pub(crate) use quirks::Quirks;

/// The lowest sum that passes a stage whose file gives this threshold.
fn lowest_passing(stage_threshold: f32) -> f32 {
    stage_threshold - 1e-5
}
