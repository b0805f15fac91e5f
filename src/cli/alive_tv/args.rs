//! Alive2's flags, which take one dash or two.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};

use crate::checker::options::CheckFlags;

/// Checks LLVM IR with the flags, output and exit statuses of Alive2's alive-tv
#[derive(Parser)]
#[command(name = "alive-tv", version, args_override_self = true, max_term_width = 110)]
pub(super) struct Args {
    /// A file of @src and @tgt pairs, a module to optimise, or the module before the optimisation
    pub file: PathBuf,
    /// The module after the optimisation
    pub after: Option<PathBuf>,
    /// Budget for one pair
    #[arg(long, value_name = "MILLISECONDS")]
    smt_to: Option<u64>,
    /// Memory for one pair
    #[arg(long, value_name = "MEGABYTES")]
    smt_max_mem: Option<u32>,
    /// Look at least this many iterations deep
    #[arg(long, value_name = "N")]
    src_unroll: Option<u32>,
    /// The same; the larger of the two counts
    #[arg(long, value_name = "N")]
    tgt_unroll: Option<u32>,
    /// Prefix of the source functions in one file
    #[arg(long, default_value = "src", value_name = "PREFIX")]
    pub src_fn: String,
    /// Prefix of the target functions in one file
    #[arg(long, default_value = "tgt", value_name = "PREFIX")]
    pub tgt_fn: String,
    /// Check only this function; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub func: Vec<String>,
    /// The pipeline or level to run on one file that has no pair
    #[arg(long, default_value = "O2", value_name = "PIPELINE")]
    pub passes: String,
    /// Write the report to this file
    #[arg(long = "o", value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print no IR and no counterexample
    #[arg(long)]
    pub quiet: bool,
    /// Stop at the first incorrect pair
    #[arg(long)]
    pub exit_on_error: bool,
    /// Count a pair whose source is always UB as failed
    #[arg(long)]
    pub fail_src_ub: bool,
    /// Assume that no input is undef
    #[arg(long)]
    disable_undef_input: bool,
    /// Assume that no input is poison
    #[arg(long)]
    disable_poison_input: bool,
    /// Also check that the source refines the target
    #[arg(long)]
    pub bidirectional: bool,
    /// Do not remark on functions that are written alike
    #[arg(long)]
    pub always_verify: bool,
    /// Print the time by stage
    #[arg(long)]
    pub smt_stats: bool,
}

impl Args {
    pub fn read(args: &[OsString]) -> Result<Self, clap::Error> {
        let with_two_dashes = |arg: &OsString| match arg.as_encoded_bytes() {
            [b'-', second, ..] if second.is_ascii_alphabetic() && arg != "-h" => {
                [OsString::from("-"), arg.clone()].into_iter().collect()
            }
            _ => arg.clone(),
        };
        let command = Self::command().no_binary_name(true).mut_args(allow_truth_value);
        Self::from_arg_matches(&command.try_get_matches_from(args.iter().map(with_two_dashes))?)
    }

    pub fn check_flags(&self) -> CheckFlags {
        CheckFlags {
            timeout: self.smt_to.filter(|&budget| budget > 0).map(Duration::from_millis),
            max_memory: self.smt_max_mem.map(|megabytes| u64::from(megabytes) << 20),
            unroll: self.src_unroll.max(self.tgt_unroll).filter(|&depth| depth > 0),
            disable_undef_input: self.disable_undef_input,
            disable_poison_input: self.disable_poison_input,
            ..CheckFlags::default()
        }
    }
}

/// Lets a switch be written as `-quiet=false` too.
fn allow_truth_value(arg: Arg) -> Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    arg.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .value_name("BOOL")
        .value_parser(BoolishValueParser::new())
        .default_value("false")
        .default_missing_value("true")
        .hide_default_value(true)
        .hide_possible_values(true)
}
