//! Finding the separator, header and decimal mark from the first lines of a file.

use std::collections::HashSet;

use memchr::memchr;

use super::cursor::{Cell, Cursor, SPACES};
use crate::error::{Fault, Problem};
use crate::number::{self, Mark};
use crate::plan::{LabelSource, LabelUse, Plan, Request, folded};
use crate::text::lossy;

/// The header is looked for in this many rows.
pub(super) const HEAD_ROWS: usize = 64;

/// Where several fit equally well, the first is taken.
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', SPACES];

/// A file's columns, and where its data starts.
pub(super) struct Layout<'a> {
    pub(super) names: Vec<String>,
    pub(super) label: Option<LabelSource>,
    pub(super) data: Cursor<'a>,
}

/// One of the first rows, split at one of the separators.
struct HeadRow<'a> {
    start: Cursor<'a>,
    cells: Vec<Cell<'a>>,
    end: Cursor<'a>,
}

impl<'a> HeadRow<'a> {
    fn read(mut cursor: Cursor<'a>) -> Option<Result<Self, Fault>> {
        cursor.find_row().then(|| {
            let start = cursor.clone();
            Ok(Self { start, cells: cursor.row()?, end: cursor })
        })
    }

    fn next(&self) -> Option<Self> {
        Self::read(self.end.clone())?.ok()
    }

    fn is_as_wide_as_next(&self) -> bool {
        self.next().is_none_or(|next| next.cells.len() == self.cells.len())
    }

    fn and_below(&self) -> impl Iterator<Item = Self> {
        rows_from(&self.start).take(HEAD_ROWS)
    }

    /// Whether it reads like `Scores of run 1` above a list of scores: it starts with a word, and is unlike the list.
    fn may_be_title(&self) -> bool {
        let starts_with_word = self.cells[0].0.iter().all(u8::is_ascii_alphabetic) && !is_value(self.cells[0]);
        let ends_in_count = |row: &Self| row.cells.last().is_some_and(|cell| is_whole(cell.0));
        let Some(next) = self.next().filter(|next| next.cells.last().is_some_and(|cell| is_value(*cell))) else {
            return false;
        };
        let has_other_width = next.cells.len() != self.cells.len() && next.is_as_wide_as_next();
        let has_the_only_count = ends_in_count(self) && !next.and_below().any(|row| ends_in_count(&row));
        let is_labelled = ["yes", "no", "true", "false"].contains(&&*lossy(self.cells[0].0).to_lowercase());
        starts_with_word && !is_labelled && (has_other_width || has_the_only_count)
    }

    /// Numbers and gaps only. A lone number could be a title, such as a year.
    fn is_data(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().all(|cell| is_value(*cell))
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.cells.iter().map(|cell| lossy(&cell.text()).trim().to_owned()).collect();
        // NumPy's `savetxt` writes the header as a comment.
        if let Some(name) = names[0].strip_prefix("# ") {
            names[0] = name.into();
        } else if names[0] == "#" && self.start.separator == SPACES {
            names.remove(0);
        }
        names
    }

    fn into_header(self) -> Layout<'a> {
        let mut names = self.names();
        // Some programs end each row with a separator, but not the header.
        if let Some(row) = self.next()
            && row.cells.get(names.len()..).is_some_and(|extra| extra.iter().all(|cell| cell.is_empty()))
        {
            names.resize(row.cells.len(), String::new());
        }
        Layout { names, label: None, data: self.end }
    }
}

/// Digits only, perhaps after a minus sign.
fn is_whole(text: &[u8]) -> bool {
    matches!(text.strip_prefix(b"-").unwrap_or(text), digits @ [_, ..] if digits.iter().all(u8::is_ascii_digit))
}

fn is_value(cell: Cell) -> bool {
    let text = cell.text();
    number::is_number(text.trim_ascii()) || number::is_missing(text.trim_ascii())
}

/// The rows from `start` on, up to the first that does not split.
fn rows_from<'a>(start: &Cursor<'a>) -> impl Iterator<Item = HeadRow<'a>> {
    std::iter::successors(HeadRow::read(start.clone()).and_then(Result::ok), HeadRow::next)
}

/// The first rows. A line that does not split is passed over, since a title need not be CSV.
fn head_rows(head: &[u8], separator: u8) -> impl Iterator<Item = HeadRow<'_>> {
    let mut cursor = Cursor { rest: head, line: 1, separator };
    let next = move || {
        let row = HeadRow::read(cursor.clone())?.ok();
        match &row {
            Some(row) => cursor = row.end.clone(),
            None => cursor.skip_line(),
        }
        Some(row)
    };
    std::iter::from_fn(next).take(HEAD_ROWS).flatten()
}

impl<'a> Layout<'a> {
    pub(super) fn find(head: &'a [u8], request: &Request) -> Result<Self, Fault> {
        if let Some(header) = header_with_wanted_names(head, request) {
            return Ok(header.into_header());
        }
        if let Some(list) = request.score().and_then(|score| score_list(head, score, request)) {
            return list;
        }
        // None of the names is there. The likeliest header lets the message say which are.
        let mut rows = SEPARATORS.into_iter().flat_map(|separator| head_rows(head, separator));
        let first = match rows.find(|row| row.cells.len() > 1 && row.is_as_wide_as_next()) {
            Some(row) => row,
            None => HeadRow::read(Cursor { rest: head, line: 1, separator: b',' }).ok_or(Problem::Empty)??,
        };
        if first.cells.iter().all(|cell| is_value(*cell)) {
            return Err(Problem::NoHeader { wanted: request.names().next().unwrap_or_default().into() }.into());
        }
        Ok(first.into_header())
    }

    /// The decimal mark that the first numbers prove. Failing that, it goes by what is usual with the separator.
    pub(super) fn decimal_mark(&self, plan: &Plan) -> Mark {
        let Cursor { rest, separator, .. } = self.data;
        let unproved = if separator == b';' { Mark::Doubtful } else { Mark::Unknown };
        if memchr(if separator == b',' { b'"' } else { b',' }, rest).is_none() && !rest.contains(&b'.') {
            return unproved;
        }
        // For each column: whether it has a number like 1,234 or 1.234, and a whole one like 650.
        let (mut seen, mut has_comma) = (vec![[false; 2]; plan.names.len()], false);
        for row in rows_from(&self.data) {
            for (column, cell) in plan.numeric().filter_map(|column| Some((column, row.cells.get(column)?.text()))) {
                let text = cell.trim_ascii();
                if let Some(mark) = Mark::proved_by(text) {
                    return mark;
                }
                has_comma |= number::with_comma(text).is_some();
                seen[column][0] |= number::could_be_thousands(text);
                seen[column][1] |= is_whole(text)
                    && number::with_point(text).is_some_and(|whole| (10.0..1000.0).contains(&whole.abs()));
            }
        }
        match separator {
            b',' | SPACES => Mark::Unknown,
            _ if seen.contains(&[true; 2]) => Mark::Doubtful,
            b';' if has_comma => Mark::Comma,
            _ => unproved,
        }
    }

    /// An unnamed first column is passed over as an index, unless it looks like a feature that has lost its name.
    pub(super) fn check_index(&self, plan: &Plan) -> Result<(), Fault> {
        let is_passed_over = plan.features_are_the_rest && plan.names[0].is_empty();
        let mut rows = rows_from(&self.data).take(if is_passed_over { HEAD_ROWS } else { 0 });
        // R quotes its row names, which may be like "1.1".
        rows.find(|row| number::is_fraction(row.cells[0].0)).map_or(Ok(()), |row| {
            Err(Problem::UnnamedColumn { position: 1, value: lossy(&row.cells[0].text()) }.at(row.start.line))
        })
    }
}

/// The row with the most wanted names, preferring one as wide as the row below. Rows above it are titles.
fn header_with_wanted_names<'a>(head: &'a [u8], request: &Request) -> Option<HeadRow<'a>> {
    let wanted: HashSet<String> = request.names().map(folded).collect();
    let mut best = None;
    let mut best_fit = (0, true, true);
    for separator in SEPARATORS {
        if matches!(best_fit, (1.., true, true)) && memchr(separator, head).is_none() {
            continue;
        }
        let rows = head_rows(head, separator).enumerate();
        for (i, row) in rows.take_while(|(i, row)| *i == 0 || !row.is_data()) {
            let found: HashSet<String> =
                row.names().iter().map(|name| folded(name)).filter(|n| wanted.contains(n)).collect();
            // pandas names the columns of a bare array 0, 1 and so on, but further down those are values.
            if found.iter().all(|name| i > 0 && number::is_number(name.as_bytes())) {
                continue;
            }
            let fit = (found.len(), row.cells.len() > 1, row.is_as_wide_as_next());
            if fit == (wanted.len(), true, true) {
                return Some(row);
            }
            if fit > best_fit {
                (best_fit, best) = (fit, Some(row));
            }
        }
    }
    best
}

/// A list with no header, whose last column is the score.
fn score_list<'a>(head: &'a [u8], score: &str, request: &Request) -> Option<Result<Layout<'a>, Fault>> {
    // `1,87` and `0,12` may be labelled whole scores or bare decimals, and only a header can tell.
    let class = |row: HeadRow| match &row.cells[..] {
        [class, score] if score.0.iter().all(u8::is_ascii_digit) => {
            [&b"1"[..], b"0", b"-1"].iter().position(|c| *c == class.0)
        }
        _ => None,
    };
    if request.label_use == LabelUse::Text
        && !request.is_one_class
        && head_rows(head, b',').map(class).collect::<Option<HashSet<_>>>().is_some_and(|classes| classes.len() == 2)
    {
        return None;
    }
    // Commas come last, as they may be decimal.
    [b';', b'\t', SPACES, b','].into_iter().find_map(|separator| {
        let mut titles = Vec::new();
        let first = head_rows(head, separator).find(|row| {
            let is_comment = row.start.rest.starts_with(b"#");
            let has_no_numbers =
                row.cells.iter().all(|cell| !cell.0.iter().any(u8::is_ascii_digit) && !is_value(*cell));
            titles.extend((has_no_numbers && !is_comment).then_some(row.cells.len()));
            !is_comment && !has_no_numbers
        })?;
        if separator != b',' && first.may_be_title() {
            return Some(Err(Problem::UnmarkedTitle.at(first.start.line)));
        }
        let (last, others) = first.cells.split_last()?;
        let has_other_header = !others.is_empty() && titles.last() == Some(&first.cells.len());
        if !is_value(*last) || others.iter().any(|cell| cell.0.ends_with(b",")) || has_other_header {
            return None;
        }
        let (names, label) = match others.len() {
            0 if request.label_use == LabelUse::Text => (vec![score], None),
            // Two columns of measurements are no name and score.
            1 if first.and_below().any(|row| number::is_fraction(row.cells[0].0)) => return None,
            1 => (vec![request.label, score], None),
            3 => (vec!["claimed_id", "real_id", "probe", score], Some(LabelSource::Agreement(0, 1))),
            4 => (vec!["claimed_id", "model", "real_id", "probe", score], Some(LabelSource::Agreement(0, 2))),
            _ => return None,
        };
        // Four or five columns with another separator are more likely a table that has lost its header.
        let is_bobs = label.is_none() || matches!(separator, b'\t' | SPACES);
        is_bobs.then(|| Ok(Layout { names: names.into_iter().map(Into::into).collect(), label, data: first.start }))
    })
}
