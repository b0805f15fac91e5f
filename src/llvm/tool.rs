//! Finds an installed LLVM program, learns its release, and runs it so that it cannot outlive us.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::{env, fs};

use crate::diagnostic::error::{Context, Error, Result};

/// The oldest release whose output we read.
const OLDEST_LLVM: u32 = 15;

/// The release that error messages suggest installing.
const SUGGESTED_LLVM: u32 = 22;

const STALL_SECONDS: u64 = 60;

/// A program built on LLVM.
#[derive(Clone, Debug)]
pub(crate) struct Tool {
    /// What the user calls it: a path, or a name on `PATH`.
    pub name: String,
    path: PathBuf,
    /// The first arguments of every run, if `path` is a wrapper that starts the real program.
    leading: Vec<OsString>,
    /// The major version of its LLVM.
    pub release: u32,
    /// Changes to the environment of its runs, as the arguments of `env`.
    environment: Vec<OsString>,
    /// The seconds of silence that count as a hang, unless the user has set them.
    pub stall_seconds: u64,
}

/// The part of a tool that is running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// It may work in silence for any time.
    FrontEnd,
    Optimiser,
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
        // One of our own links may have been given the tool's name.
        let is_real = |name: &str| !is_ourselves(name.as_ref());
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
        Self::launched(path, &[], version_flag)
    }

    /// The same for the program that `path` starts when its arguments begin with `leading`.
    pub fn launched(path: &Path, leading: &[OsString], version_flag: &str) -> Result<Self> {
        let name = leading.last().map_or(path, Path::new).display().to_string();
        let is_on_path = !path.as_os_str().as_encoded_bytes().contains(&b'/');
        // Tests run in a scratch folder, where a relative path would mean something else.
        let path = if is_on_path { path.into() } else { std::path::absolute(path).cannot("run", &name)? };
        let banner =
            Command::new(&path).args(leading).arg(version_flag).output().cannot("run", &name)?.stdout;
        match release_in(&String::from_utf8_lossy(&banner)) {
            Some(release) if release >= OLDEST_LLVM => {
                Ok(Self { name, leading: leading.to_vec(), ..Self::of_release(path, release) })
            }
            Some(release) => {
                Err(Error::new(format!("{name} is of LLVM {release}, and we need {OLDEST_LLVM} or later")))
            }
            None => Err(Error::new(format!("`{name} {version_flag}` names no version of LLVM"))),
        }
    }

    /// A program whose release is already known.
    pub fn of_release(path: PathBuf, release: u32) -> Self {
        let (name, leading, environment) = (path.display().to_string(), Vec::new(), Vec::new());
        Self { name, path, leading, release, environment, stall_seconds: STALL_SECONDS }
    }

    /// Another program of the same build of LLVM, or failing that of the same release.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let numbered = PathBuf::from(format!("{name}-{}", self.release));
        let beside = self.executable().map(|path| path.with_file_name(name)).filter(|path| path.is_file());
        // The shorter name reads better in a report.
        let beside = beside.filter(|path| locate(path) != locate(&numbered));
        let mut found =
            beside.into_iter().chain([numbered, name.into()]).filter(|it| !is_ourselves(it.as_os_str()));
        found.find_map(|path| Self::at(&path, "--version").ok().filter(|it| it.release == self.release))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A command that runs the tool, and that dies if the thread which starts it does.
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.leading).args(args);
        let mut changes = self.environment.iter().map(|change| change.to_string_lossy());
        while let Some(change) = changes.next() {
            match change.split_once('=') {
                Some((name, value)) => command.env(name, value),
                None if change == "-i" => {
                    command.env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)))
                }
                None => command.env_remove(&*changes.next().unwrap_or_default()),
            };
        }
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

    /// The tool as `env` would run it with these arguments: `NAME=VALUE`, `-u NAME` or `-i`.
    pub fn with_environment(self, environment: Vec<OsString>) -> Self {
        Self { environment, ..self }
    }

    /// The file of the program itself, behind its links and wrappers.
    pub(super) fn executable(&self) -> Option<PathBuf> {
        locate(self.leading.last().map_or(&*self.path, Path::new))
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

    /// All that is left of a stream.
    pub(super) fn copy_of(mut stream: impl Read) -> Result<Self> {
        Self::temporary(|file| io::copy(&mut stream, file).map(drop))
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
        self.rewind()?;
        self.0.try_clone().map(Stdio::from).cannot("reread", "the input")
    }

    pub(super) fn rewind(&self) -> Result<()> {
        (&*self.0).rewind().cannot("reread", "the input")
    }

    /// Puts the bytes in the place of a descriptor that we inherited, for us and for the tools that we start.
    pub(super) fn replace_descriptor(&self, number: RawFd) -> Result<()> {
        // SAFETY: the descriptor stays open, and nothing of ours owns it.
        let is_done = unsafe { libc::dup2(self.0.as_raw_fd(), number) } >= 0;
        is_done.then_some(()).ok_or_else(io::Error::last_os_error).cannot("keep", "the input")
    }

    /// The standard input of a run that may have none.
    pub fn or_nothing(input: Option<&Self>) -> Result<Stdio> {
        input.map_or_else(|| Ok(Stdio::null()), Self::stdio)
    }
}

/// Whether a path, or a name on `PATH`, is this very program.
pub(super) fn is_ourselves(program: &OsStr) -> bool {
    let found = locate(Path::new(program));
    found.is_some() && found == env::current_exe().and_then(fs::canonicalize).ok()
}

/// The file that a path, or a name on `PATH`, leads to.
fn locate(program: &Path) -> Option<PathBuf> {
    let is_on_path = !program.as_os_str().as_encoded_bytes().contains(&b'/');
    fs::canonicalize(if is_on_path { search_path(program.as_os_str())? } else { program.into() }).ok()
}

fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

pub(super) fn search_path(name: &OsStr) -> Option<PathBuf> {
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
