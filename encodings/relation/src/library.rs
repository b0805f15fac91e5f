//! Relates the library calls of the two sides.

use refines_semantics::library;
use refines_semantics::machine::{Choice, Context};
use refines_semantics::model::{Approximation, Assumption, CallSite, Result, ScanSummary};
use refines_semantics::value::Value;
use refines_term::{Substitution, Term, Terms};

use crate::machine::PairMachine;
use crate::marks::SOURCE_COMMITMENT;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::witness;

/// How many earlier scans one that only the source makes is related to.
const MAX_RELATED_SCANS: usize = 8;

/// Whether the calls that the target adds or removes show that LLVM has relied on that reading of C.
pub fn is_relied_on(m: &PairMachine<'_, '_>, assumption: &Assumption) -> bool {
    let counts = &m.pair.library.counts;
    match assumption {
        Assumption::DefinedCount => counts.gain(&["llvm.memcpy", "llvm.memmove", "llvm.memset"]) > 0,
        Assumption::DefinedFwriteByte => counts.gain(&["fputc"]) > 0,
        Assumption::MemcmpStopsEarly => counts.gain(&["strcmp", "strncmp"]) < 0,
        Assumption::FastMathErrno | Assumption::PowRangeError => {
            m.side == Side::Source && counts.has_changed()
        }
        _ => false,
    }
}

/// Chooses the size of the result of a function such as `memcmp`. If both sides have as many such calls,
/// they are paired in order, whatever they compare.
pub fn choose_comparison(m: &mut PairMachine<'_, '_>, about: &[Term], default: Term) -> Term {
    let pairs_in_order = m.pair.library.counts.gain(&["bcmp", "memcmp", "strcmp", "strncmp"]) == 0;
    witness::commit(m, Choice::Comparison, if pairs_in_order { &[] } else { about }, default)
}

/// The result of a call such as `strdup` in a cut loop, where one object cannot stand for those of all
/// iterations. `None` for any other call.
pub fn allocating_call_in_cut_loop<'m>(
    m: &mut PairMachine<'_, 'm>,
    site: &CallSite<'m>,
) -> Result<Option<Value>> {
    if !site.call.has_bundles_for_callee() { library::call_without_allocating(m, site) } else { Ok(None) }
}

/// A call that only the target makes may stand for code of the source, or for its indirect call.
pub fn note_library_call(m: &mut PairMachine<'_, '_>, name: &str, has_prototype: bool) {
    if !has_prototype {
        approximate_if_added(m, name, &Approximation::UnmodelledLibraryFunction(name.to_owned()));
    } else if m.pair.library.counts.has_indirect_call {
        approximate_if_added(m, name, &Approximation::IndirectLibraryCall(name.to_owned()));
    }
}

/// Notes that a counterexample that gets here shows nothing, if only the target calls the function.
pub fn approximate_if_added(m: &mut PairMachine<'_, '_>, name: &str, reason: &Approximation) {
    if m.side == Side::Target && m.pair.library.counts.is_new(name) {
        m.approximate_when(Term::TRUE, reason.clone());
    }
}

/// Notes that the current call has a count that is poison or undef if `condition` holds.
pub fn note_undefined_count(m: &mut PairMachine<'_, '_>, condition: Term) {
    // Poison stands for any count, and the call has been given just one.
    if m.side == Side::Source {
        m.approximate_when(condition, Approximation::UndefinedCount);
    }
    let when = m.terms().and(m.active(), condition);
    m.pair.library.undefined_counts.push((m.side, when));
}

/// Requires that the target gives the library no poison or undef count unless the source does.
/// To be called on the source, at its end.
pub fn require_counts_settled(m: &mut PairMachine<'_, '_>) {
    let (t, undefined) = (m.terms(), &m.pair.library.undefined_counts);
    let [in_source, in_target] = [Side::Source, Side::Target]
        .map(|side| t.any(undefined.iter().filter(|&&(of, _)| of == side).map(|&(_, when)| when)));
    let claim = "gives a library function a number that is poison or undef";
    m.require(Obligation {
        doubt: Some(Approximation::UndefinedCount),
        ..Obligation::never(Mismatch::Claim(claim.to_owned()), t.and(in_target, t.not(in_source)))
    });
}

/// States that no scan goes past a place where it would stop, instantiated at the ends of the other scans.
/// A scan that both sides make needs no such fact.
pub fn relate_scan(m: &mut PairMachine<'_, '_>, new: ScanSummary) {
    let (t, any) = (m.terms(), m.world().library.scan_index);
    let scans = &mut m.pair.library.scans;
    if scans.contains(&new) {
        return;
    }
    let count = if m.side == Side::Source { MAX_RELATED_SCANS } else { 0 };
    let related: Vec<ScanSummary> = scans.iter().rev().take(count).copied().collect();
    scans.push(new);
    for (scan, other) in related.into_iter().flat_map(|old| [(new, old), (old, new)]) {
        let Some(stop) = scan.stop else { continue };
        let mut indices = vec![other.end, t.add(other.end, t.sub(other.start, scan.start))];
        indices.dedup();
        for index in indices {
            let mut at = Substitution::anywhere();
            at.insert(any, index);
            m.know(t.implies(t.ult(index, scan.end), t.not(at.apply(t, stop))));
        }
    }
}

/// An unknown that has a value of its own for each open choice of the source in `formula`.
pub fn skolem_term(t: &Terms, width: u32, formula: Term) -> Term {
    let choices = t.variables(&[formula], SOURCE_COMMITMENT);
    if choices.is_empty() { t.var(width) } else { t.apply(t.func(width), &choices) }
}
