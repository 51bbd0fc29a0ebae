//! Grey images, borrowed and owned.

use crate::{Error, Rect, Size, limits};

/// A borrowed 8-bit grey image, such as the luma plane of a video frame.
#[derive(Clone, Copy, Debug)]
pub struct Grey<'a> {
    pixels: &'a [u8],
    size: Size,
    stride: usize,
}

impl<'a> Grey<'a> {
    /// An image whose rows follow one another without gaps.
    pub fn new(pixels: &'a [u8], size: Size) -> Result<Self, Error> {
        // Any more bytes would most likely be colour channels.
        if pixels.len() != size.area() {
            return Err(Error::Buffer { bytes: pixels.len(), size, stride: size.width });
        }
        Self::with_stride(pixels, size, size.width)
    }

    /// An image whose rows start `stride` bytes apart. The last row needs no padding.
    pub fn with_stride(pixels: &'a [u8], size: Size, stride: usize) -> Result<Self, Error> {
        check_size(size)?;
        let needed =
            size.height.checked_sub(1).map_or(0, |rows| rows.saturating_mul(stride).saturating_add(size.width));
        if stride < size.width || pixels.len() < needed {
            return Err(Error::Buffer { bytes: pixels.len(), size, stride });
        }
        Ok(Self { pixels, size, stride })
    }

    /// The width and height.
    pub fn size(self) -> Size {
        self.size
    }

    #[inline]
    pub(crate) fn row(self, y: usize) -> &'a [u8] {
        &self.pixels[y * self.stride..][..self.size.width]
    }

    /// The standard deviation inside a box, from at most 32 by 32 evenly spread pixels.
    pub(crate) fn contrast(self, rect: Rect) -> f64 {
        let rect = rect.clipped(self.size);
        let spread = |start: i32, length: i32| {
            (start as usize..(start + length) as usize).step_by((length as usize).div_ceil(32).max(1))
        };
        let (mut count, mut sum, mut squares) = (0u64, 0, 0);
        for row in spread(rect.y, rect.height).map(|y| self.row(y)) {
            for pixel in spread(rect.x, rect.width).map(|x| u64::from(row[x])) {
                (count, sum, squares) = (count + 1, sum + pixel, squares + pixel * pixel);
            }
        }
        ((count * squares - sum * sum) as f64).sqrt() / count.max(1) as f64
    }
}

/// An owned 8-bit grey image.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GreyImage {
    pixels: Vec<u8>,
    size: Size,
}

impl GreyImage {
    /// An image from its pixels, row by row.
    pub fn new(pixels: Vec<u8>, size: Size) -> Result<Self, Error> {
        Grey::new(&pixels, size)?;
        Ok(Self { pixels, size })
    }

    /// An image that `fill` writes a row at a time. The size must be within the limits.
    pub(crate) fn from_rows(size: Size, mut fill: impl FnMut(usize, &mut [u8])) -> Self {
        let mut pixels = vec![0; size.area()];
        pixels.chunks_exact_mut(size.width.max(1)).enumerate().for_each(|(y, row)| fill(y, row));
        Self { pixels, size }
    }

    /// Borrows the image.
    pub fn view(&self) -> Grey<'_> {
        Grey { pixels: &self.pixels, size: self.size, stride: self.size.width }
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }
}

pub(crate) fn check_size(size: Size) -> Result<(), Error> {
    let fits = size.area() <= limits::IMAGE_PIXELS && size.width.max(size.height) <= limits::IMAGE_SIDE;
    if fits { Ok(()) } else { Err(Error::ImageTooLarge(size)) }
}
