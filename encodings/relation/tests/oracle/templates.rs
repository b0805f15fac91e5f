//! Makes cases from the templates in `operations/`.
//!
//! A template starts at `case NAME`. What stands before a file's first, and in `common.txt`, gives defaults.
//!
//! | Line | Meaning |
//! |---|---|
//! | `each x/y = a/b \| c/d` | One form for each alternative, in which `$x` and `$y` stand for its parts |
//! | `let x = a \| 1..9` | `$x` stands for a random alternative. A range includes both ends |
//! | `? INSTRUCTION` | A line of the guard |
//! | `poison MASK`, `undefined MASK` | The lanes of the result that are poison; UB if any lane is set |
//! | `excuse TOOL MASK: REASON` | The lanes in which that tool departs from LangRef |
//! | `ours INSTRUCTION`, `theirs INSTRUCTION` | A line of the function for the encoder alone, or for LLVM alone |
//! | Any other | A line of the function, which takes `$takes` and returns `%r`, of type `$gives` |
//!
//! `$(2*$w+1)` is a sum of products. If `$n` is 0, `<$n x T>` becomes `T` and `splat (T V)` becomes `V`.

use std::collections::HashMap;

use fastrand::Rng;

use crate::case::{Case, Condition, X86_LAYOUT};
use crate::random::RngExt;

const FILES: [&str; 6] = ["integer", "float", "constrained", "vector", "predicated", "memory"];

pub struct Template {
    name: &'static str,
    /// Later definitions replace earlier ones.
    lines: Vec<&'static str>,
}

pub fn all() -> Vec<Template> {
    let read = |name: &str| -> &'static str {
        let path = format!("{}/tests/oracle/operations/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).expect("a readable file").leak()
    };
    let (common, mut templates) = (read("common"), Vec::new());
    for file in FILES.map(read) {
        let mut parts = file.split("\ncase ");
        let defaults = parts.next().unwrap_or_default();
        for (name, own) in parts.filter_map(|part| part.split_once('\n')) {
            let lines = [common, defaults, own].into_iter().flat_map(str::lines).map(str::trim);
            let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
            templates.push(Template { name, lines });
        }
    }
    templates
}

/// The names and alternatives of a line that starts with `keyword`.
fn definition(line: &'static str, keyword: &str) -> Option<(&'static str, Vec<&'static str>)> {
    let (names, alternatives) = line.strip_prefix(keyword)?.split_once('=')?;
    Some((names.trim(), alternatives.split('|').collect()))
}

impl Template {
    /// So many cases of each form.
    pub fn cases(&self, random: &mut Rng, count: usize) -> Vec<Case> {
        let given = self.lines.iter().filter_map(|line| definition(line, "let ")).collect::<Vec<_>>();
        let mut forms = vec![given];
        for (names, alternatives) in self.lines.iter().filter_map(|line| definition(line, "each ")) {
            let with = |form: &Vec<_>, alternative| [form.clone(), vec![(names, vec![alternative])]].concat();
            forms = forms.iter().flat_map(|form| alternatives.iter().map(|&one| with(form, one))).collect();
        }
        let repeated = forms.iter().flat_map(|form| std::iter::repeat_n(form, count));
        repeated.map(|definitions| self.case(Scope { definitions, values: HashMap::new(), random })).collect()
    }

    fn case(&self, mut scope: Scope<'_>) -> Case {
        let [mut ours, mut theirs, mut guard] = [const { String::new() }; 3];
        let (mut conditions, mut masks) = (Vec::new(), Vec::new());
        for line in &self.lines {
            let (condition, mask) = match line.split_once(' ').unwrap_or((line, "")) {
                ("let" | "each", _) => continue,
                ("poison", mask) => (Condition::Poison, mask),
                ("undefined", mask) => (Condition::Undefined, mask),
                ("excuse", rest) => {
                    let (tool, rest) = rest.split_once(' ').expect("a tool and a mask");
                    let (mask, reason) = rest.split_once(": ").expect("a mask and a reason");
                    (Condition::Excuse { tool: tool.into(), reason: scope.code(reason) }, mask)
                }
                (word, rest) => {
                    let (bodies, instruction) = match word {
                        "?" => (vec![&mut guard], rest),
                        "ours" => (vec![&mut ours], rest),
                        "theirs" => (vec![&mut theirs], rest),
                        _ => (vec![&mut ours, &mut theirs], *line),
                    };
                    bodies.into_iter().for_each(|body| *body += &format!("  {}\n", scope.code(instruction)));
                    continue;
                }
            };
            conditions.push(condition);
            masks.push(scope.code(mask));
        }
        let [takes, gives, attributes, layout] =
            ["$takes", "$gives", "$attributes", "$layout"].map(|name| scope.code(name));
        let function =
            |body| format!("define {gives} @f.main({takes}) {attributes} {{\n{body}  ret {gives} %r\n}}\n");
        Case {
            name: scope.code(self.name).split_whitespace().collect::<Vec<_>>().join(" "),
            text: function(theirs),
            encoded: function(ours),
            has_choices: true,
            layout: if layout.is_empty() { X86_LAYOUT.into() } else { layout },
            attributes,
            passes: "always-inline,function(instsimplify)",
            is_native: scope.code("$native") == "yes",
            needs_extensions: false,
            guard: guard_function(&takes, guard, &masks),
            conditions,
        }
    }
}

fn guard_function(takes: &str, mut body: String, masks: &[String]) -> String {
    let types: Vec<&str> =
        masks.iter().map(|mask| mask.rsplit_once(' ').expect("a type and a value").0).collect();
    let (ty, mut whole) = (format!("{{ {} }}", types.join(", ")), "poison".to_owned());
    for (index, mask) in masks.iter().enumerate() {
        body += &format!("  %masks{index} = insertvalue {ty} {whole}, {mask}, {index}\n");
        whole = format!("%masks{index}");
    }
    format!("define {ty} @f.main({takes}) {{\n{body}  ret {ty} {whole}\n}}\n")
}

/// The values of the placeholders in one case. Each is chosen when it is first needed.
struct Scope<'a> {
    definitions: &'a [(&'static str, Vec<&'static str>)],
    values: HashMap<&'static str, String>,
    random: &'a mut Rng,
}

impl Scope<'_> {
    fn code(&mut self, text: &str) -> String {
        let mut text = self.expand(text);
        while let Some((before, rest)) = text.split_once("<0 x ") {
            text = before.to_owned() + &rest.replacen('>', "", 1);
        }
        while let Some((before, rest)) = text.split_once("splat (").filter(|_| self.value("n") == "0") {
            text =
                before.to_owned() + &rest.split_once(' ').expect("a type and a value").1.replacen(')', "", 1);
        }
        text
    }

    fn expand(&mut self, text: &str) -> String {
        let Some((before, rest)) = text.split_once('$') else { return text.to_owned() };
        let (value, rest) = match rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            Some((formula, rest)) => {
                let number = |factor: &str| factor.parse::<i64>().expect("a number");
                let product = |term: &str| term.split('*').map(number).product::<i64>();
                (self.expand(formula).split('+').map(product).sum::<i64>().to_string(), rest)
            }
            None => {
                let end = rest.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(rest.len());
                (self.value(&rest[..end]), &rest[end..])
            }
        };
        format!("{before}{value}{}", self.expand(rest))
    }

    fn value(&mut self, name: &str) -> String {
        if !self.values.contains_key(name) {
            let found = self.definitions.iter().rfind(|(names, _)| names.split('/').any(|one| one == name));
            let (names, alternatives) = found.unwrap_or_else(|| panic!("${name} is not defined"));
            for (name, part) in names.split('/').zip(self.random.pick(alternatives).split('/')) {
                let mut value = self.expand(part.trim());
                let ends =
                    value.split_once("..").map(|(low, high)| (low.parse::<i64>(), high.parse::<i64>()));
                if let Some((Ok(low), Ok(high))) = ends {
                    value = (low + self.random.usize(..(high - low + 1) as usize) as i64).to_string();
                }
                self.values.insert(name, value);
            }
        }
        self.values[name].clone()
    }
}
