//! Encodes a pair: the target first, then the source against it.

use refines_ir::Span;
use refines_semantics::model::{Definition, Execution, Run, World};
use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use crate::config::{Config, Prover};
use crate::encoding::{Encoding, Error, on};
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::Pair;
use crate::{aliasing, arc, ending, entry, events, gate, library, objects, promises};

/// Turns two functions into the obligations under which `target` refines `source`.
pub fn encode<'m>(
    t: &'m Terms,
    source: Definition<'m>,
    target: Definition<'m>,
    config: &Config,
    prover: &mut dyn Prover,
) -> std::result::Result<Encoding<'m>, Error> {
    let mut speculated = FxHashSet::default();
    loop {
        let encoding = encode_with(t, source, target, config, prover, speculated.clone())?;
        if encoding.pair.aliasing.speculated == speculated {
            return Ok(encoding);
        }
        speculated = encoding.pair.aliasing.speculated;
    }
}

/// The same, where those loads of the target are known to be speculated. It may find more.
fn encode_with<'m>(
    t: &'m Terms,
    source: Definition<'m>,
    target: Definition<'m>,
    config: &Config,
    prover: &mut dyn Prover,
    speculated: FxHashSet<Span>,
) -> std::result::Result<Encoding<'m>, Error> {
    let mut world = gate::open(t, source, target, config)?;
    world.aliasing.masks_calls =
        config.is_thorough && (config.use_bodies || aliasing::has_annotated_call(source.function));

    let mut m = begin(t, world, Pair::new(t, source, target, config), Side::Target, config, prover);
    if let Some(side) = [Side::Source, Side::Target]
        .into_iter()
        .find(|&side| m.pair.arc.is_some() && m.pair.definition(side).function.has_funclets())
    {
        let span = m.pair.definition(side).function.header_span;
        return Err(Error::Unsupported { what: "reference counting with funclets".to_owned(), side, span });
    }
    m.pair.aliasing.speculated = speculated;
    promises::check_header(&mut m);
    let inputs = entry::shared_inputs(&mut m).map_err(on(Side::Target))?;
    let ends = entry::run_function(&mut m, &inputs)
        .and_then(|()| ending::run_ends(&mut m))
        .map_err(on(Side::Target))?;
    promises::check_initializes(&mut m);
    let PairMachine { execution: Execution { mut world, run: mut target, .. }, pair, .. } = m;
    if !target.undefined.is_empty() {
        world.know(t.eq(pair.events.final_clock, pair.events.latest_clock));
    }

    let ranges = std::mem::take(&mut world.ranges);
    let mut m = begin(t, world, pair, Side::Source, config, prover);
    entry::run_function(&mut m, &inputs)
        .and_then(|()| ending::compare_ends(&mut m, &ends))
        .map_err(on(Side::Source))?;
    events::require_pure_calls_matched(&mut m);
    promises::require_known_callees_vouched(&mut m);
    promises::require_metadata_kept(&mut m, &target);
    events::excuse_raced_bytes(&mut m);
    objects::doubt_unpaired_allocations(&mut m);
    objects::unbind_target_slots(&mut m);
    objects::require_same_deallocators(&mut m);
    objects::require_exposures(&mut m, &target);
    library::require_counts_settled(&mut m);
    arc::compare_counts(&mut m, &mut target).map_err(|(side, error)| on(side)(error))?;
    promises::doubt_forced_vectorization(&mut m);
    let own_ranges = std::mem::take(&mut m.execution.world.ranges);
    let sides = [m.pair.source, m.pair.target];
    promises::require_ranges_kept(&mut m.execution.world, sides, [own_ranges, ranges]);
    aliasing::relate(&mut m, &mut target);
    promises::require_groups_kept(&mut m, &target);
    let PairMachine { execution: Execution { world, run: source, .. }, mut pair, .. } = m;
    require_target_defined(&mut pair, &source, &target);
    for obligation in std::mem::take(&mut pair.promised.deferred) {
        pair.require(obligation);
    }
    Ok(Encoding { arguments: inputs.arguments, source, target, world, pair })
}

/// The machine for one side, at its entry.
fn begin<'a, 'm>(
    t: &'m Terms,
    world: World<'m>,
    pair: Pair<'m>,
    side: Side,
    config: &'a Config,
    prover: &'a mut dyn Prover,
) -> PairMachine<'a, 'm> {
    let head_of = |header| config.loops.cut(side, header).map(|cut| cut.head);
    let execution = Execution::new(t, world, pair.definition(side), head_of);
    let mut m = PairMachine { execution, side, pair, config, prover, open_cuts: Vec::new() };
    promises::watch_arguments(&mut m);
    m
}

/// Requires the target to have no UB but what the source plainly has too.
fn require_target_defined(pair: &mut Pair<'_>, source: &Run<'_>, target: &Run<'_>) {
    let in_source: FxHashSet<Term> = source.undefined.iter().map(|undefined| undefined.when).collect();
    for (index, undefined) in
        target.undefined.iter().enumerate().filter(|(_, it)| !in_source.contains(&it.when))
    {
        pair.require(Obligation {
            target_step: undefined.step,
            excuse: pair.same_cases.get(&undefined.when).copied().unwrap_or(Term::FALSE),
            ..Obligation::never(Mismatch::Undefined(index), undefined.when)
        });
    }
}
