//! Compares the encoding, evaluated on concrete inputs, with `lli` and with `opt`'s constant folder.
//!
//! `REFINES_ORACLE_SCALE` multiplies the number of cases, `REFINES_ORACLE_SEED` gives others, and
//! `REFINES_ORACLE_ONLY` keeps the operations whose names contain one of some texts, which commas
//! separate. `LLI`, `OPT`, `LLC`, `LLD` and `QEMU` name the tools.

// The cases are written for this host's layout and floating-point types.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod case;
mod compare;
mod folder;
mod hardware;
mod lli;
mod ours;
mod programs;
mod qemu;
mod random;
mod tally;
mod templates;
mod tool;
mod with_llvm;
