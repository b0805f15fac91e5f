//! Chooses changes until one gives a valid module.

use fastrand::Rng;
use refines_ir::Module;

use crate::changes::{Change, OF_MODULE, OF_TYPES, WITHIN_FUNCTION};
use crate::defects::{self, Defect};
use crate::draft::Draft;

/// How many changes are tried for one mutant.
const ATTEMPTS: usize = 60;

/// A source of mutants. The same seed and the same calls give the same ones.
pub struct Mutator {
    rng: Rng,
    release: u32,
}

impl Mutator {
    /// A mutator that adds nothing which `release` of LLVM cannot read.
    pub fn new(seed: u64, release: u32) -> Self {
        Self { rng: Rng::with_seed(seed), release }
    }

    /// The module with one change within a function, which keeps its type. It may declare more functions.
    pub fn in_function(&mut self, module: &Module, function: &str) -> Option<Module> {
        self.change(module, function, &[WITHIN_FUNCTION])
    }

    /// The same for a function that nothing calls or is compared with, whose type may change too.
    pub fn in_lone_function(&mut self, module: &Module, function: &str) -> Option<Module> {
        self.change(module, function, &[WITHIN_FUNCTION, OF_TYPES])
    }

    /// The module with one change to any function or variable.
    pub fn in_module(&mut self, module: &Module) -> Option<Module> {
        let functions: Vec<_> = module.functions().filter(|it| it.body.is_some()).collect();
        let function = self.rng.choice(functions)?;
        self.change(module, &function.name, &[WITHIN_FUNCTION, OF_MODULE])
    }

    /// The module with a defect planted in a function, if that has a place where it must show.
    pub fn plant(&mut self, module: &Module, function: &str, defect: Defect) -> Option<Module> {
        Draft::new(module, function, self.rng.fork(), self.release)?
            .attempt(|draft| defects::plant(draft, defect))
    }

    fn change(&mut self, module: &Module, function: &str, tables: &[&[(u32, Change)]]) -> Option<Module> {
        let changes = || tables.iter().copied().flatten();
        let total: u32 = changes().map(|(weight, _)| weight).sum();
        let mut draft = Draft::new(module, function, self.rng.fork(), self.release)?;
        (0..ATTEMPTS).find_map(|_| {
            let mut ticket = self.rng.u32(..total);
            let &(_, change) = changes()
                .find(|(weight, _)| ticket.checked_sub(*weight).map(|rest| ticket = rest).is_none())?;
            draft.attempt(change)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{generate, with_names};

    const COUNTS_AND_SPACES: &str = "
declare ptr @llvm.objc.retain(ptr)
define i32 @f(ptr, ptr addrspace(3)) {
  call ptr @llvm.objc.retain(ptr %0)
  load i32, ptr addrspace(3) %1, align 4
  ret i32 %4
}";

    fn samples() -> Vec<Module> {
        let texts = (0..6).map(generate::function).chain([COUNTS_AND_SPACES.to_owned()]);
        texts.map(|text| with_names(&refines_ir::parse(text).unwrap()).unwrap()).collect()
    }

    #[test]
    fn every_kind_of_change_gives_a_valid_mutant() {
        let samples = samples();
        for (position, &(_, change)) in [WITHIN_FUNCTION, OF_TYPES, OF_MODULE].concat().iter().enumerate() {
            let succeeds = |(module, seed): (&Module, u64)| {
                Draft::new(module, "f", Rng::with_seed(seed), 22).unwrap().attempt(change).is_some()
            };
            assert!(samples.iter().cycle().zip(0..200).any(succeeds), "change {position} never succeeds");
        }
    }

    #[test]
    fn a_seed_decides_the_mutants() {
        let module = &samples()[0];
        let texts = |seed| {
            let mut mutator = Mutator::new(seed, 22);
            Vec::from_iter((0..4).map(|_| mutator.in_function(module, "f").unwrap().text().to_owned()))
        };
        assert_eq!(texts(1), texts(1));
        assert_ne!(texts(1), texts(2));
    }
}
