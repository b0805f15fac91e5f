//! A scratch folder in which to run commands, and what the tests ask of their output.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const REFINES: &str = env!("CARGO_BIN_EXE_refines");

pub struct Sandbox(TempDir);

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A function of one `i8` argument, `%x`, that returns the result of one instruction.
pub fn function(name: &str, instruction: &str) -> String {
    format!("define i8 @{name}(i8 %x) {{\n  %r = {instruction}\n  ret i8 %r\n}}\n")
}

/// `@src` and `@tgt` with a suffix, and with a target that is right.
pub fn right(suffix: &str) -> String {
    function(&format!("src{suffix}"), "mul i8 %x, 2") + &function(&format!("tgt{suffix}"), "shl i8 %x, 1")
}

/// The same with a target that is poison when `%x` is 127.
pub fn wrong(suffix: &str) -> String {
    function(&format!("src{suffix}"), "add i8 %x, 1") + &function(&format!("tgt{suffix}"), "add nsw i8 %x, 1")
}

/// The same with a target whose attribute no LLVM has.
pub fn undecided(suffix: &str) -> String {
    right(suffix).replace(&format!("@tgt{suffix}(i8 %x)"), &format!("@tgt{suffix}(i8 yet_to_be_invented %x)"))
}

/// The text of one of the project's own files.
pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

impl Sandbox {
    /// A folder with these files, and with `refines` and its links in `bin`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("bin")).unwrap();
        for name in ["refines", "refines-cc", "refines-rustc", "refines-opt", "alive-tv"] {
            symlink(REFINES, sandbox.path("bin").join(name)).unwrap();
        }
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, which is executable if it starts with `#!`.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if text.starts_with("#!") {
            // Another test's fork could inherit a file that we hold open, and so keep it from running.
            self.run_with(Command::new("sh").args(["-c", "printf %s \"$1\" > \"$2\"", "sh", text, name]));
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        } else {
            fs::write(path, text).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a line of shell.
    pub fn run(&self, line: &str) -> Run {
        self.run_with(Command::new("bash").args(["-c", line]))
    }

    /// Makes `command` run in this folder, with our programs first on its `PATH`.
    pub fn enter<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        // No test may depend on whether the pass plugin happens to be built.
        command.env("REFINES_PLUGIN", "off");
        command.current_dir(self.0.path()).env("PATH", path).env_remove("REFINES_FLAGS").env_remove("CLANG")
    }

    fn run_with(&self, command: &mut Command) -> Run {
        let output = self.enter(command).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "standard output lacks {text:?}:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "standard error lacks {text:?}:\n{}{}", self.stdout, self.stderr);
        self
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// For each JSON record, these fields with spaces between them.
    pub fn fields(&self, names: &[&str]) -> Vec<String> {
        let line = |record: &Value| {
            names.iter().filter_map(|name| record[name].as_str()).collect::<Vec<_>>().join(" ")
        };
        self.records().iter().map(line).collect()
    }

    /// `function verdict` for each JSON record.
    pub fn verdicts(&self) -> Vec<String> {
        self.fields(&["function", "verdict"])
    }
}
