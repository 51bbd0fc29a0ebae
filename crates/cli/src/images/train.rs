//! `skewboost cascade train`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;
use skewboost::store::{self, Output};
use skewboost::vision::train::{
    Checkpoint, Features, Settings, Sources, StageReport, StopReason, Trained, Training, TrainingSet,
};
use skewboost::vision::{Cascade, Size};

use crate::choices::{Balancing, Method};
use crate::outputs::{has_extension, write_whole};
use crate::{Global, console};

/// Train a detector from pictures of an object and pictures without it
///
/// Each stage is saved to MODEL.checkpoint, so the same command resumes a training that was cut short.
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost cascade train --positives crops/ --backgrounds scenery/ -o faces.model
  skewboost cascade train --positives cars.info --backgrounds bg.txt --window 50x20 --time 10 -o cars.model")]
pub(crate) struct Train {
    /// The objects: an annotation file (`image count x y width height ...`), a folder or list of crops, or a .vec file
    #[arg(long, value_name = "INFO|DIR|VEC")]
    positives: PathBuf,
    /// A folder or list of pictures without the object; may be repeated. Annotated scenes serve too, away from their boxes
    #[arg(long, value_name = "LIST|DIR")]
    backgrounds: Vec<PathBuf>,
    /// Where to save the detector; a name that ends in .xml gets OpenCV's format
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The smallest object to find [default: the shape of the boxes, at about 24x24]
    #[arg(long, value_name = "WxH")]
    window: Option<Size>,
    /// Do not take the mirror image of an object for an object, as with text or arrows
    #[arg(long)]
    no_mirror: bool,
    /// Some objects in the annotated scenes have no box, so take no negatives from those scenes
    #[arg(long)]
    partly_annotated: bool,
    /// Discard the checkpoint of an unfinished training
    #[arg(long)]
    restart: bool,

    /// Finish in about this many seconds, with a model of a size to suit
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Goal")]
    time: Option<Duration>,
    /// Scale the training, repeatably: 0.1 for a first try, 4 for the best detector [default: 1]
    #[arg(long, value_name = "E", help_heading = "Goal")]
    effort: Option<f64>,
    /// Reject at most this share of the objects' augmented copies, such as 0.05
    #[arg(long, value_name = "B", help_heading = "Goal")]
    frr: Option<f64>,
    /// Stop once this share of the background windows passes, such as 1e-6; it replaces the default cut
    #[arg(long, value_name = "A", help_heading = "Goal")]
    far: Option<f64>,

    /// The feature family
    #[arg(long, value_enum, ignore_case = true, default_value_t = Family::Lbp, help_heading = "Boosting")]
    features: Family,
    /// The depth of each weak classifier, from 1 to 4 [default: 1 for lbp, 2 for haar]
    #[arg(long, value_name = "D", help_heading = "Boosting")]
    depth: Option<usize>,
    /// How many times a missed object outweighs a false window within a stage
    #[arg(long, value_name = "L", default_value_t = Settings::default().lambda, help_heading = "Boosting")]
    lambda: f64,
    /// How λ is shared out among a stage's rounds
    #[arg(long, value_enum, default_value_t = Settings::default().balancing.into(), help_heading = "Boosting")]
    balancing: Balancing,
    /// The kind of vote
    #[arg(long, value_enum, default_value_t = Method::Gentle, help_heading = "Boosting")]
    method: Method,
}

#[derive(Clone, Copy, ValueEnum)]
enum Family {
    /// Local binary patterns, which scan fastest
    Lbp,
    /// Differences of rectangles' sums
    Haar,
}

/// A FAR that is measured on fewer windows, about those of one 640×480 picture, says little about new pictures. Nor
/// does one from so few backgrounds, of which an eighth are held out.
const FEW_WINDOWS: usize = 600_000;
const FEW_BACKGROUNDS: usize = 24;

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0")
}

impl Train {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        let start = Instant::now();
        let Self { features, depth, frr, far, lambda, balancing, method, effort, time, .. } = self;
        let features = match features {
            Family::Lbp => Features::Lbp,
            Family::Haar => Features::Haar,
        };
        let (mirror, seed, balancing, method) = (!self.no_mirror, global.seed, balancing.into(), method.into());
        let settings = Settings { features, depth, mirror, frr, far, lambda, balancing, method, effort, time, seed };
        settings.check()?;
        let output = Output::create(&self.output)?;
        let checkpoint = self.output.with_added_extension("checkpoint");

        let Self { positives, backgrounds, window, partly_annotated, .. } = self;
        let has_backgrounds = !backgrounds.is_empty();
        let set = TrainingSet::read(&Sources { positives, backgrounds, window, partly_annotated })?;
        ensure!(has_backgrounds || set.backgrounds() > 0, "give pictures without the object, with --backgrounds");
        let mut training = Training::started_at(start, &set, &settings)?;
        console::note(format_args!(
            "{} objects, {} backgrounds, window {}",
            set.objects(),
            set.backgrounds(),
            set.window()
        ));
        if checkpoint.exists() && !self.restart {
            resume(&mut training, &checkpoint).with_context(|| {
                format!("cannot resume from {} (add --restart to discard it)", checkpoint.display())
            })?;
        }
        train_stages(&mut training, |training| {
            Ok(store::save(&checkpoint, Checkpoint::KIND, &training.checkpoint())?)
        })?;
        let trained = training.finish()?;

        if has_extension(&self.output, "xml") {
            write_whole(output, trained.cascade.to_xml().as_bytes())?;
        } else {
            output.save(Cascade::KIND, &trained.cascade)?;
        }
        std::fs::remove_file(&checkpoint).with_context(|| format!("cannot remove {}", checkpoint.display()))?;
        if trained.stop == StopReason::OutOfNegatives
            || trained.windows < FEW_WINDOWS
            || set.backgrounds() < FEW_BACKGROUNDS
        {
            console::note(
                "note: more backgrounds, like the scenes that you will search, would mean fewer false detections",
            );
        }
        report(&trained, &settings, &self.output, start.elapsed(), global)
    }
}

fn resume(training: &mut Training, checkpoint: &Path) -> Result<()> {
    training.resume(store::load(checkpoint, Checkpoint::KIND)?)?;
    console::note(format_args!("resuming after stage {}", training.stages().len()));
    Ok(())
}

/// Trains every stage, with a line for each under a progress bar.
pub(super) fn train_stages(training: &mut Training, after_each: impl Fn(&Training) -> Result<()>) -> Result<()> {
    console::note("stage  weak  positives  negatives   examined      FRR      FAR  seconds   left");
    let (bar, start) = (console::progress("training", 100), Instant::now());
    while let Some(StageReport { stage, rounds, positives, negatives, examined, rates, seconds, .. }) =
        training.step()?
    {
        after_each(training)?;
        let (left, frr) = (training.time_left().unwrap_or_default(), console::percent(rates.frr));
        bar.set_position((100.0 * start.elapsed().div_duration_f64(start.elapsed().saturating_add(left))) as u64);
        bar.suspend(|| {
            console::note(format_args!(
                "{stage:>5} {rounds:>5} {positives:>10} {negatives:>10} {examined:>10} {frr:>8} {:>8.1e} {seconds:>8.1} {:>4.0} s",
                rates.far,
                left.as_secs_f64()
            ));
        });
    }
    bar.finish_and_clear();
    Ok(())
}

fn report(trained: &Trained, settings: &Settings, path: &Path, time: Duration, global: &Global) -> Result<()> {
    let Trained { cascade, rates, windows, stages, stop, .. } = trained;
    let (window, weak, seconds) =
        (cascade.window(), stages.iter().map(|stage| stage.rounds).sum::<usize>(), time.as_secs_f64());
    if settings.frr.is_some_and(|goal| rates.frr > goal) {
        console::note("note: the FRR had to give way to the FAR; a larger --effort may meet both");
    } else if settings.far.is_some() && rates.far == 0.0 {
        console::note("note: the backgrounds are too few to show so low a FAR; it takes a few times 1/FAR windows");
    }
    if global.json {
        return console::print_json(&json!({
            "window": window, "weak_classifiers": weak, "frr": rates.frr, "far": rates.far, "windows": windows,
            "min_score": cascade.defaults().min_score, "stop": stop, "seconds": seconds, "stages": stages,
        }));
    }
    console::print(format_args!(
        "Trained {weak} weak classifiers in {} stages, in {seconds:.1} s: {stop}.\n\
         Single windows: FRR {} on the augmented objects, {} on {windows} background windows.\n\
         Saved {}.",
        cascade.summary().stages.len(),
        console::percent(rates.frr),
        if rates.far > 0.0 { format!("FAR {:.1e}", rates.far) } else { "none passed".into() },
        path.display(),
    ))
}
