//! The `refines` program.

fn main() -> std::process::ExitCode {
    refines::main()
}
