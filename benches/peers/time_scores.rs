//! Times one job on scores through the library, for `compare_scores.py`. Prints one JSON object.
//!
//! Usage: `time_scores roc|fit|decide SCORES`

mod timing;

use anyhow::{Context, Result, bail};
use serde_json::json;
use skewboost::io::{ScoreOptions, read_scores};
use skewboost::metrics::Roc;
use skewboost::threshold::{AdaptiveThreshold, Criterion, Trials};

/// The shortest of five runs, in seconds.
fn best_of_five<T>(job: impl Fn() -> Result<T>) -> Result<f64> {
    let (seconds, result) = timing::best_time(f64::INFINITY, 5, job);
    result.map(|_| seconds)
}

fn main() -> Result<()> {
    let [_, job, path] = &std::env::args().collect::<Vec<_>>()[..] else { bail!("give a job and a score file") };
    let list = read_scores(path, &ScoreOptions::default())?;
    let confidences = || list.confidences.as_deref().context("the file has no confidences");
    let fit = || {
        let trials = Trials::new(&list.scores, confidences()?, &list.labels, None)?;
        Ok(AdaptiveThreshold::for_criterion(Criterion::default()).fit(&trials)?)
    };
    let seconds = match job.as_str() {
        "roc" => best_of_five(|| Ok(Roc::new(&list.scores, &list.labels, None).map(|roc| (roc.auc(), roc.eer()))?))?,
        "fit" => best_of_five(fit)?,
        "decide" => {
            let (rule, rows) = (fit()?, list.scores.iter().zip(confidences()?));
            best_of_five(|| Ok(rows.clone().filter(|&(&score, &confidence)| rule.accepts(score, confidence)).count()))?
        }
        _ => bail!("the jobs are roc, fit and decide"),
    };
    println!("{}", json!({ "seconds": seconds }));
    Ok(())
}
