use std::fmt;

use serde::{Deserialize, Serialize};
use skewboost_metrics::{Criterion, OperatingPoint, Roc};

use crate::error::require;
use crate::guarantee::Guarantee;
use crate::surface::Surface;
use crate::{Aatc, AdaptiveThreshold, Error, Result, Trials, logistic, z_norm};

/// How the threshold follows the confidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// A smooth estimate of the likelihood ratio. It has no settings, and ignores a confidence that does not help.
    #[default]
    Auto,
    /// The method of Makihara, Hossain and Yagi (2010).
    Aatc(Aatc),
    /// The score less the negatives' mean, over their spread, at each confidence.
    ZNorm,
    /// One threshold for all confidences.
    Constant,
}

impl Method {
    pub(crate) fn fit(self, trials: &Trials) -> Result<Surface> {
        let (low, high) = trials.roc().range();
        let surface = match self {
            _ if low == high => Surface::Constant,
            Self::Auto => logistic::fit(trials)?,
            Self::Aatc(aatc) => aatc.fit(trials),
            Self::ZNorm => z_norm::fit(trials),
            Self::Constant => Surface::Constant,
        };
        if surface.is_sound() { Ok(surface) } else { Err(Error::NoFit(self)) }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Aatc(_) => "aatc",
            Self::ZNorm => "z-norm",
            Self::Constant => "constant",
        })
    }
}

/// Which trade between the two errors to make.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The lowest value of a criterion.
    Cost(Criterion),
    /// The lowest FRR with a FAR of at most this fraction.
    Far(f64),
    /// The lowest FAR with an FRR of at most this fraction.
    Frr(f64),
    /// FAR and FRR as nearly equal as can be.
    EqualError,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cost(Criterion::Rates { lambda }) => write!(f, "lowest cost by rates, λ = {lambda}"),
            Self::Cost(Criterion::Risk { lambda }) => write!(f, "lowest cost by risk, λ = {lambda}"),
            Self::Far(far) => write!(f, "FAR at most {far}"),
            Self::Frr(frr) => write!(f, "FRR at most {frr}"),
            Self::EqualError => write!(f, "equal error rates"),
        }
    }
}

impl Target {
    /// The point of a ROC that meets the target on the ROC's own scores.
    pub fn on(self, roc: &Roc) -> skewboost_metrics::Result<OperatingPoint> {
        match self {
            Self::Cost(criterion) => roc.at_min_cost(criterion),
            Self::Far(far) => roc.at_far(far),
            Self::Frr(frr) => roc.at_frr(frr),
            Self::EqualError => Ok(roc.at_equal_error()),
        }
    }
}

/// What to fit. Start from [`AdaptiveThreshold::for_target`] or [`AdaptiveThreshold::for_criterion`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    method: Method,
    target: Target,
    risk: Option<f64>,
    seed: u64,
}

impl Settings {
    /// The chance that a target FAR or FRR is missed on new data, unless [`Self::risk`] sets another.
    pub const DEFAULT_RISK: f64 = 0.05;

    pub(crate) fn new(target: Target) -> Self {
        Self { method: Method::default(), target, risk: Some(Self::DEFAULT_RISK), seed: 0 }
    }

    /// Chooses the method. Any of them gives a constant threshold where the trials leave it nothing to estimate.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the chance that a target FAR or FRR is missed on new data.
    ///
    /// Half of the target's class, or more if the target needs it, is kept out of the fit and sets the level. The
    /// guarantee holds if the trials are independent and drawn like future ones.
    pub fn risk(self, risk: f64) -> Self {
        Self { risk: Some(risk), ..self }
    }

    /// Meets a target FAR or FRR on the trials themselves, and sets none aside. New data will miss it about half the
    /// time or more, by a little.
    pub fn without_guarantee(self) -> Self {
        Self { risk: None, ..self }
    }

    /// Seeds the choice of the trials that a guarantee sets aside.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fails if a setting is out of range. [`Self::fit`] does this too.
    pub fn check(&self) -> Result<()> {
        let fraction = |name, value| require(value > 0.0 && value < 1.0, name, "between 0 and 1 (1% is 0.01)", value);
        if let Method::Aatc(aatc) = self.method {
            aatc.check()?;
        }
        self.risk.map_or(Ok(()), |risk| fraction("the risk", risk))?;
        match self.target {
            Target::Cost(criterion) => Ok(criterion.check()?),
            Target::Far(rate) | Target::Frr(rate) => fraction("the target rate", rate),
            Target::EqualError => Ok(()),
        }
    }

    /// Fits the threshold. Trials whose positives clearly rank below the negatives are refused.
    pub fn fit(&self, trials: &Trials) -> Result<AdaptiveThreshold> {
        self.check()?;
        if trials.roc().looks_reversed() {
            return Err(Error::Reversed { auc: trials.roc().auc() });
        }
        let guarantee = match (self.target, self.risk) {
            (Target::Far(rate), Some(risk)) => Some(Guarantee { positive: false, rate, risk }),
            (Target::Frr(rate), Some(risk)) => Some(Guarantee { positive: true, rate, risk }),
            _ => None,
        };
        let (surface, level) = match &guarantee {
            Some(guarantee) => guarantee.fit(self.method, trials, self.seed)?,
            None => self.fit_to_all(trials)?,
        };
        Ok(AdaptiveThreshold {
            method: self.method,
            target: self.target,
            risk: guarantee.map(|guarantee| guarantee.risk),
            distances: trials.are_distances(),
            positive_share: trials.roc().positive_share(),
            level,
            surface,
        })
    }

    fn fit_to_all(&self, trials: &Trials) -> Result<(Surface, f64)> {
        let surface = self.method.fit(trials)?;
        if let Target::Cost(criterion) = self.target
            && let Some(level) = surface.level_of(criterion.level(trials.roc().positive_share()))
        {
            return Ok((surface, level));
        }
        let heights = trials.map(|index| surface.at(trials.oriented(index), trials.confidences()[index]));
        let level = self.target.on(&trials.roc_of(&heights)?)?.threshold;
        Ok((surface, level))
    }
}
