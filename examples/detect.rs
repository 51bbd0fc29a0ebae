//! Finds objects with one of OpenCV's cascade files, and draws them.
//!
//! ```sh
//! cargo run --release --example detect -- haarcascade_frontalface_default.xml photo.jpg boxes.png
//! ```

use anyhow::{Result, bail};
use skewboost::vision::{Cascade, Detection, Detector, Picture, Settings, Size};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [cascade, image, drawing] = arguments.as_slice() else {
        bail!("usage: detect CASCADE.xml IMAGE DRAWING.png");
    };

    // Build the detector once. It keeps its memory from image to image, and threads can share it.
    let settings = Settings { min_size: Size::new(30, 30), ..Settings::default() };
    let detector = Detector::new(&Cascade::read_xml(cascade)?, settings)?;

    // For pixels that are already in memory, such as a video frame, use `Grey::with_stride`.
    let picture = Picture::open(image)?;
    let found = detector.detect(picture.to_grey().view());

    for Detection { rect, score, neighbors, .. } in &found {
        println!(
            "{}x{} at ({}, {}): score {score:.1} from {neighbors} windows",
            rect.width, rect.height, rect.x, rect.y
        );
    }
    std::fs::write(drawing, picture.draw_png(found.iter().map(|detection| detection.rect))?)?;
    Ok(())
}
