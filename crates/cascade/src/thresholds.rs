//! Where to put an exit, given the scores of the samples. A score equal to the threshold passes.

/// The highest threshold that drops at most `most` of the scores, and never all of them.
pub(crate) fn dropping(scores: &[f64], most: usize) -> f64 {
    let rank = most.min(scores.len().saturating_sub(1));
    if scores.is_empty() { f64::INFINITY } else { *scores.to_vec().select_nth_unstable_by(rank, f64::total_cmp).1 }
}

/// The lowest threshold that passes at most `most` of the scores.
pub(crate) fn passing(scores: &[f64], most: usize) -> f64 {
    scores.len().checked_sub(most.saturating_add(1)).map_or(f64::NEG_INFINITY, |rank| dropping(scores, rank).next_up())
}

/// The threshold that passes as near to `wanted` of the scores as their ties allow.
pub(crate) fn passing_about(scores: &[f64], wanted: usize) -> f64 {
    let both = [dropping(scores, scores.len().saturating_sub(wanted)), passing(scores, wanted)];
    let [lower, upper] = both.map(|threshold| passed(scores, threshold).abs_diff(wanted));
    both[usize::from(upper < lower)]
}

/// How many of the scores pass.
pub(crate) fn passed(scores: &[f64], threshold: f64) -> usize {
    scores.iter().filter(|&&score| score >= threshold).count()
}

/// A threshold that passes the same scores from the middle of their gap, where rounding cannot change the outcome.
pub(crate) fn centred<'a>(scores: impl IntoIterator<Item = &'a f64>, threshold: f64) -> f64 {
    let (below, above) = scores.into_iter().fold((f64::NEG_INFINITY, f64::INFINITY), |(below, above), &score| {
        if score >= threshold { (below, above.min(score)) } else { (below.max(score), above) }
    });
    match (below.is_finite(), above.is_finite()) {
        (true, true) => below.midpoint(above).max(below.next_up()),
        (true, false) => below + 1.0,
        (false, _) => above - 1.0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn thresholds_keep_their_bounds_among_ties(levels in prop::collection::vec(-4..4, 1..40), most in 0..45usize) {
            let scores: Vec<f64> = levels.into_iter().map(f64::from).collect();
            let (lenient, strict) = (dropping(&scores, most), passing(&scores, most));
            prop_assert!(scores.len() - passed(&scores, lenient) <= most);
            prop_assert!(scores.len() - passed(&scores, lenient + 0.5) > most.min(scores.len() - 1));
            prop_assert!(passed(&scores, strict) <= most);
            prop_assert!(passed(&scores, strict - 0.5) > most.min(scores.len() - 1));
            for threshold in [lenient, strict] {
                let middle = centred(&scores, threshold);
                prop_assert_eq!(passed(&scores, middle - 0.4), passed(&scores, threshold));
                prop_assert_eq!(passed(&scores, middle + 0.4), passed(&scores, threshold));
            }
        }
    }
}
