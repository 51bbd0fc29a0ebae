use std::path::PathBuf;

use skewboost_io::{Confidence, Result, ScoreList, ScoreOptions, TableReader, read_genuine_and_impostor, read_scores};

use crate::{assert_refused, file};

fn read(text: &str) -> Result<ScoreList> {
    read_scores(file(text), &ScoreOptions::default())
}

fn read_apart(genuine: &str) -> Result<ScoreList> {
    read_genuine_and_impostor(file(genuine), file("-3\n"), &ScoreOptions::default())
}

#[test]
fn every_layout_gives_the_same_list() {
    for text in [
        "label,score\n1,0.1\n0,-3\n",
        "Score;id;Label\r\n0,1;a;yes\r\n-3;b;no\r\n",
        "1 0.1\n-1 -3\n",
        "# label score\n1 0.1\n-1 -3\n",
        "# run 7\n  1 0.1 \n\n -1 \t -3",
        "ann\tann\tmy photo.png\t0.1\nann\tbob\tp\t-3\n",
        "1,0.1\n0,-3\n",
        "1, 0.1\n0, -3\n",
        "1 0,1\n0 -3\n",
        "ann ann a/1.png 0.1\nann bob b/1.png -3\n",
        "7 7 1 0.1\n7 8 2 -3\n",
        "ann m1 ann p 0.1\nann m1 bob p -3\n",
    ] {
        let list = read(text).unwrap();
        assert_eq!((list.scores, list.labels), (vec![0.1, -3.0], vec![true, false]), "{text}");
    }
}

#[test]
fn genuine_and_impostor_files() {
    for text in ["0.1\n2\n", " 0,1\r\n 2\r\n", "score\n0,1\n2\n", "Genuine\n0.1\n2", "a.png 0.1\nb.png 2\n"] {
        let list = read_apart(text).unwrap();
        assert_eq!((list.scores, list.labels), (vec![0.1, 2.0, -3.0], vec![true, true, false]), "{text}");
    }
    assert_refused(read_apart("similarity,quality\n0.1,9\n"), r#"no column "score""#);
    assert_eq!(read_apart("0,87\n1,25\n").unwrap().scores, [0.87, 1.25, -3.0]);
    assert_refused(read_apart("0.1 7\n0.2 8\n"), "no header");
    assert_refused(read_apart("Experiment 1\n0.1\n0.2\n"), "line 1: this line is unlike the scores");
    assert_refused(read_apart("0.1\noops\n"), r#"line 2: "oops""#);
    assert_refused(read_apart("0.1x\n0.2\n"), "0.1x");
}

#[test]
fn missing_scores_are_passed_on() {
    let count = |list: Result<ScoreList>| list.unwrap().scores.iter().filter(|score| score.is_nan()).count();
    assert_eq!(count(read("label,score\n1,\n0,NaN\n0,1\n")), 2);
    assert_eq!(count(read("1 nan\n-1 0.5\n")), 1);
    assert_eq!(count(read_apart("nan\n1\n")), 1);
    assert_eq!(count(read_apart("score\n\"\"\n1\n")), 1);
}

#[test]
fn options_name_other_columns() {
    let options = ScoreOptions {
        label: "y".into(),
        score: "s".into(),
        confidence: Confidence::Column("q".into()),
        weight: Some("w".into()),
        ..ScoreOptions::default()
    };
    let list = read_scores(file("w,q,s,y\n1,2,3,1\n4,5,6,0\n"), &options).unwrap();
    assert_eq!((list.weights, list.confidences), (Some(vec![1.0, 4.0]), Some(vec![2.0, 5.0])));
    assert_eq!(list.scores, [3.0, 6.0]);
    assert_refused(read_scores(file("w,s,y\n1,3,1\n"), &options), r#"no column "q""#);
}

#[test]
fn lists_that_cannot_be_told_are_refused() {
    assert_refused(read("0.1\n0.2\n"), "no header");
    assert_refused(read("1,0.1,7,8\n1,1,7,8\n"), "no header");
    assert_refused(read("truth,similarity\n1,0.1\n0,0.2\n"), "--label");
    for title in ["Scores of run 1", "Scores of run: 1", "Face test 2024"] {
        assert_refused(read(&format!("{title}\nann ann p 0.1\nann bob p 0.2\n")), "if it is a title");
    }
    assert_eq!(read("ann ann p 87\ns1 s2 p 12\n").unwrap().scores, [87.0, 12.0]);
    assert_refused(read("1 0.1\n1 0.2\n"), "both classes");
}

#[test]
fn lists_stream_with_or_without_labels() {
    let open = |text| TableReader::scores(file(text), &ScoreOptions::default(), &[]).unwrap().next().unwrap().unwrap();
    assert_eq!(open("confidence,score\n2,1\n").numbers, [[1.0], [2.0]]);
    assert_eq!(open("0.5\n").numbers, [[0.5]]);
    assert_eq!(open("a a p 1\na b p 2\n").kept, [["1", "0"].into_iter().collect()]);
}

#[test]
#[ignore = "needs SKEWBOOST_DATA"]
fn files_from_bob_and_pyeer_are_read_in_full() {
    let folder = PathBuf::from(std::env::var_os("SKEWBOOST_DATA").unwrap()).join("scores/plain");
    let last_column = |name: &str| -> Vec<u64> {
        let text = std::fs::read_to_string(folder.join(name)).unwrap();
        text.lines().map(|line| line.split_whitespace().last().unwrap().parse::<f64>().unwrap().to_bits()).collect()
    };
    let bits = |list: Result<ScoreList>| list.unwrap().scores.into_iter().map(f64::to_bits).collect::<Vec<_>>();
    let options = ScoreOptions::default();
    for name in ["bob_2col.dev.txt", "bob_2col.eval.txt", "bob_4col.dev.txt", "bob_4col.eval.txt"] {
        assert_eq!(bits(read_scores(folder.join(name), &options)), last_column(name));
    }
    for name in ["pyeer_exp1", "pyeer_exp3"] {
        let (genuine, impostor) = (format!("{name}.genuine.txt"), format!("{name}.impostor.txt"));
        let list = read_genuine_and_impostor(folder.join(&genuine), folder.join(&impostor), &options);
        assert_eq!(bits(list), [last_column(&genuine), last_column(&impostor)].concat());
    }
}
