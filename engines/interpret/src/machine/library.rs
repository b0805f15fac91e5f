//! The C library's allocators, strings and process control, and C++'s `new` and `delete`.

use refines_ir::{AllocKind, Function, Keyword};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::access::{Place, advance};
use super::call::Invocation;
use super::library_names::has_meaning;
use super::{Machine, Role, broken};
use crate::memory::{Allocation, Kind, key_of};
use crate::operations::integer;
use crate::program::code::Interest;
use crate::stop::{Flow, Stop, undefined, unsupported};
use crate::storage::Byte;
use crate::value::{Lane, Scalar, Value, mask};

const BYTE: Scalar = Scalar::Int(8);

impl<'m> Machine<'_, '_, 'm, '_> {
    /// A call of a function that the module only declares.
    #[inline(never)]
    pub(super) fn declared(&mut self, function: &'m Function, call: &Invocation<'_, 'm>) -> Flow<Value> {
        let name = &*function.name;
        let is_allocator =
            function.attributes.alloc_kind().is_some() || function.attributes.alloc_size().is_some();
        if !has_meaning(function) {
            return self.unknown(Some(function), call);
        }
        let signature = self.signature(function, call);
        if signature[1..].contains('p') && call.site.is_some_and(|site| site.label.is_some()) {
            self.doubt("aliasing metadata on a call of the library")?;
        }
        let result = match self.library(name, &signature, call)? {
            None if is_allocator => self.custom_allocator(function, call)?,
            None => self.standard_io(name, &signature, call)?,
            found => found,
        };
        match result.map_or_else(|| self.exception_runtime(name, &signature, call), |lane| Ok(Some(lane)))? {
            Some(_) if call.result.lanes.is_empty() => Ok(Value::new()),
            Some(lane) => {
                Ok(smallvec![Lane { bits: lane.bits & mask(call.result.scalar().width()), ..lane }])
            }
            None => unsupported(format!("the library function @{name}")),
        }
    }

    /// A letter for the result and for each named parameter: `v`oid, `p`ointer, `f`loat, or `i` for any integer.
    fn signature(&self, function: &Function, call: &Invocation<'_, 'm>) -> String {
        let shapes =
            std::iter::once(call.result).chain(call.args.iter().take(function.params.len()).map(|arg| arg.1));
        let letters = shapes.map(|shape| match shape.lanes[..] {
            [] => 'v',
            [(_, Scalar::Pointer(_))] => 'p',
            [(_, Scalar::Int(16..))] => 'i',
            [(_, Scalar::Float(_))] => 'f',
            _ => '?',
        });
        letters.collect()
    }

    /// An argument for which poison and undef are UB.
    pub(super) fn number(&mut self, call: &Invocation<'_, 'm>, position: usize) -> Flow<u64> {
        if !call.arg(position).is_defined() {
            self.doubt("an argument of a library function that is not defined")?;
        }
        Ok(self.require(call.arg(position), "the argument")? as u64)
    }

    /// The result, which is ignored for a `void` function, if the function is covered.
    fn library(&mut self, name: &str, signature: &str, call: &Invocation<'_, 'm>) -> Flow<Option<Lane>> {
        let (a, b, width) = (call.arg(0), call.arg(1), call.result.scalar().width());
        let undef = Byte::undef(self.run.at.start);
        Ok(Some(match (name, signature) {
            ("malloc", "pi") => {
                self.number(call, 0).and_then(|size| self.allocate("malloc", size, 16, undef))?
            }
            ("calloc", "pii") => {
                let size = self.number(call, 0)?.saturating_mul(self.number(call, 1)?);
                self.allocate("malloc", size, 16, Byte::ZERO)?
            }
            ("aligned_alloc", "pii") => {
                let (align, size) = (self.number(call, 0)?, self.number(call, 1)?);
                self.allocate("malloc", size, align, undef)?
            }
            ("realloc", "ppi") => {
                self.number(call, 1).and_then(|size| self.reallocate("malloc", a, size, 16))?
            }
            ("free", "vp") => self.free("malloc", a).map(|()| a)?,
            ("_Znwm" | "_Znam" | "_Znwj" | "_Znaj", "pi") => {
                self.number(call, 0).and_then(|size| self.allocate(&name[3..4], size, 16, undef))?
            }
            ("_ZdlPv" | "_ZdlPvm" | "_ZdlPvj" | "_ZdaPv" | "_ZdaPvm" | "_ZdaPvj", "vp" | "vpi") => {
                let size = b.is_defined().then_some(b.bits as u64);
                self.free_sized(if &name[3..4] == "l" { "w" } else { "a" }, a, size).map(|()| a)?
            }

            ("memcpy" | "memmove", "pppi") | ("memset", "ppii") => self.bulk(name, call).map(|()| a)?,
            ("memcmp" | "bcmp" | "strncmp", "ippi") | ("strcmp", "ipp") => {
                let limit = if name == "strcmp" { u64::MAX } else { self.number(call, 2)? };
                let difference = self.compare_bytes(a, b, limit, name.starts_with("str"))?;
                let fixed = if name == "bcmp" { Interest::IsZero } else { Interest::Sign };
                let is_unseen = call.site.is_some_and(|site| site.interest <= fixed)
                    && !call.contract.result.may_poison();
                if difference != 0 && !is_unseen {
                    self.doubt("a comparison of bytes, of whose result the library may choose what is used")?;
                }
                Lane::new(difference as u128)
            }
            ("strlen", "ip") => Lane::new(self.string(a, u64::MAX)?.len() as u128),
            ("strnlen", "ipi") => {
                Lane::new(self.number(call, 1).and_then(|limit| self.string(a, limit))?.len() as u128)
            }
            ("strspn" | "strcspn", "ipp") => {
                let (text, set) = (self.string(a, u64::MAX)?, self.string(b, u64::MAX)?);
                let set = FxHashSet::from_iter(set);
                Lane::new(text.iter().take_while(|it| set.contains(it) == (name == "strspn")).count() as u128)
            }
            ("strcpy" | "stpcpy" | "strcat", "ppp") => {
                let start = if name == "strcat" { self.string(a, u64::MAX)?.len() as u64 } else { 0 };
                let length = self.string(b, u64::MAX)?.len() as u64;
                self.copy_string(advance(a, start), b, length + 1)?;
                if name == "stpcpy" { advance(a, length) } else { a }
            }
            ("strncpy", "pppi") => {
                let limit = self.number(call, 2)?;
                let length = self.string(b, limit)?.len() as u64;
                self.copy_string(a, b, length)?;
                (length..limit).try_for_each(|offset| {
                    self.spend(1).and_then(|()| self.store(a, offset, BYTE, Lane::ZERO))
                })?;
                a
            }
            ("strdup", "pp") => {
                let size = self.string(a, u64::MAX)?.len() as u64 + 1;
                let copy = self.allocate("malloc", size, 16, undef)?;
                self.copy_string(copy, a, size).map(|()| copy)?
            }
            ("strchr" | "strrchr", "ppi") => {
                let (wanted, mut text) = (self.number(call, 1)? as u8, self.string(a, u64::MAX)?);
                text.push(0);
                let found = if name == "strchr" {
                    text.iter().position(|&it| it == wanted)
                } else {
                    text.iter().rposition(|&it| it == wanted)
                };
                found.map_or(Lane::ZERO, |offset| advance(a, offset as u64))
            }
            ("memchr", "ppii") => {
                let (wanted, size) = (self.number(call, 1)? as u8, self.number(call, 2)?);
                for offset in 0..size {
                    if self.byte(a, offset)? == wanted {
                        return Ok(Some(advance(a, offset)));
                    }
                }
                Lane::ZERO
            }
            ("atoi" | "atol", "ip") if self.role == Role::Program => {
                let text = String::from_utf8_lossy(&self.string(a, u64::MAX)?).trim_start().to_owned();
                let digits = text
                    .char_indices()
                    .take_while(|&(at, it)| it.is_ascii_digit() || at == 0 && "+-".contains(it))
                    .count();
                Lane::new(text[..digits].parse::<i64>().unwrap_or(0) as u128)
            }
            ("isdigit", "ii") => {
                let is_digit = u8::try_from(self.number(call, 0)?).is_ok_and(|it| it.is_ascii_digit());
                let is_unseen = call.site.is_some_and(|site| site.interest == Interest::IsZero);
                if self.role == Role::Source && (is_digit && !is_unseen || a.bits > 255)
                    || call.contract.result.may_poison()
                {
                    self.doubt("an answer of isdigit that the library may choose")?;
                }
                // Its true is glibc's.
                Lane::new(u128::from(is_digit) << 11)
            }
            ("abs" | "labs" | "llabs", "ii") => {
                let result = integer::intrinsic("abs", width, width, &[a, Lane::new(1)], self.run.at.start);
                result
                    .filter(|lane| lane.is_defined())
                    .map_or_else(|| unsupported("abs of the least integer"), Ok)?
            }

            ("exit", "vi") if self.role == Role::Program => return self.exit(a),
            ("exit" | "_exit" | "_Exit", "vi") => return self.end_process(Stop::Exited(a)),
            ("abort" | "_ZSt9terminatev" | "__cxa_pure_virtual" | "__stack_chk_fail", "v")
            | ("__assert_fail", "vppip") => return self.end_process(Stop::Aborted),
            ("atexit", "ip") | ("__cxa_atexit", "ippp") if self.role == Role::Program => {
                self.exit_handlers.push((a, (name != "atexit").then_some(b)));
                Lane::ZERO
            }
            ("__cxa_guard_acquire", "ip") if self.role == Role::Program => {
                Lane::new((self.byte(a, 0)? == 0).into())
            }
            ("__cxa_guard_release", "vp") if self.role == Role::Program => {
                self.store(a, 0, BYTE, Lane::new(1)).map(|()| a)?
            }
            (_, "ff" | "fff" | "ffff")
                if call.args.iter().all(|arg| arg.1.scalar() == call.result.scalar()) =>
            {
                return Ok(self.libm(name, call));
            }
            _ => return Ok(None),
        }))
    }

    /// No function that is covered reads `errno`, so these need not set it.
    fn libm(&self, name: &str, call: &Invocation<'_, 'm>) -> Option<Lane> {
        let stem = match call.result.scalar().width() {
            32 => name.strip_suffix('f')?,
            64 => name,
            _ => name.strip_suffix('l')?,
        };
        let stem = match stem {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            other => other,
        };
        self.pure_intrinsic(stem, call)?.first().copied()
    }

    fn custom_allocator(&mut self, function: &Function, call: &Invocation<'_, 'm>) -> Flow<Option<Lane>> {
        let attributes = &function.attributes;
        let (Some(kind), Some(family)) = (attributes.alloc_kind(), attributes.string("alloc-family")) else {
            return Ok(None);
        };
        let marked = |keyword| function.params.iter().position(|param| param.attributes.has(keyword));
        let old = marked(Keyword::AllocPtr).map(|position| call.arg(position));
        if kind.contains(AllocKind::FREE) {
            return old
                .filter(|_| call.result.lanes.is_empty())
                .map(|old| self.free(family, old).map(|()| old))
                .transpose();
        }
        let Some((size, count)) = attributes.alloc_size() else { return Ok(None) };
        let size = self
            .number(call, size as usize)?
            .saturating_mul(count.map_or(Ok(1), |count| self.number(call, count as usize))?);
        let align = marked(Keyword::AllocAlign)
            .map_or(Ok(call.contract.result.align.max(1)), |position| self.number(call, position))?;
        match old {
            Some(old) if kind.contains(AllocKind::REALLOC) => {
                self.reallocate(family, old, size, align).map(Some)
            }
            _ if kind.contains(AllocKind::ALLOC | AllocKind::ZEROED) => {
                self.allocate(family, size, align, Byte::ZERO).map(Some)
            }
            _ if kind.contains(AllocKind::ALLOC | AllocKind::UNINITIALIZED) => {
                self.allocate(family, size, align, Byte::undef(self.run.at.start)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// An allocation always succeeds. That of the target may, so that of the source must be taken to.
    pub(super) fn allocate(&mut self, family: &str, size: u64, align: u64, fill: Byte) -> Flow<Lane> {
        if !align.is_power_of_two() || align > 1 << 20 {
            return unsupported(format!("an allocation aligned to {align}"));
        }
        if size == 0 {
            self.doubt("an allocation of no bytes")?;
        }
        self.touch_world()?;
        self.spend(size.min(1 << 14) / 64)?;
        self.memory.allocate(
            Allocation { kind: Kind::Heap(key_of(family)), size, align, fill, is_private: false },
            self.calls,
            self.run.at,
        )
    }

    fn reallocate(&mut self, family: &str, old: Lane, size: u64, align: u64) -> Flow<Lane> {
        if size == 0 {
            return unsupported("a reallocation to no bytes");
        }
        let new = self.allocate(family, size, align, Byte::undef(self.run.at.start))?;
        if let Some(root) = self.root_of(old)? {
            match self.memory.object(root).kind {
                Kind::Heap(_) => {
                    self.copy(new, old, size.min(self.memory.object(root).size()), false, None)?
                }
                Kind::Input => return unsupported("reallocating an object that the caller provides"),
                _ => {}
            }
        }
        self.free(family, old).map(|()| new)
    }

    pub(super) fn free(&mut self, family: &str, pointer: Lane) -> Flow<()> {
        self.free_sized(family, pointer, None)
    }

    fn free_sized(&mut self, family: &str, pointer: Lane, size: Option<u64>) -> Flow<()> {
        if self.require(pointer, "the pointer")? == 0 {
            return Ok(());
        }
        let place = self.locate(pointer, 0)?;
        let (root, is_input) = (place.root, self.memory.object(place.root).kind == Kind::Input);
        if is_input {
            self.free_input(place, (key_of(family), size))?;
        }
        let object = self.memory.object(root);
        match object.kind {
            Kind::Input => {}
            Kind::Heap(_) if place.address != object.extent.start => {
                return self.undefined_for(root, "the pointer is not the start of the object");
            }
            Kind::Heap(own) if own == key_of(family) => {}
            Kind::Heap(_) => {
                return self.undefined_for(root, "the object is of another family of allocators");
            }
            _ => return self.undefined_for(root, "the object is not on the heap"),
        }
        if let Some(span) = self.bar_on_freeing(pointer.provenance, object.born) {
            return broken("the object is freed under `nofree`", span);
        }
        let end = if is_input { self.memory.reached[root.index()].end } else { object.extent.end };
        self.check_promises(pointer, place, end.max(place.address + 1) - place.address, true, None)?;
        // Up to LLVM 22, `dereferenceable` lets the target load from an input after this.
        if !is_input || self.role == Role::Source {
            self.memory.end_life(root, self.run.at);
        }
        Ok(())
    }

    /// An input comes from the allocator that the source frees it with, and has the size that the source gives.
    fn free_input(&mut self, place: Place, (family, size): (u64, Option<u64>)) -> Flow<()> {
        let (index, role) = (place.root.index(), self.role);
        let reached = self.memory.reached[index].clone();
        let input = &mut self.outside().objects[index];
        let is_start = place.address == input.origin;
        if role == Role::Source {
            input.freed_as = Some((family, size));
            let end = size
                .map_or(input.extent.end, |size| place.address.saturating_add(size).min(input.extent.end));
            self.memory.object_mut(place.root).extent = place.address..end;
            if !is_start || reached.start < place.address || reached.end > end {
                self.doubt("an input is freed that is also used outside the allocation")?;
            }
            return Ok(());
        }
        match input.freed_as {
            None => unsupported("freeing an input that the source does not free"),
            Some(_) if !is_start => undefined("the pointer is not the start of the object", None),
            Some((own, _)) if own != family => {
                undefined("the object is of another family of allocators", None)
            }
            Some((_, own)) if own.zip(size).is_some_and(|(own, size)| own != size) => {
                undefined("the object has another size than `delete` is given", None)
            }
            Some(_) => Ok(()),
        }
    }

    fn byte(&mut self, pointer: Lane, offset: u64) -> Flow<u8> {
        self.spend(1)?;
        let lane = self.load(pointer, offset, BYTE)?;
        if !lane.is_defined() {
            self.choose("a library function reads bytes that are not defined")?;
        }
        Ok(lane.bits as u8)
    }

    /// The bytes before the first zero, or the first `limit` of them.
    pub(super) fn string(&mut self, pointer: Lane, limit: u64) -> Flow<Vec<u8>> {
        let bytes = (0..limit).map(|offset| self.byte(pointer, offset));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    fn copy_string(&mut self, to: Lane, from: Lane, size: u64) -> Flow<()> {
        if size > 0 && to.bits == from.bits {
            return undefined("a string is copied onto itself", None);
        }
        self.copy(to, from, size, false, None)
    }

    /// The difference of the first bytes that differ, or 0.
    fn compare_bytes(&mut self, a: Lane, b: Lane, limit: u64, are_strings: bool) -> Flow<i128> {
        if !are_strings && limit > 0 {
            self.access(a, limit, 1, false, None)?;
            self.access(b, limit, 1, false, None)?;
        }
        let mut difference = 0;
        for offset in 0..limit {
            let (x, y) = (self.byte(a, offset)?, self.byte(b, offset)?);
            if difference == 0 {
                difference = i128::from(x) - i128::from(y);
            }
            // LLVM may expand `memcmp` so that poison after the first difference still reaches the result.
            if are_strings && (x == 0 || difference != 0) || self.role == Role::Program && difference != 0 {
                break;
            }
        }
        Ok(difference)
    }
}
