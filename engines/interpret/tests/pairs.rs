//! Runs differ only where no choice of the source explains it.

use refines_interpret::{Choice, Conduct, Exit, Limits, Oracle, Place, Program, Scalar, run_pair};

/// Every number is 3, and every pointer is `pointer`.
struct Fixed {
    pointer: Choice,
    callees_write: bool,
    conduct: Conduct,
}

impl Oracle for Fixed {
    fn choose(&self, place: Place, scalar: Scalar) -> Choice {
        match place {
            _ if scalar.is_pointer() => self.pointer,
            // But for the answers of calls that have no effect, which must be told apart.
            Place::Answer { call: call @ 100.., lane: 0 } => Choice::Bits((call >> 32 | 1).into()),
            _ => Choice::Bits(3),
        }
    }

    fn keeps_initializers(&self) -> bool {
        true
    }

    fn callees_write(&self) -> bool {
        self.callees_write
    }

    fn conduct(&self) -> Conduct {
        self.conduct
    }
}

fn oracles() -> Vec<Fixed> {
    let mut all = Vec::new();
    for pointer in [Choice::Fresh, Choice::Near { back: 0, offset: 0 }] {
        for exit in [None, Some((0, Exit::Halt)), Some((0, Exit::Unwind)), Some((1, Exit::Unwind))] {
            for (pries, callees_write) in [(false, false), (false, true), (true, false), (true, true)] {
                all.push(Fixed { pointer, callees_write, conduct: Conduct { pries, exit } });
            }
        }
    }
    all
}

/// A pair must differ if and only if its name says so.
fn check(text: &str) {
    let module = refines_ir::parse(text.to_owned()).unwrap();
    let limits = Limits { steps: 1000, depth: 10, memory: 1 << 20 };
    let (mut count, mut misjudged) = (0, Vec::new());
    for source in module.functions().filter(|function| function.name.starts_with("src_")) {
        let target = module.find_function(&source.name.replacen("src", "tgt", 1)).unwrap();
        let before = Program::new(&module, 1);
        let after = before.beside(&module);
        let difference = oracles().iter().find_map(|oracle| {
            run_pair([(&before, source), (&after, target)], oracle, limits, None).difference
        });
        if difference.is_some() != source.name.starts_with("src_wrong") {
            misjudged.push((&source.name, difference));
        }
        count += 1;
    }
    assert!(misjudged.is_empty(), "{misjudged:?}");
    assert!(count > 20);
}

#[test]
fn values_and_choices() {
    check(include_str!("pairs.ll"));
}

#[test]
fn what_outsiders_see() {
    check(include_str!("outsiders.ll"));
}

#[test]
fn promises_of_the_target() {
    check(include_str!("promises.ll"));
}
