//! Cells as text.

/// A column of text cells, as the file has them. They are bytes, since a file need not be UTF-8.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TextColumn {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl TextColumn {
    /// The number of cells.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The cell in a row, if there is such a row.
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        let end = *self.ends.get(row)?;
        Some(&self.bytes[row.checked_sub(1).map_or(0, |previous| self.ends[previous])..end])
    }

    /// Adds a cell at the end.
    pub fn push(&mut self, cell: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(cell.as_ref());
        self.ends.push(self.bytes.len());
    }

    /// Moves all of `other`'s cells to the end.
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.ends.extend(other.ends.drain(..).map(|end| end + self.bytes.len()));
        self.bytes.append(&mut other.bytes);
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for TextColumn {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut column = Self::default();
        cells.into_iter().for_each(|cell| column.push(cell));
        column
    }
}

/// Whether a spreadsheet would run this text, once any apostrophes in front of it are gone.
///
/// The writer puts one more apostrophe before such text, and the reader takes one away.
pub(crate) fn is_formula(text: &[u8]) -> bool {
    matches!(text.iter().find(|&&byte| byte != b'\''), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
}

pub(crate) fn lossy(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
