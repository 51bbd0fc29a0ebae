//! The files that commands write.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ArgMatches;
use skewboost::store::Output;

/// The arguments that name a file to write.
const OUTPUTS: [&str; 4] = ["output", "plot", "points", "labelled"];

pub(crate) fn write_whole(mut output: Output, contents: impl AsRef<[u8]>) -> Result<()> {
    output.write_all(contents.as_ref())?;
    Ok(output.commit()?)
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Keeps a forgotten name from turning the next argument, an input, into a figure.
pub(crate) fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    if has_extension(Path::new(text), "svg") { Ok(text.into()) } else { Err("figures are SVG; end the name in .svg") }
}

/// Refuses an output that would replace another file of the same command. Only a model may replace its forerunner.
pub(crate) fn refuse_clashes(matches: &ArgMatches) -> Result<()> {
    if let Some((_, command)) = matches.subcommand() {
        return refuse_clashes(command);
    }
    let mut files = Vec::new();
    for id in matches.ids().map(clap::Id::as_str) {
        for path in matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten() {
            files.push((id, path, path.canonicalize().unwrap_or_else(|_| path.clone())));
        }
    }
    for (output, path, file) in files.iter().filter(|(id, ..)| OUTPUTS.contains(id)) {
        ensure!(path.as_os_str() != "-", "an output needs a file name; /dev/stdout is standard output");
        let may_replace = |id: &str| id == *output || (*output == "output" && ["model", "previous"].contains(&id));
        let is_device = file.exists() && !file.is_file();
        if !is_device && files.iter().any(|(id, _, other)| other == file && !may_replace(id)) {
            bail!("{} would be overwritten, but this command also uses it; choose another name", path.display());
        }
    }
    Ok(())
}
