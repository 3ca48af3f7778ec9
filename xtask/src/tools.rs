//! Building the tools and running them as a shell would, on any system.

use crate::{Result, workspace};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// The main job. A step is a tool's name without `glb-`, and its flags.
pub const PIPELINE: [&str; 7] = [
    "deground",
    "weld",
    "decimate --tris 14000",
    "rig",
    "animate --clips idle,walk",
    "patch",
    "inspect --gate character --pass",
];

/// A folder of built tools.
pub struct Tools(pub PathBuf);

/// Cargo's target folder, wherever it has been put: this program runs from `TARGET/debug`.
pub fn target_folder() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.ancestors().nth(2).ok_or("cannot find the target folder")?.to_owned())
}

pub fn succeed(command: &mut Command) -> Result {
    let name = command.get_program().to_string_lossy().into_owned();
    let status = command.status().map_err(|error| format!("cannot run {name}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{name} failed with {status}").into()) }
}

impl Tools {
    pub fn build(profile: &str) -> Result<Self> {
        let mut cargo = Command::new(env!("CARGO"));
        succeed(
            cargo.args(["build", "--locked", "--package", "glb-tools", "--profile", profile]).current_dir(workspace()),
        )?;
        Ok(Self(target_folder()?.join(if profile == "dev" { "debug" } else { profile })))
    }

    pub fn path(&self, binary: &str) -> PathBuf {
        self.0.join(binary).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The commands that take `input` through `steps` to `output`.
    pub fn commands(&self, steps: &[&str], input: &Path, output: &Path) -> Vec<Command> {
        let command = |(index, step): (usize, &&str)| {
            let mut words = step.split(' ');
            let mut command = Command::new(self.path(&format!("glb-{}", words.next().unwrap_or_default())));
            command.args((index == 0).then_some(input)).args(words);
            if index + 1 == steps.len() {
                command.arg("-o").arg(output);
            }
            command
        };
        steps.iter().enumerate().map(command).collect()
    }

    pub fn run(&self, steps: &[&str], input: &Path, output: &Path) -> Result {
        let mut failed = false;
        for mut child in spawn_piped(self.commands(steps, input, output))? {
            failed |= !child.wait()?.success();
        }
        if failed { Err(format!("the pipeline failed on {}", input.display()).into()) } else { Ok(()) }
    }
}

/// Starts the commands with each one's output piped into the next.
pub fn spawn_piped(commands: Vec<Command>) -> Result<Vec<Child>> {
    let (last, mut children) = (commands.len() - 1, Vec::<Child>::new());
    for (index, mut command) in commands.into_iter().enumerate() {
        command.stdin(children.last_mut().and_then(|it| it.stdout.take()).map_or(Stdio::null(), Stdio::from));
        if index < last {
            command.stdout(Stdio::piped());
        }
        children
            .push(command.spawn().map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?);
    }
    Ok(children)
}
