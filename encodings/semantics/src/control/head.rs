//! The unknown state at the head of a cut loop: its variables, its memory and its history.

use super::cut::{Cell, Head, TargetCut, is_shared};
use super::flow::LoopOutline;
use super::plan::{Cut, Relation, Shape, Variable};
use super::summary::{LoopWrites, Store};
use super::variables::{Binding, Meaning};
use super::{Edge, Ghost, Position, State};
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Contents, Holder, MemoryId, Place, Reach, Region};
use crate::value::Value;
use refines_ir::Type;
use refines_term::Term;
use std::rc::Rc;

impl<'m> Encoder<'_, 'm> {
    /// The state at the head, the source's cells, and the values that the head block needs.
    pub(super) fn unknown_head(
        &mut self,
        outline: &LoopOutline,
        cut: &Cut,
        entry: &Edge,
        partner: Option<&TargetCut>,
    ) -> Result<(Head, Vec<Cell>, Vec<Value>)> {
        let (t, shape, body) = (self.t, &cut.shape, self.frame.body);
        let first_term = t.len();
        let theirs = partner.map_or(&[][..], |theirs| &theirs.head.bindings);
        let (mut bindings, mut values) = (Vec::new(), Vec::new());
        let carried = self.frame.flow.carried[outline.head].clone();
        for (&id, value) in carried.iter().zip(&entry.values) {
            let name = format!("%{}", body.values[id].name);
            values.push(self.bind_value(
                shape,
                &mut bindings,
                |lane| Variable::Value(id, lane),
                &name,
                &body.values[id].ty,
                value,
                theirs,
            )?);
        }
        let homes = self.homes(outline, shape)?;
        let object_of = |id| {
            let position = carried.iter().position(|&other| other == id)?;
            if homes.iter().any(|&(stored, _)| stored == position) {
                return None;
            }
            values[position][0]
                .provenance
                .filter(|&at_head| Some(at_head) == entry.values[position][0].provenance)
        };
        let stores = self.stores_in(outline, &object_of)?;
        let (cells, stores) = self.split_cells(stores, partner);
        let cell_entries = self.read_cells(&cells)?;

        let stops = partner.map_or_else(|| t.var(1), |theirs| theirs.head.stops);
        self.stop_when(stops);
        self.forget_history(cut, partner.map(|theirs| &theirs.head.state));
        let contents = partner.map_or_else(|| self.loop_memory(), |theirs| theirs.head.contents);
        let mut writes = LoopWrites(stores.iter().map(|store| store.write).collect());
        writes.0.extend(partner.iter().flat_map(|theirs| theirs.head.writes.0.iter().copied()));
        let regions = self.forget_memory(shape, &stores, &writes, contents, partner);
        for (position, place) in homes {
            let variable = Variable::Value(carried[position], 0);
            let Some(binding) = bindings.iter_mut().find(|binding| binding.variable == variable) else {
                continue;
            };
            values[position] = self.load(place, &binding.ty)?;
            (binding.head, binding.home) = (values[position][0], Some(place));
            binding.meaning = Meaning::Related(Relation::Stored, None);
        }
        for (cell, value) in cells.iter().zip(&cell_entries) {
            let at_head = self.bind_value(
                shape,
                &mut bindings,
                |lane| Variable::cell(cell.span, lane),
                &cell.name,
                &cell.ty,
                value,
                theirs,
            )?;
            self.store(cell.place, &cell.ty, &at_head)?;
        }
        Ok((
            Head { state: self.state.clone(), stops, bindings, contents, regions, writes, first_term },
            cells,
            values,
        ))
    }

    #[expect(clippy::too_many_arguments, reason = "each says one thing about the value")]
    fn bind_value(
        &mut self,
        shape: &Shape,
        bindings: &mut Vec<Binding>,
        variable: impl Fn(usize) -> Variable,
        name: &str,
        ty: &Type,
        entry: &Value,
        theirs: &[Binding],
    ) -> Result<Value> {
        let first = bindings.len();
        for (index, (ty, &lane)) in self.lane_types(ty)?.into_iter().zip(entry).enumerate() {
            let name = if entry.len() == 1 { name.to_owned() } else { format!("{name}[{index}]") };
            let binding = self.bind(shape, (variable(index), name, ty), lane, theirs, bindings);
            bindings.push(binding);
        }
        Ok(bindings[first..].iter().map(|binding| binding.head).collect())
    }

    /// Sets apart the source's stores to a fixed place that the target's loop does not make.
    fn split_cells(
        &mut self,
        stores: Vec<Store<'m>>,
        partner: Option<&TargetCut>,
    ) -> (Vec<Cell>, Vec<Store<'m>>) {
        let theirs = partner.map_or(&[][..], |theirs| &theirs.head.writes.0);
        let fixed_in_target = theirs.iter().filter(|write| write.range.is_some()).count();
        let ranges: rustc_hash::FxHashSet<_> = stores.iter().filter_map(|store| store.write.range).collect();
        let (mut cells, mut rest) = (Vec::<Cell>::new(), Vec::new());
        for store in stores {
            let is_own = |place: &Place| {
                let is_private = self
                    .local_candidates(place.provenance)
                    .iter()
                    .any(|&(id, _)| self.world.realism.is_unpaired(id));
                let is_kept = fixed_in_target >= ranges.len()
                    || theirs.iter().any(|write| write.range == store.write.range);
                self.side == Side::Source && (is_private || !is_kept || theirs.is_empty())
            };
            match store.place.filter(is_own) {
                Some(place)
                    if cells
                        .iter()
                        .any(|cell| cell.place.location() == place.location() && cell.ty == store.ty) => {}
                Some(place) => {
                    let pointer = store.instruction.operands()[1].as_local();
                    let name = format!("*%{}", pointer.map_or("", |id| &self.frame.body.values[id].name));
                    cells.push(Cell {
                        span: store.instruction.span,
                        place: Place { aliasing: crate::memory::AliasId::NONE, ..place },
                        ty: store.ty,
                        name,
                    });
                }
                None => rest.push(store),
            }
        }
        (cells, rest)
    }

    pub(super) fn read_cells(&mut self, cells: &[Cell]) -> Result<Vec<Value>> {
        cells.iter().map(|cell| self.load(cell.place, &cell.ty)).collect()
    }

    /// Makes unknown what a step may change of the state, other than memory and values. What the
    /// source shares with the target, it takes from `theirs`.
    fn forget_history(&mut self, cut: &Cut, theirs: Option<&State>) {
        let (t, shape) = (self.t, &cut.shape);
        if let Some(theirs) = theirs {
            (self.state.last_event, self.state.clock) = (theirs.last_event.clone(), theirs.clock);
        } else if cut.group.is_some() {
            let number = self.world.events.next_number();
            self.state.last_event = Position::after(t, number);
            if shape.advances_clock {
                let clock = t.ite(t.var(1), crate::memory::clock(t, number as u64), self.state.clock);
                self.set_clock(clock);
            }
        }
        for (id, mut local) in self.state.locals.clone() {
            let their_local = theirs.and_then(|theirs| theirs.locals.get(&id));
            if shape.escaping.contains(&id) {
                local.escaped =
                    their_local.map_or_else(|| t.or(local.escaped, t.var(1)), |theirs| theirs.escaped);
            }
            if shape.dying.contains(&id) {
                local.alive = their_local.map_or_else(|| t.var(1), |theirs| theirs.alive);
            }
            self.state.locals.insert(id, local);
        }
        for &ghost in &shape.ghosts {
            match ghost {
                Ghost::Scope(scope) => self.renew_scope(scope),
                _ => {
                    let theirs = theirs.filter(|theirs| is_shared(ghost, theirs));
                    self.state.raise(t, ghost, theirs.map_or_else(|| t.var(1), |theirs| theirs.ghost(ghost)));
                }
            }
        }
    }

    /// Unknown memory in which a pointer may name any local that has been stored anywhere.
    fn loop_memory(&mut self) -> MemoryId {
        let (mut locals, mut reach) = self.escaped_locals();
        for ghost in self.state.ghosts.keys() {
            if let Ghost::Holds(_, Holder::Local(id)) = *ghost {
                locals.push((self.world.objects.get(id).number, Term::TRUE));
                reach = reach.with(Reach::of(id));
            }
        }
        self.world.log.unknown(Contents {
            is_opaque: true,
            ..Contents::new(self.t, true, !self.config.lenient_bytes, locals, reach)
        })
    }

    /// Makes unknown the memory that the loop may write, and gives the regions that both sides share.
    fn forget_memory(
        &mut self,
        shape: &Shape,
        stores: &[Store<'m>],
        writes: &LoopWrites,
        contents: MemoryId,
        partner: Option<&TargetCut>,
    ) -> Vec<Region> {
        let stored_to = |region: &Region| {
            stores.iter().any(|store| store.provenance.is_none_or(|of| self.regions_of(of).contains(region)))
        };
        let own: Vec<Region> = shape
            .written
            .iter()
            .filter(|&(region, &is_opaque)| is_opaque || stored_to(region))
            .map(|(&region, _)| region)
            .collect();
        let shared = partner.map_or(own.clone(), |theirs| theirs.head.regions.clone());
        let writes = Rc::new(writes.clone());
        for &region in own.iter().filter(|region| !shared.contains(region)).chain(&shared) {
            let Some(before) = self.state.memory_of(region) else { continue };
            let mut after = if shared.contains(&region) { contents } else { self.loop_memory() };
            let is_opaque_in_target =
                partner.is_some_and(|theirs| theirs.head.state.memory_of(region) == Some(contents));
            if shape.written.get(&region) != Some(&true) && !is_opaque_in_target {
                after = self.world.log.after_loop(&writes, after, before);
            }
            self.state.set_memory(region, after);
        }
        shared
    }
}
