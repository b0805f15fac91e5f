//! No crate's top-level modules form a cycle.
//!
//! A module depends on each module that it names in a path, directly or through a re-export of the crate's
//! root. Unit tests count. The items that `lib.rs` itself defines are one more module.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

const ROOT: &str = "lib";

/// The text of each file, by its path under `src`.
type Sources = BTreeMap<String, String>;
type Graph = BTreeMap<String, BTreeSet<String>>;

#[test]
fn no_crate_has_a_cycle_of_modules() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut cycles = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap();
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src");
        cycles.extend(shortest_cycle(&dependencies(&read(&folder))).map(|it| format!("{name}: {it}")));
    }
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_cycle_is_found_however_it_is_spelled() {
    let cycle = |path: &str, text: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use a::{A as Renamed}; pub use a::*; struct Own(a::A);"),
            ("a.rs", "pub struct A(crate::b::B);"),
            (path, text),
        ];
        shortest_cycle(&dependencies(&files.map(|(path, text)| (path.to_owned(), text.to_owned())).into()))
    };
    for (path, text) in [
        ("b.rs", "use crate::a::A;"),
        ("b.rs", "use crate::{b::{B, C}, Renamed};"),
        ("b.rs", "use crate::*;"),
        ("b.rs", "fn f() { m!(crate::A) }"),
        ("b/mod.rs", "use super::a;"),
        ("b/c.rs", "mod d { use super::super::super::A; }"),
    ] {
        assert_eq!(cycle(path, text).as_deref(), Some("a -> b -> a"), "{text}");
    }
    assert_eq!(cycle("b.rs", "use crate::Own;").as_deref(), Some("a -> b -> lib -> a"));
    assert_eq!(cycle("b/c.rs", "use super::a; /// [`crate::A`]\nconst S: &str = \"crate::A\";"), None);
}

fn read(folder: &Path) -> Sources {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let file = |path: &Path| {
        (path.strip_prefix(folder).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| file(&path)).collect()
}

fn dependencies(sources: &Sources) -> Graph {
    let root = tokens(sources.get("lib.rs").unwrap_or_else(|| &sources["main.rs"]));
    let files: Vec<(Vec<&str>, Vec<TokenTree>)> = sources
        .iter()
        .filter(|(path, _)| !["lib.rs", "main.rs"].contains(&path.as_str()))
        .map(|(path, text)| {
            (path.trim_end_matches(".rs").split('/').filter(|&it| it != "mod").collect(), tokens(text))
        })
        .collect();

    // The module that defines each name in the root's scope.
    let mut owners: BTreeMap<String, String> =
        files.iter().map(|(path, _)| (path[0].to_owned(), path[0].to_owned())).collect();
    let mut own_items = Vec::new();
    for item in root.split(|token| is(token, ";")) {
        let start = item.iter().position(|token| is(token, "use") || is(token, "mod")).unwrap_or(item.len());
        own_items.extend(words(&item[..start]));
        let path = words(&item[start..]);
        let mut names = path.iter().skip(1).filter(|word| !["crate", "self", ":"].contains(&word.as_str()));
        let Some(module) = names.next() else { continue };
        for name in names {
            let is_exported = |path: &[&str]| path[0] == module && name == "*";
            let exported = files.iter().filter(|(path, _)| is_exported(path));
            for name in exported.flat_map(|(_, code)| public_names(code)).chain([name.clone()]) {
                owners.entry(name).or_insert_with(|| module.clone());
            }
        }
    }
    owners.retain(|name, _| name.starts_with(char::is_alphabetic));

    let mut graph = Graph::new();
    graph.insert(ROOT.to_owned(), own_items.iter().filter_map(|word| owners.get(word)).cloned().collect());
    for (path, code) in &files {
        let edges = graph.entry(path[0].to_owned()).or_default();
        for name in names_from_root(code, path.len()) {
            match owners.get(&name) {
                Some(owner) => edges.extend([owner.clone()]),
                None if name == "*" => edges.extend(owners.values().cloned()),
                None => edges.extend([ROOT.to_owned()]),
            }
        }
        edges.remove(path[0]);
    }
    graph
}

/// What follows `crate::`, or enough `super::`, in code that lies `depth` modules below the root.
fn names_from_root(code: &[TokenTree], depth: usize) -> Vec<String> {
    let follows = |at: usize, word, count| {
        at >= 3 * count
            && code[at - 3 * count..at]
                .chunks(3)
                .all(|it| is(&it[0], word) && is(&it[1], ":") && is(&it[2], ":"))
    };
    let mut names = Vec::new();
    for (at, token) in code.iter().enumerate() {
        let is_from_root = follows(at, "crate", 1) || follows(at, "super", depth);
        match token {
            TokenTree::Group(group) => {
                let inner = Vec::from_iter(group.stream());
                if is_from_root {
                    let paths = inner.split(|token| is(token, ","));
                    names.extend(paths.filter_map(|path| path.first()).map(TokenTree::to_string));
                } else {
                    let is_module = at >= 2 && is(&code[at - 2], "mod");
                    names.extend(names_from_root(&inner, depth + usize::from(is_module)));
                }
            }
            _ if is_from_root => names.push(token.to_string()),
            _ => {}
        }
    }
    names
}

/// The names of the items that are marked `pub`, those that macros define included.
fn public_names(code: &[TokenTree]) -> Vec<String> {
    let mut words = words(code);
    words.retain(|word| word != "crate");
    let kinds = ["struct", "enum", "trait", "type", "const", "static", "fn"];
    let items = words.windows(3).filter(|it| it[0] == "pub" && kinds.contains(&it[1].as_str()));
    items.map(|it| it[2].clone()).collect()
}

fn shortest_cycle(graph: &Graph) -> Option<String> {
    let through = |start: &String| {
        let (mut paths, mut seen) =
            (std::collections::VecDeque::from([vec![start.clone()]]), BTreeSet::new());
        while let Some(path) = paths.pop_front() {
            for next in graph.get(path.last()?).into_iter().flatten().filter(|&next| seen.insert(next)) {
                let longer = [&path[..], std::slice::from_ref(next)].concat();
                if next == start {
                    return Some(longer);
                }
                paths.push_back(longer);
            }
        }
        None
    };
    graph.keys().filter_map(through).min_by_key(Vec::len).map(|cycle| cycle.join(" -> "))
}

fn tokens(text: &str) -> Vec<TokenTree> {
    text.parse::<TokenStream>().unwrap().into_iter().collect()
}

/// The tokens as text, without brackets.
fn words(code: &[TokenTree]) -> Vec<String> {
    let flatten = |token: &TokenTree| match token {
        TokenTree::Group(group) => words(&Vec::from_iter(group.stream())),
        _ => vec![token.to_string()],
    };
    code.iter().flat_map(flatten).collect()
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}
