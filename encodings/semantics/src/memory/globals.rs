//! Globals: their addresses, and the contents of those that are constant.

use refines_ir::{
    Constant, ConstantKind, DataLayout, Function, Global, GlobalId, GlobalKind, Linkage, Module, TypeKind,
};
use refines_term::{Bits, Term};

use super::objects::add_object;
use super::representation::{fields_of, to_bytes};
use crate::machine::Machine;
use crate::memory::spaces::address::declare;
use crate::memory::spaces::null::null_pointer;
use crate::model::{AliasId, Approximation, Data, Log, MemoryId, ObjectKind, Result, Write};
use crate::value::{Class, Lane, Location, ObjectId, Provenance};

/// How many bytes of a string one write holds.
const STRING_CHUNK: usize = 64;

/// A pointer to a global.
pub fn global_address<'m>(m: &mut impl Machine<'m>, id: GlobalId) -> Result<Lane> {
    let (t, global) = (m.terms(), m.module().global(id));
    match &global.kind {
        GlobalKind::Alias { aliasee, .. }
            if !global.is_interposable() && !may_be_replaced(m.module(), aliasee) =>
        {
            return Ok(m.constant(aliasee)?[0]);
        }
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => {
            return m.unsupported(format!("@{}, whose target is chosen at link time", global.name));
        }
        GlobalKind::Variable(_) | GlobalKind::Function(_) => {}
    }
    let object = m.global(id)?;
    m.execution_mut().constants.initializers.extend(initializer(global).map(|contents| (object, contents)));
    let pointer = pointer_to(m, global.address_space, object);
    if global.linkage != Linkage::ExternWeak {
        return Ok(pointer);
    }
    let is_missing = m.world_mut().lazy_facts.is_missing(t, object);
    Ok(Lane::ite(t, is_missing, null_pointer(m, global.address_space), pointer))
}

/// Whether a constant names a definition that the linker may replace. An alias stays with the one in this module.
fn may_be_replaced(module: &Module, aliasee: &Constant) -> bool {
    let mut found = false;
    aliasee.for_each_global(&mut |id| found |= module.global(id).is_interposable());
    found
}

/// A pointer into `space` to the start of a known object.
pub fn pointer_to<'m>(m: &mut impl Machine<'m>, space: u32, id: ObjectId) -> Lane {
    let bits = declare(m, space, id);
    Lane::pointer(bits, m.objects().provenance(m.terms(), id))
}

/// The function that a pointer plainly points to.
pub fn function_at<'m>(m: &impl Machine<'m>, pointer: Lane) -> Option<&'m Function> {
    let [(id, Term::TRUE)] = m.objects().candidates(m.terms(), pointer.provenance?)[..] else {
        return None;
    };
    let object = m.objects().get(id);
    let is_plain = object.address == pointer.bits && pointer.poison == Term::FALSE;
    m.module().find_function(object.name.strip_prefix('@').filter(|_| is_plain)?)
}

/// `blockaddress`. The blocks of the outermost function go by their names alone.
pub fn block_address<'m>(m: &mut impl Machine<'m>, function: GlobalId, block: &str) -> Lane {
    let is_own = function == m.execution().definition.function.id;
    let name = if is_own {
        format!("the address of %{block}")
    } else {
        format!("blockaddress(@{}, %{block})", m.module().global(function).name)
    };
    let id = m.objects().blocks.get(&name).copied().unwrap_or_else(|| {
        let id = add_object(m, Class::External, name.clone(), ObjectKind::Code, m.amount(0), 1, Term::TRUE);
        m.world_mut().objects.blocks.insert(name, id);
        id
    });
    pointer_to(m, m.layout().program_address_space(), id)
}

/// What a module says of the object of one of its globals.
#[derive(Clone, Copy)]
pub struct GlobalShape {
    pub kind: ObjectKind,
    pub size: u64,
    pub align: u64,
    /// Whether the object that the linker takes may be larger.
    pub may_be_larger: bool,
    /// Whether no pointer from outside can name it.
    pub is_hidden: bool,
    /// Whether another object may have its address.
    pub may_merge: bool,
    /// If it is a number that the linker fixes, which may be 0 or another's address, the range of that.
    pub absolute: Option<(u64, u64)>,
}

impl GlobalShape {
    pub fn of(module: &Module, id: GlobalId) -> Self {
        let (global, layout) = (module.global(id), module.layout());
        let (kind, size) =
            (kind_of(global), global.as_variable().map_or(0, |variable| layout.alloc_size(&variable.ty)));
        Self {
            kind,
            size,
            align: declared_align(layout, global),
            may_be_larger: kind != ObjectKind::Code && (global.is_declaration() || global.is_interposable()),
            is_hidden: kind == ObjectKind::Global
                && global.linkage.is_local()
                && !module.is_address_taken(id),
            may_merge: global.unnamed_addr == Some(refines_ir::UnnamedAddr::Global)
                && kind != ObjectKind::Global,
            absolute: absolute_range(module, global),
        }
    }
}

/// Adds the object of a global.
pub fn add_global<'m>(m: &mut impl Machine<'m>, global: &Global, shape: GlobalShape) -> ObjectId {
    let (t, GlobalShape { kind, align, .. }) = (m.terms(), shape);
    let mut size = m.amount(shape.size);
    if shape.may_be_larger {
        let least = std::mem::replace(&mut size, t.var(m.objects().address_width));
        m.know(t.ule(least, size));
    }
    let (class, name) =
        (if shape.is_hidden { Class::Hidden } else { Class::External }, format!("@{}", global.name));
    let is_placed = t.bool(shape.absolute.is_none());
    let object = m.at(global.span, |m| add_object(m, class, name, kind, size, align, is_placed));
    if let Some((start, end)) = shape.absolute.filter(|(start, end)| start != end) {
        let address = pointer_to(m, global.address_space, object).bits;
        let [start, end] = [start, end].map(|bound| t.resize(t.int(64, bound), t.width(address)));
        m.know(t.ult(t.sub(address, start), t.sub(end, start)));
    }
    let objects = &mut m.world_mut().objects;
    if shape.may_merge || shape.absolute.is_some() {
        objects.allow_merging(object);
    }
    let has_initializer = t.apply(objects.has_initializer, &[objects.get(object).number]);
    let is_constant = t.eq(has_initializer, t.bool(kind == ObjectKind::Constant));
    objects.global_facts(t, object).into_iter().chain([is_constant]).for_each(|fact| m.know(fact));
    object
}

fn declared_align(layout: &DataLayout, global: &Global) -> u64 {
    match (global.as_variable(), global.align) {
        (None, own) => layout.function_pointer_align(own.unwrap_or(1)),
        (Some(_), Some(written)) => written,
        (Some(variable), None) if global.has_exact_definition() => {
            // LLVM aligns a large variable that it defines to 16 bytes.
            let least = if layout.size_in_bits(&variable.ty) > 128 { 16 } else { 1 };
            layout.preferred_align(&variable.ty).max(least)
        }
        (Some(variable), None) => layout.abi_align(&variable.ty),
    }
}

/// The half-open range of addresses that `!absolute_symbol` gives. Equal ends stand for all addresses.
fn absolute_range(module: &Module, global: &Global) -> Option<(u64, u64)> {
    let attachment = global.metadata().iter().find(|it| &*it.kind == "absolute_symbol")?;
    let end = |at: usize| module.node(attachment.node).operands().get(at)?.as_constant()?.as_u64();
    Some(end(0).zip(end(1)).unwrap_or_default())
}

/// The memory that holds a constant global.
pub fn constant_memory<'m>(m: &mut impl Machine<'m>, id: ObjectId) -> Result<MemoryId> {
    let t = m.terms();
    if let Some(&memory) = m.execution().constants.memories.get(&id) {
        return Ok(memory);
    }
    let Some(&constant) = m.execution().constants.initializers.get(&id) else { return Ok(Log::INITIAL) };
    let at = Location { object: m.objects().get(id).number, address: m.objects().get(id).address };
    let mut writes = Vec::new();
    constant_writes(m, constant, 0, &mut writes)?;
    let zeros = m.world_mut().log.uniform(Data::Fill(Lane::defined(t.zero(8))));
    let place = |&(offset, len, data): &(u64, u64, Data)| {
        let at = Location { address: t.add(at.address, m.amount(offset)), ..at };
        let align = m.objects().get(id).align.min(1 << offset.trailing_zeros().min(32));
        Write { at, len: m.amount(len), align, data, aliasing: AliasId::NONE }
    };
    let placed: Vec<Write> = writes.iter().map(place).collect();
    let memory = m.world_mut().log.write_all(t, &placed, zeros);
    let is_plain = |data: &Data| matches!(data, Data::Value(bytes) if bytes.lane.poison == Term::FALSE && t.marks(bytes.lane.bits) == 0);
    if writes.iter().all(|(.., data)| is_plain(data)) {
        m.world_mut().tabulate(t, memory, writes.len());
    }
    m.execution_mut().constants.memories.insert(id, memory);
    Ok(memory)
}

/// Lists the offset, length and data of each part of a constant that is not zero.
fn constant_writes<'m>(
    m: &mut impl Machine<'m>,
    constant: &Constant,
    offset: u64,
    writes: &mut Vec<(u64, u64, Data)>,
) -> Result<()> {
    let (t, ty, layout) = (m.terms(), constant.ty(), m.layout());
    match (constant.kind(), ty.kind()) {
        (ConstantKind::Zero, _) => {}
        (ConstantKind::Undef, _) => writes.push((offset, layout.store_size(ty), Data::Undef)),
        (ConstantKind::Poison, _) => {
            writes.push((offset, layout.store_size(ty), Data::Fill(Lane::new(t.zero(8), Term::TRUE))))
        }
        (ConstantKind::Bytes(bytes), _) => {
            for (index, chunk) in bytes.chunks(STRING_CHUNK).enumerate() {
                let bits =
                    Bits::from_biguint(chunk.len() as u32 * 8, &num_bigint::BigUint::from_bytes_le(chunk));
                let data = Data::Value(Lane::defined(t.constant(bits)).into());
                writes.push((offset + (index * STRING_CHUNK) as u64, chunk.len() as u64, data));
            }
        }
        (ConstantKind::Aggregate(members), TypeKind::Struct { .. }) => {
            for (member, start) in members.iter().zip(&layout.struct_layout(ty).offsets) {
                constant_writes(m, member, offset + start, writes)?;
            }
        }
        (ConstantKind::Aggregate(members), TypeKind::Array { element, .. }) => {
            for (index, member) in members.iter().enumerate() {
                constant_writes(m, member, offset + index as u64 * layout.alloc_size(element), writes)?;
            }
        }
        _ => {
            let (value, mut first) = (m.constant(constant)?, 0);
            for field in fields_of(m, ty)? {
                let bytes = to_bytes(m, &field, &value[first..first + field.lanes], false);
                first += field.lanes;
                writes.push((offset + field.offset, bytes.len(t).into(), Data::Value(bytes)));
            }
        }
    }
    Ok(())
}

/// A read through an unknown pointer does not find the initialiser of a constant that it names.
pub fn approximate_unknown_constant<'m>(m: &mut impl Machine<'m>, of: Provenance) {
    let names_constant = m.terms().apply(m.objects().has_initializer, &[of.object]);
    let is_known = m.objects().is_kind(m.terms(), of, |_| true);
    m.approximate_when(
        m.terms().and(names_constant, m.terms().not(is_known)),
        Approximation::UnknownConstantGlobal,
    );
}

fn kind_of(global: &Global) -> ObjectKind {
    match global.as_variable() {
        Some(variable) if variable.is_constant => ObjectKind::Constant,
        Some(_) => ObjectKind::Global,
        None => ObjectKind::Code,
    }
}

/// The contents that a constant global surely has.
pub fn initializer(global: &Global) -> Option<&Constant> {
    let variable = global.as_variable()?;
    variable
        .initializer
        .as_ref()
        .filter(|_| variable.is_constant && !variable.externally_initialized && !global.is_interposable())
}
