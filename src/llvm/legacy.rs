//! Passes of the legacy pass manager, which prints no dumps: we know only their first and last module.

use std::ffi::OsString;

use super::arguments::split_flag;
use super::dumps::{PassRun, Unit};

/// Makes `opt` print the flags of its passes, and then its pass managers with their passes.
pub(super) const DESCRIBE: &str = "-debug-pass=Structure";

/// The passes that are meant to change what a function does. They are recognised by the name of their class.
const LOWERINGS: [(&str, &str); 8] = [
    ("dwarf-eh-prepare", "DwarfEHPreparePass"),
    ("loweratomic", "LowerAtomicPass"),
    ("lowerinvoke", "LowerInvokePass"),
    ("safe-stack", "SafeStackPass"),
    ("sjlj-eh-prepare", "SjLjEHPreparePass"),
    ("stack-protector", "StackProtectorPass"),
    ("wasm-eh-prepare", "WasmEHPreparePass"),
    ("win-eh-prepare", "WinEHPreparePass"),
];

/// Takes the passes out of `args`, and returns them as one run. `description` is what [`DESCRIBE`] printed.
pub(super) fn take_passes(args: &mut Vec<OsString>, description: &str) -> Option<PassRun> {
    let lists = description.lines().filter_map(|line| line.strip_prefix("Pass Arguments:"));
    let scheduled: Vec<&str> = lists.flat_map(str::split_whitespace).map(|flag| &flag[1..]).collect();
    if scheduled.is_empty() {
        return None;
    }
    let mut names = Vec::new();
    args.retain(|arg| {
        let flag = arg.to_str().and_then(split_flag).map(|(name, _)| name);
        let is_level = |name| ["O0", "O1", "O2", "O3", "Os", "Oz"].contains(&name);
        let pass = flag.filter(|&name| scheduled.contains(&name) || is_level(name));
        let class = LOWERINGS.iter().find(|(flag, _)| Some(*flag) == pass).map(|(_, class)| *class);
        names.extend(class.or(pass).map(str::to_owned));
        pass.is_none()
    });
    names.dedup();
    // What a module's pass manager runs itself is indented by four spaces.
    let mut outermost = description.lines().filter_map(|line| line.strip_prefix("    "));
    let is_local = outermost.all(|line| line.starts_with(' ') || line == "FunctionPass Manager");
    let unit = if is_local { Unit::EACH_FUNCTION } else { Unit::Several };
    Some(PassRun { name: names.join(" or "), unit })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_pass_may_know_of_other_functions() {
        let take = |structure: &str| {
            let mut args = ["-mtriple=x86_64", "--a", "-b"].map(OsString::from).to_vec();
            let description = format!("Pass Arguments:  -tti -a -b\n  ModulePass Manager\n{structure}");
            let pass = take_passes(&mut args, &description).unwrap();
            assert_eq!((&*pass.name, &args[..]), ("a or b", &["-mtriple=x86_64".into()][..]));
            pass.unit
        };
        assert_eq!(take("    FunctionPass Manager\n      A\n      B\n"), Unit::EACH_FUNCTION);
        assert_eq!(take("    A\n    FunctionPass Manager\n      B\n"), Unit::Several);
    }
}
