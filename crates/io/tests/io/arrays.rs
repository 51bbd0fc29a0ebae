use ndarray::{Array2, array, s};
use skewboost_io::{ScoreOptions, TableOptions, TableReader, read_scores, read_table};

use crate::{assert_refused, file, named, table};

fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}  \n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn doubles(array: &Array2<f64>) -> Vec<u8> {
    let data: Vec<u8> = array.iter().flat_map(|value| value.to_le_bytes()).collect();
    npy("<f8", "False", &format!("{:?}", array.dim()), &data)
}

#[test]
fn every_number_type_in_either_byte_order() {
    macro_rules! case {
        ($code:literal, $type:ty, $value:expr) => {
            let elements = [$value as $type, 1 as $type, 3 as $type, 0 as $type];
            for (order, data) in [('<', elements.map(<$type>::to_le_bytes)), ('>', elements.map(<$type>::to_be_bytes))]
            {
                let table = table(npy(&format!("{order}{}", $code), "False", "(2, 2)", data.as_flattened())).unwrap();
                assert_eq!((table.features, table.labels), (array![[$value as f32], [3.0]], vec![true, false]));
            }
        };
    }
    case!("f4", f32, -0.1f64);
    case!("f8", f64, -0.1f32);
    case!("i1", i8, -100);
    case!("i2", i16, -1000);
    case!("i4", i32, -100_000i64);
    case!("i8", i64, -100_000);
    case!("u1", u8, 200);
    case!("u2", u16, 60_000);
    case!("u4", u32, 4e9);
    case!("u8", u64, 1e19);
    assert_eq!(table(npy("|b1", "False", "(2, 2)", &[0, 1, 1, 0])).unwrap().features, array![[0.0], [1.0]]);

    let halves = [0xc100, 0x7bff, 0x3c00, 0x0001, 0x7c00, 0].map(u16::to_le_bytes);
    let table = table(npy("<f2", "False", "(2, 3)", halves.as_flattened())).unwrap();
    assert_eq!(table.features, array![[-2.5, 65504.0], [1.0 / 16_777_216.0, f32::INFINITY]]);
}

#[test]
fn long_arrays_in_either_order_whole_or_in_batches() {
    let value = |(row, column)| if column == 3 { (row % 2) as f64 } else { (4 * row + column) as f64 };
    let array = Array2::from_shape_fn((200_003, 4), value);
    let by_column: Vec<u8> = array.t().iter().flat_map(|value| value.to_le_bytes()).collect();
    for file in [file(doubles(&array)), file(npy("<f8", "True", "(200003, 4)", &by_column))] {
        let table = read_table(&file, &TableOptions::default()).unwrap();
        assert_eq!(table.feature_names, ["f0", "f1", "f2"]);
        assert!(table.features == array.slice(s![.., ..3]).mapv(|value| value as f32));
        assert!(table.labels.iter().copied().eq(array.column(3).iter().map(|&label| label == 1.0)));

        let batches: Vec<_> = TableReader::labelled(&file, &named(&["f2", "f0"])).unwrap().flatten().collect();
        assert!(batches.len() > 1);
        assert!(batches.iter().flat_map(|batch| &batch.features).eq(table.features.slice(s![.., ..;-2])));
        assert!(batches.iter().flat_map(|batch| batch.lines.clone()).eq(1..=200_003));
    }
}

#[test]
#[cfg(unix)]
fn arrays_and_text_may_come_through_a_pipe() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    for bytes in [npy("|u1", "True", "(2, 2)", &[5, 6, 1, 0]), b"x,label\n5,1\n6,0\n".to_vec()] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(&bytes).unwrap();
        drop(writer);
        let table = read_table(format!("/dev/fd/{}", reader.as_raw_fd()), &TableOptions::default()).unwrap();
        assert_eq!((table.features, table.labels), (array![[5.0], [6.0]], vec![true, false]));
    }
}

#[test]
fn values_match_those_from_csv() {
    let from_array = table(doubles(&array![[1e300, 0.1, 0.0], [-1e39, f64::INFINITY, 1.0]])).unwrap();
    assert_eq!(from_array.features, table("a,b,label\n1e300,0.1,0\n-1e39,inf,1\n").unwrap().features);
}

#[test]
fn the_label_may_be_absent_for_prediction() {
    let file = file(doubles(&array![[5.0, 6.0, 1.0]]));
    let open = |features| TableReader::unlabelled(&file, &named(features), &[]);
    assert!(open(&["f0", "f1"]).unwrap().keeps_label());
    assert!(!open(&["f0", "f1", "f2"]).unwrap().keeps_label());
    assert_refused(open(&["f0", "f1", "f2", "f3"]), r#"no column "f3""#);
}

#[test]
fn another_column_may_be_the_label() {
    let options = TableOptions { label: "f0".into(), ..TableOptions::default() };
    let table = read_table(file(doubles(&array![[1.0, 5.0], [-1.0, 6.0]])), &options).unwrap();
    assert_eq!((table.features, table.labels), (array![[5.0], [6.0]], vec![true, false]));
}

#[test]
fn scores_come_first_then_any_confidence() {
    let read = |array| read_scores(file(doubles(&array)), &ScoreOptions::default()).unwrap();
    let list = read(array![[0.1, 1.0], [0.2, 0.0]]);
    assert_eq!((list.scores, list.labels, list.confidences), (vec![0.1, 0.2], vec![true, false], None));
    assert_eq!(read(array![[0.1, 7.0, 1.0], [0.2, 8.0, 0.0]]).confidences, Some(vec![7.0, 8.0]));
}

#[test]
fn bad_arrays_say_what_is_wrong() {
    let good = doubles(&array![[5.0, 1.0], [6.0, 0.0]]);
    for length in 6..good.len() {
        assert_refused(table(&good[..length]), "cut off");
    }
    assert_refused(table([&good[..], &good].concat()), "something follows");
    assert_refused(table(npy("<f8", "False", "(18446744073709551615, 9)", &[])), "cut off");
    assert_refused(table(npy("<f8", "False", "(1, 99999999999)", &[])), "more columns");
    assert_refused(read_table(file(npy("<f8", "True", "(3, 999999)", &[])), &named(&["absent"])), "cut off");
    assert_refused(table(npy("<f8", "False", "(0, 3)", &[])), "no rows");
    assert_refused(table(npy("<f8", "False", "(9, 0)", &[])), "no columns");
    assert_refused(table(npy("<f8", "False", "(1, 2, 3)", &[])), "3 dimensions");
    assert_refused(table(npy("|O", "False", "(1, 2)", &[])), "not plain numbers");
}
