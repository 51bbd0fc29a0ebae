//! Image files: PNG, JPEG, PGM and its relatives, BMP and TIFF.

use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::error::UnsupportedErrorKind;
use image::metadata::Orientation;
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgb, Rgba, RgbaImage, imageops,
};

use crate::grey::check_size;
use crate::{Error, GreyImage, Rect, Size, limits};

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => Self::Io(error),
            ImageError::Unsupported(error) if matches!(error.kind(), UnsupportedErrorKind::Format(_)) => {
                Self::Image(format!("{error} (PNG, JPEG, PGM, BMP and TIFF are read)").into())
            }
            error => Self::Image(error.into()),
        }
    }
}

/// A decoded image file in its own colours, to draw on.
#[derive(Clone, Debug)]
pub struct Picture(DynamicImage);

impl Picture {
    /// Reads an image, whatever its name ends in, and turns it upright as its EXIF orientation says.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut image, orientation) = decode(path.as_ref())?;
        image.apply_orientation(orientation);
        Ok(Self(image))
    }

    /// The picture in grey, as OpenCV's `cvtColor` makes it. Alpha is ignored, and 16-bit levels keep their top byte.
    pub fn to_grey(&self) -> GreyImage {
        into_grey(self.0.clone(), Orientation::NoTransforms)
    }

    /// A PNG file of the picture with the boxes outlined.
    pub fn draw_png(&self, boxes: impl IntoIterator<Item = Rect>) -> Result<Vec<u8>, Error> {
        let mut canvas = self.0.to_rgb8();
        let size = Size::new(canvas.width() as usize, canvas.height() as usize);
        let line = (size.width.max(size.height) as i32 / 600).max(2);
        for rect in boxes.into_iter().map(|rect| rect.clipped(size)) {
            let (upright, flat) = (Rect { width: line, ..rect }, Rect { height: line, ..rect });
            let edges =
                [upright, flat, Rect { x: rect.right() - line, ..upright }, Rect { y: rect.bottom() - line, ..flat }];
            for edge in edges.map(|edge| edge.clipped(size)) {
                for y in edge.y..edge.bottom() {
                    (edge.x..edge.right()).for_each(|x| canvas.put_pixel(x as u32, y as u32, Rgb([0, 230, 60])));
                }
            }
        }
        let mut png = Vec::new();
        canvas.write_with_encoder(PngEncoder::new_with_quality(
            &mut png,
            CompressionType::Fast,
            FilterType::Adaptive,
        ))?;
        Ok(png)
    }
}

impl From<&GreyImage> for Picture {
    fn from(image: &GreyImage) -> Self {
        let Size { width, height } = image.size();
        let buffer = GrayImage::from_raw(width as u32, height as u32, image.pixels().to_vec());
        Self(buffer.expect("a grey image has a byte for each pixel").into())
    }
}

impl GreyImage {
    /// Reads an image file as [`Picture::open`] and [`Picture::to_grey`] do, with less copying.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        decode(path.as_ref()).map(|(image, orientation)| into_grey(image, orientation))
    }

    /// The same, but an object on a transparent ground is laid on white if it is dark, and otherwise on black.
    pub(crate) fn open_cut_out(path: &Path) -> Result<Self, Error> {
        let (image, orientation) = decode(path)?;
        let Some(object) = image.has_alpha().then(|| image.to_rgba8()).filter(|all| all.pixels().any(|it| it[3] == 0))
        else {
            return Ok(into_grey(image, orientation));
        };
        let brightness: i64 = object.pixels().map(|it| (i64::from(it[1]) - 128) * i64::from(it[3])).sum();
        let level = if brightness < 0 { 255 } else { 0 };
        let mut ground = RgbaImage::from_pixel(object.width(), object.height(), Rgba([level, level, level, 255]));
        imageops::overlay(&mut ground, &object, 0, 0);
        Ok(into_grey(ground.into(), orientation))
    }
}

fn decode(path: &Path) -> Result<(DynamicImage, Orientation), Error> {
    Error::in_file(path, || {
        let mut reader = ImageReader::open(path)?.with_guessed_format()?;
        if reader.format() == Some(ImageFormat::Jpeg) && path.is_file() && is_cut_off(&std::fs::read(path)?) {
            return Err(Error::Image("the JPEG file is cut off".into()));
        }
        let mut memory = Limits::no_limits();
        memory.max_alloc = Some(8 * limits::IMAGE_PIXELS as u64);
        reader.limits(memory);
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        check_size(Size::new(width as usize, height as usize))?;
        let orientation = decoder.orientation()?;
        Ok((DynamicImage::from_decoder(decoder)?, orientation))
    })
}

/// Whether a JPEG file's pixel data lacks its end marker. The decoder would silently fill the rest with grey.
fn is_cut_off(jpeg: &[u8]) -> bool {
    // The segments before the pixel data are skipped by their lengths, since a thumbnail in one has an end marker too.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|marker| marker == [0xff, 0xd9])
}

fn into_grey(image: DynamicImage, orientation: Orientation) -> GreyImage {
    fn convert<T: Copy, const CHANNELS: usize>(samples: &[T], byte: impl Fn(T) -> u8) -> Vec<u8> {
        let luma = |pixel: &[T; CHANNELS]| {
            let [red, green, blue] = [0, 1, 2].map(|channel| u32::from(byte(pixel[channel])));
            ((9798 * red + 19235 * green + 3735 * blue + 16384) >> 15) as u8
        };
        samples.as_chunks().0.iter().map(luma).collect()
    }
    let (width, height) = (image.width(), image.height());
    let pixels = match image {
        DynamicImage::ImageLuma8(grey) => grey.into_raw(),
        DynamicImage::ImageRgb8(colour) => convert::<_, 3>(&colour, |level| level),
        DynamicImage::ImageRgba8(colour) => convert::<_, 4>(&colour, |level| level),
        other => convert::<_, 3>(&other.into_rgb16(), |level| (level >> 8) as u8),
    };
    let mut grey = DynamicImage::from(GrayImage::from_raw(width, height, pixels).expect("a byte for each pixel"));
    grey.apply_orientation(orientation);
    let size = Size::new(grey.width() as usize, grey.height() as usize);
    GreyImage::new(grey.into_bytes(), size).expect("the size was checked on decoding")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_out_stands_out_from_its_ground() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("logo.png");
        for (ink, ground) in [(0, 255), (255, 0)] {
            RgbaImage::from_fn(2, 1, |x, _| Rgba([ink, ink, ink, 255 * x as u8])).save(&path).unwrap();
            assert_eq!(GreyImage::open_cut_out(&path).unwrap().pixels(), [ground, ink]);
        }
    }
}
