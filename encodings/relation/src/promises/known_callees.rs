//! What the target states of a call of an intrinsic, an allocator or a library function, whose rule does not
//! make it an event to be matched.

use refines_ir::{AttributeKind, CallingConvention, Keyword};
use refines_semantics::machine::Context;
use refines_semantics::memory::Allocator;
use refines_semantics::model::{Approximation, CallSite, Effects};
use refines_semantics::{control, execute, library, roles};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::call_sites;

/// Requires the call site's attributes to be true of the callee, or stated at every call of it in the source.
/// Ends the run if they are surely false.
pub fn check_known_callee<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) {
    let call = site.call;
    if m.side == Side::Target && site.name().is_some_and(library::is_library_function) {
        check_passing(m, site);
    }
    if m.side == Side::Target && site.intrinsic().is_some() {
        check_convention(m, site);
    }
    let is_bare = call.attributes.is_empty()
        && call.return_attributes.is_empty()
        && call.args.iter().all(|argument| argument.attributes.is_empty());
    if m.side == Side::Source || is_bare {
        return;
    }
    let Some((name, mut known)) = site.name().zip(execute::known_effects(m, site)) else { return };
    let version = m.options().llvm_version;
    let at_site =
        |site: &CallSite<'m>| Effects::of(&CallSite { callee: None, args: Vec::new(), ..*site }, version);
    let is_pointer = |position: usize| site.args[position].iter().any(|lane| lane.provenance.is_some());
    let (is_allocator, mut stated) = (Allocator::of(site).is_some(), at_site(site));
    let is_library = site.intrinsic().is_none() && !is_allocator;
    // A library call that states more than is known becomes an event, and is compared as one.
    stated.promises.retain(|(_, kind)| !is_library && !is_true_of(site, kind));
    if site.intrinsic().is_some() {
        known.returned = stated.returned;
    }
    let excess = known.excess_over(&stated, is_pointer);
    if excess.is_none() && !is_allocator {
        return;
    }

    let source = m.pair.source;
    let calls: Vec<CallSite<'m>> = call_sites(source)
        .filter(|ours| ours.name() == Some(name) && ours.args.len() == site.args.len())
        .collect();
    let doubt = Some(Approximation::AttributesOfKnownCallee(name.to_owned()));
    let changes = calls.iter().map(|ours| roles::forbidden_change(&ours.call.attributes, &call.attributes));
    if let Some(change) = changes.reduce(Option::and).flatten() {
        let claim = m.obligation(Mismatch::Claim(format!("{change} on a call")), Term::TRUE);
        m.pair.require_apart(Obligation { doubt: doubt.clone(), ..claim });
    }
    let Some(what) = excess else { return };
    let states_it = |ours: &&CallSite<'m>| {
        let (mut granted, ours) = (known.clone(), at_site(ours));
        granted.restrict(&ours);
        (granted.may_return, granted.promises) = (known.may_return && ours.may_return, ours.promises);
        granted.excess_over(&stated, is_pointer).is_none()
    };
    let stating = calls.iter().filter(states_it).count();
    if stating == calls.len() && stating > 0 || is_library && (stating > 0 || calls.is_empty()) {
        return;
    }
    let is_false =
        known.excess_over(&Effects { promises: Vec::new(), ..stated.clone() }, is_pointer).is_some();
    let is_certain = is_false && stating == 0 && !calls.is_empty();
    let claim = m.obligation(
        Mismatch::Claim(format!("states {what} of @{name}, and the source does not")),
        Term::TRUE,
    );
    m.pair.require_apart(Obligation { doubt: doubt.filter(|_| !is_certain), ..claim });
    control::stop_when(m, m.terms().bool(is_certain));
}

/// Requires a call of an intrinsic to have C's calling convention, as the intrinsic has, or that of all the source's.
fn check_convention<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) {
    let stated = &site.call.calling_convention;
    if *stated == CallingConvention::C {
        return;
    }
    let calls = call_sites(m.pair.source).filter(|ours| ours.name() == site.name());
    let have_it: Vec<bool> = calls.map(|ours| ours.call.calling_convention == *stated).collect();
    if have_it.is_empty() || have_it.contains(&false) {
        let name = site.name().unwrap_or_default();
        let claim = Mismatch::Claim(format!("calls @{name} with another calling convention than it has"));
        let doubt = have_it.contains(&true).then(|| Approximation::AttributesOfKnownCallee(name.to_owned()));
        m.pair.require_apart(Obligation { doubt, ..m.obligation(claim, Term::TRUE) });
    }
}

/// Requires a call of a library function to pass its arguments as the declaration says, or as the source does.
fn check_passing<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) {
    let passing = |site: &CallSite<'m>| {
        let arguments = (0..site.call.ty.params.len()).map(|at| roles::abi(site.argument_attributes(at)));
        let all: Vec<_> = arguments.chain([roles::abi(site.return_attributes())]).collect();
        (site.call.calling_convention.clone(), all)
    };
    let Some(callee) = site.callee.filter(|callee| callee.body.is_none()) else { return };
    let positions = callee.params.iter().map(|it| &it.attributes).chain([&callee.return_attributes]);
    let declared = (callee.calling_convention.clone(), positions.map(|it| roles::abi([it])).collect());
    let stated = passing(site);
    if stated == declared {
        return;
    }
    let in_source: Vec<_> = call_sites(m.pair.source)
        .filter(|ours| ours.name() == site.name())
        .map(|ours| passing(&ours))
        .collect();
    if !in_source.is_empty() && !in_source.contains(&stated) {
        let claim = format!("changes how a call of @{} passes its arguments or its result", callee.name);
        let doubt = (!in_source.contains(&declared))
            .then(|| Approximation::AttributesOfKnownCallee(callee.name.clone()));
        let obligation = Obligation { doubt, ..m.obligation(Mismatch::Claim(claim), Term::TRUE) };
        m.pair.require_apart(obligation);
    }
}

/// Whether an attribute that has no encoding holds of an intrinsic or an allocator.
fn is_true_of(site: &CallSite<'_>, kind: &AttributeKind) -> bool {
    match kind {
        AttributeKind::Keyword(Keyword::NoAlias) => {
            !site.intrinsic().is_some_and(|it| it.starts_with("memmove"))
        }
        AttributeKind::Keyword(keyword) => {
            [Keyword::MustProgress, Keyword::NoCallback, Keyword::NoRecurse, Keyword::NoSync]
                .contains(keyword)
        }
        _ => false,
    }
}
