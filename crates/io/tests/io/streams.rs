use skewboost_io::{Batch, Positive, Result, TableOptions, TableReader, TextColumn, read_table};

use crate::{assert_refused, file, named, strings};

const LONG: usize = 150_000;

/// Rows of two lines, with every kind of quote, so that blocks end in awkward places.
fn long_table() -> String {
    let padding = "-".repeat(40);
    let row = |row| format!("{row},5\" disk,\"a \"\"b\"\",{padding}\n{row}\",{}\r\n", row / (LONG - 10));
    std::iter::once("x,size,note,label\r\n".into()).chain((0..LONG).map(row)).collect()
}

fn batches(reader: Result<TableReader>) -> Result<Vec<Batch>> {
    reader?.collect()
}

#[test]
fn batches_add_up_to_the_whole_table() {
    let file = file(long_table());
    let whole = read_table(&file, &named(&["x"])).unwrap();
    assert!(whole.features.iter().copied().eq((0..LONG).map(|row| row as f32)));

    let labelled = batches(TableReader::labelled(&file, &named(&["x"]))).unwrap();
    assert!(labelled.len() > 1);
    assert!(labelled.iter().flat_map(|batch| &batch.features).eq(&whole.features));
    assert!(labelled.iter().flat_map(|batch| &batch.labels).eq(&whole.labels));
    assert!(labelled.iter().flat_map(|batch| batch.lines.clone()).eq((2..).step_by(2).take(LONG)));

    for batch in batches(TableReader::unlabelled(&file, &named(&["x"]), &strings(&["note"]))).unwrap() {
        let notes = batch.features.iter().map(|row| format!("a \"b\",{}\n{row}", "-".repeat(40)));
        assert!(batch.kept[1] == notes.collect());
    }
}

#[test]
fn the_first_bad_row_ends_the_stream() {
    let text = long_table().replace("\n140000,", "\nfirst,").replace("\n149000,", "\nsecond,");
    let mut reader = TableReader::labelled(file(text), &named(&["x"])).unwrap();
    assert_refused(reader.find(Result::is_err).unwrap(), "line 280002: \"first\"");
    assert!(reader.next().is_none());
}

#[test]
fn one_class_will_do_if_it_can_be_told() {
    let labels = |label: &str, positive| {
        let options = TableOptions { positive, ..TableOptions::default() };
        batches(TableReader::labelled(file(format!("x,label\n1,{label}\n")), &options)).map(|all| all[0].labels[0])
    };
    assert!(labels("yes", Positive::Usual).unwrap());
    assert!(!labels("-1", Positive::Usual).unwrap());
    assert!(!labels("ham", Positive::Value("spam".into())).unwrap());
    assert_refused(labels("ham", Positive::Usual), "--positive");
}

#[test]
fn prediction_keeps_labels_as_text_and_needs_none() {
    let open = |text: &[u8]| TableReader::unlabelled(file(text), &named(&["x"]), &strings(&["id", "ID"])).unwrap();
    let mut reader = open(b"id;x;label\n007;0,5;Ham\nK\xf6ln;2;\n1,50;3;other\n");
    assert_eq!(reader.kept_names(), ["label", "id"]);
    let ids = TextColumn::from_iter([&b"007"[..], b"K\xf6ln", b"1.50"]);
    assert_eq!(reader.next().unwrap().unwrap().kept, [TextColumn::from_iter(["Ham", "", "other"]), ids]);

    assert_eq!(open(b"x,id\n1,a\n").kept_names(), ["id"]);
    assert_refused(open(b"x,id\n").next().unwrap(), "no rows");
}
