//! Text tables. Threads take turns to read a block, and each parses its own.

mod blocks;
mod cursor;
mod layout;
mod parser;

use rayon::prelude::*;

use crate::error::Fault;
use crate::input::Stream;
use crate::labels::Labels;
use crate::plan::{Plan, Request};
use crate::reader::Extent;
use crate::rows::{Part, Rows};
use blocks::{Blocks, count_lines};
use layout::{HEAD_ROWS, Layout};
use parser::Parser;

/// The blocks in a batch. The number is fixed, so that batches are the same at any thread count.
const ROUND_BLOCKS: usize = 32;

pub(crate) struct CsvSource {
    blocks: Blocks,
    parser: Parser,
    /// A generous guess from the file's size; 0 for a pipe.
    expected_rows: usize,
}

impl CsvSource {
    pub(crate) fn open(text: Stream, size: Option<u64>, request: &Request) -> Result<(Self, Plan), Fault> {
        let mut blocks = Blocks::new(text);
        let head = blocks.head(HEAD_ROWS)?;
        let mut layout = Layout::find(head, request)?;
        let plan = Plan::new(std::mem::take(&mut layout.names), layout.label, request)?;
        let parser = Parser::new(layout.data.separator, layout.decimal_mark(&plan), &plan);

        let data = layout.data.rest;
        let row_bytes = (data.len() / (count_lines(data) + 1)).max(plan.names.len());
        let expected_rows = size.unwrap_or(0) as usize / row_bytes;
        let header_bytes = head.len() - data.len();
        blocks.skip(header_bytes);
        Ok((Self { blocks, parser, expected_rows: expected_rows + expected_rows / 8 }, plan))
    }

    pub(crate) fn read(&mut self, extent: Extent, plan: &Plan, labels: &mut Labels) -> Result<Rows, Fault> {
        let with_lines = extent == Extent::Batch;
        let mut rows = Rows::new(plan, with_lines);
        if extent == Extent::Whole {
            // Growing could copy, and so double the peak. Memory that is never touched costs nothing.
            let _ = rows.features.try_reserve(self.expected_rows * plan.features.len());
        }
        let mut parts: Vec<Part> = (0..ROUND_BLOCKS).map(|_| Part::new(plan, with_lines)).collect();
        while !self.blocks.are_exhausted() && (extent == Extent::Whole || rows.count == 0) {
            self.parse_round(&mut parts, plan);
            parts.iter_mut().try_for_each(|part| rows.append(part, labels))?;
        }
        Ok(rows)
    }

    fn parse_round(&mut self, parts: &mut [Part], plan: &Plan) {
        let Self { blocks, parser, .. } = self;
        let jobs = parts.iter_mut().map_while(|part| {
            let mut text = Vec::new();
            (!blocks.are_exhausted()).then(|| (blocks.next(&mut text, parser.separator), text, part))
        });
        jobs.par_bridge().for_each(|(line, text, part)| {
            part.fault = line.and_then(|line| parser.parse(&text, line, plan, part)).err();
        });
    }
}
