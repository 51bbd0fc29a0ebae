//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{Error, MAX_MODEL_BYTES, Result, binary, json};

/// A file that appears whole on [`commit`](Self::commit), or not at all.
///
/// Create it before the long work, so that a bad path is reported at once. Until the commit, bytes go to a nameless
/// file in the same folder, so an error, Ctrl-C or a kill changes nothing and leaves nothing behind. Writes are
/// buffered.
///
/// A symbolic link is followed, and an existing file keeps its permissions. Devices and pipes, such as `/dev/null`
/// and `/dev/stdout`, cannot be replaced and are written directly.
#[derive(Debug)]
#[must_use = "nothing is written without `commit` or `save`"]
pub struct Output {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The regular file to replace or create; none for a device or pipe.
    target: Option<PathBuf>,
}

impl Output {
    /// Checks that `path` can be written, without changing it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        match open(&path) {
            Ok((file, target)) => Ok(Self { path, writer: BufWriter::new(file), target }),
            Err(source) => Err(Error::Write { path, source }),
        }
    }

    /// Puts what was written in place, and waits until it is on the disk.
    pub fn commit(self) -> Result<()> {
        self.commit_bytes(&[])
    }

    /// Writes `value` as a model file and commits: as JSON if the name ends in `.json`, else in the binary form.
    pub fn save<T: Serialize + ?Sized>(self, kind: &str, value: &T) -> Result<()> {
        let is_json = self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let bytes = if is_json { json::encode(kind, value) } else { binary::encode(kind, value) }?;
        if bytes.len() > MAX_MODEL_BYTES {
            return Err(Error::TooLarge { bytes: bytes.len() });
        }
        self.commit_bytes(&bytes)
    }

    fn commit_bytes(mut self, last_bytes: &[u8]) -> Result<()> {
        let mut finish = || {
            self.writer.write_all(last_bytes)?;
            self.writer.flush()?;
            self.target.as_ref().map_or(Ok(()), |target| replace(target, self.writer.get_mut()))
        };
        finish().map_err(|source| Error::Write { path: self.path, source })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The file to write to now, and the regular file that it will replace.
fn open(path: &Path) -> io::Result<(File, Option<PathBuf>)> {
    // Opening for appending changes nothing, and refuses folders, read-only files and loops of links.
    let existing = match File::options().append(true).open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    match existing {
        Some(file) if is_descriptor(&target) || !file.metadata()?.is_file() => Ok((file, None)),
        _ if !ends_in_file_name(&target) => Err(io::Error::new(ErrorKind::InvalidInput, "the path has no file name")),
        _ => {
            let folder = folder_of(&target);
            fs::metadata(folder).map_err(|error| {
                io::Error::new(error.kind(), format!("the folder {} does not exist", folder.display()))
            })?;
            Ok((tempfile::tempfile_in(folder)?, Some(target)))
        }
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while !is_descriptor(&path)
        && let Ok(next) = fs::read_link(&path)
    {
        path = folder_of(&path).join(next);
    }
    path
}

/// `/dev/stdout` leads here. The file behind it belongs to the shell, which may be appending to it.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// `Path` itself overlooks a final `/` or `/.`.
fn ends_in_file_name(path: &Path) -> bool {
    !matches!(path.to_string_lossy().rsplit(std::path::is_separator).next(), Some("" | "." | ".."))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A nameless file cannot portably be given a name, so its bytes are copied to one that can be renamed.
fn replace(target: &Path, contents: &mut File) -> io::Result<()> {
    let folder = folder_of(target);
    let mut staged = tempfile::Builder::new().prefix(".skewboost-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(target) {
        // Some file systems have no permissions to set.
        let _ = staged.as_file().set_permissions(existing.permissions());
    }
    contents.rewind()?;
    io::copy(contents, staged.as_file_mut())?;
    staged.as_file().sync_all()?;
    staged.persist(target)?;
    // This makes the rename durable too, where the system can sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
