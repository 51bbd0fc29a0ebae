//! An XML document as a tree of names and numbers, whose errors name their line.

use std::fmt::Display;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::text::excerpt;
use crate::{Error, limits};

/// An element or a piece of text. All are kept in one list, each element before its contents.
struct Item {
    /// Where the element's name, or the text, is in the document.
    span: std::ops::Range<u32>,
    /// How many items an element takes up, itself included; 0 for text.
    items: u32,
}

pub(super) struct Document<'a> {
    text: &'a str,
    items: Vec<Item>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        if text.len() as u64 > limits::TEXT_BYTES {
            return Err(Error::TextTooLong);
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut document = Self { text, items: vec![Item { span: 0..0, items: 1 }] };
        if !text.trim_start().starts_with('<') {
            return Err(document.error(0, "this is not XML"));
        }
        let (mut reader, mut open) = (Reader::from_str(text), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        loop {
            let start = reader.buffer_position() as u32;
            let event = reader.read_event().map_err(|error| document.error(reader.error_position() as u32, error))?;
            match event {
                Event::Start(_) if open.len() == limits::XML_DEPTH => {
                    return Err(document.error(start, format!("elements nest past the limit of {}", open.len())));
                }
                Event::Start(tag) => {
                    open.push(document.items.len());
                    document.items.push(Item { span: start + 1..start + 1 + tag.name().0.len() as u32, items: 1 });
                }
                Event::End(_) => {
                    let index = open.pop().unwrap_or(0);
                    document.items[index].items = (document.items.len() - index) as u32;
                }
                Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) => {
                    let span = start..reader.buffer_position() as u32;
                    if !document.slice(&span).trim_ascii_start().is_empty() {
                        document.items.push(Item { span, items: 0 });
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
        if let Some(index) = open.pop() {
            let name = excerpt(document.slice(&document.items[index].span));
            return Err(document.error(text.len() as u32, format!("the file is cut off inside the element {name}")));
        }
        document.items[0].items = document.items.len() as u32;
        Ok(document)
    }

    /// A nameless element around the whole document.
    pub(super) fn root(&self) -> Element<'_> {
        Element { document: self, index: 0 }
    }

    fn slice(&self, span: &std::ops::Range<u32>) -> &'a str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn error(&self, at: u32, problem: impl Display) -> Error {
        let line = 1 + self.text.bytes().take(at as usize).filter(|&byte| byte == b'\n').count();
        Error::Syntax { line, problem: problem.to_string() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Element<'a> {
    fn item(self) -> &'a Item {
        &self.document.items[self.index]
    }

    pub(super) fn name(self) -> &'a str {
        self.document.slice(&self.item().span)
    }

    pub(super) fn error(self, problem: impl Display) -> Error {
        self.document.error(self.item().span.start, problem)
    }

    /// The elements and the pieces of text directly inside.
    fn contents(self) -> impl Iterator<Item = Self> {
        let end = self.index + self.item().items as usize;
        let at = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |last| at(last.index + last.item().items.max(1) as usize))
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.contents().filter(|part| part.item().items > 0)
    }

    pub(super) fn find(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    pub(super) fn child(self, name: &str) -> Result<Self, Error> {
        self.find(name).ok_or_else(|| self.error(format!("this element needs a <{name}> inside")))
    }

    /// The words of the text, which comments may interrupt.
    pub(super) fn words(self) -> impl Iterator<Item = &'a str> {
        self.contents().filter(|part| part.item().items == 0).flat_map(|text| text.name().split_ascii_whitespace())
    }

    /// The words of the text, of which there must be `N`.
    pub(super) fn fields<const N: usize>(self) -> Result<[&'a str; N], Error> {
        let (mut fields, mut count) = ([""; N], 0);
        for word in self.words() {
            fields[count.min(N - 1)] = word;
            count += 1;
        }
        if count == N { Ok(fields) } else { Err(self.error(format!("found {count} values in place of {N}"))) }
    }

    pub(super) fn integer<T: FromStr>(self, word: &str) -> Result<T, Error> {
        word.parse().map_err(|_| self.error(format!("{} is not a whole number in range", excerpt(word))))
    }

    /// Reads a number as OpenCV does, by way of `f64`.
    pub(super) fn real(self, word: &str) -> Result<f32, Error> {
        let number = word.parse::<f64>().ok().map(|number| number as f32).filter(|number| number.is_finite());
        number.ok_or_else(|| self.error(format!("{} is not a finite number", excerpt(word))))
    }

    pub(super) fn integer_in<T: FromStr>(self, name: &str) -> Result<T, Error> {
        let child = self.child(name)?;
        child.integer(child.fields::<1>()?[0])
    }

    pub(super) fn real_in(self, name: &str) -> Result<f32, Error> {
        let child = self.child(name)?;
        child.real(child.fields::<1>()?[0])
    }
}
