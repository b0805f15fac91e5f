//! Writes a rule as LLVM IR, for one choice of its types.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use num_bigint::BigInt;

use crate::rule::{Instruction, Op, Operand, Output, Rule, Value};
use crate::types::{Shape, Typing};

/// A module with the functions [`Self::FUNCTIONS`], which return one output of a rule.
#[derive(Default)]
pub struct Instance {
    pub text: String,
    /// For each line, the line of the rule that it comes from.
    pub origins: Vec<Range<usize>>,
    /// The type of each input and constant, and of the output, in words.
    pub types: String,
}

/// The writing of one side.
struct Writer<'a> {
    rule: &'a Rule,
    typing: &'a Typing<'a>,
    /// The name of each instruction's result.
    names: Vec<String>,
}

impl Instance {
    /// The names of the source and of the target.
    pub const FUNCTIONS: [&str; 2] = ["source", "target"];

    pub fn new(rule: &Rule, typing: &Typing<'_>, output: &Output) -> Self {
        let (mut instance, mut declarations) = (Self::default(), BTreeSet::new());
        let result = typing.text(output.values[0].0.ty);
        let parameters = rule.parameters.iter().map(|it| {
            format!(
                "{}{} %{}",
                typing.text(it.ty),
                if it.is_constant { " noundef" } else { "" },
                quoted(&it.name)
            )
        });
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let sides = [&rule.source, &rule.target].into_iter().zip(&output.values).zip(Self::FUNCTIONS);
        for ((instructions, (value, span)), name) in sides {
            let writer = Writer { rule, typing, names: names(rule, instructions) };
            instance.line(format!("define {result} @{name}({parameters}) {{"), &rule.span);
            for (instruction, name) in instructions.iter().zip(&writer.names) {
                instance.line(writer.instruction(instruction, name), &instruction.span);
                if let Op::Call(callee, _) = &instruction.op {
                    let types: Vec<String> =
                        instruction.operands.iter().map(|it| typing.text(it.ty)).collect();
                    declarations.insert(format!(
                        "declare {} @{callee}({})",
                        typing.text(instruction.ty),
                        types.join(", ")
                    ));
                }
            }
            instance.line(format!("ret {}", writer.typed(value)), span);
            instance.line("}".to_owned(), span);
        }
        declarations.into_iter().for_each(|line| instance.line(line, &rule.span));
        let sigil = |is_constant| if is_constant { "" } else { "%" };
        let types = rule
            .parameters
            .iter()
            .map(|it| format!("{}{} is {}", sigil(it.is_constant), it.name, typing.text(it.ty)));
        instance.types = types.chain([format!("the result is {result}")]).collect::<Vec<_>>().join(", ");
        instance
    }

    fn line(&mut self, text: String, origin: &Range<usize>) {
        self.text.extend([&*text, "\n"]);
        self.origins.push(origin.clone());
    }
}

/// A name in quotes, so that one made of digits is no number.
fn quoted(name: &str) -> String {
    format!("\"{name}\"")
}

/// The rule's own names where they are unique, and made-up ones for the rest.
fn names(rule: &Rule, instructions: &[Instruction]) -> Vec<String> {
    let mut taken: HashSet<&str> = rule.parameters.iter().map(|it| &*it.name).collect();
    let named = instructions.iter().enumerate().map(|(index, Instruction { name, .. })| match &**name {
        "" => format!("constant-{index}"),
        name if taken.insert(name) => name.to_owned(),
        name => format!("{name}-{index}"),
    });
    named.map(|name| quoted(&name)).collect()
}

impl Writer<'_> {
    fn instruction(&self, instruction: &Instruction, name: &str) -> String {
        let Instruction { op, operands, .. } = instruction;
        let (ty, flags) = (self.typing.text(instruction.ty), instruction.flags.join(" "));
        let typed = operands.iter().map(|it| self.typed(it)).collect::<Vec<_>>().join(", ");
        let uniform = || {
            let values: Vec<String> = operands.iter().map(|it| self.value(it)).collect();
            format!("{} {}", self.typing.text(operands[0].ty), values.join(", "))
        };
        let cast = |name: &str| format!("{name} {flags} {typed} to {ty}");
        let text = match op {
            Op::Binary(op) => format!("{op} {flags} {}", uniform()),
            Op::ICmp(predicate) => format!("icmp {flags} {predicate} {}", uniform()),
            Op::Select => format!("select {flags} {typed}"),
            Op::ZExt => cast("zext"),
            Op::SExt => cast("sext"),
            Op::Trunc => cast("trunc"),
            Op::Resize => {
                cast(match self.typing.width(operands[0].ty).cmp(&self.typing.width(instruction.ty)) {
                    std::cmp::Ordering::Less => "zext",
                    std::cmp::Ordering::Equal => "bitcast",
                    std::cmp::Ordering::Greater => "trunc",
                })
            }
            Op::Assume => return format!("call void @llvm.assume({typed})"),
            Op::Cast(name) => cast(name),
            Op::Uniform(text) => {
                let (name, predicate) = text.split_once(' ').unwrap_or((text, ""));
                format!("{name} {flags} {predicate} {}", uniform())
            }
            Op::Typed(name, rest) => format!("{name} {typed}{rest}"),
            Op::Intrinsic(name) => format!("call {flags} {ty} @llvm.{name}({typed})"),
            Op::Call(callee, attributes) => format!("call {ty} @{callee}({typed}) {attributes}"),
        };
        format!("%{name} = {text}")
    }

    fn typed(&self, operand: &Operand) -> String {
        format!("{} {}", self.typing.text(operand.ty), self.value(operand))
    }

    fn value(&self, Operand { value, ty }: &Operand) -> String {
        let (shape, width) = (self.typing.shape(*ty), self.typing.width(*ty));
        let wrapped = |number: &BigInt| -> BigInt { number & ((BigInt::from(1_u8) << width) - 1_u8) };
        match (value, shape) {
            (Value::Parameter(position), _) => format!("%{}", quoted(&self.rule.parameters[*position].name)),
            (Value::Result(index), _) => format!("%{}", self.names[*index]),
            (Value::Undef, _) => "undef".to_owned(),
            (Value::Poison, _) => "poison".to_owned(),
            (Value::Aggregate(members), _) => {
                let members = members.iter().map(|it| self.typed(it)).collect::<Vec<_>>().join(", ");
                match shape {
                    Shape::Vector(..) => format!("<{members}>"),
                    Shape::Array(..) => format!("[{members}]"),
                    _ => format!("{{{members}}}"),
                }
            }
            (_, Shape::Vector(_, lane)) => {
                format!("splat ({})", self.typed(&Operand { value: value.clone(), ty: *lane }))
            }
            (Value::Bits(bits), Shape::Float(name, _)) => {
                format!("bitcast (i{width} {} to {name})", wrapped(bits))
            }
            (Value::Int(number), Shape::Float(..)) => format!("{number}.0"),
            (Value::Int(number) | Value::Bits(number), _) => wrapped(number).to_string(),
            (Value::Width(of), _) => wrapped(&self.typing.width(*of).into()).to_string(),
            (Value::Decimal(text), _) => text.clone(),
        }
    }
}
