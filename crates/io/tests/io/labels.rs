use skewboost_io::{LabelSpelling, Positive, Result, Table, TableOptions, read_table};

use crate::{assert_refused, file};

fn read(labels: &[&str], positive: Positive) -> Result<Table> {
    let rows: String = labels.iter().map(|label| format!("7,{label}\n")).collect();
    read_table(file(format!("x,label\n{rows}")), &TableOptions { positive, ..TableOptions::default() })
}

#[test]
fn the_usual_spellings_need_no_option() {
    for labels in [["0", "1", "0.0"], ["-1", "+1", "-1.0"], ["False", "TRUE", " false"], ["no", "Yes", "\"NO\""]] {
        assert_eq!(read(&labels, Positive::Usual).unwrap().labels, [false, true, false]);
    }
}

#[test]
fn other_values_need_the_positive_named() {
    assert_refused(read(&["ham", "spam"], Positive::Usual), r#""ham" and "spam"; say which"#);
    assert_refused(read(&["1", "2"], Positive::Usual), "--positive");
    assert_refused(read(&["0", "-1"], Positive::Usual), "--positive");
    assert_eq!(read(&["ham", "Spam"], Positive::Value("spam".into())).unwrap().labels, [false, true]);
    assert_eq!(read(&["0", "1"], Positive::Value("0".into())).unwrap().labels, [true, false]);
    assert_refused(read(&["ham", "spam"], Positive::Value("spm".into())), r#"no row has the positive label "spm""#);
}

#[test]
fn there_must_be_two_classes() {
    assert_refused(read(&[], Positive::Usual), "no rows");
    assert_refused(read(&["1", "1"], Positive::Usual), r#"every row has the label "1""#);
    assert_refused(
        read(&["0", "1", "-1"], Positive::Usual),
        r#"line 4: the label "-1" is a third value, after "0" and"#,
    );
    assert_refused(read(&["0", "1", ""], Positive::Usual), "line 4: the label is missing");

    let many: Vec<String> = (0..1000).map(|label| label.to_string()).collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    assert_refused(read(&many, Positive::Usual), r#"line 4: the label "2" is a third"#);
}

#[test]
fn a_kept_spelling_reads_later_files_alike() {
    let spelling = read(&["1", "2"], Positive::Value("2".into())).unwrap().spelling;
    let spelling: LabelSpelling = serde_json::from_str(&serde_json::to_string(&spelling).unwrap()).unwrap();
    assert_eq!(read(&["1"], Positive::Known(spelling.clone())).unwrap().labels, [false]);
    assert_eq!(read(&["2.0"], Positive::Known(spelling.clone())).unwrap().labels, [true]);
    assert_refused(read(&["0"], Positive::Known(spelling)), r#"line 2: the label "0" is a third"#);
}
