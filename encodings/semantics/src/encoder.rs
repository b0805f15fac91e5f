//! The encoder of one side, and the services that every rule of the semantics uses.

use refines_ir::{Attributes, DataLayout, Flags, Module, Span};
use refines_term::{Term, Terms};

use crate::approximation::Approximation;
use crate::config::{Config, Prover, Side};
use crate::control::{Frame, OpenCut, State};
use crate::encoding::{Error, PoisonCause, PoisonRule, Result, Run, Undefined};
use crate::memory::Promises;
use crate::obligation::{Mismatch, Obligation};
use crate::value::Lane;
use crate::world::World;

/// Executes one function on terms. Each module of this crate adds the rules of its own topic.
pub(crate) struct Encoder<'a, 'm> {
    pub t: &'a Terms,
    pub config: &'a Config,
    pub prover: &'a mut dyn Prover,
    pub world: &'a mut World<'m>,
    pub side: Side,
    pub module: &'m Module,
    /// The function that is being executed, which may be a callee.
    pub frame: Frame<'m>,
    pub state: State,
    /// The states in which the run goes on for ever without another event.
    pub spinning: Vec<State>,
    /// The cut loops around the current instruction, the outermost first.
    pub open_cuts: Vec<OpenCut>,
    pub promises: Promises,
    pub run: Run<'m>,
    /// The instruction or attribute that is being encoded.
    pub span: Span,
    pub step: Option<usize>,
}

impl<'m> Encoder<'_, 'm> {
    pub fn layout(&self) -> &'m DataLayout {
        self.module.layout()
    }

    /// The attributes of the function that is being executed.
    pub fn function_attributes(&self) -> &'m Attributes {
        &self.frame.function.attributes
    }

    /// Whether execution gets here.
    pub fn active(&self) -> Term {
        self.state.active(self.t)
    }

    /// The error for a construct, at the current place, that has no encoding.
    pub fn unsupported<T>(&self, what: impl Into<String>) -> Result<T> {
        Err(Error::Unsupported { what: what.into(), side: self.side, span: self.span })
    }

    /// Runs `encode` with `span` as the place to blame.
    pub fn at<T>(&mut self, span: Span, encode: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = encode(self);
        self.span = outer;
        result
    }

    /// Execution has UB here if `condition` holds for some choice of its picks.
    pub fn undefined_when(&mut self, condition: Term, why: &'static str) {
        let when = self.t.and(self.active(), condition);
        if when != Term::FALSE {
            self.run.undefined.push(Undefined { when, why, span: self.span, step: self.step, access: None });
        }
    }

    /// UB if the lane is poison or partly undef. Gives its one value otherwise.
    pub fn require_defined(&mut self, lane: Lane, if_poison: &'static str, if_undef: &'static str) -> Lane {
        let t = self.t;
        let plain = self.world.undefs.plain_lane(t, lane);
        self.undefined_when(t.or(lane.poison, plain.poison), if_poison);
        if plain != lane {
            self.undefined_when(lane.differs(t, plain), if_undef);
            if self.side == Side::Source {
                // The same again, in a form that needs no witness.
                self.undefined_when(self.world.undefs.surely_varies(t, lane.bits), if_undef);
            }
        }
        Lane { poison: Term::FALSE, ..plain }
    }

    /// Notes, for a counterexample to explain, that `rule` makes poison when `condition` holds.
    /// Gives the condition back.
    pub fn poison_when(&mut self, condition: Term, rule: PoisonRule) -> Term {
        if condition != Term::FALSE {
            self.run.poisons.push(PoisonCause { when: condition, rule, step: self.step });
        }
        condition
    }

    /// When `flag` makes poison: never if it is not among `flags`, else when `condition` holds.
    pub fn poison_by_flag(&mut self, flags: Flags, flag: Flags, condition: impl FnOnce() -> Term) -> Term {
        if flags.contains(flag) { self.poison_when(condition(), PoisonRule::Flag(flag)) } else { Term::FALSE }
    }

    /// Notes that a counterexample that gets here with `condition` true shows nothing.
    pub fn approximate_when(&mut self, condition: Term, reason: Approximation) {
        let when = self.t.and(self.active(), condition);
        self.world.approximate(when, reason);
    }

    /// Notes that a run that gets here with `condition` true rests on a rule of the configured
    /// release that others do not share.
    pub fn release_rule_when(&mut self, condition: Term, rule: &'static str) {
        let when = self.t.and(self.active(), condition);
        self.world.release_rules.push((when, rule));
    }

    /// The obligation that execution never gets here with `condition` true.
    pub fn obligation(&self, kind: Mismatch, condition: Term) -> Obligation {
        let mut obligation = Obligation::never(kind, self.t.and(self.active(), condition));
        match self.side {
            Side::Source => obligation.source_step = self.step,
            Side::Target => obligation.target_step = self.step,
        }
        obligation
    }

    /// Whether `condition` is surely false in every run in which the source has had no UB so far.
    pub fn is_impossible(&mut self, condition: Term) -> bool {
        if let Some(known) = self.t.as_bool(condition) {
            return !known;
        }
        if self.world.cuts.is_stale {
            return false;
        }
        let mut context = self.world.facts.clone();
        if self.side == Side::Source {
            context.extend(self.run.undefined.iter().map(|undefined| self.t.not(undefined.when)));
        }
        self.prover.refutes(condition, &context)
    }
}
