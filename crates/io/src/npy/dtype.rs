//! NumPy's element types.

use crate::number::{LARGEST_PLAIN, narrow};

/// How to decode one element type, once its bytes are little-endian.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dtype {
    pub(super) size: usize,
    /// Decodes the element that the bytes start with.
    pub(super) number: fn(&[u8]) -> f64,
    /// Decodes consecutive elements until the features are filled.
    pub(super) features: fn(&[u8], &mut [f32]),
    /// Copies consecutive elements to places that are this many elements apart.
    pub(super) scatter: fn(&[u8], &mut [u8], usize),
}

macro_rules! dtype {
    ($size:literal, $decode:expr) => {
        Dtype {
            size: $size,
            number: |bytes| $decode(bytes.as_chunks::<$size>().0[0]),
            features: |bytes, features| decode_features::<$size>(bytes, features, $decode),
            scatter: scatter::<$size>,
        }
    };
}

impl Dtype {
    /// From NumPy's code without its byte order, such as `f4`.
    pub(super) fn from_code(code: &str) -> Option<Self> {
        Some(match code {
            "f2" => dtype!(2, |bytes| half::f16::from_le_bytes(bytes).to_f64()),
            "f4" => dtype!(4, |bytes| f64::from(f32::from_le_bytes(bytes))),
            "f8" => dtype!(8, f64::from_le_bytes),
            "i1" => dtype!(1, |bytes| f64::from(i8::from_le_bytes(bytes))),
            "i2" => dtype!(2, |bytes| f64::from(i16::from_le_bytes(bytes))),
            "i4" => dtype!(4, |bytes| f64::from(i32::from_le_bytes(bytes))),
            "i8" => dtype!(8, |bytes| i64::from_le_bytes(bytes) as f64),
            "u1" | "b1" => dtype!(1, |bytes| f64::from(u8::from_le_bytes(bytes))),
            "u2" => dtype!(2, |bytes| f64::from(u16::from_le_bytes(bytes))),
            "u4" => dtype!(4, |bytes| f64::from(u32::from_le_bytes(bytes))),
            "u8" => dtype!(8, |bytes| u64::from_le_bytes(bytes) as f64),
            _ => return None,
        })
    }
}

/// A plain cast vectorises, so huge values are left to a second pass.
fn decode_features<const SIZE: usize>(bytes: &[u8], features: &mut [f32], decode: impl Fn([u8; SIZE]) -> f64) {
    let elements = bytes.as_chunks().0;
    let mut has_huge = false;
    for (feature, &element) in features.iter_mut().zip(elements) {
        *feature = decode(element) as f32;
        has_huge |= feature.abs() > LARGEST_PLAIN;
    }
    if has_huge {
        features.iter_mut().zip(elements).for_each(|(feature, &element)| *feature = narrow(decode(element)));
    }
}

fn scatter<const SIZE: usize>(from: &[u8], to: &mut [u8], stride: usize) {
    let places = to.as_chunks_mut::<SIZE>().0.iter_mut().step_by(stride);
    places.zip(from.as_chunks().0).for_each(|(place, element)| *place = *element);
}
