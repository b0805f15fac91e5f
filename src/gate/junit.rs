//! JUnit XML: a suite for each test file, and a case for each pair, error or skipped command.
//!
//! `quick-junit` would pass on U+FFFE and U+FFFF, which XML forbids, and drop control characters from names.

use std::collections::HashSet;

use super::TestResult;
use crate::report::human::Painter;
use crate::report::record::Record;
use crate::report::{Require, Status};

/// The report so far.
#[derive(Default)]
pub(crate) struct Junit {
    suites: String,
}

struct Case {
    name: String,
    seconds: f64,
    /// The element that says why the case did not pass, with its message and its text.
    trouble: Option<(&'static str, String, String)>,
}

impl Junit {
    pub fn add(&mut self, test: &TestResult, require: Require) {
        let mut cases: Vec<Case> = test.records.iter().map(|record| case(record, require)).collect();
        let whole = |name, trouble| Case { name, seconds: 0.0, trouble: Some(trouble) };
        for error in &test.errors {
            cases.push(whole(
                "the file".to_owned(),
                ("error", error.to_string(), Painter::PLAIN.error(error)),
            ));
        }
        for skip in &test.skipped {
            let name = skip.line.map_or("the file".to_owned(), |line| format!("RUN line {line}"));
            cases.push(whole(name, ("skipped", skip.reason.clone(), skip.detail.clone())));
        }
        let file = escape(&test.file);
        let with = |element| {
            cases.iter().filter(|case| case.trouble.as_ref().is_some_and(|it| it.0 == element)).count()
        };
        self.suites += &format!(
            "  <testsuite name=\"{file}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
            cases.len(),
            with("failure"),
            with("error"),
            with("skipped"),
        );
        // Some CI services keep only one case of each name. To an XML parser, a tab or a newline is a space.
        let mut taken = HashSet::new();
        for Case { name, seconds, trouble } in cases {
            let mut names =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} #{number}")));
            let name = names
                .find(|it| taken.insert(escape(it).replace(['\n', '\t'], " ")))
                .expect("numbers do not end");
            let inside = trouble.map(|(element, message, text)| {
                format!("<{element} message=\"{}\">{}</{element}>", escape(&message), escape(&text))
            });
            self.suites += &format!(
                "    <testcase classname=\"{file}\" name=\"{}\" time=\"{seconds:.3}\">{}</testcase>\n",
                escape(&name),
                inside.unwrap_or_default(),
            );
        }
        self.suites += "  </testsuite>\n";
    }

    pub fn finish(self) -> String {
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"refines\">\n{}</testsuites>\n",
            self.suites
        )
    }
}

fn case(record: &Record, require: Require) -> Case {
    let verdict = record.answer.verdict;
    let element = if require.judge(record) != Status::Passed {
        Some("failure")
    } else {
        (record.known || verdict.is_undecided() && record.expected.is_none()).then_some("skipped")
    };
    let mut name = record.title();
    name.extend(record.pass.iter().map(|pass| format!(" after {pass}")));
    name.extend(record.run.iter().map(|run| format!(" (opt {run})")));
    let trouble = element.map(|element| {
        (
            element,
            format!("{}: {}", verdict.name(), record.answer.reason),
            Painter::PLAIN.record(record, false),
        )
    });
    Case { name, seconds: record.seconds, trouble }
}

/// XML cannot hold most control characters in any form, so they become U+FFFD.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\n' | '\t' => escaped.push(character),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
