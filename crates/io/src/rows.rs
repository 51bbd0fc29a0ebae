//! Collecting the wanted cells of rows, whatever the file's format.

use std::borrow::Cow;

use crate::TextColumn;
use crate::error::{Fault, Problem};
use crate::labels::Labels;
use crate::plan::{LabelSource, LabelUse, Plan};
use crate::text::lossy;

/// The cells of one row.
pub(crate) trait Row {
    /// Only for the plan's numeric columns.
    fn number(&self, column: usize) -> f64;
    fn text(&self, column: usize) -> Cow<'_, [u8]>;
}

/// Consecutive rows, by column.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub(crate) count: usize,
    /// Row after row.
    pub(crate) features: Vec<f32>,
    /// In a [`Part`], positions among its spellings; otherwise the codes that [`Labels`] gave.
    pub(crate) label_codes: Vec<u8>,
    pub(crate) weights: Vec<f64>,
    pub(crate) numbers: Vec<Vec<f64>>,
    /// The label, if it is kept, and then the other kept columns.
    pub(crate) kept: Vec<TextColumn>,
    /// None if nobody will ask.
    pub(crate) lines: Option<Vec<u64>>,
}

impl Rows {
    pub(crate) fn new(plan: &Plan, with_lines: bool) -> Self {
        Self {
            numbers: vec![Vec::new(); plan.numbers.len()],
            kept: vec![TextColumn::default(); usize::from(plan.keeps_label()) + plan.keep.len()],
            lines: with_lines.then(Vec::new),
            ..Self::default()
        }
    }

    /// Moves a part's rows to the end, or returns its first fault.
    pub(crate) fn append(&mut self, part: Part, labels: &mut Labels) -> Result<(), Fault> {
        let codes = part.spellings.into_iter().map(|(text, line)| labels.code(&text, line));
        let codes: Vec<u8> = codes.collect::<Result<_, _>>()?;
        if let Some(fault) = part.fault {
            return Err(fault);
        }
        let mut rows = part.rows;
        self.count += rows.count;
        self.features.append(&mut rows.features);
        self.label_codes.extend(rows.label_codes.iter().map(|&spelling| codes[usize::from(spelling)]));
        self.weights.append(&mut rows.weights);
        self.numbers.iter_mut().zip(&mut rows.numbers).for_each(|(all, more)| all.append(more));
        self.kept.iter_mut().zip(&mut rows.kept).for_each(|(all, more)| all.append(more));
        self.lines.iter_mut().zip(&mut rows.lines).for_each(|(all, more)| all.append(more));
        Ok(())
    }
}

/// The rows that one thread has read, without knowing of those before them.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) rows: Rows,
    /// Each way that a label was written, with its first line.
    spellings: Vec<(Vec<u8>, u64)>,
    /// What stopped the reading. It waits its turn, so that the first fault in the file is the one reported.
    pub(crate) fault: Option<Fault>,
}

impl Part {
    pub(crate) fn new(plan: &Plan, with_lines: bool) -> Self {
        Self { rows: Rows::new(plan, with_lines), spellings: Vec::new(), fault: None }
    }

    /// Takes all but the features, which each format has a faster way to move.
    #[inline]
    pub(crate) fn push(&mut self, row: &impl Row, line: u64, plan: &Plan) -> Result<(), Fault> {
        if let Some(source) = plan.label {
            let label = match source {
                LabelSource::Column(column) => row.text(column),
                LabelSource::Agreement(a, b) => {
                    Cow::Borrowed(if row.text(a) == row.text(b) { &b"1"[..] } else { b"0" })
                }
            };
            match plan.label_use {
                LabelUse::Classes => self.push_label(&label, line)?,
                LabelUse::Text => self.rows.kept[0].push(label),
            }
        }
        if let Some(column) = plan.weight {
            let weight = row.number(column);
            if !(0.0..f64::INFINITY).contains(&weight) {
                let (column, value) = (plan.names[column].clone(), lossy(&row.text(column)));
                return Err(Problem::BadWeight { column, value }.at(line));
            }
            self.rows.weights.push(weight);
        }
        for (numbers, &column) in self.rows.numbers.iter_mut().zip(&plan.numbers) {
            numbers.push(row.number(column));
        }
        for (cells, &column) in self.rows.kept.iter_mut().rev().zip(plan.keep.iter().rev()) {
            cells.push(row.text(column));
        }
        if let Some(lines) = &mut self.rows.lines {
            lines.push(line);
        }
        self.rows.count += 1;
        Ok(())
    }

    #[inline]
    fn push_label(&mut self, label: &[u8], line: u64) -> Result<(), Fault> {
        // Comparing in a loop is quicker than calling `memcmp` for a byte or two.
        let known = self.spellings.iter().position(|(known, _)| known.iter().eq(label));
        let spelling = known.unwrap_or_else(|| {
            self.spellings.push((label.into(), line));
            self.spellings.len() - 1
        });
        // With this many spellings, one of the earlier ones will be reported as the third value.
        let too_many = |_| Problem::ThirdLabel { value: lossy(label), classes: Vec::new() }.at(line);
        self.rows.label_codes.push(u8::try_from(spelling).map_err(too_many)?);
        Ok(())
    }
}
