//! Uses `refines` as users do. The tests under `with_llvm` need what `ci/setup --tests` installs.

mod alive_tv;
mod counterexamples;
mod expectations;
mod failures;
mod faulty_opt;
mod library;
mod modules;
mod pairs;
mod pasted;
mod released;
mod review;
mod rules;
mod run;
mod sandbox;
mod serve;
mod shortcuts;
mod stored_answers;
mod suggest;

mod with_llvm {
    mod constructs;
    mod fuzz;
    mod gate;
    mod lost_checks;
    mod passes;
    mod plugin;
    mod queries;
    mod real_input;
    mod reduce;
    mod run;
    mod run_lines;
    mod wrappers;
}
