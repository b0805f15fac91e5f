//! Inputs that can be read only once, kept so that every run of a tool finds them under the same name.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::tool::Input;
use crate::diagnostic::error::{Context, Result};

#[derive(Default)]
pub(crate) struct Streams {
    /// Our standard input, if the command reads it.
    pub stdin: Option<Input>,
    /// The copies that have taken the place of pipes such as `/dev/fd/63`.
    descriptors: Vec<Input>,
    named_pipes: Vec<NamedPipe>,
}

/// A named pipe that we have emptied, and fill again for each reader.
struct NamedPipe {
    path: PathBuf,
    bytes: Arc<[u8]>,
    awaits_reader: Arc<AtomicBool>,
}

impl Streams {
    /// Keeps each response file that is a stream, and each readable descriptor that an argument names.
    pub fn keep_arguments(&mut self, args: &[OsString]) -> Result<()> {
        for arg in args.iter().map(|arg| arg.as_bytes()) {
            if let Some(path) = arg.strip_prefix(b"@") {
                self.keep(Path::new(OsStr::from_bytes(path)))?;
            } else if let Some(number) = descriptor(arg) {
                self.keep_descriptor(number)?;
            }
        }
        Ok(())
    }

    /// Keeps the input at `path` if it is a stream. `-` is standard input.
    pub fn keep(&mut self, path: &Path) -> Result<()> {
        let number = if path == Path::new("-") { Some(0) } else { descriptor(path.as_os_str().as_bytes()) };
        if let Some(number) = number {
            return self.keep_descriptor(number);
        }
        if is_pipe(path) && self.named_pipe(path).is_none() {
            let bytes = fs::read(path).cannot("read", path.display())?.into();
            self.named_pipes.push(NamedPipe { path: path.into(), bytes, awaits_reader: Arc::default() });
        }
        Ok(())
    }

    /// What the named pipe at `path` held.
    pub fn named_pipe(&self, path: &Path) -> Option<&[u8]> {
        self.named_pipes.iter().find(|pipe| pipe.path == path).map(|pipe| &*pipe.bytes)
    }

    /// Makes every stream ready to be read once more.
    pub fn refill(&self) -> Result<()> {
        self.named_pipes.iter().for_each(NamedPipe::refill);
        self.stdin.iter().chain(&self.descriptors).try_for_each(Input::rewind)
    }

    fn keep_descriptor(&mut self, number: RawFd) -> Result<()> {
        if number == 0 {
            if self.stdin.is_none() {
                self.stdin.insert(Input::copy_of(io::stdin())?).replace_descriptor(0)?;
            }
            return Ok(());
        }
        let path = format!("/dev/fd/{number}");
        // SAFETY: the call touches no memory, and fails on a descriptor that is not open.
        let is_input = unsafe { libc::fcntl(number, libc::F_GETFL) } & libc::O_ACCMODE == libc::O_RDONLY;
        if is_input && is_pipe(Path::new(&path)) {
            let copy = Input::copy_of(File::open(&path).cannot("read", &path)?)?;
            copy.replace_descriptor(number)?;
            self.descriptors.push(copy);
        }
        Ok(())
    }
}

impl NamedPipe {
    fn refill(&self) {
        if self.awaits_reader.swap(true, Ordering::SeqCst) {
            return;
        }
        let (path, bytes, awaits_reader) =
            (self.path.clone(), self.bytes.clone(), self.awaits_reader.clone());
        thread::spawn(move || {
            let pipe = OpenOptions::new().write(true).open(path);
            awaits_reader.store(false, Ordering::SeqCst);
            // A reader that leaves early has failed, and says so itself.
            pipe.and_then(|mut pipe| pipe.write_all(&bytes)).ok();
        });
    }
}

fn is_pipe(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.file_type().is_fifo())
}

/// The descriptor that an argument ends by naming, as in `-include/dev/fd/63`.
fn descriptor(arg: &[u8]) -> Option<RawFd> {
    let arg = str::from_utf8(arg).ok()?;
    let numbered =
        || ["/dev/fd/", "/proc/self/fd/"].iter().find_map(|at| arg.rsplit_once(at)?.1.parse().ok());
    arg.ends_with("/dev/stdin").then_some(0).or_else(numbered)
}
