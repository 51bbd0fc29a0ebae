//! Parsing a block of rows.

use std::borrow::Cow;

use super::blocks::Block;
use super::cursor::{Cell, Cursor};
use crate::error::{Fault, Problem};
use crate::number::{self, Mark};
use crate::plan::Plan;
use crate::rows::{Part, Row};
use crate::text::lossy;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    Text,
    /// A column with no name, where values would be lost if they were let pass.
    Empty,
}

pub(super) struct Parser {
    pub(super) separator: u8,
    mark: Mark,
    kinds: Vec<Kind>,
    /// A row may leave out the unnamed columns at its end.
    fewest_cells: usize,
}

struct ParsedRow<'a> {
    cells: Vec<(Cell<'a>, f64)>,
    mark: Mark,
}

impl Row for ParsedRow<'_> {
    #[inline]
    fn number(&self, column: usize) -> f64 {
        self.cells[column].1
    }

    /// Decimal commas become points, since the text is bound for a file with commas between its cells.
    #[inline(always)]
    fn text(&self, column: usize) -> Cow<'_, [u8]> {
        let text = self.cells[column].0.text();
        if self.mark == Mark::Comma && number::with_comma(&text).is_some() {
            return text.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect();
        }
        text
    }
}

impl Parser {
    pub(super) fn new(separator: u8, mark: Mark, plan: &Plan) -> Self {
        // An unnamed first column is an index, and only a caller who takes all the rest can lose a column.
        let must_be_empty = |column: usize| column > 0 && plan.features_are_the_rest && plan.names[column].is_empty();
        let kind = |column| if must_be_empty(column) { Kind::Empty } else { Kind::Text };
        let mut kinds: Vec<Kind> = (0..plan.names.len()).map(kind).collect();
        plan.numeric().for_each(|column| kinds[column] = Kind::Number);
        let fewest_cells = plan.names.iter().rposition(|name| !name.is_empty()).map_or(1, |last| last + 1);
        Self { separator, mark, kinds, fewest_cells }
    }

    pub(super) fn parse(&self, block: &Block, plan: &Plan, part: &mut Part) -> Result<(), Fault> {
        part.rows.features.reserve((block.lines * plan.features.len()).min(block.text.len()));
        let mut cursor = Cursor { rest: &block.text, line: block.first_line, separator: self.separator };
        let mut row = ParsedRow { cells: vec![Default::default(); self.kinds.len()], mark: self.mark };
        while cursor.find_row() {
            let start = cursor.clone();
            if let Err(column) = self.parse_row(&mut cursor, &mut row.cells) {
                return Err(self.explain(start, column, plan));
            }
            if !plan.features.is_empty() {
                part.rows.features.extend(plan.features.iter().map(|&column| number::narrow(row.number(column))));
            }
            part.push(&row, start.line, plan)?;
        }
        Ok(())
    }

    /// Fails with the column where the row went wrong.
    #[inline]
    fn parse_row<'a>(&self, cursor: &mut Cursor<'a>, cells: &mut [(Cell<'a>, f64)]) -> Result<(), usize> {
        for (column, (&kind, slot)) in self.kinds.iter().zip(&mut *cells).enumerate() {
            let plain = if kind == Kind::Number { cursor.plain_number(self.mark) } else { None };
            let (value, cell, is_last) = plain.or_else(|| self.any_cell(cursor, kind)).ok_or(column)?;
            *slot = (cell, value);
            if is_last {
                cells[column + 1..].fill((Cell::default(), f64::NAN));
                return if column + 1 < self.fewest_cells { Err(column) } else { Ok(()) };
            }
        }
        Err(self.kinds.len())
    }

    #[inline]
    fn any_cell<'a>(&self, cursor: &mut Cursor<'a>, kind: Kind) -> Option<(f64, Cell<'a>, bool)> {
        let (cell, is_last) = cursor.cell().ok()?;
        let value = match kind {
            Kind::Number => number::parse(&cell.text(), self.mark)?,
            Kind::Empty if !cell.is_empty() => return None,
            Kind::Empty | Kind::Text => f64::NAN,
        };
        Some((value, cell, is_last))
    }

    /// Reads a bad row again. A wrong number of cells comes first, since it puts values in the wrong columns.
    #[cold]
    fn explain(&self, start: Cursor, column: usize, plan: &Plan) -> Fault {
        let mut end = start.clone();
        let cells = match end.row() {
            Ok(cells) => cells,
            Err(fault) => return fault,
        };
        if !(self.fewest_cells..=self.kinds.len()).contains(&cells.len()) {
            let row = lossy(start.rest[..start.rest.len() - end.rest.len()].trim_ascii_end());
            return Problem::Ragged { expected: self.kinds.len(), found: cells.len(), row }.at(start.line);
        }
        let text = cells[column].text();
        let (name, value) = (plan.names[column].clone(), lossy(&text));
        let problem = if self.kinds[column] == Kind::Empty {
            Problem::UnnamedColumn { position: column + 1, value }
        } else if value.trim() == name {
            Problem::RepeatedHeader
        } else if number::is_number(&text) || number::has_stray_marks(&text) {
            Problem::AmbiguousNumber { column: name, value }
        } else if plan.features_are_the_rest && plan.features.contains(&column) {
            Problem::TextFeature { column: name, value }
        } else {
            Problem::NotANumber { column: name, value }
        };
        problem.at(start.line)
    }
}
