//! Finds the `opt` commands in a test's RUN lines. No line is ever given to a shell.

use std::ffi::OsString;
use std::path::Path;

use super::Skip;
use crate::llvm::opt;

pub(super) const MADE_ELSEWHERE: &str = "another command makes the input";

/// Programs whose output, for our purposes, is the module that they read.
const CONVEYORS: [&str; 3] = ["cat", "llvm-as", "llvm-dis"];

/// A shell's redirections and separators, each before any other that it starts with.
const OPERATORS: [&str; 14] =
    ["2>&", "1>&", "2>>", "2>", "&>", ">&", ">>", "&&", "||", "|&", "|", ";", "<", ">"];

/// An `opt` command, with lit's substitutions made.
#[derive(Debug, PartialEq)]
pub(super) struct OptCommand {
    pub line: usize,
    pub args: Vec<OsString>,
    /// The file that is its standard input.
    pub stdin: Option<String>,
    /// The flags as written, without input and output: what tells it from the test's other commands.
    pub flags: String,
}

/// One program of a RUN line, with its arguments.
#[derive(Default)]
struct Stage {
    words: Vec<String>,
    stdin: Option<String>,
    /// Whether it reads the output of the stage before.
    piped: bool,
}

/// Each `opt` command of `text`, or why it cannot be run. `test` is the absolute path of the text.
pub(super) fn commands(text: &str, test: &Path, scratch: &Path) -> Vec<Result<OptCommand, Skip>> {
    let lines = run_lines(text);
    if !lines.is_empty() && text.lines().any(|line| directive(line, "XFAIL:") == Some("*")) {
        return vec![Err(Skip::new(None, "the test is expected to fail", ""))];
    }
    let substitute = |word: &str| substitute(word, test, scratch);
    let mut found = Vec::new();
    for (line, script) in lines {
        let Some(stages) = stages(unconditional(&script)) else {
            found.push(Err(Skip::new(Some(line), "the line has an unclosed quote", script)));
            continue;
        };
        let count = found.len();
        for index in (0..stages.len()).filter(|&index| stages[index].runs_opt()) {
            found.push(command(line, &stages[..=index], &substitute));
        }
        if found.len() == count {
            found.push(Err(Skip::new(Some(line), "the line does not run opt", script)));
        }
    }
    found
}

/// The command that is the last of `stages`.
fn command(
    line: usize,
    stages: &[Stage],
    substitute: &impl Fn(&str) -> Option<String>,
) -> Result<OptCommand, Skip> {
    let (stage, earlier) = stages.split_last().expect("there is a stage that runs opt");
    let skip = |reason| Skip::new(Some(line), reason, stage.words.join(" "));
    if stage.words[0] == "not" {
        return Err(skip("opt is expected to fail"));
    }
    let stdin = match &stage.stdin {
        None if stage.piped => Some(conveyed(earlier).ok_or_else(|| skip(MADE_ELSEWHERE))?),
        stdin => stdin.as_deref(),
    };
    let written = opt::without_output(&stage.words[1..].iter().map(OsString::from).collect::<Vec<_>>());
    let written: Vec<&str> = written.iter().filter_map(|word| word.to_str()).collect();
    if stdin.iter().chain(&written).any(|word| word.starts_with("%t")) {
        return Err(skip(MADE_ELSEWHERE));
    }
    let substitute = |word: &str| substitute(word).ok_or_else(|| skip("a substitution is unknown"));
    Ok(OptCommand {
        line,
        args: written.iter().map(|word| substitute(word).map(OsString::from)).collect::<Result<_, _>>()?,
        stdin: stdin.map(substitute).transpose()?,
        flags: written.iter().filter(|word| **word != "%s").copied().collect::<Vec<_>>().join(" "),
    })
}

/// The file whose module comes unchanged out of the last of `stages`.
fn conveyed(stages: &[Stage]) -> Option<&str> {
    let (stage, earlier) = stages.split_last()?;
    let (program, args) = stage.words.split_first()?;
    let files: Vec<&String> = args.iter().filter(|word| !word.starts_with('-')).chain(&stage.stdin).collect();
    match files[..] {
        _ if !CONVEYORS.contains(&program.as_str()) => None,
        [file] => Some(file),
        [] if stage.piped => conveyed(earlier),
        _ => None,
    }
}

impl Stage {
    fn runs_opt(&self) -> bool {
        self.words.iter().map(String::as_str).find(|word| !["not", "--crash"].contains(word)) == Some("opt")
    }
}

/// What follows a keyword of lit in a comment.
fn directive<'l>(line: &'l str, keyword: &str) -> Option<&'l str> {
    let (before, after) = line.split_once(keyword)?;
    (!before.ends_with(|last: char| last.is_alphanumeric() || last == '-')).then(|| after.trim())
}

/// Each RUN line with its number, joined to the lines that continue it.
fn run_lines(text: &str) -> Vec<(usize, String)> {
    let mut joined: Vec<(usize, String)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let Some(part) = directive(line, "RUN:") else { continue };
        match joined.last_mut() {
            Some((_, script)) if script.ends_with('\\') => {
                script.pop();
                script.extend([" ", part]);
            }
            _ => joined.push((number, part.to_owned())),
        }
    }
    joined
}

/// The first branch of a line that is one `%if`. If `opt` lacks the feature, it will refuse the command.
fn unconditional(script: &str) -> &str {
    let branch = || Some(script.strip_prefix("%if ")?.split_once("%{")?.1.split_once("%}")?.0);
    branch().unwrap_or(script)
}

/// Splits a line at `|`, `;`, `&&` and `||`, and takes out its redirections.
fn stages(script: &str) -> Option<Vec<Stage>> {
    let mut stages = vec![Stage::default()];
    let mut redirection = None;
    for (text, operator) in pieces(script) {
        let stage = stages.last_mut().expect("there is always a stage");
        let mut words = shlex::split(text)?.into_iter();
        match redirection.take() {
            Some("<") => stage.stdin = words.next(),
            Some(_) => drop(words.next()),
            None => {}
        }
        stage.words.extend(words);
        if operator.contains(['<', '>']) {
            redirection = Some(operator);
        } else {
            stages.push(Stage { piped: ["|", "|&"].contains(&operator), ..Stage::default() });
        }
    }
    Some(stages)
}

/// The stretches of a line between operators that are not quoted, each with the operator after it.
fn pieces(script: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    let (mut start, mut quote, mut escaped) = (0, None, false);
    for (at, character) in script.char_indices() {
        let in_word = character.is_ascii_digit() && !script[..at].ends_with(char::is_whitespace);
        match (quote, character) {
            _ if at < start || std::mem::take(&mut escaped) => {}
            (None | Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = (open != character).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, _) if !in_word => {
                if let Some(operator) = OPERATORS.iter().find(|operator| script[at..].starts_with(**operator))
                {
                    found.push((&script[start..at], *operator));
                    start = at + operator.len();
                }
            }
            (None, _) => {}
        }
    }
    found.push((&script[start..], ";"));
    found
}

/// Makes lit's built-in substitutions in one word, so that a path with spaces stays one word.
fn substitute(word: &str, test: &Path, scratch: &Path) -> Option<String> {
    let mut result = String::new();
    let mut rest = word;
    while let Some((before, after)) = rest.split_once('%') {
        let mut characters = after.chars();
        let replacement = match characters.next()? {
            '%' => "%".into(),
            _ if characters.as_str().starts_with(char::is_alphabetic) => return None,
            's' => test.to_owned(),
            'S' | 'p' => test.parent()?.to_owned(),
            't' => scratch.join("temporary"),
            'T' => scratch.to_owned(),
            _ => return None,
        };
        result.extend([before, replacement.to_str()?]);
        rest = characters.as_str();
    }
    Some(result + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command as `args < stdin`, or the reason that it is skipped.
    fn read(script: &str) -> Vec<String> {
        let show = |command: OptCommand| {
            format!("{} < {}", command.args.join(",".as_ref()).display(), command.stdin.unwrap_or_default())
        };
        let found = commands(&format!("; RUN: {script}\n"), Path::new("/a b/t.ll"), Path::new("/scratch"));
        found.into_iter().map(|command| command.map_or_else(|skip| skip.reason, show)).collect()
    }

    #[test]
    fn commands_keep_their_flags_and_lose_their_output() {
        let cases = [
            ("opt < %s -passes=gvn -S | FileCheck %s", "-passes=gvn < /a b/t.ll"),
            ("opt -S -passes='sroa<a;b>' %s -o %t 2>&1|FileCheck %s", "-passes=sroa<a;b>,/a b/t.ll < "),
            (
                "opt -mattr=+sse2>%t <%s -mtriple \"x86\" 2> /dev/null",
                "-mattr=+sse2,-mtriple,x86 < /a b/t.ll",
            ),
            ("llvm-as < %s | opt -O2 | llvm-dis", "-O2 < /a b/t.ll"),
            ("rm -rf %t && opt -O1 %S/b.ll", "-O1,/a b/b.ll < "),
            ("%if x86-registered-target %{ opt -O1 %s | FileCheck %s %}", "-O1,/a b/t.ll < "),
            ("opt %s \\\r\n; RUN:   -O3", "/a b/t.ll,-O3 < "),
        ];
        for (script, expected) in cases {
            assert_eq!(read(script), [expected], "{script}");
        }
    }

    #[test]
    fn every_command_that_cannot_run_has_its_reason() {
        let cases = [
            ("not --crash opt -O1 %s", "opt is expected to fail"),
            ("sed s/a/b/ %s | opt -O1", MADE_ELSEWHERE),
            ("opt -O1 %t.bc", MADE_ELSEWHERE),
            ("opt %loadplugin -O1 %s", "a substitution is unknown"),
            ("llc < %s | grep opt", "the line does not run opt"),
            ("opt -passes='gvn %s", "the line has an unclosed quote"),
            ("opt -O1 %s\n; XFAIL: *", "the test is expected to fail"),
        ];
        for (script, expected) in cases {
            assert_eq!(read(script), [expected], "{script}");
        }
    }
}
