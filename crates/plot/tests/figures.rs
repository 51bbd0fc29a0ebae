//! Every figure is well-formed SVG that shows its data, whatever the data and the names are.

use roxmltree::Document;
use skewboost_metrics::{ErrorRates, Roc};
use skewboost_plot as plot;
use skewboost_threshold::{Simulation, Trials};

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(String::from)
        .collect()
}

/// The points of the last line that is drawn, as shares of the plotting area from its lower left corner.
fn last_line(svg: &str) -> Vec<(f64, f64)> {
    let document = Document::parse(svg).unwrap();
    let line = document.descendants().rfind(|node| node.has_tag_name("polyline")).unwrap();
    let size = |name| line.parent().unwrap().attribute(name).unwrap().parse::<f64>().unwrap();
    let numbers: Vec<f64> =
        line.attribute("points").unwrap().split(' ').map(|number| number.parse().unwrap()).collect();
    numbers.chunks(2).map(|point| (point[0] / size("width"), 1.0 - point[1] / size("height"))).collect()
}

#[test]
fn names_stay_text() {
    let (trials, name) = (Simulation::Paper.trials(100, 0).unwrap(), "=<b>\"a\" & 'b',</text>]]>");
    let long = "é".repeat(500);
    let shown = texts(&plot::grid(&[plot::det(&[name, "bell\u{7}", &long].map(|name| (name, trials.roc())))]));
    assert!(shown.iter().any(|text| text == name) && shown.iter().any(|text| text == "bell\u{fffd}"));
    assert!(shown.iter().all(|text| text.chars().count() < 60));
}

#[test]
fn normal_scores_give_a_straight_det_curve_in_a_small_file() {
    let svg = plot::det(&[("normal", Simulation::Useless.trials(500_000, 0).unwrap().roc())]);
    let inside: Vec<_> = last_line(&svg).into_iter().filter(|&(x, y)| x.min(y) > 0.3 && x.max(y) < 1.0).collect();
    let (first, last) = (inside[0], inside[inside.len() - 1]);
    let off_the_line =
        |&(x, y): &(f64, f64)| (first.1 + (x - first.0) * (last.1 - first.1) / (last.0 - first.0) - y).abs();
    assert!(inside.len() > 50 && inside.iter().all(|point| off_the_line(point) < 0.01));
    assert!(svg.len() < 30_000);
}

#[test]
fn a_sweep_is_drawn_in_order_on_a_log_axis() {
    let rates = [0.2, 0.0, 0.1].map(|far| ErrorRates { frr: 0.2 - far, far });
    let [left, middle, right] = last_line(&plot::lambda_sweep(&[10.0, 0.1, 1.0], &rates))[..] else { panic!() };
    assert!((middle.0 - 0.5).abs() < 0.01 && left.0 < 0.1 && left.1 < middle.1 && middle.1 < right.1);
}

#[test]
fn degenerate_data_gives_well_formed_figures() {
    let mut figures = vec![plot::roc(&[]), plot::det(&[]), plot::lambda_sweep(&[], &[]), plot::recall(&[], &[])];
    figures.push(plot::lambda_sweep(&[1.0, f64::NAN], &[ErrorRates { frr: 0.0, far: 0.0 }; 2]));
    for scores in [
        [0.0, 0.0],
        [f64::NEG_INFINITY, f64::INFINITY],
        [f64::MIN, f64::MAX],
        [1.0, 1f64.next_up()],
        [0.0, 5e-324],
        [1e17, 1e17 + 16.0],
    ] {
        let roc = Roc::new(&scores, &[false, true], None).unwrap();
        figures.extend([plot::roc(&[("", &roc)]), plot::det(&[("a", &roc); 99])]);
        figures.extend([plot::distributions(&roc, Some(0.0), true), plot::rates_by_threshold(&roc, None, false)]);
    }
    let trials = Trials::new(&[1.0; 2], &[0.0; 2], &[false, true], None).unwrap();
    figures.push(plot::thresholds(&trials, &[("none", |_| f64::INFINITY)]));
    for svg in figures {
        assert!(texts(&svg).len() >= 3 && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    }
}
