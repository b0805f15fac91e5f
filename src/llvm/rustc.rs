//! Turns a rustc command into one that dumps each step and writes only into a scratch folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::arguments::Syntax;
use super::dumps::{self, Stream};
use super::launcher;
use super::tool::{Input, Stage, Tool};
use crate::diagnostic::error::Result;

/// The options that take a value, which may be the next word.
const OPTIONS: &str = "-A -C -D -F -L -W -Z -l -o --allow --cap-lints --cfg --check-cfg --codegen --color \
    --crate-name --crate-type --deny --diagnostic-width --edition --emit --env-set --error-format --explain \
    --extern --forbid --force-warn --json --out-dir --print --remap-path-prefix --remap-path-scope \
    --sysroot --target --warn";

/// The kinds of `--emit` for which rustc runs LLVM.
const COMPILED: [&str; 6] = ["link", "obj", "asm", "llvm-ir", "llvm-bc", "thin-link-bitcode"];

/// The kinds of `--print` after which rustc goes on to compile.
const PRINTED_ON_THE_WAY: [&str; 2] = ["native-static-libs", "link-args"];

/// The codegen and unstable options with which no pass runs.
const NO_PASSES: [&str; 8] = [
    "help",
    "ls",
    "no-analysis",
    "no-codegen",
    "no-prepopulate-passes",
    "parse-only",
    "parse-crate-root-only",
    "unpretty",
];

/// Options that direct output, which we replace.
const OUTPUT_OPTIONS: [&str; 7] =
    ["--emit", "--out-dir", "-o", "--error-format", "--json", "--cap-lints", "--print"];

/// Codegen options that would spread the crate over several modules, or spare some of them the optimiser.
const SPLITTING_OPTIONS: [&str; 3] = ["codegen-units", "incremental", "lto"];

/// The LLVM of the first rustc that takes `-` for standard output in `--emit`.
const EMITS_TO_STDOUT: u32 = 17;

/// The arguments of a rustc command, with its `@` files read.
pub(crate) struct Arguments(Vec<Argument>);

struct Argument {
    /// Empty for an input.
    flag: String,
    value: String,
    /// How it was written.
    words: Vec<OsString>,
}

/// The wrappers and the compiler that cargo puts first, if it has, and the rest of the arguments.
pub(crate) fn split_launcher(args: &[OsString]) -> (Vec<OsString>, &[OsString]) {
    launcher::split(args, |index| {
        let name = Path::new(&args[index]).file_name().unwrap_or_default().to_string_lossy();
        // A crate root may be executable too, but no input follows it.
        let rest = Arguments::parse(&args[index + 1..]);
        let is_followed = rest.values("").next().is_some() || rest.is_about_rustc();
        name.ends_with(".rs") || !(is_followed || name.starts_with("rustc") || name == "clippy-driver")
    })
}

impl Arguments {
    /// `args` have been through [`Syntax::expand`].
    pub fn parse(args: &[OsString]) -> Self {
        let takes_value = |flag: &str| OPTIONS.split(' ').any(|option| option == flag);
        let (mut parsed, mut rest, mut only_inputs) = (Vec::new(), args.iter(), false);
        while let Some(word) = rest.next() {
            let (text, mut words) = (word.to_string_lossy(), vec![word.clone()]);
            let (flag, joined) = match text.split_at_checked(2) {
                _ if only_inputs || !text.starts_with('-') || text == "-" => ("", Some(&*text)),
                Some(("--", _)) => text.split_once('=').map_or((&*text, None), |(flag, it)| (flag, Some(it))),
                Some((flag, value)) if takes_value(flag) => (flag, Some(value).filter(|it| !it.is_empty())),
                _ => (&*text, None),
            };
            only_inputs |= flag == "--";
            let separate = (joined.is_none() && takes_value(flag)).then(|| rest.next()).flatten();
            words.extend(separate.cloned());
            let value = separate.map_or(joined.unwrap_or_default().into(), |it| it.to_string_lossy());
            let flag = if flag == "--codegen" { "-C" } else { flag };
            parsed.push(Argument { flag: flag.to_owned(), value: value.into_owned(), words });
        }
        Self(parsed)
    }

    /// The root of the crate that the command compiles with LLVM. A query or a `cargo check` has none.
    pub fn compiled_file(&self) -> Option<&str> {
        let emits_code = self.values("--emit").next().is_none()
            || self.emitted().any(|(kind, _)| COMPILED.contains(&kind));
        let only_prints = self.values("--print").any(|it| !PRINTED_ON_THE_WAY.contains(&&*key(it)));
        let mut settings = self.values("-C").chain(self.values("-Z"));
        let has_no_passes = settings.any(|it| NO_PASSES.contains(&&*key(it)))
            && !self.values("-C").any(|it| key(it) == "passes");
        self.values("")
            .next()
            .filter(|_| emits_code && !only_prints && !has_no_passes && !self.is_about_rustc())
    }

    pub fn dumps(&self, rustc: &Tool, stdin: Option<&Input>, scratch: &Path) -> Result<Stream> {
        dumps::spawn(rustc, Stage::FrontEnd, scratch, |flags| {
            let stdout = if rustc.release >= EMITS_TO_STDOUT { "-" } else { "/dev/stdout" };
            let mut command = rustc.command([format!("--emit=llvm-ir={stdout}")]);
            command.args(["-Ccodegen-units=1", "--cap-lints=allow", "--out-dir"]).arg(scratch);
            command.arg(format!("-Cllvm-args={}", flags.join(" "))).stdin(Input::or_nothing(stdin)?);
            command.args(Syntax::Rustc.fit(self.words(|argument| !argument.is_replaced()), scratch)?);
            Ok(command)
        })
    }

    /// The files in which the command may leave code.
    pub fn outputs(&self, rustc: &Tool, stdin: Option<&Input>, scratch: &Path) -> Result<Vec<PathBuf>> {
        let mut command = rustc.command(["--print=crate-name", "--print=file-names"]);
        command.args(Syntax::Rustc.fit(self.words(|argument| argument.flag != "--print"), scratch)?);
        let printed =
            command.stdin(Input::or_nothing(stdin)?).output().map(|it| it.stdout).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed);

        let chosen = self.values("-o").last().map(Path::new);
        let folder = chosen.and_then(Path::parent).or(self.values("--out-dir").last().map(Path::new));
        let suffix = self.values("-C").filter(|it| key(it) == "extra-filename").last();
        let suffix = suffix.and_then(|it| it.split_once('=')).map_or("", |(_, suffix)| suffix);
        let files = [chosen, self.compiled_file().map(Path::new)].into_iter().flatten();
        let stems = files.filter_map(|file| file.file_stem()?.to_str()).chain(printed.lines().next());
        let others =
            stems.flat_map(|stem| ["o", "s", "ll", "bc"].map(|kind| format!("{stem}{suffix}.{kind}")));
        let names = printed.lines().skip(1).map(str::to_owned).chain(others);
        let explicit = self.emitted().filter_map(|(_, path)| path).map(Path::new).chain(chosen);
        let implicit = names.map(|name| folder.unwrap_or(Path::new("")).join(name));
        Ok(implicit.chain(explicit.map(Path::to_owned)).collect())
    }

    fn values(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |argument| argument.flag == flag).map(|argument| &*argument.value)
    }

    /// Each kind of `--emit`, with its file if it names one.
    fn emitted(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let kinds = self.values("--emit").flat_map(|list| list.split(','));
        kinds.map(|kind| kind.split_once('=').map_or((kind, None), |(kind, file)| (kind, Some(file))))
    }

    fn is_about_rustc(&self) -> bool {
        let flags = ["-V", "-vV", "-Vv", "--version", "-h", "--help", "--explain"];
        self.0.iter().any(|it| flags.contains(&&*it.flag)) || self.values("-W").any(|lint| lint == "help")
    }

    fn words(&self, is_kept: impl Fn(&Argument) -> bool) -> Vec<OsString> {
        self.0.iter().filter(|argument| is_kept(argument)).flat_map(|it| it.words.clone()).collect()
    }
}

impl Argument {
    fn is_replaced(&self) -> bool {
        OUTPUT_OPTIONS.contains(&&*self.flag)
            || self.flag == "-C" && SPLITTING_OPTIONS.contains(&&*key(&self.value))
    }
}

/// The name in `name=value`, in which rustc takes `_` for `-`.
fn key(setting: &str) -> String {
    setting.split('=').next().unwrap_or_default().replace('_', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Arguments {
        Arguments::parse(&text.split(' ').map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_compilation_has_a_file() {
        for text in ["-O a --emit dep-info,link", "-o b.rs --cfg c.rs a", "--print native-static-libs -- a"] {
            assert_eq!(parse(text).compiled_file(), Some("a"), "{text}");
        }
        for text in ["a.rs --emit=dep-info,metadata", "- --print=file-names", "-vV", "a.rs -Zunpretty=hir"] {
            assert_eq!(parse(text).compiled_file(), None, "{text}");
        }
    }

    #[test]
    fn cargo_keeps_its_options_except_those_about_output() {
        let args =
            parse("a.rs --emit=link -C opt-level=3 -C incremental=x -Clto --out-dir y --json=z -L deps");
        assert_eq!(
            args.words(|argument| !argument.is_replaced()),
            ["a.rs", "-C", "opt-level=3", "-L", "deps"]
        );
    }
}
