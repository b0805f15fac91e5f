//! Reading users' text, and writing files that no reader ever sees half done.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use refines_ir::limits::TEXT_BYTES;
use refines_solve::meter::headroom;
use tempfile::TempDir;

use crate::diagnostic::error::{Context, Result};

/// The text of a file, without a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode_within_memory(&read(path)?).cannot("read", path.display())
}

/// As [`decode`], for bytes that may be too many to copy.
pub(crate) fn decode_within_memory(bytes: &[u8]) -> io::Result<String> {
    headroom::exists_for(2 * bytes.len())
        .then(|| decode(bytes))
        .ok_or_else(|| io::ErrorKind::OutOfMemory.into())
}

/// The contents of a file, unless it is larger than a module may be.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = fs::File::open(path)?;
        read_limited(file.metadata()?.len(), file)
    };
    read().cannot("read", path.display())
}

/// The same for a stream that has at least `known` bytes.
pub(crate) fn read_limited(known: u64, mut stream: impl Read) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", TEXT_BYTES >> 20));
    if known > TEXT_BYTES as u64 {
        return Err(too_large());
    }
    let (mut bytes, mut last) = (Vec::new(), Vec::new());
    bytes.try_reserve_exact(known as usize)?;
    // The last byte comes apart, since a buffer that fills up to the limit would double.
    if stream.by_ref().take(TEXT_BYTES as u64 - 1).read_to_end(&mut bytes)? == TEXT_BYTES - 1
        && stream.take(2).read_to_end(&mut last)? == 2
    {
        return Err(too_large());
    }
    bytes.extend(last);
    Ok(bytes)
}

/// A folder for what tools write. The main thread keeps it, so that it goes even if workers are abandoned.
pub(crate) fn scratch() -> Result<TempDir> {
    tempfile::tempdir().cannot("create", "a temporary folder")
}

/// Replaces the file at `path` in one step, so that a kill or a full disk leaves the old one whole.
pub(crate) fn replace(path: &Path, contents: &str) -> Result<()> {
    let write = || {
        // A device or a pipe, such as /dev/stdout, is written to and must stay what it is.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, contents);
        }
        let path = std::path::absolute(path)?;
        let path = fs::canonicalize(&path).unwrap_or(path);
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        draft.write_all(contents.as_bytes())?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().cannot("write", path.display())
}

/// Waits until no other process is about to [`replace`] a file beside `path`, and keeps them out until the
/// result is dropped. The lock is on the folder, since the file itself does not last.
pub(crate) fn lock(path: &Path) -> Result<fs::File> {
    let lock = || {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let folder = fs::File::open(folder)?;
        // SAFETY: the call takes no pointer, and the descriptor is open.
        if unsafe { libc::flock(folder.as_raw_fd(), libc::LOCK_EX) } != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(folder)
    };
    lock().cannot("lock", path.display())
}
