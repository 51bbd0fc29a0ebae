use std::io::Read;
use std::process::Stdio;

use super::{table, tables};

#[test]
fn json_export_reads_back_exactly() {
    let folder = tables();
    for options in ["--depth 3", "--learner gaussian", "--learner linear", "--online", "--confidence c"] {
        folder.stdout(&format!("train train.csv --rounds 10 {options} -o m"));
        folder.stdout("export m -o m.json");
        assert_eq!(folder.stdout("predict m.json test.csv"), folder.stdout("predict m test.csv"));
        folder.stdout("export m.json -o again.json");
        assert_eq!(folder.read("again.json"), folder.read("m.json"));
    }
    folder.stdout("train train.csv --rounds 10 --confidence c -o direct.json");
    assert_eq!(folder.read("direct.json"), folder.read("m.json"));
    assert!(folder.error("export m -o m.xml").contains(".json"));
}

#[test]
fn inspect_shows_settings_importances_and_stages() {
    let folder = tables();
    folder.stdout("train train.csv --rounds 30 --lambda 4 -o m");
    let all = folder.json("inspect m --data test.csv");
    assert_eq!((&all["settings"]["rounds"], &all["importances"][0]["feature"]), (&30.into(), &"a".into()));
    assert_eq!(all["stages"][29]["frr"], super::test_rates(&folder, "m").0);

    let score: f64 =
        folder.stdout("predict m test.csv").lines().nth(7).unwrap().split(',').next().unwrap().parse().unwrap();
    assert_eq!(folder.json("inspect m --data test.csv --row 7")["stages"][29]["score"], score);
    let text = folder.stdout("inspect m");
    assert!(["λ = 4", "held out", "importance", "probability"].iter().all(|word| text.contains(word)), "{text}");
}

#[test]
fn a_damaged_or_cut_off_model_is_refused() {
    let folder = tables();
    folder.stdout("train train.csv --rounds 10 -o m");
    let mut bytes = folder.bytes("m");
    folder.write("cut", &bytes[..bytes.len() / 2]);
    bytes[200] ^= 1;
    folder.write("damaged", bytes);
    for command in ["predict MODEL test.csv", "inspect MODEL"] {
        assert!(folder.error(&command.replace("MODEL", "cut")).contains("cut"));
        assert!(folder.error(&command.replace("MODEL", "damaged")).contains("is damaged"));
    }
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let folder = tables();
    folder.write("m", b"precious");
    folder.error("train train.csv --label nothing -o m");
    folder.error("train train.csv --far 0.000001 -o m");
    assert_eq!(folder.read("m"), "precious");
    assert!(folder.error("train absent.csv -o no/such/folder/m").contains("no/such/folder"));
    assert_eq!(folder.run("train train.csv --balancing sideways -o m", "").status.code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = tables();
    folder.write("long.csv", table(50_000, 3));
    folder.stdout("train train.csv --rounds 5 -o m");
    let mut child = folder.command("predict m long.csv").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = tables();
    let before = folder.read("train.csv");
    for command in ["train train.csv -o ./train.csv", "train test.csv --validation train.csv -o train.csv"] {
        assert!(folder.error(command).contains("overwritten"));
    }
    assert!(folder.error("eval train.csv --score a --points train.csv").contains("overwritten"));
    assert_eq!(folder.read("train.csv"), before);
}
