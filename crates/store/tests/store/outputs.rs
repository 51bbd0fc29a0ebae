use std::fs;
use std::io::Write;
use std::path::Path;

use skewboost_store::Output;
use tempfile::tempdir;

fn write(path: impl AsRef<Path>, text: &str) {
    let mut output = Output::create(path).unwrap();
    output.write_all(text.as_bytes()).unwrap();
    output.commit().unwrap();
}

#[test]
fn nothing_shows_until_the_commit() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out");
    let state = || (fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count());
    write(&path, "old");

    let mut output = Output::create(&path).unwrap();
    output.write_all(b"half").unwrap();
    output.flush().unwrap();
    // This is what a kill would leave. Windows lists the file that it is going to delete.
    assert!(cfg!(windows) || state() == ("old".into(), 1));
    drop(output);
    assert_eq!(state(), ("old".into(), 1));

    write(&path, "new");
    assert_eq!(state(), ("new".into(), 1));
}

#[test]
fn bad_paths_fail_at_once() {
    let folder = tempdir().unwrap();
    write(folder.path().join("file"), "");
    for name in ["", "absent/out", "absent/", "absent/.", "absent/..", "file/out", &"long".repeat(100)] {
        let error = Output::create(folder.path().join(name)).expect_err(name);
        assert!(error.to_string().starts_with("cannot write"), "{error}");
    }
    assert!(Output::create("").is_err());
}

#[cfg(unix)]
mod unix {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn permissions_are_ordinary_or_kept() {
        let folder = tempdir().unwrap();
        let (ours, ordinary) = (folder.path().join("ours"), folder.path().join("ordinary"));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        write(&ours, "");
        fs::write(&ordinary, "").unwrap();
        assert_eq!(mode(&ours), mode(&ordinary));

        fs::set_permissions(&ours, fs::Permissions::from_mode(0o640)).unwrap();
        write(&ours, "again");
        assert_eq!(mode(&ours), 0o640);
    }

    #[test]
    fn links_are_followed_even_to_a_new_file() {
        let folder = tempdir().unwrap();
        let link = folder.path().join("latest");
        symlink("real", &link).unwrap();
        for text in ["first", "second"] {
            write(&link, text);
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(folder.path().join("real")).unwrap(), text);
        }
    }

    #[test]
    fn a_redirected_descriptor_is_appended_to() {
        let mut log = tempfile::NamedTempFile::new().unwrap();
        log.write_all(b"before ").unwrap();
        write(format!("/dev/fd/{}", log.as_raw_fd()), "after");
        assert_eq!(fs::read_to_string(&log).unwrap(), "before after");
    }

    #[test]
    fn a_pipe_is_written_directly() {
        let (reader, writer) = std::io::pipe().unwrap();
        write(format!("/dev/fd/{}", writer.as_raw_fd()), "through");
        drop(writer);
        assert_eq!(std::io::read_to_string(reader).unwrap(), "through");
    }
}
