//! Turns a clang command into runs of its front end that dump each step and write no object.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;

use super::dumps::{self, Stream};
use super::tool::{Input, Tool, without};
use crate::diagnostic::error::{Context, Result};

/// The front end's actions that run the optimiser.
const ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];

/// One translation unit of a command.
pub(crate) struct Compilation {
    pub file: String,
    args: Vec<OsString>,
}

/// The translation units that `args` compile, as clang's own driver works them out. A command that only
/// preprocesses, assembles or links has none.
pub(crate) fn compilations(clang: &Tool, args: &[OsString]) -> Result<Vec<Compilation>> {
    // With -save-temps, the compiler's input would be a file that does not exist yet.
    let args = without(args, |arg, _| arg.trim_start_matches('-').starts_with("save-temps").then_some(0));
    let plan = clang.command(["-###"]).args(args).stdin(Stdio::null()).output().cannot("run", &clang.name)?;
    let commands = plan.stderr.split(|&byte| byte == b'\n').filter_map(shlex::bytes::split);
    Ok(commands.filter_map(Compilation::from_command).collect())
}

impl Compilation {
    fn from_command(words: Vec<Vec<u8>>) -> Option<Self> {
        let args: Vec<OsString> =
            words.into_iter().skip(1).map(std::os::unix::ffi::OsStringExt::from_vec).collect();
        let optimises =
            args.first()? == "-cc1" && args.iter().any(|arg| ACTIONS.iter().any(|action| arg == action));
        let file = args.last()?.to_string_lossy().into_owned();
        let args = without(&args, |arg, _| match arg {
            "-o" | "-dependency-file" => Some(1),
            _ => (ACTIONS.contains(&arg) || arg == "-discard-value-names").then_some(0),
        });
        optimises.then_some(Self { file, args })
    }

    pub fn dumps(&self, clang: &Tool, stdin: Option<&Input>, scratch: &Path) -> Result<Stream> {
        dumps::spawn(clang, scratch, |flags| {
            let mut command = clang.command(&self.args);
            command.args(["-emit-llvm", "-o", "-", "-w", "-fdebug-pass-manager"]);
            command.args(flags.iter().flat_map(|flag| ["-mllvm", flag])).stdin(Input::or_nothing(stdin)?);
            Ok(command)
        })
    }
}
