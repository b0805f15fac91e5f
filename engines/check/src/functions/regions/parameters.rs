//! Sees from the uses of a parameter that the target keeps what it promises of it: `captures`, `readonly` and the like.
//!
//! A promise that no run breaks changes nothing, so the source's may take its place. That leaves equal headers after
//! most inference of attributes, however many loops the function has.

use refines_ir::{
    Attribute, AttributeKind, CaptureComponents, Captures, CastOp, ConstantKind, Function, Instruction,
    IntPredicate, Keyword, ModRef, Op, Operand, Parameter, TypeAttribute, ValueId,
};
use refines_relation::Definition;
use refines_semantics::model::access_through;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, locals_of};

/// All that a function may do with the pointers that are based on a parameter.
struct Uses {
    access: ModRef,
    captures: Captures,
}

/// The target with the source's promises for each parameter whose own it plainly keeps. Nothing if none differ.
pub(super) fn without_kept_promises(source: &Function, target: Definition<'_>) -> Option<Function> {
    let code =
        changed(source, target.function).next().map(|_| Code::new(target.module, target.function.clone()))?;
    let mut users: FxHashMap<ValueId, Vec<&Instruction>> = FxHashMap::default();
    for instruction in code.body().instructions() {
        locals_of(instruction).for_each(|it| users.entry(it).or_default().push(instruction));
    }
    let mut function = target.function.clone();
    for (position, (old, new)) in changed(source, target.function) {
        let Uses { access, captures } = Uses::of(&code, &users, code.body().argument(position))?;
        let is_within = |it: Captures| it.other.contains(captures.other) && it.ret.contains(captures.ret);
        (access_through(&new.attributes).contains(access) && new.attributes.captures().is_none_or(is_within))
            .then_some(())?;
        let kept = new.attributes.iter().filter(|it| !is_promise(&it.kind));
        let given = old.attributes.iter().filter(|it| is_promise(&it.kind));
        // The source's spans are in another text.
        let given = given.map(|it| Attribute { span: new.span, ..it.clone() });
        function.params[position].attributes = kept.cloned().chain(given).collect();
    }
    Some(function)
}

fn changed<'f>(
    source: &'f Function,
    target: &'f Function,
) -> impl Iterator<Item = (usize, (&'f Parameter, &'f Parameter))> {
    let promises = |it: &Parameter| (access_through(&it.attributes), it.attributes.captures());
    let parameters = source.params.iter().zip(&target.params).enumerate();
    parameters.filter(move |(_, (old, new))| new.ty.is_pointer() && promises(old) != promises(new))
}

fn is_promise(kind: &AttributeKind) -> bool {
    use Keyword::{ReadNone, ReadOnly, WriteOnly};
    matches!(kind, AttributeKind::Captures(_) | AttributeKind::Keyword(ReadNone | ReadOnly | WriteOnly))
}

impl Uses {
    /// Nothing if a copy of the pointer may turn up where its uses cannot be followed.
    fn of(
        code: &Code<'_>,
        users: &FxHashMap<ValueId, Vec<&Instruction>>,
        parameter: ValueId,
    ) -> Option<Self> {
        let none = CaptureComponents::NONE;
        let mut uses = Self { access: ModRef::NONE, captures: Captures { other: none, ret: none } };
        let (mut waiting, mut seen) = (vec![parameter], FxHashSet::from_iter([parameter]));
        while let Some(pointer) = waiting.pop() {
            for &user in users.get(&pointer).into_iter().flatten() {
                match user.op {
                    Op::GetElementPtr { .. }
                    | Op::Phi { .. }
                    | Op::Select { .. }
                    | Op::Cast { op: CastOp::BitCast, .. }
                        if user.ty.is_pointer() =>
                    {
                        waiting.extend(user.result.filter(|&it| seen.insert(it)));
                    }
                    _ => uses.add(code, user, pointer, pointer == parameter)?,
                }
            }
        }
        Some(uses)
    }

    fn capture(&mut self, components: CaptureComponents) {
        self.captures.other = self.captures.other | components;
    }

    fn add(
        &mut self,
        code: &Code<'_>,
        user: &Instruction,
        pointer: ValueId,
        is_parameter: bool,
    ) -> Option<()> {
        let is_it = |it: &Operand| it.as_local() == Some(pointer);
        let is_null = |it: &Operand| it.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Null);
        match &user.op {
            Op::Load { access, .. } if !access.volatile => self.access = self.access | ModRef::READ,
            Op::Store { value, access, .. } if !access.volatile && !is_it(value) => {
                self.access = self.access | ModRef::WRITE
            }
            // With an offset, a test for null may tell the whole address.
            Op::ICmp { predicate: IntPredicate::Eq | IntPredicate::Ne, lhs, rhs }
                if is_parameter && (is_null(lhs) || is_null(rhs)) =>
            {
                self.capture(CaptureComponents::ADDRESS_IS_NULL);
            }
            Op::ICmp { .. } => self.capture(CaptureComponents::ADDRESS),
            Op::Ret { .. } => self.captures.ret = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE,
            op => {
                let (call, site, effects) = (op.as_call()?, code.site(user)?, code.effects(user)?);
                let is_plain = call.bundles.is_empty() && !is_it(&call.callee);
                (is_plain && (site.intrinsic().is_none() || code.is_transfer(user))).then_some(())?;
                for position in (0..call.args.len()).filter(|&it| is_it(&call.args[it].value)) {
                    let usage = effects.uses.get(position)?;
                    let is_handed_on = site.argument_kinds(position).any(|it| {
                        matches!(it, AttributeKind::Keyword(Keyword::Returned))
                            || matches!(it, AttributeKind::Typed(kind, _) if *kind != TypeAttribute::StructRet)
                    });
                    (!is_handed_on && !usage.captures.intersects(CaptureComponents::PROVENANCE))
                        .then_some(())?;
                    self.access = self.access | if usage.frees { ModRef::READ_WRITE } else { usage.access };
                    let is_exact = usage.captures.is_empty() || is_parameter;
                    self.capture(if is_exact { usage.captures } else { CaptureComponents::ADDRESS });
                }
            }
        }
        Some(())
    }
}
