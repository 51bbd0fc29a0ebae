//! Training on a table, from start to finish.

use std::ops::ControlFlow;

use rayon::prelude::*;
use skewboost_data::{Dataset, Table, Targets};
use skewboost_metrics::{Criterion, ErrorRates};
use skewboost_weak::{Classifier, WeakLearner};

use crate::batch::Layout;
use crate::out_of_fold::Plan;
use crate::seen::Seen;
use crate::stopping::{Watch, rates_and_cost};
use crate::{
    Balancing, Bias, Error, MAX_ROUNDS, Method, Model, RoundLog, Settings, StopReason, TableClassifier, Trained,
    Trainer,
};

/// How many folds a [`Booster`] fits its bias on, unless it is told otherwise.
pub const DEFAULT_FOLDS: usize = 5;

/// The folds of a table with more cells are trained one after another, to save memory; each then uses all threads.
const MOST_CELLS_SIDE_BY_SIDE: usize = 4 << 20;

/// What a [callback](Booster::on_round) is told after each round.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The round.
    pub round: RoundLog,
    /// The fold whose model it belongs to, or `None` for the model that is returned, which is trained first.
    pub fold: Option<usize>,
    /// How many models are trained in all.
    pub models: usize,
}

type Callback<'a> = dyn Fn(&Progress) -> ControlFlow<()> + Sync + 'a;

/// Trains a boosted classifier on a table.
///
/// `.method(Method::Discrete).folds(0)` is the exact trainer of the literature. With [`Criterion::risk`] it then
/// minimises `λ·Σ₊ w·exp(-F) + Σ₋ w·exp(F)` for the dataset's own weights `w`.
#[derive(Clone)]
#[must_use]
pub struct Booster<'a, L> {
    learner: L,
    pub(crate) settings: Settings,
    folds: usize,
    may_hold_out: bool,
    goal: Option<ErrorRates>,
    validation: Option<(Dataset<'a>, usize)>,
    callback: Option<&'a Callback<'a>>,
}

impl<'a, L: WeakLearner<Classifier: Classifier>> Booster<'a, L> {
    /// A booster of this weak learner, with the default [`Settings`] and five folds.
    pub fn new(learner: L) -> Self {
        Self {
            learner,
            settings: Settings::default(),
            folds: DEFAULT_FOLDS,
            may_hold_out: true,
            goal: None,
            validation: None,
            callback: None,
        }
    }

    /// The weak learner.
    pub fn learner(&self) -> &L {
        &self.learner
    }

    /// Replaces all of the loop's settings.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// The most weak classifiers to add.
    pub fn rounds(mut self, rounds: usize) -> Self {
        self.settings.rounds = rounds;
        self
    }

    /// What to minimise, with λ.
    pub fn criterion(mut self, criterion: Criterion) -> Self {
        self.settings.criterion = criterion;
        self
    }

    /// How λ is shared out among the rounds.
    pub fn balancing(mut self, balancing: Balancing) -> Self {
        self.settings.balancing = balancing;
        self
    }

    /// How each weak classifier is fitted and weighed.
    pub fn method(mut self, method: Method) -> Self {
        self.settings.method = Some(method);
        self
    }

    /// The share of each round's step that is taken.
    pub fn shrinkage(mut self, shrinkage: f64) -> Self {
        self.settings.shrinkage = Some(shrinkage);
        self
    }

    /// The seed of every random choice.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// The folds on which the bias is fitted; 0 keeps the trained zero. From 20,000 rows of the rarer class on, one
    /// hold-out of a tenth takes their place.
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Keeps the folds however large the classes are. A small target rate needs every row's held-out score.
    pub fn always_fold(self) -> Self {
        Self { may_hold_out: false, ..self }
    }

    /// Stops once FRR and FAR are both at most these, on the validation set or else on the training set.
    pub fn goal(self, goal: ErrorRates) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Keeps the rounds up to the lowest cost on `data`, and stops after `patience` rounds without a lower one.
    pub fn validation(self, data: &'a Dataset, patience: usize) -> Self {
        Self { validation: Some((data.view(), patience)), ..self }
    }

    /// Calls `callback` after each round of each model. Breaking ends the training of the model that is returned; the
    /// folds' models then get as many rounds. The calls come from the threads of the `rayon` pool.
    pub fn on_round(self, callback: &'a (impl Fn(&Progress) -> ControlFlow<()> + Sync)) -> Self {
        Self { callback: Some(callback), ..self }
    }

    /// Trains on a plain, weighted or scoring dataset.
    pub fn train(&self, data: &Dataset) -> Result<Trained<L::Classifier>, Error> {
        self.train_after(TableClassifier::empty(data.features().ncols()), data)
    }

    /// Adds rounds to a preceding classifier. A scoring dataset is taken to hold that classifier's scores already.
    ///
    /// If the preceding classifier was trained on these rows, no fold is new to it. The folds' models then start from
    /// nothing, and get its rounds on top of their own.
    pub fn train_after(
        &self,
        preceding: TableClassifier<L::Classifier>,
        data: &Dataset,
    ) -> Result<Trained<L::Classifier>, Error> {
        self.settings.check()?;
        // From outside the pool, each of the many short parallel steps would wait for a hand-over between threads.
        rayon::scope(|_| self.train_in_pool(preceding, data))
    }

    fn train_in_pool(
        &self,
        preceding: TableClassifier<L::Classifier>,
        data: &Dataset,
    ) -> Result<Trained<L::Classifier>, Error> {
        let (table, targets) = (data.features(), &scored_by(&preceding, data)?);
        let restart = self.folds > 0 && data.targets().scores().is_none() && preceding.seen.recurs_in(data);
        let plan = Plan::new(targets, self.folds, self.may_hold_out && !restart, self.settings.seed)?;
        let shown = if let Plan::HoldOut(rows) = &plan { targets.without(rows)? } else { targets.clone() };

        let watches_training_set = self.goal.is_some() && self.validation.is_none();
        let mut trainer = Trainer::with_leaves(watches_training_set, &self.learner, table, &shown, &self.settings)?;
        let (stop, cut_short) = self.run(&mut trainer, self.watch(&preceding, table, &shown)?, &plan)?;
        let rounds = cut_short.unwrap_or(trainer.log().len());
        let (settings, log) = (trainer.settings(), trainer.log()[..rounds].to_vec());
        let model = trainer.finish_after(rounds)?;
        let scores = scores_on_top(&model, table, targets);

        let held_out = match &plan {
            Plan::Nothing(_) => Vec::new(),
            Plan::HoldOut(rows) => rows.iter().map(|&row| (row, scores[row])).collect(),
            Plan::Folds(folds) => {
                let (start, extra) =
                    if restart { (data.targets(), preceding.model().terms().len()) } else { (targets, 0) };
                let settings = Settings { rounds: (settings.rounds + extra).min(MAX_ROUNDS), ..settings };
                self.score_folds(
                    folds,
                    table,
                    start,
                    &settings,
                    cut_short.map_or(settings.rounds, |kept| kept + extra),
                )?
            }
        };
        let bias = match plan {
            Plan::Nothing(reason) => reason,
            _ if stop == StopReason::GoalMet => Bias::Goal,
            _ => Bias::Fitted,
        };
        let mut classifier = TableClassifier::new(preceding.into_model().then(model), table.ncols())?;
        classifier.seen = Seen::of(data);
        let (rates, cost) = rates_and_cost(settings.criterion, 0.0, &scores, targets)?;
        let trained = Trained { classifier, settings, log, stop, bias, scores, rates, cost, held_out: None };
        if held_out.is_empty() { Ok(trained) } else { trained.fit_bias(held_out, targets) }
    }

    /// Steps to the end. Returns why it came and, if the watch or the callback chose them, the rounds to keep.
    fn run(
        &self,
        trainer: &mut Trainer<L::Classifier>,
        mut watch: Option<Watch>,
        plan: &Plan,
    ) -> Result<(StopReason, Option<usize>), Error> {
        let mut early_stop = None;
        while early_stop.is_none()
            && let Some(round) = trainer.step()?
        {
            let watched = watch.as_mut().map_or(Ok(None), |watch| watch.observe(trainer, &round))?;
            let asked = self.report(Progress { round, fold: None, models: plan.models() }).is_break();
            early_stop = watched.or(asked.then_some(StopReason::Callback));
        }
        let kept = watch.as_ref().map(Watch::best_round).or(early_stop.map(|_| trainer.log().len()));
        Ok((early_stop.or(trainer.stop_reason()).unwrap_or(StopReason::Completed), kept))
    }

    /// Each fold's rows, with their scores from a model of at most `rounds` rounds that was trained on the others.
    fn score_folds(
        &self,
        folds: &[Vec<usize>],
        table: &Table,
        targets: &Targets,
        settings: &Settings,
        rounds: usize,
    ) -> Result<Vec<(usize, f64)>, Error> {
        let score_fold = |(fold, rows): (usize, &Vec<usize>)| {
            let mut trainer = Trainer::with_leaves(false, &self.learner, table, &targets.without(rows)?, settings)?;
            while trainer.log().len() < rounds
                && let Some(round) = trainer.step()?
            {
                let _ = self.report(Progress { round, fold: Some(fold), models: folds.len() + 1 });
            }
            let scores = scores_on_top(&trainer.finish()?, table, targets);
            Ok(rows.iter().map(|&row| (row, scores[row])).collect())
        };
        let together = if table.len() > MOST_CELLS_SIDE_BY_SIDE { folds.len() } else { 1 };
        let scored = folds.par_iter().enumerate().with_min_len(together).map(score_fold);
        Ok(scored.collect::<Result<Vec<Vec<_>>, Error>>()?.concat())
    }

    fn watch<'d>(
        &'d self,
        preceding: &TableClassifier<L::Classifier>,
        table: &'d Table,
        targets: &Targets,
    ) -> Result<Option<Watch<'d>>, Error> {
        if let Some(ErrorRates { frr, far }) = self.goal
            && ![frr, far].iter().all(|rate| (0.0..=1.0).contains(rate))
        {
            return Err(Error::Goal { frr, far });
        }
        let (table, targets, patience) = match (&self.validation, self.goal) {
            (Some((data, patience)), _) => (data.features(), scored_by(preceding, data)?, Some(*patience)),
            (None, Some(_)) => (table, targets.clone(), None),
            (None, None) => return Ok(None),
        };
        Ok(Some(Watch::new(Dataset::from_parts(table.view(), targets)?, patience, self.goal, self.settings.criterion)))
    }

    fn report(&self, progress: Progress) -> ControlFlow<()> {
        self.callback.map_or(ControlFlow::Continue(()), |callback| callback(&progress))
    }
}

/// The dataset's targets with the preceding classifier's scores, unless they have scores already.
fn scored_by<C: Classifier>(preceding: &TableClassifier<C>, data: &Dataset) -> Result<Targets, Error> {
    preceding.check_width(data.features().ncols())?;
    let adds_nothing = preceding.model().terms().is_empty() && preceding.model().bias() == 0.0;
    if adds_nothing || data.targets().scores().is_some() {
        return Ok(data.targets().clone());
    }
    Ok(data.targets().clone().with_scores(preceding.scores(data.features())?)?)
}

/// The model's scores, added to any that the targets have.
fn scores_on_top<C: Classifier>(model: &Model<C>, table: &Table, targets: &Targets) -> Vec<f64> {
    let mut scores = Layout::default().scores(model, table);
    scores.iter_mut().zip(targets.scores().unwrap_or_default()).for_each(|(score, before)| *score += before);
    scores
}
