//! `cargo xtask demo`: the main sample, from statue to walking character.

use crate::tools::{PIPELINE, Tools};
use crate::{Result, workspace};
use std::path::Path;

pub fn run() -> Result {
    // The dev profile is optimised, and has its dependencies built already for this program.
    let tools = Tools::build("dev")?;
    std::env::set_current_dir(workspace())?;
    let (statue, character) = (Path::new("samples/hero.glb"), Path::new("out/hero.glb"));
    let runs = [
        (&PIPELINE[..], statue, character),
        (&["preview"], character, Path::new("out/hero.png")),
        (&["preview --clip walk"], character, Path::new("out/hero.gif")),
    ];
    for (steps, input, output) in runs {
        let words = |command: &std::process::Command| {
            let name = Path::new(command.get_program()).file_stem().into_iter();
            Vec::from_iter(name.chain(command.get_args()).map(|word| word.to_string_lossy())).join(" ")
        };
        eprintln!("\n$ {}", Vec::from_iter(tools.commands(steps, input, output).iter().map(words)).join(" | "));
        tools.run(steps, input, output)?;
    }
    eprintln!("\nThe character is {}. See it walk in out/hero.png and out/hero.gif.", character.display());
    Ok(())
}
