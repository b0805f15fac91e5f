//! Runs differ only where no choice of the source explains it.

use refines_interpret::{Choice, Limits, Oracle, Place, Program, Scalar, run_pair};

/// Every number is 3, and every pointer is `pointer`.
struct Fixed {
    pointer: Choice,
}

impl Oracle for Fixed {
    fn choose(&self, _: Place, scalar: Scalar) -> Choice {
        if scalar.is_pointer() { self.pointer } else { Choice::Bits(3) }
    }

    fn keeps_initializers(&self) -> bool {
        true
    }

    fn callees_write(&self) -> bool {
        true
    }
}

#[test]
fn a_pair_differs_if_and_only_if_its_name_says_so() {
    let module = refines_ir::parse(include_str!("pairs.ll").to_owned()).unwrap();
    let limits = Limits { steps: 1000, depth: 10, memory: 1 << 20 };
    let mut count = 0;
    for source in module.functions().filter(|function| function.name.starts_with("src_")) {
        let target = module.find_function(&source.name.replacen("src", "tgt", 1)).unwrap();
        let before = Program::new(&module, 1);
        let after = before.beside(&module);
        let differs = [Choice::Fresh, Choice::Near { back: 0, offset: 0 }].into_iter().any(|pointer| {
            run_pair([(&before, source), (&after, target)], &Fixed { pointer }, limits, None)
                .difference
                .is_some()
        });
        assert_eq!(differs, source.name.starts_with("src_wrong"), "@{}", source.name);
        count += 1;
    }
    assert!(count > 20);
}
