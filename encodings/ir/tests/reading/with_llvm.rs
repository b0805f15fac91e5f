//! Compares what is accepted with the assembler that `LLVM_AS` names, on the mutants of [`crate::mutation`].

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::faults;
use crate::mutation::{mutants, originals};

/// The start of the complaint, if the assembler refuses `text`.
fn assembler_refusal(text: &str) -> Option<String> {
    let mut command = Command::new(std::env::var_os("LLVM_AS").unwrap_or("llvm-as-22".into()));
    command
        .arg("--disable-output")
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().expect("an llvm-as to run");
    child.stdin.take().expect("a pipe").write_all(text.as_bytes()).expect("llvm-as reads its input");
    let output = child.wait_with_output().expect("llvm-as ends");
    let complaint = String::from_utf8_lossy(&output.stderr).lines().take(3).collect::<Vec<_>>().join(" ");
    (!output.status.success()).then_some(complaint)
}

/// Prints each difference, and fails on those in which this reader is the stricter one.
#[test]
fn what_llvm_accepts_is_accepted() {
    let files = originals();
    let mut is_sound = HashMap::new();
    let [mut accepted, mut refused, mut lenient, mut past_limit, mut strict] = [0; 5];
    for (position, mutant) in mutants(&files, 100, 1) {
        // A file that LLVM refuses before the change shows nothing after it.
        if !*is_sound.entry(position).or_insert_with(|| assembler_refusal(&files[position]).is_none()) {
            continue;
        }
        match (faults(&mutant).first(), assembler_refusal(&mutant)) {
            (None, None) => accepted += 1,
            (Some(_), Some(_)) => refused += 1,
            (None, Some(complaint)) => {
                println!("only LLVM refuses: {complaint}");
                lenient += 1;
            }
            (Some(error), None) if error.to_string().contains("the limit of") => past_limit += 1,
            (Some(error), None) => {
                let line = mutant[..error.span().start as usize].matches('\n').count();
                println!("only LLVM accepts: {error}: {}", mutant.lines().nth(line).unwrap_or_default());
                strict += 1;
            }
        }
    }
    println!(
        "both accept {accepted}, both refuse {refused}, only LLVM refuses {lenient}, \
         only LLVM accepts {strict}, and {past_limit} more that are past a limit"
    );
    assert!(strict == 0 && accepted > 0 && refused > 0);
}
