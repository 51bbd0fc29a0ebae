//! `skewboost threshold fit`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{ArgGroup, Args, ValueEnum};
use serde::Serialize;
use skewboost::io::Confidence;
use skewboost::metrics::{ErrorRates, Roc};
use skewboost::plot;
use skewboost::store::Output;
use skewboost::threshold::{Aatc, AdaptiveThreshold, Band, Error, Method, Settings, ThresholdModel, Trials};

use super::input::{Acquired, Columns, Source};
use super::model::{Description, describe};
use crate::Global;
use crate::console::{self, percent, rounded};
use crate::outputs::{svg_path, write_whole};
use crate::target::{TargetOptions, fraction};

/// Fit a threshold to labelled scores and their confidences
///
/// Without --far, --frr or --equal-error, it aims at the lowest cost at --lambda. A target FAR or FRR is met on new
/// data too, but for the chance that --risk gives, if the trials are independent and drawn like future ones.
#[derive(Args)]
#[command(group = ArgGroup::new("aim").args(["lambda", "far", "frr", "equal_error"]))]
#[command(group = ArgGroup::new("guaranteed").args(["far", "frr"]))]
#[command(after_help = "Examples:
  skewboost threshold fit dev.csv --far 0.001 --plot rule.svg -o rule.model
  skewboost threshold fit dev.csv --score distance --distance --confidence sharpness --lambda 10 -o rule.model")]
pub(crate) struct Fit {
    /// A table with a label, a score and a confidence column; - is standard input
    #[arg(required_unless_present = "genuine", conflicts_with = "genuine")]
    scores: Option<PathBuf>,
    /// The positives' scores, in place of one labelled file
    #[arg(long, value_name = "FILE", requires = "impostor")]
    genuine: Option<PathBuf>,
    /// The negatives' scores
    #[arg(long, value_name = "FILE", requires = "genuine")]
    impostor: Option<PathBuf>,
    /// Where to save the threshold
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// How the threshold follows the confidence
    #[arg(long, value_enum, default_value_t = MethodName::Auto)]
    method: MethodName,
    #[command(flatten)]
    target: TargetOptions,
    /// The chance that new data misses --far or --frr
    #[arg(long, value_name = "D", value_parser = fraction, default_value_t = Settings::DEFAULT_RISK)]
    #[arg(requires = "guaranteed", conflicts_with = "equal_error")]
    risk: f64,
    /// Meet --far or --frr on these trials only, and set none aside
    #[arg(long, conflicts_with = "risk")]
    no_guarantee: bool,
    /// Draw the threshold over the trials, and the DET curves
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
    /// The confidence column [default: confidence]
    #[arg(long, value_name = "COLUMN")]
    confidence: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// A smooth likelihood ratio, which ignores a confidence that does not help
    Auto,
    /// The method of Makihara, Hossain and Yagi (2010)
    Aatc,
    /// Standardise by the negatives' mean and spread
    ZNorm,
    /// One threshold; needs no confidence column
    Constant,
}

/// How the rule does on the trials that it was given.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    rule: Description,
    positives: usize,
    negatives: usize,
    failures_to_acquire: usize,
    #[serde(flatten)]
    fitted: Errors,
    constant: Errors,
    bands: Vec<Band>,
}

#[derive(Serialize)]
struct Errors {
    #[serde(flatten)]
    rates: ErrorRates,
    eer: f64,
}

impl Fit {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let settings = self.settings().seed(global.seed);
        settings.check()?;
        let output = Output::create(&self.output)?;
        let figure_output = self.plot.as_ref().map(Output::create).transpose()?;

        let source = Source::all(self.scores.as_slice(), self.genuine.as_slice(), self.impostor.as_slice())?[0];
        let (trials, failures) = self.read(source)?;
        let fit = |settings: Settings| settings.fit(&trials).map_err(|error| self.advise(error, source));
        let (rule, constant) = (fit(settings)?, fit(settings.method(Method::Constant))?);
        let (adjusted, unadjusted) = (rule.roc(&trials)?, constant.roc(&trials)?);
        let errors = |roc: &Roc| Errors { rates: roc.at(0.0), eer: roc.eer() };
        let report = Report {
            rule: describe(&rule),
            positives: adjusted.positives().count(),
            negatives: adjusted.negatives().count(),
            failures_to_acquire: failures,
            fitted: errors(&adjusted),
            constant: errors(&unadjusted),
            bands: rule.bands(&trials)?,
        };

        if let Some(output) = figure_output {
            write_whole(output, figure(&trials, [(&rule, &adjusted), (&constant, &unadjusted)]))?;
        }
        let text = report.to_text(&rule);
        let confidence = self.confidence.unwrap_or_else(|| "confidence".into());
        let model = ThresholdModel { label: self.columns.label, score: self.columns.score, confidence, rule };
        output.save(ThresholdModel::KIND, &model)?;
        if global.json { console::print_json(&report) } else { console::print(text) }
    }

    fn settings(&self) -> Settings {
        let settings = AdaptiveThreshold::for_target(self.target.target()).method(match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::Aatc => Method::Aatc(Aatc::default()),
            MethodName::ZNorm => Method::ZNorm,
            MethodName::Constant => Method::Constant,
        });
        if self.no_guarantee { settings.without_guarantee() } else { settings.risk(self.risk) }
    }

    /// The trials, and the number of rows that lacked a score or a confidence.
    fn read(&self, source: Source) -> Result<(Trials, usize)> {
        let column = self.confidence.clone().map_or(Confidence::IfPresent, Confidence::Column);
        let Acquired { list, failures } = source.read(&self.columns, column)?;
        let stand_in = || (self.method == MethodName::Constant).then(|| vec![0.0; list.scores.len()]);
        let confidences = list.confidences.or_else(stand_in).with_context(|| {
            format!("{source} has no column \"confidence\"; name one with --confidence, or use --method constant")
        })?;
        let new = if self.columns.distance { Trials::of_distances } else { Trials::new };
        let trials = new(&list.scores, &confidences, &list.labels, list.weights.as_deref());
        let trials = trials.map_err(|error| match error {
            Error::Value { column, index, value } => {
                let row = 1 + failures.iter().fold(index, |index, &failure| index + usize::from(failure <= index));
                anyhow!("{source}: the {column} of trial {row} is {value:?}, which is too large to fit a threshold to")
            }
            other => anyhow!("{source}, without its {} incomplete rows: {other}", failures.len()),
        })?;
        Ok((trials, failures.len()))
    }

    /// Adds the option that gets past an error.
    fn advise(&self, error: Error, source: Source) -> anyhow::Error {
        match error {
            Error::Reversed { .. } => anyhow!("{source}: {error}; {}", self.columns.advice_if_reversed()),
            Error::TooFew { .. } => anyhow!("{source}: {error}; add trials, or raise the target or --risk"),
            Error::WeightedGuarantee => anyhow!("{error}; add --no-guarantee, or leave out --weight"),
            _ => anyhow!("{source}: {error}"),
        }
    }
}

impl Report {
    fn to_text(&self, rule: &AdaptiveThreshold) -> String {
        let Self { positives, negatives, failures_to_acquire: failures, .. } = self;
        let left_out = format!(" ({failures} failures to acquire are left out)");
        let left_out = if *failures > 0 { &left_out } else { "" };
        let overall = [("this threshold", &self.fitted), ("a constant one", &self.constant)].map(|(name, errors)| {
            vec![name.into(), percent(errors.rates.frr), percent(errors.rates.far), percent(errors.eer)]
        });
        let bands = self.bands.iter().map(|band| {
            let span = |from, to| if from == to { from } else { format!("{from} to {to}") };
            let rate = |rate: Option<f64>| rate.map_or("-".into(), percent);
            vec![
                span(rounded(band.from), rounded(band.to)),
                span(rounded(rule.threshold_at(band.from)), rounded(rule.threshold_at(band.to))),
                band.positives.to_string(),
                band.negatives.to_string(),
                rate(band.frr),
                rate(band.far),
            ]
        });
        let mut text = format!(
            "{}\n\nOn these {positives} positives and {negatives} negatives{left_out}:\n{}",
            self.rule,
            console::table(&["", "FRR", "FAR", "EER"], overall)
        );
        if self.bands.len() > 1 {
            text += "\n\n";
            text += &console::table(&["confidence", "threshold", "positives", "negatives", "FRR", "FAR"], bands);
        }
        text
    }
}

/// The rules' curves over the trials, beside the DET curves of their adjusted scores.
pub(super) fn figure(trials: &Trials, [fitted, constant]: [(&AdaptiveThreshold, &Roc); 2]) -> String {
    let named = [("fitted", fitted), ("constant", constant)];
    let curves = named.map(|(name, (rule, _))| (name, |confidence| rule.threshold_at(confidence)));
    plot::grid(&[plot::thresholds(trials, &curves), plot::det(&named.map(|(name, (_, roc))| (name, roc)))])
}
