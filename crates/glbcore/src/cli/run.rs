//! Runs a tool on its input, and reports.

use super::delivery::{self, guarded};
use super::plan::{Owner, Plan};
use super::report::{self, Status};
use super::transaction::{self, Transaction};
use super::{FileUse, Input, Job, Outcome, Tool, batch, folder, manual};
use crate::{Error, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The whole `main` of a tool.
pub fn main<T: Tool>() -> ExitCode {
    let mut command = T::command().arg(manual::flag());
    let name = command.get_name().to_owned();
    let result = match manual::asked_for() {
        Some(kind) => transaction::print(manual::generate(command, &kind)).map(|()| Status::Ok),
        None => {
            let tool = T::from_arg_matches(&command.get_matches_mut());
            dispatch(&tool.unwrap_or_else(|error| error.format(&mut command).exit()).normalised(), &name)
        }
    };
    let status = result.unwrap_or_else(|error| {
        report::say(&name, &format!("error: {error}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn dispatch<T: Tool>(tool: &T, name: &str) -> Result<Status> {
    let (common, plan) = (tool.common(), Plan::default());
    if common.report.is_some() && named_file(&common.report).is_none() {
        return Err(Error::new("--report takes a file, since standard output carries the result", "Name a file"));
    }
    let job = Job {
        input: named_file(&common.input),
        output: named_file(&common.output),
        in_folder: false,
        without_file: T::INPUT.without_file,
    };
    tool.reads().iter().for_each(|file| plan.read(file, Owner::Run));
    let Some(input) = job.input.filter(|input| input.is_dir()) else {
        job.input.iter().for_each(|input| plan.read(&FileUse::other(T::INPUT.role, input), Owner::Run));
        prepare_for_one_job();
        let in_output_folder = file_in_output_folder(tool, job);
        return Single { tool, name, plan, job: Job { output: in_output_folder.as_deref().or(job.output), ..job } }
            .run();
    };
    let models = folder::find_models(input, job.output, &T::INPUT)?;
    models
        .iter()
        .enumerate()
        .for_each(|(index, model)| plan.read(&FileUse::other(T::INPUT.role, model), Owner::Model(index)));
    if tool.takes_whole_folder(job) {
        return Single { tool, name, plan, job }.carry_out(|| tool.run_folder(&models, job));
    }
    batch::run(tool, name, &plan, input, &models, job.output)
}

/// One job is so short that waking threads and touching fresh memory are much of it.
fn prepare_for_one_job() {
    // This thread takes part in parallel work, where it would hand over and sleep.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
    // Once it has freed a block of this size, glibc keeps smaller ones for reuse. See M_MMAP_THRESHOLD in mallopt(3).
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

fn named_file(path: &Option<PathBuf>) -> Option<&Path> {
    path.as_deref().filter(|path| path.as_os_str() != "-")
}

/// `hero.fbx -o out/` writes `out/hero.glb`.
fn file_in_output_folder(tool: &impl Tool, job: Job) -> Option<PathBuf> {
    let folder = job.output.filter(|output| folder::is_meant_as_folder(output))?;
    Some(folder.join(job.input?.file_name()?).with_extension(tool.product().extension()?))
}

/// A run of one job, whose report is written together with its outputs.
struct Single<'a, T> {
    tool: &'a T,
    name: &'a str,
    plan: Plan,
    job: Job<'a>,
}

impl<T: Tool> Single<'_, T> {
    fn run(&self) -> Result<Status> {
        let (common, job) = (self.tool.common(), self.job);
        if !common.skip_existing || !self.tool.is_done(job) {
            let mut input = Input::new(job.input, common.allow_outside, None);
            return self.carry_out(|| delivery::produce(self.tool, &mut input, job));
        }
        // Nothing but the report is written, so only a clash with that matters.
        _ = self.plan_outputs();
        self.commit(Transaction::default(), &report::heading(self.name, job, "skipped"))?;
        if !common.quiet {
            report::say(self.name, "skipped, since the output exists");
        }
        Ok(Status::Ok)
    }

    fn carry_out(&self, work: impl FnOnce() -> Result<Outcome>) -> Result<Status> {
        let (common, job) = (self.tool.common(), self.job);
        let planned = self.plan_outputs();
        common.report.iter().try_for_each(|path| self.plan.write(&FileUse::report(path), Owner::Run))?;
        let result = guarded(job, || {
            let mut outcome = planned.and_then(|()| work())?;
            let outputs = delivery::stage(&mut outcome, self.tool.product(), job, &self.plan, Owner::Run)?;
            self.commit(outputs, &report::to_json(self.name, job, Ok(&outcome))).map(|()| outcome)
        });
        report::announce(self.name, job, result.as_ref(), common.quiet);
        if let Err(error) = &result {
            let reported = self.commit(Transaction::default(), &report::to_json(self.name, job, Err(error)));
            // When the report itself was the cause, that has been said.
            reported.or_else(|again| if again.file == error.file { Ok(()) } else { Err(again) })?;
        }
        Ok(Status::of(result.as_ref()))
    }

    /// Goes on past a clash, so that the report of it cannot take the place of a later output.
    fn plan_outputs(&self) -> Result<()> {
        let planned = Vec::from_iter(self.tool.writes(self.job).iter().map(|file| self.plan.write(file, Owner::Run)));
        planned.into_iter().collect()
    }

    fn commit(&self, mut outputs: Transaction, report: &Value) -> Result<()> {
        if let Some(path) = &self.tool.common().report {
            // Only now is it known which files the model names.
            self.plan.write(&FileUse::report(path), Owner::Run)?;
            outputs.add_text(Some(path), format!("{report:#}\n"))?;
        }
        outputs.commit()
    }
}
