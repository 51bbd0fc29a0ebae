//! Streaming decisions to standard output, for `predict` and `threshold apply`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use serde_json::{Map, Value};
use skewboost::io::{Batch, DecisionWriter, TableReader, TextColumn};

use crate::{Global, console};

/// The results for one batch of rows.
pub(crate) struct Decided {
    pub(crate) scores: Vec<f64>,
    pub(crate) probabilities: Option<Vec<f64>>,
}

/// Prints CSV or, with `--json`, an object a line. An input that is bad from its start prints nothing.
pub(crate) fn print_decisions(
    reader: TableReader,
    global: &Global,
    decide: impl Fn(&Batch) -> Result<Decided>,
) -> Result<()> {
    let mut names = reader.kept_names().to_vec();
    let (mut csv, mut failures) = (None, 0);
    for (index, batch) in reader.enumerate() {
        let mut batch = batch?;
        let Decided { scores, probabilities } = decide(&batch)?;
        failures += scores.iter().filter(|score| score.is_nan()).count();
        if let Some(probabilities) = probabilities {
            let mut column = TextColumn::default();
            probabilities.iter().for_each(|probability| column.push(format!("{:?}", *probability as f32)));
            batch.kept.push(column);
            names.extend((index == 0).then(|| "probability".into()));
        }
        match &mut csv {
            _ if global.json => print_json_lines(&scores, &names, &batch.kept)?,
            Some(csv) => DecisionWriter::write(csv, &scores, &batch.kept)?,
            None => csv.insert(DecisionWriter::new(io::stdout().lock(), &names)?).write(&scores, &batch.kept)?,
        }
    }
    csv.map(DecisionWriter::finish).transpose()?;
    if failures > 0 {
        console::note(format_args!(
            "failures to acquire: {failures} (rows without a score or a confidence are rejected)"
        ));
    }
    Ok(())
}

fn print_json_lines(scores: &[f64], names: &[String], kept: &[TextColumn]) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for (row, &score) in scores.iter().enumerate() {
        let mut object = Map::from_iter([("score".into(), score.into()), ("accepted".into(), (score >= 0.0).into())]);
        for (name, column) in names.iter().zip(kept) {
            let text = String::from_utf8_lossy(column.get(row).unwrap_or_default());
            let value = text.parse::<f64>().ok().filter(|_| name == "probability").map_or(text.into(), Value::from);
            object.insert(if object.contains_key(name) { format!("input_{name}") } else { name.clone() }, value);
        }
        writeln!(output, "{}", Value::Object(object))?;
    }
    Ok(output.flush()?)
}
