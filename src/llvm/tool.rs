//! Finds an installed LLVM program, learns its release, and runs it so that it cannot outlive us.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::{env, fs};

use crate::diagnostic::error::{Context, Error, Result};

/// The oldest release whose output we read.
const OLDEST_LLVM: u32 = 15;

/// The release that error messages suggest installing.
const SUGGESTED_LLVM: u32 = 22;

/// A program built on LLVM.
#[derive(Clone, Debug)]
pub(crate) struct Tool {
    /// What the user calls it: a path, or a name on `PATH`.
    pub name: String,
    path: PathBuf,
    /// The major version of its LLVM.
    pub release: u32,
}

/// Bytes that several runs can each read as their standard input, one run at a time.
#[derive(Clone)]
pub(crate) struct Input(Arc<File>);

impl Tool {
    /// The program at `chosen`, or else `name` on `PATH` if it is recent enough, or else the newest `name-N`.
    pub fn find(name: &str, chosen: Option<&Path>) -> Result<Self> {
        if let Some(path) = chosen {
            return Self::at(path, "--version");
        }
        let mut candidates = std::iter::once(name.to_owned()).chain(numbered_names(name));
        let ourselves = env::current_exe().and_then(fs::canonicalize).ok();
        // One of our own links may have been given the tool's name.
        let is_real =
            |name: &str| search_path(name).is_some_and(|path| fs::canonicalize(path).ok() != ourselves);
        candidates
            .find_map(|name| is_real(&name).then(|| Self::at(Path::new(&name), "--version").ok())?)
            .ok_or_else(|| {
                let package = if name == "clang" { name } else { "llvm" };
                Error::new(format!(
                    "found no {name} of LLVM {OLDEST_LLVM} or later on PATH; \
                     on Debian or Ubuntu, install the package {package}-{SUGGESTED_LLVM}"
                ))
            })
    }

    /// The program at `path`, which names its LLVM release when run with `version_flag`.
    pub fn at(path: &Path, version_flag: &str) -> Result<Self> {
        let name = path.display().to_string();
        // Tests run in a scratch folder, where a relative path would mean something else.
        let path =
            if name.contains('/') { std::path::absolute(path).cannot("run", &name)? } else { path.into() };
        let banner = Command::new(&path).arg(version_flag).output().cannot("run", &name)?.stdout;
        match release_in(&String::from_utf8_lossy(&banner)) {
            Some(release) if release >= OLDEST_LLVM => Ok(Self { name, path, release }),
            Some(release) => {
                Err(Error::new(format!("{name} is of LLVM {release}, and we need {OLDEST_LLVM} or later")))
            }
            None => Err(Error::new(format!("`{name} {version_flag}` names no version of LLVM"))),
        }
    }

    /// A command that runs the tool, and that dies if the thread which starts it does.
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.path);
        command.args(args);
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        command
    }

    /// Runs the tool on `input` and collects what it prints.
    pub fn filter(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        self.command(args).stdin(Input::holding(input)?.stdio()?).output().cannot("run", &self.name)
    }

    /// How reports name the tool.
    pub fn describe(&self) -> String {
        format!("{} (LLVM {})", self.name, self.release)
    }
}

impl Input {
    pub fn holding(bytes: &[u8]) -> Result<Self> {
        Self::temporary(|file| file.write_all(bytes))
    }

    /// All of our own standard input.
    pub fn from_stdin() -> Result<Self> {
        Self::temporary(|file| io::copy(&mut io::stdin(), file).map(drop))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(Arc::new(File::open(path).cannot("read", path.display())?)))
    }

    fn temporary(fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Self> {
        let file = tempfile::tempfile().and_then(|mut file| fill(&mut file).map(|()| file));
        Ok(Self(Arc::new(file.cannot("write", "a temporary file")?)))
    }

    /// The bytes from their start, for one run.
    pub fn stdio(&self) -> Result<Stdio> {
        (&*self.0).rewind().and_then(|()| self.0.try_clone()).map(Stdio::from).cannot("reread", "the input")
    }

    /// The standard input of a run that may have none.
    pub fn or_nothing(input: Option<&Self>) -> Result<Stdio> {
        input.map_or_else(|| Ok(Stdio::null()), Self::stdio)
    }
}

/// Copies `args`, leaving out each one for which `arity` gives a number, and that many after it.
/// `arity` sees an argument and the next.
pub(super) fn without(args: &[OsString], arity: impl Fn(&str, &str) -> Option<usize>) -> Vec<OsString> {
    let mut kept = Vec::new();
    let mut rest = args;
    while let [first, after @ ..] = rest {
        let next = after.first().map(|next| next.to_string_lossy()).unwrap_or_default();
        let dropped = arity(&first.to_string_lossy(), &next);
        if dropped.is_none() {
            kept.push(first.clone());
        }
        rest = after.get(dropped.unwrap_or(0)..).unwrap_or_default();
    }
    kept
}

fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

fn search_path(name: &str) -> Option<PathBuf> {
    path_folders().into_iter().map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// Each `name-N` on `PATH`, the newest first.
fn numbered_names(name: &str) -> impl Iterator<Item = String> {
    let entries = path_folders().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let releases: std::collections::BTreeSet<u32> = entries
        .filter_map(|entry| entry.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse().ok())
        .collect();
    releases.into_iter().rev().map(move |release| format!("{name}-{release}"))
}

fn release_in(banner: &str) -> Option<u32> {
    let (_, version) = banner.split_once("LLVM version").or_else(|| banner.split_once("clang version"))?;
    version.trim_start_matches([':', ' ']).split('.').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::release_in;

    #[test]
    fn each_tool_names_its_release_in_its_own_way() {
        assert_eq!(release_in("LLVM (http://llvm.org/):\n  LLVM version 23.0.0git\n"), Some(23));
        assert_eq!(release_in("Debian clang version 16.0.6 (15~deb12u1)\n"), Some(16));
        assert_eq!(release_in("rustc 1.95.0\nrelease: 1.95.0\nLLVM version: 22.1.2\n"), Some(22));
        assert_eq!(release_in("cc (Debian 12.2.0-14) 12.2.0\n"), None);
    }
}
