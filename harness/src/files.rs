//! Reading files within a limit, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// The largest file that is read, in bytes.
pub(crate) const SIZE_LIMIT: u64 = 1 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > SIZE_LIMIT { Err(too_large()) } else { read_stream(file, size as usize) }
    };
    read().map_err(Error::file("read", path))
}

/// The clean text of a valid module, and the module.
pub fn read_module(path: &Path) -> Result<(Vec<u8>, ir::Module), Error> {
    let name = path.display().to_string();
    let text = crate::bitcode::to_text(&name, read(path)?, None)?;
    crate::text::parse(&name, text, ir::Dialect::LATEST).map_err(Error::Invalid)
}

/// Reads to the end, with room for `expected` bytes.
pub fn read_stream(stream: impl Read, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    stream.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > SIZE_LIMIT { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> io::Error {
    io::Error::other("it is larger than the limit of 1 GiB")
}

/// Replaces the file in one step, so that a failure leaves the old one or none.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let write = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file() || is_descriptor(path)) {
            // A device, a pipe or an open descriptor is written to and never replaced.
            return File::options().append(true).open(path)?.write_all(contents.as_ref());
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = temporary_file(parent(&target))?;
        file.as_file_mut().write_all(contents.as_ref())?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::file("write", path))
}

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|special| path.starts_with(special))
}

/// Adds all of the text or none of it to the end of a file, which need not exist. Others may add too.
pub fn append(path: &Path, text: &str) -> Result<(), Error> {
    let append = || {
        let mut file = File::options().append(true).create(true).open(path)?;
        let length = file.metadata()?.len();
        let written = file.write(text.as_bytes())?;
        file.write_all(&text.as_bytes()[written..]).inspect_err(|_| {
            // Any other length means that someone else has added something, which must stay.
            if file.metadata().is_ok_and(|now| now.len() == length + written as u64) {
                let _ = file.set_len(length);
            }
        })
    };
    append().map_err(Error::file("write", path))
}

/// Makes a write past `ulimit -f` fail as on a full disk. By default its signal ends the process,
/// with no message and with temporary files left behind.
pub fn survive_size_limit() {
    // Children would inherit it if the signal were ignored, but not a handler.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}

/// Fails now if files could not be made in `folder` later. The folder itself is not made.
pub fn check_writable(folder: &Path) -> Result<(), Error> {
    let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
    temporary_file(existing).map(drop).map_err(Error::file("write in", folder))
}

/// Makes a folder, and those above it, unless it is there.
pub fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(Error::file("make", path))
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    if path.exists() { fs::remove_file(path).map_err(Error::file("remove", path)) } else { Ok(()) }
}

/// An empty folder for a child's files, which is removed with its handle.
pub(crate) fn scratch_folder() -> Result<tempfile::TempDir, Error> {
    tempfile::tempdir().map_err(Error::file("make a folder in", &std::env::temp_dir()))
}

/// Makes a folder that does not exist yet, with these files in it, in one step.
pub(crate) fn write_folder<N: AsRef<Path>, C: AsRef<[u8]>>(
    path: &Path,
    files: &[(N, C)],
) -> Result<(), Error> {
    let write = || {
        fs::create_dir_all(parent(path))?;
        // The whole error would name the temporary folder, which means nothing to the user.
        let folder = temporary().tempdir_in(parent(path)).map_err(|cause| cause.kind())?;
        for (name, contents) in files {
            let file = folder.path().join(name);
            fs::create_dir_all(parent(&file))?;
            fs::write(file, contents)?;
        }
        fs::rename(folder.path(), path)
    };
    write().map_err(Error::file("write", path))
}

/// The files below `folder` that `wanted` picks, sorted. Hidden entries and links to folders are passed over.
pub fn find(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    }) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::File {
                action: "read",
                path,
                cause: error
                    .into_io_error()
                    .unwrap_or_else(|| io::Error::other("links form a cycle")),
            }
        })?;
        if entry.path().is_file() && wanted(entry.path()) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `tempfile_in`, it gives the usual permissions, and keeps the temporary name out of errors.
fn temporary_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    temporary().make_in(folder, |path| File::create_new(path))
}

/// The names are hidden, so that [`find`] passes over what is not complete.
fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".optwitness");
    builder
}
