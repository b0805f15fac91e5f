//! Sends each service that a rule asks for to the module that relates the two sides in that respect.

use refines_ir::{BlockId, Constant, GlobalId, Instruction, Op};
use refines_semantics::execute;
use refines_semantics::machine::{
    Allocation, CallOperands, Choice, Context, FloatOperation, Machine, Observation,
};
use refines_semantics::model::{Assumption, CallSite, Error, Event, LoopOutline, Result};
use refines_semantics::value::{Lane, ObjectId, Provenance, Value};
use refines_term::{Func, Term};

use crate::machine::PairMachine;
use crate::side::Side;
use crate::{algebra, aliasing, arc, events, library, loops, objects, promises, spaces, sweep, witness};

/// The most terms that one encoding may make.
const MAX_TERMS: usize = 6_000_000;

/// The most instructions that one side may execute.
const MAX_STEPS: usize = 2_000_000;

impl<'m> Machine<'m> for PairMachine<'_, 'm> {
    fn choose(&mut self, choice: Choice, about: &[Term], default: Term) -> Term {
        match choice {
            Choice::Nan { is_identity, .. } => {
                algebra::choose_nan(self, about[0], &about[1..], is_identity, default)
            }
            Choice::Fuse(format) => algebra::choose_fusion(self, format, about[0], about[1]),
            Choice::Comparison => library::choose_comparison(self, about, default),
            _ => witness::commit(self, choice, about, default),
        }
    }

    fn fix_undef(&mut self, value: &[Lane]) -> Value {
        witness::fix_undef(self, value)
    }

    fn allocate(&mut self, request: &Allocation<'m>) -> Result<(ObjectId, Term)> {
        let (id, fails) = objects::allocate(self, request)?;
        events::compare_allocation_handlers(self, request, id, fails);
        Ok((id, fails))
    }

    fn global(&mut self, id: GlobalId) -> Result<ObjectId> {
        objects::shared_global(self, id)
    }

    fn constant(&mut self, constant: &Constant) -> Result<Value> {
        execute::constant_value(self, constant)
    }

    fn call(&mut self, site: &CallSite<'m>, operands: &CallOperands<'_>) -> Result<Value> {
        promises::check_known_callee(self, site);
        let (reached, before) = (self.active(), promises::Progress::of(self));
        if reached == Term::FALSE {
            return Ok(Value::new());
        }
        if let Some(result) = events::call_vector_variant(self, site)? {
            return Ok(result);
        }
        let result =
            match arc::arc_call(self, site, |m, event| events::ordered_event(m, event, operands.handler))? {
                Some(result) => result,
                None if promises::is_kept_inexact(self, site) => {
                    execute::call_by_attributes(self, site, operands)?
                }
                None if self.is_in_cut_loop() => match library::allocating_call_in_cut_loop(self, site)? {
                    Some(result) => result,
                    None => loops::call_in_cut_loop(self, site, operands)?,
                },
                None => execute::run_callee(self, site, operands)?,
            };
        promises::check_new_callee(self, site, &before);
        arc::finish_arc_call(self, site, reached, &result)?;
        Ok(result)
    }

    fn event(&mut self, event: Event, handler: Option<BlockId>) -> Result<Value> {
        events::through_slots(self, event, |m, event| events::happen(m, event, handler))
    }

    fn run_loop(&mut self, outline: &LoopOutline) -> Result<()> {
        loops::run_loop(self, outline)
    }

    fn simplify(
        &mut self,
        instruction: &'m Instruction,
        operands: &[Value],
        result: &mut Value,
    ) -> Result<()> {
        if self.terms().len() > MAX_TERMS || self.execution.run.steps.len() > MAX_STEPS {
            return Err(Error::TooLarge);
        }
        if self.prover.has_passed(self.config.deadline) {
            return Err(Error::Timeout);
        }
        if !matches!(instruction.op, Op::Phi { .. }) && !instruction.op.is_terminator() {
            witness::limit_picks(self, result);
        }
        aliasing::poison_speculated_load(self, instruction, result);
        sweep::sweep_value(self, instruction, operands, result);
        Ok(())
    }

    fn rewrite_float(&mut self, operation: &FloatOperation<'_>) -> Lane {
        algebra::apply_algebra(self, operation)
    }

    fn admits_llvm_practice(&self) -> bool {
        self.side == Side::Source
    }

    fn may_speculate(&self) -> bool {
        self.side == Side::Target
    }

    fn data_races(&mut self) -> Vec<(Term, Func)> {
        events::data_races(self)
    }

    fn provenance_of_integer(&mut self, space: u32, bits: Term) -> Provenance {
        spaces::round_trip_provenance(self, space, bits)
    }

    fn new_group(&mut self, pointer: Lane) -> Term {
        promises::new_group(self, pointer)
    }

    fn may_assume(&self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::BytesAsIntegers => objects::is_lost_move(self),
            _ => library::is_relied_on(self, &assumption),
        }
    }

    fn copies_poison(&self) -> Term {
        objects::copies_poison(self)
    }

    fn skolem_constant(&mut self, width: u32, formula: Term) -> Term {
        library::skolem_term(self.terms(), width, formula)
    }

    fn notice(&mut self, observation: Observation<'_, 'm>) {
        match observation {
            Observation::Block(block) => sweep::sweep_state(self, block),
            Observation::Operands(instruction, operands) => {
                arc::note_pointer_uses(self, instruction, operands);
                promises::doubt_no_clobber(self, instruction);
                promises::check_address_captures(self, instruction, operands);
                promises::check_float_licences(self, instruction, operands);
                objects::note_null_base(self, instruction);
            }
            Observation::UndefIsUndefined(lane, why) => witness::restate_undefined(self, lane, why),
            Observation::Switch { value, plain, cases, default } => {
                witness::note_settled_switch(self, value, plain, cases, default)
            }
            Observation::Frozen { lane, result } => witness::note_frozen(self, lane, result),
            Observation::Dereference { space, pointer, place } => {
                objects::note_rebuilt(self, space, pointer, place.provenance);
                objects::note_guessed_address(self, pointer, place.provenance)
            }
            Observation::Bounded { space, pointer, object } => {
                objects::note_rebuilt(self, space, pointer, object)
            }
            Observation::Aligned(place, align) => objects::note_overaligned(self, place, align),
            Observation::Loaded(pointer, value) => {
                arc::note_loaded(self, pointer, value);
                objects::note_aggregate_load(self, pointer)
            }
            Observation::InvariantLoad(place, len) => promises::use_invariant_load(self, place, len),
            Observation::BarredRead(place, when) => aliasing::note_barred_read(self, place, when),
            Observation::Written(place, len) => {
                loops::note_write(self, place);
                events::note_unsynchronized_write(self, place, len);
            }
            Observation::Clobbered(region) => {
                loops::note_havoc(self, region);
                events::note_unpublished_clobber(self, region);
            }
            Observation::Escaped(id, when) => objects::note_escape(self, id, when),
            Observation::Freed(call, of, when) => objects::note_free(self, call, of, when),
            Observation::Copied(place, len) => objects::note_copy(self, place, len),
            Observation::Clock(time) => events::note_clock(self, time),
            Observation::AddressUsed(of) => {
                promises::note_observed_argument(self, of);
                objects::doubt_guessed_pairing(self, of);
            }
            Observation::PointersCompared(space, a, b) => objects::keep_apart(self, space, a, b),
            Observation::Exposed(space, pointer) => {
                objects::note_exposed(self, space, pointer);
                spaces::note_pointer_to_int(self, space, pointer);
            }
            Observation::UncheckedOffset { space, base, pointer } => {
                spaces::note_unchecked_offset(self, space, base, pointer)
            }
            Observation::SpaceCast { from, pointer, object, keeps_object } => {
                spaces::note_cast(self, from, pointer, object, keeps_object)
            }
            Observation::CastByAddress { of, is_null, leaves_space } => {
                spaces::note_cast_by_address(self, of, is_null, leaves_space)
            }
            Observation::UnknownReach(reaches) => spaces::note_unknown_reach(self, reaches),
            Observation::HostPointerLoaded { pointer, space } => {
                spaces::assume_host_pointer(self, pointer, space)
            }
            Observation::DeclaredRange(callee, holds) => spaces::trust_declared_range(self, callee, holds),
            Observation::VolatileAccess(space) => spaces::note_volatile_access(self, space),
            Observation::LibraryCalled { name, has_prototype } => {
                library::note_library_call(self, name, has_prototype)
            }
            Observation::OpaqueLibraryCall(name, reason) => library::approximate_if_added(self, name, reason),
            Observation::UndefinedCount(condition) => library::note_undefined_count(self, condition),
            Observation::Scanned(scan) => library::relate_scan(self, scan),
            Observation::FloatsCompared(flags, format, args) => {
                algebra::note_comparison(self, flags, format, args)
            }
            Observation::ArithmeticFence(format, lane) => algebra::note_fence(self, format, lane),
            Observation::ElementaryOfConstants { format, result, value } => {
                algebra::fold_elementary(self, format, result, value)
            }
            Observation::ReleaseChoice { when, rule, allows_more } => {
                // Only a target with more choices, or a source with fewer, can make a counterexample.
                if allows_more == (self.side == Side::Target) {
                    self.release_rule_when(when, rule);
                }
            }
            Observation::AllocatorCall => promises::check_allocator_allowed(self),
        }
    }
}
