//! Reading files within a limit, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// The largest file that is read, in bytes.
pub const SIZE_LIMIT: u64 = 1 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > SIZE_LIMIT { Err(too_large()) } else { read_stream(file, size as usize) }
    };
    read().map_err(Error::file("read", path))
}

/// A valid module, and its clean text.
pub fn read_module(path: &Path) -> Result<(Vec<u8>, ir::Module), Error> {
    crate::text::parse(&path.display().to_string(), read(path)?, ir::Dialect::LATEST)
        .map_err(Error::Invalid)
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
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or pipe, such as /dev/null, is written to and never replaced.
            return fs::write(path, contents);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = temporary(0o666).tempfile_in(parent(&target))?;
        file.as_file_mut().write_all(contents.as_ref())?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::file("write", path))
}

/// Adds to the end of a file, which need not exist.
pub fn append(path: &Path, text: &str) -> Result<(), Error> {
    let earlier = if path.is_file() { read(path)? } else { Vec::new() };
    write(path, [&earlier, text.as_bytes()].concat())
}

/// Fails now if files could not be made in `folder` later. The folder itself is not made.
pub fn check_writable(folder: &Path) -> Result<(), Error> {
    let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
    temporary(0o600)
        .tempfile_in(existing)
        .map(drop)
        .map_err(|cause| Error::file("write in", folder)(cause.kind().into()))
}

/// Makes a folder that does not exist yet, with these files in it, in one step.
pub fn write_folder<N: AsRef<Path>, C: AsRef<[u8]>>(
    path: &Path,
    files: &[(N, C)],
) -> Result<(), Error> {
    let write = || {
        fs::create_dir_all(parent(path))?;
        let folder = temporary(0o777).tempdir_in(parent(path))?;
        files
            .iter()
            .try_for_each(|(name, contents)| fs::write(folder.path().join(name), contents))?;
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

/// Hidden temporary names, with the permissions that a plain `create` would give.
fn temporary(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".optwitness");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    builder
}
