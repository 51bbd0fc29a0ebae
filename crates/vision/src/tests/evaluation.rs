use crate::{Detection, Error, Evaluation, Rect};

fn at(x: i32) -> Rect {
    Rect::new(x, 0, 10, 10)
}

fn detections(found: &[(i32, f64)]) -> Vec<Detection> {
    found.iter().map(|&(x, score)| Detection { rect: at(x), score, neighbors: 1, contrast: 1.0 }).collect()
}

#[test]
fn a_worked_example() {
    // By falling score: a hit, a second box on that object, then a miss tied with a hit, then a hit.
    let (first, second) = (detections(&[(1, 8.0), (0, 9.0), (22, 1.0)]), detections(&[(6, 5.0), (45, 5.0)]));
    let evaluation = Evaluation::new([(&[at(0), at(20)][..], &first[..]), (&[at(0), at(40)], &second)], 0.3).unwrap();
    let curve: Vec<_> = evaluation.curve.iter().map(|point| (point.recall, point.false_positives)).collect();
    assert_eq!(curve, [(0.25, 0), (0.25, 1), (0.5, 2), (0.75, 2)]);
    assert_eq!([0, 1, 2].map(|limit| evaluation.recall_at(limit)), [0.25, 0.25, 0.75]);
    assert_eq!([evaluation.counts(5.0), evaluation.counts(9.5)], [(2, 2), (0, 0)]);
    assert!((evaluation.average_precision() - (0.25 + 0.5 * 0.6)).abs() < 1e-12);
    assert_eq!(evaluation.recall_at_equal_precision(), 0.6);
}

#[test]
fn nothing_found_scores_zero_and_nothing_to_find_is_refused() {
    assert_eq!(Evaluation::new([(&[at(0)][..], &[][..])], 0.3).unwrap().average_precision(), 0.0);
    assert!(matches!(Evaluation::new([(&[][..], &detections(&[(0, 1.0)])[..])], 0.3), Err(Error::NoObjects)));
}
