//! The writes of a loop that the target makes all at once before it, by a `memset` or a `memcpy`.
//!
//! The source's loop has no event, and is sure to make a known number of passes and then to leave
//! ([`foresight`](super::foresight)). In each pass the *moved* writes fill one tile, without a gap, and each tile adjoins
//! the one before it. All lie in one object, or the source has UB, and an object does not wrap round the addresses. So
//! what holds of the addresses modulo their width holds of them as integers: the tiles make up one range, which must be
//! the target's, with the same contents. Nothing else that the loop does may touch such a range, nor write what is copied
//! into it. (Bytes that are copied refine those that are loaded and stored.) The source may then as well make those writes as it enters the loop, and its passes go without them.
//!
//! If the target has deleted the loop, it must have no other effect. The source then goes straight to its last pass, and
//! no other access of the segment, on either side, may touch the ranges.

use refines_ir::{BlockId, CastOp, ConstantKind, Instruction, Op, Operand, Type};
use refines_semantics::machine::{Context, Machine};
use refines_semantics::memory;
use refines_semantics::model::{AliasId, Definition, Error, LoopOutline, Result};
use refines_semantics::value::{Lane, Value};
use refines_term::Term;

use super::accesses::{self, Access};
use super::claims::Arrival;
use super::code::{Code, Kind, Point};
use super::foresight::{Course, deny_undef};
use super::machine::SegmentMachine;
use super::recurrences::{Recurrence, recurrences};
use super::tiles::Tiling;
use super::values::{Env, operand};
use super::walk::Edge;
use crate::side::Side;

/// The bytes that a moved instruction writes.
#[derive(Clone)]
pub struct Write<'m> {
    pub instruction: &'m Instruction,
    pub guard: Term,
    pub to: Pointer,
    pub len: Term,
    pub aliasing: AliasId,
    pub contents: Contents,
}

/// A pointer without picks, and its address space.
pub type Pointer = (Lane, u32);

#[derive(Clone)]
pub enum Contents {
    /// Copies of a value of that type, which has no padding.
    Fill(Lane, Type),
    /// What is read there, under those rules.
    Copy(Pointer, AliasId),
}

/// Bytes that must not be touched by another that writes, or at all if this one does.
struct Extent {
    guard: Term,
    start: Pointer,
    len: Term,
    writes: bool,
    rules: Vec<AliasId>,
}

/// The source's way through a loop whose writes have moved.
#[derive(Clone)]
pub struct Visit<'m> {
    header: BlockId,
    phis: Vec<Recurrence<'m>>,
    env: Env,
    entered: Term,
    /// The number of the pass that leaves it.
    last: Term,
}

impl<'m> Visit<'m> {
    fn new(m: &mut SegmentMachine<'_, 'm>, header: BlockId, env: Env, entered: Term) -> Result<Self> {
        let code = &m.codes[0];
        let outline = code.loop_at(header).expect("the block is a header");
        let phis = recurrences(code, outline).filter(|_| code.is_simple(outline));
        let phis = phis.ok_or(Error::Declined("a loop that has lost writes cannot be foreseen"))?;
        let course = Course { outline, phis: &phis, env: &env };
        course.foresee_first(m, entered)?;
        let last = course
            .foresee_end(m, entered)?
            .ok_or(Error::Declined("the passes of the source cannot be counted"))?;
        Ok(Self { header, phis, env, entered, last })
    }

    fn course<'c, 'a: 'c>(&'c self, m: &SegmentMachine<'a, 'm>) -> Course<'c, 'm> {
        let outline = m.codes[0].loop_at(self.header).expect("the block is a header");
        Course { outline, phis: &self.phis, env: &self.env }
    }
}

impl Extent {
    fn of(m: &SegmentMachine<'_, '_>, is_reached: Term, access: &Access<'_>) -> Self {
        Self {
            guard: m.terms().and(is_reached, access.guard),
            start: (access.pointer, access.space),
            len: m.amount(access.len),
            writes: access.writes,
            rules: vec![access.place.aliasing],
        }
    }
}

impl Write<'_> {
    pub fn address(&self) -> Term {
        self.to.0.bits
    }

    /// The aliasing rules of what it reads, if it copies.
    pub fn read_rules(&self) -> AliasId {
        if let Contents::Copy(_, rules) = self.contents { rules } else { self.aliasing }
    }
}

/// Whether the target seems to make some writes of a loop before it.
pub fn has_hoisted_writes(source: Definition<'_>, target: Definition<'_>) -> bool {
    let count = |side: Definition<'_>| {
        let all = side.function.body.iter().flat_map(|body| body.instructions());
        all.filter(|it| is_bulk_write(side, it)).count()
    };
    count(target) > 0 && {
        let mut codes = [Code::new(source, Side::Source), Code::new(target, Side::Target)];
        guess(&mut codes);
        !codes[0].moved.is_empty()
    }
}

fn is_bulk_write(side: Definition<'_>, instruction: &Instruction) -> bool {
    let name = side.module.intrinsic_of(instruction);
    let Op::Call(call) = &instruction.op else { return false };
    matches!(name, Some("memset" | "memcpy" | "experimental.memset.pattern"))
        && call.bundles.is_empty()
        && call.args[3].value.as_constant().and_then(|is_volatile| is_volatile.as_u64()) == Some(0)
}

/// Marks the writes that seem to have moved, where the two functions have the same loops or the only one is deleted.
pub fn guess(codes: &mut [Code<'_>; 2]) {
    if let ([outline], []) = (&codes[0].loops[..], &codes[1].loops[..]) {
        let lost: Vec<&Instruction> =
            codes[0].instructions_in(outline).filter(|it| is_movable(&codes[0], it)).collect();
        let new: Vec<&Instruction> = codes[1]
            .instructions()
            .map(|(_, it)| it)
            .filter(|it| is_bulk_write(codes[1].definition, it))
            .collect();
        // Nothing that the loop does may be lost with it.
        if !new.is_empty()
            && !lost.is_empty()
            && codes[0]
                .instructions_in(outline)
                .all(|it| is_movable(&codes[0], it) || only_looks(&codes[0], it))
        {
            codes[0].deleted = Some(outline.header);
            for (code, moved) in codes.iter_mut().zip([lost, new]) {
                code.moved.extend(moved.into_iter().map(std::ptr::from_ref));
            }
        }
    }
    if codes[0].loops.len() != codes[1].loops.len() {
        return;
    }
    for index in 0..codes[0].loops.len() {
        let outlines = [0, 1].map(|side| &codes[side].loops[index]);
        let lost = lost_writes(codes, outlines);
        let Some(before) = preheader(&codes[1], outlines[1]).filter(|_| !lost.is_empty()) else { continue };
        let calls = |side: usize, block: BlockId| {
            let all = codes[side].body.blocks[block].instructions.iter();
            all.filter(|it| is_bulk_write(codes[side].definition, it)).collect::<Vec<_>>()
        };
        let old = preheader(&codes[0], outlines[0]).map_or(0, |block| calls(0, block).len());
        let new: Vec<&Instruction> = calls(1, before).into_iter().skip(old).collect();
        let Some(&first) = new.first() else { continue };
        // Nothing may come between the writes and the loop.
        let mut rest =
            codes[1].body.blocks[before].instructions.iter().skip_while(|&it| !std::ptr::eq(it, first));
        if rest.all(|it| {
            matches!(codes[1].kind_of(it), Kind::Computation | Kind::Jump)
                || is_bulk_write(codes[1].definition, it)
        }) {
            let headers = outlines.map(|it| it.header);
            for ((code, header), moved) in codes.iter_mut().zip(headers).zip([lost, new]) {
                code.emptied.push(header);
                code.moved.extend(moved.into_iter().map(std::ptr::from_ref));
            }
        }
    }
}

fn is_movable(code: &Code<'_>, instruction: &Instruction) -> bool {
    match &instruction.op {
        Op::Store { value, .. } => {
            code.kind_of(instruction) == Kind::Access && !code.body.type_of(value).is_vector()
        }
        _ => is_bulk_write(code.definition, instruction),
    }
}

/// Whether an instruction writes nothing, exposes nothing and is no event.
fn only_looks(code: &Code<'_>, instruction: &Instruction) -> bool {
    match code.kind_of(instruction) {
        Kind::Access => !instruction.ty.is_void(),
        kind => kind != Kind::Event && !matches!(instruction.op, Op::Cast { op: CastOp::PtrToInt, .. }),
    }
}

/// The only block from which a loop is entered, if it leads nowhere else.
fn preheader(code: &Code<'_>, outline: &LoopOutline) -> Option<BlockId> {
    let mut entries = code.flow.predecessors(outline.header).iter().filter(|it| !outline.blocks.contains(it));
    let only = entries.next().copied().filter(|_| entries.next().is_none())?;
    matches!(code.body.blocks[only].terminator().op, Op::Br { .. }).then_some(only)
}

/// The writes of an innermost loop of the source that the target's does not have.
fn lost_writes<'m>(codes: &[Code<'m>; 2], outlines: [&LoopOutline; 2]) -> Vec<&'m Instruction> {
    let [ours, theirs] = [0, 1].map(|side| {
        let code = &codes[side];
        let describe = |it: &Operand| match it.as_local().map(|id| &code.body.values[id].name) {
            Some(name) if name.parse::<u64>().is_err() => name.clone(),
            name => format!("{} {}", code.body.type_of(it), name.is_some()),
        };
        let writes = code.instructions_in(outlines[side]).filter(|it| is_movable(code, it));
        writes.map(|it| (it, it.operands().into_iter().map(describe).collect::<Vec<_>>())).collect::<Vec<_>>()
    });
    let is_innermost =
        outlines[0].blocks.iter().filter(|&&block| codes[0].loop_at(block).is_some()).count() == 1;
    let mut kept = theirs.into_iter().peekable();
    let lost = ours
        .into_iter()
        .filter(|(_, operands)| is_innermost && kept.next_if(|it| it.1 == *operands).is_none());
    lost.map(|(it, _)| it).collect()
}

/// Notes a moved write. The source's is made only in a pass that is foreseen.
pub fn execute<'m>(m: &mut SegmentMachine<'_, 'm>, env: &Env, instruction: &'m Instruction) -> Result<Value> {
    if m.side == Side::Source && !m.segment.is_aside {
        return Ok(Value::new());
    }
    let (t, body, guard) = (m.terms(), m.code().body, m.segment.guard);
    let fill = |m: &mut SegmentMachine<'_, 'm>, value: &Operand| {
        let (ty, lanes) = (body.type_of(value), operand(m, env, value)?);
        let is_null = value.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Null);
        if !(ty.is_int() || ty.is_float() || is_null) || has_padding(m, &ty) {
            return Err(Error::Declined("a range is filled with more than plain bytes"));
        }
        Ok((Contents::Fill(lanes[0], ty.clone()), m.amount(m.layout().alloc_size(&ty))))
    };
    let (to, len, contents) = match &instruction.op {
        Op::Store { value, .. } => {
            accesses::execute(m, env, instruction)?;
            let store = m.segment.accesses[0].pop().expect("a store is an access");
            let block = m
                .code()
                .instructions()
                .find(|(_, it)| std::ptr::eq(*it, instruction))
                .map(|(block, _)| block);
            let loaded = value
                .as_local()
                .filter(|&id| Some(m.code().block_of(id)) == block)
                .and_then(|id| body.instruction_of(id));
            let is_load = |it: &&Access<'m>| loaded.is_some_and(|load| std::ptr::eq(load, it.instruction));
            let load = m.segment.accesses[0].iter().rfind(is_load).cloned();
            let contents = match load.filter(|it| !has_padding(m, &it.ty)) {
                Some(load) => Contents::Copy((load.pointer, load.space), load.place.aliasing),
                None => fill(m, value)?.0,
            };
            ((store.pointer, store.space), m.amount(store.len), contents)
        }
        op => {
            let args = &op.as_call().expect("a moved write is a store or a call").args;
            let count = operand(m, env, &args[2].value)?[0];
            let count = memory::length_of(m, count);
            let pointer = |m: &mut SegmentMachine<'_, 'm>, at: usize| -> Result<Pointer> {
                let lane = operand(m, env, &args[at].value)?[0];
                let lane = m.when(t.is_nonzero(count), |m| {
                    let lane = m.require_defined(lane, "the pointer is poison", "the pointer is undef");
                    let misaligned = memory::is_misaligned(m, lane, args[at].attributes.align().unwrap_or(1));
                    m.undefined_when(misaligned, "the pointer is misaligned");
                    lane
                });
                Ok((lane, body.type_of(&args[at].value).address_space().expect("the operand is a pointer")))
            };
            let (contents, unit) = match m.code().definition.module.intrinsic_of(instruction) {
                Some("memcpy") => {
                    (Contents::Copy(pointer(m, 1)?, memory::aliasing_of(m, instruction)?), m.amount(1))
                }
                _ => fill(m, &args[1].value)?,
            };
            m.undefined_when(t.umul_overflows(count, unit), "the length exceeds the address space");
            (pointer(m, 0)?, t.mul(count, unit), contents)
        }
    };
    let (aliasing, at) = (memory::aliasing_of(m, instruction)?, m.half());
    m.segment.writes[at].push(Write { instruction, guard, to, len, aliasing, contents });
    Ok(Value::new())
}

fn has_padding(m: &SegmentMachine<'_, '_>, ty: &Type) -> bool {
    m.layout().size_in_bits(ty) != 8 * m.layout().alloc_size(ty)
}

/// Requires the target, where it enters a loop that has lost some writes, to have made just those.
pub fn check(m: &mut SegmentMachine<'_, '_>, arrival: &Arrival) -> Result<()> {
    let codes = m.codes;
    let [ours, theirs] = [0, 1]
        .map(|side| codes[side].emptied.iter().position(|&it| arrival.points[side] == Point::Header(it)));
    if ours != theirs {
        return Err(Error::Declined("a loop that has lost writes has another partner"));
    }
    let Some(index) = ours.filter(|_| m.segment.start[0] != arrival.points[0]) else { return Ok(()) };
    let outline = codes[1].loop_at(codes[1].emptied[index]).expect("the block is a header");
    let before = &codes[1].body.blocks[preheader(&codes[1], outline).expect("it has one")].instructions;
    let is_before = |it: &&Write<'_>| before.iter().any(|other| std::ptr::eq(other, it.instruction));
    let wholes: Vec<Write<'_>> = m.segment.writes[1].iter().filter(is_before).cloned().collect();
    let visit = Visit::new(m, codes[0].emptied[index], arrival.envs[0].clone(), arrival.guards[0])?;
    require_ranges(m, &visit, &wholes, &arrival.envs[1]).map(drop)
}

/// Takes the source, which has got to the header of a loop that the target has deleted, to the start of its last pass.
pub fn skip_to_last_pass(m: &mut SegmentMachine<'_, '_>, header: BlockId, edge: Edge) -> Result<Edge> {
    let visit = Visit::new(m, header, edge.env.clone(), edge.guard(m.terms()))?;
    let env = visit.course(m).state(m, None, visit.last)?;
    m.segment.visits.push(visit);
    Ok(Edge { env, ..edge })
}

/// Requires a target that has deleted the loop to make its writes in the same segment, apart from every other access.
pub fn check_deleted(m: &mut SegmentMachine<'_, '_>, ends: &[(Point, Edge)]) -> Result<()> {
    let (t, wholes) = (m.terms(), m.segment.writes[1].clone());
    let visit = match &std::mem::take(&mut m.segment.visits)[..] {
        _ if m.codes[0].deleted.is_none() => return Ok(()),
        [] if wholes.is_empty() => return Ok(()),
        [visit] => visit.clone(),
        _ => return Err(Error::Declined("the writes of a loop are made at another time")),
    };
    for whole in &wholes {
        m.require_never(
            t.ne(whole.guard, visit.entered),
            &[],
            "writes just when the source enters its loop",
        )?;
    }
    let env = ends.first().map(|(_, edge)| edge.env.clone()).unwrap_or_default();
    let ranges = require_ranges(m, &visit, &wholes, &env)?;
    let others: Vec<Extent> = m
        .segment
        .accesses
        .iter()
        .flatten()
        .map(|it| Extent {
            // Only the source's rules are sure to hold.
            rules: vec![AliasId::NONE],
            ..Extent::of(m, Term::TRUE, it)
        })
        .collect();
    ranges.iter().try_for_each(|a| others.iter().try_for_each(|b| require_apart(m, a, b)))
}

/// Requires the target's writes to be those of a loop, and gives the bytes that they touch.
fn require_ranges<'m>(
    m: &mut SegmentMachine<'_, 'm>,
    visit: &Visit<'m>,
    wholes: &[Write<'m>],
    theirs: &Env,
) -> Result<Vec<Extent>> {
    let (t, course, &Visit { entered, last, .. }) = (m.terms(), visit.course(m), visit);
    for input in m.codes[1].inputs(wholes.iter().map(|it| it.instruction), |_| true) {
        deny_undef(m, entered, theirs, input)?;
    }
    let pass = t.var(t.width(last));
    let (first, any) = (course.sample(m, None, t.zero(t.width(last)))?, course.sample(m, None, pass)?);
    let is_made = t.and(entered, t.ule(pass, last));
    any.facts.iter().for_each(|&fact| m.deny(t.and(is_made, t.not(fact))));

    let (mut extents, mut left) = (Vec::new(), any.writes.clone());
    for whole in wholes {
        let is_piece = |it: &mut Write<'_>| {
            it.to.0.provenance.map(|of| of.object) == whole.to.0.provenance.map(|of| of.object)
        };
        let pieces: Vec<Write<'_>> = left.extract_if(.., is_piece).collect();
        Tiling { entered, is_made, pass, last, first: &first }.require(m, whole, &pieces)?;
        let extent = |start, writes| Extent {
            guard: entered,
            start,
            len: whole.len,
            writes,
            rules: pieces.iter().map(|it| it.aliasing).collect(),
        };
        extents.push(extent(whole.to, true));
        if let Contents::Copy(from, _) = whole.contents {
            extents.push(Extent {
                rules: pieces.iter().map(Write::read_rules).collect(),
                ..extent(from, false)
            });
        }
    }
    if !left.is_empty() {
        return Err(Error::Declined("the target leaves out a write"));
    }
    let kept: Vec<Extent> = any.accesses.iter().map(|it| Extent::of(m, is_made, it)).collect();
    for (index, a) in extents.iter().enumerate() {
        extents[index + 1..].iter().chain(&kept).try_for_each(|b| require_apart(m, a, b))?;
    }
    Ok(extents)
}

fn require_apart(m: &mut SegmentMachine<'_, '_>, a: &Extent, b: &Extent) -> Result<()> {
    let (t, rules) = (m.terms(), &m.world().aliasing);
    if !(a.writes || b.writes)
        || a.rules.iter().all(|&ours| b.rules.iter().all(|&other| rules.separates(ours, other)))
    {
        return Ok(());
    }
    let [from, to] = [a, b].map(|it| memory::locate(m, it.start.1, it.start.0));
    let distance = t.sub(to.address, from.address);
    let is_near =
        t.any([t.bool(a.start.1 != b.start.1), t.ult(distance, a.len), t.ult(t.neg(distance), b.len)]);
    let are_made = t.all([a.guard, b.guard, t.is_nonzero(a.len), t.is_nonzero(b.len)]);
    let clash = t.all([are_made, t.eq(from.provenance.object, to.provenance.object), is_near]);
    m.require_never(clash, &[], "keeps each dependence")
}
