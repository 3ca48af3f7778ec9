//! What one step changed: two models' facts side by side, and how far the surface and its weights moved.

use crate::facts::Facts;
use crate::table::{Row, columns, number, totals};
use glbcore::character::{Clip, Figure};
use glbcore::document::Document;
use glbcore::geometry::{Surface, SurfaceTree};
use glbcore::text::{count, grouped};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Points of each surface that are compared with the other.
const SAMPLES: usize = 10_000;
/// A smaller share of the model's size is rounding.
const SAME_PLACE: f32 = 1e-5;
/// Weights stored as bytes differ by this much from the same weights as floats.
const SAME_WEIGHT: f32 = 0.005;
/// A longer list of changes is cut short in the table.
const MAX_SHOWN: usize = 100;

#[derive(Serialize)]
struct Change {
    what: String,
    /// None for what is added.
    before: Option<String>,
    /// None for what is removed.
    after: Option<String>,
}

#[derive(Serialize)]
pub struct Difference {
    changes: Vec<Change>,
    after: Facts,
}

/// One of the two models.
struct Model<'a> {
    document: &'a Document,
    figure: &'a Figure,
    facts: &'a Facts,
}

impl Difference {
    pub fn between(document: &Document, figure: &Figure, facts: &Facts, other: &Document) -> Self {
        let other_figure = Figure::read(other);
        let surfaces = [figure.surface(), other_figure.surface()];
        let other_facts = Facts::read(other, &other_figure, &surfaces[1]);
        let models =
            [Model { document, figure, facts }, Model { document: other, figure: &other_figure, facts: &other_facts }];
        let both = |entries: fn(&Model) -> Vec<Entry>| compare(entries(&models[0]), entries(&models[1]));
        let mut changes =
            both(|model| totals(model.facts).into_iter().filter(|it| !it.1.is_empty()).map(total).collect());
        changes.extend(surface_distance(&surfaces).into_iter().chain(attributes(&models)).chain(weights(&models)));
        changes.extend(both(|model| listed("object", &model.facts.objects, |_| Vec::new())));
        changes.extend(both(bones));
        changes.extend(both(|model| listed("clip", &model.facts.clips, |index| curves(model.document, index))));
        changes.extend(both(materials));
        changes.extend(both(|it| listed("image", &it.facts.images, |index| it.document.images[index].bytes.to_vec())));
        Self { changes, after: other_facts }
    }

    pub fn summary(&self) -> String {
        count(self.changes.len(), "difference")
    }

    pub fn text(&self) -> String {
        if self.changes.is_empty() {
            return "no differences\n".into();
        }
        let side = |text: &Option<String>| text.clone().unwrap_or("-".into());
        let mut rows = vec![vec![String::new(), "BEFORE".into(), "AFTER".into()]];
        rows.extend(
            self.changes.iter().take(MAX_SHOWN).map(|it| vec![it.what.clone(), side(&it.before), side(&it.after)]),
        );
        rows.extend(
            (self.changes.len() > MAX_SHOWN).then(|| vec![format!("and {} more", self.changes.len() - MAX_SHOWN)]),
        );
        columns(&rows)
    }
}

/// Something that a model has: its name, its description, and content that the description does not show.
struct Entry {
    what: String,
    text: String,
    content: Vec<u8>,
}

fn total((what, text): (&str, String)) -> Entry {
    Entry { what: what.to_owned(), text, content: Vec::new() }
}

/// Pairs entries by name, and namesakes in order.
fn compare(before: Vec<Entry>, after: Vec<Entry>) -> Vec<Change> {
    let mut places: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    after.iter().enumerate().rev().for_each(|(index, it)| places.entry(it.what.clone()).or_default().push(index));
    let mut after: Vec<Option<Entry>> = after.into_iter().map(Some).collect();
    let mut changes = Vec::new();
    for old in before {
        let text = match places.get_mut(&old.what).and_then(Vec::pop).and_then(|index| after[index].take()) {
            Some(new) if new.text != old.text => Some(new.text),
            Some(new) if new.content != old.content => Some("other content".into()),
            Some(_) => continue,
            None => None,
        };
        changes.push(Change { what: old.what, before: Some(old.text), after: text });
    }
    changes.extend(after.into_iter().flatten().map(|new| Change {
        what: new.what,
        before: None,
        after: Some(new.text),
    }));
    changes
}

fn listed<T: Row>(kind: &str, items: &[T], content: impl Fn(usize) -> Vec<u8>) -> Vec<Entry> {
    let entry = |(index, item): (usize, &T)| {
        let cells = item.cells();
        let described = T::HEADINGS.iter().zip(&cells[1..]).filter(|it| *it.0 != "attributes");
        let text = described.map(|(heading, cell)| format!("{heading} {cell}")).collect::<Vec<_>>().join(", ");
        Entry { what: format!("{kind} {}", cells[0]), text, content: content(index) }
    };
    items.iter().enumerate().map(entry).collect()
}

fn curves(document: &Document, index: usize) -> Vec<u8> {
    let tracks = Clip::read(document, &document.animations[index]).tracks;
    tracks.iter().flat_map(|track| track.times.iter().chain(&track.values)).flat_map(|it| it.to_le_bytes()).collect()
}

fn bones(model: &Model) -> Vec<Entry> {
    let world = model.figure.rest.world(&model.figure.hierarchy);
    let nodes: BTreeSet<usize> = model.document.skins.iter().flat_map(|skin| skin.joints.iter().copied()).collect();
    let place = |node: usize| crate::table::point((world[node].w_axis.truncate() * 1e4).round() / 1e4);
    nodes.into_iter().map(|node| total((&format!("bone {}", model.document.node_label(node)), place(node)))).collect()
}

/// Each material, and each of its settings.
fn materials(model: &Model) -> Vec<Entry> {
    fn settings(path: String, value: &Value, entries: &mut Vec<Entry>) {
        match value.as_object() {
            Some(object) => object.iter().for_each(|(key, inner)| settings(format!("{path} {key}"), inner, entries)),
            None => entries.push(total((&path.replace(" pbrMetallicRoughness", ""), value.to_string()))),
        }
    }
    let mut entries = Vec::new();
    for (json, material) in model.document.materials.iter().zip(&model.facts.materials) {
        settings(format!("material {}", material.name.trim_start_matches("material ")), json, &mut entries);
    }
    entries
}

fn measured(what: &str, text: String) -> Change {
    Change { what: what.into(), before: None, after: Some(text) }
}

/// From points spread over each surface to the other surface.
fn surface_distance(surfaces: &[Surface; 2]) -> Option<Change> {
    let is_usable = |it: &Surface| !it.triangles.is_empty() && it.positions.iter().all(|point| point.is_finite());
    if !surfaces.iter().all(is_usable) {
        return None;
    }
    let gaps = |from: &Surface, to: &Surface| -> Vec<f32> {
        let (tree, corners) = (SurfaceTree::new(to), from.triangles.as_flattened());
        let samples = corners.par_iter().step_by(corners.len().div_ceil(SAMPLES));
        samples.filter_map(|&it| Some(tree.closest(from.positions[it as usize], f32::MAX)?.distance)).collect()
    };
    let (there, back) = rayon::join(|| gaps(&surfaces[0], &surfaces[1]), || gaps(&surfaces[1], &surfaces[0]));
    let gaps = [there, back].concat();
    let (mean, most) = (gaps.iter().sum::<f32>() / gaps.len() as f32, gaps.iter().copied().fold(0.0, f32::max));
    let text = format!("moved by {} on average, and {} at most", number(mean), number(most));
    (most > SAME_PLACE * surfaces[0].bounds().longest_side()).then(|| measured("surface", text))
}

fn has_same_vertices([before, after]: &[Model; 2]) -> bool {
    let ranges = |model: &Model| Vec::from_iter(model.figure.parts.iter().map(|part| part.vertices.clone()));
    ranges(before) == ranges(after)
}

/// Attributes that come or go and, where the vertices correspond, those whose values change.
fn attributes(models: &[Model; 2]) -> Vec<Change> {
    let names = |model: &Model| {
        let all: BTreeSet<&String> = model.facts.objects.iter().flat_map(|object| &object.attributes).collect();
        all.into_iter().map(|name| total((&format!("attribute {name}"), "present".into()))).collect()
    };
    let mut changes = compare(names(&models[0]), names(&models[1]));
    let mut altered: BTreeMap<&str, usize> = BTreeMap::new();
    for (old, new) in models[0].figure.parts.iter().zip(&models[1].figure.parts).filter(|_| has_same_vertices(models)) {
        for (name, values) in
            old.data.attributes.iter().filter(|it| !it.0.starts_with("JOINTS_") && !it.0.starts_with("WEIGHTS_"))
        {
            let Some(others) = new.data.attributes.get(name) else { continue };
            *altered.entry(name).or_default() +=
                (0..old.vertices.len() as u32).filter(|&it| values.at(it) != others.at(it)).count();
        }
        let rewired = old.data.triangles.iter().zip(&new.data.triangles).filter(|(a, b)| a != b);
        *altered.entry("corners").or_default() += rewired.count();
    }
    changes.extend(altered.into_iter().filter(|it| it.1 > 0).map(|(name, number)| match name {
        "corners" => measured("corners", format!("changed in {}", count(number, "triangle"))),
        _ => measured(&format!("attribute {name}"), format!("changed on {}", count(number, "vertex"))),
    }));
    changes
}

fn weights(models: &[Model; 2]) -> Option<Change> {
    if !has_same_vertices(models) || models.iter().any(|model| model.facts.skins.is_empty()) {
        return None;
    }
    // Bones correspond by name, since a step may reorder the nodes.
    let names =
        models.each_ref().map(|it| Vec::from_iter((0..it.document.nodes.len()).map(|n| it.document.node_label(n))));
    let [before, after] = models.each_ref().map(|model| model.figure.node_influences());
    let (mut changed, mut most) = (0, 0.0f32);
    for (old, new) in before.iter().zip(&after) {
        let mut steps: BTreeMap<&str, f32> = BTreeMap::new();
        old.iter().for_each(|&(node, weight)| *steps.entry(&names[0][node as usize]).or_default() -= weight);
        new.iter().for_each(|&(node, weight)| *steps.entry(&names[1][node as usize]).or_default() += weight);
        let step = steps.into_values().map(f32::abs).fold(0.0, f32::max);
        changed += usize::from(step > SAME_WEIGHT);
        most = most.max(step);
    }
    let text = format!("changed on {} of {}, by {most:.2} at most", grouped(changed), count(before.len(), "vertex"));
    (changed > 0).then(|| measured("weights", text))
}
