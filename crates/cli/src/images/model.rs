//! Loading and describing a detector.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use skewboost::store::{self, Flaw, ModelFile};
use skewboost::vision::{Cascade, Grouping, Summary};

use crate::outputs::has_extension;
use crate::{Global, console};

/// Reads a model file, or OpenCV's XML under any name.
pub(super) fn load(path: &Path) -> Result<Cascade> {
    detector_in(path, ModelFile::read(path))
}

/// The detector at `path`, after an attempt to read that as a model file.
pub(crate) fn detector_in(path: &Path, read: store::Result<ModelFile>) -> Result<Cascade> {
    match read {
        Err(store::Error::Refused { flaw: Flaw::Foreign, .. }) if has_extension(path, "xml") => {
            Ok(Cascade::read_xml(path)?)
        }
        Err(store::Error::Refused { flaw: Flaw::Foreign, .. }) => {
            Cascade::read_xml(path).context("this is neither a skewboost model nor an OpenCV cascade in XML")
        }
        read => Ok(read?.value(Cascade::KIND)?),
    }
}

/// Prints what a detector is made of.
pub(crate) fn inspect(cascade: &Cascade, global: &Global) -> Result<()> {
    #[derive(Serialize)]
    struct Inspection {
        kind: &'static str,
        #[serde(flatten)]
        summary: Summary,
    }

    let summary = cascade.summary();
    if global.json {
        return console::print_json(&Inspection { kind: Cascade::KIND, summary });
    }
    let Summary { window, features, stages, tree_nodes, carries_score, scans_as_opencv, defaults } = summary;
    let trees = if tree_nodes > 1 { format!("trees of up to {tree_nodes} nodes") } else { "stumps".into() };
    let sums = if carries_score { "one running score" } else { "each scored from zero" };
    let sizes: Vec<String> = stages.iter().map(ToString::to_string).collect();
    let grouping = match defaults.grouping {
        Grouping::OpenCv => "opencv",
        Grouping::Overlap => "overlap",
    };
    let lines = [
        ("kind", Cascade::KIND.into()),
        ("window", window.to_string()),
        ("features", features.into()),
        ("classifiers", format!("{} {trees}", stages.iter().sum::<usize>())),
        ("stages", format!("{}, {sums}", stages.len())),
        ("stage sizes", sizes.join(" ")),
        ("scan", if scans_as_opencv { "exactly as OpenCV" } else { "every window" }.into()),
        ("grouping", format!("{grouping}, with --min-neighbors {}", defaults.min_neighbors)),
        ("default cut", defaults.min_score.map_or("none".into(), |score| format!("scores of {score:.3} and above"))),
    ];
    console::print(console::fields(lines))
}
