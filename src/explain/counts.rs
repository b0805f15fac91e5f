//! Tells, line by line, the reference count of an object that the target is wrong about.

use refines_check::Side;

use super::story::Story;

/// How many steps of each side get a remark. They are the last before the fault.
const MAX_REMARKS: usize = 8;

impl Story<'_, '_> {
    /// Marks each step that names the object or changes its count.
    pub fn tell_counts(&mut self) {
        let replay = self.replay;
        let Some(object) = &replay.counted else { return };
        let name = replay.anchor(&object.number).map_or("the object".to_owned(), |it| it.0);
        for (side, counts) in [(Side::Target, &object.target), (Side::Source, &object.source)] {
            let remarks: Vec<(usize, String)> = counts
                .iter()
                .filter(|&&(step, _)| step <= self.end(side))
                .map(|&(step, change)| (step, count_text(&name, change)))
                .collect();
            for (step, text) in &remarks[remarks.len().saturating_sub(MAX_REMARKS)..] {
                self.label_step(side, *step, text.clone());
            }
        }
        self.note(
            "counts",
            format!("they include the references to {name} that other code and the pool hold"),
        );
    }
}

/// What one step does to the count.
fn count_text(name: &str, [before, after]: [u64; 2]) -> String {
    // A dead object stays dead.
    match (before == after || before == 0, after == 0) {
        (true, _) => format!("{name} has count {before}"),
        (false, false) => format!("the count of {name} goes from {before} to {after}"),
        (false, true) => format!("the count of {name} goes from {before} to 0, and it dies"),
    }
}
