//! The one reader behind tables, streams and score lists.

use std::io::{Cursor, Read};
use std::path::Path;

use ndarray::Array2;

use crate::csv::CsvSource;
use crate::error::{Fault, Problem};
use crate::labels::Labels;
use crate::npy::{self, NpySource};
use crate::plan::{Plan, Request};
use crate::rows::Rows;
use crate::{Positive, input};

/// How much is read at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// A few megabytes, with line numbers.
    Batch,
}

enum Source {
    Csv(CsvSource),
    Npy(NpySource),
}

pub(crate) struct Reader {
    source: Source,
    extent: Extent,
    has_given_rows: bool,
    pub(crate) plan: Plan,
    pub(crate) labels: Labels,
}

impl Reader {
    pub(crate) fn open(path: &Path, request: &Request, positive: &Positive, extent: Extent) -> Result<Self, Fault> {
        let mut stream = input::open(path)?;
        let mut magic = Vec::new();
        stream.by_ref().take(npy::MAGIC.len() as u64).read_to_end(&mut magic)?;
        let (source, plan) = if magic == npy::MAGIC {
            NpySource::open(path, stream, request).map(|(source, plan)| (Source::Npy(source), plan))?
        } else {
            let text = input::decoded(Box::new(Cursor::new(magic).chain(stream)));
            CsvSource::open(text, input::size(path), request).map(|(source, plan)| (Source::Csv(source), plan))?
        };
        Ok(Self { source, extent, has_given_rows: false, plan, labels: Labels::new(positive) })
    }

    /// The next rows: none at the end, unless there never were any, which is a fault.
    pub(crate) fn read(&mut self) -> Result<Rows, Fault> {
        let rows = match &mut self.source {
            Source::Csv(source) => source.read(self.extent, &self.plan, &mut self.labels),
            Source::Npy(source) => source.read(self.extent, &self.plan, &mut self.labels),
        }?;
        self.has_given_rows |= rows.count > 0;
        if self.has_given_rows { Ok(rows) } else { Err(Problem::NoRows.into()) }
    }

    pub(crate) fn matrix(&self, rows: usize, features: Vec<f32>) -> Array2<f32> {
        Array2::from_shape_vec((rows, self.plan.features.len()), features).expect("every row has every feature")
    }
}
