//! Lays out one chart and writes it as SVG.

use crate::axis::Axis;

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 400.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 24.0;
const BOTTOM: f64 = HEIGHT - 48.0;
const LEGEND_TOP: f64 = 46.0;
const LEGEND_ROW: f64 = 17.0;
const MAX_LEGEND_ROWS: f64 = 10.0;
const MAX_NAME_LENGTH: usize = 52;
/// No font is consulted, so text is given this much room for each character.
const CHARACTER_WIDTH: f64 = 6.8;

// Okabe and Ito's colours, which stay apart under colour blindness.
pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const RED: &str = "#d55e00";
const GREEN: &str = "#009e73";
const PURPLE: &str = "#cc79a7";
const AMBER: &str = "#e69f00";
pub(crate) const BLACK: &str = "#222";

/// The looks of successive named curves, which are the same in every figure.
pub(crate) fn looks() -> impl Iterator<Item = (&'static str, Style)> {
    let colours = [BLACK, PURPLE, GREEN, AMBER, BLUE, RED];
    [Style::Line, Style::Dashed].into_iter().flat_map(move |style| colours.map(|colour| (colour, style))).cycle()
}

#[derive(Clone, Copy)]
pub(crate) enum Style {
    Line,
    Dashed,
    /// A line with a dot at each point.
    Marked,
    /// A line with the area inside it tinted.
    Filled,
    Dots,
}

pub(crate) struct Series<'a> {
    pub(crate) name: &'a str,
    pub(crate) colour: &'static str,
    pub(crate) style: Style,
    pub(crate) points: Vec<(f64, f64)>,
}

pub(crate) struct Chart<'a> {
    pub(crate) title: &'static str,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series<'a>>,
}

impl Chart<'_> {
    pub(crate) fn to_svg(&self) -> String {
        let (legend, top) = self.legend();
        let (width, height) = (RIGHT - LEFT, BOTTOM - top);
        let mut parts = vec![text(LEFT, 24.0, r#"font-size="15" font-weight="bold""#, self.title), legend];
        for (share, label) in self.x.ticks() {
            let x = LEFT + share * width;
            parts.push(format!(r##"<path d="M{x:.1} {top}V{BOTTOM}" stroke="#e4e4e4"/>"##));
            parts.push(text(x, BOTTOM + 17.0, r#"text-anchor="middle""#, &label));
        }
        for (share, label) in self.y.ticks() {
            let y = BOTTOM - share * height;
            parts.push(format!(r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e4e4e4"/>"##));
            parts.push(text(LEFT - 6.0, y + 4.0, r#"text-anchor="end""#, &label));
        }
        parts.push(text(LEFT.midpoint(RIGHT), HEIGHT - 11.0, r#"text-anchor="middle""#, self.x.label));
        parts.push(text(-top.midpoint(BOTTOM), 17.0, r#"text-anchor="middle" transform="rotate(-90)""#, self.y.label));

        let area = format!(r#"x="{LEFT}" y="{top}" width="{width}" height="{height}""#);
        parts.push(format!(r##"<rect {area} fill="none" stroke="#999"/>"##));
        // A nested viewport clips the series without an id, which would clash when charts are put together.
        parts.push(format!("<svg {area}>"));
        for series in &self.series {
            // Zero on a log axis lies infinitely far away, so it is drawn well outside the area instead.
            let place = |axis: &Axis, value| axis.share(value).clamp(-20.0, 20.0);
            let pixels =
                series.points.iter().map(|&(x, y)| (place(&self.x, x) * width, (1.0 - place(&self.y, y)) * height));
            parts.push(series.draw(pixels.filter(|(x, y)| !x.is_nan() && !y.is_nan()).collect()));
        }
        parts.push("</svg>".to_owned());
        document(WIDTH, HEIGHT, &parts.join("\n"))
    }

    /// The legend, which flows in rows under the title, and the top of the room that it leaves.
    fn legend(&self) -> (String, f64) {
        let (mut x, mut row, mut entries) = (LEFT, 0.0, String::new());
        for series in self.series.iter().filter(|series| !series.name.is_empty()) {
            let name = shortened(series.name);
            let width = 24.0 + CHARACTER_WIDTH * name.chars().count() as f64;
            if x > LEFT && x + width > WIDTH {
                (x, row) = (LEFT, row + 1.0);
            }
            if row >= MAX_LEGEND_ROWS {
                break;
            }
            let y = LEGEND_TOP + row * LEGEND_ROW;
            entries += &series.key(x, y - 4.0);
            entries += &text(x + 24.0, y, "", &name);
            x += width + 10.0;
        }
        let top = if entries.is_empty() { LEGEND_TOP - 8.0 } else { LEGEND_TOP + row * LEGEND_ROW + 12.0 };
        (entries, top)
    }
}

impl Series<'_> {
    fn draw(&self, mut pixels: Vec<(f64, f64)>) -> String {
        let last = pixels.last().copied();
        pixels.dedup_by(|next, kept| (next.0 - kept.0).hypot(next.1 - kept.1) < 0.7 && Some(*next) != last);
        let places: Vec<String> = pixels.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
        let colour = self.colour;
        let line = |look: &str| {
            format!(r#"<polyline points="{}" stroke="{colour}" stroke-linejoin="round" {look}/>"#, places.join(" "))
        };
        let dots = |look: &str| {
            let path: String = places.iter().flat_map(|place| ["M", place, "h.01"]).collect();
            format!(r#"<path d="{path}" stroke="{colour}" stroke-linecap="round" {look}/>"#)
        };
        match self.style {
            Style::Line => line(r#"fill="none" stroke-width="2""#),
            Style::Dashed => line(r#"fill="none" stroke-width="1.6" stroke-dasharray="5 4""#),
            Style::Marked => line(r#"fill="none" stroke-width="2""#) + &dots(r#"stroke-width="7""#),
            Style::Filled => line(&format!(r#"fill="{colour}" fill-opacity=".25" stroke-width="1.5""#)),
            Style::Dots => dots(r#"stroke-width="3.5" stroke-opacity=".4""#),
        }
    }

    fn key(&self, x: f64, y: f64) -> String {
        match self.style {
            Style::Dots => {
                format!(r#"<circle cx="{:.1}" cy="{y}" r="4" fill="{}" opacity=".7"/>"#, x + 13.0, self.colour)
            }
            _ => self.draw(vec![(x, y), (x + 18.0, y)]),
        }
    }
}

/// Puts figures of this crate together in one, two to a row.
pub fn grid(figures: &[String]) -> String {
    let placed = figures.iter().enumerate().map(|(i, figure)| {
        format!("<g transform=\"translate({} {})\">\n{figure}</g>", (i % 2) as f64 * WIDTH, (i / 2) as f64 * HEIGHT)
    });
    let (columns, rows) = (figures.len().clamp(1, 2), figures.len().div_ceil(2).max(1));
    document(columns as f64 * WIDTH, rows as f64 * HEIGHT, &placed.collect::<Vec<_>>().join("\n"))
}

/// An SVG document with a white background, which stays readable on a dark page.
fn document(width: f64, height: f64, content: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"
 font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{BLACK}">
<rect width="{width}" height="{height}" fill="white"/>
{content}
</svg>
"#
    )
}

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    // XML has no way to write most control characters.
    let legal = content.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    let escaped = legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{escaped}</text>"#)
}

/// Keeps the end of a long name, which is where paths differ.
fn shortened(name: &str) -> String {
    match name.char_indices().nth_back(MAX_NAME_LENGTH) {
        Some((start, first)) => format!("…{}", &name[start + first.len_utf8()..]),
        None => name.to_owned(),
    }
}
