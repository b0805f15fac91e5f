//! Turns the dumps of a pipeline into pairs: each function before and after each pass that changed it.

mod instrumenting;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use refines_ir::Function;

use crate::diagnostic::error::{Error, Result};
use crate::input::Job;
use crate::input::document::Document;
use crate::input::modules::Modules;
use crate::input::pair::{self, Pair, Selection, Version};
use crate::llvm::dumps::{Dump, Failure, FailureKind, PassRun, Stream, Unit};
use crate::llvm::plugin::Surroundings;
use crate::llvm::tool::Tool;
use crate::report::progress::Rounds;
use crate::report::record::{Answer, Record, WHOLE_MODULE};
use crate::system::files;
use crate::verdict::Verdict;

/// One run of a tool on one of the user's files.
pub(crate) struct Pipeline {
    pub file: String,
    pub tool: Tool,
    /// Whether the tool is an `opt`, which can verify a module for us.
    pub is_opt: bool,
    /// Whether its command lets ADCE remove loops that may never end.
    pub removes_loops: bool,
    pub selection: Selection,
}

/// One run of a pass.
pub(crate) struct Step {
    pub pass: PassRun,
    /// Whether the pass can draw on an analysis of how the whole module uses its globals.
    pub globals_analysed: bool,
    surroundings: Option<Surroundings>,
    pipeline: Arc<Pipeline>,
}

/// The jobs of a pipeline. It parses each dump once, and keeps only the last.
pub(crate) struct Steps {
    pipeline: Arc<Pipeline>,
    dumps: Option<Stream>,
    /// The last dump, if it could be read.
    previous: Option<Arc<Document>>,
    last_step: Option<Arc<Step>>,
    started: bool,
    failure: Arc<OnceLock<FailureKind>>,
    rounds: Rounds,
    ready: VecDeque<Result<Job>>,
}

impl Step {
    pub fn record(&self, function: &str, answer: Answer) -> Record {
        Record {
            pass: Some(self.pass.name.clone()),
            tool: Some(self.pipeline.tool.describe()),
            ..Record::new(function, &self.pipeline.file, answer)
        }
    }

    /// The same step in the whole module, if it was given in a part that can refute nothing.
    pub fn in_whole_module(&self) -> Option<Result<Arc<Modules>>> {
        let [before, after] =
            self.surroundings.as_ref()?.texts().map(|text| Document::parse("the dump".to_owned(), &text));
        let (pass, pipeline) = (self.pass.clone(), Arc::clone(&self.pipeline));
        let step = Arc::new(Self { pass, pipeline, surroundings: None, ..*self });
        Some(before.and_then(|before| Ok(Modules::new(&before, &after?, Some(&step)))))
    }

    /// Whether the pass ran on the module, or on a component of the call graph.
    pub fn is_interprocedural(&self) -> bool {
        self.pass.unit == Unit::Several
    }

    /// Whether the pass may take every loop to end.
    pub fn removes_loops(&self) -> bool {
        self.pipeline.removes_loops && self.pass.name.contains("ADCE")
    }

    fn settle(&self, function: &str, verdict: Verdict, reason: String) -> Result<Job> {
        Ok(Job::Settled(Box::new(self.record(function, Answer::new(verdict, reason)))))
    }

    /// The function that the pass ran on, if it ran on one.
    fn subject(&self) -> &str {
        match &self.pass.unit {
            Unit::Function(name) if !name.is_empty() => name,
            _ => WHOLE_MODULE,
        }
    }
}

impl Iterator for Steps {
    type Item = Result<Job>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.dumps.as_mut()?.next() {
                Some(Ok(dump)) => self.advance(dump),
                Some(Err(failure)) => self.fail(failure),
                None if self.started => return None,
                None => self.fail(Failure::Other(FailureKind::Broke, "it printed no dump".to_owned())),
            }
        }
        self.ready.pop_front()
    }
}

impl Steps {
    pub fn new(pipeline: Pipeline, dumps: Stream) -> Self {
        let pipeline = Arc::new(pipeline);
        Self {
            pipeline,
            dumps: Some(dumps),
            previous: None,
            last_step: None,
            started: false,
            failure: Arc::default(),
            rounds: Rounds::default(),
            ready: VecDeque::new(),
        }
    }

    /// Where the kind of the tool's failure will be, once the jobs have ended with an error.
    pub fn failure(&self) -> Arc<OnceLock<FailureKind>> {
        Arc::clone(&self.failure)
    }

    pub fn rounds(&self) -> Rounds {
        self.rounds.clone()
    }

    /// The last module that was read. After a crash or invalid IR, it is the one that the pass was given.
    pub fn latest(&self) -> Option<Arc<Document>> {
        self.previous.clone()
    }

    /// Reads the first dump now, and returns it if it is a module that we can read.
    pub fn start(&mut self) -> Option<Arc<Document>> {
        match self.dumps.as_mut()?.next()? {
            Ok(dump) => self.advance(dump),
            Err(failure) => self.fail(failure),
        }
        self.previous.clone()
    }

    fn advance(&mut self, Dump { after, globals_analysed, round, text, surroundings }: Dump) {
        if !std::mem::replace(&mut self.started, true) {
            self.rounds.start(text.matches("\ndefine ").count());
        }
        if self.previous.as_ref().is_some_and(|previous| previous.module.text() == text) {
            return;
        }
        let before = self.previous.take();
        let parsed = Document::parse("the dump".to_owned(), &text);
        self.previous = parsed.as_ref().ok().cloned();
        let Some(pass) = after else { return };
        let step =
            Arc::new(Step { pass, globals_analysed, surroundings, pipeline: Arc::clone(&self.pipeline) });
        if step.subject() != WHOLE_MODULE {
            self.rounds.reach(round, step.subject());
        }
        match (before, parsed) {
            (Some(before), Ok(after)) => self.compare(&step, &before, &after),
            (_, unread) => {
                let cause = unread.err().map(|error| format!(": {error}")).unwrap_or_default();
                let reason = format!("the IR of this step cannot be read{cause}");
                self.ready.push_back(step.settle(step.subject(), Verdict::Unsupported, reason));
            }
        }
        self.last_step = Some(step);
    }

    fn compare(&mut self, step: &Arc<Step>, before: &Arc<Document>, after: &Arc<Document>) {
        // In older releases a loop's dump bears the loop's name, which may be some other function's too.
        let subject = before.definition(step.subject()).zip(after.definition(step.subject()));
        let only = subject
            .filter(|&(source, target)| differ([before, after], [source, target]))
            .map(|(it, _)| it.id);
        let modules = Modules::new(before, after, Some(step));
        let is_skipped = instrumenting::is_meant_to_change_behaviour(&step.pass.name);
        for (source, target) in pair::partners(before, after) {
            let Some(target) = target else { continue };
            let is_wanted =
                only.is_none_or(|id| id == source.id) && self.pipeline.selection.includes(&source.name);
            if !is_wanted || !differ([before, after], [source, target]) {
                continue;
            }
            let job = match (before.fault_in(&source.name), after.fault_in(&target.name)) {
                _ if is_skipped => {
                    let reason =
                        format!("skipped: {} is meant to change what the function does", step.pass.name);
                    step.settle(&source.name, Verdict::Unknown, reason)
                }
                (None, None) if modules.is_left_dead(source) => continue,
                (None, None) => {
                    let (source, target) = (Version::new(before, source), Version::new(after, target));
                    Ok(Job::Check(Pair {
                        source,
                        target,
                        step: Some(Arc::clone(step)),
                        modules: Some(Arc::clone(&modules)),
                    }))
                }
                (None, Some(fault)) if self.llvm_rejects(after) => {
                    // Nothing that later passes do to invalid IR is their fault.
                    (self.dumps, self.previous) = (None, Some(Arc::clone(before)));
                    let reason = format!("the pass emits invalid IR: {}", fault.message);
                    step.settle(&source.name, Verdict::Incorrect, reason)
                }
                (Some(fault), _) | (_, Some(fault)) => step.settle(
                    &source.name,
                    Verdict::Unsupported,
                    format!("the function cannot be read: {fault}"),
                ),
            };
            self.ready.push_back(job);
        }
        if step.is_interprocedural()
            && !is_skipped
            && self.pipeline.selection.functions.is_empty()
            && modules.has_rest()
        {
            self.ready.push_back(Ok(Job::Rest(modules)));
        }
    }

    /// Whether LLVM's own verifier agrees that a module is invalid, so that the fault is not our parser's.
    fn llvm_rejects(&self, document: &Document) -> bool {
        let tool = &self.pipeline.tool;
        let opt = if self.pipeline.is_opt {
            Ok(tool.clone())
        } else {
            Tool::at(Path::new(&format!("opt-{}", tool.release)), "--version")
        };
        let verified =
            opt.and_then(|opt| opt.filter(&["-disable-output"], document.module.text().as_bytes()));
        verified
            .is_ok_and(|output| !output.status.success() && files::decode(&output.stderr).contains("error:"))
    }

    fn fail(&mut self, failure: Failure) {
        self.dumps = None;
        let job = match (failure, &self.last_step) {
            (Failure::Other(kind, message), _) => {
                self.failure.set(kind).ok();
                let Pipeline { tool, file, .. } = &*self.pipeline;
                Err(Error::new(format!(
                    "{} failed on {file}: {}",
                    tool.name,
                    message.replace("<stdin>", file)
                )))
            }
            (Failure::Crashed { during, message }, Some(last)) if during.name.contains("Verifier") => {
                let reason = format!("this pass or an earlier one emits invalid IR: {message}");
                last.settle(last.subject(), Verdict::Incorrect, reason)
            }
            (Failure::Crashed { during, message }, _) => {
                let step = Step {
                    pass: during,
                    globals_analysed: false,
                    surroundings: None,
                    pipeline: Arc::clone(&self.pipeline),
                };
                let reason = format!("{} crashes in this pass: {message}", self.pipeline.tool.name);
                step.settle(step.subject(), Verdict::Incorrect, reason)
            }
        };
        self.ready.push_back(job);
    }
}

fn differ(documents: [&Document; 2], functions: [&Function; 2]) -> bool {
    if functions.iter().any(|function| function.is_broken) {
        return documents[0].module.slice(functions[0].span) != documents[1].module.slice(functions[1].span);
    }
    documents[0].module.fingerprint(functions[0].id) != documents[1].module.fingerprint(functions[1].id)
}
