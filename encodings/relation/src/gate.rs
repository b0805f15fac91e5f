//! What every encoder asks of a pair, whatever it then does with the bodies.

use refines_semantics::execute;
use refines_semantics::model::{Definition, World};
use refines_term::Terms;

use crate::comparable::{added_promise, incomparable};
use crate::config::Config;
use crate::encoding::{Error, on};
use crate::promises::note_unchecked_changes;
use crate::side::Side;

/// The world of a pair that can be compared, with what the settings assume and what no encoder checks.
pub fn open<'m>(
    t: &'m Terms,
    source: Definition<'m>,
    target: Definition<'m>,
    config: &Config,
) -> Result<World<'m>, Error> {
    execute::screen(source).map_err(on(Side::Source))?;
    execute::screen(target).map_err(on(Side::Target))?;
    if let Some(what) = incomparable(source, target) {
        return Err(Error::Unsupported { what, side: Side::Target, span: target.function.header_span });
    }
    let mut world = World::new(t, &[source, target], config.options());
    config.assumptions().for_each(|assumption| world.assume(assumption));
    for reason in config.approximations().chain(added_promise(source, target)) {
        world.leave_unchecked(reason);
    }
    note_unchecked_changes(&mut world, [source, target]);
    Ok(world)
}

/// Whether a pair can be compared, and differs in nothing that no encoder checks. A proof of its parts needs that.
pub fn may_be_proved(source: Definition<'_>, target: Definition<'_>, config: &Config) -> bool {
    open(&Terms::new(), source, target, config).is_ok_and(|world| world.unchecked.is_empty())
}
