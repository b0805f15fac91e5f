//! Turns a rustc command into one that dumps each step and writes only into a scratch folder.

use std::ffi::OsString;
use std::path::Path;

use super::dumps::{self, Stream};
use super::tool::{Input, Tool, without};
use crate::diagnostic::error::Result;

/// The kinds of `--emit` for which rustc runs LLVM.
const COMPILED: [&str; 5] = ["link", "obj", "asm", "llvm-ir", "llvm-bc"];

/// Options that direct output, which we replace.
const OUTPUT_OPTIONS: [&str; 6] = ["--emit", "--out-dir", "-o", "--error-format", "--json", "--cap-lints"];

/// Codegen options that would spread the crate over several modules, or spare some of them the optimiser.
const SPLITTING_OPTIONS: [&str; 3] = ["codegen-units", "incremental", "lto"];

/// The root of the crate that `args` compile with LLVM. A query or a `cargo check` has none.
pub(crate) fn compiled_file(args: &[OsString]) -> Option<String> {
    let args: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
    if args.iter().any(|arg| arg.starts_with("--print")) {
        return None;
    }
    let joined = args.iter().filter_map(|arg| arg.strip_prefix("--emit="));
    let separate = args.windows(2).filter(|pair| pair[0] == "--emit").map(|pair| &*pair[1]);
    let kinds: Vec<&str> = joined.chain(separate).flat_map(|list| list.split(',')).collect();
    let compiles =
        kinds.is_empty() || kinds.iter().any(|kind| COMPILED.iter().any(|name| kind.starts_with(name)));
    args.iter()
        .find(|arg| arg.ends_with(".rs") || *arg == "-")
        .filter(|_| compiles)
        .map(|arg| arg.to_string())
}

pub(crate) fn dumps(
    rustc: &Tool,
    args: &[OsString],
    stdin: Option<&Input>,
    scratch: &Path,
) -> Result<Stream> {
    dumps::spawn(rustc, scratch, |flags| {
        let mut command = rustc.command(without(args, replaced));
        command.args(["--emit=llvm-ir", "-Ccodegen-units=1", "--cap-lints=allow", "--out-dir"]).arg(scratch);
        command.arg(format!("-Cllvm-args={}", flags.join(" "))).stdin(Input::or_nothing(stdin)?);
        Ok(command)
    })
}

/// How many values follow `arg`, if it is one that we replace.
fn replaced(arg: &str, next: &str) -> Option<usize> {
    let name = |option: &str| option.split('=').next().unwrap_or_default().replace('_', "-");
    let splits = |option: &str| SPLITTING_OPTIONS.contains(&&*name(option));
    match arg {
        "-C" | "--codegen" => splits(next).then_some(1),
        _ if OUTPUT_OPTIONS.contains(&arg) => Some(1),
        _ => {
            let codegen = arg.strip_prefix("-C").or_else(|| arg.strip_prefix("--codegen="));
            let is_output = arg.starts_with("-o") || OUTPUT_OPTIONS.contains(&&*name(arg));
            (is_output || codegen.is_some_and(splits)).then_some(0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<OsString> {
        text.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn only_a_compilation_has_a_file() {
        assert_eq!(compiled_file(&words("-O a.rs --emit dep-info,link")).as_deref(), Some("a.rs"));
        assert_eq!(compiled_file(&words("a.rs --emit=dep-info,metadata")), None);
        assert_eq!(compiled_file(&words("- --print=file-names")), None);
        assert_eq!(compiled_file(&words("-vV")), None);
    }

    #[test]
    fn cargo_keeps_its_options_except_those_about_output() {
        let args =
            words("a.rs --emit=link -C opt-level=3 -C incremental=x -Clto --out-dir y --json=z -L deps");
        assert_eq!(without(&args, replaced), words("a.rs -C opt-level=3 -L deps"));
    }
}
