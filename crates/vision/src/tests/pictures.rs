//! Image files of every kind give the same grey.

use std::fs;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, RgbImage};

use super::message;
use crate::{Error, GreyImage, Picture, Rect, Size};

fn open(name: &str, bytes: &[u8]) -> Result<GreyImage, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let grey = GreyImage::open(folder.path().join(name))?;
    assert_eq!(Picture::open(folder.path().join(name))?.to_grey(), grey);
    Ok(grey)
}

fn encode(image: &DynamicImage, extension: &str) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::from_extension(extension).unwrap()).unwrap();
    bytes.into_inner()
}

#[test]
fn colour_alpha_and_16_bits_are_converted_whatever_the_file_is_called() {
    let colours =
        DynamicImage::from(RgbImage::from_raw(4, 1, vec![255, 0, 0, 0, 255, 0, 0, 0, 255, 99, 99, 99]).unwrap());
    let grey = DynamicImage::from(image::GrayImage::from_raw(4, 1, vec![76, 150, 29, 99]).unwrap());
    let files: [(DynamicImage, _); 8] = [
        (colours.to_rgba8().into(), "png"),
        (colours.to_rgb16().into(), "png"),
        (colours.to_rgba16().into(), "tiff"),
        (colours.clone(), "bmp"),
        (colours, "ppm"),
        (grey.to_luma_alpha8().into(), "png"),
        (grey.to_luma16().into(), "tiff"),
        (grey, "pgm"),
    ];
    for (image, extension) in files {
        assert_eq!(open("wrong.jpg", &encode(&image, extension)).unwrap().pixels(), [76, 150, 29, 99], "{extension}");
    }
}

#[test]
fn cmyk_is_converted() {
    // An uncompressed TIFF file of two pixels: no ink, and full black.
    let tags: [(u16, u32); 9] =
        [(256, 2), (257, 1), (258, 8), (259, 1), (262, 5), (273, 8), (277, 4), (278, 1), (279, 8)];
    let mut tiff = b"II*\0\x10\0\0\0\0\0\0\0\0\0\0\xff\x09\0".to_vec();
    for (tag, value) in tags {
        tiff.extend([&tag.to_le_bytes()[..], &[3, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    }
    tiff.extend([0; 4]);
    assert_eq!(open("ink.tif", &tiff).unwrap().pixels(), [255, 0]);
}

#[test]
fn exif_orientation_is_applied() {
    let mut png = Vec::new();
    let mut encoder = PngEncoder::new(&mut png);
    // One tag: orientation 6, a quarter turn clockwise.
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.write_image(&[1, 2, 3, 4, 5, 6], 3, 2, ExtendedColorType::L8).unwrap();
    assert_eq!(open("turned.png", &png).unwrap(), GreyImage::new(vec![4, 1, 5, 2, 6, 3], Size::new(2, 3)).unwrap());
}

#[test]
fn broken_and_oversized_files_are_named() {
    let huge = message(&open("huge.pgm", b"P5 60000 60000 255\n").unwrap_err());
    assert!(huge.contains("huge.pgm") && huge.contains("60000x60000 is past the limit"), "{huge}");
    for extension in ["png", "jpg", "bmp", "tiff", "ppm"] {
        let noise = RgbImage::from_fn(96, 96, |x, y| [(x * y * 37) as u8; 3].into());
        let whole = encode(&noise.into(), extension);
        assert!(open("whole", &whole).is_ok());
        assert!(message(&open("cut", &whole[..whole.len() / 2]).expect_err(extension)).contains("cut: "));
    }
}

#[test]
fn boxes_are_outlined_even_where_they_overhang() {
    let picture = Picture::from(&GreyImage::new(vec![0; 400], Size::new(20, 20)).unwrap());
    let drawn = open("drawn.png", &picture.draw_png([Rect::new(5, 5, 30, 10)]).unwrap()).unwrap();
    let lit = |x: usize, y: usize| drawn.pixels()[20 * y + x] > 0;
    assert!(lit(5, 10) && lit(10, 5) && lit(19, 10) && lit(10, 14));
    assert!(!lit(4, 10) && !lit(10, 10) && !lit(10, 15));
}
