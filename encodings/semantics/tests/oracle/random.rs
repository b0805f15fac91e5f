//! Seeded choices, and values that favour the corners of their types.

use refines_ir::{FloatKind, Type};
use refines_term::Bits;

use crate::case::{Lanes, scalars, width};

/// The SplitMix64 generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.next() % end as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn bits(&mut self, width: u32) -> Bits {
        let words: Vec<Bits> = (0..width.div_ceil(64)).map(|_| Bits::new(64, self.next().into())).collect();
        Bits::concat_all(&words).trunc(width)
    }

    /// Arguments, of which some are the same as an earlier one, or nearly.
    pub fn arguments(&mut self, parameters: &[Type]) -> Lanes {
        let mut lanes: Vec<(&Type, Bits)> = Vec::new();
        for ty in parameters.iter().flat_map(scalars) {
            let earlier: Vec<&Bits> =
                lanes.iter().filter(|(other, _)| *other == ty).map(|(_, bits)| bits).collect();
            let value = match (self.below(12), ty.float_kind()) {
                (0, _) if !earlier.is_empty() => self.pick(&earlier).clone(),
                (1, None) if !earlier.is_empty() => self.pick(&earlier).neg().add(&self.near_zero(width(ty))),
                (1, Some(_)) if !earlier.is_empty() => self.pick(&earlier).xor(&Bits::signed_min(width(ty))),
                (_, None) => self.integer(width(ty)),
                (_, Some(kind)) => self.float(kind),
            };
            lanes.push((ty, value));
        }
        lanes.into_iter().map(|(_, bits)| Some(bits)).collect()
    }

    fn near_zero(&mut self, width: u32) -> Bits {
        Bits::from_i64(width, self.pick(&[-1, 0, 0, 1]))
    }

    pub fn integer(&mut self, width: u32) -> Bits {
        let position = self.below(width as usize) as u32;
        match self.below(9) {
            0 => self.near_zero(width),
            1 => Bits::signed_min(width).add(&self.near_zero(width)),
            2 => Bits::one(width).shl_by(position).add(&self.near_zero(width)),
            3 => Bits::new(width, self.below(width as usize + 2) as u128),
            4 => Bits::from_i64(width, self.below(17) as i64 - 8),
            5 => self.bits(width).lshr_by(position),
            6 => self.bits(width).lshr_by(position).not(),
            7 => self.bits(width).shl_by(position),
            _ => self.bits(width),
        }
    }

    /// Any encoding, except those of `x86_fp80` whose leading bit is wrong.
    fn float(&mut self, kind: FloatKind) -> Bits {
        let (exponent_bits, fraction_bits) = match kind {
            FloatKind::Half => (5, 10),
            FloatKind::BFloat => (8, 7),
            FloatKind::Float => (8, 23),
            FloatKind::Double => (11, 52),
            FloatKind::X86Fp80 => (15, 63),
            FloatKind::Fp128 | FloatKind::PpcFp128 => (15, 112),
        };
        let (bias, precision) = ((1 << (exponent_bits - 1)) - 1, i64::from(fraction_bits));
        let exponent = match self.below(10) {
            0 => 0,
            1 => -1,
            2 => self.pick(&[1, 2, -2, -3]),
            // Where integers and narrower formats end.
            3 => bias + self.pick(&[7, 8, 15, 16, 31, 32, 63, 64, 127, -14, -24, -25, -126, -149, -150]),
            4 => bias + self.pick(&[precision, -precision]) + self.pick(&[-2, -1, 0, 1]),
            5 => self.next() as i64,
            6 => bias,
            _ => bias - 3 + self.below(10) as i64,
        };
        let whole_bits = exponent.wrapping_sub(bias);
        let exponent = Bits::from_i64(exponent_bits, exponent);
        let fraction = match self.below(8) {
            // Halfway between two integers.
            6 | 7 if (0..precision).contains(&whole_bits) => self
                .bits(fraction_bits)
                .or(&Bits::one(fraction_bits))
                .shl_by((precision - 1 - whole_bits) as u32),
            0 | 1 => Bits::zero(fraction_bits),
            2 => self.bits(fraction_bits).shl_by(fraction_bits - 3),
            3 => self.bits(fraction_bits),
            _ => self.integer(fraction_bits),
        };
        let leading = (kind == FloatKind::X86Fp80).then(|| Bits::from_bool(!exponent.is_zero()));
        let parts = [Some(fraction), leading, Some(exponent), Some(self.bits(1))];
        Bits::concat_all(&parts.into_iter().flatten().collect::<Vec<_>>())
    }
}
