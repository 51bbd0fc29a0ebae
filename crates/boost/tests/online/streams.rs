//! Streams that are not shuffled, or that change.

use super::*;

fn sorted_by(data: &Dataset, key: impl Fn(usize) -> f32) -> Dataset<'static> {
    let mut rows: Vec<usize> = (0..data.len()).collect();
    rows.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    data.select(&rows).unwrap()
}

fn changed(data: &Dataset, change: impl Fn(f32) -> f32) -> Dataset<'static> {
    Dataset::new(data.features().mapv(change), data.labels()).unwrap()
}

#[test]
fn a_stream_may_be_sorted_by_label() {
    let (stream, test) = (data(5000, 0), data(5000, 1));
    for sign in [1.0, -1.0] {
        let sorted = sorted_by(&stream, |row| sign * f32::from(stream.labels()[row]));
        let cost = cost(&taught(blank(settings()), &sorted), &test);
        assert_near_batch(cost, 1.4);
    }
}

#[test]
fn a_stream_may_be_sorted_by_a_feature() {
    let (stream, test) = (data(5000, 0), data(5000, 1));
    for (column, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (2, -1.0)] {
        let sorted = sorted_by(&stream, |row| sign * stream.features()[(row, column)]);
        let cost = cost(&taught(blank(settings()), &sorted), &test);
        assert_near_batch(cost, 1.6);
    }
}

#[test]
fn updates_of_one_class_do_not_wipe_out_the_other() {
    let mut model = taught(blank(OnlineSettings { half_life: Some(500.0), ..settings() }), &data(2000, 0));
    samples(&data(30_000, 1)).filter(|sample| sample.1).for_each(|(row, _)| _ = model.learn(&row, true, 1.0).unwrap());
    assert_near_batch(cost(&model, &data(5000, 2)), 1.25);
}

#[test]
fn features_may_leave_their_early_range() {
    let far_away = |value: f32| 1000.0 + 50.0 * value;
    let model = taught(taught(blank(settings()), &data(1000, 0)), &changed(&data(10_000, 1), far_away));
    let cost = cost(&model, &changed(&data(5000, 2), far_away));
    assert_near_batch(cost, 1.25);
}

#[test]
fn forgetting_recovers_from_a_change_of_concept() {
    let mirrored = |rows, seed| changed(&data(rows, seed), |value| -value);
    // The cost soon after the change, and at the end of the second half.
    let [remembering, forgetting] = [None, Some(500.0)].map(|half_life| {
        let (test, model) =
            (mirrored(5000, 3), taught(blank(OnlineSettings { half_life, ..settings() }), &data(5000, 0)));
        assert!(cost(&model, &test) > 0.5);
        let soon = taught(model, &mirrored(1500, 1));
        [cost(&soon, &test), cost(&taught(soon, &mirrored(3500, 2)), &test)]
    });
    assert_near_batch(forgetting[1], 1.4);
    assert!(forgetting[0] < 0.85 * remembering[0], "{forgetting:?} against {remembering:?}");
}
