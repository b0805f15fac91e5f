//! The unknown state at the head of a cut loop: its variables, its memory and its history.

use std::rc::Rc;

use refines_ir::{Span, Type};
use refines_semantics::machine::Context;
use refines_semantics::model::{
    AliasId, Contents, Edge, Footprint, Ghost, Holder, LoopOutline, MemoryId, Place, Position, Region,
    Result, State, clock,
};
use refines_semantics::value::{Reach, Value};
use refines_semantics::{control, memory, shape};
use refines_term::Term;

use super::cut::is_shared;
use super::summary::{Store, homes_of, stores_in};
use super::variables::bind;
use crate::machine::PairMachine;
use crate::plan::{Cut, Relation, Shape, Variable};
use crate::side::Side;
use crate::state::{Binding, Head, Meaning, TargetCut};

/// Memory that is a variable of the source, because the target keeps it in a register.
pub struct Cell {
    pub span: Span,
    pub place: Place,
    pub ty: Type,
    pub name: String,
}

/// The state at the head, the source's cells, and the values that the head block needs.
pub fn unknown_head(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    entry: &Edge,
    partner: Option<&TargetCut>,
) -> Result<(Head, Vec<Cell>, Vec<Value>)> {
    let (t, shape, body) = (m.terms(), &cut.shape, m.execution.frame.body);
    let first_term = t.len();
    let theirs = partner.map_or(&[][..], |theirs| &theirs.head.bindings);
    let (mut bindings, mut values) = (Vec::new(), Vec::new());
    let carried = m.execution.frame.flow.carried[outline.head].clone();
    for (&id, value) in carried.iter().zip(&entry.values) {
        let name = format!("%{}", body.values[id].name);
        values.push(bind_value(
            m,
            shape,
            &mut bindings,
            |lane| Variable::Value(id, lane),
            &name,
            &body.values[id].ty,
            value,
            theirs,
        )?);
    }
    let homes = homes_of(m, outline, shape)?;
    let object_of = |id| {
        let position = carried.iter().position(|&other| other == id)?;
        if homes.iter().any(|&(stored, _)| stored == position) {
            return None;
        }
        values[position][0]
            .provenance
            .filter(|&at_head| Some(at_head) == entry.values[position][0].provenance)
    };
    let stores = stores_in(m, outline, &object_of)?;
    let (cells, stores) = split_cells(m, stores, partner)?;
    let cell_entries = read_cells(m, &cells)?;

    let stops = partner.map_or_else(|| t.var(1), |theirs| theirs.head.stops);
    control::stop_when(m, stops);
    forget_history(m, cut, partner.map(|theirs| &theirs.head.state));
    let contents = partner.map_or_else(|| loop_memory(m), |theirs| theirs.head.contents);
    let mut writes = Footprint(stores.iter().map(|store| store.write).collect());
    writes.0.extend(partner.iter().flat_map(|theirs| theirs.head.writes.0.iter().copied()));
    let regions = forget_memory(m, shape, &stores, &writes, contents, partner);
    for (position, place) in homes {
        let variable = Variable::Value(carried[position], 0);
        let Some(binding) = bindings.iter_mut().find(|binding| binding.variable == variable) else {
            continue;
        };
        values[position] = memory::load(m, place, &binding.ty)?;
        (binding.head, binding.home) = (values[position][0], Some(place));
        binding.meaning = Meaning::Related(Relation::Stored, None);
    }
    for (cell, value) in cells.iter().zip(&cell_entries) {
        // Whatever pointer lies in a cell that is read as data has been exposed by that.
        let hidden = memory::unknown_memory(m);
        let at_head = bind_value(
            m,
            shape,
            &mut bindings,
            |lane| Variable::cell(cell.span, lane),
            &cell.name,
            &cell.ty,
            value,
            theirs,
        )?;
        memory::store_loaded(m, cell.place, &cell.ty, &at_head, hidden)?;
    }
    Ok((
        Head { state: m.execution.state.clone(), stops, bindings, contents, regions, writes, first_term },
        cells,
        values,
    ))
}

#[expect(clippy::too_many_arguments, reason = "each says one thing about the value")]
fn bind_value(
    m: &mut PairMachine<'_, '_>,
    shape: &Shape,
    bindings: &mut Vec<Binding>,
    variable: impl Fn(usize) -> Variable,
    name: &str,
    ty: &Type,
    entry: &Value,
    theirs: &[Binding],
) -> Result<Value> {
    let first = bindings.len();
    for (index, (ty, &lane)) in shape::lane_types(m, ty)?.into_iter().zip(entry).enumerate() {
        let name = if entry.len() == 1 { name.to_owned() } else { format!("{name}[{index}]") };
        let binding = bind(m, shape, (variable(index), name, ty), lane, theirs, bindings);
        bindings.push(binding);
    }
    Ok(bindings[first..].iter().map(|binding| binding.head).collect())
}

/// Sets apart the source's stores to a fixed place that the target's loop does not make.
fn split_cells<'m>(
    m: &mut PairMachine<'_, 'm>,
    stores: Vec<Store<'m>>,
    partner: Option<&TargetCut>,
) -> Result<(Vec<Cell>, Vec<Store<'m>>)> {
    let theirs = partner.map_or(&[][..], |theirs| &theirs.head.writes.0);
    let fixed_in_target = theirs.iter().filter(|write| write.range.is_some()).count();
    let ranges: rustc_hash::FxHashSet<_> = stores.iter().filter_map(|store| store.write.range).collect();
    let (mut cells, mut rest) = (Vec::<Cell>::new(), Vec::new());
    for store in stores {
        if m.side == Side::Target || !is_whole_value(m, &store)? {
            rest.push(store);
            continue;
        }
        let is_own = |place: &Place| {
            let is_private = memory::local_candidates(m, place.provenance)
                .iter()
                .any(|&(id, _)| m.pair.pairing.unpaired.contains(&id));
            let is_kept = fixed_in_target >= ranges.len()
                || theirs.iter().any(|write| write.range == store.write.range);
            is_private || !is_kept || theirs.is_empty()
        };
        match store.place.filter(is_own) {
            Some(place)
                if cells
                    .iter()
                    .any(|cell| cell.place.location() == place.location() && cell.ty == store.ty) => {}
            Some(place) => {
                let pointer = store.instruction.operands()[1].as_local();
                let name = format!("*%{}", pointer.map_or("", |id| &m.execution.frame.body.values[id].name));
                cells.push(Cell {
                    span: store.instruction.span,
                    place: Place { aliasing: AliasId::NONE, ..place },
                    ty: store.ty,
                    name,
                });
            }
            None => rest.push(store),
        }
    }
    Ok((cells, rest))
}

/// Whether the stored type tells all that can be read of the bytes: it has no padding, or they are an `alloca`
/// that is used as nothing else.
fn is_whole_value(m: &mut PairMachine<'_, '_>, store: &Store<'_>) -> Result<bool> {
    if !memory::has_padding(m, &store.ty)? {
        return Ok(true);
    }
    let types = memory::slot_types(m, store.instruction.operands()[1]);
    Ok(types.is_some_and(|types| types.iter().all(|ty| *ty == store.ty)))
}

pub fn read_cells(m: &mut PairMachine<'_, '_>, cells: &[Cell]) -> Result<Vec<Value>> {
    cells.iter().map(|cell| memory::load(m, cell.place, &cell.ty)).collect()
}

/// Makes unknown what a step may change of the state, other than memory and values. What the
/// source shares with the target, it takes from `theirs`.
fn forget_history(m: &mut PairMachine<'_, '_>, cut: &Cut, theirs: Option<&State>) {
    let (t, shape) = (m.terms(), &cut.shape);
    if let Some(theirs) = theirs {
        (m.execution.state.last_event, m.execution.state.clock) = (theirs.last_event.clone(), theirs.clock);
    } else if cut.group.is_some() {
        let number = m.pair.events.next_number();
        m.execution.state.last_event = Position::after(t, number);
        if shape.advances_clock {
            let clock = t.ite(t.var(1), clock(t, number as u64), m.execution.state.clock);
            memory::set_clock(m, clock);
        }
    }
    for (id, mut local) in m.execution.state.locals.clone() {
        let their_local = theirs.and_then(|theirs| theirs.locals.get(&id));
        if shape.escaping.contains(&id) {
            m.execution.promises.open_to_writes.insert(id);
            local.escaped =
                their_local.map_or_else(|| t.or(local.escaped, t.var(1)), |theirs| theirs.escaped);
        }
        if shape.dying.contains(&id) {
            local.alive = their_local.map_or_else(|| t.var(1), |theirs| theirs.alive);
        }
        m.execution.state.locals.insert(id, local);
    }
    for &ghost in &shape.ghosts {
        match ghost {
            Ghost::Scope(scope) => memory::renew_scope(m, scope),
            _ => {
                let theirs = theirs.filter(|theirs| is_shared(ghost, theirs));
                m.execution.state.raise(
                    t,
                    ghost,
                    theirs.map_or_else(|| t.var(1), |theirs| theirs.ghost(ghost)),
                );
            }
        }
    }
}

/// Unknown memory in which a pointer may name any local that has been stored anywhere.
fn loop_memory(m: &mut PairMachine<'_, '_>) -> MemoryId {
    let (mut locals, mut reach) = memory::escaped_locals(m);
    for ghost in m.execution.state.ghosts.keys() {
        if let Ghost::Holds(_, Holder::Local(id)) = *ghost {
            locals.push((m.objects().get(id).number, Term::TRUE));
            reach = reach.with(Reach::of(id));
        }
    }
    m.execution
        .world
        .log
        .unknown(Contents { is_opaque: true, ..Contents::new(m.terms(), true, true, locals, reach) })
}

/// Makes unknown the memory that the loop may write, and gives the regions that both sides share.
fn forget_memory<'m>(
    m: &mut PairMachine<'_, 'm>,
    shape: &Shape,
    stores: &[Store<'m>],
    writes: &Footprint,
    contents: MemoryId,
    partner: Option<&TargetCut>,
) -> Vec<Region> {
    let stored_to = |region: &Region| {
        stores
            .iter()
            .any(|store| store.provenance.is_none_or(|of| memory::regions_of(m, of).contains(region)))
    };
    let own: Vec<Region> = shape
        .written
        .iter()
        .filter(|&(region, &is_opaque)| is_opaque || stored_to(region))
        .map(|(&region, _)| region)
        .filter(|&region| m.execution.state.memory_of(region).is_some())
        .collect();
    let shared = partner.map_or(own.clone(), |theirs| theirs.head.regions.clone());
    let writes = Rc::new(writes.clone());
    for &region in own.iter().filter(|region| !shared.contains(region)).chain(&shared) {
        let Some(before) = m.execution.state.memory_of(region) else { continue };
        let mut after = if shared.contains(&region) { contents } else { loop_memory(m) };
        let is_opaque_in_target =
            partner.is_some_and(|theirs| theirs.head.state.memory_of(region) == Some(contents));
        if shape.written.get(&region) != Some(&true) && !is_opaque_in_target {
            after = m.execution.world.log.within(&writes, after, before);
        }
        m.execution.state.set_memory(region, after);
    }
    shared
}
