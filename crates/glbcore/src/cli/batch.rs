//! Runs a tool on every model of a folder, several at a time, and reports on them in order.

use super::memory::{self, Memory};
use super::report::{self, Status};
use super::run::{apply, guarded};
use super::{Common, Job, Outcome, Output, Tool, files, folder};
use crate::document::{Document, Json};
use crate::text::{count, grouped, printable};
use crate::{Error, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) fn run(
    tool: &impl Tool,
    name: &str,
    input: &Path,
    models: &[PathBuf],
    output: Option<&Path>,
) -> Result<Status> {
    let common = tool.common();
    let outputs = plan_outputs(tool, input, models, output)?;
    let job = |index: usize| Job {
        input: Some(&models[index]),
        output: outputs.get(index).map(PathBuf::as_path),
        in_folder: true,
    };
    let memory = Memory::new(common.max_memory.saturating_mul(1 << 20));
    let work = |index: usize| {
        let skipped = common.skip_existing && outputs.get(index).is_some_and(|output| output.exists());
        (!skipped).then(|| guarded(job(index), || process(tool, &models[index], job(index), &memory)))
    };
    // A tool that only prints sends all its text to `-o`, or else to standard output.
    let mut log = Log::new(name, common, models.len(), output.filter(|_| outputs.is_empty()));
    let workers = common.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    in_order(models.len(), workers, work, |index, result| log.record(job(index), result))?;
    log.finish()
}

/// Empty for a tool that only prints.
fn plan_outputs(tool: &impl Tool, input: &Path, models: &[PathBuf], output: Option<&Path>) -> Result<Vec<PathBuf>> {
    let Some(extension) = tool.output_extension() else { return Ok(Vec::new()) };
    let refuse = |cause: &str, remedy: &str| Err(Error::new(cause, remedy).in_file(input.display()));
    let Some(output) = output else {
        return refuse("a folder of models needs a folder to go to", "Pass -o FOLDER");
    };
    let named_like_a_file = output.extension().is_some_and(|it| it == extension) && !folder::is_meant_as_folder(output);
    if output.is_file() || named_like_a_file {
        return refuse("it is a folder, and -o names a file", "Pass -o FOLDER");
    }
    let outputs = folder::output_paths(input, models, output, extension);
    if tool.common().skip_existing && models.iter().zip(&outputs).any(|(model, to)| folder::is_same(model, to)) {
        return refuse("--skip-existing cannot tell which models are done in place", "Pass another folder to -o");
    }
    Ok(outputs)
}

/// The outcome comes back with no outputs but the text that is still to be printed.
fn process(tool: &impl Tool, model: &Path, job: Job, memory: &Memory) -> Result<Outcome> {
    let reading = memory.reserve(memory::to_read(model));
    let document = Document::open(model, tool.common().allow_outside)?;
    drop(reading);
    let _working = memory.reserve(memory::to_work_on(&document));
    let mut outcome = apply(tool, document, job)?;
    let is_printed = |output: &Output| job.output.is_none() && matches!(output, Output::Text(_));
    let (printed, written) = outcome.outputs.into_iter().partition(is_printed);
    files::write_outputs(written, job.output)?;
    outcome.outputs = printed;
    Ok(outcome)
}

/// Does `work` on several threads and hands the results over by index. An error in `take` starts no further work.
fn in_order<T: Send>(
    total: usize,
    workers: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    // Plain threads, since a worker that waits for memory must not hold up the pool that the tools compute on.
    std::thread::scope(|scope| {
        let (sender, receiver) = std::sync::mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers.min(total)) {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            scope.spawn(move || {
                _ = indices.take_while(|&index| index < total).try_for_each(|index| sender.send((index, work(index))));
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                take(due, result)?;
                due += 1;
            }
        }
        Ok(())
    })
}

struct Log<'a> {
    tool: &'a str,
    common: &'a Common,
    bar: ProgressBar,
    /// None for a model that was skipped.
    statuses: Vec<Option<Status>>,
    lines: String,
    /// The file that takes the place of standard output, and its text so far.
    text_file: Option<(&'a Path, String)>,
}

impl<'a> Log<'a> {
    fn new(tool: &'a str, common: &'a Common, total: usize, text_file: Option<&'a Path>) -> Self {
        // The bar hides itself unless standard error is a terminal.
        let bar = if common.quiet { ProgressBar::hidden() } else { ProgressBar::new(total as u64) };
        if let Ok(style) = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left") {
            bar.set_style(style);
        }
        bar.tick();
        let text_file = text_file.map(|path| (path, String::new()));
        Self { tool, common, bar, statuses: Vec::new(), lines: String::new(), text_file }
    }

    fn record(&mut self, job: Job, result: Option<Result<Outcome>>) -> Result<()> {
        self.statuses.push(result.as_ref().map(Status::of));
        let report = match &result {
            Some(result) => report::to_json(self.tool, job, result),
            None => report::heading(self.tool, job, "skipped"),
        };
        let line = format!("{report}\n");
        self.lines += &line;
        let printed = match result.iter().flatten().flat_map(|outcome| &outcome.outputs).next() {
            // A tool's own JSON has the keys of the report, whose line also names the model.
            Some(Output::Text(text)) if serde_json::from_str::<Json>(text).is_ok() => line,
            Some(Output::Text(text)) => format!("{}\n{text}\n", printable(&report::input_name(job))),
            _ if self.common.report.is_some() || std::io::stdout().is_terminal() => String::new(),
            _ => line,
        };
        self.bar.inc(1);
        let Self { tool, bar, text_file, .. } = self;
        bar.suspend(|| {
            result.iter().for_each(|result| report::announce(tool, job, result, true));
            match text_file {
                Some((_, text)) => *text += &printed,
                None => files::write_text(None, &printed)?,
            }
            Ok(())
        })
    }

    fn finish(self) -> Result<Status> {
        self.bar.finish_and_clear();
        if let Some((path, text)) = &self.text_file {
            files::write_text(Some(path), text)?;
        }
        if let Some(path) = &self.common.report {
            files::write_text(Some(path), &self.lines)?;
        }
        let worst = self.statuses.iter().flatten().copied().max().unwrap_or(Status::Ok);
        if !self.common.quiet || worst != Status::Ok {
            report::say(self.tool, &self.summary());
        }
        Ok(worst)
    }

    fn summary(&self) -> String {
        let kinds = [
            (Some(Status::Ok), "done"),
            (None, "skipped"),
            (Some(Status::GateFailed), "failed the gate"),
            (Some(Status::Error), "failed"),
        ];
        let tally = |(kind, words)| {
            let number = self.statuses.iter().filter(|&&status| status == kind).count();
            (number > 0).then(|| format!("{} {words}", grouped(number)))
        };
        format!(
            "{}: {}",
            count(self.statuses.len(), "model"),
            Vec::from_iter(kinds.into_iter().filter_map(tally)).join(", ")
        )
    }
}
