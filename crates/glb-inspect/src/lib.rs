//! Describes a model, compares it with another, and gates it.

mod advice;
mod command;
mod diff;
mod facts;
mod pipeline;
mod require;
mod table;
mod verdict;

pub use command::Command;
pub use require::Requirement;

use advice::Advice;
use diff::Difference;
use facts::Facts;
use glbcore::Result;
use glbcore::character::Figure;
use glbcore::document::Document;
use glbcore::gate::{Engine, Gate};
use require::Checked;
use serde::Serialize;
use std::path::PathBuf;
use verdict::GateReport;

#[derive(Debug, Clone)]
pub struct Options {
    pub gate: Option<Gate>,
    /// Without a `gate`, it gates a skinned model as a character.
    pub engine: Option<Engine>,
    /// Fails the gate on warnings too.
    pub strict: bool,
    pub require: Vec<Requirement>,
    /// Another model to compare with.
    pub diff: Option<PathBuf>,
    /// Lets that model read files from outside its own folder.
    pub allow_outside: bool,
    /// Studies the shape of a mesh without a skin, and says what it needs. With an `engine`, any model gets a pipeline.
    pub advice: bool,
    /// The triangles that the advice aims for.
    pub budget: u32,
    /// What stands for the model in the commands that are suggested.
    pub file: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gate: None,
            engine: None,
            strict: false,
            require: Vec::new(),
            diff: None,
            allow_outside: false,
            advice: false,
            budget: 14_000,
            file: "FILE".into(),
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub facts: Facts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
    /// The advice's, or for a model with a skeleton the steps that fit it to the engine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Difference>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<Checked>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<GateReport>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.requirements.iter().all(|it| it.met) && self.gate.as_ref().is_none_or(|gate| gate.passed)
    }

    pub fn summary(&self) -> String {
        let verdicts = [self.gate.as_ref().map(GateReport::summary), require::summary(&self.requirements)];
        let lines = verdicts.into_iter().flatten().chain(self.diff.as_ref().map(Difference::summary));
        lines.reduce(|a, b| format!("{a}; {b}")).unwrap_or_else(|| self.facts.summary())
    }

    /// What the user asked about; the whole description when that is nothing in particular.
    pub fn text(&self) -> String {
        let asked = [
            self.diff.as_ref().map(Difference::text),
            Some(self.requirements.iter().map(|it| format!("{it}\n")).collect()).filter(|it: &String| !it.is_empty()),
            self.gate.as_ref().map(GateReport::text),
        ];
        let text = asked.into_iter().flatten().reduce(|a, b| a + &b).unwrap_or_else(|| table::describe(&self.facts));
        let pipeline = self.pipeline.as_ref().map(|pipeline| format!("\nPIPELINE\n{pipeline}\n"));
        text + &self.advice.as_ref().map(Advice::text).unwrap_or_default() + &pipeline.unwrap_or_default()
    }
}

pub fn inspect(document: &Document, options: &Options) -> Result<Report> {
    let mut figure = Figure::read(document);
    // Each part has its influences unpacked as well, and nothing here writes it back.
    figure.parts.iter_mut().filter(|part| part.skin.is_some()).for_each(|part| part.data.remove_influences());
    let is_skinned = figure.parts.iter().any(|part| part.skin.is_some());
    let gate = options.gate.or(options.engine.map(|_| if is_skinned { Gate::Character } else { Gate::Static }));
    let advises = options.advice && document.skins.is_empty();
    let (shape, facts) = rayon::join(
        || advises.then(|| advice::Shape::read(document, &figure)).flatten(),
        || Facts::read(document, &figure, &figure.surface()),
    );
    let verdict = |gate: Gate| gate.check(document, &figure, options.engine, &options.file);
    let gate = gate.map(|gate| GateReport::new(gate, options.engine, options.strict, verdict(gate)));
    let diff = match &options.diff {
        Some(path) => {
            let after = Document::open(path, options.allow_outside).map_err(|it| it.in_file(path.display()))?;
            Some(Difference::between(document, &figure, &facts, &after))
        }
        None => None,
    };
    let advice = shape.map(|shape| Advice::new(&shape, &facts, options.budget as usize, options.engine, &options.file));
    let for_engine =
        |engine| pipeline::of_finished(document, &figure, engine, &glbcore::text::shell_path(&options.file));
    let pipeline = advice
        .as_ref()
        .map(|it| it.pipeline.clone())
        .or_else(|| options.engine.filter(|_| options.advice).map(for_engine));
    let requirements = options.require.iter().map(|it| it.check(&facts)).collect();
    Ok(Report { facts, advice, pipeline, diff, requirements, gate })
}
