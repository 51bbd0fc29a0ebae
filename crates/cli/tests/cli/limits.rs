//! Input past a limit is refused at once, and a full disk damages nothing. The shell's `ulimit` sets the caps.
#![cfg(target_os = "linux")]

use std::time::Duration;

use assert_cmd::Command;

use crate::Folder;

/// The message of a script that must fail with 1 GB of address space and 20 seconds; `$0` is the program.
#[track_caller]
fn refusal(folder: &Folder, script: &str) -> String {
    let mut shell = Command::new("sh");
    shell.current_dir(&folder.0).timeout(Duration::from_secs(20)).env("RAYON_NUM_THREADS", "2");
    let output =
        shell.args(["-c", &format!("ulimit -v 1000000; {script}"), env!("CARGO_BIN_EXE_skewboost")]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{script}: {message}");
    message
}

fn cascade(side: u32) -> String {
    format!(
        "<opencv_storage><c><stageType>BOOST</stageType><featureType>LBP</featureType><width>{side}</width>\
         <height>{side}</height><stages><_><stageThreshold>0</stageThreshold><weakClassifiers><_>\
         <internalNodes>0 -1 0 1 2 3 4 5 6 7 8</internalNodes><leafValues>1 -1</leafValues></_></weakClassifiers></_>\
         </stages><features><_><rect>0 0 1 1</rect></_></features></c></opencv_storage>"
    )
}

#[test]
fn input_past_a_limit_is_refused_under_a_cap_on_memory_and_time() {
    let folder = Folder::with(&[
        ("small.xml", &cascade(12)),
        ("wide.xml", &cascade(100_000)),
        ("deep.xml", &"<a>".repeat(1_000_000)),
        ("huge.pgm", "P5 100000 100000 255\n"),
        ("wide.csv", &format!("{}label\n", "a,".repeat(1_100_000))),
    ]);
    std::fs::File::create(folder.path("huge.model")).unwrap().set_len(5 << 30).unwrap();
    for (script, cause) in [
        ("$0 detect small.xml huge.pgm", "huge.pgm"),
        ("$0 inspect wide.xml", "100000"),
        ("$0 inspect deep.xml", "deep"),
        ("$0 train wide.csv -o m", "columns"),
        ("$0 predict huge.model wide.csv", "huge.model"),
        ("tr '\\0' 1 < /dev/zero | $0 train - -o m", "64 MiB"),
    ] {
        let message = refusal(&folder, script);
        assert!(message.contains(cause) && !message.contains("memory"), "{script}: {message}");
    }
}

#[test]
fn a_full_disk_leaves_the_old_model_and_no_litter() {
    let folder = Folder::with(&[("t.csv", &crate::tables::table(500, 0)), ("m", "precious")]);
    assert!(refusal(&folder, "trap '' XFSZ; ulimit -f 4; $0 train t.csv -o m").contains("cannot write"));
    assert_eq!(folder.read("m"), "precious");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
}
