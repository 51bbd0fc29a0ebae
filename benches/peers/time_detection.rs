//! Times the library for `compare_detection.py`: prints the seconds of the fastest of a few runs.

mod timing;

use anyhow::{Result, bail};
use skewboost::store;
use skewboost::vision::{Cascade, Detector, GreyImage, Grouping, Rect, Settings};

fn best_time<T>(action: impl FnMut() -> T) -> f64 {
    timing::best_time(1.0, 5, action).0
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let load = |path: &str| -> Result<Detector> {
        let cascade = if path.ends_with(".xml") { Cascade::read_xml(path)? } else { store::load(path, Cascade::KIND)? };
        Ok(Detector::new(&cascade, Settings::default())?)
    };
    let seconds = match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["load", cascade] => {
            load(cascade)?;
            best_time(|| load(cascade))
        }
        ["save", cascade, model] => {
            store::save(model, Cascade::KIND, &Cascade::read_xml(cascade)?)?;
            return Ok(());
        }
        ["detect", threads, cascade, images @ ..] => {
            rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build_global()?;
            let (detector, images) =
                (load(cascade)?, images.iter().map(GreyImage::open).collect::<Result<Vec<_>, _>>()?);
            best_time(|| images.iter().map(|image| detector.detect(image.view()).len()).sum::<usize>())
        }
        ["group", boxes] => {
            let boxes: Vec<[i32; 4]> = serde_json::from_slice(&std::fs::read(boxes)?)?;
            let windows: Vec<_> =
                boxes.iter().map(|&[x, y, width, height]| (Rect { x, y, width, height }, 1.0)).collect();
            best_time(|| Grouping::OpenCv.apply(&windows, 3))
        }
        _ => {
            bail!("usage: time_detection load MODEL | save XML MODEL | detect THREADS XML IMAGE... | group BOXES.json")
        }
    };
    println!("{seconds}");
    Ok(())
}
