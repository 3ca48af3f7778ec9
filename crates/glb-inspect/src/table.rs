//! A model's facts as text.

use crate::facts::{Clip, Facts, Image, Material, Object, Piece, Skin};
use glam::Vec3;
use glbcore::text::{count, grouped};

/// Longer lists are cut short, since `--json` has them whole.
const MAX_ROWS: usize = 100;

/// Four significant digits, without trailing zeros.
pub fn number(value: f32) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

pub fn point(point: Vec3) -> String {
    point.to_array().map(number).join(", ")
}

pub fn size(size: Vec3) -> String {
    size.to_array().map(number).join(" x ")
}

/// Rows in aligned columns.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max();
    // A name of any length is printed, but does not widen the other rows.
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(60)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}  ", cell.replace('\n', " ")));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// One line of a list. The first cell names it.
pub trait Row {
    const HEADINGS: &'static [&'static str];
    fn cells(&self) -> Vec<String>;
}

fn yes_or_no(flag: bool) -> String {
    if flag { "yes" } else { "no" }.into()
}

impl Row for Object {
    const HEADINGS: &'static [&'static str] = &["primitives", "triangles", "vertices", "skinned", "attributes"];

    fn cells(&self) -> Vec<String> {
        let [primitives, triangles, vertices] = [self.primitives, self.triangles, self.vertices].map(grouped);
        let attributes = Vec::from_iter(self.attributes.iter().cloned()).join(" ");
        vec![self.name.clone(), primitives, triangles, vertices, yes_or_no(self.skinned), attributes]
    }
}

impl Row for Piece {
    const HEADINGS: &'static [&'static str] = &["size", "base height", "centre"];

    fn cells(&self) -> Vec<String> {
        vec![count(self.triangles, "triangle"), size(self.size), number(self.base_height), point(self.center)]
    }
}

impl Row for Skin {
    const HEADINGS: &'static [&'static str] = &["joints", "first joint"];

    fn cells(&self) -> Vec<String> {
        vec![self.name.clone(), grouped(self.joints), self.bones.first().cloned().unwrap_or_default()]
    }
}

impl Row for Clip {
    const HEADINGS: &'static [&'static str] = &["seconds", "channels", "keys"];

    fn cells(&self) -> Vec<String> {
        vec![self.name.clone(), format!("{:.2}", self.seconds), grouped(self.channels), grouped(self.keys)]
    }
}

impl Row for Material {
    const HEADINGS: &'static [&'static str] = &["alpha", "double-sided", "textured"];

    fn cells(&self) -> Vec<String> {
        vec![self.name.clone(), self.alpha_mode.clone(), yes_or_no(self.double_sided), yes_or_no(self.textured)]
    }
}

impl Row for Image {
    const HEADINGS: &'static [&'static str] = &["type", "texels", "bytes"];

    fn cells(&self) -> Vec<String> {
        let texels = self.width.zip(self.height).map_or("?".into(), |(width, height)| format!("{width} x {height}"));
        vec![self.name.clone(), self.mime_type.clone(), texels, grouped(self.bytes)]
    }
}

fn list<T: Row>(title: &str, items: &[T]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut rows = vec![[title].iter().chain(T::HEADINGS).map(|it| it.to_uppercase()).collect()];
    rows.extend(items.iter().take(MAX_ROWS).map(Row::cells));
    rows.extend((items.len() > MAX_ROWS).then(|| vec![format!("and {} more", grouped(items.len() - MAX_ROWS))]));
    format!("\n{}", columns(&rows))
}

/// The figures of the whole model, each with its label. What the model lacks is empty.
pub fn totals(facts: &Facts) -> Vec<(&'static str, String)> {
    let corners = facts.bounds.map(|bounds| format!("{} to {}", point(bounds.min), point(bounds.max)));
    let if_skinned = |number: usize| if facts.skins.is_empty() { String::new() } else { grouped(number) };
    vec![
        ("generator", facts.generator.clone().unwrap_or_default()),
        ("size", size(facts.size)),
        ("bounds", corners.unwrap_or_default()),
        ("nodes", grouped(facts.nodes)),
        ("objects", grouped(facts.objects.len())),
        ("triangles", grouped(facts.triangles)),
        ("vertices", grouped(facts.vertices)),
        ("parts as stored", grouped(facts.parts)),
        ("islands by position", grouped(facts.islands)),
        ("skins", grouped(facts.skins.len())),
        ("joints", if_skinned(facts.joints())),
        ("most influences", if_skinned(facts.influences)),
        ("body", facts.body.map(|body| body.to_string()).unwrap_or_default()),
        ("clips", grouped(facts.clips.len())),
        ("morph targets", facts.morph_targets.join(", ")),
        ("extensions", facts.extensions.join(", ")),
    ]
}

pub fn describe(facts: &Facts) -> String {
    let totals = totals(facts).into_iter().filter(|total| !total.1.is_empty());
    let distinct_islands = if facts.islands == facts.parts { &[][..] } else { &facts.largest_islands };
    [
        columns(&totals.map(|(label, value)| vec![label.to_owned(), value]).collect::<Vec<_>>()),
        list("object", &facts.objects),
        list("largest parts", &facts.largest_parts),
        list("largest islands", distinct_islands),
        list("skin", &facts.skins),
        list("clip", &facts.clips),
        list("material", &facts.materials),
        list("image", &facts.images),
    ]
    .concat()
}
