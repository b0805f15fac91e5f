//! What each instruction makes of one member of each operand, by LangRef and in ordinary integers.

use crate::syntax::{Instruction, Lane, Member, PREDICATES, Type};

/// Why a run does not go on.
pub enum Stop {
    Undefined,
    /// The reference lacks the instruction, or the runs are too many.
    GaveUp,
}

pub fn apply(instruction: &Instruction<'_>, args: &[Member]) -> Result<Member, Stop> {
    const POISON: Lane = None;
    let (op, ty, from) = (instruction.op, instruction.ty, instruction.operands[0].ty);
    let scalar = |lane| [lane, Some(0)];
    let index = |member: Member| member[0].map(usize::from).filter(|&index| index < 2);
    let lanewise = |op: &str, width: u32, at: usize| {
        let mut lanes = [Some(0); 3];
        for (lane, (member, operand)) in lanes.iter_mut().zip(args.iter().zip(&instruction.operands)) {
            *lane = member[at % operand.ty.lanes()];
        }
        lane(op, &instruction.flags, from.width(), width, lanes)
    };
    Ok(match op {
        "extractelement" => scalar(index(args[1]).and_then(|at| args[0][at])),
        "extractvalue" => scalar(args[0][usize::from(instruction.operands[1].text == "1")]),
        "insertelement" | "insertvalue" => index(args[2]).map_or([POISON; 2], |at| {
            let mut result = args[0];
            result[at] = args[1][0];
            result
        }),
        "bitcast" => match (from, ty) {
            (Type::Int(_), Type::Vector(width)) => {
                [args[0][0].map(|whole| whole % (1 << width)), args[0][0].map(|whole| whole >> width)]
            }
            (Type::Vector(width), Type::Int(_)) => {
                scalar(args[0][0].zip(args[0][1]).map(|(low, high)| high << width | low))
            }
            _ => args[0],
        },
        _ if op.starts_with("vector.reduce.") => {
            scalar(lane(&op[14..], &[], ty.width(), ty.width(), [args[0][0], args[0][1], Some(0)])?)
        }
        _ if op.ends_with(".with.overflow") => {
            let (lanes, width) = ([args[0][0], args[1][0], Some(0)], ty.width());
            let wrapped = lane(&op[1..4], &[], width, width, lanes)?;
            let exact =
                lane(&op[1..4], &[if op.starts_with('u') { "nuw" } else { "nsw" }], width, width, lanes)?;
            [wrapped, wrapped.map(|_| u8::from(exact.is_none()))]
        }
        _ if ty.lanes() == 2 => [lanewise(op, ty.width(), 0)?, lanewise(op, ty.width(), 1)?],
        _ => scalar(lanewise(op, ty.width(), 0)?),
    })
}

/// One lane of a result that is `to` bits wide, from operands of which the first is `width` bits wide.
fn lane(op: &str, flags: &[&str], width: u32, to: u32, lanes: [Lane; 3]) -> Result<Lane, Stop> {
    let signed = |value: i64| if value >= 1 << (width - 1) { value - (1 << width) } else { value };
    let (least, most, ones) = (-1 << (to - 1), (1 << (to - 1)) - 1, (1 << to) - 1);
    if op == "select" {
        return Ok(lanes[0].and_then(|condition| lanes[if condition == 1 { 1 } else { 2 }]));
    }
    if matches!(op, "udiv" | "urem" | "sdiv" | "srem") {
        let may_be_least = lanes[0].is_none_or(|a| signed(a.into()) == least);
        if lanes[1].is_none_or(|b| b == 0 || op.starts_with('s') && signed(b.into()) == -1 && may_be_least) {
            return Err(Stop::Undefined);
        }
    }
    let [Some(a), Some(b), Some(c)] = lanes.map(|lane| lane.map(i64::from)) else { return Ok(None) };
    let (sa, sb, bits) = (signed(a), signed(b), i64::from(width));
    let has = |flag| flags.contains(&flag);
    // The exact results for unsigned and for signed operands.
    let wrapping = |unsigned: i64, signed: i64| {
        let wraps =
            has("nuw") && !(0..=ones).contains(&unsigned) || has("nsw") && !(least..=most).contains(&signed);
        (unsigned, wraps)
    };
    let (value, is_poison) = match op {
        "add" => wrapping(a + b, sa + sb),
        "sub" => wrapping(a - b, sa - sb),
        "mul" => wrapping(a * b, sa * sb),
        "trunc" => wrapping(a, sa),
        "shl" | "lshr" | "ashr" | "ushl.sat" | "sshl.sat" if b >= bits => (0, true),
        "shl" => wrapping(a << b, sa << b),
        "lshr" => (a >> b, has("exact") && a % (1 << b) != 0),
        "ashr" => (sa >> b, has("exact") && a % (1 << b) != 0),
        "udiv" => (a / b, has("exact") && a % b != 0),
        "sdiv" => (sa / sb, has("exact") && sa % sb != 0),
        "urem" => (a % b, false),
        "srem" => (sa % sb, false),
        "and" => (a & b, false),
        "or" => (a | b, has("disjoint") && a & b != 0),
        "xor" => (a ^ b, false),
        "zext" => (a, has("nneg") && sa < 0),
        "sext" => (sa, false),
        "icmp" => {
            let answers =
                [a == b, a != b, a < b, a <= b, a > b, a >= b, sa < sb, sa <= sb, sa > sb, sa >= sb];
            let holds = PREDICATES.iter().zip(answers).any(|(&predicate, answer)| has(predicate) && answer);
            (holds.into(), has("samesign") && (sa < 0) != (sb < 0))
        }
        "umin" => (a.min(b), false),
        "umax" => (a.max(b), false),
        "smin" => (sa.min(sb), false),
        "smax" => (sa.max(sb), false),
        "ucmp" => ((a - b).signum(), false),
        "scmp" => ((sa - sb).signum(), false),
        "uadd.sat" => ((a + b).min(ones), false),
        "usub.sat" => ((a - b).max(0), false),
        "ushl.sat" => ((a << b).min(ones), false),
        "sadd.sat" => ((sa + sb).clamp(least, most), false),
        "ssub.sat" => ((sa - sb).clamp(least, most), false),
        "sshl.sat" => ((sa << b).clamp(least, most), false),
        "abs" => (sa.abs(), b == 1 && sa == least),
        "ctpop" => (a.count_ones().into(), false),
        "ctlz" => (i64::from(a.leading_zeros()) - (64 - bits), b == 1 && a == 0),
        "cttz" => (i64::from(a.trailing_zeros()).min(bits), b == 1 && a == 0),
        "bitreverse" => (a.reverse_bits() >> (64 - bits), false),
        "fshl" => ((a << bits | b) << (c % bits) >> bits, false),
        "fshr" => ((a << bits | b) >> (c % bits), false),
        _ => return Err(Stop::GaveUp),
    };
    Ok((!is_poison).then_some((value & ones) as u8))
}
