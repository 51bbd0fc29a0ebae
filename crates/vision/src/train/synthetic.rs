//! Drawn scenes with known objects, for trying things out without any pictures.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use crate::{Error, GreyImage, Rect, Size};

/// A cluttered scene with up to `faces` cartoon faces, and their boxes. Faces are 24 pixels wide or more, and the light
/// falls off to one side. Among the clutter are discs, rings and look-alikes with their eyes and mouth out of place.
pub fn scene(size: Size, faces: usize, seed: u64) -> Result<(GreyImage, Vec<Rect>), Error> {
    crate::grey::check_size(size)?;
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut canvas = Canvas { size, levels: vec![rng.random_range(110.0..170.0); size.area()] };
    let (width, height) = (size.width as f32, size.height as f32);
    let count = size.area() / 1500;
    for index in 0..count {
        let centre = [width * rng.random::<f32>(), height * rng.random::<f32>()];
        let radius = 5.0 + 70.0 * (1.0 - index as f32 / count as f32).powi(3) * rng.random::<f32>();
        canvas.clutter(centre, radius, rng);
    }
    let mut boxes: Vec<Rect> = Vec::new();
    let largest = (width.min(height) / 2.5).min(96.0);
    for _ in 0..faces.saturating_mul(20).min(size.area()) {
        if boxes.len() == faces || largest < 24.0 {
            break;
        }
        let side = 24.0 * (largest / 24.0).powf(rng.random());
        let [x, y] = [width, height].map(|length| (length - side) * rng.random::<f32>());
        let rect = Rect::new(x as i32, y as i32, side as i32, side as i32);
        if boxes.iter().all(|other| other.overlap(rect) == 0.0) {
            canvas.face([rect.x, rect.y].map(|corner| corner as f32 + side / 2.0), 0.42 * side, false, rng);
            boxes.push(rect);
        }
    }
    Ok((canvas.photograph(rng), boxes))
}

struct Canvas {
    size: Size,
    levels: Vec<f32>,
}

impl Canvas {
    /// Paints a shape, given as the distance to its outline (negative inside) in units of `radius`, turned by `angle`.
    fn paint(&mut self, centre: [f32; 2], radius: f32, angle: f32, level: f32, distance: impl Fn(f32, f32) -> f32) {
        let (sin, cos) = angle.sin_cos();
        let span = |at: f32, end: usize| (at - 1.5 * radius) as usize..((at + 1.5 * radius) as usize + 1).min(end);
        for row in span(centre[1], self.size.height) {
            for column in span(centre[0], self.size.width) {
                let (x, y) = ((column as f32 + 0.5 - centre[0]) / radius, (row as f32 + 0.5 - centre[1]) / radius);
                let cover = (0.5 - radius * distance(cos * x + sin * y, cos * y - sin * x)).clamp(0.0, 1.0);
                let pixel = &mut self.levels[row * self.size.width + column];
                *pixel += cover * (level - 14.0 * y - *pixel);
            }
        }
    }

    fn clutter(&mut self, centre: [f32; 2], radius: f32, rng: &mut impl Rng) {
        let (angle, level, thin) =
            (rng.random_range(0.0..6.3), rng.random_range(50.0..220.0), rng.random_range(0.1..1.0));
        match rng.random_range(0..9) {
            0 if radius > 9.0 => self.face(centre, radius.min(36.0), true, rng),
            0..3 => self.paint(centre, radius, angle, level, |x, y| length(x, y) - 1.0),
            3 => self.paint(centre, radius, angle, level, |x, y| (length(x, y) - 0.8).abs() - 0.15),
            4 => self.paint(centre, radius, angle, level, |x, y| (0.87 * x.abs() + 0.5 * y).max(-y) - 0.5),
            _ => self.paint(centre, radius, angle, level, |x, y| (x.abs() - 1.0).max(y.abs() - thin)),
        }
    }

    /// A look-alike is turned far from upright.
    fn face(&mut self, centre: [f32; 2], radius: f32, look_alike: bool, rng: &mut impl Rng) {
        let angle = if look_alike { rng.random_range(1.2..5.1) } else { rng.random_range(-0.2..0.2) };
        let skin = rng.random_range(165.0..245.0);
        let ink = skin - rng.random_range(100.0..160.0);
        let (apart, eye, smile) =
            (rng.random_range(0.3..0.42), rng.random_range(0.11..0.16), rng.random_range(0.3..1.1));
        self.paint(centre, radius, angle, ink, |x, y| length(x, y) - 1.0);
        self.paint(centre, radius, angle, skin, |x, y| length(x, y) - 0.93);
        self.paint(centre, radius, angle, ink, |x, y| {
            let mouth = ((y - 0.5 + smile * x * x).abs() - 0.07).max(x.abs() - 0.5);
            mouth.min(length(x.abs() - apart, 0.8 * (y + 0.25)) - eye)
        });
    }

    /// Dims one side and adds a camera's noise.
    fn photograph(self, rng: &mut impl Rng) -> GreyImage {
        let (dimmest, from_left) = (rng.random_range(0.3..0.6), rng.random::<bool>());
        GreyImage::from_rows(self.size, |y, row| {
            for (x, (pixel, level)) in row.iter_mut().zip(&self.levels[y * self.size.width..]).enumerate() {
                let across = x as f32 / self.size.width as f32;
                let light = dimmest + (1.0 - dimmest) * if from_left { 1.0 - across } else { across };
                *pixel = (light * level + 8.0 * (rng.random::<f32>() - rng.random::<f32>())) as u8;
            }
        })
    }
}

fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}
