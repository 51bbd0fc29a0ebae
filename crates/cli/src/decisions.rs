//! Streaming decisions to standard output, for `predict` and `threshold apply`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use serde_json::{Map, Value};
use skewboost::io::{Batch, DecisionWriter, TableReader, TextColumn};

use crate::{Global, console};

/// The results for one batch of rows.
pub(crate) struct Decided {
    pub(crate) scores: Vec<f64>,
    /// Further columns of numbers, by name, the same for every batch. NaN is an empty cell.
    pub(crate) more: Vec<(&'static str, Vec<f32>)>,
}

/// Prints CSV or, with `--json`, an object a line. An input that is bad from its start prints nothing.
pub(crate) fn print_decisions(
    reader: TableReader,
    global: &Global,
    decide: impl Fn(&Batch) -> Result<Decided>,
) -> Result<()> {
    let kept_names = reader.kept_names().to_vec();
    let (mut csv, mut failures) = (None, 0);
    for batch in reader {
        let mut batch = batch?;
        let decided = decide(&batch)?;
        failures += decided.scores.iter().filter(|score| score.is_nan()).count();
        if global.json {
            print_json_lines(&decided, &kept_names, &batch.kept)?;
            continue;
        }
        let names = kept_names.iter().cloned().chain(decided.more.iter().map(|(name, _)| name.to_string()));
        let csv = match &mut csv {
            Some(csv) => csv,
            None => csv.insert(DecisionWriter::new(io::stdout().lock(), &names.collect::<Vec<_>>())?),
        };
        batch.kept.extend(decided.more.iter().map(|(_, numbers)| as_text(numbers)));
        csv.write(&decided.scores, &batch.kept)?;
    }
    csv.map(DecisionWriter::finish).transpose()?;
    if failures > 0 {
        console::note(format_args!(
            "failures to acquire: {failures} (rows without a score or a confidence are rejected)"
        ));
    }
    Ok(())
}

fn as_text(numbers: &[f32]) -> TextColumn {
    let mut column = TextColumn::default();
    numbers.iter().for_each(|number| column.push(if number.is_nan() { String::new() } else { number.to_string() }));
    column
}

fn print_json_lines(decided: &Decided, kept_names: &[String], kept: &[TextColumn]) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for (row, &score) in decided.scores.iter().enumerate() {
        let mut object = Map::from_iter([("score".into(), score.into()), ("accepted".into(), (score >= 0.0).into())]);
        object.extend(decided.more.iter().map(|(name, numbers)| (name.to_string(), numbers[row].into())));
        for (name, column) in kept_names.iter().zip(kept) {
            let name = if object.contains_key(name) { format!("input_{name}") } else { name.clone() };
            object.insert(name, String::from_utf8_lossy(column.get(row).unwrap_or_default()).into());
        }
        writeln!(output, "{}", Value::Object(object))?;
    }
    Ok(output.flush()?)
}
