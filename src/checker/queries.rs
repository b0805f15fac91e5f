//! `--dump-queries`: the queries that a check found unsatisfiable, as files of SMT-LIB.

use refines_solve::transcript;

use super::{Checker, warn_on_error};
use crate::report::human::plain;
use crate::report::record::Record;
use crate::system::{digest, files};

/// How much of a function's name goes into the name of its folder.
const LONGEST_STEM: usize = 60;

impl Checker {
    /// Makes a record, and writes its queries to a folder of its own if the user has asked for them.
    pub(super) fn dumping<E>(&self, check: impl FnOnce() -> Result<Record, E>) -> Result<Record, E> {
        let Some(folder) = &self.services.dump_queries else { return check() };
        let (record, scripts) = transcript::during(check);
        let mut record = record?;
        let stem = record.function.chars().take(LONGEST_STEM);
        let stem: String = stem.map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        let (verdict, id) =
            (record.answer.verdict.name(), digest((&record.file, &record.pass, &scripts)) as u64);
        let folder = folder.join(format!("{verdict}-{stem}-{id:016x}"));
        let step = record.pass.as_ref().map(|pass| format!(" after {pass}")).unwrap_or_default();
        let comment = plain(&format!("; {}{step} in {}", record.title(), record.file));
        let write = |(script, number): (&String, usize)| {
            files::replace(&folder.join(format!("{number:04}.smt2")), &format!("{comment}\n{script}"))
        };
        warn_on_error(&mut record.answer, scripts.iter().zip(1..).try_for_each(write));
        Ok(record)
    }
}
