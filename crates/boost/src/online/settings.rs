//! The settings of online boosting.

use serde::{Deserialize, Serialize};
use skewboost_metrics::Criterion;

use crate::{Balancing, Error, Settings};

/// How a sample's weight changes on its way from one weak classifier to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reweighting {
    /// Right and wrong answers go on with half of the weight each, as in AdaBoost (Oza and Russell).
    #[default]
    OzaRussell,
    /// The two classes go on with half of the weight each, spread alike over the two answers (Pham and Cham, 2007).
    Polarity,
}

/// What an [`OnlineBooster`](crate::OnlineBooster) does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnlineSettings {
    /// The number of weak classifiers; 200 by default.
    pub rounds: usize,
    /// What to minimise, with λ; by default the mean of FRR and FAR.
    pub criterion: Criterion,
    /// How λ is shared out among the weak classifiers.
    pub balancing: Balancing,
    /// How each weak classifier passes a sample on.
    pub reweighting: Reweighting,
    /// After how many more samples a sample counts half, for streams that change. By default there is none.
    pub half_life: Option<f64>,
}

impl Default for OnlineSettings {
    fn default() -> Self {
        Settings::default().into()
    }
}

/// The rounds, criterion and balancing of a batch, to carry on from it.
impl From<Settings> for OnlineSettings {
    fn from(Settings { rounds, criterion, balancing, .. }: Settings) -> Self {
        Self { rounds, criterion, balancing, reweighting: Reweighting::default(), half_life: None }
    }
}

impl OnlineSettings {
    /// Checks that every value is in its range.
    pub fn check(&self) -> Result<(), Error> {
        Settings { rounds: self.rounds, criterion: self.criterion, ..Settings::default() }.check()?;
        match self.half_life {
            Some(half_life) if !(half_life >= 1.0 && half_life.is_finite()) => Err(Error::HalfLife(half_life)),
            _ => Ok(()),
        }
    }
}
