//! Offers the donor's weights where its skin, posed and stretched onto the target, matches the target's in distance,
//! normal and limb (Abdrashitov et al. 2023). The binder solves for the rest.

use crate::donor::Donor;
use crate::layout::Layout;
use glam::Vec3;
use glbcore::character::Skeleton;
use glbcore::document::{Influences, add_weight, main_joint};
use glbcore::geometry::{Surface, SurfaceTree, closest_on_segment};
use glbcore::rigging::same_limb;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Skins match within this share of the skeleton's size, which is about the thickness of clothes.
const REACH: f32 = 0.015;
/// They match when their normals are within about 30 degrees; this is the cosine.
const ALIKE: f32 = 0.85;

pub struct Guide<'a> {
    donor: &'a Donor,
    layout: &'a Layout,
    fitted: &'a Skeleton,
    skin: SurfaceTree<'a>,
    reach: f32,
    /// How many points were refused, and how many matched.
    tally: [AtomicUsize; 2],
}

impl<'a> Guide<'a> {
    /// `dressed` comes from [`dressed_skin`].
    pub fn new(donor: &'a Donor, layout: &'a Layout, fitted: &'a Skeleton, dressed: &'a Surface) -> Self {
        Self {
            donor,
            layout,
            fitted,
            skin: SurfaceTree::new(dressed),
            reach: REACH * fitted.size(),
            tally: Default::default(),
        }
    }

    /// Weights by fitted bone, for a point that would follow `bone` otherwise.
    pub fn offer(&self, point: Vec3, normal: Vec3, bone: usize) -> Option<Influences> {
        let offered = self.matching(point, normal, bone);
        self.tally[usize::from(offered.is_some())].fetch_add(1, Relaxed);
        offered
    }

    /// The share of the points asked about that got weights.
    pub fn matched_share(&self) -> f32 {
        let [refused, matched] = self.tally.each_ref().map(|count| count.load(Relaxed));
        matched as f32 / (refused + matched).max(1) as f32
    }

    fn matching(&self, point: Vec3, normal: Vec3, bone: usize) -> Option<Influences> {
        let (hit, skin) = (self.skin.closest(point, self.reach)?, self.skin.surface);
        if skin.area_normal(hit.triangle).normalize_or_zero().dot(normal) < ALIKE {
            return None;
        }
        let mut offered = Influences::new();
        for (vertex, share) in skin.triangles[hit.triangle].into_iter().zip(hit.barycentric.to_array()) {
            for &(node, weight) in &self.donor.influences[vertex as usize] {
                add_weight(&mut offered, self.bone_at(node as usize, point)? as u32, weight * share);
            }
        }
        let total: f32 = offered.iter().map(|pair| pair.1).sum();
        offered.iter_mut().for_each(|pair| pair.1 /= total);
        (total > 0.0 && same_limb(self.fitted, main_joint(&offered) as usize, bone)).then_some(offered)
    }

    /// The nearest of the fitted bones that a joint of the donor lies on.
    fn bone_at(&self, node: usize, point: Vec3) -> Option<usize> {
        let gap = |bone: usize| {
            let bone = &self.fitted.bones[bone];
            closest_on_segment(point, bone.head, bone.tail).0.distance(point)
        };
        self.layout.bones_of[node].iter().copied().min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
    }
}

/// The donor's skin, posed and stretched onto the target.
pub fn dressed_skin(donor: &Donor, layout: &Layout) -> Surface {
    let moved = |(&point, influences): (&Vec3, &Influences)| {
        let carried = |&(node, weight): &(u32, f32)| {
            Some(layout.laid[node as usize]?.carry.transform_point3(point).extend(1.0) * weight)
        };
        let sum: glam::Vec4 = influences.iter().filter_map(carried).sum();
        if sum.w > 0.0 { sum.truncate() / sum.w } else { point }
    };
    let positions = donor.skin.positions.iter().zip(&donor.influences).map(moved).collect();
    Surface { positions, triangles: donor.skin.triangles.clone() }
}
