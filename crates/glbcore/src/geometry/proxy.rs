//! A surface that stands in for a very dense one, in work that voxels or small views make coarse anyway.

use super::Surface;
use super::clusters::Clusters;

/// A surface with no more triangles than this stands for itself.
const MOST_TRIANGLES: usize = 250_000;
/// The points of a proxy, which lie about 7 mm apart on a person.
const POINTS: usize = 60_000;
/// A proxy that has less of the area than this is of crumbs or wires, and does not show the shape.
const LEAST_AREA: f32 = 0.5;

/// How a proxy and its whole surface go together.
pub struct ProxyMap {
    /// For each triangle of the proxy, the one of the whole that it was made of, corner for corner.
    pub originals: Vec<u32>,
    /// None for a surface that stands for itself.
    clusters: Option<Clusters>,
}

impl Surface {
    pub fn is_dense(&self) -> bool {
        self.triangles.len() > MOST_TRIANGLES
    }

    /// Of a merged surface.
    pub fn proxy(&self) -> (Surface, ProxyMap) {
        let coarse = self.is_dense().then(|| self.clustered(POINTS));
        coarse.filter(|it| it.0.area() > LEAST_AREA * self.area()).unwrap_or_else(|| {
            (self.clone(), ProxyMap { originals: (0..self.triangles.len() as u32).collect(), clusters: None })
        })
    }

    fn clustered(&self, points: usize) -> (Surface, ProxyMap) {
        let clusters = Clusters::of(self, points);
        let (mut originals, mut is_used) = (clusters.spanning(self), vec![false; clusters.positions.len()]);
        let corners = |triangle: u32| clusters.of_corners(self.triangles[triangle as usize]).map(|it| it as usize);
        originals.iter().flat_map(|&triangle| corners(triangle)).for_each(|cluster| is_used[cluster] = true);
        // A button or a wire that is finer than a cluster keeps triangles without area, so that it has a stand-in.
        for triangle in 0..self.triangles.len() as u32 {
            if corners(triangle).map(|cluster| std::mem::replace(&mut is_used[cluster], true)).contains(&false) {
                originals.push(triangle);
            }
        }
        (clusters.surface(self, &originals), ProxyMap { originals, clusters: Some(clusters) })
    }
}

impl ProxyMap {
    /// From a value for each triangle of the whole to one for each of the proxy.
    pub fn pick<T: Copy>(&self, values: impl AsRef<[T]>) -> Vec<T> {
        self.originals.iter().map(|&triangle| values.as_ref()[triangle as usize]).collect()
    }

    /// For each triangle of the whole, one of the proxy at its place. That is of the `kind` which most triangles there
    /// have, so that a border between two kinds leaves no specks.
    pub fn stand_ins<K: PartialEq>(&self, whole: &Surface, kind: impl Fn(usize) -> K) -> Vec<u32> {
        let Some(clusters) = &self.clusters else { return self.originals.clone() };
        // The majority vote of Boyer and Moore 1991: a candidate, and its lead.
        let mut votes = vec![(0, 0); clusters.positions.len()];
        for (triangle, &original) in self.originals.iter().enumerate() {
            for cluster in clusters.of_corners(whole.triangles[original as usize]) {
                let (candidate, lead) = &mut votes[cluster as usize];
                *candidate = if *lead == 0 { triangle } else { *candidate };
                *lead += if kind(*candidate) == kind(triangle) { 1 } else { -1 };
            }
        }
        let stand_in = |&triangle: &[u32; 3]| {
            let mut corners = clusters.of_corners(triangle);
            // The middle one is the cluster that has two corners, if any has.
            corners.sort_unstable();
            votes[corners[1] as usize].0 as u32
        };
        whole.triangles.iter().map(stand_in).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    fn sheet(side: u32, step: f32, height: f32) -> Surface {
        let place = |point: u32| Vec3::new((point % side) as f32 * step, (point / side) as f32 * step, height);
        let corners = (0..side * (side - 1)).filter(|point| point % side < side - 1);
        Surface {
            positions: (0..side * side).map(place).collect(),
            triangles: corners.flat_map(|at| [[at, at + 1, at + side], [at + 1, at + side + 1, at + side]]).collect(),
        }
    }

    #[test]
    fn every_triangle_has_a_stand_in_near_it_on_its_own_shell() {
        let mut whole = sheet(101, 0.01, 0.0);
        for other in [sheet(101, 0.01, 0.001), sheet(3, 0.001, 0.002)] {
            whole.append(&other.positions, &other.triangles);
        }
        let (proxy, map) = whole.clustered(1200);
        assert!(proxy.triangles.len() < whole.triangles.len() / 10 && proxy.area() > 0.85 * whole.area());
        for (triangle, stand_in) in map.stand_ins(&whole, |_| ()).into_iter().enumerate() {
            let [own, other] = [whole.corners(triangle)[0], proxy.corners(stand_in as usize)[0]];
            assert!(own.distance(other) < 0.15 && (own.z - other.z).abs() < 1e-5, "{own} {other}");
        }
    }
}
