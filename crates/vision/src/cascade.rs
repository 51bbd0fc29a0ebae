//! A trained detector as it is saved.

use serde::{Deserialize, Serialize};
use skewboost_boost::{Exit, Model, Term};
use skewboost_weak::{ByteSet, Test, Tree};

use crate::features::{Family, Haar, Lbp};
use crate::opencv::Quirks;
use crate::{Error, Grouping, Size, limits};

/// An additive model of trees over one feature family.
pub(crate) type Trees<F> = Model<Tree<F>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Classifiers {
    Haar(Trees<Haar>),
    Lbp(Trees<Lbp>),
}

/// How a cascade's windows become detections, unless the [`Settings`](crate::Settings) say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Defaults {
    /// How windows are merged.
    pub grouping: Grouping,
    /// A detection needs more windows than this.
    pub min_neighbors: usize,
    /// Detections that score below this are hidden.
    pub min_score: Option<f64>,
}

impl Default for Defaults {
    /// OpenCV's defaults.
    fn default() -> Self {
        Self { grouping: Grouping::OpenCv, min_neighbors: 3, min_score: None }
    }
}

/// A trained cascade: one of ours, or one read from OpenCV's XML. A [`Detector`](crate::Detector) runs it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedCascade")]
pub struct Cascade {
    window: Size,
    quirks: Quirks,
    defaults: Defaults,
    classifiers: Classifiers,
}

#[derive(Deserialize)]
struct UncheckedCascade {
    window: Size,
    quirks: Quirks,
    defaults: Defaults,
    classifiers: Classifiers,
}

impl TryFrom<UncheckedCascade> for Cascade {
    type Error = Error;

    fn try_from(cascade: UncheckedCascade) -> Result<Self, Error> {
        Self::new(cascade.window, cascade.classifiers, cascade.quirks)?.with_defaults(cascade.defaults)
    }
}

/// What a cascade is made of.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The smallest object that it finds.
    pub window: Size,
    /// The feature family: `haar` or `lbp`.
    pub features: &'static str,
    /// The number of weak classifiers in each stage.
    pub stages: Vec<usize>,
    /// The most nodes in one weak classifier: 1 for stumps.
    pub tree_nodes: usize,
    /// Whether any stage goes on from the score of the stage before.
    pub carries_score: bool,
    /// Whether it is scanned as OpenCV scans, to give OpenCV's boxes.
    pub scans_as_opencv: bool,
    /// How its windows become detections.
    pub defaults: Defaults,
}

impl Cascade {
    /// The kind of model file that holds a cascade.
    pub const KIND: &str = "detector";

    /// A window is accepted if it passes every exit and its score, bias included, is at least zero.
    pub(crate) fn new(window: Size, classifiers: Classifiers, quirks: Quirks) -> Result<Self, Error> {
        let classifiers = match classifiers {
            Classifiers::Haar(model) => Classifiers::Haar(closed(plain(window, &model)?)?),
            Classifiers::Lbp(model) => Classifiers::Lbp(closed(plain(window, &model)?)?),
        };
        Ok(Self { window, quirks, defaults: Defaults::default(), classifiers })
    }

    /// The size of the smallest object that the cascade finds.
    pub fn window(&self) -> Size {
        self.window
    }

    /// How its windows become detections.
    pub fn defaults(&self) -> Defaults {
        self.defaults
    }

    /// The same cascade with other defaults.
    pub fn with_defaults(self, defaults: Defaults) -> Result<Self, Error> {
        match defaults.min_score {
            Some(score) if !score.is_finite() => Err(Error::MinScore(score)),
            _ => Ok(Self { defaults, ..self }),
        }
    }

    /// What the cascade is made of.
    pub fn summary(&self) -> Summary {
        match &self.classifiers {
            Classifiers::Haar(model) => self.summarise("haar", model),
            Classifiers::Lbp(model) => self.summarise("lbp", model),
        }
    }

    fn summarise<F>(&self, features: &'static str, model: &Trees<F>) -> Summary {
        Summary {
            window: self.window,
            features,
            stages: model.stages().map(|(terms, _)| terms.len()).collect(),
            tree_nodes: model.terms().iter().map(|term| term.classifier.nodes().len()).max().unwrap_or(0),
            carries_score: model.exits().iter().rev().skip(1).any(|exit| !exit.restart),
            scans_as_opencv: self.quirks == Quirks::OpenCv,
            defaults: self.defaults,
        }
    }

    pub(crate) fn classifiers(&self) -> &Classifiers {
        &self.classifiers
    }

    pub(crate) fn quirks(&self) -> Quirks {
        self.quirks
    }
}

pub(crate) fn check_window(window: Size) -> Result<(), Error> {
    let sides_fit = [window.width, window.height].iter().all(|side| (3..=limits::WINDOW_SIDE).contains(side));
    if sides_fit && window.area() <= limits::WINDOW_PIXELS { Ok(()) } else { Err(Error::Window(window)) }
}

/// A stump that gives every window the same vote.
pub(crate) fn constant<F: Family>(vote: f32) -> Tree<F> {
    let test =
        if F::CODED { Test::In(ByteSet::default()) } else { Test::Below { threshold: 0.0, missing_left: false } };
    Tree::stump(F::default(), test, [vote; 2])
}

/// Checks a model against its window, and puts it in the form that OpenCV's files and the scanner share: every tree
/// has a node, and its votes include its coefficient.
pub(crate) fn plain<F: Family>(window: Size, model: &Trees<F>) -> Result<Trees<F>, Error> {
    check_window(window)?;
    let term = |(index, Term { classifier: tree, coefficient }): (usize, &Term<Tree<F>>)| {
        let refuse = |problem| Error::WeakClassifier { index, problem };
        for node in tree.nodes() {
            if !node.feature.fits(window) {
                return Err(refuse("has a feature that does not fit the window"));
            }
            match node.test {
                Test::In(_) if F::CODED => {}
                Test::Below { threshold, .. } if !F::CODED && threshold.is_finite() => {}
                _ => return Err(refuse("has a test that does not suit its feature")),
            }
        }
        let votes = tree.votes().iter().map(|&vote| (coefficient * f64::from(vote)) as f32).collect();
        let tree = Tree::new(tree.nodes().to_vec(), votes).map_err(|_| refuse("has a vote that is too large"))?;
        let classifier = if tree.nodes().is_empty() { constant(tree.votes()[0]) } else { tree };
        Ok(Term { classifier, coefficient: 1.0 })
    };
    let terms = model.terms().iter().enumerate().map(term).collect::<Result<_, _>>()?;
    Ok(Model::new(terms, model.exits().to_vec(), model.bias())?)
}

/// The model with a last exit that also drops the scores below zero.
fn closed<F: Family>(model: Trees<F>) -> Result<Trees<F>, Error> {
    let (after, threshold) = (model.terms().len(), -model.bias());
    match model.exits().split_last() {
        Some((last, _)) if last.after == after && last.threshold >= threshold => Ok(model),
        Some((&last, earlier)) if last.after == after => {
            let exits = [earlier, &[Exit { threshold, ..last }]].concat();
            Ok(Model::new(model.terms().to_vec(), exits, model.bias())?)
        }
        _ => Ok(model.with_exit(threshold)?),
    }
}
