//! Runs a tool on its input, and reports.

use super::{Job, Outcome, Output, Tool, files};
use crate::Result;
use crate::text::printable;
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const GATE_FAILED: u8 = 1;
const ERROR: u8 = 2;

/// The whole `main` of a tool.
pub fn main<T: Tool>() -> ExitCode {
    let (tool, name) = (T::parse(), T::command().get_name().to_owned());
    let common = tool.common();
    let job = Job { input: named_file(&common.input), output: named_file(&common.output) };
    let result = process(&tool, job);
    let mut status = announce(&name, &result, common.quiet);
    if let Some(path) = &common.report
        && let Err(error) = files::write_whole(path, format!("{:#}\n", report(&name, job, &result)).as_bytes())
    {
        status = announce(&name, &Err(error), common.quiet);
    }
    ExitCode::from(status)
}

fn named_file(path: &Option<PathBuf>) -> Option<&Path> {
    path.as_deref().filter(|path| path.as_os_str() != "-")
}

fn input_name(job: Job) -> String {
    job.input.map_or("standard input".into(), |path| path.display().to_string())
}

/// Reads, runs and writes. The outcome comes back without its outputs.
fn process(tool: &impl Tool, job: Job) -> Result<Outcome> {
    let steps = || {
        let mut document = files::read_model(job.input, tool.common().allow_outside)?;
        let from_reading = std::mem::take(&mut document.warnings);
        let mut outcome = tool.run(document, job)?;
        outcome.warnings.splice(0..0, from_reading);
        for output in std::mem::take(&mut outcome.outputs) {
            match output {
                Output::Model(document) => files::write_binary(job.output, &document.to_glb()?)?,
                Output::Bytes(bytes) => files::write_binary(job.output, &bytes)?,
                Output::Text(text) => files::write_to(job.output, text.as_bytes())?,
                Output::File(path, bytes) => files::write_whole(&path, &bytes)?,
            }
        }
        Ok(outcome)
    };
    steps().map_err(|error: crate::Error| error.in_file(input_name(job)))
}

/// Prints the result to standard error, and returns its exit status.
fn announce(name: &str, result: &Result<Outcome>, quiet: bool) -> u8 {
    // One write per line keeps the lines of a pipeline's tools apart; a closed standard error is no reason to fail.
    let say = |line: String| _ = std::io::stderr().write_all(format!("{name}: {}\n", printable(&line)).as_bytes());
    match result {
        Ok(outcome) => {
            outcome.warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
            if !quiet || outcome.gate_failed {
                say(outcome.summary.clone());
            }
            if outcome.gate_failed { GATE_FAILED } else { 0 }
        }
        Err(error) => {
            say(format!("error: {error}"));
            ERROR
        }
    }
}

fn report(name: &str, job: Job, result: &Result<Outcome>) -> Value {
    let mut report = json!({"tool": name, "input": input_name(job)});
    match result {
        Ok(outcome) => {
            report["status"] = if outcome.gate_failed { "failed" } else { "ok" }.into();
            report["summary"] = outcome.summary.as_str().into();
            report["warnings"] = json!(outcome.warnings);
            outcome.details.as_object().into_iter().flatten().for_each(|(key, value)| report[key] = value.clone());
        }
        Err(error) => {
            report["status"] = "error".into();
            report["error"] = error.to_string().into();
        }
    }
    report
}
