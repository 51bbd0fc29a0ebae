//! Commands on any kind of model.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use skewboost::threshold::ThresholdModel;
use skewboost::{TableModel, store};

use crate::outputs::has_extension;
use crate::{Global, images, scores, tables};

/// Describe a model: its settings, its error rates and what it looks at
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost inspect parts.model
  skewboost inspect parts.model --data test.csv")]
pub(crate) struct Inspect {
    /// A classifier, a threshold, a detector, or a cascade in OpenCV's XML
    model: PathBuf,
    #[command(flatten)]
    data: tables::DataOptions,
}

/// Write a model as JSON, which reads back exactly, or a detector as XML for OpenCV
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost export parts.model -o parts.json
  skewboost export faces.model -o faces.xml")]
pub(crate) struct Export {
    /// A classifier, a threshold, a detector, or a cascade in OpenCV's XML
    model: PathBuf,
    /// The file to write; its ending, .json or .xml, says which form
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

enum Kind {
    Classifier,
    Threshold,
    Detector,
}

impl Kind {
    /// A file that is not one of ours may be OpenCV's, which the detector's loader knows.
    fn of(path: &Path) -> Result<Self> {
        match store::kind(path) {
            Ok(kind) if kind == TableModel::KIND => Ok(Self::Classifier),
            Ok(kind) if kind == ThresholdModel::KIND => Ok(Self::Threshold),
            Ok(_) | Err(store::Error::Refused { flaw: store::Flaw::Foreign, .. }) => Ok(Self::Detector),
            Err(error) => Err(error.into()),
        }
    }
}

impl Inspect {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        let kind = Kind::of(&self.model)?;
        ensure!(self.data.data.is_none() || matches!(kind, Kind::Classifier), "--data goes with a classifier only");
        match kind {
            Kind::Classifier => tables::inspect(&self.model, &self.data, global),
            Kind::Threshold => scores::inspect(&self.model, global),
            Kind::Detector => images::inspect(&self.model, global),
        }
    }
}

impl Export {
    pub(crate) fn run(self) -> Result<()> {
        let Self { model, output } = &self;
        let kind = Kind::of(model)?;
        let is_json = has_extension(output, "json");
        ensure!(
            is_json || matches!(kind, Kind::Detector),
            "only a detector exports as XML; end the output's name in .json"
        );
        match kind {
            Kind::Classifier => Ok(store::save_json(output, TableModel::KIND, &TableModel::load(model)?)?),
            Kind::Threshold => {
                let threshold: ThresholdModel = store::load(model, ThresholdModel::KIND)?;
                Ok(store::save_json(output, ThresholdModel::KIND, &threshold)?)
            }
            Kind::Detector => images::export(model, output),
        }
    }
}
