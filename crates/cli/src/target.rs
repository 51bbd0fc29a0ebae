//! The options that choose an operating point.

use clap::{Args, ValueEnum};
use skewboost::metrics::Criterion;
use skewboost::threshold::Target;

use crate::console;

#[derive(Args)]
pub(crate) struct TargetOptions {
    /// How many times a false rejection outweighs a false acceptance [default: 1]
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    lambda: Option<f64>,
    /// What λ weighs [default: rates]
    #[arg(long, value_enum)]
    criterion: Option<Weighing>,
    /// Aim at this false acceptance rate or lower, such as 0.001 or 0.1%
    #[arg(long, value_name = "A", value_parser = fraction, group = "rate")]
    far: Option<f64>,
    /// Aim at this false rejection rate or lower
    #[arg(long, value_name = "B", value_parser = fraction, group = "rate")]
    frr: Option<f64>,
    /// Aim at equal FAR and FRR
    #[arg(long, group = "rate")]
    equal_error: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Weighing {
    /// The two error rates: both classes count equally
    Rates,
    /// The two error counts: every sample counts equally
    Risk,
}

impl Weighing {
    pub(crate) fn with_lambda(self, lambda: f64) -> Criterion {
        match self {
            Self::Rates => Criterion::rates(lambda),
            Self::Risk => Criterion::risk(lambda),
        }
    }
}

impl TargetOptions {
    pub(crate) fn criterion(&self) -> Criterion {
        self.criterion.unwrap_or(Weighing::Rates).with_lambda(self.lambda.unwrap_or(1.0))
    }

    /// Takes what was not given from an earlier model's criterion and target. A rate needs `may_aim`.
    pub(crate) fn inherit(&mut self, trained: Criterion, target: Target, may_aim: bool) {
        let criterion = if let Target::Cost(criterion) = target { criterion } else { trained };
        self.criterion.get_or_insert(if matches!(criterion, Criterion::Risk { .. }) {
            Weighing::Risk
        } else {
            Weighing::Rates
        });
        if self.lambda.is_none() && matches!(self.target(), Target::Cost(_)) {
            match target {
                Target::Cost(_) => {}
                _ if !may_aim => console::note(format_args!(
                    "the previous model's target, {target}, is not carried over with --online or --folds 0"
                )),
                Target::Far(far) => self.far = Some(far),
                Target::Frr(frr) => self.frr = Some(frr),
                Target::EqualError => self.equal_error = true,
            }
        }
        self.lambda.get_or_insert(criterion.lambda());
    }

    /// The rate that was asked for, or else the lowest cost.
    pub(crate) fn target(&self) -> Target {
        let rate = self.far.map(Target::Far).or(self.frr.map(Target::Frr));
        rate.unwrap_or(if self.equal_error { Target::EqualError } else { Target::Cost(self.criterion()) })
    }
}

/// Reads `0.01` or `1%`.
pub(crate) fn fraction(text: &str) -> Result<f64, &'static str> {
    match text.replace('%', "e-2").parse() {
        Ok(value) if (0.0..1.0).contains(&value) => Ok(value),
        _ => Err("give a fraction below 1, such as 0.01, or a percentage, such as 1%"),
    }
}
