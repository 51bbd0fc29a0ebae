//! One table, as people and programs save it.

use ndarray::array;
use skewboost_io::read_table;

use crate::{assert_refused, file, named, table};

const CLEAN: &str = "a,b,label\n1.5,-2,1\n0.125,1000,0\n";

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) {
    let table = table(bytes).unwrap();
    assert_eq!(table.features, array![[1.5, -2.0], [0.125, 1000.0]]);
    assert_eq!(table.feature_names, ["a", "b"]);
    assert_eq!(table.labels, [true, false]);
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn separators_line_ends_and_encodings() {
    for separator in [",", ";", "\t", "|", " ", "   ", " , ", "; "] {
        for line_end in ["\n", "\r\n", "\r", " \n", "\r\r\n"] {
            let text = CLEAN.replace(',', separator).replace('\n', line_end);
            assert_clean(&text);
            assert_clean(text.trim_end());
            assert_clean(format!("\u{feff}{text}"));
            assert_clean(utf16(&text, u16::to_le_bytes));
            assert_clean(utf16(&text, u16::to_be_bytes));
        }
    }
}

#[test]
fn decimal_commas() {
    assert_clean(CLEAN.replace(',', ";").replace('.', ","));
    assert_clean(CLEAN.replace(',', "\t").replace('.', ","));
    assert_clean("a,b,label\n\"1,5\",-2,\"1,0\"\n\"0,125\",1000,0\n");
    assert_eq!(table("a;label\n1.2340;0\n650;1\n").unwrap().features, array![[1.234], [650.0]]);
    assert_eq!(table("a;label\n1,234;0\n2;1\n").unwrap().features, array![[1.234], [2.0]]);
}

#[test]
fn the_typographic_minus() {
    assert_clean(CLEAN.replace('-', "−"));
}

#[test]
fn decimal_commas_may_first_appear_late() {
    let text = format!("a;label\n{}1,5;1\n", "1;0\n".repeat(200_000));
    assert_eq!(table(text).unwrap().features.last(), Some(&1.5));
    assert_refused(table(format!("a;label\n{}1.500;1\n", "1;0\n".repeat(200_000))), "thousands separator");
}

#[test]
fn ambiguous_numbers_are_refused() {
    for text in [
        "a,label\n\"1,234\",0\n",
        "a\tlabel\n1,234\t0\n",
        "a,label\n\"1,234.5\",0\n",
        "a;label\n1.234;0\n1,5;1\n",
        "a;label\n1.234,5;0\n",
        "a;label\n1.234;0\n12.500;1\n",
        "a;label\n1,234;0\n-650;1\n",
        "a\tlabel\n1.234\t0\n650\t1\n",
        "a;label\n1\u{a0}234,5;0\n",
    ] {
        assert_refused(table(text), "line 2: \"1");
        assert_refused(table(text), "thousands separator");
    }
}

#[test]
fn titles_above_the_header() {
    for title in ["Results", "2024", "Results,,\n,,", "sep=,", "The label is 1 if ill", "\"A\" list", "label,trial 7"] {
        assert_clean(format!("{title}\n{CLEAN}"));
        assert_clean(format!("{title}\n\n{CLEAN}").replace(',', ";"));
    }
    assert_clean(format!("Exported by,me\nYear,2024\n{CLEAN}"));
    assert_clean(format!("# {CLEAN}"));
}

#[test]
fn blank_rows_quotes_spaces_and_case() {
    assert_clean("\n a , b , LABEL \n\n1.5,-2, Yes\n,,\n  \n\"\",\"\",\"\"\n0.125,1e3,NO\n,,\n");
    assert_clean("\"a\",\"b\",\"label\"\n\"1.5\", \"-2\" ,\"1\"\n\" 0.125\",\"1000\",\"0\"\n");
}

#[test]
fn index_columns_and_trailing_separators() {
    assert_clean(",a,b,label\n0,1.5,-2,1\n1,0.125,1000,0\n");
    assert_clean("\"\",Unnamed: 0,a,b,label\nr1,0,1.5,-2,1\nr2,1,0.125,1000,0\n");
    assert_clean("\"\",a,b,label\n\"1\",1.5,-2,1\n\"1.1\",0.125,1000,0\n");
    assert_clean(CLEAN.replace('\n', ",,\n"));
    assert_clean("a,b,label\n1.5,-2,1,\n0.125,1000,0,\n");
    assert_clean("a,b,label,\n1.5,-2,1\n0.125,1000,0\n");
    assert_refused(table("a,,label\n1,2,0\n"), r#"line 2: column 2 holds "2" but has no name"#);
    assert_refused(table(",a,label\n1,2,0\n0.5,2,1\n"), r#"line 3: column 1 holds "0.5" but has no name"#);
    assert_refused(table(b"gr\xf6\xdfe,gr\xfc\xdfe,label\n1,2,0\n"), "not saved as UTF-8");
    assert_refused(table("a,a,label\n1,2,0\n"), r#"more than one column is named "a""#);
}

#[test]
fn broken_rows_are_refused_by_line() {
    assert_refused(table(format!("{CLEAN}\n1,0\n")), r#"line 5: expected 3 cells, but found 2 in "1,0""#);
    assert_refused(table(format!("{CLEAN}1,5,0,\n")), "line 4: expected 3 cells, but found 4");
    assert_refused(table(format!("{CLEAN}\"1,2,0\n1,2,0\n")), "line 4: a cell opens with a quote");
    assert_refused(table(format!("{CLEAN}\"1\"5,2,0\n")), "line 4: a cell opens with a quote");
    assert_refused(table(format!("{CLEAN}{CLEAN}")), "line 4: the header stands here again");
    assert_refused(table(format!("{CLEAN}1 2,2,0\n")), r#"line 4: "1 2""#);
}

#[test]
fn data_is_never_taken_for_a_header() {
    let options = named(&["0", "1"]);
    assert_eq!(read_table(file("0,1,label\n0,1,0\n1,0,1\n"), &options).unwrap().labels, [false, true]);
    assert_refused(read_table(file("a,b,label\n0,1,0\n1,0,1\n"), &options), r#"no column "0""#);
    assert_refused(read_table(file("id,a,b,label\nx,0,1,0\ny,1,0,1\n"), &options), r#"no column "0""#);
}
