//! Times the loading of a classifier or a threshold through the library, for `compare_loading.py`. Prints the seconds.
//!
//! Usage: `time_loading MODEL`

mod timing;

use anyhow::{Context, Result};
use skewboost::TableModel;
use skewboost::store::ModelFile;
use skewboost::threshold::ThresholdModel;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: time_loading MODEL")?;
    let load = || -> Result<()> {
        match ModelFile::read(&path)? {
            file if file.kind() == TableModel::KIND => drop(TableModel::from_file(&file)?),
            file => drop(file.value::<ThresholdModel>(ThresholdModel::KIND)?),
        }
        Ok(())
    };
    let (seconds, loaded) = timing::best_time(1.0, 20, load);
    loaded.map(|()| println!("{seconds}"))
}
