use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use skewboost_metrics::{Criterion, Roc};

use crate::surface::Surface;
use crate::{Error, Method, Result, Settings, Target, Trials};

/// A fitted decision rule on a score and a confidence.
///
/// If it was fitted to [distances](Trials::of_distances), read "distance" for "score" in its arguments. A confidence
/// outside the fitted range counts as the nearest one inside it. Deciding allocates nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdaptiveThreshold {
    pub(crate) method: Method,
    pub(crate) target: Target,
    pub(crate) risk: Option<f64>,
    pub(crate) distances: bool,
    #[serde(deserialize_with = "share")]
    pub(crate) positive_share: f64,
    #[serde(deserialize_with = "finite")]
    pub(crate) level: f64,
    #[serde(deserialize_with = "sound")]
    pub(crate) surface: Surface,
}

impl AdaptiveThreshold {
    /// Settings for a target. A FAR or FRR comes with a guarantee: see [`Settings::risk`].
    pub fn for_target(target: Target) -> Settings {
        Settings::new(target)
    }

    /// Settings for the lowest value of a criterion.
    pub fn for_criterion(criterion: Criterion) -> Settings {
        Settings::new(Target::Cost(criterion))
    }

    /// Whether to accept. NaN is rejected, as the score and as a confidence that the rule depends on.
    pub fn accepts(&self, score: f64, confidence: f64) -> bool {
        self.adjusted(score, confidence) >= 0.0
    }

    /// A score that means the same at every confidence, and accepts at zero and above.
    ///
    /// With [`Method::Auto`] it is the log-likelihood ratio less the level at which the target accepts.
    pub fn adjusted(&self, score: f64, confidence: f64) -> f64 {
        if confidence.is_nan() && self.confidence_range().is_some() {
            return f64::NAN;
        }
        self.surface.at(self.orient(score), confidence) - self.level
    }

    /// The lowest score, or the highest distance, that is accepted at this confidence.
    pub fn threshold_at(&self, confidence: f64) -> f64 {
        self.orient(lowest_reaching(|score| self.accepts(self.orient(score), confidence)))
    }

    /// The ROC of the trials' adjusted scores. The rule's own rates are those at a threshold of zero.
    pub fn roc(&self, trials: &Trials) -> Result<Roc> {
        trials.roc_of(&trials.map(|index| self.adjusted(trials.scores()[index], trials.confidences()[index])))
    }

    /// The same rule for another criterion, without the trials. Only [`Method::Auto`] and [`Method::Aatc`] can do this.
    pub fn with_criterion(&self, criterion: Criterion) -> Result<Self> {
        criterion.check()?;
        let fitted = if self.surface == Surface::Constant { Method::Constant } else { self.method };
        let level =
            self.surface.level_of(criterion.level(self.positive_share)).ok_or(Error::NoLikelihoodRatio(fitted))?;
        Ok(Self { target: Target::Cost(criterion), risk: None, level, ..self.clone() })
    }

    /// [`with_criterion`](Self::with_criterion) at another λ of its own criterion, or of the rates if it aimed at one.
    pub fn with_lambda(&self, lambda: f64) -> Result<Self> {
        let criterion = if let Target::Cost(criterion) = self.target { criterion } else { Criterion::default() };
        self.with_criterion(criterion.with_lambda(lambda))
    }

    /// The method that was asked for.
    pub fn method(&self) -> Method {
        self.method
    }

    /// What the rule aims at.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The chance that the target is missed on new data, if it is guaranteed.
    pub fn risk(&self) -> Option<f64> {
        self.risk
    }

    /// Whether the rule takes distances, of which lower means more positive.
    pub fn takes_distances(&self) -> bool {
        self.distances
    }

    /// The confidences between which the threshold moves, or `None` if it is constant.
    pub fn confidence_range(&self) -> Option<(f64, f64)> {
        self.surface.confidence_range()
    }

    fn orient(&self, score: f64) -> f64 {
        if self.distances { -score } else { score }
    }
}

/// The lowest number that meets a condition which higher ones keep meeting; −∞ if all do, and +∞ if none does.
///
/// Bisecting the bit patterns finds it exactly, so a threshold never disagrees with the decision.
pub(crate) fn lowest_reaching(reaches: impl Fn(f64) -> bool) -> f64 {
    let number = |rank: i64| f64::from_bits(rank.unsigned_abs()).copysign(rank as f64);
    let infinity = f64::INFINITY.to_bits().cast_signed();
    if reaches(f64::MIN) {
        return f64::NEG_INFINITY;
    }
    let (mut short, mut enough) = (-infinity, infinity);
    while short + 1 < enough {
        let middle = short.midpoint(enough);
        *(if reaches(number(middle)) { &mut enough } else { &mut short }) = middle;
    }
    number(enough)
}

fn share<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<f64, D::Error> {
    checked(from, |share| (0.0..=1.0).contains(share))
}

fn finite<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<f64, D::Error> {
    checked(from, |level: &f64| level.is_finite())
}

fn sound<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Surface, D::Error> {
    checked(from, Surface::is_sound)
}

fn checked<'de, D, T>(from: D, valid: impl Fn(&T) -> bool) -> std::result::Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    Some(T::deserialize(from)?)
        .filter(valid)
        .ok_or_else(|| D::Error::custom("the threshold's numbers are not consistent"))
}
