//! Boosting that learns one sample at a time.

mod from_batch;
mod recent;
mod rehearsal;
mod settings;
mod slot;

use serde::{Deserialize, Deserializer, Serialize};
use skewboost_metrics::{Calibration, Criterion};
use skewboost_weak::{Classifier, OnlineLearner, OnlineStump};

use self::recent::{RecentScores, Zero};
use self::rehearsal::Rehearsal;
pub use self::settings::{OnlineSettings, Reweighting};
use self::slot::Slot;
use crate::{Error, Model, TableClassifier, Term};

/// The most weak classifiers times features. That many take about a gigabyte as stumps.
pub(crate) const MOST_CELLS: usize = 1_000_000;

/// Weights are kept between this and its inverse, so that no sum overflows or becomes subnormal.
const LIGHTEST: f64 = 1e-60;

/// The unit of weight is the geometric mean of this many first samples, which one odd weight hardly moves.
const UNIT_SAMPLES: u64 = 32;

/// A preceding score that is surer than this changes a sample's weight no further.
const SUREST_PRECEDING: f64 = 30.0;

/// The slots' shares of λ move slowly and are costly to work out, so they are renewed after this many samples.
const BALANCING_PERIOD: u64 = 8;

/// Upkeep comes after an eighth of the stream so far, or of the half-life, but within these numbers of samples.
const SHORTEST_PERIOD: f64 = 8.0;
const LONGEST_PERIOD: f64 = 2048.0;

/// A boosted classifier that keeps learning, one sample at a time, in constant memory.
///
/// It can be saved with serde at any point, and then goes on exactly as if it had not stopped. What is saved includes
/// the latest 256 rows of each class; its [`classifier`](Self::classifier) holds none.
///
/// ```
/// use skewboost_boost::{Criterion, OnlineBooster, OnlineSettings, OnlineStump};
///
/// let (stream, test) = skewboost_data::synthetic(8000, 6, 0)?.split(0.25, 0)?;
/// let settings = OnlineSettings { rounds: 30, criterion: Criterion::rates(10.0), ..Default::default() };
/// let mut model = OnlineBooster::new(OnlineStump::default(), 6, settings)?;
/// for (row, &label) in stream.features().rows().into_iter().zip(stream.labels()) {
///     model.learn(&row.to_vec(), label, 1.0)?;
/// }
///
/// let rates = model.classifier()?.error_rates(&test)?;
/// assert!(rates.frr < 0.06 && rates.frr < rates.far);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnlineBooster<L = OnlineStump> {
    #[serde(deserialize_with = "checked_settings")]
    settings: OnlineSettings,
    width: usize,
    slots: Vec<Slot<L>>,
    recent: RecentScores,
    rehearsal: Rehearsal,
    /// The weight that counts as one sample: a typical one of the first, or the batch's mean.
    unit: f64,
    /// Each class's weight in the stream, and in what the slots were taught. They differ only after long runs.
    streamed: [f64; 2],
    taught: [f64; 2],
    /// The samples so far, and at the last upkeep.
    samples: u64,
    last_upkeep: u64,
}

fn checked_settings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<OnlineSettings, D::Error> {
    let settings = OnlineSettings::deserialize(deserializer)?;
    settings.check().map(|()| settings).map_err(serde::de::Error::custom)
}

/// A sample, with its weight in units.
struct Sample<'a> {
    row: &'a [f32],
    label: bool,
    weight: f64,
    preceding: f64,
}

#[inline]
fn bounded(weight: f64) -> f64 {
    weight.clamp(LIGHTEST, 1.0 / LIGHTEST)
}

impl<L: OnlineLearner> OnlineBooster<L> {
    /// A model that has seen nothing, for rows of `width` features. Each weak classifier starts as a clone of `blank`.
    pub fn new(blank: L, width: usize, settings: OnlineSettings) -> Result<Self, Error> {
        settings.check()?;
        if width == 0 {
            return Err(skewboost_data::Error::NoFeatures.into());
        }
        if width.saturating_mul(settings.rounds) > MOST_CELLS {
            return Err(Error::OnlineSize { rounds: settings.rounds, width });
        }
        Ok(Self {
            settings,
            width,
            slots: vec![Slot::new(blank); settings.rounds],
            recent: RecentScores::new(Zero { bias: 0.0, slope: None }, [2.0; 2]),
            rehearsal: Rehearsal::default(),
            unit: 1.0,
            streamed: [0.0; 2],
            taught: [0.0; 2],
            samples: 0,
            last_upkeep: 0,
        })
    }

    /// The settings.
    pub fn settings(&self) -> OnlineSettings {
        self.settings
    }

    /// The number of features in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many samples it has been given, in a batch and since. Those of zero weight do not count.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// The score of one row, which accepts at zero and above. Add the score of any preceding classifier to it.
    pub fn score(&self, row: &[f32]) -> Result<f64, Error> {
        if row.len() != self.width {
            return Err(Error::Width { found: row.len(), expected: self.width });
        }
        Ok(self.slots.iter().fold(0.0, |sum, slot| sum + slot.value(row)) + self.recent.zero.bias)
    }

    /// Learns from one sample, and returns the score that it had before. An error or a zero weight changes nothing.
    pub fn learn(&mut self, row: &[f32], label: bool, weight: f64) -> Result<f64, Error> {
        self.learn_after(0.0, row, label, weight)
    }

    /// Like [`learn`](Self::learn), for a model that follows another classifier. `preceding` is that classifier's score
    /// of the row, and is part of the score that is returned.
    pub fn learn_after(&mut self, preceding: f64, row: &[f32], label: bool, weight: f64) -> Result<f64, Error> {
        if !(weight.is_finite() && weight >= 0.0) {
            return Err(Error::Weight(weight));
        }
        if !preceding.is_finite() {
            return Err(Error::Preceding(preceding));
        }
        if weight == 0.0 || row.len() != self.width {
            return Ok(preceding + self.score(row)?);
        }
        match self.samples {
            0 => self.unit = weight,
            1..UNIT_SAMPLES => self.unit *= bounded(weight / self.unit).powf(1.0 / (self.samples + 1) as f64),
            _ => {}
        }
        let sample = Sample { row, label, weight: bounded(weight / self.unit), preceding };
        self.samples = self.samples.saturating_add(1);
        self.streamed[usize::from(label)] += sample.weight;
        self.rehearsal.record(&sample);

        let score = preceding + if self.rehearsal.is_waiting() { self.score(row)? } else { self.teach(&sample) };
        if let Some(other) = self.rehearsal.counterweight(&mut Vec::new()).filter(|other| other.row.len() == row.len())
        {
            self.teach(&other);
        }
        self.upkeep();
        Ok(score)
    }

    /// Passes a sample through the slots, and returns the score that it had before.
    fn teach(&mut self, sample: &Sample) -> f64 {
        let &Sample { row, label, weight, preceding } = sample;
        self.taught[usize::from(label)] += weight;
        let OnlineSettings { criterion, balancing, reweighting, .. } = self.settings;
        if self.samples % BALANCING_PERIOD == 1 {
            let mut remaining = criterion.lambda().ln();
            for (slots_after, slot) in (0..self.slots.len()).rev().zip(&mut self.slots) {
                slot.balance(balancing, &mut remaining, slots_after + 1);
            }
        }
        let (mut sum, mut passed_on) = (0.0, self.entry_weight(label, weight, preceding));
        for slot in &mut self.slots {
            sum += slot.value(row);
            passed_on = slot.learn(row, label, passed_on, reweighting);
        }
        self.recent.record(preceding + sum, label, weight);
        sum + self.recent.zero.bias
    }

    /// The weight with which a sample reaches the first slot.
    fn entry_weight(&self, label: bool, weight: f64, preceding: f64) -> f64 {
        let share = |weights: [f64; 2]| weights[usize::from(label)] / (weights[0] + weights[1]);
        let wanted_share = match self.settings.criterion {
            Criterion::Rates { .. } => 0.5,
            Criterion::Risk { .. } => share(self.streamed),
        };
        let margin = (if label { preceding } else { -preceding }).clamp(-SUREST_PRECEDING, SUREST_PRECEDING);
        bounded(weight * wanted_share / share(self.taught) * (-margin).exp())
    }

    /// Every so often: fades what was learned, lets the weak learners refit, and fits the bias.
    fn upkeep(&mut self) {
        let (now, then) = (self.samples as f64, self.last_upkeep as f64);
        let half_life = self.settings.half_life.unwrap_or(f64::INFINITY);
        if now - then < (then.min(half_life) / 8.0).clamp(SHORTEST_PERIOD, LONGEST_PERIOD) {
            return;
        }
        self.last_upkeep = self.samples;
        let forgetting = ((then - now) / half_life).exp2();
        self.streamed.iter_mut().chain(&mut self.taught).for_each(|sum| *sum = bounded(*sum * forgetting));

        // Early samples were answered and scored by a worse model, so they count less even without a half-life.
        let ageing = (then + SHORTEST_PERIOD) / (now + SHORTEST_PERIOD);
        for slot in &mut self.slots {
            slot.learner.fade(forgetting);
            slot.learner.refit();
            slot.sums.fade(forgetting * ageing);
        }
        self.recent.fade(forgetting * ageing * ageing);
        self.recent.refit(self.settings.criterion.level(self.positive_share()));
    }

    fn positive_share(&self) -> f64 {
        let [negatives, positives] = self.streamed.map(bounded);
        (positives / (negatives + positives)).min(1.0 - f64::EPSILON)
    }

    /// The model as it stands, which scores as [`score`](Self::score) does. It is calibrated once its bias is fitted.
    pub fn classifier(&self) -> Result<TableClassifier<L::Classifier>, Error> {
        self.classifier_after(Model::default(), |classifier| classifier)
    }

    /// The model as it stands, with the model that it follows in front. `convert` gives its weak classifiers that
    /// model's type.
    pub fn classifier_after<C: Classifier>(
        &self,
        preceding: Model<C>,
        convert: impl Fn(L::Classifier) -> C,
    ) -> Result<TableClassifier<C>, Error> {
        let term =
            |slot: &Slot<L>| Term { classifier: convert(slot.learner.classifier()), coefficient: slot.coefficient };
        let Zero { bias, slope } = self.recent.zero;
        let model = preceding.then(Model::new(self.slots.iter().map(term).collect(), Vec::new(), bias)?);
        let classifier = TableClassifier::new(model, self.width)?;
        let Some(slope) = slope else { return Ok(classifier) };
        let intercept = self.settings.criterion.level(self.positive_share()) + slope * classifier.model().bias();
        Ok(classifier.with_calibration(Calibration { slope, intercept }, self.positive_share()))
    }
}
