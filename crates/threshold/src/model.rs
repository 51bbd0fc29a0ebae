use serde::{Deserialize, Serialize};

use crate::AdaptiveThreshold;

/// What a threshold's model file holds: the rule, and the names of the columns that it was fitted to, so that it is
/// applied to the same ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThresholdModel {
    /// The name of the label column.
    pub label: String,
    /// The name of the score column.
    pub score: String,
    /// The name of the confidence column.
    pub confidence: String,
    /// The fitted rule.
    pub rule: AdaptiveThreshold,
}

impl ThresholdModel {
    /// The kind under which it is stored.
    pub const KIND: &str = "threshold";
}
