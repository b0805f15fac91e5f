//! The grammar of the command line, and its help.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand};

use crate::checker::Services;
use crate::checker::cache::Cache;
use crate::checker::options::CheckFlags;
use crate::diagnostic::error::Result;
use crate::gate::shard::Shard;
use crate::input::pair::Selection;
use crate::input::widths::Widths;
use crate::report::{Contents, Destination, Format, Report, Require};

const EXAMPLES: &str = "\
Examples:
  refines pair.ll                        check each @src function against its @tgt
  refines before.ll after.ll             check two modules as a whole
  refines folds.opt                      check rules in Alive's language, at every width
  refines input.ll --passes=instcombine  run opt, and check each step
  refines cc -- -O2 -g -c file.c         compile with clang, and check each step
  refines test llvm/test/Transforms/GVN  check what the RUN lines of a test suite do

Exit status:
  0  every pair is proved or bounded     2  bad input or usage
  1  some pair is incorrect              3  none is incorrect, but some are undecided";

/// Proves that optimised LLVM IR refines the original, or shows an input on which it does not
#[derive(Parser)]
#[command(
    name = "refines",
    bin_name = "refines",
    after_help = EXAMPLES,
    args_override_self = true,
    arg_required_else_help = true,
    disable_help_subcommand = true,
    max_term_width = 110,
    override_usage = "refines [OPTIONS] <FILE> [AFTER]\n       refines [OPTIONS] <COMMAND>"
)]
pub(super) struct Cli {
    #[command(flatten)]
    pub inputs: Inputs,

    /// Print the version, and that of the Z3 in use
    #[arg(long, short = 'V')]
    pub version: bool,

    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub flags: Flags,
}

/// The forms without a command. They start sooner by themselves, since clap copies every flag into each command.
#[derive(Parser)]
#[command(args_override_self = true)]
pub(super) struct Direct {
    #[command(flatten)]
    pub inputs: Inputs,

    #[command(flatten)]
    pub flags: Flags,
}

/// What to check when there is no command.
#[derive(Args)]
pub(super) struct Inputs {
    /// A file of @src and @tgt pairs, or the module before the optimisation: .ll, .bc, or - for standard input.
    /// Or a file of rules in Alive's language: .opt
    pub file: Option<PathBuf>,

    /// The module after the optimisation
    pub after: Option<PathBuf>,

    /// Run opt with this pipeline on FILE, and check each step
    #[arg(long, value_name = "PIPELINE", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with_all = ["after", "src_fn", "tgt_fn"])]
    pub passes: Option<String>,

    /// Check each pair with its integer type at other widths: all, or a list such as 8,16
    #[arg(long, value_name = "WIDTHS", conflicts_with = "passes")]
    pub widths: Option<Widths>,

    /// The name of the source function, to pair two functions of other names
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub src_fn: Option<String>,

    /// The name of the target function
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub tgt_fn: Option<String>,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Compile with clang, and check each step of its optimiser
    #[command(after_help = "The variable CLANG names the clang to run.\n\n\
        Example:\n  make CC='refines cc --report=refines.log --'")]
    Cc(Foreign),

    /// Compile with rustc, and check each step of its optimiser
    #[command(after_help = "Example:\n  RUSTC_WORKSPACE_WRAPPER=refines-rustc cargo build --release")]
    Rustc(Foreign),

    /// Stand in for opt under lit, and check what it does
    #[command(after_help = "Example:\n  llvm-lit -Dopt=refines-opt llvm/test/Transforms/GVN")]
    Opt(Foreign),

    /// Check what the RUN lines of tests do, and pairs against their `; expect:` lines
    #[command(
        after_help = "Example:\n  refines test tests/ --baseline=known.txt --cache=.cache --junit=junit.xml"
    )]
    Test {
        /// Test files, and folders to search for .ll files
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,

        /// Run only part K of N; `refines merge` joins the JSON reports
        #[arg(long, value_name = "K/N", conflicts_with = "update_baseline")]
        shard: Option<Shard>,
        /// Take each function's target from its CHECK lines, and run no opt
        #[arg(long)]
        check_lines: bool,

        #[command(flatten)]
        gate: GateFlags,
    },

    /// Make one report from the JSON reports of all shards
    Merge {
        /// The output of each `refines test --shard=K/N --format=json`
        #[arg(required = true, value_name = "REPORT")]
        reports: Vec<PathBuf>,

        #[command(flatten)]
        gate: GateFlags,
    },

    /// Run a program or a function, and show any undefined behaviour
    #[command(after_help = "Exit status:\n  0  the run ended            2  bad input or usage\n  \
        1  undefined behaviour      3  a limit, or an unsupported construct\n\n\
        Examples:\n  refines run program.ll\n  refines run pair.ll --func=tgt 127 poison")]
    Run(super::run::Program),

    /// Take a miscompilation down to one pass and a small test, and write a bug report
    #[command(after_help = "Exit status:\n  0  no step is incorrect     2  bad input or usage\n  \
        1  a report is written\n\n\
        Examples:\n  refines reduce input.ll --passes=O2 --out=bug\n  refines reduce cc --out=bug -- -O2 -c file.c")]
    Reduce(super::reduce::Request),

    /// Mutate the functions of tests, run their opt commands on the mutants, and reduce what fails
    #[command(after_help = "--timeout is 0.1 here, unless it is given.\n\n\
        Exit status:\n  0  no finding     1  some finding     2  bad input or usage\n\n\
        Example:\n  refines fuzz llvm/test/Transforms/InstCombine --minutes=5 --seed=7 --out=found")]
    Fuzz(super::fuzz::Request),

    /// Tell llvm-reduce whether a module still shows a fault
    #[command(hide = true, name = crate::reduce::llvm_reduce::SUBCOMMAND)]
    StillFails { criterion: String, module: PathBuf },

    /// Suggest stronger flags for a correct pair, and the smallest repairs for an incorrect pair or rule
    #[command(
        after_help = "Every suggestion is proved. The search gets a --timeout of its own for each pair.\n\n\
        Examples:\n  refines suggest pair.ll\n  refines suggest folds.opt"
    )]
    Suggest {
        /// A file of @src and @tgt pairs, the module before the optimisation, or a file of rules
        file: PathBuf,

        /// The module after the optimisation, whose functions are paired by name
        after: Option<PathBuf>,
    },

    /// Answer one JSON request a line, on standard input and output
    Serve,
    /// Take Alive2's flags, and give its output and exit statuses
    AliveTv(Foreign),

    /// Write the shell completions and the manual pages under a `share` folder, for packagers
    #[command(hide = true)]
    Generate { share: PathBuf },
}

/// The arguments of another program.
#[derive(Args)]
pub(super) struct Foreign {
    /// The arguments of the real tool
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub args: Vec<OsString>,
}

#[derive(Args)]
pub(super) struct GateFlags {
    /// A file of known failures, which do not fail the run
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Add what fails this run, or falls short of --require, to the baseline, and drop its stale entries
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,

    /// Also write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Also print annotations for GitHub Actions
    #[arg(long)]
    pub github: bool,
}

/// The flags that every command takes.
#[derive(Args)]
pub(super) struct Flags {
    /// Check only this pair, named by its source function; repeatable
    #[arg(long, global = true, value_name = "NAME", value_parser = function_name)]
    pub func: Vec<String>,

    /// The opt to run [default: the one on PATH if it is 15 or later, else the newest opt-N]
    #[arg(long, global = true, value_name = "PATH")]
    pub opt: Option<PathBuf>,

    /// Worker threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Keep verdicts in this folder, and reuse them
    #[arg(long, global = true, value_name = "DIR")]
    cache: Option<PathBuf>,

    #[command(flatten)]
    pub check: CheckFlags,

    /// Text for a person, one JSON object a line, or Markdown to paste into a review
    #[arg(long, global = true, value_enum, default_value_t, help_heading = "Reporting")]
    pub format: Format,

    /// What it takes to exit 0 rather than 3 [default: decided; for test and the wrappers, no-counterexample]
    #[arg(long, global = true, value_enum, value_name = "LEVEL", help_heading = "Reporting")]
    require: Option<Require>,

    /// Append the report to this file
    #[arg(long, global = true, value_name = "FILE", help_heading = "Reporting")]
    pub report: Option<PathBuf>,

    /// Write each incorrect pair to this folder, with the command that checks it again
    #[arg(long, global = true, value_name = "DIR", help_heading = "Reporting")]
    save_failures: Option<PathBuf>,

    /// Write each query that is found unsatisfiable to this folder, as SMT-LIB
    #[arg(long, global = true, value_name = "DIR", help_heading = "Reporting", conflicts_with = "cache")]
    dump_queries: Option<PathBuf>,

    /// List every pair and skipped command, with times and loop invariants
    #[arg(long, global = true, help_heading = "Reporting")]
    pub verbose: bool,

    /// Show the time by stage, the stage that settled each pair, and the hits of each rewrite
    #[arg(long, global = true, help_heading = "Reporting")]
    pub stats: bool,
}

/// The kinds of command, which report in different ways.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Direct,
    Gate,
    Wrapper,
}

impl Direct {
    /// Gives nothing for a command, for help and for bad usage, which are for [`Cli`].
    pub fn of(args: &[OsString]) -> Option<Self> {
        if args.iter().filter_map(|arg| arg.to_str()).any(Command::has_subcommand) {
            return None;
        }
        Self::try_parse_from(args).ok().filter(|direct| direct.inputs.file.is_some())
    }
}

impl Flags {
    pub fn selection(&self) -> Selection {
        Selection { functions: self.func.clone(), ..Selection::default() }
    }

    pub fn threads(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// Opens the cache and the report.
    pub fn open(&self, role: Role) -> Result<(Services, Report)> {
        let services = Services {
            cache: self.cache.as_deref().map(Cache::open).transpose()?.map(Arc::new),
            save_failures: self.save_failures.clone(),
            dump_queries: self.dump_queries.clone(),
            stats: self.stats,
            keeps_code: self.format == Format::Markdown,
            ..Services::default()
        };
        let destination = match &self.report {
            Some(path) => Destination::Append(path),
            None if role == Role::Wrapper => Destination::Stderr,
            None => Destination::Stdout,
        };
        let usual = if role == Role::Direct { Require::Decided } else { Require::NoCounterexample };
        let contents = Contents {
            format: self.format,
            require: self.require.unwrap_or(usual),
            every_pair: role == Role::Direct,
            verbose: self.verbose,
            stats: self.stats,
        };
        let report = Report::new(destination, contents, services.interrupt.clone())?;
        Ok((services, report))
    }
}

/// A name with or without its `@`, or in quotes with LLVM's escapes, as in `@"\01-[Counter value]"`.
fn function_name(text: &str) -> std::result::Result<String, std::convert::Infallible> {
    let name = text.strip_prefix('@').unwrap_or(text);
    let is_quoted = name.len() > 1 && name.starts_with('"') && name.ends_with('"');
    Ok(if is_quoted { refines_ir::unquote(name).into_owned() } else { name.to_owned() })
}
