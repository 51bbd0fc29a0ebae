use super::{edited, table, tables};
use crate::Folder;

/// The scores that a model trained on this table gives to a clean one.
fn scores_after(training: &str, options: &str) -> String {
    let folder = Folder::with(&[("train.csv", training), ("new.csv", "a,b,c\n0,0,0\n1,,2\n2,-3,1\n")]);
    folder.stdout(format!("train train.csv --rounds 10 -o m {options}").trim());
    folder.stdout("predict m new.csv")
}

fn relabelled(negative: &str, positive: &str) -> String {
    edited(&table(300, 1), |_, cells| {
        let label =
            [("0", negative), ("1", positive)].iter().find(|pair| pair.0 == cells[3]).map_or("Label", |pair| pair.1);
        format!("{},{label}", cells[..3].join(","))
    })
}

#[test]
fn labels_are_read_however_they_are_spelled() {
    let expected = scores_after(&table(300, 1), "");
    for (negative, positive) in [("-1", "1"), ("FALSE", "True"), ("no", "YES")] {
        assert_eq!(scores_after(&relabelled(negative, positive), ""), expected);
    }
    assert_eq!(scores_after(&relabelled("ham", "spam"), "--positive spam"), expected);
    assert_eq!(scores_after(&relabelled("1", "-1"), "--positive -1"), expected);
}

#[test]
fn bad_tables_get_a_message_that_says_what_was_found() {
    for (csv, words) in [
        (relabelled("ham", "spam"), &["ham", "spam", "--positive"][..]),
        ("a,label\n1,1\n2,1\n".into(), &["1", "class"]),
        ("a,label\n1,0\n2,1\n3,2\n".into(), &["line 4", "2"]),
        ("a,label\n".into(), &["no rows"]),
        ("id,a,label\nx17,1,0\nx18,2,1\n".into(), &["id", "line 2", "x17", "--ignore"]),
    ] {
        let message = Folder::with(&[("t.csv", &csv)]).error("train t.csv -o m");
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
    for weight in ["-1", "NaN"] {
        let folder = Folder::with(&[("t.csv", &format!("a,w,label\n1,1,0\n2,{weight},1\n"))]);
        assert!(folder.error("train t.csv --weight w -o m").contains("line 3"));
    }
}

#[test]
fn every_mark_of_a_missing_value_means_the_same() {
    let with = |mark: &str| {
        edited(&table(300, 1), |line, cells| {
            [cells[0], if line % 3 == 1 { mark } else { cells[1] }, cells[2], cells[3]].join(",")
        })
    };
    let expected = scores_after(&with(""), "");
    assert_ne!(expected, scores_after(&with("0"), ""));
    ["NA", "NaN", "?"].iter().for_each(|mark| assert_eq!(scores_after(&with(mark), ""), expected));
}

#[test]
fn rows_of_zero_weight_and_ignored_columns_are_absent() {
    let padded = edited(&table(400, 1), |line, cells| match line {
        0 => format!("id,{},w", cells.join(",")),
        _ => format!("row {line},{},{}", cells.join(","), u8::from(line <= 300)),
    });
    assert_eq!(scores_after(&padded, "--ignore id --weight w"), scores_after(&table(300, 1), ""));
}

#[test]
fn prediction_matches_columns_by_name() {
    let folder = tables();
    folder.stdout("train train.csv --rounds 10 -o m");
    let shuffled =
        edited(&folder.read("test.csv"), |_, cells| [cells[3], cells[2], "extra", cells[0], cells[1]].join(","));
    assert_eq!(folder.pipe(&shuffled, "predict m -"), folder.stdout("predict m test.csv"));
    let output = folder.run("predict m -", "a,c\n1,2\n");
    assert!(output.status.code() == Some(1) && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("\"b\""));
}

#[test]
fn kept_columns_stay_text() {
    let folder = tables();
    folder.stdout("train train.csv --rounds 10 -o m");
    let input = "a,b,c,name\n9,0,9,\"=1+1, <b>\"\n";
    let csv = folder.pipe(input, "predict m - --keep name --probability");
    assert!(csv.starts_with("score,accepted,name,probability\n") && csv.contains(",1,\"'=1+1, <b>\",0."), "{csv}");
    let json: serde_json::Value = serde_json::from_str(&folder.pipe(input, "predict m - --keep name --json")).unwrap();
    assert_eq!((&json["name"], &json["accepted"]), (&"=1+1, <b>".into(), &true.into()));
}

#[test]
fn predictions_pipe_into_eval_whatever_the_labels() {
    let rates = |csv: &str, options: &str, eval_options: &str| {
        let folder = Folder::with(&[("t.csv", csv)]);
        folder.stdout(&format!("train t.csv --rounds 10 -o m{options}"));
        folder.pipe(&folder.stdout("predict m t.csv"), &format!("eval -{eval_options}"))
    };
    let expected = rates(&table(300, 1), "", "");
    assert_eq!(rates(&relabelled("1", "0"), " --positive 0", ""), expected);
    let mail = relabelled("ham", "spam").replace("Label", "kind");
    for eval_options in ["", " --label kind --positive spam"] {
        assert_eq!(rates(&mail, " --label kind --positive spam", eval_options), expected);
    }
}
