//! Cells as numbers.

const MISSING: [&str; 9] = ["", "?", "NA", "N/A", "NaN", "null", "#N/A", "<NA>", "\\N"];

/// The decimal mark of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
    /// The first rows do not tell. A point is taken as one, and a comma where it cannot separate thousands.
    Unknown,
    /// As `Unknown`, in a file where a point may well separate thousands too.
    Doubtful,
}

impl Mark {
    /// The mark that a cell proves its file to have. `1,234` and `1.234` prove nothing.
    pub(crate) fn proved_by(text: &[u8]) -> Option<Self> {
        if could_be_thousands(text) {
            None
        } else if text.contains(&b'.') {
            with_point(text).map(|_| Self::Point)
        } else {
            with_comma(text).map(|_| Self::Comma)
        }
    }
}

/// The value of a cell. Missing is NaN, and true and false are 1 and 0.
pub(crate) fn parse(text: &[u8], mark: Mark) -> Option<f64> {
    let text = text.trim_ascii();
    let number = match mark {
        Mark::Point => with_point(text),
        Mark::Comma if text.contains(&b'.') => None,
        Mark::Unknown if could_be_thousands(text) => with_point(text),
        Mark::Doubtful if could_be_thousands(text) => None,
        Mark::Comma | Mark::Unknown | Mark::Doubtful => with_either(text),
    };
    number.or_else(|| match text {
        _ if is_missing(text) => Some(f64::NAN),
        _ if text.eq_ignore_ascii_case(b"true") => Some(1.0),
        _ if text.eq_ignore_ascii_case(b"false") => Some(0.0),
        // Some locales write the typographic minus sign.
        _ => {
            let digits =
                text.strip_prefix("−".as_bytes()).filter(|rest| rest.first().is_some_and(u8::is_ascii_digit))?;
            parse(digits, mark).map(|magnitude| -magnitude)
        }
    })
}

/// The number that `text` starts with, and its length. This is the quick way for the cells that are plain.
#[inline(always)]
pub(crate) fn parse_prefix(text: &[u8], mark: Mark) -> Option<(f64, usize)> {
    match mark {
        Mark::Point | Mark::Unknown => fast_float2::parse_partial(text).ok(),
        Mark::Doubtful => fast_float2::parse_partial(text).ok().filter(|&(_, end)| !text[..end].contains(&b'.')),
        Mark::Comma => None,
    }
}

pub(crate) fn is_missing(text: &[u8]) -> bool {
    MISSING.iter().any(|marker| text.eq_ignore_ascii_case(marker.as_bytes()))
}

/// Whether the text is a number with either decimal mark.
pub(crate) fn is_number(text: &[u8]) -> bool {
    with_either(text).is_some()
}

/// Whether the text is a number that is not whole, and so no name, label or index.
pub(crate) fn is_fraction(text: &[u8]) -> bool {
    with_either(text).is_some_and(|number| number.fract().abs() > 0.0)
}

/// Whether the text is a number but for its marks, like `1,234.5`. Dates such as `1.2.2024` are not.
pub(crate) fn has_stray_marks(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let groups: Vec<&str> = text.trim_start_matches('-').split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let [_, thousands @ .., _] = &groups[..] else { return false };
    groups.iter().all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()))
        && thousands.iter().all(|group| group.len() == 3)
}

pub(crate) fn with_either(text: &[u8]) -> Option<f64> {
    with_point(text).or_else(|| with_comma(text))
}

pub(crate) fn with_point(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok()
}

pub(crate) fn with_comma(text: &[u8]) -> Option<f64> {
    let comma = text.iter().position(|&byte| byte == b',')?;
    let mut buffer = [0; 64];
    let copy = buffer.get_mut(..text.len())?;
    copy.copy_from_slice(text);
    copy[comma] = b'.';
    with_point(copy)
}

pub(crate) fn could_be_thousands(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    matches!(digits, [b'1'..=b'9', more @ .., b'.' | b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] if more.len() <= 2)
}

/// Up to this size, 2¹²⁷, a feature is simply rounded to `f32`.
pub(crate) const LARGEST_PLAIN: f32 = f32::from_bits(0x7f00_0000);

/// Rounds a feature to `f32`. Finite values too large for that are squeezed in order into its last power of two, so
/// that a tree can still cut between them.
#[inline]
pub(crate) fn narrow(value: f64) -> f32 {
    let largest = f64::from(LARGEST_PLAIN);
    if value.abs() > largest && value.is_finite() {
        // The 897 powers of two above get 2¹³ of the 2²³ steps each.
        let steps = (value.abs().to_bits() - largest.to_bits()) >> 39;
        f32::from_bits(LARGEST_PLAIN.to_bits() + steps as u32).copysign(value as f32)
    } else {
        value as f32
    }
}
