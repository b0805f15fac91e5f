//! Random functions with branches, loops, calls and memory.
//!
//! They are built to be free of poison and UB on every input, so they need no guard. Each returns its
//! variables and all of its memory.

use fastrand::Rng;

use crate::case::{Case, X86_LAYOUT};
use crate::random::RngExt;

/// How often a loop may go back to its head.
pub const MOST_PASSES: u32 = 3;

/// Each object has twice as many bytes, and each pointer variable lies in the first half of one.
const HALF: usize = 16;

const OBJECTS: [&str; 3] = ["%local", "@f.global", "%heap"];

/// The types of the variables.
const TYPES: [&str; 6] = ["i8", "i16", "i32", "i64", "ptr", "ptr"];
const INTEGERS: usize = 4;

/// Types in which memory is accessed, each with the integer of its size.
const ACCESSES: [(&str, &str); 11] = [
    ("i8", "i8"),
    ("i16", "i16"),
    ("i24", "i24"),
    ("i32", "i32"),
    ("i64", "i64"),
    ("float", "i32"),
    ("double", "i64"),
    ("<4 x i8>", "i32"),
    ("<4 x i16>", "i64"),
    ("<2 x i32>", "i64"),
    ("<8 x i1>", "i8"),
];

/// The current value of each variable.
type Variables = [String; TYPES.len()];

struct Generator<'a> {
    random: &'a mut Rng,
    text: String,
    block: String,
    variables: Variables,
    /// The objects that the function can name.
    objects: &'a [&'static str],
}

/// A longer program may outgrow the limit on an encoding's size.
const MAX_LINES: usize = 280;

pub fn generate(random: &mut Rng) -> Case {
    loop {
        let case = of_any_length(random);
        if case.text.lines().count() <= MAX_LINES {
            return case;
        }
    }
}

fn of_any_length(random: &mut Rng) -> Case {
    let table: Vec<String> = (0..4).map(|_| format!("i64 {}", random.bits(64).to_biguint())).collect();
    let text = format!(
        "@f.global = internal global [32 x i8] zeroinitializer, align 16\n\
         @f.table = internal constant [4 x i64] [{}]\n{}{}",
        table.join(", "),
        callee(random),
        main(random)
    );
    Case {
        name: "program".into(),
        encoded: text.clone(),
        text,
        layout: X86_LAYOUT.into(),
        passes: "always-inline,function(sccp,simplifycfg),default<O2>",
        is_native: true,
        ..Case::default()
    }
}

fn callee(random: &mut Rng) -> String {
    let mut g = Generator::new(random, ["%a", "%b", "%c", "%d", "%p", "%q"], &["@f.global"]);
    g.statements(2, 1);
    format!(
        "define internal i32 @f.callee(i8 %a, i16 %b, i32 %c, i64 %d, ptr %p, ptr %q) {{\n{}  ret i32 {}\n}}\n",
        g.text, g.variables[2]
    )
}

fn main(random: &mut Rng) -> String {
    const RESULT: &str = "{i8, i16, i32, i64, <4 x i64>, <4 x i64>, <4 x i64>}";
    let mut g = Generator::new(random, ["%a", "%b", "%c", "%d", "%local", "@f.global"], &OBJECTS);
    g.line("%local = alloca [32 x i8], align 16\n  %slots = alloca [2 x ptr]\n  %heap = call ptr @malloc(i64 32)".into());
    g.line("call void @llvm.lifetime.start(ptr %local)".into());
    g.line("store <4 x i64> %m, ptr %local, align 16".into());
    g.line("call void @llvm.memcpy(ptr @f.global, ptr @f.table, i64 32, i1 false)".into());
    g.line("call void @llvm.memset(ptr %heap, i8 %a, i64 32, i1 false)".into());
    g.line("store [2 x ptr] [ptr @f.global, ptr @f.global], ptr %slots".into());
    g.statements(6, 2);
    let mut parts: Vec<String> =
        (0..INTEGERS).map(|at| format!("{} {}", TYPES[at], g.variables[at])).collect();
    for object in OBJECTS {
        parts.push(format!("<4 x i64> {}", g.value(format!("load <4 x i64>, ptr {object}, align 1"))));
    }
    g.line("call void @llvm.lifetime.end(ptr %local)\n  call void @free(ptr %heap)".into());
    let result = parts.iter().enumerate().fold("poison".to_owned(), |whole, (index, part)| {
        g.value(format!("insertvalue {RESULT} {whole}, {part}, {index}"))
    });
    format!(
        "define {RESULT} @f.main(i8 %a, i16 %b, i32 %c, i64 %d, <4 x i64> %m) {{\n{}  ret {RESULT} {result}\n}}\n",
        g.text
    )
}

impl<'a> Generator<'a> {
    fn new(random: &'a mut Rng, variables: [&str; 6], objects: &'a [&'static str]) -> Self {
        let variables = variables.map(str::to_owned);
        Self { random, text: "entry:\n".into(), block: "entry".into(), variables, objects }
    }

    fn line(&mut self, instruction: String) {
        self.text += &format!("  {instruction}\n");
    }

    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.text.len());
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn start(&mut self, block: String) {
        self.text += &format!("{block}:\n");
        self.block = block;
    }

    fn statements(&mut self, most: usize, depth: u32) {
        for _ in 0..=most / 2 + self.random.usize(..most.div_ceil(2)) {
            let is_main = self.objects.len() > 1;
            match self.random.usize(..if depth > 0 { 15 } else { 11 }) {
                0 | 1 => self.arithmetic(),
                2 | 3 => self.load(),
                4 | 5 => self.store(),
                6 => self.move_pointer(),
                7 => self.transfer(),
                8 => self.masked_access(),
                9 if is_main => self.pass_through_memory(),
                10 if is_main => self.call(),
                9 | 10 => self.store(),
                11 | 12 => self.branch(depth - 1),
                _ => self.repeat(depth - 1),
            }
        }
    }

    fn resize(&mut self, value: String, from: &str, to: &str) -> String {
        let bits = |ty: &str| ty[1..].parse::<u32>().expect("an integer type");
        let cast = match bits(from).cmp(&bits(to)) {
            std::cmp::Ordering::Less => self.random.pick(&["sext", "zext"]),
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Greater => "trunc",
        };
        self.value(format!("{cast} {from} {value} to {to}"))
    }

    /// A variable or a constant, in that type.
    fn integer(&mut self, ty: &str) -> String {
        match self.random.usize(..INTEGERS + 1) {
            INTEGERS => {
                self.random.integer(ty[1..].parse().expect("an integer type")).to_bigint().to_string()
            }
            at => self.resize(self.variables[at].clone(), TYPES[at], ty),
        }
    }

    /// An `i64` with no bits outside `mask`, which is often a constant.
    fn small(&mut self, mask: usize) -> String {
        if self.random.usize(..3) == 0 {
            return (self.random.usize(..mask + 1) & mask).to_string();
        }
        let value = self.integer("i64");
        self.value(format!("and i64 {value}, {mask}"))
    }

    /// Mixes an integer into one of the variables.
    fn keep(&mut self, value: String, ty: &str) {
        let at = self.random.usize(..INTEGERS);
        let (value, op) = (self.resize(value, ty, TYPES[at]), self.random.pick(&["add", "xor", "sub"]));
        self.variables[at] = self.value(format!("{op} {} {}, {value}", TYPES[at], self.variables[at]));
    }

    fn pointer(&mut self) -> String {
        self.variables[INTEGERS + self.random.usize(..2)].clone()
    }

    /// A pointer up to 7 bytes past `base`.
    fn near(&mut self, base: &str) -> String {
        let flags = self.random.pick(&["", "inbounds", "inbounds nuw", "nusw"]);
        let (ty, mask, rest) = self.random.pick(&[
            ("i8", 7, ""),
            ("i16", 3, ""),
            ("i32", 1, ""),
            ("{i8, i16}", 1, ", i32 1"),
            ("[2 x i8]", 3, ", i8 1"),
        ]);
        let index = self.small(mask);
        self.value(format!("getelementptr {flags} {ty}, ptr {base}, i64 {index}{rest}"))
    }

    /// A place with room for 8 bytes.
    fn place(&mut self, writes: bool) -> String {
        let base = match self.random.usize(..6) {
            0 if !writes => "@f.table".to_owned(),
            1 => self.random.pick(self.objects).to_owned(),
            _ => self.pointer(),
        };
        self.near(&base)
    }

    fn condition(&mut self) -> String {
        if self.random.usize(..6) == 0 {
            return self.value(format!("icmp eq ptr {}, {}", self.variables[4], self.variables[5]));
        }
        let (ty, predicate) =
            (self.random.pick(&TYPES[..INTEGERS]), self.random.pick(&["ult", "slt", "sge", "ugt"]));
        let (a, b) = (self.integer(ty), self.integer(ty));
        self.value(format!("icmp {predicate} {ty} {a}, {b}"))
    }

    fn arithmetic(&mut self) {
        let ty = self.random.pick(&TYPES[..INTEGERS]);
        let (a, b) = (self.integer(ty), self.integer(ty));
        let instruction = match self.random.usize(..6) {
            0 => {
                let amount = self.value(format!("and {ty} {b}, 7"));
                format!("{} {ty} {a}, {amount}", self.random.pick(&["shl", "lshr", "ashr"]))
            }
            1 => {
                let half = self.value(format!("lshr {ty} {b}, 1"));
                let divisor = self.value(format!("or {ty} {half}, 1"));
                format!("{} {ty} {a}, {divisor}", self.random.pick(&["udiv", "sdiv", "urem", "srem"]))
            }
            2 => format!("select i1 {}, {ty} {a}, {ty} {b}", self.condition()),
            3 => {
                let name = self.random.pick(&["smin", "umax", "sadd.sat", "usub.sat"]);
                format!("call {ty} @llvm.{name}({ty} {a}, {ty} {b})")
            }
            _ => format!("{} {ty} {a}, {b}", self.random.pick(&["add", "sub", "mul", "and", "or", "xor"])),
        };
        let result = self.value(instruction);
        self.keep(result, ty);
    }

    fn load(&mut self) {
        let ((ty, integer), place) = (self.random.pick(&ACCESSES), self.place(false));
        let loaded = self.value(format!("load {ty}, ptr {place}, align 1"));
        let bits = self.value(format!("bitcast {ty} {loaded} to {integer}"));
        self.keep(bits, integer);
    }

    fn store(&mut self) {
        let ((ty, integer), place) = (self.random.pick(&ACCESSES), self.place(true));
        let bits = self.integer(integer);
        let value = self.value(format!("bitcast {integer} {bits} to {ty}"));
        self.line(format!("store {ty} {value}, ptr {place}, align 1"));
    }

    fn move_pointer(&mut self) {
        let object = self.random.pick(self.objects);
        let (offset, old) = (self.small(HALF - 1), self.pointer());
        let new = self.value(format!("getelementptr inbounds i8, ptr {object}, i64 {offset}"));
        self.variables[INTEGERS + self.random.usize(..2)] = match self.random.usize(..4) {
            0 => new,
            // Which global holds an address is the solver's to find.
            1 if object.starts_with('%') => {
                let address = self.value(format!("ptrtoint ptr {new} to i64"));
                self.value(format!("inttoptr i64 {address} to ptr"))
            }
            _ => {
                let condition = self.condition();
                self.value(format!("select i1 {condition}, ptr {new}, ptr {old}"))
            }
        };
    }

    fn pass_through_memory(&mut self) {
        let [to, from] = [(); 2].map(|()| {
            let index = self.small(1);
            self.value(format!("getelementptr ptr, ptr %slots, i64 {index}"))
        });
        let pointer = self.pointer();
        self.line(format!("store ptr {pointer}, ptr {to}"));
        if self.random.usize(..3) == 0 {
            self.line(format!("call void @llvm.memmove(ptr %slots, ptr {from}, i64 8, i1 false)"));
        }
        self.variables[INTEGERS + self.random.usize(..2)] = self.value(format!("load ptr, ptr {from}"));
    }

    fn transfer(&mut self) {
        let (to, length) = (self.place(true), self.small(7));
        let (name, source) = match self.random.usize(..3) {
            0 => ("memset", format!("i8 {}", self.integer("i8"))),
            1 => ("memcpy", format!("ptr {}", self.near("@f.table"))),
            _ => ("memmove", format!("ptr {}", self.place(false))),
        };
        self.line(format!("call void @llvm.{name}(ptr {to}, {source}, i64 {length}, i1 false)"));
    }

    fn masked_access(&mut self) {
        let (bits, flags) = (self.integer("i32"), self.integer("i2"));
        let value = format!("<2 x i16> {}", self.value(format!("bitcast i32 {bits} to <2 x i16>")));
        let mask = format!("<2 x i1> {}", self.value(format!("bitcast i2 {flags} to <2 x i1>")));
        let (load, store) =
            self.random.pick(&[("load", "store"), ("expandload", "compressstore"), ("gather", "scatter")]);
        let mut place = format!("ptr align 1 {}", self.place(true));
        if load == "gather" {
            let [first, second] = [(); 2].map(|()| self.random.usize(..6));
            let base = place.replace(" align 1", "");
            let pointers =
                self.value(format!("getelementptr i8, {base}, <2 x i8> <i8 {first}, i8 {second}>"));
            place = format!("<2 x ptr> align 1 {pointers}");
        }
        if self.random.usize(..2) == 0 {
            return self.line(format!("call void @llvm.masked.{store}({value}, {place}, {mask})"));
        }
        let loaded = self.value(format!("call <2 x i16> @llvm.masked.{load}({place}, {mask}, {value})"));
        let bits = self.value(format!("bitcast <2 x i16> {loaded} to i32"));
        self.keep(bits, "i32");
    }

    fn call(&mut self) {
        let arguments: Vec<String> =
            TYPES.iter().zip(&self.variables).map(|(ty, value)| format!("{ty} {value}")).collect();
        let result = self.value(format!("call i32 @f.callee({})", arguments.join(", ")));
        self.keep(result, "i32");
    }

    /// Ends the current block, and gives its name with the variables that leave it.
    fn leave(&mut self, terminator: String) -> (String, Variables) {
        self.line(terminator);
        (self.block.clone(), self.variables.clone())
    }

    fn merge(&mut self, block: String, edges: &[(String, Variables)]) {
        self.start(block);
        for (at, ty) in TYPES.iter().enumerate() {
            let entries: Vec<String> =
                edges.iter().map(|(from, values)| format!("[{}, %{from}]", values[at])).collect();
            self.variables[at] = self.value(format!("phi {ty} {}", entries.join(", ")));
        }
    }

    fn branch(&mut self, depth: u32) {
        let (arms, selector) = match self.random.usize(..3) {
            0 => (3, self.small(3)),
            _ => (2, self.condition()),
        };
        let name = format!("b{}", self.text.len());
        let (_, before) = self.leave(match arms {
            2 => format!("br i1 {selector}, label %{name}.0, label %{name}.1"),
            _ => format!(
                "switch i64 {selector}, label %{name}.0 [i64 1, label %{name}.1 i64 3, label %{name}.2]"
            ),
        });
        let mut edges = Vec::new();
        for arm in 0..arms {
            self.variables = before.clone();
            self.start(format!("{name}.{arm}"));
            self.statements(2, depth);
            edges.push(self.leave(format!("br label %{name}.end")));
        }
        self.merge(format!("{name}.end"), &edges);
    }

    /// A counted loop with a second exit. It may also be entered in the middle.
    fn repeat(&mut self, depth: u32) {
        let (last, skips) = (self.small(MOST_PASSES as usize), self.condition());
        let name = format!("l{}", self.text.len());
        let is_irreducible = self.random.usize(..4) == 0;
        let entry = self.leave(match is_irreducible {
            true => format!("br i1 {skips}, label %{name}.middle, label %{name}.head"),
            false => format!("br label %{name}.head"),
        });
        self.start(format!("{name}.head"));
        let from = &entry.0;
        self.line(format!("%{name}.count = phi i64 [0, %{from}], [%{name}.next, %{name}.latch]"));
        for (at, ty) in TYPES.iter().enumerate() {
            self.variables[at] =
                self.value(format!("phi {ty} [{}, %{from}], [%{name}.{at}, %{name}.latch]", entry.1[at]));
        }
        self.keep(format!("%{name}.count"), "i64");
        self.statements(2, depth);
        let breaks = self.condition();
        let early = self.leave(format!("br i1 {breaks}, label %{name}.end, label %{name}.middle"));
        let mut counts = format!("[%{name}.count, %{}]", early.0);
        let mut edges = vec![early.clone()];
        if is_irreducible {
            counts += &format!(", [0, %{from}]");
            edges.push(entry.clone());
        }
        self.merge(format!("{name}.middle"), &edges);
        let count = self.value(format!("phi i64 {counts}"));
        self.statements(2, 0);
        self.line(format!("br label %{name}.latch"));
        self.start(format!("{name}.latch"));
        for (at, ty) in TYPES.iter().enumerate() {
            self.line(format!("%{name}.{at} = phi {ty} [{}, %{name}.middle]", self.variables[at]));
        }
        self.line(format!("%{name}.next = add nuw nsw i64 {count}, 1"));
        let more = self.value(format!("icmp ult i64 {count}, {last}"));
        let late = self.leave(format!("br i1 {more}, label %{name}.head, label %{name}.end"));
        self.merge(format!("{name}.end"), &[early, late]);
    }
}
