//! Guesses what callers and callees may assume of each other, from the attributes that the target adds.

use refines_ir::{
    Attribute, AttributeKind, Attributes, Captures, Constant, ConstantKind, Draft, Function, GlobalId,
    IntRange, Keyword, Module, Op, Operand, Parameter, Span, TailKind, ValueId,
};
use rustc_hash::FxHashMap;

use super::build::{only, union};
use super::program::{Globals, Programs, callee_of, sorted};
use super::promises::{added, adds_progress, is_safety_promise, is_value_fact, lists, lists_mut};
use super::signatures::{constant_argument, constant_fields, constant_result, is_argument_used};

/// What is assumed of functions. None of it is proved here.
pub(super) struct Contracts {
    /// The two modules, with the headers that callers see. Their bodies are not to be run.
    pub source: Module,
    pub target: Module,
    /// The source, with only the preconditions added.
    pub guarded: Module,
    /// The functions whose headers in `source` hold only if their partners refine them, and what is assumed in words.
    pub assumed: FxHashMap<GlobalId, String>,
    /// The functions whose parameters have attributes in `guarded` that their callers must be shown to keep, and
    /// those in words.
    pub with_preconditions: FxHashMap<GlobalId, String>,
    /// The functions whose headers in `target` lack what only their own proofs have to answer for.
    pub relaxed: Globals,
    /// By the names of the `assumed`, the fields of the result that their partners make constant.
    fields: FxHashMap<String, Vec<(u32, Constant)>>,
    /// For some of the `assumed`, the one address that their partners return, as the source writes it.
    addresses: FxHashMap<GlobalId, Constant>,
}

impl Contracts {
    pub fn guess(programs: &Programs, changed: &Globals, recursive: &Globals) -> Self {
        let mut contracts = Self {
            source: Module::clone(&programs.source.module),
            target: Module::clone(&programs.target.module),
            guarded: Module::clone(&programs.source.module),
            assumed: FxHashMap::default(),
            with_preconditions: FxHashMap::default(),
            relaxed: Globals::default(),
            fields: FxHashMap::default(),
            addresses: FxHashMap::default(),
        };
        // No attribute can say that a function returns one address, so a pass may leave it as it was.
        let callees = sorted(changed.iter().flat_map(|&id| programs.source.references(id)).copied());
        let returns_address = |&id: &GlobalId| {
            let after = programs.pair(id).map(|it| it.1).filter(|it| it.ty.result.is_pointer());
            after.is_some_and(|it| constant_address(programs, it).is_some())
        };
        let subjects = sorted(changed.iter().copied().chain(callees.into_iter().filter(returns_address)));
        for (before, after) in subjects.into_iter().filter_map(|id| programs.pair(id)) {
            // The linker may take a copy that keeps fewer promises.
            let is_exact = programs.source.global(before.id).has_exact_definition()
                && programs.target.global(after.id).has_exact_definition();
            if before.ty == after.ty && is_exact {
                contracts.add(programs, before, after, recursive.contains(&before.id));
            }
        }
        contracts
    }

    fn add(&mut self, programs: &Programs, before: &Function, after: &Function, is_recursive: bool) {
        let (id, span) = (before.id, before.header_span);
        let mut gains: Vec<Attributes> =
            lists(before).zip(lists(after)).map(|(old, new)| added(old, new)).collect();
        if programs.source.referrers(id).is_empty() {
            return;
        }
        if let Some(range) =
            constant_result(&programs.target, after.id, false).and_then(|it| only_value(&it, span))
        {
            gains[1] = union(&gains[1], &range);
            let seen = self.target.global_mut(after.id).as_function_mut().expect("it is a function");
            seen.return_attributes = union(&seen.return_attributes, &range);
        }
        let mut preconditions = vec![Attributes::default(); gains.len()];
        for position in (0..before.params.len()).filter(|_| programs.is_closed(id)) {
            let is_new = constant_argument(&programs.source, id, position, true).is_none();
            let constant = constant_argument(&programs.target, after.id, position, false).filter(|_| is_new);
            let range = constant.and_then(|it| only_value(&it, span)).unwrap_or_default();
            preconditions[position + 2] = union(&only(&gains[position + 2], is_value_fact), &range);
        }
        let is_guarded = preconditions.iter().any(|it| !it.is_empty());
        let (fields, address) = (constant_fields(after), constant_address(programs, after));
        let has_constants = !fields.is_empty() || address.is_some();
        if !is_guarded && gains.iter().all(Attributes::is_empty) && !has_constants {
            return;
        }
        let mut seen = before.clone();
        if is_guarded {
            strengthen(&mut seen, &preconditions);
            self.guarded.replace_function(seen.clone());
            if preconditions[2..].iter().zip(&before.params).any(|(list, it)| !are_implied(before, it, list))
            {
                self.with_preconditions.insert(id, in_words(before, &preconditions));
            }
            // Callers gain nothing from what only makes poison of their arguments, so their proofs need not rest on it.
            let makes_poison = |list: &Attributes| list.kinds().all(is_poison_fact);
            if gains[..2].iter().all(Attributes::is_empty)
                && gains[2..].iter().all(makes_poison)
                && !has_constants
            {
                let theirs = self.target.global_mut(after.id).as_function_mut().expect("it is a function");
                for (new, old) in theirs.params.iter_mut().zip(&before.params) {
                    let kept = only(&new.attributes, |kind| !is_poison_fact(kind));
                    let facts = old.attributes.kinds().filter(|it| is_poison_fact(it));
                    let facts = facts.map(|kind| Attribute { kind: kind.clone(), span: new.span }).collect();
                    new.attributes = union(&kept, &facts);
                }
                self.relaxed.insert(id);
                return;
            }
        }
        if is_recursive {
            // Only what shows in a call that has ended, or after finitely many steps, can be assumed of a
            // recursive call. That it ends cannot, nor that its arguments are fit.
            for (place, list) in gains.iter_mut().enumerate() {
                *list = only(list, |kind| is_safety_promise(kind) || place == 1 && is_value_fact(kind));
            }
            if adds_progress(before, after) {
                gains.clear();
            } else {
                // With an assumed `memory`, `mustprogress` would say that the call returns.
                drop_mustprogress(&mut seen.attributes);
                let theirs = self.target.global_mut(after.id).as_function_mut().expect("it is a function");
                drop_implied_progress(before, theirs);
                drop_mustprogress(&mut theirs.attributes);
            }
        }
        strengthen(&mut seen, &gains);
        self.source.replace_function(seen);
        let lists = [gains, preconditions].concat();
        let words = match lists.iter().all(Attributes::is_empty) && has_constants {
            true if address.is_some() => format!("@{} returns a constant address", before.name),
            true => format!("@{} returns a constant field", before.name),
            false => in_words(before, &lists),
        };
        self.assumed.insert(id, words);
        self.fields.insert(before.name.clone(), fields);
        self.addresses.extend(address.map(|it| (id, it)));
    }

    /// The global whose address a function is assumed to return.
    pub fn returned_global(&self, function: GlobalId) -> Option<GlobalId> {
        self.addresses.get(&function)?.as_global()
    }

    /// Uses each such address in the place of the result of a call in the source.
    pub fn use_known_addresses(&self, draft: &mut Draft) {
        let known = draft.body.instructions().filter_map(|it| {
            let call = it.op.as_call().filter(|call| call.tail != Some(TailKind::MustTail))?;
            let callee = call.direct_callee()?;
            let address = self.addresses.get(&callee)?;
            let fits = self.source.global(callee).as_function()?.ty == call.ty;
            fits.then_some((it.result?, Operand::Constant(address.clone())))
        });
        for (value, constant) in Vec::from_iter(known) {
            draft.replace_uses(value, &constant);
        }
    }

    /// Uses the constant in the place of each such field that one side takes from the result of a call.
    pub fn use_known_fields(&self, module: &Module, draft: &mut Draft) {
        let results = draft.body.instructions().filter_map(|it| {
            let call = it.op.as_call()?;
            let callee = callee_of(module, call).filter(|callee| callee.ty == call.ty)?;
            Some((it.result?, self.fields.get(&callee.name)?))
        });
        let results: FxHashMap<ValueId, _> = results.collect();
        let known = draft.body.instructions().filter_map(|it| {
            let Op::ExtractValue { aggregate, indices } = &it.op else { return None };
            let (_, constant) =
                results.get(&aggregate.as_local()?)?.iter().find(|it| [it.0] == indices[..])?;
            Some((it.result?, Operand::Constant(constant.clone())))
        });
        for (value, constant) in Vec::from_iter(known) {
            draft.replace_uses(value, &constant);
        }
    }
}

/// The address of the source's global whose partner a target function always returns.
fn constant_address(programs: &Programs, function: &Function) -> Option<Constant> {
    let result = constant_result(&programs.target, function.id, false)?;
    programs.translate(result.as_global().map(|_| &result)?)
}

fn in_words(function: &Function, lists: &[Attributes]) -> String {
    let mut names: Vec<&str> = lists.iter().flat_map(Attributes::kinds).map(AttributeKind::name).collect();
    names.sort_unstable();
    names.dedup();
    format!("@{} and its callers keep {}", function.name, names.join(", "))
}

/// Whether a value that breaks it becomes poison, and nothing worse.
fn is_poison_fact(kind: &AttributeKind) -> bool {
    use AttributeKind::{Align, NoFpClass, Range};
    matches!(kind, Range(_) | Align(_) | NoFpClass(_) | AttributeKind::Keyword(Keyword::NonNull))
}

/// Whether some facts say no more of a parameter than its own attributes do.
fn are_implied(function: &Function, parameter: &Parameter, facts: &Attributes) -> bool {
    facts.kinds().all(|kind| {
        *kind == AttributeKind::Keyword(Keyword::NonNull)
            && parameter.ty.address_space() == Some(0)
            && parameter.attributes.dereferenceable().is_some_and(|it| it > 0)
            && !function.attributes.has(Keyword::NullPointerIsValid)
    })
}

pub(super) fn drop_mustprogress(attributes: &mut Attributes) {
    *attributes = only(attributes, |kind| *kind != AttributeKind::Keyword(Keyword::MustProgress));
}

/// Takes from a recursive target function the `willreturn` and `mustprogress` that follow from the rest.
pub(super) fn drop_implied_progress(before: &Function, after: &mut Function) {
    let is_implied = |kind: &AttributeKind| matches!(kind, AttributeKind::Keyword(keyword @ (Keyword::WillReturn | Keyword::MustProgress)) if !before.attributes.has(*keyword));
    if !adds_progress(before, after) {
        after.attributes = only(&after.attributes, |kind| !is_implied(kind));
    }
}

/// Uses the one value that a parameter's `range` holds in its place, where the target has no use for the parameter.
pub(super) fn use_known_arguments(source: &mut Draft, target: &Function) {
    for position in (0..source.arguments.len()).filter(|&it| !is_argument_used(target, it)) {
        let parameter = &source.header.params[position];
        let known = parameter.attributes.kinds().find_map(|kind| {
            let AttributeKind::Range(range) = kind else { return None };
            let value = Constant::new(parameter.ty.clone(), ConstantKind::Int(range.start.clone()));
            (only_value(&value, parameter.span)?.range() == Some(range)).then_some(value)
        });
        if let Some(value) = known {
            source.replace_uses(source.arguments[position], &Operand::Constant(value));
        }
    }
}

/// The `range` that holds only an integer constant.
fn only_value(constant: &Constant, span: Span) -> Option<Attributes> {
    let (bits, start) = (constant.ty().int_width()?, constant.as_int()?.clone());
    let mut end = &start + 1u8;
    end.set_bit(bits.into(), false);
    Some(Attributes::default().with(AttributeKind::Range(IntRange { bits, start, end }), span))
}

/// Adds one list to each of a header's.
fn strengthen(function: &mut Function, gains: &[Attributes]) {
    // The spans of the gains are in the other module's text.
    let span = function.header_span;
    for (list, gain) in lists_mut(function).zip(gains) {
        let met = |kind: &AttributeKind| match (kind, list.memory(), list.captures()) {
            (AttributeKind::Memory(new), Some(old), _) => AttributeKind::Memory(new.intersect(old)),
            (AttributeKind::Captures(new), _, Some(old)) => {
                AttributeKind::Captures(Captures { other: new.other & old.other, ret: new.ret & old.ret })
            }
            _ => kind.clone(),
        };
        let gain: Attributes = gain.kinds().map(|kind| Attribute { kind: met(kind), span }).collect();
        let is_replaced = |kind: &AttributeKind| {
            matches!(
                kind,
                AttributeKind::Memory(_) | AttributeKind::Captures(_) | AttributeKind::Initializes(_)
            ) && gain.kinds().any(|it| it.name() == kind.name())
        };
        *list = union(&gain, &only(list, |kind| !is_replaced(kind)));
    }
}
