//! A reader for the small part of LLVM IR that the reference understands. It trusts the text to be valid.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Void,
    Int(u32),
    /// Two lanes of that width.
    Vector(u32),
    /// An integer and whether it overflowed.
    Pair(u32),
    /// The address of an `alloca`.
    Pointer,
}

/// An integer, or nothing for poison.
pub type Lane = Option<u8>;

/// One value that a use may see. A lane that the type lacks is 0.
pub type Member = [Lane; 2];

/// All that a use may see, sorted. Undef is what gives a set several members.
pub type Set = Vec<Member>;

#[derive(Clone, Debug)]
pub struct Operand<'t> {
    pub ty: Type,
    pub text: &'t str,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// A value, by its place among [`Function::names`].
    Local(usize),
    Constant(Set),
}

/// What a parameter or a result promises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub noundef: bool,
    pub range: Option<(i64, i64)>,
}

#[derive(Clone, Debug)]
pub struct Instruction<'t> {
    pub line: &'t str,
    pub result: Option<usize>,
    /// The opcode, or the name of the callee without `llvm.` and its types.
    pub op: &'t str,
    /// The flags, and the predicate of a comparison.
    pub flags: Vec<&'t str>,
    pub ty: Type,
    pub attributes: Attributes,
    pub operands: Vec<Operand<'t>>,
    /// The successors, or the predecessors of a phi.
    pub labels: Vec<&'t str>,
}

pub struct Block<'t> {
    pub label: &'t str,
    pub instructions: Vec<Instruction<'t>>,
}

pub struct Function<'t> {
    pub returns: Attributes,
    pub params: Vec<(Type, Attributes)>,
    pub blocks: Vec<Block<'t>>,
    /// The names of the values, the parameters first.
    pub names: Vec<&'t str>,
}

pub const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const FLAGS: [&str; 6] = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign"];

impl Type {
    /// The width of each lane.
    pub fn widths(self) -> [u32; 2] {
        match self {
            Self::Void => [0, 0],
            Self::Int(width) => [width, 0],
            Self::Vector(width) => [width, width],
            Self::Pair(width) => [width, 1],
            Self::Pointer => [8, 0],
        }
    }

    pub fn width(self) -> u32 {
        self.widths()[0]
    }

    pub fn lanes(self) -> usize {
        self.widths().iter().filter(|&&width| width > 0).count()
    }

    pub fn with_width(self, width: u32) -> Self {
        if let Self::Vector(_) = self { Self::Vector(width) } else { Self::Int(width) }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => write!(out, "void"),
            Self::Int(width) => write!(out, "i{width}"),
            Self::Vector(width) => write!(out, "<2 x i{width}>"),
            Self::Pair(width) => write!(out, "{{ i{width}, i1 }}"),
            Self::Pointer => write!(out, "ptr"),
        }
    }
}

impl<'t> Function<'t> {
    /// Reads one definition, unless it holds something outside the language.
    pub fn parse(text: &'t str) -> Option<Self> {
        let mut lines = text.lines().filter(|line| !line.is_empty() && *line != "}");
        let mut reader = Reader { rest: lines.next()?.strip_prefix("define")?, names: Vec::new() };
        let returns = reader.attributes()?;
        reader.ty()?;
        reader.word();
        reader.expect("(")?;
        let mut params = Vec::new();
        while !reader.eat(")") {
            params.push((reader.ty()?, reader.attributes()?));
            reader.local();
        }
        let mut blocks: Vec<Block> = Vec::new();
        while let Some(line) = lines.next() {
            if !line.starts_with(' ') {
                blocks.push(Block { label: line.split_once(':')?.0, instructions: Vec::new() });
                continue;
            }
            let mut line = line;
            if line.ends_with('[') {
                let start = &text[offset(text, line)..];
                line = &start[..=start.find(']')?];
                lines.find(|line| line.contains(']'));
            }
            blocks.last_mut()?.instructions.push(reader.instruction(line)?);
        }
        Some(Self { returns, params, blocks, names: reader.names })
    }

    pub fn block(&self, label: &str) -> usize {
        self.blocks.iter().position(|block| block.label == label).unwrap()
    }
}

/// Where `part`, which is a slice of `text`, starts.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// Every integer of that width.
pub fn any(width: u32) -> Vec<Lane> {
    (0..1u32 << width).map(|value| Some(value as u8)).collect()
}

/// The set whose two lanes vary independently.
pub fn product([first, second]: [Vec<Lane>; 2]) -> Set {
    first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])).collect()
}

struct Reader<'t> {
    rest: &'t str,
    names: Vec<&'t str>,
}

impl<'t> Reader<'t> {
    fn instruction(&mut self, line: &'t str) -> Option<Instruction<'t>> {
        self.rest = line.split(", align").next()?;
        let result = self.peek().starts_with('%').then(|| self.local());
        self.eat("=");
        self.eat("tail");
        let (mut op, mut flags, mut operands, mut labels) = (self.word(), Vec::new(), Vec::new(), Vec::new());
        while FLAGS.contains(&self.peek()) || PREDICATES.contains(&self.peek()) {
            flags.push(self.word());
        }
        let attributes = self.attributes()?;
        let mut ty = None;
        if matches!(op, "call" | "phi" | "load" | "alloca") || self.peek() == "void" {
            ty = Some(self.ty()?);
        }
        if op == "call" {
            let callee = self.word().trim_start_matches('@').trim_start_matches("llvm.");
            op = callee.split(".i").next()?.split(".v2").next()?;
        }
        // An operand without a type has that of the one before.
        let mut last = ty;
        while !self.peek().is_empty() {
            if ["(", ")", "[", "]"].iter().any(|bracket| self.eat(bracket)) {
            } else if self.eat("to") {
                ty = Some(self.ty()?);
            } else if self.eat("label") || op == "phi" && operands.len() > labels.len() {
                labels.push(self.word().strip_prefix('%')?);
            } else {
                let before = self.rest;
                last = self.ty().or_else(|| (self.rest = before, last).1);
                (self.attributes()? == Attributes::default()).then_some(())?;
                operands.push(self.operand(last?)?);
            }
        }
        let of = |index: usize| operands.get(index).map(|operand| operand.ty);
        let ty = match op {
            "alloca" => Type::Pointer,
            "icmp" => of(0)?.with_width(1),
            "select" => of(1)?,
            "extractelement" => Type::Int(of(0)?.width()),
            "extractvalue" => Type::Int(of(0)?.widths()[usize::from(operands[1].text == "1")]),
            _ => ty.or(of(0)).unwrap_or(Type::Void),
        };
        // Only an index may be wider than a lane.
        let is_narrow = |operand: &Operand| operand.ty.width() <= 8;
        let has_index = matches!(op, "extractelement" | "insertelement" | "shufflevector");
        (ty.width() <= 8 && (has_index || operands.iter().all(is_narrow))).then_some(())?;
        Some(Instruction { line, result, op, flags, ty, attributes, operands, labels })
    }

    fn operand(&mut self, ty: Type) -> Option<Operand<'t>> {
        let start = &self.rest[offset(self.rest, self.peek())..];
        let source = match self.peek().starts_with('%') {
            true => Source::Local(self.local()),
            false => Source::Constant(product(self.constant(ty)?)),
        };
        Some(Operand { ty, text: &start[..start.len() - self.rest.len()], source })
    }

    /// What each lane may be.
    fn constant(&mut self, ty: Type) -> Option<[Vec<Lane>; 2]> {
        let word = self.word();
        if matches!(word, "<" | "{") || word == "splat" && self.eat("(") {
            let mut element = || self.ty().and_then(|ty| self.constant(ty)).map(|[lane, _]| lane);
            let first = element()?;
            let second = if word == "splat" { first.clone() } else { element()? };
            self.word();
            return Some([first, second]);
        }
        let [first, second] = ty.widths().map(|width| {
            Some(match word {
                _ if width == 0 => vec![Some(0)],
                "poison" => vec![None],
                "undef" => any(width.min(8)),
                "zeroinitializer" | "false" => vec![Some(0)],
                "true" => vec![Some(1)],
                _ if width > 8 => vec![Some(word.parse().ok()?)],
                _ => vec![Some(word.parse::<i64>().ok()?.rem_euclid(1 << width) as u8)],
            })
        });
        Some([first?, second?])
    }

    fn ty(&mut self) -> Option<Type> {
        match self.word() {
            "void" => Some(Type::Void),
            "ptr" => Some(Type::Pointer),
            "<" => {
                self.expect("2").and_then(|()| self.expect("x"))?;
                let width = self.ty()?.width();
                self.expect(">").map(|()| Type::Vector(width))
            }
            "{" => {
                let width = self.ty()?.width();
                self.expect("i1").and_then(|()| self.expect("}")).map(|()| Type::Pair(width))
            }
            word => word.strip_prefix('i')?.parse().ok().map(Type::Int),
        }
    }

    fn attributes(&mut self) -> Option<Attributes> {
        let mut attributes = Attributes { noundef: self.eat("noundef"), range: None };
        if self.eat("range") {
            self.expect("(").and_then(|()| self.ty())?;
            attributes.range = Some((self.word().parse().ok()?, self.word().parse().ok()?));
            self.expect(")")?;
        }
        Some(attributes)
    }

    fn local(&mut self) -> usize {
        let name = self.word();
        self.names.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }

    /// The next word or bracket. Commas count as spaces.
    fn peek(&self) -> &'t str {
        let rest = self.rest.trim_start_matches([' ', ',', '\n']);
        let end = rest.find(|c| " ,\n()[]<>{}".contains(c)).map_or(rest.len(), |end| end.max(1));
        &rest[..end]
    }

    fn word(&mut self) -> &'t str {
        let word = self.peek();
        self.rest = &self.rest[offset(self.rest, word) + word.len()..];
        word
    }

    fn eat(&mut self, word: &str) -> bool {
        self.peek() == word && self.word() == word
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }
}
