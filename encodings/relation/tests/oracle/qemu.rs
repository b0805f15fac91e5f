//! Compiles a program for AArch64, links it without a C library, and runs it in QEMU.

use crate::case::VSCALE;
use crate::tool;

/// The start of a process, and the system calls that the programs need.
pub const RUNTIME: &str = r#"
module asm ".globl _start; _start: bl main; mov x8, 93; svc 0"
module asm "write: mov x8, 64; svc 0; ret"
declare i64 @write(i32, ptr, i64)
"#;

/// What the program writes, or why it cannot be run.
pub fn run(text: &str) -> Result<Vec<u8>, String> {
    let program = format!("{}/arm-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let object = format!("{program}.o");
    let features = "-mattr=+sve2,+crc,+dotprod,+fullfp16";
    let output = tool::run("LLC", "llc-22", &["-O1", features, "-filetype=obj", "-o", &object], text)
        .and_then(|_| tool::run("LLD", "lld", &["-flavor", "gnu", &object, "-o", &program], ""))
        .and_then(|_| {
            let processor = format!("max,sve-default-vector-length={}", 16 * VSCALE);
            tool::run("QEMU", "qemu-aarch64", &["-cpu", &processor, &program], "")
        });
    // Either is missing if an earlier tool has failed.
    [object, program].iter().for_each(|path| _ = std::fs::remove_file(path));
    output
}
