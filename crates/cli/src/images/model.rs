//! Loading, describing and exporting a detector.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use skewboost::store::{self, Flaw, Output};
use skewboost::vision::{Cascade, Grouping, Summary};

use crate::outputs::{has_extension, write_whole};
use crate::{Global, console};

/// Reads a model file, or OpenCV's XML under any name.
pub(super) fn load(path: &Path) -> Result<Cascade> {
    if has_extension(path, "xml") {
        return Ok(Cascade::read_xml(path)?);
    }
    match store::load(path, Cascade::KIND) {
        Err(store::Error::Refused { flaw: Flaw::Foreign, .. }) => {
            Cascade::read_xml(path).context("this is neither a skewboost model nor an OpenCV cascade in XML")
        }
        loaded => Ok(loaded?),
    }
}

/// Prints what a detector is made of.
pub(crate) fn inspect(path: &Path, global: &Global) -> Result<()> {
    #[derive(Serialize)]
    struct Inspection {
        kind: &'static str,
        #[serde(flatten)]
        summary: Summary,
    }

    let summary = load(path)?.summary();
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

/// Writes a detector as OpenCV's XML or as JSON. Every command reads both.
pub(crate) fn export(path: &Path, output: &Path) -> Result<()> {
    if has_extension(output, "json") {
        Ok(store::save_json(output, Cascade::KIND, &load(path)?)?)
    } else if has_extension(output, "xml") {
        write_whole(Output::create(output)?, load(path)?.to_xml().as_bytes())
    } else {
        bail!("a detector exports as OpenCV's XML or as JSON; end the output's name in .xml or .json")
    }
}
