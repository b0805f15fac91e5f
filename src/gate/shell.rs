//! Splits a RUN line into its programs, with their redirections and environments.

/// A shell's redirections and separators, each before any other that it starts with.
const OPERATORS: [&str; 15] =
    ["2>&", "1>&", "1>", "2>>", "2>", "&>", ">&", ">>", "&&", "||", "|&", "|", ";", "<", ">"];

/// One program of a RUN line, with its arguments.
#[derive(Default)]
pub(super) struct Stage {
    /// The program and its arguments, without any `env` or `not` before them.
    pub words: Vec<String>,
    /// What `env` is told: `NAME=VALUE`, `-u NAME` or `-i`.
    pub environment: Vec<String>,
    /// Whether `not` expects it to fail.
    pub is_negated: bool,
    pub stdin: Option<String>,
    pub stdout: Option<String>,
    /// Whether it reads the output of the stage before.
    pub piped: bool,
}

impl Stage {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// The file that it writes its output to, if any.
    pub fn output(&self) -> Option<&str> {
        let named = self.words.iter().enumerate().rev().find_map(|(place, word)| match word.as_str() {
            "-o" | "--o" => self.words.get(place + 1).map(String::as_str),
            word => word.strip_prefix("-o=").or_else(|| word.strip_prefix("--o=")),
        });
        named.filter(|&file| file != "-").or(self.stdout.as_deref())
    }

    fn take_prefixes(&mut self) {
        let mut words = std::mem::take(&mut self.words).into_iter().peekable();
        while let Some(prefix) = words.next_if(|word| ["env", "not", "!"].contains(&word.as_str())) {
            if prefix != "env" {
                self.is_negated ^= true;
                words.next_if_eq("--crash");
                continue;
            }
            while let Some(word) = words.next_if(|word| word == "-u" || word == "-i" || word.contains('=')) {
                let name = if word == "-u" { words.next() } else { None };
                self.environment.extend([word].into_iter().chain(name));
            }
        }
        self.words = words.collect();
    }
}

/// Splits a line at `|`, `;`, `&&` and `||`, unless it has an unclosed quote.
pub(super) fn stages(script: &str) -> Option<Vec<Stage>> {
    let mut stages = vec![Stage::default()];
    let mut redirection = None;
    for (text, operator) in pieces(script) {
        let stage = stages.last_mut().expect("there is always a stage");
        let mut words = shlex::split(text)?.into_iter();
        match redirection.take() {
            Some("<") => stage.stdin = words.next(),
            Some(">" | "1>" | "&>" | ">&") => stage.stdout = words.next(),
            Some(_) => drop(words.next()),
            None => {}
        }
        stage.words.extend(words);
        if operator.contains(['<', '>']) {
            redirection = Some(operator);
        } else {
            stages.push(Stage { piped: ["|", "|&"].contains(&operator), ..Stage::default() });
        }
    }
    stages.iter_mut().for_each(Stage::take_prefixes);
    Some(stages)
}

/// The stretches of a line between operators that are not quoted, each with the operator after it.
fn pieces(script: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    let (mut start, mut quote, mut escaped) = (0, None, false);
    for (at, character) in script.char_indices() {
        let in_word = character.is_ascii_digit() && !script[..at].ends_with(char::is_whitespace);
        match (quote, character) {
            _ if at < start || std::mem::take(&mut escaped) => {}
            (None | Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = (open != character).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, _) if !in_word => {
                if let Some(operator) = OPERATORS.iter().find(|operator| script[at..].starts_with(**operator))
                {
                    found.push((&script[start..at], *operator));
                    start = at + operator.len();
                }
            }
            (None, _) => {}
        }
    }
    found.push((&script[start..], ";"));
    found
}
