//! Reads a training set from annotation files, lists, folders and `.vec` files.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::object::Object;
use super::{Error, TrainingSet, infer_window, vec_file};
use crate::cascade::check_window;
use crate::{GreyImage, Rect, Size, list_images, read_annotations};

/// About this many pixels are decoded before they are added to the set, which may shrink them.
const PIXELS_AT_ONCE: usize = 32 << 20;

/// Where the pictures of a [`TrainingSet`] are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// An annotation ("info") file, a `.vec` file, or a folder or list of images that each show just the object.
    pub positives: PathBuf,
    /// Folders or lists of images without the object.
    pub backgrounds: Vec<PathBuf>,
    /// The window; by default it is [inferred](infer_window) from the objects.
    pub window: Option<Size>,
    /// Whether some objects in the annotated images have no box. Then those images give no negatives.
    pub partly_annotated: bool,
}

/// An image file, and its objects: `None` if it is one as a whole.
type Entry = (PathBuf, Option<Vec<Rect>>);

impl Sources {
    /// One source of each kind.
    pub fn new(positives: impl Into<PathBuf>, backgrounds: impl Into<PathBuf>) -> Self {
        Self { positives: positives.into(), backgrounds: vec![backgrounds.into()], ..Self::default() }
    }
}

impl TrainingSet {
    /// Reads every picture, in parallel. One that is missing or cannot be decoded is an error that names it.
    pub fn read(sources: &Sources) -> Result<Self, Error> {
        sources.window.map(check_window).transpose()?;
        let lists = sources.backgrounds.iter().map(|path| images_in(path)).collect::<Result<Vec<_>, _>>()?;
        let mut backgrounds: Vec<Entry> = lists.into_iter().flatten().map(|image| (image, Some(Vec::new()))).collect();
        let path = &sources.positives;
        let mut set = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vec"))
            && !path.is_dir()
        {
            Self::from_vec_file(path, sources.window).map_err(in_file(path))?
        } else {
            let entries = positives(path)?;
            // The objects' folder may lie inside the backgrounds'.
            let with_objects = entries.iter().filter(|(_, boxes)| boxes.as_ref().is_none_or(|boxes| !boxes.is_empty()));
            let with_objects: HashSet<PathBuf> =
                with_objects.filter_map(|(image, _)| image.canonicalize().ok()).collect();
            backgrounds.retain(|(image, _)| !image.canonicalize().is_ok_and(|image| with_objects.contains(&image)));
            let mut set = Self::new(sources.window.map_or_else(|| window_for(&entries), Ok)?)?;
            set.add_files(&entries, !sources.partly_annotated)?;
            set
        };
        if set.objects() == 0 {
            return Err(in_file(path)(Error::NoObjects));
        }
        set.add_files(&backgrounds, true)?;
        Ok(set)
    }

    fn from_vec_file(path: &Path, window: Option<Size>) -> Result<Self, Error> {
        let samples = vec_file::read(BufReader::new(File::open(path)?), window)?;
        let mut set = Self::new(samples.first().ok_or(Error::NoObjects)?.size())?;
        samples.into_iter().try_for_each(|sample| set.add_object(sample.view(), whole(sample.size())))?;
        Ok(set)
    }

    fn add_files(&mut self, mut entries: &[Entry], as_backgrounds: bool) -> Result<(), Error> {
        let (window, threads) = (self.window(), rayon::current_num_threads());
        let load = |(path, boxes): &Entry| {
            let image = if boxes.is_some() { GreyImage::open(path) } else { GreyImage::open_cut_out(path) }?;
            let boxes = boxes.clone().unwrap_or_else(|| vec![whole(image.size())]);
            let objects = boxes.iter().map(|&rect| Object::cut(image.view(), rect, window));
            let objects = objects.collect::<Result<Vec<_>, _>>().map_err(in_file(path))?;
            Ok((image, boxes, objects))
        };
        let mut batch = threads;
        while let Some(files) = entries.split_off(..batch.min(entries.len())).filter(|files| !files.is_empty()) {
            let mut largest = 1;
            for loaded in files.par_iter().map(load).collect::<Vec<Result<_, Error>>>() {
                let (image, boxes, objects) = loaded?;
                largest = largest.max(image.size().area());
                self.objects.extend(objects);
                if as_backgrounds {
                    self.add_surroundings(image, &boxes);
                }
            }
            batch = (PIXELS_AT_ONCE / largest).min(64).max(threads);
        }
        Ok(())
    }
}

fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    move |error| Error::File { path: path.to_owned(), source: Box::new(error) }
}

fn whole(size: Size) -> Rect {
    Rect::new(0, 0, size.width as i32, size.height as i32)
}

fn images_in(path: &Path) -> Result<Vec<PathBuf>, Error> {
    Some(list_images(path)?).filter(|images| !images.is_empty()).ok_or_else(|| in_file(path)(Error::NoImages))
}

fn positives(path: &Path) -> Result<Vec<Entry>, Error> {
    let crops = || images_in(path).map(|images| images.into_iter().map(|image| (image, None)).collect());
    if path.is_dir() || crate::lists::is_image_name(path) {
        return crops();
    }
    match read_annotations(path) {
        Ok(annotations) => Ok(annotations.into_iter().map(|entry| (entry.image, Some(entry.boxes))).collect()),
        // In a list of crops, no line ends in a number.
        Err(_) if crate::text::read(path).is_ok_and(|text| !text.lines().any(ends_in_number)) => crops(),
        Err(error) => Err(error.into()),
    }
}

fn ends_in_number(line: &str) -> bool {
    !line.trim_start().starts_with('#') && line.trim_end().ends_with(|last: char| last.is_ascii_digit())
}

/// Crops have to be decoded for their sizes, so only some are.
fn window_for(entries: &[Entry]) -> Result<Size, Error> {
    let boxes = entries.iter().flat_map(|(_, boxes)| boxes.iter().flatten());
    let mut sizes: Vec<Size> = boxes.map(|rect| Size::new(rect.width as usize, rect.height as usize)).collect();
    for (path, _) in entries.iter().filter(|(_, boxes)| boxes.is_none()).step_by(entries.len() / 100 + 1) {
        sizes.push(GreyImage::open(path)?.size());
    }
    infer_window(sizes).ok_or(Error::NoObjects)
}
