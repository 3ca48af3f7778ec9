//! Fits a skeleton around the joints of a skeleton file, and adds the file's other bones.

use super::{Entry, Key, SkeletonFile, mirror};
use crate::character::{Body, Bone, Chain, Garment, Placement, Role, Side, Skeleton};
use crate::geometry::{Bounds, Surface, SurfaceTree};
use crate::recognition::{Bearing, ColouredSurface};
use crate::rigging::{Fit, Hints, fit};
use crate::{Error, Result};
use glam::{Mat4, Quat, Vec3};

/// A point this share of the mesh's size outside its box belongs to another mesh, or is in other units.
const FAR_OUTSIDE: f32 = 0.5;
/// The length of an added bone that has no tip and no child, as a share of the mesh's size.
const STUB: f32 = 0.04;
/// A bone ends at a joint that is within this share of the mesh's size of its tail.
const JOINED: f32 = 1e-3;
/// The share of their distance from the surface that joints keep in a space that is plainly the better one.
const FAR_NEARER: f32 = 0.6;

impl SkeletonFile {
    /// `earlier` leads from the raw mesh to the model. `body` and the bearing in `hints` overrule the file's.
    pub fn fit(&self, model: &ColouredSurface, earlier: Placement, body: Option<Body>, hints: Hints) -> Result<Fit> {
        let (bounds, placement) = (model.surface.bounds(), self.placement.unwrap_or(earlier));
        let space = earlier.matrix() * placement.matrix().inverse();
        let mut entries = self.entries_in(space, bounds)?;
        entries.retain(|entry| !self.is_on_cloth(entry));
        let (up, yaw) = self.bearing_in(earlier, placement);
        let mut hints = Hints { up: hints.up.or(up), yaw: hints.yaw.or(yaw), ..hints };
        let body = body.or(self.body);
        if let Some(side) = self.mirror {
            let originals: Vec<Key> = entries.iter().filter_map(|entry| entry.key.twin(side)).collect();
            entries.retain(|entry| !originals.contains(&entry.key));
            let first = pinned_fit(model, body, &hints, &entries)?;
            let hips = entries.iter().find(|entry| entry.key == Key::Role(Role::Hips)).map(|entry| entry.fields.at);
            let middle = hips.unwrap_or(first.skeleton.bones[first.skeleton.find(Role::Hips).unwrap_or(0)].head);
            entries.extend(mirror::twins(&entries, side, middle, first.facing() * Vec3::X));
            (hints.up, hints.yaw) = (Some(first.bearing.up()), Some(first.bearing.yaw));
        }
        let mut fit = pinned_fit(model, body, &hints, &entries)?;
        let facing = fit.facing();
        self.place_bones(&mut fit.skeleton, &mut entries, facing, bounds)?;
        let omitted = self.omitted_bones(&fit.skeleton)?;
        self.remove_bones(&mut fit.skeleton, &entries, omitted);
        for side in Side::BOTH {
            for (limb, joints) in [("Arm", &Role::arm(side)[1..]), ("Leg", &Role::leg(side)[..3])] {
                if joints.iter().all(|&role| lists(&entries, role)) {
                    fit.confidence.insert(format!("{}{limb}", side.word()), 1.0);
                }
            }
        }
        for (index, mark) in self.marks.iter().enumerate() {
            let mark = mark.moved(space);
            let at_fault = |error: Error| self.source.error_at(&format!("/surface/{index}"), error.cause, error.remedy);
            mark.check(&model.surface, &fit.skeleton).map_err(at_fault)?;
            fit.marks.push(mark);
        }
        Ok(fit)
    }

    /// The file's placement, when the surface has been through it already. A rig that went through FBX or an editor has
    /// lost its own record of that, and the joints then lie far nearer to it as they are written.
    pub fn applied_placement(&self, surface: &Surface) -> Option<Placement> {
        let (placement, tree) = (self.placement?, SurfaceTree::for_few_queries(surface));
        let gaps = |space: Mat4| {
            let hits =
                self.entries.iter().filter_map(|entry| tree.closest(space.transform_point3(entry.fields.at), f32::MAX));
            hits.map(|hit| hit.distance).sum::<f32>()
        };
        (gaps(Mat4::IDENTITY) < FAR_NEARER * gaps(placement.matrix().inverse())).then_some(placement)
    }

    /// Up and the yaw, as the model has them. A file that says how its figure is placed or faces has it standing.
    fn bearing_in(&self, earlier: Placement, placement: Placement) -> (Option<Vec3>, Option<f32>) {
        let is_told = self.up.is_some() || self.yaw.is_some() || self.placement.is_some();
        if self.up.is_none() && placement.tilt == earlier.tilt {
            return (is_told.then_some(Vec3::Y), self.yaw.map(|yaw| yaw + placement.yaw - earlier.yaw));
        }
        let own = Bearing { yaw: self.yaw.unwrap_or(0.0), ..Bearing::along(self.up.unwrap_or(Vec3::Y), Vec3::Z) };
        let facing = earlier.rotation() * placement.rotation().inverse() * own.turn().inverse();
        (Some(facing * Vec3::Y), self.yaw.map(|_| Bearing::along(facing * Vec3::Y, facing * Vec3::Z).yaw))
    }

    pub(super) fn entries_in(&self, space: Mat4, bounds: Bounds) -> Result<Vec<Entry>> {
        let mut entries = self.entries.clone();
        for entry in &mut entries {
            let fields = &mut entry.fields;
            fields.hinge = fields.hinge.and_then(|hinge| space.transform_vector3(hinge).try_normalize());
            let mut is_near = true;
            for point in [&mut fields.at].into_iter().chain(&mut fields.tip) {
                *point = space.transform_point3(*point);
                is_near &= point.distance(point.max(bounds.min).min(bounds.max)) < FAR_OUTSIDE * bounds.longest_side();
            }
            if !is_near {
                let remedy = "Check its numbers, and that the file was made for this model";
                return Err(self.error(entry, "lies far outside the mesh", remedy));
            }
        }
        Ok(entries)
    }

    /// Gives each listed bone its joint, its ends and its hinge, and adds it if it is new.
    pub(super) fn place_bones(
        &self,
        skeleton: &mut Skeleton,
        entries: &mut [Entry],
        facing: Quat,
        bounds: Bounds,
    ) -> Result<()> {
        let mut editor = Editor { facing, skeleton, size: bounds.longest_side() };
        self.add_bones(&mut editor, entries)?;
        // Parents first, since the last link of a chain takes its length from the one before.
        entries.sort_by_key(|entry| find(editor.skeleton, &entry.key));
        entries.iter().for_each(|entry| editor.set_ends(entry, entries));
        Ok(())
    }

    /// Puts every listed joint in its place. A bone may be listed before its parent.
    fn add_bones(&self, editor: &mut Editor, entries: &[Entry]) -> Result<()> {
        let mut waiting: Vec<&Entry> = entries.iter().collect();
        while let Some(&first) = waiting.first() {
            let before = waiting.len();
            waiting.retain(|entry| !editor.place(entry, entries));
            if waiting.len() < before {
                continue;
            }
            let is_listed = |key: &Key| entries.iter().any(|entry| entry.key == *key);
            let stuck = waiting.iter().find(|entry| !entry.parent.as_ref().is_some_and(is_listed));
            return Err(match stuck.map(|entry| (entry, &entry.parent)) {
                Some((_, Some(Key::Own(name)))) => self.unknown("parent", name),
                Some((entry, _)) => {
                    self.error(entry, "hangs on a bone that is missing", "List that, or name another \"parent\"")
                }
                None => self.error(first, "has parents that go round in a circle", "Hang one of them on another bone"),
            });
        }
        for entry in entries {
            let (skeleton, Some(parent)) = (&mut *editor.skeleton, &entry.parent) else { continue };
            let (bone, found) = (find(skeleton, &entry.key).unwrap_or(0), find(skeleton, parent));
            let parent = found.ok_or_else(|| self.unknown("parent", entry.fields.parent.as_deref().unwrap_or("")))?;
            if skeleton.lineage(parent).any(|above| above == bone) {
                return Err(self.error(entry, "would hang below itself", "Name another \"parent\""));
            }
            skeleton.bones[bone].parent = Some(parent);
        }
        Ok(())
    }

    /// By bone.
    fn omitted_bones(&self, skeleton: &Skeleton) -> Result<Vec<bool>> {
        let mut removed = vec![false; skeleton.bones.len()];
        for key in &self.omitted {
            match (key, find(skeleton, key)) {
                (Key::Role(role @ (Role::Root | Role::Hips)), _) => {
                    return Err(self.source.error_at("/omit", format!("\"{role}\" is needed"), "Take it off the list"));
                }
                (_, Some(bone)) => removed[bone] = true,
                (Key::Own(name), None) => return Err(self.unknown("bone", name)),
                (Key::Role(_), None) => {}
            }
        }
        Ok(removed)
    }

    /// Takes out these bones, and fitted links beyond the tip of a listed chain.
    pub(super) fn remove_bones(&self, skeleton: &mut Skeleton, entries: &[Entry], mut removed: Vec<bool>) {
        for entry in entries.iter().filter(|entry| entry.fields.tip.is_some()) {
            let Key::Role(Role::Link(chain, link)) = entry.key else { continue };
            let next = Role::Link(chain, link.saturating_add(1));
            skeleton.find(next).filter(|_| !lists(entries, next)).into_iter().for_each(|bone| removed[bone] = true);
        }
        let kept = (0..removed.len()).map(|bone| !skeleton.lineage(bone).any(|above| removed[above]));
        skeleton.retain(&Vec::from_iter(kept));
    }
}

fn lists(entries: &[Entry], role: Role) -> bool {
    entries.iter().any(|entry| entry.key == Key::Role(role))
}

/// A shape that no search understands can still take a skeleton that is listed from the hips on.
fn pinned_fit(model: &ColouredSurface, body: Option<Body>, hints: &Hints, entries: &[Entry]) -> Result<Fit> {
    let pin = |entry: &Entry| if let Key::Role(role) = entry.key { Some((role, entry.fields.at)) } else { None };
    let hints = Hints { pins: entries.iter().filter_map(pin).collect(), ..*hints };
    fit(model, body, &hints).or_else(|error| {
        let hips = hints.pins.get(&Role::Hips).filter(|_| entries.len() > 1).ok_or(error)?;
        let bounds = model.surface.bounds();
        let floor = hips.with_y(bounds.min.y);
        let root = Bone::new(Role::Root, None, floor, floor + Vec3::Y * STUB * bounds.longest_side(), Vec3::X);
        let skeleton = Skeleton { body: body.unwrap_or(Body::Generic), bones: vec![root] };
        let bearing = Bearing { yaw: hints.yaw.unwrap_or(0.0), ..Bearing::NONE };
        Ok(Fit {
            skeleton,
            bearing,
            confidence: Default::default(),
            parts: None,
            marks: Vec::new(),
            guessed: Vec::new(),
            has_cloth: false,
        })
    })
}

fn find(skeleton: &Skeleton, key: &Key) -> Option<usize> {
    skeleton.bones.iter().position(|bone| Key::of_bone(bone) == *key)
}

/// The roles that a bone hangs on unless the file says otherwise, the likeliest first.
fn usual_parents(role: Role) -> Vec<Role> {
    let before = |line: &[Role]| line.iter().copied().take_while(|&it| it != role).collect::<Vec<Role>>();
    let mut line = match (role, role.side()) {
        (Role::Root, _) => Vec::new(),
        (Role::Hips, _) => vec![Role::Root],
        (Role::Link(chain, link @ 1..), _) => vec![Role::Link(chain, link - 1)],
        (Role::Finger(side, finger, joint @ 1..), _) => vec![Role::Finger(side, finger, joint - 1)],
        (Role::Finger(side, ..), _) => vec![Role::Hand(side)],
        (Role::Jaw | Role::Eye(_) | Role::Link(Chain::Ear(_) | Chain::Cloth(Garment::Hair, _), _), _) => {
            vec![Role::Head]
        }
        (Role::Link(Chain::Wing(..) | Chain::Arm(..) | Chain::Cloth(Garment::Cape, _), _), _) => {
            Role::TRUNK[..4].to_vec()
        }
        (Role::Link(Chain::Cloth(Garment::Sleeve, _), _), _) => Vec::new(),
        (Role::Link(..), _) => vec![Role::Hips],
        (_, Some(side)) if Role::leg(side).contains(&role) => before(&[&[Role::Hips][..], &Role::leg(side)].concat()),
        (_, Some(side)) => before(&[&Role::TRUNK[..4], &Role::arm(side)].concat()),
        (_, None) => before(&Role::TRUNK),
    };
    line.reverse();
    line
}

pub(super) fn usual_parent(skeleton: &Skeleton, role: Role) -> Option<usize> {
    usual_parents(role).into_iter().find_map(|parent| skeleton.find(parent))
}

struct Editor<'a> {
    skeleton: &'a mut Skeleton,
    facing: Quat,
    size: f32,
}

impl Editor<'_> {
    /// False while the bone's parent is missing. An added bone has no length until its ends are set.
    fn place(&mut self, entry: &Entry, entries: &[Entry]) -> bool {
        let (at, skeleton) = (entry.fields.at, &mut *self.skeleton);
        if let Some(bone) = find(skeleton, &entry.key) {
            let from = skeleton.bones[bone].head;
            let is_joined = |a: Vec3, b: Vec3| a.distance(b) < JOINED * self.size;
            if !skeleton.children(bone).any(|it| is_joined(skeleton.bones[it].head, skeleton.bones[bone].tail)) {
                skeleton.bones[bone].tail += at - from;
            }
            let parent = skeleton.bones[bone].parent.filter(|&it| is_joined(skeleton.bones[it].tail, from));
            parent.into_iter().for_each(|parent| skeleton.bones[parent].tail = at);
            skeleton.bones[bone].head = at;
            return true;
        }
        let parent = match (&entry.parent, &entry.key) {
            (Some(parent), _) => find(skeleton, parent),
            (None, Key::Role(role)) => {
                let exists = |&role: &Role| skeleton.find(role).is_some() || lists(entries, role);
                usual_parents(*role).into_iter().find(exists).and_then(|parent| skeleton.find(parent))
            }
            (None, Key::Own(_)) => None,
        };
        let bone = |role| Bone::new(role, parent, at, at, self.facing * Vec3::X);
        skeleton.bones.extend(parent.map(|_| match &entry.key {
            Key::Role(role) => bone(*role),
            Key::Own(name) => Bone { name: name.clone(), role: None, ..bone(Role::Hips) },
        }));
        parent.is_some()
    }

    /// Gives a listed bone its tail and its hinge, and says whether it takes weight.
    fn set_ends(&mut self, entry: &Entry, entries: &[Entry]) {
        let (skeleton, fields) = (&mut *self.skeleton, &entry.fields);
        let Some(index) = find(skeleton, &entry.key) else { return };
        let (mut bone, bones) = (skeleton.bones[index].clone(), &skeleton.bones);
        let continues = |child: &usize| match (bone.role, bones[*child].role) {
            (Some(Role::Link(ours, _)), Some(Role::Link(theirs, _))) => ours == theirs,
            (Some(ours), Some(theirs)) => ours.side() == theirs.side() && Role::Jaw != theirs,
            (ours, _) => ours.is_none(),
        };
        let next = skeleton.children(index).find(continues).map(|child| bones[child].head);
        if let Some(parent) = bone.parent.map(|parent| &bones[parent]).filter(|_| bone.head == bone.tail) {
            let is_link = parent.tail == bone.head && (parent.role.is_none() || bone.role.is_some());
            let is_socket = bone.role.is_none() && fields.tip.is_none() && next.is_none() && !is_link;
            let onwards = match bone.role {
                _ if is_link => bone.head - parent.head,
                Some(Role::Jaw | Role::Eye(_)) => self.facing * Vec3::Z * STUB * self.size,
                Some(_) => (bone.head - parent.head).normalize_or(Vec3::Y) * STUB * self.size,
                None => parent.rotation() * Vec3::Y * STUB * self.size,
            };
            bone.tail = next.unwrap_or(bone.head + onwards);
            bone.deforms = !is_socket && !matches!(bone.role, Some(Role::Eye(_)));
            if is_socket || is_link || matches!(bone.role, Some(Role::Finger(..))) {
                bone.hinge = parent.hinge;
            }
        } else if let (Some(Role::Link(chain, link)), Some(next)) = (bone.role, next) {
            // The file may go on where the fitted chain ended.
            if lists(entries, Role::Link(chain, link.saturating_add(1))) {
                bone.tail = next;
            }
        }
        bone.tail = fields.tip.unwrap_or(bone.tail);
        bone.hinge = fields.hinge.unwrap_or(bone.hinge);
        bone.deforms = fields.deforms.unwrap_or(bone.deforms);
        bone.pinned = entry.is_pin;
        skeleton.bones[index] = bone;
    }
}
