//! Penalised logistic regression of a table on the products of two bases.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

const MAX_STEPS: usize = 100;
const MAX_HALVINGS: i32 = 40;
const SMOOTHING_ROUNDS: usize = 10;
/// The penalty of the straight line in the score, which is there only to keep separable data finite.
const LINE_PENALTY: f64 = 0.01;
/// The last fit is pushed towards at least this slope in the standardised score, …
const WANTED_SLOPE: f64 = 0.1;
const SHORTFALL_PENALTY: f64 = 5.0;
/// … and this slope is then enforced.
const MIN_SLOPE: f64 = 0.001;

/// The weight of each class at each knot: a row per score and a column per confidence.
pub(super) struct Counts {
    pub(super) positives: DMatrix<f64>,
    pub(super) negatives: DMatrix<f64>,
}

pub(super) struct Regression<'a> {
    counts: &'a Counts,
    /// The log odds of a positive, which the surface is added to.
    prior: f64,
    /// Gives the surface at each knot.
    heights: Design,
    /// Gives its slope between each two score knots.
    slopes: Design,
    /// The steps of the standardised score between its knots.
    steps: DVector<f64>,
    coefficients: DVector<f64>,
    penalties: DVector<f64>,
    shortfall_penalty: f64,
}

impl<'a> Regression<'a> {
    pub(super) fn new(counts: &'a Counts, scores: &DMatrix<f64>, confidences: DMatrix<f64>) -> Self {
        let rises = scores.rows_range(1..) - scores.rows_range(..scores.nrows() - 1);
        let steps = rises.column(1).into_owned();
        let slopes = rises.map_with_location(|j, _, rise| rise / steps[j]);
        let size = scores.ncols() * confidences.ncols();
        Self {
            counts,
            prior: (counts.positives.sum() / counts.negatives.sum()).ln(),
            heights: Design::new(scores.clone(), confidences.clone()),
            slopes: Design::new(slopes, confidences),
            steps,
            coefficients: DVector::zeros(size),
            penalties: DVector::from_fn(size, |i, _| if i < 2 { LINE_PENALTY } else { 1.0 }),
            shortfall_penalty: 0.0,
        }
    }

    /// Tunes the penalties by MacKay's fixed-point rule, and returns the log evidence.
    pub(super) fn choose_smoothness(&mut self) -> Option<f64> {
        // Coefficients share a penalty: straight or curved in the score, by constant, linear or curved in the confidence.
        let (size, per_column) = (self.coefficients.len(), self.heights.scores.ncols());
        let group_of = |i: usize| usize::from(i % per_column >= 2) + 2 * (i / per_column).min(2);
        for _ in 0..SMOOTHING_ROUNDS {
            let variances = self.minimise()?.inverse().diagonal();
            for group in 1..6 {
                let members = (0..size).filter(|&i| group_of(i) == group);
                let freedom: f64 = members.clone().map(|i| 1.0 - self.penalties[i] * variances[i]).sum();
                let squares: f64 = members.clone().map(|i| self.coefficients[i].powi(2)).sum();
                members.for_each(|i| self.penalties[i] = (freedom / (squares + 1e-300)).clamp(1e-3, 1e6));
            }
        }
        let ln_determinant = self.minimise()?.ln_determinant();
        Some((self.penalties.map(f64::ln).sum() - ln_determinant) / 2.0 - self.objective(&self.coefficients))
    }

    /// Fits once more, so that the surface rises strictly with the score, and returns its heights.
    pub(super) fn into_rising_table(mut self) -> Option<DMatrix<f64>> {
        self.shortfall_penalty = SHORTFALL_PENALTY;
        self.minimise()?;
        let mut table = self.heights.apply(&self.coefficients);
        for mut column in table.column_iter_mut() {
            for (j, step) in self.steps.iter().enumerate() {
                column[j + 1] = column[j + 1].max(column[j] + MIN_SLOPE * step);
            }
        }
        Some(table)
    }

    /// Newton's method with step halving. Returns the factorised Hessian at the end.
    fn minimise(&mut self) -> Option<Cholesky<f64, Dyn>> {
        let mut objective = self.objective(&self.coefficients);
        for _ in 0..MAX_STEPS {
            let (gradient, hessian) = self.derivatives()?;
            let step = hessian.solve(&gradient);
            if gradient.dot(&step) < 1e-6 {
                return Some(hessian);
            }
            let candidates = (0..MAX_HALVINGS).map(|halvings| &self.coefficients - step.scale(0.5f64.powi(halvings)));
            let Some(better) = candidates.map(|at| (self.objective(&at), at)).find(|(there, _)| *there < objective)
            else {
                return Some(hessian);
            };
            (objective, self.coefficients) = better;
        }
        Some(self.derivatives()?.1)
    }

    fn objective(&self, coefficients: &DVector<f64>) -> f64 {
        let loss = |odds: f64, positives: f64, negatives: f64| {
            (positives + negatives) * (odds.max(0.0) + (-odds.abs()).exp().ln_1p()) - positives * odds
        };
        self.log_odds(coefficients).zip_zip_map(&self.counts.positives, &self.counts.negatives, loss).sum()
            + coefficients.component_mul(coefficients).dot(&self.penalties) / 2.0
            + self.shortfall_penalty * self.shortfalls(coefficients).norm_squared()
    }

    fn derivatives(&self) -> Option<(DVector<f64>, Cholesky<f64, Dyn>)> {
        let chances = self.log_odds(&self.coefficients).map(|odds| 1.0 / (1.0 + (-odds).exp()));
        let expected = chances.component_mul(&(&self.counts.positives + &self.counts.negatives));
        let mut gradient = self.heights.transposed(&(&expected - &self.counts.positives))
            + self.penalties.component_mul(&self.coefficients);
        let mut hessian = self.heights.gram(&expected.zip_map(&chances, |expected, chance| expected * (1.0 - chance)))
            + DMatrix::from_diagonal(&self.penalties);
        if self.shortfall_penalty > 0.0 {
            let (shortfalls, weight) = (self.shortfalls(&self.coefficients), 2.0 * self.shortfall_penalty);
            gradient += self.slopes.transposed(&shortfalls.scale(weight));
            hessian += self.slopes.gram(&shortfalls.map(|shortfall| if shortfall < 0.0 { weight } else { 0.0 }));
        }
        Some((gradient, hessian.cholesky()?))
    }

    fn log_odds(&self, coefficients: &DVector<f64>) -> DMatrix<f64> {
        self.heights.apply(coefficients).add_scalar(self.prior)
    }

    fn shortfalls(&self, coefficients: &DVector<f64>) -> DMatrix<f64> {
        self.slopes.apply(coefficients).map(|slope| (slope - WANTED_SLOPE).min(0.0))
    }
}

/// The design matrix X whose columns are the products of a score column and a confidence column. It is never formed.
struct Design {
    scores: DMatrix<f64>,
    confidences: DMatrix<f64>,
    /// The products of each two score columns, one in each row.
    score_pairs: DMatrix<f64>,
    /// The products of each two confidence columns, one in each column.
    confidence_pairs: DMatrix<f64>,
}

impl Design {
    fn new(scores: DMatrix<f64>, confidences: DMatrix<f64>) -> Self {
        let pairs = |basis: &DMatrix<f64>| {
            let n = basis.ncols();
            DMatrix::from_fn(basis.nrows(), n * n, |knot, pair| basis[(knot, pair % n)] * basis[(knot, pair / n)])
        };
        Self { score_pairs: pairs(&scores).transpose(), confidence_pairs: pairs(&confidences), scores, confidences }
    }

    /// X β, as a table.
    fn apply(&self, coefficients: &DVector<f64>) -> DMatrix<f64> {
        let grid = DMatrix::from_column_slice(self.scores.ncols(), self.confidences.ncols(), coefficients.as_slice());
        &self.scores * grid * self.confidences.transpose()
    }

    /// Xᵀ r, for a table r.
    fn transposed(&self, table: &DMatrix<f64>) -> DVector<f64> {
        DVector::from_column_slice((self.scores.transpose() * table * &self.confidences).as_slice())
    }

    /// Xᵀ W X, for a table of weights.
    fn gram(&self, weights: &DMatrix<f64>) -> DMatrix<f64> {
        let (p, q) = (self.scores.ncols(), self.confidences.ncols());
        let by_pairs = &self.score_pairs * weights * &self.confidence_pairs;
        let split: Vec<_> = (0..p * q).map(|i| (i % p, i / p)).collect();
        DMatrix::from_fn(p * q, p * q, |a, b| by_pairs[(split[a].0 + p * split[b].0, split[a].1 + q * split[b].1)])
    }
}
