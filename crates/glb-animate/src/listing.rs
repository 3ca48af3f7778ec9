//! `--list`: what a rig can do.

use crate::anatomy::Anatomy;
use crate::library::Library;
use crate::moves::Action;
use crate::style::Style;
use glbcore::cli::{Outcome, Output};
use glbcore::text::{count, printable};
use serde_json::json;

pub fn list(anatomy: &Anatomy, library: Option<&Library>) -> Outcome {
    let (mut text, mut clips) = (String::new(), Vec::new());
    for action in Action::all_for(anatomy) {
        let loops = action.motion(anatomy, Style::default()).loops;
        let mut about = action.about().to_owned();
        if action == Action::Move {
            about += &format!(": {}", Action::natural_gait(anatomy).name());
        }
        text += &format!("{:<8} {}  {about}\n", action.name(), if loops { "loop" } else { "once" });
        clips.push(json!({"name": action.name(), "loop": loops}));
    }
    let borrowed: Vec<&str> = library.into_iter().flat_map(Library::names).collect();
    borrowed.iter().for_each(|name| text += &format!("{:<8} from the library\n", printable(name)));
    let body = anatomy.puppet.body;
    let summary = format!("this {body} rig can do {}", count(clips.len(), "clip"));
    Outcome::new(summary, &json!({"body": body, "available": clips, "library": borrowed})).with(Output::Text(text))
}
