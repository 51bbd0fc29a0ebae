//! From the values in a label column to the two classes.

use serde::{Deserialize, Serialize};

use crate::error::{Fault, Problem};
use crate::number;

/// The pairs that need no explanation, the positive value first.
const USUAL: [[&str; 2]; 4] = [["1", "0"], ["1", "-1"], ["true", "false"], ["yes", "no"]];

/// How a table spelled its two classes. A model keeps this, so that later files are read the same way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelSpelling {
    /// The label of the positive class.
    pub positive: String,
    /// The label of the negative class.
    pub negative: String,
}

impl LabelSpelling {
    /// Whether a reader knows without being told which label is positive.
    pub fn is_usual(&self) -> bool {
        USUAL.contains(&[&canonical(&self.positive), &canonical(&self.negative)])
    }

    /// True for the positive label, false for the negative, and `None` for any other.
    pub fn class_of(&self, label: &str) -> Option<bool> {
        let classes = [(&self.positive, true), (&self.negative, false)];
        let exact = classes.iter().find(|(known, _)| *known == label);
        exact
            .or_else(|| classes.iter().find(|(known, _)| canonical(known) == canonical(label)))
            .map(|&(_, class)| class)
    }

    /// Whether a label is a third value: neither of the two, nor missing.
    pub fn is_third(&self, label: &str) -> bool {
        self.class_of(label).is_none() && !number::is_missing(label.trim().as_bytes())
    }
}

/// How to tell which label is positive. Letter case and spaces around a label don't matter, and `1.0` is `1`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Positive {
    /// The labels are 0/1, -1/1, true/false or yes/no.
    #[default]
    Usual,
    /// This value is positive, and one other value is negative.
    Value(String),
    /// The labels are those of an earlier table. Either may be absent, and a third is refused.
    Known(LabelSpelling),
}

impl From<Option<String>> for Positive {
    fn from(value: Option<String>) -> Self {
        value.map_or(Self::Usual, Self::Value)
    }
}

/// The label values met so far: at most two.
#[derive(Debug)]
pub(crate) struct Labels {
    values: Vec<String>,
    positive: Option<String>,
}

impl Labels {
    pub(crate) fn new(positive: &Positive) -> Self {
        match positive {
            Positive::Usual => Self { values: Vec::new(), positive: None },
            Positive::Value(value) => Self { values: Vec::new(), positive: Some(value.clone()) },
            Positive::Known(LabelSpelling { positive, negative }) => {
                Self { values: vec![negative.clone(), positive.clone()], positive: Some(positive.clone()) }
            }
        }
    }

    /// Whether `text` is the first (0) or the second (1) value met.
    pub(crate) fn code(&mut self, text: &[u8], line: u64) -> Result<u8, Fault> {
        let text = String::from_utf8_lossy(text);
        let value = text.trim();
        match self.position(value) {
            Some(code) => Ok(code as u8),
            None if number::is_missing(value.as_bytes()) => Err(Problem::MissingLabel.at(line)),
            None if self.values.len() == 2 => {
                Err(Problem::ThirdLabel { value: value.into(), classes: self.values.clone() }.at(line))
            }
            None => {
                self.values.push(value.into());
                Ok(self.values.len() as u8 - 1)
            }
        }
    }

    /// Turns codes into classes: true for positive.
    pub(crate) fn classes(&self, codes: Vec<u8>) -> Result<Vec<bool>, Fault> {
        if codes.is_empty() {
            return Ok(Vec::new());
        }
        let positive = self.positive_code()?;
        Ok(codes.into_iter().map(|code| usize::from(code) == positive).collect())
    }

    /// Fails unless both classes are known.
    pub(crate) fn spelling(&self) -> Result<LabelSpelling, Fault> {
        if self.values.len() < 2 {
            return Err(Problem::OneClass { value: self.values.concat() }.into());
        }
        let positive = self.positive_code()?;
        Ok(LabelSpelling { positive: self.values[positive].clone(), negative: self.values[1 - positive].clone() })
    }

    /// If only a negative has been met, this is the code that the positive will get.
    fn positive_code(&self) -> Result<usize, Problem> {
        let positive = match &self.positive {
            Some(positive) => positive,
            None => USUAL
                .iter()
                .find(|pair| self.values.iter().all(|value| pair.contains(&canonical(value).as_str())))
                .map(|[positive, _]| *positive)
                .ok_or_else(|| Problem::UnknownPositive { values: self.values.clone() })?,
        };
        match self.position(positive) {
            Some(code) => Ok(code),
            None if self.values.len() < 2 => Ok(1),
            None => Err(Problem::AbsentPositive { positive: positive.into(), values: self.values.clone() }),
        }
    }

    fn position(&self, value: &str) -> Option<usize> {
        let value = canonical(value);
        self.values.iter().position(|known| canonical(known) == value)
    }
}

fn canonical(label: &str) -> String {
    let label = label.trim();
    match number::with_either(label.as_bytes()) {
        // Adding zero turns -0 into 0.
        Some(number) => (number + 0.0).to_string(),
        None => label.to_lowercase(),
    }
}
