//! The loop over stages: top up the negatives, boost, drop what the exit rejects.

use std::iter::repeat;
use std::time::{Duration, Instant};

use skewboost_boost::{self as boost, Model};
use skewboost_metrics::ErrorRates;
use skewboost_weak::WeakLearner;

use crate::stage::Plan;
use crate::state::Survey;
use crate::thresholds::{centred, dropping, passed};
use crate::{Error, Negatives, Pool, Request, Settings, StageReport, State, StopReason, Trained};

/// With less than this share of the wanted negatives, a stage would learn them by heart.
const FEWEST_NEGATIVES: f64 = 0.01;

/// Apart from its rounds, a stage takes about as long as this many.
const STAGE_OVERHEAD: usize = 16;

/// Trains a cascade a stage at a time, on positives in a [`Pool`] `P`, with weak classifiers `C`.
#[derive(Debug)]
pub struct Training<P, C> {
    settings: Settings,
    positives: P,
    state: State<P, C>,
    deadline: Option<Instant>,
    end: Option<Ending>,
}

#[derive(Clone, Copy, Debug)]
struct Ending {
    stop: StopReason,
    threshold: f64,
    rates: ErrorRates,
}

impl<P: Pool, C> Training<P, C> {
    /// Checks the settings, and starts the clock of the time budget.
    pub fn new(positives: P, settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        if positives.count() == 0 {
            return Err(Error::NoPositives);
        }
        let deadline = settings.time.and_then(|time| Instant::now().checked_add(time));
        Ok(Self { settings: *settings, state: State::new(&positives), positives, deadline, end: None })
    }

    /// What to save after a stage, in order to [resume](Self::resume) from there.
    pub fn state(&self) -> &State<P, C> {
        &self.state
    }

    /// Goes on from a saved state. With the same samples and settings, it ends in the same model as an unbroken run.
    /// The saved stages count against the time budget.
    pub fn resume(&mut self, state: State<P, C>) -> Result<(), Error> {
        let seconds = state.stages.iter().map(|stage| stage.seconds).sum();
        let spent = Duration::try_from_secs_f64(seconds).map_err(|_| Error::State)?;
        if !state.fits(self.positives.count()) {
            return Err(Error::State);
        }
        self.deadline = self.deadline.map(|deadline| deadline.checked_sub(spent).unwrap_or_else(Instant::now));
        (self.state, self.end) = (state, None);
        Ok(())
    }

    /// The stages so far.
    pub fn stages(&self) -> &[StageReport] {
        &self.state.stages
    }

    /// A guess at how long the planned stages will still take, from the pace of the last one.
    pub fn time_left(&self) -> Option<Duration> {
        let last = self.stages().last()?;
        let work: usize = self.planned_sizes().map(|rounds| rounds + STAGE_OVERHEAD).sum();
        let seconds = last.seconds * work as f64 / last.rounds.saturating_add(STAGE_OVERHEAD) as f64;
        let budget = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        Duration::try_from_secs_f64(seconds).ok().into_iter().chain(budget).min()
    }

    /// Trains one more stage, or returns `None` if training has ended. The learner may differ from stage to stage.
    pub fn step(
        &mut self,
        learner: &impl WeakLearner<P::Samples, Classifier = C>,
        negatives: &impl Negatives<P, C>,
    ) -> Result<Option<StageReport>, Error> {
        if self.end.is_some() {
            return Ok(None);
        }
        let started = Instant::now();
        // After the last stage, fresh negatives are of use only for meeting a FAR.
        let needs_fresh = self.reason_to_stop().is_none() || self.settings.far.is_some();
        let survey = if needs_fresh { self.top_up(negatives)? } else { self.state.survey() };
        if self.stages().is_empty() && self.state.negatives.count() == 0 {
            return Err(Error::NoNegatives);
        }
        self.end = self.ending(&survey);
        if self.end.is_some() {
            return Ok(None);
        }
        let (positives, negatives) = (self.state.positives.len(), self.state.negatives.count());
        let rounds = self.add_stage(learner)?;
        let far = survey.far * self.state.negatives.count() as f64 / negatives as f64;
        let rates = ErrorRates { frr: self.frr_at(f64::NEG_INFINITY), far };
        let (stage, examined, seconds) = (self.stages().len() + 1, survey.examined, started.elapsed().as_secs_f64());
        self.state.stages.push(StageReport { stage, rounds, positives, negatives, examined, rates, seconds });
        Ok(self.stages().last().copied())
    }

    /// Trains any stages that are left, and returns the cascade.
    pub fn finish(
        mut self,
        learner: &impl WeakLearner<P::Samples, Classifier = C>,
        negatives: &impl Negatives<P, C>,
    ) -> Result<Trained<C>, Error> {
        loop {
            if let Some(Ending { stop, threshold, rates }) = self.end {
                let model = self.state.model.with_bias(-threshold)?;
                let survivors = self.state.positive_scores.iter().map(|score| score - threshold);
                let positive_scores = survivors.chain(repeat(f64::NEG_INFINITY)).take(self.positives.count()).collect();
                return Ok(Trained { model, rates, stages: self.state.stages, stop, positive_scores });
            }
            self.step(learner, negatives)?;
        }
    }

    /// The share of the training positives that would be rejected if the running score had to end this high.
    fn frr_at(&self, threshold: f64) -> f64 {
        1.0 - passed(&self.state.positive_scores, threshold) as f64 / self.positives.count() as f64
    }

    fn planned_sizes(&self) -> impl Iterator<Item = usize> {
        self.settings.stage_sizes(self.stages().len(), self.state.model.terms().len())
    }

    /// How many more positives may be dropped within the overall FRR.
    fn spare_positives(&self) -> usize {
        let all = self.positives.count();
        ((self.settings.frr * all as f64) as usize).saturating_sub(all - self.state.positives.len())
    }

    fn top_up(&mut self, negatives: &impl Negatives<P, C>) -> Result<Survey, Error> {
        let Some(start) = self.state.next else { return Ok(self.state.survey()) };
        // Some fresh ones are needed even when none was dropped, to measure the FAR.
        let wanted = self.settings.negatives.saturating_sub(self.state.negatives.count());
        let wanted = wanted.max(self.settings.negatives.div_ceil(20));
        let request = Request { start, wanted, patience: self.settings.patience(), deadline: self.deadline };
        let mined = negatives.mine(&self.state.model, &request)?;
        self.state.add(&mined)?;
        // A search that was cut short by the end of the supply or of the time says too little.
        if mined.scores.len() < wanted.min(100) && mined.examined < request.patience {
            return Ok(Survey { examined: mined.examined, ..self.state.survey() });
        }
        Ok(Survey {
            far: mined.passed as f64 / mined.examined.max(1) as f64,
            scores: mined.scores,
            examined: mined.examined,
        })
    }

    fn reason_to_stop(&self) -> Option<StopReason> {
        if self.planned_sizes().next().is_none() {
            Some(StopReason::Completed)
        } else if self.state.stalled {
            Some(StopReason::NoProgress)
        } else {
            let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            (late && !self.stages().is_empty()).then_some(StopReason::OutOfTime)
        }
    }

    /// Whether to end before another stage, and with which last threshold.
    fn ending(&self, survey: &Survey) -> Option<Ending> {
        let last_exit = self.state.model.exits().last()?.threshold;
        let within_frr = dropping(&self.state.positive_scores, self.spare_positives());
        let too_few = self.state.negatives.count() as f64 <= FEWEST_NEGATIVES * self.settings.negatives as f64;
        let (stop, threshold) = match self.settings.far {
            Some(far) if survey.confirms(within_frr, far) => (StopReason::GoalMet, within_frr),
            far => {
                let stop = self.reason_to_stop().or(too_few.then_some(StopReason::OutOfNegatives))?;
                (stop, far.map_or(last_exit, |far| survey.threshold_for(far)))
            }
        };
        let scores = self.state.positive_scores.iter().chain(&survey.scores);
        let threshold = if threshold > last_exit { centred(scores, threshold).max(last_exit) } else { last_exit };
        Some(Ending {
            stop,
            threshold,
            rates: ErrorRates { frr: self.frr_at(threshold), far: survey.far_at(threshold) },
        })
    }

    fn plan(&self) -> Plan {
        let (settings, stage, negatives) = (&self.settings, self.stages().len(), self.state.negatives.count());
        let share = |share: f64, count: usize| (share * count as f64) as usize;
        let (may_drop, keep) = match settings.stage_goal {
            Some(goal) => (share(goal.frr, self.state.positives.len()), 0),
            None => {
                // While more negatives may come, the hard ones are too dear to drop; after that, they taper off.
                let full = if self.state.next.is_some() { settings.negatives } else { negatives };
                (share(settings.stage_frr(stage), self.positives.count()), share(settings.stage_keep(stage), full))
            }
        };
        let rounds = self.planned_sizes().next().unwrap_or(1);
        let seed = settings.boosting.seed ^ (stage as u64).rotate_right(24);
        Plan {
            boosting: boost::Settings { rounds, seed, ..settings.boosting },
            rounds_before: self.state.model.terms().len(),
            may_drop: may_drop.min(self.spare_positives()),
            keep,
            goal: settings.stage_goal.map(|goal| share(goal.far, negatives)),
            deadline: self.deadline,
        }
    }

    /// Returns the number of weak classifiers added.
    fn add_stage(&mut self, learner: &impl WeakLearner<P::Samples, Classifier = C>) -> Result<usize, Error> {
        let mut samples = self.positives.pick(&self.state.positives);
        samples.join(&self.state.negatives)?;
        let mut scores = [&self.state.positive_scores[..], &self.state.negative_scores].concat();
        let stage = self.plan().train(learner, samples.samples(), self.state.positives.len(), &mut scores)?;
        let rounds = stage.model.terms().len();
        let closed: Model<C> = stage.model.with_exit(stage.threshold)?;
        self.state.model = std::mem::take(&mut self.state.model).then(closed);
        self.state.sift(&scores, stage.threshold);
        self.state.stalled = !stage.learned;
        Ok(rounds)
    }
}
