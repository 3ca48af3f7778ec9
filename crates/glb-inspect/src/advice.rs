//! What a mesh without a skin needs, and the pipeline that gives it that.

use crate::facts::Facts;
use crate::pipeline;
use crate::table::{columns, number};
use glbcore::character::{Body, Figure};
use glbcore::document::Document;
use glbcore::gate::Engine;
use glbcore::geometry::{Fate, Surface, WELD_DISTANCE, leaders};
use glbcore::recognition::{ColouredSurface, find_base};
use glbcore::rigging::{SEEN_CLOTH, recognise};
use glbcore::text::{count, grouped, shell_path};
use serde::Serialize;

/// Below this confidence, the facing is a guess.
const SURE_FACING: f32 = 0.5;
/// A figure within this many degrees of an axis faces along it.
const ALONG_AXIS: f32 = 20.0;
/// Exporters leave a few spare vertices in any mesh.
const SPARE_SHARE: f32 = 0.01;
/// Rigging closes the holes where it cuts limbs free, which adds at most about this share of triangles.
const CAP_SHARE: f32 = 0.1;

/// What takes a closer look than counting.
pub struct Shape {
    /// Vertices that glb-weld would merge with others, or move onto them.
    loose_vertices: usize,
    on_base: bool,
    /// The height of a cut that would remove what may be a base.
    doubtful_cut: Option<f32>,
    /// The kind of body, the turn that makes it face +Z, and the confidence in that turn.
    body: Option<(Body, f32, f32)>,
    /// It wears a skirt, a robe or a cape.
    has_cloth: bool,
}

impl Shape {
    /// None when there is no surface to study.
    pub fn read(document: &Document, figure: &Figure) -> Option<Self> {
        let stored = figure.require_surface().ok()?;
        let (colours, (surface, ground)) = rayon::join(
            || ColouredSurface::colours_of_figure(document, figure),
            || {
                let merged = stored.merged().0;
                let ground = find_base(&merged);
                (merged, ground)
            },
        );
        let is_above = |corner: &u32| {
            ground.cut.is_none_or(|plane| plane.up.dot(surface.positions[*corner as usize]) > plane.offset)
        };
        let stays = |triangle: usize| match ground.fates[triangle] {
            Fate::Clip => surface.triangles[triangle].iter().all(is_above),
            fate => fate == Fate::Keep,
        };
        let mut model = ColouredSurface { surface: surface.clone(), colours };
        model.retain(stays);
        let (seen, loose_vertices) = rayon::join(
            || (model.surface.area() > 0.0).then(|| recognise(&model).ok()).flatten(),
            || loose_vertices(figure, &surface),
        );
        let has_cloth = seen.as_ref().is_some_and(|it| it.body == Body::Humanoid && it.cloth > SEEN_CLOTH);
        let body = seen.map(|it| (it.body, it.bearing.yaw, it.facing_confidence));
        Some(Self {
            loose_vertices,
            on_base: ground.is_found(),
            doubtful_cut: ground.doubt.map(|it| it.0.height()),
            body,
            has_cloth,
        })
    }
}

fn loose_vertices(figure: &Figure, merged: &Surface) -> usize {
    let leaders = leaders(&merged.positions, WELD_DISTANCE * merged.bounds().longest_side());
    let equals = figure.parts.iter().map(|part| part.data.first_equal_vertices(|_| true));
    let followers = |firsts: Vec<u32>| firsts.into_iter().zip(0..).filter(|(first, own)| first != own).count();
    equals.chain([leaders]).map(followers).sum()
}

#[derive(Serialize)]
struct Observation {
    code: &'static str,
    message: String,
}

#[derive(Serialize)]
pub struct Advice {
    sees: Vec<Observation>,
    body: Option<Body>,
    yaw: Option<f32>,
    pub pipeline: String,
}

/// Where a figure looks that this turn would make face +Z.
fn facing(yaw: f32) -> String {
    let quarters = (yaw / 90.0).round();
    let axis = ["+Z", "-X", "-Z", "+X"][quarters.rem_euclid(4.0) as usize];
    let off = (yaw - 90.0 * quarters).abs();
    if off < ALONG_AXIS { axis.to_owned() } else { format!("{off:.0} degrees from {axis}") }
}

impl Advice {
    pub fn new(shape: &Shape, facts: &Facts, budget: usize, engine: Option<Engine>, file: &str) -> Self {
        let (mut sees, mut steps) = (Vec::new(), Vec::new());
        let mut see = |code, message: String| sees.push(Observation { code, message });
        if shape.on_base {
            see("base", "it stands on a base".into());
            steps.push("glb-deground".to_owned());
        } else if let Some(height) = shape.doubtful_cut {
            see(
                "maybe-base",
                format!("if its lowest part is a base, start with glb-deground --cut-height {}", number(height)),
            );
        }
        let pieces =
            format!("{} as stored, and {} by position", count(facts.parts, "part"), count(facts.islands, "island"));
        if shape.loose_vertices as f32 > SPARE_SHARE * facts.vertices as f32 {
            see(
                "unwelded",
                format!("it is unwelded, with {} to merge: {pieces}", count(shape.loose_vertices, "vertex")),
            );
        } else if facts.parts > facts.islands {
            see("seams", format!("it is split at its seams: {pieces}"));
        }
        steps.push("glb-weld".into());
        if facts.triangles > budget {
            see(
                "over-budget",
                format!("its {} are over the budget of {}", count(facts.triangles, "triangle"), grouped(budget)),
            );
            steps.push(format!("glb-decimate --tris {budget}"));
        }
        if facts.materials.iter().any(|material| material.alpha_mode == "BLEND") {
            see("blend", "a material is BLEND, which glb-patch makes opaque unless it needs to be".into());
        }
        match shape.body {
            Some((body, yaw, confidence)) => {
                see("body", format!("its shape is {body}, {} units tall, and it has no skin", number(facts.size.y)));
                let doubt = if confidence < SURE_FACING { "; if not, give glb-rig --yaw" } else { "" };
                see(
                    "facing",
                    format!("it {} {}{doubt}", if doubt.is_empty() { "faces" } else { "may face" }, facing(yaw)),
                );
                if shape.has_cloth {
                    see("cloth", "it wears a skirt, a robe or a cape, which glb-rig --cloth makes swing".into());
                }
                steps.push(pipeline::rig(body, engine) + if shape.has_cloth { " --cloth" } else { "" });
                if facts.triangles as f32 > (1.0 - CAP_SHARE) * budget as f32 {
                    steps.push(format!("glb-decimate --tris {budget}"));
                }
                steps
                    .push(format!("glb-animate --clips idle,{}", if body == Body::Humanoid { "walk" } else { "move" }));
            }
            None => see("body", "no skeleton fits its shape, so it is taken for a prop".into()),
        }
        steps.extend(pipeline::ending(shape.body.is_some(), engine, ""));
        steps[0] += &format!(" {}", shell_path(file));
        Self {
            sees,
            body: shape.body.map(|it| it.0),
            yaw: shape.body.map(|it| it.1.round()),
            pipeline: steps.join(" | "),
        }
    }

    pub fn text(&self) -> String {
        let rows: Vec<Vec<String>> = self.sees.iter().map(|it| vec![it.code.to_owned(), it.message.clone()]).collect();
        format!("\nA RAW MESH\n{}", columns(&rows))
    }
}
