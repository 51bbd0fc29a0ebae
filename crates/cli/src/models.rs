//! Commands on any kind of model.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use skewboost::TableModel;
use skewboost::store::{self, ModelFile, Output};
use skewboost::threshold::ThresholdModel;
use skewboost::vision::Cascade;

use crate::outputs::{has_extension, write_whole};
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

/// Move a classifier or a threshold to another λ, without retraining
#[derive(Args)]
#[command(after_help = "Example:
  skewboost retune parts.model --lambda 20 -o cautious.model")]
pub(crate) struct Retune {
    /// A classifier that was trained with folds and is not online, or a threshold from the method auto or aatc
    model: PathBuf,
    /// How many times a false rejection outweighs a false acceptance
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    lambda: f64,
    /// Where to save the model; it may be the same file
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

enum AnyModel {
    Classifier(Box<TableModel>),
    Threshold(Box<ThresholdModel>),
    Detector(Cascade),
}

impl AnyModel {
    fn load(path: &Path) -> Result<Self> {
        Ok(match ModelFile::read(path) {
            Ok(file) if file.kind() == TableModel::KIND => Self::Classifier(TableModel::from_file(&file)?.into()),
            Ok(file) if file.kind() == ThresholdModel::KIND => Self::Threshold(file.value(ThresholdModel::KIND)?),
            other => Self::Detector(images::detector_in(path, other)?),
        })
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(match self {
            Self::Classifier(model) => store::save(path, TableModel::KIND, model),
            Self::Threshold(model) => store::save(path, ThresholdModel::KIND, model),
            Self::Detector(cascade) => store::save(path, Cascade::KIND, cascade),
        }?)
    }
}

impl Inspect {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        match AnyModel::load(&self.model)? {
            AnyModel::Classifier(model) => tables::inspect(&model, &self.data, global),
            _ if self.data.data.is_some() => bail!("--data goes with a classifier only"),
            AnyModel::Threshold(model) => scores::inspect(&model, global),
            AnyModel::Detector(cascade) => images::inspect(&cascade, global),
        }
    }
}

impl Export {
    pub(crate) fn run(self) -> Result<()> {
        let output = &self.output;
        match AnyModel::load(&self.model)? {
            model if has_extension(output, "json") => model.save(output),
            AnyModel::Detector(cascade) if has_extension(output, "xml") => {
                write_whole(Output::create(output)?, cascade.to_xml())
            }
            AnyModel::Detector(_) => {
                bail!("a detector exports as OpenCV's XML or as JSON; end the output's name in .xml or .json")
            }
            _ => bail!("only a detector exports as XML; end the output's name in .json"),
        }
    }
}

impl Retune {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        match AnyModel::load(&self.model)? {
            AnyModel::Classifier(model) => {
                let model = model.with_lambda(self.lambda)?;
                model.save(&self.output)?;
                tables::Summary::of(&model).print(global)
            }
            AnyModel::Threshold(mut model) => {
                model.rule = model.rule.with_lambda(self.lambda)?;
                store::save(&self.output, ThresholdModel::KIND, &model)?;
                scores::inspect(&model, global)
            }
            AnyModel::Detector(_) => {
                bail!(
                    "to move a detector's cut, fit a threshold to `cascade eval --scores` and use `detect --threshold`"
                )
            }
        }
    }
}
