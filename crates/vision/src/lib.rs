//! Finds objects in images with cascades of Haar or LBP features.
//!
//! - A [`Cascade`] is a trained model. It reads and writes OpenCV's XML, and then gives exactly OpenCV's boxes.
//! - A [`Detector`] runs a cascade with some [`Settings`] on a borrowed [`Grey`] image, using threads and vector
//!   instructions, and returns [`Detection`]s.
//! - An [`Evaluation`] scores detections against the boxes from [`read_annotations`].
//!
//! With the `decode` feature, `GreyImage::open` and `Picture` read image files.
//!
//! ```
//! use skewboost_vision::{Cascade, Detector, Grey, Rect, Settings, Size};
//!
//! // Usually `Cascade::read_xml(path)`. This one's only stump looks for a bright middle.
//! let cascade = Cascade::from_xml(
//!     "<opencv_storage><spot><stageType>BOOST</stageType><featureType>HAAR</featureType>
//!        <width>12</width><height>12</height>
//!        <stages><_><stageThreshold>0</stageThreshold><weakClassifiers>
//!          <_><internalNodes>0 -1 0 2.0</internalNodes><leafValues>-1 1</leafValues></_>
//!        </weakClassifiers></_></stages>
//!        <features><_><rects><_>0 0 12 12 -1</_><_>4 4 4 4 9</_></rects></_></features>
//!      </spot></opencv_storage>",
//! )?;
//! let mut pixels = vec![0; 100 * 80];
//! for row in pixels.chunks_mut(100).skip(30).take(10) {
//!     row[50..60].fill(255);
//! }
//!
//! let detector = Detector::new(&cascade, Settings::default())?;
//! let found = detector.detect(Grey::new(&pixels, Size::new(100, 80))?);
//! assert!(found[0].rect.overlap(Rect::new(40, 20, 30, 30)) > 0.5);
//! # Ok::<(), skewboost_vision::Error>(())
//! ```

mod cascade;
mod detector;
mod error;
mod evaluate;
mod features;
mod geometry;
mod grey;
mod group;
mod integral;
mod lanes;
pub mod limits;
mod lists;
mod opencv;
#[cfg(feature = "decode")]
mod picture;
mod pyramid;
mod resize;
mod scan;
mod text;
pub mod train;

pub use cascade::{Cascade, Defaults, Summary};
pub use detector::{Detection, Detector, Settings};
pub use error::Error;
pub use evaluate::{CurvePoint, Evaluation, Verdict};
pub use geometry::{Rect, Size};
pub use grey::{Grey, GreyImage};
pub use group::{Group, Grouping};
pub use lists::{Annotation, list_images, read_annotations};
#[cfg(feature = "decode")]
pub use picture::Picture;

#[cfg(test)]
mod tests;

#[cfg(all(doctest, feature = "decode"))]
#[doc = include_str!("../README.md")]
struct Readme;
