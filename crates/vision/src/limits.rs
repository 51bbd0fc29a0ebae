//! The largest input that is accepted. Anything past these limits is refused at once.

/// Pixels in an image: about 268 megapixels.
pub const IMAGE_PIXELS: usize = 1 << 28;

/// Pixels along either side of an image.
pub const IMAGE_SIDE: usize = 1 << 20;

/// Pixels in a cascade's window, such as 256 by 256. Up to here a window's sum of squares fits 32 bits.
pub const WINDOW_PIXELS: usize = 1 << 16;

/// Pixels along either side of a cascade's window.
pub const WINDOW_SIDE: usize = 1024;

/// Bytes in a cascade's XML file, an annotation file or an image list.
pub const TEXT_BYTES: u64 = 128 << 20;

/// Elements inside one another in an XML file. Cascades need 11.
pub const XML_DEPTH: usize = 32;

/// Bytes that the training samples take with one copy of each object.
pub const SAMPLE_BYTES: u64 = 8 << 30;

/// The smallest ratio between neighbouring scales. It takes 100 times as long as the default of 1.1.
pub const MIN_SCALE_FACTOR: f64 = 1.001;
