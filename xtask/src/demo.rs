//! `cargo xtask demo`: the main sample, from statue to walking character.

use crate::tools::{PIPELINE, Tools, fill};
use crate::{Result, workspace};

pub fn run() -> Result {
    // The dev profile is optimised, and has its dependencies built already for this program.
    let tools = Tools::build("dev")?;
    std::env::set_current_dir(workspace())?;
    let paths = [("input", "samples/hero.glb".into()), ("output", "out/hero.glb".into())];
    for line in [PIPELINE, "glb-preview {output} -o out/hero.png", "glb-preview {output} --clip walk -o out/hero.gif"] {
        eprintln!("\n$ {}", fill(line, &paths).display());
        tools.run(line, &paths)?;
    }
    eprintln!("\nThe character is out/hero.glb. See it walk in out/hero.png and out/hero.gif.");
    Ok(())
}
