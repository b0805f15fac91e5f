//! Links the C++ runtime into the program where the system has it as an archive. Loading it as a shared library takes
//! longer than checking most pairs does.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut compiler = cc::Build::new().cpp(true).get_compiler().to_command();
    let found = compiler.arg("-print-file-name=libstdc++.a").output().expect("the C++ compiler runs");
    let archive = String::from_utf8_lossy(&found.stdout);
    if Path::new(archive.trim()).is_absolute() {
        // The shared library comes first on the command line, so no member would be linked on demand.
        let whole = ["-Wl,--whole-archive", archive.trim(), "-Wl,--no-whole-archive"];
        // Symbols that are not exported need no lookup at the start, and the unused ones are dropped.
        for argument in whole.into_iter().chain(["-Wl,--exclude-libs,libstdc++.a"]) {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}
