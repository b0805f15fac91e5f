//! Reads each file named on the command line, and prints the faults found in it.

use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path)?;
        let errors =
            refines_ir::parse_recovering(text.clone()).map_or_else(|fatal| vec![fatal], |(_, errors)| errors);
        for error in errors {
            let line = text[..error.span().start as usize].matches('\n').count() + 1;
            println!("{path}:{line}: {error}");
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
