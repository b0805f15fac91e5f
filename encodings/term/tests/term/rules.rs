//! Every rule fires, brings the examples to one term, and keeps the meaning of what it rewrites.
//!
//! The examples are also the seeds of a fuzzer, which mutates them and nests them in each other.
//! `TERM_FUZZ_FACTOR=100` makes it run a hundred times as long.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use refines_term::{Bits, Evaluator, Func, Input, Model, Substitution, Term, Terms};

use crate::pattern::{Leaves, Pattern};
use crate::random::RngExt;

const INTEGER_EXAMPLES: &str = include_str!("integer.txt");
const FLOAT_EXAMPLES: &str = include_str!("float.txt");

/// Rules that need a very long term, and are tested in `chains`.
pub const LENGTH_RULES: [&str; 7] = [
    "long-concat",
    "long-conjunction",
    "long-extremum",
    "long-product",
    "long-shift",
    "long-sum",
    "long-xor",
];

#[test]
fn examples_end_in_one_term() {
    let mut different = Vec::new();
    for line in lines(INTEGER_EXAMPLES).chain(lines(FLOAT_EXAMPLES)) {
        let t = Terms::new();
        let mut binder = Binder { terms: &t, memory: t.func(8), pool: &[], named: Vec::new(), random: None };
        let terms: Vec<Term> = spellings(line).map(|pattern| pattern.build(&t, 16, &mut binder)).collect();
        if let Some(&other) = terms.iter().find(|&&term| term != terms[0]) {
            different.push(format!("{line}\n{}\n--\n{}", t.display(terms[0]), t.display(other)));
        }
    }
    assert!(different.is_empty(), "{}", different.join("\n\n"));
}

/// Near misses of each example, on plain variables, probe the side conditions of its rule.
#[test]
fn variations_of_each_example_keep_meaning() {
    let campaigns = [
        (INTEGER_EXAMPLES, 4, Inputs::All(&[4, 2, 2]), 1),
        (INTEGER_EXAMPLES, 6, Inputs::Sampled(60), 1),
        (FLOAT_EXAMPLES, 16, Inputs::Sampled(60), 10),
    ];
    let mut random = Rng::with_seed(0);
    for (examples, word, inputs, rounds) in campaigns {
        for pattern in lines(examples).flat_map(spellings) {
            let round = Round { patterns: &[pattern], word, inputs, length: 16, nested: false };
            for _ in 0..rounds * fuzz_factor() {
                round.run(&mut random);
            }
        }
    }
}

#[test]
fn rules_fire_and_keep_meaning() {
    let campaigns: [(&str, u64, &[u32], Inputs); 5] = [
        (INTEGER_EXAMPLES, 400, &[4], Inputs::All(&[4, 4])),
        (INTEGER_EXAMPLES, 300, &[2, 4], Inputs::All(&[2, 2, 1, 1, 1])),
        (INTEGER_EXAMPLES, 1500, &[6, 8, 16, 32, 64], Inputs::Sampled(24)),
        (INTEGER_EXAMPLES, 200, &[128, 130, 256], Inputs::Sampled(24)),
        (FLOAT_EXAMPLES, 600, &[16], Inputs::Sampled(24)),
    ];
    let mut fired = BTreeSet::from(LENGTH_RULES);
    let mut random = Rng::with_seed(1);
    for (examples, rounds, words, inputs) in campaigns {
        let patterns: Vec<Pattern> = lines(examples).flat_map(spellings).collect();
        for _ in 0..rounds * fuzz_factor() {
            let length = if random.one_in(50) { 150 } else { 10 };
            let round = Round { patterns: &patterns, word: random.pick(words), inputs, length, nested: true };
            fired.extend(round.run(&mut random).into_iter().map(|(rule, _)| rule));
        }
    }
    let rules = rule_names(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let silent: Vec<&String> = rules.iter().filter(|rule| !fired.contains(rule.as_str())).collect();
    assert!(silent.is_empty(), "rules that never fired: {silent:?}");
    assert!(
        fired.iter().all(|fired| rules.iter().any(|rule| rule == fired)),
        "every rule is found in the source"
    );
}

fn fuzz_factor() -> u64 {
    std::env::var("TERM_FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}

fn lines(examples: &'static str) -> impl Iterator<Item = &'static str> {
    examples.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn spellings(line: &'static str) -> impl Iterator<Item = Pattern> {
    line.split(" = ").map(Pattern::parse)
}

/// The first argument of every call of `hit` in the source files below a path.
fn rule_names(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| rule_names(&entry.unwrap().path())).collect();
    }
    let source = std::fs::read_to_string(path).unwrap();
    source.split(".hit(").skip(1).map(|call| call.split('"').nth(1).unwrap().to_owned()).collect()
}

#[derive(Clone, Copy)]
enum Inputs {
    /// Every value of variables of these widths.
    All(&'static [u32]),
    /// So many random values of variables of each width that a pattern uses.
    Sampled(u32),
}

/// A batch of random terms.
struct Round<'a> {
    patterns: &'a [Pattern],
    word: u32,
    inputs: Inputs,
    length: usize,
    /// Whether earlier terms serve as leaves of later ones.
    nested: bool,
}

impl Round<'_> {
    /// Builds the same terms with and without rewriting, compares them, and returns the rules used.
    fn run(&self, random: &mut Rng) -> Vec<(&'static str, u64)> {
        let Self { patterns, word, inputs, length, nested } = *self;
        let (widths, count) = match inputs {
            Inputs::All(widths) => (widths.to_vec(), 1 << widths.iter().sum::<u32>()),
            Inputs::Sampled(count) => (vec![word, word, word, word / 2, word / 2, 1, 1, 1], count),
        };
        let mut sides = [Terms::without_rewriting(), Terms::new()].map(|terms| Side::new(terms, &widths));
        for index in 0..length {
            let pattern = &patterns[random.usize(..patterns.len())];
            let pattern = if random.one_in(3) { pattern.clone() } else { pattern.mutated(random) };
            let (seed, leaves) = (random.u64(..), widths.len() + if nested { index } else { 0 });
            for side in &mut sides {
                side.add_random(&pattern, word, leaves, Rng::with_seed(seed));
            }
        }
        let replacement = random.usize(..sides[0].pool.len());
        for side in &mut sides {
            side.substitute(replacement);
        }
        for index in 0..count {
            let mut rest = u128::from(index);
            let values = widths.iter().map(|&width| match inputs {
                Inputs::All(_) => {
                    let value = Bits::new(width, rest);
                    rest >>= width;
                    value
                }
                Inputs::Sampled(_) => random.value(width),
            });
            compare(&sides, &values.collect::<Vec<_>>(), index % 16 == 5);
        }
        sides[1].terms.rewrite_hits()
    }
}

/// Checks that both sides have the same values, and that these agree with what is known of them.
fn compare(sides: &[Side; 2], inputs: &[Bits], check_ranges: bool) {
    let [plain, rewritten] = sides;
    let [expected, actual] = [plain.values(inputs), rewritten.values(inputs)];
    for (index, value) in expected.iter().enumerate() {
        let (t, term) = (&rewritten.terms, rewritten.pool[index]);
        let explain = || {
            format!("for {inputs:?}\n{}\nbecame\n{}", plain.terms.display(plain.pool[index]), t.display(term))
        };
        assert_eq!(actual[index], *value, "{}", explain());
        for side in sides {
            let known = side.terms.known_bits(side.pool[index]);
            assert!(
                known.zeros.and(value).is_zero() && known.ones.and(value) == known.ones,
                "{known:?} {}",
                explain()
            );
        }
        if check_ranges {
            assert_ne!(
                t.eq(term, t.constant(value.clone())),
                Term::FALSE,
                "{value:?} is ruled out {}",
                explain()
            );
        }
    }
}

/// One store, with its variables and then everything built from them.
struct Side {
    terms: Terms,
    memory: Func,
    pool: Vec<Term>,
}

impl Side {
    fn new(terms: Terms, widths: &[u32]) -> Self {
        let pool = widths.iter().map(|&width| terms.var(width)).collect();
        Self { memory: terms.func(8), pool, terms }
    }

    /// Builds a pattern with leaves chosen among the first terms of the pool.
    fn add_random(&mut self, pattern: &Pattern, word: u32, leaves: usize, random: Rng) {
        let mut binder = Binder {
            terms: &self.terms,
            memory: self.memory,
            pool: &self.pool[..leaves],
            named: Vec::new(),
            random: Some(random),
        };
        self.pool.push(pattern.build(&self.terms, word, &mut binder));
    }

    /// Adds the newest terms again, with the first variable replaced by a term of the pool.
    fn substitute(&mut self, replacement: usize) {
        let (t, var) = (&self.terms, self.pool[0]);
        let mut substitution = Substitution::anywhere();
        substitution.insert(var, t.resize(self.pool[replacement], t.width(var)));
        let rebuilt: Vec<Term> =
            self.pool.iter().rev().take(4).map(|&term| substitution.apply(t, term)).collect();
        self.pool.extend(rebuilt);
    }

    fn values(&self, inputs: &[Bits]) -> Vec<Bits> {
        let mut model = Model::default();
        for (&var, value) in self.pool.iter().zip(inputs) {
            model.set(var, value.clone());
        }
        let mut evaluator = Evaluator::with_defaults(&self.terms, &model, |input, width| {
            let Input::Entry(_, [index]) = input else { panic!("{input:?} is set") };
            Rng::with_seed(index.resize(64).to_u64().unwrap()).uniform(width)
        });
        self.pool.iter().map(|&term| evaluator.value(term)).collect()
    }
}

/// Binds leaves to random terms of a pool or, without randomness, to fresh variables.
struct Binder<'a> {
    terms: &'a Terms,
    memory: Func,
    pool: &'a [Term],
    named: Vec<(&'static str, Term)>,
    random: Option<Rng>,
}

impl Binder<'_> {
    fn choose(&mut self, width: u32) -> Term {
        let t = self.terms;
        let Some(random) = &mut self.random else { return t.var(width) };
        let fitting: Vec<Term> = self.pool.iter().copied().filter(|&term| t.width(term) == width).collect();
        if random.one_in(10) {
            return t.constant(random.value(width));
        }
        if !fitting.is_empty() && !random.one_in(8) {
            return random.pick(&fitting);
        }
        let source = random.pick(self.pool);
        match t.width(source).checked_sub(width) {
            Some(spare) => t.extract(source, random.u32(..=spare), width),
            None if random.one_in(2) => t.zext(source, width),
            None => t.sext(source, width),
        }
    }
}

impl Leaves for Binder<'_> {
    fn variable(&mut self, name: &'static str, width: u32) -> Term {
        if let Some(&(_, term)) = self.named.iter().find(|(own, _)| *own == name) {
            return term;
        }
        let term = self.choose(width);
        self.named.push((name, term));
        term
    }

    fn number(&mut self, written: Bits) -> Bits {
        let Some(random) = &mut self.random else { return written };
        match random.usize(..8) {
            0 | 1 => random.value(written.width()),
            2 => written.add(&Bits::from_i64(written.width(), random.pick(&[-1, 1]))),
            _ => written,
        }
    }

    fn memory(&self) -> Func {
        self.memory
    }
}
