use ndarray::array;
use proptest::prelude::*;
use skewboost_io::{Features, MAX_COLUMNS, MAX_LINE_BYTES, TableOptions, read_table};

use crate::{assert_refused, file, named, seeded, strings, table};

fn column(cells: &[&str]) -> Vec<f32> {
    let rows: String = cells.iter().enumerate().map(|(row, cell)| format!("{cell},{}\n", row % 2)).collect();
    table(format!("x,label\n{rows}")).unwrap().features.into_iter().collect()
}

#[test]
fn missing_markers_are_nan() {
    assert!(column(&["", " ", "NA", "NaN", "nan", "?", "n/a", "NULL", "#N/A", "\"\""]).iter().all(|x| x.is_nan()));
}

#[test]
fn booleans_are_numbers() {
    assert_eq!(column(&["True", "FALSE"]), [1.0, 0.0]);
}

#[test]
fn huge_values_keep_their_order() {
    let values = column(&["-inf", "-1e300", "-1e39", "1e38", "3e38", "1e39", "1e300", "1.001e300", "1.79e308", "Inf"]);
    assert!(values.is_sorted_by(|a, b| a < b), "{values:?}");
    assert_eq!((values[0], values[3], values[9]), (f32::NEG_INFINITY, 1e38, f32::INFINITY));
}

#[test]
fn a_text_column_is_named_with_the_way_out() {
    let text = "user id,x,label\n1,2,0\nA7,3,1\n";
    assert_refused(table(text), r#"line 3: "A7" in column "user id" is not a number"#);
    assert_refused(table(text), r#"--ignore "user id""#);

    let ignoring = |name| TableOptions { features: Features::AllBut(strings(&[name])), ..TableOptions::default() };
    assert_eq!(read_table(file(text), &ignoring("User ID")).unwrap().features, array![[2.0], [3.0]]);
    assert_refused(read_table(file(text), &ignoring("id")), r#"no column "id""#);
}

#[test]
fn columns_are_matched_by_name() {
    let text = file("label,B,note,a,note\n0,1,x,2,y\n1,3,x,4,y\n");
    assert_eq!(read_table(&text, &named(&["a", "b"])).unwrap().features, array![[2.0, 1.0], [4.0, 3.0]]);
    assert_refused(read_table(&text, &named(&["a", "c"])), r#"no column "c"; its columns are "label", "B""#);
    assert_refused(read_table(&text, &named(&["a", "A"])), r#"no column "A""#);
    assert_refused(read_table(&text, &named(&["note"])), r#"more than one column is named "note""#);
    assert_eq!(table("x,X,label\n1,2,0\n3,4,1\n").unwrap().features, array![[1.0, 2.0], [3.0, 4.0]]);
}

#[test]
fn weights_and_further_numbers_are_no_features() {
    let options = TableOptions { weight: Some("w".into()), numbers: strings(&["c"]), ..TableOptions::default() };
    let read = |weight| read_table(file(format!("w,x,c,label\n0,1,0.1,0\n{weight},2,0.2,1\n")), &options);
    let table = read("2.5").unwrap();
    assert_eq!(table.feature_names, ["x"]);
    assert_eq!((table.weights, table.numbers), (Some(vec![0.0, 2.5]), vec![vec![0.1, 0.2]]));
    for weight in ["-1", "NaN", "inf", ""] {
        assert_refused(read(weight), &format!("line 3: the weight {weight:?}"));
    }
}

#[test]
fn files_that_are_no_tables_say_so() {
    assert_refused(table(""), "it is empty");
    assert_refused(table(" \n\n"), "it is empty");
    assert_refused(table("PK\x03\x04\x14\0"), "save or unpack it as CSV");
    assert_refused(table("1,2,0\n3,4,1\n"), "no header");
    assert_refused(table("a;b;class\n1;2;0\n"), r#"--label. Its columns are "a", "b" and "class""#);
    assert_refused(table("label\n0\n1\n"), "no column is left");
    assert_refused(read_table("no such file.csv", &TableOptions::default()), "no such file.csv: cannot read it");
}

#[test]
fn limits_are_enforced() {
    assert_refused(table(format!("label{}\n", ",x".repeat(MAX_COLUMNS))), "more columns than the limit");
    let rows = "1,0\n".repeat(100);
    assert_refused(table(format!("x,label\n{rows}{},1\n", "1".repeat(MAX_LINE_BYTES))), "line 102: the row is longer");
}

#[test]
fn rows_may_be_wider_than_a_block() {
    let header: String = (0..50_000).map(|column| format!("x{column},")).collect();
    let row = "0.015625,".repeat(50_000);
    let table = table(format!("A title\n{header}label\n{row}0\n{row}1\n")).unwrap();
    assert_eq!(table.features, ndarray::Array2::from_elem((2, 50_000), 0.015625));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn numbers_read_as_the_standard_library_reads_them(
        cells in prop::collection::vec("[-+]?([0-9]{1,20}\\.?|[0-9]{0,9}\\.[0-9]{1,20})([eE][-+]?[0-9]{1,3})?", 40),
        mark in "[.,]",
    ) {
        let rows: String = cells.iter().map(|cell| format!("{};1\n", cell.replace('.', &mark))).collect();
        let options = TableOptions { numbers: strings(&["x"]), ..named(&[]) };
        let table = read_table(file(format!("x;label\n0{mark}5;0\n{rows}")), &options).unwrap();
        for (cell, value) in cells.iter().zip(&table.numbers[0][1..]) {
            prop_assert_eq!(value.to_bits(), cell.parse::<f64>().unwrap().to_bits(), "{}", cell);
        }
    }

    #[test]
    fn any_text_gives_a_table_or_a_message(text in "(x,label\n)?([01,;\"\n\r\t .'-]|label){0,40}") {
        match table(text) {
            Ok(table) => prop_assert_eq!(table.features.nrows(), table.labels.len()),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }
}
