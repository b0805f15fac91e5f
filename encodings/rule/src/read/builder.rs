//! The rule that is being read: its names, its types and its instructions so far.

use std::collections::HashMap;
use std::ops::Range;

use super::cursor::{Cursor, Result};
use crate::rule::{Instruction, Op, Operand, Parameter, Rule, Value};
use crate::types::{Shape, TypeId};

/// How deeply expressions and types may nest.
const MAX_DEPTH: u32 = 64;

/// The most instructions that one side may come to, with those of its constant expressions.
const MAX_INSTRUCTIONS: usize = 5000;

const FLOATS: [(&str, u32); 5] =
    [("half", 16), ("bfloat", 16), ("float", 32), ("double", 64), ("fp128", 128)];

/// A line that gives something a name.
pub(super) struct Definition {
    /// With its sigil, or `ret`.
    pub name: String,
    pub operand: Operand,
    pub span: Range<usize>,
}

#[derive(Default)]
pub(super) struct Builder<'t> {
    pub rule: Rule,
    pub cursor: Cursor<'t>,
    pub in_target: bool,
    /// Whether an odd number of `!` stand around the current part of the precondition.
    pub is_negated: bool,
    /// The source's and the target's.
    pub definitions: [Vec<Definition>; 2],
    /// For instructions of the source, their copies in the target.
    copies: HashMap<usize, usize>,
    type_names: HashMap<&'t str, TypeId>,
    depth: u32,
}

impl<'t> Builder<'t> {
    /// Reads the whole of a line with `read`.
    pub fn read_line(&mut self, line: &Cursor<'t>, read: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.cursor = line.clone();
        read(self)?;
        if self.cursor.rest.is_empty() { Ok(()) } else { self.cursor.expected("the end of the line") }
    }

    /// Reads something that may hold more of its kind.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self.cursor.error(format!("this is nested more than {MAX_DEPTH} deep"));
        }
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads items with commas between them, up to and including `end`.
    pub fn list<T>(&mut self, end: &str, read: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(end) {
            if !items.is_empty() {
                self.cursor.expect(",")?;
            }
            items.push(self.nested(read)?);
        }
        Ok(items)
    }

    pub fn instructions(&mut self) -> &mut Vec<Instruction> {
        if self.in_target { &mut self.rule.target } else { &mut self.rule.source }
    }

    /// Adds an instruction whose result has type `ty`.
    pub fn emit(&mut self, op: Op, operands: Vec<Operand>, ty: TypeId) -> Result<Operand> {
        if self.instructions().len() >= MAX_INSTRUCTIONS {
            return self.cursor.line_error(format!("the rule has more than {MAX_INSTRUCTIONS} operations"));
        }
        let span = self.cursor.line.clone();
        self.instructions().push(Instruction {
            name: String::new(),
            op,
            flags: Vec::new(),
            operands,
            ty,
            span,
        });
        Ok(Operand { value: Value::Result(self.instructions().len() - 1), ty })
    }

    pub fn new_type(&mut self, shape: Shape) -> TypeId {
        self.rule.types.add(shape)
    }

    pub fn unify(&mut self, a: TypeId, b: TypeId) -> Result<()> {
        if self.rule.types.unify(a, b) {
            return Ok(());
        }
        let [a, b] = [a, b].map(|ty| self.rule.types.describe(ty));
        self.cursor.line_error(format!("the types do not agree: {a} and {b}"))
    }

    /// Requires a type to have that shape.
    pub fn require(&mut self, ty: TypeId, shape: Shape) -> Result<()> {
        let wanted = self.new_type(shape);
        self.unify(ty, wanted)
    }

    /// A type with as many lanes as `ty`, each of that shape.
    pub fn with_lanes_of(&mut self, ty: TypeId, shape: Shape) -> TypeId {
        let lane = self.new_type(shape);
        match *self.rule.types.shape(ty) {
            Shape::Vector(lanes, _) => self.new_type(Shape::Vector(lanes, lane)),
            _ => lane,
        }
    }

    /// Adds an input or a symbolic constant.
    pub fn parameter(&mut self, name: &str, is_constant: bool) -> Operand {
        let ty = self.new_type(Shape::Unknown);
        self.rule.types.tie(ty);
        self.rule.parameters.push(Parameter { name: name.to_owned(), ty, is_constant });
        Operand { value: Value::Parameter(self.rule.parameters.len() - 1), ty }
    }

    /// The position of the input or constant with that name, which has its sigil.
    pub fn find_parameter(&self, name: &str) -> Option<usize> {
        let (bare, is_constant) = name.strip_prefix('%').map_or((name, true), |bare| (bare, false));
        self.rule.parameters.iter().position(|it| it.name == bare && it.is_constant == is_constant)
    }

    /// What a name, with its sigil, stands for. One that is new to the source is an input or a constant.
    pub fn look_up(&mut self, name: &str) -> Result<Operand> {
        let [in_source, in_target] = self
            .definitions
            .each_ref()
            .map(|side| side.iter().find(|it| it.name == name).map(|it| it.operand.clone()));
        match (in_target, in_source, self.find_parameter(name)) {
            (Some(operand), ..) => Ok(operand),
            (_, Some(operand), _) => Ok(if self.in_target { self.copy(operand) } else { operand }),
            (.., Some(position)) => {
                Ok(Operand { value: Value::Parameter(position), ty: self.rule.parameters[position].ty })
            }
            _ if self.in_target => {
                self.cursor.line_error(format!("the target uses {name}, which the source does not have"))
            }
            _ => Ok(self.parameter(name.trim_start_matches('%'), !name.starts_with('%'))),
        }
    }

    /// An operand of the source, as the target computes it.
    fn copy(&mut self, operand: Operand) -> Operand {
        let Value::Result(last) = operand.value else { return operand };
        let mut is_needed = vec![false; last + 1];
        is_needed[last] = true;
        for index in (0..=last).rev() {
            for operand in &self.rule.source[index].operands {
                if let (true, Value::Result(used)) = (is_needed[index], &operand.value) {
                    is_needed[*used] = true;
                }
            }
        }
        for index in (0..=last).filter(|&index| is_needed[index]) {
            if !self.copies.contains_key(&index) {
                let mut instruction = self.rule.source[index].clone();
                for operand in &mut instruction.operands {
                    if let Value::Result(used) = &mut operand.value {
                        *used = self.copies[used];
                    }
                }
                self.copies.insert(index, self.rule.target.len());
                self.rule.target.push(instruction);
            }
        }
        Operand { value: Value::Result(self.copies[&last]), ..operand }
    }

    /// Reads a type, if one comes next.
    pub fn written_type(&mut self) -> Result<Option<TypeId>> {
        let word = self.cursor.peek_word();
        let mut ahead = self.cursor.clone();
        let shape = if let Some(width) = word.strip_prefix('i').and_then(|digits| digits.parse().ok()) {
            if !(1..=1 << 16).contains(&width) {
                return self.cursor.expected("an integer type of 1 to 65536 bits");
            }
            self.cursor.word();
            Shape::Int(width)
        } else if let Some(&(name, width)) = FLOATS.iter().find(|(name, _)| *name == word) {
            self.cursor.word();
            Shape::Float(name, width)
        } else if word.starts_with("Ty") {
            let types = &mut self.rule.types;
            return Ok(Some(
                *self.type_names.entry(self.cursor.word()).or_insert_with(|| types.add(Shape::Unknown)),
            ));
        } else if self.cursor.eat("{") {
            Shape::Struct(self.list("}", Self::required_type)?)
        } else if (ahead.eat("<") || ahead.eat("["))
            && let Ok(count) = ahead.number::<u16>()
            && ahead.eat_word("x")
        {
            let is_vector = std::mem::replace(&mut self.cursor, ahead).rest.starts_with('<');
            let member = self.nested(Self::required_type)?;
            self.cursor.expect(if is_vector { ">" } else { "]" })?;
            if is_vector { Shape::Vector(count.into(), member) } else { Shape::Array(count.into(), member) }
        } else {
            return Ok(None);
        };
        Ok(Some(self.new_type(shape)))
    }

    pub fn required_type(&mut self) -> Result<TypeId> {
        self.written_type()?.map_or_else(|| self.cursor.expected("a type"), Ok)
    }
}
