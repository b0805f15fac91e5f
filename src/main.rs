//! The `refines` program.

#[global_allocator]
static ALLOCATOR: refines::Allocator = refines::Allocator;

fn main() -> std::process::ExitCode {
    refines::main()
}
