//! The `opt` commands of a test, in a form that can run on another module.

use std::path::Path;

use super::run_lines::{self, OptCommand, Paths};
use super::script::Script;
use super::{condition, expectations};
use crate::diagnostic::error::{Context, Result};
use crate::llvm::tool::Tool;
use crate::system::files;

/// Stands for the scratch folder, so that a command which needs one can be told.
const NO_SCRATCH: &str = "/\u{fdd0}";

/// The arguments, without input and output, of each command that reads the test itself and nothing that another makes.
pub(crate) fn on_own_text(path: &Path, text: &str, opt: &Tool) -> Result<Vec<Vec<String>>> {
    let script = Script::read(text);
    if script.is_expected_to_fail {
        return Ok(Vec::new());
    }
    let test = std::path::absolute(path).cannot("find", path.display())?;
    let paths = Paths { test: &test, folder: test.parent().unwrap_or(&test), scratch: Path::new(NO_SCRATCH) };
    let banner = || opt.filter(&["--version"], &[]).map(|it| files::decode(&it.stdout)).unwrap_or_default();
    let commands = script
        .expand(&|feature| condition::is_available(feature, banner))
        .and_then(|lines| run_lines::commands(&lines, &paths))
        .map_err(|(line, message)| expectations::error_on(&path.display().to_string(), line, &message))?;
    let arguments = |OptCommand { args, stdin, environment, .. }| {
        let is_own = stdin.as_ref() == Some(&test) || args.iter().any(|arg| *arg == test);
        let others = args.into_iter().filter(|arg| *arg != test && arg != "-");
        let args: Vec<String> = others.map(|arg| arg.into_string().ok()).collect::<Option<_>>()?;
        (is_own && environment.is_empty() && !args.iter().any(|arg| arg.contains(NO_SCRATCH))).then_some(args)
    };
    let mut found: Vec<Vec<String>> = commands.into_iter().flatten().filter_map(arguments).collect();
    found.dedup();
    Ok(found)
}
