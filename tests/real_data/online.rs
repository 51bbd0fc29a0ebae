//! Online boosting against batch boosting on the six tables.

use rayon::prelude::*;
use skewboost::boost::{
    Booster, Criterion, Method, OnlineBooster, OnlineSettings, OnlineStump, Reweighting, Stump, TableClassifier,
};
use skewboost::data::Dataset;

use crate::{TABLES, table};

const COLUMNS: [&str; 7] =
    ["batch", "gentle batch", "first tenth", "Oza-Russell", "polarity", "from nothing", "sorted by label"];

fn updated(mut model: OnlineBooster, data: &Dataset, rows: impl IntoIterator<Item = usize>) -> TableClassifier {
    for row in rows {
        model.learn(&data.features().row(row).to_vec(), data.labels()[row], 1.0).unwrap();
    }
    model.classifier().unwrap()
}

/// The test cost of 30 stumps, trained in each of the ways of [`COLUMNS`].
fn costs(name: &str, criterion: Criterion) -> [f64; 7] {
    let (train, test) = (table(name, "train"), table(name, "test"));
    let booster = |method| Booster::new(Stump).rounds(30).criterion(criterion).method(method);
    let first = train.select(&(0..train.len() / 10).collect::<Vec<_>>()).unwrap();
    let start = booster(Method::Discrete).train(&first).unwrap();
    let carry_on = |reweighting| {
        let settings = OnlineSettings { reweighting, ..start.settings.into() };
        let model = OnlineBooster::from_batch(OnlineStump::default(), &start.classifier, &first, settings);
        updated(model.unwrap(), &train, first.len()..train.len())
    };
    let blank = OnlineBooster::new(OnlineStump::default(), train.features().ncols(), start.settings.into()).unwrap();
    let mut sorted: Vec<usize> = (0..train.len()).collect();
    sorted.sort_by_key(|&row| train.labels()[row]);

    let classifiers = [
        booster(Method::Discrete).train(&train).unwrap().classifier,
        booster(Method::Gentle).train(&train).unwrap().classifier,
        start.classifier.clone(),
        carry_on(Reweighting::OzaRussell),
        carry_on(Reweighting::Polarity),
        updated(blank.clone(), &train, 0..train.len()),
        updated(blank, &train, sorted),
    ];
    classifiers
        .map(|classifier| criterion.cost(classifier.error_rates(&test).unwrap(), test.targets().positive_share()))
}

#[test]
#[ignore = "needs the tables in SKEWBOOST_DATA"]
fn updates_lower_the_cost_to_near_that_of_a_batch() {
    let cases: Vec<(&str, f64)> = TABLES.iter().flat_map(|&name| [(name, 1.0), (name, 10.0)]).collect();
    let rows: Vec<_> = cases.par_iter().map(|&(name, lambda)| costs(name, Criterion::rates(lambda))).collect();
    let ratios: [f64; 7] = std::array::from_fn(|column| {
        rows.iter().map(|costs| costs[column] / costs[0]).product::<f64>().powf(1.0 / rows.len() as f64)
    });

    println!("| table | λ | {} |", COLUMNS.join(" | "));
    for ((name, lambda), costs) in cases.iter().zip(&rows) {
        println!("| {name} | {lambda} | {} |", costs.map(|cost| format!("{cost:.3}")).join(" | "));
    }
    println!("| ratio to batch | | {} |", ratios.map(|ratio| format!("{ratio:.2}")).join(" | "));

    let [_, _, first_tenth, oza_russell, polarity, from_nothing, sorted] = ratios;
    assert!(oza_russell <= 1.25 && polarity <= 1.4);
    assert!(oza_russell < first_tenth);
    assert!(from_nothing < 1.4 && sorted < 1.8);
}
