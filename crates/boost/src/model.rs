//! The additive model: a sum of weak votes, with optional early exits.

use serde::{Deserialize, Serialize};
use skewboost_weak::Classifier;

/// One weak classifier and the weight of its vote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term<C> {
    /// The weak classifier.
    pub classifier: C,
    /// What its vote is multiplied by.
    pub coefficient: f64,
}

/// A point at which a cascade gives up on a sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    /// How many terms come before the exit.
    pub after: usize,
    /// A sample goes on if its sum so far, without the bias, is at least this.
    pub threshold: f64,
    /// Whether the terms that follow start again from zero, as OpenCV's stages do.
    pub restart: bool,
}

/// How far a sample got through a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// It passed every exit, and has this score.
    Scored(f64),
    /// It was dropped at the exit with this index.
    Exited(usize),
}

/// The score `Σ coefficient · vote + bias`, which accepts at zero and above. With exits it is a cascade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedModel<C>")]
pub struct Model<C> {
    terms: Vec<Term<C>>,
    exits: Vec<Exit>,
    bias: f64,
}

#[derive(Deserialize)]
struct UncheckedModel<C> {
    terms: Vec<Term<C>>,
    exits: Vec<Exit>,
    bias: f64,
}

impl<C> TryFrom<UncheckedModel<C>> for Model<C> {
    type Error = ModelError;

    fn try_from(model: UncheckedModel<C>) -> Result<Self, ModelError> {
        Self::new(model.terms, model.exits, model.bias)
    }
}

/// Why some parts do not form a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum ModelError {
    #[error("exit {exit} comes after {after} terms, which is out of order or beyond the model's {terms} terms")]
    ExitPlace { exit: usize, after: usize, terms: usize },
    #[error("exit {exit} has the threshold {threshold}, which is not finite")]
    ExitThreshold { exit: usize, threshold: f64 },
    #[error("term {term} has the coefficient {coefficient}, which is not finite")]
    Coefficient { term: usize, coefficient: f64 },
    #[error("the bias is {0}, which is not finite")]
    Bias(f64),
}

impl<C> Default for Model<C> {
    fn default() -> Self {
        Self { terms: Vec::new(), exits: Vec::new(), bias: 0.0 }
    }
}

impl<C> Model<C> {
    /// Checks that the numbers are finite and the exits in order.
    pub fn new(terms: Vec<Term<C>>, exits: Vec<Exit>, bias: f64) -> Result<Self, ModelError> {
        if let Some(term) = terms.iter().position(|term| !term.coefficient.is_finite()) {
            return Err(ModelError::Coefficient { term, coefficient: terms[term].coefficient });
        }
        let mut previous = 0;
        for (exit, &Exit { after, threshold, .. }) in exits.iter().enumerate() {
            if after < previous || after > terms.len() {
                return Err(ModelError::ExitPlace { exit, after, terms: terms.len() });
            }
            if !threshold.is_finite() {
                return Err(ModelError::ExitThreshold { exit, threshold });
            }
            previous = after;
        }
        if !bias.is_finite() {
            return Err(ModelError::Bias(bias));
        }
        Ok(Self { terms, exits, bias })
    }

    /// The weak classifiers, in order.
    pub fn terms(&self) -> &[Term<C>] {
        &self.terms
    }

    /// The early exits, in order.
    pub fn exits(&self) -> &[Exit] {
        &self.exits
    }

    /// What is added to the sum of the votes.
    pub fn bias(&self) -> f64 {
        self.bias
    }

    /// The same model with another bias.
    pub fn with_bias(self, bias: f64) -> Result<Self, ModelError> {
        Self::new(self.terms, self.exits, bias)
    }

    /// The same model with one more exit, after its last term.
    pub fn with_exit(mut self, threshold: f64) -> Result<Self, ModelError> {
        self.exits.push(Exit { after: self.terms.len(), threshold, restart: false });
        Self::new(self.terms, self.exits, self.bias)
    }

    /// This model followed by `next`, which carries on from its sum. The biases add up.
    pub fn then(mut self, next: Self) -> Self {
        let offset = self.terms.len();
        self.exits.extend(next.exits.into_iter().map(|exit| Exit { after: exit.after + offset, ..exit }));
        self.terms.extend(next.terms);
        self.bias += next.bias;
        self
    }

    /// The same model with its weak classifiers in another form.
    pub fn map<D>(&self, mut convert: impl FnMut(&C) -> D) -> Model<D> {
        let term = |term: &Term<C>| Term { classifier: convert(&term.classifier), coefficient: term.coefficient };
        Model { terms: self.terms.iter().map(term).collect(), exits: self.exits.clone(), bias: self.bias }
    }

    /// The terms before each exit, with that exit; then any terms after the last exit, with `None`.
    pub fn stages(&self) -> impl Iterator<Item = (&[Term<C>], Option<&Exit>)> {
        let mut start = 0;
        self.exits.iter().map(Some).chain([None]).filter_map(move |exit| {
            let end = exit.map_or(self.terms.len(), |exit| exit.after);
            let terms = &self.terms[std::mem::replace(&mut start, end)..end];
            (exit.is_some() || !terms.is_empty()).then_some((terms, exit))
        })
    }

    /// Runs a sample through the terms until an exit drops it or they end.
    pub fn evaluate<X: ?Sized>(&self, sample: &X) -> Outcome
    where
        C: Classifier<X>,
    {
        let (mut sum, mut restart) = (0.0, false);
        for (stage, (terms, exit)) in self.stages().enumerate() {
            let start = if restart { 0.0 } else { sum };
            sum = terms.iter().fold(start, |sum, term| sum + term.value(sample));
            if exit.is_some_and(|exit| sum < exit.threshold) {
                return Outcome::Exited(stage);
            }
            restart = exit.is_some_and(|exit| exit.restart);
        }
        Outcome::Scored(sum + self.bias)
    }

    /// A sample's score: minus infinity if an exit drops it.
    pub fn score<X: ?Sized>(&self, sample: &X) -> f64
    where
        C: Classifier<X>,
    {
        match self.evaluate(sample) {
            Outcome::Scored(score) => score,
            Outcome::Exited(_) => f64::NEG_INFINITY,
        }
    }
}

impl<C> Term<C> {
    /// What the term adds to a sample's score.
    #[inline]
    pub fn value<X: ?Sized>(&self, sample: &X) -> f64
    where
        C: Classifier<X>,
    {
        self.coefficient * f64::from(self.classifier.vote(sample))
    }
}
