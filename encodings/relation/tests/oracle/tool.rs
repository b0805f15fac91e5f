//! Runs one of LLVM's programs on a batch of jobs.

use std::io::Write;
use std::process::{Command, Stdio};

/// What the program that `variable` names, or else `default`, writes for `input`; or its complaint.
pub fn run(variable: &str, default: &str, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or(default.into()));
    command.args(arguments).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {default}: {error}"));
    child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("the tool reads its input");
    let output = child.wait_with_output().expect("the tool ends");
    if output.status.success() {
        return Ok(output.stdout);
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let is_invalid = errors.contains("<stdin>:") || errors.contains("module is broken");
    assert!(!is_invalid, "{default} refuses a case: {errors}");
    let first = errors.lines().next().filter(|line| !line.starts_with("PLEASE"));
    Err(first.map_or(output.status.to_string(), |line| line.chars().take(100).collect()))
}

/// A result for each job. A batch that fails is halved, so that one job's crash costs only that job.
pub fn isolating<J, R>(
    jobs: &[J],
    attempt: &impl Fn(&[J]) -> Result<Vec<R>, String>,
) -> Vec<Result<R, String>> {
    if jobs.is_empty() {
        return Vec::new();
    }
    match attempt(jobs) {
        Ok(results) => results.into_iter().map(Ok).collect(),
        Err(complaint) if jobs.len() == 1 => vec![Err(complaint)],
        Err(_) => jobs.chunks(jobs.len().div_ceil(2)).flat_map(|half| isolating(half, attempt)).collect(),
    }
}
