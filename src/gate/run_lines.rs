//! Finds the `opt` commands in a test's RUN lines, and where each gets its module. No line is given to a shell.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Skip;
use super::script::Fault;
use super::shell::{self, Stage};
use crate::llvm::opt;

pub(super) const MADE_ELSEWHERE: &str = "another command makes the input";

/// Programs whose output, for our purposes, is the module that they read.
const CONVEYORS: [&str; 3] = ["cat", "llvm-as", "llvm-dis"];

/// Programs whose last argument is the file or the folder that they write.
const COPIERS: [&str; 3] = ["cp", "mv", "split-file"];

/// An `opt` command, with lit's substitutions made.
#[derive(Debug, PartialEq)]
pub(super) struct OptCommand {
    pub line: usize,
    pub args: Vec<OsString>,
    /// The arguments of the `env` before it.
    pub environment: Vec<OsString>,
    /// The file that is its standard input.
    pub stdin: Option<PathBuf>,
    /// The flags as written, without input and output: what tells it from the test's other commands.
    pub flags: String,
    /// The results of earlier commands that it reads.
    pub needs: Vec<PathBuf>,
    /// Where to keep its result, if a later command reads it.
    pub result: Option<PathBuf>,
}

/// The absolute paths that a test's substitutions stand for.
pub(super) struct Paths<'p> {
    pub test: &'p Path,
    pub folder: &'p Path,
    pub scratch: &'p Path,
}

/// Where the module in a file or a pipe comes from.
#[derive(Clone)]
enum Origin {
    /// A file that no command has written, as the test spells it.
    File(String),
    /// The command at this place among those found.
    Command(usize),
    /// A program that we do not run.
    Elsewhere,
}

struct Finder<'p> {
    paths: &'p Paths<'p>,
    found: Vec<Result<OptCommand, Skip>>,
    /// The files that commands have written so far, as the test spells them.
    written: HashMap<String, Origin>,
}

/// Each `opt` command of these numbered lines, or why it cannot be run.
pub(super) fn commands(
    lines: &[(usize, String)],
    paths: &Paths<'_>,
) -> Result<Vec<Result<OptCommand, Skip>>, Fault> {
    let mut finder = Finder { paths, found: Vec::new(), written: HashMap::new() };
    for (line, script) in lines {
        let stages = match shell::stages(script) {
            Some(stages) => stages,
            // Our rules for quotes are not quite lit's, which matters only where there is something to run.
            None if !script.split([' ', '\t', '|', ';', '&']).any(|word| word == "opt") => Vec::new(),
            None => return Err((*line, "the line has an unclosed quote".to_owned())),
        };
        let count = finder.found.len();
        let mut pipe = None;
        for stage in &stages {
            pipe = Some(finder.follow(*line, stage, pipe.filter(|_| stage.piped)));
        }
        if finder.found.len() == count {
            let reason = if script.is_empty() {
                "the line is empty, or for another configuration"
            } else if stages.iter().any(|stage| substitute(stage.program(), paths).is_none()) {
                UNKNOWN_SUBSTITUTION
            } else {
                "the line does not run opt"
            };
            finder.found.push(Err(Skip::new(Some(*line), reason, script)));
        }
    }
    Ok(finder.found)
}

const UNKNOWN_SUBSTITUTION: &str = "a substitution is unknown";

impl Finder<'_> {
    /// Takes note of one stage that may read `pipe`, and says where its output comes from.
    fn follow(&mut self, line: usize, stage: &Stage, pipe: Option<Origin>) -> Origin {
        let stdin = stage.stdin.as_deref().map(|file| self.origin(file)).or(pipe);
        let (program, mut output) = (stage.program(), stage.output());
        let operands =
            stage.words.iter().skip(1).filter(|word| !word.starts_with('-') && Some(word.as_str()) != output);
        let operands: Vec<&String> = operands.collect();
        let origin = match operands[..] {
            _ if program == "opt" => {
                let command = self.command(line, stage, stdin);
                let origin =
                    if command.is_ok() { Origin::Command(self.found.len()) } else { Origin::Elsewhere };
                self.found
                    .push(command.map_err(|reason| Skip::new(Some(line), reason, stage.words.join(" "))));
                origin
            }
            [] if CONVEYORS.contains(&program) => stdin.unwrap_or(Origin::Elsewhere),
            [file] if CONVEYORS.contains(&program) => self.origin(file),
            [ref files @ .., last] if COPIERS.contains(&program) => {
                output = Some(last.as_str());
                match files {
                    [file] if program != "split-file" => self.origin(file),
                    _ => Origin::Elsewhere,
                }
            }
            _ => Origin::Elsewhere,
        };
        self.written.extend(output.map(|file| (spelling(file), origin.clone())));
        origin
    }

    /// The command of a stage that runs `opt`, or the reason for skipping it.
    fn command(
        &mut self,
        line: usize,
        stage: &Stage,
        stdin: Option<Origin>,
    ) -> Result<OptCommand, &'static str> {
        if stage.is_negated {
            return Err("opt is expected to fail");
        }
        let written = opt::without_output(&stage.words[1..].iter().map(OsString::from).collect::<Vec<_>>());
        let written: Vec<&str> = written.iter().filter_map(|word| word.to_str()).collect();
        let (mut args, mut needs) = (Vec::new(), Vec::new());
        for word in &written {
            let value =
                word.split_once('=').filter(|_| word.starts_with('-')).map(|(_, value)| self.origin(value));
            if matches!(value, Some(Origin::Elsewhere)) {
                return Err(MADE_ELSEWHERE);
            }
            args.push(self.resolve(self.origin(word), &mut needs)?);
        }
        let stdin = stdin.map(|origin| self.resolve(origin, &mut needs)).transpose()?.map(PathBuf::from);
        let environment = stage.environment.iter().map(|word| substitute(word, self.paths));
        let environment = environment.collect::<Option<_>>().ok_or(UNKNOWN_SUBSTITUTION)?;
        let flags = written.into_iter().filter(|word| spelling(word) != "%s").collect::<Vec<_>>().join(" ");
        Ok(OptCommand { line, args, environment, stdin, flags, needs, result: None })
    }

    fn origin(&self, word: &str) -> Origin {
        let file = spelling(word);
        let is_in_written_folder =
            || file.match_indices('/').any(|(at, _)| self.written.contains_key(&file[..at]));
        match self.written.get(&file) {
            Some(origin) => origin.clone(),
            None if is_in_written_folder() => Origin::Elsewhere,
            None => Origin::File(word.to_owned()),
        }
    }

    /// The word that gives `opt` what comes from `origin`.
    fn resolve(&mut self, origin: Origin, needs: &mut Vec<PathBuf>) -> Result<OsString, &'static str> {
        match origin {
            Origin::File(word) => substitute(&word, self.paths).ok_or(UNKNOWN_SUBSTITUTION),
            Origin::Command(place) => {
                let result = self.paths.scratch.join(format!("result-{place}.ll"));
                self.found[place].as_mut().map_err(|_| MADE_ELSEWHERE)?.result = Some(result.clone());
                needs.push(result.clone());
                Ok(result.into())
            }
            Origin::Elsewhere => Err(MADE_ELSEWHERE),
        }
    }
}

/// One spelling for `%s` and `%/s`, which differ only on Windows, and likewise for the other paths.
fn spelling(word: &str) -> String {
    word.replace("%/", "%")
}

/// Makes lit's built-in substitutions in one word, so that a path with spaces stays one word.
fn substitute(word: &str, paths: &Paths<'_>) -> Option<OsString> {
    let mut result = OsString::new();
    let mut rest = word;
    while let Some((before, after)) = rest.split_once('%') {
        result.push(before);
        let (name, tail) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None if after.starts_with("basename_t") => after.split_at("basename_t".len()),
            None => after.split_at_checked(if after.starts_with(['/', ':']) { 2 } else { 1 })?,
        };
        // lit's configuration has longer names, such as `%shlibext` and `%target_triple`, and they come first.
        let is_longer = tail.starts_with(char::is_alphabetic) && (name != "t" || tail.starts_with("arget"));
        if name != "%" && !after.starts_with('{') && is_longer {
            return None;
        }
        result.push(paths.value_of(name)?);
        rest = tail;
    }
    result.push(rest);
    Some(result)
}

impl Paths<'_> {
    /// What the substitution stands for that is written `%name` or `%{name}`.
    fn value_of(&self, name: &str) -> Option<PathBuf> {
        let path = |letter| match letter {
            "s" => Some(self.test.to_owned()),
            "S" | "p" => Some(self.folder.to_owned()),
            "t" => Some(self.scratch.join("temporary")),
            "T" => Some(self.scratch.to_owned()),
            _ => None,
        };
        match name {
            "%" => Some("%".into()),
            "pathsep" => Some(":".into()),
            "fs-src-root" | "fs-tmp-root" | "fs-sep" => Some("/".into()),
            "basename_t" | "t:stem" | "s:basename" => self.test.file_name().map(PathBuf::from),
            _ => match name.trim_start_matches('/').split_once(':') {
                None => path(name.trim_start_matches('/')),
                Some(("", letter)) => Some(path(letter)?.strip_prefix("/").ok()?.to_owned()),
                Some((letter, "real")) => path(letter).map(|path| path.canonicalize().unwrap_or(path)),
                Some((letter, "regex_replacement")) => path(letter),
                Some(_) => None,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command as `args < stdin`, with any `> result`, or the reason that it is skipped.
    fn read(script: &str) -> Vec<String> {
        let show = |command: OptCommand| {
            let (args, stdin) = (command.args.join(",".as_ref()), command.stdin.unwrap_or_default());
            let result = command.result.map(|path| format!(" > {}", path.display())).unwrap_or_default();
            format!("{} < {}{result}", args.display(), stdin.display())
        };
        let paths = Paths { test: "/a b/t.ll".as_ref(), folder: "/a b".as_ref(), scratch: "/x".as_ref() };
        let found = commands(&[(1, script.to_owned())], &paths).unwrap();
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
            ("llvm-as %s -o %t.bc; opt -O2 %t.bc", "-O2,/a b/t.ll < "),
            ("rm -rf %t && opt -O1 %S/b.ll", "-O1,/a b/b.ll < "),
            ("env -u A B=1 opt -O1 %/s -x=%{S:real}%{fs-sep}%%s", "-O1,/a b/t.ll,-x=/a b/%s < "),
        ];
        for (script, expected) in cases {
            assert_eq!(read(script), [expected], "{script}");
        }
    }

    #[test]
    fn a_command_reads_the_result_of_the_one_before() {
        let first = "-O1,/a b/t.ll <  > /x/result-0.ll";
        assert_eq!(read("opt -O1 %s | llvm-dis | opt -O2"), [first, "-O2 < /x/result-0.ll"]);
        assert_eq!(read("opt -O1 %s > %t.1 && opt -O2 < %/t.1"), [first, "-O2 < /x/result-0.ll"]);
        assert_eq!(read("opt -O1 %s -o %t; opt -O2 %t -o %t"), [first, "-O2,/x/result-0.ll < "]);
    }

    #[test]
    fn every_command_that_cannot_run_has_its_reason() {
        let cases = [
            ("env A=1 not --crash opt -O1 %s", "opt is expected to fail"),
            ("sed s/a/b/ %s | opt -O1", MADE_ELSEWHERE),
            ("split-file %s %t; opt -O1 %t/a.ll", MADE_ELSEWHERE),
            ("llvm-profdata merge a -o %t.p; opt %s -profile=%t.p", MADE_ELSEWHERE),
            ("opt %loadplugin -O1 %s", UNKNOWN_SUBSTITUTION),
            ("%{tool} -O1 %s", UNKNOWN_SUBSTITUTION),
            ("llc < %s | grep opt", "the line does not run opt"),
        ];
        for (script, expected) in cases {
            assert_eq!(read(script), [expected], "{script}");
        }
    }
}
