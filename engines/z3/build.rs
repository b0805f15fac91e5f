//! Builds the import library that stands in for Z3 at link time.

fn main() {
    println!("cargo::rerun-if-changed=src/imports.c");
    // The name is the one that `z3-sys` asks the linker for. The whole archive is linked, so that its
    // functions take precedence over those of a Z3 on the build machine, which is then not linked at all.
    cc::Build::new().file("src/imports.c").link_lib_modifier("+whole-archive").compile("z3");
}
