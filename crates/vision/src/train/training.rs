//! Joins the objects, the miner and the weak learner to the cascade trainer.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use skewboost_cascade::{self as cascade, State};
use skewboost_metrics::ErrorRates;
use skewboost_weak::{Sampling, Tree};

use super::backgrounds::Background;
use super::calibrate::FalseAlarms;
use super::learner::{Draft, Feature, Learner, of_family};
use super::mine::{Miner, scanner};
use super::patches::Patch;
use super::{Error, Features, Settings, StageReport, StopReason, TrainingSet, augment};
use crate::cascade::Classifiers;
use crate::opencv::Quirks;
use crate::{Cascade, Defaults, Grouping, Size};

/// The share of a time budget that is left for calibration.
const CALIBRATION_TIME: f64 = 0.08;

/// Every window pays for this many stages, so their weak classifiers are searched for harder.
const FIRST_STAGES: usize = 7;

/// Without a stated goal, at most this share of the background windows passes. It is lenient, so that an object
/// collects many windows; the default cut then hides the weak groups.
const USUAL_FAR: f64 = 5e-5;

/// Once so few windows are left, further exits save no time worth having, and can only lose objects.
const FAR_OF_LAST_EXIT: f64 = 2.5e-4;

/// On its way to [`USUAL_FAR`] the last threshold rejects at most this much more of the objects. Without a bound, one
/// overlooked object among the backgrounds could raise it above them all.
const MOST_LOST_TO_FAR: f64 = 0.05;

/// A model that passes more of the windows than this is of no use.
const WORST_FAR: f64 = 0.02;

/// How far the last threshold may fall below that of training, on its way to [`USUAL_FAR`].
const LENIENCY: f64 = 1.0;

/// The default cut lets through one false detection in this many windows, which is about 2.5 megapixels.
const WINDOWS_PER_FALSE_DETECTION: f64 = 5e6;

/// Trains a detector a stage at a time.
#[derive(Debug)]
pub struct Training<'a> {
    inner: cascade::Training<Vec<Patch>, Tree<Feature>>,
    settings: Settings,
    learner: Learner,
    miner: Miner<'a>,
    held_out: Vec<&'a Background>,
    checksum: u64,
    deadline: Option<Instant>,
}

/// A [`Training`] between two stages, to save and resume from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    settings: Settings,
    window: Size,
    checksum: u64,
    state: State<Vec<Patch>, Tree<Feature>>,
}

impl Checkpoint {
    /// The kind of model file that holds a checkpoint.
    pub const KIND: &str = "checkpoint";
}

/// A trained detector.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model, with a grouping and a default cut that suit it.
    pub cascade: Cascade,
    /// The share of the objects' training copies that it rejects, and of held-out background windows that it accepts.
    pub rates: ErrorRates,
    /// How many background windows the FAR and the default cut were measured on. With fewer than eight backgrounds
    /// none is held out, and both flatter the model.
    pub windows: usize,
    /// What happened in each stage.
    pub stages: Vec<StageReport>,
    /// Why training ended.
    pub stop: StopReason,
}

impl<'a> Training<'a> {
    /// Checks the settings and makes the copies of the objects.
    pub fn new(set: &'a TrainingSet, settings: &Settings) -> Result<Self, Error> {
        Self::started_at(Instant::now(), set, settings)
    }

    /// The same, with a time budget that began earlier, such as before the pictures were read.
    pub fn started_at(start: Instant, set: &'a TrainingSet, settings: &Settings) -> Result<Self, Error> {
        let (plan, window) = (settings.plan(set)?, set.window());
        if set.objects() == 0 {
            return Err(Error::NoObjects);
        }
        if set.backgrounds() == 0 {
            return Err(Error::NoBackgrounds(window));
        }
        let [mined, held_out] = set.backgrounds.split(plan.held_out, settings.seed);
        let (positives, checksum) =
            (augment::copies(&set.objects, &mined, window, plan.copies, settings), set.checksum());
        let time = settings.time.map(|time| time.mul_f64(1.0 - CALIBRATION_TIME).saturating_sub(start.elapsed()));
        let sampling = Sampling { samples: plan.draw, rounds: 8 };
        Ok(Self {
            inner: cascade::Training::new(positives, &cascade::Settings { time, ..plan.cascade })?,
            settings: *settings,
            learner: Learner {
                features: settings.features,
                window,
                depth: plan.depth,
                candidates: plan.candidates,
                sampling,
            },
            miner: Miner::new(mined, window, *settings),
            held_out,
            checksum,
            deadline: settings.time.and_then(|time| start.checked_add(time)),
        })
    }

    /// What to save after a stage.
    pub fn checkpoint(&self) -> Checkpoint {
        let state = self.inner.state().clone();
        Checkpoint { settings: self.settings, window: self.learner.window, checksum: self.checksum, state }
    }

    /// Goes on from a checkpoint, to the same model as an unbroken run. Other settings or pictures are an error.
    pub fn resume(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        if checkpoint.settings != self.settings || checkpoint.window != self.learner.window {
            return Err(Error::Changed("settings"));
        }
        if checkpoint.checksum != self.checksum {
            return Err(Error::Changed("pictures or boxes"));
        }
        Ok(self.inner.resume(checkpoint.state)?)
    }

    /// The stages so far.
    pub fn stages(&self) -> &[StageReport] {
        self.inner.stages()
    }

    /// A guess at how long the planned stages will still take.
    pub fn time_left(&self) -> Option<Duration> {
        self.inner.time_left()
    }

    /// Trains one more stage, or returns `None` if training has ended.
    pub fn step(&mut self) -> Result<Option<StageReport>, Error> {
        let learner = if self.stages().len() < FIRST_STAGES { self.learner.thorough() } else { self.learner };
        self.inner.step(&learner, &self.miner).map_err(|error| match error {
            cascade::Error::NoNegatives => Error::NoBackgrounds(self.learner.window),
            error => error.into(),
        })
    }

    /// Trains any stages that are left, then sets the last threshold and the default cut.
    pub fn finish(mut self) -> Result<Trained, Error> {
        while self.step()?.is_some() {}
        let (Settings { features, frr, far, .. }, window) = (self.settings, self.learner.window);
        let trained = self.inner.finish(&self.learner, &self.miner)?;
        let leniency = if (frr, far) == (None, None) { LENIENCY } else { 0.0 };
        let model = if leniency > 0.0 { without_late_exits(&trained)? } else { trained.model.clone() };
        let bias = model.bias() + leniency;
        let model = model.with_bias(bias).map_err(crate::Error::from)?;

        let alarms = FalseAlarms::find(&*scanner(features, window, &model)?, window, &self.held_out, self.deadline);
        // The threshold, on the scale of training, that rejects this much more of the objects than training's did.
        let losing = |more: f64| trained.score_at_frr(trained.frr_at(0.0) + more);
        let rise = match (frr, far) {
            (_, Some(far)) if trained.stop != StopReason::GoalMet => alarms.rise_for(far),
            (None, None) => alarms.rise_for(USUAL_FAR).min(leniency + losing(MOST_LOST_TO_FAR).max(0.0)),
            _ => 0.0,
        };
        let rates = ErrorRates { frr: trained.frr_at(rise - leniency), far: alarms.far(rise) };
        if trained.stop == StopReason::OutOfTime && far.is_none() && rates.far > WORST_FAR {
            return Err(Error::OutOfTime { stages: trained.stages.len() });
        }
        let model = model.with_bias(bias - rise).map_err(crate::Error::from)?;
        let classifiers = match features {
            Features::Haar => Classifiers::Haar(of_family(&model)),
            Features::Lbp => Classifiers::Lbp(of_family(&model)),
        };
        let (grouping, min_neighbors) = (Grouping::Overlap, 1);
        // With too few false detections to go by, a group must be worth one window of a fairly weak object.
        let one_weak_window = (losing(0.25) + leniency - rise).max(0.0);
        let cut = alarms.cut(rise, grouping, min_neighbors, WINDOWS_PER_FALSE_DETECTION).unwrap_or(one_weak_window);
        let min_score = far.is_none().then_some(cut);
        let defaults = Defaults { grouping, min_neighbors, min_score };
        let cascade = Cascade::new(window, classifiers, Quirks::None)?.with_defaults(defaults)?;
        Ok(Trained { cascade, rates, windows: alarms.windows, stages: trained.stages, stop: trained.stop })
    }
}

/// The model with its last stages joined into one, which ends in no exit but its bias.
fn without_late_exits(trained: &cascade::Trained<Tree<Feature>>) -> Result<Draft, crate::Error> {
    let (model, stages) = (&trained.model, &trained.stages);
    let early = stages.iter().take_while(|stage| stage.rates.far > FAR_OF_LAST_EXIT).count() + 1;
    let exits = model.exits()[..early.min(stages.len().saturating_sub(1))].to_vec();
    Ok(Draft::new(model.terms().to_vec(), exits, model.bias())?)
}
