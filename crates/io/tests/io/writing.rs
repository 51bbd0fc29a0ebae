use proptest::prelude::*;
use skewboost_io::{CsvWriter, DecisionWriter, ScoreOptions, TableReader, TextColumn, read_scores};

use crate::{file, seeded, strings};

fn decisions(scores: &[f64], name: &str, kept: TextColumn) -> Vec<u8> {
    let mut writer = DecisionWriter::new(Vec::new(), &strings(&[name])).unwrap();
    writer.write(scores, &[kept]).unwrap();
    writer.finish().unwrap()
}

#[test]
fn text_stays_text_and_numbers_stay_numbers() {
    let mut writer = CsvWriter::new(Vec::new());
    writer.row(["-1", "+2.5e-3", "=A1", "-x", "@a", "'=", "it's", "a,b", "say \"hi\"", " a", "<&>"]).unwrap();
    let expected = "-1,+2.5e-3,'=A1,'-x,'@a,''=,it's,\"a,b\",\"say \"\"hi\"\"\",\" a\",<&>\n";
    assert_eq!(String::from_utf8(writer.finish().unwrap()).unwrap(), expected);
}

#[test]
fn zero_is_accepted_and_nan_is_not() {
    let text = decisions(&[0.0, -0.1, f64::NAN, f64::INFINITY], "Score", ["a"; 4].into_iter().collect());
    let expected = "score,accepted,input_Score\n0.0,1,a\n-0.1,0,a\nNaN,0,a\ninf,1,a\n";
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}

#[test]
fn long_results_keep_their_order() {
    let scores: Vec<f64> = (0..10_000).map(|row| f64::from(row).sin()).collect();
    let labels: Vec<bool> = (0..10_000).map(|row| row % 7 == 0).collect();
    let text = decisions(&scores, "label", labels.iter().map(bool::to_string).collect());
    let list = read_scores(file(text), &ScoreOptions::default()).unwrap();
    assert!(list.scores == scores && list.labels == labels);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn results_read_back_exactly(rows in prop::collection::vec((any::<f64>(), "[-=+@'\", ;\t\n1aé]{0,6}"), 1..20)) {
        let (scores, texts): (Vec<f64>, Vec<String>) = rows.into_iter().unzip();
        let texts: TextColumn = texts.into_iter().collect();
        let written = file(decisions(&scores, "=a,\"b\"", texts.clone()));
        let mut reader = TableReader::scores(written, &ScoreOptions::default(), &strings(&["=a,\"b\""])).unwrap();
        let batch = reader.next().unwrap().unwrap();
        prop_assert_eq!((batch.numbers, batch.kept), (vec![scores], vec![texts]));
    }
}
