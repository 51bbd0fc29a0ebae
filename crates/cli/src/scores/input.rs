//! Where labelled scores come from.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;
use skewboost::io::{self, Confidence, ScoreList, ScoreOptions};

#[derive(Args)]
#[command(next_help_heading = "Reading scores")]
pub(super) struct Columns {
    /// Lower values mean more positive, and a distance at or below the threshold is accepted
    #[arg(long)]
    pub(super) distance: bool,
    /// The label column
    #[arg(long, value_name = "COLUMN", default_value = "label")]
    pub(super) label: String,
    /// The positive class's label, unless labels are 0/1, -1/1, true/false or yes/no
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    positive: Option<String>,
    /// The score column
    #[arg(long, value_name = "COLUMN", default_value = "score")]
    pub(super) score: String,
    /// A column of trial weights
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Labelled(&'a Path),
    Apart { genuine: &'a Path, impostor: &'a Path },
}

/// A score list without its failures to acquire: the rows that lack a score, or a confidence that was asked for.
pub(super) struct Acquired {
    pub(super) list: ScoreList,
    /// The indices that those rows had.
    pub(super) failures: Vec<usize>,
}

impl<'a> Source<'a> {
    /// The labelled files, then each genuine file with its impostor file.
    pub(super) fn all(labelled: &'a [PathBuf], genuine: &'a [PathBuf], impostor: &'a [PathBuf]) -> Result<Vec<Self>> {
        ensure!(genuine.len() == impostor.len(), "each file of genuine scores needs one file of impostor scores");
        let pairs = genuine.iter().zip(impostor).map(|(genuine, impostor)| Self::Apart { genuine, impostor });
        Ok(labelled.iter().map(|path| Self::Labelled(path)).chain(pairs).collect())
    }

    pub(super) fn read(self, columns: &Columns, confidence: Confidence) -> Result<Acquired> {
        let options = ScoreOptions {
            label: columns.label.clone(),
            positive: columns.positive.clone().into(),
            score: columns.score.clone(),
            confidence,
            weight: columns.weight.clone(),
        };
        let mut list = match self {
            Self::Labelled(path) => io::read_scores(path, &options),
            Self::Apart { genuine, impostor } => io::read_genuine_and_impostor(genuine, impostor, &options),
        }?;
        let needed = [Some(&list.scores), list.confidences.as_ref()].into_iter().flatten();
        let mut failures: Vec<usize> =
            needed.flat_map(|column| column.par_iter().positions(|v| v.is_nan()).collect::<Vec<_>>()).collect();
        failures.sort_unstable();
        failures.dedup();
        if !failures.is_empty() {
            remove(&mut list.labels, &failures);
            let numbers = [Some(&mut list.scores), list.confidences.as_mut(), list.weights.as_mut()];
            numbers.into_iter().flatten().for_each(|column| remove(column, &failures));
        }
        Ok(Acquired { list, failures })
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Labelled(path) if *path == Path::new("-") => f.write_str("standard input"),
            Self::Labelled(path) => path.display().fmt(f),
            Self::Apart { genuine, impostor } => write!(f, "{} + {}", genuine.display(), impostor.display()),
        }
    }
}

impl Columns {
    /// What to do about positives that rank below the negatives.
    pub(super) fn advice_if_reversed(&self) -> &'static str {
        if self.distance {
            "if these are no distances, leave out --distance"
        } else {
            "if these are distances, add --distance; if the other label is the positive one, name it with --positive"
        }
    }
}

fn remove<T>(column: &mut Vec<T>, rising_indices: &[usize]) {
    let (mut unwanted, mut indices) = (rising_indices.iter().peekable(), 0..);
    column.retain(|_| indices.next().is_some_and(|index| unwanted.next_if_eq(&&index).is_none()));
}
