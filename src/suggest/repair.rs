//! For an incorrect pair: the smallest sets of flags to drop, of values to freeze and of arguments to make `noundef`.

use refines_ir::{Attributes, Definition, Op, Span};

use super::change::{Change, body, noundef, operand, place_to_freeze, subjects};
use super::search::Search;
use super::strengthen::flags_of;
use crate::explain::text::listing;
use crate::input::pair::Version;
use crate::report::suggestion::{Suggestion, SuggestionKind};
use crate::verdict::Side;

/// The attributes and metadata that only state a fact about a value.
const FACTS: [&str; 6] = ["range", "nonnull", "noundef", "align", "nofpclass", "dereferenceable"];

pub(super) fn repairs(search: &mut Search<'_>) -> Vec<Suggestion> {
    let [source, target] = search.sides;
    let (drops, (arguments, results)) = (drops(target), freezes(target));
    let undefined =
        (0..source.function().params.len()).filter(|&position| noundef(source, position).is_none());
    let mut sets = search.smallest_sets(&drops);
    // Of equally small sets, those with the last changes of a pool are found first.
    let freezes = [results, arguments].concat();
    sets.extend(search.smallest_sets(&freezes));
    if sets.is_empty() {
        sets = search.smallest_sets(&[drops, freezes].concat());
    }
    sets.extend(search.smallest_sets(&undefined.map(Change::NoUndef).collect::<Vec<_>>()));
    sets.sort_by_key(Vec::len);
    let suggest = |set: &Vec<Change>| {
        search.suggestion(
            SuggestionKind::Repair,
            format!("{} the pair is proved", describe(search, set)),
            set,
        )
    };
    sets.iter().map(suggest).collect()
}

/// A change for each flag of the target, and for each fact that it states of a result or an operand.
pub(super) fn drops(target: &Version) -> Vec<Change> {
    let facts = annotations(target).filter(|(name, _)| FACTS.contains(name));
    flags_of(target, Side::Target).chain(facts.map(|(_, span)| Change::Annotation(span))).collect()
}

/// The name and the place of each attribute and each piece of metadata in a function.
pub(super) fn annotations(version: &Version) -> impl Iterator<Item = (&str, Span)> {
    let function = version.function();
    let mut lists: Vec<&Attributes> = vec![&function.attributes, &function.return_attributes];
    lists.extend(function.params.iter().map(|parameter| &parameter.attributes));
    for call in body(version).instructions().filter_map(|it| it.op.as_call()) {
        lists.extend(call.args.iter().map(|argument| &argument.attributes));
        lists.extend([&call.attributes, &call.return_attributes]);
    }
    let attributes = lists.into_iter().flat_map(Attributes::iter).map(|it| (it.kind.name(), it.span));
    attributes.chain(body(version).instructions().flat_map(|it| &it.metadata).map(|it| (&*it.kind, it.span)))
}

/// A change for each argument and for each result that is used and can be frozen.
fn freezes(target: &Version) -> (Vec<Change>, Vec<Change>) {
    let body = body(target);
    let users = body.instructions().filter(|it| !matches!(it.op, Op::Freeze { .. }));
    let mut used: Vec<_> = users.flat_map(|it| it.operands()).filter_map(|it| it.as_local()).collect();
    used.sort_unstable();
    used.dedup();
    used.retain(|&id| body.values[id].ty.is_sized() && place_to_freeze(target, id).is_some());
    let (arguments, results): (Vec<_>, Vec<_>) =
        used.into_iter().partition(|&id| matches!(body.values[id].definition, Definition::Argument(_)));
    (arguments.into_iter().map(Change::Freeze).collect(), results.into_iter().map(Change::Freeze).collect())
}

/// A repair as the start of a sentence, such as `without nsw on %a`.
pub(super) fn describe(search: &Search<'_>, changes: &[Change]) -> String {
    let (source, mut parts) = (search.sides[0], Vec::new());
    let (frozen, rest): (Vec<_>, Vec<_>) =
        changes.iter().cloned().partition(|it| matches!(it, Change::Freeze(_)));
    let (mut defined, mut dropped) = (Vec::new(), Vec::new());
    for change in rest {
        match change {
            Change::NoUndef(position) => defined.push(operand(source, body(source).argument(position))),
            other => dropped.push(other),
        }
    }
    parts.extend((!dropped.is_empty()).then(|| format!("without {}", subjects(search.sides, &dropped))));
    parts.extend(
        (!frozen.is_empty())
            .then(|| format!("with {} frozen in the target,", subjects(search.sides, &frozen))),
    );
    parts.extend(
        (!defined.is_empty()).then(|| format!("with noundef on {} in the source,", listing(&defined))),
    );
    parts.join(", and ")
}
