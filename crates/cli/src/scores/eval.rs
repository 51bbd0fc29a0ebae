//! `skewboost eval`

use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use skewboost::io::{Confidence, CsvWriter};
use skewboost::metrics::Roc;
use skewboost::plot;
use skewboost::store::Output;
use skewboost::threshold::Target;

use super::evaluation::{self, Evaluation, System};
use super::input::{Acquired, Columns, Source};
use crate::outputs::{svg_path, write_whole};
use crate::target::TargetOptions;
use crate::{Global, console};

/// Measure labelled scores: FAR, FRR, cost, AUC, EER and Cllr, with confidence intervals
///
/// FAR, FRR and cost are given at one threshold. That is --threshold; or the one that meets --far, --frr or
/// --equal-error; or, with --dev alone, the one of lowest cost there; or else 0, where skewboost's own scores accept.
#[derive(Args)]
#[command(group = ArgGroup::new("input").args(["scores", "genuine"]).required(true).multiple(true))]
#[command(after_help = "Examples:
  skewboost predict spam.model test.csv | skewboost eval - --lambda 10
  skewboost eval old.csv new.csv --plot compared.svg
  skewboost eval eval.txt --dev dev.txt --far 0.1%
  skewboost eval --genuine same.txt --impostor different.txt --distance --equal-error")]
pub(crate) struct Eval {
    /// Tables with a label and a score column, or bob's two- or four-column lists; - is standard input
    scores: Vec<PathBuf>,
    /// The positives' scores, one a line
    #[arg(long, value_name = "FILE", requires = "impostor")]
    genuine: Vec<PathBuf>,
    /// The negatives' scores, one a line
    #[arg(long, value_name = "FILE", requires = "genuine")]
    impostor: Vec<PathBuf>,
    /// Accept scores at or above this [default: 0]
    #[arg(long, value_name = "T", allow_hyphen_values = true, conflicts_with_all = ["rate", "dev", "dev_genuine"])]
    threshold: Option<f64>,
    /// Choose the threshold on this file: give one for all systems, or one for each
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// The positives' scores to choose the threshold on
    #[arg(long, value_name = "FILE", requires = "dev_impostor")]
    dev_genuine: Vec<PathBuf>,
    /// The negatives' scores to choose the threshold on
    #[arg(long, value_name = "FILE", requires = "dev_genuine")]
    dev_impostor: Vec<PathBuf>,
    #[command(flatten)]
    target: TargetOptions,
    /// Draw the DET and ROC curves, and a single system's scores
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Write every point of the ROC, with the corners of its convex hull marked
    #[arg(long, value_name = "CSV")]
    points: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
}

impl Eval {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let criterion = self.target.criterion();
        criterion.check()?;
        ensure!(!self.threshold.is_some_and(f64::is_nan), "the threshold must be a number");
        let figure = self.plot.as_ref().map(Output::create).transpose()?;
        let points = self.points.as_ref().map(Output::create).transpose()?;

        let systems = self.systems()?;
        let evaluate = |system| Evaluation::new(system, criterion, |threshold| self.turn(threshold));
        let evaluations = systems.iter().map(evaluate).collect::<Result<Vec<_>>>()?;
        if let Some(output) = figure {
            write_whole(output, self.figure(&systems))?;
        }
        if let Some(output) = points {
            self.save_points(output, &systems)?;
        }
        match &evaluations[..] {
            [one] if global.json => console::print_json(one),
            _ if global.json => console::print_json(&evaluations),
            all => console::print(evaluation::table(all, criterion)),
        }
    }

    fn systems(&self) -> Result<Vec<System>> {
        let sources = Source::all(&self.scores, &self.genuine, &self.impostor)?;
        let dev = Source::all(&self.dev, &self.dev_genuine, &self.dev_impostor)?;
        ensure!(dev.len() <= 1 || dev.len() == sources.len(), "give --dev once, or once for each system");
        let from_dev = dev.into_iter().map(|source| self.choose_threshold(&self.read(source)?));
        let mut from_dev = from_dev.collect::<Result<Vec<_>>>()?.into_iter().cycle();
        let system = |source| {
            let mut system = self.read(source)?;
            match (from_dev.next().or(self.threshold.map(|given| self.turn(given))), self.target.target()) {
                (Some(threshold), _) => system.threshold = threshold,
                (None, Target::Cost(_)) => note_if_zero_is_useless(&system),
                (None, _) => system.threshold = self.choose_threshold(&system)?,
            }
            Ok(system)
        };
        sources.into_iter().map(system).collect()
    }

    fn read(&self, source: Source) -> Result<System> {
        let Acquired { mut list, failures } = source.read(&self.columns, Confidence::Unused)?;
        if self.columns.distance {
            list.scores.iter_mut().for_each(|distance| *distance = -*distance);
        }
        let name = source.to_string();
        let roc = Roc::new(&list.scores, &list.labels, list.weights.as_deref())
            .with_context(|| format!("{name}, without its {} missing scores", failures.len()))?;
        if roc.looks_reversed() {
            let advice = self.columns.advice_if_reversed();
            console::note(format_args!("warning: {name}: the positives rank below the negatives; {advice}"));
        }
        Ok(System { name, roc, failures: failures.len(), threshold: 0.0 })
    }

    fn choose_threshold(&self, system: &System) -> Result<f64> {
        Ok(self.target.target().on(&system.roc).with_context(|| system.name.clone())?.threshold)
    }

    /// Turns a distance into a score, or back.
    fn turn(&self, value: f64) -> f64 {
        if self.columns.distance { 0.0 - value } else { value }
    }

    fn figure(&self, systems: &[System]) -> String {
        let curves: Vec<_> = systems.iter().map(|system| (system.name.as_str(), &system.roc)).collect();
        let mut figures = vec![plot::det(&curves), plot::roc(&curves)];
        if let [System { roc, threshold, .. }] = systems {
            figures.push(plot::distributions(roc, Some(*threshold), self.columns.distance));
            figures.push(plot::rates_by_threshold(roc, Some(*threshold), self.columns.distance));
        }
        plot::grid(&figures)
    }

    fn save_points(&self, mut output: Output, systems: &[System]) -> Result<()> {
        let mut csv = CsvWriter::new(BufWriter::new(&mut output));
        csv.row(["system", "threshold", "far", "frr", "hull"])?;
        for System { name, roc, .. } in systems {
            let mut corners = roc.hull().iter().peekable();
            for point in roc.points() {
                let numbers = [self.turn(point.threshold), point.rates.far, point.rates.frr];
                let [threshold, far, frr] = numbers.map(|number| format!("{number:?}"));
                let on_hull = if corners.next_if_eq(&&point).is_some() { "1" } else { "0" };
                csv.row([name, &threshold, &far, &frr, on_hull])?;
            }
        }
        csv.finish()?;
        Ok(output.commit()?)
    }
}

fn note_if_zero_is_useless(System { name, roc, .. }: &System) {
    let (lowest, highest) = roc.range();
    if lowest >= 0.0 || highest <= 0.0 {
        console::note(format_args!(
            "{name}: the default threshold, 0, does not divide these scores; choose one with --threshold, --far, \
             --frr, --equal-error or --dev"
        ));
    }
}
