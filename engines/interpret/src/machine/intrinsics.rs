//! The target-independent intrinsics.

use refines_ir::{BinaryOp, Flags, FloatOp};
use smallvec::{SmallVec, smallvec};

use super::access::advance;
use super::call::Invocation;
use super::{Machine, Role};
use crate::operations::{float, integer};
use crate::stop::{Flow, Stop, undefined, unsupported};
use crate::storage::{Byte, encode};
use crate::value::{Lane, Provenance, Scalar, State, Value, mask};

impl<'m> Machine<'_, '_, 'm, '_> {
    #[inline(never)]
    pub(super) fn intrinsic(&mut self, name: &str, call: &Invocation<'_, 'm>) -> Flow<Value> {
        let (width, count) = (call.result.scalar().width(), call.result.lanes.len());
        let (first, nothing) = (call.arg(0), Ok(Value::new()));
        let vector = |position: usize| call.args.get(position).map_or(&[][..], |arg| &arg.0);
        let one = |lane| Ok(smallvec![lane]);
        match name {
            "donothing" | "sideeffect" | "prefetch" | "fake.use" | "va_end" | "pseudoprobe" => nothing,
            "assume" if self.require(first, "the assumption")? == 0 => {
                undefined("the assumption is false", None)
            }
            "assume" => nothing,
            "expect" | "expect.with.probability" | "ssa.copy" | "threadlocal.address" => Ok(vector(0).into()),
            "trap" | "ubsantrap" => self.end_process(Stop::Aborted),
            "invariant.start" => self.start_invariance(first, call.arg(1)).and(one(Lane::chosen(0, width))),
            "invariant.end" => {
                self.end_invariance();
                nothing
            }
            "is.constant" => one(Lane::chosen(0, width)),
            "objectsize" => one(Lane::chosen(if call.arg(1).bits == 0 { mask(width) } else { 0 }, width)),
            "vscale" if u128::from(self.program.vscale) <= mask(width) => {
                one(Lane::new(self.program.vscale.into()))
            }
            "eh.typeid.for" => one(self.type_id(first)),
            "stacksave" => one(Lane::chosen(self.allocas.len() as u128, width)),
            "stackrestore" if first.state == State::Chosen => {
                let own = self.frames.last().map_or(0, |frame| frame.allocas);
                self.release_allocas(own.max(first.bits as usize));
                nothing
            }
            "va_start" => self.start_variadic(first).and(nothing),
            "va_copy" => self.copy_variadic(first, call.arg(1)).and(nothing),
            "ptrmask" if count == 1 => {
                let address = self.address_as_integer(first, width)?;
                let masked = integer::binary(BinaryOp::And, Flags::NONE, width, address, call.arg(1), 0);
                let is_moved_blindly = !address.is_defined() && address.open & !call.arg(1).bits != 0;
                let lane = Lane { bits: masked.bits, ..first };
                one(if masked.is_poison() {
                    masked
                } else if is_moved_blindly || !call.arg(1).is_defined() {
                    lane.doubtful()
                } else {
                    lane
                })
            }
            "load.relative" => {
                let offset = self.require(call.arg(1), "the offset")? as u64;
                let distance = self.load(first, offset, Scalar::Int(32))?;
                self.doubt("llvm.load.relative")?;
                one(Lane { provenance: Provenance::WILDCARD, ..advance(first, distance.bits as i32 as u64) })
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                self.bulk(name, call).and(nothing)
            }
            "masked.load" | "masked.store" | "masked.gather" | "masked.scatter" => self.masked(name, call),
            "vp.load" | "vp.store" | "vp.gather" | "vp.scatter" => self.masked(name, call),
            "experimental.get.vector.length" => {
                let units = if call.arg(2).bits == 0 { 1 } else { self.program.vscale };
                let most = call.arg(1).bits * u128::from(units);
                if most == 0 || most > mask(31) {
                    return unsupported("a vector of this length");
                }
                // This hardware always takes as many elements as it can.
                one(Lane::derive(&[first], width, Some(first.bits.min(most)), true, 0))
            }

            "stepvector" => Ok((0..count as u128).map(|index| Lane::new(index & mask(width))).collect()),
            "vector.reverse" => Ok(vector(0).iter().rev().copied().collect()),
            "vector.interleave2" => Ok(vector(0).iter().zip(vector(1)).flat_map(|(a, b)| [*a, *b]).collect()),
            "vector.deinterleave2" => {
                Ok((0..2).flat_map(|start| vector(0).iter().skip(start).step_by(2)).copied().collect())
            }
            "get.active.lane.mask" if call.arg(1).bits != 0 => {
                let is_active = |index| Some(u128::from(first.bits.saturating_add(index) < call.arg(1).bits));
                Ok((0..count as u128)
                    .map(|index| Lane::derive(&[first, call.arg(1)], 1, is_active(index), true, 0))
                    .collect())
            }
            _ => match self.pure_intrinsic(name, call) {
                Some(value) => Ok(value),
                None => unsupported(format!("the intrinsic llvm.{name}")),
            },
        }
    }

    /// An intrinsic that works lane by lane, or reduces a vector.
    pub(super) fn pure_intrinsic(&self, name: &str, call: &Invocation<'_, 'm>) -> Option<Value> {
        let (scalar, at) = (call.args.first()?.1.scalar(), self.run.at.start);
        let apply = |name: &str, result_width, operands: &[Lane]| match scalar {
            Scalar::Float(kind) => float::intrinsic(name, kind, result_width, operands),
            Scalar::Int(width) => integer::intrinsic(name, width, result_width, operands, at),
            Scalar::Pointer(_) => None,
        };
        let width = scalar.width();
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            let combine = |a: Lane, b: &Lane| match (operation, scalar) {
                ("fadd" | "fmul", Scalar::Float(kind)) => {
                    Some(float::binary(FloatOp::from_name(operation)?, kind, a, *b))
                }
                ("fmax", _) => apply("maxnum", width, &[a, *b]),
                ("fmin", _) => apply("minnum", width, &[a, *b]),
                (_, Scalar::Float(_)) => apply(operation.get(1..)?, width, &[a, *b]),
                _ => match BinaryOp::from_name(operation) {
                    Some(op) => Some(integer::binary(op, Flags::NONE, width, a, *b, at)),
                    None => apply(operation, width, &[a, *b]),
                },
            };
            let mut lanes = call.args.iter().flat_map(|arg| &arg.0);
            let first = *lanes.next()?;
            return Some(smallvec![lanes.try_fold(first, combine)?]);
        }
        let operands = |lane: usize| -> Option<SmallVec<[Lane; 3]>> {
            call.args.iter().map(|(value, _)| value.get(lane).or(value.first()).copied()).collect()
        };
        let lanes = 0..call.args[0].0.len();
        if name.ends_with(".with.overflow") {
            let both = lanes.map(|lane| {
                integer::with_overflow(name, width, *operands(lane)?.first()?, *operands(lane)?.get(1)?)
            });
            let both: SmallVec<[[Lane; 2]; 1]> = both.collect::<Option<_>>()?;
            return Some((0..2).flat_map(|half| both.iter().map(move |pair| pair[half])).collect());
        }
        lanes.map(|lane| apply(name, call.result.scalar().width(), &operands(lane)?)).collect()
    }

    /// `memcpy`, `memmove` and `memset`, as intrinsics or from the C library.
    pub(super) fn bulk(&mut self, name: &str, call: &Invocation<'_, 'm>) -> Flow<()> {
        let (to, from, length) = (call.arg(0), call.arg(1), call.arg(2));
        if length.state > State::Chosen {
            self.doubt("a length that may be undef or poison")?;
        }
        let size = self.require(length, "the length")?.try_into().unwrap_or(u64::MAX);
        let label = call.site.and_then(|site| site.label);
        if call.args.get(3).is_some_and(|_| call.arg(3).bits != 0) {
            self.run.lists_all_ordered = false;
            self.synchronise()?;
        }
        if size == 0 {
            return Ok(());
        }
        if name.starts_with("memset") {
            let (place, byte) = (self.access(to, size, 1, true, label)?, &mut [Byte::ZERO]);
            encode(
                Lane::partly(from.bits & 0xff, from.open & 0xff, from.state, from.origin),
                Scalar::Int(8),
                byte,
            );
            self.note_range(place, size);
            return self.fill(place, size, byte[0]);
        }
        self.copy(to, from, size, name == "memmove", label)?;
        for &(offset, length, label) in
            call.site.filter(|_| self.role == Role::Source).map_or(&[][..], |site| &site.fields)
        {
            for (pointer, writes) in
                [(from, false), (to, true)].into_iter().filter(|_| offset.saturating_add(length) <= size)
            {
                let place = self.locate(advance(pointer, offset), length)?;
                self.check_label(label, place, length, writes)?;
            }
        }
        Ok(())
    }

    fn masked(&mut self, name: &str, call: &Invocation<'_, 'm>) -> Flow<Value> {
        let writes = name.ends_with(".store") || name.ends_with(".scatter");
        let (is_contiguous, has_length) =
            (name.ends_with(".load") || name.ends_with(".store"), name.starts_with("vp."));
        // Before LLVM 22 the alignment is an operand, after the pointer.
        let (pointers, has_operand) = (usize::from(writes), call.args.len() == 4 && !has_length);
        let Some((enabled, _)) = call.args.get(pointers + 1 + usize::from(has_operand)) else {
            return unsupported("this masked access");
        };
        let (last, poison) = (call.args.len() - 1, smallvec![Lane::poison(self.run.at.start); enabled.len()]);
        let (data, shape) = match (writes, has_length) {
            (true, _) => (&call.args[0].0, call.args[0].1),
            (false, true) => (&poison, call.result),
            (false, false) => (&call.args[last].0, call.args[last].1),
        };
        let length = if has_length {
            self.require(call.arg(last), "the vector length")?
        } else {
            enabled.len() as u128
        };
        if length > enabled.len() as u128 {
            return undefined("the vector length is past the last lane", None);
        }
        let align = if has_operand {
            call.arg(pointers + 1).bits as u64
        } else {
            call.contract.params[pointers].align
        };
        if shape.is_packed || !align.max(1).is_power_of_two() || data.len() != enabled.len() {
            return unsupported("this masked access");
        }
        let mut result = if writes { Value::new() } else { data.clone() };
        for (index, &(offset, scalar)) in shape.lanes.iter().enumerate().take(length as usize) {
            if !enabled[index].is_defined() {
                self.choose("a lane of the mask is not defined")?;
            }
            if enabled[index].bits == 0 {
                continue;
            }
            let pointers = &call.args[pointers].0;
            let (pointer, align) = match (is_contiguous, offset) {
                (false, _) => (pointers[index], align),
                (true, 0) => (pointers[0], align),
                (true, _) => (advance(pointers[0], offset), align.min(1 << offset.trailing_zeros())),
            };
            let place = self.access(
                pointer,
                scalar.size() as u64,
                align.max(1),
                writes,
                call.site.and_then(|site| site.label),
            )?;
            if writes {
                self.write_lane(place, scalar, data[index])?
            } else {
                result[index] = self.read_lane(place, scalar, None)?
            }
        }
        Ok(result)
    }
}
