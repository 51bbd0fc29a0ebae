//! The feature families that OpenCV knows, as its files spell them.

use std::fmt;

use super::element::Element;
use crate::features::{Family, Haar, Lbp, WeightedRect};
use crate::{Error, Size};

pub(super) trait XmlFeature: Family {
    /// The family's `featureType`.
    const NAME: &str;

    fn parse(element: Element) -> Result<Self, Error>;

    fn write(&self, out: &mut impl fmt::Write) -> fmt::Result;

    fn read(element: Element, window: Size) -> Result<Self, Error> {
        let feature = Self::parse(element)?;
        if feature.fits(window) {
            Ok(feature)
        } else {
            Err(element.error(format!("this feature reaches outside the {window} window")))
        }
    }
}

impl XmlFeature for Haar {
    const NAME: &str = "HAAR";

    fn parse(element: Element) -> Result<Self, Error> {
        let list = element.child("rects")?;
        let count = list.children().count();
        if !(1..=3).contains(&count) {
            return Err(list.error(format!("a feature has 1 to 3 rectangles, not {count}")));
        }
        let mut rects = [WeightedRect::default(); 3];
        for (rect, item) in rects.iter_mut().zip(list.children()) {
            let [sides @ .., weight] = item.fields::<5>()?;
            let [x, y, width, height] = sides.map(|word| item.integer(word));
            *rect = WeightedRect { x: x?, y: y?, width: width?, height: height?, weight: item.real(weight)? };
        }
        let tilted = element.find("tilted").is_some() && element.integer_in::<i32>("tilted")? != 0;
        Ok(Self { rects, tilted })
    }

    fn write(&self, out: &mut impl fmt::Write) -> fmt::Result {
        write!(out, "<rects>")?;
        let used = if self.rects[2] == WeightedRect::default() { 2 } else { 3 };
        for WeightedRect { x, y, width, height, weight } in &self.rects[..used] {
            write!(out, "<_>{x} {y} {width} {height} {weight:.8e}</_>")?;
        }
        write!(out, "</rects><tilted>{}</tilted>", u8::from(self.tilted))
    }
}

impl XmlFeature for Lbp {
    const NAME: &str = "LBP";

    fn parse(element: Element) -> Result<Self, Error> {
        let rect = element.child("rect")?;
        let [x, y, width, height] = rect.fields()?.map(|word| rect.integer(word));
        Ok(Self { x: x?, y: y?, width: width?, height: height? })
    }

    fn write(&self, out: &mut impl fmt::Write) -> fmt::Result {
        write!(out, "<rect>{} {} {} {}</rect>", self.x, self.y, self.width, self.height)
    }
}
