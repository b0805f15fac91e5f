//! The arguments of a tool: dropping some, and reading and writing them as response files.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use crate::diagnostic::error::{Context, Result};

/// How deep response files may name each other. Past that, the tool is left to refuse them.
const NESTING: usize = 8;

/// The most bytes of arguments that we put on a command line.
const LONGEST_COMMAND: usize = 100_000;

/// How a tool reads the file of an argument `@FILE`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    /// Words with quotes and backslashes, which may name more response files.
    Llvm,
    /// One argument a line.
    Rustc,
}

impl Syntax {
    /// Puts the contents of each response file in its place. One that cannot be read stays, for the tool
    /// to complain of.
    pub fn expand(self, args: &[OsString], folder: &Path) -> Vec<OsString> {
        self.expand_to(args, folder, if self == Self::Llvm { NESTING } else { 1 })
    }

    fn expand_to(self, args: &[OsString], folder: &Path, depth: usize) -> Vec<OsString> {
        let contents = |arg: &OsString| {
            let path = arg.as_bytes().strip_prefix(b"@").filter(|_| depth > 0)?;
            let bytes = fs::read(folder.join(OsStr::from_bytes(path))).ok()?;
            let words = match self {
                Self::Llvm => words(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes), false).0,
                Self::Rustc => String::from_utf8(bytes).ok()?.lines().map(OsString::from).collect(),
            };
            Some(self.expand_to(&words, folder, depth - 1))
        };
        args.iter().flat_map(|arg| contents(arg).unwrap_or_else(|| vec![arg.clone()])).collect()
    }

    /// The same arguments, in a response file under `scratch` if they are too many for a command line.
    pub fn fit(self, args: Vec<OsString>, scratch: &Path) -> Result<Vec<OsString>> {
        if args.iter().map(|arg| arg.len() + 1).sum::<usize>() <= LONGEST_COMMAND {
            return Ok(args);
        }
        let line = |arg: &OsString| match self {
            Self::Llvm => {
                let escaped = arg.as_bytes().iter().flat_map(|&byte| [b'\\', byte]);
                [b'"'].into_iter().chain(escaped).chain(*b"\"\n").collect()
            }
            Self::Rustc => [arg.as_bytes(), b"\n"].concat(),
        };
        let path = scratch.join("arguments");
        fs::write(&path, args.iter().flat_map(line).collect::<Vec<u8>>()).cannot("write", path.display())?;
        Ok(vec![[OsStr::new("@"), path.as_os_str()].into_iter().collect()])
    }
}

/// Splits `text` at spaces outside quotes, up to its end or that of `one_line`. Also returns the rest.
pub(super) fn words(text: &[u8], one_line: bool) -> (Vec<OsString>, &[u8]) {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut rest = text.iter();
    while let Some(&byte) = rest.next() {
        match (byte, quote) {
            (b'\\', _) => word.get_or_insert_default().extend(rest.next()),
            (b'\n', None) if one_line => break,
            (b'"' | b'\'', None) => (word, quote) = (word.or(Some(Vec::new())), Some(byte)),
            (_, Some(closing)) if byte == closing => quote = None,
            (_, None) if byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    (words.into_iter().chain(word).map(OsString::from_vec).collect(), rest.as_slice())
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

/// The name of a flag written with one dash or two, and the value after its `=`.
pub(crate) fn split_flag(arg: &str) -> Option<(&str, Option<&str>)> {
    let flag = arg.strip_prefix("--").or_else(|| arg.strip_prefix('-'))?;
    Some(flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_commands_survive_a_response_file() {
        let scratch = tempfile::tempdir().unwrap();
        let args = ["-DA=\"a b\\c\"", "it's", &"x".repeat(LONGEST_COMMAND)].map(OsString::from).to_vec();
        for syntax in [Syntax::Llvm, Syntax::Rustc] {
            let short = syntax.fit(args.clone(), scratch.path()).unwrap();
            assert_eq!(short.len(), 1);
            assert!(syntax.expand(&short, Path::new("")) == args);
        }
    }
}
