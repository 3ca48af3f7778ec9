//! One model's results, printed as Markdown while they come in.

use super::Size;
use super::measure::Usage;
use crate::Result;
use glbcore::text::grouped;
use std::collections::BTreeMap;
use std::path::Path;

const OURS: [&str; 7] = ["Job", "Triangles", "Seconds", "CPU seconds", "Peak MB", "CPU growth", "MB growth"];
const THEIRS: [&str; 4] = ["Its seconds", "Its peak MB", "Time ratio", "MB ratio"];

pub struct Table {
    /// Each job's row at the size before.
    earlier: BTreeMap<String, Usage>,
}

fn print(cells: &[impl AsRef<str>]) {
    println!("|{}", String::from_iter(cells.iter().map(|cell| format!(" {:>11} |", cell.as_ref()))));
}

fn ratio(above: f64, below: f64) -> String {
    format!("{:.2}x", above / below)
}

impl Table {
    pub fn start(model: &Path, compares: bool) -> Self {
        let headings = [&OURS[..], if compares { &THEIRS } else { &[] }].concat();
        println!("\n{}\n", model.file_name().unwrap_or_default().display());
        print(&headings);
        print(&vec!["----------:"; headings.len()]);
        Self { earlier: BTreeMap::new() }
    }

    /// `usages` holds ours, and then the other command's if there is one.
    pub fn row(&mut self, job: &str, size: Size, usages: Result<Vec<Usage>>) {
        let mut cells = vec![job.to_owned(), size.map_or("original".into(), grouped)];
        let earlier = self.earlier.remove(job);
        match usages {
            Ok(usages) => {
                let Usage { seconds, cpu_seconds, megabytes } = usages[0];
                cells.extend([format!("{seconds:.3}"), format!("{cpu_seconds:.3}"), format!("{megabytes:.0}")]);
                let growth = earlier.map(|it| [ratio(cpu_seconds, it.cpu_seconds), ratio(megabytes, it.megabytes)]);
                cells.extend(growth.unwrap_or_default());
                for other in &usages[1..] {
                    cells.extend([format!("{:.3}", other.seconds), format!("{:.0}", other.megabytes)]);
                    cells.extend([ratio(other.seconds, seconds), ratio(other.megabytes, megabytes)]);
                }
                self.earlier.insert(job.to_owned(), usages[0]);
            }
            Err(error) => cells.push(error.to_string()),
        }
        print(&cells);
    }
}
