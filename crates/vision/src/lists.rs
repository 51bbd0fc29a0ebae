//! Where images are listed: OpenCV's annotation ("info") files, plain lists and folders.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::text::{self, excerpt};
use crate::{Error, Rect, limits};

/// Files in a folder that are taken for images. Those that cannot be decoded are then named, not passed over.
const IMAGE_EXTENSIONS: [&str; 16] = [
    "png", "jpg", "jpeg", "jpe", "jfif", "pgm", "ppm", "pbm", "pnm", "bmp", "tif", "tiff", "gif", "webp", "heic",
    "avif",
];

/// An image and the objects in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// The image file, which exists.
    pub image: PathBuf,
    /// A box for each object. Boxes may overhang the image.
    pub boxes: Vec<Rect>,
}

/// Reads an annotation file, whose lines are `path count` and then `x y width height` for each box.
///
/// Paths follow the rules of [`list_images`]. Lines that name the same image are merged, and a box that is
/// repeated counts once.
pub fn read_annotations(path: impl AsRef<Path>) -> Result<Vec<Annotation>, Error> {
    let path = path.as_ref();
    Error::in_file(path, || {
        let (mut annotations, mut places) = (Vec::new(), HashMap::new());
        for record in records(&text::read(path)?) {
            let (boxes, image) = (record.boxes()?, locate(record.name, record.line, path)?);
            let place = *places.entry(image.clone()).or_insert(annotations.len());
            if place == annotations.len() {
                annotations.push(Annotation { image, boxes: Vec::new() });
            }
            annotations[place].boxes.extend(boxes);
        }
        for Annotation { boxes, .. } in &mut annotations {
            let mut listed = HashSet::new();
            boxes.retain(|rect| listed.insert([rect.x, rect.y, rect.width, rect.height]));
        }
        Ok(annotations)
    })
}

/// The images in a folder and its subfolders, sorted by name, or those in a text file with one path a line. An
/// image is a list of itself.
///
/// In a list, blank lines and lines that start with `#` are skipped. A path may hold spaces and backslashes and be
/// quoted. It is looked for beside the list and then in the working directory; one that is in neither is an error.
pub fn list_images(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    let path = path.as_ref();
    if path.is_file() && is_image_name(path) {
        return Ok(vec![path.to_owned()]);
    }
    if !path.is_dir() {
        return Error::in_file(path, || {
            lines(&text::read(path)?).map(|(line, name)| locate(name, line, path)).collect()
        });
    }
    // Hidden files include the `._photo.jpg` companions that macOS leaves behind.
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut images = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => images.push(entry.into_path()),
            // A link back to a parent leads to nothing new, and a broken link fails when it is opened.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                Some(link) => images.push(link.to_owned()),
                None => {
                    return Error::in_file(error.path().map_or(path.to_owned(), Path::to_owned).as_path(), || {
                        Err(Error::Io(error.into()))
                    });
                }
            },
        }
    }
    images.retain(|image| is_image_name(image));
    images.sort();
    Ok(images)
}

pub(crate) fn is_image_name(path: &Path) -> bool {
    path.extension().is_some_and(|found| IMAGE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The lines that say something, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        (1..).zip(text.lines()).flat_map(|(number, line)| line.split('\r').map(move |line| (number, line.trim())));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn locate(name: &str, line: usize, list: &Path) -> Result<PathBuf, Error> {
    let name = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
    let (folder, slashed) = (list.parent().unwrap_or(Path::new("")), name.replace('\\', "/"));
    let places = [folder.join(name), folder.join(&slashed), name.into(), slashed.into()];
    let missing = || format!("there is no image {} beside this file or in the working directory", excerpt(name));
    places.into_iter().find(|place| place.is_file()).ok_or_else(|| Error::Syntax { line, problem: missing() })
}

/// One image's entry in an annotation file.
struct Record<'a> {
    line: usize,
    name: &'a str,
    numbers: Vec<f64>,
}

/// Splits each line after its last word that is not a number, so that names may hold spaces.
fn records(text: &str) -> Vec<Record<'_>> {
    let mut records: Vec<Record> = Vec::new();
    for (line, whole) in lines(text) {
        let (mut name, mut numbers) = split_numbers(whole);
        // A remark may follow the boxes, but a name may hold a `#` too.
        if let Some(before) = whole.split_once(" #").map(|(before, _)| split_numbers(before.trim_end()))
            && is_image_name(Path::new(before.0.trim_end_matches('"')))
        {
            (name, numbers) = before;
        }
        match records.last_mut() {
            // OpenCV lets an entry run on over several lines.
            Some(last) if name.is_empty() => last.numbers.extend(numbers),
            _ => records.push(Record { line, name, numbers }),
        }
    }
    records
}

fn split_numbers(mut rest: &str) -> (&str, Vec<f64>) {
    let mut numbers = Vec::new();
    loop {
        let (before, word) = rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest));
        let Ok(number) = word.parse() else { break };
        numbers.push(number);
        rest = before.trim_end();
    }
    numbers.reverse();
    (rest, numbers)
}

impl Record<'_> {
    fn boxes(&self) -> Result<Vec<Rect>, Error> {
        let refuse =
            |problem: String| Error::Syntax { line: self.line, problem: format!("{} {problem}", excerpt(self.name)) };
        let Some((&count, numbers)) = self.numbers.split_first() else {
            return Err(refuse("is not of the form `path count x y width height ...`, with spaces between".into()));
        };
        if count.fract() != 0.0 || count * 4.0 != numbers.len() as f64 {
            return Err(refuse(format!("has the box count {count}, then {} numbers; a box takes 4", numbers.len())));
        }
        let rect = |&[x, y, width, height]: &[f64; 4]| {
            if width >= 1.0
                && height >= 1.0
                && [x, y, width, height].iter().all(|at| at.abs() <= limits::IMAGE_SIDE as f64)
            {
                Ok(Rect::new(x.round() as i32, y.round() as i32, width.round() as i32, height.round() as i32))
            } else {
                Err(refuse(format!("has the box {x} {y} {width} {height}, which is not x y width height in pixels")))
            }
        };
        numbers.as_chunks().0.iter().map(rect).collect()
    }
}
