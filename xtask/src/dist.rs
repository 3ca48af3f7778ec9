//! `cargo xtask dist`: an archive that needs no Rust to install.

use crate::tools::{Tools, files_in, succeed, target_folder};
use crate::{Result, workspace};
use glbcore::cli::write_whole;
use glbcore::text::grouped;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

const LARGEST_BINARY: u64 = 8_000_000;
/// What `--generate` makes, and where each shell looks for it under a prefix.
const GENERATED: [(&str, &str); 5] = [
    ("man", "share/man/man1/TOOL.1"),
    ("bash", "share/bash-completion/completions/TOOL"),
    ("zsh", "share/zsh/site-functions/_TOOL"),
    ("fish", "share/fish/vendor_completions.d/TOOL.fish"),
    ("powershell", "share/powershell/TOOL.ps1"),
];

pub fn run(built: Option<&Path>) -> Result {
    let tools = Tools::find_or_build(built, "dist")?;
    let name = format!("glb-tools-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let folder = target_folder()?.join("dist");
    fs::create_dir_all(&folder)?;
    let staging = tempfile::tempdir_in(&folder)?;
    let prefix = staging.path().join(&name);
    for tool in tool_names()? {
        add_tool(&tools, &tool, &prefix)?;
    }
    add_documents(&prefix.join("share/doc/glb-tools"))?;

    // Windows has had a tar that writes ZIP since 2018.
    let archive = folder.join(format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" }));
    succeed(Command::new("tar").arg("-caf").arg(&archive).arg(&name).current_dir(&staging))?;
    println!("{}: {} bytes", archive.display(), grouped(archive.metadata()?.len() as usize));
    Ok(())
}

fn tool_names() -> Result<Vec<String>> {
    let crates = workspace().join("crates").read_dir()?.flatten().filter_map(|it| it.file_name().into_string().ok());
    let mut names: Vec<String> = crates.filter(|name| name.starts_with("glb-")).collect();
    names.sort();
    Ok(names)
}

fn add_tool(tools: &Tools, tool: &str, prefix: &Path) -> Result {
    let packed = Tools(prefix.join("bin"));
    fs::create_dir_all(&packed.0)?;
    let size = fs::copy(tools.path(tool), packed.path(tool))?;
    println!("{tool:14} {:>10} bytes", grouped(size as usize));
    if size >= LARGEST_BINARY {
        return Err(format!("{tool} is not under {} bytes", grouped(LARGEST_BINARY as usize)).into());
    }
    for (kind, place) in GENERATED {
        let output = Command::new(packed.path(tool)).args(["--generate", kind]).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        write_whole(&prefix.join(place.replace("TOOL", tool)), &output.stdout)?;
    }
    Ok(())
}

/// In the checkout's layout, so that the manual's links and commands work.
fn add_documents(to: &Path) -> Result {
    let mut files = vec![workspace().join("LICENSE")];
    for folder in ["", "docs", "docs/images", "samples"] {
        files.extend(files_in(&workspace().join(folder), &["md", "png", "gif", "glb"])?);
    }
    for file in files {
        write_whole(&to.join(file.strip_prefix(workspace())?), &fs::read(&file)?)?;
    }
    Ok(())
}
