//! The sizes and alignments of types on a module's target.

mod parse;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::{Type, TypeKind};

/// A module's `target datalayout`. Two are equal if they lay everything out alike.
///
/// Sizes and alignments are in bytes unless the name says bits. The size of a scalable type is
/// the one when `vscale` is 1, a type that is not sized has size 0, and sizes saturate.
#[derive(Clone, Debug, Default)]
pub struct DataLayout {
    rules: Rules,
    structs: Arc<Mutex<FxHashMap<Type, Arc<StructLayout>>>>,
}

impl PartialEq for DataLayout {
    fn eq(&self, other: &Self) -> bool {
        self.rules == other.rules
    }
}

impl Eq for DataLayout {}

/// Where the fields of a struct lie.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StructLayout {
    pub offsets: Vec<u64>,
    /// The size, with the padding at the end.
    pub size: u64,
    /// The largest alignment of a field, or 1 if packed.
    pub align: u64,
}

/// The pointers of one address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerLayout {
    pub bits: u32,
    /// The width of an offset, and of an address.
    pub index_bits: u32,
    pub align: u64,
    pub preferred_align: u64,
    /// `pu` or `ni`: the bits of a pointer may change from one look to the next.
    pub unstable: bool,
    /// `pe`: a pointer has state outside its bits.
    pub external_state: bool,
    /// `po`: the target's null pointer has every bit set.
    pub null_is_all_ones: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignment {
    abi: u64,
    preferred: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Rules {
    big_endian: bool,
    program_space: u32,
    alloca_space: u32,
    global_space: u32,
    named_spaces: BTreeMap<String, u32>,
    /// Alignments by width in bits.
    ints: BTreeMap<u64, Alignment>,
    floats: BTreeMap<u64, Alignment>,
    vectors: BTreeMap<u64, Alignment>,
    aggregates: Alignment,
    vectors_align_as_elements: bool,
    function_pointer_align: Option<u64>,
    /// Whether a function's own alignment says nothing of a pointer to it, as on Thumb.
    function_pointers_are_independent: bool,
    /// By address space. Space 0 is always present, and stands in for those that are not.
    pointers: BTreeMap<u32, PointerLayout>,
}

impl Default for Rules {
    fn default() -> Self {
        let natural = |bits: u64| (bits, Alignment { abi: bits / 8, preferred: bits / 8 });
        let pointer = PointerLayout {
            bits: 64,
            index_bits: 64,
            align: 8,
            preferred_align: 8,
            unstable: false,
            external_state: false,
            null_is_all_ones: false,
        };
        Self {
            big_endian: false,
            program_space: 0,
            alloca_space: 0,
            global_space: 0,
            named_spaces: BTreeMap::new(),
            ints: [natural(8), natural(16), natural(32), (64, Alignment { abi: 4, preferred: 8 })].into(),
            floats: [16, 32, 64, 128].map(natural).into(),
            vectors: [64, 128].map(natural).into(),
            aggregates: Alignment { abi: 1, preferred: 8 },
            vectors_align_as_elements: false,
            function_pointer_align: None,
            function_pointers_are_independent: false,
            pointers: [(0, pointer)].into(),
        }
    }
}

impl DataLayout {
    /// Whether the most significant byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.rules.big_endian
    }

    /// The address space of `alloca`s.
    pub fn alloca_address_space(&self) -> u32 {
        self.rules.alloca_space
    }

    /// The address space of functions.
    pub fn program_address_space(&self) -> u32 {
        self.rules.program_space
    }

    /// The address space that `addrspace("name")` stands for.
    pub(crate) fn named_address_space(&self, name: &str) -> Option<u32> {
        match name {
            "A" => Some(self.rules.alloca_space),
            "G" => Some(self.rules.global_space),
            "P" => Some(self.rules.program_space),
            _ => self.rules.named_spaces.get(name).copied(),
        }
    }

    /// The alignment of a pointer to a function that is itself aligned to `own`.
    pub fn function_pointer_align(&self, own: u64) -> u64 {
        let least = self.rules.function_pointer_align.unwrap_or(1);
        if self.rules.function_pointers_are_independent { least } else { least.max(own) }
    }

    /// The pointers of address space `space`.
    pub fn pointer(&self, space: u32) -> PointerLayout {
        *self.rules.pointers.get(&space).unwrap_or_else(|| &self.rules.pointers[&0])
    }

    /// The width of a pointer into `space`.
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width of an offset in `space`.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Whether a pointer into `space` is more than a stable string of bits.
    pub fn is_non_integral(&self, space: u32) -> bool {
        let pointer = self.pointer(space);
        pointer.unstable || pointer.external_state
    }

    /// The bits that a value holds: 1 for `i1`, 80 for `x86_fp80`.
    pub fn size_in_bits(&self, ty: &Type) -> u64 {
        match ty.kind() {
            TypeKind::Int(bits) | TypeKind::Byte(bits) => u64::from(*bits),
            TypeKind::Float(kind) => kind.bits().into(),
            TypeKind::Pointer(space) => self.pointer_bits(*space).into(),
            TypeKind::Vector { element, lanes, .. } => self.size_in_bits(element) * u64::from(*lanes),
            TypeKind::Array { .. } | TypeKind::Struct { .. } => self.store_size(ty).saturating_mul(8),
            TypeKind::X86Amx => 8192,
            TypeKind::Target { .. } => self.pointer_bits(0).into(),
            _ => 0,
        }
    }

    /// The bytes that a store may overwrite.
    pub fn store_size(&self, ty: &Type) -> u64 {
        match ty.kind() {
            TypeKind::Array { element, len } => self.alloc_size(element).saturating_mul(*len),
            TypeKind::Struct { .. } => self.struct_layout(ty).size,
            _ => self.size_in_bits(ty).div_ceil(8),
        }
    }

    /// The distance between neighbours in an array.
    pub fn alloc_size(&self, ty: &Type) -> u64 {
        round_up(self.store_size(ty), self.abi_align(ty))
    }

    /// The alignment that the ABI demands.
    pub fn abi_align(&self, ty: &Type) -> u64 {
        self.alignment(ty).abi
    }

    /// The alignment that the target prefers.
    pub fn preferred_align(&self, ty: &Type) -> u64 {
        self.alignment(ty).preferred
    }

    /// The layout of a struct. Any other type has no fields.
    pub fn struct_layout(&self, ty: &Type) -> Arc<StructLayout> {
        let cache = || self.structs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(layout) = cache().get(ty) {
            return layout.clone();
        }
        let mut layout = StructLayout { align: 1, ..StructLayout::default() };
        if let TypeKind::Struct { fields, packed } = ty.kind() {
            for field in fields {
                let align = if *packed { 1 } else { self.abi_align(field) };
                let offset = round_up(layout.size, align);
                layout.offsets.push(offset);
                layout.size = offset.saturating_add(self.alloc_size(field));
                layout.align = layout.align.max(align);
            }
        }
        layout.size = round_up(layout.size, layout.align);
        cache().entry(ty.clone()).or_insert(Arc::new(layout)).clone()
    }

    fn alignment(&self, ty: &Type) -> Alignment {
        let both = |align| Alignment { abi: align, preferred: align };
        let listed_or_natural = |table: &BTreeMap<u64, Alignment>| {
            let listed = table.get(&self.size_in_bits(ty)).copied();
            listed.unwrap_or_else(|| both(self.store_size(ty).next_power_of_two()))
        };
        let of_pointer = |space| {
            let pointer = self.pointer(space);
            Alignment { abi: pointer.align, preferred: pointer.preferred_align }
        };
        let rules = &self.rules;
        match ty.kind() {
            TypeKind::Int(bits) | TypeKind::Byte(bits) => {
                let next_wider = rules.ints.range(u64::from(*bits)..).next();
                next_wider.or(rules.ints.last_key_value()).map_or(both(1), |entry| *entry.1)
            }
            TypeKind::Float(_) => listed_or_natural(&rules.floats),
            TypeKind::Pointer(space) => of_pointer(*space),
            TypeKind::Target { .. } => of_pointer(0),
            TypeKind::Vector { element, .. }
                if rules.vectors_align_as_elements && !rules.vectors.contains_key(&self.size_in_bits(ty)) =>
            {
                self.alignment(element)
            }
            TypeKind::Vector { .. } => listed_or_natural(&rules.vectors),
            TypeKind::Array { element, .. } => self.alignment(element),
            TypeKind::Struct { packed, .. } => {
                let align = self.struct_layout(ty).align;
                let abi = if *packed { 1 } else { align.max(rules.aggregates.abi) };
                Alignment { abi, preferred: align.max(rules.aggregates.preferred) }
            }
            TypeKind::X86Amx => both(64),
            _ => both(1),
        }
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
