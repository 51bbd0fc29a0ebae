/// Why some values do not form a dataset. Rows are counted from zero.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("there are no rows")]
    NoRows,
    #[error("there are no feature columns")]
    NoFeatures,
    #[error("there are {0} rows, and the limit is {limit}", limit = u32::MAX)]
    TooManyRows(usize),
    #[error("there are {found} {what} for {rows} labels")]
    Length { what: &'static str, found: usize, rows: usize },
    #[error(
        "both classes are needed, but there are {positives} positive and {negatives} negative rows that carry weight"
    )]
    OneClass { positives: usize, negatives: usize },
    #[error("row {row} has the weight {weight}; weights must be finite and not negative")]
    Weight { row: usize, weight: f64 },
    #[error("the weights add up to infinity; scale them down")]
    WeightSum,
    #[error("row {row} has the score {score}; scores must be finite")]
    Score { row: usize, score: f64 },
    #[error("there is no row {row} among {rows}")]
    NoSuchRow { row: usize, rows: usize },
    #[error("a share must lie between 0 and 1, not {0}")]
    Share(f64),
    #[error("{folds} folds need at least 2 folds and as many rows of each class, but the rarer class has {rarer}")]
    Folds { folds: usize, rarer: usize },
}
