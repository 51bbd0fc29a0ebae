//! The vector kernels against plain loops over pixels.

use skewboost_boost::Outcome;
use skewboost_weak::Feature;

use super::*;
use crate::resize::{Resizer, Scaled};
use crate::scan::{Hit, Scan, Scanner, Scratch, Step};
use crate::train::patches::Patches;
use crate::{Defaults, Detector, Grey, Grouping};

struct Window<'a> {
    image: Grey<'a>,
    x: usize,
    y: usize,
    size: Size,
}

impl Window<'_> {
    /// The sum of a power of the pixels for which `inside(x, y)` holds.
    fn sum(&self, power: u32, inside: impl Fn(i32, i32) -> bool) -> i64 {
        let places = (0..self.size.height).flat_map(|y| (0..self.size.width).map(move |x| (x, y)));
        let places = places.filter(|&(x, y)| inside(x as i32, y as i32));
        places.map(|(x, y)| i64::from(self.image.row(self.y + y)[self.x + x]).pow(power)).sum()
    }

    fn upright(&self, power: u32, [x, y, width, height]: [u16; 4]) -> i64 {
        self.sum(power, |i, j| (x..x + width).contains(&(i as u16)) && (y..y + height).contains(&(j as u16)))
    }

    fn tilted(&self, rect: [u16; 4]) -> i64 {
        let [x, y, a, b] = rect.map(i32::from);
        let above = |x: i32, y: i32| self.sum(1, |i, j| j < y && (i - x + 1).abs() < y - j);
        above(x, y) - above(x - b, y + b) - above(x + a, y + a) + above(x + a - b, y + a + b)
    }

    /// The norm, and the number of pixels that it is taken on.
    fn norm(&self) -> (f32, f64) {
        let inner = [1, 1, self.size.width as u16 - 2, self.size.height as u16 - 2];
        let area = i64::from(inner[2] * inner[3]);
        let spread = area * self.upright(2, inner) - self.upright(1, inner).pow(2);
        ((1.0 / (spread as f64).sqrt()) as f32, area as f64)
    }
}

impl Feature<Window<'_>> for Haar {
    fn value(&self, window: &Window) -> f32 {
        let [a, b, c] = self.rects.map(|WeightedRect { x, y, width, height, weight }| {
            let rect = [x, y, width, height];
            weight * if self.tilted { window.tilted(rect) } else { window.upright(1, rect) } as f32
        });
        (a + b + c) * window.norm().0
    }
}

impl Feature<Window<'_>> for Lbp {
    fn value(&self, window: &Window) -> f32 {
        let Self { x, y, width, height } = *self;
        let cell = |(column, row): (u16, u16)| window.upright(1, [x + column * width, y + row * height, width, height]);
        let clockwise = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)];
        clockwise.into_iter().fold(0u8, |code, place| code << 1 | u8::from(cell(place) >= cell((1, 1)))).into()
    }
}

fn plain_scan<F>(image: Grey, size: Size, model: &Trees<F>, step: usize, quirks: Quirks) -> Vec<Hit>
where
    F: Family + for<'a> Feature<Window<'a>>,
{
    let mut hits = Vec::new();
    for y in (0..=image.size().height - size.height).step_by(step) {
        let mut columns = (0..=image.size().width - size.width).step_by(step);
        while let Some(x) = columns.next() {
            let window = Window { image, x, y, size };
            let (norm, area) = if F::NORMALISED { window.norm() } else { (0.0, 0.0) };
            if norm.is_infinite() || (quirks == Quirks::OpenCv && area * f64::from(norm) >= 0.1) {
                continue;
            }
            match model.evaluate(&window) {
                Outcome::Scored(score) => hits.push(Hit { x, y, score }),
                Outcome::Exited(0) if quirks == Quirks::OpenCv => _ = columns.next(),
                Outcome::Exited(_) => {}
            }
        }
    }
    hits
}

fn scan<F: Family>(scanner: &Scanner<F>, image: Grey, step: Step, scratch: &mut Scratch) -> Vec<Hit> {
    let mut hits = Vec::new();
    scanner.scan(image.into(), step, 0..usize::MAX, scratch, &mut |hit| hits.push(hit));
    hits.sort_by_key(|hit| (hit.y, hit.x));
    hits
}

fn check_scans<F: Family + for<'a> Feature<Window<'a>>>(feature: fn(Size, &mut Random) -> F) {
    let (mut scratch, mut compared) = (Scratch::default(), 0);
    for (seed, size) in (0..).zip([(301, 23), (17, 290), (140, 40), (9, 8), (72, 30), (135, 19)]) {
        let rng = &mut Random::seed_from_u64(seed);
        let (window, image) = (Size::new(9, 8), noise(Size::new(size.0, size.1), rng));
        let model = random_model(|rng| feature(window, rng), rng);
        for (step, quirks) in [Step::One, Step::Two].into_iter().flat_map(|s| [(s, Quirks::None), (s, Quirks::OpenCv)])
        {
            let expected = plain_scan(image.view(), window, &model, step as usize, quirks);
            for level in levels() {
                let scanner = Scanner::new(window, &model, quirks, level).unwrap();
                assert_eq!(scan(&scanner, image.view(), step, &mut scratch), expected, "{seed} {step:?} {quirks:?}");
            }
            compared += expected.len();
        }
    }
    assert!(compared > 1000, "only {compared} windows passed");
}

#[test]
fn haar_scans_match_a_plain_loop() {
    check_scans(any_haar);
}

#[test]
fn lbp_scans_match_a_plain_loop() {
    check_scans(Lbp::random);
}

#[test]
fn an_empty_model_passes_every_window() {
    let image = noise(Size::new(100, 31), &mut Random::seed_from_u64(0));
    let scanner = Scanner::<Lbp>::new(Size::new(10, 10), &Model::default(), Quirks::None, Level::new()).unwrap();
    let hits = scan(&scanner, image.view(), Step::Two, &mut Scratch::default());
    assert_eq!(hits.len(), 46 * 11);
    assert!(hits.iter().all(|hit| hit.score == 0.0));
}

fn check_patches<F: Family + for<'a> Feature<Window<'a>>>() {
    let (rng, size) = (&mut Random::seed_from_u64(3), Size::new(31, 16));
    let images = [(); 70].map(|()| noise(size, rng));
    let patches = Patches::new::<F>(size, &images.each_ref().map(|image| image.pixels().into()));
    // Every bit of a value counts towards its byte.
    let digest = |value: f32| (value + 0.0).to_le_bytes().into_iter().fold(0, u8::wrapping_add);
    for feature in (0..200).map(|_| F::random(size, rng)) {
        assert!(feature.fits(size));
        let mut codes = [0; 70];
        patches.code(&feature, 0, &mut codes, digest);
        let plain = images.each_ref().map(|image| feature.value(&Window { image: image.view(), x: 0, y: 0, size }));
        assert_eq!(codes, plain.map(digest));
    }
}

#[test]
fn stored_patches_give_the_plain_values() {
    check_patches::<Haar>();
    check_patches::<Lbp>();
}

#[test]
fn resizing_matches_a_plain_loop() {
    let taps = |at: usize, to: usize, from: usize| {
        let position = (1.0 / (to as f64 / from as f64)) * (at as f64 + 0.5) - 0.5;
        let weight = ((position - position.floor()) * 256.0).round_ties_even() as usize;
        let pixel = |offset: f64| (position.floor() + offset).clamp(0.0, from as f64 - 1.0) as usize;
        [(pixel(0.0), 256 - weight), (pixel(1.0), weight)]
    };
    let (rng, mut resizer) = (&mut Random::seed_from_u64(1), Resizer::default());
    for _ in 0..300 {
        let [from, to] = [300, 90].map(|most| Size::new(rng.random_range(1..most), rng.random_range(1..20)));
        let (image, left, top) = (noise(from, rng), rng.random_range(0..to.width), rng.random_range(0..to.height));
        let pixel = |x, y| {
            let across = |row: &[u8]| taps(x, to.width, from.width).map(|(x, k)| usize::from(row[x]) * k).iter().sum();
            let [a, b]: [usize; 2] =
                taps(y, to.height, from.height).map(|(y, k)| usize::wrapping_mul(across(image.view().row(y)), k));
            ((a + b + 32768) >> 16) as u8
        };
        for level in levels() {
            let part = resizer.part(level, Scaled { image: image.view(), size: to }, left..to.width, top..to.height);
            for y in top..to.height {
                assert_eq!(
                    part.row(y - top),
                    (left..to.width).map(|x| pixel(x, y)).collect::<Vec<_>>(),
                    "{from} to {to}"
                );
            }
        }
    }
}

#[test]
fn threads_strides_and_sharing_change_nothing() {
    let size = Size::new(210, 300);
    let image = noise(size, &mut Random::seed_from_u64(2));
    let padded: Vec<u8> = image.pixels().chunks(size.width).flat_map(|row| [row, &[7; 13]].concat()).collect();
    let padded = Grey::with_stride(&padded[..padded.len() - 13], size, size.width + 13).unwrap();
    let detector = Detector::new(&random_cascade(1, Quirks::None), Settings { scale_factor: 1.6, ..raw() }).unwrap();
    let expected = detector.detect(image.view());
    assert!(expected.len() > 100);
    std::thread::scope(|scope| {
        for threads in [1, 2, 5] {
            let (pool, detector, expected) =
                (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), &detector, &expected);
            scope.spawn(move || assert_eq!(&pool.install(|| detector.detect(padded)), expected));
        }
    });
}

/// A cascade that accepts every window with a margin of 1.
fn lenient(quirks: Quirks) -> Cascade {
    let model = Model::default().with_bias(1.0).unwrap();
    Cascade::new(Size::new(10, 10), Classifiers::Lbp(model), quirks).unwrap()
}

fn count(cascade: &Cascade, settings: Settings, image: &GreyImage) -> usize {
    Detector::new(cascade, settings).unwrap().detect(image.view()).len()
}

#[test]
fn small_empty_and_blank_images_hold_nothing() {
    let rng = &mut Random::seed_from_u64(0);
    for size in [Size::new(0, 0), Size::new(0, 50), Size::new(9, 500), Size::new(500, 9)] {
        assert_eq!(count(&lenient(Quirks::OpenCv), raw(), &noise(size, rng)), 0);
    }
    assert_eq!(count(&lenient(Quirks::None), raw(), &noise(Size::new(10, 10), rng)), 1);
    assert_eq!(count(&lenient(Quirks::None), raw(), &GreyImage::new(vec![90; 3600], Size::new(60, 60)).unwrap()), 0);
}

#[test]
fn only_opencv_files_lose_the_last_row_or_break_the_size_limits() {
    let image = noise(Size::new(10, 14), &mut Random::seed_from_u64(0));
    assert_eq!([Quirks::None, Quirks::OpenCv].map(|quirks| count(&lenient(quirks), raw(), &image)), [3, 2]);
    let large = Settings { min_size: Size::new(50, 50), ..raw() };
    assert_eq!([Quirks::None, Quirks::OpenCv].map(|quirks| count(&lenient(quirks), large, &image)), [0, 2]);
}

#[test]
fn the_default_cut_hides_weak_groups_unless_all_are_asked_for() {
    let image = noise(Size::new(10, 14), &mut Random::seed_from_u64(0));
    let cut_at = |score| {
        let defaults = Defaults { grouping: Grouping::Overlap, min_neighbors: 1, min_score: Some(score) };
        lenient(Quirks::None).with_defaults(defaults).unwrap()
    };
    assert_eq!(count(&cut_at(3.0), Settings::default(), &image), 1);
    assert_eq!(count(&cut_at(3.5), Settings::default(), &image), 0);
    assert_eq!(count(&cut_at(3.5), Settings { all: true, ..Settings::default() }, &image), 1);
    assert_eq!(count(&cut_at(3.5), raw(), &image), 3);
}

#[test]
fn impossible_settings_and_buffers_are_refused() {
    let cascade = lenient(Quirks::None);
    for scale_factor in [1.0, 1.0001, 0.5, -2.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Detector::new(&cascade, Settings { scale_factor, ..raw() }), Err(Error::ScaleFactor(_))));
    }
    let crossed = Settings { min_size: Size::new(30, 30), max_size: Some(Size::new(40, 20)), ..raw() };
    assert!(matches!(Detector::new(&cascade, crossed), Err(Error::SizeRange { .. })));
    let tiny = Settings { max_size: Some(Size::new(2, 200)), ..raw() };
    assert!(matches!(Detector::new(&cascade, tiny), Err(Error::BelowWindow { .. })));
    assert!(matches!(Grey::new(&[0; 300], Size::new(10, 10)), Err(Error::Buffer { .. })));
    assert!(matches!(Grey::with_stride(&[0; 100], Size::new(10, 10), 11), Err(Error::Buffer { .. })));
    assert!(matches!(Grey::with_stride(&[], Size::new(usize::MAX, 2), 0), Err(Error::ImageTooLarge(_))));
}
