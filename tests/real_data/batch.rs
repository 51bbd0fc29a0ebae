//! Batch boosting on the six tables.

use skewboost::boost::{Balancing, Booster, Criterion, Method, Trees};
use skewboost::data::Dataset;

use crate::{TABLES, table};

const BALANCINGS: [Balancing; 3] = [Balancing::None, Balancing::ViolaJones, Balancing::PhamCham];

fn tables() -> [[Dataset<'static>; 2]; 6] {
    TABLES.map(|name| [table(name, "train"), table(name, "test")])
}

/// The geometric mean of the test costs.
fn mean_cost(booster: Booster<Trees>, criterion: Criterion, tables: &[[Dataset; 2]]) -> f64 {
    let booster = booster.criterion(criterion);
    let log_cost = |[train, test]: &[Dataset; 2]| {
        let rates = booster.train(train).unwrap().classifier.error_rates(test).unwrap();
        criterion.cost(rates, test.targets().positive_share()).ln()
    };
    (tables.iter().map(log_cost).sum::<f64>() / tables.len() as f64).exp()
}

#[test]
#[ignore = "needs the tables"]
fn lambda_trades_the_errors_on_test_data_under_every_balancing() {
    for (name, [train, test]) in TABLES.iter().zip(tables()) {
        for (balancing, depth) in BALANCINGS.into_iter().flat_map(|balancing| [(balancing, 1), (balancing, 3)]) {
            let rates = [0.1, 1.0, 10.0].map(|lambda| {
                let booster =
                    Booster::new(Trees::depth(depth)).balancing(balancing).criterion(Criterion::rates(lambda));
                booster.train(&train).unwrap().classifier.error_rates(&test).unwrap()
            });
            assert!(rates.is_sorted_by(|a, b| a.frr >= b.frr && a.far <= b.far), "{name}, {balancing:?}: {rates:?}");
        }
    }
}

/// Prints the table in `docs/boosting.md`.
#[test]
#[ignore = "needs the tables"]
fn the_default_beats_the_exact_trainers_where_lambda_is_large() {
    let tables = tables();
    let criteria = [Criterion::rates(1.0), Criterion::rates(10.0), Criterion::risk(1.0), Criterion::risk(10.0)];
    let row = |method, balancing, folds| {
        let booster = Booster::new(Trees::depth(1)).method(method).balancing(balancing).folds(folds);
        let costs = criteria.map(|criterion| mean_cost(booster.clone(), criterion, &tables));
        println!("| {method:?} | {balancing:?} | {folds} | {} |", costs.map(|cost| format!("{cost:.4}")).join(" | "));
        costs
    };
    let mut rows = Vec::new();
    for (method, folds) in [(Method::Discrete, 0), (Method::Discrete, 5), (Method::Gentle, 0), (Method::Gentle, 5)] {
        rows.extend(BALANCINGS.map(|balancing| ((method, balancing, folds), row(method, balancing, folds))));
    }
    rows.extend([0, 5].map(|folds| {
        ((Method::LeastSquares, Balancing::None, folds), row(Method::LeastSquares, Balancing::None, folds))
    }));

    let default = rows.iter().find(|(key, _)| *key == (Method::Gentle, Balancing::default(), 5)).unwrap().1;
    let mut exact = rows.iter().filter(|((method, _, folds), _)| (*method, *folds) == (Method::Discrete, 0));
    assert!(exact.all(|(_, costs)| default[1] < costs[1]));
}
