//! Random functions on integers of 1 to 4 bits.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::random::RngExt;
use crate::syntax::{PREDICATES, Type};

pub const BINARY: [&str; 19] = [
    "add", "add", "sub", "sub", "mul", "and", "and", "or", "or", "xor", "xor", "shl", "shl", "lshr", "ashr",
    "udiv", "sdiv", "urem", "srem",
];
const BINARY_INTRINSICS: [&str; 10] =
    ["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat"];

/// The most inputs that a function may have.
const MAX_INPUTS: usize = 400;

type Value = (Type, String);

struct Generator<'r> {
    random: &'r mut Rng,
    /// The type of most values, and the integer type of what an `alloca` holds.
    main: Type,
    /// The values that the next instruction may use.
    scope: Vec<Value>,
    used: BTreeSet<String>,
    text: String,
    count: usize,
}

/// The definition of `@f`.
pub fn function(random: &mut Rng) -> String {
    let main = match random.percent(20) {
        true => Type::Vector(random.pick(&[1, 2, 2])),
        false => Type::Int(random.pick(&[1, 2, 2, 2, 3, 3, 4, 4])),
    };
    let mut generator =
        Generator { random, main, scope: Vec::new(), used: BTreeSet::new(), text: String::new(), count: 0 };
    let params = generator.parameters();
    let result = if generator.random.percent(85) { main } else { main.with_width(1) };
    let returns = attributes(generator.random, result, 5);
    format!("define {returns}{result} @f({params}) {{\n{}}}\n", generator.body(result))
}

/// The declarations of the unknown functions that a definition may call.
pub fn declarations() -> String {
    let types = (1..=4).map(Type::Int).chain((1..=2).map(Type::Vector));
    types.map(|ty| format!("declare void @use.{}({ty}) nounwind\n", suffix(ty))).collect()
}

pub fn flags_of(op: &str) -> &'static [&'static str] {
    match op {
        "add" | "sub" | "mul" | "shl" | "trunc" => &["nuw", "nsw"],
        "udiv" | "sdiv" | "lshr" | "ashr" => &["exact"],
        "or" => &["disjoint"],
        "zext" => &["nneg"],
        "icmp" => &["samesign"],
        _ => &[],
    }
}

pub fn constant(random: &mut Rng, ty: Type) -> String {
    match (random.usize(..10), ty) {
        (0, _) => "undef".to_owned(),
        (1, _) if random.percent(50) => "poison".to_owned(),
        (_, Type::Vector(width)) => {
            let [first, second] = [(); 2].map(|()| constant(random, Type::Int(width)));
            format!("<i{width} {first}, i{width} {second}>")
        }
        (_, Type::Int(width)) => {
            let any = random.usize(..1 << width);
            random.pick(&[0, 1, (1 << width) - 1, any, any]).to_string()
        }
        _ => "zeroinitializer".to_owned(),
    }
}

/// `noundef` and `range`, each with that chance in a hundred.
pub fn attributes(random: &mut Rng, ty: Type, chance: usize) -> String {
    let mut text = if random.percent(chance) { "noundef " } else { "" }.to_owned();
    let [start, end] = [(); 2].map(|()| random.usize(..1 << ty.width()) as i64 - (1 << (ty.width() - 1)));
    if random.percent(chance) && start != end {
        text += &format!("range(i{} {start}, {end}) ", ty.width());
    }
    text
}

fn suffix(ty: Type) -> String {
    format!("{}i{}", if let Type::Vector(_) = ty { "v2" } else { "" }, ty.width())
}

/// The successors of each block. Each block but the first has a predecessor before it.
fn graph(random: &mut Rng) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); random.pick(&[1, 1, 1, 1, 1, 2, 3, 3, 4, 4, 5])];
    let count = successors.len();
    for block in 1..count {
        successors[(block - 1).saturating_sub(random.usize(..2))].push(block);
    }
    for (block, own) in successors.iter_mut().enumerate().take(count - 1) {
        if own.len() < 2 && random.percent(80) {
            own.push(block + 1 + random.usize(..count - block - 1));
        }
    }
    if count > 2 && random.percent(30) {
        let latch = 1 + random.usize(..count - 2);
        successors[latch].truncate(2);
        successors[latch].push(1 + random.usize(..latch));
    }
    successors
}

/// The blocks that can be reached without entering `avoided`.
fn reachable(successors: &[Vec<usize>], avoided: usize) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![0]);
    while let Some(block) = pending.pop() {
        if block != avoided && seen.insert(block) {
            pending.extend(&successors[block]);
        }
    }
    seen
}

impl Generator<'_> {
    fn parameters(&mut self) -> String {
        let (mut params, mut inputs) = (Vec::new(), 1);
        for name in ["%x", "%y", "%z"].into_iter().take(1 + self.random.usize(..3)) {
            let ty = if params.is_empty() || self.random.percent(65) { self.main } else { Type::Int(1) };
            inputs *= ((1usize << ty.width()) + 2).pow(ty.lanes() as u32);
            if inputs <= MAX_INPUTS {
                params.push(format!("{ty} {}{name}", attributes(self.random, ty, 10)));
                self.scope.push((ty, name.to_owned()));
            }
        }
        params.join(", ")
    }

    fn body(&mut self, result: Type) -> String {
        let successors = graph(self.random);
        let count = successors.len();
        let edges_to = |block: usize| {
            let edges =
                successors.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
            edges.filter(|&(_, to)| to == block).map(|(from, _)| from).collect::<Vec<_>>()
        };
        let (mut scopes, mut blocks): (Vec<Vec<Value>>, _) = (Vec::new(), Vec::new());
        for block in 0..count {
            if let Some(dominator) =
                (0..block).rfind(|&other| !reachable(&successors, other).contains(&block))
            {
                self.scope = scopes[dominator].clone();
            }
            let phi_count = if edges_to(block).len() > 1 { 1 + self.random.usize(..2) } else { 0 };
            let phis: Vec<String> = (0..phi_count).map(|_| self.name(self.main)).collect();
            if block == 0 && self.main.lanes() == 1 && self.random.percent(15) {
                for _ in 0..=self.random.usize(..2) {
                    self.define(Type::Pointer, format!("alloca {}", self.main));
                }
            }
            for _ in 0..if count == 1 { 1 + self.random.usize(..6) } else { self.random.usize(..4) } {
                self.instruction();
            }
            self.terminator(&successors[block], result);
            scopes.push(self.scope.clone());
            blocks.push((phis, std::mem::take(&mut self.text)));
        }
        let mut body = String::new();
        for (block, (phis, text)) in blocks.iter().enumerate() {
            body += &format!("b{block}:\n");
            for phi in phis {
                let mut incoming = |scope: &Vec<Value>| {
                    self.scope.clone_from(scope);
                    self.operand(self.main)
                };
                let values: Vec<String> = scopes.iter().map(&mut incoming).collect();
                let edges: Vec<_> =
                    edges_to(block).iter().map(|&from| format!("[ {}, %b{from} ]", values[from])).collect();
                body += &format!("  {phi} = phi {} {}\n", self.main, edges.join(", "));
            }
            body += text;
        }
        body
    }

    fn terminator(&mut self, successors: &[usize], result: Type) {
        let line = match *successors {
            [] if self.random.percent(3) => "unreachable".to_owned(),
            [] if result != self.main => format!("ret {result} {}", self.condition(result)),
            [] => format!("ret {}", self.typed(result)),
            [only] => format!("br label %b{only}"),
            [first, second] if self.random.percent(85) => {
                format!("br i1 {}, label %b{first}, label %b{second}", self.condition(Type::Int(1)))
            }
            _ => {
                let ty = Type::Int(self.main.width());
                let first = self.random.usize(..1 << ty.width());
                let case =
                    |(index, to)| format!("    {ty} {}, label %b{to}\n", (first + index) % (1 << ty.width()));
                let cases: String = successors[1..].iter().enumerate().map(case).collect();
                format!("switch {}, label %b{} [\n{cases}  ]", self.typed(ty), successors[0])
            }
        };
        self.emit(&line);
    }

    fn instruction(&mut self) {
        let has_memory = self.scope.iter().any(|(ty, _)| *ty == Type::Pointer);
        if has_memory && self.random.percent(50) {
            return self.access();
        }
        if self.main.lanes() == 2 && self.random.percent(35) {
            return self.lanes();
        }
        let other = if self.random.percent(15) { self.random.pick(&self.scope).0 } else { self.main };
        let ty = if matches!(other, Type::Int(_) | Type::Vector(_)) { other } else { self.main };
        let text = match self.random.usize(..100) {
            0..36 => {
                let op = self.random.pick(&BINARY);
                format!("{} {}, {}", self.flagged(op), self.typed(ty), self.operand(ty))
            }
            36..54 => format!("freeze {}", self.typed(ty)),
            54..69 => {
                let of = if self.random.percent(50) { ty.with_width(1) } else { Type::Int(1) };
                let mut arms = [self.variable(ty), self.operand(ty)];
                arms.rotate_left(self.random.usize(..2));
                format!("select {of} {}, {ty} {}, {ty} {}", self.condition(of), arms[0], arms[1])
            }
            69..77 => {
                let width = 1 + self.random.usize(..4 / ty.lanes()) as u32;
                let value = self.typed(ty);
                let other = self.cast(ty, ty.with_width(width), &value);
                self.cast(ty.with_width(width), self.main.with_width(ty.width()), &other);
                return;
            }
            77..80 => {
                let condition = self.condition(ty.with_width(1));
                self.cast(ty.with_width(1), ty, &format!("{} {condition}", ty.with_width(1)));
                return;
            }
            80..86 => {
                let line = format!("call void @use.{}({})", suffix(ty), self.typed(ty));
                return self.emit(&line);
            }
            86..88 => {
                let line = format!("call void @llvm.assume(i1 {})", self.condition(Type::Int(1)));
                return self.emit(&line);
            }
            88..90 if ty.lanes() == 1 => return self.overflow(ty),
            _ => self.intrinsic(ty),
        };
        self.define(ty, text);
    }

    /// Converts a value, which comes with its type and is given back with the new one.
    fn cast(&mut self, from: Type, to: Type, value: &str) -> String {
        if from.width() == to.width() {
            return value.to_owned();
        }
        let op = if to.width() < from.width() { "trunc" } else { self.random.pick(&["zext", "sext"]) };
        let (op, to) = (self.flagged(op), from.with_width(to.width()));
        format!("{to} {}", self.define(to, format!("{op} {value} to {to}")))
    }

    fn intrinsic(&mut self, ty: Type) -> String {
        let (name, count, flag) = match self.random.usize(..10) {
            0..5 => (self.random.pick(&BINARY_INTRINSICS), 2, ""),
            5..8 => (self.random.pick(&["abs", "ctlz", "cttz"]), 1, self.random.pick(&[", i1 0", ", i1 1"])),
            8 => (self.random.pick(&["ctpop", "bitreverse"]), 1, ""),
            _ => (self.random.pick(&["fshl", "fshr"]), 3, ""),
        };
        let args: Vec<String> = (0..count)
            .map(|at| if at == 0 { self.typed(ty) } else { format!("{ty} {}", self.operand(ty)) })
            .collect();
        format!(
            "call {}{ty} @llvm.{name}.{}({}{flag})",
            attributes(self.random, ty, 8),
            suffix(ty),
            args.join(", ")
        )
    }

    fn overflow(&mut self, ty: Type) {
        let (pair, name) =
            (Type::Pair(ty.width()), self.random.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]));
        let call =
            format!("call {pair} @llvm.{name}.with.overflow.{ty}({}, {})", self.typed(ty), self.typed(ty));
        let mut both = self.define(pair, call);
        if self.random.percent(30) {
            both = self.define(pair, format!("freeze {pair} {both}"));
        }
        self.define(ty, format!("extractvalue {pair} {both}, 0"));
        self.define(Type::Int(1), format!("extractvalue {pair} {both}, 1"));
    }

    fn lanes(&mut self) {
        let (vector, lane) = (self.main, Type::Int(self.main.width()));
        let (whole, index) = (Type::Int(2 * lane.width()), Type::Int(self.random.pick(&[1, 2])));
        let (ty, text) = match self.random.usize(..7) {
            0 => (lane, format!("extractelement {}, {}", self.typed(vector), self.typed(index))),
            1 | 2 => (
                vector,
                format!("insertelement {}, {}, {}", self.typed(vector), self.typed(lane), self.typed(index)),
            ),
            3 | 4 => {
                let [a, b] = [(); 2].map(|()| self.random.pick(&["0", "0", "1", "1", "2", "3", "poison"]));
                let (first, second) = (self.typed(vector), self.typed(vector));
                (vector, format!("shufflevector {first}, {second}, <2 x i32> <i32 {a}, i32 {b}>"))
            }
            5 => {
                let op = self.random.pick(&["add", "mul", "and", "or", "xor", "umin", "smax"]);
                (
                    lane,
                    format!(
                        "call {lane} @llvm.vector.reduce.{op}.{}({})",
                        suffix(vector),
                        self.typed(vector)
                    ),
                )
            }
            _ => {
                let text = format!("bitcast {} to {whole}", self.typed(vector));
                let (bits, op) = (self.define(whole, text), self.random.pick(&BINARY));
                let text = format!("{} {whole} {bits}, {}", self.flagged(op), self.operand(whole));
                (vector, format!("bitcast {whole} {} to {vector}", self.define(whole, text)))
            }
        };
        self.define(ty, text);
    }

    fn access(&mut self) {
        let pointers: Vec<Value> =
            self.scope.iter().filter(|(ty, _)| *ty == Type::Pointer).cloned().collect();
        let [pointer, other] = [(); 2].map(|()| self.random.pick(&pointers).1);
        match self.random.usize(..7) {
            0 => {
                let condition = self.condition(Type::Int(1));
                self.define(Type::Pointer, format!("select i1 {condition}, ptr {pointer}, ptr {other}"));
            }
            1..4 => {
                let line = format!("store {}, ptr {pointer}", self.typed(self.main));
                self.emit(&line);
            }
            _ => _ = self.define(self.main, format!("load {}, ptr {pointer}", self.main)),
        }
    }

    /// A Boolean, or a vector of them, which is most often a new comparison.
    fn condition(&mut self, ty: Type) -> String {
        let compared = ty.with_width(self.main.width());
        let has = |wanted: Type| self.scope.iter().any(|(ty, _)| *ty == wanted);
        let (is_at_hand, can_compare) = (has(ty), has(compared));
        if is_at_hand && self.random.percent(40) {
            return self.operand(ty);
        }
        if !can_compare && self.main.lanes() == 2 && ty.lanes() == 1 {
            let text = format!("extractelement {}, i1 {}", self.typed(self.main), self.random.usize(..2));
            self.define(compared, text);
        }
        let (op, predicate) = (self.flagged("icmp"), self.random.pick(&PREDICATES));
        let text = format!("{op} {predicate} {}, {}", self.typed(compared), self.operand(compared));
        let condition = self.define(ty, text);
        if self.random.percent(20) { self.define(ty, format!("freeze {ty} {condition}")) } else { condition }
    }

    fn flagged(&mut self, op: &str) -> String {
        let flags = flags_of(op).iter().filter(|_| self.random.percent(25));
        flags.fold(op.to_owned(), |text, flag| format!("{text} {flag}"))
    }

    fn operand(&mut self, ty: Type) -> String {
        if self.random.percent(25) { constant(self.random, ty) } else { self.variable(ty) }
    }

    /// Values without a use are the likeliest, so that most instructions bear on the result.
    fn variable(&mut self, ty: Type) -> String {
        let names: Vec<&String> =
            self.scope.iter().filter(|value| value.0 == ty).map(|value| &value.1).collect();
        let name = match names.iter().rfind(|&&name| !self.used.contains(name)) {
            _ if names.is_empty() || self.random.percent(6) => return constant(self.random, ty),
            Some(&unused) if self.random.percent(85) => unused.clone(),
            _ => self.random.pick(&names).clone(),
        };
        self.used.insert(name.clone());
        name
    }

    fn typed(&mut self, ty: Type) -> String {
        format!("{ty} {}", self.variable(ty))
    }

    fn name(&mut self, ty: Type) -> String {
        self.count += 1;
        self.scope.push((ty, format!("%v{}", self.count)));
        format!("%v{}", self.count)
    }

    fn define(&mut self, ty: Type, text: String) -> String {
        let name = self.name(ty);
        self.emit(&format!("{name} = {text}"));
        name
    }

    fn emit(&mut self, line: &str) {
        self.text += &format!("  {line}\n");
    }
}
