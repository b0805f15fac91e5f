//! Globals: their addresses, and the contents of those that are constant.

use refines_ir::{
    Constant, ConstantKind, Function, Global, GlobalId, GlobalKind, Linkage, Module, Operand, TypeKind,
};
use refines_term::{Bits, Term};

use super::log::{Data, Write};
use super::provenance::Class;
use super::{AliasId, Location, Log, MemoryId, ObjectId, ObjectKind, Provenance};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::obligation::{Mismatch, Obligation};
use crate::value::Lane;

/// How many bytes of a string one write holds.
const STRING_CHUNK: usize = 64;

impl<'m> Encoder<'_, 'm> {
    /// A pointer to a global. Globals of the same name in the two modules are one object.
    pub(crate) fn global_address(&mut self, id: GlobalId) -> Result<Lane> {
        let (t, global) = (self.t, self.module.global(id));
        match &global.kind {
            GlobalKind::Alias { aliasee, .. } if !global.is_interposable() => {
                return Ok(self.constant(aliasee)?[0]);
            }
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => {
                return self.unsupported(format!("@{}, whose target is chosen at link time", global.name));
            }
            GlobalKind::Variable(_) | GlobalKind::Function(_) => {}
        }
        let object = match self
            .world
            .objects
            .globals
            .get(&global.name)
            .copied()
            .or_else(|| self.renamed_string(global))
        {
            Some(object) => object,
            None => self.add_global(id, global)?,
        };
        self.note_initializer(object, global);
        let pointer = self.pointer_to(global.address_space, object);
        if global.linkage != Linkage::ExternWeak {
            return Ok(pointer);
        }
        let is_missing = self.world.realism.is_missing(t, object);
        Ok(Lane::ite(t, is_missing, self.null(global.address_space), pointer))
    }

    /// A pointer into `space` to the start of a known object.
    pub(crate) fn pointer_to(&mut self, space: u32, id: ObjectId) -> Lane {
        let bits = self.declare(space, id);
        Lane::pointer(bits, self.world.objects.provenance(self.t, id))
    }

    /// The function that a pointer plainly points to.
    pub(crate) fn function_at(&self, pointer: Lane) -> Option<&'m Function> {
        let [(id, Term::TRUE)] = self.world.objects.candidates(self.t, pointer.provenance?)[..] else {
            return None;
        };
        let object = self.world.objects.get(id);
        let is_plain = object.address == pointer.bits && pointer.poison == Term::FALSE;
        self.module.find_function(object.name.strip_prefix('@').filter(|_| is_plain)?)
    }

    /// `blockaddress`. The blocks of the pair's own functions go by their names alone.
    pub(crate) fn block_address(&mut self, function: GlobalId, block: &str) -> Lane {
        let is_own = function == self.world.definition(self.side).function.id;
        let name = if is_own {
            format!("the address of %{block}")
        } else {
            format!("blockaddress(@{}, %{block})", self.module.global(function).name)
        };
        let id = self.world.objects.globals.get(&name).copied().unwrap_or_else(|| {
            let id = self.add_object(
                Class::External,
                name.clone(),
                ObjectKind::Code,
                self.amount(0),
                1,
                Term::TRUE,
            );
            self.world.objects.globals.insert(name, id);
            id
        });
        self.pointer_to(self.layout().program_address_space(), id)
    }

    fn add_global(&mut self, id: GlobalId, global: &'m Global) -> Result<ObjectId> {
        let t = self.t;
        let named = |module: &'m Module| module.find_global(&global.name).map(|id| module.global(id));
        let (in_source, in_target) = (named(self.world.source.module), named(self.world.target.module));
        let before = in_source.unwrap_or(global);
        let kind = kind_of(before);
        if in_source.is_none() && kind == ObjectKind::Global {
            return self.unsupported(format!("@{}, a variable that only the target has", global.name));
        }
        let after = in_target.unwrap_or(before);
        if kind_of(after) != kind
            || after.address_space != before.address_space
            || self.declared_size(after) != self.declared_size(before)
        {
            return self
                .unsupported(format!("@{}, which has another type or constancy in the target", global.name));
        }
        // A module may raise the alignment of what it defines.
        let align = self.declared_align(before).max(if after.has_exact_definition() {
            self.declared_align(after)
        } else {
            1
        });
        let mut size = self.amount(self.declared_size(before));
        if kind != ObjectKind::Code
            && (before.is_declaration() && self.declared_size(before) == 0 || before.is_interposable())
        {
            let least = std::mem::replace(&mut size, t.var(self.world.objects.address_width));
            self.world.know(t.ule(least, size));
        }
        let is_hidden =
            kind == ObjectKind::Global && global.linkage.is_local() && !self.module.is_address_taken(id);
        let is_hidden = is_hidden && in_source.is_some_and(|_| self.is_hidden_in_source(&global.name));
        let class = if is_hidden { Class::Hidden } else { Class::External };
        let name = format!("@{}", global.name);
        let object =
            self.at(global.span, |encoder| encoder.add_object(class, name, kind, size, align, Term::TRUE));
        let objects = &mut self.world.objects;
        objects.globals.insert(global.name.clone(), object);
        if before.unnamed_addr == Some(refines_ir::UnnamedAddr::Global) && kind != ObjectKind::Global {
            objects.allow_merging(object);
        }
        let has_initializer = t.apply(objects.has_initializer, &[objects.get(object).number]);
        for fact in objects
            .global_facts(t, object)
            .into_iter()
            .chain([t.eq(has_initializer, t.bool(kind == ObjectKind::Constant))])
        {
            self.world.know(fact);
        }
        Ok(object)
    }

    fn is_hidden_in_source(&self, name: &str) -> bool {
        let module = self.world.source.module;
        module
            .find_global(name)
            .is_some_and(|id| module.global(id).linkage.is_local() && !module.is_address_taken(id))
    }

    /// The target's copy, under another name, of a source constant whose address does not matter.
    fn renamed_string(&self, global: &Global) -> Option<ObjectId> {
        let (source, target) = (self.world.source.module, self.world.target.module);
        let is_gone = self.side == Side::Source && target.find_global(&global.name).is_none();
        let wanted = initializer(global)
            .filter(|_| is_gone && global.unnamed_addr.is_some() && global.linkage.is_local())?;
        let copies = self.world.objects.initializers.iter().filter(|&(&(side, _), &theirs)| {
            side == Side::Target && same_constant((source, wanted), (target, theirs))
        });
        copies.map(|(&(_, id), _)| id).min()
    }

    fn declared_size(&self, global: &Global) -> u64 {
        global.as_variable().map_or(0, |variable| self.layout().alloc_size(&variable.ty))
    }

    fn declared_align(&self, global: &Global) -> u64 {
        let layout = self.layout();
        global.align.unwrap_or_else(|| match global.as_variable() {
            Some(variable) if global.has_exact_definition() => {
                // LLVM aligns a large variable that it defines to 16 bytes.
                let least = if layout.size_in_bits(&variable.ty) > 128 { 16 } else { 1 };
                layout.preferred_align(&variable.ty).max(least)
            }
            Some(variable) => layout.abi_align(&variable.ty),
            None => layout.function_pointer_align().unwrap_or(1),
        })
    }

    /// Keeps a constant's initialiser, which must be the same on both sides.
    fn note_initializer(&mut self, id: ObjectId, global: &'m Global) {
        let Some(ours) = initializer(global) else { return };
        let is_new = self.world.objects.initializers.insert((self.side, id), ours).is_none();
        if is_new
            && self.side == Side::Source
            && let Some(&theirs) = self.world.objects.initializers.get(&(Side::Target, id))
            && !same_constant((self.module, ours), (self.world.target.module, theirs))
        {
            let claim = Mismatch::Claim(format!("gives the constant @{} another value", global.name));
            let doubt = global.is_numbered.then_some(Approximation::RenumberedConstants);
            self.world.require(Obligation { doubt, ..Obligation::never(claim, Term::TRUE) });
        }
    }

    /// The memory that holds a constant global.
    pub(super) fn constant_memory(&mut self, id: ObjectId) -> Result<MemoryId> {
        let objects = &self.world.objects;
        if let Some(&memory) = objects.constants.get(&(self.side, id)) {
            return Ok(memory);
        }
        let Some(&constant) = objects.initializers.get(&(self.side, id)) else { return Ok(Log::INITIAL) };
        let at = Location { object: objects.get(id).number, address: objects.get(id).address };
        let mut writes = Vec::new();
        self.constant_writes(constant, 0, &mut writes)?;
        let mut memory = self.world.log.uniform(Data::Fill(Lane::defined(self.t.zero(8))));
        for &(offset, len, data) in &writes {
            let at = Location { address: self.t.add(at.address, self.amount(offset)), ..at };
            let align = self.world.objects.get(id).align.min(1 << offset.trailing_zeros().min(32));
            memory = self.world.log.write(
                self.t,
                Write { at, len: self.amount(len), align, data, aliasing: AliasId::NONE },
                memory,
            );
        }
        let is_plain = |data: &Data| matches!(data, Data::Value(bytes) if bytes.lane.poison == Term::FALSE && self.t.marks(bytes.lane.bits) == 0);
        if writes.iter().all(|(.., data)| is_plain(data)) {
            self.world.tabulate(self.t, memory, writes.len());
        }
        self.world.objects.constants.insert((self.side, id), memory);
        Ok(memory)
    }

    /// Lists the offset, length and data of each part of a constant that is not zero.
    fn constant_writes(
        &mut self,
        constant: &Constant,
        offset: u64,
        writes: &mut Vec<(u64, u64, Data)>,
    ) -> Result<()> {
        let (t, ty, layout) = (self.t, constant.ty(), self.layout());
        match (constant.kind(), ty.kind()) {
            (ConstantKind::Zero, _) => {}
            (ConstantKind::Undef, _) => writes.push((offset, layout.store_size(ty), Data::Undef)),
            (ConstantKind::Poison, _) => {
                writes.push((offset, layout.store_size(ty), Data::Fill(Lane::new(t.zero(8), Term::TRUE))))
            }
            (ConstantKind::Bytes(bytes), _) => {
                for (index, chunk) in bytes.chunks(STRING_CHUNK).enumerate() {
                    let bits = Bits::from_biguint(
                        chunk.len() as u32 * 8,
                        &num_bigint::BigUint::from_bytes_le(chunk),
                    );
                    let data = Data::Value(Lane::defined(t.constant(bits)).into());
                    writes.push((offset + (index * STRING_CHUNK) as u64, chunk.len() as u64, data));
                }
            }
            (ConstantKind::Aggregate(members), TypeKind::Struct { .. }) => {
                for (member, start) in members.iter().zip(&layout.struct_layout(ty).offsets) {
                    self.constant_writes(member, offset + start, writes)?;
                }
            }
            (ConstantKind::Aggregate(members), TypeKind::Array { element, .. }) => {
                for (index, member) in members.iter().enumerate() {
                    self.constant_writes(member, offset + index as u64 * layout.alloc_size(element), writes)?;
                }
            }
            _ => {
                let (value, mut first) = (self.constant(constant)?, 0);
                for field in self.fields(ty)? {
                    let bytes = self.encode(&field, &value[first..first + field.lanes], false);
                    first += field.lanes;
                    writes.push((offset + field.offset, bytes.len(t).into(), Data::Value(bytes)));
                }
            }
        }
        Ok(())
    }

    /// A read through an unknown pointer does not find the initialiser of a constant that it names.
    pub(super) fn approximate_unknown_constant(&mut self, of: Provenance) {
        let names_constant = self.t.apply(self.world.objects.has_initializer, &[of.object]);
        let is_known = self.world.objects.is_kind(self.t, of, |_| true);
        self.approximate_when(
            self.t.and(names_constant, self.t.not(is_known)),
            Approximation::UnknownConstantGlobal,
        );
    }
}

fn kind_of(global: &Global) -> ObjectKind {
    match global.as_variable() {
        Some(variable) if variable.is_constant => ObjectKind::Constant,
        Some(_) => ObjectKind::Global,
        None => ObjectKind::Code,
    }
}

/// The contents that a constant global surely has.
fn initializer(global: &Global) -> Option<&Constant> {
    let variable = global.as_variable()?;
    variable
        .initializer
        .as_ref()
        .filter(|_| variable.is_constant && !variable.externally_initialized && !global.is_interposable())
}

/// Whether two constants, each of its own module, are written alike.
fn same_constant((module_a, a): (&Module, &Constant), (module_b, b): (&Module, &Constant)) -> bool {
    let same = |a, b| same_constant((module_a, a), (module_b, b));
    let same_global = |a: &GlobalId, b: &GlobalId| module_a.global(*a).name == module_b.global(*b).name;
    a.ty() == b.ty()
        && match (a.kind(), b.kind()) {
            (ConstantKind::Global(a), ConstantKind::Global(b)) => same_global(a, b),
            (
                ConstantKind::BlockAddress { function: f, block: a },
                ConstantKind::BlockAddress { function: g, block: b },
            ) => same_global(f, g) && a == b,
            (ConstantKind::Aggregate(a), ConstantKind::Aggregate(b)) => {
                a.iter().zip(b).all(|(a, b)| same(a, b))
            }
            (ConstantKind::Expr { op: a, .. }, ConstantKind::Expr { op: b, .. }) => {
                let [of_a, of_b] = [a, b]
                    .map(|op| op.operands().into_iter().filter_map(Operand::as_constant).collect::<Vec<_>>());
                a.name() == b.name()
                    && of_a.len() == of_b.len()
                    && of_a.into_iter().zip(of_b).all(|(a, b)| same(a, b))
            }
            (a, b) => a == b,
        }
}
