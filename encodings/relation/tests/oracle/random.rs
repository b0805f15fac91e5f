//! Seeded choices, and values that favour the corners of their types.

use fastrand::Rng;
use refines_ir::{FloatKind, Type};
use refines_term::Bits;

use crate::case::{Lanes, scalars, width};

pub trait RngExt {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T;
    fn bits(&mut self, width: u32) -> Bits;
    /// Arguments, of which some are the same as an earlier one, or nearly.
    fn arguments(&mut self, parameters: &[Type]) -> Lanes;
    fn integer(&mut self, width: u32) -> Bits;
}

impl RngExt for Rng {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.usize(..options.len())].clone()
    }

    fn bits(&mut self, width: u32) -> Bits {
        let words: Vec<Bits> = (0..width.div_ceil(64)).map(|_| Bits::new(64, self.u64(..).into())).collect();
        Bits::concat_all(&words).trunc(width)
    }

    fn arguments(&mut self, parameters: &[Type]) -> Lanes {
        let mut lanes: Vec<(&Type, Bits)> = Vec::new();
        for ty in parameters.iter().flat_map(scalars) {
            let earlier: Vec<&Bits> =
                lanes.iter().filter(|(other, _)| *other == ty).map(|(_, bits)| bits).collect();
            let value = match (self.usize(..12), ty.float_kind()) {
                (0, _) if !earlier.is_empty() => self.pick(&earlier).clone(),
                (1, None) if !earlier.is_empty() => {
                    self.pick(&earlier).neg().add(&near_zero(self, width(ty)))
                }
                (1, Some(_)) if !earlier.is_empty() => self.pick(&earlier).xor(&Bits::signed_min(width(ty))),
                (_, None) => self.integer(width(ty)),
                (_, Some(kind)) => float(self, kind),
            };
            lanes.push((ty, value));
        }
        lanes.into_iter().map(|(_, bits)| Some(bits)).collect()
    }

    fn integer(&mut self, width: u32) -> Bits {
        let position = self.usize(..width as usize) as u32;
        match self.usize(..9) {
            0 => near_zero(self, width),
            1 => Bits::signed_min(width).add(&near_zero(self, width)),
            2 => Bits::one(width).shl_by(position).add(&near_zero(self, width)),
            3 => Bits::new(width, self.usize(..width as usize + 2) as u128),
            4 => Bits::from_i64(width, self.usize(..17) as i64 - 8),
            5 => self.bits(width).lshr_by(position),
            6 => self.bits(width).lshr_by(position).not(),
            7 => self.bits(width).shl_by(position),
            _ => self.bits(width),
        }
    }
}

fn near_zero(random: &mut Rng, width: u32) -> Bits {
    Bits::from_i64(width, random.pick(&[-1, 0, 0, 1]))
}

/// Any encoding, except those of `x86_fp80` whose leading bit is wrong.
fn float(random: &mut Rng, kind: FloatKind) -> Bits {
    let (exponent_bits, fraction_bits) = match kind {
        FloatKind::Half => (5, 10),
        FloatKind::BFloat => (8, 7),
        FloatKind::Float => (8, 23),
        FloatKind::Double => (11, 52),
        FloatKind::X86Fp80 => (15, 63),
        FloatKind::Fp128 | FloatKind::PpcFp128 => (15, 112),
    };
    let (bias, precision) = ((1 << (exponent_bits - 1)) - 1, i64::from(fraction_bits));
    let exponent = match random.usize(..10) {
        0 => 0,
        1 => -1,
        2 => random.pick(&[1, 2, -2, -3]),
        // Where integers and narrower formats end.
        3 => bias + random.pick(&[7, 8, 15, 16, 31, 32, 63, 64, 127, -14, -24, -25, -126, -149, -150]),
        4 => bias + random.pick(&[precision, -precision]) + random.pick(&[-2, -1, 0, 1]),
        5 => random.i64(..),
        6 => bias,
        _ => bias - 3 + random.usize(..10) as i64,
    };
    let whole_bits = exponent.wrapping_sub(bias);
    let exponent = Bits::from_i64(exponent_bits, exponent);
    let fraction = match random.usize(..8) {
        // Halfway between two integers.
        6 | 7 if (0..precision).contains(&whole_bits) => random
            .bits(fraction_bits)
            .or(&Bits::one(fraction_bits))
            .shl_by((precision - 1 - whole_bits) as u32),
        0 | 1 => Bits::zero(fraction_bits),
        2 => random.bits(fraction_bits).shl_by(fraction_bits - 3),
        3 => random.bits(fraction_bits),
        _ => random.integer(fraction_bits),
    };
    let leading = (kind == FloatKind::X86Fp80).then(|| Bits::from_bool(!exponent.is_zero()));
    let parts = [Some(fraction), leading, Some(exponent), Some(random.bits(1))];
    Bits::concat_all(&parts.into_iter().flatten().collect::<Vec<_>>())
}
