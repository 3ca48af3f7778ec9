//! Whether a case did harm. A fault is described in one line.

use crate::Result;
use crate::tools::spawn_piped;
use glbcore::document::{Document, Origin};
use std::io::{Read, Seek};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A hundred times what a small file needs.
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether the reader takes the file. What it takes must survive writing and reading again.
pub fn of_reader(input: &Path) -> std::result::Result<bool, String> {
    static PANIC: Mutex<String> = Mutex::new(String::new());
    std::panic::set_hook(Box::new(|panic| _ = PANIC.lock().map(|mut last| *last = panic.to_string())));
    let round_trip = || {
        let start = Instant::now();
        let opened = Document::open(input, false);
        if start.elapsed() > PATIENCE {
            return Err("the reader stalled".to_owned());
        }
        let Ok(document) = opened else { return Ok(false) };
        let again = document.to_glb().and_then(|bytes| Document::read(bytes, &Origin::default()));
        again.map(|_| true).map_err(|error| format!("what was read cannot be read again: {}", error.cause))
    };
    let verdict = std::panic::catch_unwind(round_trip);
    drop(std::panic::take_hook());
    verdict.unwrap_or_else(|_| Err(PANIC.lock().map(|last| last.replace('\n', " ")).unwrap_or_default()))
}

/// A tool may refuse the case. It may not panic, die, stall, or write a model that cannot be read.
pub fn of_tools(mut commands: Vec<Command>, output: &Path) -> Result<Option<String>> {
    _ = std::fs::remove_file(output);
    let name = Path::new(commands[0].get_program()).file_stem().unwrap_or_default().display().to_string();
    let mut messages = tempfile::tempfile()?;
    for command in &mut commands {
        command.stderr(messages.try_clone()?).env("RUST_BACKTRACE", "0");
    }
    let (start, mut fault) = (Instant::now(), None);
    for mut child in spawn_piped(commands)? {
        while child.try_wait()?.is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
        if child.try_wait()?.is_none() {
            fault = Some(format!("{name} stalled"));
            child.kill()?;
        }
        let status = child.wait()?;
        fault = fault.or_else(|| (!matches!(status.code(), Some(0..=2))).then(|| format!("{name} died with {status}")));
    }
    let mut text = String::new();
    messages.rewind().and_then(|()| messages.read_to_string(&mut text))?;
    let panic = text.find("panicked").map(|at| Vec::from_iter(text[at..].lines().take(2)).join(" "));
    let unreadable = || Document::open(output, false).err().filter(|_| output.exists());
    Ok(panic.or(fault).or_else(|| unreadable().map(|error| format!("{name} wrote a damaged model: {}", error.cause))))
}
