//! The command line: works out which command is meant, and runs it.

mod alive_tv;
mod args;
mod direct;
mod fuzz;
mod gate;
mod manuals;
mod reduce;
mod run;
mod serve;
mod suggest;
mod wrappers;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command, Direct};
use crate::diagnostic::error::{Context, Error, Result};
use crate::report;

/// The names of links to this program, and the command that each selects.
const LINKS: [(&str, &str); 4] =
    [("refines-cc", "cc"), ("refines-rustc", "rustc"), ("refines-opt", "opt"), ("alive-tv", "alive-tv")];

/// Runs the `refines` program on this process's arguments.
pub fn main() -> ExitCode {
    arguments()
        .and_then(|args| match Direct::of(&args) {
            Some(Direct { inputs, flags }) => direct::run(&flags, &inputs),
            None => run(&Cli::parse_from(args)),
        })
        .unwrap_or_else(|error| report::print_error(&error))
}

fn run(cli: &Cli) -> Result<ExitCode> {
    if cli.version {
        return print_version();
    }
    let Cli { inputs, flags, .. } = cli;
    let Some(command) = &cli.command else { return direct::run(flags, inputs) };
    if inputs.file.is_some()
        || inputs.passes.is_some()
        || inputs.widths.is_some()
        || inputs.src_fn.is_some()
        || inputs.tgt_fn.is_some()
    {
        return Err(Error::new(
            "a file, --passes, --widths, --src-fn and --tgt-fn cannot go before a command",
        ));
    }
    match command {
        Command::Cc(foreign) => wrappers::cc(flags, &foreign.args),
        Command::Rustc(foreign) => wrappers::rustc(flags, &foreign.args),
        Command::Opt(foreign) => wrappers::opt(flags, &foreign.args),
        Command::Test { paths, shard, check_lines, gate } => {
            gate::test(flags, gate, paths, *shard, *check_lines)
        }
        Command::Reduce(request) => reduce::run(flags, request),
        Command::Fuzz(request) => fuzz::run(flags, request),
        Command::StillFails { criterion, module } => reduce::still_fails(flags, criterion, module),
        Command::Suggest { file, after } => suggest::run(flags, file, after.as_deref()),
        Command::Serve => serve::run(flags),
        Command::Merge { reports, gate } => gate::merge(flags, gate, reports),
        Command::Run(program) => run::run(&flags.func, &flags.check, program),
        Command::AliveTv(foreign) => Ok(alive_tv::run(flags, &foreign.args)),
        Command::Generate { share } => manuals::write(share).map(|()| ExitCode::SUCCESS),
    }
}

/// The process's arguments, with the command that a link's name selects and the flags in `REFINES_FLAGS`.
fn arguments() -> Result<Vec<OsString>> {
    let mut args = env::args_os().peekable();
    let program = args.next().unwrap_or_default();
    let linked =
        LINKS.iter().find(|(link, _)| Path::new(&program).file_name().is_some_and(|name| name == *link));
    let command = match linked {
        Some((_, command)) => Some(command.into()),
        None => args.next_if(|first| LINKS.iter().any(|(_, command)| first == command)),
    };
    let mut all = vec![program];
    if let Some(command) = command {
        let all_foreign = linked.is_some() || command == "alive-tv";
        let flags = shlex::split(&env::var("REFINES_FLAGS").unwrap_or_default());
        all.push(command);
        all.extend(
            flags.ok_or(Error::new("REFINES_FLAGS has an unclosed quote"))?.into_iter().map(OsString::from),
        );
        all.extend(all_foreign.then(|| "--".into()));
    }
    all.extend(args);
    Ok(all)
}

fn print_version() -> Result<ExitCode> {
    let solver = refines_solve::z3_version()
        .map_or_else(|advice| format!("no Z3: {advice}"), |version| format!("Z3 {version}"));
    writeln!(io::stdout(), "refines {} ({solver})", env!("CARGO_PKG_VERSION"))
        .cannot("write", "the version")?;
    Ok(ExitCode::SUCCESS)
}
