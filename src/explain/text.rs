//! Values as text: integers in signed decimal, floats with their bits, pointers by what they point into.

use refines_check::Side;
use refines_check::counterexample::{
    Bits, Feed, ObjectKind, Point, Scalar, Step, Undef, lane_types, members,
};
use refines_ir::{ConstantKind, Flags, FloatKind, Operand, Type, TypeKind};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, ppc};

use super::replay::Replay;

/// How many members of a vector or an aggregate are shown.
const MAX_MEMBERS: usize = 16;

/// How many operands of an instruction are shown.
const MAX_OPERANDS: usize = 4;

impl Replay<'_> {
    /// An argument's value. What its uses take if it is undef is told elsewhere.
    pub fn input_text(&self, name: &str, ty: &Type, scalars: &[Scalar]) -> String {
        let lane = |(ty, scalar): (&Type, &Scalar)| match scalar.undef {
            Undef::Wholly if !scalar.is_poison => "undef".to_owned(),
            _ => self.scalar_text(name, ty, scalar),
        };
        arrange(ty, lane_types(ty, scalars.len()).into_iter().zip(scalars).map(lane).collect())
    }

    /// A value as one use sees it. A pointer is not described in terms of `name`, its own.
    pub fn value_text(&self, name: &str, ty: &Type, lanes: &[Scalar]) -> String {
        let lane = |(ty, scalar): (&Type, &Scalar)| {
            let text = self.scalar_text(name, ty, scalar);
            if scalar.undef == Undef::No || scalar.is_poison { text } else { format!("{text} from undef") }
        };
        let shown = lane_types(ty, lanes.len()).into_iter().zip(lanes).take(MAX_MEMBERS * MAX_MEMBERS);
        arrange(ty, shown.map(lane).collect())
    }

    /// One lane, without a word of undef.
    pub fn scalar_text(&self, name: &str, ty: &Type, scalar: &Scalar) -> String {
        let bits = &scalar.bits;
        match ty.kind() {
            _ if scalar.is_poison => "poison".to_owned(),
            TypeKind::Int(1) => bits.is_one().to_string(),
            &TypeKind::Float(kind) => {
                format!(
                    "{} (0x{:02$X})",
                    Real::new(kind, bits).decimal,
                    bits.to_biguint(),
                    bits.width() as usize / 4
                )
            }
            &TypeKind::Pointer(space) => self.pointer_text(name, space, scalar),
            _ => bits.to_bigint().to_string(),
        }
    }

    fn pointer_text(&self, name: &str, space: u32, pointer: &Scalar) -> String {
        let address = hexadecimal(&pointer.bits);
        let object = pointer.object.as_ref().filter(|object| !object.is_zero() && !pointer.is_wildcard);
        match object.and_then(|object| self.anchor(object)) {
            _ if space == 0 && pointer.bits.is_zero() && object.is_none() => "null".to_owned(),
            _ if pointer.is_wildcard => format!("{address} (from an integer)"),
            _ if object.is_none() => format!("{address} (in no object)"),
            Some((anchor, start)) if anchor != name && space == 0 => {
                offset_text(&anchor, &start, &pointer.bits)
            }
            Some((anchor, _)) if anchor != name => format!("{address} (in the object of {anchor})"),
            _ => address,
        }
    }

    /// A byte of memory, such as `%p + 4`.
    pub fn place_text(&self, object: &Bits, address: &Bits) -> String {
        let named = self.anchor(object).map(|(name, start)| offset_text(&name, &start, address));
        named.unwrap_or_else(|| hexadecimal(address))
    }

    /// The name that an object goes by, and the address which that name stands for: its own if it has one,
    /// or else that of the first value that points into it.
    pub fn anchor(&self, object: &Bits) -> Option<(String, Bits)> {
        let mut known = self.objects.iter().filter(|known| known.kind != ObjectKind::Exclusive);
        if let Some(known) = known.find(|known| known.number == *object) {
            return Some((known.name.clone(), known.address.clone()));
        }
        let address_in = |lanes: &[Scalar]| match lanes {
            [lane] if lane.object.as_ref() == Some(object) && !lane.is_poison => lane.address.clone(),
            _ => None,
        };
        let body = self.source.body();
        let mut arguments = self.arguments.iter().zip(body.values.values());
        let argument = arguments.find_map(|(lanes, it)| Some((address_in(lanes)?, format!("%{}", it.name))));
        let mut steps = [Side::Target, Side::Source].into_iter().flat_map(|side| &self.run(side).steps);
        let errno = || {
            self.extents
                .get(object)
                .filter(|_| *object == self.errno)
                .map(|it| (it.address.clone(), "errno".to_owned()))
        };
        let (address, name) = (argument.filter(|_| !object.is_zero()))
            .or_else(|| steps.find_map(|step| Some((address_in(&step.values.result)?, result_name(step)?))))
            .or_else(errno)?;
        (!object.is_zero()).then_some((name, address))
    }

    /// A clause such as `%x is 1 and %y is 2`, for those operands whose text does not show their value.
    pub fn operands_text(&self, point: &Point, lane: Option<usize>) -> Option<String> {
        let step = self.step(point.side, point.step);
        let mut clauses = Vec::new();
        for feed in self.feeds(point) {
            let Some(name) = operand_name(step, &feed) else { continue };
            let clause =
                match lane.filter(|_| feed.ty.is_vector() && feed.lanes.len() == step.values.result.len()) {
                    Some(lane) => {
                        let value = self.value_text("", feed.ty.scalar(), &feed.lanes[lane..=lane]);
                        format!("lane {lane} of {name} is {value}")
                    }
                    None => format!("{name} is {}", self.value_text(&name, &feed.ty, feed.lanes)),
                };
            let clause = clause + &self.unsigned_text(point, &feed).unwrap_or_default();
            if !clauses.contains(&clause) && clauses.len() < MAX_OPERANDS {
                clauses.push(clause);
            }
        }
        (!clauses.is_empty()).then(|| listing(&clauses))
    }

    /// The other reading of a negative operand, where `nuw` makes that the one that counts.
    fn unsigned_text(&self, point: &Point, feed: &Feed<'_>) -> Option<String> {
        let flags = self.step(point.side, point.step).instruction.flags;
        let is_read_unsigned = flags.contains(Flags::NUW) && feed.ty.int_width()? > 1;
        let operand = &feed.lanes[0];
        (is_read_unsigned && !operand.is_poison && operand.bits.is_negative())
            .then(|| format!(" ({} unsigned)", operand.bits.to_biguint()))
    }
}

/// The name of a step's result, with its sigil.
pub(super) fn result_name(step: &Step<'_>) -> Option<String> {
    step.instruction.result.map(|value| format!("%{}", step.body().values[value].name))
}

/// What to call an operand, unless its text shows its value.
pub(super) fn operand_name(step: &Step<'_>, feed: &Feed<'_>) -> Option<String> {
    match feed.operand {
        Operand::Local(value) => Some(format!("%{}", step.body().values[*value].name)),
        Operand::Constant(constant) if *constant.kind() == ConstantKind::Undef => {
            Some("the constant".to_owned())
        }
        _ => None,
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listing(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `1 byte` or `4 bytes`.
pub(super) fn bytes_text(count: &Bits) -> String {
    format!("{} byte{}", count.to_biguint(), if count.is_one() { "" } else { "s" })
}

pub(super) fn hexadecimal(bits: &Bits) -> String {
    format!("0x{:X}", bits.to_biguint())
}

fn offset_text(name: &str, start: &Bits, address: &Bits) -> String {
    match address.sub(&start.resize(address.width())) {
        offset if offset.is_zero() => name.to_owned(),
        offset if offset.is_negative() => format!("{name} - {}", offset.neg().to_biguint()),
        offset => format!("{name} + {}", offset.to_biguint()),
    }
}

/// Puts the texts of a value's lanes in the brackets of its type.
fn arrange(ty: &Type, lanes: Vec<String>) -> String {
    let is_uniform = |word: &&str| !lanes.is_empty() && lanes.iter().all(|lane| lane == word);
    if let Some(word) = ["poison", "undef"].into_iter().find(is_uniform) {
        return word.to_owned();
    }
    let (open, close, mut parts) = match ty.kind() {
        TypeKind::Vector { .. } if lanes.len() > 4 && lanes.iter().all(|lane| *lane == lanes[0]) => {
            return format!("splat ({})", lanes[0]);
        }
        TypeKind::Vector { .. } => ("<", ">", lanes),
        TypeKind::Array { .. } | TypeKind::Struct { .. } => {
            let (members, mut lanes) = (members(ty, lanes.len()), lanes.into_iter());
            let parts = members.map(|(member, count)| arrange(member, lanes.by_ref().take(count).collect()));
            let parts = parts.take(MAX_MEMBERS + 1).collect();
            if matches!(ty.kind(), TypeKind::Array { .. }) { ("[", "]", parts) } else { ("{ ", " }", parts) }
        }
        _ => return lanes.concat(),
    };
    if parts.len() > MAX_MEMBERS {
        parts.splice(MAX_MEMBERS.., ["…".to_owned()]);
    }
    format!("{open}{}{close}", parts.join(", "))
}

/// What a report needs to know of a floating-point value.
pub(super) struct Real {
    pub decimal: String,
    pub is_nan: bool,
    pub is_zero: bool,
}

impl Real {
    pub fn new(kind: FloatKind, bits: &Bits) -> Self {
        let bits = bits.to_u128().expect("no float is wider than 128 bits");
        // Rust gives the shortest decimal that reads back as the same value.
        match kind {
            FloatKind::Float => Self::of::<Single>(bits, Some(format!("{:?}", f32::from_bits(bits as u32)))),
            FloatKind::Double => Self::of::<Double>(bits, Some(format!("{:?}", f64::from_bits(bits as u64)))),
            FloatKind::Half => Self::of::<Half>(bits, None),
            FloatKind::BFloat => Self::of::<BFloat>(bits, None),
            FloatKind::X86Fp80 => Self::of::<X87DoubleExtended>(bits, None),
            FloatKind::Fp128 => Self::of::<Quad>(bits, None),
            FloatKind::PpcFp128 => Self::of::<ppc::DoubleDouble>(bits, None),
        }
    }

    fn of<F: Float>(bits: u128, shortest: Option<String>) -> Self {
        let value = F::from_bits(bits);
        let decimal = match shortest.unwrap_or_else(|| value.to_string()) {
            _ if value.is_nan() => (if value.is_signaling() { "signalling NaN" } else { "NaN" }).to_owned(),
            _ if value.is_infinite() => (if value.is_negative() { "-inf" } else { "inf" }).to_owned(),
            whole if !whole.contains(['.', 'e', 'E']) => whole + ".0",
            decimal => decimal,
        };
        Self { decimal, is_nan: value.is_nan(), is_zero: value.is_zero() }
    }
}
