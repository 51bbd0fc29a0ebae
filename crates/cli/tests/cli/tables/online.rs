use super::{table, tables, test_rates};

#[test]
fn updates_improve_a_model_however_it_starts() {
    let folder = tables();
    folder.write("few.csv", table(40, 3));
    folder.stdout("train few.csv --rounds 5 --depth 1 -o base");
    for options in ["", " --stream", " --learner gaussian", " --previous base --reweighting polarity --half-life 5000"]
    {
        folder.stdout(&format!("train few.csv --online --rounds 20 -o m{options}"));
        let before = test_rates(&folder, "m");
        assert_eq!(folder.json("update m train.csv -o m")["rows"], 1500);
        let after = test_rates(&folder, "m");
        assert!(after.0 + after.1 < before.0 + before.1, "{options}: {before:?} became {after:?}");
    }
}

#[test]
fn saving_and_resuming_equals_not_stopping() {
    let folder = tables();
    folder.stdout("train train.csv --online --rounds 10 -o start");
    let stream = table(900, 4);
    let lines: Vec<&str> = stream.lines().collect();
    folder.pipe(&stream, "update start - -o whole");
    folder.pipe(&lines[..402].join("\n"), "update start - -o parts");
    folder.pipe(&[&lines[..1], &lines[402..]].concat().join("\n"), "update parts - -o parts");
    assert_eq!(folder.bytes("parts"), folder.bytes("whole"));
}

#[test]
fn a_bad_row_stops_the_update_and_changes_nothing() {
    let folder = tables();
    folder.stdout("train train.csv --online --rounds 10 -o m");
    let before = folder.bytes("m");
    for bad_row in ["1,oops,3,0", "1,2,3,maybe", "1,2"] {
        folder.write("stream.csv", format!("{}{bad_row}\n1,2,3,1\n", table(100, 4)));
        assert!(folder.error("update m stream.csv -o m").contains("line 102"));
        assert_eq!(folder.bytes("m"), before);
    }
}

#[test]
fn only_online_models_update() {
    let folder = tables();
    folder.stdout("train train.csv --rounds 5 -o m");
    assert!(folder.error("update m train.csv -o m").contains("--online"));
    assert!(folder.error("train train.csv --online --depth 2 -o m").contains("stumps or Gaussians"));
}

#[test]
fn updates_use_the_weights_that_training_did() {
    let folder = tables();
    let weighted = super::edited(&table(200, 5), |line, cells| cells.join(",") + if line == 0 { ",w" } else { ",1e6" });
    folder.pipe(&weighted, "train - --online --rounds 5 --weight w -o m");
    folder.pipe(&weighted, "update m - -o remembered");
    folder.pipe(&weighted, "update m - --weight w -o told");
    assert_eq!(folder.bytes("remembered"), folder.bytes("told"));
}
