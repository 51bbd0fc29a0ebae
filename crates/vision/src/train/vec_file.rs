//! The `.vec` files of `opencv_createsamples`: a 12-byte header, then for each sample a zero byte and 16-bit levels.

use std::io::{BufRead, Read};

use super::Error;
use crate::{GreyImage, Size, limits};

/// The samples. The file stores only their area, so the window is checked against how they look, or read from that.
pub(super) fn read(mut file: impl BufRead, window: Option<Size>) -> Result<Vec<GreyImage>, Error> {
    let mut bytes = Vec::new();
    file.by_ref().take(12).read_to_end(&mut bytes)?;
    // The header's count is the one that was asked for, which need not be the one that follows.
    let [_, _, _, _, a, b, c, d, 0, 0, 0, 0] = bytes[..] else { return Err(Error::NotVec("its header is wrong")) };
    let area = u32::from_le_bytes([a, b, c, d]) as usize;
    if !(9..=limits::WINDOW_PIXELS).contains(&area) {
        return Err(Error::NotVec("the area of its samples is out of range"));
    }
    let mut samples: Vec<Vec<u8>> = Vec::new();
    while !file.fill_buf()?.is_empty() {
        bytes.clear();
        if file.by_ref().take(1 + 2 * area as u64).read_to_end(&mut bytes)? <= 2 * area {
            return Err(Error::VecCutOff(samples.len() + 1));
        }
        let levels = bytes[1..].as_chunks::<2>().0;
        if bytes[0] != 0 || levels.iter().any(|&[_, high]| high != 0) {
            return Err(Error::NotVec("its levels are not from 0 to 255"));
        }
        if (samples.len() * area) as u64 > limits::SAMPLE_BYTES / 4 {
            return Err(Error::TooManyObjects { objects: samples.len(), window: shape(&samples, area, window)? });
        }
        samples.push(levels.iter().map(|&[low, _]| low).collect());
    }
    let size = shape(&samples, area, window)?;
    samples.into_iter().map(|pixels| Ok(GreyImage::new(pixels, size)?)).collect()
}

fn shape(samples: &[Vec<u8>], area: usize, window: Option<Size>) -> Result<Size, Error> {
    let widths = (5..=area / 3).filter(|&width| area.is_multiple_of(width));
    let best = widths.map(|width| (width, roughness(samples, width))).min_by(|a, b| a.1.total_cmp(&b.1));
    let likely = best.filter(|&(_, roughness)| roughness < 0.85).map(|(width, _)| Size::new(width, area / width));
    match window {
        None => likely.ok_or(Error::VecNeedsWindow(area)),
        Some(window) if window.area() == area && (likely.is_none() || roughness(samples, window.width) < 0.95) => {
            Ok(window)
        }
        Some(window) => Err(Error::VecWindow { area, window, likely }),
    }
}

/// How much pixels differ that are `width` apart, relative to those a little nearer and further. At the true width they
/// are neighbours in a column, so this is well below 1.
fn roughness(samples: &[Vec<u8>], width: usize) -> f64 {
    let difference = |apart: usize| {
        let pairs = samples.iter().take(50).flat_map(|sample| sample.iter().zip(sample.iter().skip(apart)));
        let (sum, count) = pairs.fold((0, 0), |(sum, count), (a, b)| (sum + u64::from(a.abs_diff(*b)), count + 1));
        sum as f64 / f64::from(count.max(1)) + 0.01
    };
    difference(width) / difference(width.saturating_sub(2)).min(difference(width + 2))
}
