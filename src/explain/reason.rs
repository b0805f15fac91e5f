//! Words for why a pair is open, and for how far a proof reaches.

use refines_check::{BoundedProof, Reason, Side, Vacuity};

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
        Reason::EncodingTooLarge => "the encoding is too large".to_owned(),
        Reason::UnfitPlan(why) => why.to_owned(),
        Reason::NoCounterexample => {
            "no counterexample was found among the runs that were searched".to_owned()
        }
    }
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
