//! The record of what was changed.

use serde::Serialize;

#[derive(Serialize)]
pub struct Repair {
    /// A fixed word for scripts.
    kind: &'static str,
    count: usize,
    pub message: String,
}

#[derive(Default, Serialize)]
pub struct Repairs {
    pub repairs: Vec<Repair>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Repairs {
    /// Records a repair of `count` things, unless there were none. `{}` in `message` becomes, say, "3 materials".
    pub fn note(&mut self, kind: &'static str, count: usize, noun: &str, message: &str) {
        if count > 0 {
            let message = message.replace("{}", &glbcore::text::count(count, noun));
            self.repairs.push(Repair { kind, count, message });
        }
    }
}
