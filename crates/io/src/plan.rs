//! Matching the columns that a caller wants with those that a file has.

use std::collections::{HashMap, HashSet};

use crate::Features;
use crate::error::Problem;

/// What to do with the label column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelUse {
    /// It must be there, and is read as classes.
    Classes,
    /// It is kept as text, if it is there.
    Text,
}

/// The wanted columns, by name.
#[derive(Debug, Clone)]
pub(crate) struct Request<'a> {
    pub(crate) label: &'a str,
    /// A column that is read in the label's place, if it is there.
    pub(crate) rather_than_label: Option<&'a str>,
    pub(crate) label_use: LabelUse,
    /// Whether the file is known to hold one class, and so no labels.
    pub(crate) is_one_class: bool,
    /// None for a score list.
    pub(crate) features: Option<&'a Features>,
    pub(crate) weight: Option<&'a str>,
    pub(crate) numbers: Vec<&'a str>,
    /// One more column of numbers, which follows the others if it is there.
    pub(crate) optional_number: Option<&'a str>,
    pub(crate) keep: &'a [String],
}

impl<'a> Request<'a> {
    /// Every name that is asked for.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        let features = match self.features {
            Some(Features::Named(names) | Features::AllBut(names)) => &names[..],
            None => &[],
        };
        let listed = features.iter().chain(self.keep).map(String::as_str);
        listed.chain(self.numbers.iter().copied()).chain(self.optional_number).chain(self.weight).chain([self.label])
    }

    /// The name of the score column, if a score list is wanted.
    pub(crate) fn score(&self) -> Option<&'a str> {
        self.numbers.first().copied().filter(|_| self.features.is_none())
    }
}

/// Where a row's label comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum LabelSource {
    Column(usize),
    /// The label is 1 where these two columns are equal, as the claimed and real identity in bob's lists.
    Agreement(usize, usize),
}

/// The wanted columns, by position.
#[derive(Debug)]
pub(crate) struct Plan {
    /// The names of all the file's columns.
    pub(crate) names: Vec<String>,
    pub(crate) label: Option<LabelSource>,
    pub(crate) label_use: LabelUse,
    pub(crate) features: Vec<usize>,
    /// Whether the features are whatever was left over, so that one can be ignored.
    pub(crate) features_are_the_rest: bool,
    pub(crate) weight: Option<usize>,
    pub(crate) numbers: Vec<usize>,
    pub(crate) keep: Vec<usize>,
}

impl Plan {
    /// `label` is for layouts that have no label column to look up.
    pub(crate) fn new(names: Vec<String>, label: Option<LabelSource>, request: &Request) -> Result<Self, Problem> {
        let index = Index::new(&names);
        let preferred = request.rather_than_label.filter(|_| request.label_use == LabelUse::Classes);
        let label_column = preferred.map_or(Ok(None), |name| index.find(name))?.or(index.find(request.label)?);
        let label = label.or(label_column.map(LabelSource::Column));
        if label.is_none() && request.label_use == LabelUse::Classes {
            return Err(Problem::MissingLabelColumn { name: request.label.into(), columns: names });
        }
        let weight = request.weight.map(|name| index.require(name)).transpose()?;
        let mut numbers = index.require_all(&request.numbers)?;
        if let Some(name) = request.optional_number {
            numbers.extend(index.find(name)?);
        }
        let mut keep = index.require_all(request.keep)?;
        let mut kept: HashSet<usize> = label_column.into_iter().collect();
        keep.retain(|&column| kept.insert(column));

        let features = match request.features {
            None => Vec::new(),
            Some(Features::Named(wanted)) => index.require_distinct(wanted)?,
            Some(Features::AllBut(ignored)) => {
                index.rest(ignored, &numbers.iter().copied().chain(label_column).chain(weight).collect())?
            }
        };
        let features_are_the_rest = matches!(request.features, Some(Features::AllBut(_)));
        Ok(Self { names, label, label_use: request.label_use, features, features_are_the_rest, weight, numbers, keep })
    }

    pub(crate) fn names_of(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.names[column].clone()).collect()
    }

    pub(crate) fn keeps_label(&self) -> bool {
        self.label.is_some() && self.label_use == LabelUse::Text
    }

    /// The columns that are read as numbers.
    pub(crate) fn numeric(&self) -> impl Iterator<Item = usize> {
        self.features.iter().chain(&self.numbers).chain(&self.weight).copied()
    }
}

/// A name without what doesn't matter in matching it: letter case and spacing.
pub(crate) fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A file's columns by name.
struct Index<'a> {
    names: &'a [String],
    exact: HashMap<&'a str, Vec<usize>>,
    alike: HashMap<String, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(names: &'a [String]) -> Self {
        let mut index = Self { names, exact: HashMap::new(), alike: HashMap::new() };
        for (column, name) in names.iter().enumerate() {
            index.exact.entry(name).or_default().push(column);
            index.alike.entry(folded(name)).or_default().push(column);
        }
        index
    }

    /// An exact match comes first, so that `x` and `X` can be two columns.
    fn matches(&self, name: &str) -> &[usize] {
        self.exact.get(name).or_else(|| self.alike.get(&folded(name))).map_or(&[], Vec::as_slice)
    }

    fn find(&self, name: &str) -> Result<Option<usize>, Problem> {
        match self.matches(name) {
            [_, _, ..] => Err(Problem::DuplicateColumn { name: name.into() }),
            columns => Ok(columns.first().copied()),
        }
    }

    fn missing(&self, name: &str) -> Problem {
        Problem::MissingColumn { name: name.into(), columns: self.names.to_vec() }
    }

    fn require(&self, name: &str) -> Result<usize, Problem> {
        self.find(name)?.ok_or_else(|| self.missing(name))
    }

    fn require_all(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>, Problem> {
        names.iter().map(|name| self.require(name.as_ref())).collect()
    }

    /// One column may not stand in for both `x` and `X`.
    fn require_distinct(&self, names: &[String]) -> Result<Vec<usize>, Problem> {
        let columns = self.require_all(names)?;
        let mut owners = HashMap::new();
        for (name, &column) in names.iter().zip(&columns) {
            if let Some(other) = owners.insert(column, name) {
                return Err(self.missing(if *name == self.names[column] { other } else { name }));
            }
        }
        Ok(columns)
    }

    /// The named columns that are neither ignored nor in use.
    fn rest(&self, ignored: &[String], in_use: &HashSet<usize>) -> Result<Vec<usize>, Problem> {
        let mut left_out = in_use.clone();
        for name in ignored {
            match self.matches(name) {
                [] => return Err(self.missing(name)),
                columns => left_out.extend(columns),
            }
        }
        // pandas writes its index with no name, and calls it this once it has been read and written again.
        let is_index = |name: &str| name.is_empty() || name.starts_with("Unnamed: 0");
        let rest = (0..self.names.len()).filter(|column| !left_out.contains(column) && !is_index(&self.names[*column]));
        let rest: Vec<usize> = rest.map(|column| self.require(&self.names[column])).collect::<Result<_, _>>()?;
        if rest.is_empty() { Err(Problem::NoFeatures) } else { Ok(rest) }
    }
}
