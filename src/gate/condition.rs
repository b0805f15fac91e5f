//! Evaluates the condition of a `%if`, and stands in for the features that lit's configuration would list.

/// Says whether a feature is available. It may be a pattern with `{{…}}` in it.
pub(super) type Features<'a> = &'a dyn Fn(&str) -> bool;

/// The longest condition, which bounds how deep it can nest.
const MAX_LENGTH: usize = 2000;

/// What holds wherever we run.
const PLATFORM: [&str; 7] = [
    "true",
    "shell",
    "native",
    "default_triple",
    "system-linux",
    "llvm-64-bits",
    "host-byteorder-little-endian",
];

/// Whether a build of LLVM has `feature`. `banner` gives what its `opt --version` prints.
pub(super) fn is_available(feature: &str, banner: impl FnOnce() -> String) -> bool {
    if let Some(pattern) = feature.strip_prefix("target=") {
        let banner = banner();
        let triple = banner.lines().find_map(|line| line.trim().strip_prefix("Default target: "));
        return triple.is_some_and(|triple| matches(pattern, triple));
    }
    match feature {
        "asserts" => banner().contains("with assertions"),
        // `opt` does not list its targets, and runs a command for one that it lacks as best it can.
        _ => feature.ends_with("-registered-target") || PLATFORM.iter().any(|known| matches(feature, known)),
    }
}

/// Whether `name` fits `pattern`, in which `{{…}}` holds alternatives that are plain text, `.*` or `.+`.
fn matches(pattern: &str, name: &str) -> bool {
    let parts = pattern.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)));
    let Some((before, (choices, after))) = parts else { return pattern == name };
    let Some(name) = name.strip_prefix(before) else { return false };
    choices.trim_matches(['(', ')']).split('|').any(|choice| match choice {
        ".*" | ".+" => (usize::from(choice == ".+")..=name.len())
            .any(|skipped| name.get(skipped..).is_some_and(|rest| matches(after, rest))),
        _ => name.strip_prefix(choice).is_some_and(|rest| matches(after, rest)),
    })
}

/// Evaluates features joined by `!`, `&&`, `||` and parentheses.
pub(super) fn holds(expression: &str, features: Features<'_>) -> Result<bool, String> {
    let mut reader = Reader { rest: expression, features };
    let value = (expression.len() <= MAX_LENGTH).then(|| reader.disjunction()).flatten();
    value
        .filter(|_| reader.rest.trim().is_empty())
        .ok_or_else(|| format!("`{}` is not a condition", expression.trim()))
}

struct Reader<'a> {
    rest: &'a str,
    features: Features<'a>,
}

impl Reader<'_> {
    fn eat(&mut self, operator: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(operator).map(|rest| self.rest = rest).is_some()
    }

    fn disjunction(&mut self) -> Option<bool> {
        let mut value = self.conjunction()?;
        while self.eat("||") {
            value |= self.conjunction()?;
        }
        Some(value)
    }

    fn conjunction(&mut self) -> Option<bool> {
        let mut value = self.operand()?;
        while self.eat("&&") {
            value &= self.operand()?;
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<bool> {
        if self.eat("!") {
            return self.operand().map(|value| !value);
        }
        if self.eat("(") {
            return self.disjunction().filter(|_| self.eat(")"));
        }
        let start = self.rest;
        loop {
            self.rest =
                self.rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-+=._".contains(it));
            let Some(pattern) = self.rest.strip_prefix("{{") else { break };
            self.rest = pattern.split_once("}}")?.1;
        }
        let feature = &start[..start.len() - self.rest.len()];
        (!feature.is_empty()).then(|| (self.features)(feature))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_follow_the_build_of_opt() {
        let banner =
            "LLVM version 22\n  Optimized build with assertions.\n  Default target: x86_64-pc-linux-gnu\n";
        let cases = [
            ("asserts && !system-windows", true),
            ("missing || true && !(asserts)", false),
            ("true || missing && missing", true),
            ("target={{.*}}-linux{{.*}} && x86-registered-target", true),
            ("target={{(arm|aarch64)}}-{{.+}}", false),
        ];
        for (expression, expected) in cases {
            let features = |feature: &str| is_available(feature, || banner.to_owned());
            assert_eq!(holds(expression, &features), Ok(expected), "{expression}");
        }
    }
}
