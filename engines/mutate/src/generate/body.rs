//! A random body, of nested statements on values of type `i32`.

use std::fmt::Write;

use fastrand::Rng;

use super::pick;

/// What a body may use, besides the parameters `%x` and `%y`.
pub(super) struct Setting<'s> {
    /// Pointers to 32 bytes.
    pub buffers: &'s [&'s str],
    /// Pointers to one `i32`.
    pub variables: &'s [&'s str],
    /// Functions of the type `i32 (i32, i32, ptr)`.
    pub callees: &'s [&'s str],
    /// Whether it may give pointers to unknown code, allocate, and synchronise.
    pub has_outside_memory: bool,
    pub statements: usize,
}

/// What is in scope.
#[derive(Clone)]
struct Scope {
    values: Vec<String>,
    buffers: Vec<String>,
    /// Pointers to at least 8 bytes.
    pointers: Vec<String>,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    setting: &'a Setting<'a>,
    scope: Scope,
    text: String,
    block: String,
    names: usize,
}

/// The blocks of a function. The last line is its only `ret`.
pub(super) fn body(rng: &mut Rng, setting: &Setting<'_>) -> String {
    let buffers: Vec<String> = setting.buffers.iter().map(|&it| it.to_owned()).collect();
    let scope = Scope { values: vec!["%x".to_owned(), "%y".to_owned()], pointers: buffers.clone(), buffers };
    let mut writer =
        Writer { rng, setting, scope, text: "entry:\n".to_owned(), block: "%entry".to_owned(), names: 0 };
    if writer.scope.buffers.is_empty() || writer.rng.u8(..3) == 0 {
        let local = writer.define("alloca [8 x i32], align 8");
        if !setting.has_outside_memory || writer.rng.u8(..4) != 0 {
            writer.line(&format!("call void @llvm.memset.p0.i64(ptr {local}, i8 1, i64 32, i1 false)"));
        }
        writer.scope.buffers.push(local.clone());
        writer.scope.pointers.extend([local.clone(), local]);
    }
    writer.statements(setting.statements, 0);
    if !setting.callees.is_empty() {
        writer.call_of_helper();
    }
    let (last, other) = (writer.scope.values.last().cloned().unwrap_or_default(), writer.value());
    let result = if writer.rng.bool() { last } else { writer.define(&format!("xor i32 {last}, {other}")) };
    writer.line(&format!("ret i32 {result}"));
    writer.text
}

impl Writer<'_> {
    fn statements(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            match self.rng.u8(..if depth < 2 { 24 } else { 20 }) {
                0..3 => self.arithmetic(),
                3..7 => self.load(),
                7..11 => self.store(),
                11 | 12 => self.derive_pointer(),
                13 => self.bulk(),
                14..17 => self.call(),
                17..20 if self.setting.has_outside_memory => self.rarer(),
                17..20 => self.variable(),
                20 | 21 => self.branch(depth + 1),
                _ => self.repeat(depth + 1),
            }
        }
    }

    fn arithmetic(&mut self) {
        let (a, b) = (self.value(), self.operand());
        let operation = match self.rng.u8(..8) {
            0 => format!("select i1 {}, i32 {a}, i32 {b}", self.condition()),
            1 => format!(
                "{} i32 {a}, {}",
                pick(self.rng, &["shl", "lshr", "ashr", "mul", "udiv"]),
                self.rng.u8(1..5)
            ),
            2 => format!("freeze i32 {a}"),
            _ => format!("{} i32 {a}, {b}", pick(self.rng, &["add", "add nsw", "sub", "and", "or", "xor"])),
        };
        self.compute(&operation);
    }

    fn load(&mut self) {
        let place = self.place();
        match self.rng.u8(..10) {
            0 | 1 => {
                let (ty, cast) = (pick(self.rng, &["i8", "i16"]), pick(self.rng, &["zext", "sext"]));
                let part = self.define(&format!("load {ty}, ptr {place}, align 1"));
                self.compute(&format!("{cast} {ty} {part} to i32"));
            }
            2 => {
                let (pointer, lane) = (self.pointer(), self.rng.u8(..2));
                let vector = self.define(&format!("load <2 x i32>, ptr {pointer}, align 4"));
                self.compute(&format!("extractelement <2 x i32> {vector}, i32 {lane}"));
            }
            3 => {
                let element = self.element("@table");
                self.compute(&format!("load i32, ptr {element}, align 4"));
            }
            _ => self.compute(&format!("load i32, ptr {place}, align 4")),
        }
    }

    fn store(&mut self) {
        let (place, value) = (self.place(), self.operand());
        if self.rng.u8(..5) == 0 {
            let ty = pick(self.rng, &["i8", "i16"]);
            let part = self.define(&format!("trunc i32 {value} to {ty}"));
            return self.line(&format!("store {ty} {part}, ptr {place}, align 1"));
        }
        self.line(&format!("store i32 {value}, ptr {place}, align 4"));
    }

    /// An access of a variable, which often keeps it within a few values.
    fn variable(&mut self) {
        let variable = pick(self.rng, self.setting.variables);
        if self.rng.bool() {
            return self.compute(&format!("load i32, ptr {variable}, align 4"));
        }
        let value = if self.rng.bool() { self.rng.u8(..3).to_string() } else { self.value() };
        self.line(&format!("store i32 {value}, ptr {variable}, align 4"));
    }

    fn derive_pointer(&mut self) {
        let buffer = self.scope.buffers[self.rng.usize(..self.scope.buffers.len())].clone();
        let pointer = match self.rng.u8(..5) {
            0 => {
                let (condition, other) = (self.condition(), self.pointer());
                self.define(&format!("select i1 {condition}, ptr {buffer}, ptr {other}"))
            }
            1 | 2 => self.element(&buffer),
            _ => {
                let offset = 4 * self.rng.u8(1..5);
                self.define(&format!("getelementptr inbounds i8, ptr {buffer}, i64 {offset}"))
            }
        };
        self.scope.pointers.push(pointer);
    }

    /// A pointer to one of the first four elements.
    fn element(&mut self, array: &str) -> String {
        let value = self.value();
        let index = self.define(&format!("and i32 {value}, 3"));
        self.define(&format!("getelementptr inbounds i32, ptr {array}, i32 {index}"))
    }

    fn bulk(&mut self) {
        let (to, from, size) = (self.pointer(), self.pointer(), pick(self.rng, &["2", "4", "8"]));
        let name = pick(self.rng, &["memset", "memcpy", "memmove"]);
        let (suffix, source) = match name {
            "memset" => ("", format!("i8 {}", self.rng.u8(..3))),
            _ => (".p0", format!("ptr {from}")),
        };
        self.line(&format!(
            "call void @llvm.{name}.p0{suffix}.i64(ptr {to}, {source}, i64 {size}, i1 false)"
        ));
    }

    fn call(&mut self) {
        let (value, pointer) = (self.value(), self.pointer());
        match self.rng.u8(..if self.setting.has_outside_memory { 6 } else { 4 }) {
            0 => self.line(&format!("call void @observe(i32 {value})")),
            1 => self.compute("call i32 @input()"),
            _ if !self.setting.callees.is_empty() => self.call_of_helper(),
            _ if !self.setting.has_outside_memory => self.variable(),
            2 | 3 => self.line(&format!("call void @escape(ptr {pointer})")),
            4 => self.compute(&format!("call i32 @peek(ptr {pointer})")),
            _ => self.compute(&format!("call i32 @pure(i32 {value})")),
        }
    }

    fn call_of_helper(&mut self) {
        let (callee, first, buffer) =
            (pick(self.rng, self.setting.callees), self.operand(), self.scope.buffers[0].clone());
        let second = if self.rng.u8(..4) == 0 { self.operand() } else { "2".to_owned() };
        self.compute(&format!("call i32 {callee}(i32 {first}, i32 {second}, ptr {buffer})"));
    }

    /// Atomics, the heap, and pointers as data.
    fn rarer(&mut self) {
        let (place, pointer, value, other) = (self.place(), self.pointer(), self.operand(), self.operand());
        let ordering = pick(self.rng, &["monotonic", "seq_cst"]);
        match self.rng.u8(..10) {
            0 => self.compute(&format!("load atomic i32, ptr {place} {ordering}, align 4")),
            1 => self.line(&format!("store atomic i32 {value}, ptr {place} {ordering}, align 4")),
            2 => {
                let operation = pick(self.rng, &["add", "xchg", "or", "umax"]);
                self.compute(&format!("atomicrmw {operation} ptr {place}, i32 {value} {ordering}, align 4"));
            }
            3 => {
                let pair = self.define(&format!(
                    "cmpxchg ptr {place}, i32 {value}, i32 {other} {ordering} monotonic, align 4"
                ));
                self.compute(&format!("extractvalue {{ i32, i1 }} {pair}, 0"));
            }
            4 => self.line(&format!("store volatile i32 {value}, ptr {place}, align 4")),
            5 => {
                let slot = self.pointer();
                self.line(&format!("store ptr {pointer}, ptr {slot}, align 4"));
            }
            6 | 7 => {
                let loaded = self.define(&format!("load ptr, ptr {pointer}, align 4"));
                self.scope.pointers.push(loaded);
            }
            8 => {
                let same = self.define(&format!("icmp eq ptr {pointer}, {place}"));
                self.compute(&format!("zext i1 {same} to i32"));
            }
            _ => {
                let object = self.define("call ptr @malloc(i64 8)");
                self.line(&format!("store i32 {value}, ptr {object}, align 4"));
                self.store();
                self.compute(&format!("load i32, ptr {object}, align 4"));
                self.line(&format!("call void @free(ptr {object})"));
            }
        }
    }

    fn branch(&mut self, depth: usize) {
        let (condition, outer) = (self.condition(), self.scope.clone());
        let [yes, no, join] = std::array::from_fn(|_| self.fresh("b"));
        self.line(&format!("br i1 {condition}, label {yes}, label {no}"));
        let incoming = [(yes, 1), (no, 0)].map(|(label, least)| {
            self.start(&label);
            let count = self.rng.usize(least..least + 2);
            self.statements(count, depth);
            let entry = format!("[ {}, {} ]", self.value(), self.block);
            self.line(&format!("br label {join}"));
            self.scope = outer.clone();
            entry
        });
        self.start(&join);
        self.compute(&format!("phi i32 {}", incoming.join(", ")));
    }

    /// A counted loop with an accumulator.
    fn repeat(&mut self, depth: usize) {
        let bound = match self.rng.u8(..3) {
            0 => self.rng.u8(2..7).to_string(),
            _ => {
                let (value, mask) = (self.value(), pick(self.rng, &["3", "7", "31"]));
                self.define(&format!("and i32 {value}, {mask}"))
            }
        };
        let (first, before) = (self.operand(), self.block.clone());
        let [head, work, latch, exit] = std::array::from_fn(|_| self.fresh("b"));
        let [count, sum, next, added] = std::array::from_fn(|_| self.fresh("v"));
        self.line(&format!("br label {head}"));
        self.start(&head);
        self.line(&format!("{count} = phi i32 [ 0, {before} ], [ {next}, {latch} ]"));
        self.line(&format!("{sum} = phi i32 [ {first}, {before} ], [ {added}, {latch} ]"));
        let goes_on = self.define(&format!("icmp ult i32 {count}, {bound}"));
        self.line(&format!("br i1 {goes_on}, label {work}, label {exit}"));
        self.scope.values.extend([sum.clone(), count.clone()]);
        let outer = self.scope.clone();
        self.start(&work);
        let statements = self.rng.usize(1..4);
        self.statements(statements, depth);
        self.line(&format!("br label {latch}"));
        self.start(&latch);
        let (operation, value) = (pick(self.rng, &["add", "xor", "or"]), self.value());
        self.line(&format!("{added} = {operation} i32 {sum}, {value}"));
        self.line(&format!("{next} = add i32 {count}, 1"));
        self.line(&format!("br label {head}"));
        self.scope = outer;
        self.scope.values.push(sum);
        self.start(&exit);
    }

    fn condition(&mut self) -> String {
        let (predicate, a, b) =
            (pick(self.rng, &["eq", "ne", "ult", "slt", "sgt"]), self.value(), self.operand());
        self.define(&format!("icmp {predicate} i32 {a}, {b}"))
    }

    /// A value in scope, most often a late one.
    fn value(&mut self) -> String {
        let count = self.scope.values.len();
        self.scope.values[self.rng.usize(..count).max(self.rng.usize(..count))].clone()
    }

    fn operand(&mut self) -> String {
        if self.rng.u8(..3) == 0 { self.rng.i8(-1..8).to_string() } else { self.value() }
    }

    fn pointer(&mut self) -> String {
        self.scope.pointers[self.rng.usize(..self.scope.pointers.len())].clone()
    }

    /// A pointer to at least 4 bytes.
    fn place(&mut self) -> String {
        if self.rng.u8(..5) == 0 { pick(self.rng, self.setting.variables).to_owned() } else { self.pointer() }
    }

    fn compute(&mut self, operation: &str) {
        let value = self.define(operation);
        self.scope.values.push(value);
    }

    fn define(&mut self, operation: &str) -> String {
        let name = self.fresh("v");
        self.line(&format!("{name} = {operation}"));
        name
    }

    fn start(&mut self, label: &str) {
        writeln!(self.text, "{}:", &label[1..]).ok();
        label.clone_into(&mut self.block);
    }

    fn line(&mut self, instruction: &str) {
        writeln!(self.text, "  {instruction}").ok();
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("%{stem}{}", self.names)
    }
}
