//! Small changes to a function, of which many are right for defined values and wrong for undef or poison.

use fastrand::Rng;

use crate::generate::{BINARY, attributes, constant, flags_of};
use crate::random::RngExt;
use crate::syntax::{Attributes, Function, Instruction, Operand, PREDICATES, Source, Type, offset};

/// Slices of the text, in order, each with what takes its place.
type Edits<'t> = Vec<(&'t str, String)>;

/// The instruction to change, with what surrounds it.
struct Site<'a, 't> {
    function: &'a Function<'t>,
    /// The instructions before it in its block.
    before: &'a [Instruction<'t>],
    instruction: &'a Instruction<'t>,
    /// A name that the function does not use.
    fresh: String,
}

/// The function with one change, if it can be read and a change is found.
pub fn mutate(random: &mut Rng, text: &str) -> Option<String> {
    let function = Function::parse(text)?;
    let fresh = (0..).map(|number| format!("%m{number}")).find(|name| !function.names.contains(&&**name))?;
    let places: Vec<_> = (function.blocks.iter().map(|block| &block.instructions[..]))
        .flat_map(|block| (0..block.len()).map(move |at| (&block[..at], &block[at])))
        .collect();
    let edits = (0..50).find_map(|_| {
        let (before, instruction) = random.pick(&places);
        let site = Site { function: &function, before, instruction, fresh: fresh.clone() };
        match random.usize(..20) {
            0..4 => site.toggle_flag(random),
            4..6 => site.other_operation(random),
            6..9 => site.other_operand(random),
            9..14 => site.wrap_operand(random),
            14 | 15 => site.drop_freeze(),
            16 => site.swap(),
            17 => site.move_up(random),
            18 => site.select_as_logic(),
            _ => site.promise(random, text),
        }
    })?;
    let mut mutant = text.to_owned();
    for (part, replacement) in edits.iter().rev() {
        mutant.replace_range(offset(text, part)..offset(text, part) + part.len(), replacement);
    }
    Some(mutant)
}

impl<'a, 't> Site<'a, 't> {
    fn toggle_flag(&self, random: &mut Rng) -> Option<Edits<'t>> {
        let Instruction { op, flags, .. } = self.instruction;
        let flag = random.pick(Some(flags_of(op)).filter(|all| !all.is_empty())?);
        Some(match flags.iter().find(|&&present| present == flag) {
            Some(present) => vec![(*present, String::new())],
            None => vec![(*op, format!("{op} {flag}"))],
        })
    }

    fn other_operation(&self, random: &mut Rng) -> Option<Edits<'t>> {
        let Instruction { op, flags, .. } = self.instruction;
        let other = match *op {
            "icmp" => return Some(vec![(*flags.last()?, random.pick(&PREDICATES).to_owned())]),
            "zext" | "sext" => random.pick(&["zext", "zext nneg", "sext"]),
            _ if BINARY.contains(op) => random.pick(&BINARY),
            _ => return None,
        };
        Some(
            [(*op, other.to_owned())]
                .into_iter()
                .chain(flags.iter().map(|&flag| (flag, String::new())))
                .collect(),
        )
    }

    fn other_operand(&self, random: &mut Rng) -> Option<Edits<'t>> {
        let operand = self.operand(random)?;
        Some(vec![(operand.text, self.value(random, operand.ty))])
    }

    /// Passes an operand through an instruction that leaves a defined value as it is, or computes it again.
    fn wrap_operand(&self, random: &mut Rng) -> Option<Edits<'t>> {
        let &Operand { ty, text: x, ref source } =
            self.operand(random).filter(|_| self.instruction.op != "phi")?;
        let (fresh, y, c) = (&self.fresh, self.value(random, ty), self.value(random, Type::Int(1)));
        let definition = match (random.usize(..10), source) {
            (0..4, _) => format!("freeze {ty} {x}"),
            (4, _) => format!("{} {ty} {x}, {x}", random.pick(&["and", "or"])),
            (5, _) => format!("select i1 {c}, {ty} {x}, {ty} {}", random.pick(&[x, x, "undef", "poison"])),
            (6, _) => {
                let (there, back) = random.pick(&[("xor", "xor"), ("add", "sub"), ("or", "and")]);
                let last = if there == "or" { x } else { &y };
                format!("{there} {ty} {x}, {y}\n  {fresh} = {back} {ty} {fresh}.in, {last}")
            }
            (_, Source::Local(index)) => {
                let mut all = self.function.blocks.iter().flat_map(|block| &block.instructions);
                let original = all.find(|other| other.result == Some(*index) && other.op != "phi")?;
                original.line.split_once(" = ")?.1.to_owned()
            }
            _ => return None,
        };
        let name = if definition.contains('\n') { format!("{fresh}.in") } else { fresh.clone() };
        Some(vec![(&self.instruction.line[..0], format!("  {name} = {definition}\n")), (x, fresh.clone())])
    }

    fn drop_freeze(&self) -> Option<Edits<'t>> {
        let Instruction { op, ty, operands, .. } = self.instruction;
        (*op == "freeze").then(|| vec![(*op, format!("select i1 true, {ty} {},", operands[0].text))])
    }

    /// Swaps the last two operands, or the successors.
    fn swap(&self) -> Option<Edits<'t>> {
        let (a, b) = match (self.instruction.op, &self.instruction.labels[..], &self.instruction.operands[..])
        {
            ("br", &[a, b], _) => {
                // The edges stay the same, so the phis need no change.
                (a, b)
            }
            (op, [], [.., a, b]) if a.ty == b.ty && !self.has_immediate() && op != "store" => {
                (a.text, b.text)
            }
            _ => return None,
        };
        Some(vec![(a, b.to_owned()), (b, a.to_owned())])
    }

    /// Moves the instruction above the one before it, or to the end of the entry block.
    fn move_up(&self, random: &mut Rng) -> Option<Edits<'t>> {
        let (entry, Instruction { op, line, operands, labels, .. }) =
            (&self.function.blocks[0].instructions, self.instruction);
        let is_in_entry = entry.iter().any(|other| std::ptr::eq(other, self.instruction));
        let (above, scope) = match is_in_entry || random.percent(40) {
            true => self.before.split_last()?,
            false => entry.split_last()?,
        };
        let is_available = |operand: &Operand<'_>| match operand.source {
            Source::Local(index) => {
                index < self.function.params.len() || scope.iter().any(|other| other.result == Some(index))
            }
            Source::Constant(_) => true,
        };
        let can_move = labels.is_empty() && !matches!(*op, "ret" | "unreachable") && above.op != "phi";
        (can_move && operands.iter().all(is_available))
            .then(|| vec![(&above.line[..0], format!("{line}\n")), (*line, String::new())])
    }

    /// `select c, a, b` becomes `b ^ (a ^ b) & c`, or `a & c` or `b | c` for Booleans.
    fn select_as_logic(&self) -> Option<Edits<'t>> {
        let Instruction { op: "select", line, ty, operands, .. } = self.instruction else { return None };
        let ([c, a, b], m) = ([0, 1, 2].map(|index| operands[index].text), &self.fresh);
        let name = line.split_once(" = ").filter(|_| operands[0].ty == ty.with_width(1))?.0;
        let lines = match ty {
            Type::Pointer | Type::Pair(_) => return None,
            _ if ty.width() == 1 && ["1", "true"].contains(&a) => format!("{name} = or {ty} {c}, {b}"),
            _ if ty.width() == 1 => format!("{name} = and {ty} {c}, {a}"),
            _ => format!(
                "  {m} = sext {} {c} to {ty}\n  {m}.a = xor {ty} {a}, {b}\n  {m}.b = and {ty} {m}, {m}.a\n{name} = xor {ty} {m}.b, {b}",
                operands[0].ty
            ),
        };
        Some(vec![(*line, lines)])
    }

    /// Puts attributes on the result.
    fn promise(&self, random: &mut Rng, text: &'t str) -> Option<Edits<'t>> {
        let is_free = self.instruction.op == "ret" && self.function.returns == Attributes::default();
        is_free.then(|| {
            vec![(
                &text[.."define ".len()],
                format!("define {}", attributes(random, self.instruction.ty, 60)),
            )]
        })
    }

    /// An integer or a vector that any other of its type may replace.
    fn operand(&self, random: &mut Rng) -> Option<&'a Operand<'t>> {
        let Instruction { op, operands, labels, .. } = self.instruction;
        let count = if self.has_immediate() || *op == "switch" { 1 } else { operands.len() };
        let at = random.usize(..count.max(1));
        let is_repeated = *op == "phi" && labels.iter().filter(|&&label| label == labels[at]).count() > 1;
        let is_plain = |ty: Type| matches!(ty, Type::Int(..=4) | Type::Vector(..=4));
        operands.get(at).filter(|operand| is_plain(operand.ty) && !is_repeated)
    }

    fn has_immediate(&self) -> bool {
        matches!(self.instruction.op, "abs" | "ctlz" | "cttz" | "extractvalue" | "insertvalue")
    }

    /// A constant, a parameter, or an earlier result of the block.
    fn value(&self, random: &mut Rng, ty: Type) -> String {
        let params = self
            .function
            .params
            .iter()
            .enumerate()
            .filter(|(_, param)| param.0 == ty)
            .map(|(index, _)| index);
        let earlier = self.before.iter().filter(|other| other.ty == ty && self.instruction.op != "phi");
        let values: Vec<usize> = params.chain(earlier.filter_map(|other| other.result)).collect();
        match values.is_empty() || random.percent(40) {
            true => constant(random, ty),
            false => self.function.names[random.pick(&values)].to_owned(),
        }
    }
}
