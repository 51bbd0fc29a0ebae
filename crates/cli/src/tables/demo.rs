//! The part of `skewboost demo` that shows what λ trades.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use skewboost::boost::{Booster, Trees};
use skewboost::data::synthetic;
use skewboost::io::CsvWriter;
use skewboost::store::Output;

use super::sweep::{save_plot, table_of};
use crate::{Global, console};

/// Trains at several λ on a made-up table, and leaves the table and a figure in `dir`.
pub(crate) fn demo(dir: &Path, global: &Global) -> Result<()> {
    let (table, figure) = (dir.join("table.csv"), dir.join("lambda.svg"));
    let data = synthetic(5000, 8, global.seed)?;
    let mut csv = CsvWriter::new(Output::create(&table)?);
    csv.row((0..data.features().ncols()).map(|column| format!("x{column}")).chain(["label".into()]))?;
    for (row, &label) in data.features().rows().into_iter().zip(data.labels()) {
        csv.row(row.iter().map(f32::to_string).chain([u8::from(label).to_string()]))?;
    }
    csv.finish()?.commit()?;

    let points = Booster::new(Trees::default()).seed(global.seed).sweep(&data, &[0.1, 0.3, 1.0, 3.0, 10.0, 30.0])?;
    save_plot(Output::create(&figure)?, &points)?;
    if global.json {
        return console::print_json(&json!({ "sweep": points, "table": table, "figure": figure }));
    }
    console::print(format_args!(
        "A larger λ trades false rejections for false acceptances. Boosting on {}, held-out rows:\n{}\nFigure: {}",
        table.display(),
        table_of(&points),
        figure.display()
    ))
}
