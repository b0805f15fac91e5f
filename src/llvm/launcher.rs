//! The programs that a build tool puts before a wrapper's arguments: the compiler, and wrappers around it.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::tool::{is_ourselves, search_path};

/// Splits `args` into the command that starts the compiler, which may be empty, and the compiler's arguments.
/// `is_input` says whether the word at an index is a file to compile, though it may be executable.
pub(super) fn split(args: &[OsString], is_input: impl Fn(usize) -> bool) -> (Vec<OsString>, &[OsString]) {
    let is_flag = |word: &OsString| matches!(word.as_encoded_bytes().first(), Some(b'-' | b'@'));
    let leading = args.iter().position(is_flag).unwrap_or(args.len());
    let is_launcher = |&index: &usize| is_program(&args[index]) && !is_input(index);
    // `env` takes assignments before its program.
    let is_assignment = |index: usize| index > 0 && args[index].as_encoded_bytes().contains(&b'=');
    let candidates = (0..leading).take_while(|index| is_launcher(index) || is_assignment(*index));
    let (command, rest) = args.split_at(candidates.filter(is_launcher).last().map_or(0, |last| last + 1));
    // Cargo names us twice if both of its variables do.
    (command.iter().filter(|word| !is_ourselves(word)).cloned().collect(), rest)
}

fn is_program(word: &OsStr) -> bool {
    let is_executable =
        |path: &Path| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    if word.as_encoded_bytes().contains(&b'/') {
        return is_executable(Path::new(word));
    }
    search_path(word).is_some_and(|path| is_executable(&path))
}
