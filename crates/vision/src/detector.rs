//! Finds objects in whole images.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use crate::cascade::Classifiers;
use crate::opencv::Quirks;
use crate::pyramid::{Band, bands};
use crate::resize::Scaled;
use crate::scan::{Scan, Scanner, Scratch};
use crate::{Cascade, Defaults, Error, Grey, Group, Grouping, Rect, Size, limits};

/// Up to this many pixels, handing an image to other threads takes longer than scanning it.
const TINY_IMAGE: usize = 48 * 48;

/// What to search for. The defaults are those of OpenCV's `detectMultiScale`, or the cascade's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The ratio between one object size and the next. Smaller finds more and takes longer.
    pub scale_factor: f64,
    /// The smallest object.
    pub min_size: Size,
    /// The largest object. As in OpenCV, a size with a side of zero sets no limit.
    pub max_size: Option<Size>,
    /// A detection needs more windows than this. With 0, every window is reported on its own, whatever its score.
    pub min_neighbors: Option<usize>,
    /// How windows are merged.
    pub grouping: Option<Grouping>,
    /// Whether to report even the detections below the cascade's [`Defaults::min_score`].
    pub all: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale_factor: 1.1,
            min_size: Size::default(),
            max_size: None,
            min_neighbors: None,
            grouping: None,
            all: false,
        }
    }
}

impl Settings {
    pub(crate) fn size_limit(&self) -> Option<Size> {
        self.max_size.filter(|size| size.area() > 0)
    }

    fn check(&self, window: Size, quirks: Quirks) -> Result<(), Error> {
        if !(limits::MIN_SCALE_FACTOR..f64::INFINITY).contains(&self.scale_factor) {
            return Err(Error::ScaleFactor(self.scale_factor));
        }
        match self.size_limit() {
            Some(max) if !self.min_size.fits_in(max) => Err(Error::SizeRange { min: self.min_size, max }),
            // OpenCV then scans at the window's own size.
            Some(max) if !window.fits_in(max) && quirks == Quirks::None => Err(Error::BelowWindow { max, window }),
            _ => Ok(()),
        }
    }

    fn over(&self, defaults: Defaults) -> Defaults {
        let min_neighbors = self.min_neighbors.unwrap_or(defaults.min_neighbors);
        let min_score = defaults.min_score.filter(|_| !self.all && min_neighbors > 0);
        Defaults { grouping: self.grouping.unwrap_or(defaults.grouping), min_neighbors, min_score }
    }
}

/// One object that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    /// Its box, inside the image.
    pub rect: Rect,
    /// The sum of the margins by which its windows passed the last stage. Higher is surer.
    pub score: f64,
    /// How many windows found it.
    pub neighbors: usize,
    /// The standard deviation of the grey levels in its box: a confidence value for an adaptive threshold.
    pub contrast: f64,
}

impl Detection {
    /// The side of a square with the area of its box: a confidence value for an adaptive threshold.
    pub fn size(&self) -> f64 {
        self.rect.area().sqrt()
    }
}

/// A cascade made ready to run. It keeps its working memory from image to image, and many threads may share it.
pub struct Detector {
    scanner: Box<dyn Scan>,
    window: Size,
    quirks: Quirks,
    settings: Settings,
    report: Defaults,
    idle: Mutex<Vec<Scratch>>,
}

impl fmt::Debug for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detector")
            .field("window", &self.window)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

impl Detector {
    /// Checks the settings and compiles the cascade.
    pub fn new(cascade: &Cascade, settings: Settings) -> Result<Self, Error> {
        Self::at_level(cascade, settings, Level::new())
    }

    pub(crate) fn at_level(cascade: &Cascade, settings: Settings, level: Level) -> Result<Self, Error> {
        let (window, quirks) = (cascade.window(), cascade.quirks());
        settings.check(window, quirks)?;
        let scanner: Box<dyn Scan> = match cascade.classifiers() {
            Classifiers::Haar(model) => Box::new(Scanner::new(window, model, quirks, level)?),
            Classifiers::Lbp(model) => Box::new(Scanner::new(window, model, quirks, level)?),
        };
        Ok(Self {
            scanner,
            window,
            quirks,
            settings,
            report: settings.over(cascade.defaults()),
            idle: Mutex::default(),
        })
    }

    /// Finds the objects in an image, surest first, on the threads of the current `rayon` pool.
    pub fn detect(&self, image: Grey) -> Vec<Detection> {
        let mut groups = self.report.grouping.apply(&self.windows(image), self.report.min_neighbors);
        groups.retain(|group| self.report.min_score.is_none_or(|lowest| group.score >= lowest));
        let describe = |group: &Group| {
            let rect = group.rect.clipped(image.size());
            Detection { rect, score: group.score, neighbors: group.windows, contrast: image.contrast(rect) }
        };
        let mut detections: Vec<Detection> = groups.par_iter().with_min_len(256).map(describe).collect();
        detections.retain(|detection| self.quirks.reports(detection));
        detections.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.rect.cmp(&b.rect)));
        detections
    }

    /// The windows that pass, with their margins.
    fn windows(&self, image: Grey) -> Vec<(Rect, f64)> {
        let bands = bands(image.size(), self.window, &self.settings, self.quirks);
        let scan = |band| self.scan(image, band);
        if image.size().area() <= TINY_IMAGE {
            bands.iter().flat_map(scan).collect()
        } else {
            bands.par_iter().with_max_len(1).map(scan).collect::<Vec<_>>().concat()
        }
    }

    fn scan(&self, image: Grey, Band { scale, rows }: &Band) -> Vec<(Rect, f64)> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = idle().pop().unwrap_or_default();
        let mut windows = Vec::new();
        let mut keep = |hit| windows.push((scale.locate(hit, self.window), hit.score));
        let scaled = Scaled { image, size: scale.shrink(image.size()) };
        self.scanner.scan(scaled, scale.step(), rows.clone(), &mut scratch, &mut keep);
        idle().push(scratch);
        windows
    }
}
