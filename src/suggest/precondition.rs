//! A precondition on the symbolic constants of a pair or of a rule: learnt from examples, and then proved.
//! Each counterexample to a guess is a further example.

use std::time::Instant;

use refines_check::Settings;
use refines_check::counterexample::Bits;
use refines_check::rules::{self, RuleOutcome};
use refines_rule::{Instance, Rule, Shape, Typing};
use refines_solve::meter::clock;

use super::change::{Change, apply, body, fresh_name, noundef, operand};
use super::examples::Subject;
use super::formula::{Formula, Language, Prologue, in_alive};
use super::learn::{Example, Learner, Vocabulary};
use super::search::Search;
use crate::input::document::Document;
use crate::input::pair::{Pair, Version};
use crate::input::rules::RuleFile;
use crate::input::widths::{main_width, resized};
use crate::report::suggestion::{Precondition, Rewritten, Suggestion, SuggestionKind, Suggestions};
use crate::verdict::Verdict;

/// The most constants that a precondition may speak of.
const MAX_CONSTANTS: usize = 5;

/// How many guesses are refuted before disjunctions are given up, and again before all is.
const MAX_GUESSES: usize = 12;

/// The widths of the first examples: one at which all values of two constants can be tried, and one with more room.
const WIDTHS: [u32; 2] = [4, 7];

/// What checking a guess finds.
enum Trial<T> {
    Proved(T),
    Refuted(Vec<Bits>),
    Undecided,
}

/// The constants of a pair or of a rule.
struct Constants {
    positions: Vec<usize>,
    names: Vec<String>,
    vocabulary: Vocabulary,
}

impl Constants {
    /// Of some parameters, each with its position, its name and its type.
    fn new<T: PartialEq>(
        parameters: Vec<(usize, String, T)>,
        language: Language,
        negates: bool,
    ) -> Option<Self> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, (.., ty)) in parameters.iter().enumerate() {
            match groups.iter_mut().find(|group| parameters[group[0]].2 == *ty) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let (positions, names): (Vec<_>, _) = parameters.into_iter().map(|(at, name, _)| (at, name)).unzip();
        let vocabulary = Vocabulary { language, groups, negates };
        (1..=MAX_CONSTANTS).contains(&positions.len()).then_some(Self { positions, names, vocabulary })
    }

    fn subject(&self, pairs: Vec<[Version; 2]>) -> Subject<'_> {
        Subject { pairs, positions: &self.positions }
    }

    /// A formula that `check` proves, with what that gives and with a clause on how weak it is.
    fn learn<T>(
        &self,
        subjects: &[Subject<'_>],
        (settings, deadline): (&Settings, Instant),
        mut check: impl FnMut(&Formula) -> Trial<T>,
    ) -> Option<(T, Precondition, String)> {
        let (mut learner, mut whole) = (Learner::new(&self.vocabulary), None);
        for subject in subjects {
            let share = clock::now() + deadline.saturating_duration_since(clock::now()) / 4;
            let (examples, is_whole) = subject.examples(settings, share);
            let has_both = [true, false].iter().all(|&label| examples.iter().any(|it| it.is_good == label));
            whole = whole.or((is_whole && has_both).then(|| subject.widths()));
            examples.into_iter().for_each(|example| learner.add(example));
        }
        let mut has_cases = true;
        for guess in (0..2 * MAX_GUESSES).take_while(|_| clock::now() < deadline) {
            has_cases &= guess < MAX_GUESSES;
            let (formula, excluded) = learner.formula(has_cases)?;
            match check(&formula) {
                Trial::Proved(proof) => {
                    let (weakest, clause) = self.weakness(excluded.first().copied(), whole);
                    let precondition =
                        Precondition { text: in_alive(&formula, &self.names), weakest, widths: None };
                    return Some((proof, precondition, clause));
                }
                Trial::Refuted(constants)
                    if learner.examples.iter().all(|it| it.is_good || it.constants != constants) =>
                {
                    learner.add(Example { constants, is_good: false });
                }
                _ if has_cases && formula.len() > 1 => has_cases = false,
                _ => return None,
            }
        }
        None
    }

    /// Whether a formula is the weakest, given a good example that it excludes and the widths that were exhausted.
    fn weakness(&self, excluded: Option<&Example>, whole: Option<Vec<u32>>) -> (Option<bool>, String) {
        match (excluded, whole) {
            (Some(example), _) => {
                let value = |(name, bits): (&String, &Bits)| {
                    format!("{name} = i{} {}", bits.width(), bits.to_bigint())
                };
                let values: Vec<String> = self.names.iter().zip(&example.constants).map(value).collect();
                (Some(false), format!("it is not the weakest, as it excludes {}", values.join(", ")))
            }
            (None, Some(mut widths)) => {
                widths.dedup();
                let types: Vec<String> = widths.iter().map(|width| format!("i{width}")).collect();
                (
                    Some(true),
                    format!("it is the weakest at {}, where every value was tried", types.join(" and ")),
                )
            }
            (None, None) => {
                (None, "it may be the weakest, as it excludes no good value that was tried".to_owned())
            }
        }
    }
}

/// The constants of a pair are its integer arguments named as `%C` or `%c1` is, or else all of them.
pub(super) fn for_pair(pair: &Pair, search: &mut Search<'_>) -> Option<Suggestion> {
    let (source, settings, deadline) = (&pair.source, search.settings, search.deadline);
    let parameters = source.function().params.iter().zip(&pair.target.function().params).enumerate();
    let integers = parameters.filter(|(_, (ours, theirs))| ours.ty.is_int() && ours.ty == theirs.ty);
    let mut integers: Vec<_> = integers
        .map(|(at, (it, _))| (at, operand(source, body(source).argument(at)), it.ty.clone()))
        .collect();
    let is_constant = |name: &str| {
        name.starts_with("%C") || name.strip_prefix("%c").is_some_and(|it| it.parse::<u8>().is_ok())
    };
    if integers.iter().any(|(_, name, _)| is_constant(name)) {
        integers.retain(|(_, name, _)| is_constant(name));
    }
    let constants = Constants::new(integers, Language::Ir, true)?;
    let own = constants.subject(vec![[source.clone(), pair.target.clone()]]);
    let (widths, stem) = (own.widths(), fresh_name(source, "%pre"));
    let narrow =
        main_width(pair).filter(|&own| own > WIDTHS[0]).and_then(|own| resized(pair, own, WIDTHS[0]));
    let narrow = narrow.map(|pair| constants.subject(vec![[pair.source, pair.target]]));
    let undefined = constants.positions.iter().copied().filter(|&at| noundef(source, at).is_none());
    let defined: Vec<Change> = undefined.map(Change::NoUndef).collect();
    let check = |formula: &Formula| {
        let assumed = [Change::Prologue(Prologue::assuming(formula, &constants.names, &widths, &stem))];
        let both = [&assumed[..], &defined].concat();
        match search.verdict(&both) {
            Verdict::Proved => Trial::Proved(if search.proves(&assumed) { assumed.to_vec() } else { both }),
            Verdict::Incorrect => apply(search.sides, &both)
                .and_then(|sides| constants.subject(vec![sides]).refuting_values(settings, deadline))
                .map_or(Trial::Undecided, Trial::Refuted),
            _ => Trial::Undecided,
        }
    };
    let subjects: Vec<Subject<'_>> = [own].into_iter().chain(narrow).collect();
    let (changes, precondition, clause) = constants.learn(&subjects, (settings, deadline), check)?;
    let summary = format!("if {}, the pair is proved; {clause}", precondition.text);
    Some(Suggestion {
        precondition: Some(precondition),
        ..search.suggestion(SuggestionKind::Precondition, summary, &changes)
    })
}

/// A precondition for an incorrect rule, within one more budget. It is about the inputs if the constants give none.
pub(crate) fn for_rule(file: &RuleFile, rule: &Rule, settings: &Settings) -> Suggestions {
    let deadline = clock::now() + settings.timeout;
    let constants = |has_inputs: bool| {
        let is_integer = |ty| matches!(rule.types.shape(ty), Shape::Unknown | Shape::AnyInt | Shape::Int(_));
        let named =
            rule.parameters.iter().enumerate().filter(|(_, it)| is_integer(it.ty)).filter_map(|(at, it)| {
                let name = if it.is_constant { it.name.clone() } else { format!("%{}", it.name) };
                let is_wanted = if it.is_constant { name.starts_with('C') } else { has_inputs };
                is_wanted.then(|| (at, name, rule.types.representative(it.ty)))
            });
        Constants::new(named.collect(), Language::Alive, !has_inputs)
    };
    let mut attempts = [false, true].into_iter().filter_map(constants);
    let found = attempts
        .find_map(|constants| learn_for_rule(file.text_of(rule), rule, &constants, settings, deadline));
    Suggestions {
        is_incomplete: found.is_none() && clock::now() > deadline,
        suggestions: Vec::from_iter(found),
    }
}

fn learn_for_rule(
    text: &str,
    rule: &Rule,
    constants: &Constants,
    settings: &Settings,
    deadline: Instant,
) -> Option<Suggestion> {
    let widths = if rule.types.has_free_width() { &WIDTHS[..] } else { &WIDTHS[..1] };
    let pairs =
        |typing| rule.outputs.iter().map(|output| pair_of(&Instance::new(rule, &typing, output))).collect();
    let typings = widths.iter().filter_map(|&width| typing_near(rule, width));
    let subjects: Vec<Subject<'_>> =
        typings.filter_map(pairs).map(|pairs| constants.subject(pairs)).collect();
    let check = |formula: &Formula| {
        let changed = with_precondition(text, &in_alive(formula, &constants.names), formula.len() > 1);
        let Some(Ok(guess)) = refines_rule::read(&changed).pop() else { return Trial::Undecided };
        match rules::check(&guess, settings, deadline) {
            RuleOutcome::AllWidths(_) => Trial::Proved((changed, "all".to_owned())),
            // It is surely met by some values only at the widths of the examples.
            RuleOutcome::UpTo(width, ..) if width >= WIDTHS[1] => {
                Trial::Proved((changed, format!("1-{width}")))
            }
            RuleOutcome::Refuted(instance) => {
                let position =
                    |&at: &usize| guess.parameters.iter().position(|it| it.name == rule.parameters[at].name);
                let positions: Option<Vec<usize>> = constants.positions.iter().map(position).collect();
                let found = pair_of(&instance).zip(positions).and_then(|(sides, positions)| {
                    Subject { pairs: vec![sides], positions: &positions }.refuting_values(settings, deadline)
                });
                found.map_or(Trial::Undecided, Trial::Refuted)
            }
            _ => Trial::Undecided,
        }
    };
    let ((changed, widths), precondition, clause) =
        constants.learn(&subjects, (settings, deadline), check)?;
    let covered = if widths == "all" { "all widths".to_owned() } else { format!("widths {widths}") };
    Some(Suggestion {
        kind: SuggestionKind::Precondition,
        summary: format!("if {}, the rule is proved at {covered}; {clause}", precondition.text),
        source: Rewritten::between(text, &changed),
        target: None,
        precondition: Some(Precondition { widths: Some(widths), ..precondition }),
    })
}

/// A legal choice of types whose widest is closest to that width from above, or else the only choice.
fn typing_near(rule: &Rule, width: u32) -> Option<Typing<'_>> {
    let mut widths = if rule.types.has_free_width() { width..=4 * width } else { 1..=1 };
    // The last choice has the widest types, and there may be very many.
    widths.find_map(|width| rule.types.typings(width).take(1 << 14).filter(Typing::is_legal).last())
}

fn pair_of(instance: &Instance) -> Option<[Version; 2]> {
    let document = Document::parse(String::new(), &instance.text).ok()?;
    let [source, target] =
        Instance::FUNCTIONS.map(|name| document.definition(name).filter(|it| !it.is_broken));
    Some([source?, target?].map(|function| Version::new(&document, function)))
}

/// The text of a rule, with a condition beside any that it has.
fn with_precondition(text: &str, condition: &str, has_cases: bool) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    match lines.iter_mut().find(|line| line.trim_start().starts_with("Pre:")) {
        Some(line) => {
            let old = line.trim_start()["Pre:".len()..].split(';').next().unwrap_or_default().trim();
            let operand = |text: &str, is_loose| if is_loose { format!("({text})") } else { text.to_owned() };
            *line = format!("Pre: {} && {}", operand(old, old.contains("||")), operand(condition, has_cases));
        }
        None => lines.insert(usize::from(text.starts_with("Name:")), format!("Pre: {condition}")),
    }
    lines.join("\n")
}
