//! Words for why a pair is open, and for how far a proof reaches.

use refines_check::{BoundedProof, Change, Difference, Gap, Reason, Side, Vacuity};

pub(crate) fn unknown(reason: &Reason) -> String {
    match *reason {
        Reason::Stopped(ref stop) => stop.to_string(),
        Reason::Approximation(ref approximation) => approximation.to_string(),
        Reason::NoWitness => "no witness was found for the source's choices".to_owned(),
        Reason::NoUndefWitness => "no witness was found for the source's uses of undef".to_owned(),
        Reason::SourceMayExceedBound => "the source may choose to run past the bound".to_owned(),
        Reason::LoopOutOfReach { bound, side, line } => format!(
            "no run of up to {bound} iterations was found that enters the loop at {} and ends",
            place(side, line)
        ),
        Reason::NeedsLiberty(liberty) => format!(
            "it holds only if {liberty}: a liberty that LangRef forbids, and that --llvm-version grants"
        ),
        Reason::Disagreement => {
            "internal error: the interpreter does not confirm the solver's counterexample".to_owned()
        }
        Reason::Module(ref missing) => gap(missing),
        Reason::EncodingTooLarge => "the encoding is too large".to_owned(),
        Reason::UnfitPlan(why) => why.to_owned(),
        Reason::NoCounterexample => {
            "no counterexample was found among the runs that were searched".to_owned()
        }
    }
}

fn gap(gap: &Gap) -> String {
    match gap {
        Gap::NoEntry => "it fails for some input or state, but no calls from outside the module were found that lead there".to_owned(),
        Gap::Unproved(name) => format!("the proof rests on @{name}, which is not proved"),
        Gap::Redeclared(name) => format!("the pass may use what it knows of @{name}, whose declaration it changed"),
        Gap::Signature => "the function has another signature, and its calls are not proved to do the same".to_owned(),
        Gap::InexactDefinition => "the target adds an attribute to a definition that the linker may replace".to_owned(),
        Gap::Termination => "the target says that a recursive function ends, which is not proved".to_owned(),
        Gap::Recursion => "the target adds norecurse to a function whose calls may lead back to it".to_owned(),
        Gap::NoPartner => "the function has no partner".to_owned(),
        Gap::Symbol(it) => format!("{}, which is not proved harmless", difference(it)),
    }
}

pub(crate) fn difference(Difference { name, change, .. }: &Difference) -> String {
    let what = match change {
        Change::Removed => "no longer provides",
        Change::Defined => "adds a definition of",
        Change::Declaration => "assumes more of",
        Change::Kind => "makes another kind of global of",
        Change::Linkage => "changes the linkage of",
        Change::Storage => "changes the address space or the thread-local storage of",
        Change::Section => "changes the section of",
        Change::Address => "adds unnamed_addr to",
        Change::Alignment => "lowers the alignment of",
        Change::Size => "changes the size of",
        Change::Constancy => "changes whether programs may write to",
        Change::Initializer => "changes the initialiser of",
        Change::Aliasee => "changes the target of",
        Change::Added => "adds",
        Change::Visibility => "changes the visibility, the DLL storage or the preemption of",
        Change::Comdat => "changes the comdat of",
        Change::Setting => return format!("the target changes `{name}`"),
    };
    format!("the target {what} @{name}")
}

pub(crate) fn unsupported(what: &str, side: Side, line: usize) -> String {
    format!("{what}, at {}", place(side, line))
}

pub(crate) fn bounded(proof: &BoundedProof) -> String {
    let vscale = proof.vscale().map(|most| format!("checked for vscale up to {most}"));
    let loops = proof.iterations().map(|most| format!("checked for up to {most} iterations of each loop"));
    Vec::from_iter(vscale.into_iter().chain(loops)).join("; ")
}

pub(crate) fn vacuity(vacuity: Vacuity) -> &'static str {
    match vacuity {
        Vacuity::AlwaysUndefined => "the source always has undefined behaviour",
        Vacuity::AlwaysPoison => "the source always returns poison",
    }
}

fn place(side: Side, line: usize) -> String {
    format!("line {line} of the {}", if side == Side::Source { "source" } else { "target" })
}
