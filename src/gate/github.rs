//! Annotations for GitHub Actions, on the lines of the tests themselves.

use super::TestResult;
use crate::report::human::{Painter, subject};
use crate::report::{Require, Status};

/// A workflow command for each error of `test`, and for each record that fails the run.
pub(crate) fn annotations(test: &TestResult, require: Require) -> String {
    let failures =
        test.records.iter().filter(|record| require.judge(record) != Status::Passed).map(|record| {
            let title = format!("{} {}", record.answer.verdict.name(), subject(record));
            annotation(&test.file, record.line, &title, &Painter::PLAIN.record(record, false))
        });
    let errors = test.errors.iter().map(|error| {
        let line = error.excerpt.as_ref().and_then(|excerpt| Some(excerpt.labels.first()?.line));
        annotation(&test.file, line, "cannot be checked", &error.message)
    });
    failures.chain(errors).collect()
}

fn annotation(file: &str, line: Option<usize>, title: &str, message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = property(file.trim_start_matches("./"));
    format!(
        "::error file={file},line={},title={}::{}\n",
        line.unwrap_or(1),
        property(title),
        data(message.trim_end())
    )
}
