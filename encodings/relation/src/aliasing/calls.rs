//! Scopes and TBAA on calls of unknown functions, which cover every access that the callee makes.

use refines_ir::{Function, Instruction};
use refines_semantics::machine::Context;
use refines_semantics::model::{AliasId, Approximation, CallAccess, CallSite, MemoryAccess, Run, Undefined};
use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use super::mirrors::{byte_of, touched};
use super::{claim, conflict};
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::state::call_sites;

/// The longest access of which it is stated for each byte that a callee leaves it alone.
const MAX_MASKED_BYTES: u64 = 256;

/// Whether a call in the function has aliasing metadata.
pub fn has_annotated_call(function: &Function) -> bool {
    let mut calls =
        function.body.iter().flat_map(|body| body.instructions()).filter(|it| it.op.as_call().is_some());
    calls.any(is_annotated)
}

fn is_annotated(call: &Instruction) -> bool {
    ["alias.scope", "noalias", "tbaa"].iter().any(|kind| call.attachment(kind).is_some())
}

/// Uses what the source's calls promise. That takes a costly form of memory, without which a run that makes
/// such a call refutes nothing.
pub fn use_source_calls(m: &mut PairMachine<'_, '_>) {
    let (t, run) = (m.terms(), &m.execution.run);
    let calls: Vec<CallAccess> =
        run.calls.iter().filter(|it| it.aliasing != AliasId::NONE).cloned().collect();
    if calls.is_empty() {
        return;
    }
    let accesses = run.accesses.clone();
    let classes: FxHashSet<_> = accesses.iter().map(|it| (it.place.aliasing, it.writes)).collect();
    for call in &calls {
        let rules = &m.world().aliasing;
        let is_apart =
            |aliasing, writes: bool| (writes || call.writes) && rules.separates(call.aliasing, aliasing);
        let passed_by_pure_call =
            calls.iter().filter(|it| it.contents.is_none() && is_apart(it.aliasing, false));
        let mut doubt = t.any(passed_by_pure_call.map(|it| it.active));
        if !rules.masks_calls {
            doubt = t.or(doubt, t.bool(classes.iter().any(|&(aliasing, writes)| is_apart(aliasing, writes))));
        } else {
            let apart: Vec<_> = accesses.iter().filter(|it| is_apart(it.place.aliasing, it.writes)).collect();
            hide_from_callee(m, call, &apart);
            for access in apart {
                doubt = t.or(doubt, spare_from_callee(m, call, access));
            }
        }
        m.world_mut().approximate(t.and(call.active, doubt), Approximation::CallAliasing);
    }
}

/// The callee reads no byte that those accesses write, so the two sides need not agree on them at the call.
fn hide_from_callee(m: &mut PairMachine<'_, '_>, call: &CallAccess, apart: &[&MemoryAccess]) {
    let t = m.terms();
    // Where no exception is followed, the comparison also stands for the caller's after the call unwinds.
    let is_hidden = t.and(call.active, t.or(t.bool(m.world().exception_type.is_some()), t.not(call.unwinds)));
    for obligation in m.pair.obligations.iter_mut().filter(|it| it.source_step == call.step) {
        if let Mismatch::Memory(byte) = obligation.kind {
            let is_written = touched(t, byte, apart.iter().copied().filter(|it| it.writes));
            obligation.when = t.and(obligation.when, t.not(t.and(is_hidden, is_written)));
        }
    }
}

/// The source has UB if the callee writes a byte of the access. Gives when that is left unstated.
fn spare_from_callee(m: &mut PairMachine<'_, '_>, call: &CallAccess, access: &MemoryAccess) -> Term {
    let (t, Some(mask)) = (m.terms(), call.written.filter(|_| call.writes)) else { return Term::FALSE };
    let len = t.as_u64(access.len).filter(|len| (1..=MAX_MASKED_BYTES).contains(len));
    let Some(len) = len else { return access.active };
    let written = t.read(mask, &[access.place.provenance.object], access.place.address, len as u32);
    let when = t.all([call.active, access.active, t.is_nonzero(written)]);
    let why = "a callee writes memory that its metadata says it does not";
    m.execution.run.undefined.push(conflict(access, when, why));
    Term::FALSE
}

/// When the target's metadata keeps a callee from the byte at `address` of an access, and the source's does not.
pub fn conflict_with_call(
    m: &PairMachine<'_, '_>,
    call: &CallAccess,
    access: &MemoryAccess,
    address: Term,
) -> Term {
    let (t, rules, source) = (m.terms(), &m.world().aliasing, &m.execution.run);
    let is_apart = |call: &CallAccess, access: &MemoryAccess| {
        (call.writes || access.writes) && rules.separates(call.aliasing, access.place.aliasing)
    };
    let reaches = if is_apart(call, access) { call.reaches(t, access.place.provenance) } else { Term::FALSE };
    if reaches == Term::FALSE {
        return Term::FALSE;
    }
    let byte = byte_of(access, address);
    let in_source = partners(t, call, source).map(|(ours, is)| {
        let apart = source.accesses.iter().filter(|it| (it.writes || !access.writes) && is_apart(ours, it));
        t.and(is, touched(t, byte, apart))
    });
    t.all([call.active, access.touches(t, byte), reaches, t.not(t.any(in_source))])
}

/// The source's calls that may be the target's `call`, each with the condition under which it is.
pub fn partners<'a>(
    t: &'a Terms,
    call: &'a CallAccess,
    source: &'a Run<'_>,
) -> impl Iterator<Item = (&'a CallAccess, Term)> {
    source.calls.iter().map(move |ours| (ours, call.is_made_by(t, ours))).filter(|&(_, is)| is != Term::FALSE)
}

/// Gives the UB of the target's calls whose metadata says more than the source's.
pub fn check_calls(m: &mut PairMachine<'_, '_>, target: &Run<'_>) -> Vec<Undefined> {
    let (t, mut undefined) = (m.terms(), Vec::new());
    let is_restricted =
        |it: &&CallAccess| it.aliasing != AliasId::NONE && (it.reaches_shared || !it.objects.is_empty());
    for call in target.calls.iter().filter(is_restricted) {
        if may_be_either_call(m, target, call) {
            m.world_mut()
                .leave_unchecked(Approximation::UncheckedPromise("gives one call the scopes of another"));
        }
        let (rules, source) = (&m.world().aliasing, &m.execution.run);
        let exceeds = |test: &dyn Fn(AliasId) -> bool| {
            let enough = partners(t, call, source).filter(|(ours, _)| test(ours.aliasing));
            t.and(call.active, t.not(t.any(enough.map(|(_, is)| is))))
        };
        let says_more = exceeds(&|ours| rules.implies(ours, call.aliasing));
        if says_more == Term::FALSE {
            continue;
        }
        let retyped = t.and(
            t.bool(rules.is_typed(call.aliasing)),
            exceeds(&|ours| rules.tag_implies(ours, call.aliasing)),
        );
        let address = t.var(m.objects().address_width);
        let with_accesses = target.accesses.iter().map(|access| conflict_with_call(m, call, access, address));
        let with_calls =
            target.calls.iter().filter(is_restricted).map(|other| conflict_of_calls(m, call, other));
        let when = t.and(says_more, t.any(with_accesses.chain(with_calls)));
        m.require(claim(call.step, "gives a call a TBAA tag that the source does not", retyped));
        if m.pair.cuts.any() && when != Term::FALSE {
            let obligation = claim(call.step, "gives a call scopes that the source does not", says_more);
            m.require(Obligation { doubt: Some(Approximation::AddedAccess), ..obligation });
        }
        let why = "the callee may access memory that its metadata says it does not";
        undefined.push(Undefined { when, why, span: call.span, step: call.step, access: None });
    }
    undefined
}

/// Whether a call that writes nothing has equals in the source that say less, and the target has more that say as much. Such
/// calls are paired by their operands alone, though they may read different memory.
fn may_be_either_call(m: &PairMachine<'_, '_>, target: &Run<'_>, call: &CallAccess) -> bool {
    let counts = |run: &Run<'_>| {
        let is_strong = |it: &CallAccess| m.world().aliasing.implies(it.aliasing, call.aliasing);
        let strong = partners(m.terms(), call, run).filter(|it| is_strong(it.0)).count();
        (strong, partners(m.terms(), call, run).count() - strong)
    };
    let [(strong, weak), (kept, _)] = [counts(&m.execution.run), counts(target)];
    // A call without metadata is not recorded.
    let is_plain =
        |site: CallSite<'_>| site.name() == call.name.as_deref() && !is_annotated(site.instruction);
    call.contents.is_none()
        && (1..kept).contains(&strong)
        && (weak > 0 || call_sites(m.pair.source).any(is_plain))
}

/// When the target's metadata keeps two callees from memory that both reach, and the source's does not.
fn conflict_of_calls(m: &PairMachine<'_, '_>, a: &CallAccess, b: &CallAccess) -> Term {
    let (t, rules, source) = (m.terms(), &m.world().aliasing, &m.execution.run);
    if !(a.writes || b.writes) || !rules.separates(a.aliasing, b.aliasing) {
        return Term::FALSE;
    }
    let shared = |a: &CallAccess, b: &CallAccess| {
        let each = a.objects.iter().map(|&(object, when)| {
            let known = b.objects.iter().map(|&(other, is)| t.and(is, t.eq(object, other)));
            t.and(when, t.or(t.bool(b.reaches_shared), t.any(known)))
        });
        t.any(each)
    };
    let meet = t.any([t.bool(a.reaches_shared && b.reaches_shared), shared(a, b), shared(b, a)]);
    let in_source = partners(t, a, source).flat_map(|(first, is_first)| {
        let apart =
            partners(t, b, source).filter(|(second, _)| rules.separates(first.aliasing, second.aliasing));
        apart.map(move |(_, is_second)| t.and(is_first, is_second))
    });
    t.all([a.active, b.active, meet, t.not(t.any(in_source))])
}
