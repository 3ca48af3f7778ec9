//! From a model and its label to an example. The product's binder labels the surface around the labelled joints,
//! and the label's marks and the model's own skin correct it.

use super::example::{Example, Joint};
use super::labelled::{Labelled, Parts};
use super::labels::{Label, Mark};
use crate::Result;
use glam::{Affine3A, Vec3};
use glbcore::character::BodyPart::{self, *};
use glbcore::character::{Binding, Body, Chain, Figure, Role, Side};
use glbcore::document::{Document, Influences, MeshData, rigid_on};
use glbcore::geometry::{Surface, SurfaceTree, closest_on_segment};
use glbcore::recognition::{ColouredSurface, JOINTS, Kind};
use glbcore::rigging::{self, Cuts, Fit, Hints};
use std::collections::BTreeMap;
use std::path::Path;

/// More would only slow the drawing of small views.
const TRIANGLES: usize = 7000;
/// As shares of the size: a mark speaks for the surface this near, and casts doubt this far on a label that it refutes.
const MARK_REACH: f32 = 0.035;
const MARK_DOUBT: f32 = 0.13;
/// The least confidence at which a fit is a label.
const SURE: f32 = 0.6;

pub fn example(file: &Path, label: &Label) -> Result<Example> {
    let document = Document::open(file, false)?;
    let (source, kinds) = (Figure::read(&document), label.kinds()?);
    source.require_surface()?;
    let model = ColouredSurface::of_figure(&document, &source);
    let binding = Some(Binding::read(&document, &source)).filter(|it| label.skinned && it.rig.is_some());
    let parts = (0..model.colours.len()).map(|triangle| match &binding {
        Some(binding) => part_by_skin(binding, model.surface.triangles[triangle][0] as usize),
        None => Parts::UNKNOWN,
    });
    let mut whole = Labelled { parts: parts.collect(), model, joints: label.joints.clone() };
    let is_humanoid = kinds[0] == Kind::Character(Body::Humanoid);
    whole.joints.extend(binding.iter().filter(|_| is_humanoid).flat_map(joints_by_skin));
    let mut base = whole.clone().labelled_as(Base);
    base.retain(|_, centre| label.base && centre.y < label.floor);
    whole.retain(|_, centre| !label.base || centre.y >= label.floor);

    let bounds = whole.bounds();
    let space = Affine3A::from_scale(Vec3::splat(bounds.longest_side().recip()))
        * Affine3A::from_rotation_y(label.yaw.to_radians())
        * Affine3A::from_translation(-bounds.center().with_y(bounds.min.y));
    let (figure, vertices) = simplified(&whole.transformed(space), TRIANGLES)?;
    let kind_indices = kinds.iter().map(|kind| kind.index()).collect();
    let mut example = Example { kinds: kind_indices, is_generated: !label.authored, figure, ..Example::default() };
    if is_humanoid && example.figure.joints.is_empty() && label.marks.is_empty() {
        example.figure.joints = sure_joints(&example.figure).unwrap_or_default();
    }
    match (kinds[0], binding) {
        (Kind::Character(body), _) if !example.figure.joints.is_empty() || !label.marks.is_empty() => {
            bind(&mut example, body)?;
            let before = example.figure.parts.clone();
            label.marks.iter().for_each(|mark| correct(&mut example.figure, mark, space, is_humanoid));
            // A creature has no labelled joints, so a mark that refutes its fit puts all the rest in doubt.
            if !is_humanoid && before != example.figure.parts {
                let unmarked =
                    example.figure.parts.iter_mut().zip(before).filter(|(now, before)| now.overlaps(*before));
                unmarked.for_each(|(now, _)| *now = Parts::UNKNOWN);
            }
        }
        (Kind::Character(_), Some(binding)) if !is_humanoid => {
            let joint = |it: &glbcore::character::Joint| Joint {
                role: it.role,
                parent: it.parent,
                at: space.transform_point3(it.head),
                locked: false,
            };
            example.skeleton = binding.joints.iter().map(joint).collect();
            // Some rigs name a beast's forelegs as arms or wings.
            if kinds[0] == Kind::Character(Body::Quadruped) {
                let misnamed = example.figure.parts.iter_mut().filter(|it| it.is_among(&[Wing, LeftArm, RightArm]));
                misnamed.for_each(|parts| *parts = Parts::UNKNOWN);
            }
            example.weights = vertices.iter().map(|&vertex| four(&binding.weights[vertex])).collect();
        }
        _ => example.figure.parts.fill(Parts::UNKNOWN),
    }
    if !base.parts.is_empty() {
        example.figure.add(&simplified(&base.transformed(space), TRIANGLES / 4)?.0);
        example.weights.resize(example.figure.model.surface.positions.len(), four(&Influences::new()));
    }
    Ok(example)
}

/// The fitted joints of an unlabelled humanoid, when the built-in network is sure of every limb.
fn sure_joints(figure: &Labelled) -> Option<BTreeMap<Role, Vec3>> {
    let hints = Hints { up: Some(Vec3::Y), yaw: Some(0.0), ..Hints::default() };
    let Fit { skeleton, confidence, .. } = rigging::fit(&figure.model, Some(Body::Humanoid), &hints).ok()?;
    let joints = JOINTS.into_iter().map(|role| Some((role, skeleton.bones[skeleton.find(role)?].head)));
    confidence.values().all(|&confidence| confidence > SURE).then(|| joints.collect())?
}

/// All twelve joints of the limbs, or none.
fn joints_by_skin(binding: &Binding) -> Vec<(Role, Vec3)> {
    let joint = |role: Role| Some((role, binding.joints[binding.with_role(role)?].head));
    let has_limbs = JOINTS.iter().all(|&role| role.side().is_none() || joint(role).is_some());
    JOINTS.into_iter().filter(|_| has_limbs).filter_map(joint).collect()
}

fn part_by_skin(binding: &Binding, vertex: usize) -> Parts {
    let Some(main) = binding.main_joint(vertex) else { return Parts::UNKNOWN };
    let mut above = std::iter::successors(Some(main), |&joint| binding.joints[joint].parent);
    match (binding.joints[main].role, above.find_map(|joint| binding.joints[joint].role)) {
        (_, None | Some(Role::Root | Role::Link(Chain::Branch(_), _))) => Parts::UNKNOWN,
        (_, Some(Role::Neck | Role::Link(Chain::Neck, _))) => Parts::of(&[Head, Trunk]),
        (None, Some(role)) if BodyPart::of_role(role) == Trunk => Parts::UNKNOWN,
        (_, Some(role)) => Parts::of(&[BodyPart::of_role(role)]),
    }
}

/// With about this many triangles, and the vertex of `whole` that each position was.
fn simplified(whole: &Labelled, triangles: usize) -> Result<(Labelled, Vec<usize>)> {
    let (merged, points) = whole.model.surface.merged();
    let mut vertex_of = vec![0; merged.positions.len()];
    points.iter().enumerate().for_each(|(vertex, &point)| vertex_of[point as usize] = vertex);
    let positions = meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&merged.positions), size_of::<Vec3>(), 0)?;
    let options = meshopt::SimplifyOptions::None;
    let corners = meshopt::simplify(merged.triangles.as_flattened(), &positions, 3 * triangles, 0.01, options, None);
    let mut data = MeshData::new(&merged.positions, corners.as_chunks().0.to_vec());
    let vertices = data.compact().into_iter().map(|point| vertex_of[point as usize]).collect();
    Ok((dressed_like(&data, whole), vertices))
}

/// Each triangle takes the colour and the parts of the nearest one of `like`.
fn dressed_like(data: &MeshData, like: &Labelled) -> Labelled {
    let surface = Surface { positions: data.positions().to_vec(), triangles: data.triangles.clone() };
    let tree = SurfaceTree::new(&like.model.surface);
    let nearest = (0..surface.triangles.len()).map(|triangle| {
        let centre = surface.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
        tree.closest(centre, f32::MAX).map_or(0, |hit| hit.triangle)
    });
    let (colours, parts) = nearest.map(|triangle| (like.model.colours[triangle], like.parts[triangle])).unzip();
    Labelled { model: ColouredSurface { surface, colours }, parts, joints: like.joints.clone() }
}

fn bind(example: &mut Example, body: Body) -> Result {
    let figure = &example.figure;
    let hints = Hints { up: Some(Vec3::Y), yaw: Some(0.0), pins: figure.joints.clone() };
    let mut fit = rigging::fit(&figure.model, Some(body), &hints)?;
    fit.confidence.values_mut().for_each(|confidence| *confidence = 1.0);
    let mut meshes = [MeshData::new(&figure.model.surface.positions, figure.model.surface.triangles.clone())];
    let bound = rigging::bind(&mut meshes, &mut fit, Cuts::default(), None);
    let mut cut = dressed_like(&meshes[0], figure);
    for (triangle, &part) in bound.parts.iter().enumerate() {
        let (ours, theirs) = (plausible(part, cut.centre(triangle), &fit), cut.parts[triangle]);
        // A published skin cannot tell a prop from its hand, or cloth from what is under it.
        let agrees = match part {
            Cloth => !theirs.is_among(&[LeftArm, RightArm]),
            LeftProp | RightProp => theirs.overlaps(Parts::of(&[LeftArm, RightArm])),
            _ => ours.overlaps(theirs),
        };
        cut.parts[triangle] = if agrees { ours } else { Parts(ours.0 | theirs.0) };
    }
    cut.parts[bound.parts.len()..].fill(Parts::UNKNOWN);
    let joint =
        |it: &glbcore::character::Bone| Joint { role: it.role, parent: it.parent, at: it.head, locked: it.locked };
    example.skeleton = fit.skeleton.bones.iter().map(joint).collect();
    (example.figure, example.weights) = (cut, bound.weights[0].iter().map(four).collect());
    Ok(())
}

/// What a part may really be: the binder takes anything on the back for a cape.
fn plausible(part: BodyPart, at: Vec3, fit: &Fit) -> Parts {
    let is_below = |role: Role| fit.skeleton.find(role).is_some_and(|bone| at.y < fit.skeleton.bones[bone].head.y);
    match part {
        Cloth if is_below(Role::Hips) => Parts::of(&[Cloth, Tail]),
        Cloth => Parts::of(&[Cloth, Trunk, Hair, Wing]),
        Head if is_below(Role::Neck) => Parts::of(&[Head, Hair]),
        _ => Parts::of(&[part]),
    }
}

fn correct(figure: &mut Labelled, mark: &Mark, space: Affine3A, is_humanoid: bool) {
    let side = if mark.follows.starts_with("left") { Side::Left } else { Side::Right };
    let said = Parts::of(&match (mark.what.as_str(), mark.follows.as_str()) {
        ("cape" | "skirt", _) => vec![Cloth],
        ("hair", "body") => vec![Hair],
        ("hair" | "beard", _) => vec![Head, Hair],
        ("tail", _) => vec![Tail],
        ("wing", _) => vec![Wing],
        (_, "head") => vec![Head],
        (_, "hands") => vec![LeftProp, RightProp],
        (_, "leftLeg" | "rightLeg") => vec![BodyPart::leg(side)],
        ("hand" | "forearm" | "sleeve" | "arm", _) => vec![BodyPart::arm(side)],
        (_, "leftArm" | "rightArm") => vec![BodyPart::prop(side)],
        (_, "body") if is_humanoid => vec![Trunk, Cloth, LeftLeg, RightLeg],
        _ => vec![Trunk],
    });
    let points: Vec<Vec3> = mark.points.iter().map(|&point| space.transform_point3(point)).collect();
    let centres: Vec<Vec3> = (0..figure.parts.len()).map(|triangle| figure.centre(triangle)).collect();
    let before = figure.parts.clone();
    for &point in &points {
        let gap = |triangle: &usize| centres[*triangle].distance(point);
        let nearest = (0..centres.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let Some(wrong) = nearest.map(|triangle| before[triangle]).filter(|parts| !parts.overlaps(said)) else {
            continue;
        };
        // A rigid prop runs straight between its points.
        let ends = if mark.rigid { &points[..] } else { std::slice::from_ref(&point) };
        for triangle in (0..centres.len()).filter(|&triangle| before[triangle] == wrong) {
            let to_line = |&end: &Vec3| closest_on_segment(centres[triangle], point, end).0.distance(centres[triangle]);
            if gap(&triangle) < MARK_REACH {
                figure.parts[triangle] = said;
            } else if gap(&triangle) < MARK_DOUBT || ends.iter().any(|end| to_line(end) < MARK_REACH) {
                figure.parts[triangle].0 |= said.0;
            }
        }
    }
}

fn four(influences: &Influences) -> [(u16, f32); 4] {
    let mut sorted = if influences.is_empty() { rigid_on(0) } else { influences.clone() };
    sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f32 = sorted.iter().take(4).map(|pair| pair.1).sum();
    std::array::from_fn(|slot| sorted.get(slot).map_or((0, 0.0), |&(joint, weight)| (joint as u16, weight / total)))
}
