//! Turns a clang command into runs of its front end that dump each step and write no object.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::arguments::{Syntax, without, words};
use super::dumps::Stream;
use super::launcher;
use super::plugin::{self, Hook};
use super::streams::Streams;
use super::tool::{Input, Stage, Tool};
use crate::diagnostic::error::{Context, Error, Result};

/// The front end's actions that run the optimiser.
const ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];

/// The front end's flags that turn the optimiser off.
const NO_PASSES: [&str; 2] = ["-disable-llvm-passes", "-disable-llvm-optzns"];

/// What a command would do, as clang's own driver works it out.
pub(crate) struct Plan {
    /// A command that only preprocesses, assembles or links has none.
    pub compilations: Vec<Compilation>,
    /// The files that its jobs write.
    pub outputs: Vec<PathBuf>,
}

/// One translation unit of a command.
pub(crate) struct Compilation {
    pub file: PathBuf,
    args: Vec<OsString>,
}

/// The compiler that a launcher's arguments start with, if they do, and the rest of them.
pub(crate) fn split_launcher(args: &[OsString]) -> (Vec<OsString>, &[OsString]) {
    launcher::split(args, |index| {
        // A program has no extension but a version, as in `clang-22.1`, or that of a script.
        let name = Path::new(&args[index]).file_name().unwrap_or_default().to_string_lossy();
        let is_harmless =
            |part: &str| part.starts_with(char::is_numeric) || ["sh", "bash", "py", "exe"].contains(&part);
        !name.split('.').skip(1).all(is_harmless)
    })
}

/// Asks the driver what `args` would do, and keeps each stream that they read.
pub(crate) fn plan(clang: &Tool, args: &[OsString], streams: &mut Streams, scratch: &Path) -> Result<Plan> {
    streams.refill()?;
    let expanded = Syntax::Llvm.expand(args, Path::new(""));
    streams.keep_arguments(&expanded)?;
    let is_job = expanded.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1"));
    let jobs = if is_job {
        vec![expanded]
    } else {
        // With these flags, the compiler's input would be a file that does not exist yet.
        let direct = without(&expanded, |arg, _| {
            let name = arg.strip_prefix('-')?.trim_start_matches('-');
            (name.starts_with("save-temps") || name == "no-integrated-cpp").then_some(0)
        });
        let args = if direct == expanded { args.to_vec() } else { Syntax::Llvm.fit(direct, scratch)? };
        streams.refill()?;
        jobs(clang, &args, streams.stdin.as_ref())?
    };
    let outputs = jobs.iter().flat_map(|job| job.windows(2)).filter(|pair| pair[0] == "-o");
    let outputs = outputs.map(|pair| PathBuf::from(&pair[1])).collect();
    let compilations: Vec<_> = jobs.iter().filter_map(|job| Compilation::from_job(job)).collect();
    compilations.iter().try_for_each(|compilation| streams.keep(&compilation.file))?;
    Ok(Plan { compilations, outputs })
}

/// The arguments of each program that the driver would run.
fn jobs(clang: &Tool, args: &[OsString], stdin: Option<&Input>) -> Result<Vec<Vec<OsString>>> {
    let mut command = clang.command(["-###"]);
    let plan = command.args(args).stdin(Input::or_nothing(stdin)?).output().cannot("run", &clang.name)?;
    if !plan.status.success() {
        return Err(Error::new(format!("`{} -###` failed with {}", clang.name, plan.status)));
    }
    let (mut jobs, mut rest) = (Vec::new(), &plan.stderr[..]);
    while !rest.is_empty() {
        rest = if rest.starts_with(b" \"") {
            let (job, after) = words(rest, true);
            jobs.push(job[1..].to_vec());
            after
        } else {
            rest.iter().position(|&byte| byte == b'\n').map_or(&[], |end| &rest[end + 1..])
        };
    }
    Ok(jobs)
}

impl Compilation {
    fn from_job(job: &[OsString]) -> Option<Self> {
        let has = |flags: &[&str]| job.iter().any(|arg| flags.iter().any(|flag| arg == flag));
        let optimises = job.first()? == "-cc1" && has(&ACTIONS) && !has(&NO_PASSES);
        let args = without(&job[1..], |arg, _| match arg {
            // The last names a file that an earlier job would have written.
            "-o" | "-dependency-file" | "-fcuda-include-gpubinary" => Some(1),
            "-discard-value-names" => Some(0),
            _ => (ACTIONS.contains(&arg) || arg.starts_with("-fembed-offload-object=")).then_some(0),
        });
        optimises.then_some(Self { file: args.last()?.into(), args })
    }

    /// The flags with which `opt` comes nearest to this run of the optimiser.
    pub fn as_opt_flags(&self) -> Vec<String> {
        let args: Vec<_> = self.args.iter().map(|arg| arg.to_string_lossy()).collect();
        let level = match args.iter().rev().find_map(|arg| arg.strip_prefix("-O")) {
            None => "0",
            Some(level @ ("0" | "1" | "2" | "s" | "z")) => level,
            Some("" | "g") => "1",
            Some(_) => "3",
        };
        let options = args.windows(2).filter(|pair| pair[0] == "-mllvm").map(|pair| pair[1].to_string());
        [format!("-passes=default<O{level}>")].into_iter().chain(options).collect()
    }

    pub fn dumps(&self, clang: &Tool, streams: &Streams, scratch: &Path) -> Result<Stream> {
        plugin::spawn(clang, Stage::FrontEnd, scratch, |hook| {
            streams.refill()?;
            let mut command = clang.command(["-cc1"]);
            command.args(Syntax::Llvm.fit(self.args.clone(), scratch)?);
            command.args(["-emit-llvm", "-o", "-", "-w"]).stdin(Input::or_nothing(streams.stdin.as_ref())?);
            match hook {
                Hook::Plugin(path) => {
                    command.arg([OsStr::new("-fpass-plugin="), path.as_os_str()].join(OsStr::new("")))
                }
                Hook::Dumps(flags) => {
                    command.arg("-fdebug-pass-manager").args(flags.iter().flat_map(|flag| ["-mllvm", flag]))
                }
            };
            Ok(command)
        })
    }
}
