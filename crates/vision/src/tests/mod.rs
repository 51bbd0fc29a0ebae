//! Tests on drawn images and random cascades, and against OpenCV itself.

mod evaluation;
mod grouping;
mod lists;
#[cfg(feature = "decode")]
mod opencv;
#[cfg(feature = "decode")]
mod pictures;
mod scanning;
mod xml;

use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use skewboost_boost::{Exit, Model, Term};
use skewboost_weak::{ByteSet, Child, Node, Test, Tree};

use crate::cascade::{Classifiers, Trees};
use crate::features::{Family, Haar, Lbp, WeightedRect};
use crate::opencv::Quirks;
use crate::{Cascade, Error, GreyImage, Settings, Size};

type Random = Xoshiro256PlusPlus;

/// Every vector level that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx512().and(best.as_avx2()).map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower: [Option<Level>; 0] = [];
    [Level::baseline(), best].into_iter().chain(lower.into_iter().flatten()).collect()
}

fn raw() -> Settings {
    Settings { min_neighbors: Some(0), ..Settings::default() }
}

/// An error with its causes, as the command line prints it.
fn message(error: &Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Noise whose strength changes from place to place, from none to full.
fn noise(size: Size, rng: &mut Random) -> GreyImage {
    let pixel = |at: usize| rng.random_range(0..=[255, 34, 0, 120][(at % size.width / 23 + at / size.width / 29) % 4]);
    GreyImage::new((0..size.area()).map(pixel).collect(), size).unwrap()
}

/// Any Haar feature: those that training draws, and tilted ones, and ones with odd weights.
fn any_haar(window: Size, rng: &mut Random) -> Haar {
    if rng.random() {
        return Haar::random(window, rng);
    }
    let tilted = rng.random();
    loop {
        let rects = [(); 3].map(|()| {
            let [x, y] = [window.width, window.height].map(|side| rng.random_range(0..side as u16));
            let [width, height] = [(); 2].map(|()| rng.random_range(1..=3));
            WeightedRect { x, y, width, height, weight: rng.random_range(-2.0..2.0) }
        });
        if (Haar { rects, tilted }).fits(window) {
            return Haar { rects, tilted };
        }
    }
}

fn random_tree<F: Family>(mut feature: impl FnMut(&mut Random) -> F, rng: &mut Random) -> Tree<F> {
    use Child::{Leaf, Node as Next};
    let shapes: [&[[Child; 2]]; 4] = [
        &[[Leaf(0), Leaf(1)]],
        &[[Leaf(1), Leaf(0)]],
        &[[Next(1), Leaf(0)], [Leaf(1), Leaf(2)]],
        &[[Next(2), Next(1)], [Leaf(0), Leaf(1)], [Leaf(3), Leaf(2)]],
    ];
    let shape = shapes[rng.random_range(0..shapes.len())];
    let node = |&children| {
        let below = Test::Below { threshold: rng.random_range(-0.05..0.05), missing_left: false };
        Node { test: if F::CODED { Test::In(ByteSet(rng.random())) } else { below }, feature: feature(rng), children }
    };
    let nodes = shape.iter().map(node).collect();
    Tree::new(nodes, (0..=shape.len()).map(|_| rng.random_range(-1.0..1.0)).collect()).unwrap()
}

/// Four stages, of which each passes about half of the windows.
fn random_model<F: Family>(mut feature: impl FnMut(&mut Random) -> F, rng: &mut Random) -> Trees<F> {
    let terms: Vec<_> =
        (0..14).map(|_| Term { classifier: random_tree(&mut feature, rng), coefficient: 1.0 }).collect();
    let (mut exits, mut mean, mut start) = (Vec::new(), 0.0, 0);
    for after in [2, 5, 9, 14] {
        let trees = terms[start..after].iter().map(|term| term.classifier.votes());
        mean += trees.map(|votes| f64::from(votes.iter().sum::<f32>()) / votes.len() as f64).sum::<f64>();
        let exit = Exit { after, threshold: mean - 0.1, restart: rng.random() };
        (mean, start) = (if exit.restart { 0.0 } else { mean }, after);
        exits.push(exit);
    }
    let bias = -exits[3].threshold;
    Model::new(terms, exits, bias).unwrap()
}

/// Haar for even seeds, LBP for odd ones.
fn random_cascade(seed: u64, quirks: Quirks) -> Cascade {
    let rng = &mut Random::seed_from_u64(seed);
    let window = Size::new(rng.random_range(6..20), rng.random_range(6..14));
    let classifiers = match seed % 2 {
        0 => Classifiers::Haar(random_model(|rng| any_haar(window, rng), rng)),
        _ => Classifiers::Lbp(random_model(|rng| Lbp::random(window, rng), rng)),
    };
    Cascade::new(window, classifiers, quirks).unwrap()
}
