//! Builds the plugin for one LLVM, in the background and once, and keeps it in the user's cache folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io};

use crate::diagnostic::error::{Context, Error, Result};
use crate::llvm::tool::Tool;
use crate::system::digest;

const SOURCE: &str = include_str!("plugin.cpp");
const SCRIPT: &str = include_str!("build.sh");

/// How long a build that failed is not tried again.
const RETRY: Duration = Duration::from_secs(3600);

/// The place of a plugin, which may still be on its way.
pub(super) struct Plugin {
    path: PathBuf,
}

impl Plugin {
    /// Starts the build, unless it is done or under way. It outlives us, so that a short run need not wait.
    pub fn request(tool: &Tool) -> Result<Self> {
        let lacks =
            |what: &str| Error::new(format!("cannot build the pass plugin for {}: {what}", tool.name));
        let program = tool.executable().ok_or_else(|| lacks("it is not on PATH"))?;
        let bin = program.parent().filter(|bin| bin.join("llvm-config").is_file());
        let bin = bin.ok_or_else(|| lacks("there is no llvm-config beside it"))?;
        // opt and clang share a plugin, for as long as neither is rebuilt.
        let stamp = |name| fs::metadata(bin.join(name)).ok().map(|file| (file.len(), file.modified().ok()));
        let name = format!("{:032x}", digest((SOURCE, SCRIPT, tool.release, ["opt", "clang"].map(stamp))));
        let cache = cache_folder().ok_or_else(|| lacks("HOME is not set"))?;
        let folder = cache.join(format!("refines/plugins/{:032x}", digest(bin)));
        let plugin = Self { path: folder.join(&name).with_extension("so") };
        let start = || -> io::Result<()> {
            fs::create_dir_all(&folder)?;
            let Some(lock) = plugin.lock(libc::LOCK_EX | libc::LOCK_NB) else { return Ok(()) };
            if plugin.is_ready() || plugin.has_just_failed() {
                return Ok(());
            }
            fs::write(plugin.path.with_extension("cpp"), SOURCE)?;
            let mut script = Command::new("sh");
            script.args(["-c", SCRIPT, "build.sh"]).arg(bin).args([&tool.release.to_string(), &name]);
            // The script holds the lock as its standard input. Its C++ compiler may be our own wrapper.
            script.stdin(lock).stdout(Stdio::null()).stderr(Stdio::null()).env(super::CHOICE, "off");
            script.current_dir(&folder).process_group(0).spawn().map(drop)
        };
        if !plugin.is_ready() {
            start().cannot("build the pass plugin in", folder.display())?;
        }
        Ok(plugin)
    }

    pub fn is_ready(&self) -> bool {
        self.path.is_file()
    }

    /// The plugin's file, once the build has ended.
    pub fn wait(&self) -> Result<&Path> {
        if !self.is_ready() {
            self.lock(libc::LOCK_SH);
        }
        if self.is_ready() {
            return Ok(&self.path);
        }
        Err(Error::new(if self.has_just_failed() {
            format!("the pass plugin does not build: see {}", self.path.with_extension("log").display())
        } else {
            "the pass plugin needs a C++ compiler and LLVM's headers, as in the package llvm-N-dev".to_owned()
        }))
    }

    fn has_just_failed(&self) -> bool {
        let written = fs::metadata(self.path.with_extension("log")).and_then(|log| log.modified());
        written.is_ok_and(|time| time.elapsed().unwrap_or_default() < RETRY)
    }

    fn lock(&self, operation: i32) -> Option<File> {
        let file = File::create(self.path.with_file_name("lock")).ok()?;
        // SAFETY: the call touches no memory, and the descriptor is open.
        (unsafe { libc::flock(file.as_raw_fd(), operation) } == 0).then_some(file)
    }
}

fn cache_folder() -> Option<PathBuf> {
    let absolute = |path: OsString| Some(PathBuf::from(path)).filter(|path| path.is_absolute());
    let usual = || Some(absolute(env::var_os("HOME")?)?.join(".cache"));
    env::var_os("XDG_CACHE_HOME").and_then(absolute).or_else(usual)
}
