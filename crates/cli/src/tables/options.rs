//! The options that `train` and `sweep` share.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use skewboost::AnyLearner;
use skewboost::boost::{self, Criterion, Progress, Settings, Trees};
use skewboost::data::Dataset;
use skewboost::io::{Features, Table, TableOptions};
use skewboost::ndarray::s;
use skewboost::weak::MAX_DEPTH;

use crate::choices::{Balancing, Method};
use crate::{Global, console};

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub(super) struct DataOptions {
    /// A CSV table with a header, or a .npy array with the labels in its last column; - is standard input
    #[arg(help_heading = None)]
    pub(super) data: PathBuf,
    /// The label column [default: label]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The label of the positive class; not needed for 0/1, -1/1, true/false or yes/no
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    positive: Option<String>,
    /// A column of sample weights
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// A column that is no feature, such as an id; may be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
}

impl DataOptions {
    /// How to read the table. What is not given comes from `base`.
    pub(super) fn table_options(&self, base: TableOptions) -> TableOptions {
        TableOptions {
            label: self.label.clone().unwrap_or(base.label),
            positive: self.positive.clone().map_or(base.positive, |value| Some(value).into()),
            features: match base.features {
                Features::AllBut(_) => Features::AllBut(self.ignore.clone()),
                named => named,
            },
            weight: self.weight.clone(),
            numbers: base.numbers,
        }
    }
}

/// Moves a table's features, labels and weights into a dataset.
pub(super) fn take_dataset(table: &mut Table, path: &Path) -> Result<Dataset<'static>> {
    note_lost_digits(table);
    let data = Dataset::new(std::mem::take(&mut table.features), std::mem::take(&mut table.labels));
    match table.weights.take() {
        Some(weights) => data.and_then(|data| data.with_weights(weights)),
        None => data,
    }
    .with_context(|| path.display().to_string())
}

/// Names the first column whose values, as timestamps do, differ mostly in digits that an `f32` does not hold.
fn note_lost_digits(table: &Table) {
    let step = table.features.nrows().div_ceil(64);
    let is_blurred = |column: &usize| {
        let values = table.features.slice(s![..;step, *column]);
        let (low, high) = values.fold((f32::INFINITY, 0.0f32), |(low, high), x| (low.min(x.abs()), high.max(x.abs())));
        (16_777_216.0..=high).contains(&low) && high - low < 100.0 * f32::EPSILON * high
    };
    if let Some(column) = (0..table.features.ncols()).find(is_blurred) {
        console::note(format_args!(
            "note: the values of {:?} are nearly alike in the seven digits that a feature keeps; subtract an offset",
            table.feature_names[column]
        ));
    }
}

#[derive(Args)]
#[command(next_help_heading = "Boosting")]
pub(super) struct BoostOptions {
    /// The number of weak classifiers
    #[arg(long, value_name = "N", default_value_t = Settings::default().rounds)]
    rounds: usize,
    /// The kind of weak classifier
    #[arg(long, value_enum, default_value_t = Learner::Tree)]
    learner: Learner,
    /// The depth of each tree; 1 is a stump [default: 3]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(1..=MAX_DEPTH as i64))]
    depth: Option<u8>,
    /// How each weak classifier is fitted and weighed [default: gentle for trees, otherwise discrete]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// How λ is shared out among the rounds
    #[arg(long, value_enum, default_value_t = Settings::default().balancing.into())]
    balancing: Balancing,
    /// The share of each round's step that is taken [default: by depth and size for gentle, otherwise 1]
    #[arg(long, value_name = "NU")]
    shrinkage: Option<f64>,
    /// Folds on which the zero of the score is fitted and the error rates are measured; 0 for none
    #[arg(long, value_name = "K", default_value_t = boost::DEFAULT_FOLDS)]
    pub(super) folds: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Learner {
    /// A decision tree
    Tree,
    /// A tree of depth 1
    Stump,
    /// A normal density for each class on one feature
    Gaussian,
    /// A linear discriminant on all features
    Linear,
}

impl BoostOptions {
    /// The learner and the settings, checked.
    pub(super) fn resolve(
        &self,
        criterion: Criterion,
        online: bool,
        global: &Global,
    ) -> Result<(AnyLearner, Settings)> {
        let learner = match (self.learner, self.depth) {
            (Learner::Tree, None) if !online => AnyLearner::Trees(Trees::default()),
            (Learner::Tree, depth) | (Learner::Stump, depth @ (None | Some(1))) => {
                AnyLearner::Trees(Trees::depth(depth.map_or(1, usize::from)))
            }
            (Learner::Gaussian, None) => AnyLearner::Gaussian,
            (Learner::Linear, None) => AnyLearner::Linear,
            (_, Some(_)) => anyhow::bail!("--depth goes with --learner tree only"),
        };
        ensure!(
            !online || self.method.is_none_or(|method| method == Method::Discrete),
            "--online takes discrete votes only"
        );
        ensure!(
            self.method != Some(Method::LeastSquares)
                || boost::Balancing::from(self.balancing) == boost::Balancing::None,
            "least squares has no --balancing"
        );
        let method = self.method.or(online.then_some(Method::Discrete)).map(Into::into);
        let Self { rounds, shrinkage, balancing, .. } = *self;
        let settings =
            Settings { rounds, criterion, balancing: balancing.into(), method, shrinkage, seed: global.seed };
        settings.check()?;
        Ok((learner, settings))
    }
}

/// A callback that moves a bar through this many trainings of this many rounds.
pub(super) fn advance(
    bar: &ProgressBar,
    trainings: usize,
    rounds: usize,
) -> impl Fn(&Progress) -> ControlFlow<()> + Sync {
    move |progress| {
        bar.set_length((trainings * progress.models * rounds) as u64);
        bar.inc(1);
        ControlFlow::Continue(())
    }
}
