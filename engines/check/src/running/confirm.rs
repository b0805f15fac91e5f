//! Replays a solver's counterexample, where the arguments are all that it needs.

use refines_interpret::{Choice, Limits, Oracle, Place, Program, Scalar, Stop, run_pair};
use refines_ir::Op;
use refines_relation::Definition;

use crate::counterexample::{Counterexample, Mismatch, Undef};

/// The lanes of each argument.
struct Arguments(Vec<Vec<Choice>>);

impl Oracle for Arguments {
    fn choose(&self, place: Place, _: Scalar) -> Choice {
        let Place::Argument { position, lane } = place else { return Choice::Bits(0) };
        self.0[position].get(lane).copied().unwrap_or(Choice::Bits(0))
    }

    fn keeps_initializers(&self) -> bool {
        true
    }

    fn callees_write(&self) -> bool {
        false
    }
}

/// Whether the interpreter is sure that, on these inputs, the source has UB or the target refines it.
pub(crate) fn contradicts(counterexample: &Counterexample<'_>) -> bool {
    let sides = [counterexample.source.definition, counterexample.target.definition];
    let is_covered = match counterexample.violation.kind {
        Mismatch::Result(_) => true,
        Mismatch::Undefined => counterexample.undefined.as_ref().is_some_and(|it| it.step.is_some()),
        _ => false,
    };
    let Some(arguments) =
        arguments(counterexample).filter(|_| is_covered && sides.into_iter().all(only_computes))
    else {
        return false;
    };
    let source = Program::new(sides[0].module, counterexample.vscale.unwrap_or(1));
    let target = source.beside(sides[1].module);
    let limits = Limits { steps: 100_000, depth: 1, memory: 0 };
    let runs =
        run_pair([(&source, sides[0].function), (&target, sides[1].function)], &arguments, limits, None);
    // An argument that breaks its `range` is drawn again, and is then not the solver's.
    let is_as_given = runs.environment.draws.iter().all(|draw| {
        draw.lane.is_poison() || arguments.choose(draw.place, draw.scalar) == Choice::Bits(draw.lane.bits)
    });
    // The solver may have placed a global elsewhere.
    let names_no_global = source.symbols().iter().all(|(_, name, _)| name.starts_with("llvm."));
    is_as_given
        && names_no_global
        && match (&runs.source.stop, runs.target.as_ref().map(|run| &run.stop)) {
            (Stop::Undefined(_), _) => true,
            (Stop::Returned(ours), Some(Stop::Returned(theirs))) => {
                ours.iter().zip(theirs).all(|(a, b)| a.is_poison() || a.is_defined() && a == b)
            }
            _ => false,
        }
}

fn arguments(counterexample: &Counterexample<'_>) -> Option<Arguments> {
    let lane = |lane: &crate::counterexample::Scalar| match lane.undef {
        _ if lane.is_poison => Some(Choice::Poison),
        Undef::No => lane.bits.to_u128().map(Choice::Bits),
        Undef::Partly | Undef::Wholly => None,
    };
    counterexample
        .arguments
        .iter()
        .map(|lanes| lanes.iter().map(lane).collect())
        .collect::<Option<_>>()
        .map(Arguments)
}

/// Whether a function has no pointers, and calls only intrinsics.
fn only_computes(side: Definition<'_>) -> bool {
    let Some(body) = &side.function.body else { return false };
    let is_number = |ty: &refines_ir::Type| ty.scalar().is_int() || ty.scalar().is_float();
    side.function.ty.params.iter().all(is_number)
        && body.instructions().all(|instruction| match &instruction.op {
            Op::Call(call) => {
                let callee = call.direct_callee().and_then(|id| side.module.global(id).as_function());
                callee.is_some_and(|it| it.is_intrinsic() && it.ty.params.iter().all(is_number))
                    && call.attributes.is_empty()
            }
            op => {
                op.operands().into_iter().all(|it| !body.type_of(it).scalar().is_pointer())
                    && !matches!(op, Op::Alloca { .. })
            }
        })
}
