//! Calls, and the attributes of their arguments and results.

use std::ops::Range;

use refines_ir::{Function, Keyword, Module, TailKind};
use smallvec::SmallVec;

use super::execute::Context;
use super::library_names::{has_meaning, is_library};
use super::{Frame, Machine, Promised, Restriction, Role, broken};
use crate::memory::Kind;
use crate::memory::history::Guard;
use crate::operations::float;
use crate::program::code::{Callee, Site};
use crate::program::contract::{Contract, Promises, with_reads};
use crate::program::shape::Shape;
use crate::stop::{Flow, Limit, Remark, Stop, stop, undefined, unsupported};
use crate::value::{Lane, Provenance, Scalar, State, Table, Value, mask};

/// A call that is being made.
pub(super) struct Invocation<'c, 'm> {
    pub callee: Callee<'m>,
    pub address: u64,
    pub contract: &'c Contract,
    pub args: SmallVec<[(Value, &'c Shape); 4]>,
    pub result: &'c Shape,
    /// Absent for a call from outside the module.
    pub site: Option<&'c Site<'m>>,
}

impl Invocation<'_, '_> {
    /// Whether a script stands in for the callee.
    fn is_unknown(&self) -> bool {
        match self.callee {
            Callee::Declared(function) => !has_meaning(function),
            callee => matches!(callee, Callee::Foreign),
        }
    }

    /// The first lane of an argument.
    pub fn arg(&self, position: usize) -> Lane {
        self.args.get(position).and_then(|arg| arg.0.first().copied()).unwrap_or(Lane::poison(0))
    }
}

/// What must be put back when a call ends.
struct Entered {
    loans: Range<usize>,
    allocas: usize,
    restrictions: usize,
    promised: Promised,
    hidden: Range<usize>,
}

impl<'m> Machine<'_, '_, 'm, '_> {
    #[inline(never)]
    pub(super) fn call_site(&mut self, cx: Context<'_, 'm>, site: &Site<'m>) -> Flow<Value> {
        let pointer = self.get(cx, site.callee);
        let mut both;
        let (callee, contract) = match site.direct {
            Some(callee) => (callee, &site.contract),
            None => match self.resolve(pointer)? {
                Some((module, function)) => {
                    if function.calling_convention != site.call.calling_convention {
                        self.doubt("a call with another calling convention than its callee's")?;
                        return undefined("the call and its callee have different calling conventions", None);
                    }
                    let (given, own) = (&site.call.ty, &function.ty);
                    // C calls a function without a prototype as if it were variadic.
                    if given != own
                        && (given.params != own.params
                            || given.result != own.result
                            || self.role != Role::Program)
                    {
                        return unsupported("a call with another type than its callee's");
                    }
                    both = Contract::new(self.program, Some(site.call), Some(function))?;
                    // Only the site's contract has the call's `!range`.
                    both.result.ranges.extend(site.contract.result.ranges.iter().cloned());
                    (Callee::of((module, function)), &both)
                }
                None => (Callee::Foreign, &site.contract),
            },
        };
        let args = site
            .args
            .iter()
            .map(|(slot, shape)| (self.value(cx, *slot, shape.lanes.len()), &**shape))
            .collect();
        self.call(&mut Invocation {
            callee,
            address: pointer.bits as u64,
            contract,
            args,
            result: &site.result,
            site: Some(site),
        })
    }

    /// The function that a pointer leads to, or `None` for one that the environment provided.
    pub(super) fn resolve(&mut self, pointer: Lane) -> Flow<Option<(&'m Module, &'m Function)>> {
        let address = self.require(pointer, "the callee")? as u64;
        let mut root = self.memory.root(pointer.provenance);
        if root == Provenance::WILDCARD {
            self.doubt("a pointer that was made from an integer")?;
            root = self.program.global_below(address).unwrap_or(root);
        }
        match self
            .program
            .callee(root)
            .filter(|_| self.program.global(root).is_some_and(|it| it.0 == address))
        {
            None if root.table() == Some(Table::Input) => Ok(None),
            None if address == 0 => undefined("the callee is null", None),
            None => unsupported("a call of something that is no function"),
            found => Ok(found),
        }
    }

    /// Calls a function from outside the module.
    pub(super) fn call_function(
        &mut self,
        (module, function): (&'m Module, &'m Function),
        args: Vec<Value>,
    ) -> Flow<Value> {
        self.call_under(&Contract::new(self.program, None, Some(function))?, (module, function), args)
    }

    pub(super) fn call_under(
        &mut self,
        contract: &Contract,
        (module, function): (&'m Module, &'m Function),
        args: Vec<Value>,
    ) -> Flow<Value> {
        let shapes = function.ty.params.iter().map(|ty| self.program.shape(ty)).collect::<Flow<Vec<_>>>()?;
        if args.len() < shapes.len()
            || args.iter().zip(&shapes).any(|(arg, shape)| arg.len() != shape.lanes.len())
        {
            return unsupported(format!("a call of @{} with other arguments than it takes", function.name));
        }
        let result = self.program.shape(&function.ty.result)?;
        let args = args.into_iter().zip(shapes.iter().map(|shape| &**shape)).collect();
        self.call(&mut Invocation {
            callee: Callee::of((module, function)),
            address: 0,
            contract,
            args,
            result: &result,
            site: None,
        })
    }

    fn call(&mut self, call: &mut Invocation<'_, 'm>) -> Flow<Value> {
        let entered = self.enter(call)?;
        let result = match call.callee {
            Callee::Body(module, function) => self.run_body(module, function, call),
            Callee::Intrinsic(name) => self.intrinsic(name, call),
            Callee::Declared(function) => self.declared(function, call),
            Callee::Foreign => self.unknown(None, call),
        };
        self.leave(call, entered, result)
    }

    #[inline(never)]
    fn enter(&mut self, call: &mut Invocation<'_, 'm>) -> Flow<Entered> {
        let contract = call.contract;
        contract.doubt.map_or(Ok(()), |why| self.doubt(why))?;
        if matches!(call.callee, Callee::Body(..)) && call.site.is_some_and(|site| site.label.is_some()) {
            self.doubt("aliasing metadata on a call of a body")?;
        }
        let (number, loans, allocas) = (self.calls + 1, self.memory.loans.len(), self.allocas.len());
        self.calls = number;
        // A target's loads are held only against its header, and against what it says of unknown callees.
        let is_unknown = call.is_unknown();
        let forgives_reads = self.role == Role::Target && call.site.is_some() && !is_unknown;
        let checks_noalias =
            self.role != Role::Target || is_unknown || matches!(call.callee, Callee::Intrinsic(_));
        for ((value, shape), promises) in call.args.iter_mut().zip(&contract.params) {
            if let Some(size) = promises.byval {
                let copy = self.alloca(size, promises.align.max(8), false)?;
                self.copy(copy, value[0], size, false, None)?;
                value[0] = copy;
            }
            for (lane, &(_, scalar)) in value.iter_mut().zip(&shape.lanes) {
                if promises.restricts_value() {
                    *lane = self.keep(*lane, scalar, promises, "the argument")?;
                }
                if scalar.is_pointer() {
                    let lent = self.pass_pointer(*lane, promises, contract.memory.is_some(), number)?;
                    if lent.provenance != lane.provenance {
                        self.memory.loans[lent.provenance.index()].never_read &= !forgives_reads;
                        if promises.noalias && checks_noalias || promises.is_newly_apart {
                            self.guard(lent.provenance);
                        }
                    }
                    *lane = lent;
                }
            }
        }
        if !is_unknown {
            self.begin_initialising(call)?;
        }
        let is_tail =
            call.site.is_some_and(|site| matches!(site.call.tail, Some(TailKind::Tail | TailKind::MustTail)));
        let hidden = self.frames.last().filter(|_| is_tail).map_or(0..0, |frame| frame.allocas..allocas);
        self.hide(hidden.clone(), true);
        let entered = Entered {
            loans: loans..self.memory.loans.len(),
            allocas,
            restrictions: self.restrictions.len(),
            promised: self.promised,
            hidden,
        };
        self.restrictions.extend(contract.memory.map(|(effects, span)| Restriction {
            effects: with_reads(effects, |_| forgives_reads),
            call: number,
            span,
        }));
        self.promised = Promised {
            will_return: contract.willreturn.or(self.promised.will_return),
            must_progress: contract.mustprogress.or(self.promised.must_progress),
            no_free: contract.nofree.map(|span| (number, span)).or(self.promised.no_free),
            no_sync: contract.nosync.or(self.promised.no_sync),
            tail_call: if is_tail { number } else { 0 },
        };
        Ok(entered)
    }

    fn hide(&mut self, allocas: Range<usize>, is_hidden: bool) {
        for &root in self.allocas.get(allocas).unwrap_or_default() {
            self.memory.object_mut(root).is_hidden = is_hidden;
        }
    }

    /// The pointer as the callee gets it.
    fn pass_pointer(
        &mut self,
        pointer: Lane,
        promises: &Promises,
        is_restricted: bool,
        call: u64,
    ) -> Flow<Lane> {
        let Some(root) = self.root_of(pointer)? else { return Ok(pointer) };
        if promises.writable && self.memory.object(root).is_constant {
            return self.undefined_for(root, "a `writable` argument points to a constant");
        }
        if !is_restricted && !promises.restricts_access() {
            return Ok(pointer);
        }
        Ok(Lane { provenance: self.memory.lend(pointer.provenance, call, promises)?, ..pointer })
    }

    /// Starts to hold the accesses through a `noalias` argument against all others.
    fn guard(&mut self, loan: Provenance) {
        let history = self.memory.object_mut(self.memory.root(loan)).history.get_or_insert_default();
        history.guards.push(Guard { loan, accesses: Default::default() });
    }

    #[inline(never)]
    fn leave(&mut self, call: &Invocation<'_, 'm>, entered: Entered, result: Flow<Value>) -> Flow<Value> {
        let contract = call.contract;
        let mut result = match (result, contract.noreturn, contract.nounwind) {
            (Ok(_), Some(span), _) => return broken("a `noreturn` function returns", span),
            (Err(stop), _, Some(span)) if matches!(*stop, Stop::Unwound) => {
                return broken("an exception leaves a `nounwind` function", span);
            }
            (Err(stop), ..) if !matches!(*stop, Stop::Unwound) => return Err(stop),
            (result, ..) => result,
        };
        self.promised = entered.promised;
        self.restrictions.truncate(entered.restrictions);
        self.hide(entered.hidden, false);
        for index in entered.loans.clone() {
            let loan = &mut self.memory.loans[index];
            loan.is_active = false;
            let root = loan.object;
            if let Some(history) = &mut self.memory.object_mut(root).history {
                history.guards.retain(|guard| guard.loan.index() != index);
            }
        }
        let is_body = matches!(call.callee, Callee::Body(..));
        for ((value, _), promises) in call.args.iter().zip(&contract.params) {
            let is_dead = if result.is_ok() { promises.dead_on_return } else { promises.dead_on_unwind };
            if is_dead && let Some(root) = self.root_of(value[0])? {
                self.memory.object_mut(root).is_blurred = true;
            }
            if promises.returned
                && let Ok(result) = &result
            {
                let [given, result] =
                    [value, result].map(|it| it.first().filter(|lane| it.len() == 1 && lane.is_defined()));
                match given.zip(result) {
                    Some((given, result)) if given.bits == result.bits => {}
                    Some(_) => self.breach("the result is not the `returned` argument", promises.span)?,
                    None => self.doubt("a result that may not be the `returned` argument")?,
                }
            }
        }
        self.release_allocas(entered.allocas);
        if let Ok(value) = &mut result {
            // No pointer that is based on these loans is left.
            if matches!(call.callee, Callee::Intrinsic(_)) && !call.result.scalar().is_pointer() {
                self.memory.loans.truncate(entered.loans.start);
            }
            if is_body
                && contract.result.noalias
                && value.iter().any(|lane| {
                    !matches!(self.memory.root(lane.provenance).table(), None | Some(Table::Local))
                })
            {
                self.doubt("a `noalias` result that is no fresh object")?;
            }
            for (lane, &(_, scalar)) in
                value.iter_mut().zip(&call.result.lanes).filter(|_| contract.result.restricts_value())
            {
                *lane = self.keep(*lane, scalar, &contract.result, "the result")?;
            }
        }
        result
    }

    fn run_body(
        &mut self,
        module: &'m Module,
        function: &'m Function,
        call: &Invocation<'_, 'm>,
    ) -> Flow<Value> {
        let (code, base, private) =
            (self.program.code(module, function)?, self.registers.len(), self.memory.private.len());
        self.push_frame(module, function, call, code.slots)?;
        let result = self.execute(Context { code: &code, base });
        if result.as_ref().err().is_none_or(|stop| matches!(**stop, Stop::Unwound)) {
            let frame = self.frames.pop().expect("the frame was pushed");
            self.release_allocas(frame.allocas);
            self.memory.drop_private(private);
            self.registers.truncate(base);
        }
        result
    }

    #[inline(never)]
    fn push_frame(
        &mut self,
        module: &'m Module,
        function: &'m Function,
        call: &Invocation<'_, 'm>,
        slots: usize,
    ) -> Flow<()> {
        if self.frames.len() >= self.limits.depth || self.registers.len() + slots > 1 << 24 {
            return stop(Stop::Limit(Limit::Depth));
        }
        if call.site.is_some()
            && self.role != Role::Program
            && (module.global(function.id).is_interposable()
                || is_library(&function.name) && !module.global(function.id).linkage.is_local())
        {
            self.doubt("a call of a body that the linker or the C library may replace")?;
        }
        if let Some(span) = function.attributes.span_of(Keyword::NoRecurse)
            && self.frames.iter().any(|frame| std::ptr::eq(frame.function, function))
        {
            self.doubt("recursion under norecurse")?;
            return broken("a `norecurse` function is entered again", span);
        }
        self.spend(slots as u64 / 16)?;
        let (base, named) = (self.registers.len(), function.params.len());
        self.registers.extend(call.args[..named].iter().flat_map(|arg| &arg.0));
        self.registers.resize(base + slots, Lane::ZERO);
        let (entered_at, number, allocas) = (self.run.at, self.calls, self.allocas.len());
        let variadic = if function.ty.variadic { self.spill_variadic(call, named)? } else { None };
        self.frames.push(Frame {
            function,
            entered_at,
            call: number,
            allocas,
            scopes: SmallVec::new(),
            repeats_scope: false,
            variadic,
        });
        Ok(())
    }

    /// The lane as its promises leave it: poison if it breaks one of those that make poison.
    pub(super) fn keep(
        &mut self,
        mut lane: Lane,
        scalar: Scalar,
        promises: &Promises,
        what: &str,
    ) -> Flow<Lane> {
        if promises.may_poison() && !lane.is_poison() {
            let all = mask(scalar.width());
            let is_inside = |&(start, end): &(u128, u128)| {
                lane.bits.wrapping_sub(start) & all < end.wrapping_sub(start) & all
            };
            let object = if scalar.is_pointer() { self.root_of(lane)? } else { None }
                .map(|root| self.memory.object(root));
            let is_by_chance = object.is_some_and(|it| {
                it.has_chosen_address && (promises.align > it.align || !it.holds(lane.bits as u64, 0))
            });
            let is_broken = promises.nonnull && lane.bits == 0
                || !lane.bits.is_multiple_of(promises.align.max(1).into())
                || promises.ranges.iter().any(|ranges| !ranges.iter().any(is_inside))
                || matches!(scalar, Scalar::Float(kind) if promises.nofpclass.intersects(float::class(kind, lane.bits)));
            // The target may be given any address, so this one will do.
            let is_by_chance = is_by_chance
                && !(self.role == Role::Target && object.is_some_and(|it| matches!(it.kind, Kind::Heap(_))));
            if !lane.is_defined() || is_by_chance {
                lane = lane.doubtful();
            } else if is_broken {
                if self.role == Role::Source {
                    self.doubt("a broken promise about a value, which up to LLVM 15 may be UB")?;
                }
                lane = Lane::poison(promises.span.start);
            }
        }
        let size =
            promises.dereferenceable.max(if lane.bits == 0 { 0 } else { promises.dereferenceable_or_null });
        if (promises.noundef || size > 0 || promises.dereferenceable_or_null > 0)
            && lane.state > State::Chosen
        {
            self.require(lane, what).map_err(|stop| blame(stop, promises))?;
        }
        if size > 0 {
            let place = self.locate(lane, size).map_err(|stop| blame(stop, promises))?;
            if self.memory.object(place.root).is_dormant {
                self.doubt("a dereferenceable pointer to an object outside its lifetime")?;
            }
        }
        Ok(lane)
    }
}

/// Adds the promise to the history of UB.
fn blame(mut stop: Box<Stop>, promises: &Promises) -> Box<Stop> {
    if let Stop::Undefined(undefined) = &mut *stop {
        undefined.history.push(Remark { span: promises.span, text: "the promise is made here" });
    }
    stop
}
