//! Our copy of the module, one global at a time, and the parts of it that a step is checked in.
//!
//! A **closed** part holds all that its globals refer to, and every user of those that are local. The rest of
//! the module can do no more to it than any outside code can, so it serves as the whole module does.
//!
//! An **open** part holds the changed functions and the variables that they refer to. Callees are declarations,
//! except those that a pass on the call graph may have inlined. The address of each local global that has a user
//! outside the part is given to outside code. That allows all that the real module can do and more, so a proof
//! stands, but a counterexample must be found again in the whole module.
//!
//! Whether a visible function may lose its body, or a declaration say more, depends on its users and on the rest of its
//! comdat. For a step on the call graph, those are in either kind of part.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::piece::{Joiner, Name, Piece};

/// A step is checked in a closed part of up to this many bytes more than twice what has changed: that of a pass on a
/// function, and that of a pass on the call graph.
const CLOSED_BYTES: usize = 32 << 10;
const CLOSED_BYTES_OF_COMPONENT: usize = 128 << 10;

pub(super) struct Global {
    pub piece: Piece,
    /// For a function with a body, the same without.
    pub declaration: Option<Piece>,
    /// Its address space, if it has local linkage.
    pub local_space: Option<u32>,
}

/// The module at one moment. A copy costs nothing.
#[derive(Clone, Default)]
struct Snapshot {
    preamble: Arc<Piece>,
    globals: imbl::HashMap<Name, Arc<Global>>,
}

#[derive(Default)]
pub(super) struct Image {
    /// The module before the current step, and now.
    sides: [Snapshot; 2],
    changed: Vec<Name>,
    /// Every global that has ever referred to each.
    users: FxHashMap<Name, FxHashSet<Name>>,
    /// Every global that has ever been in each comdat.
    members: FxHashMap<String, FxHashSet<Name>>,
}

/// The whole module before and after a step that was given in an open part.
pub(crate) struct Surroundings([Snapshot; 2]);

/// The globals of a part, and whether each is there with its body.
type Part = BTreeMap<Name, bool>;

impl Image {
    pub fn set_preamble(&mut self, piece: Piece) {
        self.sides[1].preamble = Arc::new(piece);
    }

    pub fn set(&mut self, name: Name, global: Global) {
        for used in &global.piece.references {
            self.users.entry(used.clone()).or_default().insert(name.clone());
        }
        if let Some(comdat) = global.piece.comdat() {
            self.members.entry(comdat.clone()).or_default().insert(name.clone());
        }
        self.sides[1].globals.insert(name.clone(), Arc::new(global));
        self.changed.push(name);
    }

    pub fn delete(&mut self, name: Name) {
        self.sides[1].globals.remove(&name);
        self.changed.push(name);
    }

    /// Whether the current step has changed a function that has a body on both sides.
    pub fn has_changed_body(&self) -> bool {
        self.changed.iter().any(|name| self.versions(name).filter(|it| it.declaration.is_some()).count() == 2)
    }

    /// The text before and after the current step, which ran on `function` if on only one.
    pub fn step(&self, function: Option<Name>) -> ([String; 2], Option<Surroundings>) {
        let dependants =
            self.changed.iter().filter(|_| function.is_none()).flat_map(|it| self.dependants(it));
        let roots: Vec<Name> = self.changed.iter().chain(&function).chain(dependants).cloned().collect();
        let limit = match &function {
            Some(name) => CLOSED_BYTES + 2 * self.size(name),
            None => CLOSED_BYTES_OF_COMPONENT + 2 * roots.iter().map(|it| self.size(it)).sum::<usize>(),
        };
        if let Some(part) = self.closed_part(&roots, limit) {
            return (self.sides.each_ref().map(|side| side.text(&part)), None);
        }
        let callees = if function.is_none() { self.needed_callees(&roots) } else { Vec::new() };
        let part = self.open_part(&[roots, callees].concat());
        let escapes = self.escapes(&part);
        let texts = self.sides.each_ref().map(|side| side.text(&part) + &escapes);
        (texts, Some(Surroundings(self.sides.clone())))
    }

    pub fn end_step(&mut self) {
        self.sides[0] = self.sides[1].clone();
        self.changed.clear();
    }

    fn versions(&self, name: &Name) -> impl Iterator<Item = &Global> {
        self.sides.each_ref().map(|side| side.globals.get(name)).into_iter().flatten().map(|global| &**global)
    }

    fn size(&self, name: &Name) -> usize {
        self.versions(name).map(|global| global.piece.size()).max().unwrap_or(0)
    }

    /// The users of a visible global that the step has left without code, and the members of its comdat.
    fn dependants<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a Name> {
        let [before, after] = self.sides.each_ref().map(|side| side.globals.get(name));
        let has_no_proof =
            |it: &&Arc<Global>| it.local_space.is_none() && after.is_none_or(|it| !it.piece.has_code());
        before.filter(has_no_proof).into_iter().flat_map(|global| {
            let members = global.piece.comdat().and_then(|it| self.members.get(it));
            self.users_of(name).chain(members.into_iter().flatten())
        })
    }

    /// The least closed part that holds `roots`, unless it has more than `limit` bytes.
    fn closed_part(&self, roots: &[Name], limit: usize) -> Option<Part> {
        let (mut part, mut size) = (Part::new(), 0);
        let mut waiting: Vec<&Name> = roots.iter().chain(self.preamble_references()).collect();
        while let Some(name) = waiting.pop() {
            if part.insert(name.clone(), true).is_some() {
                continue;
            }
            size += self.size(name);
            if size > limit {
                return None;
            }
            waiting.extend(self.references(name));
            if self.versions(name).any(|global| global.local_space.is_some()) {
                waiting.extend(self.users_of(name));
            }
        }
        Some(part)
    }

    /// What a global refers to, on either side.
    fn references(&self, name: &Name) -> impl Iterator<Item = &Name> {
        self.versions(name).flat_map(|global| &global.piece.references)
    }

    /// What refers to a global, on either side.
    fn users_of<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a Name> {
        let uses =
            |user: &&Name| self.versions(user).any(|it| it.piece.references.binary_search(name).is_ok());
        self.users.get(name).into_iter().flatten().filter(uses)
    }

    /// The functions whose bodies a step on the call graph needs, beside those that it has changed.
    fn needed_callees(&self, roots: &[Name]) -> Vec<Name> {
        let after = roots.iter().filter_map(|name| self.sides[1].globals.get(name));
        let kept: FxHashSet<&Name> = after.flat_map(|global| &global.piece.references).collect();
        let is_function = |name: &&Name| self.versions(name).any(|global| global.declaration.is_some());
        let mut found: FxHashSet<&Name> = FxHashSet::default();
        for root in roots {
            let (mut seen, mut waiting) = (FxHashSet::default(), Vec::from_iter(self.references(root)));
            // A declaration that says `norecurse` would hide that the function calls back.
            let needs_all = self.gains_norecurse(root);
            while let Some(name) = waiting.pop() {
                if !seen.insert(name) {
                    continue;
                }
                if needs_all {
                    waiting.extend(self.references(name));
                } else if is_function(&name) && !kept.contains(name) {
                    // It has been inlined, and so may be a callee of its own that is named no more.
                    waiting.extend(self.references(name).filter(|it| !kept.contains(it)));
                }
            }
            found.extend(seen);
        }
        found.into_iter().filter(is_function).cloned().collect()
    }

    fn gains_norecurse(&self, name: &Name) -> bool {
        let header = |side: usize| self.sides[side].globals.get(name)?.declaration.as_ref();
        [0, 1].map(|side| header(side).is_some_and(|it| it.has_attribute("norecurse"))) == [false, true]
    }

    fn open_part(&self, roots: &[Name]) -> Part {
        let mut part = Part::new();
        let others = self.preamble_references().map(|name| (name, false));
        let mut waiting: Vec<(&Name, bool)> = roots.iter().map(|name| (name, true)).chain(others).collect();
        while let Some((name, needs_body)) = waiting.pop() {
            let is_whole = needs_body || self.versions(name).any(|global| global.declaration.is_none());
            if part.get(name).is_some_and(|&was_whole| was_whole || !is_whole) {
                continue;
            }
            part.insert(name.clone(), is_whole);
            for Global { piece, .. } in self.versions(name).filter(|_| is_whole) {
                waiting.extend(piece.references.iter().map(|used| (used, piece.needs_bodies)));
            }
        }
        part
    }

    /// Visible variables that hold the address of each local global that both sides of an open part define, and that
    /// something outside it refers to.
    fn escapes(&self, part: &Part) -> String {
        let is_used_outside = |name| self.users_of(name).any(|user| part.get(user) != Some(&true));
        let defined = part.iter().filter(|&(name, &is_whole)| is_whole && is_used_outside(name));
        let locals = defined.filter_map(|(name, _)| {
            let global = self.versions(name).nth(1)?;
            Some((global.local_space?, &global.piece.spelling))
        });
        let line = |(index, (space, name))| {
            format!("@\"outside of this part {index}\" = global ptr addrspace({space}) @{name}\n")
        };
        locals.enumerate().map(line).collect()
    }

    fn preamble_references(&self) -> impl Iterator<Item = &Name> {
        self.sides.iter().flat_map(|side| &side.preamble.references)
    }
}

impl Snapshot {
    fn text(&self, part: &Part) -> String {
        let mut joiner = Joiner::default();
        joiner.add(&self.preamble);
        for (name, &is_whole) in part {
            if let Some(global) = self.globals.get(name) {
                joiner.add(global.declaration.as_ref().filter(|_| !is_whole).unwrap_or(&global.piece));
            }
        }
        joiner.finish()
    }
}

impl Surroundings {
    pub fn texts(&self) -> [String; 2] {
        self.0
            .each_ref()
            .map(|side| side.text(&side.globals.keys().map(|name| (name.clone(), true)).collect()))
    }
}

#[cfg(test)]
mod tests {
    use refines_check::modules::{Comparison, Origin};

    use super::*;

    fn set(image: &mut Image, name: &str, linkage: &str, body: &str) {
        let global = Global {
            piece: Piece::new(&format!("define {linkage} void @{name}() {{\n  {body}\n  ret void\n}}\n")),
            declaration: Some(Piece::new(&format!("declare void @{name}()\n"))),
            local_space: (linkage == "internal").then_some(0),
        };
        image.set(name.as_bytes().into(), global);
    }

    /// An image in which a pass has just taken the store to `@v` out of `@f`.
    fn image(padding: usize) -> Image {
        let mut image = Image::default();
        let variable = Piece::new("@v = internal global i8 0\n");
        image.set(b"v"[..].into(), Global { piece: variable, declaration: None, local_space: Some(0) });
        set(&mut image, "f", "", "store i8 1, ptr @v\n  call void @callee()");
        set(&mut image, "callee", "internal", &" ".repeat(padding));
        set(&mut image, "reader", "", "load i8, ptr @v");
        set(&mut image, "stranger", "", "call void @f()");
        image.end_step();
        set(&mut image, "f", "", "call void @callee()");
        image
    }

    fn definitions(text: String) -> Vec<String> {
        let module = refines_ir::parse(text).unwrap();
        module.functions().filter(|it| it.body.is_some()).map(|it| it.name.to_string()).collect()
    }

    #[test]
    fn a_closed_part_has_the_users_of_its_local_globals_on_both_sides() {
        let (texts, surroundings) = image(0).step(Some(b"f"[..].into()));
        assert!(surroundings.is_none());
        assert_eq!(texts.map(definitions), [["callee", "f", "reader"]; 2]);
    }

    #[test]
    fn an_open_part_hides_no_variable_from_the_functions_that_it_leaves_out() {
        let (texts, surroundings) = image(2 * CLOSED_BYTES).step(Some(b"f"[..].into()));
        for text in texts {
            let module = refines_ir::parse(text.clone()).unwrap();
            assert!(module.is_address_taken(module.find_global("v").unwrap()));
            assert_eq!(definitions(text), ["f"]);
        }
        assert_eq!(
            surroundings.unwrap().texts().map(definitions),
            [["callee", "f", "reader", "stranger"]; 2]
        );
    }

    /// A chain of calls from `@f` to `@big`, which is too large for a closed part and calls `@f` again.
    fn chain() -> Image {
        let mut image = Image::default();
        set(&mut image, "f", "", "call void @first()");
        set(&mut image, "first", "internal", "call void @second()\n  call void @kept()");
        set(&mut image, "second", "internal", "");
        set(&mut image, "kept", "internal", "call void @big()");
        let body =
            format!("call void @second()\n  call void @f(){}", " ".repeat(2 * CLOSED_BYTES_OF_COMPONENT));
        set(&mut image, "big", "internal", &body);
        image.end_step();
        image
    }

    #[test]
    fn an_open_part_of_the_call_graph_has_what_was_inlined() {
        let mut image = chain();
        set(&mut image, "f", "", "call void @kept()");
        let ([before, _], surroundings) = image.step(None);
        assert!(surroundings.is_some());
        let escapes = Vec::from_iter(before.lines().filter_map(|it| it.split_once("ptr addrspace(0) ")));
        assert_eq!(Vec::from_iter(escapes.iter().map(|it| it.1)), ["@second"]);
        assert_eq!(definitions(before), ["f", "first", "kept", "second"]);
    }

    #[test]
    fn a_function_that_gains_norecurse_comes_with_all_that_it_leads_to() {
        let mut image = chain();
        let attributes = "attributes #0 = { norecurse \"a\" }\n";
        let global = Global {
            piece: Piece::new(&format!(
                "define void @f() #0 {{\n  call void @first()\n  ret void\n}}\n{attributes}"
            )),
            declaration: Some(Piece::new(&format!("declare void @f() #0\n{attributes}"))),
            local_space: None,
        };
        image.set(b"f"[..].into(), global);
        assert_eq!(image.step(None).0.map(definitions), [["big", "f", "first", "kept", "second"]; 2]);
    }

    /// Whether nothing is left to prove of the current step, in the part that it is checked in.
    fn is_accepted(image: &Image) -> bool {
        let [before, after] = image.step(None).0.map(|text| refines_ir::parse(text).unwrap());
        let comparison = Comparison::new(&before, &after, Origin::Pass);
        let shared = before.find_function("shared").unwrap().id;
        let is_kept = after.find_function("shared").is_some_and(|it| it.body.is_some());
        !comparison.has_rest() && (!is_kept || comparison.is_left_dead(shared))
    }

    fn discardable(name: &str, comdat: &str, body: &str) -> Global {
        let text = format!(
            "${comdat} = comdat any\ndefine linkonce_odr void @{name}() comdat(${comdat}) {{\n  {body}\n}}\n"
        );
        let declaration = Some(Piece::new(&format!("declare void @{name}()\n")));
        Global { piece: Piece::new(&text), declaration, local_space: None }
    }

    #[test]
    fn a_discardable_function_may_lose_its_body_only_if_the_whole_module_has_no_use_for_it() {
        for (call, is_right) in [("", true), ("call void @shared()", false)] {
            let piece = Piece::new("declare void @shared()\n");
            let declared = Global { piece, declaration: None, local_space: None };
            for after in [discardable("shared", "shared", "unreachable"), declared] {
                let mut image = Image::default();
                image.set(b"shared"[..].into(), discardable("shared", "shared", "ret void"));
                set(&mut image, "user", "", call);
                image.end_step();
                image.set(b"shared"[..].into(), after);
                assert_eq!(is_accepted(&image), is_right);
            }
        }
    }

    #[test]
    fn a_function_may_not_leave_a_comdat_that_stays() {
        for (comdat, is_right) in [("other", true), ("shared", false)] {
            let mut image = Image::default();
            image.set(b"shared"[..].into(), discardable("shared", "shared", "ret void"));
            image.set(b"other"[..].into(), discardable("other", comdat, "ret void"));
            image.end_step();
            image.delete(b"shared"[..].into());
            assert_eq!(is_accepted(&image), is_right);
        }
    }

    #[test]
    fn a_declaration_that_says_more_comes_with_its_users() {
        let declared = |text| Global { piece: Piece::new(text), declaration: None, local_space: None };
        let mut image = Image::default();
        image.set(b"v"[..].into(), declared("@v = external global i8\n"));
        set(&mut image, "user", "", "store i8 1, ptr @v");
        image.end_step();
        image.set(b"v"[..].into(), declared("@v = external constant i8\n"));
        let [before, after] = image.step(None).0.map(|text| refines_ir::parse(text).unwrap());
        assert!(Comparison::new(&before, &after, Origin::Pass).has_rest());
    }
}
