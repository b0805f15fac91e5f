//! The flags that can change a verdict, from the command line or from a test's `; flags:` comment.

use std::ffi::OsString;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Command, FromArgMatches, value_parser};
use refines_check::{Liberties, NEWEST_LLVM, Settings, Shortcut};
use refines_solve::meter::{MemoryPool, Resources};

use crate::checker::{Checker, Services};

/// All the checks of this process draw on the same memory.
static MEMORY: LazyLock<Arc<MemoryPool>> = LazyLock::new(Arc::default);

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// A budget beyond which a deadline might not fit a clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Checking", about = None, long_about = None)]
pub(crate) struct CheckFlags {
    /// Check both directions
    #[arg(long, global = true)]
    pub equivalent: bool,

    /// CPU time for one pair, all stages together [default: 10]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Memory for one pair: megabytes, or a number with K, M or G
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    pub max_memory: Option<u64>,

    /// Look at least this many iterations deep before settling for `bounded`
    #[arg(long, global = true, value_name = "N")]
    pub unroll: Option<u32>,

    /// Whose semantics and liberties apply [default: that of the opt being run, else the newest]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(15..))]
    pub llvm_version: Option<u32>,

    /// Refute the rewrites that LLVM makes although LangRef forbids them
    #[arg(long, global = true)]
    pub strict: bool,

    /// Assume that no input is undef
    #[arg(long, global = true)]
    pub disable_undef_input: bool,

    /// Assume that no input is poison
    #[arg(long, global = true)]
    pub disable_poison_input: bool,

    /// Allow for a pass that was told to vectorise, and so may reorder floating-point reductions
    #[arg(long, global = true, hide_short_help = true)]
    pub forced_vectorization: bool,

    /// Switch shortcuts off, to test a verdict by slower means
    #[arg(long, global = true, value_name = "SHORTCUT", value_delimiter = ',', hide_short_help = true)]
    #[arg(value_parser = shortcut_parser())]
    pub without: Vec<Shortcut>,
}

/// Each shortcut, with its name on the command line and its help.
const SHORTCUTS: [(Shortcut, &str, &str); 8] = [
    (Shortcut::Rewrites, "rewrites", "Simplifying terms as they are built"),
    (Shortcut::Witnesses, "witnesses", "Guessing the source's picks of undef, in place of Z3's quantifiers"),
    (
        Shortcut::Abstraction,
        "abstraction",
        "Our own solvers, with their lemmas and their partial circuits, in place of Z3",
    ),
    (Shortcut::CutPoints, "cut-points", "Giving the source the target's terms where they are proved equal"),
    (Shortcut::Regions, "regions", "Encoding only the regions of a large function that have changed"),
    (Shortcut::Induction, "induction", "Proving loops for every trip count"),
    (Shortcut::Running, "running", "Running both functions on many inputs, in search of a counterexample"),
    (Shortcut::Prover, "prover", "All encoding and solving, which leaves only running"),
];

fn shortcut_parser() -> impl TypedValueParser<Value = Shortcut> {
    PossibleValuesParser::new(SHORTCUTS.map(|(_, name, help)| PossibleValue::new(name).help(help)))
        .map(|given| SHORTCUTS.iter().find(|(_, name, _)| *name == given).expect("clap checked the name").0)
}

impl CheckFlags {
    /// Reads flags that are separated by spaces.
    pub fn from_words(words: &str) -> Result<Self, String> {
        let command = Self::augment_args(Command::new("flags").no_binary_name(true).disable_help_flag(true));
        let flags =
            command.try_get_matches_from(words.split_whitespace()).and_then(|it| Self::from_arg_matches(&it));
        flags.map_err(|error| error.to_string().lines().next().unwrap_or_default().replacen("error: ", "", 1))
    }

    /// These flags, and what the arguments of an LLVM tool add to them.
    pub fn for_command(&self, args: &[OsString]) -> Self {
        let forces = |arg: &str| {
            arg.split_once("-force-vector-width").is_some_and(|(_, width)| !matches!(width, "=0" | "=1"))
        };
        let is_forced = args.iter().filter_map(|arg| arg.to_str()).any(forces);
        Self { forced_vectorization: self.forced_vectorization || is_forced, ..self.clone() }
    }

    /// These flags, and those of `other` about which they say nothing.
    pub fn or(&self, other: &Self) -> Self {
        Self {
            equivalent: self.equivalent || other.equivalent,
            timeout: self.timeout.or(other.timeout),
            max_memory: self.max_memory.or(other.max_memory),
            unroll: self.unroll.or(other.unroll),
            llvm_version: self.llvm_version.or(other.llvm_version),
            strict: self.strict || other.strict,
            disable_undef_input: self.disable_undef_input || other.disable_undef_input,
            disable_poison_input: self.disable_poison_input || other.disable_poison_input,
            forced_vectorization: self.forced_vectorization || other.forced_vectorization,
            without: [&self.without[..], &other.without].concat(),
        }
    }
}

impl Checker {
    /// A checker for IR that a tool of LLVM `release` made, if one did.
    pub fn new(flags: &CheckFlags, release: Option<u32>, services: Services) -> Self {
        let settings = Settings {
            timeout: flags.timeout.unwrap_or(DEFAULT_TIMEOUT).min(LONGEST_TIMEOUT),
            unroll: flags.unroll,
            llvm_version: flags.llvm_version.or(release).unwrap_or(NEWEST_LLVM),
            liberties: match flags.llvm_version.or(release) {
                _ if flags.strict => Liberties::Refused,
                Some(_) => Liberties::Granted,
                None => Liberties::Undecided,
            },
            source_loops_end: false,
            undef_inputs: !flags.disable_undef_input,
            poison_inputs: !flags.disable_poison_input,
            forced_vectorization: flags.forced_vectorization,
            resources: Resources {
                max_memory: flags.max_memory,
                pool: MEMORY.clone(),
                ..Resources::default()
            },
            without: flags.without.clone(),
        };
        Self { settings, equivalent: flags.equivalent, services }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("write a number of seconds above 0, such as 10 or 0.25")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = match text[digits.len()..].to_uppercase().as_str() {
        "K" | "KB" | "KIB" => Some(10),
        "" | "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        _ => None,
    };
    let size = || digits.parse::<u64>().ok()?.checked_mul(1 << shift?).filter(|&size| size > 0);
    size().ok_or("write a size above 0, such as 512M or 2G")
}
