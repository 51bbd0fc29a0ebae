//! `skewboost train`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use skewboost::boost::{self, Booster, ErrorRates, OnlineSettings, Settings, StopReason, TableClassifier};
use skewboost::io::{TableOptions, TableReader, read_table};
use skewboost::store::Output;
use skewboost::threshold::Target;
use skewboost::{AnyLearner, AnyRule, BatchRecord, Columns, OnlineModel, Pipeline, Record, TableModel};

use super::options::{BoostOptions, DataOptions, advance, take_dataset};
use super::summary::Summary;
use super::update::learn_stream;
use crate::target::{TargetOptions, fraction};
use crate::{Global, console};

/// Train a classifier on a table, and report the FRR and FAR to expect on new data
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost train parts.csv --lambda 10 -o parts.model
  skewboost train mail.csv --label kind --positive spam --ignore id --far 1% -o mail.model")]
pub(crate) struct Train {
    /// Where to save the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    target: TargetOptions,
    /// Decide by a threshold that follows this column, which is then no feature
    #[arg(long, value_name = "COLUMN")]
    confidence: Option<String>,
    /// Add rounds to this model, which also says which columns to read, and λ or the target unless one is given
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["positive", "ignore"])]
    previous: Option<PathBuf>,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    boost: BoostOptions,
    #[command(flatten)]
    stopping: Stopping,
    #[command(flatten)]
    online: Online,
}

#[derive(Args)]
#[command(next_help_heading = "Stopping early")]
struct Stopping {
    /// Keep the rounds up to the lowest cost on this table
    #[arg(long, value_name = "DATA")]
    validation: Option<PathBuf>,
    /// Stop after this many rounds without a lower validation cost
    #[arg(long, value_name = "N", default_value_t = 50, requires = "validation")]
    patience: usize,
    /// Stop once FRR is at most this and FAR at most --goal-far, on the validation table or else in training
    #[arg(long, value_name = "B", value_parser = fraction, requires = "goal_far")]
    goal_frr: Option<f64>,
    /// The FAR of the goal
    #[arg(long, value_name = "A", value_parser = fraction, requires = "goal_frr")]
    goal_far: Option<f64>,
}

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Online learning")]
struct Online {
    /// Make a model that `update` can keep teaching; implies discrete votes and depth 1
    #[arg(long, conflicts_with_all = ["confidence", "rate", "shrinkage"])]
    online: bool,
    /// Start from nothing and learn row by row, in constant memory, with no batch training
    #[arg(long, requires = "online", conflicts_with_all = ["validation", "goal_frr"])]
    stream: bool,
    /// How each weak classifier passes a sample on
    #[arg(long, value_enum, requires = "online")]
    reweighting: Option<Reweighting>,
    /// Forget gradually: a row counts half after this many more
    #[arg(long, value_name = "ROWS", requires = "online")]
    half_life: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reweighting {
    /// Right and wrong answers go on with equal weight (the default)
    OzaRussell,
    /// The two classes go on with equal weight
    Polarity,
}

impl Online {
    fn settings(&self, settings: Settings) -> OnlineSettings {
        let reweighting = self.reweighting.map(|reweighting| match reweighting {
            Reweighting::OzaRussell => boost::Reweighting::OzaRussell,
            Reweighting::Polarity => boost::Reweighting::Polarity,
        });
        OnlineSettings { reweighting: reweighting.unwrap_or_default(), half_life: self.half_life, ..settings.into() }
    }
}

/// What both ways of training start from.
struct Start {
    learner: AnyLearner,
    settings: Settings,
    options: TableOptions,
    preceding: Option<TableClassifier<AnyRule>>,
}

impl Train {
    pub(super) fn run(mut self, global: &Global) -> Result<()> {
        let previous = self.previous.as_ref().map(TableModel::load).transpose()?;
        if let Some(TableModel { record, .. }) = &previous {
            self.target.inherit(record.settings.criterion, record.target, self.boost.folds > 0 && !self.online.online);
        }
        let (learner, settings) = self.boost.resolve(self.target.criterion(), self.online.online, global)?;
        let needs_folds = self.aims_at_a_rate() || self.confidence.is_some();
        ensure!(
            self.boost.folds > 0 || !needs_folds,
            "a target rate or --confidence needs held-out scores, so no --folds 0"
        );
        let output = Output::create(&self.output)?;
        let base = previous.as_ref().map_or_else(TableOptions::default, |model| model.columns.options());
        let options =
            self.data.table_options(TableOptions { numbers: self.confidence.iter().cloned().collect(), ..base });
        if self.confidence.is_none() && previous.as_ref().is_some_and(|model| model.pipeline.threshold.is_some()) {
            console::note("the previous model's adaptive threshold is not carried over; --confidence fits a new one");
        }

        let start = Start { learner, settings, options, preceding: previous.map(|model| model.pipeline.classifier) };
        let model = if self.online.stream { self.stream(start) } else { self.batch(start) }?;
        output.save(TableModel::KIND, &model)?;
        Summary::of(&model).print(global)
    }

    fn aims_at_a_rate(&self) -> bool {
        !matches!(self.target.target(), Target::Cost(_))
    }

    fn batch(&self, Start { learner, settings, options, preceding }: Start) -> Result<TableModel> {
        let mut table = read_table(&self.data.data, &options)?;
        let data = take_dataset(&mut table, &self.data.data)?;
        let preceding = preceding.unwrap_or_else(|| TableClassifier::empty(table.feature_names.len()));
        let (features, spelling, confidence) = (table.feature_names, table.spelling, self.confidence.clone());
        let columns = Columns { features, label: options.label, spelling, weight: options.weight, confidence };

        let validation = self.stopping.validation.as_ref().map(|path| {
            let options = TableOptions { weight: columns.weight.clone(), numbers: Vec::new(), ..columns.options() };
            take_dataset(&mut read_table(path, &options)?, path)
        });
        let (validation, bar) = (validation.transpose()?, console::progress("training", 1));
        let callback = advance(&bar, 1, settings.rounds);
        let mut booster = Booster::new(learner).settings(settings).folds(self.boost.folds).on_round(&callback);
        if self.aims_at_a_rate() {
            booster = booster.always_fold();
        }
        if let Some(validation) = &validation {
            booster = booster.validation(validation, self.stopping.patience);
        }
        if let Some((frr, far)) = self.stopping.goal_frr.zip(self.stopping.goal_far) {
            booster = booster.goal(ErrorRates { frr, far });
        }

        let (online, mut trained) = if self.online.online {
            let (online, trained) = OnlineModel::train(&booster, preceding, &data, self.online.settings(settings))?;
            (Some(online), trained)
        } else {
            (None, booster.train_after(preceding, &data)?)
        };
        bar.finish_and_clear();
        if self.stopping.goal_far.is_some() && trained.stop != StopReason::GoalMet {
            console::note("the goal was not met; more --rounds or a larger --depth may meet it");
        }
        let target = self.target.target();
        if self.aims_at_a_rate() && columns.confidence.is_none() {
            trained = trained.aimed_at(&data, |roc| target.on(roc))?;
        }
        let batch = Some(BatchRecord::new(&trained, data.targets().class_sizes(), self.boost.folds));
        let held_out = trained.held_out.as_ref().map(|held_out| held_out.rates);
        let mut record = Record { learner, settings: trained.settings, target, batch, held_out };
        let pipeline = match (&online, table.numbers.first()) {
            (Some(online), _) => online.classifier()?.into(),
            (None, None) => trained.classifier.into(),
            (None, Some(confidences)) => {
                let (pipeline, rates) = Pipeline::fit(trained, &data, confidences, target).context("--confidence")?;
                record.held_out = Some(rates);
                pipeline
            }
        };
        Ok(TableModel { columns, record, pipeline, online })
    }

    fn stream(&self, Start { learner, settings, options, preceding }: Start) -> Result<TableModel> {
        let mut reader = TableReader::labelled(&self.data.data, &options)?;
        let features = reader.feature_names();
        let preceding = preceding.unwrap_or_else(|| TableClassifier::empty(features.len()));
        let mut online = OnlineModel::new(learner, preceding, self.online.settings(settings))?;
        learn_stream(&mut online, &mut reader)?;
        let spelling = reader.spelling().context("the table holds one class only; a first training needs both")?;
        Ok(TableModel {
            columns: Columns { features, label: options.label, spelling, weight: options.weight, confidence: None },
            record: Record { learner, settings, target: self.target.target(), batch: None, held_out: None },
            pipeline: online.classifier()?.into(),
            online: Some(online),
        })
    }
}
