//! The gate's verdict, for people and for scripts.

use glbcore::gate::{Engine, Finding, Gate, Severity, Verdict};
use glbcore::text::count;
use serde::Serialize;

/// More findings of one kind than this bury the others, and have the same cure.
const SHOWN_OF_A_KIND: usize = 4;

#[derive(Serialize)]
pub struct GateReport {
    kind: Gate,
    engine: Option<Engine>,
    strict: bool,
    pub passed: bool,
    errors: usize,
    warnings: usize,
    #[serde(flatten)]
    verdict: Verdict,
}

impl GateReport {
    pub fn new(kind: Gate, engine: Option<Engine>, strict: bool, verdict: Verdict) -> Self {
        let (errors, warnings) = (verdict.count(Severity::Error), verdict.count(Severity::Warning));
        Self { kind, engine, strict, passed: errors == 0 && (warnings == 0 || !strict), errors, warnings, verdict }
    }

    pub fn summary(&self) -> String {
        let fails = |finding: &&Finding| self.strict || finding.severity == Severity::Error;
        let mut codes: Vec<String> =
            self.verdict.findings.iter().filter(fails).map(|it| it.reading.code.to_string()).collect();
        codes.dedup();
        let kind = format!("{:?}", self.kind).to_lowercase();
        match (self.passed, self.warnings) {
            (true, 0) => format!("passes the {kind} gate"),
            (true, warnings) => format!("passes the {kind} gate with {}", count(warnings, "warning")),
            (false, _) => format!("fails the {kind} gate: {}", codes.join(", ")),
        }
    }

    /// Each finding, and its cure unless the next one shares it.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let same_kind = |a: &Finding, b: &Finding| (a.severity, a.reading.code) == (b.severity, b.reading.code);
        for kind in self.verdict.findings.chunk_by(same_kind) {
            let (shown, hidden) = kind.split_at(kind.len().min(SHOWN_OF_A_KIND));
            let heading = format!("{}[{}]", format!("{:?}", kind[0].severity).to_lowercase(), kind[0].reading.code);
            for alike in shown.chunk_by(|a, b| a.reading.fix == b.reading.fix) {
                lines.extend(alike.iter().map(|it| format!("{heading}: {}", it.reading.message.replace('\n', " "))));
                lines.push(format!("    fix: {}", alike[0].reading.fix.replace('\n', " ")));
            }
            if !hidden.is_empty() {
                lines.push(format!("    and {} more of this kind, which --json and --report list", hidden.len()));
            }
        }
        lines
    }

    pub fn text(&self) -> String {
        let (errors, warnings) = (count(self.errors, "error"), count(self.warnings, "warning"));
        let total = format!("{}: {errors}, {warnings}", if self.passed { "passed" } else { "failed" });
        self.lines().into_iter().chain([total]).map(|line| line + "\n").collect()
    }
}
