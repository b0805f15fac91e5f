//! Turns a pair into a record: asks the cache or the checker, and keeps a panic from costing more than the pair.

pub(crate) mod cache;
mod modules;
pub(crate) mod options;
mod partial;
mod queries;
mod race;
mod reproducer;
mod rules;
mod widths;

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use refines_check::{Checked, Outcome, Settings, Stats};
use refines_solve::meter::{Resources, clock, work};

use self::cache::Cache;
use crate::diagnostic::error::{Context, Error, Result, catch_panic};
use crate::diagnostic::excerpt::{Excerpt, LineIndex, Remark};
use crate::input::Job;
use crate::input::document::Document;
use crate::input::pair::{Pair, file_name};
use crate::input::passes::Step;
use crate::report::record::{Answer, Effort, Example, Named, Record};
use crate::system::files;
use crate::system::interrupt::Interrupt;
use crate::verdict::{Explanation, Side, Verdict};
use crate::{explain, suggest};

const LEAST_WORK_FOR_HINTS: Duration = Duration::from_millis(20);

/// How pairs are checked.
#[derive(Clone)]
pub(crate) struct Checker {
    pub settings: Settings,
    /// Whether the source must also refine the target.
    pub equivalent: bool,
    pub services: Services,
}

/// What a checker does besides checking, none of which can change a verdict.
#[derive(Clone, Default)]
pub(crate) struct Services {
    pub cache: Option<Arc<Cache>>,
    /// The folder for incorrect pairs.
    pub save_failures: Option<PathBuf>,
    /// The folder for the queries that are found unsatisfiable.
    pub dump_queries: Option<PathBuf>,
    pub stats: bool,
    /// Whether a record holds the text of its pair.
    pub keeps_code: bool,
    pub interrupt: Interrupt,
}

impl Checker {
    pub fn finish(&self, job: Job) -> Record {
        match job {
            Job::Check(pair) => self.check(&pair),
            Job::Rest(modules) => {
                let Ok(record) = self.dumping(|| Ok::<_, Infallible>(self.check_rest(&modules)));
                record
            }
            Job::Settled(record) => *record,
        }
    }

    /// Checks one pair, on a thread with [`refines_check::STACK_BYTES`] of stack.
    pub fn check(&self, pair: &Pair) -> Record {
        let start = clock::now();
        let record = self.dumping(|| catch_panic(|| self.record(pair)));
        let record = record.unwrap_or_else(|error| self.after_panic(pair, error));
        Record { seconds: clock::since(start).as_secs_f64(), code: self.code_of(pair), ..record }
    }

    /// The flags that give these settings.
    pub fn flags(&self) -> Vec<String> {
        reproducer::flags(self)
    }

    fn code_of(&self, pair: &Pair) -> Option<String> {
        self.services.keeps_code.then(|| [pair.source.text(), pair.target.text()].join("\n\n"))
    }

    /// The record of an internal error. Its pair is saved with the failures, or else in a new temporary folder.
    fn after_panic(&self, pair: &Pair, error: Error) -> Record {
        let answer = Answer { internal_error: true, ..Answer::new(Verdict::Unknown, error.message) };
        let save = || match &self.services.save_failures {
            Some(folder) => reproducer::save(folder, pair, self),
            None => {
                let folder =
                    tempfile::TempDir::with_prefix("refines-bug-").cannot("make", "a temporary folder")?;
                reproducer::save(&folder.keep(), pair, self)
            }
        };
        let mut record = blank_record(pair, answer);
        record.reproduce = warn_on_error(&mut record.answer, catch_panic(save).and_then(|saved| saved));
        record
    }

    fn record(&self, pair: &Pair) -> Record {
        let mut effort = Effort::default();
        let (mut answer, cached) = self.recall_or_answer(pair, &mut effort);
        let step = pair.step.as_ref().filter(|_| answer.verdict == Verdict::Incorrect);
        match step.and_then(|step| step.in_whole_module()).map(|it| it?.pair(&pair.source.function().name)) {
            Some(Ok(whole)) => return self.record(&whole),
            Some(Err(error)) => answer = modules::unreadable(&error),
            None => {}
        }
        let mut record =
            Record { cached, stats: self.services.stats.then_some(effort), ..blank_record(pair, answer) };
        if record.answer.verdict == Verdict::Incorrect {
            record.origin = origin(pair, &record.answer);
            if let Some(folder) = &self.services.save_failures {
                let is_whole = modules::has_calls(&record.answer)
                    || modules::needs_modules(pair, record.answer.reversed);
                let saved = match pair.modules.as_ref().filter(|_| is_whole) {
                    Some(modules) => reproducer::save_modules(folder, modules, &record.function, self),
                    None => reproducer::save(folder, pair, self),
                };
                record.reproduce = warn_on_error(&mut record.answer, saved);
            }
        }
        record
    }

    /// The settings, with what the pair's own step adds to them.
    fn settings_for(&self, pair: &Pair) -> Settings {
        let source_loops_end = pair.step.as_ref().is_some_and(|step| step.removes_loops());
        Settings { source_loops_end, ..self.settings.clone() }
    }

    /// The answer, and whether it came from the cache.
    fn recall_or_answer(&self, pair: &Pair, effort: &mut Effort) -> (Answer, bool) {
        let budget = self.settings.timeout;
        let slot = self.services.cache.as_ref().map(|cache| {
            let sides = [Side::Source, Side::Target].map(|side| {
                let version = pair.side(side);
                (version.document.digest(), &version.function().name, pair.file(side))
            });
            // The state of the pool changes from moment to moment, so only the limit is part of the key.
            let resources =
                Resources { max_memory: self.settings.resources.max_memory, ..Resources::default() };
            let settings =
                format!("{:?}", Settings { timeout: Duration::ZERO, resources, ..self.settings_for(pair) });
            let step = pair.step.as_ref().map(|step| (step.is_interprocedural(), step.globals_analysed));
            cache.slot((sides, settings, self.equivalent, pair.modules.is_some(), step))
        });
        if let Some(answer) = slot.as_ref().and_then(|slot| slot.load(budget)) {
            effort.settled_by = "cache".to_owned();
            return (answer, true);
        }
        let mut answer = self.answer(pair, effort);
        // A solver that was killed, or a pair that a crowded machine stopped, may do better next time.
        let is_lasting = !answer.is_transient && self.services.interrupt.signal().is_none();
        if let Some(slot) = slot.filter(|_| is_lasting) {
            let stored = slot.store(budget, &answer);
            warn_on_error(&mut answer, stored);
        }
        (answer, false)
    }

    fn answer(&self, pair: &Pair, effort: &mut Effort) -> Answer {
        let (start, budget) = (clock::now(), self.settings.timeout);
        if !self.equivalent {
            return self.one_way(pair, false, budget, effort);
        }
        let forward = self.one_way(pair, false, budget / 2, effort);
        if forward.verdict == Verdict::Incorrect {
            return forward;
        }
        let reverse = self.one_way(pair, true, budget.saturating_sub(clock::since(start)), effort);
        both_ways(forward, reverse)
    }

    fn one_way(&self, pair: &Pair, reversed: bool, timeout: Duration, effort: &mut Effort) -> Answer {
        let start = clock::now();
        if !modules::needs_modules(pair, reversed) {
            let answer = self.alone(pair, reversed, timeout, effort);
            if !modules::may_have_known_more(pair, &answer) {
                return answer;
            }
        }
        let timeout = timeout.saturating_sub(clock::since(start));
        modules::check(pair, reversed, &Settings { timeout, ..self.settings_for(pair) }, effort)
    }

    /// Checks the two functions for all inputs, whatever else their modules hold.
    fn alone(&self, pair: &Pair, reversed: bool, timeout: Duration, effort: &mut Effort) -> Answer {
        let sides = if reversed { [Side::Target, Side::Source] } else { [Side::Source, Side::Target] };
        let [source, target] = sides.map(|side| pair.side(side).definition());
        let settings = Settings { timeout, ..self.settings_for(pair) };
        let (start, work_before) = (clock::now(), work::done());
        let (Checked { outcome, stats }, setbacks) = race::check(source, target, &settings);
        add_effort(effort, &stats);
        let answer = Answer { reversed, ..Answer::from_outcome(&outcome).despite(&setbacks) };
        let Outcome::Incorrect(Some(evidence)) = outcome else { return answer };
        let (reason, mut explanation) = explain::describe(&evidence);
        // A hint may cost about as much as the verdict did.
        let deadline = start + timeout.min(3 * clock::since(start) + Duration::from_secs(1));
        let allowance = 3 * (work::done() - work_before) + LEAST_WORK_FOR_HINTS;
        let hints =
            || suggest::hints(sides.map(|side| pair.side(side)), &explanation.suspects, &settings, deadline);
        explanation.hints = work::limited(allowance, hints);
        let documents = [&pair.source.document, &pair.target.document];
        Answer {
            reason,
            counterexample: Some(example(documents, pair.step.as_deref(), sides, explanation)),
            ..answer
        }
    }
}

/// A record that says which pair `answer` is about.
fn blank_record(pair: &Pair, answer: Answer) -> Record {
    let (document, function) = (&pair.source.document, pair.source.function());
    match &pair.step {
        Some(step) => step.record(&function.name, answer),
        None => Record {
            line: Some(document.line_of(function.span)),
            ..Record::new(&function.name, &document.name, answer)
        },
    }
}

/// The graver of two answers, with all that either rests on.
fn both_ways(forward: Answer, reverse: Answer) -> Answer {
    let (mut graver, other) = if reverse.verdict.gravity() > forward.verdict.gravity() {
        (reverse, forward)
    } else {
        (forward, reverse)
    };
    if graver.verdict != Verdict::Incorrect {
        graver.is_transient |= other.is_transient;
        graver.vacuous |= other.vacuous && !graver.verdict.is_undecided();
        graver.timed_out |= other.timed_out;
        graver.bound = graver.bound.map(|bound| bound.min(other.bound.unwrap_or(bound)));
        for (own, more) in
            [(&mut graver.assumptions, other.assumptions), (&mut graver.warnings, other.warnings)]
        {
            let new: Vec<String> = more.into_iter().filter(|line| !own.contains(line)).collect();
            own.extend(new);
        }
    }
    if graver.reversed {
        graver.reason.insert_str(0, "in reverse, ");
    }
    graver
}

/// `sides` says which of `documents` the checker took as its source, and which as its target.
fn example(
    documents: [&Arc<Document>; 2],
    step: Option<&Step>,
    sides: [Side; 2],
    found: Explanation,
) -> Example {
    let file_of = |side| {
        let side = if side == Side::Source { sides[0] } else { sides[1] };
        if Arc::ptr_eq(documents[0], documents[1]) { Side::Source } else { side }
    };
    let mut files: Vec<Side> = Vec::new();
    for side in found.labels.iter().map(|label| file_of(label.side)) {
        if !files.contains(&side) {
            files.push(side);
        }
    }
    let excerpt = |side| {
        let labels = found.labels.iter().filter(|label| file_of(label.side) == side);
        let document = documents[usize::from(side == Side::Target)];
        document.excerpt(&file_name(document, step, side), labels.map(|label| (label.span, &*label.text)))
    };
    Example {
        fault: found.fault,
        excerpts: files.into_iter().map(excerpt).collect(),
        inputs: found.inputs.into_iter().map(|(name, value)| Named { name, value }).collect(),
        notes: found.notes.into_iter().map(|(name, value)| Named { name: name.to_owned(), value }).collect(),
        hints: found.hints,
        data: found.vector.to_json(&documents[usize::from(sides[0] == Side::Target)].module),
        vector: found.vector,
    }
}

/// The place in the program's own source of the first labelled instruction that has one.
fn origin(pair: &Pair, answer: &Answer) -> Option<Excerpt> {
    let locate = |excerpt: &Excerpt, line| {
        let sides = [Side::Target, Side::Source].into_iter().filter(|&side| pair.file(side) == excerpt.file);
        sides.map(|side| pair.side(side)).find_map(|version| {
            let mut instructions = version.function().body.as_ref()?.instructions();
            let instruction = instructions.find(|it| version.document.line_of(it.span) == line)?;
            version.document.module.source_location(instruction).filter(|place| place.line > 0)
        })
    };
    let excerpts = &answer.counterexample.as_ref()?.excerpts;
    let place = excerpts.iter().find_map(|it| it.labels.iter().find_map(|label| locate(it, label.line)))?;
    let path = Path::new(&place.directory).join(&place.file);
    let text = path.is_file().then(|| files::read_text(&path).ok()).flatten().unwrap_or_default();
    let (line, column) = (place.line as usize, place.column.max(1) as usize);
    let remark = Remark { line, column, length: 1, message: "compiled from here".to_owned() };
    Some(Excerpt::new(&place.file, &text, &LineIndex::new(&text), vec![remark]))
}

fn add_effort(effort: &mut Effort, stats: &Stats) {
    stats.settled_by.clone_into(&mut effort.settled_by);
    for (stage, time) in &stats.time_by_stage {
        *effort.seconds_by_stage.entry((*stage).to_owned()).or_default() += time.as_secs_f64();
    }
    for (rule, hits) in &stats.rewrite_hits {
        *effort.rewrite_hits.entry((*rule).to_owned()).or_default() += hits;
    }
}

/// A failure to write something down costs no verdict.
fn warn_on_error<T>(answer: &mut Answer, result: Result<T>) -> Option<T> {
    result.map_err(|error| answer.warnings.push(error.to_string())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checker::options::CheckFlags;
    use crate::input::pair::Version;

    #[test]
    fn a_panic_is_an_internal_error_and_saves_its_pair() {
        // No command makes a pair of functions that have no body.
        let document = Document::parse("a.ll".to_owned(), "declare void @f()").unwrap();
        let version = Version::new(&document, document.module.find_function("f").unwrap());
        let pair = Pair { source: version.clone(), target: version, step: None, modules: None };
        let folder = tempfile::tempdir().unwrap();
        let services = Services { save_failures: Some(folder.path().to_owned()), ..Services::default() };
        let Record { answer, reproduce, .. } =
            Checker::new(&CheckFlags::default(), None, services).check(&pair);
        assert!(answer.internal_error && reproduce.is_some(), "{answer:?}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
        assert_eq!(answer.verdict, Verdict::Unknown);
        assert!(answer.reason.starts_with("internal error: "), "{}", answer.reason);
    }
}
