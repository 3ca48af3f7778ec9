//! `browser-reference IN OUT.glb OUT.json` gives a rigged model awkward names and a morph target, and writes where
//! our own skinning puts every vertex in each clip.

use glam::Vec3;
use glbcore::character::{Binding, Clip, Figure, Property, Track};
use glbcore::document::{Attribute, Document};
use serde_json::{Value, json};
use std::path::Path;

/// It would run as a script, or swallow the rest of the page, if it were taken for markup.
const AWKWARD: &str = "</script><img src=x onerror=\"window.broken=1\"><!--<script> & 'é'";
const PHASES: [f32; 2] = [0.23, 0.71];

fn add_morph_target(document: &mut Document) {
    let part = Figure::read(document).parts.swap_remove(0);
    let slot = part.data.targets.len();
    for (index, primitive) in document.meshes[part.mesh].primitives.clone().iter().enumerate() {
        let mut data = document.mesh_data(primitive);
        let offsets: Vec<Vec3> = data.positions().iter().map(|position| position.with_y(0.0) * 0.1).collect();
        data.targets.push([("POSITION".into(), Attribute::new(&offsets))].into());
        document.set_mesh_data(part.mesh, index, &data);
    }
    let names = Vec::from_iter((0..slot).map(|it| it.to_string()).chain([AWKWARD.to_owned()]));
    document.meshes[part.mesh].rest.insert("extras".into(), json!({"targetNames": names}));
    document.meshes[part.mesh].weights = None;
    let values = [0.0, 1.0].into_iter().flat_map(|weight| vec![weight; slot + 1]).collect();
    let tracks = vec![Track::linear(part.node, Property::Morphs, vec![0.0, 1.0], values)];
    let animation = Clip { name: AWKWARD.into(), tracks, ..Clip::default() }.store(document);
    document.animations.push(animation);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [input, model, expected] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("expected IN OUT.glb OUT.json".into());
    };
    let mut document = Document::open(Path::new(input), false)?;
    add_morph_target(&mut document);
    let figure = Figure::read(&document);
    let binding = Binding::read(&document, &figure);
    let largest =
        (0..binding.joints.len()).max_by(|&a, &b| binding.joints[a].share.total_cmp(&binding.joints[b].share));
    let largest = largest.ok_or("the model has no skin")?;
    document.nodes[binding.joints[largest].node].name = Some(format!("{}{AWKWARD}", binding.joints[largest].name));

    let mut frames: Vec<Value> = Vec::new();
    for (index, clip) in Clip::read_all(&document).iter().enumerate() {
        for time in PHASES.map(|phase| phase * clip.duration()) {
            frames.push(
                json!({"clip": index, "time": time, "positions": figure.positions(&clip.pose(&figure.rest, time))}),
            );
        }
    }
    let mut nodes: Vec<usize> = figure.parts.iter().map(|part| part.node).collect();
    nodes.dedup();
    let weights = Vec::from_iter((0..figure.vertex_count()).map(|it| binding.weight_on(it, &(largest..largest + 1))));
    let reference = json!({"awkward": AWKWARD, "nodes": nodes, "frames": frames, "bone": largest, "weights": weights});
    std::fs::write(model, document.to_glb()?)?;
    Ok(std::fs::write(expected, reference.to_string())?)
}
