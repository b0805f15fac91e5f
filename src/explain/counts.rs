//! Tells, line by line, the reference count of an object that the target is wrong about.

use refines_relation::{CountAt, Side};

use super::story::Story;

/// How many steps of each side get a remark. They are the last before the fault.
const MAX_REMARKS: usize = 8;

impl Story<'_, '_> {
    /// Marks each step that names the object or changes its count.
    pub fn tell_counts(&mut self) {
        let replay = self.replay;
        let objects = replay.encoding.counted_objects();
        let Some(object) = objects.iter().find(|object| replay.holds(object.is_at_fault)) else { return };
        let name = replay.anchor(&replay.value(object.number)).map_or("the object".to_owned(), |it| it.0);
        for (side, counts) in [(Side::Target, &object.target), (Side::Source, &object.source)] {
            let remarks: Vec<(usize, String)> = counts
                .iter()
                .filter(|count| count.step <= self.end(side))
                .filter_map(|count| Some((count.step, self.count_text(side, &name, count)?)))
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

    /// What one step does to the count, if it is executed and has to do with the object.
    fn count_text(&self, side: Side, name: &str, count: &CountAt) -> Option<String> {
        let replay = self.replay;
        // Other code may give up more references than keep the object alive.
        let [before, after] =
            [count.before, count.after].map(|term| replay.value(term).to_bigint().max(0.into()));
        if !replay.holds(replay.step(side, count.step).active)
            || before == after && !replay.holds(count.mentions)
        {
            return None;
        }
        // A dead object stays dead.
        Some(match (before == after || before == 0.into(), after == 0.into()) {
            (true, _) => format!("{name} has count {before}"),
            (false, false) => format!("the count of {name} goes from {before} to {after}"),
            (false, true) => format!("the count of {name} goes from {before} to 0, and it dies"),
        })
    }
}
