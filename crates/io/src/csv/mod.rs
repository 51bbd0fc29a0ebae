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
use blocks::{Block, Blocks, count_lines};
use layout::{HEAD_ROWS, Layout};
use parser::Parser;

/// The blocks in a batch. The number is fixed, so that batches are the same at any thread count.
const ROUND_BLOCKS: usize = 32;

pub(crate) struct CsvSource {
    blocks: Blocks,
    parser: Parser,
    /// A round of blocks that was parsed while the one before it was collected.
    read_ahead: Option<Vec<Part>>,
    /// A generous guess from the file's size; 0 for a pipe.
    expected_rows: usize,
}

impl CsvSource {
    pub(crate) fn open(text: Stream, size: Option<u64>, request: &Request) -> Result<(Self, Plan), Fault> {
        let mut blocks = Blocks::new(text);
        let head = blocks.head(HEAD_ROWS)?;
        let mut layout = Layout::find(head, request)?;
        let plan = Plan::new(std::mem::take(&mut layout.names), layout.label, request)?;
        layout.check_index(&plan)?;
        let parser = Parser::new(layout.data.separator, layout.decimal_mark(&plan), &plan);

        let data = layout.data.rest;
        let row_bytes = (data.len() / (count_lines(data) + 1)).max(plan.names.len());
        let expected_rows = size.unwrap_or(0) as usize / row_bytes;
        let header_bytes = head.len() - data.len();
        blocks.skip(header_bytes);
        Ok((Self { blocks, parser, read_ahead: None, expected_rows: expected_rows + expected_rows / 8 }, plan))
    }

    pub(crate) fn read(&mut self, extent: Extent, plan: &Plan, labels: &mut Labels) -> Result<Rows, Fault> {
        let with_lines = extent == Extent::Batch;
        let mut rows = Rows::new(plan, with_lines);
        if extent == Extent::Whole {
            // Growing could copy, and so double the peak. Memory that is never touched costs nothing.
            let _ = rows.features.try_reserve(self.expected_rows * plan.features.len());
        }
        // The first round has nothing to overlap with, and in a small file it is the only one.
        let mut parsed = self.read_ahead.take().unwrap_or_else(|| self.parse_round(plan, with_lines));
        loop {
            let is_last = self.blocks.are_exhausted() || parsed.iter().any(|part| part.fault.is_some());
            let append = || parsed.into_iter().try_for_each(|part| rows.append(part, labels));
            if is_last {
                return append().map(|()| rows);
            }
            let appended;
            (appended, parsed) = rayon::join(append, || self.parse_round(plan, with_lines));
            appended?;
            if extent == Extent::Batch && rows.count > 0 {
                self.read_ahead = Some(parsed);
                return Ok(rows);
            }
        }
    }

    fn parse_round(&mut self, plan: &Plan, with_lines: bool) -> Vec<Part> {
        let Self { blocks, parser, .. } = self;
        let parse = |(position, block): (usize, Result<Block, Fault>)| {
            let mut part = Part::new(plan, with_lines);
            part.fault = block.and_then(|block| parser.parse(&block, plan, &mut part)).err();
            (position, part)
        };
        let round = std::iter::from_fn(|| blocks.next(parser.separator)).take(ROUND_BLOCKS).enumerate();
        let mut parts: Vec<_> = round.par_bridge().map(parse).collect();
        parts.sort_by_key(|(position, _)| *position);
        parts.into_iter().map(|(_, part)| part).collect()
    }
}
