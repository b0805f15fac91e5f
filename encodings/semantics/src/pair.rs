//! Encodes a pair: the target first, then the source against it.

use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use crate::config::{Config, Definition, Prover, Side};
use crate::control::{Frame, State};
use crate::encoder::Encoder;
use crate::encoding::{Encoding, Error, Result, Run};
use crate::memory::Promises;
use crate::obligation::{Mismatch, Obligation};
use crate::screen;
use crate::world::World;

/// Turns two functions into the obligations under which `target` refines `source`.
pub fn encode<'m>(
    t: &Terms,
    source: Definition<'m>,
    target: Definition<'m>,
    config: &Config,
    prover: &mut dyn Prover,
) -> Result<Encoding<'m>> {
    screen::function(source, Side::Source)?;
    screen::function(target, Side::Target)?;
    if let Some(what) = screen::incomparable(source, target) {
        return Err(Error::Unsupported { what, side: Side::Target, span: target.function.header_span });
    }
    let mut world = World::new(t, source, target, config);
    config.assumptions().for_each(|assumption| world.assume(assumption));
    for reason in config.approximations().chain(screen::added_promise(source, target)) {
        world.leave_unchecked(reason);
    }

    let mut encoder = Encoder::new(t, config, prover, &mut world, Side::Target);
    let inputs = encoder.inputs()?;
    let arguments = encoder.enter(&inputs)?;
    encoder.execute(arguments)?;
    let ends = encoder.ends()?;
    let mut target = encoder.run;
    if !target.undefined.is_empty() {
        world.know(t.eq(world.events.final_clock, world.events.latest_clock));
    }

    let mut encoder = Encoder::new(t, config, prover, &mut world, Side::Source);
    let arguments = encoder.enter(&inputs)?;
    encoder.execute(arguments)?;
    encoder.compare_ends(&ends)?;
    encoder.require_pure_calls_matched();
    encoder.require_counts_settled();
    encoder.compare_counts(&mut target)?;
    target.undefined.extend(encoder.target_conflicts());
    let source = encoder.run;

    let in_source: FxHashSet<Term> = source.undefined.iter().map(|undefined| undefined.when).collect();
    for (index, undefined) in
        target.undefined.iter().enumerate().filter(|(_, undefined)| !in_source.contains(&undefined.when))
    {
        world.require(Obligation {
            target_step: undefined.step,
            excuse: world.same_cases.get(&undefined.when).copied().unwrap_or(Term::FALSE),
            ..Obligation::never(Mismatch::Undefined(index), undefined.when)
        });
    }
    Ok(Encoding { arguments: inputs.arguments, source, target, world })
}

impl<'a, 'm> Encoder<'a, 'm> {
    fn new(
        t: &'a Terms,
        config: &'a Config,
        prover: &'a mut dyn Prover,
        world: &'a mut World<'m>,
        side: Side,
    ) -> Self {
        let Definition { module, function } = world.definition(side);
        Self {
            frame: Frame::new(t, module, function, |header| {
                config.loops.cut(side, header).map(|cut| cut.head)
            }),
            promises: Promises::new(world.source.function, world.target.function),
            state: State::new(t),
            spinning: Vec::new(),
            open_cuts: Vec::new(),
            run: Run::default(),
            span: function.header_span,
            step: None,
            t,
            config,
            prover,
            world,
            side,
            module,
        }
    }
}
