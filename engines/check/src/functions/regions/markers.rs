//! What a region does that matters only to the rest of its function.
//!
//! Such an instruction becomes, or comes after, a *marker*: a call of an unknown function, with a number that says
//! what it marks. The target must then have the marker where the source does.

use refines_ir::{
    Argument, AttributeKind, Attributes, BinaryOp, BlockId, Call, CallingConvention, CastOp, Constant,
    ConstantKind, Draft, Flags, FunctionType, Instruction, IntPredicate, Keyword, Location, MemoryEffects,
    ModRef, NodeId, Op, Operand, Parameter, TailKind, Type,
};
use rustc_hash::FxHashMap;

use super::code::{Code, Kind};
use super::outline::Memory;
use super::partition::Partition;
use super::restrictions;

const SCOPE_KINDS: [&str; 2] = ["alias.scope", "noalias"];

/// What a marker stands for. Lists of scopes go by the source's nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Subject {
    /// The start or end of a lifetime. To the region, an `alloca` is its caller's.
    Lifetime {
        starts: bool,
    },
    /// The declaration of scopes, which later regions may use.
    Declaration(Option<NodeId>),
    /// An access or a call with scopes, which other regions may contradict.
    Scoped {
        lists: [Option<Option<NodeId>>; 2],
        what: String,
    },
    /// A call that promises to leave the caller's stack alone.
    Tail(String),
    /// A look at addresses. Knowing two to be equal, the target might use one pointer for the other, and so break a
    /// promise about an argument.
    Comparison(IntPredicate, Flags),
    Address(CastOp),
}

/// The markers of one region.
pub(super) struct Markers {
    /// The source's list of scopes for each of the target's that has an equal.
    lists: FxHashMap<NodeId, NodeId>,
    has_stack: bool,
    hides_addresses: bool,
    numbers: std::cell::RefCell<FxHashMap<Subject, usize>>,
}

/// What to put in the place of one instruction.
pub(super) struct StandIn {
    /// Each with its number.
    subjects: Vec<(Subject, usize)>,
    /// Whether it calls anything but an intrinsic.
    is_call: bool,
}

impl Markers {
    pub fn new(partition: &mut Partition<'_>, root: BlockId, memory: Memory) -> Self {
        let codes = partition.codes;
        let [ours, theirs] = [0, 1].map(|side| {
            let blocks = partition.blocks(side, root).iter();
            Vec::from_iter(
                blocks.flat_map(|&it| codes[side].instructions(it, Kind::Pinned)).flat_map(lists_of),
            )
        });
        let mut equal =
            |theirs: NodeId| Some((theirs, *ours.iter().find(|&&it| partition.alike.nodes(it, theirs))?));
        let lists = theirs.into_iter().filter_map(&mut equal).collect();
        // Only accesses can show that two pointers with one address have one object.
        let hides_addresses = memory == Memory::Encoded && restrictions::has_any(&codes[1]);
        Self { lists, has_stack: partition.has_stack, hides_addresses, numbers: Default::default() }
    }

    /// The region's last parameter, which every marker calls.
    pub fn parameter(code: &Code<'_>) -> Parameter {
        let span = code.function.header_span;
        Parameter {
            ty: Type::pointer(code.module.layout().program_address_space()),
            attributes: keywords(&[Keyword::NoUndef, Keyword::NonNull]),
            span,
        }
    }

    /// To be asked before the instruction's operands are changed.
    pub fn stand_in(&self, side: usize, code: &Code<'_>, instruction: &Instruction) -> StandIn {
        let list = |node: NodeId| if side == 0 { Some(node) } else { self.lists.get(&node).copied() };
        let call = instruction.op.as_call();
        let what = || match &instruction.op {
            Op::Load { .. } => format!("load {}", instruction.ty),
            Op::Store { value, .. } => format!("store {}", code.body().type_of(value)),
            op => format!(
                "{} {:?}",
                op.name(),
                call.and_then(Call::direct_callee).map(|it| &code.module.global(it).name)
            ),
        };
        let is_null = |it: &Operand| it.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Null);
        let lists = SCOPE_KINDS.map(|kind| instruction.attachment(kind).map(|it| list(it.node)));
        let mut subjects = Vec::new();
        match (&instruction.op, code.lifetime_marker(instruction)) {
            (_, Some((_, starts))) => subjects.push(Subject::Lifetime { starts }),
            _ if code.module.intrinsic_of(instruction) == Some("experimental.noalias.scope.decl") => {
                subjects.push(Subject::Declaration(lists_of(instruction).next().and_then(list)));
            }
            (Op::ICmp { predicate, lhs, rhs }, _) => {
                let compares_pointers =
                    code.body().type_of(lhs).scalar().is_pointer() && !is_null(lhs) && !is_null(rhs);
                let subject = Subject::Comparison(as_less(*predicate).0, instruction.flags);
                subjects.extend((compares_pointers && self.hides_addresses).then_some(subject));
            }
            (&Op::Cast { op: op @ (CastOp::PtrToInt | CastOp::PtrToAddr), .. }, _) => {
                subjects.extend(
                    (self.hides_addresses || op == CastOp::PtrToAddr).then_some(Subject::Address(op)),
                );
            }
            _ => {
                subjects.extend((lists != [None, None]).then(|| Subject::Scoped { lists, what: what() }));
                let is_tail = self.has_stack
                    && !code.is_arithmetic(instruction)
                    && call.is_some_and(|it| it.tail == Some(TailKind::Tail));
                subjects.extend(is_tail.then(|| Subject::Tail(what())));
            }
        }
        let mut numbers = self.numbers.borrow_mut();
        let number = |subject: Subject| {
            let next = numbers.len();
            (subject.clone(), *numbers.entry(subject).or_insert(next))
        };
        let is_call = call.is_some() && code.module.intrinsic_of(instruction).is_none();
        StandIn { subjects: subjects.into_iter().map(number).collect(), is_call }
    }
}

impl StandIn {
    /// The instructions for one whose operands are the draft's.
    pub fn apply(self, draft: &mut Draft, instruction: Instruction) -> Vec<Instruction> {
        let none = MemoryEffects::everywhere(ModRef::NONE);
        let hidden = |access| none.with(Location::Inaccessible, access);
        let (span, mut code) = (instruction.span, Vec::new());
        let operands: Vec<Operand> = match &instruction.op {
            Op::Store { pointer, .. } => vec![pointer.clone()],
            op => {
                let is_named = op.as_call().is_some_and(|it| it.callee.as_local().is_none());
                let all = op.operands().into_iter().skip(usize::from(is_named));
                all.filter(|it| !matches!(it, Operand::Metadata(_))).cloned().collect()
            }
        };
        for (subject, number) in self.subjects {
            let call = |draft: &Draft, operands: &[Operand], result: Type, memory, more: &[Keyword]| {
                let attributes = keywords(more).with(AttributeKind::Memory(memory), span);
                let attributes = attributes.with(AttributeKind::Keyword(Keyword::NoUnwind), span);
                Op::Call(marker(draft, number, operands, result, attributes))
            };
            let function = |draft: &Draft, operands: &[Operand]| {
                let op = call(
                    draft,
                    operands,
                    instruction.ty.clone(),
                    none,
                    &[Keyword::WillReturn, Keyword::Speculatable],
                );
                Instruction { op, flags: Flags::NONE, metadata: Vec::new(), ..instruction.clone() }
            };
            let note =
                |memory, more| Instruction::new(call(draft, &operands, Type::void(), memory, more), span);
            match (subject, &instruction.op) {
                (Subject::Lifetime { .. }, _) => {
                    return vec![note(
                        hidden(ModRef::READ_WRITE).with(Location::Argument, ModRef::READ_WRITE),
                        &[],
                    )];
                }
                (Subject::Declaration(_), _) => code.push(note(
                    hidden(ModRef::READ_WRITE),
                    &[Keyword::WillReturn, Keyword::NoFree, Keyword::NoSync],
                )),
                (Subject::Scoped { .. } | Subject::Tail(_), _) => {
                    // Two calls that write nothing are told apart only by the memory that they find.
                    let seen = if self.is_call {
                        MemoryEffects::everywhere(ModRef::READ)
                    } else {
                        hidden(ModRef::READ)
                    };
                    code.push(note(seen, &[Keyword::WillReturn]))
                }
                (Subject::Comparison(..), &Op::ICmp { predicate, .. }) => {
                    let (_, is_swapped, is_negated) = as_less(predicate);
                    let [a, b] = [0, 1].map(|at| operands[at ^ usize::from(is_swapped)].clone());
                    let mut test = function(draft, &[a, b]);
                    if !is_negated {
                        return vec![test];
                    }
                    let (ty, value) =
                        (&instruction.ty, draft.add_value("0".to_owned(), instruction.ty.clone(), span));
                    let one = Constant::new(Type::int(1), ConstantKind::Int(1u8.into()));
                    let ones = if ty.is_vector() {
                        Constant::new(ty.clone(), ConstantKind::Splat(one))
                    } else {
                        one
                    };
                    let op = Op::Binary {
                        op: BinaryOp::Xor,
                        lhs: Operand::Local(value),
                        rhs: Operand::Constant(ones),
                    };
                    let not = Instruction { op, ..test.clone() };
                    test.result = Some(value);
                    return vec![test, not];
                }
                // The mask hides the address, and leaves it as undef as it is.
                _ => {
                    let [address, mask] =
                        [(); 2].map(|()| draft.add_value("0".to_owned(), instruction.ty.clone(), span));
                    let op = Op::Binary {
                        op: BinaryOp::Xor,
                        lhs: Operand::Local(address),
                        rhs: Operand::Local(mask),
                    };
                    let hidden = Instruction { op, ..function(draft, &operands) };
                    let mask = Instruction { result: Some(mask), ..function(draft, &operands) };
                    return vec![Instruction { result: Some(address), ..instruction }, mask, hidden];
                }
            }
        }
        code.push(instruction);
        code
    }
}

pub(super) fn marker(
    draft: &Draft,
    number: usize,
    operands: &[Operand],
    result: Type,
    attributes: Attributes,
) -> Box<Call> {
    let number = Operand::Constant(Constant::new(Type::int(32), ConstantKind::Int(number.into())));
    let values = || [&number].into_iter().chain(operands);
    let argument = |value: &Operand| Argument {
        value: value.clone(),
        attributes: Attributes::default(),
        span: draft.header.header_span,
    };
    Box::new(Call {
        callee: Operand::Local(*draft.arguments.last().expect("a region takes the callee of its markers")),
        ty: FunctionType {
            result,
            params: values().map(|it| draft.body.type_of(it)).collect(),
            variadic: false,
        },
        args: values().map(argument).collect(),
        return_attributes: Attributes::default(),
        attributes,
        bundles: Vec::new(),
        tail: None,
        calling_convention: CallingConvention::C,
    })
}

pub(super) fn keywords(all: &[Keyword]) -> Attributes {
    all.iter()
        .fold(Attributes::default(), |list, &it| list.with(AttributeKind::Keyword(it), Default::default()))
}

/// The predicate as equal or less, with whether the operands are then swapped and the result negated.
fn as_less(predicate: IntPredicate) -> (IntPredicate, bool, bool) {
    use IntPredicate::*;
    let less = if matches!(predicate, Sgt | Sge | Slt | Sle) { Slt } else { Ult };
    match predicate {
        Eq | Ne => (Eq, false, predicate == Ne),
        _ => (less, matches!(predicate, Ugt | Ule | Sgt | Sle), matches!(predicate, Uge | Ule | Sge | Sle)),
    }
}

/// The lists of scopes that an instruction has or declares.
fn lists_of(instruction: &Instruction) -> impl Iterator<Item = NodeId> {
    let declared = instruction.operands().into_iter().filter_map(|it| match it {
        Operand::Metadata(list) => list.as_node(),
        _ => None,
    });
    declared.chain(SCOPE_KINDS.into_iter().filter_map(|kind| Some(instruction.attachment(kind)?.node)))
}
