//! Reads OpenCV's XML, in the format of `opencv_traincascade` and in the older one of `opencv_haartraining`.

use std::cell::LazyCell;
use std::path::Path;

use skewboost_boost::{Exit, Model, Term};
use skewboost_weak::{ByteSet, Child, Node, Test, Tree};

use super::element::{Document, Element};
use super::features::XmlFeature;
use super::{Quirks, lowest_passing};
use crate::cascade::{Classifiers, Trees, check_window};
use crate::features::{Haar, Lbp};
use crate::{Cascade, Error, Size, text};

impl Cascade {
    /// Reads one of OpenCV's cascade files. It then gives the boxes that OpenCV gives.
    pub fn read_xml(path: impl AsRef<Path>) -> Result<Self, Error> {
        Error::in_file(path.as_ref(), || Self::from_xml(&text::read(path.as_ref())?))
    }

    /// Like [`Self::read_xml`], for a file's text.
    pub fn from_xml(xml: &str) -> Result<Self, Error> {
        let document = Document::parse(xml)?;
        let storage = document.root().child("opencv_storage")?;
        let cascade = storage.children().next().ok_or_else(|| storage.error("the file holds no cascade"))?;
        let old = cascade.find("stageType").is_none() && cascade.find("size").is_some();
        let window = if old {
            let size = cascade.child("size")?;
            let [width, height] = size.fields()?;
            Size::new(size.integer(width)?, size.integer(height)?)
        } else {
            Size::new(cascade.integer_in("width")?, cascade.integer_in("height")?)
        };
        check_window(window).map_err(|error| cascade.error(error))?;
        let classifiers = if old {
            Classifiers::Haar(stages(cascade, "trees", "stage_threshold", |tree| old_tree(tree, window))?)
        } else {
            new_format(cascade, window)?
        };
        Self::new(window, classifiers, Quirks::OpenCv)
    }
}

fn new_format(cascade: Element, window: Size) -> Result<Classifiers, Error> {
    let unsupported = |element: Element, name: &str| element.error(format!("{} is not supported", text::excerpt(name)));
    let (stage_type, family) = (cascade.child("stageType")?, cascade.child("featureType")?);
    match (stage_type.fields()?, family.fields()?) {
        (["BOOST"], [Haar::NAME]) => new_stages(cascade, window).map(Classifiers::Haar),
        (["BOOST"], [Lbp::NAME]) => new_stages(cascade, window).map(Classifiers::Lbp),
        (["BOOST"], [name]) => Err(unsupported(family, name)),
        ([name], _) => Err(unsupported(stage_type, name)),
    }
}

fn new_stages<F: XmlFeature>(cascade: Element, window: Size) -> Result<Trees<F>, Error> {
    let features = cascade.child("features")?.children().map(|feature| F::read(feature, window));
    let features = features.collect::<Result<Vec<F>, Error>>()?;
    // In a file of stumps alone, OpenCV takes the first leaf as the left one, whatever the node says.
    let trees = cascade.child("stages")?.children().filter_map(|stage| stage.find("weakClassifiers"));
    let mut leaves = trees.flat_map(Element::children).filter_map(|tree| tree.find("leafValues"));
    let only_stumps = LazyCell::new(move || leaves.all(|leaves| leaves.words().count() == 2));
    stages(cascade, "weakClassifiers", "stageThreshold", |tree| {
        let tree = new_tree(tree, &features)?;
        Ok(match (tree.nodes(), tree.votes()) {
            ([node], &[first, second]) if node.children[0] != Child::Leaf(0) && *only_stumps => {
                Tree::stump(node.feature, node.test, [first, second])
            }
            _ => tree,
        })
    })
}

/// Chains the stages. One that starts with all the trees of the stage before carries on from that stage's sum, which
/// gives the same sum to the last bit.
fn stages<F: XmlFeature>(
    cascade: Element,
    trees: &str,
    threshold: &str,
    read_tree: impl Fn(Element) -> Result<Tree<F>, Error>,
) -> Result<Trees<F>, Error> {
    let list = cascade.child("stages")?;
    let (mut terms, mut exits, mut sum_starts) = (Vec::new(), Vec::<Exit>::new(), 0);
    for stage in list.children() {
        let term = |tree| read_tree(tree).map(|classifier| Term { classifier, coefficient: 1.0 });
        let mut own = stage.child(trees)?.children().map(term).collect::<Result<Vec<_>, Error>>()?;
        if own.is_empty() {
            return Err(stage.error("this stage has no weak classifiers"));
        }
        match exits.last_mut() {
            Some(exit) if own.starts_with(&terms[sum_starts..]) => {
                exit.restart = false;
                own.drain(..terms.len() - sum_starts);
            }
            _ => sum_starts = terms.len(),
        }
        terms.append(&mut own);
        exits.push(Exit {
            after: terms.len(),
            threshold: lowest_passing(stage.real_in(threshold)?).into(),
            restart: true,
        });
    }
    let last = exits.last().ok_or_else(|| list.error("the cascade has no stages"))?.threshold;
    Ok(Model::new(terms, exits, -last)?)
}

fn new_tree<F: XmlFeature>(tree: Element, features: &[F]) -> Result<Tree<F>, Error> {
    let (list, leaves) = (tree.child("internalNodes")?, tree.child("leafValues")?);
    let (words, per_node): (Vec<&str>, _) = (list.words().collect(), if F::CODED { 11 } else { 4 });
    if words.is_empty() || words.len() % per_node != 0 {
        return Err(list.error(format!("found {} values, but each node takes {per_node}", words.len())));
    }
    let child = |word: &str| {
        list.integer(word).map(|i: i32| if i > 0 { Child::Node(i as u32) } else { Child::Leaf(i.unsigned_abs()) })
    };
    let node = |words: &[&str]| {
        let index: usize = list.integer(words[2])?;
        let missing = || list.error(format!("there is no feature {index}: the file has {}", features.len()));
        let test = if F::CODED {
            let mut set = ByteSet::default();
            for (bits, word) in set.0.iter_mut().zip(&words[3..]) {
                *bits = list.integer::<i32>(word)?.cast_unsigned();
            }
            Test::In(set)
        } else {
            Test::Below { threshold: list.real(words[3])?, missing_left: false }
        };
        Ok(Node {
            feature: *features.get(index).ok_or_else(missing)?,
            test,
            children: [child(words[0])?, child(words[1])?],
        })
    };
    let nodes = words.chunks(per_node).map(node);
    let votes = leaves.words().map(|word| leaves.real(word)).collect::<Result<_, _>>()?;
    Tree::new(nodes.collect::<Result<_, Error>>()?, votes).map_err(|error| list.error(error))
}

fn old_tree(tree: Element, window: Size) -> Result<Tree<Haar>, Error> {
    let (mut nodes, mut votes) = (Vec::new(), Vec::new());
    for node in tree.children() {
        let mut side = |leaf: &str, next: &str| {
            if node.find(next).is_some() {
                return node.integer_in(next).map(Child::Node);
            }
            votes.push(node.real_in(leaf)?);
            Ok(Child::Leaf(votes.len() as u32 - 1))
        };
        let children = [side("left_val", "left_node")?, side("right_val", "right_node")?];
        let test = Test::Below { threshold: node.real_in("threshold")?, missing_left: false };
        nodes.push(Node { feature: Haar::read(node.child("feature")?, window)?, test, children });
    }
    Tree::new(nodes, votes).map_err(|error| tree.error(error))
}
