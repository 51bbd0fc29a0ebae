//! Writes the XML of `opencv_traincascade`. Reals get nine digits, which read back as the same `f32`.

use std::fmt::{self, Write};

use skewboost_weak::{Child, Test, Tree};

use super::features::XmlFeature;
use super::lowest_passing;
use crate::cascade::{Classifiers, Trees, constant};
use crate::{Cascade, Size};

impl Cascade {
    /// The cascade as a file that OpenCV loads.
    ///
    /// OpenCV starts every stage from zero, so a stage that carries its score on repeats the weak classifiers before
    /// it; [`Self::from_xml`] undoes that. The file has no place for the [`Defaults`](crate::Defaults).
    pub fn to_xml(&self) -> String {
        let mut xml = String::new();
        let written = match self.classifiers() {
            Classifiers::Haar(model) => write_cascade(&mut xml, self.window(), model),
            Classifiers::Lbp(model) => write_cascade(&mut xml, self.window(), model),
        };
        written.expect("a string takes any text");
        xml
    }
}

fn write_cascade<F: XmlFeature>(out: &mut String, window: Size, model: &Trees<F>) -> fmt::Result {
    let (mut stages, mut features) = (String::new(), Vec::new());
    let (mut trees, mut count, mut longest) = (String::new(), 0, 0);
    let nothing = constant(0.0);
    for (terms, exit) in model.stages().filter_map(|(terms, exit)| Some((terms, exit?))) {
        // OpenCV refuses an empty stage.
        let filler = (count + terms.len() == 0).then_some(&nothing);
        for tree in terms.iter().map(|term| &term.classifier).chain(filler) {
            write_tree(&mut trees, tree, &mut features)?;
            count += 1;
        }
        longest = longest.max(count);
        writeln!(stages, "    <_>\n      <maxWeakCount>{count}</maxWeakCount>")?;
        writeln!(stages, "      <stageThreshold>{:.8e}</stageThreshold>", stage_threshold(exit.threshold))?;
        writeln!(stages, "      <weakClassifiers>\n{trees}      </weakClassifiers></_>")?;
        if exit.restart {
            (trees, count) = (String::new(), 0);
        }
    }
    writeln!(out, "<?xml version=\"1.0\"?>\n<opencv_storage>\n<cascade type_id=\"opencv-cascade-classifier\">")?;
    writeln!(out, "  <stageType>BOOST</stageType>\n  <featureType>{}</featureType>", F::NAME)?;
    writeln!(out, "  <height>{}</height>\n  <width>{}</width>", window.height, window.width)?;
    writeln!(out, "  <stageParams><maxWeakCount>{longest}</maxWeakCount></stageParams>")?;
    writeln!(out, "  <featureParams><maxCatCount>{}</maxCatCount></featureParams>", if F::CODED { 256 } else { 0 })?;
    writeln!(out, "  <stageNum>{}</stageNum>\n  <stages>\n{stages}  </stages>\n  <features>", model.exits().len())?;
    for feature in features {
        write!(out, "    <_>")?;
        feature.write(out)?;
        writeln!(out, "</_>")?;
    }
    writeln!(out, "  </features>\n</cascade>\n</opencv_storage>")
}

fn write_tree<F: XmlFeature>(out: &mut String, tree: &Tree<F>, features: &mut Vec<F>) -> fmt::Result {
    // Leaves are numbered as they come, because OpenCV takes a stump's first leaf as its left one.
    let mut votes = Vec::new();
    write!(out, "        <_><internalNodes>")?;
    for node in tree.nodes() {
        for child in node.children {
            match child {
                Child::Node(next) => write!(out, " {next}")?,
                Child::Leaf(leaf) => {
                    write!(out, " {}", -(votes.len() as i64))?;
                    votes.push(tree.votes()[leaf as usize]);
                }
            }
        }
        write!(out, " {}", features.len())?;
        features.push(node.feature);
        match node.test {
            Test::Below { threshold, .. } => write!(out, " {threshold:.8e}")?,
            Test::In(set) => set.0.iter().try_for_each(|bits| write!(out, " {}", bits.cast_signed()))?,
        }
    }
    write!(out, "</internalNodes><leafValues>")?;
    votes.iter().try_for_each(|vote| write!(out, " {vote:.8e}"))?;
    writeln!(out, "</leafValues></_>")
}

/// The highest `stageThreshold` that still lets a sum of `lowest` pass.
fn stage_threshold(lowest: f64) -> f32 {
    let guess = (lowest as f32 - lowest_passing(0.0)).clamp(f32::MIN / 2.0, f32::MAX / 2.0);
    let nearby = [guess.next_up(), guess, guess.next_down(), guess.next_down().next_down()];
    nearby.into_iter().find(|&threshold| f64::from(lowest_passing(threshold)) <= lowest).unwrap_or(guess - 1e-9)
}
