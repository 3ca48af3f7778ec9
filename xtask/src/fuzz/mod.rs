//! `cargo xtask fuzz`: a seeded mutator. A damaged file may be refused, but may not crash or stall anything.

mod json;
mod mutate;
mod verdict;

use crate::tools::{Tools, fill, target_folder};
use crate::{Result, workspace};
use glbcore::text::grouped;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// What a model goes through once the reader has taken it. `{sound}` is a small character without a fault.
const LINES: [&str; 20] = [
    "glb-inspect {input}",
    "glb-inspect {input} --gate character",
    "glb-inspect {input} --diff {sound}",
    "glb-convert {input} -o {output}",
    "glb-convert {input} -o {output}.fbx",
    "glb-deground {input} --stand -o {output}",
    "glb-weld {input} --drop-specks --drop-hidden -o {output}",
    "glb-decimate {input} --ratio 0.5 -o {output}",
    "glb-decimate {input} --ratio 0.5 --rebake -o {output}",
    "glb-patch {input} --tangents -o {output}",
    "glb-rig {input} -o {output}",
    "glb-rig {input} --reskin -o {output}",
    "glb-transfer {input} --donor {sound} -o {output}",
    "glb-transfer {statue} --donor {input} -o {output}",
    "glb-animate {input} --clips idle,move -o {output}",
    "glb-clipmerge {input} {sound} -o {output}",
    "glb-clipmerge {sound} {input} -o {output}",
    "glb-paint {input} --blur -o {output}",
    "glb-preview {input} --size 64 -o {output}.png",
    "glb-preview {input} --size 64 --poses -o {output}.png",
];
const MAKE_STATUE: &str = "glb-decimate {knight} -q --tris 600 -o {statue}";
const MAKE_SOUND: &str = "glb-rig {statue} -q --body humanoid | glb-animate -q --clips walk -o {sound}";

const EXAMPLES: &str = "Examples:
  cargo xtask fuzz models/*.fbx --seconds 600
  cargo xtask fuzz bones.json --run 'glb-rig {statue} --skeleton {input} -o {output}'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// Small files to start from [default: a statue and a character, made from a sample]
    files: Vec<PathBuf>,
    /// For files that are not models: the command that reads {input}. It may also name {statue}, {sound} and {output}
    #[arg(long, value_name = "LINE")]
    run: Option<String>,
    /// Give one case in this many to a tool, of those that the reader takes; 0 for none
    #[arg(long, value_name = "N", default_value_t = 1)]
    tool_every: u64,
    /// Stop after this long
    #[arg(long, default_value_t = 600)]
    seconds: u64,
    /// Stop after this many cases
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The same seed and files give the same cases
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Run the tools in this folder [default: a new build]
    #[arg(long, value_name = "FOLDER")]
    bin: Option<PathBuf>,
}

impl Options {
    pub fn run(&self) -> Result {
        let tools = Tools::find_or_build(self.bin.as_deref(), "dev")?;
        let folder = target_folder()?.join("fuzz");
        let mut paths =
            Vec::from(["statue", "sound", "output"].map(|name| (name, folder.join(name).with_extension("glb"))));
        paths.push(("knight", workspace().join("samples/knight.glb")));
        [MAKE_STATUE, MAKE_SOUND].iter().try_for_each(|line| tools.run(line, &paths))?;
        let files =
            if self.files.is_empty() { vec![paths[0].1.clone(), paths[1].1.clone()] } else { self.files.clone() };
        let read = |file: &PathBuf| fs::read(file).map_err(|error| format!("{}: {error}", file.display()));
        let originals = files.iter().map(read).collect::<std::result::Result<Vec<_>, _>>()?;
        eprintln!("If this process dies, the case that killed it is {}", folder.join("case.*").display());

        let (mut faults, mut tally) = (BTreeSet::new(), Tally::default());
        let end = Instant::now() + Duration::from_secs(self.seconds);
        for case in (0..self.cases.unwrap_or(u64::MAX)).take_while(|_| Instant::now() < end) {
            let mut random = fastrand::Rng::with_seed(self.seed << 32 ^ case);
            let pick = random.usize(..files.len());
            let input = folder.join("case").with_extension(files[pick].extension().unwrap_or_default());
            fs::write(&input, mutate::mutate(&originals[pick], &mut random))?;
            let mut paths = [&paths[..], &[("input", input.clone())]].concat();
            let line = self.run.as_deref().unwrap_or(LINES[random.usize(..LINES.len())]);
            let (line, fault) = match self.read(&input, &mut tally) {
                Err(fault) => ("glb-convert {input} -o {output}", Some(fault)),
                Ok(true) if self.tool_every > 0 && tally.read.is_multiple_of(self.tool_every) => {
                    tally.tool_runs += 1;
                    (line, verdict::of_tools(tools.commands(line, &paths)?, &paths[2].1)?)
                }
                Ok(_) => (line, None),
            };
            // Messages that differ only in their numbers come from one fault.
            let is_new = |fault: &String| faults.insert(fault.replace(|it: char| it.is_ascii_digit(), ""));
            match fault.filter(is_new) {
                Some(fault) => {
                    let kept = input
                        .with_file_name(format!("{}-{case}", self.seed))
                        .with_extension(input.extension().unwrap_or_default());
                    fs::rename(&input, &kept)?;
                    paths.insert(0, ("input", kept));
                    println!("{fault}\n  {}", fill(line, &paths).display());
                }
                None => fs::remove_file(input)?,
            }
        }
        let [cases, read, tool_runs] = [tally.cases, tally.read, tally.tool_runs].map(|it| grouped(it as usize));
        println!("{cases} cases, {read} read, {tool_runs} given to a tool, {} kinds of fault", faults.len());
        if faults.is_empty() { Ok(()) } else { Err("each fault is listed with the command that shows it".into()) }
    }

    /// Whether the case is worth a tool's time. Reading it here is a hundred times quicker than a tool.
    fn read(&self, input: &Path, tally: &mut Tally) -> std::result::Result<bool, String> {
        tally.cases += 1;
        let taken = self.run.is_some() || verdict::of_reader(input)?;
        tally.read += u64::from(taken);
        Ok(taken)
    }
}

#[derive(Default)]
struct Tally {
    cases: u64,
    read: u64,
    tool_runs: u64,
}
