//! Two modules whose functions are checked together.

use std::sync::{Arc, OnceLock};

use refines_check::modules::{Comparison, Origin};
use refines_ir::Function;

use crate::diagnostic::error::{Error, Result, catch_panic};
use crate::input::document::Document;
use crate::input::pair::{Pair, Version};
use crate::input::passes::Step;

/// Two files, or the dumps around one step. All their pairs share one comparison.
pub(crate) struct Modules {
    pub before: Arc<Document>,
    pub after: Arc<Document>,
    pub step: Option<Arc<Step>>,
    /// The comparison, and that in the other direction.
    comparisons: [OnceLock<Comparison>; 2],
}

impl Modules {
    pub fn new(before: &Arc<Document>, after: &Arc<Document>, step: Option<&Arc<Step>>) -> Arc<Self> {
        let (before, after) = (Arc::clone(before), Arc::clone(after));
        Arc::new(Self { before, after, step: step.cloned(), comparisons: Default::default() })
    }

    /// The two versions of a function.
    pub fn pair(self: &Arc<Self>, function: &str) -> Result<Pair> {
        let [source, target] = [&self.before, &self.after].map(|document| {
            let found = document.definition(function).filter(|it| !it.is_broken);
            found.map(|it| Version::new(document, it)).ok_or_else(|| Error::new("the function is lost"))
        });
        Ok(Pair {
            source: source?,
            target: target?,
            step: self.step.clone(),
            modules: Some(Arc::clone(self)),
        })
    }

    pub fn comparison(&self, reversed: bool) -> &Comparison {
        self.comparisons[usize::from(reversed)].get_or_init(|| {
            let (source, target) =
                if reversed { (&self.after, &self.before) } else { (&self.before, &self.after) };
            let origin = if self.step.is_some() { Origin::Pass } else { Origin::File };
            Comparison::new(&source.module, &target.module, origin)
        })
    }

    /// Whether a record about no single function is due. If the comparison panics, that record will say so.
    pub fn has_rest(&self) -> bool {
        catch_panic(|| self.comparison(false).has_rest()).unwrap_or(true)
    }

    /// Whether a pass has emptied a function that nothing can call any more.
    pub fn is_left_dead(&self, function: &Function) -> bool {
        self.are_compared_whole()
            && catch_panic(|| self.comparison(false).is_left_dead(function.id)).unwrap_or(false)
    }

    /// Whether the target may rest on facts from any function, and not only from the one that changed.
    pub fn are_compared_whole(&self) -> bool {
        self.step.as_ref().is_none_or(|step| step.is_interprocedural())
    }
}
