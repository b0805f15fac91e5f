//! Runs both modules from their initialisers, by one call of a visible function.

use std::sync::OnceLock;

use refines_ir::GlobalId;
use refines_relation::Definition;
use rustc_hash::FxHashMap;

use super::goals::Prover;
use super::program::{Programs, sorted};
use crate::outcome::{Checked, Evidence, Outcome, Stats};
use crate::running::{self, Execution, Fuel};
use crate::settings::Shortcut;

/// How long the runs may be.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    Glance,
    Brief,
    Full,
}

impl Effort {
    fn fuel(self) -> Fuel {
        match self {
            Self::Glance => Fuel { steps: 5_000, long_run: 0, count_run: 0 },
            Self::Brief => Fuel { steps: 30_000, long_run: 300_000, count_run: 0 },
            Self::Full => Fuel { steps: 60_000, long_run: 5_000_000, count_run: 0 },
        }
    }
}

/// For each effort, the functions that ran where the two sides differed.
type Found = [OnceLock<Option<Vec<GlobalId>>>; 3];

/// What has come of running each visible function, which the checks of all functions share.
pub(super) struct Runs(FxHashMap<GlobalId, Found>);

impl Runs {
    pub fn new(programs: &Programs) -> Self {
        let is_visible = |&id: &GlobalId| {
            programs.pair(id).is_some_and(|(before, after)| {
                let globals = [programs.source.global(id), programs.target.global(after.id)];
                before.ty == after.ty && globals.iter().all(|it| !it.linkage.is_local())
            })
        };
        Self(programs.source.ids().into_iter().filter(is_visible).map(|id| (id, Found::default())).collect())
    }

    /// The visible functions, with `main` first.
    pub fn entries(&self, programs: &Programs) -> Vec<GlobalId> {
        let mut entries = sorted(self.0.keys().copied());
        entries.sort_by_key(|&id| programs.source.global(id).name != "main");
        entries
    }

    /// The source's functions that run in a call of `entry` on which the sides differ, if `subject` is one of them
    /// or is no function.
    pub fn suspects(
        &self,
        prover: Prover<'_>,
        entry: GlobalId,
        subject: GlobalId,
        effort: Effort,
    ) -> Option<&[GlobalId]> {
        let found = self.0.get(&entry).filter(|_| !prover.is_out_of_time())?;
        let ran = found[effort as usize].get_or_init(|| {
            let (_, names) = run(prover, entry, effort, false)?;
            Some(sorted(
                names.into_iter().filter_map(|it| prover.state.faithful.source.module.find_global(it)),
            ))
        });
        let is_function = prover.state.programs.source.global(subject).as_function().is_some();
        ran.as_deref().filter(|ran| !is_function || ran.contains(&subject))
    }

    /// The counterexample, if `subject` is a suspect, and the call that it starts with.
    pub fn counterexample<'a>(
        &self,
        prover: Prover<'a>,
        entry: GlobalId,
        subject: GlobalId,
        effort: Effort,
    ) -> Option<(Checked<'a>, Vec<String>)> {
        self.suspects(prover, entry, subject, effort)?;
        let (execution, _) = run(prover, entry, effort, true)?;
        let calls = vec![format!("@{}", execution.sides[0].function.name)];
        let outcome = Outcome::Incorrect(Some(Evidence::Execution(Box::new(execution))));
        Some((Checked { outcome, stats: Stats { settled_by: "running", ..Stats::default() } }, calls))
    }
}

fn run(
    prover: Prover<'_>,
    entry: GlobalId,
    effort: Effort,
    shrinks: bool,
) -> Option<(Execution<'_>, Vec<&str>)> {
    let (programs, settings) = (&prover.state.faithful, prover.settings);
    let (before, after) = programs.pair(entry)?;
    let sides = [(&programs.source, before), (&programs.target, after)]
        .map(|(side, function)| Definition { module: &side.module, function });
    if !settings.uses(Shortcut::Running) || !running::has_usual_rules(sides, settings) {
        return None;
    }
    running::refute_from_start(
        sides,
        effort.fuel(),
        &|| settings.resources.time_left(prover.deadline),
        shrinks,
    )
}
