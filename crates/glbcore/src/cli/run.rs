//! Runs a tool on its input, and reports.

use super::report::{self, Status};
use super::{Job, Outcome, Tool, batch, files, folder, manual};
use crate::document::Document;
use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The whole `main` of a tool.
pub fn main<T: Tool>() -> ExitCode {
    let mut command = T::command().arg(manual::flag());
    let name = command.get_name().to_owned();
    let result = match manual::asked_for() {
        Some(kind) => files::write_text(None, &manual::generate(command, &kind)).map(|()| Status::Ok),
        None => {
            let tool = T::from_arg_matches(&command.get_matches_mut());
            dispatch(&tool.unwrap_or_else(|error| error.format(&mut command).exit()), &name)
        }
    };
    let status = result.unwrap_or_else(|error| {
        report::say(&name, &format!("error: {error}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn dispatch(tool: &impl Tool, name: &str) -> Result<Status> {
    let common = tool.common();
    let job = Job { input: named_file(&common.input), output: named_file(&common.output), in_folder: false };
    check_report_path(common.report.as_deref(), job)?;
    let Some(input) = job.input.filter(|input| input.is_dir()) else { return run_one(tool, name, job) };
    let found = folder::find_models(input, job.output)?;
    match guarded(job, || tool.run_folder(&found, job).transpose()).transpose() {
        Some(result) => finish(tool, name, job, result),
        None => batch::run(tool, name, input, &found, job.output),
    }
}

fn run_one(tool: &impl Tool, name: &str, job: Job) -> Result<Status> {
    let common = tool.common();
    let in_output_folder = match (job.input.and_then(Path::file_name), job.output, tool.output_extension()) {
        (Some(file), Some(output), Some(extension)) if folder::is_meant_as_folder(output) => {
            Some(output.join(file).with_extension(extension))
        }
        _ => None,
    };
    let job = Job { output: in_output_folder.as_deref().or(job.output), ..job };
    if common.skip_existing && job.output.is_some_and(Path::exists) {
        if !common.quiet {
            report::say(name, "skipped, since the output exists");
        }
        return write_report(tool, || report::heading(name, job, "skipped")).map(|()| Status::Ok);
    }
    let result = guarded(job, || apply(tool, files::read_model(job.input, common.allow_outside)?, job));
    finish(tool, name, job, result)
}

fn finish(tool: &impl Tool, name: &str, job: Job, result: Result<Outcome>) -> Result<Status> {
    let result = result.and_then(|mut outcome| {
        guarded(job, || files::write_outputs(std::mem::take(&mut outcome.outputs), job.output)).map(|()| outcome)
    });
    report::announce(name, job, &result, tool.common().quiet);
    write_report(tool, || report::to_json(name, job, &result))?;
    Ok(Status::of(&result))
}

fn write_report(tool: &impl Tool, report: impl FnOnce() -> serde_json::Value) -> Result<()> {
    let Some(path) = &tool.common().report else { return Ok(()) };
    files::write_text(Some(path), &format!("{:#}\n", report()))
}

/// Runs the tool, and puts the reader's warnings before its own.
pub(super) fn apply(tool: &impl Tool, mut document: Document, job: Job) -> Result<Outcome> {
    let from_reading = std::mem::take(&mut document.warnings);
    let mut outcome = tool.run(document, job)?;
    outcome.warnings.splice(0..0, from_reading);
    for output in &mut outcome.outputs {
        if let super::Output::Model(changed) = output {
            outcome.warnings.append(&mut changed.warnings);
        }
    }
    Ok(outcome)
}

/// Names the input in any error. A bug becomes an error too, so that one model cannot stop a folder.
pub(super) fn guarded<T>(job: Job, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new("the tool met a bug of its own", "Please report it, with this model")))
        .map_err(|error| error.in_file(report::input_name(job)))
}

fn named_file(path: &Option<PathBuf>) -> Option<&Path> {
    path.as_deref().filter(|path| path.as_os_str() != "-")
}

fn check_report_path(report: Option<&Path>, job: Job) -> Result<()> {
    let Some(report) = report else { return Ok(()) };
    if report.as_os_str() == "-" {
        return Err(Error::new("--report takes a file, since standard output carries the result", "Name a file"));
    }
    let is_device = report.metadata().is_ok_and(|it| !it.is_file());
    if !is_device && [job.input, job.output].into_iter().flatten().any(|model| folder::is_same(model, report)) {
        return Err(
            Error::new("the report would replace the model", "Give --report another name").in_file(report.display())
        );
    }
    Ok(())
}
